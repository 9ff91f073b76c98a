"""Spot standard text on a dialect page that is no exact copy, such as a sentence from an older revision."""

from collections import Counter
from dataclasses import dataclass

from rapidfuzz.distance import Indel

from dialex.languages import Language
from dialex.text.dictionary import is_known
from dialex.text.normal import counts_by_key, word_key
from dialex.text.tokens import words

_STANDARD_SHARE = 0.75
_MARKER_RATIO = (
    10  # A word this many times as frequent in the dialect wiki is a dialect word, though German has it too.
)
_FEWEST_MARKER_USES = 5
_LOOK_ALIKE = 0.6


@dataclass(frozen=True)
class Vocabularies:
    standard: frozenset[str]
    markers: frozenset[str]

    @classmethod
    def of(cls, dialect_counts: Counter[str], standard_counts: Counter[str]) -> "Vocabularies":
        dialect, standard = counts_by_key(dialect_counts), counts_by_key(standard_counts)
        scale = _MARKER_RATIO * dialect.total() / max(standard.total(), 1)
        markers = (word for word, n in dialect.items() if n >= max(_FEWEST_MARKER_USES, scale * standard[word]))
        return cls(frozenset(standard), frozenset(markers))

    def is_standard(self, sentence: str, partner: str, language: Language) -> bool:
        """True if most words are standard, and none is typical of the dialect or respells a word of the partner."""
        own = {word_key(word) for word in words(sentence)}
        if len(own & self.standard) < _STANDARD_SHARE * len(own):
            return False
        others = {word_key(word) for word in words(partner)}
        if (own - others) & self.markers:
            return False
        unknown = (word for word in own - self.standard if not is_known(word, language))
        return not any(
            Indel.normalized_similarity(word, other) >= _LOOK_ALIKE for word in unknown for other in others - own
        )
