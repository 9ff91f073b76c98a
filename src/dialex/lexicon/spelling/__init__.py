"""The model of how a dialect spells its standard: it scores spellings, and proposes standard words."""
