"""The ids of articles and senses in LIFT and TEI. One that an earlier format has published stays."""

import uuid

from dialex.lexicon.articles.grouping import Article
from dialex.lexicon.articles.ids import GUIDS, PUBLISHED_COLUMNS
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

    def of(self, article: Article, sense: Sense | None = None) -> str:
        own = f"{article.id}.{sense.counterpart.id}" if sense else article.id
        return self._published.get(own, own)

    def guid(self, article: Article, sense: Sense | None = None) -> str:
        """A published id ends with its own."""
        if (known := self.of(article, sense)).partition(".")[0] != article.id:
            return known[-_GUID_LENGTH:]
        return str(uuid.uuid5(GUIDS, "\t".join([*self.tags.values(), known])))
