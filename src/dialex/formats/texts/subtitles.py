"""What is said in SRT and WebVTT subtitles, as paragraphs: a speaker's turn may run over several cues."""

import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import regex

from dialex.errors import InputError
from dialex.formats.reading.recognising import WEBVTT, Format
from dialex.formats.texts.wrapping import joined, spellings_in
from dialex.text.normal import one_line, visible

_TIME = r"(?:\d{1,4}:)?[0-5]?\d:[0-5]?\d[,.]\d{1,3}"
_TIMING = re.compile(rf"\s*{_TIME} *--> *{_TIME}(?!\d)")
_MEANT_AS_TIMING = re.compile(r"\s*\d+:\d[\d:,. ]*[-–—]+ ?>|.*--> *\d+:\d")
_UNSAID = re.compile(r"<rt\b[^<>]*>[^<]*|</?[A-Za-z][^<>]*>|<[\d:.]+>|\{\\[^{}]*\}|\{/?[biu]\}")
_SOUND = regex.compile(r"\[[^\[\]]*\]|^\([^()]*\)|\([\p{Lu} ]{4,}\)|^\*[^*]+\*$|[♩-♬]")
_VOICE = re.compile(r"<v[ .][^<>]*>")
_TURN = regex.compile(r"^(?:[-‐–—](?![-–—]) *|>>+ *|\p{Lu}[\p{Lu}\d .]{1,20}: +)+")
_SECOND_TURN = regex.compile(r"(?<=[\p{Sentence_Terminal}…]) (?=[-–] ?\p{L})")
_GOING_ON = re.compile(r"^(?:\.\.\.|…) *| *(?:\.\.\.|…)$")
_PAUSE = 2000  # Milliseconds, after which a capital starts anew.
_STOP = regex.compile(r"\p{Sentence_Terminal}")
_PUNCTUATED = 300  # Characters to a stop, at most, in subtitles that have stops at all.


class _Line(NamedTuple):
    text: str
    is_new_turn: bool
    pause: int | None
    """Since the last cue. None inside a cue."""


def _as_webvtt(lines: Sequence[str], is_srt: bool, path: object) -> str:
    """The library drops a cue with faulty times in silence, and SRT text after an empty line."""
    filled = [(number, line) for number, line in enumerate(lines, 1) if line.strip() or not is_srt]
    kept = ["WEBVTT", ""]
    for (number, line), (_, following) in pairwise([*filled, (0, "")]):
        if timing := _TIMING.match(line):
            kept += ["", timing[0].replace(",", ".")] if is_srt else [timing[0].replace(",", ".")]
        elif _MEANT_AS_TIMING.match(line):
            raise InputError(
                f"{path}, line {number}: expected times such as 00:00:01,000 --> 00:00:03,000, found {line[:60]!r}. "
                "Mend that line."
            )
        elif not (line.strip().isdigit() and _TIMING.match(following)):
            kept.append(line.replace("-->", "--&gt;"))
    return "\n".join(kept)


def _cues(lines: Sequence[str], is_srt: bool, path: object) -> Iterator[tuple[int, int, list[str]]]:
    """Each cue's start and end in milliseconds, and its lines."""
    import webvtt

    for cue in webvtt.from_string(_as_webvtt(lines, is_srt, path)).captions:
        times = (time.to_tuple() for time in (cue.start_time, cue.end_time))
        start, end = (((h * 60 + m) * 60 + s) * 1000 + ms for h, m, s, ms in times)
        yield start, end, cue.lines


def _lines(lines: Sequence[str], is_srt: bool, path: object, dropped: Counter[str]) -> Iterator[_Line]:
    voice, last_end, shown = "", 0, list[str]()
    is_rolling = any("<c>" in line for line in lines)  # Automatic captions show each line again above the next.
    for start, end, body in _cues(lines, is_srt, path):
        pause: int | None = start - last_end
        before, shown, last_end = shown, [], end
        for line in re.split(r"\n|<br ?/?>|\\N|(?=<v[ .])", "\n".join(body)):
            speaker, voice = voice, found[0] if (found := _VOICE.search(line)) else voice
            text = one_line(visible(html.unescape(_UNSAID.sub("", line))))
            is_repeated = not shown and before[-1:] == [text] and (is_rolling or len(body) > 2) and not pause
            shown += [text] * bool(text)
            for turn in [] if is_repeated else _SECOND_TURN.split(text) if _TURN.match(text) else [text]:
                said, sounds = _SOUND.subn("", _TURN.sub("", turn))
                dropped["sound or note"] += sounds
                if said := one_line(said):
                    yield _Line(said, speaker != voice or bool(_TURN.match(turn)), pause)
                    pause = None


def spoken(lines: Sequence[str], form: Format, path: object, dropped: Counter[str]) -> list[str]:
    """Where there are no stops, each cue is a paragraph."""
    said, turns = list(_lines(lines, form != WEBVTT, path, dropped)), list[tuple[int, str]]()
    is_punctuated = _PUNCTUATED * len(_STOP.findall(whole := "".join(line.text for line in said))) >= len(whole)
    for text, is_new_turn, pause in said:
        number, last = turns[-1] if turns else (0, "")
        bare = _GOING_ON.sub("", text)
        goes_on = bare[:1].islower() and is_punctuated
        is_apart = pause is not None and not goes_on and (pause > _PAUSE or not is_punctuated)
        if is_new_turn or is_apart:
            number += 1
        elif last.endswith(("...", "…")) and (goes_on or text.startswith(("...", "…"))):
            turns[-1], text = (number, last.rstrip(".… ")), text.lstrip(".… ")
        turns += [(number, text)] * bool(text)
    spellings = spellings_in([text for _, text in turns])
    return [joined([text for _, text in turn if text], spellings) for _, turn in groupby(turns, lambda one: one[0])]
