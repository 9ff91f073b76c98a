"""Which region a pair is from: by its source's own column, or by the user's table of varieties."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from dialex.errors import InputError
from dialex.formats.datasets.regions import Place, read_regions
from dialex.formats.tables.in_memory import File, as_table
from dialex.formats.tables.rows import header_name
from dialex.grouping import by_count
from dialex.workspace.records import LINKED, Entry, Pair, counts_in

VARIETY = "variety"
_LEVELS = ("region", "canton", "group", "country")


def placed(rows: Iterable[Pair], entries: Iterable[Entry]) -> list[Pair]:
    """A row for each variety and each set of further cells. Entries name the varieties of what is not among `rows`."""
    found = dict.fromkeys((row.variety, row.extra) for row in rows)
    known = {variety.replace(";", ",") for variety, _ in found}
    named = {name for cell in {e.varieties for e in entries if e.evidence != LINKED} for name in counts_in(cell)}
    return [Pair("", "", "", variety=v, extra=e) for v, e in (*found, *((name, ()) for name in sorted(named - known)))]


class Places:
    def __init__(self, pairs: Sequence[Pair], groups: File | None = None, level: str | None = None) -> None:
        """`level` names one column. Without it, each pair's first column of `_LEVELS` counts."""
        self._table: dict[str, Place] | None = None
        headings = sorted({heading for pair in pairs for heading, _ in pair.extra})
        wanted = _LEVELS if level is None else [header_name(level)]
        self._columns = [heading for name in wanted for heading in headings if header_name(heading) == name]
        self.level = header_name(self._columns[0]) if self._columns else VARIETY
        if groups is not None:
            if level is not None:
                raise InputError("--groups and --level both say what the regions are. Leave out one.")
            if not (varieties := sorted({pair.variety for pair in pairs} - {""})):
                raise InputError(
                    "--groups puts varieties into regions, but no source has one. Give a column `variety`."
                )
            self._table, self.level = read_regions(as_table(groups, ("variety", "group")), varieties), "region"
        elif level is not None and not self._columns and wanted != [VARIETY]:
            raise InputError(f"No source has a column {level!r}. --level takes {', '.join([VARIETY, *headings])}.")
        found = defaultdict(set)
        for pair in {(pair.variety, pair.extra): pair for pair in pairs}.values():
            found[pair.variety.replace(";", ",")].add(self._stated(pair))  # As an entry's `varieties` spells it.
        self._of_variety = {name: max(own) for name, own in found.items() if name and len(own - {""}) == 1}

    def _stated(self, pair: Pair) -> str:
        if self._table is not None:
            return self._table[pair.variety].region if pair.variety in self._table else ""
        return next((cell for column in self._columns for heading, cell in pair.extra if heading == column), "")

    def region_of(self, pair: Pair) -> str:
        """Empty if nothing tells. One source may tell where another's variety lies."""
        return self._stated(pair) or self._of_variety.get(pair.variety.replace(";", ","), "")

    def place_of(self, pair: Pair) -> str:
        return self._table[pair.variety].name if self._table and pair.variety in self._table else pair.variety

    def around(self, variety: str) -> str:
        """The region of a variety that an entry names. One that is in none stands for itself."""
        return self._of_variety.get(variety, variety)

    def rolled_up(self, entry: Entry) -> dict[str, int]:
        """The entry's count by region, the most first."""
        counts = Counter[str]()
        for variety, count in counts_in(entry.varieties).items():
            counts[self.around(variety)] += count
        return by_count(counts)
