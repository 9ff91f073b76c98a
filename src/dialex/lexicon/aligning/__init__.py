"""From sentence pairs to links between their words."""
