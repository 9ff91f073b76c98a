"""How a word is written when its place in the sentence does not force a capital."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from dialex.languages import Language
from dialex.text.dictionary import lemma
from dialex.text.normal import word_form

_OPENS = frozenset([".", "!", "?", ":", '"', "„", "“", "«", "»", "‚"])


class Casing:
    def __init__(self, sentences: Iterable[Sequence[str]], wiki_counts: Counter[str], language: Language) -> None:
        self._language, self._wiki_counts = language, wiki_counts
        inside: Counter[str] = Counter()
        for sentence in sentences:
            opening = True
            for token in sentence:
                if not opening:
                    inside[token] += 1
                opening = token in _OPENS or (opening and not any(map(str.isalnum, token)))
        self._forms: dict[str, Counter[str]] = defaultdict(Counter)
        for token, count in inside.items():
            self._forms[word_form(token).lower()][word_form(token)] += count

    def attested(self, word: str) -> list[str]:
        """The word's forms inside sentences, the commonest first."""
        forms = self._forms.get(word.lower(), Counter())
        return sorted(forms, key=lambda form: (-forms[form], not form.islower(), form))

    def natural(self, word: str) -> str | None:
        """The word as it stands inside sentences, or as the wiki or the dictionary suggest; None if nothing tells."""
        if forms := self.attested(word):
            return forms[0]
        lower = word[0].lower() + word[1:]
        if word[0].islower() or self._wiki_counts[lower]:
            return lower
        if (base := lemma(word, self._language)) and base[0].islower():
            return lower
        return word if base else None
