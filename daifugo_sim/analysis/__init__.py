"""A module for each question that users ask, such as `simulate` or `compare`."""
