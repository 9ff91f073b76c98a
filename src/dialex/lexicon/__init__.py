"""A bitext to word links to lexicon entries."""
