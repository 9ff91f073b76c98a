"""What `align` leaves out of the sources' text and word lists, and what the user is told of that."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from dialex.errors import some, warn
from dialex.workspace.folder import Workspace
from dialex.workspace.manifest import LIST_KIND, TEXT_KIND, Source

_ROWS = {TEXT_KIND: "text", LIST_KIND: "word_lists"}


def used_sources(workspace: Workspace, sources: Sequence[Source], settings: Mapping[str, Any]) -> list[Source]:
    idle = _ROWS if settings["paper"] else () if settings.get("infer", True) else (TEXT_KIND,)
    if names := [source["name"] for source in sources if source["kind"] in idle]:
        cause = "--paper learns only from sentence pairs" if settings["paper"] else "--no-infer reads no text"
        warn(f"{cause}, so these sources are stored, but not used: {some(names)}")
    return [source for source in sources if source["kind"] not in idle]


def dropped_rows(sources: Sequence[Source]) -> dict[str, dict[str, int]]:
    dropped = {rows: Counter[str]() for rows in _ROWS.values()}
    for source in (source for source in sources if source["kind"] in _ROWS):
        dropped[_ROWS[source["kind"]]].update(source.get("dropped", {}))
    return {rows: dict(reasons) for rows, reasons in dropped.items() if reasons}
