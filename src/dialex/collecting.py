"""`sources`: what a workspace is made of, in figures, and changes to that."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from dialex.errors import InputError, warn
from dialex.formats.arguments import listed, public
from dialex.grouping import grouped
from dialex.progress import Progress, silent
from dialex.text.normal import one_line, word_key
from dialex.text.tokens import plain_tokens
from dialex.workspace.attribution import licence_of
from dialex.workspace.collection import Collection
from dialex.workspace.folder import Where, Workspace
from dialex.workspace.manifest import Source, table_of, version_of
from dialex.workspace.names import ALIGNMENT_FILES, BITEXT, GIVEN
from dialex.workspace.naming import Credit, checked_name, named
from dialex.workspace.records import Pair, frame_of_rows
from dialex.workspace.settings import carry_settings

if TYPE_CHECKING:
    import pandas as pd

_SIDES = ("dialect", "standard")


@dataclass(frozen=True)
class Listing:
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

    def figures(self, pairs: Sequence[Pair]) -> dict[str, Any]:
        count = sum(pair.repeats for pair in pairs)
        pages = {(p.source, p.dialect_title) for p in pairs if p.dialect_title}
        figures: dict[str, Any] = {"pages": len(pages), "pairs": count}
        for side in _SIDES:
            texts = [self._of(getattr(pair, side)) for pair in pairs]
            tokens = sum(len(text) * pair.repeats for text, pair in zip(texts, pairs, strict=True))
            mean = round(tokens / count, 2) if count else None
            figures[side] = {"tokens": tokens, "types": len(set[str]().union(*texts)), "mean_length": mean}
        return figures


def _described(source: Source) -> dict[str, Any]:
    return {
        "name": source["name"],
        "kind": source["kind"],
        "licence": licence_of(source),
        "citation": source["citation"],
    }


def _listing(workspace: Workspace) -> Listing:
    tables = {BITEXT, *map(table_of, workspace.sources)}
    pairs = [pair for table in sorted(tables) for pair in workspace.pairs(table) if pair.dialect and pair.standard]
    by_source, counting, rows = grouped(pairs, lambda pair: pair.source), _Counting(), []
    for source in workspace.sources:
        varieties = grouped(own := by_source.pop(source["name"], []), lambda pair: pair.variety)
        rows.append(
            _described(source)
            | {"in_bitext": source["in_bitext"], "inputs": source["inputs"]}
            | counting.figures(own)
            | {"varieties": [{"variety": name} | counting.figures(some) for name, some in sorted(varieties.items())]}
        )
    if strays := sum(map(len, by_source.values())):
        warn(f"{strays:,} rows of {BITEXT} were typed with no source, and count only in the total.")
    replaced = [
        _described(source) | {"version": version_of(source["folder"])} for source in workspace.manifest["replaced"]
    ]
    return Listing(workspace, rows, counting.figures(pairs), replaced)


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


def _table_to_align(workspace: Workspace, before: Sequence[Source], sums: Mapping[str, str | None]) -> str | None:
    """The one that the lexicon is to be made of now; None if it has not changed."""
    changed = {name for name, known in sums.items() if workspace.checksum(name) != known}
    has_apart = any(not source["in_bitext"] for source in workspace.sources)
    if not workspace.settings("align") or not changed or (before and not workspace.has("align")):
        return None
    if GIVEN in changed and has_apart:
        return GIVEN
    aligned = workspace.manifest["steps"].get("align", {}).get("bitext", BITEXT)
    return BITEXT if (aligned == BITEXT and BITEXT in changed) or (aligned == GIVEN and not has_apart) else None


def _apply(workspace: Workspace, collection: Collection, align: bool, progress: Progress) -> None:
    before, sums = workspace.sources, {name: workspace.manifest["written"].get(name) for name in (BITEXT, GIVEN)}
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

    Where the pairs change, the lexicon is made again with the settings that it had, unless `align` is off.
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
