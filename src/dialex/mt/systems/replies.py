"""What is wrong with an instructed model's reply, besides its translation."""

import json
from collections.abc import Sequence
from typing import NamedTuple

import regex

from dialex.mt.systems.requests import Reply, Request
from dialex.text.codes import language_named, typed_tag
from dialex.text.identification import label_of, lead
from dialex.text.languages import language
from dialex.text.normal import clean, word_key
from dialex.text.tokens import words

FAULTS = {
    "preambles": "with a preamble",
    "commentaries": "with more lines than one",
    "quoted": "in added quotation marks",
    "refusals": "refused",
    "cut_off": "cut off",
    "wrong_language": "in another language",
}

THOUGHT_MARKS = {
    "<think>": "</think>",
    "[THINK]": "[/THINK]",
    "<thinking>": "</thinking>",
    "<thought>": "</thought>",
    "<seed:think>": "</seed:think>",
    "◁think▷": "◁/think▷",
    "<|channel|>analysis<|message|>": "<|channel|>final<|message|>",
}

_TRANSLATION = (
    r"translat|übersetz|tradu[ckzçit]|vertal|oversett|översätt|tłumacz|перев[ое]д|пер[ае]клад"
    r"|ترجم|अनुवाद|翻[译譯訳]|번역"
)
_OPENING = regex.compile(r"\s*((?:[^\n:：]{0,80}\n+)??[^\n:：]{1,200})[:：](?!\d)[*_]*([ \t]*\n)?\s*")
_ANNOUNCES = regex.compile(rf"(?i){_TRANSLATION}")
_CHATS = regex.compile(r"(?i)\W*(?:sure|certainly|of course|okay|here(?: is|['’]s| you go)|hier ist|voici)\b")
_QUOTES_SOURCE = regex.compile(
    r"""(?i)\s*(?:the (?:\w+ ){0,2}(?:translation|sentence|phrase)\b.{0,400}?|["“].{1,400}?["”] )"""
    r"""\b(?:translates (?:in)?to|translated (?:as|to)|(?<=translation.*)is|means)\s+(?=["“])"""
)
_REFUSAL = regex.compile(
    r"(?i)\bas an ai\b|\bals (?:ki|sprachmodell)\b|\bi(?:['’]m| am)? (?:can(?:no|['’])t|won['’]t|(?:un|not )able to) "
    r"(?:\w+ )?(?:translate|assist|comply|fulfil|provide (?:a|an|the|that) |help with th(?:at|is))"
    r"|\bich kann\b.{0,60}\bnicht übersetzen|\bje ne peux pas traduire|\bno puedo traducir|\bnon posso tradurre"
    r"|не могу перевести|لا (?:يمكنني|أستطيع) (?:ال)?ترجمة|[无無]法翻[译譯]"
)
_QUOTED = regex.compile(r"(?s)\p{Quotation_Mark}.*\p{Quotation_Mark}[.!?]?")
_CAPITALISED = regex.compile(r"(?<!^)\b\p{Lu}\w+")
_FEWEST_BYTES, _FEWEST_WORDS = 15, 3
# Log-likelihood a byte by which another language must fit better. A dialect fits even its standard badly.
_CLEAR, _CLEAR_FOR_A_DIALECT = 0.5, 1.0


class Answer(NamedTuple):
    """A reply as the cache keeps it."""

    text: str
    ending: str = ""
    """The fault that only the model's runner can tell."""
    model: str = ""
    """The one that a server says has answered."""
    changes: Sequence[str] | None = None
    """How the request was changed to suit the model. None from a dialex that did not yet look for thoughts."""

    def stored(self) -> str:
        return json.dumps(self, ensure_ascii=False).encode(errors="replace").decode()

    @classmethod
    def of(cls, stored: str) -> "Answer":
        return cls(*json.loads(stored))


def without_thoughts(reply: str, source: str) -> tuple[str, str]:
    """What the model says, and what it thought. A mark that the source has too is text.

    A thought lacks its opening if the chat template wrote that, and its closing if it was cut off.
    """
    thoughts = ""
    for opening, closing in THOUGHT_MARKS.items():
        if opening in source or closing in source:
            continue
        if closing in reply and opening not in reply.partition(closing)[0]:
            thought, _, reply = reply.partition(closing)
            thoughts += thought + closing
        pattern = regex.compile(rf"(?s){regex.escape(opening)}.*?(?:{regex.escape(closing)}|\Z)")
        thoughts, reply = thoughts + "".join(pattern.findall(reply)), pattern.sub("", reply)
    return reply, thoughts


def _preamble(reply: str, source: str) -> int:
    """Its length. A colon that the source has too may belong to the translation."""
    if found := _OPENING.match(reply):
        opening, ends_line = found[1], found[2] is not None
        is_new = sum(map(reply.count, ":：")) > sum(map(source.count, ":："))
        is_label = len(opening) < 30 and language_named(opening.strip("*_# ").removeprefix("In "))
        if (is_new and (_ANNOUNCES.search(opening) or is_label)) or (ends_line and _CHATS.match(opening)):
            return found.end()
    return found.end() if (found := _QUOTES_SOURCE.match(reply)) and '"' not in source else 0


def _is_untranslated(text: str, request: Request) -> bool:
    """The identifier knows few dialects. Between a dialect and its standard, though, a copy may be right."""
    if request.into_dialect or (request.source and typed_tag(request.source) == typed_tag(request.target)):
        return False
    said = set(map(word_key, words(text)))
    return len(said) >= _FEWEST_WORDS and said <= set(map(word_key, words(request.text)))


def is_off_target(text: str, request: Request) -> bool:
    """False for a text that is too short to tell, and for a target that the identifier does not know."""
    names = set(_CAPITALISED.findall(request.text))  # They stay the same in any language.
    text = _CAPITALISED.sub(lambda word: "" if word[0] in names else word[0], text)
    codes = [request.target, request.source] if request.into_dialect else [request.target]
    labels = {label_of(language(typed_tag(code))) for code in codes if code} - {""}
    if not labels or sum(len(letter.encode()) for letter in text if letter.isalpha()) < _FEWEST_BYTES:
        return False
    return max(lead(label, text) for label in labels) < -(_CLEAR_FOR_A_DIALECT if request.into_dialect else _CLEAR)


def checked(request: Request, stored: str, trims: bool) -> Reply:
    answer = Answer.of(stored)
    (reply, thoughts), ending = without_thoughts(answer.text, request.text), answer.ending
    cut = _preamble(reply, request.text)
    rest = reply[cut:].strip()
    is_refusal = ending == "refusals" or (bool(_REFUSAL.search(rest)) and not _ANNOUNCES.search(request.text))
    found = {"preambles": bool(cut or thoughts), "commentaries": "\n" in rest, "refusals": is_refusal}
    found["cut_off"] = ending == "cut_off"
    found["quoted"] = bool(_QUOTED.fullmatch(rest)) and not _QUOTED.fullmatch(request.text)
    line = rest.partition("\n")[0]
    found["wrong_language"] = not is_refusal and (_is_untranslated(line, request) or is_off_target(line, request))
    faults = tuple(fault for fault in FAULTS if found[fault])
    return Reply(clean(rest if trims else reply), faults, clean(thoughts + reply[:cut] * trims))


def fault_counts(replies: Sequence[Reply]) -> dict[str, int]:
    """Empty for a system whose output is not checked."""
    found = [reply.faults for reply in replies if reply.faults is not None]
    return {fault: sum(fault in faults for faults in found) for fault in FAULTS} if found else {}
