"""How common a word is in a standard language at large, through wordfreq."""

from collections.abc import Mapping
from functools import cache
from itertools import islice

from dialex.cache import prepared
from dialex.text.languages import Language

_COMMONEST = 150
_LISTED_AS = {"sr": "sh", "hr": "sh", "bs": "sh", "tl": "fil"}


@cache
def frequencies(language: Language) -> Mapping[str, float]:
    """Shares of running text down to one in a million, by word in lower case, the commonest first. May be empty."""
    listed = _LISTED_AS.get(language.tag, language.tag)

    def read() -> dict[str, float]:
        import wordfreq

        return wordfreq.get_frequency_dict(listed, "small") if listed in wordfreq.available_languages("small") else {}

    return prepared(f"frequencies-{listed}", None, read)


def commonest(language: Language) -> frozenset[str]:
    """Mostly function words."""
    return frozenset(filter(str.isalpha, islice(frequencies(language), _COMMONEST)))


def long_list(language: Language, most: int) -> dict[str, float]:
    """The same, down to one in a hundred million for some languages."""
    import wordfreq

    listed = _LISTED_AS.get(language.tag, language.tag)
    shares = wordfreq.get_frequency_dict(listed) if listed in wordfreq.available_languages() else {}
    return dict(islice(shares.items(), most))
