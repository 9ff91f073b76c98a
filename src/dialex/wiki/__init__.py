"""Dumps, language links, and wikitext to prose."""
