"""Learn a lexicon. A pure function of a list of sentence pairs, so that it can be run on any part of a bitext."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from dialex.grouping import grouped
from dialex.lexicon.aligning.awesome import AwesomeAligner
from dialex.lexicon.corpus.bitext import Corpus
from dialex.lexicon.corpus.clitics import clitics_in
from dialex.lexicon.corpus.rows import Row, tokenised_rows
from dialex.lexicon.corpus.splits import Splits
from dialex.lexicon.entries.casing import Side
from dialex.lexicon.entries.describing import quartile_bounds, with_groups, with_quartiles
from dialex.lexicon.entries.weights import shipped_word_weights
from dialex.lexicon.settings import Said, Settings
from dialex.parallel.workers import meanwhile
from dialex.progress import Progress, silent
from dialex.text.languages import Language
from dialex.workspace.records import Entry, Pair
from dialex.workspace.unpaired import Unpaired

if TYPE_CHECKING:
    from dialex.lexicon.entries.candidates import Candidates
    from dialex.lexicon.widening import Widened

NOTHING = Unpaired()


class Learning(NamedTuple):
    corpus: Corpus
    links: list[list[tuple[int, int]]]
    """Between the words as they are written."""
    candidates: "Candidates"
    """The linked ones."""
    whole: "Widened"
    counts: dict[str, int]


def learn(
    rows: Sequence[Row],
    languages: tuple[Language, Language],
    settings: Settings,
    model: AwesomeAligner | None = None,
    wiki_counts: tuple[Counter[str], Counter[str]] | None = None,
    progress: Progress = silent,
    said: Said | None = None,
    jobs: int = 1,
    unpaired: Unpaired = NOTHING,
    unpaired_rows: Sequence[Row] = (),
) -> Learning:
    """`unpaired_rows` have the tokens of the unpaired sentences."""
    if (model is None) != (settings.method == "spelling"):
        raise ValueError("The methods hybrid and awesome take a model, and spelling takes none.")
    with meanwhile(lambda: clitics_in(rows, languages[1]), jobs) as splits:
        from dialex.lexicon.aligning.linking import linked
        from dialex.lexicon.aligning.multiwords import units_of
        from dialex.lexicon.entries.candidates import Candidates, sounds_of
        from dialex.lexicon.entries.evidence import sightings_of
        from dialex.lexicon.entries.rivals import Rivals
        from dialex.lexicon.entries.vocabulary import Vocabulary
        from dialex.lexicon.widening import widened

        # The awesome method gives the links of its package, which knows only written words.
        corpus = Corpus(rows) if settings.method == "awesome" else Corpus(rows, splits())
    listed, said = [row.key for row in unpaired.listed if " " not in "".join(row.key)], said or Said({}, {})
    of_pairs = progress if rows else silent
    links, spelling, asked = linked(corpus, model, settings.method == "awesome", of_pairs, jobs, listed)
    of_pairs("Making entries", 0, None)
    in_wiki = wiki_counts or (Counter(), Counter())
    sides = Side(languages[0], corpus.dialect, in_wiki[0]), Side(languages[1], corpus.standard, in_wiki[1])
    seen = sightings_of(corpus, links, units_of(corpus, links, None if settings.paper else spelling))
    with meanwhile(lambda: sounds_of(seen), jobs) as sounds:
        rivals = Rivals(seen, spelling, Vocabulary(languages[1], corpus.standard.by_word(corpus.uses[1])))
        found = Candidates(rivals, sides, sounds(), shipped_word_weights(), said, settings)
    counts = {"asked_of_model": asked} if model else {}
    counts |= {"judgements_used": found.judgements_used} if found.judgements_used else {}
    whole = widened(found, unpaired, unpaired_rows, settings, said, jobs, progress)
    if unpaired_rows:
        counts |= {"sentences": sum(one.repeats for one in unpaired.sentences)}
        counts |= {"running_words": sum(count for _, count, _ in whole.words)}
    return Learning(corpus, corpus.written_links(links), found, whole, counts)


def cut(entries: Sequence[Entry], settings: Settings) -> tuple[list[Entry], list[Entry]]:
    """The lexicon and the rejected candidates, with the lexicon's quartiles and spelling groups."""
    by_standard, threshold = settings.quartile_by == "standard", settings.threshold
    # Samples are drawn by quartile, so the verdicts on them must move no entry to another.
    unjudged = (e._replace(status="") if e.status.startswith("judged") else e for e in entries if e.has_links)
    bounds = quartile_bounds(e.frequency_of(by_standard) for e in unjudged if e.is_kept(threshold))
    ranked = sorted(with_quartiles(entries, bounds, by_standard), key=lambda e: (e.key[0], -e.score, e.key[1]))
    kept, rejected = map(grouped(ranked, lambda entry: entry.is_kept(threshold)).__getitem__, (True, False))
    return with_groups(kept), [e._replace(group="") if e.group else e for e in rejected]


class Lexicon(NamedTuple):
    """One that no workspace has."""

    rows: list[Row]
    links: list[list[tuple[int, int]]]
    splits: Sequence[Splits]
    entries: list[Entry]
    rejected: list[Entry]
    words: Sequence[tuple[str, int, str]]
    """As `Widened` has them."""


def lexicon_of(
    pairs: Sequence[Pair],
    languages: tuple[Language, Language],
    statuses: Mapping[tuple[str, str], str] | None = None,
    progress: Progress = silent,
    unpaired: Unpaired = NOTHING,
) -> Lexicon:
    """By spelling. The status of a corrected or judged entry keeps or removes it, and adds none."""
    progress("Learning a lexicon", 0, None)
    rows, statuses = tokenised_rows(pairs, languages), statuses or {}
    said, further = Said({}, {key: key for key in statuses}), tokenised_rows(unpaired.sentences, languages)
    learnt = learn(rows, languages, Settings(), None, None, progress, said, 1, unpaired, further)
    entries = [entry._replace(status=statuses.get(entry.key, "")) for entry in learnt.whole.entries]
    return Lexicon(rows, learnt.links, learnt.whole.splits, *cut(entries, Settings()), learnt.whole.words)
