"""A whole match: its setup and memory, the deal, the pending decision, and the log."""
