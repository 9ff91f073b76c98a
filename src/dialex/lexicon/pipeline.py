"""`align`: from a bitext to a workspace's word links and lexicon."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, Literal, get_args

from dialex.errors import InputError, warn
from dialex.formats.arguments import public
from dialex.formats.in_memory import File
from dialex.lexicon.aligning.awesome import LAYER, AwesomeAligner
from dialex.lexicon.settings import Method, Settings
from dialex.lexicon.sourcing import adding
from dialex.lexicon.sourcing.given import read_given
from dialex.lexicon.staging import stage_alignment
from dialex.neural.loading import MBERT
from dialex.parallel.shards import remove_shards
from dialex.progress import Progress, silent
from dialex.text.languages import language
from dialex.workspace.folder import Where, Workspace, known_codes
from dialex.workspace.manifest import AlignRecord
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
        stage_alignment(target, table, chosen, bool(given) and not add, (jobs, cluster, progress))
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
    stage_alignment(workspace, table, settings, False, (None, None, progress))
    workspace.save()
    remove_shards(workspace.path, "align")


def check_aligner(method: Method | None, paper: bool, model: str | None, progress: Progress) -> None:
    """Raises now what `align` would raise of these flags and their model. Lets go of the model, to spare memory."""
    if _settings(method, paper, None, model is not None, quartile_by="dialect").method != "spelling":
        AwesomeAligner(model or MBERT, LAYER, progress)
