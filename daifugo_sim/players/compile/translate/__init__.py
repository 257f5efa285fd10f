"""A partial evaluator, from Python's syntax tree to numba's IR.

It runs through a strategy as Python would, and does at once all that does not depend on the game:
it looks names up, inlines calls, and keeps functions, iterators and objects to itself. What is left
is loops over numbers, tuples, lists and arrays, which numba compiles well.

The translator is one object. Each of these files adds a layer to it, on top of the one before:
`flow`, `attributes`, `operations`, `inlining`, `calls`, `expressions` and `statements`.
"""
