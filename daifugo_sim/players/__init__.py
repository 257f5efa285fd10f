"""From a user's function to a player at a table: the decorator, its parameters and its name."""
