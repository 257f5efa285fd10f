"""The strategies that come with the package. Above the yardsticks, they use only public names."""
