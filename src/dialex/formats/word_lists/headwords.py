"""A word as dictionaries print it: with labels, optional letters and a homograph's number."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

import regex

from dialex.errors import InputError
from dialex.text.normal import one_line, script_of
from dialex.text.word_classes import GENDER_OF_LABEL, class_of_label

MOST_IN_A_CELL = 100
_MOST_IN_AN_ENTRY = 10_000

NUMBERS = ("pl", "sg", "мн")
_OPTIONAL = regex.compile(
    r"(?<=[\p{L}\p{M}'’])(?!\([mf]\)(?!\w))[(\[]((?:[\p{Ll}\p{M}'’]|(?!\p{Han})\p{Lo})+)[)\]]"
    r"|[(\[]([\p{L}\p{M}'’]+-?)[)\]](?=\p{L})|(?<=\p{Lu})\((\p{Lu}+)\)"
)
BRACKETS = regex.compile(
    r"\((?:[^()]|\([^()]*\))*+\)|\[[^\[\]]*\]|\{[^{}]*\}|<[^<>]*>|（[^（）]*）|【[^【】]*】|⟨[^⟨⟩]*⟩"
)
_LAST_LABEL = regex.compile(r"(?<=^(?:[^\s\d]+ )?[^\s\d]+[1-9]?) (\p{L}{1,6})\.$")  # Not the unit in `512 m.`
_FIRST_LABEL = regex.compile(rf"(?i)((?:{'|'.join(NUMBERS)})\.):? (?=\p{{L}})")
_RAISED = "⁰¹²³⁴-⁹₀-₉"
_HOMOGRAPH = regex.compile(
    rf"(?![kcdm]?m[²³]$)(?:[{_RAISED}]{{1,2}} ?(?P<word>\p{{L}}.*)|(?P<word>.*[\p{{L}}\p{{M}}'’]) ?[¹²³⁴-⁹]{{1,2}}"
    rf"|(?P<word>[^\d{_RAISED}]+[\p{{Ll}}\p{{Lo}}\p{{M}}'’])[_#]?[1-9₁-₉])"
)
_COUNTED = regex.compile(r"(\D+?) ([1-9]|I{1,3}|IV)")
_DIGIT_AS_LETTER = regex.compile(
    rf"(?<![\d\p{{Lu}}])[1-9¹²³⁴-⁹](?: ?\p{{L}}+[\d{_RAISED}]|\p{{Ll}}{{2}})|\p{{Ll}}[5-9⁵-⁹]"
)
_SPELT_WITH_DIGITS = 0.05  # The share of a column's cells from which on its digits are letters or tones.


class Numbering(NamedTuple):
    """What a number means in one column of a list."""

    is_spelling: bool = False
    """As in Arabizi's `ma3` or Jyutping's `sik6`."""
    counted: frozenset[str] = frozenset()
    """Words that stand with several numbers after a space, as `Bank 1` and `Bank 2` do."""


def check_entry(forms: int, senses: int, line: int, path: object) -> None:
    if forms * max(senses, 1) > _MOST_IN_AN_ENTRY:
        raise InputError(
            f"{path}, line {line}: an entry has over {_MOST_IN_AN_ENTRY:,} pairs of a form and a sense. Split it."
        )


def numbering_of(cells: Sequence[str], others: Sequence[str] = ()) -> Numbering:
    """`others` are the cells of the other side."""
    bare = {one_line(BRACKETS.sub(" ", cell[:200])) for cell in cells}
    with_digits = sum(bool(_DIGIT_AS_LETTER.search(cell)) for cell in bare)
    scripts = [script_of("".join(side[:200])) for side in (cells, others)]
    is_romanised = scripts[0] == "LATIN" and scripts[1] in ("ARABIC", "CJK")
    numbered = Counter(found[1] for cell in bare if (found := _COUNTED.fullmatch(cell)))
    is_spelling = is_romanised or with_digits > _SPELT_WITH_DIGITS * len(bare)
    return Numbering(is_spelling, frozenset(word for word, count in numbered.items() if count > 1))


def without_labels(text: str) -> tuple[str, list[str]]:
    """Optional letters stay. So does a word that stands in brackets alone."""
    optional, labels = {found.start() for found in _OPTIONAL.finditer(text)}, list[str]()

    def taken(found: regex.Match[str]) -> str:
        if found.start() in optional:
            return found[0]
        labels.append(found[0][1:-1].strip())
        return " "

    rest = one_line(BRACKETS.sub(taken, text)).replace(" ,", ",")
    if (
        rest.count(" ") < 3
        and (last := _LAST_LABEL.search(rest))
        and (_is_grammar(last[1]) and (len(last[1]) > 1 or last[1].islower()))
    ):
        rest, labels = rest[: last.start()], [last[0].strip(), *labels]
    if first := _FIRST_LABEL.match(rest):
        rest, labels = rest[first.end() :], [first[1], *labels]
    labels = [label for label in labels if not label.isdigit() and label]
    if any(map(str.isalnum, rest)):
        return rest, labels
    return (labels[0], labels[1:]) if labels and not _is_grammar(labels[0].rstrip(".")) else ("", labels)


def without_number(word: str, numbering: Numbering) -> str:
    if (found := _COUNTED.fullmatch(word)) and found[1] in numbering.counted:
        return found[1]
    return found["word"] if not numbering.is_spelling and (found := _HOMOGRAPH.fullmatch(word)) else word


def spellings_of(word: str) -> list[str]:
    """Without and with each run of optional letters; one more than `MOST_IN_A_CELL` at most."""
    choices, end = list[tuple[str, ...]](), 0
    for found in _OPTIONAL.finditer(word):
        choices += [(word[end : found.start()],), ("", found[found.lastindex or 0].rstrip("-"))]
        end = found.end()
    made = ("".join(parts) + word[end:] for parts in islice(product(*choices), MOST_IN_A_CELL + 1))
    has_capital = word[0] in "([" and word[1:2].isupper()  # As in (Haus)tür.
    return [one[:1].upper() + one[1:] if has_capital else one for one in made]


def _is_grammar(label: str) -> bool:
    return label in GENDER_OF_LABEL or label in NUMBERS or bool(class_of_label(label))


def _parts(labels: Iterable[str]) -> Iterator[str]:
    return (part.strip() for label in labels for part in label.split(",") if part.strip())


def tells_gender(labels: Iterable[str]) -> bool:
    """Only beside an m. or an f. is n. the neuter, and not a noun."""
    return any(GENDER_OF_LABEL.get(part.lower().rstrip(".")) in ("m", "f") for part in _parts(labels))


def sorted_labels(labels: Iterable[str], has_genders: bool) -> Iterator[tuple[str, str]]:
    """Each with the detail that it is: `gender`, `pos` or `note`."""
    for part in _parts(labels):
        if (name := part.lower().rstrip(".")) in GENDER_OF_LABEL and (has_genders or name != "n"):
            yield "gender", GENDER_OF_LABEL[name]
        else:
            yield "pos" if class_of_label(name) else "note", part
