"""What a source's pages were when they were mined, so that adding it again mines only the new and changed ones."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from dialex.errors import WorkspaceError
from dialex.text.stops import Stops
from dialex.workspace.folder import Workspace
from dialex.workspace.names import LEDGER


@dataclass
class PageRecord:
    """Pages with the same titles, revisions and texts share one."""

    title: str
    times: int = 0
    flaw: str = ""
    """Why it could not be read."""
    sentences: list[int] = field(default_factory=lambda: [0, 0])
    dropped: list[dict[str, int]] = field(default_factory=lambda: [{}, {}])
    pairs: list[str] = field(default_factory=list)
    """The candidates' ids."""

    def drop(self, side: int, reasons: Mapping[str, int]) -> None:
        self.dropped[side] = dict(Counter(self.dropped[side]) + Counter(reasons))


@dataclass
class Ledger:
    pages: dict[str, PageRecord]
    """By `page_key`, in the source's order."""
    others: list[str]
    """The titles of the dialect's pages that are not mined."""
    stops: tuple[Stops, ...] = ()
    own_languages: frozenset[str] = frozenset()
    changes: int = 0
    """The pages that were added, changed or removed since all were mined together."""
    sizes: dict[str, list[int]] = field(default_factory=dict)
    """The bytes that each page has in `text.tsv` and `page-words.tsv`, by `page_key`, in their order."""

    def to_json(self) -> dict[str, Any]:
        stops = [{k: v if isinstance(v, bool) else sorted(v) for k, v in asdict(side).items()} for side in self.stops]
        pages = {key: list(vars(page).values()) for key, page in self.pages.items()}
        return vars(self) | {"pages": pages, "stops": stops, "own_languages": sorted(self.own_languages)}

    @classmethod
    def stored_in(cls, workspace: Workspace, folder: str) -> "Ledger":
        stored = workspace.read_json(name := f"{folder}/{LEDGER}")
        try:
            stops: Iterable[dict[str, Any]] = (
                {k: v if isinstance(v, bool) else frozenset(v) for k, v in side.items()} for side in stored["stops"]
            )
            pages = {key: PageRecord(*page) for key, page in stored["pages"].items()}
            sides, languages = tuple(Stops(**side) for side in stops), frozenset(stored["own_languages"])
            return cls(pages, stored["others"], sides, languages, stored["changes"], stored.get("sizes", {}))
        except (KeyError, TypeError, AttributeError) as error:
            raise WorkspaceError(f"{workspace.path / name} is damaged. Delete it, and try again.") from error

    def taking_over(self, earlier: "Ledger") -> "Ledger | None":
        """With the records of the unchanged pages. None if what was learnt then is from under half of the pages now."""
        same = {
            key: known
            for key, page in self.pages.items()
            if (known := earlier.pages.get(key)) and known.times == page.times
        }
        # A changed page is both new and gone.
        changes = earlier.changes + max(len(self.pages), len(earlier.pages)) - len(same)
        if not same or 2 * changes > len(self.pages):
            return None
        return Ledger(self.pages | same, self.others, earlier.stops, earlier.own_languages, changes, self.sizes)

    def sentences(self, side: int) -> int:
        return sum(page.sentences[side] for page in self.pages.values())

    def dropped(self, side: int) -> Counter[str]:
        reasons = Counter[str]()
        for page in self.pages.values():
            reasons.update(page.dropped[side])
        return reasons
