"""Which code and inputs a strategy is: how it is loaded, hashed and pickled."""
