"""A strategy at play outside a run: against you, at a contest's server, or for an app."""
