"""`align`: from a bitext to a workspace's word links and lexicon."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Literal, get_args

from dialex.errors import InputError, warn
from dialex.formats.pair_tables import PairTable, read_pairs, read_parallel
from dialex.formats.writing import Writer, as_json, describe_file, tsv
from dialex.lexicon.analysis import analyse
from dialex.lexicon.awesome import LAYER, AwesomeAligner
from dialex.lexicon.corrections import Correction, corrected, read_corrections
from dialex.lexicon.entries import described
from dialex.lexicon.learning import Learning, Method, Settings, cut, learn
from dialex.lexicon.rows import Links, Row, records_of, tokenised_rows
from dialex.lexicon.weights import score_of
from dialex.neural.loading import MBERT, describe, fingerprint, gpu
from dialex.parallel.shards import passes_in, remove_shards
from dialex.progress import Progress, silent
from dialex.text.dictionary import has_dictionary
from dialex.text.languages import UNKNOWN, code_named, language
from dialex.text.normal import digest
from dialex.workspace.folder import (
    ALIGNMENTS,
    BITEXT,
    CORRECTIONS,
    FREQUENCIES,
    GIVEN,
    LEXICON,
    REJECTED,
    SOUNDS,
    TOKENS,
    Where,
    Workspace,
)
from dialex.workspace.manifest import AlignRecord
from dialex.workspace.records import Entry, Pair, frame_of
from dialex.workspace.verdicts import item_id, settled

if TYPE_CHECKING:
    import pandas as pd

PAPER_CUT = 0.8
_IDENTICAL = "the same on both sides"
_REASONS = {"": "below the threshold", "rejected": "rejected by a correction", "judged wrong": "judged wrong"}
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


def _workspace_for(table: PairTable, bitext: Path, named: Where, codes: tuple[str, str] | None) -> Workspace:
    """Made if need be. Its languages come from the flag, the table's header or a name such as `bar-de`."""
    codes = codes or table.languages
    found = Workspace(named) if named is not None else Workspace.find_for(None, codes)
    workspace = found or Workspace(
        "-".join(language(code).code for code in codes) if codes else f"{bitext.stem}-lexicon"
    )
    dialect, _, standard = workspace.path.resolve().name.rpartition("-")
    if not codes and workspace.dialect.code == UNKNOWN and code_named(dialect) and code_named(standard):
        codes = code_named(dialect) or UNKNOWN, code_named(standard) or UNKNOWN
    if codes:
        workspace.set_languages(language(codes[0]), language(codes[1]))
    return workspace


def _pairs(
    workspace: Workspace, table: PairTable | None, paths: list[Path], is_named: bool
) -> tuple[list[Pair], dict[str, Any], dict[str, Writer]]:
    """The pairs to align, what the manifest says of them, and the files that they need."""
    earlier = workspace.manifest["steps"].get("align", {})
    if table is None:
        if earlier.get("bitext") == GIVEN:
            warn(f"This aligns {BITEXT}, and replaces the lexicon of your own pairs. For that one, add --bitext again.")
        # Pairs that were given as tokens stay so.
        earlier = {} if workspace.has("mine") else earlier
        source = {"bitext": BITEXT, "tokenised": earlier.get("tokenised", False), "inputs": earlier.get("inputs", [])}
        return workspace.pairs(), source, {}
    pairs, bitext = records_of(table), paths[0]
    name = GIVEN if workspace.has("mine") else BITEXT  # A mined bitext is never overwritten.
    if name == BITEXT and bitext.resolve() == (workspace.path / BITEXT).resolve():
        name = GIVEN  # Nor is the user's own file, with its other columns.
    if bitext.resolve() == (workspace.path / name).resolve():
        raise InputError(f"align writes {bitext} itself. Give --bitext a copy under another name.")
    if not is_named and earlier and earlier["bitext"] != name:
        warn(f"This replaces the lexicon of other pairs in {workspace.path}. `dialex align` makes that one again.")
    distinct = {pair.id: pair for pair in reversed(pairs)}
    rows = [distinct[key] for key in dict.fromkeys(pair.id for pair in pairs)]
    source = {"bitext": name, "tokenised": table.tokenised, "inputs": list(map(describe_file, paths))}
    return pairs, source, {name: tsv(Pair._fields, rows)}


def _link_lines(links: Sequence[Links]) -> Writer:
    def write(file: IO[str]) -> None:
        file.writelines(" ".join(f"{i}-{j}" for i, j in sorted(row)) + "\n" for row in links)

    return write


def _finished(
    record: AlignRecord, entries: Sequence[Entry], workspace: Workspace
) -> tuple[list[Entry], AlignRecord, dict[str, Writer]]:
    """The lexicon at the record's threshold, the record brought up to date, and the two files of entries."""
    stored: dict[str, Any] = dict(record["settings"])
    settings = Settings(**{field.name: stored[field.name] for field in fields(Settings)})
    right = settled(workspace, "words")

    def judged(entry: Entry) -> Entry:
        if entry.status in ("accepted", "rejected", "added"):  # The user's corrections overrule the judges.
            return entry
        verdict = right.get(item_id("words", entry.dialect, entry.standard)) if right else None
        return entry._replace(status="" if verdict is None else "judged right" if verdict else "judged wrong")

    lexicon, rejected = cut(list(map(judged, entries)), settings)
    if not lexicon:
        cause = "no entry reached the threshold" if entries else "no two different words were linked"
        warn(f"The lexicon is empty: {cause}.")
    dropped = Counter(_REASONS[entry.status] for entry in rejected)
    dropped[_IDENTICAL] = record["dropped"]["entries"].get(_IDENTICAL, 0)
    record = record | {
        "counts": record["counts"] | {"entries": len(lexicon)},
        "dropped": record["dropped"] | {"entries": dict((+dropped).most_common())},
        "analysis": analyse(lexicon, settings.quartile_by == "standard"),
    }
    return lexicon, record, {LEXICON: tsv(Entry._fields, lexicon), REJECTED: tsv(Entry._fields, rejected)}


def recut_lexicon(workspace: Workspace, threshold: float, origin: str) -> int:
    """Rewrite the lexicon from the stored entries, with no new alignment. Returns its new size."""
    record = workspace.step("align")
    settings = record["settings"] | {"threshold": threshold, "threshold_from": origin}
    entries = [*workspace.entries(), *workspace.entries(REJECTED)]
    lexicon, record, files = _finished(record | {"settings": settings}, entries, workspace)
    workspace.amend("align", record, files)
    return len(lexicon)


def align(
    workspace: Where = None,
    *,
    bitext: str | Path | None = None,
    standard: str | Path | None = None,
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
    progress: Progress = silent,
) -> Aligned:
    """Align the workspace's bitext, or the pairs in the file `bitext`, into a lexicon. The arguments are the flags."""
    names_model = model is not None or layer is not None
    settings = _settings(method, paper, threshold, names_model, keep_identical=keep_identical, quartile_by=quartile_by)
    if standard and not bitext:
        raise InputError("--standard goes with --bitext. Give that the dialect's lines.")
    paths = [Path(path) for path in (bitext, standard) if path]
    table = read_parallel(*paths) if standard else read_pairs(*paths) if paths else None
    target = _workspace_for(table, paths[0], workspace, languages) if table else Workspace.find(workspace)
    if languages:
        target.set_languages(language(languages[0]), language(languages[1]))
    with target.locked():
        pairs, source, files = _pairs(target, table, paths, workspace is not None)
        origin = "" if table else target.threshold_origin("align", asdict(settings), threshold is not None)
        corrections = read_corrections(target.path / CORRECTIONS)
        model, layer = model or MBERT, LAYER if layer is None else layer
        aligner = None if settings.method == "spelling" else AwesomeAligner(model, layer, progress)
        if not has_dictionary(target.standard):
            name, known = target.standard.name, target.standard.code != UNKNOWN
            warn(f"There is no dictionary for {name}, so each word is its own lemma." if known else _UNNAMED)
        sides = target.dialect, target.standard
        key: list[object] = [
            target.codes,
            settings.method,
            source,
            digest("", *(digest("", *map(str, pair)) for pair in pairs)),
        ]
        key += [fingerprint(model), layer, gpu()] if aligner else []
        with passes_in(target.path, "align", key, jobs, cluster, progress) as passes:
            rows = tokenised_rows(pairs, None if source["tokenised"] else sides, passes)
            if aligner:
                aligner.passes = passes
            counts = target.frequencies("dialect"), target.frequencies("standard")
            learning = learn(rows, sides, settings, aligner, counts, progress)
        learning.counts |= +aligner.counts if aligner else {}
        models = {"aligner": describe(model) | {"layer": layer}} if aligner else {}
        record = {
            "settings": asdict(settings) | ({"threshold_from": origin} if origin else {}),
            "models": models,
            **source,
        }
        aligned = _commit(target, record, rows, learning, corrections, files)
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
    files: dict[str, Writer],
) -> Aligned:
    def make(dialect: str, standard: str) -> Entry:
        entry = described(dialect, standard, learning.sides, learning.sounds)
        return entry._replace(score=score_of(entry.key, learning.sounds, learning.evidence))

    entries, applied = corrected(learning.candidates, corrections, make)
    record: AlignRecord = {
        **source,  # type: ignore[typeddict-item]
        "counts": {"pairs": len(rows), "links": sum(map(len, learning.links))} | learning.counts,
        "corrections": dict(applied),
        "dropped": {
            "pairs": dict(Counter(row.flaw for row in rows if row.flaw).most_common()),
            "links": dict(learning.evidence.dropped),
            "entries": {_IDENTICAL: len(learning.evidence.sightings) - len(learning.candidates)},
        },
    }
    lexicon, record, entry_files = _finished(record, entries, target)
    files |= entry_files | {
        TOKENS: tsv(["id", "dialect", "standard"], ((r.id, " ".join(r.dialect), " ".join(r.standard)) for r in rows)),
        ALIGNMENTS: _link_lines(learning.links),
        SOUNDS: as_json(learning.sounds.to_json()),
    }
    target.commit("align", record, files, read=[record["bitext"], CORRECTIONS, *FREQUENCIES.values()])
    return Aligned(target, lexicon, record)
