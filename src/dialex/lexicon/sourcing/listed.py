"""A person's word list, from whatever `--dictionary` names, as a pair for each two words."""

from collections import Counter
from collections.abc import Iterable
from itertools import product
from pathlib import Path

from dialex.errors import InputError, warn
from dialex.formats.word_lists import detail_named, has_meanings, read_word_list, words_of_row
from dialex.lexicon.sourcing.checking import unswapped
from dialex.lexicon.sourcing.given import Given, records_of, standard_in
from dialex.text.normal import nfc
from dialex.workspace.deriving.bitext import attestations
from dialex.workspace.manifest import LIST_KIND
from dialex.workspace.records import DETAILS, Pair

_MOST_IN_A_CELL = 100


def _details(cells: Iterable[tuple[str, str]]) -> tuple[tuple[str, str], ...]:
    found: dict[str, list[str]] = {detail: [] for detail in DETAILS}
    for heading, cell in cells:
        detail = detail_named(heading)
        found[detail or "note"].append(cell if detail else f"{heading.removeprefix('given_')}: {cell}")
    return tuple((detail, "; ".join(texts)) for detail, texts in found.items() if texts)


def read_listed(path: Path, codes: tuple[str, str] | None) -> Given:
    table, pairs, dropped = read_word_list(path, codes), list[Pair](), Counter[str]()
    table.gaps = ()
    standard, split = standard_in(codes or table.languages), list[str]()
    rows = unswapped(records_of(table), table.lines, f"{path}", standard)[0]
    for line, row in zip(table.lines, rows, strict=True):
        *sides, labels = words_of_row(nfc(row.dialect), nfc(row.standard), standard, has_meanings(table))
        if max(map(len, sides)) > _MOST_IN_A_CELL:
            raise InputError(f"{path}, line {line}: a cell has over {_MOST_IN_A_CELL} words. Put them in several rows.")
        dropped["empty side"] += not all(sides)
        split += [f"line {line}: {' | '.join(words)}" for words in sides if len(words) > 1 and all(sides)]
        details = _details([*row.extra, *[("note", ", ".join(labels))] * bool(labels)])
        pairs += [Pair.of(*words)._replace(variety=row.variety, extra=details) for words in product(*sides)]
    if not pairs:
        raise InputError(f"{path} holds no pair with both a dialect and a standard side, so nothing changed.")
    if split:
        warn(f"Split {len(split):,} of the cells of {path} into several words, as in {split[0][:100]}")
    return Given(attestations(pairs), [path], path, table.languages, kind=LIST_KIND, dropped=+dropped)
