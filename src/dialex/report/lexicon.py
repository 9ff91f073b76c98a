"""The report's analysis and its searchable lexicon, which has the dictionary's tables, search and articles."""

from collections.abc import Collection, Iterator
from typing import Any

from dialex.dictionary.tables import Tables
from dialex.dictionary.wording import sides, wording
from dialex.lexicon.articles.grouping import collation_in
from dialex.lexicon.entries.analysis import analyse, correspondences
from dialex.lexicon.entries.describing import quartile_bounds, with_quartiles
from dialex.lexicon.querying.filtering import Filters, select
from dialex.lexicon.selecting import Wanted, kind_counts
from dialex.workspace.folder import Workspace
from dialex.workspace.records import Entry


def _ranks(entries: Collection[Entry], workspace: Workspace) -> Iterator[tuple[str, list[int]]]:
    """Each entry's place in the alphabetical order of each column of words."""
    for column in ("lemma", "standard", "dialect"):
        words = [getattr(entry, column) or entry.standard for entry in entries]
        ranks = collation_in(workspace, "dialect" if column == "dialect" else "standard").ranks(words)
        yield column, [ranks[word] for word in words]


def lexicon_sections(workspace: Workspace, quartile_by: str | None, wanted: Wanted) -> dict[str, Any]:
    record, selection = workspace.step("align"), select(workspace, Filters(wanted))
    entries, by_standard = selection.entries, (quartile_by or record["settings"]["quartile_by"]) == "standard"
    if quartile_by:
        linked = (entry for entry in workspace.entries() if entry.has_links)
        bounds = quartile_bounds(entry.frequency_of(by_standard) for entry in linked)
        entries = with_quartiles(entries, bounds, by_standard)
    selection.entries = entries = list(dict.fromkeys(entries))
    words, showing = wording(workspace, "en"), correspondences(entries)
    tables = Tables(selection, words)
    tables.rows["sounds"] = [(" → ".join(change), [tables.numbers[e] for e in own]) for change, own in showing.items()]
    return {
        "align": record,
        "wanted": wanted,
        "entries": len(entries),
        "kinds": kind_counts(entries),
        "evidence": selection.evidence,
        "analysed": sum(entry.has_links for entry in entries),
        "analysis": analyse(entries, by_standard, showing),
        "facts": tables.facts
        | {"wording": words, "sides": sides(workspace, entries, words), "map": None}
        | {"ranks": dict(_ranks(tables.numbers, workspace))},
        "pages": tables.pages(),
    }
