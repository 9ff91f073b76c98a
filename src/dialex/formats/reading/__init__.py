"""From a user's file to its format and its lines."""
