"""What a standard language's dictionary says about a word, through simplemma."""

from functools import cache, lru_cache

from dialex.languages import Language

_SHORTEST_FIRST_PART, _SHORTEST_LAST_PART = 3, 4


@cache
def has_dictionary(language: Language) -> bool:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return language.tag in SUPPORTED_LANGUAGES


@lru_cache(maxsize=1 << 17)
def is_known(word: str, language: Language) -> bool:
    """True for a word of the dictionary, or a compound of such words."""
    if not word or not has_dictionary(language):
        return False
    import simplemma

    if any(simplemma.is_known(form, language.tag) for form in (word, simplemma.lemmatize(word, language.tag))):
        return True
    cuts = range(_SHORTEST_FIRST_PART, min(len(word), 40) - _SHORTEST_LAST_PART + 1)
    return any(simplemma.is_known(word[cut:], language.tag) and is_known(word[:cut], language) for cut in cuts)


def is_surely_name(word: str, language: Language) -> bool:
    """For a word inside a sentence. Where nouns are capitalised too, only a word that the dictionary lacks is sure."""
    return (
        len(word) > 3
        and word.isalpha()
        and word.istitle()
        and not (language.capital_nouns and is_known(word, language))
    )
