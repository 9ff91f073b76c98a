"""Widen a lexicon of linked entries by word lists and untranslated text."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from dialex.lexicon.corpus.text import Text
from dialex.lexicon.entries.candidates import Candidates
from dialex.lexicon.entries.describing import described
from dialex.lexicon.entries.listed import key_of, with_listed
from dialex.lexicon.inferring.entries import Inferred
from dialex.lexicon.inferring.network import shipped_network
from dialex.lexicon.inferring.reading import Evidence, Known, evidence_for, readings_of
from dialex.lexicon.inferring.uses import Uses
from dialex.lexicon.settings import Said, Settings
from dialex.progress import Progress
from dialex.text.sounds import Sounds
from dialex.workspace.records import Entry, Pair
from dialex.workspace.unpaired import Unpaired


class Widened(NamedTuple):
    entries: list[Entry]
    sounds: Sounds
    words: Sequence[tuple[str, int, str]] = ()
    """Of the untranslated text: each with its count, and what it is taken for."""


def known_from(linked: Candidates, listed: Sequence[Pair]) -> Known:
    partners: dict[str, dict[str, int]] = defaultdict(dict)
    standard, readings = Counter(word for row in listed for word in key_of(row)[1].split()), {}
    standard.update(linked.rivals.seen.corpus.standard.by_word(linked.rivals.seen.corpus.uses[1]))
    sure = [
        (entry.key, entry.witnesses)
        for entry in linked.entries
        if entry.score >= Settings.threshold and entry.looks_alike and entry.kind != "paraphrase"
    ]
    for (word, partner), witnesses in chain(((e.key, e.witnesses) for e in linked.entries), linked.unchanged.items()):
        partners[word][partner] = witnesses
    for (word, partner), _ in sorted([*sure, *linked.unchanged.items()], key=lambda found: found[1]):
        readings[word] = partner
    readings |= dict(map(key_of, reversed(listed)))
    return Known({d: s for d, s in readings.items() if " " not in d + s}, dict(partners), standard)


def evidence_in(text: Text, unpaired: Unpaired, linked: Candidates, jobs: int, progress: Progress) -> Evidence:
    known, standard = known_from(linked, unpaired.listed), linked.sides[1].language
    return evidence_for(Uses(unpaired.sentences, text), known, unpaired.pages, standard, jobs, progress)


def widened(
    linked: Candidates, text: Text, unpaired: Unpaired, settings: Settings, said: Said, jobs: int, progress: Progress
) -> Widened:
    """`text` is that of the unpaired sentences. The linked entries stay as they are, but for the listed ones."""
    sides, entries, sounds, attested, words = linked.sides, linked.entries, linked.sounds, {}, []
    taught = [*map(key_of, unpaired.listed), *(entry.key for entry in entries if entry.score >= Settings.threshold)]
    if text.are_words.any():
        evidence = evidence_in(text, unpaired, linked, jobs, progress)
        odds = evidence.log_odds(shipped_network())
        progress("Making entries", 0, None)
        sides = sides[0].of_text(text), sides[1]
        inferred = Inferred(evidence, readings_of(evidence.guesses, odds), sides)
        sounds, words = Sounds.learn([*taught, *inferred.sure_keys()]), list(inferred.words())
        found = {entry.key: entry for entry in entries}
        for entry in inferred.entries(sounds, settings, said.held):
            weak = found.get(entry.key)
            if not weak or (weak.score < min(entry.score, Settings.threshold) and entry.key not in said.held):
                found[entry.key] = entry
        entries, numbers = list(found.values()), evidence.uses.numbers
        unlinked = sorted({key_of(row)[0] for row in unpaired.listed} & numbers.keys())
        attested = dict(
            zip(unlinked, inferred.attested(np.array([numbers[w] for w in unlinked], np.int64)), strict=True)
        )
    elif unpaired.listed:
        sounds = Sounds.learn(taught)
    return Widened(
        with_listed(entries, unpaired.listed, attested, partial(described, sides=sides, sounds=sounds)), sounds, words
    )
