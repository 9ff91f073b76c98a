"""What speaks for and against each entry, as the numbers that its score weighs.

More of each speaks for the entry, and none falls when it is linked once more.
"""

from collections.abc import Callable, Sequence

import numpy as np
from rapidfuzz.distance import Indel

from dialex.lexicon.corpus.columns import Column, distinct, highest, numbered, sizes_of, totals
from dialex.lexicon.entries.evidence import Evidence
from dialex.lexicon.entries.kinds import COGNATE_FROM
from dialex.lexicon.entries.rivals import Relation
from dialex.lexicon.entries.twins import Twins
from dialex.text.similarity import outline, stems

_MAIN_SHARE = 0.15
_STRAY = 1.5  # From a share of about a tenth.
_MANY_LINKS = 3
_SHORTEST_PART, _SAME_PART = 4, 0.8
_SLIP = 4.0  # Nats that a change costs which no other word shows.
_ESTABLISHED = 4  # From about so many witnesses, a pair is one reading among several, however many others there are.


def _is_part(first: str, second: str) -> bool:
    """Of a compound, or of a verb with its particle: the longer word begins or ends with the other."""
    if abs(len(first) - len(second)) < _SHORTEST_PART or " " in first + second:
        return False
    shorter, longer = sorted((outline(first), outline(second)), key=len)
    ends = longer[: len(shorter)], longer[-len(shorter) :]
    return len(shorter) >= _SHORTEST_PART and any(Indel.normalized_similarity(shorter, e) >= _SAME_PART for e in ends)


def _association(sides: Sequence[Sequence[str]], part: slice, differs: Column) -> Column:
    """Of the letters at one end of linked words. They show a part of speech or a form, even where stems differ."""
    d, s = (numbered([word[part] for word in side])[1] for side in sides)
    expected = totals(d, differs) * totals(s, differs) / max(differs.sum(), 1)
    return np.asarray(np.clip(np.log((totals(distinct(d, s)[2], differs) - differs + 1) / (expected + 1)), -1.5, 1.5))


def usage_of(evidence: Evidence, twins: Twins, is_name: Column, family: Callable[[str], str]) -> dict[str, Column]:
    keys, linked, spread = evidence.keys, evidence.witnesses, evidence.dialect_spread
    sides = [[key[side] for key in keys] for side in (0, 1)]
    d, s = (numbered(side)[1] for side in sides)
    families = numbered(list(map(family, sides[1])))[1]
    by_family = totals(readings := distinct(d, families)[2], linked)
    in_any_form, usual = np.minimum(by_family, spread), highest(d, by_family, len(d))[d]
    stem = numbered(stems(sides[0]))[1]
    by_stems = totals(distinct(stem, numbered(stems(sides[1]))[1])[2], linked)
    by_stems = np.maximum(by_stems, totals(distinct(stem, families)[2], linked))
    lengths, meant_lengths = map(sizes_of, sides)
    differs, is_cognate = np.array([a != b for a, b in keys], int), twins.likeness >= COGNATE_FROM
    unlike, doubt = np.clip((5 - twins.likeness) / 6, 0, 1), 1 / (1 + ((linked - 1) / _ESTABLISHED) ** 2)
    is_main = in_any_form >= np.maximum(np.minimum(usual, spread), _MAIN_SHARE * spread)
    spelt_otherwise = totals(s, linked * is_cognate) > linked * is_cognate
    change, sure = np.minimum(twins.cost / lengths, 2.5), 1 - twins.other_form - twins.other_word
    share = np.log(np.minimum(1, 2 * (in_any_form + 0.5) / (spread + 0.5)))
    best, best_here = (highest(group, twins.likeness, len(d))[group] for group in (d, readings))
    is_lone = (linked == 1) & (totals(d, linked) >= _MANY_LINKS)
    longer = abs(lengths - meant_lengths)
    is_moved = twins.relation > Relation.SAME
    return {
        "likeness": np.clip(twins.likeness, -3, 10),
        "some_likeness": np.clip(twins.likeness, -10, 0),
        "cognate": is_cognate * 1.0,
        "few_changes": -np.log1p(twins.cost) * is_cognate,
        "plain_cognate": (1 - unlike) * sure * np.exp(-2 * doubt * change),
        "like_beginning": unlike * _association(sides, slice(1), differs),
        "like_ending": unlike * _association(sides, slice(-1, None), differs),
        "like_last_letters": _association(sides, slice(-2, None), differs),
        "same_hyphens": -doubt * np.maximum(unlike, longer > 2) * [a.count("-") != b.count("-") for a, b in keys],
        "same_beginning": -doubt * [a != b and (a.endswith(b) or b.endswith(a)) for a, b in keys],
        # A dialect's own words are short. Its long ones are coined from words that the standard has too.
        "short": -unlike * np.log(lengths),
        "witnesses": np.log(linked),
        "related_witnesses": unlike * np.log(np.minimum(1 + by_stems - linked, 5)),
        "link_rate": np.log((linked + 0.5) / (evidence.together + 0.5)),
        "framed": unlike * evidence.linked_neighbours,
        "share_in_any_form": share,
        # A word that mostly goes with others is no translation of this one: an auxiliary meets every verb.
        "no_stray": unlike * np.minimum(share + _STRAY, 0),
        # Nor is a frequent word's partner of one sentence, beside the one that it is spelt like.
        "no_better_reading": -np.clip(best - np.maximum(twins.likeness, 0), 0, 5) * (best_here < best) * is_lone,
        "main_spelling": unlike * np.log(np.minimum(1, 4 * (linked + 0.5) / (evidence.standard_spread + 0.5))),
        "same_case": -doubt * evidence.case_differs * ~is_moved,
        "no_other_form": -doubt * twins.other_form,
        "no_rival": -np.sqrt(twins.other_form + twins.other_word),
        "no_look_alike_word": -doubt * twins.other_word * (1 - unlike),
        "no_function_word": -twins.commoner_word,
        "no_standard_look_alike": -doubt * twins.is_standard * (1 - unlike),
        "no_common_word": -doubt * twins.as_common,
        "no_common_form": -twins.as_common * is_cognate,
        "listed": -doubt * ~twins.is_listed,
        "no_other_name": -doubt * is_name * (twins.other_word + unlike),
        # A name that is changed once, in a way that no rule explains or the dialect keeps to, is a typing error.
        "no_slip": -np.minimum(twins.cost / _SLIP + spelt_otherwise, 2) * (is_name & (linked == 1)),
        # Where the standard word has a look-alike in the dialect, a word unlike it needs more to show.
        "no_own_spelling": -doubt * unlike * spelt_otherwise,
        "main_reading": unlike * is_main * np.minimum(1, (linked - 1) / 2),
        "whole_words": -doubt * [" " in a + b for a, b in keys],
        "no_part": -np.array([_is_part(*key) for key in keys], float),
    }
