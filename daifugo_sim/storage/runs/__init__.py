"""Saved runs: a folder of Parquet parts and a manifest. docs/saved-runs.md has the format."""
