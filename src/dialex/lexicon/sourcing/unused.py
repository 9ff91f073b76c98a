"""What `align` leaves out of the sources' text and word lists, and what the user is told of that."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from dialex.errors import some, warn
from dialex.workspace.folder import Workspace
from dialex.workspace.manifest import LIST_KIND, ROWS_OF_KIND, TEXT_KIND, Source, unpaired_files
from dialex.workspace.names import TEXT

_ROWS = {TEXT_KIND: "text", LIST_KIND: "word_lists"}


def _tell_of_lacking_text(workspace: Workspace, sources: Sequence[Source]) -> None:
    """Once: not where the last alignment knew of text, and had that source."""
    last = workspace.manifest["steps"].get("align", {})
    told = last["sources"] if "unpaired" in last else ()
    mined = (source for source in sources if "mined" in source and source["folder"] not in told)
    if names := [source["name"] for source in mined if not workspace.file(f"{source['folder']}/{TEXT}").exists()]:
        warn(
            f"An earlier dialex mined {some(names)}, and kept no untranslated text. Mine again, and the lexicon draws "
            "on all the sentences."
        )


def used_sources(workspace: Workspace, sources: Sequence[Source], settings: Mapping[str, Any]) -> list[Source]:
    idle = [kind for kind in _ROWS if ROWS_OF_KIND[kind] not in unpaired_files(settings)]
    if names := [source["name"] for source in sources if source["kind"] in idle]:
        cause = "--paper learns only from sentence pairs" if settings["paper"] else "--no-infer reads no text"
        warn(f"{cause}, so these sources are stored, but not used: {some(names)}")
    if not idle:
        _tell_of_lacking_text(workspace, sources)
    return [source for source in sources if source["kind"] not in idle]


def dropped_rows(sources: Sequence[Source]) -> dict[str, dict[str, int]]:
    dropped = {rows: Counter[str]() for rows in _ROWS.values()}
    for source in (source for source in sources if source["kind"] in _ROWS):
        dropped[_ROWS[source["kind"]]].update(source.get("dropped", {}))
    return {rows: dict(reasons) for rows, reasons in dropped.items() if reasons}
