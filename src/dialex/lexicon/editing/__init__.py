"""What people say of the entries: corrections, edited sheets, and the lexicon that follows from them."""
