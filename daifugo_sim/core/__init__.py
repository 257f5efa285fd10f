"""The rules, compiled: cards, then moves, then the table, then a match."""
