"""The compiled engine: bits, then cards, then moves, then the table, then a match."""
