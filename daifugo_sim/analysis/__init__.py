"""From matches to answers: sums, intervals, tables and plots."""
