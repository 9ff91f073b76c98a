"""Spot sentences on a dialect page that are not in the dialect: standard text that is no exact copy, such as a
sentence from an older revision, and text in a third language that both pages quote."""

import math
import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Set
from dataclasses import dataclass
from functools import cache, partial

from rapidfuzz.distance import Indel

from dialex.mining.texts.documents import UNTRANSLATED
from dialex.mining.texts.sides import listed_share
from dialex.text.identification import foreign_language
from dialex.text.languages import Language
from dialex.text.normal import copy_key, in_bulk, is_plain_word, lower, remembered, with_usual_letters, word_key
from dialex.text.standard import standard_of
from dialex.text.tokens import words

THIRD_LANGUAGE = "in a third language"

_STANDARD_SHARE = 0.75
_TYPICAL = 1.5  # Log-odds, from how often each side uses some words, at which they show the dialect.
_FEWEST_MARKED = 3
_LOOK_ALIKE = 0.6
_MAY_BE_A_PAIR = 0.3
_MOST = 0.5
_has_no_case = re.compile("[^\\0-\u0590]").search


def _key(standard: Language, word: str) -> str:
    if not _has_no_case(word):
        return word_key(word)
    return (with_usual_letters if is_plain_word(word) else copy_key)(word, standard.same_letters)


def _keys(standard: Language, forms: Collection[str]) -> list[str]:
    """`_key` of each, with the plain ones all at once."""
    same_letters = {letter: usual for letter, usual in standard.same_letters.items() if _has_no_case(letter)}
    plain = in_bulk(lambda text: with_usual_letters(lower(text), same_letters), forms)
    return [key if is_plain_word(form) else _key(standard, form) for form, key in zip(forms, plain, strict=True)]


@cache
def _keys_in(standard: Language) -> Callable[[str], str]:
    return remembered(partial(_key, standard))


@dataclass(frozen=True)
class Sieve:
    language: Language
    """The standard."""
    standard: frozenset[str]
    leanings: dict[str, float]
    """The log-odds that a word speaks for the dialect, where they are not near 0."""
    own_languages: frozenset[str]
    """What the language identifier calls the two sides. Empty if it knows neither."""

    @classmethod
    def of(
        cls, language: Language, counts: tuple[Counter[str], Counter[str]], own_languages: frozenset[str]
    ) -> "Sieve":
        dialect, standard = dict[str, int](), dict[str, int]()
        for keyed, side in zip((dialect, standard), counts, strict=True):
            for key, count in zip(_keys(language, side), side.values(), strict=True):
                keyed[key] = keyed.get(key, 0) + count
        scale = counts[0].total() / max(counts[1].total(), 1)
        # The use that is being judged does not count, and one is added to both sides.
        leanings = {word: math.log(count / (scale * standard.get(word, 0) + 1)) for word, count in dialect.items()}
        return cls(
            language, frozenset(standard), {w: odds for w, odds in leanings.items() if abs(odds) > 0.5}, own_languages
        )

    def reason(self, sentence: str, partner: str, likeness: float = 1.0) -> str:
        """Why a dialect sentence, whose likest standard sentence is `partner`, is set aside. Empty if it is not."""
        key_of = _keys_in(self.language)
        own = {key_of(word): word for word in words(sentence)}
        if likeness >= _MAY_BE_A_PAIR and self.own_languages and not self._is_plainly_dialect(own.keys(), partner):
            third = foreign_language(partner, self.own_languages)
            if third and third == foreign_language(sentence, self.own_languages):
                return THIRD_LANGUAGE
        return UNTRANSLATED if self._is_standard(own, partner) else ""

    def reason_alone(self, sentence: str) -> str:
        """Likewise, where no standard page tells."""
        key_of = _keys_in(self.language)
        own = {key_of(word): word for word in words(sentence)}
        if self._is_standard(own, ""):
            return UNTRANSLATED
        marked = self._marked(own.keys())
        if len(marked) >= _FEWEST_MARKED or not self.own_languages:
            return ""
        third = foreign_language(sentence, self.own_languages)
        # A dialect's odd letters mislead the identifier, so beside the dialect's words it needs a second witness.
        return THIRD_LANGUAGE if third and (not marked or listed_share([sentence], third) > _MOST) else ""

    def _marked(self, keys: Set[str]) -> set[str]:
        return {key for key in keys if self.leanings.get(key, 0.0) >= 2 * _TYPICAL}

    def _is_plainly_dialect(self, keys: Set[str], partner: str) -> bool:
        """It has several of the dialect's own words where the partner has not. That spares identifying it."""
        marked = self._marked(keys)
        if len(marked) < _FEWEST_MARKED:
            return False
        return len(marked.difference(map(_keys_in(self.language), words(partner)))) >= _FEWEST_MARKED

    def _is_standard(self, own: Mapping[str, str], partner: str) -> bool:
        """True if most words are standard, and those that the partner lacks neither lean to the dialect nor are
        unknown to the standard. Close relatives have many such sentences, so it must also be nearly a copy, or lean
        to the standard. `own` has the sentence's words by key."""
        if len(self.standard.intersection(own)) < _STANDARD_SHARE * len(own):
            return False
        others = set(map(_keys_in(self.language), words(partner)))
        leanings = [self.leanings.get(key, 0.0) for key in sorted(own.keys() - others)]
        if max(sum(leanings), max(leanings, default=0) - 1) >= _TYPICAL:
            return False

        is_near_copy = len(own.keys() & others) >= _STANDARD_SHARE * len(own)
        if not is_near_copy and sum(self.leanings.get(key, 0.0) for key in own) > -2 * _TYPICAL:
            return False

        def is_dialect(key: str) -> bool:
            """A name may be in no dictionary, so it must respell a word of the partner."""
            respells = any(Indel.normalized_similarity(key, other) >= _LOOK_ALIKE for other in others - own.keys())
            standard = standard_of(self.language)
            is_plain = not own[key][0].isupper() and standard.has_dictionary
            return (respells or is_plain) and not any(map(standard.is_known, (own[key], key)))

        return not any(map(is_dialect, (key for key in own if key not in self.standard)))
