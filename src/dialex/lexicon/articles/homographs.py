"""Two words that the lemmatiser files under one lemma, such as `sein` the verb and `sein` the possessive."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

from rapidfuzz.distance import LCSseq

from dialex.text.normal import fold, word_key
from dialex.text.tokens import plain_tokens
from dialex.workspace.records import Entry, Pair

_FEWEST_MODELS = 2
_REGULAR = 0.8
_FAIR_SHARE = 1 / 3


def _endings(lemma: str, entries: Sequence[Entry]) -> set[str]:
    base = word_key(lemma)
    return {form.removeprefix(base) for _, form in (e.key for e in entries) if form.startswith(base) and form != base}


def _is_two_words(lemma: str, by_lemma: Mapping[str, Sequence[Entry]]) -> bool:
    """It takes endings with which other lemmas inflect in full, and besides has several stems of another make.

    One such stem is no sign of a second word: `gut` has `besser` and `beste`.
    """
    if len(by_lemma[lemma]) < 4 or len(endings := _endings(lemma, by_lemma[lemma])) < 2:
        return False
    base, forms = fold(lemma), {fold(entry.standard) for entry in by_lemma[lemma]}
    if len({form[:1] for form in forms if 2 * LCSseq.similarity(form, base) < len(base)}) < 2:
        return False
    is_regular = [
        all(word_key(other) in entry.key[1] for entry in entries)
        for other, entries in by_lemma.items()
        if other != lemma and len(entries) > 1 and len(_endings(other, entries) & endings) > 1
    ]
    return sum(is_regular) >= max(_FEWEST_MODELS, _REGULAR * len(is_regular))


def _followers(forms: Collection[str], sentences: Iterable[str]) -> Iterator[tuple[bool, bool]]:
    """For each use of the forms, whether a word comes next, and whether that has a capital."""
    for sentence in sentences:
        if any(map(word_key.__wrapped__(sentence).__contains__, forms)):
            for token, following in pairwise([*plain_tokens(sentence), "."]):
                if word_key(token) in forms:
                    yield following[0].isalnum(), following[0].isupper()


def homographs(lemma: str, by_lemma: Mapping[str, Sequence[Entry]], pairs: Collection[Pair]) -> list[list[Entry]]:
    """The lemma's entries, word by word. Its bare form goes with the word that it is used like, or else with both."""
    entries, base = by_lemma[lemma], word_key(lemma)
    if not _is_two_words(lemma, by_lemma):
        return [list(entries)]
    words = [[e for e in entries if e.key[1] != base and e.key[1].startswith(base) == regular] for regular in (0, 1)]
    sentences = {pair.standard for pair in pairs}
    usage = [Counter(_followers({entry.key[1] for entry in word}, sentences)) for word in words]
    near = [pair for pair in pairs if base in word_key.__wrapped__(pair.standard)]
    for entry in (entry for entry in entries if entry.key[1] == base):
        own = (pair.standard for pair in near if entry.key[0] in map(word_key, plain_tokens(pair.dialect)))
        shares = [[seen[after] / max(seen.total(), 1) for seen in usage] for after in _followers({base}, own)]
        for number, word in enumerate(words):
            if sum(share[number] == max(share) for share in shares) >= _FAIR_SHARE * len(shares):
                word.append(entry)
    return words
