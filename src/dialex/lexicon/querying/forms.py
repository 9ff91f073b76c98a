"""A sense's entries as a dictionary prints them."""

from dialex.grouping import grouped
from dialex.lexicon.articles.senses import Sense
from dialex.workspace.records import Entry


def forms_of(sense: Sense) -> list[list[Entry]]:
    """All the spellings for each standard form and label, in the sense's own order."""
    return list(grouped(sense.entries, lambda entry: (entry.standard, entry.label)).values())
