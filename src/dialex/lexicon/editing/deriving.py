"""What the workspace asks of the lexicon: its files, the edits in lexicon.tsv, and a release's articles."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from dialex.errors import WorkspaceError, warn
from dialex.formats.writing.files import Writer, tsv
from dialex.lexicon.articles.ids import places_table
from dialex.lexicon.editing.corrections import stage_corrections, stored_corrections
from dialex.lexicon.editing.edited_sheets import edits
from dialex.lexicon.editing.examples import quotable
from dialex.lexicon.editing.finishing import finished, settings_now
from dialex.lexicon.editing.released import for_articles as for_articles
from dialex.lexicon.editing.sheets import SheetRow, read_sheet
from dialex.lexicon.entries.analysis import analyse
from dialex.lexicon.selecting import evidence_counts
from dialex.lexicon.settings import settings_in
from dialex.workspace.deriving.ancestry import FEW, versions
from dialex.workspace.folder import Workspace
from dialex.workspace.names import (
    ADDED_EXAMPLES,
    CORRECTIONS,
    IDS,
    LEXICON,
    PROPOSED,
    REJECTED,
    SAME,
    unedited,
)
from dialex.workspace.records import EVIDENCE, Entry, Key, pair_table
from dialex.workspace.storing.tables import Table

IDENTICAL = "the same on both sides"
REASONS = {"": "below the threshold", "rejected": "rejected by a correction", "judged wrong": "judged wrong"}


def _why_empty(counts: Mapping[str, int]) -> str:
    causes = ["no two different words were linked"] * bool(counts["pairs"] or not counts.get("sentences"))
    return ", and ".join(
        causes + ["no word of the text could be read as a standard one"] * bool(counts.get("sentences"))
    )


def derived(workspace: Workspace) -> tuple[dict[str, Writer], dict[str, Any]]:
    """The files, and the keys of the manifest that change with them."""
    if not (record := workspace.manifest["steps"].get("align")):
        return {}, {}
    if not workspace.file(PROPOSED).exists():
        raise WorkspaceError(f"{workspace.path} has lost its {PROPOSED}. Restore it, or run `dialex align` again.")
    stored = settings_now(workspace)
    lexicon, same, rejected, examples, places, applied = finished(workspace, stored_corrections(workspace))
    if not lexicon:
        cause = "no entry reached the threshold" if rejected else _why_empty(record["counts"])
        warn(f"The lexicon is empty: {cause}.")
    dropped = Counter(REASONS[entry.status] for entry in rejected)
    dropped[IDENTICAL] = record["dropped"]["entries"].get(IDENTICAL, 0)
    counts = {name: count for name, count in record["counts"].items() if name not in EVIDENCE} | {
        "entries": len(lexicon)
    }
    counts |= dict.fromkeys(EVIDENCE, 0) | by_evidence if (by_evidence := evidence_counts(lexicon)) else {}
    record = record | {
        "settings": stored,
        "corrections": dict(applied),
        "counts": counts,
        "dropped": record["dropped"] | {"entries": dict((+dropped).most_common())},
        "analysis": analyse(lexicon, settings_in(stored).quartile_by == "standard"),
    }
    files = {LEXICON: tsv(Entry._fields, lexicon), REJECTED: tsv(Entry._fields, rejected), IDS: places_table(places)}
    files |= {SAME: tsv(Entry._fields, same)} if same else {}
    files |= {ADDED_EXAMPLES: tsv(*pair_table(examples))} if examples else {}
    return files, {"steps": workspace.manifest["steps"] | {"align": record}}


def take_edits(workspace: Workspace, name: str) -> str:
    """Stages what was edited in lexicon.tsv as corrections. Gives what to say once they are written."""
    path, has_candidates = workspace.path / name, workspace.file(PROPOSED).exists()
    proposed = {entry.key: (entry.score,) for entry in (workspace.entries(PROPOSED) if has_candidates else ())}

    def marks(rows: Sequence[SheetRow]) -> set[tuple[str, str]]:
        return {row.key for row in rows if row.evidence}

    def foreignness(rows: Sequence[SheetRow], held: Sequence[SheetRow]) -> float:
        """A candidate that is back counts in full, and another score a little."""
        known, scored = {row.key: row.evidence for row in held}, [row for row in rows if row.evidence]
        back = sum(row.key not in known and proposed.get(row.key) == row.evidence for row in scored)
        return back + sum(known.get(row.key, row.evidence) != row.evidence for row in scored) / FEW

    if not (both := versions(workspace, name, lambda file: read_sheet(file).rows, marks, foreignness)):
        return ""

    def as_written() -> dict[Key, Entry]:
        files = (workspace.store.file(own) for own in (unedited(name), SAME))
        return {entry.key: entry for file in files if file.exists() for entry in Table(file).entries()}

    if (found := edits(path, both[1], both[0], as_written, cache(lambda: quotable(workspace)))).refused:
        warn(f"{found.refusal(path)} {workspace.store.set_aside(name)}")
    stage_corrections(workspace, found.corrections, followers=[unedited(name)])
    return f"Your edits of {path} ({len(found.corrections):,}) are now in {CORRECTIONS}." * bool(found.corrections)
