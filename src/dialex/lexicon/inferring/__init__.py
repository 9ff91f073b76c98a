"""From dialect text with no translation to entries: which standard word each word is, if any."""
