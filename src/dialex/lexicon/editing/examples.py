"""The examples of entries that people have added or edited."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Container, Sequence
from itertools import accumulate

from dialex.lexicon.corpus.splits import stored_splits
from dialex.lexicon.querying.untranslated import Untranslated, best_example, with_uses
from dialex.text.normal import nfc
from dialex.workspace.folder import Workspace
from dialex.workspace.names import ADDED_EXAMPLES, EXAMPLES
from dialex.workspace.records import Entry, Key, Pair
from dialex.workspace.storing.tables import Table

_AT_A_CUT = ' .!?…"„“”«»。'
_NO_CHANCE = 20  # Characters that two sentences do not share by chance.


def with_text(
    workspace: Workspace, entries: Sequence[Entry], is_kept: Callable[[Entry], bool], restored: Container[Key]
) -> tuple[list[Entry], list[Pair]]:
    """What corrections added or restored takes its count and an example from the untranslated text. Gives those too.

    A word's uses go to one reading only.
    """

    def is_bare(entry: Entry) -> bool:
        return not entry.example and (entry.status == "added" or (entry.key in restored and is_kept(entry)))

    uses, quoted = defaultdict[str, list[Pair]](list), dict[str, Pair]()
    text = Untranslated(workspace, stored_splits(workspace)[0])
    for word, row in text.uses({entry.key[0] for entry in entries if is_bare(entry)}):
        uses[word].append(row)

    taken = {e.key[0] for e in entries if e.key[0] in uses and e.example and not e.has_links and is_kept(e)}

    def attested(entry: Entry) -> Entry:
        if not is_bare(entry) or not (example := best_example(own := uses[entry.key[0]])):
            return entry
        entry = entry._replace(frequency=max(entry.frequency, len(own)))
        if entry.key[0] in taken:
            return entry
        taken.add(entry.key[0])
        quoted[example.id] = example
        counted = entry if entry.count else with_uses(entry, own)
        return counted._replace(example=example.id)

    return list(map(attested, entries)), list(quoted.values())


def quotable(workspace: Workspace) -> dict[str, Pair]:
    """By id, the sentences that entries may quote, as they were last written. This derives nothing."""
    names = workspace.aligned_table, EXAMPLES, ADDED_EXAMPLES
    files = (file for file in map(workspace.store.file, names) if file.exists())
    return {pair.id: pair for file in files for pair in reversed(Table(file).pairs())}


def credited(workspace: Workspace, own: Sequence[Pair]) -> list[Pair]:
    """A person's example that has a side of a source's sentence, or is cut from one, is still owed to that source."""
    tables = (workspace.aligned_table, EXAMPLES) if own else ()
    rows = [pair for name in tables if workspace.file(name).exists() for pair in workspace.pairs(name)]
    known = {side: row for row in reversed(rows) for side in map(nfc, row[1:3]) if side}
    lines = [nfc(row.dialect).lower() + "\n" for row in rows]
    text, ends = "".join(lines), list(accumulate(map(len, lines)))

    def with_origin(pair: Pair) -> Pair:
        origin, words = known.get(pair.dialect) or known.get(pair.standard), pair.dialect.lower().strip(_AT_A_CUT)
        if not origin and len(words) >= _NO_CHANCE and (place := text.find(words)) >= 0:
            origin = rows[bisect_right(ends, place)]
        return (origin or pair)._replace(id=pair.id, dialect=pair.dialect, standard=pair.standard)

    return list(map(with_origin, own))
