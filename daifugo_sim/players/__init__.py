"""From a user's function to a player in a match: the decorator, its parameters and its name."""
