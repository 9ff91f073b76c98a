"""People's dictionaries and vocabularies."""
