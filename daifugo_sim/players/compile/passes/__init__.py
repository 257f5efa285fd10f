"""The passes of numba's pipeline that we replace or add, so that code means what Python means."""
