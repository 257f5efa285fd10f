"""The statistics behind the answers. docs/statistics.md has the methods."""
