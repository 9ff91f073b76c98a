"""Lexicon entries: their fields, quartiles and spelling groups."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from rapidfuzz.distance import Indel

from dialex.lexicon.entries.casing import Side
from dialex.lexicon.entries.kinds import conventions_of, kind_of
from dialex.text.similarity import edit_distance, outline, skeleton
from dialex.text.sounds import Sounds
from dialex.text.word_classes import word_class
from dialex.workspace.records import DECIMALS, LISTED, Entry, joined

_LOOK_ALIKE = 0.6  # Similarity after sound correspondences.


def described(dialect: str, standard: str, sides: tuple[Side, Side], sounds: Sounds, **fields: Any) -> Entry:
    """An entry with these fields, and those that follow from its two words alone.

    A part of speech tells whether it is a name. Lists are mostly of common words, so there a noun's capital does not.
    """
    words = joined((dialect, standard))
    similarity, pos, words_of = sounds.similarity(*words), fields.get("pos"), sides[1].standard
    seems_name = word_class(pos) == "PROPN" if pos else sides[1].is_name(standard)
    is_name = seems_name and bool(pos or fields.get("evidence") != LISTED or not sides[1].language.capital_nouns)
    base = standard if " " in standard else words_of.current(words_of.lemma(standard) or standard)
    looks_alike = similarity >= _LOOK_ALIKE or are_spellings_of_one_word(*words)
    if "kind" not in fields:
        fields["kind"] = kind_of(conventions_of(sides[1].language).explain(dialect, standard), is_name, looks_alike)
    return Entry(
        dialect,
        standard,
        edit_distance=round(edit_distance(dialect, standard), DECIMALS),
        frequency=sides[0].frequency(dialect),
        lemma=standard if seems_name and standard != base + "s" else base,
        is_name=is_name,
        similarity=round(similarity, DECIMALS),
        looks_alike=looks_alike,
        standard_frequency=sides[1].frequency(standard),
        **fields,
    )


def quartile_bounds(frequencies: Iterable[int]) -> list[int]:
    """The highest frequency in each of the first three quartiles.

    Equal frequencies share a quartile. From the rarest up, each quartile takes as near as it can an equal part of the
    entries that are left, but at least one frequency: words seen once may be half of a lexicon.
    """
    remaining = sorted(Counter(frequencies).items())
    bounds = []
    for quartiles_left in (4, 3, 2):
        if not remaining:
            break
        share, size, taken = sum(n for _, n in remaining) / quartiles_left, remaining[0][1], 1
        while taken <= len(remaining) - quartiles_left and size + remaining[taken][1] / 2 < share:
            size += remaining[taken][1]
            taken += 1
        bounds.append(remaining[taken - 1][0])
        remaining = remaining[taken:]
    return bounds


def with_quartiles(entries: Sequence[Entry], bounds: list[int], by_standard: bool) -> list[Entry]:
    return [e._replace(quartile=1 + bisect_left(bounds, e.frequency_of(by_standard))) for e in entries]


def with_groups(entries: Sequence[Entry]) -> list[Entry]:
    """Name, for each entry, the commonest spelling of its dialect word among the entries with its standard word."""
    heads: dict[str, list[Entry]] = defaultdict(list)
    groups = {}
    for entry in sorted(entries, key=lambda e: (-e.count, -e.frequency, e.dialect)):
        known = heads[entry.standard]
        head = next((head for head in known if _same_word(entry, head)), entry)
        if head is entry:
            known.append(entry)
        groups[entry.dialect, entry.standard] = head.dialect
    return [entry._replace(group=groups[entry.dialect, entry.standard]) for entry in entries]


def _same_word(a: Entry, b: Entry) -> bool:
    return (a.looks_alike and b.looks_alike) or are_spellings_of_one_word(a.dialect, b.dialect)


def are_spellings_of_one_word(a: str, b: str) -> bool:
    """For two words that are known to mean the same."""
    by_sound, by_letters = (Indel.normalized_similarity(form(a), form(b)) for form in (skeleton, outline))
    return bool(by_sound >= 0.8 or by_letters >= 0.75)
