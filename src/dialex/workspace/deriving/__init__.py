"""From a workspace's originals to all its other files, and from edits in those back to the originals."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from dialex.errors import DialexError, unheard, warn
from dialex.formats.writing.files import Writer, as_json, checksum_if_any, copy_of
from dialex.text.normal import digest
from dialex.workspace.deriving import bitext, row_edits
from dialex.workspace.folder import Workspace
from dialex.workspace.manifest import FORMAT, table_of
from dialex.workspace.names import (
    CORRECTIONS,
    DERIVED,
    EDITABLE,
    GIVEN,
    IDS,
    JUDGEMENTS,
    LEXICON,
    LOGS,
    PAIRED_FILES,
    PROPOSED,
    ROW_EDITS,
    SAME_PROPOSED,
    previous,
    source_keys,
    unedited,
)
from dialex.workspace.settings import threshold_in
from dialex.workspace.verdicts import min_grade_of


def _lexicon_editing() -> Any:
    """The one import that points upwards: `Workspace.lexicon` must give what every export gives."""
    from dialex.lexicon.editing import deriving

    return deriving


def take_edits(workspace: Workspace) -> None:
    """Each goes into its log together with a new unedited copy, so it is taken exactly once."""
    store = workspace.store
    if workspace.manifest["format"] < FORMAT:
        from dialex.workspace.deriving.migration import migrate

        migrate(workspace, _lexicon_editing().for_articles)
        workspace.write_draft()
    for name in EDITABLE:
        path, copy = store.file(name), unedited(name)
        present, known = checksum_if_any(path), checksum_if_any(store.file(copy))
        if known and present not in (None, known):
            taken = (_lexicon_editing() if name == LEXICON else row_edits).take_edits(workspace, name)
            store.stage(copy, copy_of(path), known)
            was_saved_again = store.is_writer and checksum_if_any(store.file(copy)) != present
            if was_saved_again or not workspace.write_draft():
                store.discard()
                take_edits(workspace)
            elif taken and store.is_writer:
                warn(taken)


def _stamp(workspace: Workspace, part: str) -> str:
    """Of all that the part is made from."""
    aligned = workspace.manifest["steps"].get("align", {})
    if part == "lexicon":
        facts: object = aligned, threshold_in(workspace.settings("align")), workspace.codes
        names = [PROPOSED, SAME_PROPOSED, CORRECTIONS, IDS]
    else:
        facts = workspace.sources, aligned.get("bitext") == GIVEN, workspace.settings("mine")
        names = [ROW_EDITS, *(f"{source['folder']}/{name}" for source in workspace.sources for name in PAIRED_FILES)]
    facts = facts, min_grade_of(workspace)
    return digest("", json.dumps([facts, *map(workspace.checksum, [JUDGEMENTS, *names])], sort_keys=True))


def _stage_editable(workspace: Workspace, name: str, writer: Writer | None) -> None:
    """With the copies that later edits are told by."""
    store, last = workspace.store, workspace.path / unedited(name)
    known, present = checksum_if_any(store.file(unedited(name))), checksum_if_any(store.file(name))
    if not known and present not in (None, workspace.manifest["written"].get(name)):
        warn(f"With no copy to compare {workspace.path / name} with, no edit is taken. {store.set_aside(name)}")
    store.stage(name, writer, known or present, [unedited(name), previous(name), source_keys(name)])
    copies = {unedited(name): copy_of(store.file(name))}
    if store.is_writer and checksum_if_any(last) not in (None, checksum_if_any(store.file(name))):
        copies[previous(name)] = copy_of(last)
    if name != LEXICON:
        keys = {source["name"]: source["key"] for source in workspace.sources if table_of(source) == name}
        earlier = workspace.read_json(source_keys(name)) if store.file(source_keys(name)).exists() else {}
        copies[source_keys(name)] = as_json(keys | earlier | keys)
    for copy, content in copies.items():
        store.stage(copy, writer and content, None)


def _stage(workspace: Workspace, name: str, writer: Writer | None) -> None:
    store, written = workspace.store, workspace.manifest["written"]
    if writer is None and name not in written and not store.file(unedited(name)).exists():
        return
    if name not in EDITABLE:
        if not store.is_writer and checksum_if_any(store.file(name)) not in (None, written.get(name)):
            warn(f"{workspace.path / name} was edited, but dialex takes no edits from it. {store.set_aside(name)}")
        store.stage(name, writer, written.get(name))
    else:
        _stage_editable(workspace, name, writer)
    sums: Mapping[str, str | None] = written | {name: checksum_if_any(store.file(name))}
    workspace.manifest["written"] = {own: checksum for own, checksum in sorted(sums.items()) if checksum}


def _stage_ids(workspace: Workspace, files: Mapping[str, Writer]) -> None:
    """They are an original, but one that deriving adds to."""
    if IDS in files:
        workspace.manifest["written"][IDS] = workspace.checksum(IDS)
        _stage(workspace, IDS, files[IDS])


def keep_ids(workspace: Workspace) -> None:
    """Before the candidates change. A reader's export may have given out ids that only the present ones give."""
    if workspace.manifest["derived"].get("lexicon") != _stamp(workspace, "lexicon"):
        with suppress(DialexError), unheard():
            _stage_ids(workspace, _lexicon_editing().derived(workspace)[0])


def derive(workspace: Workspace, part: str) -> None:
    """Stages the files of the bitext or the lexicon, unless they are up to date."""
    manifest = workspace.manifest
    own = {name: known for name, known in manifest["written"].items() if name in DERIVED[part]}
    own |= {unedited(name): own[name] for name in EDITABLE if name in own and workspace.store.is_writer}
    is_current = manifest["derived"].get(part) == _stamp(workspace, part)
    if is_current and all(workspace.checksum(name) == own[name] for name in own):
        return
    read = {name: workspace.checksum(name) for name in LOGS}
    files, changes = (bitext.derived if part == "bitext" else _lexicon_editing().derived)(workspace)
    for name in DERIVED[part]:
        _stage(workspace, name, files.get(name))
    _stage_ids(workspace, files)
    manifest |= changes
    stamp = _stamp(workspace, part) * all(workspace.checksum(name) == known for name, known in read.items())
    manifest["derived"] = dict(sorted((manifest["derived"] | {part: stamp}).items()))
