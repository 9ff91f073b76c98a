"""Alphabetical order and the letters of an index, by ICU's rules for the language."""

from collections.abc import Iterable
from functools import cache, cached_property
from typing import Any

from dialex.text.languages import UNKNOWN, Language
from dialex.text.normal import fold, letter_script, word_form

NO_LETTER = "#"
_BEFORE_ALL, _AFTER_ALL = "\ufffe", "\uffff"  # In every collation.
_OKINA = "ʻ"


class Collation:
    """Word by word. Apostrophes and hyphens do not count, unless the language spells a letter with them."""

    def __init__(self, tag: str) -> None:
        import icu

        self._locale = icu.Locale(tag.replace("-", "_"))
        self._collator, self._by_letters = (icu.Collator.createInstance(self._locale) for _ in range(2))
        self._by_letters.setStrength(icu.Collator.PRIMARY)
        for collator in (self._collator, self._by_letters):
            collator.setAttribute(icu.UCollAttribute.ALTERNATE_HANDLING, icu.UCollAttributeValue.SHIFTED)
        self.is_known = self._collator.getLocale(icu.ULocDataLocaleType.VALID_LOCALE).getName() not in ("", "root")
        self._glottal_stop = _OKINA if _OKINA in self._collator.getRules() else "'"

    def _plain(self, word: str) -> str:
        return word_form(word).replace(_OKINA, "'").replace("'", self._glottal_stop).replace(" ", _BEFORE_ALL)

    def key(self, word: str) -> bytes:
        return bytes(self._collator.getSortKey(self._plain(word)))

    def in_order(self, words: Iterable[str]) -> list[str]:
        """Each once."""
        return sorted(set(words), key=lambda word: (self.key(word), word))

    def ranks(self, words: Iterable[str]) -> dict[str, int]:
        """To sort by, also in a page: browsers lack many languages' collations."""
        return {word: rank for rank, word in enumerate(self.in_order(words))}

    @cached_property
    def _index(self) -> Any:
        import icu

        return icu.AlphabeticIndex(self._locale).buildImmutableIndex()

    def _begins_with(self, word: str, letter: str) -> bool:
        return bool(self._by_letters.compare(letter, word) <= 0 < self._by_letters.compare(letter + _AFTER_ALL, word))

    def letter(self, word: str) -> str:
        """The one that it is filed under: the language's own, such as Czech CH, or else its first."""
        plain = self._plain(word)
        start = next((n for n, sign in enumerate(plain) if self._by_letters.compare(sign, "")), len(plain))
        if not (first := plain[start : start + 1]).isalpha():
            return NO_LETTER
        label = str(self._index.getBucket(self._index.getBucketIndex(plain[start:]))[0])
        if any(map(str.isalpha, label)) and (letter_script(first) == "CJK" or self._begins_with(plain, label)):
            return label  # Chinese goes by pinyin or by strokes.
        return (bare if (bare := fold(first)[:1]) and self._begins_with(plain, bare) else first).upper()


@cache
def collation_of(*languages: Language) -> Collation:
    """Of the first that ICU knows, so that a dialect may follow its standard."""
    known = (own for language in languages if (own := Collation(language.tag)).is_known)
    return next(known, None) or Collation(UNKNOWN)
