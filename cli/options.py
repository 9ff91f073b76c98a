"""Flags that mean the same in every command."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer


def flag(usage: str, help: str, panel: str | None = None, **bounds: Any) -> Any:
    """`usage` has its names and what stands for its value, as in `--output -o FILE`. `panel` is a heading of --help."""
    names = [word for word in usage.split() if word.startswith("-")]
    metavar = " ".join(usage.split()[len(names) :]) or None
    return typer.Option(*names, help=help, metavar=metavar, rich_help_panel=panel, **bounds)


def argument(help: str, metavar: str | None = None) -> Any:
    return typer.Argument(help=help, metavar=metavar)


WorkspaceFolder = Annotated[
    Path | None, flag("--workspace -w DIR", "The workspace. Default: this folder, or the only one in it.")
]
EncoderName = Annotated[str | None, flag("--encoder NAME", "A model's name or folder. Default: LaBSE.")]
PoolingName = Annotated[
    Literal["cls", "mean"] | None,
    flag("--pooling", "Pool the encoder's last layer. Default: its own modules, else mean."),
]
Languages = Annotated[
    tuple[str, str] | None, flag("--languages DIALECT STANDARD", "The file's two wiki codes, such as bar de.")
]
AlignerName = Annotated[str | None, flag("--model NAME", "The word aligner's name or folder. Default: mBERT.")]
Jobs = Annotated[int | None, flag("--jobs -j N", "Processes. Default: all cores.")]
Cluster = Annotated[str | None, flag("--cluster ADDRESS", "Work on this Dask scheduler.")]
Tagger = Annotated[str | None, flag("--tagger NAME", "A spaCy pipeline for the standard, or its folder.")]
Encoding = Annotated[str | None, flag("--encoding NAME", "Of files that are not UTF-8. Default: detected.")]
MiningMethod = Literal["hybrid", "spelling", "encoder"]
Side = Literal["dialect", "standard"]
Kinds = Annotated[
    list[str] | None,
    flag(
        "--kind KIND",
        "Only entries of these kinds: word, sound, spelling, form, paraphrase, name. Repeat it, or use commas.",
    ),
]
Evidence = Annotated[
    list[str] | None,
    flag("--evidence NAME", "Only entries that are linked, inferred or listed. Repeat it, or use commas."),
]
By = Annotated[Side, flag("--by", "Whose words head the articles.")]
Groups = Annotated[Path | None, flag("--groups TABLE", "Puts varieties into regions: variety, group.")]
Level = Annotated[
    str | None, flag("--level COLUMN", "The sources' column of regions, or variety. Default: region, canton, ...")
]
Seed = Annotated[int, flag("--seed N", "The same seed gives the same result.")]

DATA, SYSTEMS, METRICS, SOURCE = "Data", "Systems", "Scoring", "Source"
"""Panels of --help."""

Data = Annotated[
    list[Path] | None,
    argument(
        "A CODET, AraBench or exported folder, a table, or files of sentences. Default: the workspace's bitext.",
        "[DATA]...",
    ),
]
StandardFile = Annotated[Path | None, flag("--standard FILE", "Line-parallel with DATA.", DATA)]
Split = Annotated[str | None, flag("--split NAME", "Of AraBench or an exported data set. Default: test.", DATA)]
Prompt = Annotated[str | None, flag("--prompt", "For T5. Default: 'translate {source} to {target}: '.", SYSTEMS)]
Vocabulary = Annotated[
    list[Path] | None, flag("--vocabulary FILE", "Standard words, as a list or running text; repeatable.")
]


def data_flags(
    data: Data = None,
    standard: StandardFile = None,
    references: Annotated[
        list[Path] | None, flag("--reference FILE", "Gold translations, line-parallel; repeatable.", DATA)
    ] = None,
    split: Split = None,
    judged_only: Annotated[bool, flag("--judged-only", "Only mined pairs that were judged right.", DATA)] = False,
    varieties: Annotated[
        list[str] | None, flag("--variety NAME", "Only this variety or region; repeatable.", DATA)
    ] = None,
    limit: Annotated[
        int | None, flag("--limit N", "A seeded sample: N mined pairs, or N sentences a variety.", DATA)
    ] = None,
    test_share: Annotated[float, flag("--test-share X", "Of the pages, held out from learning.", DATA)] = 0.2,
    to: Annotated[str, flag("--to CODE", "The target language.", SYSTEMS)] = "en",
    source_lang: Annotated[
        str | None, flag("--source-lang CODE", "Told to the model. Default: the standard's.", SYSTEMS)
    ] = None,
    seed: Seed = 0,
    encoding: Encoding = None,
    workspace: WorkspaceFolder = None,
) -> None:
    """The flags that `evaluate` and `adapt` share, named as the library names them."""
