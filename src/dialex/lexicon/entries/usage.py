"""What speaks for and against each linked word pair, as the numbers that its score weighs."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Indel

from dialex.lexicon.entries.evidence import Evidence, Key, Support
from dialex.lexicon.entries.twins import COGNATE_FROM, Kinship
from dialex.text.similarity import STEM_LETTERS, outline

_MAIN_SHARE = 0.15
_SHORTEST_PART, _SAME_PART = 4, 0.8
_SLIP = 4.0  # Nats that a change costs which no other word shows.
_ESTABLISHED = 4  # From about so many witnesses, a pair is one reading among several, however many others there are.


class Usage(NamedTuple):
    """More of each speaks for the pair, and none falls when it is linked once more."""

    likeness: float
    plain_cognate: float
    like_beginning: float
    like_ending: float
    same_hyphens: float
    like_length: float
    witnesses: float
    second_witness: float
    related_witnesses: float
    link_rate: float
    probability: float
    framed: float
    close_translation: float
    share_in_any_form: float
    main_spelling: float
    same_case: float
    no_other_form: float
    no_other_word: float
    no_look_alike_word: float
    is_own_word: float
    no_other_name: float
    no_slip: float
    no_own_spelling: float
    no_usual_reading: float
    main_reading: float
    whole_words: float
    no_part: float


def _stems(key: Key) -> Key:
    return outline(key[0])[:STEM_LETTERS], outline(key[1])[:STEM_LETTERS]


def _is_part(shorter: str, longer: str) -> bool:
    """Of a compound, or of a verb with its particle: the longer word begins or ends with the other."""
    if len(longer) < len(shorter) + _SHORTEST_PART or len(shorter) < _SHORTEST_PART or " " in shorter + longer:
        return False
    ends = longer[: len(shorter)], longer[-len(shorter) :]
    return any(Indel.normalized_similarity(shorter, end) >= _SAME_PART for end in ends)


class _Association:
    """Of the letters at one end of linked words. They show a part of speech or a form, even where stems differ."""

    def __init__(self, pairs: Sequence[Key]) -> None:
        self._together, self._total = Counter(pairs), len(pairs)
        self._apart = Counter(d for d, _ in pairs), Counter(s for _, s in pairs)

    def of(self, dialect: str, standard: str) -> float:
        expected = self._apart[0][dialect] * self._apart[1][standard] / max(self._total, 1)
        return min(1.5, max(-1.5, math.log((self._together[dialect, standard] + 1) / (expected + 2))))


class Usages:
    def __init__(self, evidence: Evidence, kinships: Mapping[Key, Kinship], family: Callable[[str], str]) -> None:
        self._evidence, self._family = evidence, family
        self._by_family: Counter[Key] = Counter()
        self._by_stems: Counter[Key] = Counter()
        self._by_cognates: dict[str, int] = defaultdict(int)
        different = [key for key in evidence.sightings if key[0] != key[1]]
        self._beginnings = _Association([(d[0], s[0]) for d, s in different])
        self._endings = _Association([(d[-1], s[-1]) for d, s in different])
        for key, seen in evidence.sightings.items():
            self._by_stems[_stems(key)] += len(seen.patterns)
            self._by_family[key[0], family(key[1])] += len(seen.patterns)
            if kinships[key].likeness >= COGNATE_FROM:
                self._by_cognates[key[1]] += len(seen.patterns)
        self._usual: Counter[str] = Counter()
        for (dialect, _), witnesses in self._by_family.items():
            self._usual[dialect] = max(self._usual[dialect], witnesses)

    def of(self, key: Key, kinship: Kinship, support: Support, is_name: bool) -> Usage:
        seen, linked = self._evidence.sightings[key], support.linked
        in_any_form = min(self._by_family[key[0], self._family(key[1])], support.dialect)
        lengths = sorted(map(len, key))
        unlike = min(1.0, max(0.0, (5 - kinship.likeness) / 6))
        doubt = 1 / (1 + ((linked - 1) / _ESTABLISHED) ** 2)
        change = min(kinship.cost / lengths[1], 2.5)
        is_main = in_any_form >= max(min(self._usual[key[0]], support.dialect), _MAIN_SHARE * support.dialect)
        has_no_twin = not kinship.other_form and not kinship.other_word
        spelt_otherwise = self._by_cognates[key[1]] - linked * (kinship.likeness >= COGNATE_FROM)
        return Usage(
            likeness=min(10.0, max(-3.0, kinship.likeness)),
            plain_cognate=(1 - unlike) * has_no_twin * math.exp(-2 * doubt * change),
            like_beginning=unlike * self._beginnings.of(key[0][0], key[1][0]),
            like_ending=unlike * self._endings.of(key[0][-1], key[1][-1]),
            same_hyphens=-doubt * unlike * (key[0].count("-") != key[1].count("-")),
            like_length=-doubt * min(max(lengths[1] - lengths[0] - 2, 0), 6),
            witnesses=math.log(linked),
            second_witness=float(linked > 1),
            related_witnesses=unlike * math.log(min(1 + self._by_stems[_stems(key)] - linked, 5)),
            link_rate=math.log((linked + 0.5) / (support.together + 0.5)),
            probability=-math.log(1.02 - min(seen.surest, 1)),
            framed=seen.linked_neighbours,
            close_translation=seen.closest,
            # A word that mostly goes with others is no translation of this one: an auxiliary meets every verb.
            share_in_any_form=math.log(min(1.0, 2 * (in_any_form + 0.5) / (support.dialect + 0.5))),
            main_spelling=unlike * math.log(min(1.0, 4 * (linked + 0.5) / (support.standard + 0.5))),
            same_case=-doubt * (seen.case_differs == seen.count),
            no_other_form=-doubt * kinship.is_other_form,
            no_other_word=-doubt * kinship.is_other_word,
            no_look_alike_word=-doubt * kinship.is_other_word * (1 - unlike),
            is_own_word=-unlike * (kinship.other_word > 0),
            no_other_name=-doubt * is_name * (kinship.is_other_word + unlike),
            # A name that is changed once, in a way that no rule explains or the dialect keeps to, is a typing error.
            no_slip=-(is_name and linked == 1) * min(kinship.cost / _SLIP + (spelt_otherwise > 0), 2.0),
            # Where the standard word has a look-alike in the dialect, a word unlike it needs more to show.
            no_own_spelling=-doubt * unlike * (spelt_otherwise > 0),
            no_usual_reading=-doubt * unlike * math.log(max(1, self._usual[key[0]] / max(in_any_form, 1))),
            main_reading=unlike * is_main * min(1.0, (linked - 1) / 2),
            whole_words=-doubt * (" " in key[0] + key[1]),
            no_part=-float(_is_part(*sorted(map(outline, key), key=len))),
        )
