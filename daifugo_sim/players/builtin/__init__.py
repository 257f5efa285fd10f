"""The strategies that come with the package, one to a file."""
