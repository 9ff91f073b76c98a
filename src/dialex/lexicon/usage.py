"""What speaks for and against each linked word pair, as the numbers that its score weighs."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from typing import NamedTuple

from dialex.lexicon.evidence import Evidence, Key, Support
from dialex.lexicon.kinds import is_other_form, is_other_word
from dialex.lexicon.look_alike_aligner import STEM_LETTERS
from dialex.lexicon.twins import COGNATE_FROM, Kinship
from dialex.text.similarity import outline

_ESTABLISHED = 4  # From about so many witnesses, a pair is one reading among several, however many others there are.


class Usage(NamedTuple):
    """More of each speaks for the pair, and none falls when it is linked once more."""

    likeness: float
    regularity: float
    like_length: float
    witnesses: float
    second_witness: float
    related_witnesses: float
    link_rate: float
    probability: float
    framed: float
    close_translation: float
    dialect_share: float
    share_in_any_form: float
    standard_share: float
    main_spelling: float
    same_case: float
    no_other_form: float
    no_other_word: float
    is_own_word: float
    no_other_name: float
    no_own_spelling: float
    whole_words: float


def _stems(key: Key) -> Key:
    return outline(key[0])[:STEM_LETTERS], outline(key[1])[:STEM_LETTERS]


class Usages:
    def __init__(self, evidence: Evidence, kinships: Mapping[Key, Kinship], family: Callable[[str], str]) -> None:
        self._evidence, self._family = evidence, family
        self._by_family: Counter[Key] = Counter()
        self._by_stems: Counter[Key] = Counter()
        self._by_cognates: dict[str, int] = defaultdict(int)
        for key, seen in evidence.sightings.items():
            self._by_stems[_stems(key)] += len(seen.patterns)
            self._by_family[key[0], family(key[1])] += len(seen.patterns)
            if kinships[key].likeness >= COGNATE_FROM:
                self._by_cognates[key[1]] += len(seen.patterns)

    def of(self, key: Key, kinship: Kinship, support: Support, is_name: bool) -> Usage:
        seen, linked = self._evidence.sightings[key], support.linked
        in_any_form = min(self._by_family[key[0], self._family(key[1])], support.dialect)
        lengths = sorted(map(len, key))
        unlike = min(1.0, max(0.0, (5 - kinship.likeness) / 6))
        doubt = 1 / (1 + ((linked - 1) / _ESTABLISHED) ** 2)
        spelt_otherwise = self._by_cognates[key[1]] - linked * (kinship.likeness >= COGNATE_FROM)
        return Usage(
            likeness=min(10.0, max(-3.0, kinship.likeness)),
            regularity=-doubt * min(kinship.cost / lengths[1], 2.5),
            like_length=-doubt * min(max(lengths[1] - lengths[0] - 2, 0), 6),
            witnesses=math.log(linked),
            second_witness=float(linked > 1),
            related_witnesses=unlike * math.log(min(1 + self._by_stems[_stems(key)] - linked, 5)),
            link_rate=math.log((linked + 0.5) / (support.together + 0.5)),
            probability=-math.log(1.02 - min(seen.surest, 1)),
            framed=seen.linked_neighbours,
            close_translation=seen.closest,
            # A word that mostly goes with others is no translation of this one: an auxiliary meets every verb.
            dialect_share=doubt * unlike * math.log((linked + 0.5) / (support.dialect + 0.5)),
            share_in_any_form=math.log(min(1.0, 2 * (in_any_form + 0.5) / (support.dialect + 0.5))),
            main_spelling=unlike * math.log(min(1.0, 4 * (linked + 0.5) / (support.standard + 0.5))),
            standard_share=doubt * unlike * math.log((linked + 0.5) / (support.standard + 0.5)),
            same_case=-doubt * (seen.case_differs == seen.count),
            no_other_form=-doubt * is_other_form(kinship),
            no_other_word=-doubt * is_other_word(kinship),
            is_own_word=-unlike * (kinship.other_word > 0),
            no_other_name=-doubt * is_name * (is_other_word(kinship) + unlike),
            # Where the standard word has a look-alike in the dialect, a word unlike it needs more to show.
            no_own_spelling=-doubt * unlike * (spelt_otherwise > 0),
            whole_words=-doubt * (" " in key[0] + key[1]),
        )
