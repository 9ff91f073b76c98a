"""Learn a lexicon. A pure function of a list of sentence pairs, so that it can be run on any part of a bitext."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

from dialex.lexicon.aligning.awesome import AwesomeAligner
from dialex.lexicon.aligning.clitics import between_written_words, clitics_in, taken_apart
from dialex.lexicon.aligning.hybrid import ask_about_open_words
from dialex.lexicon.aligning.multiwords import with_multiwords
from dialex.lexicon.aligning.rows import Links, Row, tokenised_rows
from dialex.lexicon.aligning.splits import Splits
from dialex.lexicon.entries.casing import with_dotless_i
from dialex.lexicon.entries.describing import Side, candidates, quartile_bounds, with_groups, with_quartiles
from dialex.lexicon.entries.evidence import Evidence
from dialex.lexicon.entries.usage import Usage
from dialex.lexicon.entries.weights import joined, shipped_word_weights
from dialex.parallel.forks import in_parts
from dialex.progress import Progress, silent
from dialex.text.languages import Language
from dialex.text.sounds import Sounds
from dialex.workspace.records import Entry, Pair
from dialex.workspace.verdicts import item_id

if TYPE_CHECKING:
    from dialex.lexicon.aligning.cognates import Cognates

Method: TypeAlias = Literal["hybrid", "spelling", "awesome"]

_ROWS_A_PART = 250


@dataclass(frozen=True)
class Settings:
    method: Method = "spelling"
    paper: bool = False
    threshold: float = 0.5
    keep_identical: bool = False
    quartile_by: Literal["dialect", "standard"] = "dialect"


@dataclass
class Learning:
    links: list[Links]
    """Between the words as they are written."""
    candidates: list[Entry]
    usages: list[Usage]
    """Of the candidates."""
    sounds: Sounds
    sides: tuple[Side, Side]
    evidence: Evidence
    splits: tuple[Splits, Splits]
    counts: dict[str, int]
    flaws: Counter[str]
    """The rows that can have no links, by reason."""


def _link(
    rows: Sequence[Row], method: Method, model: AwesomeAligner | None, progress: Progress, jobs: int
) -> tuple[list[Links], int]:
    """Each row's links, and the number of rows that the model saw."""
    if method == "awesome" and model:
        return model.align(rows, progress), sum(not row.flaw for row in rows)
    from dialex.lexicon.aligning.by_spelling import SpellingAligner

    aligner = SpellingAligner(rows)
    links, asked = aligner.align(progress), 0
    if method == "hybrid" and model:
        hints, asked = ask_about_open_words(
            rows, [with_multiwords(*pair) for pair in zip(rows, links, strict=True)], model, progress
        )
        links = aligner.realign(hints)
    linked = list(zip(rows, links, strict=True))
    return in_parts(lambda some: [with_multiwords(*pair) for pair in some], linked, _ROWS_A_PART, jobs), asked


def _spellings(evidence: Evidence) -> tuple[Sounds, "Cognates"]:
    from dialex.lexicon.aligning.cognates import Cognates

    sure = sorted(key for key, seen in evidence.sightings.items() if seen.probability >= 0.8 and key == joined(key))
    cognates = Cognates(*map(sorted, evidence.counts()))
    cognates.learn(sure)
    return Sounds.learn(sure), cognates


def _scored(entries: list[Entry], usages: list[Usage], verdicts: Mapping[str, bool]) -> tuple[list[Entry], int]:
    """With the number of verdicts that the score was refitted to."""
    items = (item_id("words", entry.dialect, entry.standard) for entry in entries if verdicts)
    judged = [(usage, verdicts[item]) for item, usage in zip(items, usages, strict=False) if item in verdicts]
    weights = shipped_word_weights()
    if judged:
        weights = weights.taught([usage for usage, _ in judged], [right for _, right in judged])
    return [e._replace(score=score) for e, score in zip(entries, weights.scores(usages), strict=True)], len(judged)


def learn(
    rows: Sequence[Row],
    languages: tuple[Language, Language],
    settings: Settings,
    model: AwesomeAligner | None = None,
    wiki_counts: tuple[Counter[str], Counter[str]] | None = None,
    progress: Progress = silent,
    verdicts: Mapping[str, bool] | None = None,
    jobs: int = 1,
) -> Learning:
    """`verdicts` say whether word pairs are right, by `item_id`."""
    if (model is None) != (settings.method == "spelling"):
        raise ValueError("The methods hybrid and awesome take a model, and spelling takes none.")
    flaws = Counter(row.flaw for row in rows if row.flaw)
    written = with_dotless_i([row._replace(dialect=(), standard=()) if row.flaw else row for row in rows])
    # The awesome method gives the links of its package, which knows only written words.
    parts = {} if settings.method == "awesome" else clitics_in(written, languages[1])
    rows = [taken_apart(row, parts) for row in written]
    links, asked = _link(rows, settings.method, model, progress, jobs)
    progress("Making entries", 0, None)
    evidence = Evidence(rows, links, join=not settings.paper)
    sounds, cognates = _spellings(evidence)
    in_wiki = wiki_counts or (Counter(), Counter())
    sides = (
        Side.of(languages[0], [row.dialect for row in rows], in_wiki[0]),
        Side.of(languages[1], [row.standard for row in rows], in_wiki[1]),
    )
    found = candidates(evidence, sides, sounds, cognates, settings.paper, settings.keep_identical, jobs)
    entries, usages = [entry for entry, _ in found], [usage for _, usage in found]
    entries, taught = (entries, 0) if settings.paper else _scored(entries, usages, verdicts or {})
    links = [
        row_links if apart == row else between_written_words(row_links, row, parts)
        for row_links, apart, row in zip(links, rows, written, strict=True)
    ]
    counts = ({"asked_of_model": asked} if model else {}) | ({"judgements_used": taught} if taught else {})
    splits = Splits.among((r.dialect for r in written), parts), Splits.among((r.standard for r in written), parts)
    return Learning(links, entries, usages, sounds, sides, evidence, splits, counts, flaws)


def cut(entries: Sequence[Entry], settings: Settings) -> tuple[list[Entry], list[Entry]]:
    """The lexicon and the rejected candidates, with the lexicon's quartiles and spelling groups."""

    def is_kept(entry: Entry) -> bool:
        return entry.status in ("accepted", "added", "judged right") or (
            not entry.status and entry.score >= settings.threshold
        )

    by_standard = settings.quartile_by == "standard"
    # Samples are drawn by quartile, so the verdicts on them must move no entry to another.
    unjudged = (e._replace(status="") if e.status.startswith("judged") else e for e in entries)
    bounds = quartile_bounds(e.standard_frequency if by_standard else e.frequency for e in unjudged if is_kept(e))
    ranked = sorted(with_quartiles(entries, bounds, by_standard), key=lambda e: (e.key[0], -e.score, e.key[1]))
    return with_groups([e for e in ranked if is_kept(e)]), [e._replace(group="") for e in ranked if not is_kept(e)]


class Lexicon(NamedTuple):
    """One that no workspace has."""

    rows: list[Row]
    links: list[Links]
    splits: tuple[Splits, Splits]
    entries: list[Entry]
    rejected: list[Entry]


def lexicon_of(
    pairs: Sequence[Pair],
    languages: tuple[Language, Language],
    statuses: Mapping[tuple[str, str], str] | None = None,
    progress: Progress = silent,
) -> Lexicon:
    """By spelling. The status of a corrected or judged entry keeps or removes it, and adds none."""
    progress("Learning a lexicon", 0, None)
    learnt = learn(rows := tokenised_rows(pairs, languages), languages, Settings(), progress=progress)
    entries = [entry._replace(status=(statuses or {}).get(entry.key, "")) for entry in learnt.candidates]
    return Lexicon(rows, learnt.links, learnt.splits, *cut(entries, Settings()))
