"""`score`: rate sentence pairs that the user already has. No row's score depends on another row."""

import tempfile
import warnings
from dataclasses import replace

import numpy as np
from scipy.special import expit

from dialex.errors import InputError, WorkspaceError, warn
from dialex.formats.arguments import public
from dialex.formats.tables.in_memory import File
from dialex.formats.tables.pairs import pairs_in
from dialex.mining.language_pair import JUDGED_STANDARD, LanguagePair
from dialex.mining.pipeline import Method, mine, settled_method
from dialex.mining.spelling.features import compare_alone
from dialex.mining.table import Table
from dialex.mining.texts.documents import LONGEST_SENTENCE
from dialex.mining.vectors.centres import Centres
from dialex.mining.vectors.embedding import LoadedEncoder
from dialex.mining.vectors.questions import SURE
from dialex.mining.weights import shipped_weights
from dialex.neural.encoders import Encoder, Pooling, embed
from dialex.neural.loading import LABSE
from dialex.progress import Progress, silent, tracked
from dialex.results import Items
from dialex.sample import DIALECT, STANDARD, sample_dumps
from dialex.text.identification import foreign_language
from dialex.text.languages import UNKNOWN, Language, language
from dialex.text.normal import clean
from dialex.workspace.folder import Where, Workspace
from dialex.workspace.records import DECIMALS

_SAMPLE = 100


def _with_encoding(pair: LanguagePair, workspace: Workspace | None, encoder: LoadedEncoder) -> LanguagePair:
    """The workspace's if it is this encoder's. The rows themselves can't serve: each score would depend on all."""
    if workspace and pair.encoding and workspace.step("mine")["models"]["encoder"] == encoder.described:
        return pair
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
        mined = mine(DIALECT, STANDARD, dumps=sample_dumps(), workspace=scratch, encoder=encoder.model)
        encoding = LanguagePair.stored_in(mined.workspace, mined.workspace.standard).encoding
    warn("No workspace was mined with this encoder, so its cosines are calibrated on the small bundled sample.")
    return replace(pair, encoding=encoding, centres=Centres())


def _cosine(model: Encoder, dialect: str, standard: str, centres: Centres) -> float:
    # One at a time, since a batch's padding changes the last digits.
    vectors = embed(model, [dialect, standard], alone=True)
    return min(float(centres.without(vectors[:1], 0)[0] @ centres.without(vectors[1:], 1)[0]), 1.0)


def _standard_of(texts: list[tuple[str, str]]) -> Language:
    sample = " ".join(standard for _, standard in texts[:: len(texts) // _SAMPLE + 1])
    if code := foreign_language(sample, {JUDGED_STANDARD}):
        warn(f"The standard side reads as {code}. If it is not, give --languages.")
    return language(code or JUDGED_STANDARD)


def _learnt_in(
    workspace: Workspace | None, languages: tuple[Language, Language] | None, texts: list[tuple[str, str]]
) -> LanguagePair:
    if workspace and workspace.dialect.code != UNKNOWN:
        own = workspace.dialect, workspace.standard
        if languages not in (None, own):
            raise WorkspaceError(f"{workspace.path} is for {own[0].code}-{own[1].code}. Leave out -w or --languages.")
        languages = own
    return LanguagePair.stored_in(workspace, languages[1] if languages else _standard_of(texts))


def _probabilities(
    texts: list[tuple[str, str]], pair: LanguagePair, model: Encoder | None, progress: Progress
) -> list[float]:
    """A pair has no rivals here, so it is given those that are usual for the pair of languages."""
    weights, rows = shipped_weights(), tracked(texts, "Scoring pairs", len(texts), progress)
    table = Table.alone([compare_alone(*row, pair.vocabulary.suited_to(*row)) for row in rows])
    if model is not None:
        unsure = np.flatnonzero(pair.calibration.answers(table, weights).both() < SURE).tolist()
        for row in tracked(unsure, "Embedding unsure pairs", len(unsure), progress):
            table.closeness[row] = _cosine(model, *texts[row], pair.centres)
    return list(expit(pair.calibration.log_odds(pair.answers(table, weights))).tolist())


@public
def score_pairs(
    pairs: File,
    *,
    workspace: Where = None,
    languages: tuple[str, str] | None = None,
    method: Method = "spelling",
    encoder: str | Encoder | None = None,
    pooling: Pooling | None = None,
    progress: Progress = silent,
) -> list[float]:
    """A score from 0 to 1 for each (dialect, standard) pair: a probability, or under `encoder` the cosine.

    A pair with an empty side gets 0. Without `workspace` or `languages`, the standard's language is identified.
    """
    settled_method(method, False, encoder is not None or pooling is not None)
    texts = [(clean(dialect), clean(standard)) for dialect, standard in pairs_in(pairs)]
    for row, both in enumerate(texts, 1):
        if max(map(len, both)) > 4 * LONGEST_SENTENCE:
            raise InputError(
                f"Pair {row} has over {4 * LONGEST_SENTENCE} characters on a side. Split it into sentences."
            )
    named = (language(languages[0]), language(languages[1])) if languages else None
    workspace = None if workspace is None else Workspace.find(workspace)
    whole = [both for both in texts if all(both)]
    pair = _learnt_in(workspace, named, whole if method != "encoder" else [])
    if method != "encoder" and not pair.is_calibrated:
        warn(
            "The score is uncalibrated for these languages: it ranks pairs, but may be off as a probability. "
            "`dialex mine` calibrates it; give that workspace with -w."
        )
    if method == "spelling":
        scores = _probabilities(whole, pair, None, progress)
    else:
        int8 = None if method == "hybrid" else False  # A cosine that is the result must be the model's own.
        loaded = LoadedEncoder(LABSE if encoder is None else encoder, pooling, int8, progress)
        if method == "hybrid":
            scores = _probabilities(whole, _with_encoding(pair, workspace, loaded), loaded.model, progress)
        else:
            rows = tracked(whole, "Scoring pairs", len(whole), progress)
            scores = [max(_cosine(loaded.model, *both, Centres()), 0.0) for both in rows]
    by_pair = dict(zip(whole, scores, strict=True))
    return Items(round(by_pair.get(both, 0.0), DECIMALS) for both in texts)
