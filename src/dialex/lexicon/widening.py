"""Widen a lexicon of linked entries by word lists and untranslated text."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from dialex.errors import warn
from dialex.grouping import grouped
from dialex.lexicon.corpus.bitext import texts_of
from dialex.lexicon.corpus.clitics import with_clitics_of
from dialex.lexicon.corpus.rows import Row
from dialex.lexicon.corpus.splits import Splits
from dialex.lexicon.entries.candidates import Candidates
from dialex.lexicon.entries.describing import described
from dialex.lexicon.entries.listed import with_listed
from dialex.lexicon.inferring.entries import Inferred
from dialex.lexicon.inferring.network import shipped_network
from dialex.lexicon.inferring.reading import Evidence, Known, evidence_for
from dialex.lexicon.inferring.uses import Uses
from dialex.lexicon.settings import Said, Settings
from dialex.progress import Progress
from dialex.text.languages import Language
from dialex.text.normal import script_of
from dialex.text.sounds import Sounds
from dialex.text.standard import standard_of
from dialex.text.tokens import is_word
from dialex.workspace.records import DECIMALS, LISTED, Entry, Key, Pair
from dialex.workspace.unpaired import Unpaired

_TELLING_TEXT, _STANDARD_TEXT = 200, 0.96  # Running words, and the share of them that stand for themselves.


class Widened(NamedTuple):
    entries: list[Entry]
    same: list[Entry]
    """The readings that are the same as in the standard, unless they are among the entries."""
    sounds: Sounds
    splits: Sequence[Splits]
    words: Sequence[tuple[str, int, str]]
    """Of the untranslated text: each with its count, and what it is taken for."""


def _known(linked: Candidates, listed: Sequence[Pair]) -> Known:
    corpus, partners = linked.rivals.seen.corpus, defaultdict[str, dict[str, int]](dict)
    standard = Counter(word for row in listed for word in row.key[1].split())
    standard.update(corpus.standard.by_word(corpus.uses[1]))
    for (word, partner), witnesses in ({e.key: e.witnesses for e in linked.entries} | linked.unchanged).items():
        partners[word][partner] = witnesses
    sure = {e.key: e.witnesses for e in linked.entries if _is_sure(e) and e.looks_alike and e.kind != "paraphrase"}
    sure |= linked.unchanged
    readings = dict(sorted(sure, key=sure.__getitem__)) | dict(row.key for row in reversed(listed))
    return Known({d: s for d, s in readings.items() if " " not in d + s}, dict(partners), standard, corpus.standard)


def _is_sure(entry: Entry) -> bool:
    """By the default threshold, so that the scores do not depend on the one that cuts them."""
    return entry.standing >= Settings.threshold


def evidence_in(
    linked: Candidates, unpaired: Unpaired, rows: Sequence[Row], jobs: int, progress: Progress
) -> tuple[Evidence | None, Splits]:
    """With the dialect's splits. `rows` have the tokens of the unpaired sentences, which may hold no word."""
    corpus, standard = linked.rivals.seen.corpus, linked.sides[1].language
    splits, stem_of = with_clitics_of(rows, corpus, standard) if rows else (corpus.splits[0], None)
    (text,) = texts_of([[row.dialect for row in rows]], [splits])
    if not text.are_words.any():
        return None, splits
    uses, known = Uses(unpaired.sentences, text, [row.merit for row in rows]), _known(linked, unpaired.listed)
    if not (known.standard or unpaired.pages or standard_of(standard).has_words):
        warn(f"dialex knows no words of {standard.name}, so it can't read the text. Add sentence pairs or a word list.")
        return None, splits
    return evidence_for(uses, known, unpaired.pages, standard, stem_of, jobs, progress), splits


def _warn_of_misfit(words: Sequence[tuple[str, int, str]], evidence: Evidence, standard: Language) -> None:
    total, unchanged = sum(count for _, count, _ in words), sum(count for _, count, label in words if label)
    if total >= _TELLING_TEXT and unchanged >= _STANDARD_TEXT * total:
        warn(f"{unchanged / total:.0%} of the untranslated text reads as plain {standard.name}. Is it dialect?")
    own, theirs = (
        script_of("".join(side[:100])) for side in ([w for w, *_ in words], evidence.guesses.vocabulary.common)
    )
    if own != theirs and not evidence.known.partners and not evidence.known.readings:
        warn(
            f"The text is in another script than {standard.name}, so only like sounds lead to its entries. Check "
            "--languages, and add sentence pairs or a word list."
        )


def _with_uses(linked: Sequence[Entry], uses: Uses, inferred: Iterable[Entry]) -> Iterator[Entry]:
    """A word's uses in the text support its sure readings, in the measure of their links, or else its look-alike."""
    links, taken = defaultdict[str, float](lambda: 1), {entry.key[0] for entry in inferred if _is_sure(entry)}
    for entry in linked:
        links[entry.key[0]] += entry.support
    for entry in linked:
        number = uses.numbers.get(word := entry.key[0]) if _is_sure(entry) and entry.key[0] not in taken else None
        gain = 0 if number is None else float(uses.weights[number]) / links[word]
        yield entry._replace(support=round(entry.support * (1 + gain), DECIMALS)) if gain else entry


def _with_inferred(linked: Iterable[Entry], inferred: Iterable[Entry], held: Container[Key]) -> list[Entry]:
    """A link that is too weak for an entry gives way, unless people have spoken of it."""
    found = {entry.key: entry for entry in linked}
    for entry in inferred:
        weak = found.get(entry.key)
        if not weak or (_is_sure(entry) and not _is_sure(weak) and entry.key not in held):
            found[entry.key] = entry
    return list(found.values())


def widened(
    linked: Candidates,
    unpaired: Unpaired,
    rows: Sequence[Row],
    settings: Settings,
    said: Said,
    jobs: int,
    progress: Progress,
) -> Widened:
    """The linked entries stay as they are, but for the listed ones."""
    (evidence, splits), listed = evidence_in(linked, unpaired, rows, jobs, progress), unpaired.listed
    sides, entries, attested, words = linked.sides, [*linked.entries, *linked.same], {}, []
    taught = [*(row.key for row in listed), *(entry.key for entry in linked.entries if _is_sure(entry))]
    if evidence:
        readings = evidence.readings(shipped_network())
        progress("Making entries", 0, None)
        inferred = Inferred(evidence, readings, sides := (sides[0].of_text(evidence.uses.text), sides[1]))
        sounds, words = Sounds.learn([*taught, *inferred.sure_keys()]), list(inferred.words())
        _warn_of_misfit(words, evidence, sides[1].language)
        guessed = list(inferred.entries(sounds, said.held))
        entries = _with_inferred(_with_uses(entries, evidence.uses, guessed), guessed, said.held)
        attested = inferred.attested({row.key[0] for row in listed})
    else:
        sounds = Sounds.learn(taught) if listed else linked.sounds
        counts = Counter(
            key for row in rows for token in row.dialect if is_word(token) for key in splits.keys_in(token)
        )
        words = [(word, count, "") for word, count in counts.most_common()]
    entries = with_listed(entries, listed, attested, partial(described, sides=sides, sounds=sounds))
    apart = grouped(entries, lambda entry: entry.is_same and entry.evidence != LISTED and not settings.keep_identical)
    return Widened(apart[False], apart[True], sounds, (splits, linked.rivals.seen.corpus.splits[1]), words)
