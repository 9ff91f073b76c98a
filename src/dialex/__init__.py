"""Parallel sentences and lexicons for dialects."""

__version__ = "0.1.0"
