"""What a full stop means after each word of a language: from lists where there are some, and from the text itself."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from heapq import nsmallest

import regex

from dialex.cache import prepared
from dialex.text.languages import Language
from dialex.text.normal import script_of
from dialex.text.standard import standard_of

_DOTTED = regex.compile(r"\.(?<=(?<![\w.'’-])(\w{1,6})\.)(?:$|(?=,| (\w)))")  # The stop first is quicker.
_FEWEST = 3
_MOSTLY = 0.8
_NEVER_LAST = 0.02  # The chance, for a word that ends sentences, of never having been seen to end a paragraph.
_OPENERS = 100
_SHORT_TEXT, _SHORT_WORD = 50_000, 4  # In words, and in letters.
_NUMBER = "0"


@dataclass
class StopCounts:
    """How often each short word stands before a stop. All one- and two-digit numbers count as one word."""

    dotted: Counter[str] = field(default_factory=Counter)
    inside: Counter[str] = field(default_factory=Counter)
    """With a small letter or a comma after the stop."""
    last: Counter[str] = field(default_factory=Counter)
    """At the end of a paragraph."""

    def count(self, paragraphs: Iterable[str]) -> None:
        for paragraph in paragraphs:
            for match in _DOTTED.finditer(paragraph):
                word, following = match[1].lower(), match[2] or ""
                if word.isalnum() and not word.isalpha():
                    word = _NUMBER if word.isdigit() and len(word) < 3 else ""
                self.dotted[word] += 1
                if match.end() == len(paragraph):
                    self.last[word] += 1
                elif not following or following != following.title():
                    self.inside[word] += 1

    def add(self, other: "StopCounts") -> None:
        self.dotted.update(other.dotted)
        self.inside.update(other.inside)
        self.last.update(other.last)


@dataclass(frozen=True)
class Stops:
    """`languages.toml` explains the fields."""

    titles: frozenset[str]
    abbreviations: frozenset[str]
    openers: frozenset[str]
    ordinal_stop: bool

    @classmethod
    def of(
        cls,
        language: Language,
        standard: Language | None = None,
        counts: StopCounts | None = None,
        words: Counter[str] | None = None,
    ) -> "Stops":
        """A dialect starts from what is known of its `standard` too. `words` counts the text's words as written."""
        counts, words = counts or StopCounts(), words or Counter()
        sides = {language, standard or language} if not language.openers else {language}
        openers = frozenset().union(*(side.openers or standard_of(side).function_words for side in sides))
        if not language.openers:
            small = (word for word, count in words.items() if count >= _FEWEST and word.islower())
            openers |= set(nsmallest(_OPENERS, small, key=lambda word: (-words[word], word)))
        # Moses lists words that are only sometimes abbreviations, such as the Czech "film".
        listed = frozenset().union(*(_moses_abbreviations(side) for side in sides if not side.openers))
        uses, asked = Counter[str](), listed | counts.dotted.keys()
        for word, count in zip(map(str.lower, words), words.values(), strict=True):
            if word in asked:
                uses[word] += count
        abbreviations = {word for word in listed if uses[word] - counts.dotted[word] < max(_FEWEST, uses[word] / 2)}
        abbreviations |= _learnt_abbreviations(counts, uses) | _not_words(language, counts, words)
        return cls(
            frozenset().union(*(side.titles for side in sides)),
            frozenset(abbreviations).union(*(side.abbreviations for side in sides)),
            openers - {word for word in abbreviations if len(word) > 1},
            _has_ordinal_stop(language, standard or language, counts, words),
        )


def _moses_lists() -> dict[str, list[str]]:
    from sacremoses.corpus import NonbreakingPrefixes

    prefixes = NonbreakingPrefixes()
    return {tag: list(prefixes.words(tag)) for tag in prefixes.available_langs}


@cache
def _moses_abbreviations(language: Language) -> frozenset[str]:
    listed = prepared("abbreviations", None, _moses_lists).get(language.tag, ())
    return frozenset(word.lower() for word in listed if " " not in word and not word.isupper() and not word.isdigit())


def _learnt_abbreviations(counts: StopCounts, uses: Counter[str]) -> set[str]:
    """Words that nearly always have a stop, as in Punkt (Kiss and Strunk 2006).

    So does the verb of a verb-final language. But that ends paragraphs too, and no small letter follows it.
    """
    not_last = 1 - counts.last.total() / max(counts.dotted.total(), 1)
    return {
        word
        for word, dotted in counts.dotted.items()
        if dotted >= max(_FEWEST, _MOSTLY * uses[word])
        and word not in ("", _NUMBER)
        and (counts.inside[word] >= max(2, dotted / 3) or (not counts.last[word] and not_last**dotted < _NEVER_LAST))
    }


def _not_words(language: Language, counts: StopCounts, words: Counter[str]) -> set[str]:
    """Where a text is too short to learn from: what is short, always has a stop, and is no word of the dictionary."""
    if language.openers or words.total() > _SHORT_TEXT:
        return set()
    dotted = [w for w, n in counts.dotted.items() if len(w) <= _SHORT_WORD and words[w] == n > counts.last[w]]
    standard = standard_of(language)
    small = (word for word in dotted if word.islower() and standard.has_dictionary)
    return {word for word in small if (standard.lemma(word) or ".").endswith(".")}


def _has_ordinal_stop(language: Language, standard: Language, counts: StopCounts, words: Counter[str]) -> bool:
    if language.ordinal_stop is not None:
        return language.ordinal_stop
    if counts.inside[_NUMBER] >= max(_FEWEST, counts.dotted[_NUMBER] / 5):
        return True
    if standard.ordinal_stop is not None or counts.dotted[_NUMBER] >= 10 * _FEWEST:
        return bool(standard.ordinal_stop)
    return script_of("".join(words)) in ("LATIN", "")
