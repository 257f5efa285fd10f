"""The package's version, apart from the root, which leads to every module."""

__version__ = "0.3.0"
