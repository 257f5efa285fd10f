"""What one seat may know, as a strategy sees it in Python and in compiled code."""
