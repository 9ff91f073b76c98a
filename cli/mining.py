"""`dialex mine` and `dialex score`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .options import EncoderName, Json, Languages, MiningMethod, PoolingName, WorkspaceFolder
from .output import print_dropped, print_next, running

if TYPE_CHECKING:
    from dialex.mining.pipeline import Mined


def mine(
    dialect: Annotated[str, typer.Argument(help="The dialect's wiki code, such as bar or als.")],
    standard: Annotated[str, typer.Argument(help="The standard's wiki code, such as de.")],
    dumps: Annotated[Path | None, typer.Option(metavar="DIR", help="Read dump files under DIR.")] = None,
    pages: Annotated[Path | None, typer.Option(metavar="FILE", help="Read linked plain texts from JSON lines.")] = None,
    texts: Annotated[
        tuple[Path, Path] | None,
        typer.Option(metavar="DIALECT STANDARD", help="Read two unlinked files, a sentence a line."),
    ] = None,
    method: Annotated[MiningMethod | None, typer.Option(help="Default: hybrid. spelling needs no model.")] = None,
    encoder: EncoderName = None,
    pooling: PoolingName = None,
    threshold: Annotated[
        float | None, typer.Option(help="The lowest score kept. Default: 0.5; encoder 0.53; --paper 0.7.")
    ] = None,
    paper: Annotated[bool, typer.Option("--paper", help="The recipe of Artemova and Plank (2023).")] = False,
    limit: Annotated[int | None, typer.Option(metavar="N", help="Only the first N linked pages.")] = None,
    workspace: Annotated[
        Path | None, typer.Option("--workspace", "-w", metavar="DIR", help="Default: ./<dialect>-<standard>.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Mine parallel sentences from linked pages."""
    from dialex.mining import pipeline

    with running(as_json) as output:
        mined = pipeline.mine(
            dialect,
            standard,
            dumps=dumps,
            pages=pages,
            texts=texts,
            workspace=workspace,
            method=method,
            encoder=encoder,
            pooling=pooling,
            threshold=threshold,
            paper=paper,
            limit=limit,
            progress=output.progress,
        )

        def show() -> None:
            show_mined(mined)
            print_next("align --paper" if paper else "align", mined.workspace.path)

        output.finish({"workspace": str(mined.workspace.path), **mined.record}, show)


def show_mined(mined: "Mined") -> None:
    counts = mined.record["counts"]
    print(
        f"Kept {counts['pairs']:,} pairs of {counts['dialect_sentences']:,} dialect sentences "
        f"on {counts['pages']:,} linked pages, in {mined.workspace.path / 'bitext.tsv'}"
    )
    if "embedded" in counts:
        print(f"Embedded {counts['embedded']:,} sentences, {counts['embedded_share']:.1%} of all.")
    print_dropped(mined.record["dropped"])


def score(
    pairs: Annotated[Path, typer.Argument(help="A table with dialect and standard columns, or `a ||| b` lines.")],
    words: Annotated[bool, typer.Option("--words", help="The pairs are words; give the lexicon's score.")] = False,
    method: Annotated[MiningMethod, typer.Option(help="encoder gives the cosine.")] = "spelling",
    encoder: EncoderName = None,
    pooling: PoolingName = None,
    languages: Languages = None,
    workspace: WorkspaceFolder = None,
    as_json: Json = False,
) -> None:
    """Score pairs that you already have. Prints the same rows as TSV, with a score."""
    import dialex
    from dialex.errors import InputError
    from dialex.pairs import read_pairs
    from dialex.tables import write_tsv
    from dialex.workspace import Workspace

    with running(as_json) as output:
        table = read_pairs(pairs)
        found = Workspace.find_for(workspace, languages or table.languages)
        if found and workspace is None:
            output.warn(f"Using what was learnt in the workspace {found.path}.")
        if words and (method != "spelling" or encoder or pooling):
            raise InputError("--words uses no encoder. Leave out --method, --encoder and --pooling.")
        if words:
            scores = dialex.score_words(table.pairs, workspace=found)
        else:
            scores = dialex.score_pairs(
                table.pairs,
                workspace=found,
                languages=languages or table.languages,
                method=method,
                encoder=encoder,
                pooling=pooling,
                progress=output.progress,
            )
        header, rows = table.with_column("score", scores)
        result = {"workspace": found and str(found.path), "rows": [dict(zip(header, row, strict=True)) for row in rows]}
        output.finish(result, lambda: write_tsv(sys.stdout, header, rows))
