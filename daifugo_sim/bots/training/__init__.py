"""Fitting the evaluator's weights to what its own playouts show."""
