"""Flags that mean the same in every command."""

from pathlib import Path
from typing import Annotated, Literal

import typer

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
MiningMethod = Literal["hybrid", "spelling", "encoder"]
Side = Literal["dialect", "standard"]
