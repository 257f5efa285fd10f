"""Many matches: who plays them, the loops, chunks on threads or a cluster, and files."""
