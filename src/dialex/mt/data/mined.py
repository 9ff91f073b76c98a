"""Choose mined pairs whose two sides say the same, since any other difference would pass for dialect loss."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from dialex.errors import InputError
from dialex.formats.datasets.segments import UNMARKED, Dataset, Segment, Variety, lot
from dialex.mt.data.content import content_flaws
from dialex.text.codes import tag_of
from dialex.text.languages import UNKNOWN
from dialex.text.normal import clean
from dialex.workspace.deriving.bitext import before_verdicts
from dialex.workspace.folder import Workspace
from dialex.workspace.names import CANDIDATES
from dialex.workspace.records import Pair
from dialex.workspace.verdicts import Answer, decided, latest, min_grade_of, stored_answers, verdicts

PER_PATTERN = 2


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


def comparable_pairs(workspace: Workspace, judged_only: bool, seed: int) -> tuple[Dataset, dict[str, Any] | None]:
    """The pairs fit for evaluation, and how the content filter does on those that the workspace's judges graded."""
    answers = latest(stored_answers(workspace), "sentences")
    right, perfect = (decided(verdicts(answers, grade)) for grade in (min_grade_of(workspace), 5))
    pairs = [pair for pair in with_judged(workspace, answers) if pair.id in right] if judged_only else workspace.pairs()
    dataset, check = dataset_of(pairs, workspace), None
    if not judged_only:
        dataset.dropped.update(workspace.left_out())
        flaws = content_flaws(dataset)
        unjudged = content_flaws(dataset_of(before_verdicts(workspace), workspace)) if perfect else {}
        if passed := {pair: perfect[pair] for (_, pair), flaw in unjudged.items() if not flaw and pair in perfect}:
            check = {"judged": len(passed), "grade_5_precision": round(sum(passed.values()) / len(passed), 4)}
        doubted = {key: flaw for key, flaw in flaws.items() if flaw and not perfect.get(key[1])}  # Judges know better.
        for flaw in sorted(set(doubted.values())):
            dataset = _without_flaw(dataset, doubted, flaw)
    dataset = _few_of_a_pattern(dataset.without("judged wrong", lambda _, s: right.get(s.sentence) is False), seed)
    if not dataset.varieties and not (answers or workspace.pairs() or workspace.left_out()):
        raise InputError(
            f"{workspace.path} has no sentence pairs. Name a file or folder of them as DATA: a table of dialect "
            "sentences with their translations, in the columns `dialect` and `standard`, will do."
        )
    if not dataset.varieties:
        raise InputError(
            f"No sentence pair of {workspace.path} has been judged right. Import sheets, or leave out --judged-only."
            if judged_only
            else f"No pair of {workspace.path} seems to have the same content on both sides. Use --judged-only, or "
            "name the bitext as DATA to take all its pairs."
        )
    return dataset, check


def _without_flaw(dataset: Dataset, flaws: dict[tuple[str, str], str], flaw: str) -> Dataset:
    return dataset.without(flaw, lambda variety, segment: flaws.get((variety.name, segment.sentence)) == flaw)


def _few_of_a_pattern(dataset: Dataset, seed: int) -> Dataset:
    seen: Counter[str] = Counter()
    surplus = set()
    distinct = {segment.sentence: segment for segment in dataset.segments}  # A pair may be in several varieties.
    for segment in sorted(distinct.values(), key=lambda segment: lot(seed, "pattern" + segment.sentence)):
        seen[segment.pattern] += 1
        if seen[segment.pattern] > PER_PATTERN:
            surplus.add(segment.sentence)
    return dataset.without(f"over {PER_PATTERN} of one stub pattern", lambda _, segment: segment.sentence in surplus)
