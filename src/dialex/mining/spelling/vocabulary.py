"""What is known of a pair's words: how they are spelt and sound, what translates what, and how names show."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeAlias

from rapidfuzz.distance import Indel

from dialex.mining.spelling.word_types import CHANCE_BY_SIZE, STEM, BothTypes, size_of, spellings_of
from dialex.text.languages import Language
from dialex.text.normal import MOST_REMEMBERED, lower, one_line, script_of, word_key
from dialex.text.similarity import SoundClasses, outline
from dialex.text.standard import standard_of

Names: TypeAlias = Literal["capitals", "dictionary", "rarity"]
"""A name is any capitalised word; or one that the dictionary lacks, where nouns have capitals; or a rare word."""

_FEWEST_WITNESSES = 3
_FULL_DICE = 0.2
_LOOK_ALIKE = 0.6
_AS_SENTENCES = 50  # How much text the guess by size counts for.
_WORDS_A_SENTENCE = 20
_FEWEST_WORDS = 200
_CASED = 0.02
_RARE, _RARE_WITHOUT_CASE = 1e-5, 3.5e-5  # Shares of running text.


class Witness(NamedTuple):
    """What one sure sentence pair teaches."""

    pattern: str
    look_alikes: list[tuple[str, str]]
    dialect_left: list[str]
    """The stems that spelling could not match."""
    standard_left: list[str]


@dataclass(frozen=True)
class Vocabulary:
    standard: Language
    classes: SoundClasses
    names: Names
    transliterate: bool = False
    """Whether the two sides have different scripts, and so are compared in Latin letters."""
    translations: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """From a dialect stem to standard stems, with the credit that a match earns."""
    chances: tuple[Mapping[str, float], Mapping[str, float]] = ({}, {})
    """Of each side's common words, by spelling."""

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "types"}

    @classmethod
    def starting(cls, standard: Language, counts: tuple[Counter[str], Counter[str]]) -> "Vocabulary":
        """What the language's facts and the two sides' word counts tell, before any pair is found."""
        scripts = {script_of("".join(word for word, _ in side.most_common(1000))) for side in counts}
        capitalised = sum(count for word, count in counts[1].items() if word[0].isupper())
        is_caseless = counts[1].total() and capitalised < _CASED * counts[1].total()
        names: Names = "rarity" if is_caseless else "dictionary" if standard.capital_nouns else "capitals"
        signs = standard.sound_classes | {outline(a): outline(b) for a, b in standard.same_letters.items()}
        classes = SoundClasses({spelling: sign for spelling, sign in signs.items() if spelling != sign})
        bare = cls(standard, classes, names, len(scripts - {""}) > 1)
        return replace(bare, chances=(bare._chances(counts[0]), bare._chances(counts[1])))

    def _chances(self, counts: Counter[str]) -> dict[str, float]:
        if counts.total() < _FEWEST_WORDS:
            return {}
        by_spelling, repeated = dict[str, int](), [word for word, count in counts.items() if count > 1]
        for word, spelling in zip(repeated, self.spellings(repeated), strict=True):
            by_spelling[spelling] = by_spelling.get(spelling, 0) + counts[word]
        sentences = counts.total() / _WORDS_A_SENTENCE + _AS_SENTENCES
        common = sorted(word for word, count in by_spelling.items() if count > CHANCE_BY_SIZE[-1] * sentences)
        chances = {word: round(min(by_spelling[word] / sentences, 0.9), 4) for word in common}
        return {w: c for w, c in chances.items() if c > CHANCE_BY_SIZE[-1]}

    def spellings(self, tokens: Sequence[str]) -> list[str]:
        return spellings_of(tokens, self.transliterate)

    @cached_property
    def types(self) -> BothTypes:
        """The words that this process has met."""
        return BothTypes.empty(self.transliterate, self.classes, self.chances, self.translations)

    def limit_memory(self) -> None:
        """Call it only where no `Match` is in use: the words may get new numbers."""
        if max(side.numbering.chunks for side in self.types.sides) > MOST_REMEMBERED:
            del vars(self)["types"]

    def looks_like_name(self, token: str) -> bool:
        """For a word inside a standard sentence, by its capital."""
        is_capitalised = len(token) > 3 and token.istitle() and token.isalpha()
        return is_capitalised and not (self.names == "dictionary" and standard_of(self.standard).is_known(token))

    def is_name(self, token: str, opens: bool) -> bool:
        """For a word of the standard. A common word has a capital too where it `opens` a sentence, or in a title."""
        if self.names == "rarity":
            spelling, known = self.spellings([token])[0], standard_of(self.standard).common
            is_rare = spelling not in self.chances[1] and known.get(word_key(token), 0) < _RARE_WITHOUT_CASE
            return is_rare and size_of(spelling) > 3 and token[0].isalpha()
        if not self.looks_like_name(token):
            return False
        if self.names == "dictionary":
            return True
        if lemmas := standard_of(self.standard).lemmas:
            return lower(token) not in lemmas or (not opens and lemmas.get(token) == token)
        return not opens or standard_of(self.standard).common.get(lower(token), 0) < _RARE

    def taught(self, witnesses: Iterable[Witness], listed: Iterable[tuple[str, str]] = ()) -> "Vocabulary":
        """A stub frame is one witness, however many pairs have it. Of a word list, the single words teach."""
        spelt = self.spellings([word for pair in listed if " " not in "".join(pair) for word in pair])
        pairs, distinct = list(zip(spelt[::2], spelt[1::2], strict=True)), dict[str, Witness]()
        look_alikes = {pair for pair in pairs if Indel.normalized_similarity(*pair) >= _LOOK_ALIKE}
        for witness in witnesses:
            look_alikes.update(witness.look_alikes)
            distinct.setdefault(witness.pattern, witness)
        translations = _translations(list(distinct.values()))
        for dialect, standard in pairs:
            if dialect[:STEM] != standard[:STEM]:  # Else any two words with this stem would count as the same.
                translations.setdefault(dialect[:STEM], {})[standard[:STEM]] = 1.0
        return replace(self, classes=self.classes.widened(look_alikes), translations=translations)

    def with_translations(self, word_pairs: Iterable[tuple[str, str]]) -> "Vocabulary":
        translations = {stem: dict(others) for stem, others in self.translations.items()}
        for pair in filter(all, word_pairs):
            dialect, standard = (word[:STEM] for word in self.spellings(list(map(one_line, pair))))
            translations.setdefault(dialect, {})[standard] = 1.0
        return replace(self, translations=translations)

    def suited_to(self, dialect: str, standard: str) -> "Vocabulary":
        """Where no text was seen, a pair's own scripts must tell how to compare it."""
        if any(self.chances) or max(dialect + standard) < "\u0250":
            return self
        names: Names = self.names if lower(standard) != standard else "rarity"
        return replace(self, names=names, transliterate=script_of(dialect) != script_of(standard))

    def to_json(self) -> dict[str, Any]:
        return {
            "translations": {stem: list(others) for stem, others in self.translations.items()},
            "credits": {stem: list(others.values()) for stem, others in self.translations.items()},
            "sounds": {f"{spelling}>{sign}": 0.0 for spelling, sign in self.classes.signs.items()},
            "names": self.names,
            "transliterate": self.transliterate,
            "chances": self.chances,
        }

    @classmethod
    def from_json(cls, stored: Mapping[str, Any], standard: Language) -> "Vocabulary":
        classes = SoundClasses(dict(change.split(">", 1) for change in stored["sounds"]))
        credits, (dialect, other) = stored["credits"], stored["chances"]
        stems = {stem: dict(zip(others, credits[stem], strict=True)) for stem, others in stored["translations"].items()}
        return cls(standard, classes, stored["names"], stored["transliterate"], stems, (dialect, other))


def _translations(witnesses: list[Witness]) -> dict[str, dict[str, float]]:
    """Two unmatched stems that keep turning up together translate each other, if each is the other's best there."""
    dialect = Counter(stem for witness in witnesses for stem in witness.dialect_left)
    standard = Counter(stem for witness in witnesses for stem in witness.standard_left)

    def meetings(witness: Witness) -> list[tuple[str, str]]:
        own = [stem for stem in witness.dialect_left if dialect[stem] >= _FEWEST_WITNESSES]
        return [(d, s) for s in witness.standard_left if standard[s] >= _FEWEST_WITNESSES for d in own]

    together = Counter(pair for witness in witnesses for pair in meetings(witness))
    dice = {(d, s): 2 * (n - 1) / (dialect[d] + standard[s]) for (d, s), n in together.items() if n > 1}
    dice = {pair: value for pair, value in dice.items() if value > _FULL_DICE / 2}
    linked: Counter[tuple[str, str]] = Counter()
    for witness in witnesses:
        used: tuple[set[str], set[str]] = set(), set()
        for d, s in sorted(dice.keys() & meetings(witness), key=lambda pair: (-dice[pair], pair)):
            if d not in used[0] and s not in used[1]:
                used[0].add(d)
                used[1].add(s)
                linked[d, s] += 1
    translations: dict[str, dict[str, float]] = {}
    for d, s in sorted(pair for pair, count in linked.items() if count >= _FEWEST_WITNESSES):
        translations.setdefault(d, {})[s] = round(min(dice[d, s] / _FULL_DICE, 1.0), 2)
    return translations
