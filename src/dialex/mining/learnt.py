"""What the spelling method learns from its own confident pairs: word translations and sound correspondences."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from dialex.languages import Language
from dialex.text.sounds import Sounds

_FEWEST_WITNESSES = 3
_LEAST_DICE = 0.3
_MOST_TRANSLATIONS = 3


class Evidence(NamedTuple):
    """One confident sentence pair."""

    pattern: str
    look_alikes: list[tuple[str, str]]
    dialect_left: list[str]
    """The words that spelling could not match."""
    standard_left: list[str]


@dataclass
class Learnt:
    standard: Language
    translations: dict[str, frozenset[str]] = field(default_factory=dict)
    sounds: Sounds = field(default_factory=Sounds)

    @classmethod
    def of(cls, evidence: Iterable[Evidence], standard: Language) -> "Learnt":
        """Two unmatched words that keep turning up together translate each other. A stub frame is one witness."""
        look_alikes: set[tuple[str, str]] = set()
        witnesses: dict[str, Evidence] = {}
        for pair in evidence:
            look_alikes.update(pair.look_alikes)
            witnesses.setdefault(pair.pattern, pair)
        dialect = Counter(word for pair in witnesses.values() for word in pair.dialect_left)
        other = Counter(word for pair in witnesses.values() for word in pair.standard_left)

        def could_pass(d: str, s: str) -> bool:
            return min(dialect[d], other[s]) >= max(_FEWEST_WITNESSES, _LEAST_DICE * (dialect[d] + other[s]) / 2)

        together = Counter(
            (d, s)
            for pair in witnesses.values()
            for d in pair.dialect_left
            for s in pair.standard_left
            if could_pass(d, s)
        )
        dice = {(d, s): 2 * n / (dialect[d] + other[s]) for (d, s), n in together.items() if n >= _FEWEST_WITNESSES}
        translations: dict[str, frozenset[str]] = {}
        for d, s in sorted(dice, key=lambda words: (words[0], -dice[words], words[1])):
            if dice[d, s] >= _LEAST_DICE and len(known := translations.get(d, frozenset())) < _MOST_TRANSLATIONS:
                translations[d] = known | {s}
        return cls(standard, translations, Sounds.learn(look_alikes))

    def to_json(self) -> dict[str, Any]:
        return {
            "translations": {word: sorted(others) for word, others in self.translations.items()},
            "sounds": self.sounds.to_json(),
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any], standard: Language) -> "Learnt":
        translations = {word: frozenset(others) for word, others in stored["translations"].items()}
        return cls(standard, translations, Sounds.from_json(stored["sounds"]))
