"""`dialex demo`, `dialex report`, `dialex describe` and `dialex export`."""

from pathlib import Path
from typing import Annotated, Literal

import dialex

from .mining import show_finished
from .options import Encoding, Evidence, Groups, Kinds, Level, Side, WorkspaceFolder, argument, flag
from .output import Call, print_dropped, print_next

_SHOWN_IN_DEMO = "Viech"


def demo(
    call: Call,
    workspace: Annotated[Path, flag("--workspace -w DIR", "Where to write.")] = Path("dialex-demo"),
) -> None:
    """Run the whole pipeline on a small bundled sample. Downloads nothing."""
    from dialex.running import demo

    from .articles import show_article

    opening = "The sample is model-written Bavarian and German, not text from Wikipedia.\n\n"
    show_finished(call, demo(workspace, call.progress), opening)
    print_next("export html -o site", workspace, "\nFor a dictionary to browse")
    print_next(f"lookup {_SHOWN_IN_DEMO} --by dialect", workspace, "To look a word up")
    found = dialex.lookup(_SHOWN_IN_DEMO, workspace, by="dialect")
    show_article(found.articles[0], found, has_examples=True)


def report(
    call: Call,
    path: Annotated[Path | None, flag("--output -o FILE", "Default: report.html in the workspace.")] = None,
    quartile_by: Annotated[Side | None, flag("--quartile-by", "Default: as in align.")] = None,
    kinds: Kinds = None,
    evidence: Evidence = None,
    workspace: WorkspaceFolder = None,
) -> None:
    """Write one self-contained page with the figures and a searchable lexicon."""
    page = dialex.write_report(**call.flags)
    call.end_if_json({"report": str(page)})
    print(f"Open {page} in a browser.")


def describe(
    call: Call,
    title: Annotated[str | None, flag("--title TEXT", "Of the dictionary or corpus.")] = None,
    authors: Annotated[list[str] | None, flag("--author NAME", "Repeat it for each, in order.")] = None,
    version: Annotated[str | None, flag("--version TEXT", "Of this edition, such as 1.0.")] = None,
    licence: Annotated[str | None, flag("--licence --license TEXT", "Such as 'CC BY-SA 4.0'.")] = None,
    year: Annotated[str | None, flag("--year YYYY", "Default: that of the first description.")] = None,
    publisher: Annotated[str | None, flag("--publisher NAME", "Who publishes it.")] = None,
    url: Annotated[str | None, flag("--url ADDRESS", "Where it is found, or its DOI's address.")] = None,
    workspace: WorkspaceFolder = None,
) -> None:
    """Set the title, authors, version and licence of every export, and show the citation."""
    stated = dialex.describe(**call.flags)
    call.end_if_json(stated._asdict() | {"citation": stated.citation, "bibtex": stated.bibtex})
    facts = "\n".join(f"{name.capitalize()}: {value}" for name, value in stated.facts)
    blank = "Nothing is described yet. Give --title, --author, --version and --licence."
    print("\n\n".join([facts, stated.citation, stated.bibtex]) if facts else blank)


def export(
    call: Call,
    format: Annotated[
        Literal["moses", "tmx", "jsonl", "fast-align", "dataset", "muse", "xlsx", "tei", "lift", "html", "stardict"],
        argument(
            "Bitext: moses, tmx, jsonl, fast-align or dataset. Lexicon: html, lift, tei, xlsx, stardict or muse.",
            "FORMAT",
        ),
    ],
    path: Annotated[
        Path, flag("--output -o PATH", "The file; for moses, a stem; for html, stardict and dataset, a folder.")
    ],
    kinds: Kinds = None,
    evidence: Evidence = None,
    min_score: Annotated[float | None, flag("--min-score X", "Only entries with this score or more.")] = None,
    min_count: Annotated[int | None, flag("--min-count N", "Only entries with this count or more.")] = None,
    varieties: Annotated[
        list[str] | None, flag("--variety NAME", "Only what this variety or region attests; repeatable.")
    ] = None,
    sources: Annotated[list[str] | None, flag("--source NAME", "Only what this source attests; repeatable.")] = None,
    checked: Annotated[
        bool | None, flag("--checked/--unchecked", "Only entries that a person has checked, or has not.")
    ] = None,
    by: Annotated[
        Side | None, flag("--by", "Whose words head the articles. Default: standard; for html and stardict, dialect.")
    ] = None,
    groups: Groups = None,
    level: Level = None,
    map: Annotated[Path | None, flag("--map GEOJSON", "html: the regions' outlines.")] = None,
    language: Annotated[
        str | None, flag("--language CODE", "html: of its buttons: en, de or ar. Default: the standard's.")
    ] = None,
    judged_only: Annotated[bool, flag("--judged-only", "dataset: only pairs judged right.")] = False,
    dev_share: Annotated[float | None, flag("--dev-share X", "dataset: of the pairs. Default: 0.1.")] = None,
    test_share: Annotated[float | None, flag("--test-share X", "dataset: of the pairs. Default: 0.1.")] = None,
    seed: Annotated[int | None, flag("--seed N", "dataset: of the split. Default: 0.")] = None,
    encoding: Encoding = None,
    workspace: WorkspaceFolder = None,
) -> None:
    """Publish the lexicon as a dictionary, or write it or the bitext in another tool's format."""
    from dialex import exports

    exported = exports.export(**call.flags)
    files = [str(file) for file in exported.files]
    call.end_if_json(vars(exported) | {"files": files})
    if format == "html":
        print(f"Wrote {exported.records:,} entries. Open {path / 'index.html'}, or put the folder on a web host.")
    else:
        print(f"Wrote {exported.records:,} records: {', '.join(files)}")
    for label, sizes in ("split", exported.splits), ("evidence", exported.evidence):
        if sizes:
            print(f"By {label}: " + ", ".join(f"{size:,} {name}" for name, size in sizes.items()))
    print_dropped({"entries" if format in exports.OF_LEXICON else "pairs": exported.dropped})
