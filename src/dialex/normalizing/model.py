"""All that rewriting a text needs, and how it is counted from examples."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from dialex.normalizing.context import REACH, Company, company_of, marks_of
from dialex.normalizing.examples import Example, are_words, likeness
from dialex.normalizing.letters import Step, steps_of
from dialex.normalizing.readings import Seen, levels_of
from dialex.normalizing.speller import Speller, speller_of
from dialex.normalizing.vocabulary import Vocabulary, facts_of, vocabulary_of
from dialex.text.compiled import Integers, strings
from dialex.text.normal import counts_by_key, digest, word_form, word_key
from dialex.text.standard import CAPITAL, SMALL
from dialex.text.tokens import is_word

LONGEST_WORD = 40
_RESPELT = 0.35  # From this likeness, a pair teaches the speller.
_ENOUGH_FOR_A_VARIETY, _ENOUGH_FOR_THE_SPELLER = 300, 10_000
_MOST_TOKENS = 500_000  # Of each kind of sentence, for the neighbours' counts.

Pair = tuple[str, str]


class Unlinked(NamedTuple):
    """A reading that no sentence pair shows."""

    pair: Pair
    sightings: int
    """What it counts for, if the pairs lack its word. With 0, it only teaches the speller."""
    varieties: Container[str] = ()


class Material(NamedTuple):
    examples: Sequence[Example]
    sentences: Sequence[Sequence[str]]
    """More text in the language that is written."""
    words: Counter[str]
    """More of its words, as written."""
    variety: str = ""
    """Whose spellings come first."""
    unlinked: Sequence[Unlinked] = ()
    uses: Mapping[str, int] = {}
    """Of the words of untranslated text in the language that is read."""


class Model(NamedTuple):
    levels: list[Seen]
    joined: list[str]
    """Runs of words that mostly became one."""
    uses: dict[str, int]
    """Of the words that are read."""
    speller: Speller
    own: Vocabulary
    company: Company


def _labelled(examples: Iterable[Example]) -> Counter[Pair]:
    """Stubs of one pattern count once."""
    pairs = {
        (example.pattern, example.variety, word_key(written), reading): None
        for example in examples
        for written, reading in zip(example.written, example.readings, strict=True)
        if reading
    }
    return Counter(pair[2:] for pair in pairs if are_words(pair[2]) and are_words(pair[3]))


def _seen(pairs: Counter[Pair]) -> Seen:
    seen: dict[str, dict[str, int]] = defaultdict(dict)
    for (word, reading), count in pairs.most_common():
        seen[word][reading] = count
    return dict(seen)


def _with_unlinked(pairs: Counter[Pair], unlinked: Iterable[Unlinked]) -> Counter[Pair]:
    linked = {word for word, _ in pairs}
    return pairs + Counter({one.pair: one.sightings for one in unlinked if one.pair[0] not in linked})


def _teaching(material: Material) -> list[Pair]:
    """Where the pairs show enough, guesses would only blur what they teach."""
    room = max(_ENOUGH_FOR_THE_SPELLER - len(_labelled(material.examples)), 0)
    inferred = [one.pair for one in material.unlinked if one.sightings]
    return [one.pair for one in material.unlinked if not one.sightings] + sorted(
        inferred, key=lambda pair: digest("", *pair)
    )[:room]


def respellings(material: Material) -> dict[Pair, list[Step]]:
    known = dict.fromkeys([*_labelled(material.examples), *_teaching(material)])
    short = (pair for pair in known if max(map(len, pair)) <= LONGEST_WORD)
    pairs = [pair for pair in short if likeness(*pair) >= _RESPELT]
    return dict(zip(pairs, steps_of(pairs), strict=True))


def _joined(examples: Sequence[Example], pairs: Counter[Pair]) -> list[str]:
    together = Counter[str]()
    for (word, _), count in pairs.items():
        together[word] += count * (" " in word)
    lines = ([*map(word_key, example.written)] for example in examples)
    runs = (" ".join(keys[n : n + size]) for keys in lines for size in (2, 3) for n in range(len(keys) - size + 1))
    apart = Counter(run for run in runs if run in together)
    return sorted(run for run, count in together.items() if count > apart[run])


def _own_vocabulary(written: Counter[str], inside: Counter[str]) -> Vocabulary:
    """`inside` counts the words that open no sentence, whose case tells."""
    counts, cases = counts_by_key(written), defaultdict[str, int](int)
    for word in inside:
        cases[word_key(word)] |= CAPITAL if word[0].isupper() else SMALL
    total = counts.total() + 10_000  # A word seen once in a short text is not so common.
    return vocabulary_of({word: (n - 0.5) / total for word, n in counts.most_common() if word}, cases)


def _marked(sentences: Iterable[Iterable[Pair]], general: Vocabulary, own: Vocabulary) -> tuple[Integers, Integers]:
    numbers: dict[Pair, int] = {("", ""): 0}
    rows = [0] * REACH
    for sentence in sentences:
        rows += [*(numbers.setdefault(pair, len(numbers)) for pair in sentence), *[0] * REACH]
        if len(rows) > _MOST_TOKENS:
            break
    readings = [reading for _, reading in numbers]
    marks = marks_of([word for word, _ in numbers], readings, facts_of(general, own, strings(readings))[:, -1].tolist())
    marks[0] = 0
    return marks, np.array(rows)


def model_of(material: Material, steps: Mapping[Pair, list[Step]], general: Vocabulary) -> Model:
    examples, pairs = material.examples, _labelled(material.examples)
    in_variety = _labelled(e for e in examples if e.variety == material.variety) if material.variety else pairs
    taught = in_variety if len(in_variety) >= _ENOUGH_FOR_A_VARIETY else pairs
    targets = list(dict.fromkeys(tuple(example.target) for example in examples))
    in_pairs = Counter(token for sentence in targets for token in sentence)
    written = Counter({word_form(token): count for token, count in in_pairs.items() if is_word(token)})
    inside = Counter(token for sentence in targets for token in sentence[1:] if is_word(token))
    own = _own_vocabulary(written | material.words, inside)
    text = ([("", word_key(token)) for token in sentence] for sentence in (*targets, *material.sentences))
    labelled = (zip(map(word_key, example.written), example.readings, strict=True) for example in examples)
    company = company_of(_marked(text, general, own), _marked(labelled, general, own))
    uses = Counter(word for example in examples for written in example.written for word in word_key(written).split())
    uses.update(material.uses)
    speller = speller_of([steps[pair] for pair in dict.fromkeys([*taught, *_teaching(material)]) if pair in steps])
    seen = _seen(_with_unlinked(pairs, material.unlinked))
    of_variety = (one for one in material.unlinked if material.variety in one.varieties)
    levels = levels_of(_seen(_with_unlinked(in_variety, of_variety)) if material.variety else seen, seen)
    return Model(levels, _joined(examples, pairs), dict(uses), speller, own, company)
