"""Parts of speech, by the codes of Universal Dependencies, and what dictionaries call them and the genders."""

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
_GENDERS = {
    "m": "m masc mask masculine maskulin м муж",
    "f": "f fem feminine feminin w ж жен",
    "n": "n nt neut neutr neuter neutrum ср",
}
GENDER_OF_LABEL = {label: gender for gender, labels in _GENDERS.items() for label in labels.split()}
_FAMILIES = {"AUX": "VERB", "PROPN": "NOUN", "DET": "PRON", "NUM": "ADJ", "ADV": "ADJ", "PART": "ADJ", "SCONJ": "CCONJ"}

# Labels that mean a class wherever they stand, as in brackets after a word.
_LABELS = {
    "NOUN": "noun|subst|substantiv|nomen|сущ",
    "VERB": r"v|vb|v\.?[ti]r?|verb|гл",
    "ADJ": "adj|adjective|adjektiv|прил",
    "ADV": "adv|adverb|нареч",
    "PRON": "pron|pronoun",
    "ADP": "pr[eä]p",
    "CCONJ": "[ck]onj",
    "INTJ": "interj",
    "NUM": "num",
}
# What else tells the class in a text that is known to name one. The first that matches holds.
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
def class_of_label(label: str) -> str:
    return next((code for code, labels in _LABELS.items() if re.fullmatch(labels, label.lower())), "")


@remembered
def word_class(pos: str) -> str:
    """The code for a tagger's or a person's label. Empty if that is none that dialex knows."""
    if not pos or pos in NAMES:
        return pos
    said = (code for code, sign in _SAID.items() if re.search(sign, pos, re.IGNORECASE))
    return class_of_label(pos.rstrip(".")) or next(said, "")


def family_of(code: str) -> str:
    """One word may serve as any class of a family, and taggers mistake them for one another."""
    return _FAMILIES.get(code, code)


def name_of(pos: str) -> str:
    """For readers. A person's label stays as it is."""
    return NAMES.get(pos, pos)
