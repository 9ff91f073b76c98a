"""BLEU and chrF as sacreBLEU's counts for each sentence, and the formulas that turn sums of counts into scores."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from dialex.text.codes import usual_script

Array: TypeAlias = NDArray[np.float64]
Formula: TypeAlias = Callable[[Array], Array]
"""From sums of statistics, along the last axis, to scores. Resampling needs millions, so all at once."""

MetricName: TypeAlias = Literal["bleu", "chrf", "comet"]

TITLES = {"bleu": "BLEU", "chrf": "chrF", "comet": "COMET"}
# By script, for those that are written without spaces.
_TOKENIZERS = dict.fromkeys(["Hans", "Hant", "Hani"], "zh") | dict.fromkeys(
    ["Jpan", "Thai", "Laoo", "Khmr", "Mymr", "Tibt"], "char"
)


class Triple(NamedTuple):
    source: str
    translation: str
    reference: str


class Metric(Protocol):
    name: str

    def statistics(self, triples: Sequence[Triple]) -> Array:
        """A row for each triple."""
        ...

    def corpus_scores(self, sums: Array) -> Array: ...

    def sentence_scores(self, statistics: Array) -> Array: ...

    def signature(self) -> str: ...


def _ratio(numerator: Array, denominator: Array) -> Array:
    return np.divide(numerator, denominator, out=np.zeros(np.shape(numerator)), where=denominator > 0)


def mean(sums: Array) -> Array:
    """The formula for statistics of the form (score, 1)."""
    return _ratio(sums[..., 0], sums[..., 1])


def for_mean(scores: Array) -> Array:
    return np.column_stack([scores, np.ones(len(scores))])


def _shared(given: Counter[Any], wanted: Counter[Any]) -> int:
    return sum(min(given[ngram], wanted[ngram]) for ngram in given.keys() & wanted.keys())


class _Sacre:
    _matches: slice

    def __init__(self, metric: Any) -> None:
        self._metric = metric
        metric.corpus_score(["a"], [["a"]])  # Its signature needs one score first.

    def _ngrams(self, text: str) -> list[Counter[Any]]:
        """By order."""
        raise NotImplementedError

    def _counts(self, given: list[Counter[Any]], wanted: list[Counter[Any]]) -> list[int]:
        raise NotImplementedError

    def statistics(self, triples: Sequence[Triple]) -> Array:
        """Varieties share references and systems agree, so each distinct reference and pair is counted once."""
        # An empty reference would add nothing to a corpus's counts. It stands for one of the source's length that
        # nothing matches.
        is_empty = [not triple.reference for triple in triples]
        triples = [triple if triple.reference else triple._replace(reference=triple.source) for triple in triples]
        by_reference: dict[str, dict[str, list[int]]] = defaultdict(dict)
        for _, translation, reference in triples:
            by_reference[reference][translation] = []
        for reference, translations in by_reference.items():
            counted = self._ngrams(reference)
            for translation in translations:
                translations[translation] = self._counts(self._ngrams(translation), counted)
        counts = np.array([by_reference[reference][translation] for _, translation, reference in triples], float)
        counts[np.array(is_empty), self._matches] = 0
        return counts

    def signature(self) -> str:
        return str(self._metric.get_signature())


class Bleu(_Sacre):
    name = "bleu"
    _matches = slice(2, 6)

    def __init__(self, target: str) -> None:
        from sacrebleu.metrics.bleu import BLEU

        super().__init__(BLEU(tokenize=_TOKENIZERS.get(usual_script(target), "13a")))

    def _ngrams(self, text: str) -> list[Counter[Any]]:
        tokens = self._metric.tokenizer(text.rstrip()).split()
        return [Counter(zip(*(tokens[start:] for start in range(n)), strict=False)) for n in range(1, 5)]

    def _counts(self, given: list[Counter[Any]], wanted: list[Counter[Any]]) -> list[int]:
        return [given[0].total(), wanted[0].total(), *map(_shared, given, wanted), *map(Counter.total, given)]

    def corpus_scores(self, sums: Array) -> Array:
        return np.where((sums[..., 6:] > 0).all(-1), self.sentence_scores(sums), 0.0)

    def sentence_scores(self, statistics: Array) -> Array:
        """Over the orders that the sentence is long enough for, so that a perfect short one gets 100."""
        length, wanted, matches, totals = (
            statistics[..., 0],
            statistics[..., 1],
            statistics[..., 2:6],
            statistics[..., 6:],
        )
        smoothed = np.where(matches > 0, matches, 0.5 ** np.cumsum(matches == 0, -1))
        logs = np.log(np.where(totals > 0, _ratio(smoothed, totals), 1.0)).sum(-1)
        brevity = np.minimum(1 - _ratio(wanted, length), 0)
        scores: Array = 100 * np.exp(brevity + _ratio(logs, (totals > 0).sum(-1))) * (matches[..., 0] > 0)
        return scores


class Chrf(_Sacre):
    name = "chrf"
    _matches = slice(2, None, 3)

    def __init__(self) -> None:
        from sacrebleu.metrics.chrf import CHRF

        super().__init__(CHRF())

    def _ngrams(self, text: str) -> list[Counter[Any]]:
        text = "".join(text.split())
        return [Counter([text[i : i + n] for i in range(len(text) - n + 1)]) for n in range(1, 7)]

    def _counts(self, given: list[Counter[Any]], wanted: list[Counter[Any]]) -> list[int]:
        """As in sacreBLEU, an order that the reference is too short for counts on neither side."""
        return [n for g, w in zip(given, wanted, strict=True) for n in (g.total() * bool(w), w.total(), _shared(g, w))]

    def corpus_scores(self, sums: Array) -> Array:
        given, wanted, matches = sums[..., 0::3], sums[..., 1::3], sums[..., 2::3]
        orders = ((given > 0) & (wanted > 0)).sum(-1)
        precision, recall = (_ratio(_ratio(matches, total).sum(-1), orders) for total in (given, wanted))
        weight = self._metric.beta**2
        return 100 * _ratio((1 + weight) * precision * recall, weight * precision + recall)

    sentence_scores = corpus_scores
