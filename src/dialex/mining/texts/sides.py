"""Check that each side's text is in the language that its code names."""

from collections import Counter
from collections.abc import Sequence

import langcodes

from dialex.text.identification import label_of, lead, votes
from dialex.text.languages import Language, code_named, is_standard_of, language
from dialex.text.normal import word_key
from dialex.text.standard import standard_of
from dialex.text.tokens import words

SAMPLE = 200
"""Sentences of each side."""

Samples = tuple[Sequence[str], Sequence[str]]

_FEWEST = 5
_TRUSTED = 20  # Sentences from which the text outweighs its code.
_MOST = 0.7
_CLEARLY_NEARER = 0.03  # Log-likelihood a byte.
_EVIDENT = 0.72  # The share of a text's words that a language's list of common words has, where it is that language.


def _name(label: str) -> str:
    return f"{langcodes.Language.get(label).language_name()} ({label})"


def _main_language(counted: Counter[str]) -> str:
    label, count = min(counted.items(), key=lambda item: (-item[1], item[0]), default=("", 0))
    return label if count >= max(_FEWEST, _MOST * counted.total()) and label != "zxx" else ""


def _is_known_code(side: Language) -> bool:
    """A wiki's code may go on with anything after its language, as in `roa-tara`."""
    return bool(code_named(side.code)) or langcodes.tag_is_valid(side.tag.partition("-")[0])


def listed_share(sentences: Sequence[str], label: str) -> float:
    common = standard_of(language(label)).common
    keys = [word_key(word) for text in sentences for word in words(text)]
    return sum(key in common for key in keys) / max(len(keys), 1)


def _are_swapped(samples: Samples, labels: list[str], found: list[str]) -> bool:
    if labels[0] and found[1] == labels[0] != found[0]:
        return True
    if not labels[1] or found[0] != labels[1] or min(map(len, samples)) < _FEWEST:
        return False
    dialect, standard = (sum(lead(labels[1], text) for text in sample) / len(sample) for sample in samples)
    return dialect > standard + _CLEARLY_NEARER


def _misfits(samples: Samples, languages: tuple[Language, Language], found: list[str]) -> list[str]:
    (dialect, standard), labels, doubts = languages, list(map(label_of, languages)), []
    if _are_swapped(samples, labels, found):
        return [
            f"The sides seem to be swapped: the text given as {dialect.code} reads more like {standard.code} than the "
            "other does. Give the dialect's text first."
        ]
    if is_standard_of(dialect.code, standard.code):
        doubts.append(
            f"{dialect.code} is the standard of {standard.code}, so the two seem swapped. Name the dialect first."
        )
    # A variety that the identifier lacks passes for a neighbour, so its words must be that language's too.
    for side, name, sample, label, seen in zip(languages, ("dialect", "standard"), samples, labels, found, strict=True):
        is_other = seen and seen != label and not (name == "dialect" and seen == found[1])
        if is_other and ((label and name == "standard") or listed_share(sample, seen) >= _EVIDENT):
            doubts.append(
                f"The {name} side reads as {_name(seen)}, which does not fit its code {side.code}. Check the code and "
                "the text: sentence ends, names and lemmas depend on it."
            )
    return doubts


def checked(samples: Samples, languages: tuple[Language, Language]) -> tuple[frozenset[str], list[str]]:
    """What the identifier calls the two sides, or nothing if that can't be told; and the doubts to warn of."""
    counted = list(map(votes, samples))
    found = list(map(_main_language, counted))
    doubts = [
        f"{side.code} is no known language code. Check it for a typing slip; the general rules are used."
        for side in languages
        if not _is_known_code(side)
    ]
    # Whatever a good part of a side is taken for counts as its own.
    seen = {label for side in counted for label, n in side.items() if side.total() >= _TRUSTED and n > side.total() / 4}
    own = {*map(label_of, languages), *seen, *found} - {""}
    can_tell = label_of(languages[1]) or counted[1].total() >= _TRUSTED
    return frozenset(own if can_tell else ()), doubts + _misfits(samples, languages, found)
