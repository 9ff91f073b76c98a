"""What a tagger is asked, and what it answers."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, TypeAlias

from rapidfuzz.distance import Prefix

Readings: TypeAlias = tuple[tuple[str, float], ...]

GENDER_OF_FEATURE = {"Gender=Masc": "m", "Gender=Fem": "f", "Gender=Neut": "n", "Gender=Com": "c"}


class Token(NamedTuple):
    written: str
    readings: Readings = ()
    """The standard words that it may be, with their chances, the likeliest first. The rest is that of none."""

    @classmethod
    def of(cls, word: str) -> "Token":
        return cls(word, ((word, 1.0),))

    @property
    def likeliest(self) -> str:
        return self.readings[0][0] if self.is_read else self.written

    @property
    def is_read(self) -> bool:
        """Whether a reading is likelier than none."""
        return bool(self.readings) and self.readings[0][1] >= 1 - sum(chance for _, chance in self.readings)


class Tag(NamedTuple):
    lemma: str
    """Empty for a token that is read as no standard word."""
    pos: str
    gender: str = ""
    label: str = ""
    whole: str = ""
    """Of a verb and of its particle, where they stand apart: the lemma that they make together."""


class Tagger(Protocol):
    name: str
    """With its version, for the record."""

    def tagged(self, sentences: Sequence[Sequence[Token]]) -> list[list[Tag]]: ...


def in_case_of_word(lemma: str, word: str) -> str:
    """Taggers lose the capitals of names and of words such as `EU-Land`."""
    shared = Prefix.similarity(word.lower(), lemma.lower())
    return word[:shared] + lemma[shared:] if shared else lemma.capitalize() if word[0].isupper() else lemma


def label_of(word: str, tag: Tag, features: Sequence[str]) -> str:
    """From features as Universal Dependencies writes them. Only a verb's lemma may be an inflected form too."""
    if word.casefold() == tag.lemma.casefold() and tag.pos not in ("VERB", "AUX"):
        return ""
    if "VerbForm=Inf" in features:
        return "" if word.casefold() == tag.lemma.casefold() else "infinitive"
    named = (label for needed, label in _LABELS if all(feature in features for feature in needed.split()))
    return next(named, "inflected" * (word.casefold() != tag.lemma.casefold()))


_LABELS = [
    ("VerbForm=Part Tense=Pres", "present participle"),
    ("VerbForm=Part", "past participle"),
    ("Mood=Imp", "imperative"),
    ("VerbForm=Fin Tense=Past", "past"),
    ("VerbForm=Fin", "finite"),
    ("Degree=Cmp", "comparative"),
    ("Degree=Sup", "superlative"),
    ("Degree=Dim", "diminutive"),
    ("PronType=Art AdpType=Prep", "with article"),
    ("Number=Plur", "plural"),
]
