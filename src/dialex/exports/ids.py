"""The ids of articles and senses in LIFT and TEI. One that an earlier format has published stays."""

import uuid

from dialex.grouping import grouped
from dialex.lexicon.articles.ids import GUIDS, PUBLISHED_COLUMNS, heirs
from dialex.lexicon.articles.senses import Sense
from dialex.workspace.folder import Workspace
from dialex.workspace.names import PUBLISHED_IDS
from dialex.workspace.publication import tags_of

_GUID_LENGTH = 36


class Ids:
    def __init__(self, workspace: Workspace, format: str) -> None:
        exists, column = workspace.file(PUBLISHED_IDS).exists(), PUBLISHED_COLUMNS.index(format)
        rows = workspace.table(PUBLISHED_IDS).columns(PUBLISHED_COLUMNS) if exists else ()
        self._published, self.tags = {row[0]: row[column] for row in rows if row[column]}, tags_of(workspace)
        self._joined = grouped(sorted(found := heirs(workspace)), found.__getitem__)

    def of(self, article: str, sense: Sense | None = None) -> str:
        own = f"{article}.{sense.counterpart.id}" if sense else article
        return self._published.get(own, own)

    def guid(self, article: str, sense: Sense | None = None) -> str:
        """A published id ends with its own."""
        if (known := self.of(article, sense)).partition(".")[0] != article:
            return known[-_GUID_LENGTH:]
        return str(uuid.uuid5(GUIDS, "\t".join([*self.tags.values(), known])))

    def joined(self, article: str) -> list[str]:
        """The articles that are now part of it."""
        return self._joined[article]
