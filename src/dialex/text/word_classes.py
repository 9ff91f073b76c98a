"""Parts of speech, by the codes of Universal Dependencies."""

import re

from dialex.text.normal import remembered

NAMES = {
    "NOUN": "noun",
    "PROPN": "proper noun",
    "VERB": "verb",
    "AUX": "auxiliary verb",
    "ADJ": "adjective",
    "ADV": "adverb",
    "PRON": "pronoun",
    "DET": "determiner",
    "NUM": "numeral",
    "ADP": "preposition",
    "CCONJ": "conjunction",
    "SCONJ": "subordinating conjunction",
    "PART": "particle",
    "INTJ": "interjection",
    "SYM": "symbol",
    "PUNCT": "punctuation",
    "X": "other",
}
GENDERS = {"m": "masculine", "f": "feminine", "n": "neuter", "c": "common"}
_FAMILIES = {"AUX": "VERB", "PROPN": "NOUN", "DET": "PRON", "NUM": "ADJ", "ADV": "ADJ", "PART": "ADJ", "SCONJ": "CCONJ"}

# As dictionaries abbreviate the Latin terms, and as tag sets do. The first that matches holds.
_SAID = {
    "PROPN": r"name|naam|namn|navn|\bprop|onym|собств|\b(ne|nnps?|np|pn|n\.? ?pr)\b",
    "PRON": r"\bpron|\bмест",
    "ADV": r"\b(adv|avv|нареч)",
    "ADJ": r"\b(adj|agg|прил)",
    "AUX": r"\baux",
    "VERB": r"\b(v[tbi]?\b|verb|глаг)",
    "NUM": r"\bnum|\bчисл",
    "NOUN": r"\b(n[nmf]?s?\b|noun|nom|subst|sost|sust|сущ)",
    "DET": r"\b(det|art)",
    "ADP": r"\b(adp|pr[eä]p|postp|предл)",
    "SCONJ": r"\b(sconj|subord|subjunk)",
    "CCONJ": r"\b(c?[ck]onj|союз)",
    "INTJ": r"\b(intj|interj|межд)",
    "PART": r"\b(part\b|parti[ck]|част)",
}


@remembered
def word_class(pos: str) -> str:
    """The code for a tagger's or a person's label. Empty if that is none that dialex knows."""
    if not pos or pos in NAMES:
        return pos
    return next((code for code, said in _SAID.items() if re.search(said, pos, re.IGNORECASE)), "")


def family_of(code: str) -> str:
    """One word may serve as any class of a family, and taggers mistake them for one another."""
    return _FAMILIES.get(code, code)


def name_of(pos: str) -> str:
    """For readers. A person's label stays as it is."""
    return NAMES.get(pos, pos)
