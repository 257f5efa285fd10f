"""Running the user's files, to get a strategy or a rule by its name."""
