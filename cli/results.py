"""`dialex demo`, `dialex report` and `dialex export`."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from .looking_up import show_found
from .mining import record_of, show_finished
from .options import By, Json, Kinds, Side, WorkspaceFolder
from .output import print_dropped, print_next, running


def demo(
    workspace: Annotated[Path, typer.Option("--workspace", "-w", metavar="DIR", help="Where to write.")] = Path(
        "dialex-demo"
    ),
    as_json: Json = False,
) -> None:
    """Run the whole pipeline on a small bundled sample. Downloads nothing."""
    from dialex import lookup, run, sample

    with running(as_json) as output:
        sample.check_free_for_demo(workspace)
        source = sample.sample_dumps()
        finished = run(
            sample.DIALECT,
            sample.STANDARD,
            dumps=source,
            workspace=workspace,
            method="spelling",
            progress=output.progress,
        )

        def show() -> None:
            print("The sample is model-written Bavarian and German, not text from Wikipedia.\n")
            show_finished(finished)
            show_found("Jahr", lookup("Jahr", workspace))
            print_next("lookup Erdäpfe", workspace)

        output.finish(record_of(finished), show)


def report(
    path: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Default: report.html in the workspace.")
    ] = None,
    quartile_by: Annotated[Side | None, typer.Option(help="Default: as in align.")] = None,
    kinds: Kinds = None,
    workspace: WorkspaceFolder = None,
    as_json: Json = False,
) -> None:
    """Write one self-contained page with the figures and a searchable lexicon."""
    from dialex.report.page import write_report

    with running(as_json) as output:
        page = write_report(workspace, path, quartile_by=quartile_by, kinds=kinds or ())
        output.finish({"report": str(page)}, lambda: print(f"Open {page} in a browser."))


def export(
    format: Annotated[
        Literal["moses", "tmx", "jsonl", "fast-align", "muse", "xlsx", "tei", "dataset"],
        typer.Argument(
            metavar="FORMAT",
            help="The bitext as moses, tmx, jsonl, fast-align or dataset; the lexicon as muse, xlsx or tei.",
        ),
    ],
    path: Annotated[
        Path,
        typer.Option(
            "--output", "-o", metavar="PATH", help="The file; for moses, the two files' stem; for dataset, a folder."
        ),
    ],
    kinds: Kinds = None,
    by: By = "standard",
    judged_only: Annotated[bool, typer.Option("--judged-only", help="dataset: only pairs judged right.")] = False,
    dev_share: Annotated[float | None, typer.Option(metavar="X", help="dataset: of the pairs. Default: 0.1.")] = None,
    test_share: Annotated[float | None, typer.Option(metavar="X", help="dataset: of the pairs. Default: 0.1.")] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="dataset: of the split. Default: 0.")] = None,
    workspace: WorkspaceFolder = None,
    as_json: Json = False,
) -> None:
    """Write the bitext or the lexicon in another tool's format."""
    from dialex import exports

    with running(as_json) as output:
        splitting: dict[str, Any] = {"dev_share": dev_share, "test_share": test_share, "seed": seed}
        exported = exports.export(
            format, path, workspace, kinds=kinds or (), by=by, judged_only=judged_only, **splitting
        )
        files = [str(file) for file in exported.files]

        def show() -> None:
            print(f"Wrote {exported.records:,} records: {', '.join(files)}")
            for name, size in exported.splits.items():
                print(f"{name}: {size:,}")
            print_dropped({"entries" if kinds else "pairs": exported.dropped})

        counts = {"records": exported.records, "dropped": exported.dropped, "splits": exported.splits}
        output.finish({"files": files, **counts}, show)
