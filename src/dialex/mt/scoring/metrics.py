"""sacreBLEU's metrics as counts for each sentence, and the formulas that turn sums of counts into scores."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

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


class Metric:
    name: str

    def statistics(self, triples: Sequence[Triple]) -> Array:
        """A row for each triple."""
        raise NotImplementedError

    def corpus_scores(self, sums: Array) -> Array:
        return mean(sums)

    def sentence_scores(self, statistics: Array) -> Array:
        return self.corpus_scores(statistics)

    def signature(self, references: int) -> str:
        """`references` is their number, or -1 if it varies."""
        raise NotImplementedError


def _ratio(numerator: Array, denominator: Array) -> Array:
    return np.divide(numerator, denominator, out=np.zeros(np.shape(numerator)), where=denominator > 0)


def mean(sums: Array) -> Array:
    """The formula for statistics of the form (score, 1)."""
    return _ratio(sums[..., 0], sums[..., 1])


def for_mean(scores: Array) -> Array:
    return np.column_stack([scores, np.ones(len(scores))])


class _Sacre(Metric):
    """sacreBLEU counts each sentence. Its formulas take one sum at a time, so they are written here for arrays."""

    def __init__(self, metric: Any) -> None:
        self._metric = metric

    def _prepared(self, text: str) -> str:
        return str(self._metric._preprocess_segment(text))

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
            wanted = self._metric._extract_reference_info(list(map(self._prepared, references)))
            for text in translations:
                translations[text] = self._metric._compute_segment_statistics(self._prepared(text), wanted)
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

    def _unmatched(self, counts: Array) -> Array:
        counts[:, 2:6] = 0
        return counts

    def corpus_scores(self, sums: Array) -> Array:
        return np.where((sums[..., 6:] > 0).all(-1), self.sentence_scores(sums), 0.0)

    def sentence_scores(self, statistics: Array) -> Array:
        """Over the orders that the sentence is long enough for, so that a perfect short one gets 100."""
        length = statistics[..., 0]
        wanted = statistics[..., 1]
        matches = statistics[..., 2:6]
        totals = statistics[..., 6:]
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

    def _unmatched(self, counts: Array) -> Array:
        counts[:, 2::3] = 0
        return counts

    def corpus_scores(self, sums: Array) -> Array:
        given, wanted, matches = sums[..., 0::3], sums[..., 1::3], sums[..., 2::3]
        orders = ((given > 0) & (wanted > 0)).sum(-1)
        precision, recall = (_ratio(_ratio(matches, total).sum(-1), orders) for total in (given, wanted))
        weight = self._metric.beta**2
        return 100 * _ratio((1 + weight) * precision * recall, weight * precision + recall)


class Ter(_Sacre):
    name = "ter"

    def __init__(self, references: Sequence[str]) -> None:
        from sacrebleu.metrics.ter import TER

        self._tokenizer = tokenizer_for(references)
        super().__init__(TER(normalized=self._tokenizer == "zh", asian_support=self._tokenizer == "zh"))

    def _prepared(self, text: str) -> str:
        return super()._prepared(" ".join(text) if self._tokenizer == "char" else text)

    def _unmatched(self, counts: Array) -> Array:
        return np.column_stack([counts.max(1), counts[:, 1]])

    def corpus_scores(self, sums: Array) -> Array:
        return 100 * mean(sums)

    def signature(self, references: int) -> str:
        return super().signature(references) + "|split:char" * (self._tokenizer == "char")
