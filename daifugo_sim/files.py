"""Paths and files, alike on every system."""

import os

PathLike = str | os.PathLike[str]
