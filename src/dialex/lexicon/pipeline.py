"""`align`: from a bitext to a workspace's word links and lexicon."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import IO, TYPE_CHECKING, Any, Literal, NamedTuple, get_args

from dialex.errors import InputError, warn
from dialex.formats.arguments import public
from dialex.formats.in_memory import File
from dialex.formats.writing import Writer, as_json, tsv
from dialex.lexicon import sourcing
from dialex.lexicon.awesome import LAYER, AwesomeAligner
from dialex.lexicon.corrections import Correction, read_corrections
from dialex.lexicon.entries import described
from dialex.lexicon.finishing import IDENTICAL, finished, keep_unedited_twin, stored_settings
from dialex.lexicon.given import read_given
from dialex.lexicon.learning import Learning, Method, Settings, learn
from dialex.lexicon.rows import Links, Row, tokenised_rows
from dialex.neural.loading import MBERT, describe, fingerprint, gpu
from dialex.parallel.shards import passes_in, remove_shards
from dialex.progress import Progress, silent
from dialex.text.dictionary import has_dictionary
from dialex.text.languages import UNKNOWN, language
from dialex.text.normal import digest
from dialex.workspace.folder import Staged, Where, Workspace, known_codes
from dialex.workspace.guarding import check_free
from dialex.workspace.manifest import AlignRecord
from dialex.workspace.names import (
    ALIGNMENTS,
    BITEXT,
    CORRECTIONS,
    FREQUENCIES,
    GIVEN,
    LEXICON_FILES,
    SOUNDS,
    SPLITS,
    TOKENS,
)
from dialex.workspace.records import Entry, frame_of
from dialex.workspace.verdicts import settled

if TYPE_CHECKING:
    import pandas as pd

PAPER_CUT = 0.8
_UNNAMED = "The languages are unknown, so there are no lemmas. Name them as in --languages bar de."


@dataclass(frozen=True)
class Aligned:
    workspace: Workspace
    entries: list[Entry]
    record: AlignRecord
    """What the manifest says of this run, with the analysis."""

    @property
    def lexicon(self) -> "pd.DataFrame":
        return frame_of(self.entries, Entry._fields)


def _settings(
    method: Method | None, paper: bool, threshold: float | None, names_model: bool, **others: Any
) -> Settings:
    if method not in (None, *get_args(Method)):
        raise InputError(f"There is no alignment method {method!r}. Choose hybrid, spelling or awesome.")
    if paper and method not in (None, "awesome"):
        raise InputError(f"--paper is a recipe for the awesome method, not for {method}. Leave out one of the two.")
    if method == "spelling" and names_model:
        raise InputError("--method spelling uses no model. Leave out --model and --layer, or use --method hybrid.")
    if threshold is not None and not 0 <= threshold <= 1:
        raise InputError("--threshold must lie between 0 and 1.")
    if others["quartile_by"] not in ("dialect", "standard"):
        raise InputError("--quartile-by is dialect or standard.")
    default = PAPER_CUT if paper else Settings.threshold
    return Settings(
        method or ("awesome" if paper else "hybrid"), paper, default if threshold is None else threshold, **others
    )


def _link_lines(links: Sequence[Links]) -> Writer:
    def write(file: IO[str]) -> None:
        file.writelines(" ".join(f"{i}-{j}" for i, j in sorted(row)) + "\n" for row in links)

    return write


class _Model(NamedTuple):
    name: str
    layer: int


@public
def align(
    workspace: Where = None,
    *,
    bitext: File | None = None,
    standard: File | None = None,
    languages: tuple[str, str] | None = None,
    method: Method | None = None,
    model: str | None = None,
    layer: int | None = None,
    threshold: float | None = None,
    paper: bool = False,
    keep_identical: bool = False,
    quartile_by: Literal["dialect", "standard"] = "dialect",
    jobs: int | None = None,
    cluster: str | None = None,
    add: bool = False,
    name: str | Sequence[str] = (),
    licence: str | Sequence[str] = (),
    citation: str | Sequence[str] = (),
    encoding: str | None = None,
    progress: Progress = silent,
) -> Aligned:
    """Align the workspace's bitext, or the pairs in `bitext`, into a lexicon. The arguments are the flags."""
    names_model = model is not None or layer is not None
    settings = _settings(method, paper, threshold, names_model, keep_identical=keep_identical, quartile_by=quartile_by)
    if (standard is not None or add) and bitext is None:
        raise InputError("--standard and --add go with --bitext. Name the pairs, or the dialect's lines.")
    given = [] if bitext is None else read_given(bitext, standard, languages or known_codes(workspace))
    credits = sourcing.credits_for(len(given), name or (), licence or (), citation or ())
    target = sourcing.workspace_for(given, workspace, languages) if given else Workspace.find(workspace)
    if languages:
        target.set_languages(language(languages[0]), language(languages[1]))
    check_free(target.path, [sourcing.table_for(target, given, add), *LEXICON_FILES])
    with target.locked():
        material = sourcing.with_given(target, given, credits, add) if given else sourcing.stored(target)
        aligned = target.manifest["steps"].get("align", {}).get("bitext", material.table)
        if aligned == GIVEN != material.table and not add:
            warn(f"This aligns {BITEXT}, and replaces the lexicon of your own pairs. For that one, add --bitext again.")
        elif aligned == BITEXT != material.table:
            warn(
                f"This replaces the lexicon of other pairs in {target.path}. `dialex align` makes that one again, and "
                "--add makes one of both."
            )
        if origin := target.threshold_origin("align", asdict(settings), threshold is not None):
            settings = replace(settings, threshold=target.settings("align")["threshold"])
        chosen = _Model(model or MBERT, LAYER if layer is None else layer)
        return _aligned(target, material, settings, origin, chosen, (jobs, cluster, progress))


def align_again(workspace: Workspace, table: str, progress: Progress) -> Aligned:
    """With the settings that made the present lexicon. The caller holds the lock."""
    record = workspace.manifest["steps"]["align"]
    known, origin = record["models"].get("aligner", {}), record["settings"].get("threshold_from", "")
    model, material = _Model(known.get("name", MBERT), known.get("layer", LAYER)), sourcing.stored(workspace, table)
    return _aligned(workspace, material, stored_settings(record), origin, model, (None, None, progress))


def _aligned(
    target: Workspace,
    material: sourcing.Material,
    settings: Settings,
    origin: str,
    model: _Model,
    working: tuple[int | None, str | None, Progress],
) -> Aligned:
    corrections, progress, pairs = read_corrections(target.path / CORRECTIONS), working[2], material.pairs
    verdicts = settled(target, "words")
    aligner = None if settings.method == "spelling" else AwesomeAligner(*model, progress)
    if not has_dictionary(target.standard):
        name, known = target.standard.name, target.standard.code != UNKNOWN
        warn(f"There is no dictionary for {name}, so each word is its own lemma." if known else _UNNAMED)
    sides, tokenised = (target.dialect, target.standard), [s["name"] for s in material.sources if s["tokenised"]]
    record = {
        "settings": asdict(settings) | ({"threshold_from": origin} if origin else {}),
        "models": {"aligner": describe(model.name) | {"layer": model.layer}} if aligner else {},
        "bitext": material.table,
        "tokenised": 0 < len(tokenised) == len(material.sources),
        "inputs": [known for source in material.sources if "mined" not in source for known in source["inputs"]],
        "sources": [source["folder"] for source in material.sources],
    }
    key: list[object] = [
        target.codes,
        [settings.method, settings.paper],
        tokenised,
        digest("", *(digest("", *map(str, pair)) for pair in pairs)),
    ]
    key += [[fingerprint(model.name), model.layer, gpu()]] if aligner else []
    with passes_in(target.path, "align", key, *working) as passes:
        rows = tokenised_rows(pairs, None if record["tokenised"] else sides, passes, tokenised, settings.paper)
        if aligner:
            aligner.passes = passes
        repeated = [row for row, pair in zip(rows, pairs, strict=True) for _ in range(pair.repeats - 1)]
        learning = learn(
            [*rows, *repeated], sides, settings, aligner, material.words, progress, verdicts, passes.workers.jobs
        )
    learning.counts |= +aligner.counts if aligner else {}
    taught = target.manifest["steps"].get("align", {}).get("counts", {}).get("judgements_used")
    if origin and learning.counts.get("judgements_used") != taught:
        warn("New verdicts changed the scores. Check the calibrated threshold with `dialex calibrate --words`.")
    aligned = _commit(target, record, rows, learning, corrections, material.staged)
    if material.collection:
        material.collection.tell_what_went()
    remove_shards(target.path, "align")
    return aligned


def check_aligner(method: Method | None, paper: bool, model: str | None, progress: Progress) -> None:
    """Raises now what `align` would raise of these flags and their model. Lets go of the model, to spare memory."""
    if _settings(method, paper, None, model is not None, quartile_by="dialect").method != "spelling":
        AwesomeAligner(model or MBERT, LAYER, progress)


def _commit(
    target: Workspace,
    source: dict[str, Any],
    rows: list[Row],
    learning: Learning,
    corrections: list[Correction],
    staged: Staged | None,
) -> Aligned:
    record: AlignRecord = {
        **source,  # type: ignore[typeddict-item]
        "counts": {"pairs": len(learning.links), "links": sum(map(len, learning.links))} | learning.counts,
        "corrections": {},
        "dropped": {
            "pairs": dict(learning.flaws.most_common()),
            "links": dict(learning.evidence.dropped),
            "entries": {IDENTICAL: len(learning.evidence.sightings) - len(learning.candidates)},
        },
    }
    describe_pair = partial(described, sides=learning.sides, sounds=learning.sounds)
    lexicon, record, entry_files = finished(target, record, learning.candidates, corrections, describe_pair)
    keep_unedited_twin(target)
    files = entry_files | {
        TOKENS: tsv(["id", "dialect", "standard"], ((r.id, " ".join(r.dialect), " ".join(r.standard)) for r in rows)),
        ALIGNMENTS: _link_lines(learning.links[: len(rows)]),
        SOUNDS: as_json(learning.sounds.to_json()),
        SPLITS: as_json({"dialect": learning.splits[0].parts, "standard": learning.splits[1].parts}),
    }
    target.commit("align", record, files, read=[record["bitext"], CORRECTIONS, *FREQUENCIES.values()], beside=staged)
    return Aligned(target, lexicon, record)
