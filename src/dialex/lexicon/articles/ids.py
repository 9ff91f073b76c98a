"""Ids that last: an article keeps the one that its entries had before."""

import re
import uuid
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Mapping, Sequence
from itertools import count
from typing import NamedTuple, TypeAlias

from dialex.errors import WorkspaceError
from dialex.formats.writing.files import Writer, tsv
from dialex.text.normal import digest, word_key
from dialex.workspace.folder import Workspace
from dialex.workspace.names import IDS
from dialex.workspace.records import Key

PREFIXES = "d", "s"
"""Of the articles of the dialect and of the standard."""

GUIDS = uuid.uuid5(uuid.NAMESPACE_URL, "dialex:lift")
PUBLISHED_COLUMNS = "id", "tei", "lift", "page"

is_article_id = re.compile(f"{PREFIXES[0]}[0-9a-f]{{15}}").fullmatch


class Place(NamedTuple):
    """Where an entry stood when it was last in the lexicon."""

    word: str
    """The id of its article before people's moves and merges, so that taking one back restores it."""
    standard_article: str
    joined: str = ""
    """The article to which it followed an entry that was moved before it came."""
    edited_as: str = ""
    """The lemma and the part of speech that edits gave it."""
    formerly: str = ""
    """The ids that it had before, between spaces. A link to an article that has joined another is led on by these."""


Places: TypeAlias = dict[Key, Place]

_COLUMNS = ("dialect", "standard", *Place._fields)


def stored_places(workspace: Workspace) -> Places:
    places = Places()
    for line, row in workspace.table(IDS).records(_COLUMNS[:4], _COLUMNS) if workspace.file(IDS).exists() else ():
        dialect, standard, *place = (row.get(column, "") for column in _COLUMNS)
        if not is_article_id(place[0]):
            raise WorkspaceError(
                f"{workspace.path / IDS}, line {line}: the column `word` has no id. Restore the file from a backup."
            )
        # Words that were once two may have one key by now. The one that had it keeps its place.
        if (key := (word_key(dialect), word_key(standard))) == (dialect, standard) or key not in places:
            places[key] = Place._make(place)
    return places


def heirs(workspace: Workspace) -> dict[str, str]:
    """For the id of each article that has joined another, the id of that one."""
    entries, places = [*workspace.entries(), *workspace.same_entries()], stored_places(workspace)
    found, present = dict[str, str](), {own for entry in entries for own in (entry.article, entry.standard_article)}
    for entry in entries:
        place = places.get(entry.key, Place("", ""))
        for old in (*place.formerly.split(), place.word):
            if old and old not in present:
                found.setdefault(old, entry.standard_article if old.startswith(PREFIXES[1]) else entry.article)
    # An alignment may read a word anew, so that all its entries are others.
    homes = {entry.key[0]: entry.article for entry in sorted(entries, key=lambda entry: entry.count)}
    for (word, _), place in places.items():
        if word in homes and place.word not in present:
            found.setdefault(place.word, homes[word])
    return found


def places_table(places: Places) -> Writer:
    return tsv(_COLUMNS, (key + place for key, place in sorted(places.items())))


def new_id(side: int, *texts: str) -> str:
    return digest(PREFIXES[side], *texts)


def _kept_ids(
    parts: Sequence[Sequence[Key]],
    known: Mapping[Key, str],
    regrouped: Container[Key],
    made_from: Callable[[Key], str],
) -> dict[int, str]:
    claims = defaultdict[tuple[int, str], list[Key]](list)
    for number, part in enumerate(parts):
        for key in part:
            if key in known:
                claims[number, known[key]].append(key)
    offers, rivals = Counter(number for number, _ in claims), Counter(wanted for _, wanted in claims)

    def weakness(claim: tuple[int, str]) -> tuple[bool, bool, int, str]:
        keys, wanted = claims[claim], claim[1]
        return all(key in regrouped for key in keys), wanted not in map(made_from, keys), -len(keys), wanted

    kept = {number: wanted for number, wanted in claims if offers[number] == rivals[wanted] == 1}
    taken = set[str]()
    for number, wanted in sorted((claim for claim in claims if claim[0] not in kept), key=weakness):
        if number not in kept and wanted not in taken:
            kept[number] = wanted
            taken.add(wanted)
    return kept


def lasting_ids(
    side: int,
    parts: Sequence[Sequence[Key]],
    known: Mapping[Key, str],
    regrouped: Container[Key],
    seed: Callable[[Key], Sequence[str]],
) -> list[str]:
    """One for each part, whose first entry gives the `seed` of a new one. `known` has the ids that entries had.

    Where an article has come apart, its id stays with the entry that it was made from, or else with the most. Entries
    that an edit has just `regrouped` give way.
    """
    ids = _kept_ids(parts, known, regrouped, lambda key: new_id(side, *seed(key)))
    if len(ids) < len(parts):
        taken, present = set(ids.values()), {key for part in parts for key in part}
        # An alignment may pair a word with another form, so that all its entries are new.
        left = {key[side]: old for key, old in sorted(known.items()) if old not in taken and key not in present}
        free = set(known.values()) - taken
        for number, part in ((number, part) for number, part in enumerate(parts) if number not in ids):
            untagged = new_id(side, seed(part[0])[0], "")  # A lemma's id from before it had a part of speech.
            earlier = (untagged, *(left.get(key[side], "") for key in part))
            chosen = next((old for old in earlier if old in free and old not in taken), "")
            if not chosen and (chosen := new_id(side, *seed(part[0]))) in taken:
                chosen = next(other for n in count(2) if (other := new_id(side, chosen, str(n))) not in taken)
            ids[number] = chosen
            taken.add(chosen)
    return [ids[number] for number in range(len(parts))]
