"""The record format: reading, writing and checking. docs/records.md describes it."""
