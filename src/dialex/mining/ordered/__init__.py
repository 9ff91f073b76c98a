"""Two texts that translate each other in order."""
