"""`export`: the bitext and the lexicon in other tools' formats, each with its attribution."""

from dataclasses import dataclass
from pathlib import Path

from dialex.errors import InputError
from dialex.exports import bitext, lexicon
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


@public
def export(format: str, path: str | Path, workspace: Where = None) -> Exported:
    """Write one of `FORMATS` to `path`. `moses` takes `path` as the stem of its two files."""
    if format not in FORMATS:
        raise InputError(f"There is no format {format!r}. Choose from {', '.join(FORMATS)}.")
    if (ending := Path(path).suffix.lower()) in ((".csv", ".tsv", ".txt", ".xls") if format == "xlsx" else (".xlsx",)):
        raise InputError(
            f"The format {format} gives no {ending} file. Give -o another ending. For plain tables, use the "
            "workspace's bitext.tsv and lexicon.tsv."
        )
    check_output(Path(path))
    output = FORMATS[format](Workspace.find(workspace), Path(path))
    with replacing(*output.files) as temporary:
        for write, file in zip(output.files.values(), temporary, strict=True):
            write(file)
    return Exported(list(output.files), output.records, {reason: n for reason, n in output.dropped.items() if n})
