"""What a standard language's dictionary says about a word, through simplemma."""

from collections import Counter
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from dialex.cache import prepared
from dialex.text.languages import UNKNOWN, Language
from dialex.text.normal import nfc
from dialex.text.packed import Packed

if TYPE_CHECKING:
    from simplemma import Lemmatizer
    from simplemma.strategies import DictionaryLookupStrategy

_SHORTEST_FIRST_PART, _SHORTEST_LAST_PART = 3, 4
_EVIDENT = 0.8


@cache
def has_dictionary(language: Language) -> bool:
    if language.code == UNKNOWN:
        return False
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return language.tag in SUPPORTED_LANGUAGES


@cache
def _dictionary(tag: str) -> Packed:
    def unpacked() -> Packed:
        from simplemma.strategies import DefaultDictionaryFactory

        whole = DefaultDictionaryFactory().get_dictionary(tag)
        return Packed(zip(keys := list(whole), map(whole.__getitem__, keys), strict=True))

    return prepared(f"dictionary-{tag}", None, unpacked)


class _Dictionaries:
    def get_dictionary(self, lang: str) -> Packed:
        return _dictionary(lang)


@cache
def _simplemma() -> tuple["Lemmatizer", "DictionaryLookupStrategy"]:
    from simplemma import Lemmatizer
    from simplemma.strategies import DefaultStrategy, DictionaryLookupStrategy

    strategy = DefaultStrategy(dictionary_factory=_Dictionaries())
    return Lemmatizer(lemmatization_strategy=strategy), DictionaryLookupStrategy(_Dictionaries())


@lru_cache(maxsize=1 << 17)
def _is_listed(word: str, language: Language) -> bool:
    return _simplemma()[1].get_lemma(nfc(word), language.tag) is not None


def forms(language: Language) -> Mapping[str, str]:
    """Every form in the dictionary, with its lemma. Empty where there is no dictionary."""
    return _dictionary(language.tag) if has_dictionary(language) else {}


def is_evidently(counts: Counter[str], language: Language) -> bool:
    """Whether a text with these words is in the language. False where there is no dictionary."""
    known = forms(language)
    return sum(n for word, n in counts.items() if word in known or word.lower() in known) > _EVIDENT * counts.total()


@lru_cache(maxsize=1 << 17)
def is_known(word: str, language: Language) -> bool:
    """True for a word of the dictionary, or a compound of such words."""
    if not word or not has_dictionary(language):
        return False
    if _is_listed(word, language) or _is_listed(_simplemma()[0].lemmatize(word, language.tag), language):
        return True
    cuts = range(_SHORTEST_FIRST_PART, min(len(word), 40) - _SHORTEST_LAST_PART + 1)
    return any(_is_listed(word[cut:], language) and is_known(word[:cut], language) for cut in cuts)


@lru_cache(maxsize=1 << 17)
def lemma(word: str, language: Language) -> str | None:
    """None where there is no dictionary, or it has nothing to say of the word."""
    if not word or not has_dictionary(language):
        return None
    base = _simplemma()[0].lemmatize(word, language.tag)
    return base if base != word or _is_listed(word, language) else None


@lru_cache(maxsize=1 << 17)
def is_probably_name(word: str, language: Language) -> bool:
    """For a word in its natural case. Where nouns are capitalised too, a name is a noun that has no plural."""
    if not word[:1].isupper():
        return False
    if not (language.capital_nouns and has_dictionary(language)):
        return True
    last = word.rpartition("-")[2]
    cuts = range(_SHORTEST_FIRST_PART, min(len(last), 40) - _SHORTEST_LAST_PART + 1)
    if lemma(last, language) and _is_common(last, language):
        return False
    compound = any(_is_common(last[cut:].title(), language) and is_known(last[:cut], language) for cut in cuts)
    return not compound


@lru_cache(maxsize=1 << 17)
def _is_common(noun: str, language: Language) -> bool:
    """A verb that is used as a noun has no plural either."""
    return _inflects(noun, language) or (len(noun) > 6 and forms(language).get(noun.lower()) == noun.lower())


def _inflects(word: str, language: Language) -> bool:
    base = lemma(word, language) or word
    if word not in (base, base + "s"):
        return _is_listed(base, language)
    mutated = [new.join(base.lower().rsplit(old, 1)).capitalize() for old, new in language.plural_vowels.items()]
    forms = {stem + ending for stem in [base, *mutated] for ending in ("", *language.noun_endings)} - {base}
    return any(_is_listed(form, language) and lemma(form, language) == base for form in forms)
