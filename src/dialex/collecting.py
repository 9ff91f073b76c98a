"""`sources`: what a workspace is made of, in figures, and changes to that."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from dialex.errors import InputError, warn
from dialex.formats.arguments import listed, public
from dialex.grouping import grouped
from dialex.progress import Progress, silent
from dialex.results import Result
from dialex.text.collation import Collation, collation_of
from dialex.text.normal import one_line, word_key
from dialex.text.tokens import plain_tokens
from dialex.workspace.attribution import licence_of
from dialex.workspace.collection import Collection
from dialex.workspace.folder import Where, Workspace
from dialex.workspace.manifest import Source, version_of
from dialex.workspace.names import ALIGNMENT_FILES, BITEXT, GIVEN
from dialex.workspace.naming import Credit, checked_name, named
from dialex.workspace.records import Pair, frame_of_rows
from dialex.workspace.settings import carry_settings
from dialex.workspace.unpaired import all_pairs, listed_pairs, untranslated

if TYPE_CHECKING:
    import pandas as pd

_SIDES = ("dialect", "standard")


@dataclass(frozen=True)
class Listing(Result):
    workspace: Workspace
    sources: list[dict[str, Any]]
    total: dict[str, Any]
    replaced: list[dict[str, Any]]

    @property
    def table(self) -> "pd.DataFrame":
        """A row for each source and variety."""
        return frame_of_rows(
            [
                {"source": source["name"], **{key: row[key] for key in ("variety", "pages", "pairs")}}
                | {f"{side}_{name}": value for side in _SIDES for name, value in row[side].items()}
                | {"sentences": row["sentences"], **{f"text_{name}": value for name, value in row["text"].items()}}
                | {"listed": row["listed"]}
                for source in self.sources
                for row in source["varieties"]
            ]
        )


class _Counting:
    def __init__(self) -> None:
        self._tokens: dict[str, list[str]] = {}

    def _of(self, text: str) -> list[str]:
        if text not in self._tokens:
            self._tokens[text] = [word_key(token) for token in plain_tokens(text) if any(map(str.isalnum, token))]
        return self._tokens[text]

    def _size(self, rows: Sequence[Pair], side: str) -> dict[str, Any]:
        texts = [self._of(getattr(row, side)) for row in rows]
        tokens = sum(len(text) * row.repeats for text, row in zip(texts, rows, strict=True))
        mean = round(tokens / _count(rows), 2) if rows else None
        return {"tokens": tokens, "types": len(set[str]().union(*texts)), "mean_length": mean}

    def figures(self, pairs: Sequence[Pair], sentences: Sequence[Pair], listed: Sequence[Pair]) -> dict[str, Any]:
        pages = {(p.source, p.dialect_title) for p in pairs if p.dialect_title}
        figures = {"pages": len(pages), "pairs": _count(pairs)} | {side: self._size(pairs, side) for side in _SIDES}
        text = {"sentences": _count(sentences), "text": self._size(sentences, "dialect")}
        return figures | text | {"listed": _count(listed)}


def _count(rows: Sequence[Pair]) -> int:
    return sum(row.repeats for row in rows)


def _split(tables: Sequence[Sequence[Pair]], column: str, order: Collation) -> defaultdict[str, list[Sequence[Pair]]]:
    """For each value in that column, its rows of each table."""
    groups = [grouped(rows, attrgetter(column)) for rows in tables]
    parts: dict[str, list[Sequence[Pair]]] = {
        name: [group.get(name, []) for group in groups] for name in order.in_order(chain(*groups))
    }
    return defaultdict(lambda: [[] for _ in tables], parts)


def _described(source: Source) -> dict[str, Any]:
    return {
        "name": source["name"],
        "kind": source["kind"],
        "licence": licence_of(source),
        "citation": source["citation"],
    }


def _listing(workspace: Workspace) -> Listing:
    pairs = [pair for pair in all_pairs(workspace) if pair.dialect and pair.standard]
    everything = pairs, untranslated(workspace, workspace.sources, pairs), listed_pairs(workspace, workspace.sources)
    order = collation_of(workspace.standard)
    by_source, counting, rows = _split(everything, "source", order), _Counting(), []
    for source in workspace.sources:
        varieties = _split(own := by_source[source["name"]], "variety", order)
        rows.append(
            _described(source)
            | {"in_bitext": source["in_bitext"], "inputs": source["inputs"]}
            | counting.figures(*own)
            | {"varieties": [{"variety": name} | counting.figures(*some) for name, some in varieties.items()]}
        )
    if strays := len(by_source[""][0]):
        warn(f"{strays:,} rows of {BITEXT} were typed with no source, and count only in the total.")
    replaced = [
        _described(source) | {"version": version_of(source["folder"])} for source in workspace.manifest["replaced"]
    ]
    return Listing(workspace, rows, counting.figures(*everything), replaced)


def _present(name: str, collection: Collection) -> Source:
    if source := named(name, collection.sources):
        return source
    names = ", ".join(source["name"] for source in collection.sources) or "none"
    raise InputError(f"There is no source {name!r}. The sources are: {names}.")


def _replaced(name: str, collection: Collection) -> Source:
    """By its version, or the latest of this name."""
    latest_first = collection.replaced[::-1]
    if source := next((s for s in latest_first if version_of(s["folder"]) == name), None) or named(name, latest_first):
        return source
    raise InputError(f"No source {name!r} was replaced or removed. `dialex sources` lists those that were.")


def _describe(collection: Collection, name: str | None, credit: Credit) -> None:
    if name is None and len(collection.sources) != 1:
        raise InputError("Name the source to change, as in: dialex sources NAME --licence 'CC BY 4.0'")
    changed = (source := collection.sources[0] if name is None else _present(name, collection)).copy()
    if credit.name is not None:
        changed["name"] = checked_name(credit.name)
        if named(changed["name"], collection.sources) not in (None, source):
            raise InputError(f"There is a source {changed['name']} already. Choose another name.")
    changed["licence"] = source["licence"] if credit.licence is None else one_line(credit.licence)
    changed["citation"] = source["citation"] if credit.citation is None else one_line(credit.citation)
    collection.change(source, changed)


def _sums(workspace: Workspace) -> dict[str, object]:
    """Of all that a lexicon of each table is made from."""
    written, settings = workspace.manifest["written"], workspace.settings("align")
    return {table: (written.get(table), workspace.unpaired_stamp(table, settings)) for table in (BITEXT, GIVEN)}


def _table_to_align(workspace: Workspace, before: Sequence[Source], sums: Mapping[str, object]) -> str | None:
    """The one that the lexicon is to be made of now; None if it has not changed."""
    workspace.left_out()  # It brings the tables up to date.
    changed = {table for table, now in _sums(workspace).items() if now != sums[table]}
    has_apart = any(not source["in_bitext"] for source in workspace.sources)
    if not workspace.settings("align") or not changed or (before and not workspace.has("align")):
        return None
    if GIVEN in changed and has_apart:
        return GIVEN
    aligned = workspace.aligned_table
    return BITEXT if (aligned == BITEXT and BITEXT in changed) or (aligned == GIVEN and not has_apart) else None


def _apply(workspace: Workspace, collection: Collection, align: bool, progress: Progress) -> None:
    before, sums = workspace.sources, _sums(workspace)
    collection.stage()
    collection.warn_of_repeats(
        [one for one in collection.sources if one["folder"] not in {s["folder"] for s in before}]
    )
    table = _table_to_align(workspace, before, sums)
    if table:
        carry_settings(workspace)
    if table == BITEXT and not any(source["in_bitext"] for source in collection.sources) and not workspace.pairs():
        workspace.stage_step("align", None, dict.fromkeys(ALIGNMENT_FILES))
    elif table and align:
        from dialex.lexicon.pipeline import align_again

        align_again(workspace, table, progress)
    elif table:
        warn("The lexicon is not made from these sources yet. Run `dialex align`.")
    workspace.save()


@public
def sources(
    workspace: Where = None,
    name: str | None = None,
    *,
    rename: str | None = None,
    licence: str | None = None,
    citation: str | None = None,
    remove: str | Sequence[str] = (),
    restore: str | Sequence[str] = (),
    forget: str | Sequence[str] = (),
    align: bool = True,
    progress: Progress = silent,
) -> Listing:
    """List the sources, after any changes. `rename`, `licence` and `citation` are for the source `name`.

    Where pairs, text or word lists change, the lexicon is made again with its settings, unless `align` is off.
    """
    found, credit = Workspace.find(workspace), Credit(rename, licence, citation)
    if credit != Credit() or remove or restore or forget:
        with found.locked():
            collection = Collection(found)
            if credit != Credit():
                _describe(collection, name, credit)
            for wanted in listed(remove):
                collection.retire(_present(wanted, collection))
            for wanted in listed(restore):
                collection.restore(_replaced(wanted, collection))
            for wanted in listed(forget):
                collection.forget(_replaced(wanted, collection))
            _apply(found, collection, align, progress)
            collection.tell_what_went("removed" if remove else "replaced")
    listing = _listing(found)
    if name is None or credit != Credit():
        return listing
    own = _present(name, Collection(found))["name"]
    return Listing(found, [source for source in listing.sources if source["name"] == own], listing.total, [])
