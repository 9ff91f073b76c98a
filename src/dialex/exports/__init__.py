"""`export`: the dictionary, and the bitext and the lexicon in other tools' formats, each with its attribution."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dialex.errors import InputError, warn
from dialex.exports import bitext, lexicon, lift, site, stardict, tei
from dialex.exports.output import Output
from dialex.formats.arguments import listed, public
from dialex.formats.tables.in_memory import File, is_path
from dialex.formats.writing.endings import check_ending
from dialex.lexicon.articles.grouping import By, check_side
from dialex.lexicon.querying.filtering import Filters, Selection, select
from dialex.lexicon.selecting import Wanted
from dialex.results import Result
from dialex.workspace.attribution import bitext_sources
from dialex.workspace.folder import Where, Workspace
from dialex.workspace.outputs import check_output, write_outputs
from dialex.workspace.publication import publication_of, warn_of_other_licences

_OF_BITEXT = {"moses": bitext.moses, "tmx": bitext.tmx, "jsonl": bitext.jsonl, "fast-align": bitext.fast_align}
OF_LEXICON = ("html", "lift", "tei", "xlsx", "muse", "stardict")
FORMATS = (*_OF_BITEXT, "dataset", *OF_LEXICON)
_ENDINGS = {
    "tmx": [".tmx", ".xml"],
    "jsonl": [".jsonl", ".ndjson", ".json"],
    "fast-align": [".txt"],
    "lift": [".lift", ".xml"],
    "tei": [".xml", ".tei"],
    "xlsx": [".xlsx"],
    "muse": [".txt"],
}
"""Of the formats that are one file."""


@dataclass(frozen=True)
class Exported(Result):
    files: list[Path]
    records: int
    dropped: dict[str, int]
    splits: dict[str, int] = field(default_factory=dict)
    """The sizes of a data set's parts."""
    evidence: dict[str, int] = field(default_factory=dict)
    """The entries of each. Empty if all are linked."""


def _check(format: str, filters: Filters, options: Mapping[str, tuple[object, Sequence[str]]]) -> None:
    """`options` has each flag's value, and the formats that it goes with."""
    if format not in FORMATS:
        raise InputError(f"There is no format {format!r}. Choose from {', '.join(FORMATS)}.")
    if str(filters) and format not in OF_LEXICON:
        flag = str(filters).split()[0]
        raise InputError(f"{flag} picks entries, but {format} holds sentences. It goes with {', '.join(OF_LEXICON)}.")
    for flag, (value, formats) in options.items():
        if value is not None and format not in formats:
            raise InputError(f"{flag} does not go with {format}, only with {', '.join(formats)}.")


def _of_lexicon(
    format: str, path: Path, selection: Selection, by: By | None, map_file: Path | None, language: str | None
) -> Output:
    if format == "html":
        return site.html(path, selection, by or "dialect", map_file, language)
    if format == "stardict":
        return stardict.stardict(path, selection, by or "dialect")
    if format in ("tei", "xlsx"):
        return (tei.tei if format == "tei" else lexicon.xlsx)(path, selection, by or "standard")
    return (lift.lift if format == "lift" else lexicon.muse)(path, selection)


@public
def export(
    format: str,
    path: str | Path,
    workspace: Where = None,
    *,
    kinds: str | Sequence[str] = (),
    evidence: str | Sequence[str] = (),
    min_score: float | None = None,
    min_count: int | None = None,
    varieties: str | Sequence[str] = (),
    sources: str | Sequence[str] = (),
    checked: bool | None = None,
    by: By | None = None,
    groups: File | None = None,
    level: str | None = None,
    map: str | Path | None = None,
    language: str | None = None,
    judged_only: bool = False,
    dev_share: float | None = None,
    test_share: float | None = None,
    seed: int | None = None,
    encoding: str | None = None,
) -> Exported:
    """Write one of `FORMATS` to `path`. That is a stem for `moses`, a folder for `html`, `dataset` and `stardict`."""
    filters = Filters(Wanted.of(kinds, evidence), min_score, min_count, listed(varieties), listed(sources), checked)
    check_side(by or "standard")
    with_regions = OF_LEXICON if filters.varieties else ["html", "--variety"]
    options: dict[str, tuple[object, Sequence[str]]] = {
        f"--by {by}": (by, ["html", "tei", "xlsx", "stardict", "muse" if by == "standard" else "lift"]),
        "--groups": (groups, with_regions),
        "--level": (level, with_regions),
        "--map": (map, ["html"]),
        "--language": (language, ["html"]),
    }
    given = {"judged_only": judged_only or None, "dev_share": dev_share, "test_share": test_share, "seed": seed}
    splitting: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    if splitting and format != "dataset":
        raise InputError("--judged-only, --dev-share, --test-share and --seed are for the format dataset.")
    _check(format, filters, options)
    path = Path(path)
    found, inputs = Workspace.find(workspace), [Path(str(given)) for given in (groups, map) if is_path(given)]
    if format in _ENDINGS:
        check_output(path, inputs, found)
        check_ending(path, _ENDINGS[format], "For plain tables, use the workspace's bitext.tsv and lexicon.tsv.")
    selection = select(found, filters, groups, level) if format in OF_LEXICON else None
    warn_of_other_licences(publication_of(found), selection.sources if selection else bitext_sources(found))
    if selection:
        output = _of_lexicon(format, path, selection, by, None if map is None else Path(map), language)
    elif format == "dataset":
        from dialex.exports.dataset import dataset

        output = dataset(found, path, **splitting)
    else:
        output = _OF_BITEXT[format](found, path)
    write_outputs(output.files, inputs, found, beside=path.absolute() if not path.name else path, ours=output.ours)
    output.then()
    if not (selection or output.records):
        warn(f"{found.path} has no sentence pairs to export. The lexicon's formats are {', '.join(OF_LEXICON)}.")
    dropped = {reason: n for reason, n in output.dropped.items() if n}
    return Exported(list(output.files), output.records, dropped, output.splits, selection.evidence if selection else {})
