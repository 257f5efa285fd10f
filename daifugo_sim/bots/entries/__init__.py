"""Entries that are written by hand, for the built-ins that are quicker in vector lanes.

Each module has the `entry` of the built-in of its name. It makes the same moves as that strategy's
function, and is compiled in its place. `core/match/calling.py` says what an entry is given.
"""
