"""A person's word list, from whatever `--dictionary` names, as a pair for each two words."""

from collections import Counter
from collections.abc import Iterable
from itertools import product
from pathlib import Path

from dialex.errors import InputError
from dialex.formats.word_lists import detail_named, read_word_list, words_in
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
    rows = unswapped(records_of(table), table.lines, f"{path}", standard_in(codes or table.languages))[0]
    for line, row in zip(table.lines, rows, strict=True):
        sides = words_in(nfc(row.dialect)), words_in(nfc(row.standard))
        if max(map(len, sides)) > _MOST_IN_A_CELL:
            raise InputError(f"{path}, line {line}: a cell has over {_MOST_IN_A_CELL} words. Put them in several rows.")
        dropped["empty side"] += not all(sides)
        details = _details(row.extra)
        pairs += [Pair.of(*words)._replace(variety=row.variety, extra=details) for words in product(*sides)]
    if not pairs:
        raise InputError(f"{path} holds no pair with both a dialect and a standard side, so nothing changed.")
    return Given(attestations(pairs), [path], path, table.languages, kind=LIST_KIND, dropped=+dropped)
