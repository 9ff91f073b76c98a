"""From bytes to text. chardet names the encoding of what is not UTF-8, and a doubtful answer is an error."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress

from dialex.errors import InputError, warn

_USUAL = "cp1252"
# chardet's confidence follows the language more than the encoding, so sure means a lead over the next reading. The
# fewer bytes tell the two apart, the more it takes, but least for what Western spreadsheets save.
_LEAD, _USUAL_LEAD, _LEAST_LEAD, _CHANCE = 4.0, 0.1, 1.1, 0.03
_RARE, _FEW = ("mac-cyrillic", "mac-iceland", "mac-turkish", "hp-roman8"), 10  # In fewer bytes they win by chance.
_CONTROL = re.compile("[\x80-\x9f]")
# What a wrong encoding makes of letters: a capital inside a word, or a sign that touches one.
_SIGN = r"[[\p{S}§¶†‡‰]--[\p{ASCII}´°®©™]]"
_ODD = rf"(?V1)\p{{Ll}}[\p{{Lu}}--\p{{ASCII}}]|{_SIGN}\p{{L}}|\p{{L}}{_SIGN}"
_MARKS = codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE
_JUDGED = 200_000  # Characters.
_SHOWN = 30  # Characters of a line, on each side of the one in question.


def _place(text: str, position: int, first_line: int) -> str:
    end = "\n" if "\n" in text else "\r"
    around = text[:position].rpartition(end)[2][-_SHOWN:] + text[position : position + _SHOWN].partition(end)[0]
    return f"line {first_line + text.count(end, 0, position)}: {' '.join(around.split())!r}"


def _is_partly_utf8(data: bytes, is_given: bool) -> bool:
    """chardet takes such a file for a legacy one. Chinese encodings look so in places, so a given one needs more."""
    plain, good, every = (
        len(data.decode(*how)) for how in (("ascii", "ignore"), ("utf-8", "ignore"), ("utf-8", "replace"))
    )
    if good - plain >= (every - good) * (3 if is_given else 1):
        return True
    lines = (line for line in data.splitlines() if not line.isascii())
    return not is_given and any(line.decode(errors="ignore").encode() == line for line in lines)


def _readings(data: bytes, evidence: int) -> Iterator[tuple[str, str, float]]:
    """Each with its encoding and chardet's confidence, the likeliest first."""
    import chardet

    telling = data if b"\0" in data else b"".join(line for line in data.splitlines(True) if not line.isascii())
    without = _RARE if evidence < _FEW else None
    for found in chardet.detect_all(telling, ignore_threshold=True, compat_names=False, exclude_encodings=without):
        with suppress(UnicodeError):
            if (name := found["encoding"]) and not _CONTROL.search(text := data.decode(name)):
                yield text, codecs.lookup(name).name, found["confidence"]


def _detected(data: bytes) -> tuple[str, bool]:
    """The likeliest encoding, and whether it leads all that read the bytes otherwise and no more oddly."""
    import regex

    evidence = max(len(data) - len(data.decode("ascii", "ignore")), 1)
    text, best, confidence = next(readings := _readings(data, evidence), ("", "", 0.0))
    is_odd = regex.search(_ODD, text[:_JUDGED])
    others = ((other, chance) for other, _, chance in readings if other != text)
    rival = next((chance for other, chance in others if is_odd or not regex.search(_ODD, other[:_JUDGED])), 0.0)
    if text == data.decode(_USUAL, "replace"):
        return _USUAL, confidence > rival * (1 + _USUAL_LEAD / evidence)
    return best, is_wide(data) or confidence > max(rival, _CHANCE) * (_LEAST_LEAD + _LEAD / evidence)


def is_wide(data: bytes) -> bool:
    """UTF-16 and UTF-32 can pass for UTF-8, and can't be cut at any byte."""
    return b"\0" in data or data.startswith(_MARKS)


def decoded(data: bytes, name: object, given: str | None, first_line: int = 1) -> tuple[str, str]:
    """The text and its encoding. `given` is not for files that are plainly UTF-8 or UTF-16."""
    wide = is_wide(data)
    with suppress(UnicodeDecodeError):
        if not wide:
            return data.decode("utf-8-sig"), "utf-8"
    given = "utf-16" if data.startswith(_MARKS) and not data.startswith(codecs.BOM_UTF32_LE) else given
    is_given = bool(given) and str(given).startswith(("utf-16", "utf-32")) == wide
    encoding, is_sure = (given, True) if is_given else _detected(data)
    if not wide and encoding != "utf-8" and _is_partly_utf8(data, is_given):
        encoding, is_sure = "utf-8", False
    text = data.decode(encoding or "utf-8", "replace").removeprefix("\ufeff")
    stray = text.find("\ufffd") if "\ufffd" in text else data.decode(errors="replace").find("\ufffd")
    place = _place(text, max(text.find("\0") if "\0" in text else stray, 0), first_line)
    if "\0" in text:
        raise InputError(f"{name}, {place} has a NUL byte. Save it as UTF-8 text, or as .xlsx if it is a spreadsheet.")
    if encoding == "utf-8" and not is_sure:
        raise InputError(
            f"{name}, {place} is UTF-8 only in part. Type that again, or give --encoding utf-8, which turns each "
            "stray byte into U+FFFD."
        )
    if not encoding or not is_sure or ("\ufffd" in text and encoding != "utf-8"):
        cause = f"is not {encoding}" if is_sure else f"is not UTF-8, and only perhaps {encoding or 'text'}"
        raise InputError(f"{name}, {place} {cause}. Name its encoding with --encoding, or save the file as UTF-8.")
    if not wide:
        remedy = "" if is_given else " If that is wrong, give --encoding."
        warn(f"{name} is not UTF-8, and is read in {encoding}. See {place}.{remedy}")
    return text, encoding
