"""The user's own sentence pairs, from whatever `--bitext` names, with all that the input says of each."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dialex.errors import InputError, warn
from dialex.formats.datasets.layouts import read_folder
from dialex.formats.reading.lines import UnevenFilesError, unpacked_name
from dialex.formats.tables.in_memory import File, as_lines, as_paths, as_paths_beside
from dialex.formats.tables.pairs import PairTable, read_pairs, read_parallel
from dialex.formats.tables.rows import header_name
from dialex.formats.writing.files import describe_file
from dialex.lexicon.sourcing.checking import checked, with_its_line
from dialex.text.languages import UNKNOWN, Language, language
from dialex.text.normal import nfc, pair_id
from dialex.workspace.folder import Workspace
from dialex.workspace.manifest import PAIRS_KIND, ROWS_OF_KIND, Source
from dialex.workspace.naming import Input, has_most_of
from dialex.workspace.records import LEFT_OUT, PAIR_COLUMNS, Pair

_TAKEN_OVER = PAIR_COLUMNS[PAIR_COLUMNS.index("dialect_title") : PAIR_COLUMNS.index("source")]
_STAND_INS = {"variety": "group", "dialect_title": "page"}


@dataclass
class Given:
    pairs: list[Pair]
    """Empty rows stay, so that lines are in step."""
    files: list[Path]
    path: Path
    languages: tuple[str, str] | None = None
    tokenised: bool = False
    kind: str = PAIRS_KIND
    dropped: Mapping[str, int] = field(default_factory=dict)
    """Rows that are not among `pairs`, by reason."""

    def as_input(self, workspace: Workspace) -> Input:
        def continues(source: Source) -> bool:
            sides = self.pairs, workspace.pairs(f"{source['folder']}/{ROWS_OF_KIND[self.kind]}")
            by_variety = not source.get("variety")
            return has_most_of(*({(pair.id, pair.variety * by_variety) for pair in pairs} for pairs in sides))

        name = self.path.resolve().name if self.path.is_dir() else unpacked_name(self.path).stem
        return Input(self.kind, name, list(map(describe_file, self.files)), self.path, continues, self.tokenised)


def _own_headings(table: PairTable, names: Sequence[str]) -> dict[int, str]:
    """The further columns. One that is called as a column of the bitext gets `given_` in front."""
    taken, own = {*PAIR_COLUMNS, LEFT_OUT}, {}
    for column, name in enumerate(names):
        is_ours = name == "id" and all(
            row[column] == pair_id(*t) for row, t in zip(table.rows, table.pairs, strict=True)
        )
        if column not in table.columns and not is_ours and not (name in _TAKEN_OVER and names.index(name) == column):
            heading = table.header[column]
            while name in taken:
                heading, name = f"given_{heading}", f"given_{name}"
            taken.add(name)
            own[column] = heading
    return own


def records_of(table: PairTable) -> list[Pair]:
    names = [header_name(heading).replace(" ", "_") for heading in table.header]
    columns = {ours: names.index(name) for ours, name in _STAND_INS.items() if name in names}
    columns |= {name: names.index(name) for name in _TAKEN_OVER if name in names}
    own, records = _own_headings(table, names), []
    for row, texts in zip(table.rows, table.pairs, strict=True):
        known: dict[str, Any] = {name: row[column] for name, column in columns.items() if row[column]}
        known["variety"] = nfc(known.get("variety", ""))
        known["extra"] = tuple((heading, row[column]) for column, heading in own.items() if row[column])
        titles = known.get("dialect_title", ""), known.get("standard_title", "")
        records.append(Pair.of(*texts, *titles)._replace(**known))
    for position in reversed(table.gaps):
        records.insert(position, Pair.of("", ""))
    return records


def standard_in(codes: tuple[str, str] | None, otherwise: str = "") -> Language:
    return language(codes[1] if codes and codes[1] != UNKNOWN else otherwise or UNKNOWN)


def _checked_records(table: PairTable, name: str, codes: tuple[str, str] | None) -> list[Pair]:
    lines = table.lines
    for position in reversed(table.gaps):
        lines.insert(position, lines[position] - 1)
    return checked(records_of(table), lines, name, standard_in(codes or table.languages))


def _folder(path: Path, codes: tuple[str, str] | None) -> Given:
    dataset = read_folder(path, None)
    if len({variety.language for variety in dataset.varieties}) > 1:
        corpora = list(dataset.corpora())
        raise InputError(f"{path} holds several languages: {', '.join(corpora)}. Name one, as in {path / corpora[0]}.")
    for reason, count in Counter(dataset.skipped.values()).items():
        names = [name for name, cause in dataset.skipped.items() if cause == reason]
        warn(f"Skipped {count:,} of the files in {path} ({reason}): {', '.join(names[:5])}.")
    if empty := dataset.dropped.total():
        warn(f"{empty:,} lines in {path} have no dialect sentence, and are left out.")
    pairs = []
    for variety in (variety for variety in dataset.varieties if not variety.is_standard):
        rows = [Pair.of("", "")] * variety.lines  # A shift is counted in lines, the empty ones too.
        for segment in variety.segments:
            extra = variety.regions | ({"reference": segment.reference} if segment.reference else {})
            rows[segment.line - 1] = Pair.of(*segment[:2])._replace(variety=variety.name, extra=tuple(extra.items()))
        rows = checked(rows, range(1, len(rows) + 1), f"{variety.file}", standard_in(codes, variety.language))
        pairs += [rows[segment.line - 1] for segment in variety.segments]
    return Given(pairs, dataset.files, path)


def _parallel(paths: Sequence[Path], standard: Path, codes: tuple[str, str] | None) -> Given:
    """Of several files, each is a variety."""
    stems = Counter(unpacked_name(path).stem for path in paths)
    pairs = []
    for path in paths:
        name = "" if len(paths) == 1 else stem if stems[stem := unpacked_name(path).stem] == 1 else str(path)
        records = _checked_records(read_parallel(path, standard), f"{path} and {standard}", codes)
        pairs += [pair._replace(variety=nfc(name)) for pair in records]
    return Given(pairs, [*paths, standard], paths[0])


def _table(path: Path, codes: tuple[str, str] | None) -> Given:
    table = read_pairs(path, codes)
    return Given(_checked_records(table, f"{path}", codes), [path], path, table.languages, table.tokenised)


def distinct(paths: list[Path], flag: str) -> list[Path]:
    if len(set(map(Path.resolve, paths))) < len(paths):
        raise InputError(f"{flag} names one file twice, which would count it twice. Leave one out.")
    return paths


def read_given(bitext: File, twins: File | None, codes: tuple[str, str] | None) -> list[Given]:
    """A source for each table or folder, or one for all the files whose lines `twins` translates."""
    standard = None if twins is None else as_lines(twins)
    paths = as_paths(bitext) if twins is None else as_paths_beside(bitext, twins)
    if not paths:
        raise InputError("`bitext` holds no pairs, so nothing changed.")
    distinct(paths, "--bitext")
    try:
        if standard:
            found = [_parallel(paths, standard, codes)]
        else:
            found = [(_folder if path.is_dir() else _table)(path, codes) for path in paths]
    except UnevenFilesError as error:
        raise with_its_line(error) from None
    for given in found:
        if not any(pair.dialect and pair.standard for pair in given.pairs):
            raise InputError(f"{given.path} holds no pair with both a dialect and a standard side, so nothing changed.")
        if all(LEFT_OUT in dict(pair.extra) for pair in given.pairs if pair.dialect and pair.standard):
            raise InputError(f"All rows of {given.path} are shifted, so nothing changed. Mend the file.")
    return found
