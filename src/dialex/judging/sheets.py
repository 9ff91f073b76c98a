"""Write a judge's sheet as a workbook, a CSV file or a page."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from dialex.formats.writing import spreadsheets
from dialex.formats.writing.files import Writer, as_text
from dialex.formats.writing.html import render
from dialex.formats.writing.spreadsheets import Tab, as_workbook
from dialex.judging.wording import BOXES, LABEL_COLUMN, guidelines, name_in, wording
from dialex.text.languages import UNKNOWN, Language
from dialex.text.normal import digest
from dialex.workspace.verdicts import ABSTENTIONS, GRADES, WITHDRAWN, Kind

RESOLUTION_MARK = "-r"
"""Ends the ids on a sheet of disagreements."""

_WIDTHS = {"id": 22, "meaning": 14, "translation": 14, "difference": 24, "comment": 30, "judge": 10, "earlier": 22}
_KEYS = {"sentences": "54321xyz", "words": "123"}  # Beside grades, any other digit would look like one.


class Line(NamedTuple):
    id: str
    dialect: str
    standard: str
    context: str = ""
    earlier: str = ""


@dataclass(frozen=True)
class Sheet:
    kind: Kind
    lines: list[Line]
    judge: str
    dialect: Language
    standard: Language
    language: str
    notice: str

    @property
    def columns(self) -> list[str]:
        shown = [column for column in ("context", "earlier") if any(getattr(line, column) for line in self.lines)]
        asked = [LABEL_COLUMN[self.kind], *(["difference"] if self.kind == "sentences" else []), *BOXES[self.kind]]
        return ["id", "dialect", "standard", *shown, *asked, "comment", *(["judge"] if self.judge else [])]

    def heading(self, column: str) -> str:
        text = wording(self.language)["columns"][column]
        if column in ("dialect", "standard") and getattr(self, column).code != UNKNOWN:
            return f"{name_in(self.language, getattr(self, column), column)} ({text})"
        return text

    @property
    def rows(self) -> list[list[str]]:
        columns = self.columns
        return [[(line._asdict() | {"judge": self.judge}).get(column, "") for column in columns] for line in self.lines]

    @property
    def choices(self) -> dict[str, list[str]]:
        """What each column that judges fill in may hold."""
        words, labels = wording(self.language), GRADES[self.kind] + ABSTENTIONS[self.kind]
        choices = {LABEL_COLUMN[self.kind]: [words["labels"].get(label, label) for label in labels]}
        if self.kind == "sentences":
            choices["difference"] = list(words["differences"].values())
        return choices | {box: ["x"] for box in BOXES[self.kind]}

    @property
    def guidelines(self) -> str:
        return guidelines(self.kind, self.language, self.dialect, self.standard)

    @property
    def plain_guidelines(self) -> list[str]:
        """A line for each heading, paragraph and list item."""
        unwrapped = re.sub(r"(?<=\S)\n(?=[^\s-])", " ", self.guidelines).replace("**", "")
        lines = (re.sub(r"^- ", "• ", line) for line in unwrapped.splitlines())
        return [*(line.lstrip("# ").upper() if line.startswith("#") else line for line in lines), "", self.notice]


def as_xlsx(sheet: Sheet) -> Writer:
    words, columns = wording(sheet.language)["page"], sheet.columns
    text = 55 if sheet.kind == "sentences" else 26
    widths = [(_WIDTHS | {"dialect": text, "standard": text, "context": 60}).get(column, 13) for column in columns]
    choices = {columns.index(column): own for column, own in sheet.choices.items()}
    items = Tab(words["items"], widths, sheet.rows, list(map(sheet.heading, columns)), False, choices, words["choose"])
    return as_workbook([items, Tab(words["guidelines"], [120], [[line] for line in sheet.plain_guidelines])])


def as_csv(sheet: Sheet) -> Writer:
    return spreadsheets.as_csv([[sheet.heading(column) for column in sheet.columns], *sheet.rows])


def as_guidelines(sheet: Sheet) -> Writer:
    """For a CSV file, which has no room for them."""
    return as_text("\ufeff" + "\r\n".join([*sheet.plain_guidelines, ""]))


def as_page(sheet: Sheet) -> Writer:
    from markdown_it import MarkdownIt

    words, labels = wording(sheet.language), GRADES[sheet.kind] + ABSTENTIONS[sheet.kind]
    label_column = LABEL_COLUMN[sheet.kind]
    answers = [
        {"key": key, "value": shown, "hint": words["hints"].get(label, shown), "is_grade": label.isdigit()}
        | {"asks_difference": label in ("1", "2", "3", "4")}
        for key, label, shown in zip(_KEYS[sheet.kind], labels, sheet.choices[label_column], strict=True)
    ]
    data = {
        "id": digest("s", sheet.judge, sheet.language, *(line.id for line in sheet.lines)),
        "name": f"{sheet.dialect.code}-{sheet.kind}",
        "judge": sheet.judge,
        "lines": [line._asdict() for line in sheet.lines],
        "labelColumn": label_column,
        "boxes": BOXES[sheet.kind],
        "columns": {column: sheet.heading(column) for column in [*sheet.columns, "judge", "given", "copy", "named"]},
        "withdrawn": words["labels"][WITHDRAWN],
        "words": words["page"],
    }
    context = {"sheet": sheet, "words": words["page"], "answers": answers, "data": data}
    context |= {"guidelines": MarkdownIt("commonmark", {"html": False}).render(sheet.guidelines)}
    page = render("dialex.judging", "sheet.html", context | {"title": sheet.guidelines.split("\n")[0].lstrip("# ")})
    return as_text(page)


WRITERS: dict[str, Callable[[Sheet], Writer]] = {".xlsx": as_xlsx, ".csv": as_csv, ".html": as_page}
