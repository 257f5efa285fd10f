"""One match at a time: a `Game` to step through, and records to write, read and check."""
