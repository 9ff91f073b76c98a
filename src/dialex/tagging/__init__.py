"""Lemma, part of speech and gender of a standard language's words, from taggers."""
