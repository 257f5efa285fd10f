"""The game in people's terms: card text, rule names, positions, and why a move is illegal."""
