"""`score`: rate sentence pairs that the user already has. No row's score depends on another row."""

import tempfile
import warnings
from collections.abc import Sequence
from typing import Any

from dialex import sample
from dialex.encoders import Encoder, Pooling, embed, load_encoder
from dialex.errors import InputError, WorkspaceError, warn
from dialex.languages import UNKNOWN, Language, language
from dialex.mining.calibration import Calibration
from dialex.mining.documents import LONGEST_SENTENCE
from dialex.mining.features import Sentence, compare
from dialex.mining.hybrid import SURE
from dialex.mining.learnt import Learnt
from dialex.mining.pipeline import Method, mine, settled_method, warn_if_uncalibrated
from dialex.mining.weights import probability, shipped_weights
from dialex.models import LABSE, describe
from dialex.progress import Progress, silent, tracked
from dialex.records import DECIMALS
from dialex.text.normal import nfc, one_line
from dialex.workspace import LEARNT, Where, Workspace


def _stored(workspace: Workspace | None) -> dict[str, Any]:
    return dict(workspace.read_json(LEARNT)) if workspace and workspace.has("mine") else {}


def _calibration(workspace: Workspace | None, described: dict[str, Any], model: Encoder) -> Calibration:
    """The workspace's if it is this encoder's. The rows themselves can't serve: each score would depend on all."""
    stored = _stored(workspace).get("cosine")
    if not (workspace and stored and workspace.step("mine")["models"]["encoder"] == described):
        with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
            mined = mine(sample.DIALECT, sample.STANDARD, dumps=sample.sample_dumps(), workspace=scratch, encoder=model)
            stored = _stored(mined.workspace)["cosine"]
        warn("No workspace was mined with this encoder, so its cosines are calibrated on the small bundled sample.")
    return Calibration(**stored)


def _cosine(model: Encoder, dialect: str, standard: str) -> float:
    # One at a time, since a batch's padding changes the last digits.
    vectors = embed(model, [dialect, standard], batch_size=1)
    return min(float(vectors[0] @ vectors[1]), 1.0)


def learnt_in(workspace: Workspace | None, languages: tuple[Language, Language] | None) -> Learnt:
    if workspace and workspace.dialect.code != UNKNOWN:
        own = workspace.dialect, workspace.standard
        if languages not in (None, own):
            raise WorkspaceError(f"{workspace.path} is for {own[0].code}-{own[1].code}. Leave out -w or --languages.")
        languages = own
    standard = languages[1] if languages else language(sample.STANDARD)
    stored = _stored(workspace)
    return Learnt.from_json(stored, standard) if "translations" in stored else Learnt(standard)


def score_pairs(
    pairs: Sequence[tuple[str, str]],
    *,
    workspace: Where = None,
    languages: tuple[str, str] | None = None,
    method: Method = "spelling",
    encoder: str | Encoder | None = None,
    pooling: Pooling | None = None,
    progress: Progress = silent,
) -> list[float]:
    """A score from 0 to 1 for each (dialect, standard) pair: a probability, or under `encoder` the cosine.

    A pair with an empty side gets 0. Without `workspace` or `languages`, the standard is taken to be German.
    """
    settled_method(method, False, encoder is not None or pooling is not None)
    texts = [(nfc(one_line(dialect)), nfc(one_line(standard))) for dialect, standard in pairs]
    for row, pair in enumerate(texts, 1):
        if max(map(len, pair)) > 4 * LONGEST_SENTENCE:
            raise InputError(
                f"Pair {row} has over {4 * LONGEST_SENTENCE} characters on a side. Split it into sentences."
            )
    named = (language(languages[0]), language(languages[1])) if languages else None
    workspace = None if workspace is None else Workspace.find(workspace)
    learnt, weights = learnt_in(workspace, named), shipped_weights()
    if method != "encoder" and (
        known := named or (workspace and workspace.dialect.code != UNKNOWN and (workspace.dialect, workspace.standard))
    ):
        warn_if_uncalibrated(weights, *known)
    encoder = LABSE if encoder is None else encoder
    model = None if method == "spelling" else load_encoder(encoder, pooling, progress)
    calibration = (
        _calibration(workspace, describe(encoder) | {"pooling": pooling}, model)
        if model is not None and method == "hybrid"
        else None
    )

    def score(dialect: str, standard: str) -> float:
        if not dialect or not standard:
            return 0.0
        if model is not None and calibration is None:
            return max(_cosine(model, dialect, standard), 0.0)
        odds = weights.log_odds(compare(Sentence(dialect), Sentence(standard), learnt))
        if model is not None and calibration and abs(odds) < SURE:
            odds += calibration.evidence(odds, _cosine(model, dialect, standard))
        return probability(odds)

    return [round(score(*pair), DECIMALS) for pair in tracked(texts, "Scoring pairs", len(texts), progress)]
