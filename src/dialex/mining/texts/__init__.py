"""From a source to the sentences that may be paired."""
