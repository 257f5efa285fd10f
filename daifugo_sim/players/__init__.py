"""Strategies: how they are written, compiled and found by name, and what they see."""
