"""How a word is written when its place in the sentence does not force a capital."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from dialex.lexicon.aligning.rows import Row
from dialex.text.dictionary import lemma
from dialex.text.languages import Language
from dialex.text.normal import lower, word_form, word_key

_OPENS = frozenset([".", "!", "?", ":", '"', "„", "“", "«", "»", "‚"])


def with_dotless_i(rows: Sequence[Row]) -> Sequence[Row]:
    """In Turkic spelling, `Işık` is `ışık` with a capital. It is taken so where the text has that and no `işık`."""
    tokens = {token for row in rows for side in (row.dialect, row.standard) for token in side}
    small = {
        token: dotless
        for token in tokens
        if "I" in token and (dotless := lower(token.replace("I", "ı"))) in tokens and lower(token) not in tokens
    }

    def lowered(side: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(small.get(token, token) for token in side)

    return [r._replace(dialect=lowered(r.dialect), standard=lowered(r.standard)) for r in rows] if small else rows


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
            self._forms[word_key(token)][word_form(token)] += count

    def attested(self, word: str) -> list[str]:
        """The word's forms inside sentences, the commonest first."""
        forms = self._forms.get(word_key(word), Counter())
        return sorted(forms, key=lambda form: (-forms[form], not form.islower(), form))

    def natural(self, word: str) -> str | None:
        """The word as it stands inside sentences, or as the wiki or the dictionary suggest; None if nothing tells."""
        if forms := self.attested(word):
            return forms[0]
        small = lower(word[0]) + word[1:]
        if word[0].islower() or self._wiki_counts[small]:
            return small
        if (base := lemma(word, self._language)) and base[0].islower():
            return small
        return word if base else None
