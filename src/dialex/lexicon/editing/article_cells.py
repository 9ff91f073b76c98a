"""What a sheet's changed cells say of articles, as corrections."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.distance import Indel

from dialex.errors import InputError, some, warn
from dialex.formats.writing.spreadsheets import is_damaged
from dialex.grouping import grouped
from dialex.lexicon.articles.headwords import standard_word
from dialex.lexicon.articles.ids import is_article_id, new_id
from dialex.lexicon.editing.corrections import Correction
from dialex.lexicon.editing.sheets import OF_EXAMPLES, SheetRow, truth_of
from dialex.text.normal import fold, nfc, word_form
from dialex.workspace.records import DETAILS, NO_EXAMPLE, OWN_EXAMPLE, Entry, Key, Pair

_MENDED = 0.8  # How like its old text an example must be to keep its translation.


class Change(NamedTuple):
    row: SheetRow
    old: SheetRow | None
    cells: dict[str, str]
    """Those of `EDITABLE` that a person has changed."""


class _Home(NamedTuple):
    article: str = ""
    headword: str = ""


def _lines(changes: Sequence[Change]) -> str:
    numbers = sorted(change.row.line for change in changes)
    return f"line{'s' * (len(numbers) > 1)} {some(list(map(str, numbers)))}"


def _line(action: str, changes: Sequence[Change], value: str = "", translation: str = "") -> Correction:
    """It names the surest of the rows, however they are sorted."""
    row = min((change.row for change in changes), key=lambda row: (-(row.evidence or (0,))[0], row.key))
    return Correction(action, row.dialect, row.standard, value, translation=translation)


class ArticleEdits:
    """`lexicon` is without the sheet's earlier edits, so that a second reading finds the same ones."""

    def __init__(
        self,
        path: Path,
        changes: Sequence[Change],
        lexicon: Mapping[Key, Entry],
        sentences: Callable[[], Mapping[str, Pair]],
    ) -> None:
        self._path, self._changes, self._sentences = path, changes, sentences
        self._entries = lexicon
        self._articles = grouped(changes, lambda change: self._home(change).article or repr(change.row.key))
        self._goes_to = dict[Key, str]()
        self.notes = list[str]()

    def _fault(self, changes: Sequence[Change], cause: str) -> InputError:
        return InputError(f"{self._path}, {_lines(changes)}: {cause}")

    def _home(self, change: Change) -> _Home:
        """As the sheet had it."""
        cells, known = dict(change.old.cells if change.old else ()), self._entries.get((change.old or change.row).key)
        if cells.get("article"):
            return _Home(cells["article"], cells.get("headword", ""))
        return _Home(known.article, known.headword) if known else _Home()

    @cached_property
    def _headwords(self) -> dict[str, str]:
        """By id. Where the sheet has an article, it knows better than a lexicon that has changed since."""
        homes = {entry.article: entry.headword for entry in self._entries.values()}
        return homes | dict(filter(any, map(self._home, self._changes)))

    def _typed(self, change: Change, column: str) -> str | None:
        """None if the cell is no edit."""
        cell, home = change.cells.get(column), self._home(change)
        return None if cell is None or word_form(cell) == getattr(home, column) else word_form(cell)

    def _new_headwords(self, article: str) -> dict[str, list[Change]]:
        """Of its rows whose `article` does not say where they go."""
        own = [c for c in self._articles.get(article, ()) if self._typed(c, "article") is None]
        named = grouped(own, lambda change: self._typed(change, "headword"))
        return {name: changes for name, changes in sorted(named.items(), key=lambda n: n[0] or "") if name is not None}

    @cached_property
    def _called(self) -> dict[str, list[str]]:
        """The articles that keep their headwords, by those."""

        def keeps_it(article: str) -> bool:
            named = self._new_headwords(article)
            changed = sum(map(len, named.values()))
            is_renamed = changed == 1 and next(iter(named)) not in present
            return not changed or not (is_renamed or changed == len(self._articles[article]))

        present = set(self._headwords.values())
        return grouped(filter(keeps_it, self._headwords), self._headwords.__getitem__)

    def _other(self, name: str, own: str, changes: Sequence[Change]) -> str:
        """The id of the article that is meant, if there is one."""
        if is_article_id(name) and name not in self._headwords:
            raise self._fault(changes, f"no article has the id {name}. Copy one from the column `article`.")
        found = [name] if is_article_id(name) else [article for article in self._called[name] if article != own]
        if len(found) > 1:
            raise self._fault(
                changes,
                f"{len(found)} articles have the headword {name}. Put the id of one into the column `article`: "
                f"{some(sorted(found))}.",
            )
        return found[0] if found else ""

    def _sent(self, article: str, changes: Sequence[Change], target: str) -> list[Correction]:
        """An article that is sent whole takes along the rows that the sheet lacks."""
        self._goes_to |= {change.row.key: target for change in changes}
        if target == article:
            return []
        is_whole = len(changes) == len(self._articles[article]) and article in self._headwords
        if is_whole and target in self._headwords:
            return [_line("merge", changes, target)]
        return [_line("move", [change], target) for change in changes]

    def _by_article(self, article: str) -> Iterator[Correction]:
        own = self._articles[article]
        for name, changes in grouped(own, lambda change: self._typed(change, "article")).items():
            if name is not None:
                is_whole = len(changes) == len(own) and article in self._headwords
                target = self._other(name, article, changes) or (article if is_whole else new_id(0, article, name))
                if name and not is_article_id(name) and not is_whole and target in self._headwords:
                    raise self._fault(
                        changes,
                        f"{name} is also an article's headword. To move the rows there, give its id, {target}. To give "
                        "them an article of their own, empty the cell.",
                    )
                yield from self._sent(article, changes, target)
                if len(named := grouped(changes, lambda change: self._typed(change, "headword")).keys() - {None}) > 1:
                    raise self._fault(changes, "these rows go to one article, but have different headwords. Give one.")
                yield from (_line("headword", changes, headword) for headword in filter(None, named))

    def _by_headword(self, article: str) -> Iterator[Correction]:
        named, was = self._new_headwords(article), self._headwords.get(article, "")
        size = sum(self._typed(change, "article") is None for change in self._articles[article])
        staying, is_renamed = size - sum(map(len, named.values())), not was
        for name, changes in named.items():
            target = self._other(name, article, changes) if name else article
            if not target and not is_renamed and (len(changes) == 1 or not staying):
                if staying and len(named) > 1:
                    raise self._fault(
                        [change for own in named.values() for change in own],
                        f"the article {was} gets several headwords: {some(list(named))}. To rename it, give one. To "
                        "split it, empty the column `article` in the rows that leave.",
                    )
                target, is_renamed = article, True
            target = target or new_id(0, article, name)
            if name and target not in self._called[name]:  # Rows of other articles that get this headword join it.
                self._called[name].append(target)
            if staying and target != article:
                self.notes.append(f"{_lines(changes)} from {was} to {name}")
            yield from self._sent(article, changes, target)
            yield _line("headword", changes, name)

    def _article(self, change: Change) -> str:
        return self._goes_to.get(change.row.key) or self._home(change).article or repr(change.row.key)

    def _sense(self, change: Change) -> Hashable:
        known = self._entries.get(change.row.key, Entry(*change.row[:2], lemma=change.row.standard))
        return self._article(change), change.cells.get("lemma") or known.lemma, standard_word(known).family

    def _agreed(
        self, what: str, said: Callable[[Change], tuple[str, ...] | None], scope: Callable[[Change], Hashable]
    ) -> Iterator[tuple[list[Change], tuple[str, ...]]]:
        """Each value with its rows. One that is given beside emptied cells holds."""
        for changes in grouped((c for c in self._changes if c.cells and said(c) is not None), scope).values():
            values = grouped(changes, lambda change: said(change) or ())
            if len(given := [value for value in values if value[0]]) > 1:
                raise self._fault(
                    [change for value in given for change in values[value]],
                    f"these rows have one {what}, but are given several: {some([value[0] for value in given])}. Give "
                    "one, or part them: empty the column `article` in the rows that leave.",
                )
            yield values[value := (given or list(values))[0]], value

    def _truth(self, change: Change, column: str, cell: str) -> bool:
        if (truth := truth_of(cell)) is None:
            raise self._fault([change], f"`{column}` takes yes, x or TRUE, and no, FALSE or nothing, but not {cell!r}.")
        return truth

    @cached_property
    def _originals(self) -> dict[str, list[Pair]]:
        """By translation."""
        return grouped(self._sentences().values(), lambda pair: pair.standard)

    def _example(self, change: Change) -> tuple[str, str]:
        """What the row is to show, with its translation. `example` takes a sentence or the id of one."""
        cells, shown = change.cells, dict(change.row.cells)
        text = cells.get("dialect_example", cells.get("example", shown.get("dialect_example") or shown.get("example")))
        translation, is_written = shown.get("standard_example", ""), not cells.keys().isdisjoint(OF_EXAMPLES[:-1])
        is_quoted = self._truth(change, "quoted", shown.get("quoted", ""))
        if not text or text == NO_EXAMPLE:
            if cells.get("standard_example") and "dialect_example" not in cells:
                raise self._fault([change], "the translation has no example. Fill in `dialect_example` too.")
            return "", ""
        if not (is_quoted or is_written or (text.startswith(OWN_EXAMPLE) and "quoted" not in shown)):
            return "", ""
        if "dialect_example" not in cells and (pair := self._sentences().get(text)):
            text, translation = pair.dialect, cells.get("standard_example", pair.standard)
        elif is_written and translation and "standard_example" not in cells:
            likeness = (Indel.normalized_similarity(fold(text), fold(p.dialect)) for p in self._originals[translation])
            if max(likeness, default=0) < _MENDED:
                translation = ""
                warn(f"{self._path}, {_lines([change])}: the example is new, so its old translation is left out.")
        return nfc(text), nfc(translation)

    def _of_examples(self) -> Iterator[Correction]:
        """A sense whose examples were touched shows those that were written in or are `quoted`, and no others."""

        def is_touched(change: Change) -> bool:
            return not change.cells.keys().isdisjoint(OF_EXAMPLES)

        for changes in grouped(self._changes, self._sense).values():
            examples = [(change, self._example(change)) for change in changes] if any(map(is_touched, changes)) else []
            if removed := [change for change, (text, _) in examples if not text and is_touched(change) and change.old]:
                yield _line("example", removed)
            if removed or any(text and is_touched(change) for change, (text, _) in examples):
                kept = grouped((one for one in examples if one[1][0]), lambda one: one[1])
                yield from (_line("example", [change for change, _ in own], *said) for said, own in kept.items())

    def _hidden(self, change: Change) -> tuple[str] | None:
        if (cell := change.cells.get("hidden")) is None:
            return None
        truth = self._truth(change, "hidden", cell)
        return ("hide" * truth,) if truth or change.old else None

    def _of_cells(self) -> Iterator[Correction]:
        def cell(column: str) -> Callable[[Change], tuple[str] | None]:
            form = nfc if column in ("definition", "note") else word_form
            return lambda change: (form(change.cells[column]),) if column in change.cells else None

        for changes, (lemma,) in self._agreed("lemma", cell("lemma"), lambda c: (self._article(c), c.row.key[1])):
            if not lemma:
                raise self._fault(changes, "the lemma is empty. Fill it in.")
            yield _line("lemma", changes, lemma)
        for column in DETAILS:
            for changes, value in self._agreed(f"`{column}`", cell(column), self._sense):
                yield _line(column, changes, *value)
        yield from self._of_examples()
        for changes, (action,) in self._agreed("`hidden`", self._hidden, self._article):
            yield _line(action or "show", changes)

    def corrections(self) -> list[Correction]:
        for change in self._changes:
            was = dict(change.old.cells if change.old else ())
            if damaged := [cell for column, cell in change.cells.items() if is_damaged(was.get(column, ""), cell)]:
                raise self._fault([change], f"{damaged[0]!r} is damaged. Type it again, and save as xlsx or UTF-8.")
        touched = sorted(article for article, own in self._articles.items() if any(change.cells for change in own))
        found = [line for read in (self._by_article, self._by_headword) for one in touched for line in read(one)]
        if self.notes:
            warn(
                f"In {self._path}, only these rows move, and the rest of their article stays: {some(self.notes)}. To "
                "rename or merge a whole article, change all its rows."
            )
        return [*found, *self._of_cells()]
