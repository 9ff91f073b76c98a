"""`align`: from pairs, text and word lists to a workspace's word links and lexicon."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_args

from dialex.errors import InputError, warn
from dialex.formats.arguments import public
from dialex.formats.tables.in_memory import File, as_paths, as_text_paths
from dialex.lexicon.aligning.awesome import LAYER, AwesomeAligner
from dialex.lexicon.settings import Method, Settings
from dialex.lexicon.sourcing import adding
from dialex.lexicon.sourcing.adding import Values
from dialex.lexicon.sourcing.given import Given, distinct, read_given
from dialex.lexicon.sourcing.listed import read_listed
from dialex.lexicon.sourcing.texts import check_codes, read_dialect_text
from dialex.lexicon.staging import stage_alignment
from dialex.neural.loading import MBERT
from dialex.parallel.shards import remove_shards
from dialex.progress import Progress, silent
from dialex.results import Result
from dialex.tagging.taggers import BUILT_IN, setting_for
from dialex.text.languages import language
from dialex.workspace.folder import Where, Workspace, known_codes
from dialex.workspace.manifest import AlignRecord, has_pairs
from dialex.workspace.names import (
    ALIGNMENT_FILES,
    BITEXT,
    DERIVED,
    GIVEN,
)
from dialex.workspace.records import Entry, frame_of
from dialex.workspace.settings import CARRIED, held_threshold
from dialex.workspace.storing.store import check_free

if TYPE_CHECKING:
    import pandas as pd

PAPER_CUT = 0.8


@dataclass(frozen=True)
class Aligned(Result):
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


def _read(
    pairs: tuple[File | None, File | None],
    dialect_text: File | None,
    dictionary: File | None,
    workspace: Where,
    languages: tuple[str, str] | None,
    add: bool,
) -> tuple[Workspace, list[Given]]:
    """Text is read last, since the other files may be what names its language."""
    (bitext, standard), codes = pairs, languages or known_codes(workspace)
    texts, lists = (
        distinct(as_text_paths(dialect_text), "--dialect-text"),
        distinct(as_paths(dictionary), "--dictionary"),
    )
    if (dialect_text is not None and not texts) or (dictionary is not None and not lists):
        raise InputError("`dialect_text` or `dictionary` is empty, so nothing changed.")
    if languages and texts:
        check_codes(languages)
    given = [] if bitext is None else read_given(bitext, standard, codes)
    listed = [read_listed(path, codes) for path in lists]
    paths = [*(one.path for one in given), *texts, *lists]
    target = (
        adding.workspace_for(given + listed, paths[0], workspace, languages, bool(texts) and not add)
        if paths
        else Workspace.find(workspace)
    )
    if languages:
        target.set_languages(language(languages[0]), language(languages[1]))
    return target, [*given, *(read_dialect_text(path, target.dialect, target.standard) for path in texts), *listed]


@public
def align(
    workspace: Where = None,
    *,
    bitext: File | None = None,
    standard: File | None = None,
    dialect_text: File | None = None,
    dictionary: File | None = None,
    languages: tuple[str, str] | None = None,
    method: Method | None = None,
    model: str | None = None,
    layer: int | None = None,
    threshold: float | None = None,
    paper: bool = False,
    keep_identical: bool = False,
    quartile_by: Literal["dialect", "standard"] = "dialect",
    infer: bool | None = None,
    tagger: str | Path | bool | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    add: bool = False,
    name: Values = (),
    licence: Values = (),
    citation: Values = (),
    variety: Values = (),
    encoding: str | None = None,
    progress: Progress = silent,
) -> Aligned:
    """Make a lexicon of the workspace's sources, or of the given ones. The arguments are the flags.

    `name`, `licence`, `citation` and `variety` go by the order `bitext`, `dialect_text`, `dictionary`.
    """
    names_model = model is not None or layer is not None
    settings = _settings(method, paper, threshold, names_model, keep_identical=keep_identical, quartile_by=quartile_by)
    if standard is not None and bitext is None:
        raise InputError("--standard goes with --bitext. Name the dialect's lines.")
    target, given = _read((bitext, standard), dialect_text, dictionary, workspace, languages, add)
    if add and not given:
        raise InputError("--add goes with --bitext, --dialect-text or --dictionary. Name the file.")
    if variety and dialect_text is None and dictionary is None:
        raise InputError("--variety goes with --dialect-text or --dictionary. Give pairs a column `variety`.")
    credits = adding.credits_for(len(given), name, licence, citation)
    check_free(target.path, [adding.table_for(target, given, add), *ALIGNMENT_FILES, *DERIVED["lexicon"]])
    with target.locked():
        table, joins = adding.table_for(target, given, add), add or adding.are_lists(given)
        aligned = target.manifest["steps"].get("align", {}).get("bitext", table)
        collection = adding.stage_given(target, given, credits, variety, table, add) if given else None
        if paper and not target.pairs(table) and not all(map(has_pairs, adding.sources_of(target, table))):
            raise InputError("--paper learns only from sentence pairs, and there are none. Leave it out, or add some.")
        if aligned == GIVEN != table and not add:
            warn(f"This aligns {BITEXT}, and replaces the lexicon of your own pairs. For that one, add --bitext again.")
        elif aligned == BITEXT != table:
            warn(
                f"This replaces the lexicon of other pairs in {target.path}. `dialex align` makes that one again, and "
                "--add makes one of both."
            )
        earlier = target.settings("align")
        is_carried = joins or (CARRIED in earlier and not given)
        if is_carried and bitext is None and not paper:
            settings, model, layer = _with_aligner_of(earlier, settings, method, model, layer)
        chosen = _with_held(asdict(settings), earlier, threshold is not None, is_carried)
        chosen["infer"] = bool(not is_carried or earlier.get("infer", True) if infer is None else infer)
        carried = earlier.get("tagger", BUILT_IN) if is_carried else BUILT_IN
        chosen["tagger"] = carried if tagger is None else setting_for(tagger)
        if settings.method != "spelling":
            chosen |= {"model": model or MBERT, "layer": LAYER if layer is None else layer}
        stage_alignment(target, table, chosen, bitext is not None and not add, (jobs, cluster, progress))
        target.save()
        if collection:
            collection.tell_what_went()
        remove_shards(target.path, "align")
        return Aligned(target, target.entries(), target.step("align"))


def _with_aligner_of(
    earlier: dict[str, Any], settings: Settings, method: Method | None, model: str | None, layer: int | None
) -> tuple[Settings, str | None, int | None]:
    """The earlier method, model and layer, but for those that are named, so that the links stay as they are."""
    needs_model = model is not None or layer is not None
    if earlier and not (method or earlier.get("paper") or (needs_model and earlier["method"] == "spelling")):
        settings = replace(settings, method=earlier["method"])
    if model not in (None, earlier.get("model")):
        return settings, model, layer
    return settings, earlier.get("model"), earlier.get("layer") if layer is None else layer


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
    stage_alignment(workspace, table, settings, False, (None, None, progress))
    workspace.save()
    remove_shards(workspace.path, "align")


def check_aligner(method: Method | None, paper: bool, model: str | None, progress: Progress) -> None:
    """Raises now what `align` would raise of these flags and their model. Lets go of the model, to spare memory."""
    if _settings(method, paper, None, model is not None, quartile_by="dialect").method != "spelling":
        AwesomeAligner(model or MBERT, LAYER, progress)
