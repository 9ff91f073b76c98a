"""Which of a text's words are names."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import islice, pairwise

from dialex.text.dictionary import has_dictionary, is_probably_name, lemma
from dialex.text.languages import UNKNOWN, Language

_ASKED, _NOUNS_ASKED = 40, 40  # The words that stand before the most capitalised ones, and of those for each.
_FEWEST_NOUNS, _MOSTLY_COMMON = 3, 0.75
_AS_FOR_NOUNS = 0.2  # Of the words inside sentences.


class Names:
    """Where all nouns have a capital, the dictionary takes each without a plural for a name. Articles tell better."""

    def __init__(self, sentences: Sequence[Sequence[str]], language: Language) -> None:
        self._sentences, self._language = sentences, language

    @cached_property
    def _with_article(self) -> set[str]:
        """An article is a word that stands before many capitalised words, and seldom before a name."""
        following: dict[str, Counter[str]] = defaultdict(Counter)
        uses = Counter[str]()
        for sentence in self._sentences if self._language.capital_nouns else ():
            for before, word in pairwise(sentence):
                if word[0].isupper():
                    following[before.lower()][word] += 1
                    uses[word] += 1
        after_article = Counter[str]()
        for before in sorted(following, key=lambda word: (-len(following[word]), word))[:_ASKED]:
            common = [not is_probably_name(word, self._language) for word in islice(following[before], _NOUNS_ASKED)]
            if before.isalpha() and len(common) >= _FEWEST_NOUNS and sum(common) >= _MOSTLY_COMMON * len(common):
                after_article += following[before]
        return {word for word, count in after_article.items() if 3 * count >= uses[word]}

    @cached_property
    def _capitals_tell(self) -> bool:
        """Not where nouns may have them too, and no dictionary knows the nouns."""
        if self._language.code != UNKNOWN:
            return not self._language.capital_nouns or has_dictionary(self._language)
        inside = [word[0].isupper() for sentence in self._sentences for word in sentence[1:] if word.isalpha()]
        return sum(inside) < _AS_FOR_NOUNS * len(inside)

    def __contains__(self, word: str) -> bool:
        """For a word in its natural case."""
        if " " in word or not self._capitals_tell or not is_probably_name(word, self._language):
            return False
        return not (word in self._with_article and lemma(word, self._language))
