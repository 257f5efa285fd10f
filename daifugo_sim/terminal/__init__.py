"""Playing against the strategies yourself."""
