"""`export`: the bitext and the lexicon in other tools' formats, each with its attribution."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dialex.errors import InputError
from dialex.exports import bitext, lexicon
from dialex.exports.output import Output
from dialex.formats.arguments import public
from dialex.formats.writing import replacing
from dialex.workspace.folder import Where, Workspace, check_output

FORMATS = {
    "moses": bitext.moses,
    "tmx": bitext.tmx,
    "jsonl": bitext.jsonl,
    "fast-align": bitext.fast_align,
    "muse": lexicon.muse,
    "xlsx": lexicon.xlsx,
    "tei": lexicon.tei,
}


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
    judged_only: bool = False,
    dev_share: float | None = None,
    test_share: float | None = None,
    seed: int | None = None,
) -> Exported:
    """Write one of `FORMATS` to `path`. `moses` takes `path` as the stem of its two files, and `dataset`, which the
    other arguments are for, as its folder."""
    splitting: dict[str, Any] = {
        "judged_only": judged_only or None,
        "dev_share": dev_share,
        "test_share": test_share,
        "seed": seed,
    }
    splitting = {name: value for name, value in splitting.items() if value is not None}
    if format == "dataset":
        from dialex.exports.dataset import dataset

        return _written(dataset(Workspace.find(workspace), Path(path), **splitting))
    if splitting:
        raise InputError("--judged-only, --dev-share, --test-share and --seed are for the format dataset.")
    if format not in FORMATS:
        raise InputError(f"There is no format {format!r}. Choose from {', '.join(FORMATS)}, dataset.")
    if (ending := Path(path).suffix.lower()) in ((".csv", ".tsv", ".txt", ".xls") if format == "xlsx" else (".xlsx",)):
        raise InputError(
            f"The format {format} gives no {ending} file. Give -o another ending. For plain tables, use the "
            "workspace's bitext.tsv and lexicon.tsv."
        )
    check_output(Path(path))
    return _written(FORMATS[format](Workspace.find(workspace), Path(path)))


def _written(output: Output) -> Exported:
    with replacing(*output.files) as temporary:
        for write, file in zip(output.files.values(), temporary, strict=True):
            write(file)
    return Exported(
        list(output.files), output.records, {reason: n for reason, n in output.dropped.items() if n}, output.splits
    )
