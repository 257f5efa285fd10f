"""From numba's LLVM code to machine code: linking, optimising, and arrays on the stack."""
