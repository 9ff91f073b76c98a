"""`compare` for a paper: coverage and agreement by quartile, after Table 5 of Artemova and Plank (2023)."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from dialex.formats.arguments import public
from dialex.formats.writing import latex, markdown
from dialex.formats.writing.endings import TABLES, check_ending
from dialex.formats.writing.files import as_text
from dialex.judging.estimates import precision, weigh
from dialex.judging.population import population
from dialex.judging.sampling import stored_draws
from dialex.lexicon.comparing.comparison import SIDES, SYSTEMS, Comparison, Verdict
from dialex.workspace.folder import Workspace
from dialex.workspace.outputs import write_output, write_table
from dialex.workspace.records import LINKED
from dialex.workspace.verdicts import settled

FOR_PRINT = (".tex", ".md")
FORMATS = (*TABLES, *FOR_PRINT)

_SHARES = {"coverage": "found", "exact_agreement": "same", "agreement": "agree"}
_CAPTION = (
    "The lexicon against a reference dictionary, by frequency quartile; 1 is the rarest. Found: the percentage of "
    "entries whose standard word, or whose dialect word, the reference has. Of these, same: it has the very pair; "
    "agree: also another form or spelling of it."
)
_JUDGED = " Judged: the number of entries that people judged, and the percentage right, weighted by the sampling."


def _percent(share: float | None) -> str:
    return "" if share is None else f"{100 * share:.1f}"


def _judged(workspace: Workspace) -> dict[tuple[str, Any], list[str]]:
    """By system and quartile. A sample that misses a part of one says nothing of the whole."""
    if not (right := settled(workspace, "words")):
        return {}
    whole = population(workspace, "words")
    sample, found = weigh(whole, right, stored_draws(workspace)), {}
    strata = [(LINKED, n, f"quartile {n}") for n in range(1, 5)] + [(evidence, "all", "") for evidence in SYSTEMS]
    for evidence, quartile, stratum in strata:
        own = {
            item.id
            for item in whole.items
            if item.evidence == evidence and stratum in ("", item.stratum) and item.score >= whole.threshold
        }
        if (figures := precision([one for one in sample.judged if one.item.id in own]))["judged"]:
            share = None if any(item.id in own for item in sample.unrepresented) else figures["precision"]
            found[SYSTEMS[evidence], quartile] = [f"{figures['judged']:,}", _percent(share)]
    return found


def _rows(comparison: Comparison, judged: dict[tuple[str, Any], list[str]]) -> Iterator[list[str]]:
    for row in comparison.rows:
        shares = (_percent(_exact(row, side, name)) for side in SIDES for name in _SHARES)
        people = judged.get((row["system"], row["quartile"]), ["", ""]) if judged else []
        yield [row["system"], str(row["quartile"]), f"{row['entries']:,}", *shares, *people]


def _exact(row: dict[str, Any], side: str, name: str) -> float | None:
    """From the counts, since rounding twice may move the last digit."""
    covered = row[f"{side}_covered"]
    part, whole = {
        "coverage": (covered, row["entries"]),
        "exact_agreement": (row["same"], covered),
        "agreement": (covered - row[f"{side}_different"], covered),
    }[name]
    return part / whole if whole else None


def _as_latex(groups: dict[str, Sequence[str]], rows: list[list[str]], caption: str) -> str:
    spans, rules, start = [], [], 4
    for name, columns in groups.items():
        spans.append(rf"\multicolumn{{{len(columns)}}}{{c}}{{{name}}}")
        rules.append(rf"\cmidrule(lr){{{start}-{start + len(columns) - 1}}}")
        start += len(columns)
    header = ["System", "Quartile", "Entries", *(column for columns in groups.values() for column in columns)]
    lines = [rf"\begin{{tabular}}{{ll{'r' * (len(header) - 2)}}}", r"\toprule", latex.row(["", "", "", *spans])]
    lines += [" ".join(rules), latex.row(header)]
    for system, own in groupby(rows, itemgetter(0)):
        lines.append(r"\midrule")
        lines += [latex.row([system * (n == 0), *(cell or "--" for cell in row[1:])]) for n, row in enumerate(own)]
    return latex.with_needs(latex.floating([*lines, r"\bottomrule", r"\end{tabular}"], caption, True))


def _as_markdown(groups: dict[str, Sequence[str]], rows: list[list[str]], caption: str) -> str:
    header = ["System", "Quartile", "Entries", *(f"{name}: {column}" for name in groups for column in groups[name])]
    return f"{markdown.table(header, ([cell or '–' for cell in row] for row in rows), 2)}\n\n{caption}\n"


@public
def write_comparison(comparison: Comparison, path: str | Path) -> Path:
    """A .tex or .md gets the table by quartile, and a .tsv, .csv or .xlsx all the mismatches."""
    check_ending(path := Path(path), FORMATS)
    inputs, workspace = comparison.inputs, comparison.workspace
    if (ending := path.suffix.lower()) in FOR_PRINT:
        judged = _judged(workspace)
        groups: dict[str, Sequence[str]] = {f"{side.capitalize()} word": list(_SHARES.values()) for side in SIDES}
        groups |= {"Judged": ["n", "right"]} if judged else {}
        form = _as_latex if ending == ".tex" else _as_markdown
        content = form(groups, list(_rows(comparison, judged)), _CAPTION + _JUDGED * bool(judged))
        write_output(path, as_text(content), inputs, workspace)
    else:
        write_table(path, Verdict._fields, comparison.mismatches, inputs, workspace)
    return path
