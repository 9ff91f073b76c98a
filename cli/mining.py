"""`dialex mine` and `dialex score`."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

import dialex
from dialex.errors import ContactError, InputError

from . import options
from .lexicon import print_lookup, show_aligned
from .options import SOURCE, MiningMethod, WorkspaceFolder, argument, flag
from .output import Call, print_dropped, print_next

if TYPE_CHECKING:
    from dialex.mining.pipeline import Mined
    from dialex.running import Finished

T = TypeVar("T")

_DOWNLOAD, _METHOD = "Download (when no source is named)", "Method"


def mining_flags(
    dialect: Annotated[str, argument("The dialect's wiki code, such as bar or als.")],
    standard: Annotated[str, argument("The standard's wiki code, such as de.")],
    dumps: Annotated[Path | None, flag("--dumps DIR", "Read dump files under DIR.")] = None,
    pages: Annotated[Path | None, flag("--pages FILE", "Read linked plain texts from JSON lines.")] = None,
    texts: Annotated[
        tuple[Path, Path] | None,
        flag("--texts DIALECT STANDARD", "Two texts, in order or not. If parallel line by line, see align."),
    ] = None,
    ordered: Annotated[
        bool | None,
        flag("--ordered/--no-ordered", "Whether the --texts run in step, as a book does. Default: noticed."),
    ] = None,
    limit: Annotated[int | None, flag("--limit N", "Only the first N linked pages.")] = None,
    add: Annotated[bool, flag("--add", "Keep the workspace's sources, and add or update this one.", SOURCE)] = False,
    name: Annotated[str | None, flag("--name NAME", "Default: the wiki's or the file's.", SOURCE)] = None,
    licence: Annotated[str | None, flag("--licence --license", "For the exports.", SOURCE)] = None,
    citation: Annotated[str | None, flag("--citation TEXT", "For the exports.", SOURCE)] = None,
    encoding: options.Encoding = None,
    contact: Annotated[
        str | None, flag("--contact ADDRESS", "Your e-mail or user page, for Wikimedia. Remembered.", _DOWNLOAD)
    ] = None,
    date: Annotated[str | None, flag("--date YYYYMMDD", "Default: the newest finished run.", _DOWNLOAD)] = None,
    full_dump: Annotated[
        bool, flag("--full-dump", "The standard's whole dump, in place of its API.", _DOWNLOAD)
    ] = False,
    mirror: Annotated[str | None, flag("--mirror URL", "Default: dumps.wikimedia.org.", _DOWNLOAD)] = None,
    api: Annotated[str | None, flag("--api URL", "Default: the standard wiki's api.php.", _DOWNLOAD)] = None,
    method: Annotated[
        MiningMethod | None, flag("--method", "Default: hybrid. spelling needs no model.", _METHOD)
    ] = None,
    threshold: Annotated[
        float | None,
        flag("--threshold", "The lowest score kept. Default: 0.5; --paper 0.7; encoder sets its own.", _METHOD),
    ] = None,
    paper: Annotated[bool, flag("--paper", "The recipe of Artemova and Plank (2023).", _METHOD)] = False,
    joins: Annotated[bool, flag("--joins/--no-joins", "Also pair one sentence with two.", _METHOD)] = True,
    int8: Annotated[
        bool | None,
        flag("--int8/--no-int8", "Twice as quick on a CPU, where it is the default but for --paper.", _METHOD),
    ] = None,
    encoder: options.EncoderName = None,
    pooling: options.PoolingName = None,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    workspace: Annotated[Path | None, flag("--workspace -w DIR", "Default: ./<dialect>-<standard>.")] = None,
) -> None:
    """The flags that `mine` and `run` share, named as the library names them."""


def _asking_for_contact(function: Callable[..., T], call: Call) -> T:
    try:
        return function(**call.flags, progress=call.progress)
    except ContactError:
        if not sys.stdin.isatty():
            raise
    question = "Wikimedia asks all who download for a way to reach them. Your e-mail address or user page"
    return function(**call.flags | {"contact": typer.prompt(question, err=True)}, progress=call.progress)


def mine(call: Call) -> None:
    """Mine parallel sentences from linked Wikipedia pages, which it downloads, or from your own texts."""
    mined = _asking_for_contact(dialex.mine, call)
    call.end_if_json({"workspace": str(mined.workspace.path), "name": mined.name, **mined.record})
    show_mined(mined)
    method = " --method spelling" if call.flags.get("method") == "spelling" else ""
    print_next("align --paper" if call.flags["paper"] else f"align{method}", mined.workspace.path)


def run(call: Call, model: options.AlignerName = None) -> None:
    """Mine, align and report. Both steps use the method; the threshold is mining's."""
    finished = _asking_for_contact(dialex.run, call)
    show_finished(call, finished)
    print_lookup(finished.aligned, "Next")


def show_finished(call: Call, finished: "Finished", opening: str = "") -> None:
    steps = {"mine": finished.mined.record, "align": finished.aligned.record}
    call.end_if_json({"workspace": str(finished.mined.workspace.path), **steps, "report": str(finished.report)})
    print(opening, end="")
    show_mined(finished.mined)
    print()
    show_aligned(finished.aligned)
    print(f"\nOpen {finished.report} in a browser.")


def show_mined(mined: "Mined") -> None:
    counts = mined.record["counts"]
    pages = "" if mined.record["source"] == "texts" else f" on {counts['pages']:,} linked pages"
    print(
        f"Kept {counts['pairs']:,} pairs of {counts['dialect_sentences']:,} dialect sentences"
        f"{pages}, in {mined.workspace.path / 'bitext.tsv'}"
    )
    if mined.record["settings"].get("ordered"):
        print("The texts were aligned in order.")
    if "unchanged_pages" in counts:
        print(f"{counts['unchanged_pages']:,} of the pages were unchanged, and were not mined again.")
    if (sources := len(mined.workspace.sources)) > 1:
        print(f"They are the source {mined.name}, one of {sources}. `dialex sources` lists all.")
    if (precision := mined.record["estimated_precision"]) is not None:
        print(f"Estimated precision: {min(precision, 0.999):.1%}. Judges can measure it: see `dialex annotate`.")
    if "embedded" in counts:
        print(f"Embedded {counts['embedded']:,} sentences, {counts['embedded_share']:.1%} of all.")
    print_dropped(mined.record["dropped"])


def score(
    call: Call,
    pairs: Annotated[Path, argument("A table with dialect and standard columns, or `a ||| b` lines.")],
    words: Annotated[bool, flag("--words", "The pairs are words; give the lexicon's score.")] = False,
    method: Annotated[MiningMethod, flag("--method", "encoder gives the cosine.")] = "spelling",
    encoder: options.EncoderName = None,
    pooling: options.PoolingName = None,
    languages: options.Languages = None,
    encoding: options.Encoding = None,
    workspace: WorkspaceFolder = None,
) -> None:
    """Score pairs that you already have. Prints the same rows as TSV, with a score."""
    from dialex.formats.tables.pairs import read_pairs
    from dialex.formats.tables.rows import write_tsv
    from dialex.workspace.folder import Workspace, known_codes

    table = read_pairs(pairs, languages or known_codes(workspace))
    languages = languages or table.languages
    found = Workspace.find_for(workspace, languages)
    if found and workspace is None:
        call.warn(f"Using what was learnt in the workspace {found.path}.")
    if words and (method != "spelling" or encoder or pooling):
        raise InputError("--words uses no encoder. Leave out --method, --encoder and --pooling.")
    if words:
        scores = dialex.score_words(table.pairs, workspace=found)
    else:
        scores = dialex.score_pairs(
            table.pairs,
            workspace=found,
            languages=languages,
            method=method,
            encoder=encoder,
            pooling=pooling,
            progress=call.progress,
        )
    header, rows = table.with_column("score", scores)
    result = {"workspace": found and str(found.path), "rows": [dict(zip(header, row, strict=True)) for row in rows]}
    call.end_if_json(result)
    write_tsv(sys.stdout, header, rows)
