"""A person's word list, from whatever `--dictionary` names, as a pair for each two words."""

from collections import Counter
from collections.abc import Iterable
from itertools import product
from pathlib import Path

from dialex.errors import InputError, warn
from dialex.formats.word_lists.reader import detail_named, listed_rows, read_word_list
from dialex.lexicon.sourcing.checking import unswapped
from dialex.lexicon.sourcing.given import Given, records_of, standard_in
from dialex.workspace.deriving.bitext import attestations
from dialex.workspace.manifest import LIST_KIND
from dialex.workspace.records import DETAILS, Pair


def _details(cells: Iterable[tuple[str, str]], labels: Iterable[tuple[str, str]]) -> tuple[tuple[str, str], ...]:
    found: dict[str, list[str]] = {detail: [] for detail in DETAILS}
    for heading, cell in cells:
        detail = detail_named(heading)
        found[detail or "note"].append(cell if detail else f"{heading.removeprefix('given_')}: {cell}")
    notes = []
    for detail, label in dict.fromkeys(labels):
        if detail != "note" and not found[detail]:
            found[detail].append(label)
        elif label.rstrip(".") not in (*found["gender"], *(pos.rstrip(".") for pos in found["pos"])):
            notes.append(label)
    found["note"] += [", ".join(notes)] * bool(notes)
    return tuple((detail, "; ".join(texts)) for detail, texts in found.items() if texts)


def read_listed(path: Path, codes: tuple[str, str] | None) -> Given:
    table, pairs, dropped = read_word_list(path, codes), list[Pair](), Counter[str]()
    table.gaps = ()
    standard, split = standard_in(codes or table.languages), list[str]()
    rows = unswapped(records_of(table), table.lines, f"{path}", standard)[0]
    listed = listed_rows(table, standard, path, [(row.dialect, row.standard) for row in rows])
    for line, row, (dialect, others, labels) in zip(table.lines, rows, listed, strict=True):
        sides = dialect, others
        dropped["empty side"] += not all(sides)
        split += [f"line {line}: {' | '.join(words)}" for words in sides if len(words) > 1 and all(sides)]
        details = _details(row.extra, labels)
        pairs += [Pair.of(*words)._replace(variety=row.variety, extra=details) for words in product(*sides)]
    if not pairs:
        raise InputError(f"{path} holds no pair with both a dialect and a standard side, so nothing changed.")
    if split:
        warn(f"Split {len(split):,} of the cells of {path} into several words, as in {split[0][:100]}")
    return Given(attestations(pairs), [path], path, table.languages, kind=LIST_KIND, dropped=+dropped)
