"""What becomes of a user's pairs whose columns are shifted or swapped, and what the user is told."""

from collections.abc import Sequence
from itertools import zip_longest

from dialex.errors import InputError, warn
from dialex.formats.reading.lines import UnevenFilesError
from dialex.lexicon.sourcing.shifts import Shift, shifts
from dialex.lexicon.sourcing.swaps import swaps
from dialex.text.languages import UNKNOWN, Language
from dialex.workspace.records import LEFT_OUT, Pair

SHIFTED = "shifted"
_SHOWN = 5


def _places(stretches: Sequence[range | Shift], lines: Sequence[int]) -> str:
    places = [f"from line {lines[one.start]} to line {lines[one.stop - 1]}" for one in stretches[:_SHOWN]]
    return ", ".join(places) + (f" and in {len(stretches) - _SHOWN:,} more places" if stretches[_SHOWN:] else "")


def _turned(pair: Pair) -> Pair:
    new = Pair.of(pair.standard, pair.dialect, pair.dialect_title, pair.standard_title)
    return pair._replace(id=new.id, dialect=new.dialect, standard=new.standard, pattern=new.pattern)


def unswapped(
    pairs: Sequence[Pair], lines: Sequence[int], name: str, standard: Language
) -> tuple[list[Pair], list[range]]:
    """With swapped rows turned round; and which those were. `lines` has each row's line in the file `name`."""
    pairs = list(pairs)
    if swapped := swaps([(pair.dialect, pair.standard) for pair in pairs], standard):
        for row in (row for stretch in swapped for row in stretch):
            pairs[row] = _turned(pairs[row])
        doubt = " If they were right, name the languages with --languages." if standard.code == UNKNOWN else ""
        warn(
            f"In {name}, the dialect and the standard are swapped {_places(swapped, lines)}, so these rows are turned "
            f"round. Mend the file and give it again.{doubt}"
        )
    return pairs, swapped


def checked(pairs: Sequence[Pair], lines: Sequence[int], name: str, standard: Language) -> list[Pair]:
    """`unswapped`, and with shifted rows marked."""
    texts = [(pair.dialect, pair.standard) for pair in pairs]
    pairs, swapped = unswapped(pairs, lines, name, standard)
    # On the texts as they came: a column slips as a whole, whichever language it has in a row.
    if shifted := shifts([text for text, _ in texts], [text for _, text in texts]):
        rows = [row for shift in shifted for row in range(shift.start, shift.stop) if any(texts[row])]
        for row in rows:
            pairs[row] = pairs[row]._replace(extra=(*pairs[row].extra, (LEFT_OUT, SHIFTED)))
        offset = shifted[0].offset * (-1 if any(shifted[0].start in stretch for stretch in swapped) else 1)
        distance = f"{abs(offset)} {'row' if abs(offset) == 1 else 'rows'} {'below' if offset > 0 else 'above'}"
        warn(
            f"In {name}, the two sides are shifted {_places(shifted, lines)}: the standard stands {distance} its "
            f"dialect. These {len(rows):,} rows are left out. Mend the file and give it again."
        )
    return pairs


def with_its_line(error: UnevenFilesError) -> InputError:
    """Says where two files of unequal length fall out of step, if that shows."""
    rows = list(zip_longest(*error.lines, fillvalue=""))
    found = shifts([text for text, _ in rows], [text for _, text in rows])
    return InputError(f"{error} They seem shifted from line {found[0].start + 1} on.") if found else error
