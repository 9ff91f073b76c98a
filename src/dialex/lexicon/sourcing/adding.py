"""Which sources `align` works on, in which workspace, and what becomes of the workspace's others."""

from collections.abc import Sequence
from itertools import repeat
from pathlib import Path
from typing import TypeAlias

from dialex.errors import InputError, warn
from dialex.formats.arguments import listed
from dialex.formats.reading.lines import unpacked_name
from dialex.formats.writing.files import tsv
from dialex.lexicon.sourcing.given import Given
from dialex.text.languages import UNKNOWN, code_named, language
from dialex.text.normal import clean
from dialex.workspace.collection import Collection
from dialex.workspace.folder import DEMO, Where, Workspace
from dialex.workspace.manifest import LIST_KIND, PAIRS_KIND, ROWS_OF_KIND, Source, table_of
from dialex.workspace.names import BITEXT, GIVEN
from dialex.workspace.naming import Credit, source_for
from dialex.workspace.records import pair_table

Values: TypeAlias = str | Sequence[str | None]
"""One for all sources, or one for each."""


def workspace_for(
    given: Sequence[Given], first: Path, named: Where, codes: tuple[str, str] | None, avoids_demo: bool
) -> Workspace:
    """Made if need be. Its languages come from the flag, a table's header or a name such as `bar-de`."""
    if len(headers := {one.languages: one.path for one in given if one.languages}) > 1 and not codes:
        raise InputError(f"The headers of {' and '.join(map(str, headers.values()))} name different languages.")
    headed = next(iter(headers), None)
    if codes and headed and headed != tuple(language(code).code for code in codes):
        warn(
            f"The header names {'-'.join(headed)}, but the pairs are taken for {'-'.join(codes)}, as --languages says."
        )
    is_named, codes = codes or (headed and all(map(code_named, headed))), codes or headed
    found = Workspace(named) if named is not None else Workspace.find_for(None, codes)
    if found and avoids_demo and named is None and found.path == DEMO:
        found = None
    stem = unpacked_name(first.resolve()).stem
    name = "-".join(language(code).code for code in codes) if codes and is_named else f"{stem}-lexicon"
    workspace = found or Workspace(name)
    dialect, _, standard = workspace.path.resolve().name.rpartition("-")
    if not codes and workspace.dialect.code == UNKNOWN and code_named(dialect) and code_named(standard):
        codes = code_named(dialect) or UNKNOWN, code_named(standard) or UNKNOWN
    if codes:
        workspace.set_languages(language(codes[0]), language(codes[1]))
    return workspace


def one_each(flag: str, given: Values, count: int, what: str = "sources") -> list[str | None]:
    """One value holds for all, unless it is a name."""
    values: list[str | None] = listed(given)
    if len(values) not in (0, count) and (len(values) > 1 or flag == "name" or not count):
        remedy = "Give one for each, in order." if count else "To change a source, see `dialex sources`."
        raise InputError(f"There are {count} new {what} and {len(values)} --{flag}. {remedy}")
    return values * (count // len(values)) if values else [None] * count


def credits_for(count: int, *flags: Values) -> list[Credit]:
    """`flags` are the names, the licences and the citations."""
    return list(map(Credit, *map(one_each, Credit._fields, flags, repeat(count))))


def sources_of(workspace: Workspace, table: str) -> list[Source]:
    return [source for source in workspace.sources if table_of(source) == table]


def are_lists(given: Sequence[Given]) -> bool:
    """Word lists that come alone join whatever the workspace has."""
    return {one.kind for one in given} == {LIST_KIND}


def table_for(workspace: Workspace, given: Sequence[Given], add: bool) -> str:
    """Without `add`, neither a mined bitext is overwritten, nor the user's own file of that name."""
    own = {(workspace.path / name).resolve(): name for name in (BITEXT, GIVEN)}
    inputs = {own[path]: one.path for one in given if (path := one.path.resolve()) in own}
    table = GIVEN if given and not add and (workspace.has("mine") or BITEXT in inputs) else BITEXT
    if are_lists(given):
        table = workspace.aligned_table if sources_of(workspace, workspace.aligned_table) else BITEXT
    if table in inputs:
        raise InputError(f"align writes {inputs[table]} itself. Give it a copy under another name.")
    return table


def _put(collection: Collection, source: Source, given: Given, variety: str) -> None:
    if given.kind == PAIRS_KIND:
        return collection.put(source, given.pairs, {})
    source.update({"variety": variety, "dropped": dict(given.dropped)})
    rows = [row._replace(variety=row.variety or variety) for row in given.pairs] if variety else given.pairs
    collection.put(source, [], {ROWS_OF_KIND[given.kind]: tsv(*pair_table(rows))})


def stage_given(
    workspace: Workspace, given: Sequence[Given], credits: Sequence[Credit], varieties: Values, table: str, add: bool
) -> Collection:
    """`varieties` are those of the texts and word lists, which come last."""
    collection, new = Collection(workspace), list[Source]()
    named = one_each("variety", varieties, sum(one.kind != PAIRS_KIND for one in given), "texts and word lists")
    named = [None] * (len(given) - len(named)) + named
    touches = (lambda source: source["kind"] == LIST_KIND and not add) if are_lists(given) else bool
    versions = collection.make_room(table == BITEXT, add, touches)
    for one, credit, variety in zip(given, credits, named, strict=True):
        source, earlier = source_for(one.as_input(workspace), credit, workspace.path, versions, collection.sources)
        versions = [version for version in versions if version["name"].casefold() != source["name"].casefold()]
        kept = earlier.get("variety", "") if earlier else ""
        new.append(source | {"in_bitext": table == BITEXT})
        _put(collection, new[-1], one, kept if variety is None else clean(variety))
    collection.stage()
    collection.warn_of_repeats(new)
    return collection
