"""Questions to a stored lexicon: lookups, glosses, concordances, regions and filters."""
