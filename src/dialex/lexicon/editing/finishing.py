"""The lexicon: the aligner's candidates, with the corrections, cut by the threshold and the verdicts."""

from collections import Counter
from collections.abc import Callable, Container, Mapping, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

from dialex.grouping import grouped
from dialex.lexicon.articles.headwords import same_beside
from dialex.lexicon.articles.ids import Places, stored_places
from dialex.lexicon.corpus.bitext import stored_corpus
from dialex.lexicon.editing.article_edits import after_replacements, edited_articles
from dialex.lexicon.editing.corrections import OF_ARTICLES, Correction, corrected
from dialex.lexicon.editing.examples import credited, with_text
from dialex.lexicon.editing.grammar import Grammar
from dialex.lexicon.editing.restoring import restored
from dialex.lexicon.entries.casing import Side
from dialex.lexicon.entries.describing import described, with_groups
from dialex.lexicon.learning import cut
from dialex.lexicon.settings import Settings, settings_in
from dialex.tagging.taggers import NONE
from dialex.text.sounds import Sounds
from dialex.workspace.folder import Workspace
from dialex.workspace.names import (
    PROPOSED,
    SAME_PROPOSED,
    SOUNDS,
)
from dialex.workspace.records import INFERRED, Entry, Key, Pair
from dialex.workspace.settings import with_threshold
from dialex.workspace.verdicts import settled_words, verdict_on


def _with_verdicts(workspace: Workspace) -> Callable[[Entry], Entry]:
    right = settled_words(workspace)

    def judged(entry: Entry) -> Entry:
        if entry.status or not right:  # The user's corrections overrule the judges.
            return entry
        verdict = verdict_on(right, entry.dialect, entry.standard)
        return entry._replace(status="" if verdict is None else "judged right" if verdict else "judged wrong")

    return judged


def _stored_sides(workspace: Workspace) -> tuple[Side, Side]:
    corpus = stored_corpus(workspace)
    return (
        Side(workspace.dialect, corpus.dialect, workspace.frequencies("dialect")),
        Side(workspace.standard, corpus.standard, workspace.frequencies("standard")),
    )


def _in_articles(entries: Mapping[Key, Entry], same: Container[Key], named: Container[Key]) -> dict[Key, Entry]:
    """Of the `same` readings, only those that belong beside an entry, or that a correction names."""
    apart = grouped(entries.values(), lambda entry: entry.key in same)
    beside = {entry.key for entry in same_beside(apart[False], apart[True])}
    return {key: entry for key, entry in entries.items() if key not in same or key in named or key in beside}


class Finished(NamedTuple):
    lexicon: list[Entry]
    same: list[Entry]
    rejected: list[Entry]
    examples: list[Pair]
    places: Places
    applied: Counter[str]


def settings_now(workspace: Workspace) -> dict[str, Any]:
    """Those of the last `align`, with the threshold that holds now."""
    return dict(with_threshold(workspace.manifest["steps"]["align"]["settings"], workspace.settings("align")))


class _Corrected(NamedTuple):
    """All candidates, with the status that corrections and verdicts give them."""

    entries: list[Entry]
    same: list[Entry]
    applied: Counter[str]
    successors: dict[Key, Key]
    examples: list[Pair]


def _corrected(workspace: Workspace, lines: Sequence[Correction], settings: Settings) -> _Corrected:
    learnt = cache(lambda: (_stored_sides(workspace), Sounds.from_json(workspace.read_json(SOUNDS))))
    proposed, proposed_same = workspace.entries(PROPOSED), workspace.same_entries(SAME_PROPOSED)
    tagger = settings.tagger if workspace.manifest["steps"]["align"].get("tagger") else NONE
    judged, grammar = _with_verdicts(workspace), Grammar([*proposed, *proposed_same], workspace.standard, tagger)

    def added(dialect: str, standard: str) -> Entry:
        return grammar.tagged(described(dialect, standard, *learnt(), score=1.0))

    def is_kept(entry: Entry) -> bool:
        return judged(entry).is_kept(settings.threshold)

    def with_grammar(entry: Entry) -> Entry:
        """The tagger is spared the weak guesses, but a verdict or a threshold may keep one."""
        is_bare = not entry.pos and entry.evidence == INFERRED and is_kept(entry)
        return grammar.tagged(entry) if is_bare else entry

    # A pair that a person puts in is an entry, though its sides are the same.
    put_in = {line.result for line in lines if line.action in ("add", "replace")}
    put_in |= {entry.key for entry in proposed if entry.is_same}
    same = {entry.key: entry for entry in proposed_same if entry.key not in put_in}
    entries = [*proposed, *same.values()]
    back = [] if settings.paper else restored(workspace, lines, entries, added)
    same |= {entry.key: entry for entry in back if entry.is_same}
    entries, applied, successors = corrected([*entries, *back], lines, added, is_kept)
    apart = grouped(map(with_grammar, map(judged, entries)), lambda entry: entry.key in same)
    entries, examples = with_text(workspace, apart[False], is_kept, {entry.key for entry in back})
    return _Corrected(entries, apart[True], applied, successors, examples)


def _kept(found: _Corrected, named: Container[Key], settings: Settings) -> tuple[dict[Key, Entry], list[Entry]]:
    """The entries and same readings that pass the cut, and the entries that do not.

    An edit must not be lost to a lower score. It is no verdict, so an entry that it has `named` passes with no status.
    """
    low = (e for e in (*found.entries, *found.same) if named and not (e.status or e.is_kept(settings.threshold)))
    spared = {entry.key for entry in low if entry.key in named}
    lexicon, rejected = cut(
        [e._replace(status="accepted") if spared and e.key in spared else e for e in found.entries], settings
    )
    readings = [entry for entry in found.same if entry.is_kept(settings.threshold) or entry.key in spared]
    kept = {entry.key: entry for entry in (with_groups([*lexicon, *readings]) if readings else lexicon)}
    return kept | {key: kept[key]._replace(status="") for key in spared}, rejected


def finished(workspace: Workspace, lines: Sequence[Correction]) -> Finished:
    """The lexicon with these corrections."""
    settings, named = settings_in(settings_now(workspace)), {line.key for line in lines if line.action in OF_ARTICLES}
    found = _corrected(workspace, lines, settings)
    (kept, rejected), same = _kept(found, named, settings), {entry.key for entry in found.same}
    lines, places = after_replacements(lines, stored_places(workspace), found.successors, kept)
    wrong = {entry.key for entry in (*rejected, *found.same) if entry.status == "rejected"}  # So are their examples.
    lines = [line for line in lines if not (line.action == "example" and line.replacement and line.key in wrong)]
    # Until the next `align`, the articles are those that an earlier format has published.
    fixed = set() if "tagger" in workspace.manifest["steps"]["align"] else {place.word for place in places.values()}
    in_articles = partial(_in_articles, same=same, named=named)
    edited = edited_articles(kept, lines, places, in_articles, fixed, workspace.standard)
    lexicon = [entry for key, entry in edited.entries.items() if key not in same]
    readings = [entry for key, entry in edited.entries.items() if key in same and not entry.hidden]
    readings = same_beside([entry for entry in lexicon if not entry.hidden], readings)
    readings += [entry for entry in found.same if entry.status == "rejected"]  # So that no gloss offers them.
    examples = found.examples + credited(workspace, edited.examples)
    return Finished(lexicon, readings, rejected, examples, edited.places, found.applied + edited.applied)
