"""Rewrite dialect text in standard spelling, with no neural model."""
