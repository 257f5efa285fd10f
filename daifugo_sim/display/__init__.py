"""Answers for people to read: as text, as plots, and in notebooks."""
