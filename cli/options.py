"""Flags that mean the same in every command."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer


def in_panel(name: str, help: str, panel: str, metavar: str | None = None) -> Any:
    """A flag under a heading of its own in --help."""
    return typer.Option(name, help=help, rich_help_panel=panel, metavar=metavar)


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
Encoding = Annotated[
    str | None,
    typer.Option("--encoding", metavar="NAME", help="Of files that are not UTF-8. Default: detected."),
]
MiningMethod = Literal["hybrid", "spelling", "encoder"]
Side = Literal["dialect", "standard"]
Kinds = Annotated[
    list[str] | None,
    typer.Option(
        "--kind",
        metavar="KIND",
        help="Only entries of these kinds: word, sound, spelling, form, paraphrase, name. Repeat it, or use commas.",
    ),
]
By = Annotated[Side, typer.Option("--by", help="Whose words head the articles.")]
Groups = Annotated[Path | None, typer.Option(metavar="TABLE", help="Puts varieties into regions: variety, group.")]
Level = Annotated[
    str | None,
    typer.Option(metavar="COLUMN", help="The sources' column of regions, or variety. Default: region, canton, ..."),
]
Seed = Annotated[int, typer.Option("--seed", metavar="N", help="The same seed gives the same result.")]

DATA, SYSTEMS, METRICS, SOURCE = "Data", "Systems", "Scoring", "Source"
"""Panels of --help."""

Data = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="[DATA]...",
        help="A CODET, AraBench or exported folder, a table, or files of sentences. Default: the workspace's bitext.",
    ),
]
StandardFile = Annotated[
    Path | None, typer.Option("--standard", metavar="FILE", help="Line-parallel with DATA.", rich_help_panel=DATA)
]
Split = Annotated[
    str | None,
    typer.Option(
        "--split", metavar="NAME", help="Of AraBench or an exported data set. Default: test.", rich_help_panel=DATA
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


def data_flags(
    data: Data = None,
    standard: StandardFile = None,
    references: Annotated[
        list[Path] | None, in_panel("--reference", "Gold translations, line-parallel; repeatable.", DATA, "FILE")
    ] = None,
    split: Split = None,
    judged_only: Annotated[bool, in_panel("--judged-only", "Only mined pairs that were judged right.", DATA)] = False,
    varieties: Annotated[
        list[str] | None, in_panel("--variety", "Only this variety or region; repeatable.", DATA, "NAME")
    ] = None,
    limit: Annotated[
        int | None, in_panel("--limit", "A seeded sample: N mined pairs, or N sentences a variety.", DATA, "N")
    ] = None,
    test_share: Annotated[float, in_panel("--test-share", "Of the pages, held out from learning.", DATA, "X")] = 0.2,
    to: Annotated[str, in_panel("--to", "The target language.", SYSTEMS, "CODE")] = "en",
    source_lang: Annotated[
        str | None, in_panel("--source-lang", "Told to the model. Default: the standard's.", SYSTEMS, "CODE")
    ] = None,
    seed: Seed = 0,
    encoding: Encoding = None,
    workspace: WorkspaceFolder = None,
) -> None:
    """The flags that `evaluate` and `adapt` share, named as the library names them."""
