"""Read DATA in any of its forms, and choose the segments to use."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from dialex.errors import InputError, warn
from dialex.formats.datasets.benchmark import chosen_split, is_benchmark, read_rows, split_file
from dialex.formats.datasets.layouts import parallel_files, read_folder
from dialex.formats.datasets.regions import read_regions
from dialex.formats.datasets.segments import UNMARKED, Dataset, Segment, Variety, identified, lot
from dialex.formats.reading.lines import read_as, read_lines, unpacked_name
from dialex.formats.reading.recognising import TMX
from dialex.formats.tables.in_memory import PAIRS, saved_table, table_of
from dialex.formats.tables.pairs import read_pairs
from dialex.formats.tables.rows import header_name, is_workbook, read_columns
from dialex.text.codes import tag_of
from dialex.text.languages import language
from dialex.text.normal import clean

_OPTIONAL = ("standard", "reference", "variety", "group", "dialect title", "pattern")
_GOLD = ("reference", *(f"reference{number}" for number in range(2, 17)))
_REFERENCES = ("reference", *(f"reference{gap}{number}" for number in range(1, 17) for gap in (" ", "")))


def read_dataset(
    paths: Sequence[Path],
    standard: Path | None = None,
    references: Sequence[Path] | None = (),
    split: str | None = None,
) -> Dataset:
    if (standard or references) and (tables := [path for path in paths if path.is_dir() or _is_table(path)]):
        raise InputError(
            f"{tables[0]} is a table or a folder, but --standard and --reference go with files of one sentence a line. "
            "Put them into the columns `standard` and `reference`."
        )
    if standard or references or (len(paths) > 1 and not any(path.is_dir() or _is_table(path) for path in paths)):
        dataset = parallel_files(paths, standard, references or ())
    elif len(paths) > 1:
        raise InputError("Give one folder or one table, or line-parallel files with --standard or --reference.")
    elif paths[0].is_dir():
        dataset = _benchmark(paths[0], split) if is_benchmark(paths[0]) else read_folder(paths[0], split)
    else:
        dataset = _table(paths[0]) if _is_table(paths[0]) else parallel_files(paths, None, ())
    if split and dataset.kind not in ("arabench", "dataset"):
        raise InputError("Only AraBench and the folders of `export dataset` have splits. Leave out --split.")
    if not dataset.varieties:
        raise InputError(f"{paths[0]} holds no dialect sentences.")
    return dataset


def table_with(data: Any, standard: Path | None, references: Sequence[Path]) -> Path:
    """A table in memory. Lines that are given beside it take the place of its own standard or references."""
    header, rows = table_of(data, PAIRS)
    names = list(map(header_name, header))
    beside = dict(zip(_GOLD, references, strict=False)) | ({"standard": standard} if standard else {})
    if "dialect" not in names and beside:
        raise InputError("With `standard` or `references`, the table needs a column `dialect`. Or pass that alone.")
    if len(references) > len(_GOLD):
        raise InputError(f"There are {len(references):,} references, and a table takes {len(_GOLD)} at most.")
    replaced = {*beside, *(_REFERENCES if references else ())}
    own = [n for n, name in enumerate(names) if name not in replaced]
    header, rows = [*(header[n] for n in own), *beside], [[row[n] for n in own] for row in rows]
    for name, path in beside.items():
        if len(lines := read_lines(path)) != len(rows):
            raise InputError(
                f"The table has {len(rows):,} rows, but its {name} has {len(lines):,} lines. Give one each."
            )
        rows = [[*row, line] for row, line in zip(rows, lines, strict=True)]
    if "dialect" in names and not all("".join(row).strip() for row in rows):
        # An empty row would be passed over, and the hypotheses after it would shift.
        header, rows = [*header, "row number"], [[*row, str(number)] for number, row in enumerate(rows, 1)]
    return saved_table(header, rows)


def _benchmark(folder: Path, split: str | None) -> Dataset:
    path, train = chosen_split(folder, split), split_file(folder, "train")
    training = _table(train).segments if train != path and train.is_file() else []
    return replace(_table(path), kind="dataset", training=training)


def _is_table(path: Path) -> bool:
    if is_workbook(path) or unpacked_name(path).suffix.lower() in (".tsv", ".csv", ".jsonl"):
        return True
    form, lines = read_as(path, TMX)
    if form:
        return True
    start = [line for line in lines[:20] if line.strip()]
    cells = (cell for line in start for cell in line.replace(";", "\t").replace(",", "\t").split("\t"))
    return any(header_name(cell.strip('"')) == "dialect" for cell in cells) or all(
        "\t" in line.strip() or " ||| " in line for line in start or [""]
    )


def _rows(path: Path) -> tuple[list[tuple[int, dict[str, str]]], str]:
    """With the standard's code, if the headings tell it."""
    if unpacked_name(path).suffix.lower() == ".jsonl":
        return [(line, {header_name(key): text for key, text in row.items()}) for line, row in read_rows(path)], ""
    if is_workbook(path) or not read_as(path, TMX)[0]:
        optional = [*_OPTIONAL, *_REFERENCES, "dialect lang", "standard lang"]
        if (headed := read_columns(path, ["dialect"], optional)) is not None:
            return list(headed), ""
        if any(read_columns(path, [name]) is not None for name in ("variety", "reference", "group")):
            raise InputError(f"{path} has no column `dialect`. Give that heading to the dialect sentences.")
    table = read_pairs(path)
    headings = list(map(header_name, table.header))
    headings[table.columns[0]], headings[table.columns[1]] = "dialect", "standard"
    rows = [(0, dict(zip(headings, cells, strict=True))) for cells in table.rows]
    return rows, tag_of(language(table.languages[1]).tag) if table.languages else ""


def _table(path: Path) -> Dataset:
    (rows, code), dataset = _rows(path), Dataset("table", files=[path])
    is_marked = any(row.get("variety") or row.get("group") for _, row in rows)
    spellings: dict[str, str] = {}
    varieties: dict[str, Variety] = {}
    for place, (line, row) in enumerate(rows, 1):
        dialect, standard, _, name, group, page, frame = (clean(row.get(c, "")) for c in ("dialect", *_OPTIONAL))
        if not dialect:
            dataset.dropped["empty dialect line"] += 1
            continue
        codes = row.get("dialect lang", ""), row.get("standard lang", "")
        unnamed = UNMARKED if is_marked else codes[0] or unpacked_name(path).stem
        name, group = (spellings.setdefault(text.casefold(), text) for text in (name or group or unnamed, group))
        if name not in varieties:
            own = tag_of(codes[1]) if codes[1] else code
            varieties[name] = Variety(name, [], language=own, dialect=codes[0], file=path, lines=len(rows))
        variety = varieties[name]
        if group and variety.regions.setdefault("group", group) != group:
            raise InputError(
                f"{path}, line {line}: the variety {name} is in the groups {variety.regions['group']} and {group}. "
                "Give each variety one group, or name the varieties apart in a column `variety`."
            )
        segment = Segment(dialect, standard, page=page, pattern=frame, line=place)
        variety.segments.append(segment.with_references(clean(row[key]) for key in _REFERENCES if key in row))
    dataset.varieties = [replace(v, segments=list(identified(v.segments))) for v in varieties.values()]
    return dataset


def with_regions(dataset: Dataset, path: Path) -> Dataset:
    placed = read_regions(path, [variety.name for variety in dataset.varieties])
    regions = {name: {"region": place.region} for name, place in placed.items()}
    varieties = [replace(variety, regions=regions.get(variety.name, {})) for variety in dataset.varieties]
    return replace(dataset, varieties=varieties, files=[*dataset.files, path])


def only(dataset: Dataset, names: Sequence[str]) -> Dataset:
    """The varieties with these names, or from corpora or regions with these names."""
    if not names:
        return dataset

    def labels(variety: Variety) -> set[str]:
        return {label.casefold() for label in (variety.name, variety.corpus, *variety.regions.values())}

    wanted = {clean(name).casefold() for name in names}
    if unknown := wanted.difference(*map(labels, dataset.varieties)):
        examples = ", ".join(variety.name for variety in dataset.varieties[:8])
        raise InputError(f"The data has no variety {min(unknown)!r}. Its varieties are named like: {examples}.")
    chosen = [variety for variety in dataset.varieties if labels(variety) & wanted]
    rest = replace(dataset, varieties=chosen, dropped=dataset.dropped.copy())
    rest.dropped["another variety than those asked for"] += len(dataset.segments) - len(rest.segments)
    return rest


def limited(dataset: Dataset, limit: int | None, seed: int) -> Dataset:
    """A seeded sample: of the whole for mined data, else of each variety, with as many sentences shared as can be."""
    if limit is None:
        return dataset
    if limit < 1:
        raise InputError("--limit must be at least 1.")

    def drawn(segments: list[Segment]) -> set[Segment]:
        return set(sorted(segments, key=lambda segment: lot(seed, segment.sentence))[:limit])

    if dataset.kind == "workspace":
        kept = drawn(dataset.segments)
        return dataset.without("past the limit", lambda _, segment: segment not in kept)
    by_variety = {variety.name: drawn(variety.segments) for variety in dataset.varieties}
    return dataset.without("past the limit", lambda variety, segment: segment not in by_variety[variety.name])


def with_references(dataset: Dataset, target: str, pseudo: bool) -> Dataset:
    """Settle what each variety is scored against when it is translated into `target`, and drop what has nothing."""

    def settled(variety: Variety) -> Variety:
        if variety.language == target and any(segment.standard for segment in variety.segments):
            return variety.with_each(lambda segment: segment.with_references([segment.standard]))
        if variety.has_gold and variety.reference_language not in ("", target):
            warn(f"The gold references are in {variety.reference_language}, so they are not used for --to {target}.")
        elif not pseudo:
            return variety
        return variety.with_each(lambda segment: segment.with_references([]))

    dataset = replace(dataset, varieties=list(map(settled, dataset.varieties)))
    gold = {variety.name for variety in dataset.varieties if variety.has_gold}
    dataset = dataset.without("no gold reference", lambda v, segment: v.name in gold and not segment.reference)
    dataset = dataset.without("no standard twin", lambda v, segment: v.name not in gold and not segment.standard)
    if not dataset.varieties:
        raise InputError(
            "There is nothing to score against. A table needs a column `standard` or `reference`, and line-parallel "
            "files need --standard FILE or --reference FILE."
        )
    counts = [len(segment.others) for segment in dataset.segments if segment.reference]
    if fewer := len(counts) - counts.count(max(counts, default=0)):
        warn(f"{fewer:,} sentences lack some of their {max(counts) + 1} references, and are scored against the rest.")
    return dataset
