"""The strategies that come with the package. They know the game only through public names."""
