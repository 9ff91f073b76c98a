"""CoNLL-U, the format of Universal Dependencies. Whatever is not filled in stays as it was."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from dialex.errors import InputError
from dialex.formats.reading.recognising import TOKEN_ID

COLUMNS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
FORM, UPOS, MISC = map(COLUMNS.index, ("form", "upos", "misc"))
ENDINGS = (".conllu", ".conll")
_ESCAPES = str.maketrans({"\\": r"\\", "|": r"\p"})


class Sentence(NamedTuple):
    comments: list[str]
    rows: list[list[str]]

    @property
    def words(self) -> list[list[str]]:
        """Without the rows of multiword tokens and of empty nodes."""
        return [row for row in self.rows if row[0].isdecimal()]

    def __str__(self) -> str:
        return "".join(f"{line}\n" for line in [*self.comments, *map("\t".join, self.rows), ""])


def _row(number: str, form: str, misc: str = "_") -> list[str]:
    return [number, form, *"_" * (len(COLUMNS) - 3), misc]


def sentence_of(number: int, text: str, tokens: Sequence[tuple[str, Sequence[str]]]) -> Sentence:
    """Each token comes with its words, which are several if it has clitics."""
    rows, last, end = list[list[str]](), 0, 0
    for token, words in tokens:
        start = text.find(token, end)
        end = end if start < 0 else start + len(token)
        misc = "SpaceAfter=No" if start >= 0 and text[end : end + 1].strip() else "_"
        if len(words) == 1:
            rows.append(_row(str(last + 1), token, misc))
        else:
            rows.append(_row(f"{last + 1}-{last + len(words)}", token, misc))
            rows += (_row(str(own), word) for own, word in enumerate(words, last + 1))
        last += len(words)
    return Sentence([f"# sent_id = {number}", f"# text = {text}"], rows)


def with_attributes(misc: str, values: Mapping[str, str]) -> str:
    """An empty value removes its attribute."""
    others = [item for item in misc.split("|") if item not in ("", "_") and item.partition("=")[0] not in values]
    own = (f"{name}={value.translate(_ESCAPES)}" for name, value in values.items() if value)
    return "|".join([*others, *own]) or "_"


def read_conllu(lines: Sequence[str], path: Path) -> Iterator[Sentence]:
    sentence = Sentence([], [])
    for number, line in enumerate([*lines, ""], 1):
        cells = line.rstrip("\t ").split("\t")
        begins = line.startswith("#") or (cells[0].partition("-")[0] == "1" and bool(sentence.words))
        if sentence.rows and (begins or not line.strip()):
            yield sentence
            sentence = Sentence([], [])
        if line.startswith("#"):
            sentence.comments.append(line.rstrip("\t"))
        elif len(cells) == len(COLUMNS) and TOKEN_ID.fullmatch(cells[0]) and cells[FORM].strip():
            sentence.rows.append([cell or "_" for cell in cells])
        elif line.strip():
            raise InputError(
                f"{path}, line {number} is no line of CoNLL-U. It needs a number, a word and eight more columns, with "
                "tabs between them and _ where one is empty."
            )
    if sentence.comments:
        yield sentence
