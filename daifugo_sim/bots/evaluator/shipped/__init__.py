"""The weights that come with the package. docs/training.md has the commands that made them."""

from pathlib import Path


def content_of(name: str) -> bytes:
    """The bytes of the shipped file of weights with this name."""
    return Path(__file__).with_name(f"{name}.npz").read_bytes()
