"""Which of its rivals a linked dialect word is. The link tells the lemma, and the spelling tells the form."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from dialex.lexicon.corpus.columns import Column, best_rows, highest, totals
from dialex.lexicon.entries.clues import clues_of
from dialex.lexicon.entries.rivals import Relation, Rivals
from dialex.workspace.records import Key

_AS_WELL_SPELT, _FAR_RARER = 0.5, 5.0  # Nats.
_COMMON = -9.0  # A log share of running text.


class Twins(NamedTuple):
    """By linked pair, of the standard word that it turns out to mean."""

    relation: Column
    likeness: Column
    """How much likelier the dialect word is as a spelling of it than as any string, in nats."""
    cost: Column
    """How much less likely its changes are than none."""
    other_form: Column
    """The chance that the dialect word is another form of it."""
    other_word: Column
    """The chance that it is a standard word that has nothing to do with the linked one."""
    commoner_word: Column
    """That chance, times how much commoner such a word is, in nats."""
    is_listed: Column
    is_standard: Column
    """Whether the standard has the dialect word as it is written."""
    as_common: Column
    """From 0 to about 1: how common it is there, beside the word that it means."""


def _chances(rivals: Rivals, weights: Mapping[str, float]) -> Column:
    odds = np.zeros(len(pairs := rivals.pairs))
    for name, column in clues_of(rivals):
        odds += weights[name] * column
    chances = np.exp(odds - highest(pairs, odds, len(pairs), -np.inf)[pairs])
    return np.asarray(chances / totals(pairs, chances))


def twins_of(rivals: Rivals, weights: Mapping[str, float], fixed: Column) -> tuple[list[Key], Twins]:
    """With what each pair means. A `fixed` one stays as it is linked."""
    pairs, ratios, chances = rivals.pairs, rivals.ratios, _chances(rivals, weights)
    same, own, unknown, form, akin, other = (rivals.relations == relation for relation in Relation)
    chances[same] += chances[own]
    chances = np.where(rivals.seen.are_respelt[pairs], same, chances)
    may_move = (form | akin) & ~fixed[pairs] & (ratios > ratios[same][pairs])
    winners = best_rows(pairs, np.where(same | may_move, chances, -1))
    # Forms that are spelt worse are further readings of the word, and no doubt about this one.
    is_doubt = unknown | ((same | form | akin) & (ratios > ratios[winners][pairs] - _AS_WELL_SPELT))
    is_doubt[winners] = False
    other_form, other_word = (np.bincount(pairs, chances * rows).astype(float) for rows in (is_doubt, other))
    other_form = other_form / (other_form + chances[winners] + other_word + 1e-12)
    words = rivals.standard[winners]
    meanings = [(key[0], rivals.words[word]) for key, word in zip(rivals.seen.keys, words.tolist(), strict=True)]
    is_listed = (rivals.facts.is_listed | rivals.facts.is_in_text)[rivals.standard]
    is_standard = np.bincount(pairs, is_listed & rivals.is_itself) > 0
    shares = rivals.facts.log_shares[rivals.standard]
    lead = highest(pairs, np.where(rivals.is_itself, shares, -np.inf), len(winners), -np.inf) - shares[winners]
    as_common = is_standard * np.clip(1 + lead / _FAR_RARER, 0, 1.2)
    commoner = np.bincount(
        pairs, chances * other * np.clip(shares - np.maximum(shares[winners], _COMMON)[pairs], 0, None)
    )
    spelt = rivals.relations[winners], ratios[winners], rivals.costs[winners]
    return meanings, Twins(*spelt, other_form, other_word, commoner, is_listed[winners], is_standard, as_common)
