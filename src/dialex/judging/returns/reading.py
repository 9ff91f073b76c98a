"""Read a sheet in whatever state a judge returns it. What can't be read is listed, and never guessed."""

import re
import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from dialex.errors import InputError
from dialex.formats.tables.rows import Row, header_position, read_grid
from dialex.formats.writing.files import checksum
from dialex.formats.writing.spreadsheets import unguarded
from dialex.judging.sheets import RESOLUTION_MARK
from dialex.judging.wording import BOXES, LABEL_COLUMN, meaning_of
from dialex.text.languages import code_named, is_standard_of
from dialex.text.normal import one_line, visible
from dialex.workspace.verdicts import ABSTENTIONS, GRADES, WITHDRAWN, Answer, Kind, item_id, name_key, utc_time

_ID = re.compile(rf"([pw][0-9a-f]{{15}})({RESOLUTION_MARK})?")
_NAMED_SIDE = re.compile(r"(.+) \((\w+)\)")


class Problem(NamedTuple):
    sheet: str
    row: int
    value: str
    reason: str


@dataclass
class Table:
    """A sheet's rows, with its columns found."""

    path: Path
    kind: Kind
    columns: dict[str, int]
    codes: tuple[str, str] | None
    rows: list[Row]

    def cell(self, row: Row, column: str) -> str:
        return unguarded(one_line(row.cell(self.columns.get(column))))

    def _values(self, column: str) -> list[str]:
        cells = dict.fromkeys(self.cell(row, column) for row in self.rows)
        return list({name_key(cell): cell for cell in cells if cell and meaning_of("columns", cell) != column}.values())

    @property
    def judges(self) -> list[str]:
        """The names in the judge column."""
        return self._values("judge")

    @property
    def copies(self) -> list[str]:
        """The ids of the copies of a page that the rows were saved from."""
        return [copy.lower() for copy in self._values("copy")]

    @property
    def named(self) -> str:
        """When the judge's name was typed into the page."""
        return max((utc_time(cell) or "" for cell in self._values("named")), default="")


@dataclass
class Returned:
    checksum: str
    judge: str = ""
    """Empty, here and in the answers, until `attribute` has found out."""
    answers: list[Answer] = field(default_factory=list)
    remarks: list[Answer] = field(default_factory=list)
    """Comments and ticks on items that got no answer."""
    problems: list[Problem] = field(default_factory=list)
    rows_by_label: Counter[str] = field(default_factory=Counter)
    blank: int = 0
    blank_items: set[tuple[str, str]] = field(default_factory=set)
    """Their ids and rounds."""
    repeated: int = 0


def _columns(cells: list[str]) -> tuple[dict[str, int], dict[str, str]]:
    """Each known column's position, and the wiki codes that the headings of the two sides name."""
    columns: dict[str, int] = {}
    codes: dict[str, str] = {}
    languages = []
    for position, cell in enumerate(map(one_line, cells)):
        side = _NAMED_SIDE.fullmatch(cell)
        if side and (column := meaning_of("columns", side[2])) in ("dialect", "standard"):
            codes[column] = code_named(side[1]) or side[1].lower()
        elif not (column := meaning_of("columns", cell)) and (code := code_named(cell)):
            languages.append((code, position))
        if column:
            columns.setdefault(column, position)
    if len(languages) == 2 and is_standard_of(languages[0][0], languages[1][0]):
        languages.reverse()
    missing = [side for side in ("dialect", "standard") if side not in columns]
    for name, (code, position) in zip(missing, languages, strict=False):
        columns[name], codes[name] = position, code
    return columns, codes


def _is_header(cells: list[str]) -> bool:
    found = _columns(cells)[0].keys()
    return bool(found & {"label", *LABEL_COLUMN.values()}) and ("id" in found or found >= {"dialect", "standard"})


def read_table(path: Path) -> Table:
    if path.suffix.lower() in (".html", ".htm"):
        raise InputError(f"{path} is the page that was sent out. Import the .csv file that its save button makes.")
    rows = read_grid(path, _is_header)
    start = header_position(rows, _is_header)
    if start is None:
        raise InputError(
            f"{path} has no header row that dialex knows. It needs a column Meaning (sentences) or "
            "Translation (words), and the column id or the columns dialect and standard. Put the header back."
        )
    columns, codes = _columns(rows[start].cells)
    body = [row for row in rows[start + 1 :] if row.cells != rows[start].cells]
    labelled = [name for name in ("meaning", "translation", "label") if name in columns]
    if sum(meaning_of("columns", cell) == labelled[0] for cell in rows[start].cells) > 1:
        raise InputError(f"{path}, line {rows[start].line}: two columns hold the answers. Delete or rename one.")
    columns["label"] = columns[labelled[0]]
    if labelled[0] == "label":
        cells = filter(None, (row.cell(columns["label"]) for row in body))
        graded = Counter(_label(cell, "sentences") in GRADES["sentences"] for cell in cells)
        labelled[0] = "meaning" if graded[True] > graded[False] / 2 else "translation"
    named = (codes["dialect"], codes["standard"]) if len(codes) == 2 and all(map(_is_code, codes.values())) else None
    return Table(path, "sentences" if labelled[0] == "meaning" else "words", columns, named, body)


def _is_code(text: str) -> bool:
    return re.fullmatch(r"[a-z]{2,3}(-[a-z]+)*", text) is not None


def _label(cell: str, kind: str) -> str | None:
    text = visible(cell).strip()
    grade = re.fullmatch(r"'?(\d)(?:[.,]0*)?", text)  # A digit of any script.
    label = str(int(grade[1])) if grade else meaning_of("labels", text)
    return label if label in (*GRADES[kind], *ABSTENTIONS[kind], WITHDRAWN) else None


def _item(
    table: Table, row: Row, sent: Mapping[str, tuple[str, str]], known: set[str]
) -> tuple[str, str, str, str] | str:
    """The id, the two texts and the round; or else why the row can't be placed."""
    texts = table.cell(row, "dialect"), table.cell(row, "standard")
    by_text = item_id(table.kind, *texts)
    if not (written := _ID.fullmatch(table.cell(row, "id").lower())):
        return (by_text, *texts, "first") if all(texts) else "the row has neither an id nor both texts"
    item, round_ = written[1], "resolution" if written[2] else "first"
    if item[0] != by_text[0]:
        return "the id belongs to the other kind of sheet"
    moved = any(text != own and text in known for text, own in zip(texts, sent.get(item, texts), strict=True))
    if item != by_text and (by_text in sent or moved):
        return "the id and the texts belong to different items; was one column sorted alone?"
    return (item, *sent.get(item, texts), round_)


def _details(table: Table, row: Row) -> tuple[dict[str, str], list[str]]:
    """What a row says beside its label, and the columns that can't be understood."""
    meanings = {
        "difference": meaning_of("differences", table.cell(row, "difference")),
        **{box: meaning_of("boxes", table.cell(row, box)) for box in BOXES[table.kind]},
        "given": utc_time(table.cell(row, "given")),
    }
    details = {column: meaning for column, meaning in meanings.items() if meaning and meaning != "no"}
    unclear = [column for column, meaning in meanings.items() if meaning is None and table.cell(row, column)]
    return details | {"comment": table.cell(row, "comment")}, unclear


def read_answers(table: Table, sent: Mapping[str, tuple[str, str]]) -> Returned:
    """`sent` has the texts of known ids, so that a cell which a spreadsheet has mangled does no harm."""
    returned, by_slot = Returned(checksum(table.path)[:16]), dict[tuple[str, str, str], Answer]()
    source = {"sheet": table.path.name, "sheet_checksum": returned.checksum, "judge": ""}
    own = {
        written[1]: (table.cell(row, "dialect"), table.cell(row, "standard"))
        for row in table.rows
        if (written := _ID.fullmatch(table.cell(row, "id")))
    }
    sent = {**own, **sent}
    known = {text for item, texts in sent.items() for text in texts if item_id(table.kind, *texts) == item}

    def note(row: Row, value: str, reason: str) -> None:
        returned.problems.append(Problem(str(table.path), row.line, value, reason))

    def answer_in(item: Sequence[str], label: str, details: Mapping[str, str]) -> Answer:
        fields = dict(zip(("id", "dialect", "standard", "round"), item, strict=True))
        return Answer(kind=table.kind, label=label, **fields, **details, **source)

    for row in table.rows:
        cell = table.cell(row, "label")
        label, item = _label(cell, table.kind), _item(table, row, sent, known)
        details, unclear = _details(table, row)
        if not visible(cell).strip():
            returned.blank += 1
            returned.blank_items |= set() if isinstance(item, str) else {(item[0], item[3])}
            remark = next((text for column, text in details.items() if text and column != "given"), "")
            if remark and isinstance(item, str):
                note(row, remark, f"left out: {item}")
            elif remark:
                returned.remarks.append(answer_in(item, "", details))
        elif label is None or isinstance(item, str):
            note(row, cell, "left out: " + (item if label and isinstance(item, str) else "no label that dialex knows"))
        else:
            for column in unclear:
                note(row, table.cell(row, column), f"not understood as `{column}`; the label is kept")
            answer = answer_in(item, label, details)
            if earlier := by_slot.get(answer.slot):
                returned.repeated += 1
                if answer.given and answer.given < earlier.given:
                    answer = earlier
                elif earlier.label != label:
                    note(row, cell, f"the same item has the label {earlier.label} further up; this later one counts")
            by_slot[answer.slot] = answer
            returned.rows_by_label[label] += 1
    returned.answers = list(by_slot.values())
    return returned


def has_answers(path: Path) -> bool:
    """True for an existing sheet that someone has begun to fill in."""
    if not path.exists():
        return False
    try:
        with warnings.catch_warnings(action="ignore"):
            table = read_table(path)
    except InputError:
        return False
    return any(table.cell(row, column) for row in table.rows for column in ("label", "comment"))
