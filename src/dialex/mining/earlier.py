"""The run that a source was last mined in, as far as adding the source again can carry on from it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from dialex.errors import WorkspaceError
from dialex.mining.language_pair import LanguagePair
from dialex.mining.texts.ledger import Ledger
from dialex.workspace.folder import Workspace
from dialex.workspace.manifest import MineRecord, MineSettings, Source
from dialex.workspace.names import FREQUENCIES, LEDGER, PAIRS
from dialex.workspace.records import Pair

_MAY_DIFFER = {"threshold": None, "threshold_from": None, "limit": None}


@dataclass(frozen=True)
class Earlier:
    workspace: Workspace
    folder: str
    record: MineRecord

    @classmethod
    def of(
        cls, workspace: Workspace, source: Source | None, settings: MineSettings, models: Mapping[str, Any]
    ) -> "Earlier | None":
        """None unless the source was mined in the same way."""
        if not source or not workspace.file(f"{source['folder']}/{LEDGER}").exists():
            return None
        record = source["mined"]
        is_same = {**record["settings"], **_MAY_DIFFER} == {**settings, **_MAY_DIFFER} and record["models"] == models
        return cls(workspace, source["folder"], record) if is_same else None

    def ledger(self) -> Ledger:
        try:
            return Ledger.from_json(self.workspace.read_json(name := f"{self.folder}/{LEDGER}"))
        except (KeyError, TypeError, AttributeError) as error:
            raise WorkspaceError(f"{self.workspace.path / name} is damaged. Delete it, and try again.") from error

    def pair(self) -> LanguagePair:
        return LanguagePair.stored_in(self.workspace, self.workspace.standard, self.folder)

    def candidates(self) -> dict[str, Pair]:
        return {pair.id: pair for pair in self.workspace.pairs(f"{self.folder}/{PAIRS}")}

    def words(self) -> tuple[Counter[str], Counter[str]]:
        dialect, standard = (self.workspace.word_counts(f"{self.folder}/{name}") for name in FREQUENCIES.values())
        return dialect, standard
