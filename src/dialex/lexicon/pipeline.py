"""`align`: from a bitext to a workspace's word links and lexicon."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import IO, TYPE_CHECKING, Any, Literal, NamedTuple, get_args

from dialex.errors import InputError, warn
from dialex.formats.arguments import public
from dialex.formats.in_memory import File
from dialex.formats.writing import Writer, as_json, tsv
from dialex.lexicon.aligning.awesome import LAYER, AwesomeAligner
from dialex.lexicon.corpus.rows import Row, tokenised_rows
from dialex.lexicon.editing.corrections import stored_corrections
from dialex.lexicon.editing.finishing import IDENTICAL, settings_in
from dialex.lexicon.learning import Learning, learn
from dialex.lexicon.settings import Method, Said, Settings
from dialex.lexicon.sourcing import adding
from dialex.lexicon.sourcing.given import read_given
from dialex.neural.loading import MBERT, describe, fingerprint, gpu
from dialex.parallel.shards import passes_in, remove_shards
from dialex.progress import Progress, silent
from dialex.text.languages import UNKNOWN, language
from dialex.text.normal import word_key
from dialex.text.standard import standard_of
from dialex.workspace.deriving.bitext import input_ids
from dialex.workspace.folder import Where, Workspace, known_codes
from dialex.workspace.manifest import AlignRecord
from dialex.workspace.names import (
    ALIGNMENT_FILES,
    ALIGNMENTS,
    BITEXT,
    DERIVED,
    FREQUENCIES,
    GIVEN,
    PROPOSED,
    SOUNDS,
    SPLITS,
    TOKENS,
)
from dialex.workspace.records import Entry, by_linked_key, frame_of
from dialex.workspace.settings import CARRIED, held_threshold
from dialex.workspace.storing.store import check_free
from dialex.workspace.verdicts import latest, settled, stored_answers

if TYPE_CHECKING:
    import pandas as pd

PAPER_CUT = 0.8
_Links = list[tuple[int, int]]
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


def _link_lines(links: Sequence[_Links]) -> Writer:
    def write(file: IO[str]) -> None:
        file.writelines(" ".join(f"{i}-{j}" for i, j in row) + "\n" for row in links)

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
    credits = adding.credits_for(len(given), name or (), licence or (), citation or ())
    target = adding.workspace_for(given, workspace, languages) if given else Workspace.find(workspace)
    if languages:
        target.set_languages(language(languages[0]), language(languages[1]))
    table = adding.table_for(target, given, add) if given else BITEXT
    check_free(target.path, [table, *ALIGNMENT_FILES, *DERIVED["lexicon"]])
    with target.locked():
        table = adding.table_for(target, given, add) if given else BITEXT
        aligned = target.manifest["steps"].get("align", {}).get("bitext", table)
        collection = adding.stage_given(target, given, credits, table, add) if given else None
        if aligned == GIVEN != table and not add:
            warn(f"This aligns {BITEXT}, and replaces the lexicon of your own pairs. For that one, add --bitext again.")
        elif aligned == BITEXT != table:
            warn(
                f"This replaces the lexicon of other pairs in {target.path}. `dialex align` makes that one again, and "
                "--add makes one of both."
            )
        earlier = target.settings("align")
        chosen = _with_held(asdict(settings), earlier, threshold is not None, add or (CARRIED in earlier and not given))
        if settings.method != "spelling":
            chosen |= {"model": model or MBERT, "layer": LAYER if layer is None else layer}
        _stage_alignment(target, table, chosen, bool(given) and not add, (jobs, cluster, progress))
        target.save()
        if collection:
            collection.tell_what_went()
        remove_shards(target.path, "align")
        return Aligned(target, target.entries(), target.step("align"))


def _with_held(new: dict[str, Any], earlier: dict[str, Any], has_threshold: bool, is_carried: bool) -> dict[str, Any]:
    """Sources may come and go without changing what the lexicon keeps."""
    held: dict[str, Any] = new | held_threshold(earlier, new, has_threshold, is_carried)
    if is_carried and earlier:
        held["keep_identical"] |= earlier["keep_identical"]
        held["quartile_by"] = "standard" if "standard" in (new["quartile_by"], earlier["quartile_by"]) else "dialect"
    return held


def align_again(workspace: Workspace, table: str, progress: Progress) -> None:
    """With the settings that made the last lexicon. The caller holds the lock."""
    settings = {name: value for name, value in workspace.settings("align").items() if name != CARRIED}
    _stage_alignment(workspace, table, settings, False, (None, None, progress))
    workspace.save()
    remove_shards(workspace.path, "align")


def _said_in(workspace: Workspace) -> Said:
    """This also names a faulty line of corrections before the work, and not after it."""
    judged = {(word_key(one.dialect), word_key(one.standard)) for one in latest(stored_answers(workspace), "words")}
    keys = judged | {correction.key for correction in stored_corrections(workspace)}
    earlier = workspace.entries(PROPOSED) if keys and workspace.file(PROPOSED).exists() else []
    held = {key: key for key in keys} | by_linked_key(entry for entry in earlier if entry.key in keys)
    return Said(settled(workspace, "words"), held)


def _stage_alignment(
    target: Workspace,
    table: str,
    chosen: dict[str, Any],
    is_in_step: bool,
    working: tuple[int | None, str | None, Progress],
) -> None:
    """`is_in_step` gives the tokens and the links a line for each row of the sources' files."""
    settings, progress, pairs = settings_in(chosen), working[2], target.pairs(table)
    sources, said = adding.sources_of(target, table), _said_in(target)
    model = _Model(chosen.get("model", MBERT), chosen.get("layer", LAYER))
    aligner = None if settings.method == "spelling" else AwesomeAligner(*model, progress)
    if not standard_of(target.standard).has_dictionary:
        name, known = target.standard.name, target.standard.code != UNKNOWN
        warn(f"There is no dictionary for {name}, so each word is its own lemma." if known else _UNNAMED)
    sides, tokenised = (target.dialect, target.standard), [s["name"] for s in sources if s["tokenised"]]
    record = {
        "settings": {name: value for name, value in chosen.items() if name not in ("model", "layer")},
        "models": {"aligner": describe(model.name) | {"layer": model.layer}} if aligner else {},
        "bitext": table,
        "tokenised": 0 < len(tokenised) == len(sources),
        "inputs": [known for source in sources if "mined" not in source for known in source["inputs"]],
        "sources": [source["folder"] for source in sources],
        "read": {name: target.checksum(name) for name in (table, *FREQUENCIES.values())},
    }
    key: list[object] = [target.codes, [settings.method, settings.paper], tokenised, target.checksum(table)]
    key += [[fingerprint(model.name), model.layer, gpu()]] if aligner else []
    words = target.frequencies("dialect"), target.frequencies("standard")
    with passes_in(target.path, "align", key, *working) as passes:
        rows = tokenised_rows(pairs, None if record["tokenised"] else sides, passes, tokenised, settings.paper)
        if aligner:
            aligner.passes = passes
        repeated = [row for row, pair in zip(rows, pairs, strict=True) for _ in range(pair.repeats - 1)]
        learning = learn([*rows, *repeated], sides, settings, aligner, words, progress, said, passes.workers.jobs)
    learning.counts.update(+aligner.counts if aligner else {})
    taught = target.manifest["steps"].get("align", {}).get("counts", {}).get("judgements_used")
    if "threshold_from" in chosen and learning.counts.get("judgements_used") != taught:
        warn("New verdicts changed the scores. Check the calibrated threshold with `dialex calibrate --words`.")
    linked = list(zip(rows, learning.links, strict=False))
    if is_in_step:
        linked = _in_step(linked, input_ids(target, sources))
    target.stage_settings("align", chosen)
    target.stage_step("align", record | _counts(learning, target.left_out(table)), _files(linked, learning))


def _in_step(linked: list[tuple[Row, _Links]], ids: Sequence[str]) -> list[tuple[Row, _Links]]:
    """A row that is in no bitext gets an empty line, and typed rows come last."""
    by_id, empty = {row.id: (row, links) for row, links in reversed(linked)}, (Row("", "", "", (), ()), _Links())
    given = set(ids)
    return [*(by_id.get(key, empty) for key in ids), *(one for one in linked if one[0].id not in given)]


def check_aligner(method: Method | None, paper: bool, model: str | None, progress: Progress) -> None:
    """Raises now what `align` would raise of these flags and their model. Lets go of the model, to spare memory."""
    if _settings(method, paper, None, model is not None, quartile_by="dialect").method != "spelling":
        AwesomeAligner(model or MBERT, LAYER, progress)


def _counts(learning: Learning, left_out: dict[str, int]) -> dict[str, Any]:
    flaws = Counter(filter(None, (row.flaw for row in learning.corpus.rows)))
    return {
        "counts": {"pairs": len(learning.links), "links": sum(map(len, learning.links))} | learning.counts,
        "dropped": {
            "pairs": dict((flaws + Counter(left_out)).most_common()),
            "links": dict(+Counter({"number or punctuation": learning.candidates.rivals.seen.other_units})),
            "entries": {IDENTICAL: learning.candidates.identical},
        },
    }


def _files(linked: Sequence[tuple[Row, _Links]], learning: Learning) -> dict[str, Writer]:
    tokens = ((row.id, " ".join(row.dialect), " ".join(row.standard)) for row, _ in linked)
    return {
        PROPOSED: tsv(Entry._fields, learning.candidates.entries),
        TOKENS: tsv(["id", "dialect", "standard"], tokens),
        ALIGNMENTS: _link_lines([links for _, links in linked]),
        SOUNDS: as_json(learning.candidates.sounds.to_json()),
        SPLITS: as_json({"dialect": learning.corpus.splits[0].parts, "standard": learning.corpus.splits[1].parts}),
    }
