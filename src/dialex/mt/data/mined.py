"""Choose mined pairs whose two sides say the same, since any other difference would pass for dialect loss."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from dialex.errors import InputError, warn
from dialex.formats.segments import UNMARKED, Dataset, Segment, Variety, clean, lot
from dialex.mining.scoring import learnt_in
from dialex.mining.spelling.features import compare, link_words
from dialex.mining.spelling.matching import Match, Sentence
from dialex.mining.spelling.vocabulary import Vocabulary
from dialex.mining.texts.documents import LONGEST_SENTENCE
from dialex.progress import Progress, silent, tracked
from dialex.text.codes import tag_of
from dialex.text.languages import UNKNOWN, Language
from dialex.workspace.folder import Workspace
from dialex.workspace.names import CANDIDATES
from dialex.workspace.records import Pair
from dialex.workspace.verdicts import Answer, decided, latest, min_grade_of, stored_answers, verdicts

PER_PATTERN = 2
_SHORTEST_CONTENT_WORD = 5
_MATCHED = 0.25  # A low bar: the words that are spelt least like the standard are the ones worth testing.
_MOST_SURPLUS_WORDS = 2
_MEASURED_ON = ("bar", "de"), ("als", "de")


def _has_loose_word(sentence: Sentence, credits: Sequence[float], language: Language) -> bool:
    for position, (word, size, credit) in enumerate(zip(sentence.tokens, sentence.sizes, credits, strict=True)):
        is_content = size >= _SHORTEST_CONTENT_WORD or (position and word[0].isupper())
        if credit < _MATCHED and is_content and word.lower() not in language.openers:
            return True
    return False


def content_flaw(dialect: str, standard: str, vocabulary: Vocabulary) -> str:
    """Why the two may differ in content; empty if nothing suggests so."""
    if max(len(dialect), len(standard)) > LONGEST_SENTENCE:
        return "too long"
    vocabulary = vocabulary.suited_to(dialect, standard)
    sides = Sentence(dialect, vocabulary, 0), Sentence(standard, vocabulary, 1)
    if sides[0].numbers.all != sides[1].numbers.all:
        return "the numbers differ"
    credits = Match([sides[0]], [sides[1]], vocabulary).credits(0, 0)
    if compare(*sides, credits, 0.0, vocabulary).conflict:
        return "the names differ"
    links = link_words(*sides, credits)
    loose = (_has_loose_word(side, earned, vocabulary.standard) for side, earned in zip(sides, links[:2], strict=True))
    surplus = abs(len(sides[0].words) - len(sides[1].words)) - _MOST_SURPLUS_WORDS
    return "a content word has no partner" if any(loose) or surplus > len(sides[1].words) / 10 else ""


def _known_words(workspace: Workspace) -> Vocabulary:
    """What mining learnt, and the lexicon, so that a word with no look-alike can have its partner too."""
    entries = workspace.entries() if workspace.has("align") else []
    # One witness may be the very pair that is being checked.
    known = ((entry.dialect, entry.standard) for entry in entries if entry.witnesses > 1 or entry.status)
    return learnt_in(workspace, None).vocabulary.with_translations(known)


def dataset_of(pairs: Iterable[Pair], workspace: Workspace) -> Dataset:
    """By sub-dialect where that is known."""
    pairs = list(pairs)
    known = workspace.dialect.code != UNKNOWN
    unnamed = UNMARKED if any(pair.variety for pair in pairs) else workspace.dialect.code if known else "dialect"
    spellings: dict[str, str] = {}
    segments = defaultdict(list)
    for pair in {(pair.id, pair.variety.casefold()): pair for pair in pairs}.values():
        name = spellings.setdefault(pair.variety.casefold(), pair.variety or unnamed)
        texts = clean(pair.dialect), clean(pair.standard)
        segments[name].append(Segment(*texts, sentence=pair.id, page=pair.dialect_title, pattern=pair.pattern))
    code = tag_of(workspace.standard.tag) if known else ""
    dialect = workspace.dialect.code if known else ""
    varieties = [Variety(name, found, language=code, dialect=dialect) for name, found in sorted(segments.items())]
    dataset = Dataset("workspace", varieties)
    return dataset.without("an empty side", lambda _, segment: not (segment.dialect and segment.standard))


def with_judged(workspace: Workspace, answers: Sequence[Answer]) -> list[Pair]:
    """The bitext, and the judged pairs that it lacks, such as those under the threshold."""
    pairs, mined = workspace.pairs(), workspace.pairs(CANDIDATES) if workspace.has("mine") else []
    others = {pair.id: pair for pair in [*(Pair.of(answer.dialect, answer.standard) for answer in answers), *mined]}
    lacking = {answer.id for answer in answers} - {pair.id for pair in pairs}
    return [*pairs, *(pair for key, pair in others.items() if key in lacking)]


def comparable_pairs(
    workspace: Workspace, judged_only: bool, seed: int, progress: Progress = silent
) -> tuple[Dataset, dict[str, Any] | None]:
    """The pairs fit for evaluation, and how the content filter does on those that the workspace's judges graded."""
    answers = latest(stored_answers(workspace), "sentences")
    right, perfect = (decided(verdicts(answers, grade)) for grade in (min_grade_of(workspace), 5))
    pairs = [pair for pair in with_judged(workspace, answers) if pair.id in right] if judged_only else workspace.pairs()
    dataset, check = dataset_of(pairs, workspace), None
    if not judged_only:
        learnt, segments = _known_words(workspace), dataset.segments
        flaws = {
            segment.sentence: content_flaw(segment.dialect, segment.standard, learnt)
            for segment in tracked(segments, "Choosing pairs of the same content", len(segments), progress)
        }
        for flaw in sorted(set(flaws.values()) - {""}):
            dataset = _without_flaw(dataset, flaws, flaw)
        if passed := [perfect[pair] for pair, flaw in flaws.items() if not flaw and pair in perfect]:
            check = {"judged": len(passed), "grade_5_precision": round(sum(passed) / len(passed), 4)}
    dataset = _few_of_a_pattern(dataset.without("judged wrong", lambda _, s: right.get(s.sentence) is False), seed)
    if not dataset.varieties:
        raise InputError(
            f"No sentence pair of {workspace.path} has been judged right. Import sheets, or leave out --judged-only."
            if judged_only
            else f"No pair of {workspace.path} is sure to have the same content on both sides. Use --judged-only, or "
            "name the bitext as DATA to take all its pairs."
        )
    if not judged_only and not (workspace.has("mine") and workspace.codes in _MEASURED_ON):
        warn("How well the filter for same content works on these pairs is unmeasured. See --judged-only.")
    return dataset, check


def _without_flaw(dataset: Dataset, flaws: dict[str, str], flaw: str) -> Dataset:
    return dataset.without(flaw, lambda _, segment: flaws[segment.sentence] == flaw)


def _few_of_a_pattern(dataset: Dataset, seed: int) -> Dataset:
    seen: Counter[str] = Counter()
    surplus = set()
    distinct = {segment.sentence: segment for segment in dataset.segments}  # A pair may be in several varieties.
    for segment in sorted(distinct.values(), key=lambda segment: lot(seed, "pattern" + segment.sentence)):
        seen[segment.pattern] += 1
        if seen[segment.pattern] > PER_PATTERN:
            surplus.add(segment.sentence)
    return dataset.without(f"over {PER_PATTERN} of one stub pattern", lambda _, segment: segment.sentence in surplus)
