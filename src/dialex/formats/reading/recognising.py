"""Tell a file's format by its content, so that none is taken for a table or for text, and refuse it by name."""

import io
import re
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice, takewhile
from typing import NamedTuple

from dialex.errors import InputError


class Format(NamedTuple):
    name: str
    remedy: str = "Save its text as plain UTF-8 text, or its table as CSV or .xlsx."

    def refusal(self, path: object) -> InputError:
        return InputError(f"{path} is {self.name}, which dialex does not read here. {self.remedy}")


_AS_TABLE, _UNPACK = "Save it as CSV, or as a plain Excel workbook (.xlsx).", "Unpack it, and give the file inside."
_AS_LIST, _AS_TEXT = (
    "Give it as --dictionary or --vocabulary, or to `compare`.",
    "Give it as --dialect-text or --texts.",
)
_AS_SRT = "Convert it to SRT."
_BY_TIER = "In ELAN, export it as tab-delimited text with a separate column for each tier."

XLSX = Format("an Excel workbook", "Save it as UTF-8, since plain text is needed.")
TMX = Format("a TMX translation memory", "Give it where pairs are taken, as to --bitext.")
LIFT = Format("a LIFT dictionary", _AS_LIST)
TOOLBOX = Format("a Toolbox dictionary", _AS_LIST)
HUNSPELL = Format("a Hunspell dictionary", "It has words of one language and no pairs. Give it as --vocabulary.")
SRT = Format("a file of SRT subtitles", _AS_TEXT)
WEBVTT = Format("a file of WebVTT subtitles", _AS_TEXT)
JSON = Format("JSON")
CONLLU = Format("a CoNLL-U treebank", "Only `tag` takes it. Give its sentences as text or in a table.")
_ELAN_EXPORT = Format("ELAN's export with a row for each annotation", _BY_TIER)
_HTML = Format("an HTML page")

_SIGNATURES = {
    rb"\s{0,9}%PDF-\d": Format("a PDF"),
    rb"\{\\rtf\d": Format("an RTF document"),
    rb"\xd0\xcf\x11\xe0\xa1\xb1": Format("an old Office file (.xls or .doc), or one with a password"),
    rb"\x1f\x8b\x08": Format("a gzip archive", "End its name in .gz, or unpack it."),
    rb"BZh\d1AY&SY": Format("a bzip2 archive", _UNPACK),
    rb"\xfd7zXZ\0": Format("an xz archive", _UNPACK),
    rb"\x28\xb5\x2f\xfd": Format("a Zstandard archive", _UNPACK),
    rb"7z\xbc\xaf\x27\x1c": Format("a 7z archive", _UNPACK),
    rb"Rar!\x1a\x07": Format("a RAR archive", _UNPACK),
    rb"(?s:.{257})ustar[\0 ][0 ][0\0]": Format("a tar archive", _UNPACK),
    rb"SQLite format 3\0": Format("an SQLite database", _AS_TABLE),
    rb"PAR1\x15": Format("a Parquet table", _AS_TABLE),
    rb"ARROW1\0": Format("an Arrow table", _AS_TABLE),
    rb"\x89PNG\r\n|\xff\xd8\xff|II\*\0|MM\0\*": Format("an image"),
    rb"ooBinaryFile": Format("a Praat TextGrid"),
}
_ZIP = Format("a zip archive", _UNPACK)
_MEMBERS = {
    "xl/workbook.bin": Format("a binary Excel workbook (.xlsb)", _AS_TABLE),
    "xl/": XLSX,
    "word/": Format("a Word document (.docx)"),
    "ppt/": Format("a PowerPoint presentation"),
    "content.xml": Format("an OpenDocument file (.ods or .odt)"),
    "META-INF/container.xml": Format("an EPUB book"),
    "Index/Document.iwa": Format("a Numbers or Pages document"),
}

_PROLOGUE = r"(?:\s++|<\?.*?\?>|<!--.*?-->)*+"
_ROOT = re.compile(rf"{_PROLOGUE}<(?P<doctype>!doctype\s+)?(?:\w+:)?(?P<name>[\w.-]+)(?=[\s>/\[])", re.I | re.S)
_ROOTS = {
    "tmx": TMX,
    "lift": LIFT,
    "xliff": Format("an XLIFF file", "Export it as TMX, or as a table."),
    "annotation_document": Format("an ELAN file (.eaf)", _BY_TIER),
    "basic-transcription": Format("an EXMARaLDA transcription"),
    "mediawiki": Format("a MediaWiki dump", "Give its folder to `mine --dumps`."),
    "workbook": Format("an Excel 2003 XML spreadsheet", _AS_TABLE),
    "tt": Format("a file of TTML subtitles", _AS_SRT),
    **dict.fromkeys(("tei", "tei.2", "teicorpus"), Format("a TEI document")),
    **dict.fromkeys(("tbx", "martif"), Format("a TBX term base", _AS_TABLE)),
    **dict.fromkeys(("html", "head", "body", "meta", "table"), _HTML),
}
_BLOCK = re.compile(r"\s*</?(?:p|div|h[1-6]|[uod]l|li|d[td]|t[rdh]|section|article)[\s>]", re.I)
_CUE_TIME = r"\d+:\d\d:\d\d[,.]\d+ *--> *\d"
_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_JSON = re.compile(rf"[\[\s]*+\{{\s*{_STRING}\s*:|\[[\[\s]*+{_STRING}\s*[,\]]|(?:\[\s*){{4}}")
_STARTS = {
    r"WEBVTT(?!\S)": WEBVTT,
    rf"(?:.*\n+){{0,3}}? *{_CUE_TIME}": SRT,
    r"\[Script Info\]": Format("a file of SubStation subtitles (.ass)", _AS_SRT),
    r'File type = "ooTextFile': Format("a Praat TextGrid"),
    r"\d+:\d\d:\d\d\.\d+,\d+:\d\d:\d\d\.\d+\n|\{\d+\}\{\d+\}": Format(
        "a file of SubViewer or MicroDVD subtitles", _AS_SRT
    ),
    r'(?:#.*\n+)*+(?:msgctxt .*\n)?msgid "': Format("a gettext catalogue (.po)", "Convert it to TMX, or to a table."),
    r"@UTF8\s|@Begin\s": Format("a CHAT transcript"),
    r"(?:%.*\n+)*+\\documentclass": Format("a LaTeX document"),
    r"StarDict's dict ifo": Format("a StarDict dictionary"),
    r"\{\\rtf\d": Format("an RTF document"),
}

_LINES, _CHARACTERS = 200, 2**16
_MARKER = re.compile(r"\\(\w+)(?:\s|$)")
_FLAGGED = re.compile(r"[^\s/;,]+/(?:[^\s/;,]+|[\d,]+)(?:\s+\w\w:.*)?")
TOKEN_ID = re.compile(r"\d+(?:[-.]\d+)?")
_TREEBANK_COMMENT = re.compile(r"# ?(?:sent_id|text|newdoc|global\.columns)\b[^=:]{0,9}[=:]")
_CLOCK, _SECONDS = re.compile(r"\d+:\d\d:\d\d(?:[.,:]\d+)?"), re.compile(r"\d+(?:[.,]\d+)?")
_ELAN_FILE = re.compile(r".*\.eaf", re.I)


def binary_format(data: bytes) -> Format | None:
    if not data.startswith((b"PK\3\4", b"PK\5\6")):
        return next((found for signature, found in _SIGNATURES.items() if re.match(signature, data)), None)
    with suppress(zipfile.BadZipFile, ValueError, NotImplementedError):
        names = zipfile.ZipFile(io.BytesIO(data)).namelist()
        return next((found for start, found in _MEMBERS.items() if any(n.startswith(start) for n in names)), _ZIP)
    return Format("a damaged workbook or zip archive", "Save or fetch it again.")


def _markup(start: str, filled: Sequence[str]) -> Format | None:
    """A sentence may begin with a tag, so one alone tells nothing unless it is a known root."""
    if not (root := _ROOT.match(start)):
        return None
    if known := _ROOTS.get(root["name"].lower()):
        return known
    if 2 * sum(bool(_BLOCK.match(line)) for line in filled) > len(filled):
        return _HTML
    is_whole = len(filled) > 2 and filled[0].count("<") == 1 and all(line[0] + line[-1] == "<>" for line in filled[:2])
    return Format("XML") if root["doctype"] or start.startswith("<?xml") or (is_whole and "</" in start) else None


def _with_markers(filled: Sequence[str]) -> Format | None:
    markers = [found[1] for line in filled if (found := _MARKER.match(line))]
    if len(markers) < 2 or 3 * len(markers) < len(filled):
        return None
    if "lx" in markers:
        return TOOLBOX
    return (
        Format("a Toolbox file with no \\lx, or other text with backslash markers") if len(set(markers)) > 1 else None
    )


def _is_hunspell(filled: Sequence[str], suffix: str) -> bool:
    """Any two of its three signs: the count in the first line, flags, and the suffix."""
    entries = [line for line in filled if not line.startswith(("#", "/"))]
    flagged = sum(bool(_FLAGGED.fullmatch(line)) for line in entries)
    has_flags = flagged >= max(1, sum(" " in line and not _FLAGGED.fullmatch(line) for line in entries))
    return bool(re.fullmatch(r"\d+(?:\s+#.*)?", filled[0])) + has_flags + (suffix == ".dic") >= 2


def _is_json(start: str, filled: Sequence[str]) -> bool:
    """A chat model's translations may have one such line."""
    return bool(_JSON.match(start)) and 2 * sum(line[0] in '{}[]"-0123456789' for line in filled) > len(filled)


def _is_token(cells: Sequence[str], is_announced: bool) -> bool:
    has_columns = len(cells) >= 10 and "_" in cells and re.fullmatch(r"\d+|_", cells[6])
    return len(cells) > 2 and bool(TOKEN_ID.fullmatch(cells[0]) and (is_announced or has_columns))


def _is_annotation(cells: Sequence[str], is_tiered: bool) -> bool:
    """A tier, perhaps a speaker, then times, and one text. Plain numbers are times only where rows are tiered."""
    times = [n for n, cell in enumerate(cells) if _CLOCK.fullmatch(cell) or _SECONDS.fullmatch(cell)]
    if len(times) < 2 or not 0 < times[0] < 4 or times[1] != times[0] + 1:
        return False
    texts = [cell for n, cell in enumerate(cells) if n > times[0] and n not in times and not _ELAN_FILE.fullmatch(cell)]
    is_timed = any(_CLOCK.fullmatch(cells[n]) for n in times) or (is_tiered and any(texts))
    return is_timed and len(list(filter(None, texts))) <= 1


def format_of_rows(rows: Sequence[Sequence[str]]) -> Format | None:
    """Those that look like a table, and may have been through a spreadsheet."""
    is_announced = any(_TREEBANK_COMMENT.match(cells[0]) for cells in rows[:_LINES])
    rows = [cells for cells in rows[:_LINES] if any(cells[1:]) and not cells[0].startswith("#")]
    if not rows:
        return None
    if 2 * sum(_is_token(cells, is_announced) for cells in rows) > len(rows):  # A quotation mark may join cells.
        return CONLLU
    numbers = [tuple(filter(_SECONDS.fullmatch, cells)) for cells in rows]
    tiers = {tuple(takewhile(lambda cell: not _SECONDS.fullmatch(cell), cells)) for cells in rows}
    is_speech = 2 * sum(" " in max(cells, key=len) for cells in rows) > len(rows)
    is_tiered = 2 * len(tiers) <= len(rows) or (is_speech and 2 * len(set(numbers)) <= len(rows))
    timed = [_is_annotation(cells, is_tiered) for cells in rows]
    return _ELAN_EXPORT if timed[0] and sum(timed) >= 0.8 * len(rows) else None


def text_format(lines: Sequence[str], suffix: str = "") -> Format | None:
    """None for a table, a list or running text."""
    filled = [line.strip() for line in islice(filter(str.strip, lines), _LINES)]
    if not filled:
        return None
    start = "\n".join(line[:_CHARACTERS] for line in filled)[:_CHARACTERS]
    found = next((found for pattern, found in _STARTS.items() if re.match(pattern, start)), None)
    if found := _markup(start, filled) or found or _with_markers(filled):
        return found
    if _is_json(start, filled):
        return JSON
    if _is_hunspell(filled, suffix.lower()):
        return HUNSPELL
    for mark in (mark for mark in "\t;," if mark in start):
        cell = re.compile(f'(?:^|{mark}) *("[^"]*"|[^{mark}]*)')
        if found := format_of_rows([[c.strip('" ') for c in cell.findall(line)] for line in start.split("\n")]):
            return found
    return None
