"""Decisions as numbers, for learning code: actions, observations, and batches of both."""
