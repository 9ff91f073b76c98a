"""How a word is written when its place in the sentence does not force a capital, and whether it is a name."""

from collections import Counter, defaultdict
from functools import cached_property

import numpy as np
from rapidfuzz.distance import Prefix

from dialex.lexicon.corpus.columns import Column
from dialex.lexicon.corpus.text import Text
from dialex.text.languages import UNKNOWN, Language
from dialex.text.letters import keyboard_of
from dialex.text.normal import counts_by_key, lower, word_form, word_key
from dialex.text.standard import CAPITAL, standard_of

_OPENS = frozenset([".", "!", "?", ":", '"', "„", "“", "«", "»", "‚"])
_AS_FOR_NOUNS = 0.2  # Of the words inside sentences.


def inside_sentences(text: Text) -> Column:
    """By token, whether its place forces no capital."""
    opens = np.array([spelling in _OPENS for spelling in text.spellings], bool)[text.spelt]
    tells = opens | np.array([any(map(str.isalnum, s)) for s in text.spellings], bool)[text.spelt]
    last = np.maximum.accumulate(np.append(-1, np.where(tells, np.arange(len(tells)), -1)))[:-1]
    return np.asarray((last >= text.starts[text.sentences]) & ~opens[last])


class Side:
    """One language's words, as its text and its wiki write them."""

    def __init__(self, language: Language, text: Text, wiki_counts: Counter[str]) -> None:
        self.language, self.standard, self._text, self._in_wiki = language, standard_of(language), text, wiki_counts
        self._by_key = counts_by_key(wiki_counts)
        self._counts = dict(zip(text.words, text.counts.tolist(), strict=True))
        inside = np.bincount(text.spelt[inside_sentences(text)])
        self._attested: dict[str, list[str]] = defaultdict(list)
        ranked = sorted((-n, not s.islower(), s) for s, n in zip(text.spellings, inside.tolist(), strict=False) if n)
        for *_, spelling in ranked:
            self._attested[word_key(spelling)].append(word_form(spelling))

    def of_text(self, text: Text) -> "Side":
        return Side(self.language, text, self._in_wiki)

    @cached_property
    def _keyboard(self) -> dict[int, str]:
        return keyboard_of([*self._text.spellings, *self._in_wiki], self.language.own_letters)

    def spelt(self, key: str) -> str:
        """In the language's own letters."""
        return key.translate(self._keyboard)

    def attested(self, word: str) -> list[str]:
        """As it stands inside sentences, the commonest first."""
        return self._attested.get(word_key(word), [])

    def frequency(self, phrase: str) -> int:
        """Two words are as frequent as the rarer one. A wiki is counted by a quicker rule, so the larger holds."""
        return min(max(self._by_key[word], self._counts.get(word, 0)) for word in word_key(phrase).split())

    def spellings(self, word: str) -> list[str]:
        """The attested ones, or as the wiki or the dictionary suggest. May be none."""
        if found := self.attested(word):
            return found
        small, base = lower(word[0]) + word[1:], self.standard.lemma(word)
        if word[0].islower() or self._in_wiki[small] or (base and base[0].islower()):
            return [small]
        return [word] if base else []

    @cached_property
    def _capitals_tell(self) -> bool:
        """Not where nouns may have them too, and no dictionary knows the nouns."""
        if self.language.code != UNKNOWN:
            return not self.language.capital_nouns or self.standard.has_dictionary
        inside = self._text.capitals[(self._text.positions > 0) & self._text.are_words[self._text.tokens]]
        return bool(inside.sum() < _AS_FOR_NOUNS * len(inside))

    def is_name(self, word: str) -> bool:
        """A guess from its natural case, for where no tagger tells."""
        return " " not in word and self._capitals_tell and self.standard.may_be_name(word)

    def has_only_as_name(self, key: str) -> bool:
        """So the Swiss `Chile`, a church, is no standard word."""
        return self.standard.case(key) == CAPITAL and self.is_name(key.capitalize())


def in_case_of(model: str, key: str, has_capital: bool) -> str:
    """`key` with the capitals of another form as far as the two begin alike, and else at the start of each part."""
    if not has_capital:
        return key
    shared = Prefix.similarity(lower(model), key)
    return "-".join(part[:1].upper() + part[1:] for part in (model[:shared] + key[shared:]).split("-"))


def natural(sides: tuple[Side, Side], dialect: list[str], standard: list[str]) -> tuple[str, str]:
    """Both sides of an entry in their natural case. A word that nothing tells about follows the other side."""
    known = [[side.spellings(word) for word in words] for side, words in zip(sides, (dialect, standard), strict=True)]
    if len(dialect) == len(standard) == 1:
        # `Weg` and `weg` are two words. Where the usual forms disagree in case, attested ones that agree are better.
        for agreeing in ((d, s) for s in known[1][0] for d in known[0][0] if d[0].isupper() == s[0].isupper()):
            return agreeing

    def filled(side: int, words: list[str]) -> str:
        is_lower = any(form[0].islower() for form in known[1 - side][0][:1])
        guesses = (lower(word[0]) + word[1:] if is_lower else word for word in words)
        return " ".join(forms[0] if forms else guess for forms, guess in zip(known[side], guesses, strict=True))

    return filled(0, dialect), filled(1, standard)
