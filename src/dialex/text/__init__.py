"""Sentences, tokens, normal forms and spelling similarity."""
