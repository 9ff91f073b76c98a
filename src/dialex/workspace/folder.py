"""The folder of plain files that every command reads and writes, and its manifest."""

import json
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, overload

from dialex import __version__
from dialex.errors import InputError, WorkspaceError, warn
from dialex.formats.tables import read_columns
from dialex.formats.writing import TEMPORARY, Writer, as_json, checksum, replacing, write_text
from dialex.text.languages import UNKNOWN, Language, language
from dialex.text.normal import one_line
from dialex.workspace.locks import locked
from dialex.workspace.logs import read_log
from dialex.workspace.manifest import FORMAT, AlignRecord, MineRecord, read_manifest
from dialex.workspace.records import Entry, Pair, frame_of

if TYPE_CHECKING:
    import pandas as pd

MANIFEST = "manifest.json"
BITEXT = "bitext.tsv"
CANDIDATES = "candidates.tsv"
GIVEN = "given.tsv"
TOKENS = "tokens.tsv"
ALIGNMENTS = "alignments.txt"
LEXICON = "lexicon.tsv"
REJECTED = "lexicon-rejected.tsv"
SOUNDS = "sounds.json"
CORRECTIONS = "corrections.tsv"
SAMPLES = "samples.tsv"
JUDGEMENTS = "judgements.tsv"
REPORT = "report.html"
EVALUATION = "evaluation.json"
LEARNT = "learnt.json"
FREQUENCIES = {"dialect": "dialect-words.tsv", "standard": "standard-words.tsv"}

Where: TypeAlias = str | os.PathLike[str] | None
"""A workspace or its folder. None stands for the current folder, or the only workspace in it."""


class Workspace:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        self.manifest: dict[str, Any] = {"format": FORMAT, "dialect": UNKNOWN, "standard": UNKNOWN, "steps": {}}
        if self.path.exists() and not self.path.is_dir():
            raise WorkspaceError(f"{self.path} is a file, but a workspace is a folder. Name another with -w.")
        if (self.path / MANIFEST).exists():
            self.manifest = read_manifest(self.path / MANIFEST)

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
                languages, self.manifest = (self.dialect, self.standard), read_manifest(self.path / MANIFEST)
                if languages[0].code != UNKNOWN:
                    self.set_languages(*languages)
            yield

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
    ) -> None:
        """Write a step's files and its record. If anything fails, the earlier files stay as they were.

        `read` names the workspace files whose change makes this step stale, with their checksums if they were read
        without the lock.
        """

        def manifest(written: Mapping[str, str]) -> dict[str, Any]:
            inputs = read if isinstance(read, Mapping) else {n: written.get(n) or self.checksum(n) for n in read}
            return self._with_step(step, {**record, "dialex": __version__, "read": inputs})

        self._write(files, manifest)

    def amend(self, step: str, changes: Mapping[str, Any], files: Mapping[str, Writer]) -> None:
        """Change part of a step's results. A stale step stays stale."""
        self._write(files, lambda _: self._with_step(step, {**self.manifest["steps"][step], **changes}))

    def remember(self, **settings: Any) -> None:
        self._write({}, lambda _: self.manifest | settings)

    def _with_step(self, step: str, record: Mapping[str, Any]) -> dict[str, Any]:
        return self.manifest | {"steps": {**self.manifest["steps"], step: record}}

    def _write(self, files: Mapping[str, Writer], manifest_for: Callable[[Mapping[str, str]], dict[str, Any]]) -> None:
        paths = [self.path / name for name in [*files, MANIFEST]]
        with self.locked(), replacing(*paths, is_finished_later=True) as temporary:
            for path, writer in zip(temporary, files.values(), strict=False):
                write_text(path, writer)
            manifest = manifest_for({name: checksum(path) for name, path in zip(files, temporary, strict=False)})
            write_text(temporary[-1], as_json(manifest))
        self.manifest = manifest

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
        """Where a new run's threshold is from, if it keeps the one from `calibrate`. Warns if that is lost."""
        earlier = self.settings(step)
        if "threshold_from" not in earlier:
            return ""
        # A run from before `ordered` was recorded has another scale, too.
        if any(earlier.get(key) != settings.get(key) for key in ("method", "paper", "ordered")):
            warn("The calibrated threshold belongs to scores on another scale. Run `dialex calibrate` again.")
            return ""
        if not is_given and earlier["threshold"] != settings["threshold"]:
            warn(f"The calibrated threshold is not used. To keep it, add --threshold {earlier['threshold']}.")
        return str(earlier["threshold_from"]) if earlier["threshold"] == settings["threshold"] else ""

    def records(
        self, name: str, required: Sequence[str], optional: Sequence[str] = ()
    ) -> Iterator[tuple[int, dict[str, str]]]:
        """A table's rows with their line numbers. People edit these files, so they are read like any user's."""
        if (rows := read_columns(self.path / name, required, optional)) is None:
            raise WorkspaceError(f"{self.path / name} lacks the columns {', '.join(required)}. Restore or remake it.")
        for line, row in rows:
            yield line, {column: one_line(cell) for column, cell in row.items()}

    def number(self, name: str, line: int, text: str) -> float:
        try:
            return float(text.replace(",", "."))
        except ValueError:
            raise WorkspaceError(f"{self.path / name}, line {line}: {text!r} is not a number. Mend it.") from None

    def pairs(self, name: str = BITEXT) -> list[Pair]:
        if not (self.path / name).exists():
            raise WorkspaceError(f"{self.path} has no {name}. Run `dialex mine` first.")
        pairs = []
        for line, row in self.records(name, ["dialect", "standard"], Pair._fields):
            fields: dict[str, Any] = {field: text for field, text in row.items() if text}
            fields |= {
                field: self.number(name, line, fields[field]) for field in ("score", "cosine") if field in fields
            }
            if not {"id", "dialect", "standard", "pattern"} <= fields.keys():  # A row that someone added or emptied.
                fields = Pair.of(row["dialect"], row["standard"])._asdict() | fields
            pairs.append(Pair(**fields))
        return pairs

    def entries(self, name: str = LEXICON) -> list[Entry]:
        entries = []
        for line, row in self.records(name, ["dialect", "standard"], Entry._fields):
            fields: dict[str, Any] = {"dialect": row["dialect"], "standard": row["standard"], "lemma": row["standard"]}
            for field, default in Entry._field_defaults.items():
                if not (text := row.get(field)):
                    continue
                if isinstance(default, bool):
                    fields[field] = text.lower() in ("true", "wahr", "1", "yes")
                else:
                    fields[field] = text if default == "" else type(default)(self.number(name, line, text))
            entries.append(Entry(**fields))
        return entries

    def aligned_pairs(self) -> dict[str, Pair]:
        """The sentence pairs behind the lexicon, by id."""
        return {pair.id: pair for pair in self.pairs(self.step("align")["bitext"])}

    def token_rows(self) -> list[tuple[str, tuple[str, ...], tuple[str, ...]]]:
        rows = self.records(TOKENS, ["id", "dialect", "standard"])
        return [(row["id"], tuple(row["dialect"].split()), tuple(row["standard"].split())) for _, row in rows]

    @property
    def bitext(self) -> "pd.DataFrame":
        return frame_of(self.pairs(), Pair._fields)

    @property
    def lexicon(self) -> "pd.DataFrame":
        self.step("align")
        return frame_of(self.entries(), Entry._fields)

    def frequencies(self, side: str) -> Counter[str]:
        """Word counts from the pages that mining read, as written. Empty if nothing was mined."""
        name = FREQUENCIES[side]
        if not self.has("mine"):
            return Counter()
        rows = self.records(name, ["word", "count"])
        return Counter({row["word"]: int(self.number(name, line, row["count"])) for line, row in rows})

    def read_json(self, name: str) -> Any:
        try:
            return json.loads((self.path / name).read_bytes())
        except (OSError, ValueError) as error:
            raise WorkspaceError(
                f"{self.path / name} can't be read ({error}). Run the step that made it again."
            ) from error


def check_output(path: Path, inputs: Iterable[Path] = ()) -> None:
    """No output may replace a file that a workspace keeps, or the command's own input."""
    own = {MANIFEST, BITEXT, CANDIDATES, GIVEN, TOKENS, ALIGNMENTS, LEXICON, REJECTED, SOUNDS, CORRECTIONS, LEARNT}
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give -o the name of a file to write.")
    if path.name in own | {SAMPLES, JUDGEMENTS, *FREQUENCIES.values()} and _is_workspace(path.parent):
        raise InputError(f"{path} belongs to a workspace. Give -o another name.")
    if path.exists() and any(map(path.samefile, inputs)):
        raise InputError(f"{path} is this command's input. Give -o another name.")


def write_output(path: Path, writer: Writer, inputs: Iterable[Path] = ()) -> None:
    check_output(path, inputs)
    with replacing(path) as (temporary,):
        write_text(temporary, writer)


def workspaces_here() -> list[Path]:
    """The current folder if it is one, else those in it."""
    return [Path()] if _is_workspace(Path()) else sorted(filter(_is_workspace, Path().iterdir()))


def _is_workspace(folder: Path) -> bool:
    """Other tools write a manifest.json too."""
    try:
        return b'"steps"' in (content := (folder / MANIFEST).read_bytes()) and b'"dialect"' in content
    except OSError:
        return False
