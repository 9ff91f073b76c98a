"""From bytes to text. chardet names the encoding of what is not UTF-8, and a doubtful answer is an error."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress

from dialex.errors import InputError

_WESTERN = "cp1252"
# The lead over the next reading that counts as sure, times the number of bytes past ASCII. Most files come from a
# Western spreadsheet program, so that reading needs less.
_LEAD, _WESTERN_LEAD = 4.0, 0.1
_LEAST_LEAD = 1.1  # Closer than this, the text may be in an encoding that chardet has no model of its language for.
_CHANCE = 0.03  # Any encoding may get such a confidence.
_RARE, _FEW = ("mac-cyrillic", "mac-iceland", "mac-turkish", "hp-roman8"), 10  # In fewer bytes they win by chance.
SAMPLE = 2**14
"""chardet scores no more bytes than this."""

_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_WIDE = ("utf-16", "utf-32")
_CONTROL = re.compile("[\x80-\x9f]")
_SHOWN = 30  # Characters of a line, on each side of the one in question.


def is_wide(data: bytes) -> bool:
    """UTF-16 and UTF-32 can pass for UTF-8, and can't be cut at any byte."""
    return b"\0" in data or data.startswith(_MARKS)


def _is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True


def _utf8_share(data: bytes) -> float:
    """Of the characters past ASCII, with each byte that is not UTF-8 as one."""
    plain, good, every = (
        len(data.decode(*how)) for how in (("ascii", "ignore"), ("utf-8", "ignore"), ("utf-8", "surrogateescape"))
    )
    return (good - plain) / (every - plain)


def _readings(data: bytes, sample: bytes, without: tuple[str, ...] | None = None) -> Iterator[tuple[str, float, str]]:
    """chardet's encodings that give text, the likeliest first, each with its confidence and that text."""
    import chardet

    eras = chardet.EncodingEra.ALL & ~chardet.EncodingEra.MAINFRAME
    for found in chardet.detect_all(
        sample, ignore_threshold=True, encoding_era=eras, exclude_encodings=without, compat_names=False
    ):
        with suppress(UnicodeError):
            if (name := found["encoding"]) and not _CONTROL.search(text := data.decode(name)):
                yield codecs.lookup(name).name, found["confidence"], text


def _legacy(data: bytes) -> tuple[list[str], bool]:
    """The likeliest encodings that give different texts, and whether the first is sure."""
    lines = [line for line in data.splitlines(keepends=True) if not line.isascii()]
    if _utf8_share(data) >= 1 / 2 or any(map(_is_utf8, lines)):  # No other encoding would read all of it.
        return ["utf-8"], False
    sample = b"".join(lines[:: 1 + sum(map(len, lines)) // SAMPLE])[:SAMPLE]
    evidence = max(sum(byte > 127 for byte in sample), 1)
    readings = _readings(data, sample, _RARE if evidence < _FEW else None)
    name, confidence, text = next(readings, ("utf-8", 0.0, ""))
    rival, rival_confidence, _ = next((other for other in readings if other[2] != text), ("", 0.0, ""))
    if text == data.decode(_WESTERN, "replace"):
        name, needed = _WESTERN, rival_confidence * (1 + _WESTERN_LEAD / evidence)
    else:
        needed = max(rival_confidence, _CHANCE) * (_LEAST_LEAD + _LEAD / evidence)
    return list(filter(None, (name, rival))), confidence > needed


def choices(data: bytes, given: str | None) -> tuple[list[str], bool]:
    """The encodings that `data` may be in, and whether the first is sure. `given` is for what is not UTF-8."""
    if is_wide(data):
        if given and given.startswith(_WIDE) and not data.startswith(_MARKS):
            return [given], True
        names = [name for name, _, _ in _readings(data, data) if name.startswith(_WIDE)]
        names = names or ["utf-16"] * data.startswith(_MARKS)  # A damaged one, whose bad line is then named.
        return names, bool(names)
    if given == "utf-8" or _is_utf8(data):
        return ["utf-8"], True
    if not given or given.startswith(_WIDE):
        return _legacy(data)
    # `given` may be meant for another file. Chinese encodings look like UTF-8 in places, but not to this extent.
    return (["utf-8"], False) if _utf8_share(data) > 3 / 4 else ([given], True)


def first_stray(data: bytes, encoding: str = "utf-8") -> int | None:
    """The place of the first byte that is not in this encoding."""
    try:
        data.decode(encoding)
    except UnicodeDecodeError as error:
        return error.start
    return None


def line_at(data: bytes, position: int, encoding: str) -> tuple[int, str]:
    """The number of the line that has this byte, from 0, and its text around it."""
    before = data[:position].decode(encoding, "replace")
    after = data[: position + 4 * _SHOWN].decode(encoding, "replace")[len(before) :]
    end = "\n" if b"\n" in data else "\r"
    around = before.rpartition(end)[2][-_SHOWN:] + after.partition(end)[0][:_SHOWN]
    return before.count(end), " ".join(around.split())


def doubt(data: bytes, name: object, first_line: int, names: list[str]) -> InputError:
    """Shows a line in each of the encodings that `data` may be in."""
    if not names:
        line = first_line + data.partition(b"\0")[0].count(b"\n")
        return InputError(
            f"{name} is not a text file, or is damaged: line {line} has a NUL byte. Save it as UTF-8 text, or as .xlsx "
            "if it is a spreadsheet, or name its encoding with --encoding."
        )
    position = first_stray(data)
    if position is None or names[0] != "utf-8":
        telling = (
            found.start()
            for found in re.finditer(rb"[\x80-\xff]", data)
            if len({found[0].decode(encoding, "replace") for encoding in names}) == len(names)
        )
        position = next(telling, position or 0)
    line = first_line + line_at(data, position, "ascii")[0]
    shown = {encoding: line_at(data, position, encoding)[1] for encoding in names}
    if names[0] == "utf-8":
        return InputError(
            f"{name}, line {line}: the text is UTF-8 only in part, at {shown['utf-8']!r}. Type that again, or give "
            "--encoding utf-8, which turns each stray byte into U+FFFD. If the file has another encoding, name that."
        )
    readings = " or ".join(f"{text!r} in {encoding}" for encoding, text in shown.items())
    return InputError(
        f"{name}, line {line}: the text is not UTF-8, and its encoding is unclear. This line may be {readings}. "
        "Name the right one with --encoding, or save the file as UTF-8."
    )
