"""sacreBLEU's metrics as counts for each sentence, and the formulas that turn sums of counts into scores."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import reduce
from operator import or_
from typing import Any, Literal, NamedTuple, Protocol, TypeAlias

import numpy as np
import regex
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]
Formula: TypeAlias = Callable[[Array], Array]
"""From sums of statistics, along the last axis, to scores. Resampling needs millions, so all at once."""

MetricName: TypeAlias = Literal["bleu", "chrf", "chrf++", "chrf-variants", "ter", "comet"]

TITLES = {
    "bleu": "BLEU",
    "chrf": "chrF",
    "chrf++": "chrF++",
    "chrf-variants": "chrF-var",
    "ter": "TER",
    "comet": "COMET",
}

_LETTERS, _HAN = regex.compile(r"\p{L}"), regex.compile(r"\p{Han}")
# Letters between which Unicode lets a line break, or leaves that to a dictionary; Tibetan marks only its syllables.
_UNSPACED = regex.compile(
    r"(?V1)[\p{L}&&[\p{lb=ID}\p{lb=CJ}\p{lb=SA}\p{Tibetan}\p{Javanese}\p{Balinese}]--\p{Latin}--\p{Hangul}]"
)


class Triple(NamedTuple):
    source: str
    translation: str
    reference: str
    others: tuple[str, ...] = ()
    """Further references."""


def direction(metric: str) -> int:
    """1 where a higher score is better, and -1 where a lower one is."""
    return -1 if metric == "ter" else 1


def perfect(metric: str) -> float:
    return 100.0 if direction(metric) > 0 else 0.0


def tokenizer_for(references: Sequence[str]) -> str:
    """sacreBLEU's name for it. The Latin letters of names may outnumber Chinese signs, so a quarter decides."""
    text = "".join(sorted(set(references)))
    if (unspaced := len(_UNSPACED.findall(text))) * 4 <= len(_LETTERS.findall(text)):
        return "13a"
    return "zh" if len(_HAN.findall(text)) > 0.9 * unspaced else "char"


class Metric(Protocol):
    name: str

    def statistics(self, triples: Sequence[Triple]) -> Array:
        """A row for each triple."""
        ...

    def corpus_scores(self, sums: Array) -> Array: ...

    def sentence_scores(self, statistics: Array) -> Array: ...

    def signature(self, references: int) -> str:
        """`references` is their number, or -1 if it varies."""
        ...


def _ratio(numerator: Array, denominator: Array) -> Array:
    return np.divide(numerator, denominator, out=np.zeros(np.shape(numerator)), where=denominator > 0)


def mean(sums: Array) -> Array:
    """The formula for statistics of the form (score, 1)."""
    return _ratio(sums[..., 0], sums[..., 1])


def for_mean(scores: Array) -> Array:
    return np.column_stack([scores, np.ones(len(scores))])


def _shared(given: Counter[Any], wanted: Counter[Any]) -> int:
    return sum(min(given[ngram], wanted[ngram]) for ngram in given.keys() & wanted.keys())


def _word_ngrams(tokens: list[str], order: int) -> list[Counter[Any]]:
    return [Counter(zip(*(tokens[start:] for start in range(n)), strict=False)) for n in range(1, order + 1)]


class _Sacre:
    def __init__(self, metric: Any) -> None:
        self._metric = metric

    def _prepared(self, text: str) -> Any:
        raise NotImplementedError

    def _counts(self, given: Any, references: list[Any]) -> Sequence[float]:
        raise NotImplementedError

    def _unmatched(self, counts: Array) -> Array:
        """The counts, had nothing matched."""
        raise NotImplementedError

    def statistics(self, triples: Sequence[Triple]) -> Array:
        """Varieties share references and systems agree, so each distinct reference and pair is counted once."""
        # An empty reference would add nothing to a corpus's counts. It stands for one of the source's length that
        # nothing matches.
        pairs = [((t.reference or t.source, *t.others), t.translation) for t in triples]
        by_references: dict[tuple[str, ...], dict[str, Sequence[float]]] = defaultdict(dict)
        for references, translation in pairs:
            by_references[references][translation] = []
        for references, translations in by_references.items():
            prepared = list(map(self._prepared, references))
            for translation in translations:
                translations[translation] = self._counts(self._prepared(translation), prepared)
        counts = np.array([by_references[references][translation] for references, translation in pairs], float)
        is_empty = np.array([not triple.reference for triple in triples])
        counts[is_empty] = self._unmatched(counts[is_empty])
        return counts

    def signature(self, references: int) -> str:
        self._metric.num_refs = references
        return str(self._metric.get_signature())


class Bleu(_Sacre):
    name = "bleu"

    def __init__(self, references: Sequence[str]) -> None:
        from sacrebleu.metrics.bleu import BLEU

        super().__init__(BLEU(tokenize=tokenizer_for(references)))

    def _prepared(self, text: str) -> list[Counter[Any]]:
        return _word_ngrams(self._metric.tokenizer(text.rstrip()).split(), 4)

    def _counts(self, given: list[Counter[Any]], references: list[list[Counter[Any]]]) -> list[int]:
        """An n-gram counts as often as in any one reference. The length is the nearest one's, or else the shorter."""
        length, wanted = given[0].total(), [reduce(or_, order) for order in zip(*references, strict=True)]
        nearest = min((own[0].total() for own in references), key=lambda n: (abs(n - length), n))
        return [length, nearest, *map(_shared, given, wanted), *map(Counter.total, given)]

    def _unmatched(self, counts: Array) -> Array:
        counts[:, 2:6] = 0
        return counts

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
    def __init__(self, word_order: int = 0) -> None:
        from sacrebleu.metrics.chrf import CHRF

        super().__init__(CHRF(word_order=word_order))
        self.name = "chrf" + "+" * word_order

    def _prepared(self, text: str) -> list[Counter[Any]]:
        letters, order = "".join(text.split()), self._metric.word_order
        ngrams = [Counter([letters[i : i + n] for i in range(len(letters) - n + 1)]) for n in range(1, 7)]
        return ngrams + _word_ngrams(self._metric._remove_punctuation(text), order) if order else ngrams

    def _counts(self, given: list[Counter[Any]], references: list[list[Counter[Any]]]) -> list[int]:
        """Against the best reference. An order that it is too short for counts on neither side."""
        counts = [
            [n for g, w in zip(given, wanted, strict=True) for n in (g.total() * bool(w), w.total(), _shared(g, w))]
            for wanted in references
        ]
        return max(counts, key=self._metric._compute_f_score) if counts[1:] else counts[0]

    def _unmatched(self, counts: Array) -> Array:
        counts[:, 2::3] = 0
        return counts

    def corpus_scores(self, sums: Array) -> Array:
        given, wanted, matches = sums[..., 0::3], sums[..., 1::3], sums[..., 2::3]
        orders = ((given > 0) & (wanted > 0)).sum(-1)
        precision, recall = (_ratio(_ratio(matches, total).sum(-1), orders) for total in (given, wanted))
        weight = self._metric.beta**2
        return 100 * _ratio((1 + weight) * precision * recall, weight * precision + recall)

    sentence_scores = corpus_scores


class Ter(_Sacre):
    name = "ter"

    def __init__(self, references: Sequence[str]) -> None:
        from sacrebleu.metrics.ter import TER

        self._tokenizer = tokenizer_for(references)
        super().__init__(TER(normalized=self._tokenizer == "zh", asian_support=self._tokenizer == "zh"))

    def _prepared(self, text: str) -> str:
        return " ".join(text) if self._tokenizer == "char" else text

    def _counts(self, given: str, references: list[str]) -> list[float]:
        """The fewest edits, and the references' mean length."""
        return list(self._metric._extract_corpus_statistics([given], [[text] for text in references])[0])

    def _unmatched(self, counts: Array) -> Array:
        return np.column_stack([counts.max(1), counts[:, 1]])

    def corpus_scores(self, sums: Array) -> Array:
        return 100 * mean(sums)

    sentence_scores = corpus_scores

    def signature(self, references: int) -> str:
        return super().signature(references) + "|split:char" * (self._tokenizer == "char")
