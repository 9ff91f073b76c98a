"""`mine`: from a source of linked texts to a workspace's bitext."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, get_args

from dialex.errors import InputError, warn
from dialex.files import as_json, describe_file, tsv
from dialex.languages import Language, language
from dialex.mining import methods, sources
from dialex.mining.cutting import cut_bitext
from dialex.mining.documents import Document, Reading, Tally, count_words, prose_of, read_shard
from dialex.mining.paper import COSINE_CUT
from dialex.mining.untranslated import Vocabularies
from dialex.mining.weights import Weights, shipped_weights
from dialex.models import LABSE, Encoder, Pooling, describe, load_encoder
from dialex.progress import Progress, batched, silent, tracked
from dialex.records import Pair, frame_of
from dialex.shards import Shards
from dialex.workspace import BITEXT, CANDIDATES, FREQUENCIES, LEARNT, Where, Workspace

if TYPE_CHECKING:
    import pandas as pd

Method: TypeAlias = Literal["hybrid", "spelling", "encoder"]

PAGES_PER_SHARD = 50
_THRESHOLDS = {"hybrid": 0.5, "spelling": 0.5, "encoder": 0.53}


@dataclass(frozen=True)
class Mined:
    workspace: Workspace
    pairs: list[Pair]
    record: dict[str, Any]
    """What the manifest says of this run: settings, models, inputs, counts, and what was dropped."""

    @property
    def bitext(self) -> "pd.DataFrame":
        return frame_of(self.pairs, Pair._fields)


def settled_method(method: Method | None, paper: bool, names_encoder: bool) -> Method:
    if method not in (None, *get_args(Method)):
        raise InputError(f"There is no mining method {method!r}. Choose hybrid, spelling or encoder.")
    if paper and method not in (None, "encoder"):
        raise InputError(f"--paper is a recipe for the encoder method, not for {method}. Leave out one of the two.")
    if method == "spelling" and names_encoder:
        raise InputError(
            "--method spelling uses no encoder. Leave out --encoder and --pooling, or use --method hybrid."
        )
    return method or ("encoder" if paper else "hybrid")


def _open_source(
    dumps: str | Path | None, pages: str | Path | None, texts: tuple[str | Path, str | Path] | None, *pair: Language
) -> sources.Source:
    if sum(source is not None for source in (dumps, pages, texts)) == 1:
        if dumps is not None:
            return sources.Dumps(Path(dumps), *pair)
        if pages is not None:
            return sources.pages(Path(pages), *pair)
        if texts is not None:
            return sources.texts((Path(texts[0]), Path(texts[1])), *pair)
    raise InputError(
        "Name one source: --dumps DIR, --pages FILE.jsonl or --texts DIALECT STANDARD. "
        "To try dialex without data, run `dialex demo`."
    )


def warn_if_uncalibrated(weights: Weights, dialect: Language, standard: Language) -> None:
    if not weights.are_calibrated_for(dialect, standard):
        warn(
            f"The score is uncalibrated for {dialect.code}-{standard.code}: its weights were fitted on "
            f"{' and '.join(weights.fitted_on)}. It ranks pairs, but it is no probability here."
        )


def _read(
    source: sources.Source, reading: Reading, limit: int | None, progress: Progress
) -> tuple[Shards[list[Document]], int, Tally, Tally]:
    dialect, standard = Tally(), Tally()
    for text in tracked(source.dialect_texts(), "Counting the dialect's words", None, progress):
        dialect.words.update(count_words(prose_of(text, reading.dialect, reading)))
    pages, linked = source.linked(limit, progress)

    def shards() -> Iterator[list[Document]]:
        for articles in batched(tracked(linked, "Reading linked pages", pages, progress), PAGES_PER_SHARD):
            documents, dialect_tally, standard_tally = read_shard(articles, reading)
            dialect.add(dialect_tally)
            standard.add(standard_tally)
            yield documents

    return Shards(shards()), pages, dialect, standard


def _by_count(counts: Counter[str]) -> list[tuple[str, int]]:
    return sorted((+counts).items(), key=lambda item: (-item[1], item[0]))


def mine(
    dialect: str,
    standard: str,
    *,
    dumps: str | Path | None = None,
    pages: str | Path | None = None,
    texts: tuple[str | Path, str | Path] | None = None,
    workspace: Where = None,
    method: Method | None = None,
    encoder: str | Encoder | None = None,
    pooling: Pooling | None = None,
    threshold: float | None = None,
    paper: bool = False,
    limit: int | None = None,
    weights: Weights | None = None,
    progress: Progress = silent,
) -> Mined:
    """Mine parallel sentences into `workspace`, by default `./<dialect>-<standard>`. The arguments are the flags.

    `encoder` is a model's name or any object with an `encode` method. `weights` replaces the shipped spelling weights.
    """
    languages = language(dialect), language(standard)
    if languages[0].code == languages[1].code:
        raise InputError(f"{dialect} and {standard} are the same wiki. Name the dialect, then its standard: bar de.")
    method = settled_method(method, paper, encoder is not None or pooling is not None)
    if (threshold is not None and not 0 <= threshold <= 1) or (limit is not None and limit < 1):
        raise InputError("--threshold must lie between 0 and 1, and --limit must be at least 1.")
    cut = threshold if threshold is not None else COSINE_CUT if paper else _THRESHOLDS[method]
    target = Workspace(workspace or f"{languages[0].code}-{languages[1].code}")
    target.set_languages(*languages)
    target.check_writable()
    target.warn_if_threshold_is_lost("mine", threshold)
    source = _open_source(dumps, pages, texts, *languages)
    encoder, weights = LABSE if encoder is None else encoder, weights or shipped_weights()
    model = None if method == "spelling" else load_encoder(encoder, pooling, progress)
    models = {"encoder": describe(encoder) | {"pooling": pooling}} if model is not None else {}
    if paper and threshold is None and "labse" not in (name := str(models["encoder"]["name"])).lower():
        warn(f"The cosine cut of {COSINE_CUT} was chosen for LaBSE. It may suit {name} badly; see --threshold.")
    if method != "encoder":
        warn_if_uncalibrated(weights, *languages)

    documents, page_count, *tallies = _read(source, source.reading._replace(paper=paper), limit, progress)
    vocabularies = Vocabularies.of(tallies[0].words, tallies[1].words)
    run = methods.Run(documents, languages[1], vocabularies, weights, cut, progress)
    if model is None:
        selection = methods.by_spelling(run)
    else:
        selection = (methods.by_paper if paper else methods.by_hybrid if method == "hybrid" else methods.by_encoder)(
            run, model
        )
    candidates = selection.finish()
    counts: dict[str, Any] = {
        "pages": page_count,
        "dialect_sentences": tallies[0].sentences,
        "standard_sentences": tallies[1].sentences,
    }
    counts |= {"candidates": len(candidates), **run.counts}
    if "embedded" in counts:
        counts["embedded_share"] = round(counts["embedded"] / max(sum(tally.sentences for tally in tallies), 1), 4)
    record: dict[str, Any] = {
        "settings": {"method": method, "paper": paper, "threshold": cut, "limit": limit},
        "calibrated": method != "encoder" and weights.are_calibrated_for(*languages),
        "models": models,
        "source": source.kind,
        "inputs": [describe_file(path) for path in source.files],
        "counts": counts,
        "dropped": {
            "pages": dict(_by_count(source.dropped)),
            "dialect_sentences": dict(_by_count(tallies[0].dropped + selection.dropped)),
            "standard_sentences": dict(_by_count(tallies[1].dropped)),
        },
    }
    pairs, record = cut_bitext(record, candidates, target)
    if not pairs:
        warn(f"No pair reached the threshold of {cut}, so the bitext is empty. {CANDIDATES} has the best ones.")
    learnt = (run.learnt.to_json() if run.learnt else {}) | {"cosine": run.calibration and asdict(run.calibration)}
    files = {BITEXT: tsv(Pair._fields, pairs), CANDIDATES: tsv(Pair._fields, candidates), LEARNT: as_json(learnt)}
    for name, tally in zip(FREQUENCIES.values(), tallies, strict=True):
        files[name] = tsv(["word", "count"], _by_count(tally.words))
    target.commit("mine", record, files)
    if target.has("align") and target.changed_inputs("align"):
        warn("The lexicon in this workspace was made from an earlier bitext. Run `dialex align` again.")
    return Mined(target, pairs, record)
