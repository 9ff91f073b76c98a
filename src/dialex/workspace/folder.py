"""The folder of plain files that every command reads and writes, and its manifest."""

import json
import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, overload

from dialex import __version__
from dialex.errors import WorkspaceError, warn
from dialex.formats.arguments import check_types
from dialex.formats.writing.files import Writer, as_json, checksum_if_any
from dialex.text.languages import UNKNOWN, Language, language
from dialex.text.normal import digest
from dialex.workspace.manifest import (
    AlignRecord,
    MineRecord,
    Source,
    blank_manifest,
    read_manifest,
    table_of,
    unpaired_files,
)
from dialex.workspace.names import (
    BITEXT,
    DERIVED,
    FREQUENCIES,
    LEXICON,
    MANIFEST,
    SAME,
    TOKENS,
    WORD_LIST,
)
from dialex.workspace.records import Entry, Pair, by_id, frame_of, frame_of_pairs
from dialex.workspace.storing.locks import locked
from dialex.workspace.storing.logs import read_log
from dialex.workspace.storing.store import Store
from dialex.workspace.storing.tables import Table, number_in

if TYPE_CHECKING:
    import pandas as pd

Where: TypeAlias = str | os.PathLike[str] | None
"""A workspace or its folder. None stands for the current folder, or the only workspace in it."""

_PART_OF = {name: part for part, names in DERIVED.items() for name in names}
_PART_WITH_RECORD = {"mine": "bitext", "align": "lexicon"}

DEMO = Path("dialex-demo")


class Workspace:
    """Whatever is read from it is up to date with the originals, and with the edits in its derived files.

    That takes the same steps for a reader and a writer, but only a writer, who holds the lock, keeps the result.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        check_types({"path": path}, {"path": str | os.PathLike[str]})
        self.path = Path(path)
        if self.path.exists() and not self.path.is_dir():
            raise WorkspaceError(f"{self.path} is a file, but a workspace is a folder. Name another with -w.")
        self._open(Store(self.path))

    def _open(self, store: Store) -> None:
        path, self.store = store.file(MANIFEST), store
        self._manifest = read_manifest(path) if path.exists() else blank_manifest()
        self._manifest_checksum = checksum_if_any(path)
        self._done: set[str] = set()

    def _ensure(self, step: str) -> None:
        """`step` is `edits`, or a part of what is derived."""
        if step not in self._done:
            from dialex.workspace import deriving

            self._done.add(step)
            try:
                deriving.take_edits(self) if step == "edits" else deriving.derive(self, step)
            except BaseException:
                self._done.discard(step)
                raise

    @property
    def manifest(self) -> dict[str, Any]:
        self._ensure("edits")
        return self._manifest

    def __repr__(self) -> str:
        return f"Workspace({str(self.path)!r})"

    def __fspath__(self) -> str:
        return str(self.path)

    @classmethod
    def find(cls, path: Where = None) -> "Workspace":
        """The named workspace, else the current folder, else the only one in it."""
        if found := cls.find_for(path, None):
            return found
        raise WorkspaceError(
            "There is no workspace here. Make one with `dialex align --dialect-text FILE` or `dialex mine`, "
            "or name one with -w."
        )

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
        if len(choices := before_the_demo(choices)) > 1:
            raise WorkspaceError(f"There are several workspaces here: {', '.join(map(str, choices))}. Choose with -w.")
        return cls(choices[0]) if choices else None

    @property
    def dialect(self) -> Language:
        return language(self._manifest["dialect"])

    @property
    def standard(self) -> Language:
        return language(self._manifest["standard"])

    @property
    def codes(self) -> tuple[str, str]:
        return self.dialect.code, self.standard.code

    def set_languages(self, dialect: Language, standard: Language) -> None:
        if self.dialect.code != UNKNOWN and self.codes != (dialect.code, standard.code):
            raise WorkspaceError(
                f"{self.path} holds {self.dialect.code}-{self.standard.code}, not {dialect.code}-{standard.code}. "
                "Name another workspace with -w."
            )
        self._manifest.update(dialect=dialect.code, standard=standard.code)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps other writers out, and starts from what they left. What is staged and not saved is dropped."""
        if self.store.is_writer:
            yield
            return
        with locked(self.path):
            languages = self.dialect, self.standard
            try:
                self._open(Store(self.path, is_writer=True))
                if languages[0].code != UNKNOWN:
                    self.set_languages(*languages)
                yield
            finally:
                if self.store.is_writer:
                    self.store.discard()
                    self._open(Store(self.path))

    def stage(self, files: Mapping[str, Writer | None], **manifest: Any) -> None:
        """Change originals and keys of the manifest. All reading sees that at once, and `save` makes it last."""
        written = dict(self.manifest["written"])
        for name, writer in files.items():
            self.store.stage(name, writer, written.pop(name, None))
            written |= {name: checksum_if_any(self.store.file(name))} if writer else {}
        self._manifest |= manifest | {"written": dict(sorted(written.items()))}
        self._done -= DERIVED.keys()

    def stage_step(self, step: str, record: Mapping[str, Any] | None, files: Mapping[str, Writer | None]) -> None:
        if step == "align":
            from dialex.workspace.deriving import keep_ids

            keep_ids(self)
        steps = self.manifest["steps"] | {step: record and {**record, "dialex": __version__}}
        self.stage(files, steps={name: known for name, known in steps.items() if known})

    def stage_settings(self, step: str, settings: Mapping[str, Any]) -> None:
        self.stage({}, settings=self.manifest["settings"] | {step: dict(settings)})

    def stage_lines(
        self,
        name: str,
        header: Sequence[str],
        rows: Sequence[Sequence[object]],
        amended: Mapping[int, Mapping[str, object] | None] | None = None,
        typed: int | None = None,
        followers: Sequence[str] = (),
    ) -> None:
        """Add rows to a log, and change or remove earlier lines. It keeps the rows and columns that people added."""
        if rows or amended:
            known, log = self.checksum(name), read_log(self.file(name), header, typed)
            self.store.stage(name, log.changed(header, rows, amended or {}), known, followers)
            self._done -= DERIVED.keys()

    def write_draft(self) -> bool:
        """With nothing derived anew. False if a file that people edit has changed in the meantime."""
        if not self.store.is_writer:
            return True
        self.store.stage(MANIFEST, as_json(self._manifest), self._manifest_checksum)
        is_whole = self.store.commit()
        self._manifest_checksum = checksum_if_any(self.path / MANIFEST)
        return is_whole

    def save(self) -> None:
        """Write what is staged, and all that follows from it. If anything fails, the files stay as they were."""
        for part in DERIVED:
            self._ensure(part)
        if not self.write_draft():
            self._done.clear()
            self.save()

    def file(self, name: str) -> Path:
        """Where to read it."""
        self._ensure("edits")
        if name in _PART_OF:
            self._ensure(_PART_OF[name])
        return self.store.file(name)

    def checksum(self, name: str) -> str | None:
        return checksum_if_any(self.file(name))

    def table(self, name: str) -> Table:
        return Table(self.file(name), self.checksum(name) == self.manifest["written"].get(name, ""))

    @property
    def sources(self) -> list[Source]:
        return list(self.manifest["sources"])

    def has(self, step: str) -> bool:
        return step in self._manifest["steps"]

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
        self._ensure(_PART_WITH_RECORD.get(step, "edits"))
        if changed := self.changed_inputs(step):
            warn(f"{' and '.join(changed)} changed after `dialex {step}` ran, so its results are stale. Run it again.")
        record: dict[str, Any] = self.manifest["steps"][step]
        return record

    def changed_inputs(self, step: str) -> list[str]:
        record = self.manifest["steps"][step]
        changed = [name for name, known in record.get("read", {}).items() if self.checksum(name) != known]
        if step == "align" and record.get("unpaired", "") != self.unpaired_stamp(record["bitext"], record["settings"]):
            changed.append("the sources' text or word lists")
        return changed

    def unpaired_stamp(self, table: str, settings: Mapping[str, Any]) -> str:
        """Of the text and the word lists that `align` would use. Text is too long to be read for that each time."""
        files, marks = unpaired_files(settings), []
        for source, file in product((source for source in self.sources if table_of(source) == table), files):
            if (path := self.file(name := f"{source['folder']}/{file}")).exists():
                known = self.checksum(name) if file == WORD_LIST else self.manifest["written"].get(name)
                marks.append(f"{source['name']} {known} {path.stat().st_size}")
        return digest("", *marks) if marks else ""

    def settings(self, step: str) -> dict[str, Any]:
        """Those of its last run, with the threshold that holds now. They outlast the sources."""
        return dict(self.manifest["settings"].get(step, {}))

    def pairs(self, name: str = BITEXT) -> list[Pair]:
        if not self.file(name).exists():
            raise WorkspaceError(f"{self.path} has no {name}. Run `dialex mine` first.")
        return self.table(name).pairs()

    def left_out(self, name: str = BITEXT) -> dict[str, int]:
        """The rows of its sources that a table lacks, by reason. A low score is none."""
        self.file(name)
        return dict(self.manifest["left_out"].get(name, {}))

    def entries(self, name: str = LEXICON) -> list[Entry]:
        return self.table(name).entries()

    def shown_entries(self) -> list[Entry]:
        """Without those of hidden articles, which count in every figure, but which no reader gets to see."""
        return [entry for entry in self.entries() if not entry.hidden]

    def same_entries(self, name: str = SAME) -> list[Entry]:
        """The readings that are the same as in the standard. Articles have them, but the lexicon does not."""
        return [e for e in self.entries(name) if e.status != "rejected"] if self.file(name).exists() else []

    @property
    def aligned_table(self) -> str:
        """The one that the lexicon is made from. Unlike `step`, this derives nothing and does not warn."""
        return str(self.manifest["steps"].get("align", {}).get("bitext", BITEXT))

    def aligned_pairs(self) -> dict[str, Pair]:
        """The sentence pairs behind the lexicon, by id. Of several attestations, the first."""
        return by_id(self.pairs(self.step("align")["bitext"]))

    def token_rows(self) -> list[tuple[str, tuple[str, ...], tuple[str, ...]]]:
        rows = self.table(TOKENS).records(["id", "dialect", "standard"])
        return [(row["id"], tuple(row["dialect"].split()), tuple(row["standard"].split())) for _, row in rows]

    @property
    def bitext(self) -> "pd.DataFrame":
        """As it is now, whatever has been run since this object was made."""
        return frame_of_pairs(Workspace(self.path).pairs())

    @property
    def lexicon(self) -> "pd.DataFrame":
        (present := Workspace(self.path)).step("align")
        return frame_of(present.entries(), Entry._fields)

    def frequencies(self, side: str) -> Counter[str]:
        """Word counts from the pages that mining read, as written. Empty if nothing was mined."""
        return self.word_counts(FREQUENCIES[side]) if self.file(FREQUENCIES[side]).exists() else Counter()

    def word_counts(self, name: str) -> Counter[str]:
        if (table := self.table(name)).is_as_written:
            return Counter({word: int(count) for word, count in table.columns(["word", "count"])})
        rows, path = table.records(["word", "count"]), self.path / name
        return Counter({row["word"]: int(number_in(row["count"], (path, line))) for line, row in rows})

    def read_json(self, name: str) -> Any:
        try:
            return json.loads(self.file(name).read_bytes())
        except (OSError, ValueError) as error:
            raise WorkspaceError(
                f"{self.path / name} can't be read ({error}). Run the step that made it again."
            ) from error


def workspaces_here() -> list[Path]:
    """The current folder if it is one, else those in it."""
    return [Path()] if is_workspace(Path()) else sorted(filter(is_workspace, Path().iterdir()))


def before_the_demo(folders: list[Path]) -> list[Path]:
    """Whoever has a workspace of their own means that one."""
    return [folder for folder in folders if folder != DEMO] or folders


def known_codes(named: Where) -> tuple[str, str] | None:
    """Those of the workspace that a command is likely to use. They tell which column of a table is which."""
    folders = before_the_demo(workspaces_here()) if named is None else [Path(named)]
    codes = Workspace(folders[0]).codes if len(folders) == 1 else None
    return codes if codes and codes[0] != UNKNOWN else None


def is_workspace(folder: Path) -> bool:
    """Other tools write a manifest.json too."""
    try:
        return b'"steps"' in (content := (folder / MANIFEST).read_bytes()) and b'"dialect"' in content
    except OSError:
        return False
