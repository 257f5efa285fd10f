"""Other people's programs as players: their processes, and the protocols that they speak."""
