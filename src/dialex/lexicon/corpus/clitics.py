"""Find the small words that a text writes together with the next or the last one, and cut them off.

An apostrophe or an inner capital marks a clitic if the translation mostly has the stem without it. Where
nothing marks it, a clitic shows by joining the commonest words of every kind, which no prefix does.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, permutations, product
from statistics import median
from typing import NamedTuple

import regex
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import extractOne

from dialex.grouping import by_count
from dialex.lexicon.corpus.bitext import Corpus
from dialex.lexicon.corpus.rows import Row
from dialex.lexicon.corpus.splits import Splits
from dialex.text.languages import Language
from dialex.text.normal import counts_by_key, remembered, word_form, word_key
from dialex.text.similarity import outline
from dialex.text.standard import standard_of
from dialex.text.tokens import is_word

Parts = dict[str, tuple[str, ...]]
"""Written words, each with the words that it is made of."""
Stemmer = Callable[[str], str] | None
"""Gives a key without its unmarked clitics. None where there are none."""
_Cutter = Callable[[str], tuple[str, ...]]
_Sentences = tuple[Sequence[str], Sequence[str]]
_Clitic = tuple[str, bool]
"""With whether it stands before its stem."""

_BEFORE = regex.compile(r"(\p{L}{1,5}'|\p{L}\p{Ll}?(?=\p{Lu}\p{Ll}))(\p{L}\p{M}*\p{L}.*)")
_AFTER = regex.compile(r"(.*\p{L}\p{M}*\p{L}\p{M}*)('\p{Ll}{1,3})")
_MOST_VOTERS = 300
_FEWEST_VOTES, _MAJORITY, _CLEAR_MAJORITY = 2, 0.6, 0.75
_ELIDED = "", *"aeiou"
_COMMONEST, _JOINED = 60, 15  # A clitic joins so many of the commonest words.
_MOST_COUNTED = 10_000  # In a larger vocabulary, ever more prefixes leave a word by chance.
_LONGEST_UNMARKED, _TELLING_STEM = 2, 4
_LEAVES_A_WORD, _LEAST_SHARE = 0.25, 0.005
_ARTICLE = 0.5  # Words have it at least this often for each time that they lack it.
_FUNCTION_WORD, _MOST_WITH_ARTICLE = 0.0005, 30
_LEEWAY = 4  # A word that is this many times as frequent as its stem and clitic lead one to expect is one of its own.


class _Cut(NamedTuple):
    clitic: str
    stem: str
    is_before: bool


def _marked_cuts(token: str) -> Iterator[_Cut]:
    if token.isalpha() and (token.islower() or token.istitle()):
        return
    if found := _BEFORE.fullmatch(form := word_form(token)):
        yield _Cut(found[1], found[2], True)
    if found := _AFTER.fullmatch(form):
        yield _Cut(found[2], found[1], False)


def _vote(token: str, stem: str, translation: Sequence[str]) -> bool | None:
    """Whether the translation is nearer to the stem than to the whole word. None if it is near to neither."""
    wholes = [outline(other) for other in translation]
    stems = wholes + [outline(cut.stem) for other in translation for cut in _marked_cuts(other)]
    whole, part = (
        extractOne(outline(word), others, scorer=Levenshtein.distance)[1]
        for word, others in ((token, wholes), (stem, stems))
    )
    return None if min(whole, part) > len(stem) / 2.5 else bool(part < whole)


def _elected(votes: dict[_Clitic, dict[str, bool]], share: float) -> set[_Clitic]:
    return {key for key, cast in votes.items() if sum(cast.values()) >= max(_FEWEST_VOTES, share * len(cast))}


def _marked_clitics(sentences: Iterable[_Sentences], tokens: Iterable[str]) -> set[_Clitic]:
    """Of the first of each two sentences."""
    cuts = {token: list(_marked_cuts(token)) for token in tokens}
    votes: dict[_Clitic, dict[str, bool]] = defaultdict(dict)
    for own, translation in sentences:
        for token in own:
            for clitic, stem, is_before in cuts.get(token, ()):
                cast = votes[word_key(clitic), is_before]
                is_asked = len(cast) < _MOST_VOTERS and word_key(stem) not in cast
                if is_asked and (vote := _vote(token, stem, translation)) is not None:
                    cast[word_key(stem)] = vote
    return _elected(votes, _MAJORITY)


def _marked_parts(token: str, clitics: set[_Clitic]) -> tuple[str, ...]:
    for clitic, stem, is_before in _marked_cuts(token):
        if (word_key(clitic), is_before) in clitics:
            return (clitic, *_marked_parts(stem, clitics)) if is_before else (*_marked_parts(stem, clitics), clitic)
    return (token,)


def _unmarked_clitics(counts: Counter[str]) -> dict[str, int]:
    """Each with the length of the shortest stem that it is cut from."""
    ranked = list(by_count(counts))[:_MOST_COUNTED]
    known, begun, leaving = set(ranked), Counter[str](), Counter[str]()
    for word in ranked:
        for size in range(1, min(_LONGEST_UNMARKED, len(word) - _TELLING_STEM) + 1):
            begun[word[:size]] += 1
            leaving[word[:size]] += word[size:] in known
    likely = [p for p, n in leaving.items() if n >= max(_LEAST_SHARE * len(ranked), _LEAVES_A_WORD * begun[p], 3)]
    joined = {p: sum(counts[p + word] >= counts[word] / 100 for word in ranked[:_COMMONEST]) for p in likely}
    if max(joined.values(), default=0) < _JOINED:
        return {}
    # A spelling that joins one such word joins others, which keep to nouns or to verbs. Only the freest is cut from
    # the shortest words.
    simple = [p for p in likely if len(set(p)) == 1 or not set(p) <= set(likely)]
    return {p: 2 if joined[p] == max(joined.values()) else 3 for p in sorted(simple, key=lambda p: (-len(p), p))}


def _shown_by_translations(sentences: Iterable[_Sentences], clitics: Iterable[str]) -> set[tuple[str, str]]:
    """The clitics and stems of words whose translations have the bare stem oftener than the word itself."""
    votes = Counter[tuple[str, str]]()
    for pair in sentences:
        for own, translation in permutations([set(side) for side in pair]):
            for word, clitic in product(own, clitics):
                if word.startswith(clitic) and len(stem := word[len(clitic) :]) >= _TELLING_STEM - 1:
                    votes[clitic, stem] += -1 if word in translation else stem in translation and stem not in own
    return set(+votes)


def _unmarked(tokens: Counter[str], sentences: Iterable[_Sentences], standard: Language) -> _Cutter | None:
    """What cuts any key into its parts, if the text has such clitics."""
    letters, counts = str.maketrans(standard.same_letters), Counter[str]()
    for token, count in tokens.items():
        counts[word_key(token).translate(letters)] += count
    if not (clitics := _unmarked_clitics(counts)):
        return None
    at_large, total = defaultdict[str, float](float), counts.total()
    for word, share in standard_of(standard).common.items():
        at_large[word.translate(letters)] += share * total
    spellings = defaultdict(list)
    for word in {*map(word_key, tokens)}:
        spellings[word.translate(letters)].append(word)

    def use(word: str) -> float:
        return counts[word] + at_large.get(word, 0.0)

    common = [word for word, count in counts.items() if count >= 3 and len(word) > 2]
    usual = {p: median([use(p + word) / use(word) for word in common if counts[p + word]] or [1.0]) for p in clitics}
    shown = _shown_by_translations(sentences, clitics)

    def parts(word: str) -> tuple[str, ...]:
        whole = word.translate(letters)
        for clitic, shortest in clitics.items():
            if not word.startswith(clitic) or len(stem := word[len(clitic) :]) < shortest:
                continue
            rest = use(stem.translate(letters))
            if usual[clitic] > _ARTICLE:
                # Nothing comes between an article and its noun, and some nouns never go without one.
                is_one_word = use(whole) > _FUNCTION_WORD * total or any(
                    not other.startswith(clitic) for other in spellings.get(whole, ())
                )
                return (word,) if is_one_word and use(whole) > _MOST_WITH_ARTICLE * rest else (clitic, stem)
            further = parts(stem)
            is_expected = (clitic, stem) in shown or (rest and use(whole) - 1 <= _LEEWAY * usual[clitic] * rest)
            if further[0] != clitic and (is_expected or (len(further) > 1 and use(whole) < 3)):
                return clitic, *further
        return (word,)

    return parts


def _parts(words: Counter[str], marked: set[_Clitic], cut: _Cutter | None) -> Parts:
    parts = {token: found for token in words if len(found := cut(word_key(token))) > 1} if cut else {}
    return parts | {token: found for token in words if len(found := _marked_parts(token, marked)) > 1}


def _splits(tokens: Counter[str], parts: Parts) -> Splits:
    """Most of a word's uses decide, so a rare `dOrt` does not cut `dort`."""
    cut = Counter({token: tokens[token] for token in sorted(parts.keys() & tokens.keys())})
    uses, cut_uses = counts_by_key(tokens), counts_by_key(cut)
    return Splits({key: parts[token] for token in cut if 2 * cut_uses[key := word_key(token)] >= uses[key]})


def clitics_in(rows: Sequence[Row], standard: Language) -> tuple[Splits, Splits]:
    """Both sides are cut alike, or a word that they share would be two."""
    sentences = [(row.dialect, row.standard) for row in rows if not row.flaw]
    sides = [Counter(chain.from_iterable(pair[side] for pair in sentences)) for side in (0, 1)]
    words = Counter({token: count for token, count in (sides[0] + sides[1]).items() if is_word(token)})
    clitics = _marked_clitics(chain(sentences, (pair[::-1] for pair in sentences)), words)
    parts = _parts(words, clitics, _unmarked(words, sentences, standard))
    return _splits(sides[0], parts), _splits(sides[1], parts)


def _marked_in_text(words: Counter[str], standard: Language) -> set[_Clitic]:
    """With no translation, a clitic shows by stems that stand alone too. `g'macht` is `gmacht` or `gemacht`."""
    plain = {word_key(word) for word in words if not any(_marked_cuts(word))} | standard_of(standard).common.keys()
    votes: dict[_Clitic, dict[str, bool]] = defaultdict(dict)
    for token in words:
        for clitic, stem, is_before in _marked_cuts(token):
            is_whole = any(word_key(token).replace("'", vowel) in plain for vowel in _ELIDED)
            if is_whole or word_key(stem) in plain:
                votes[word_key(clitic), is_before][word_key(stem)] = not is_whole
    return _elected(votes, _CLEAR_MAJORITY)


def with_clitics_of(text: Sequence[Row], corpus: Corpus, standard: Language) -> tuple[Splits, Stemmer]:
    """The splits of the corpus's dialect side, and those of the words that only the untranslated `text` has."""
    sentences, known = [(row.dialect, row.standard) for row in corpus.rows if not row.flaw], corpus.splits[0].parts
    paired, tokens = (
        Counter(chain.from_iterable(d for d, _ in sentences)),
        Counter(chain.from_iterable(r.dialect for r in text)),
    )
    words = Counter({token: count for token, count in (tokens + paired).items() if is_word(token)})
    shown = (cut for parts in known.values() for cut in _marked_cuts("".join(parts)) if cut.clitic in parts)
    marked = _marked_in_text(words, standard) | {(word_key(cut.clitic), cut.is_before) for cut in shown}
    cut, decided = _unmarked(words, sentences, standard), set(map(word_key, paired))
    new = _splits(Counter({t: n for t, n in words.items() if word_key(t) not in decided}), _parts(words, marked, cut))
    return Splits({**known, **new.parts}), cut and remembered(lambda key: cut(key)[-1])
