"""How often the 95% interval of `evaluate` holds the score of a whole test set, from which a few pages are drawn."""

import numpy as np

from common import DATA
from dialex.mt.scoring.metrics import Array, Bleu, Chrf, Formula, Triple
from dialex.mt.scoring.resampling import Sums, effective_units, interval, resampled

TRIALS, UNITS = 1000, (2, 3, 5, 10, 20, 50)


def covered(pages: list[Array], formula: Formula, count: int) -> tuple[float, float]:
    """By the plain central 95% of the resamples, and by dialex's interval."""
    random, truth, hits = np.random.default_rng(0), formula(np.vstack(pages).sum(0)), []
    for trial in range(TRIALS):
        drawn = [pages[n] for n in random.integers(len(pages), size=count)]
        sums = Sums.of(np.repeat(np.arange(count), list(map(len, drawn))), np.vstack(drawn))
        scores = resampled([sums], formula, trial)[0]
        own = interval(scores, float(formula(sums.rows.sum(0))), effective_units([sums]))
        hits.append([low <= truth <= high for low, high in (np.percentile(scores, [2.5, 97.5]), own)])
    return tuple(np.mean(hits, 0))


def main() -> None:
    references, outputs = (
        (DATA / f"mt-ted/ted.{n}.detok.eng").read_text("utf-8").splitlines() for n in ("ref", "sys1")
    )
    triples = [Triple("", *pair) for pair in zip(outputs, references, strict=True)]
    ends = np.random.default_rng(0).geometric(1 / 6, len(triples)).cumsum()
    cuts = {"sentences": np.arange(1, len(triples)), "uneven pages": ends[ends < len(triples)]}
    print("Units:", *UNITS)
    for metric in (Chrf(), Bleu(references)):
        statistics = metric.statistics(triples)
        for name, places in cuts.items():
            shares = (covered(np.split(statistics, places), metric.corpus_scores, count) for count in UNITS)
            print(metric.name, name, *(f"{own:.2f} ({plain:.2f})" for plain, own in shares), sep=" | ")


if __name__ == "__main__":
    main()
