"""LaTeX in which users' text stays text."""

import re
from collections.abc import Iterable, Sequence

from dialex.text.normal import one_line, visible

_ESCAPES = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "|": r"\textbar{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "[": "{[}",  # After a line's \\, a bracket or a star would be its option.
    "*": "{*}",
    "†": r"\dag{}",
}


def text(plain: str) -> str:
    escaped = visible(one_line(plain)).translate(str.maketrans(_ESCAPES))
    return re.sub(r"-(?=-)|[!?](?=`)", r"\g<0>{}", escaped)  # TeX would join these into other signs.


def row(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"


def floating(tabular: Sequence[str], caption: str, is_wide: bool) -> list[str]:
    """A wide table is scaled down to the text's width."""
    body = "\n".join(tabular)
    if is_wide:
        body = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%" + f"\n{body}}}"
    head = [r"\begin{table*}[tp]", r"\centering\small"]
    return [*head, *body.split("\n"), rf"\caption{{{text(caption)}}}", r"\end{table*}", ""]


def with_needs(lines: Sequence[str]) -> str:
    """The first line names the packages."""
    whole = "\n".join(lines)
    packages = ["booktabs", *["longtable"] * ("{longtable}" in whole), *["graphicx"] * (r"\resizebox" in whole)]
    needs = rf"% Needs \usepackage{{{','.join(packages)}}}."
    is_plain = all(max(line, default="") < "\u0180" for line in lines if not line.startswith("%"))
    fonts = "" if is_plain else " Some names need XeLaTeX or LuaLaTeX, and a font with their letters."
    return f"{needs}{fonts}\n{whole}"
