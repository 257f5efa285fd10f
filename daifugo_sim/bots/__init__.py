"""The built-in strategies, a file to each. They know the game only through public names."""
