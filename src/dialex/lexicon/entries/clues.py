"""What speaks for each rival, as named columns. They come one at a time, since each has a row for every rival."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np

from dialex.lexicon.corpus.columns import Column, couples, distinct, highest, numbered, places_in, totals
from dialex.lexicon.entries.rivals import Relation, Rivals

Clues: TypeAlias = Iterator[tuple[str, Column]]

_ENOUGH_WITNESSES = 1.5  # As a logarithm. A translator's habit makes any number of them.


def _by_links(rivals: Rivals) -> Clues:
    same, own, _, form, akin, other = (rivals.relations == relation for relation in Relation)
    seen, pairs = rivals.seen, rivals.pairs
    order = np.argsort(links := couples(rivals.dialect[same], rivals.standard[same]))
    asked = places_in(links[order], couples(rivals.dialect, rivals.standard))
    witnesses = np.append(np.log(seen.witnesses(seen.pairs))[order], 0)[asked]
    yield "framed", (same | own) * (np.bincount(seen.pairs, seen.linked_neighbours) / np.bincount(seen.pairs))[pairs]
    # However often a translator chose a form, that only tells the lemma.
    yield "lemma_witnesses", (same | own | form) * witnesses[same][pairs]
    yield "own_witnesses", own * witnesses
    yield "form_witnesses", (same | form) * np.minimum(witnesses, _ENOUGH_WITNESSES)
    yield "linked", (form | akin | other) * (asked >= 0)
    yield "linked_often", (akin | other) * witnesses


def _by_vocabulary(rivals: Rivals) -> Clues:
    same, own, _, form, akin, other = (rivals.relations == relation for relation in Relation)
    share, known = rivals.facts.log_shares[rivals.standard], rivals.facts.is_known[rivals.standard]
    listed, lemma = (column[rivals.among_forms] for column in rivals.forms.facts[2:4])
    yield "usual_form", (same | form) * rivals.forms.usualness[rivals.among_forms]
    yield "to_lemma", form * lemma
    yield "from_lemma", same * lemma
    yield "from_unlisted", same * ~listed
    yield "linked_common", (same | own) * (share + 12)
    yield "common", (akin | other) * (share + 12)
    yield "compound", (akin | other) * ~known * ~rivals.is_itself
    rival, corpus = form | akin | other, rivals.seen.corpus
    uses = np.append(corpus.uses[0], 1)[[corpus.dialect.numbers.get(word, -1) for word in rivals.written]]
    overuse = np.maximum(0, np.log(uses[rivals.dialect] / (np.exp(share) * corpus.uses[1].sum() + 1)))
    yield "overused", rival * overuse
    yield "itself", (itself := rival & rivals.is_itself)
    yield "itself_known", itself * known
    yield "itself_overused", itself * overuse
    yield "standard_too", (same | own) * totals(rivals.pairs, itself * known * np.exp(-overuse))


def _by_spelling(rivals: Rivals) -> Clues:
    same, own, unknown, form, akin, other = (rivals.relations == relation for relation in Relation)
    pairs, ratios, is_spelt = rivals.pairs, rivals.ratios, ~own & ~unknown
    lengths = rivals.written_lengths[rivals.dialect]
    yield "own_length", own * np.log(lengths)
    yield "short", (form | akin | other) / lengths
    yield "shorter", is_spelt * np.clip(lengths - rivals.lengths[rivals.standard], 0, 4)
    yield "likeness", ~own * ratios
    yield "own_likeness", own * np.maximum(ratios, 0)
    yield "cost", is_spelt * np.log1p(rivals.costs)
    best = highest(pairs, np.where(same | form, ratios, -np.inf), len(pairs), -np.inf)[pairs]
    lead, is_cognate = np.clip(ratios - best, -8, 8), np.clip(best / 5, 0, 1)
    yield "behind_best_form", (same | form) * is_cognate * lead
    yield "best_form", (same | form) * is_cognate * (lead >= 0)
    yield "akin_lead", akin * lead
    yield "other_lead", other * lead
    yield "best_form_cost", unknown * np.log1p(np.maximum(rivals.costs + ratios - best, 0))
    yield "best_form_likeness", unknown * is_cognate


def ending_association(words: Sequence[Sequence[str]], numbers: Sequence[Column], weights: Column) -> Clues:
    """How much oftener than by chance two words' last letters go together in the other pairs, which have `weights`."""
    for name, sizes in ("last_letter", (1, 1)), ("last_letters", (2, 3)):
        sides = zip(words, numbers, sizes, strict=True)
        d, s = (numbered([word[-size:] for word in side])[1][chosen] for side, chosen, size in sides)
        by_chance = (totals(d, weights) + 0.5) / max(weights.sum(), 1)
        share = (totals(distinct(d, s)[2], weights) - weights + 2 * by_chance) / (totals(s, weights) - weights + 2)
        yield name, np.clip(np.log(share / by_chance), -3, 3)


def _by_endings(rivals: Rivals) -> Clues:
    is_spelt = (rivals.relations != Relation.OWN) & (rivals.relations != Relation.UNKNOWN_FORM)
    won = np.bincount(rivals.first_guesses, minlength=len(is_spelt)) * is_spelt
    for name, column in ending_association((rivals.written, rivals.words), (rivals.dialect, rivals.standard), won):
        yield name, is_spelt * column


def clues_of(rivals: Rivals) -> Clues:
    yield from ((relation.name.lower(), rivals.relations == relation) for relation in Relation if relation)
    for clues in _by_links, _by_vocabulary, _by_spelling, _by_endings:
        yield from clues(rivals)
