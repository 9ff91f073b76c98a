"""The lexicon: the aligner's candidates, with the corrections, cut by the threshold and the verdicts."""

from collections import Counter
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import fields
from functools import cache
from typing import Any, NamedTuple

from dialex.errors import WorkspaceError, warn
from dialex.formats.writing.files import Writer, tsv
from dialex.grouping import grouped
from dialex.lexicon.articles.headwords import same_beside
from dialex.lexicon.articles.ids import Places, places_table, stored_places
from dialex.lexicon.corpus.bitext import stored_corpus
from dialex.lexicon.editing.article_edits import after_replacements, edited_articles
from dialex.lexicon.editing.corrections import OF_ARTICLES, Correction, corrected, stage_corrections, stored_corrections
from dialex.lexicon.editing.edited_sheets import edits
from dialex.lexicon.editing.examples import credited, quotable, with_text
from dialex.lexicon.editing.grammar import Grammar
from dialex.lexicon.editing.released import for_articles as for_articles
from dialex.lexicon.editing.sheets import SheetRow, read_sheet
from dialex.lexicon.entries.analysis import analyse
from dialex.lexicon.entries.casing import Side
from dialex.lexicon.entries.describing import described, with_groups
from dialex.lexicon.learning import cut
from dialex.lexicon.selecting import evidence_counts
from dialex.lexicon.settings import Settings
from dialex.tagging.taggers import NONE
from dialex.text.sounds import Sounds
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
    SAME_PROPOSED,
    SOUNDS,
    unedited,
)
from dialex.workspace.records import EVIDENCE, INFERRED, Entry, Key, Pair, pair_table
from dialex.workspace.settings import with_threshold
from dialex.workspace.storing.tables import Table
from dialex.workspace.verdicts import settled_words, verdict_on

IDENTICAL = "the same on both sides"
REASONS = {"": "below the threshold", "rejected": "rejected by a correction", "judged wrong": "judged wrong"}


def settings_in(stored: Mapping[str, Any]) -> Settings:
    return Settings(**{field.name: stored[field.name] for field in fields(Settings) if field.name in stored})


def _with_verdicts(workspace: Workspace) -> Callable[[Entry], Entry]:
    right = settled_words(workspace)

    def judged(entry: Entry) -> Entry:
        if entry.status or not right:  # The user's corrections overrule the judges.
            return entry
        verdict = verdict_on(right, entry.dialect, entry.standard)
        return entry._replace(status="" if verdict is None else "judged right" if verdict else "judged wrong")

    return judged


def _stored_sides(workspace: Workspace) -> tuple[Side, Side]:
    corpus = stored_corpus(workspace)
    return (
        Side(workspace.dialect, corpus.dialect, workspace.frequencies("dialect")),
        Side(workspace.standard, corpus.standard, workspace.frequencies("standard")),
    )


def _in_articles(entries: Mapping[Key, Entry], same: Container[Key], named: Container[Key]) -> dict[Key, Entry]:
    """Of the `same` readings, only those that belong beside an entry, or that a correction names."""
    apart = grouped(entries.values(), lambda entry: entry.key in same)
    beside = {entry.key for entry in same_beside(apart[False], apart[True])}
    return {key: entry for key, entry in entries.items() if key not in same or key in named or key in beside}


class Finished(NamedTuple):
    lexicon: list[Entry]
    same: list[Entry]
    rejected: list[Entry]
    examples: list[Pair]
    places: Places
    applied: Counter[str]


def _settings(workspace: Workspace) -> dict[str, Any]:
    return dict(with_threshold(workspace.manifest["steps"]["align"]["settings"], workspace.settings("align")))


def finished(workspace: Workspace, lines: Sequence[Correction]) -> Finished:
    """The lexicon with these corrections."""
    settings, judged = settings_in(_settings(workspace)), _with_verdicts(workspace)
    learnt = cache(lambda: (_stored_sides(workspace), Sounds.from_json(workspace.read_json(SOUNDS))))

    proposed, proposed_same = workspace.entries(PROPOSED), workspace.same_entries(SAME_PROPOSED)
    record = workspace.manifest["steps"]["align"]
    tagger = settings.tagger if record.get("tagger") else NONE
    grammar = Grammar([*proposed, *proposed_same], workspace.standard, tagger)

    def added(dialect: str, standard: str) -> Entry:
        return grammar.tagged(described(dialect, standard, *learnt(), score=1.0))

    def is_kept(entry: Entry) -> bool:
        status = judged(entry).status
        return status not in REASONS if status else entry.standing >= settings.threshold

    def with_grammar(entry: Entry) -> Entry:
        """The tagger is spared the weak guesses, but a verdict or a threshold may keep one."""
        is_bare = not entry.pos and entry.evidence == INFERRED and is_kept(entry)
        return grammar.tagged(entry) if is_bare else entry

    # A pair that a person puts in is an entry, though its sides are the same.
    put_in = {line.result for line in lines if line.action in ("add", "replace")}
    put_in |= {entry.key for entry in proposed if entry.is_same}
    same = {entry.key: entry for entry in proposed_same if entry.key not in put_in}
    entries, applied, successors = corrected([*proposed, *same.values()], lines, added, is_kept)
    apart = grouped(map(with_grammar, map(judged, entries)), lambda entry: entry.key in same)
    entries, examples = with_text(workspace, apart[False], is_kept)
    # An edit must not be lost to a lower score. It is no verdict, so the entry passes the cut and gets no status.
    named = {line.key for line in lines if line.action in OF_ARTICLES}
    spared = {e.key for e in (*entries, *apart[True]) if named and e.key in named and not (e.status or is_kept(e))}
    lexicon, rejected = cut(
        [e._replace(status="accepted") if spared and e.key in spared else e for e in entries], settings
    )
    readings = [entry for entry in apart[True] if is_kept(entry) or entry.key in spared]
    whole = {entry.key: entry for entry in (with_groups([*lexicon, *readings]) if readings else lexicon)}
    whole |= {key: whole[key]._replace(status="") for key in spared}
    lines, places = after_replacements(lines, stored_places(workspace), successors, whole)
    wrong = {entry.key for entry in (*rejected, *apart[True]) if entry.status == "rejected"}  # So are their examples.
    lines = [line for line in lines if not (line.action == "example" and line.replacement and line.key in wrong)]
    # Until the next `align`, the articles are those that an earlier format has published.
    fixed = set() if "tagger" in record else {place.word for place in places.values()}
    edited = edited_articles(whole, lines, places, lambda entries: _in_articles(entries, same, named), fixed)
    lexicon = [entry for key, entry in edited.entries.items() if key not in same]
    readings = [entry for key, entry in edited.entries.items() if key in same and not entry.hidden]
    readings = same_beside([entry for entry in lexicon if not entry.hidden], readings)
    readings += [entry for entry in apart[True] if entry.status == "rejected"]  # So that no gloss offers them.
    examples += credited(workspace, edited.examples)
    return Finished(lexicon, readings, rejected, examples, edited.places, applied + edited.applied)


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
    stored = _settings(workspace)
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
