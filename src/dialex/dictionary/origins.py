"""What a reader is told of an example's source."""

import re
from typing import Any

from dialex.workspace.folder import Workspace
from dialex.workspace.manifest import Source

_AUTHORS_AND_YEAR = re.compile(r".{1,60}?\b(?:1[5-9]|20)\d\d[a-z]?\b\)?")
_LONGEST = 60


def source_label(workspace: Workspace, source: Source, words: dict[str, Any]) -> str:
    """Its citation up to the year, or else its name. A file's name that only tells the languages tells nothing."""
    citation, parts = source["citation"], re.split(r"[-_. ]+", source["name"].lower())
    if found := _AUTHORS_AND_YEAR.match(citation):
        return found[0] + ")" * (found[0].count("(") > found[0].count(")"))
    if 0 < len(citation) <= _LONGEST:
        return citation
    if source["kind"] == "dumps":
        return str(words["wikipedia"])
    codes = {*workspace.codes, workspace.dialect.tag, workspace.standard.tag}
    return str(words["collection"]) if codes.issuperset(parts) else source["name"].replace("_", " ")
