"""How much of a text the lexicon reads, and which words it lacks."""
