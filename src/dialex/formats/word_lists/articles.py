"""The articles that a word list puts before or after a noun, as in `da Kini` and `König, der`."""

from collections.abc import Callable
from itertools import pairwise

import regex

from dialex.text.languages import Language
from dialex.text.normal import word_key
from dialex.text.standard import standard_of

_SHORT = regex.compile(r"[\p{Ll}'’]{1,4}")
_LEADING = regex.compile(r"(?|(['’]?\p{L}{1,3}['’]?) |(\p{L}{1,2}['’])|(\p{Ll})(?=\p{Lu}))(\p{L}[^\s\d]*)")
_LONGEST_UNLISTED = 2

Sides = tuple[list[str], list[str]]


def _bare(article: str) -> str:
    return article.strip("'’").lower()


def gender_shown(article: str, language: Language) -> str:
    """Empty for any other word, and for an article that serves several genders or the plural too."""
    return (language.dialect_articles | language.articles).get(_bare(article), "")


def _is_article(word: str, language: Language) -> bool:
    return _bare(word) in language.articles or _bare(word) in language.dialect_articles


def after_nouns(dialect: list[str], standard: list[str], language: Language) -> Sides:
    """As in `Dog, da` and `Tag, der`. Only a noun's capital shows one that has no counterpart."""
    found: Sides = [], []
    for place, (noun, word) in enumerate(pairwise(standard), 1):
        if not _SHORT.fullmatch(word) or (language.capital_nouns and not noun[0].isupper()):
            continue
        if word in (function_words := standard_of(language).function_words) and word_key(noun) not in function_words:
            there = len(dialect) - 1 if place == len(standard) - 1 else place * (len(dialect) == len(standard))
            counterpart = [dialect[there]] if there > 0 and _SHORT.fullmatch(dialect[there]) else []
            found[0].extend(counterpart)
            found[1].extend([word] if counterpart or language.capital_nouns else [])
    if language.capital_nouns and all(word[0].isupper() for word in standard if word not in found[1]):
        found[0].extend(word for word in dialect[1:] if word not in found[0] and _is_article(word, language))
    elif (unmatched := [word for word in dialect[1:] if word in language.articles and word not in found[0]]) and (
        standard_of(language).function_words.isdisjoint(word_key(word) for word in standard if word not in found[1])
    ):
        found[0].extend(unmatched)
    return found


def _without_leading(words: list[str], is_article_and_noun: Callable[[str, str], bool]) -> Sides:
    cuts = [cut if (cut := _LEADING.fullmatch(word)) and is_article_and_noun(*cut.groups()) else None for word in words]
    return [cut[2] if cut else word for word, cut in zip(words, cuts, strict=True)], [cut[1] for cut in cuts if cut]


def before_nouns(dialect: list[str], standard: list[str], language: Language) -> tuple[Sides, Sides]:
    """Each side's words without them, and each side's articles. A name keeps its own, as `La Spezia` does."""
    nouns, articles = _without_leading(
        standard, lambda first, noun: _bare(first) in language.articles and noun[0].isupper() == language.capital_nouns
    )
    is_noun = bool(articles) or (
        language.capital_nouns and all(word[0].isupper() and " " not in word for word in nouns)
    )

    def is_own_article(first: str, _: str) -> bool:
        return _is_article(first, language) or (bool(articles) and len(_bare(first)) <= _LONGEST_UNLISTED)

    own_nouns, own_articles = _without_leading(dialect, is_own_article) if is_noun else (dialect, [])
    return (own_nouns, nouns), (own_articles, articles)
