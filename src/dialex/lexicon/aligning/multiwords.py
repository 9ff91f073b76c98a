"""Links where one word stands for two: `vom` and `von dem`, `hod's` and `hat es`, a compound and its parts."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from rapidfuzz.distance import Indel, LCSseq

from dialex.lexicon.aligning.rows import Links, Row
from dialex.text.normal import word_key
from dialex.text.similarity import outline, skeleton
from dialex.text.tokens import is_word

_PROBABILITY = 0.9
_LONGEST_CLITIC = 5


def _alike(a: str, b: str) -> float:
    return (
        float(
            Indel.normalized_similarity(outline(a), outline(b)) + Indel.normalized_similarity(skeleton(a), skeleton(b))
        )
        / 2
    )


def _is_compound(word: str, first: str, second: str) -> bool:
    if min(len(first), len(second)) < 3 or len(word) < 7 or abs(len(word) - len(first + second)) > 0.3 * len(word):
        return False
    return _alike(word, first + second) >= max(0.8, _alike(word, first) + 0.1, _alike(word, second) + 0.1)


def _adds_letter(word: str, host: str, both: str) -> bool:
    return bool(LCSseq.similarity(skeleton(word), skeleton(both)) > LCSseq.similarity(skeleton(word), skeleton(host)))


def _has_enclitic(word: str, host: str, clitic: str) -> bool:
    """The word is the host and the clitic's last consonant, which the host alone does not explain."""
    sound = skeleton(word)[-1:]
    if len(clitic) > _LONGEST_CLITIC or len(word) < 2 or sound == "a" or not word[-1] == clitic[-1:] != host[-1:]:
        return False
    stem = word[:-1].rstrip("'")
    fits = _alike(stem, host) >= max(0.6, _alike(word, host)) and _alike(word, clitic) < 0.75
    return fits and _adds_letter(word, host, host + clitic)


def _has_proclitic(word: str, clitic: str, host: str) -> bool:
    """`d'Stod`, `z'Minga`. Without the apostrophe, a first letter is too little to go by."""
    head, apostrophe, stem = word.partition("'")
    fits = len(head) <= 2 and len(clitic) <= _LONGEST_CLITIC and head[:1] in clitic
    return bool(apostrophe and head and stem) and fits and _alike(stem, host) >= 0.6


@lru_cache(maxsize=1 << 17)
def stands_for(word: str, first: str, second: str, in_dialect: bool) -> bool:
    """Only the dialect is taken to contract: a standard word's last letter is an ending far oftener than a clitic."""
    if not (is_word(word) and is_word(first) and is_word(second)):
        return False
    words = word_key(word), word_key(first), word_key(second)
    return _is_compound(*words) or (in_dialect and (_has_enclitic(*words) or _has_proclitic(*words)))


def _doubles(
    ones: Sequence[str], twos: Sequence[str], partner: dict[int, int], in_dialect: bool
) -> Iterator[tuple[int, int]]:
    """(position in `ones`, first of two positions in `twos`), where neither of the two has another partner."""
    owner = {two: one for one, two in partner.items()}
    unlinked = [one for one in range(len(ones)) if one not in partner]
    for start in range(len(twos) - 1):
        first, second = owner.get(start), owner.get(start + 1)
        if first is not None and second is not None:
            continue
        linked = first if first is not None else second
        for one in [linked] if linked is not None else unlinked:
            near = linked is not None or abs(one / len(ones) - start / len(twos)) < 0.25
            if near and stands_for(ones[one], twos[start], twos[start + 1], in_dialect):
                yield one, start


def with_multiwords(row: Row, links: Links) -> Links:
    """One-to-one links, with a second link added for each word that stands for two."""
    if row.flaw:
        return links
    extended = dict(links)
    used: tuple[set[int], set[int]] = set(), set()
    for side, (ones, twos) in enumerate([(row.dialect, row.standard), (row.standard, row.dialect)]):
        partner = {link[side]: link[1 - side] for link in links}
        for one, start in _doubles(ones, twos, partner, side == 0):
            if one not in used[side] and not {start, start + 1} & used[1 - side]:
                used[side].add(one)
                used[1 - side].update((start, start + 1))
                for two in (start, start + 1):
                    link = (two, one) if side else (one, two)
                    extended[link] = max(extended.get(link, 0.0), _PROBABILITY)
    return extended
