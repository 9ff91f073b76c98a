"""From entries to headwords, forms and senses."""
