"""From the author's Python to machine code that does what Python would.

`translate` turns the source into numba's IR, with the stand-ins of `library` inlined. `inference`
types that, `lowering` adds the checks that keep Python's meaning, and `entry` makes a unit of it.
"""
