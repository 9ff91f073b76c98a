"""Shards, and the cores or cluster that work on them."""
