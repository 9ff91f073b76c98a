"""Which pairs `align` works on, in which workspace, and what becomes of the workspace's sources."""

from collections.abc import Sequence

from dialex.errors import InputError, warn
from dialex.formats.reading import unpacked_name
from dialex.lexicon.sourcing.given import Given
from dialex.text.languages import UNKNOWN, code_named, language
from dialex.workspace.collection import Collection
from dialex.workspace.folder import Where, Workspace
from dialex.workspace.manifest import Source, table_of
from dialex.workspace.names import BITEXT, GIVEN
from dialex.workspace.naming import Credit, source_for


def workspace_for(given: Sequence[Given], named: Where, codes: tuple[str, str] | None) -> Workspace:
    """Made if need be. Its languages come from the flag, a table's header or a name such as `bar-de`."""
    headed = next((one.languages for one in given if one.languages), None)
    if codes and headed and headed != tuple(language(code).code for code in codes):
        warn(
            f"The header names {'-'.join(headed)}, but the pairs are taken for {'-'.join(codes)}, as --languages says."
        )
    is_named, codes = codes or (headed and all(map(code_named, headed))), codes or headed
    found = Workspace(named) if named is not None else Workspace.find_for(None, codes)
    stem = unpacked_name(given[0].path.resolve()).stem
    name = "-".join(language(code).code for code in codes) if codes and is_named else f"{stem}-lexicon"
    workspace = found or Workspace(name)
    dialect, _, standard = workspace.path.resolve().name.rpartition("-")
    if not codes and workspace.dialect.code == UNKNOWN and code_named(dialect) and code_named(standard):
        codes = code_named(dialect) or UNKNOWN, code_named(standard) or UNKNOWN
    if codes:
        workspace.set_languages(language(codes[0]), language(codes[1]))
    return workspace


def credits_for(count: int, *flags: str | Sequence[str]) -> list[Credit]:
    """`flags` are the names, the licences and the citations. One licence or citation holds for all."""
    columns: list[Sequence[str | None]] = []
    for field, given in zip(Credit._fields, flags, strict=True):
        values = [given] if isinstance(given, str) else list(given)
        if len(values) not in (0, count) and (len(values) > 1 or field == "name" or not count):
            remedy = "Give one for each --bitext, in order." if count else "To change a source, see `dialex sources`."
            raise InputError(f"There are {count} new sources and {len(values)} --{field}. {remedy}")
        columns.append(values * (count // len(values)) if values else [None] * count)
    return list(map(Credit, *columns))


def sources_of(workspace: Workspace, table: str) -> list[Source]:
    return [source for source in workspace.sources if table_of(source) == table]


def table_for(workspace: Workspace, given: Sequence[Given], add: bool) -> str:
    """Without `add`, neither a mined bitext is overwritten, nor the user's own file of that name."""
    own = {(workspace.path / name).resolve(): name for name in (BITEXT, GIVEN)}
    inputs = {own[path]: one.path for one in given if (path := one.path.resolve()) in own}
    table = GIVEN if not add and (workspace.has("mine") or BITEXT in inputs) else BITEXT
    if table in inputs:
        raise InputError(f"align writes {inputs[table]} itself. Give --bitext a copy under another name.")
    return table


def stage_given(
    workspace: Workspace, given: Sequence[Given], credits: Sequence[Credit], table: str, add: bool
) -> Collection:
    collection, new = Collection(workspace), list[Source]()
    versions = collection.make_room(table == BITEXT, add)
    for one, credit in zip(given, credits, strict=True):
        source, _ = source_for(one.as_input(workspace), credit, workspace.path, versions, collection.sources)
        versions = [version for version in versions if version["name"].casefold() != source["name"].casefold()]
        collection.put(source := source | {"in_bitext": table == BITEXT}, one.pairs)
        new.append(source)
    collection.stage()
    collection.warn_of_repeats(new)
    return collection
