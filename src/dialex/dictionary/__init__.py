"""The lexicon as a dictionary in a page: what the published dictionary and the report share."""
