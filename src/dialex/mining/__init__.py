"""Linked pages to a bitext."""
