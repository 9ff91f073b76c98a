"""The user's `corrections.tsv`: reading it, adding lines to it, and what its lines do to the entries."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from dialex.errors import InputError, warn
from dialex.lexicon.selecting import has_wildcard, matcher
from dialex.text.normal import word_form, word_key
from dialex.workspace.folder import Workspace
from dialex.workspace.names import CORRECTIONS
from dialex.workspace.records import DETAILS, INFERRED, KINDS, LINKED, LISTED, Entry
from dialex.workspace.storing.logs import read_log

_REQUIRED = 3
_ACTIONS = ("accept", "reject", "replace", "add", "classify")
_SUPPORT = ("count", "probability", "example", "varieties", "sources", "witnesses", "cooccurrences")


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
    line: int = 0

    @property
    def key(self) -> tuple[str, str]:
        return word_key(self.dialect), word_key(self.standard)

    @property
    def content(self) -> tuple[str, ...]:
        return self[:6]

    @property
    def words(self) -> tuple[str, str]:
        """Those of the entry that it leads to."""
        return self.new_dialect or self.dialect, self.replacement or self.standard

    @property
    def result(self) -> tuple[str, str]:
        return word_key(self.words[0]), word_key(self.words[1])

    def __str__(self) -> str:
        return f"{self.action} {self.dialect} - {self.standard}"


_COLUMNS = Correction._fields[:-1]


def _flaw(correction: Correction) -> str:
    action, dialect, standard, replacement, new_dialect, kind = correction.content
    if action not in _ACTIONS:
        return f"{action!r} is no action. Use {', '.join(_ACTIONS)}."
    if not dialect or not standard:
        return "fill in both the dialect and the standard word."
    if (action == "replace") != bool(replacement or new_dialect):
        return (
            "`replace`, and no other action, needs the right standard word in the column `replacement`, or the right "
            "dialect word in `new_dialect`."
        )
    if kind not in KINDS and (kind or action == "classify"):
        return f"the column `new_kind` takes one of {', '.join(KINDS)}, not {kind!r}."
    return ""


def read_corrections(path: Path) -> list[Correction]:
    corrections = []
    for line, row in read_log(path, _COLUMNS, _REQUIRED).records(_COLUMNS):
        action, d, s, new_s, new_d, kind = (word_form(row.get(column, "")) for column in _COLUMNS[:-1])
        corrections.append(Correction(action.lower(), d, s, new_s, new_d, kind.lower(), row.get("sheet", ""), line))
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


def _targets(
    correction: Correction, by_key: Mapping[tuple[str, str], Entry], is_kept: Callable[[Entry], bool]
) -> list[Entry]:
    if correction.key in by_key:
        return [by_key[correction.key]]
    if correction.action == "add" or not has_wildcard("".join(correction.key)):
        return []
    dialect, standard = map(matcher, correction.key)
    matches = [entry for key, entry in by_key.items() if dialect(key[0]) and standard(key[1])]
    # A replacement is kept whatever its score, so a pattern must not make one for each rejected candidate.
    return list(filter(is_kept, matches)) if correction.action == "replace" else matches


def _in_place_of(old: Entry, new: Entry) -> Entry:
    """The sentence that showed the wrong pair shows the word, too. A list's details hold while one word stays."""
    stays = [before == after for before, after in zip(old.key, new.key, strict=True)]
    if old.evidence == LINKED:
        kept: Sequence[str] = (*_SUPPORT, "evidence")
    else:
        kept = (*_SUPPORT, *DETAILS) if stays[0] or (stays[1] and old.evidence == LISTED) else ()
    new = new._replace(**{field: getattr(old, field) for field in kept})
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
    else:
        new = make(dialect, standard)._replace(evidence=LISTED)
        new = _in_place_of(old, new) if old and old is not known else new
    return [*([old._replace(status="rejected")] if old else []), new._replace(status="accepted", kind=kind or new.kind)]


def corrected(
    entries: Sequence[Entry],
    corrections: Sequence[Correction],
    make: Callable[[str, str], Entry],
    is_kept: Callable[[Entry], bool],
) -> tuple[list[Entry], Counter[str]]:
    """The entries with their `status` set, in the order of the corrections, so that a later line wins.

    Links keep their scores. `make` describes a pair that `align` did not propose.
    """
    by_key = {entry.key: entry for entry in entries}
    proposed, applied = set(by_key), Counter[str]()
    for correction in corrections:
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
            applied[action] += 1
    return [
        entry if key in proposed else entry._replace(status="added")
        for key, entry in by_key.items()
        if key in proposed or entry.status != "rejected"
    ], applied
