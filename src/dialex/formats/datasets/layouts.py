"""Line-parallel files, on their own and as CODET and AraBench lay them out."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from dialex.errors import InputError, warn
from dialex.formats.datasets.segments import Dataset, Segment, Variety, identified
from dialex.formats.reading.lines import check_parallel, read_lines, unpacked_name
from dialex.text.codes import tag_of
from dialex.text.normal import clean, nfc

_TWIN = "_standard"
_CANTON = re.compile(r".+, ?([A-Z]{2})")
_PROMPTS_ONLY = {"eus"}  # CODET's Standard.eus holds the French prompts that the speakers translated.
_ARABENCH = re.compile(
    r"(?P<corpus>[^.]+)\.(?P<split>[^.]+)\.(?P<name>(?P<group>[a-z]{3})\.\d+\.(?P<country>[a-z]+))\.ar(?P<ids>\.ids)?"
)


class _Lines:
    """Reads each file once, since hundreds of varieties may share a standard."""

    def __init__(self, dataset: Dataset) -> None:
        self._dataset, self._read = dataset, dict[Path, list[str]]()

    def _of(self, path: Path) -> list[str]:
        if path not in self._read:
            self._read[path] = list(map(clean, read_lines(path)))
            self._dataset.files.append(path)
        return self._read[path]

    def variety(self, name: str, dialect: Path, standard: Path | None, references: Sequence[Path]) -> Variety:
        lines = self._of(dialect)
        others = [self._of(path) if path else [""] * len(lines) for path in (standard, *references)]
        for path, other in zip((standard, *references), others, strict=True):
            check_parallel(dialect, lines, path, other)
        segments = [
            Segment(text, twin, sentence=str(number), line=number).with_references(gold)
            for number, (text, twin, *gold) in enumerate(zip(lines, *others, strict=True), 1)
            if text
        ]
        self._dataset.dropped += Counter({"empty dialect line": len(lines) - len(segments)})
        return Variety(name, segments, file=dialect, lines=len(lines))


def _identified(variety: Variety) -> Variety:
    return replace(variety, segments=list(identified(variety.segments)))


def _add(dataset: Dataset, variety: Variety) -> None:
    if variety.segments:
        dataset.varieties.append(variety)
    else:
        dataset.skipped[variety.name] = "no sentences"


def parallel_files(dialects: Sequence[Path], standard: Path | None, references: Sequence[Path]) -> Dataset:
    dataset = Dataset("lines")
    lines, stems = _Lines(dataset), Counter(unpacked_name(path).stem for path in dialects)
    for path in dict.fromkeys(dialects):
        name = stem if stems[stem := unpacked_name(path).stem] == 1 else str(path)
        _add(dataset, lines.variety(nfc(name), path, standard, references))
    return dataset


def references_alone(references: Sequence[Path]) -> Dataset:
    """For translations that are scored without their sources, as sacreBLEU does."""
    first, *others = files = [list(map(clean, read_lines(path))) for path in references]
    for path, lines in zip(references[1:], others, strict=True):
        check_parallel(references[0], first, path, lines)
    rows = enumerate(zip(*files, strict=True), 1)
    segments = [Segment("", sentence=str(number), line=number).with_references(gold) for number, gold in rows]
    variety = Variety(nfc(unpacked_name(references[0]).stem), segments, file=references[0], lines=len(first))
    return Dataset("references", [variety], list(references))


def _visible(folder: Path) -> Iterator[tuple[Path, list[Path]]]:
    """The folder and those under it, each with its files."""
    try:
        entries = sorted((p for p in folder.iterdir() if p.name[0] not in ".~"), key=lambda path: nfc(path.name))
    except OSError as error:
        raise InputError(f"{folder} can't be read: {error.strerror}.") from error
    yield folder, [path for path in entries if path.is_file()]
    for path in entries:
        if path.is_dir() and not path.is_symlink():
            yield from _visible(path)


def read_folder(folder: Path, split: str | None) -> Dataset:
    folders = list(_visible(folder))
    if sets := [(path, match) for _, files in folders for path in files if (match := _ARABENCH.fullmatch(path.name))]:
        return _arabench(folder, sets, split or "test")
    dataset = Dataset("codet")
    for language_folder, files in folders:
        name = language_folder.resolve().name if language_folder == folder else str(language_folder.relative_to(folder))
        _add_codet_language(dataset, name, files)
    if not dataset.varieties:
        raise InputError(
            f"{folder} holds no data that dialex knows. A CODET folder has a file a variety beside Standard.* or "
            "Reference.eng, and AraBench's files are named like madar.test.lev.0.lb.ar. Else see --standard."
        )
    uses = Counter(variety.name for variety in dataset.varieties)
    dataset.varieties = [v if uses[v.name] == 1 else replace(v, name=f"{v.corpus}/{v.name}") for v in dataset.varieties]
    return dataset


def _add_codet_language(dataset: Dataset, corpus: str, files: list[Path]) -> None:
    def is_shared(path: Path) -> bool:
        return path.stem.lower() in ("standard", "reference") or path.stem.lower().endswith(_TWIN)

    suffixes = Counter(path.suffix.lower() for path in files if not is_shared(path) and len(path.suffix) == 4)
    if not any(map(is_shared, files)):
        if len(files) > 1 and any(tag_of(suffix[1:]) and suffix != ".txt" for suffix in suffixes):
            dataset.skipped[corpus] = "a folder with neither Standard.* nor Reference.*"
        return
    sides = (path.suffix.lower() for path in files if is_shared(path) and path.stem.lower() != "reference")
    suffix = next((side for side in sides if side in suffixes), max(suffixes, key=suffixes.__getitem__, default=""))
    named = {path.stem.lower(): path for path in files if path.suffix.lower() == suffix and is_shared(path)}
    references = [path for path in files if path.stem.lower() == "reference"]
    reference = min(references, key=lambda path: path.suffix.lower() != ".eng", default=None)
    if suffix[1:] in _PROMPTS_ONLY and reference and (prompts := named.pop("standard", None)):
        warn(f"CODET's {prompts.name} holds French prompts, so {corpus} is scored against {reference.name} only.")
    lines = _Lines(dataset)
    for path in (path for path in files if not is_shared(path)):
        name, twin = nfc(path.stem), named.get(path.stem.lower() + _TWIN)
        standard = twin or named.get("standard")
        if path.suffix.lower() != suffix or not (standard or reference):
            same_kind = path.suffix.lower() == suffix
            dataset.skipped[path.name] = "it has no standard file" if same_kind else f"it does not end in {suffix}"
            continue
        variety = lines.variety(name, path, standard, [reference] if reference else [])
        regions = {"canton": canton[1]} if (canton := _CANTON.fullmatch(name)) else {}
        codes = ("" if file is None or file.suffix.lower() == ".txt" else file.suffix[1:] for file in (path, reference))
        language, reference_language = map(tag_of, codes)
        variety = replace(variety, corpus=corpus, language=language, reference_language=reference_language)
        _add(dataset, replace(_identified(variety) if twin else variety, regions=regions))


def _arabench(folder: Path, sets: list[tuple[Path, re.Match[str]]], split: str) -> Dataset:
    dataset = Dataset("arabench")
    lines = _Lines(dataset)
    for path, match in sets:
        name = f"{match['corpus']}.{match['name']}"
        if match["split"] != split:
            continue
        if match["ids"]:
            if not path.with_suffix("").exists():
                dataset.skipped[name] = "only the ids of licensed text"
            continue
        if any(variety.name == name for variety in dataset.varieties):
            raise InputError(f"{folder} holds {path.name} twice. Name the folder of one copy.")
        variety = _identified(lines.variety(name, path, None, [path.with_suffix(".en")]))
        variety = replace(variety, corpus=match["corpus"], language="ar", reference_language="en")
        regions = {"group": match["group"], "country": match["country"]}
        _add(dataset, replace(variety, regions=regions, is_standard=match["group"] == "msa"))
    if not dataset.varieties:
        splits = ", ".join(sorted({match["split"] for _, match in sets if not match["ids"]})) or "none"
        raise InputError(f"{folder} has no text in the split {split!r}. Splits with text: {splits}. See --split.")
    dataset.varieties = [variety for corpus in dataset.corpora().values() for variety in _with_twins(corpus)]
    return dataset


def _with_twins(corpus: list[Variety]) -> list[Variety]:
    """MSA files are not line-parallel with the dialects' files, so a twin is known by its English reference."""
    standard = next((variety.segments for variety in corpus if variety.is_standard), [])
    twins = {segment.reference: segment.dialect for segment in reversed(standard) if segment.reference}
    return [
        v if v.is_standard else v.with_each(lambda s: s._replace(standard=twins.get(s.reference, ""))) for v in corpus
    ]
