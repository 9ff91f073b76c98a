"""`export`: the bitext and the lexicon in other tools' formats, each with its attribution."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dialex.errors import InputError
from dialex.exports import bitext, lexicon
from dialex.formats.arguments import public
from dialex.formats.writing import replacing
from dialex.lexicon.articles import By, check_side
from dialex.lexicon.selecting import chosen_kinds
from dialex.workspace.folder import Where, Workspace, check_output

_OF_BITEXT = {"moses": bitext.moses, "tmx": bitext.tmx, "jsonl": bitext.jsonl, "fast-align": bitext.fast_align}
_OF_LEXICON = {"muse": lexicon.muse, "xlsx": lexicon.xlsx, "tei": lexicon.tei}
FORMATS = (*_OF_BITEXT, *_OF_LEXICON, "dataset")


@dataclass(frozen=True)
class Exported:
    files: list[Path]
    records: int
    dropped: dict[str, int]
    splits: dict[str, int] = field(default_factory=dict)
    """The sizes of a data set's parts."""


@public
def export(
    format: str,
    path: str | Path,
    workspace: Where = None,
    *,
    kinds: str | Sequence[str] = (),
    by: By = "standard",
    judged_only: bool = False,
    dev_share: float | None = None,
    test_share: float | None = None,
    seed: int | None = None,
) -> Exported:
    """Write one of `FORMATS` to `path`. `moses` takes `path` as the stem of its two files, and `dataset`, which the
    last four arguments are for, as its folder."""
    given = {"judged_only": judged_only or None, "dev_share": dev_share, "test_share": test_share, "seed": seed}
    splitting: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    if splitting and format != "dataset":
        raise InputError("--judged-only, --dev-share, --test-share and --seed are for the format dataset.")
    if format not in FORMATS:
        raise InputError(f"There is no format {format!r}. Choose from {', '.join(FORMATS)}.")
    if (ending := Path(path).suffix.lower()) in ((".csv", ".tsv", ".txt", ".xls") if format == "xlsx" else (".xlsx",)):
        raise InputError(
            f"The format {format} gives no {ending} file. Give -o another ending. For plain tables, use the "
            "workspace's bitext.tsv and lexicon.tsv."
        )
    check_side(by)
    if (kinds := chosen_kinds(kinds)) and format not in _OF_LEXICON:
        raise InputError(f"--kind picks entries, but {format} holds sentences. It goes with muse, xlsx and tei.")
    if by != "standard" and format not in ("xlsx", "tei"):
        raise InputError(f"--by arranges articles, and {format} has none. It goes with xlsx and tei.")
    if format != "dataset":
        check_output(Path(path))
    found = Workspace.find(workspace)
    if format == "dataset":
        from dialex.exports.dataset import dataset

        output = dataset(found, Path(path), **splitting)
    elif format in _OF_BITEXT:
        output = _OF_BITEXT[format](found, Path(path))
    else:
        output = _OF_LEXICON[format](found, Path(path), lexicon.selected(found, kinds, by))
    with replacing(*output.files) as temporary:
        for write, file in zip(output.files.values(), temporary, strict=True):
            write(file)
    return Exported(
        list(output.files), output.records, {reason: n for reason, n in output.dropped.items() if n}, output.splits
    )
