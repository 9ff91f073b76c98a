"""`calibrate --compare`: encoders, or aligner models, side by side on the same judgements."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any

import numpy as np

from dialex.formats.arguments import public
from dialex.judging.population import population
from dialex.judging.threshold_choice import check_enough
from dialex.judging.thresholds import Verdicts, choose, cross_validated
from dialex.lexicon.aligning.awesome import LAYER, AwesomeAligner
from dialex.lexicon.corpus.rows import Row
from dialex.neural.encoders import Pooling, embed, load_encoder
from dialex.neural.loading import has_own_pooling
from dialex.progress import Progress, batched, silent, tracked
from dialex.results import Figures
from dialex.text.normal import word_key
from dialex.workspace.folder import Where, Workspace
from dialex.workspace.records import INFERRED, LISTED
from dialex.workspace.verdicts import Answer, Kind, latest, settled, stored_answers

_SENTENCES_A_PAIR = 5


def _poolings(model: str, progress: Progress) -> list[tuple[str, Pooling | None]]:
    """`NAME:cls` and `NAME:mean` choose. A model with no pooling of its own is tried with both."""
    name, _, pooling = model.rpartition(":")
    if pooling in ("cls", "mean"):
        has_own_pooling(name, progress)
        return [(name, "cls" if pooling == "cls" else "mean")]
    return [(model, None)] if has_own_pooling(model, progress) else [(model, "cls"), (model, "mean")]


def _cosines(models: Sequence[str], items: Sequence[Answer], progress: Progress) -> Iterator[tuple[str, list[float]]]:
    # Every name is checked before the first model runs.
    for name, pooling in [run for model in models for run in _poolings(model, progress)]:
        encoder, shown, cosines = load_encoder(name, pooling, progress), f"{name}:{pooling}" if pooling else name, []
        batches = list(batched(items, 128))
        for batch in tracked(batches, f"Embedding with {shown}", len(batches), progress):
            vectors = embed(encoder, [text for item in batch for text in (item.dialect, item.standard)])
            cosines += (vectors[::2] * vectors[1::2]).sum(1).tolist()
        yield shown, cosines


def _rows_showing(workspace: Workspace, items: Sequence[Answer]) -> dict[str, list[Row]]:
    """A few aligned sentence pairs for each judged word pair that occurs in one. Models link single words."""
    workspace.step("align")
    wanted: dict[str, list[Answer]] = defaultdict(list)
    for item in items:
        wanted[word_key(item.dialect)].append(item)
    showing: dict[str, list[Row]] = defaultdict(list)
    for key, dialect, standard in dict.fromkeys(workspace.token_rows()):
        others = set(map(word_key, standard))
        for item in (item for word in set(map(word_key, dialect)) for item in wanted.get(word, ())):
            if word_key(item.standard) in others and len(showing[item.id]) < _SENTENCES_A_PAIR:
                showing[item.id].append(Row(key, key, "", dialect, standard))
    return showing


def _probabilities(
    models: Sequence[str], items: Sequence[Answer], showing: Mapping[str, list[Row]], layer: int, progress: Progress
) -> Iterator[tuple[str, list[float]]]:
    """A pair's mean link probability, as under --paper; 0 if the model never links it."""
    rows = sorted({row for item in items for row in showing[item.id]})
    for name in models:
        linked = defaultdict(list)
        for row, links in zip(rows, AwesomeAligner(name, layer, progress).align(rows, progress), strict=True):
            for (i, j), probability in links.items():
                linked[word_key(row.dialect[i]), word_key(row.standard[j])].append(probability)
        yield name, [fmean(linked.get((word_key(item.dialect), word_key(item.standard)), [0.0])) for item in items]


@public
def compare_models(
    models: Sequence[str],
    workspace: Where = None,
    *,
    kind: Kind = "sentences",
    layer: int = LAYER,
    seed: int = 0,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Each model's AUC, best threshold, cross-validated F1 and mean score by label. Every verdict weighs the same."""
    from sklearn.metrics import roc_auc_score

    found = Workspace.find(workspace)
    right, answers = settled(found, kind), latest(stored_answers(found), kind)
    items = sorted({a.id: a for a in answers if a.id in right and a.dialect and a.standard}.values())
    if kind == "words":
        unlinked = {item.id for item in population(found, kind).with_evidence(INFERRED, LISTED).items}
        showing = _rows_showing(found, [item for item in items if item.id not in unlinked])
        items = [item for item in items if showing.get(item.id)]
    check_enough([right[item.id] for item in items], kind, " that occur in the bitext" * (kind == "words"))
    runs = (
        _cosines(models, items, progress)
        if kind == "sentences"
        else _probabilities(models, items, showing, layer, progress)
    )
    results = []
    for name, scores in runs:
        verdicts = Verdicts(np.round(scores, 4), np.array([right[item.id] for item in items]), np.ones(len(items)))
        by_item, by_label = dict(zip((item.id for item in items), scores, strict=True)), defaultdict(list)
        for answer in answers:
            if answer.is_graded and answer.round == "first" and answer.id in by_item:
                by_label[answer.label].append(by_item[answer.id])
        results.append(
            {
                "model": name,
                "auc": round(float(roc_auc_score(verdicts.right, scores)), 4),
                "threshold": choose(verdicts, None),
            }
            | cross_validated(verdicts, None, seed)
            | {
                "mean_score": {
                    label: round(float(np.mean(by_label[label])), 4) for label in sorted(by_label, reverse=True)
                }
            }
        )
    return Figures(kind=kind, judged=len(items), left_out=len(right) - len(items), models=results)
