"""The records through which the stages meet."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from dialex.grouping import by_count
from dialex.text.normal import pair_id, word_key
from dialex.text.patterns import pattern

if TYPE_CHECKING:
    import pandas as pd

Key: TypeAlias = tuple[str, str]
"""A dialect and a standard side, each one or two words in lower case."""

DECIMALS = 4
"""Scores are rounded before any threshold cuts them, so that a file and its cut always agree."""

KINDS = ("word", "sound", "spelling", "form", "paraphrase", "name")
"""Of entries, in the order in which people see them."""

EVIDENCE = LISTED, LINKED, INFERRED = "listed", "linked", "inferred"
"""What an entry rests on, the strongest first: a person's word, links in sentence pairs, or untranslated text."""

DETAILS = ("pos", "gender", "definition", "note")
"""What a word list or an editor may say of an entry."""

OWN_EXAMPLE, NO_EXAMPLE = "own-", "none"
"""An entry's `example` begins with the first if a person gave it, and is the second if they removed it."""

LEFT_OUT = "left_out"
"""A further column of a source's rows. A row with a reason in it reaches no bitext."""


class Pair(NamedTuple):
    """A row of `bitext.tsv` or `candidates.tsv`."""

    id: str
    dialect: str
    standard: str
    score: float | None = None
    cosine: float | None = None
    dialect_title: str = ""
    standard_title: str = ""
    dialect_revision: str = ""
    standard_revision: str = ""
    variety: str = ""
    pattern: str = ""
    shape: str = ""
    source: str = ""
    repeats: int = 1
    extra: tuple[tuple[str, str], ...] = ()
    """The source's own further columns, each with its cell."""

    @property
    def key(self) -> Key:
        """Of a word list's row."""
        return word_key(self.dialect), word_key(self.standard)

    @property
    def origin(self) -> str:
        """As an example is cited."""
        return ", ".join(filter(None, [self.source, self.dialect_title, self.variety]))

    def columns(self) -> dict[str, Any]:
        return dict((*zip(PAIR_COLUMNS, self, strict=False), *self.extra))

    @classmethod
    def of(cls, dialect: str, standard: str, dialect_title: str = "", standard_title: str = "") -> "Pair":
        return cls(
            pair_id(dialect, standard),
            dialect,
            standard,
            dialect_title=dialect_title,
            standard_title=standard_title,
            pattern=pattern(dialect, standard, dialect_title, standard_title),
        )


PAIR_COLUMNS = Pair._fields[:-1]


def by_id(pairs: Iterable[Pair]) -> dict[str, Pair]:
    """Of several attestations, the first."""
    first: dict[str, Pair] = {}
    for pair in pairs:
        first.setdefault(pair.id, pair)
    return first


def pair_table(pairs: Sequence[Pair]) -> tuple[list[str], Iterator[tuple[object, ...]]]:
    """The header and the rows."""
    own = list(dict.fromkeys(column for pair in pairs for column, _ in pair.extra))
    rows = ((*pair[:-1], *(dict(pair.extra).get(column, "") for column in own)) for pair in pairs)
    return [*PAIR_COLUMNS, *own], rows


def frame_of_pairs(pairs: Sequence[Pair]) -> "pd.DataFrame":
    header, rows = pair_table(pairs)
    return frame_of(list(rows), header)


class Entry(NamedTuple):
    """A row of `lexicon.tsv`. docs/files.md explains each column."""

    dialect: str
    standard: str
    score: float = 0.0
    count: int = 0  # type: ignore[assignment]  # The column's name hides tuple.count, which nothing needs.
    probability: float = 0.0
    edit_distance: float = 0.0
    frequency: int = 0
    quartile: int = 1
    example: str = ""
    lemma: str = ""
    is_name: bool = False
    group: str = ""
    varieties: str = ""
    similarity: float = 0.0
    looks_alike: bool = True
    witnesses: int = 0
    cooccurrences: int = 0
    standard_frequency: int = 0
    status: str = ""
    sources: str = ""
    kind: str = ""
    """One of `KINDS`. Empty in a lexicon from before there were any."""
    translated_as: str = ""
    """The other standard forms that its links lead to, as keys between semicolons."""
    evidence: str = LINKED
    pos: str = ""
    """A code of Universal Dependencies from the tagger, or a person's own label."""
    gender: str = ""
    definition: str = ""
    note: str = ""
    support: float = 0.0
    """Its uses, as far as they are independent of one another."""
    label: str = ""
    """Of an inflected form, such as `plural`. Empty for the citation form, and where no tagger tells."""
    headword: str = ""
    article: str = ""
    """The id of its dialect word's article."""
    standard_article: str = ""
    hidden: bool = False

    @property
    def key(self) -> Key:
        return word_key(self.dialect), word_key(self.standard)

    @property
    def is_same(self) -> bool:
        return word_key(self.dialect) == word_key(self.standard)

    @property
    def has_links(self) -> bool:
        return self.evidence == LINKED or self.probability > 0

    @property
    def standing(self) -> float:
        """The highest threshold that keeps it. A wrong guess is worse than none, so a guess needs twice the odds."""
        return round(self.score / (2 - self.score), DECIMALS) if self.evidence == INFERRED else self.score

    @property
    def is_put_in(self) -> bool:
        """By a correction."""
        return self.status in ("accepted", "added")

    @property
    def is_checked(self) -> bool:
        return self.is_put_in or self.status == "judged right"

    @property
    def is_turned_down(self) -> bool:
        return self.status in ("rejected", "judged wrong")

    def is_kept(self, threshold: float) -> bool:
        """What a person or the judges said overrules the score."""
        return self.is_checked if self.status else self.standing >= threshold

    @property
    def weight(self) -> float:
        """Its `support`. A lexicon from before there was any has only counts."""
        return self.support or self.count

    @property
    def is_loose(self) -> bool:
        """The standard side may be another form or word than the very one."""
        return self.kind in ("form", "paraphrase")

    @property
    def spelling_group(self) -> tuple[str, str]:
        """The same for the spellings of one dialect word for one standard form."""
        return self.standard, self.group or self.dialect

    def frequency_of(self, by_standard: bool) -> int:
        return self.standard_frequency if by_standard else self.frequency

    @property
    def is_whim(self) -> bool:
        """One translator's choice of another word is nothing to imitate."""
        return self.kind == "paraphrase" and self.witnesses == 1 and not self.status


_PLACES = {name: place for place, name in enumerate(Entry._fields)}


def _replaced(entry: Entry, **changes: object) -> Entry:
    """A named tuple's own way asks for every field, and a run replaces millions of times."""
    cells: list[object] = [*entry]
    for name, value in changes.items():
        cells[_PLACES[name]] = value
    return tuple.__new__(Entry, cells)


Entry._replace = _replaced  # type: ignore[method-assign,assignment]


def joined(key: Key) -> Key:
    """Two words that stand for one are compared as one."""
    return key[0].replace(" ", ""), key[1].replace(" ", "")


def by_linked_key(entries: Iterable[Entry]) -> dict[Key, Key]:
    """Each entry's key, by the words that its links join."""
    keyed = [(entry.key, entry.translated_as) for entry in entries]
    moved = {(key[0], form): key for key, forms in keyed if forms for form in forms.split("; ")}
    return {key: key for key, _ in keyed} | moved


def texts_cell(texts: Iterable[str | None]) -> str:
    """Each once, as an entry's definitions and notes have them."""
    return "; ".join(dict.fromkeys(filter(None, texts)))


def counts_cell(counts: Mapping[str, int]) -> str:
    """As an entry's `varieties` and `sources` have them, the commonest first."""
    return "; ".join(f"{name.replace(';', ',')}: {count}" for name, count in by_count(counts).items() if name)


def counts_in(cell: str) -> Counter[str]:
    parts = (part.rpartition(": ") for part in cell.split("; "))
    return Counter({name: int(count) for name, _, count in parts if count.isdecimal()})


def frame_of(records: Sequence[tuple[object, ...]], columns: Sequence[str]) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(records, columns=list(columns))


def frame_of_rows(rows: Sequence[dict[str, Any]]) -> "pd.DataFrame":
    return frame_of([tuple(row.values()) for row in rows], list(rows[0]) if rows else [])
