"""From formats 1 and 2, in which the bitext and the lexicon were their own originals."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias

from dialex.errors import DialexError, some, warn
from dialex.formats.writing.files import (
    TEMPORARY,
    Writer,
    checksum,
    checksum_if_any,
    checksum_of,
    copy_of,
    rendered,
    tsv,
)
from dialex.grouping import grouped
from dialex.text.languages import language
from dialex.workspace.deriving import row_edits
from dialex.workspace.deriving.bitext import attestations
from dialex.workspace.folder import Workspace
from dialex.workspace.manifest import FORMAT, Source, blank_manifest, folder_for, read_manifest, table_of, version_of
from dialex.workspace.names import (
    BITEXT,
    CANDIDATES,
    CORRECTIONS,
    EDITABLE,
    GIVEN,
    LEXICON,
    MADE_FILES,
    MANIFEST,
    MINED_FILES,
    PAIRS,
    PROPOSED,
    REJECTED,
    SET_ASIDE,
    SOURCES,
    source_keys,
    unedited,
)
from dialex.workspace.records import Entry, Pair, pair_table
from dialex.workspace.storing.logs import read_log
from dialex.workspace.storing.tables import Table
from dialex.workspace.verdicts import item_id, settled, stored_rows

_UNEDITED, _UNCORRECTED = "lexicon-unedited.tsv", "lexicon-uncorrected.tsv"

ForArticles: TypeAlias = Callable[[Workspace, list[Entry], list[Pair]], dict[str, Writer]]


def lexicon_behind(workspace: Workspace, copy: Path) -> Path:
    """Where format 2 kept the lexicon that this set-aside copy was edited from."""
    return workspace.path / SET_ASIDE / "unedited" / f"{checksum(copy)[:12]}.tsv"


def lexicon_as_written(folder: Path) -> Path:
    return next(filter(Path.exists, (folder / name for name in (unedited(LEXICON), _UNEDITED))), folder / LEXICON)


def _sources_of_format_1(manifest: dict[str, Any], folder: Path) -> Iterator[dict[str, Any]]:
    def stem(record: dict[str, Any]) -> str:
        return next((Path(known["file"]).stem for known in record.get("inputs", []) if "file" in known), "pairs")

    def source(name: str, kind: str, record: dict[str, Any], in_bitext: bool) -> dict[str, Any]:
        inputs, unknown = record.get("inputs", []), dict.fromkeys(("licence", "citation", "place"), "")
        about = {"name": name, "kind": kind, "folder": folder_for(name, kind, inputs), "inputs": inputs}
        return about | unknown | {"tokenised": record.get("tokenised", False), "in_bitext": in_bitext}

    mined, aligned, name = manifest["steps"].get("mine"), manifest["steps"].get("align", {}), ""
    if mined:
        kind = mined["source"]
        name = {"dumps": language(manifest["dialect"]).database, "sample": kind}.get(kind) or stem(mined)
        yield source(name, kind, mined, True) | {"mined": mined}
    for file in (GIVEN,) if mined else (BITEXT, GIVEN):
        if (folder / file).exists():
            record = aligned if aligned.get("bitext") == file else {}
            name = stem(record) if record and stem(record) != name else Path(file).stem
            yield source(name, "given", record, file == BITEXT)


def _unrenamed(folder: Path) -> tuple[list[Path], dict[str, Path]]:
    """The temporary files of killed commands. Those of one that had written them all count, under their own names."""
    left = [*folder.glob(f"{TEMPORARY}*.*"), *folder.glob(f"{SOURCES}/*/{TEMPORARY}*.*")]
    for last in folder.glob(f"{TEMPORARY}*.{MANIFEST}"):
        with suppress(ValueError):
            json.loads(last.read_bytes())
            own = [path for path in left if path.name.startswith(prefix := last.name.removesuffix(MANIFEST))]
            names = (path.with_name(path.name.removeprefix(prefix)).relative_to(folder).as_posix() for path in own)
            return left, dict(zip(names, own, strict=True))
    return left, {}


class _Migration:
    def __init__(self, workspace: Workspace, for_articles: ForArticles) -> None:
        self.workspace, self.folder, self.manifest = workspace, workspace.path, workspace.manifest
        self.leftovers, self.unrenamed = _unrenamed(self.folder)
        self.before = dict(self.manifest.get("written", {}))
        if self.unrenamed:
            self.manifest |= read_manifest(self.unrenamed.pop(MANIFEST))
        self.written = dict(self.manifest.get("written", {}))
        self.files: dict[str, Writer | None] = {}
        self.for_articles, self.notes = for_articles, list[str]()

    def table(self, name: str) -> Table:
        path = self.unrenamed.get(name, self.folder / name)
        return Table(path, checksum_if_any(path) == self.written.get(name, ""))

    def pairs(self, name: str, sources: list[Source]) -> list[Pair]:
        """Format 1 had one source in a table, and no column for it."""
        pairs = self.table(name).pairs() if self.table(name).path.exists() else []
        is_nameless = len(sources) == 1 and not any(pair.source for pair in pairs)
        return [pair._replace(source=sources[0]["name"]) for pair in pairs] if is_nameless else pairs

    def rows_of(self, source: Source, table: list[Pair]) -> list[Pair]:
        """As they came. Mends in candidates.tsv lasted, so that is the original where it differs."""
        name = f"{source['folder']}/{PAIRS}"
        pairs = [pair._replace(source=source["name"]) for pair in self.pairs(name, [source])]
        if "mined" in source:
            mined = [other for other in self.workspace.sources if "mined" in other]
            table = self.pairs(CANDIDATES, mined)
            lacking = (own for own in MINED_FILES[1:] if not self.table(f"{source['folder']}/{own}").path.exists())
            self.files |= {f"{source['folder']}/{own}": copy_of(self.table(own).path) for own in lacking}
        own = [pair for pair in table if pair.source == source["name"]]
        if own and (not pairs or ("mined" in source and own != pairs)):
            pairs, self.files[name] = own, tsv(*pair_table(own))
        elif not self.table(name).path.exists():
            self.files[name] = tsv(*pair_table([]))
        return pairs

    def as_made(self, source: Source, name: str, table: list[Pair]) -> list[Pair]:
        """The source's rows in the table before anyone edited it. Verdicts were applied only now and then."""
        rows, shown = self.rows_of(source, table), {pair.id for pair in table}
        if "mined" not in source:
            return attestations(rows)
        if self.table(name).is_as_written:
            return [pair for pair in table if pair.source == source["name"]]
        right, threshold = settled(self.workspace, "sentences"), self.manifest["settings"]["mine"]["threshold"]
        judged = {answer.id for answer in stored_rows(self.workspace).values()}

        def was_there(pair: Pair) -> bool:
            if (pair.score or 0) < threshold:
                return pair.id in shown and pair.id in judged
            return pair.id in shown or right.get(pair.id, True)

        return list(filter(was_there, rows))

    def bitext(self, name: str) -> None:
        sources = [source for source in self.workspace.sources if table_of(source) == name]
        table, keys = self.pairs(name, sources), {source["name"]: source["key"] for source in sources}
        before = [pair for source in sources for pair in self.as_made(source, name, table)]
        if not (path := self.table(name).path).exists():
            return
        if name in self.unrenamed and checksum_if_any(self.folder / name) not in (None, self.before.get(name)):
            warn(f"{self.folder / name} was edited after a command broke off. {self.workspace.store.set_aside(name)}")
        if name == GIVEN and sources:
            keys[""] = sources[0]["key"]
        if table:
            # Links and verdicts know a row that was mended before them by the id that it had.
            known = [
                self.written.get(name),
                *(step.get("read", {}).get(name) for step in self.manifest["steps"].values()),
            ]
            rows = row_edits.rows_of(before), row_edits.rows_in(self.table(name))
            if taken := row_edits.record(self.workspace, name, row_edits.changes(*rows, keys, checksum(path) in known)):
                self.notes.append(taken)
        self.workspace.store.stage(source_keys(name), lambda file: json.dump(keys, file), None)
        if (self.folder / name).exists():
            self.workspace.store.stage(unedited(name), copy_of(self.folder / name), None)
        anew = checksum_of(rendered(path, tsv(*pair_table(table))))
        for read in (record.get("read", {}) for record in self.manifest["steps"].values()):
            if read.get(name) == checksum(path):
                read[name] = anew

    def as_exported(self, unedited_entries: list[Entry]) -> tuple[list[Entry], list[Pair]]:
        """Exports read the two tables as they were, edited or not."""
        name = self.manifest["steps"]["align"]["bitext"]
        pairs = self.pairs(name, [source for source in self.workspace.sources if table_of(source) == name])
        with suppress(DialexError):
            return self.table(LEXICON).entries() if self.table(LEXICON).path.exists() else unedited_entries, pairs
        return unedited_entries, pairs

    def without_rejections_of(self, twins: list[Entry]) -> None:
        """Such a line would now reject the word in all its spellings."""
        rejected = {item_id("words", *entry[:2]) for entry in twins if entry.status == "rejected"}
        columns = "action", "dialect", "standard"
        rows = read_log(self.folder / CORRECTIONS, columns, len(columns)).records(columns) if rejected else ()
        rejections = ((line, row) for line, row in rows if row["action"].lower() == "reject")
        gone = {n: r["dialect"] for n, r in rejections if item_id("words", r["dialect"], r["standard"]) in rejected}
        if gone:
            self.workspace.stage_lines(CORRECTIONS, columns, [], dict.fromkeys(gone), len(columns))
            words = some(list(gone.values()))
            self.notes.append(f"{CORRECTIONS} no longer rejects {words}: each is now one entry with a kept spelling.")

    def lexicon(self) -> None:
        record, has_copy = self.manifest["steps"]["align"], self.table(_UNEDITED).is_as_written
        record.get("read", {}).pop(CORRECTIONS, None)
        present = _UNEDITED if has_copy else LEXICON, REJECTED, _UNCORRECTED
        entries, *others = (self.table(name).entries() if self.table(name).path.exists() else [] for name in present)
        self.files |= self.for_articles(self.workspace, *self.as_exported(entries))
        # With no copy to compare with, only a typed row shows as an edit.
        entries = [entry for entry in entries if entry.status or entry.score >= record["settings"]["threshold"]]
        if not has_copy and (self.folder / LEXICON).exists() and self.workspace.store.is_writer:
            warn(f"{self.folder / LEXICON} may hold edits that don't show. {self.workspace.store.set_aside(LEXICON)}")
        # Two spellings that were two entries may now have one key. The one that was kept stands for both.
        spelt = {entry.key: item_id("words", *entry[:2]) for entry in sorted(entries, key=lambda entry: entry.count)}
        candidates = [entry for own in (entries, *others) for entry in own if entry.status != "added"]
        is_twin = grouped(candidates, lambda e: e.key in spelt and spelt[e.key] != item_id("words", *e[:2]))
        self.without_rejections_of(is_twin[True])
        bare = (entry._replace(status="", group="", quartile=1) for entry in is_twin[False])
        self.files[PROPOSED] = tsv(Entry._fields, {entry.key: entry for entry in bare}.values())
        copy = copy_of(self.folder / _UNEDITED if LEXICON in self.unrenamed else self.table(_UNEDITED).path)
        if not (self.folder / _UNEDITED).exists() or not has_copy:
            copy = tsv(Entry._fields, entries)
        self.workspace.store.stage(unedited(LEXICON), copy, None)

    def run(self) -> None:
        manifest, steps = self.manifest, self.manifest["steps"]
        if manifest["format"] == 1:
            names = (*MADE_FILES, *(path.name for path in self.folder.glob("evaluation*")))
            known = {name: checksum_if_any(self.folder / name) for name in names}
            manifest |= {"sources": list(_sources_of_format_1(manifest, self.folder))}
            manifest["written"] = {name: value for name, value in known.items() if value}
        manifest |= blank_manifest() | manifest | {"format": FORMAT}
        manifest["settings"] = {step: dict(steps[step]["settings"]) for step in ("mine", "align") if step in steps}
        if aligner := steps.get("align", {}).get("models", {}).get("aligner"):
            manifest["settings"]["align"] |= {"model": aligner["name"], "layer": aligner["layer"]}
        keys: dict[tuple[str, str], str] = {}
        for source in (*manifest["sources"], *manifest["replaced"]):
            source["key"] = keys.setdefault((source["name"], source["place"]), version_of(source["folder"]))
        manifest["written"] |= {name: self.before[name] for name in self.unrenamed if name in self.before}
        self.files |= {name: copy_of(path) for name, path in self.unrenamed.items() if name not in EDITABLE}
        if CANDIDATES in manifest["written"]:  # Its edits are taken.
            manifest["written"][CANDIDATES] = checksum_if_any(self.folder / CANDIDATES)
        for name in (BITEXT, GIVEN):
            self.bitext(name)
        if "align" in steps:
            self.lexicon()
        self.workspace.stage(self.files | {name: None for name in (_UNEDITED, _UNCORRECTED) if name in self.written})
        for path in self.leftovers:
            self.workspace.store.stage(path.relative_to(self.folder).as_posix(), None, checksum(path))


def migrate(workspace: Workspace, for_articles: ForArticles) -> None:
    """Stages the originals that format 3 has."""
    (migration := _Migration(workspace, for_articles)).run()
    for note in migration.notes if workspace.store.is_writer else ():
        warn(note)
