"""`dialex sources`."""

from typing import TYPE_CHECKING, Annotated, Any

import dialex

from .options import WorkspaceFolder, argument, flag
from .output import Call, print_table

if TYPE_CHECKING:
    from dialex.collecting import Listing

_MOST_VARIETIES = 12


def sources(
    call: Call,
    name: Annotated[str | None, argument("The source to change, or to show with all varieties.")] = None,
    rename: Annotated[str | None, flag("--rename NEW", "Its new name.")] = None,
    licence: Annotated[str | None, flag("--licence --license", "Its licence.")] = None,
    citation: Annotated[str | None, flag("--citation", "How to cite it.")] = None,
    remove: Annotated[list[str] | None, flag("--remove NAME", "Take it out; it can be restored.")] = None,
    restore: Annotated[list[str] | None, flag("--restore NAME", "Bring a replaced one back.")] = None,
    forget: Annotated[list[str] | None, flag("--forget NAME", "Delete a replaced one for good.")] = None,
    align: Annotated[bool, flag("--align/--no-align", "Make the lexicon again if its sources change.")] = True,
    workspace: WorkspaceFolder = None,
) -> None:
    """List the workspace's sources with their sizes; describe, remove or restore one."""
    listing = dialex.sources(**call.flags, progress=call.progress)
    call.end_if_json(vars(listing) | {"workspace": str(listing.workspace.path)})
    unpaired = _labelled(listing, ("sentences", "listed"), bool(name))
    if (paired := _labelled(listing, ("pairs",), bool(name))) or not unpaired:
        sides = [heading for side in ("Dialect", "Standard") for heading in (f"{side} tokens", "Types", "Mean length")]
        print_table(["Source", "Pages", "Pairs", *sides], [_pairs_row(*row) for row in paired], decimals=1)
    if unpaired:
        rows = [[label, row["sentences"], *row["text"].values(), row["listed"] or None] for label, row in unpaired]
        header = ["Source", "Untranslated sentences", "Tokens", "Types", "Mean length", "Listed pairs"]
        print_table(header, rows, decimals=1)
    print()
    for source in listing.sources:
        facts = [f"licence {source['licence'] or 'not stated'}", source["citation"]]
        facts += [] if source["in_bitext"] else ["aligned on its own, and not in the bitext"]
        print(f"{source['name']}: {'; '.join(filter(None, facts))}")
    if not name and any(len(source["varieties"]) > _MOST_VARIETIES for source in listing.sources):
        print("\n`dialex sources NAME` shows all of a source's varieties.")
    if listing.replaced:
        print(f"\nReplaced, and kept for --restore: {', '.join(source['version'] for source in listing.replaced)}")


def _labelled(listing: "Listing", keys: tuple[str, ...], all_varieties: bool) -> list[tuple[str, dict[str, Any]]]:
    """The sources and varieties that have any of these."""
    rows, having = [], [source for source in listing.sources if any(map(source.get, keys))]
    for source in having:
        varieties = [row for row in source["varieties"] if any(map(row.get, keys))]
        if len(varieties) > _MOST_VARIETIES and not all_varieties:
            rows.append((f"{source['name']} ({len(varieties):,} varieties)", source))
        else:
            rows.append((source["name"], source))
            if any(row["variety"] for row in varieties):
                rows += [(f"· {row['variety'] or 'unmarked'}", row) for row in varieties]
    return rows + [("All", listing.total)] * (len(having) > 1)


def _pairs_row(label: str, figures: dict[str, Any]) -> list[object]:
    sides = (value for side in ("dialect", "standard") for value in figures[side].values())
    return [label, figures["pages"] or None, figures["pairs"], *sides]
