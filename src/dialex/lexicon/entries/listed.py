"""The entries of people's word lists."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from dialex.grouping import grouped
from dialex.text.normal import word_form
from dialex.workspace.records import DECIMALS, DETAILS, LISTED, Entry, Pair, counts_cell, counts_in, texts_cell

_A_PERSONS_WORD = 3  # Uses.


def _detail(rows: Sequence[Pair], name: str) -> str:
    return texts_cell(dict(row.extra).get(name) for row in rows)


def _with_rows(entry: Entry, rows: Sequence[Pair]) -> Entry:
    fields: dict[str, Any] = {"count": entry.count + len(rows), "score": 1.0, "evidence": LISTED}
    fields["support"] = round(entry.support + _A_PERSONS_WORD * len(rows), DECIMALS)
    for cell, name in ("varieties", "variety"), ("sources", "source"):
        fields[cell] = counts_cell(counts_in(getattr(entry, cell)) + Counter(getattr(row, name) for row in rows))
    fields |= {name: _detail(rows, name) for name in DETAILS}
    return entry._replace(**fields)


def with_listed(
    entries: Sequence[Entry],
    listed: Sequence[Pair],
    attested: Mapping[str, Mapping[str, Any]],
    described: Callable[..., Entry],
) -> list[Entry]:
    """A list's spelling holds. `attested` has words' uses in the text, which go to the first reading of each."""
    found, unused = {entry.key: entry for entry in entries}, dict(attested)
    for key, rows in grouped(listed, lambda row: row.key).items():
        fields = {**unused.pop(key[0], {}), "evidence": LISTED, "pos": _detail(rows, "pos")}
        plain = described(word_form(rows[0].dialect), word_form(rows[0].standard), **fields)
        if (known := found.get(key)) and known.probability:
            if plain.pos and plain.is_name != known.is_name:
                known = known._replace(is_name=plain.is_name, lemma=plain.lemma, kind=plain.kind)
            kind = plain.kind if known.is_loose else known.kind
            plain = known._replace(dialect=plain.dialect, standard=plain.standard, kind=kind)
        found[key] = _with_rows(plain, rows)
    return list(found.values())
