"""Write files whole or not at all, and so that users' text stays text."""
