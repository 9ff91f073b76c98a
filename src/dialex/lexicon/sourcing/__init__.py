"""A user's own sentence pairs: read, checked, and made a source of the workspace."""
