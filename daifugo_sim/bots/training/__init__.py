"""Fitting the evaluator's weights by self-play."""
