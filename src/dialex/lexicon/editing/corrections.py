"""The user's `corrections.tsv`: reading it, adding lines to it, and what its lines do to the entries."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from dialex.errors import InputError, warn
from dialex.lexicon.articles.details import GRAMMAR
from dialex.lexicon.selecting import has_wildcard, matcher
from dialex.text.normal import nfc, word_form, word_key
from dialex.workspace.folder import Workspace
from dialex.workspace.names import CORRECTIONS
from dialex.workspace.records import DETAILS, INFERRED, KINDS, LINKED, LISTED, Entry, Key
from dialex.workspace.storing.logs import read_log

_REQUIRED = 3
MOVES = ("move", "merge")
OF_SENSES = ("pos", "gender", "definition", "note", "example")
OF_ARTICLES = (*MOVES, "headword", "hide", "show", "lemma", *OF_SENSES)
"""The actions that leave the entries' words as they are. `replacement` has the new value."""

_ACTIONS = ("accept", "reject", "replace", "add", "classify", *OF_ARTICLES)
_PROSE = ("definition", "note", "example")
_SUPPORT = ("count", "probability", "example", "varieties", "sources", "witnesses", "cooccurrences", "support")


class Correction(NamedTuple):
    """All but `line` are the file's columns."""

    action: str
    dialect: str
    standard: str
    replacement: str = ""
    new_dialect: str = ""
    new_kind: str = ""
    sheet: str = ""
    """The edited sheet that it came from."""
    translation: str = ""
    """Of an example."""
    line: int = 0

    @property
    def key(self) -> tuple[str, str]:
        return word_key(self.dialect), word_key(self.standard)

    @property
    def content(self) -> tuple[str, ...]:
        return *self[:6], self.translation

    @property
    def words(self) -> tuple[str, str]:
        """Those of the entry that it leads to."""
        if self.action != "replace":
            return self.dialect, self.standard
        return self.new_dialect or self.dialect, self.replacement or self.standard

    @property
    def result(self) -> tuple[str, str]:
        return word_key(self.words[0]), word_key(self.words[1])

    def __str__(self) -> str:
        return f"{self.action} {self.dialect} - {self.standard}"


_COLUMNS = Correction._fields[:-1]


def _flaw(correction: Correction) -> str:
    action, dialect, standard, replacement, new_dialect, kind, translation = correction.content
    if action not in _ACTIONS:
        return f"{action!r} is no action. Use {', '.join(_ACTIONS)}."
    if not dialect or not standard:
        return "fill in both the dialect and the standard word."
    if action == "replace" and not (replacement or new_dialect):
        return (
            "`replace` needs the right standard word in the column `replacement`, or the right dialect word in "
            "`new_dialect`."
        )
    if action in (*MOVES, "lemma") and not replacement:
        return f"`{action}` needs the {'lemma' if action == 'lemma' else 'other article'} in the column `replacement`."
    surplus = {
        "replacement": replacement and action in ("accept", "reject", "add", "classify", "hide", "show"),
        "new_dialect": new_dialect and action != "replace",
        "new_kind": kind and action in OF_ARTICLES,
        "translation": translation and not replacement,
    }
    if column := next(filter(surplus.get, surplus), ""):
        return f"this `{action}` takes nothing in the column `{column}`. Empty that cell, or choose another action."
    if kind not in KINDS and (kind or action == "classify"):
        return f"the column `new_kind` takes one of {', '.join(KINDS)}, not {kind!r}."
    return ""


def read_corrections(path: Path) -> list[Correction]:
    corrections = []
    for line, row in read_log(path, _COLUMNS, _REQUIRED).records(_COLUMNS):
        action, d, s, value, new_d, kind = (word_form(row.get(column, "")) for column in _COLUMNS[:6])
        action, sheet = action.lower(), row.get("sheet", "")
        value = nfc(row.get("replacement", "")) if action in _PROSE else value
        translation = nfc(row.get("translation", "")) if action == "example" else ""  # Else it is a person's remark.
        corrections.append(Correction(action, d, s, value, new_d, kind.lower(), sheet, translation, line))
        if flaw := _flaw(corrections[-1]):
            raise InputError(f"{path}, line {line}: {flaw}")
    return corrections


def stored_corrections(workspace: Workspace) -> list[Correction]:
    return read_corrections(workspace.file(CORRECTIONS))


def stage_corrections(
    workspace: Workspace,
    added: Sequence[Correction],
    amended: Mapping[int, Mapping[str, object] | None] | None = None,
    followers: Sequence[str] = (),
) -> None:
    stored_corrections(workspace)  # So that a faulty line is named in the user's own file.
    workspace.stage_lines(CORRECTIONS, _COLUMNS, [one[:-1] for one in added], amended, _REQUIRED, followers)


def matching(named: Key, keys: Collection[Key]) -> list[Key]:
    if named in keys or not has_wildcard("".join(named)):
        return [named] * (named in keys)
    dialect, standard = map(matcher, named)
    return [key for key in keys if dialect(key[0]) and standard(key[1])]


def _targets(correction: Correction, by_key: Mapping[Key, Entry], is_kept: Callable[[Entry], bool]) -> list[Entry]:
    if correction.key in by_key:
        return [by_key[correction.key]]
    matches = [] if correction.action == "add" else [by_key[key] for key in matching(correction.key, by_key)]
    # A replacement is kept whatever its score, so a pattern must not make one for each rejected candidate.
    return list(filter(is_kept, matches)) if correction.action == "replace" else matches


def _in_place_of(old: Entry, new: Entry) -> Entry:
    """The sentence that showed the wrong pair shows the word, too. A list's details hold while one word stays."""
    stays = [before == after for before, after in zip(old.key, new.key, strict=True)]
    if old.evidence == LINKED:
        kept: Sequence[str] = (*_SUPPORT, "evidence")
    else:
        kept = (*_SUPPORT, *DETAILS) if stays[0] or (stays[1] and old.evidence == LISTED) else ()
    # The grammar of a new standard word is its own, unless a list gave it.
    is_tagged = new.pos and old.evidence != LISTED
    new = new._replace(**{field: getattr(old, field) for field in kept if not (is_tagged and field in GRAMMAR)})
    return new if stays[0] or old.evidence == LINKED else new._replace(example="")


def _changes(
    correction: Correction,
    old: Entry | None,
    by_key: Mapping[tuple[str, str], Entry],
    make: Callable[[str, str], Entry],
    is_kept: Callable[[Entry], bool],
) -> list[Entry]:
    action, kind = correction.action, correction.new_kind
    if old and action in ("accept", "reject", "classify"):
        status = {"accept": "accepted", "reject": "rejected"}.get(action, old.status)
        return [old._replace(status=status, kind=kind or old.kind)]
    written = old[:2] if old and old.key != correction.key else correction[1:3]
    dialect, standard = correction.new_dialect or written[0], correction.replacement or written[1]
    known = by_key.get((word_key(dialect), word_key(standard)))
    if known and (known.evidence != INFERRED or is_kept(known)):  # A weak guess tells nothing of the pair.
        new = known._replace(dialect=dialect, standard=standard)
        if known.evidence == INFERRED:  # A person has now named the pair.
            new = new._replace(evidence=LISTED, score=1.0)
        if standard != known.standard:  # Another case may make another word of it.
            described = make(dialect, standard)
            new = new._replace(lemma=described.lemma, is_name=described.is_name, kind=described.kind)
            new = new._replace(pos=described.pos, gender=described.gender) if described.pos else new
    else:
        new = make(dialect, standard)._replace(evidence=LISTED)
        new = _in_place_of(old, new) if old and old is not known else new
    return [*([old._replace(status="rejected")] if old else []), new._replace(status="accepted", kind=kind or new.kind)]


def corrected(
    entries: Sequence[Entry],
    corrections: Sequence[Correction],
    make: Callable[[str, str], Entry],
    is_kept: Callable[[Entry], bool],
) -> tuple[list[Entry], Counter[str], dict[Key, Key]]:
    """The entries with their `status` set, so that a later line wins. Also gives which one has replaced which.

    Links keep their scores. `make` describes a pair that `align` did not propose.
    """
    by_key = {entry.key: entry for entry in entries}
    proposed, applied, successors = set(by_key), Counter[str](), dict[Key, Key]()
    for correction in (line for line in corrections if line.action not in OF_ARTICLES):
        action, dialect, standard, replacement, new_dialect, *_, line = correction
        targets: Sequence[Entry | None] = _targets(correction, by_key, is_kept)
        if has_wildcard(dialect + standard if action == "add" else replacement + new_dialect):
            warn(f"{CORRECTIONS}, line {line}: in a new word, * and ? are no wildcards, and stay as they are.")
        if not targets and action != "add":
            warn(f"{CORRECTIONS}, line {line}: `align` does not propose {dialect} - {standard}. Is it misspelt?")
        if not targets and (action == "add" or (action == "replace" and not has_wildcard(dialect + standard))):
            targets = [None]
        for old in targets:
            for entry in _changes(correction, old, by_key, make, is_kept):
                if entry.evidence == LISTED and by_key.get(entry.key, entry).evidence == INFERRED:
                    del by_key[entry.key]  # It stands as if `align` had not guessed it.
                    proposed.remove(entry.key)
                by_key[entry.key] = entry
            if action == "replace":
                successors[old.key if old else correction.key] = entry.key
            applied[action] += 1
    return (
        [
            entry if key in proposed else entry._replace(status="added")
            for key, entry in by_key.items()
            if key in proposed or entry.status != "rejected"
        ],
        applied,
        successors,
    )
