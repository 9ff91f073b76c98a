"""Lexicon entries: their fields, and how the evidence becomes them."""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from rapidfuzz.distance import Indel

from dialex.lexicon.entries.casing import Casing
from dialex.lexicon.entries.evidence import Evidence, Key, Sightings
from dialex.lexicon.entries.kinds import Conventions, conventions_of, is_one_off, kind_of, of_name
from dialex.lexicon.entries.proper_names import Names
from dialex.lexicon.entries.twins import Kinship, Twins
from dialex.lexicon.entries.usage import Usage, Usages
from dialex.lexicon.entries.weights import joined
from dialex.parallel.forks import in_parts
from dialex.text.dictionary import lemma
from dialex.text.languages import Language
from dialex.text.normal import counts_by_key, lower, word_form, word_key
from dialex.text.similarity import edit_distance, outline, skeleton
from dialex.text.sounds import Sounds
from dialex.workspace.records import DECIMALS, Entry

if TYPE_CHECKING:
    from dialex.lexicon.aligning.cognates import Cognates

_KEYS_A_PART = 600
_LOOK_ALIKE = 0.6  # Similarity after sound correspondences.


class Side(NamedTuple):
    language: Language
    casing: Casing
    frequencies: Counter[str]
    """By word in lower case."""
    names: Names

    @classmethod
    def of(cls, language: Language, sentences: Sequence[Sequence[str]], wiki_counts: Counter[str]) -> "Side":
        in_bitext = counts_by_key(Counter(token for sentence in sentences for token in sentence))
        # The larger of the two, since the wiki's words were counted by a quicker rule than SoMaJo's.
        frequencies = counts_by_key(wiki_counts) | in_bitext
        return cls(language, Casing(sentences, wiki_counts, language), frequencies, Names(sentences, language))

    def frequency(self, phrase: str) -> int:
        """Two words are as frequent as the rarer one."""
        return min(self.frequencies[word] for word in word_key(phrase).split())


def _written(sightings: Sightings, evidence: Evidence, sides: tuple[Side, Side]) -> tuple[str, str]:
    """Both sides in their natural case. A side that nothing tells about follows the other."""
    assert sightings.example
    _, number, unit = sightings.example
    row = evidence.rows[number]
    seen = [word_form(row.dialect[i]) for i in unit.dialect], [word_form(row.standard[j]) for j in unit.standard]
    dialect, standard = ([side.casing.natural(word) for word in words] for side, words in zip(sides, seen, strict=True))
    if (
        len(dialect) == len(standard) == 1
        and dialect[0]
        and standard[0]
        and dialect[0][0].isupper() != standard[0][0].isupper()
    ):
        dialect[0], standard[0] = _agreeing(dialect[0], standard[0], sides)

    def filled(forms: list[str | None], words: list[str], other: str | None) -> str:
        is_lower = other is not None and other[0].islower()
        return " ".join(
            form or (lower(word[0]) + word[1:] if is_lower else word) for form, word in zip(forms, words, strict=True)
        )

    return filled(dialect, seen[0], standard[0]), filled(standard, seen[1], dialect[0])


def _agreeing(dialect: str, standard: str, sides: tuple[Side, Side]) -> tuple[str, str]:
    """`Weg` and `weg` are two words. Where the usual forms disagree in case, prefer attested ones that agree."""
    pairs = (
        (d, s)
        for s in sides[1].casing.attested(standard) or [standard]
        for d in sides[0].casing.attested(dialect) or [dialect]
    )
    return next(((d, s) for d, s in pairs if d[0].isupper() == s[0].isupper()), (dialect, standard))


def described(dialect: str, standard: str, sides: tuple[Side, Side], sounds: Sounds) -> Entry:
    """An entry with the fields that follow from its two words alone."""
    language = sides[1].language
    similarity = sounds.similarity(*joined((dialect, standard)))
    is_name = standard in sides[1].names
    base = standard if " " in standard else lemma(standard, language) or standard
    looks_alike = similarity >= _LOOK_ALIKE or are_spellings_of_one_word(*joined((dialect, standard)))
    by_looks = Kinship(math.inf if looks_alike else -math.inf, 0, 0, 0, False)
    return Entry(
        dialect,
        standard,
        edit_distance=round(edit_distance(dialect, standard), DECIMALS),
        frequency=sides[0].frequency(dialect),
        lemma=standard if is_name and standard != base + "s" else base,
        is_name=is_name,
        similarity=round(similarity, DECIMALS),
        looks_alike=looks_alike,
        standard_frequency=sides[1].frequency(standard),
        kind=kind_of(by_looks, is_name, conventions_of(language).explain(dialect, standard)),
    )


def _listed(counts: dict[str, int]) -> str:
    commonest_first = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    return "; ".join(f"{name.replace(';', ',')}: {count}" for name, count in commonest_first)


def _kinships(evidence: Evidence, twins: Twins, jobs: int) -> dict[Key, Kinship]:
    partners: dict[str, Counter[str]] = defaultdict(Counter)
    for key in (keys := sorted(evidence.sightings)):
        dialect, standard = joined(key)
        partners[dialect][standard] += len(evidence.sightings[key].patterns)
    different = [key for key in keys if key[0] != key[1]]
    found = in_parts(lambda some: twins.kinships(some, partners), list(map(joined, different)), _KEYS_A_PART, jobs)
    return dict.fromkeys(keys, Kinship(math.inf, 0, 0, 0, False)) | dict(zip(different, found, strict=True))


def candidates(
    evidence: Evidence,
    sides: tuple[Side, Side],
    sounds: Sounds,
    cognates: "Cognates",
    paper: bool,
    identical: bool,
    jobs: int,
) -> list[tuple[Entry, Usage]]:
    """An entry for each linked word pair, with its probability for a score. Under `paper` it is in lower case."""
    language = sides[1].language
    twins = Twins(language, evidence.counts(), cognates)
    conventions = Conventions(language, cognates.respelt_letters())
    usages = Usages(evidence, kinships := _kinships(evidence, twins, jobs), twins.family)

    def candidate(key: Key) -> tuple[Entry, Usage]:
        kinship = kinships[key]
        sightings, support = evidence.sightings[key], evidence.support(key)
        assert sightings.example
        written = _written(sightings, evidence, sides)
        is_name = written[1] in sides[1].names
        kinship = of_name(kinship, *key) if is_name else kinship
        usage = usages.of(key, kinship, support, is_name)
        entry = described(*(key if paper else written), sides, sounds)._replace(
            score=round(sightings.probability, DECIMALS),
            count=sightings.count,
            probability=round(sightings.probability, DECIMALS),
            example=evidence.rows[sightings.example[1]].id,
            varieties=_listed(sightings.varieties),
            sources=_listed(sightings.sources),
            witnesses=support.linked,
            cooccurrences=support.together,
            kind=kind_of(kinship, is_name, conventions.explain(*key), is_one_off(key[0], usage)),
        )
        return entry, usage

    keys = [key for key in kinships if identical or key[0] != key[1]]
    return in_parts(lambda some: list(map(candidate, some)), keys, _KEYS_A_PART, jobs)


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
    return [
        e._replace(quartile=1 + bisect_left(bounds, e.standard_frequency if by_standard else e.frequency))
        for e in entries
    ]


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
