"""From the author's Python to machine code that does what Python would.

`translate` turns the source into numba's IR, with the stand-ins of `library` inlined.
`passes.inference` types that, `passes.lowering` adds the checks that keep Python's meaning, and
`entry` makes object code of it.
"""
