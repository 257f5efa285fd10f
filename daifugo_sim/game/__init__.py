"""One match for people: a `Game` to step through, and its story."""
