"""Flags that mean the same in every command."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer


def in_panel(name: str, help: str, panel: str, metavar: str | None = None) -> Any:
    """A flag under a heading of its own in --help."""
    return typer.Option(name, help=help, rich_help_panel=panel, metavar=metavar)


Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
WorkspaceFolder = Annotated[
    Path | None,
    typer.Option(
        "--workspace", "-w", metavar="DIR", help="The workspace. Default: this folder, or the only one in it."
    ),
]
EncoderName = Annotated[
    str | None, typer.Option("--encoder", metavar="NAME", help="A model's name or folder. Default: LaBSE.")
]
PoolingName = Annotated[
    Literal["cls", "mean"] | None,
    typer.Option("--pooling", help="Pool the encoder's last layer. Default: its own modules, else mean."),
]
Languages = Annotated[
    tuple[str, str] | None,
    typer.Option("--languages", metavar="DIALECT STANDARD", help="The file's two wiki codes, such as bar de."),
]
AlignerName = Annotated[
    str | None, typer.Option("--model", metavar="NAME", help="The word aligner's name or folder. Default: mBERT.")
]
Jobs = Annotated[int | None, typer.Option("--jobs", "-j", metavar="N", help="Processes. Default: all cores.")]
Cluster = Annotated[str | None, typer.Option("--cluster", metavar="ADDRESS", help="Work on this Dask scheduler.")]
MiningMethod = Literal["hybrid", "spelling", "encoder"]
Side = Literal["dialect", "standard"]
Seed = Annotated[int, typer.Option("--seed", metavar="N", help="The same seed gives the same result.")]

DATA, SYSTEMS, METRICS = "Data", "Systems", "Scoring"
"""Panels of --help."""

Data = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="[DATA]...",
        help="A CODET or AraBench folder, a table, or files with a sentence a line. Default: the workspace's bitext.",
    ),
]
StandardFile = Annotated[
    Path | None, typer.Option("--standard", metavar="FILE", help="Line-parallel with DATA.", rich_help_panel=DATA)
]
ReferenceFile = Annotated[
    Path | None,
    typer.Option("--reference", metavar="FILE", help="Gold translations, line-parallel.", rich_help_panel=DATA),
]
Split = Annotated[
    str | None, typer.Option("--split", metavar="NAME", help="Of AraBench. Default: test.", rich_help_panel=DATA)
]
JudgedOnly = Annotated[
    bool, typer.Option("--judged-only", help="Only mined pairs that were judged right.", rich_help_panel=DATA)
]
Varieties = Annotated[
    list[str] | None,
    typer.Option("--variety", metavar="NAME", help="Only this variety or region; repeatable.", rich_help_panel=DATA),
]
Limit = Annotated[
    int | None, in_panel("--limit", "A seeded sample: N mined pairs, or N sentences a variety.", DATA, "N")
]
TestShare = Annotated[float, in_panel("--test-share", "Of the pages, held out from learning.", DATA, "X")]
To = Annotated[str, typer.Option("--to", metavar="CODE", help="The target language.", rich_help_panel=SYSTEMS)]
SourceLang = Annotated[
    str | None,
    typer.Option(
        "--source-lang", metavar="CODE", help="Told to the model. Default: the standard's.", rich_help_panel=SYSTEMS
    ),
]
Prompt = Annotated[
    str | None,
    typer.Option(help="For T5. Default: 'translate {source} to {target}: '.", rich_help_panel=SYSTEMS),
]
Vocabulary = Annotated[
    list[Path] | None,
    typer.Option("--vocabulary", metavar="FILE", help="Standard words, as a list or running text; repeatable."),
]
