"""An evaluation as LaTeX tables, a variety a row. They need the packages booktabs and longtable."""

from collections.abc import Mapping
from typing import Any

from dialex.mt.scoring.metrics import TITLES

_ESCAPES = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "|": r"\textbar{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "[": "{[}",  # After a line's \\, a bracket or a star would be its option.
    "*": "{*}",
}


def _text(text: str) -> str:
    return " ".join(text.split()).translate(str.maketrans(_ESCAPES))


def _cell(row: Mapping[str, Any]) -> str:
    mark = r"$^\dagger$" if row["collapsed"] else ""
    return rf"{row['score']:.1f}{mark} {{\scriptsize [{row['low']:.1f}, {row['high']:.1f}]}}"


def latex_tables(record: Mapping[str, Any]) -> str:
    """A table for each system."""
    metrics = list(record["signatures"])
    lines = [r"% Needs \usepackage{booktabs,longtable}.", f"% {' '.join(record['signature'].split())}"]
    for system in (system["name"] for system in record["systems"]):
        rows = [row for row in record["results"] if row["system"] == system]
        by_variety = {(row["variety"], row["metric"]): row for row in rows}
        has_gap = any(row["gap"] is not None for row in rows)
        header = ["Variety", "$n$", "Reference"]
        header += [heading for name in metrics for heading in [TITLES[name], "Gap"][: 1 + has_gap]]
        caption = f"{_text(system)}, with 95\\% bootstrap intervals."
        if record["caveat"]:
            caption += " A pseudo-reference measures consistency, not quality."
        if any(row["collapsed"] for row in rows):
            caption += r" $^\dagger$Collapsed output."
        lines += [rf"\begin{{longtable}}{{lrl{'r' * (len(header) - 3)}}}", rf"\caption{{{caption}}} \\", r"\toprule"]
        lines += [" & ".join(header) + r" \\", r"\midrule", r"\endfirsthead"]
        for first in sorted(
            (row for row in rows if row["metric"] == metrics[0]), key=lambda r: (r["corpus"], -r["score"])
        ):
            cells = [_text(first["variety"]), str(first["n"]), first["against"].partition("-")[0]]
            for row in (by_variety[first["variety"], metric] for metric in metrics):
                cells += [_cell(row), "--" if row["gap"] is None else f"${row['gap']:.1f}$"][: 1 + has_gap]
            lines.append(" & ".join(cells) + r" \\")
        lines += [r"\bottomrule", r"\end{longtable}", ""]
    return "\n".join(lines)
