"""What a score hides: collapsed, copied and empty output, the worst sentences, and the words that go with losses."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from math import sqrt
from operator import itemgetter

import numpy as np

from dialex.grouping import grouped
from dialex.mt.scoring.intervals import Index, Measured, Part, Row, rounded
from dialex.mt.systems.runs import Output
from dialex.text.normal import sentence_key, word_key
from dialex.text.tokens import words

EXAMPLES, WORDS = 10, 20
_FEWEST_SENTENCES = 3
_FEWEST_REPEATS = 5


def is_collapsed(sources: Sequence[str], outputs: Sequence[str]) -> bool:
    """True if there are at most half as many different outputs as sentences, or one stands for a fifth of them."""
    by_source = dict(zip(sources, outputs, strict=True))
    uses = Counter(map(str.casefold, by_source.values()))
    return len(uses) <= len(by_source) / 2 or max(uses.values()) >= max(_FEWEST_REPEATS, len(by_source) / 5)


def output_facts(run: Output, owner: Output, index: Index, part: Part) -> Row:
    positions = part.positions.tolist()
    segments, outputs = [index.segments[n] for n in positions], [run.replies[n].text for n in positions]
    # Renderings of one sentence should be translated alike.
    meanings = [segment.standard or segment.reference for segment in segments]
    pseudo = [owner.standard[n] or "" for n, segment in zip(positions, segments, strict=True) if not segment.reference]
    pairs = zip(segments, outputs, strict=True)
    copies = sum(sentence_key(s.dialect) == sentence_key(output) for s, output in pairs if s.dialect)
    return rounded(
        {
            "copy_rate": copies / len(outputs),
            "empty": outputs.count(""),
            "empty_references": pseudo.count(""),
            "collapsed": is_collapsed(meanings, outputs) or (bool(pseudo) and is_collapsed(meanings, pseudo)),
        }
    )


def dialect_shares(run: Output, index: Index, part: Part, is_dialect: Callable[[str, str], bool] | None) -> Row:
    """Of the translations, and for comparison of the references."""
    keys = "dialect_share", "reference_dialect_share"
    if is_dialect is None:
        return dict.fromkeys(keys)
    texts = ((index.given[n].standard, run.replies[n].text, index.given[n].dialect) for n in part.positions)
    passed = [(is_dialect(source, output), is_dialect(source, reference)) for source, output, reference in texts]
    return rounded(dict(zip(keys, np.mean(passed, axis=0), strict=True)))


def worst_examples(measured: Measured, index: Index) -> list[Row]:
    """The largest losses, each standard sentence once."""
    names = [part.name for part in index.parts for _ in part.positions]
    examples: dict[str, Row] = {}
    for n in np.argsort(-measured.losses, kind="stable").tolist():
        if len(examples) == EXAMPLES or measured.losses[n] <= 1e-9:
            break
        segment = index.given[n]
        row = {"system": measured.run.name, "variety": names[n], "metric": measured.metric}
        row |= {"score": measured.sentence_scores[n], "loss": measured.losses[n]}
        row |= {"dialect": segment.dialect, "standard": segment.standard}
        row |= {"translation": measured.run.replies[n].text, "reference": measured.references[n]}
        examples.setdefault(segment.standard or segment.reference, rounded(row))
    return list(examples.values())


def dialect_words(index: Index) -> dict[str, list[int]]:
    """Where each word stands that its twin lacks."""
    places = defaultdict(list)
    twins = {text: set(map(word_key, words(text))) for text in {segment.standard for segment in index.segments}}
    for n, segment in enumerate(index.given):
        for word in set(map(word_key, words(segment.dialect))) - twins[segment.standard]:
            places[word].append(n)
    return places


def costly_words(
    measured: Measured, index: Index, places: Mapping[str, list[int]], forms: Mapping[str, str]
) -> list[Row]:
    """Ranked by the extra loss of their sentences, times the root of how many different sentences show it."""
    extra = measured.losses.copy()
    for parts in index.comparable.values():
        positions = np.concatenate([part.positions for part in parts])
        extra[positions] -= extra[positions].mean()
    rows: list[Row] = []
    for word, found in places.items():
        if len(found) >= _FEWEST_SENTENCES and (loss := float(extra[found].mean())) > 1e-9:
            sentences = len({index.segments[n].standard or index.segments[n].reference for n in found})
            if sentences >= _FEWEST_SENTENCES:
                row = {"system": measured.run.name, "metric": measured.metric, "word": word}
                rows.append(row | {"standard": forms.get(word), "sentences": sentences, "extra_loss": loss})
    rows.sort(key=lambda row: (-row["extra_loss"] * sqrt(row["sentences"]), row["word"]))
    return list(map(rounded, rows[:WORDS]))


def correlations(results: Sequence[Row]) -> list[Row]:
    """Of the varieties' scores with their dialectness, where there are three or more that differ."""
    measured, rows = (row for row in results if row["dialectness"] is not None), []
    groups = grouped(measured, itemgetter("system", "metric", "corpus", "against"))
    for (system, metric, corpus, against), own in groups.items():
        points = [(row["dialectness"], row["score"]) for row in own]
        if len(points) > 2 and np.ptp(points, axis=0).all():
            from scipy.stats import pearsonr, spearmanr

            levels, scores = zip(*points, strict=True)
            row = {"system": system, "metric": metric, "corpus": corpus, "against": against, "varieties": len(points)}
            pearson = pearsonr(levels, scores)
            figures = {"pearson": pearson.statistic, "spearman": spearmanr(levels, scores).statistic}
            rows.append(rounded(row | figures) | {"p": float(f"{pearson.pvalue:.4g}")})
    return rows
