"""The lexicon: the aligner's candidates, with the corrections, cut by the threshold and the verdicts."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields
from functools import cache
from typing import Any

from dialex.errors import WorkspaceError, warn
from dialex.formats.writing import Writer, tsv
from dialex.lexicon.articles.headwords import standard_word, with_headwords
from dialex.lexicon.corpus.bitext import stored_corpus
from dialex.lexicon.corpus.splits import stored_splits
from dialex.lexicon.editing.corrections import corrected, stage_corrections, stored_corrections
from dialex.lexicon.editing.edited_sheets import SheetRow, edits, read_sheet
from dialex.lexicon.entries.analysis import analyse
from dialex.lexicon.entries.casing import Side
from dialex.lexicon.entries.describing import described, with_groups
from dialex.lexicon.learning import cut
from dialex.lexicon.querying.untranslated import Untranslated, best_example, with_uses
from dialex.lexicon.selecting import evidence_counts
from dialex.lexicon.settings import Settings
from dialex.text.sounds import Sounds
from dialex.workspace.deriving.ancestry import FEW, versions
from dialex.workspace.folder import Workspace
from dialex.workspace.names import (
    ADDED_EXAMPLES,
    CORRECTIONS,
    LEXICON,
    PROPOSED,
    REJECTED,
    SAME,
    SAME_PROPOSED,
    SOUNDS,
    unedited,
)
from dialex.workspace.records import EVIDENCE, Entry, Pair, pair_table
from dialex.workspace.settings import with_threshold
from dialex.workspace.verdicts import item_id, settled

IDENTICAL = "the same on both sides"
REASONS = {"": "below the threshold", "rejected": "rejected by a correction", "judged wrong": "judged wrong"}


def settings_in(stored: Mapping[str, Any]) -> Settings:
    return Settings(**{field.name: stored[field.name] for field in fields(Settings) if field.name in stored})


def _with_verdicts(workspace: Workspace) -> Callable[[Entry], Entry]:
    right = settled(workspace, "words")

    def judged(entry: Entry) -> Entry:
        if entry.status or not right:  # The user's corrections overrule the judges.
            return entry
        verdict = right.get(item_id("words", entry.dialect, entry.standard))
        return entry._replace(status="" if verdict is None else "judged right" if verdict else "judged wrong")

    return judged


def _stored_sides(workspace: Workspace) -> tuple[Side, Side]:
    corpus = stored_corpus(workspace)
    return (
        Side(workspace.dialect, corpus.dialect, workspace.frequencies("dialect")),
        Side(workspace.standard, corpus.standard, workspace.frequencies("standard")),
    )


def _with_text(
    workspace: Workspace, entries: Sequence[Entry], is_kept: Callable[[Entry], bool]
) -> tuple[list[Entry], list[Pair]]:
    """What corrections added takes its count and an example from the untranslated text. Also gives those examples.

    A word's uses go to one reading only.
    """

    def is_bare(entry: Entry) -> bool:
        return entry.status == "added" and not entry.example

    uses, quoted = defaultdict[str, list[Pair]](list), dict[str, Pair]()
    text = Untranslated(workspace, stored_splits(workspace)[0])
    for word, row in text.uses({entry.key[0] for entry in entries if is_bare(entry)}):
        uses[word].append(row)

    taken = {e.key[0] for e in entries if e.key[0] in uses and e.example and not e.has_links and is_kept(e)}

    def attested(entry: Entry) -> Entry:
        if not is_bare(entry) or not (example := best_example(own := uses[entry.key[0]])):
            return entry
        entry = entry._replace(frequency=max(entry.frequency, len(own)))
        if entry.key[0] in taken:
            return entry
        taken.add(entry.key[0])
        quoted[example.id] = example
        counted = entry if entry.count else with_uses(entry, own)
        return counted._replace(example=example.id)

    return list(map(attested, entries)), list(quoted.values())


def _with_articles(lexicon: list[Entry], same: list[Entry], settings: Settings) -> tuple[list[Entry], list[Entry]]:
    """Also gives those of the `same` readings that share a standard word with an entry."""
    words, keys = set(map(standard_word, lexicon)), {entry.key for entry in lexicon}
    same = [e for e in same if e.score >= settings.threshold and standard_word(e) in words and e.key not in keys]
    headed = with_headwords(with_groups([*lexicon, *same]))
    return headed[: len(lexicon)], headed[len(lexicon) :]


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
    stored, judged = with_threshold(record["settings"], workspace.settings("align")), _with_verdicts(workspace)
    settings = settings_in(stored)
    learnt = cache(lambda: (_stored_sides(workspace), Sounds.from_json(workspace.read_json(SOUNDS))))

    def added(dialect: str, standard: str) -> Entry:
        return described(dialect, standard, *learnt(), score=1.0)

    def is_kept(entry: Entry) -> bool:
        status = judged(entry).status
        return status not in REASONS if status else entry.score >= settings.threshold

    entries, applied = corrected(workspace.entries(PROPOSED), stored_corrections(workspace), added, is_kept)
    entries, examples = _with_text(workspace, entries, is_kept)
    lexicon, rejected = cut(list(map(judged, entries)), settings)
    lexicon, same = _with_articles(lexicon, workspace.same_entries(SAME_PROPOSED), settings)
    if not lexicon:
        cause = "no entry reached the threshold" if entries else _why_empty(record["counts"])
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
        "analysis": analyse(lexicon, settings.quartile_by == "standard"),
    }
    files = {LEXICON: tsv(Entry._fields, lexicon), REJECTED: tsv(Entry._fields, rejected)}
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
    if (found := edits(path, both[1], both[0])).refused:
        warn(f"{found.refusal(path)} {workspace.store.set_aside(name)}")
    stage_corrections(workspace, found.corrections, followers=[unedited(name)])
    return f"Your edits of {path} ({len(found.corrections):,}) are now in {CORRECTIONS}." * bool(found.corrections)
