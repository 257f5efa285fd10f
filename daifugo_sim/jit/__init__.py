"""numba's plumbing: kernels, their cache, bits, lanes and calls by address. It knows no Daifugo."""
