"""Which of its rivals a linked dialect word is. The link tells the lemma, and the spelling tells the form."""

from collections.abc import Mapping
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np

from dialex.lexicon.corpus.columns import Column, best_rows, highest, numbered, totals
from dialex.lexicon.entries.clues import clues_of
from dialex.lexicon.entries.kinds import COGNATE_FROM
from dialex.lexicon.entries.rivals import Relation, Rivals
from dialex.lexicon.entries.weights import weighed
from dialex.workspace.records import Key

_AS_WELL_SPELT, _AS_COMMON, _FAR_RARER = 0.5, 1.5, 5.0  # Nats.
_PLAIN, _LIKELY = 4.5, 0.2  # The nats that a plain spelling may cost, and the chance that it needs.
_STEM, _LONG = 4, 12  # Letters.
_COMMON, _IN_GENERAL_USE = -9.0, -12.7  # Log shares of running text.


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
    pairs, odds = rivals.pairs, weighed(weights, clues_of(rivals))
    chances = np.exp(odds - highest(pairs, odds, len(pairs), -np.inf)[pairs])
    return np.asarray(chances / totals(pairs, chances))


def _has_one_stem(linked: str, rival: str, is_listed: bool) -> bool:
    """A word that no list has may be a name, which only an ending sets apart from its other forms."""
    shared = SequenceMatcher(None, linked, rival, autojunk=False).find_longest_match()
    return shared.size >= _STEM and (is_listed or shared.a == shared.b == 0)


def _are_freely_translated(rivals: Rivals, chances: Column) -> Column:
    """A word that is plainly spelt as one standard word is that word, though one translator chose another for it."""
    pairs, seen, is_same = rivals.pairs, rivals.seen, rivals.relations == Relation.SAME
    families = numbered([(word, rivals.vocabulary.family(linked)) for word, linked in seen.keys])[1]
    is_open = (seen.witnesses(families[seen.pairs])[families] == 1) & (rivals.ratios[is_same] < COGNATE_FROM)
    is_plain = (rivals.costs < _PLAIN) & (rivals.written_lengths[rivals.dialect] >= _STEM)
    is_word = rivals.facts.is_listed[rivals.standard] | (~rivals.is_itself & (rivals.lengths[rivals.standard] >= _LONG))
    is_plain &= is_word & (chances > _LIKELY)
    # A dialect's own word is often in the standard's dictionary too, as a rare one: `Schwammerl` for `Pilz`.
    shares = rivals.facts.log_shares[rivals.standard]
    leeway = np.where(rivals.is_itself, 0, np.where(shares > _IN_GENERAL_USE, _FAR_RARER, _AS_COMMON))
    is_plain &= rivals.facts.log_shares[rivals.linked] - shares < leeway
    return np.asarray((rivals.relations >= Relation.AKIN) & is_plain & (is_open & ~seen.are_respelt)[pairs])


def _winners(rivals: Rivals, chances: Column, held: Mapping[Key, Key]) -> Column:
    pairs, words, is_listed = rivals.pairs, rivals.words, rivals.facts.is_listed
    same, _, _, form, akin, _ = (rivals.relations == relation for relation in Relation)
    akin &= ~rivals.is_itself | is_listed[rivals.standard]
    may_win = (form | akin) & (rivals.ratios > rivals.ratios[same][pairs]) & (chances > chances[same][pairs])
    for row in np.flatnonzero(may_win & akin).tolist():
        linked, rival = words[rivals.linked[row]], words[rivals.standard[row]]
        has_one_stem = _has_one_stem(linked, rival, is_listed[rivals.linked[row]])
        may_win[row] = has_one_stem and rivals.vocabulary.is_in_orthography_of(linked, rival)
    may_win |= _are_freely_translated(rivals, chances)
    for row in np.flatnonzero(np.array([key in held for key in rivals.seen.keys], bool)[pairs]).tolist():
        may_win[row] = (
            rivals.relations[row] >= Relation.FORM
            and words[rivals.standard[row]] == held[rivals.seen.keys[pairs[row]]][1]
        )
    return best_rows(pairs, np.where(may_win, 1 + chances, same))


def twins_of(rivals: Rivals, weights: Mapping[str, float], held: Mapping[Key, Key]) -> tuple[list[Key], Twins]:
    """With what each pair means. For some, `held` says that."""
    pairs, ratios, chances = rivals.pairs, rivals.ratios, _chances(rivals, weights)
    same, own, unknown, form, akin, other = (rivals.relations == relation for relation in Relation)
    is_settled = own | ((unknown | form | akin) & rivals.seen.are_respelt[pairs])
    chances = np.where(is_settled, 0, chances + same * totals(pairs, chances * is_settled))
    winners = _winners(rivals, chances, held)
    # Forms that are spelt worse are further readings of the word, and no doubt about this one.
    is_doubt = unknown | ((same | form | akin) & (ratios > ratios[winners][pairs] - _AS_WELL_SPELT))
    is_doubt[winners] = other[winners] = False
    other_form, other_word = (np.bincount(pairs, chances * rows).astype(float) for rows in (is_doubt, other))
    other_form = other_form / (other_form + chances[winners] + other_word + 1e-12)
    words = rivals.standard[winners].tolist()
    meanings = [held.get(key) or (key[0], rivals.words[n]) for key, n in zip(rivals.seen.keys, words, strict=True)]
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
