"""Returned sheets: what they say, whose they are, and which answers count."""
