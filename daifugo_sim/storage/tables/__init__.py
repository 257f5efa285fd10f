"""Tables of what happened within the hands, made from their logs: in memory, or as Parquet."""
