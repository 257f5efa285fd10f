"""The functions that strategies call, such as `ds.size`. All work compiled and in Python."""
