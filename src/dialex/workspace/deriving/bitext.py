"""The bitext: the sources' rows, with people's edits, cut by the threshold and the verdicts."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from dialex import __version__
from dialex.errors import WorkspaceError
from dialex.formats.writing.files import Writer, copy_of, tsv
from dialex.grouping import by_count
from dialex.workspace.deriving.counting import DELETED, JUDGED_WRONG, counted, summed
from dialex.workspace.deriving.row_edits import Edited, edited, stored_edits
from dialex.workspace.folder import Workspace
from dialex.workspace.manifest import MineRecord, Source, table_of
from dialex.workspace.names import BITEXT, CANDIDATES, FREQUENCIES, GIVEN, LEARNT, PAIRS
from dialex.workspace.records import LEFT_OUT, Pair, pair_table
from dialex.workspace.settings import with_threshold
from dialex.workspace.verdicts import settled

Words = tuple[Counter[str], Counter[str]]


def _as_they_came(workspace: Workspace, source: Source) -> list[Pair]:
    if not workspace.file(name := f"{source['folder']}/{PAIRS}").exists():
        raise WorkspaceError(
            f"{workspace.path / name} is lost, with the rows of the source {source['name']}. Restore it, give that "
            "input again, or see `dialex sources --remove`."
        )
    return [pair._replace(source=source["name"]) for pair in workspace.pairs(name)]


def attestations(pairs: Iterable[Pair]) -> list[Pair]:
    """Rows that agree in every column become one, with their number."""
    counts = Counter[Pair]()
    for pair in pairs:
        counts[pair._replace(repeats=1)] += pair.repeats
    return [pair._replace(repeats=repeats) for pair, repeats in counts.items()]


def _flaw(pair: Pair) -> str:
    return next((cell for column, cell in pair.extra if column == LEFT_OUT), "")


def edited_rows(workspace: Workspace) -> list[tuple[Source | None, Edited]]:
    """Before any threshold or verdict. The last have no source: they were typed into the bitext."""
    edits, found = stored_edits(workspace), list[tuple[Source | None, Edited]]()
    for source in workspace.sources:
        pairs = _as_they_came(workspace, source)
        usable = [pair for pair in (pairs if "mined" in source else attestations(pairs)) if not _flaw(pair)]
        found.append((source, edited(usable, edits.get(source["key"], []), source["name"])))
        found[-1][1].flaws.update(filter(None, map(_flaw, pairs)))
    return [*found, (None, edited([], edits.get("", []), ""))]


def before_verdicts(workspace: Workspace) -> list[Pair]:
    """The bitext as it would be with no judges. A figure that rests on their verdicts must be of this."""
    threshold, pairs = workspace.settings("mine").get("threshold", 0), list[Pair]()
    for source, rows in edited_rows(workspace):
        if not source or source["in_bitext"]:
            pairs += [pair for pair in rows.present if pair.score is None or pair.score >= threshold]
    return pairs


def input_ids(workspace: Workspace, sources: Sequence[Source]) -> list[str]:
    """For each row of these sources' files, the id that it has now. Empty for one that is left out or deleted."""
    ids, now = list[str](), {source["folder"]: rows for source, rows in edited_rows(workspace) if source}
    for source in sources:
        rows = now[source["folder"]]
        became = {old._replace(repeats=1): new.id for old, new in zip(rows.before, rows.after, strict=False) if new}
        ids += [became.get(pair._replace(repeats=1), "") for pair in _as_they_came(workspace, source)]
    return ids


def word_files(words: Words) -> dict[str, Writer]:
    sides = zip(FREQUENCIES.values(), words, strict=True)
    return {name: tsv(["word", "count"], by_count(counts).items()) for name, counts in sides}


def _mined_files(workspace: Workspace, largest_first: Sequence[Source]) -> dict[str, Writer]:
    files = {
        name: copy_of(workspace.file(f"{largest_first[0]['folder']}/{name}"))
        for name in (LEARNT, *FREQUENCIES.values())
    }
    if len(largest_first) == 1:
        return files
    totals = Counter[str](), Counter[str]()
    for source in largest_first:
        for total, name in zip(totals, FREQUENCIES.values(), strict=True):
            total.update(workspace.word_counts(f"{source['folder']}/{name}"))
    return files | word_files(totals)


def _cut(record: MineRecord, rows: Edited, right: Mapping[str, bool]) -> tuple[list[Pair], list[Pair], MineRecord]:
    """The candidates, the rows that pass unless judged wrong, and the record. What a person wrote always passes."""
    own, mined = {(pair.id, pair.variety) for pair in (*rows.mended, *rows.added)}, rows.after[: len(rows.before)]
    # A candidate that someone pasted into the bitext does not stand there twice once it passes by itself.
    candidates = [pair for pair in mined if pair and ((pair.id, pair.variety) not in own or pair in rows.mended)]
    deleted = [old for old, new in zip(rows.before, mined, strict=True) if not new]
    right = {pair.id: True for pair in rows.mended} | dict(right)
    passing = [p for p in candidates if right.get(p.id) or (p.score or 0) >= record["settings"]["threshold"]]
    return candidates, [*passing, *rows.added], counted(record, candidates, right, deleted)


def derived(workspace: Workspace) -> tuple[dict[str, Writer], dict[str, Any]]:
    """The files, and the keys of the manifest that change with them."""
    right, steps = settled(workspace, "sentences"), dict(workspace.manifest["steps"])
    tables: dict[str, list[Pair]] = {BITEXT: [], GIVEN: [], CANDIDATES: []}
    left_out, sources = {BITEXT: Counter[str](), GIVEN: Counter[str]()}, list[Source]()
    for source, rows in edited_rows(workspace):
        table, pairs = table_of(source) if source else BITEXT, rows.present
        if source and "mined" in source:
            settings = with_threshold(source["mined"]["settings"], workspace.settings("mine"))
            candidates, pairs, record = _cut(source["mined"] | {"settings": settings}, rows, right)
            tables[CANDIDATES] += candidates
            source = source | {"mined": record}
        sources += [source] if source else []
        tables[table] += (kept := [pair for pair in pairs if right.get(pair.id, True)])
        left_out[table] += rows.flaws + Counter({JUDGED_WRONG: len(pairs) - len(kept), DELETED: rows.deleted})
    wanted = {BITEXT, steps.get("align", {}).get("bitext"), *map(table_of, sources)}
    files = {name: tsv(*pair_table(pairs)) for name, pairs in tables.items() if name in wanted}
    steps.pop("mine", None)
    if mined := sorted((s for s in sources if "mined" in s), key=lambda s: -s["mined"]["counts"]["candidates"]):
        files |= {CANDIDATES: tsv(*pair_table(tables[CANDIDATES])), **_mined_files(workspace, mined)}
        steps = {"mine": {"dialex": __version__, **summed([s["mined"] for s in mined]), "read": {}}} | steps
    counts = {name: by_count(reasons) for name, reasons in left_out.items() if reasons}
    return files, {"sources": sources, "steps": steps, "left_out": counts}
