"""Make a normaliser from a workspace's lexicon, or from any sentence pairs."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from dialex.errors import InputError, warn
from dialex.lexicon.querying.attestations import Concordance
from dialex.lexicon.querying.untranslated import TextWord, text_words
from dialex.normalizing.choosing import shipped_weights
from dialex.normalizing.examples import Example, is_in_order, readings_in
from dialex.normalizing.given import given_words
from dialex.normalizing.model import Material, Unlinked, model_of, respellings
from dialex.normalizing.normalizer import Built, Entries, Known
from dialex.normalizing.tuning import held_out, measured, tuned
from dialex.normalizing.vocabulary import general_for
from dialex.progress import Progress, silent
from dialex.sample import STANDARD
from dialex.text.languages import UNKNOWN, Language, language
from dialex.text.normal import word_key
from dialex.text.standard import standard_of
from dialex.text.tokens import is_word
from dialex.workspace.folder import Workspace
from dialex.workspace.names import REJECTED
from dialex.workspace.records import LISTED, Entry, counts_in

if TYPE_CHECKING:
    from dialex.lexicon.learning import Lexicon

_MOST_SIGHTINGS = 1
_WORD_FOR_WORD = 0.95  # The share of pairs whose links are all in order.


class Linked(NamedTuple):
    tokens: Sequence[Sequence[str]]
    links: Iterable[tuple[int, int]]
    variety: str


class Aim(NamedTuple):
    reverse: bool = False
    variety: str = ""


class Lesson(NamedTuple):
    material: Material
    entries: Entries
    barred: list[tuple[str, str]]
    language: str
    """Whose words at large may be written, if any."""


def _language_of(standard: Language, words: Counter[str]) -> str:
    if standard.code == UNKNOWN and standard_of(language(STANDARD)).is_evident_in(words):
        warn("The languages are unknown, but the standard side is evidently German, so that dictionary is used.")
        return STANDARD
    return standard.code


def _telling(kept: Iterable[Entry], rejected: Iterable[Entry]) -> list[Entry]:
    return [*kept, *(entry for entry in rejected if entry.is_turned_down or entry.is_whim)]


def _is_given(entry: Entry) -> bool:
    return entry.is_put_in or entry.evidence == LISTED


def _unlinked(entries: Iterable[Entry], in_text: Mapping[str, TextWord], order: int) -> list[Unlinked]:
    """A word that stays as it is teaches as much as one that changes."""
    found = [
        Unlinked((word, word), min(known.uses, _MOST_SIGHTINGS)) for word, known in in_text.items() if known.taken_for
    ]
    for entry in entries:
        if not entry.has_links and not entry.is_turned_down and " " not in entry.dialect + entry.standard:
            times = min(entry.count, _MOST_SIGHTINGS) if order > 0 else entry.count
            word, reading = entry.key[::order]
            found.append(Unlinked((word, reading), times * (not _is_given(entry)), counts_in(entry.varieties)))
    return found


def lesson_of(
    linked: Iterable[Linked],
    entries: Sequence[Entry],
    standard: Language,
    page_counts: Counter[str],
    vocabulary: Sequence[Path],
    aim: Aim,
    in_text: Mapping[str, TextWord],
    may_use: Callable[[str], bool] = bool,
) -> Lesson:
    """`entries` are the lexicon's, and those that speak against a link. `page_counts` are of the side to be written."""
    order = -1 if aim.reverse else 1
    known: dict[str, dict[str, Known]] = defaultdict(dict)
    verdicts, barred = {}, []
    sentences = list(linked)
    in_order = sum(is_in_order(sentence.links) for sentence in sentences)
    for entry in entries:
        if entry.is_whim and in_order > _WORD_FOR_WORD * len(sentences):
            continue  # In a respelling, each link is meant.
        word, reading = entry.key[::order]
        verdicts[word, reading] = not entry.is_turned_down and not entry.is_whim
        if entry.is_turned_down:
            barred.append((word, reading))
        elif not entry.is_whim:
            spelt = (entry.dialect, entry.standard)[::order][1]
            known[word][reading] = Known(spelt, entry.score, entry.count, _is_given(entry), entry.evidence)
    examples = []
    for tokens, links, variety in sentences:
        read, target = tokens[::order]
        turned = [(link[::order][0], link[::order][1]) for link in links]
        # Stubs of one pattern differ in their names and numbers.
        pattern = " ".join(word_key(t) for t in tokens[1] if is_word(t) and (t not in tokens[0] or t.islower()))
        if read and target:
            examples.append(Example(*readings_in((read, target), turned, verdicts), target, variety, pattern))
    unlinked = _unlinked(entries, in_text, order)
    if not (examples or unlinked or known):
        raise InputError("There are no sentence pairs or entries to learn from. Run `dialex align` on some text.")
    counts, text = given_words(vocabulary, (UNKNOWN, standard.code), int(not aim.reverse), may_use)
    in_pairs = Counter(token for example in examples for token in example.target if is_word(token))
    code = UNKNOWN if aim.reverse else _language_of(standard, in_pairs + counts)
    uses = Counter({word: found.uses for word, found in in_text.items()})
    counts += page_counts + (uses if aim.reverse and not page_counts else Counter())
    material = Material(examples, text, counts, aim.variety, unlinked, {} if aim.reverse else uses)
    return Lesson(material, dict(known), barred, code)


def built_from(lesson: Lesson, progress: Progress = silent) -> Built:
    progress("Preparing the vocabulary", 0, None)
    general, steps, prior = general_for(lesson.language), respellings(lesson.material), shipped_weights()
    cases = held_out(lesson.material, steps, general, prior.choice, progress)
    progress("Building the model", 0, None)
    model = model_of(lesson.material, steps, general)
    return Built(model, tuned(cases, prior), lesson.entries, lesson.barred, lesson.language, measured(cases, prior))


def workspace_lesson(workspace: Workspace, vocabulary: Sequence[Path], aim: Aim) -> Lesson:
    pairs = workspace.pairs(workspace.step("align")["bitext"])
    entries = _telling(workspace.entries(), workspace.entries(REJECTED))
    unpaired = {variety for entry in entries if not entry.has_links for variety in counts_in(entry.varieties)}
    varieties = sorted({pair.variety for pair in pairs} - {""} | unpaired)
    if aim.variety and aim.variety not in varieties:
        listed = f"It has {', '.join(varieties[:12])}{' and more' * (len(varieties) > 12)}." if varieties else ""
        raise InputError(f"{workspace.path} has no variety {aim.variety!r}. {listed or 'Leave out --variety.'}")
    found = Concordance(workspace).sentences(pairs)
    linked = (Linked(sentence.tokens, sentence.links, pair.variety) for pair, sentence in found)
    counts = workspace.frequencies("dialect" if aim.reverse else "standard")
    return lesson_of(linked, entries, workspace.standard, counts, vocabulary, aim, text_words(workspace))


def lexicon_lesson(
    lexicon: "Lexicon",
    standard: Language,
    page_counts: Counter[str],
    vocabulary: Sequence[Path] = (),
    may_use: Callable[[str], bool] = bool,
) -> Lesson:
    """`may_use` picks among the vocabulary's sentences."""
    rows = zip(lexicon.rows, lexicon.links, strict=True)
    linked = (Linked((row.dialect, row.standard), links, row.variety) for row, links in rows)
    entries, words = (
        _telling(lexicon.entries, lexicon.rejected),
        {w: TextWord(n, label) for w, n, label in lexicon.words},
    )
    return lesson_of(linked, entries, standard, page_counts, vocabulary, Aim(), words, may_use)
