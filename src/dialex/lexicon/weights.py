"""One score for a word pair, from its spelling and from what a bitext says of it."""

import json
import math
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from rapidfuzz.distance import Indel, Levenshtein

from dialex.lexicon.evidence import Evidence, Key
from dialex.text.similarity import edit_distance, outline, skeleton
from dialex.text.sounds import Sounds, changes
from dialex.workspace.records import DECIMALS

_ESTABLISHED_WITNESSES, _ESTABLISHED_SHARE = 8, 0.25
_CHANCE = 0.5  # Unrelated words reach this similarity, so only what lies above it counts.


class Spelling(NamedTuple):
    by_sounds: float
    by_letters: float
    consonants: float
    closeness: float


def spelling_of(dialect: str, standard: str, similarity: float) -> Spelling:
    """`similarity` is what the sound correspondences give."""
    d, s = skeleton(dialect), skeleton(standard)
    return Spelling(
        by_sounds=max(0.0, similarity - _CHANCE),
        by_letters=max(0.0, Levenshtein.normalized_similarity(outline(dialect), outline(standard)) - _CHANCE),
        consonants=Indel.normalized_similarity(d.replace("a", ""), s.replace("a", "")),
        closeness=-edit_distance(dialect, standard),
    )


class Usage(NamedTuple):
    """What a bitext says. All are 0 for two words that it never saw, and more of each speaks for the pair."""

    witnesses: float
    link_rate: float
    probability: float
    framed: float
    dialect_share: float
    standard_share: float
    usual_partner: float
    rare: float
    own_word: float
    whole_word: float
    same_case: float


def usage_in(evidence: Evidence, key: Key, sounds: Sounds) -> Usage:
    """A word that mostly goes with other words is no translation of this one, however often the two were linked: an
    auxiliary meets every verb. Long look-alikes are spared that, since a word has many spellings and forms."""
    linked, together, with_dialect, with_standard = evidence.support(key)
    dialect, standard = joined(key)
    similarity = sounds.similarity(dialect, standard)
    is_short = min(len(dialect), len(standard)) <= 3 and similarity < 1
    unlike = 1.0 if is_short else min(1.0, max(0.0, (0.85 - similarity) / 0.35))
    if linked >= _ESTABLISHED_WITNESSES and linked >= _ESTABLISHED_SHARE * max(with_dialect, with_standard):
        with_dialect = with_standard = linked  # One reading among several, as `a` is both `ein` and `eine`.
    unseen = Usage(*[0.0] * len(Usage._fields))._replace(
        link_rate=math.log((linked + 0.5) / (together + 0.5)),
        dialect_share=unlike * math.log((linked + 1) / (with_dialect + 1)),
        standard_share=unlike * math.log((linked + 1) / (with_standard + 1)),
    )
    if not linked:
        return unseen
    seen, usual = evidence.sightings[key], evidence.usual_partner[key[0]]
    sizes = (sorted(map(len, change)) for change in changes(skeleton(dialect), skeleton(standard)))
    extra = max((longer - shorter for shorter, longer in sizes if shorter <= 2), default=0)
    return unseen._replace(
        witnesses=math.log(linked),
        probability=seen.probability - 1,
        framed=unlike * seen.linked_neighbours / seen.count,
        # `is` is `ist`, whatever else it was linked to now and then.
        usual_partner=-unlike * math.log(with_dialect) if usual != key[1] and with_dialect > linked else 0.0,
        # A rare word has had no chance to show a better partner.
        rare=-unlike * math.log(min(with_dialect, 10)),
        # Below a look-alike's similarity, less likeness is no further fault in a pair that was linked.
        own_word=max(0.0, _CHANCE - similarity) if not is_short else 0.0,
        # A look-alike of only part of a compound.
        whole_word=-min(extra - 2, 3) * similarity if extra > 2 else 0.0,
        same_case=-seen.case_differs / seen.count,
    )


def _weighed(features: Spelling | Usage, weights: dict[str, float]) -> float:
    return float(sum(weights[name] * value for name, value in zip(features._fields, features, strict=True)))


@dataclass(frozen=True)
class WordWeights:
    """`benchmarks/fit_word_weights.py` writes the shipped ones."""

    intercept: float
    spelling: dict[str, float]
    linked: float
    """Log-odds for having been linked at all."""
    usage: dict[str, float]
    sounds: Sounds
    """Correspondences for when there is no workspace to learn from."""

    def spelling_log_odds(self, spelling: Spelling) -> float:
        return self.intercept + _weighed(spelling, self.spelling)

    def usage_log_odds(self, usage: Usage, is_linked: bool) -> float:
        return self.linked * is_linked + _weighed(usage, self.usage)


@cache
def shipped_word_weights() -> WordWeights:
    stored = json.loads(files("dialex.lexicon").joinpath("weights.json").read_bytes())
    return WordWeights(**stored | {"sounds": Sounds.from_json(stored["sounds"])})


def joined(key: Key) -> Key:
    """Two words that stand for one are compared as one."""
    return key[0].replace(" ", ""), key[1].replace(" ", "")


def score_of(key: Key, sounds: Sounds, evidence: Evidence | None) -> float:
    weights, similarity = shipped_word_weights(), sounds.similarity(*joined(key))
    odds = weights.spelling_log_odds(spelling_of(*joined(key), similarity))
    if evidence is not None:
        odds += weights.usage_log_odds(usage_in(evidence, key, sounds), key in evidence.sightings)
    return round(1 / (1 + math.exp(-odds)), DECIMALS)
