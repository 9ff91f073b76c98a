"""Text as numbers. Nothing else turns a sentence into the words that entries have."""
