"""The folder of plain files that every command reads and writes, and its manifest."""

import csv
import json
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias, overload

from dialex import __version__
from dialex.errors import InputError, WorkspaceError, warn
from dialex.formats.arguments import check_types
from dialex.formats.spreadsheets import save_table
from dialex.formats.tables import read_columns
from dialex.formats.writing import TEMPORARY, Writer, as_json, checksum, replacing, write_text
from dialex.text.languages import UNKNOWN, Language, language
from dialex.text.normal import one_line
from dialex.workspace.cells import entry_in, number_in, pair_in, trusted_columns
from dialex.workspace.guarding import check_free, set_aside
from dialex.workspace.locks import locked
from dialex.workspace.logs import read_log
from dialex.workspace.manifest import FORMAT, AlignRecord, MineRecord, Source, read_manifest, scale_of
from dialex.workspace.migration import conversion, in_new_form
from dialex.workspace.names import (
    BITEXT,
    CORRECTIONS,
    FREQUENCIES,
    GIVEN,
    JUDGEMENTS,
    LEXICON,
    LEXICON_FILES,
    MANIFEST,
    MINED_FILES,
    SAMPLES,
    TOKENS,
)
from dialex.workspace.records import PAIR_COLUMNS, Entry, Pair, frame_of, frame_of_pairs

if TYPE_CHECKING:
    import pandas as pd

Where: TypeAlias = str | os.PathLike[str] | None
"""A workspace or its folder. None stands for the current folder, or the only workspace in it."""


_ManifestFor: TypeAlias = Callable[[Mapping[str, str]], dict[str, Any]]


class Staged(NamedTuple):
    """A change that is not written yet."""

    files: dict[str, Writer | None]
    """None removes the file."""
    manifest: dict[str, Any]
    """The keys that change."""
    bitext: Sequence[Pair] = ()


class Workspace:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        check_types({"path": path}, {"path": str | os.PathLike[str]})
        self.path = Path(path)
        self.manifest: dict[str, Any] = {"format": FORMAT, "dialect": UNKNOWN, "standard": UNKNOWN, "steps": {}}
        self.manifest |= {"sources": [], "replaced": [], "written": {}}
        if self.path.exists() and not self.path.is_dir():
            raise WorkspaceError(f"{self.path} is a file, but a workspace is a folder. Name another with -w.")
        if (self.path / MANIFEST).exists():
            self.manifest = self._stored_manifest()

    def _stored_manifest(self) -> dict[str, Any]:
        return in_new_form(read_manifest(self.path / MANIFEST), self.path)

    def __fspath__(self) -> str:
        return str(self.path)

    @classmethod
    def find(cls, path: Where = None) -> "Workspace":
        """The named workspace, else the current folder, else the only one in it."""
        if found := cls.find_for(path, None):
            return found
        raise WorkspaceError("There is no workspace here. Make one with `dialex mine`, or name one with -w.")

    @classmethod
    def find_for(cls, path: Where, codes: tuple[str, str] | None) -> "Workspace | None":
        """Like `find`, but there need be none, and one for other languages than `codes` is not picked up unasked."""
        if path is not None:
            if not (Path(path) / MANIFEST).is_file():
                raise WorkspaceError(f"{path} is not a workspace: it has no {MANIFEST}. Check the name after -w.")
            return cls(path)
        choices = workspaces_here()
        if codes:
            wanted = [(language(codes[0]).code, language(codes[1]).code), (UNKNOWN, UNKNOWN)]
            choices = [folder for folder in choices if cls(folder).codes in wanted]
        if len(choices) > 1:
            raise WorkspaceError(f"There are several workspaces here: {', '.join(map(str, choices))}. Choose with -w.")
        return cls(choices[0]) if choices else None

    @property
    def dialect(self) -> Language:
        return language(self.manifest["dialect"])

    @property
    def standard(self) -> Language:
        return language(self.manifest["standard"])

    @property
    def codes(self) -> tuple[str, str]:
        return self.dialect.code, self.standard.code

    def set_languages(self, dialect: Language, standard: Language) -> None:
        if self.dialect.code != UNKNOWN and self.codes != (dialect.code, standard.code):
            raise WorkspaceError(
                f"{self.path} holds {self.dialect.code}-{self.standard.code}, not {dialect.code}-{standard.code}. "
                "Name another workspace with -w."
            )
        self.manifest.update(dialect=dialect.code, standard=standard.code)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps other writers out, and brings the manifest up to date with what they did before."""
        with locked(self.path, MANIFEST):
            if (self.path / MANIFEST).exists():
                languages, self.manifest = (self.dialect, self.standard), self._stored_manifest()
                if self.manifest["format"] < FORMAT:
                    self.manifest, copies = conversion(self.manifest, self.path)
                    self._replace(copies, lambda _: self.manifest)
                if languages[0].code != UNKNOWN:
                    self.set_languages(*languages)
            yield

    @property
    def sources(self) -> list[Source]:
        return list(self.manifest["sources"])

    def has(self, step: str) -> bool:
        return step in self.manifest["steps"]

    @overload
    def step(self, step: Literal["mine"]) -> MineRecord: ...
    @overload
    def step(self, step: Literal["align"]) -> AlignRecord: ...
    @overload
    def step(self, step: str) -> Mapping[str, Any]: ...
    def step(self, step: str) -> Mapping[str, Any]:
        """What the manifest says of a step. Warns if the step is stale."""
        if not self.has(step):
            raise WorkspaceError(f"`dialex {step}` has not been run in {self.path}. Run it first.")
        if any(self.path.glob(f"{TEMPORARY}*.{MANIFEST}")):
            warn(f"A command has not finished writing to {self.path}, so its files may not agree. Run that one again.")
        if changed := self.changed_inputs(step):
            warn(f"{' and '.join(changed)} changed after `dialex {step}` ran, so its results are stale. Run it again.")
        record: dict[str, Any] = self.manifest["steps"][step]
        return record

    def changed_inputs(self, step: str) -> list[str]:
        read = self.manifest["steps"][step].get("read", {})
        return [name for name, known in read.items() if self.checksum(name) != known]

    def checksum(self, name: str) -> str | None:
        return checksum(self.path / name) if (self.path / name).is_file() else None

    def commit(
        self,
        step: str,
        record: Mapping[str, Any],
        files: Mapping[str, Writer],
        read: Mapping[str, str | None] | Iterable[str] = (),
        beside: Staged | None = None,
    ) -> None:
        """Write a step's files and its record. If anything fails, the earlier files stay as they were.

        `read` names the workspace files whose change makes this step stale, with their checksums if they were read
        without the lock. `beside` is written along with it.
        """
        beside = beside or Staged({}, {})

        def manifest(written: Mapping[str, str]) -> dict[str, Any]:
            inputs = read if isinstance(read, Mapping) else {n: written.get(n) or self.checksum(n) for n in read}
            return _with_step(self.manifest | beside.manifest, step, {**record, "dialex": __version__, "read": inputs})

        self._write({**beside.files, **files}, manifest)

    def amend(self, step: str, changes: Mapping[str, Any], files: Mapping[str, Writer]) -> None:
        """Change part of a step's results. A stale step stays stale."""
        self._write(files, lambda _: _with_step(self.manifest, step, {**self.manifest["steps"][step], **changes}))

    def remember(self, **settings: Any) -> None:
        self._write({}, lambda _: self.manifest | settings)

    def write(self, staged: Staged) -> None:
        self._write(staged.files, lambda _: self.manifest | staged.manifest)

    def _write(self, files: Mapping[str, Writer | None], manifest_for: _ManifestFor) -> None:
        with self.locked():
            check_free(self.path, files)
            self._replace(files, manifest_for)

    def _replace(self, files: Mapping[str, Writer | None], manifest_for: _ManifestFor) -> None:
        writers, known = {name: writer for name, writer in files.items() if writer}, self.manifest["written"]
        with replacing(*(self.path / name for name in [*writers, MANIFEST]), is_finished_later=True) as temporary:
            for path, writer in zip(temporary, writers.values(), strict=False):
                write_text(path, writer)
            written = {name: checksum(path) for name, path in zip(writers, temporary, strict=False)}
            for name in files:
                if self.checksum(name) not in (None, known.get(name), written.get(name)):
                    set_aside(self.path, name, name in known)
            kept = {name: value for name, value in known.items() if name not in files}
            manifest = manifest_for(written) | {"written": dict(sorted((kept | written).items()))}
            write_text(temporary[-1], as_json(manifest))
        self.manifest = manifest
        for path in (self.path / name for name in files.keys() - writers.keys()):
            with suppress(OSError):  # The manifest no longer names it, so what stays does no harm.
                path.unlink(missing_ok=True)
                path.parent.rmdir()

    def append(
        self,
        name: str,
        header: Sequence[str],
        rows: Sequence[Sequence[object]],
        amended: Mapping[int, Mapping[str, object]] | None = None,
    ) -> None:
        """Add rows to a file that can't be made again, and change the `amended` cells of earlier lines.

        However it was saved, it is written whole as UTF-8, with the rows and columns that people added.
        """
        if not rows and not amended:
            return
        with self.locked():
            log = read_log(self.path / name, header)
            with replacing(self.path / name) as (temporary,):
                write_text(temporary, lambda file: log.write(file, header, rows, amended or {}))

    def settings(self, step: str) -> dict[str, Any]:
        """Empty if the step has not been run."""
        return dict(self.manifest["steps"].get(step, {}).get("settings", {}))

    def threshold_origin(self, step: str, settings: Mapping[str, Any], is_given: bool) -> str:
        """Where the threshold from `calibrate` is from, if it holds for a new run: until another is given."""
        earlier = self.settings(step)
        if "threshold_from" not in earlier or (is_given and earlier["threshold"] != settings["threshold"]):
            return ""
        if scale_of(earlier) != scale_of(settings) or bool(earlier.get("ordered")) != bool(settings.get("ordered")):
            warn("The calibrated threshold belongs to scores on another scale. Run `dialex calibrate` again.")
            return ""
        if earlier["method"] != settings["method"]:
            warn(f"The threshold {earlier['threshold']} was calibrated for another method. It holds, but check it.")
        return str(earlier["threshold_from"])

    def records(
        self, name: str, required: Sequence[str], optional: Sequence[str] = (), with_others: bool = False
    ) -> Iterator[tuple[int, dict[str, str]]]:
        """A table's rows with their line numbers. One that someone has edited is read like any user's."""
        header, *written = self._as_written(name)
        if header and (with_others or {*required, *optional}.issuperset(header)):
            yield from enumerate((dict(zip(header, row, strict=True)) for row in written), 2)
            return
        if (rows := read_columns(self.path / name, required, optional, with_others)) is None:
            raise WorkspaceError(f"{self.path / name} lacks the columns {', '.join(required)}. Restore or remake it.")
        for line, row in rows:
            yield line, {column: one_line(cell) for column, cell in row.items()}

    def _as_written(self, name: str) -> list[list[str]]:
        """The header and the rows. Only an empty header, unless the file is as dialex wrote it."""
        if name not in self.manifest["written"] or self.checksum(name) != self.manifest["written"][name]:
            return [[]]
        with (self.path / name).open(encoding="utf-8", newline="") as file:
            return list(csv.reader(file, "excel-tab"))

    def number(self, name: str, line: int, text: str) -> float:
        return number_in(text, (self.path / name, line))

    def pairs(self, name: str = BITEXT) -> list[Pair]:
        if not (self.path / name).exists():
            raise WorkspaceError(f"{self.path} has no {name}. Run `dialex mine` first.")
        # A row that someone added names no source, nor does any of format 1.
        sources = [source["name"] for source in self.sources if source["in_bitext"] == (name != GIVEN)]
        only, path = sources[0] if len(sources) == 1 else "", self.path / name
        header, *written = self._as_written(name)
        if tuple(header[: (width := len(PAIR_COLUMNS))]) == PAIR_COLUMNS:
            extras = (tuple(compress(zip(header[width:], row[width:], strict=True), row[width:])) for row in written)
            pairs = map(Pair, *trusted_columns(written, Pair("", "", "")[:-1]), extras)
            return [pair if pair.source else pair._replace(source=only) for pair in pairs]
        rows = self.records(name, ["dialect", "standard"], PAIR_COLUMNS, with_others=True)
        return [pair_in(row | {"source": row.get("source") or only}, (path, line)) for line, row in rows]

    def entries(self, name: str = LEXICON) -> list[Entry]:
        path, (header, *written) = self.path / name, self._as_written(name)
        if tuple(header) == Entry._fields:
            return list(map(Entry, *trusted_columns(written, Entry("", ""))))
        return [entry_in(row, (path, line)) for line, row in self.records(name, ["dialect", "standard"], Entry._fields)]

    def aligned_pairs(self) -> dict[str, Pair]:
        """The sentence pairs behind the lexicon, by id. Of several attestations, the first."""
        first: dict[str, Pair] = {}
        for pair in self.pairs(self.step("align")["bitext"]):
            first.setdefault(pair.id, pair)
        return first

    def token_rows(self) -> list[tuple[str, tuple[str, ...], tuple[str, ...]]]:
        rows = self.records(TOKENS, ["id", "dialect", "standard"])
        return [(row["id"], tuple(row["dialect"].split()), tuple(row["standard"].split())) for _, row in rows]

    @property
    def bitext(self) -> "pd.DataFrame":
        return frame_of_pairs(self.pairs())

    @property
    def lexicon(self) -> "pd.DataFrame":
        self.step("align")
        return frame_of(self.entries(), Entry._fields)

    def frequencies(self, side: str) -> Counter[str]:
        """Word counts from the pages that mining read, as written. Empty if nothing was mined."""
        return self.word_counts(FREQUENCIES[side]) if self.has("mine") else Counter()

    def word_counts(self, name: str) -> Counter[str]:
        rows, path = self.records(name, ["word", "count"]), self.path / name
        return Counter({row["word"]: int(number_in(row["count"], (path, line))) for line, row in rows})

    def read_json(self, name: str) -> Any:
        try:
            return json.loads((self.path / name).read_bytes())
        except (OSError, ValueError) as error:
            raise WorkspaceError(
                f"{self.path / name} can't be read ({error}). Run the step that made it again."
            ) from error


def _with_step(manifest: dict[str, Any], step: str, record: Mapping[str, Any]) -> dict[str, Any]:
    return manifest | {"steps": {**manifest["steps"], step: record}}


def check_output(path: Path, inputs: Iterable[Path] = ()) -> None:
    """No output may replace a file that a workspace keeps, or the command's own input."""
    own = {MANIFEST, BITEXT, GIVEN, CORRECTIONS, SAMPLES, JUDGEMENTS, *MINED_FILES, *LEXICON_FILES}
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give -o the name of a file to write.")
    if path.name in own and _is_workspace(path.parent):
        raise InputError(f"{path} belongs to a workspace. Give -o another name.")
    if path.exists() and any(map(path.samefile, inputs)):
        raise InputError(f"{path} is this command's input. Give -o another name.")


def write_output(path: Path, writer: Writer, inputs: Iterable[Path] = ()) -> None:
    check_output(path, inputs)
    with replacing(path) as (temporary,):
        write_text(temporary, writer)


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[Any]], inputs: Iterable[Path] = ()) -> None:
    """The name's ending chooses commas, a workbook, or else tabs."""
    check_output(path, inputs)
    with replacing(path) as (temporary,):
        save_table(temporary, header, rows)


def workspaces_here() -> list[Path]:
    """The current folder if it is one, else those in it."""
    return [Path()] if _is_workspace(Path()) else sorted(filter(_is_workspace, Path().iterdir()))


def known_codes(named: Where) -> tuple[str, str] | None:
    """Those of the workspace that a command is likely to use. They tell which column of a table is which."""
    folders = workspaces_here() if named is None else [Path(named)]
    codes = Workspace(folders[0]).codes if len(folders) == 1 else None
    return codes if codes and codes[0] != UNKNOWN else None


def _is_workspace(folder: Path) -> bool:
    """Other tools write a manifest.json too."""
    try:
        return b'"steps"' in (content := (folder / MANIFEST).read_bytes()) and b'"dialect"' in content
    except OSError:
        return False
