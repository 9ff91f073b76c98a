"""`coverage`: the share of a text's running words and types that the lexicon reads."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from dialex.errors import InputError
from dialex.formats.arguments import public
from dialex.formats.tables.in_memory import File, as_text_paths
from dialex.formats.writing.endings import TABLES, check_ending
from dialex.lexicon.articles.grouping import collation_in
from dialex.lexicon.corpus.rows import MOST_CHARACTERS
from dialex.lexicon.covering.standings import READ, STANDINGS, UNKNOWN, Reader
from dialex.lexicon.covering.unknown import UnknownWords
from dialex.lexicon.editing.sheets import UNKNOWN_WORD_COLUMNS
from dialex.lexicon.sourcing.given import distinct
from dialex.lexicon.sourcing.texts import read_dialect_text
from dialex.progress import Progress, silent, tracked
from dialex.results import Result
from dialex.workspace.folder import Where, Workspace
from dialex.workspace.outputs import check_output, write_table
from dialex.workspace.records import DECIMALS, Pair, frame_of_rows
from dialex.workspace.unpaired import all_pairs, untranslated

if TYPE_CHECKING:
    import pandas as pd

UNITS = ("running_words", "types")

Uses: TypeAlias = Counter[tuple[str, str]]
"""By key and standing."""


@dataclass(frozen=True)
class Coverage(Result):
    workspace: Workspace
    total: dict[str, Any]
    """For each of `UNITS`: `all`, `read`, the `share` that is read, and a count for each of `STANDINGS`."""
    sources: list[dict[str, Any]]
    """The same for each source, and for its `varieties`."""
    unknown_words: list[dict[str, Any]]
    dropped: dict[str, int]
    """The text's rows, by reason."""

    @property
    def table(self) -> "pd.DataFrame":
        """A row for each source and variety."""
        return frame_of_rows(
            [
                {"source": source["name"], "variety": row["variety"]}
                | {f"{unit}_{name}": value for unit in UNITS for name, value in row[unit].items()}
                for source in self.sources
                for row in source["varieties"]
            ]
        )


def _shares(counts: Counter[str]) -> dict[str, Any]:
    read, total = sum(counts[standing] for standing in READ), counts.total()
    whole = {"all": total, "read": read, "share": round(read / total, DECIMALS) if total else None}
    return whole | {standing: counts[standing] for standing in STANDINGS}


def _figures(parts: Iterable[Uses]) -> dict[str, Any]:
    """A word that is read only within a phrase, and also stands outside it, is a type that is not read."""
    running, types = Counter[str](), dict[str, str]()
    for uses in parts:
        for (key, standing), count in uses.items():
            running[standing] += count
            types[key] = max(types.get(key, standing), standing, key=STANDINGS.index)
    return dict(zip(UNITS, map(_shares, (running, Counter(types.values()))), strict=True))


def _given(paths: Sequence[Path], workspace: Workspace) -> tuple[list[Pair], Counter[str]]:
    sentences, dropped, names = list[Pair](), Counter[str](), Counter(path.name for path in paths)
    for path in paths:
        text = read_dialect_text(path, workspace.dialect, workspace.standard)
        name = path.name if names[path.name] == 1 else str(path)
        sentences += [sentence._replace(source=name) for sentence in text.pairs]
        dropped.update(text.dropped)
    return sentences, dropped


def _counted(
    sentences: Iterable[Pair], reader: Reader, tokenised: Collection[str]
) -> tuple[dict[str, dict[str, Uses]], UnknownWords]:
    """By source and variety."""
    uses: dict[str, dict[str, Uses]] = defaultdict(lambda: defaultdict(Counter))
    unknown = UnknownWords()
    for sentence in sentences:
        text, own = sentence.dialect, uses[sentence.source][sentence.variety]
        tokens = text.split() if sentence.source in tokenised or len(text) > MOST_CHARACTERS else reader.tokens(text)
        for place, (written, key, standing) in enumerate(reader.read(tokens)):
            own[key, standing] += sentence.repeats
            if standing == UNKNOWN:
                unknown.add(key, written, sentence, place == 0)
    return uses, unknown


@public
def coverage(
    text: File | None = None,
    workspace: Where = None,
    *,
    top: int = 50,
    output: str | Path | None = None,
    encoding: str | None = None,
    progress: Progress = silent,
) -> Coverage:
    """Of `text`, or else of all the workspace's dialect text. `output` gets the `top` unknown words, for `correct`."""
    if top < 0:
        raise InputError("--top must be 0 or more.")
    found, paths = Workspace.find(workspace), distinct(as_text_paths(text), "TEXT")
    if text is not None and not paths:
        raise InputError("`text` is empty. Leave it out for the workspace's own text.")
    found.step("align")
    if output is not None:
        check_ending(Path(output), TABLES)
        check_output(Path(output), paths, found)
    sentences, dropped = _given(paths, found)
    if not paths:
        pairs = [pair for pair in all_pairs(found) if pair.dialect]
        sentences = [*pairs, *untranslated(found, found.sources, pairs)]
    if not sentences:
        raise InputError(f"{found.path} has no dialect text. Name some, as in: dialex coverage story.txt")
    tokenised = {source["name"] for source in found.sources if source["tokenised"] and not paths}
    uses, unknown = _counted(tracked(sentences, "Reading the text", len(sentences), progress), Reader(found), tokenised)
    in_order = collation_in(found, "standard").in_order
    sources = [
        {"name": name, **_figures(own.values())}
        | {"varieties": [{"variety": variety, **_figures([own[variety]])} for variety in in_order(own)]}
        for name, own in uses.items()
    ]
    words = unknown.commonest(top, found)
    if output is not None:
        rows = ([word["word"], "", *(word[column] or "" for column in UNKNOWN_WORD_COLUMNS[2:])] for word in words)
        write_table(Path(output), UNKNOWN_WORD_COLUMNS, rows, paths, found)
    total = _figures(part for own in uses.values() for part in own.values())
    return Coverage(found, total, sources, words, dict(dropped))
