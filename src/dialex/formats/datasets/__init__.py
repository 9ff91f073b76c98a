"""Data sets for evaluation, as their makers lay them out."""
