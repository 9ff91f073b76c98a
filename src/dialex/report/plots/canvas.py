"""What all figures share: their look, fonts for the users' scripts, and files that are the same each time."""

import io
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from dialex.errors import warn
from dialex.text.normal import one_line, visible, xml_safe
from dialex.workspace.outputs import write_output

WIDTH = 6.3
"""Inches: the text width of an ACL paper."""

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")  # Okabe and Ito's.
MARKERS = "os^Dv<>PX"

_FONT = "DejaVu Sans"
_NO_STAMP = {".pdf": {"CreationDate": None}, ".svg": {"Date": None}, ".png": {}}
FORMATS = tuple(_NO_STAMP)
_STYLE: Any = {
    "font.family": [_FONT],
    "font.size": 8,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "0.9",
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
    "text.parse_math": False,  # A `$` in a name stays one.
    "pdf.fonttype": 42,  # Publishers refuse Type 3 fonts.
    "svg.hashsalt": "dialex",
}
# A report may have dozens of charts, and fitting their margins would take most of its time.
_ON_A_PAGE = {"svg.fonttype": "none", "figure.constrained_layout.use": False} | {
    f"figure.subplot.{edge}": at for edge, at in {"left": 0.14, "right": 0.97, "bottom": 0.17, "top": 0.97}.items()
}


def label(text: str, longest: int = 40) -> str:
    text = xml_safe(visible(one_line(text)))
    return text if len(text) <= longest else text[: longest - 1] + "…"


def _fonts_for(texts: Iterable[str]) -> list[str]:
    """matplotlib's own font, and installed ones for the letters that it lacks."""
    from matplotlib import font_manager, get_cachedir

    def lacked(path: str, letters: set[str]) -> set[str]:
        try:
            font = font_manager.get_font(path)
        except (OSError, RuntimeError):
            return letters
        return {letter for letter in letters if not font.get_char_index(ord(letter))}

    families, lacking = [_FONT], lacked(font_manager.findfont(_FONT), set("".join(texts)) - {"\n"})
    usual = (f for f in font_manager.fontManager.ttflist if (f.style, f.weight) == ("normal", 400))
    for font in sorted(usual, key=lambda font: ("Sans" not in font.name, font.name, font.fname)) if lacking else ():
        if lacking and not font.name.startswith("Last Resort") and (rest := lacked(font.fname, lacking)) != lacking:
            families, lacking = [*families, font.name], rest
    if lacking:
        warn(
            f"No installed font has {' '.join(sorted(lacking)[:8])}, so the figure shows boxes. Install one, such as "
            f"Noto, and delete the font list in {get_cachedir()}."
        )
    return families


@contextmanager
def _drawn(draw: Callable[[Any], None], settings: dict[str, Any]) -> Iterator[Any]:
    """`draw` is given an empty figure. The user's own matplotlib settings play no part."""
    from matplotlib import style
    from matplotlib.figure import Figure

    with style.context(["default", _STYLE | settings]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        draw(figure := Figure())
        yield figure


def inline(draw: Callable[[Any], None], name: str) -> str:
    """As SVG for a page, which sets its fonts and colours. Its ids follow from `name`, so no two may share that."""
    with _drawn(draw, _ON_A_PAGE | {"svg.hashsalt": name}) as figure:
        no_stamp = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        figure.savefig(file := io.StringIO(), format="svg", transparent=True, metadata=no_stamp)
    return re.sub(r'(?s)^.*?(?=<svg)|(?<=<g) id="[^"]*"', "", file.getvalue())


def save(draw: Callable[[Any], None], path: Path) -> None:
    from matplotlib.text import Text

    with _drawn(draw, {}) as figure:
        texts = [text for text in figure.findobj(Text) if not text.get_text().isascii()]
        families = _fonts_for(text.get_text() for text in texts)
        for text in texts:
            text.set_fontfamily(families)
        ending = path.suffix.lower()
        saving = {"format": ending[1:], "dpi": 300, "metadata": _NO_STAMP[ending], "bbox_inches": "tight"}
        write_output(path, lambda file: figure.savefig(file.buffer, **saving))


def panels(figure: Any, count: int, height: float) -> list[Any]:
    """A single one fills a paper's column, and several its width."""
    columns = min(count, 2)
    rows = -(-count // columns)
    figure.set_size_inches(WIDTH if columns > 1 else WIDTH * 0.55, height * rows)
    axes = list(figure.subplots(rows, columns, squeeze=False).flat)
    for spare in axes[count:]:
        spare.remove()
    return axes[:count]


def name_points(axes: Any, points: Iterable[tuple[str, Any]], above: float = 0) -> None:
    """A name is left out if an earlier one is in its way."""
    axes.autoscale_view()
    axes.apply_aspect()  # Only now do the points have their places.
    taken: list[Any] = []
    for name, point in points:
        place = {"textcoords": "offset points", "ha": "center", "va": "center", "in_layout": False}
        text = axes.annotate(label(name, 20), point, (0, above), fontsize=7, **place)
        if (box := text.get_window_extent()).count_overlaps(taken):
            text.remove()
        else:
            taken.append(box)
