"""Each document's pairs, and the reason for every dialect sentence that can be in none."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from dialex.mining.candidates import Candidate, one_to_one
from dialex.mining.texts.documents import UNTRANSLATED, Document
from dialex.mining.texts.untranslated import THIRD_LANGUAGE
from dialex.text.normal import nfc
from dialex.workspace.records import DECIMALS, Pair

_TAKEN = "sentence already used in a better pair"


class Choice(NamedTuple):
    page: str
    strength: float
    pair: Pair
    dialect: tuple[str, ...]
    standard: tuple[str, ...]


class Selection:
    def __init__(self, score: Callable[[float], float], threshold: float, floor: float, exclusive: bool) -> None:
        self._score, self._threshold, self._floor, self._exclusive = score, threshold, min(floor, threshold), exclusive
        self._choices: list[Choice] = []
        self.dropped: dict[str, Counter[str]] = defaultdict(Counter)
        """By page. The sentences that are neither here nor in a pair are below the threshold."""
        self.unfit: dict[str, set[int]] = {}
        """By page, the places of the sentences that are not in the dialect."""

    def add(self, document: Document, candidates: list[Candidate], set_aside: Mapping[int, str] | None = None) -> None:
        """`set_aside` has dialect sentences that can be in no pair, each with the reason."""
        set_aside, dropped = set_aside or {}, self.dropped[document.page]
        dropped.update(set_aside.values())
        self.unfit[document.page] = {i for i, reason in set_aside.items() if reason in (UNTRANSLATED, THIRD_LANGUAGE)}
        scores = {
            c: round(self._score(c.strength), DECIMALS) for c in candidates if set_aside.keys().isdisjoint(c.dialects)
        }
        worth_keeping = [candidate for candidate, score in scores.items() if score >= self._floor]
        chosen = one_to_one(worth_keeping) if self._exclusive else worth_keeping
        for candidate in chosen:
            cosine = None if candidate.cosine is None else round(candidate.cosine, DECIMALS)
            pair = document.pair(candidate)._replace(score=scores[candidate], cosine=cosine)
            dialect, standard = (tuple(map(nfc, side)) for side in document.sentences(candidate))
            self._choices.append(Choice(document.page, candidate.strength, pair, dialect, standard))
        good = {i for candidate in worth_keeping if scores[candidate] >= self._threshold for i in candidate.dialects}
        dropped[_TAKEN] += len(good) - sum(c.shape[0] for c in chosen if scores[c] >= self._threshold)

    def keep(self, page: str, pairs: Iterable[Pair]) -> None:
        """An earlier run's. They win a tie."""
        self._choices += [Choice(page, math.inf, pair, (nfc(pair.dialect),), (nfc(pair.standard),)) for pair in pairs]

    def finish(self) -> dict[str, list[Pair]]:
        """Each page's candidates, with repeats across pages removed."""
        ids, dialect, standard, kept = set[str](), set[str](), set[str](), []
        ranks = [(-(choice.pair.score or 0), -choice.strength) for choice in self._choices]
        for position in sorted(range(len(ranks)), key=ranks.__getitem__):
            choice = self._choices[position]
            pair, is_free = choice.pair, dialect.isdisjoint(choice.dialect) and standard.isdisjoint(choice.standard)
            if pair.id in ids or (self._exclusive and not is_free):
                lost = int(pair.shape[0]) * ((pair.score or 0) >= self._threshold)
                self.dropped[choice.page]["repeated" if pair.id in ids else _TAKEN] += lost
                continue
            ids.add(pair.id)
            dialect.update(choice.dialect)
            standard.update(choice.standard)
            kept.append(position)
        by_page = defaultdict(list)
        for position in sorted(kept):
            by_page[self._choices[position].page].append(self._choices[position].pair)
        return by_page
