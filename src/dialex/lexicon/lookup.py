"""`lookup`: find a word in either direction, or the nearest spellings."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from rapidfuzz.distance import Indel
from rapidfuzz.process import extract

from dialex.formats.arguments import public
from dialex.lexicon.articles import Article, articles
from dialex.text.dictionary import lemma
from dialex.text.normal import one_line, word_key
from dialex.text.similarity import outline, skeleton
from dialex.text.sounds import Sounds
from dialex.text.tokens import words
from dialex.workspace.folder import Where, Workspace
from dialex.workspace.names import SOUNDS
from dialex.workspace.records import Entry, Pair, frame_of

if TYPE_CHECKING:
    import pandas as pd

_NEAR_FROM = 0.65
_MOST_NEAR = 5


@dataclass(frozen=True)
class Found:
    workspace: Workspace
    exact: bool
    """False if the word is not in the lexicon, and these are its nearest spellings."""
    articles: list[Article]
    matches: list[Entry]
    """The entries that matched. Their articles also hold the other spellings and forms."""
    examples: dict[str, Pair]
    unchanged: dict[str, int]
    """How often the word, and the articles' standard forms, stand on both sides of a pair. The lexicon omits that."""

    @property
    def entries(self) -> "pd.DataFrame":
        return frame_of([entry for article in self.articles for entry in article.entries], Entry._fields)


def _near(word: str, entries: list[Entry], sounds: Sounds) -> list[Entry]:
    """The word may be a dialect spelling of either side, so the sound correspondences are tried on both."""
    forms = sorted({form for entry in entries for form in entry.key})
    shortlist = extract(
        skeleton(word), [skeleton(form) for form in forms], scorer=Indel.normalized_similarity, limit=200
    )
    likeness = {
        forms[n]: (
            by_skeleton
            + max(sounds.similarity(word, forms[n]), Indel.normalized_similarity(outline(word), outline(forms[n])))
        )
        / 2
        for _, by_skeleton, n in shortlist
    }

    def best(entry: Entry) -> float:
        return float(max(likeness.get(form, 0.0) for form in entry.key))

    near = sorted((entry for entry in entries if best(entry) >= _NEAR_FROM), key=lambda e: (-best(e), -e.count, e.key))
    return [entry for entry in near[:_MOST_NEAR] if best(entry) >= best(near[0]) - 0.12]


def _unchanged(keys: set[str], pairs: Iterable[Pair]) -> dict[str, int]:
    counts = Counter[str]()
    for pair in pairs:
        if any(map(word_key.__wrapped__(pair.dialect).__contains__, keys)):
            sides = (
                Counter(k for k in map(word_key, words(text)) if k in keys) for text in (pair.dialect, pair.standard)
            )
            counts += next(sides) & next(sides)
    return dict(sorted(counts.items()))


@public
def lookup(word: str, workspace: Where = None) -> Found:
    """The articles in which `word` is a dialect form, a standard form or the lemma, whatever its case."""
    found = Workspace.find(workspace)
    pairs, entries, key = found.aligned_pairs(), found.entries(), word_key(one_line(word))
    matches = [entry for entry in entries if key in (*entry.key, word_key(entry.lemma))]
    omits_identical = not found.settings("align")["keep_identical"]
    if not matches and (base := lemma(one_line(word), found.standard)):
        matches = [entry for entry in entries if entry.lemma == base]
    exact = bool(matches)
    if exact:
        matches.sort(key=lambda entry: (-entry.count, -entry.score, entry.key))
    elif key and not (omits_identical and _unchanged({key}, pairs.values())):
        matches = _near(key, entries, Sounds.from_json(found.read_json(SOUNDS)))
    order = list(dict.fromkeys(entry.lemma for entry in matches))
    shown = sorted(articles(entry for entry in entries if entry.lemma in order), key=lambda a: order.index(a.lemma))
    examples = {entry.example: pairs[entry.example] for a in shown for entry in a.entries if entry.example in pairs}
    keys = {key, *(entry.key[1] for article in shown for entry in article.entries)} if omits_identical else set()
    return Found(found, exact, shown, matches, examples, _unchanged(keys, pairs.values()))
