"""The lexicon beside reference dictionaries and the word-vector baseline."""
