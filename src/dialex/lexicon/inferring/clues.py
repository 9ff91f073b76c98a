"""What speaks for each guess, as named columns."""

from collections.abc import Sequence

import numpy as np

from dialex.lexicon.corpus.columns import (
    Column,
    couples,
    distinct,
    highest,
    members,
    places_in,
    sizes_of,
    totals,
)
from dialex.lexicon.corpus.text import Text
from dialex.lexicon.entries.clues import Clues, ending_association
from dialex.lexicon.inferring.company import by_company
from dialex.lexicon.inferring.guesses import Guesses
from dialex.lexicon.inferring.uses import Uses
from dialex.text.languages import language
from dialex.text.standard import CAPITAL, IN_DICTIONARY, LEMMA, SMALL, standard_of
from dialex.workspace.unpaired import Page

_OF_THE_PAGE = 0.3  # The share of a page's words that are drawn from the linked one.
_LINGUA_FRANCA = "en"


def foreignness(guesses: Guesses) -> Column:
    """By word, in nats: how much commoner it is in English than in the standard."""
    abroad, shares = standard_of(language(_LINGUA_FRANCA)).common, guesses.log_shares[guesses.is_itself]
    return np.asarray(np.log1p([abroad.get(word, 0.0) for word in guesses.written] / np.exp(shares).clip(3e-7)))


def _of_words(uses: Uses, guesses: Guesses, chances: Column) -> Clues:
    """By word."""
    own, size = np.flatnonzero(guesses.is_itself), len(uses.written)
    vocabulary, lengths, heads = guesses.vocabulary, sizes_of(uses.written), guesses.heads[own]
    yield "uses", np.log(uses.weights + 0.5)
    yield "length", np.log(lengths)
    yield "capitalised", uses.capitalised
    yield "hyphenated", np.array(["-" in word for word in uses.written])
    yield "strangeness", np.add.reduceat(np.log(guesses.spelt.surprise[1:]), guesses.spelt.edges[:-1]) / (lengths + 1)
    yield "standard_too", guesses.is_known[own] * (guesses.log_shares[own] + 20)
    yield "listed_too", vocabulary.standings[heads] >= IN_DICTIONARY
    yield "listed_with_capital", vocabulary.cases[heads] == CAPITAL
    foreign = foreignness(guesses)
    yield "foreign", foreign
    changed = np.bincount(guesses.dialect, chances * ~guesses.is_itself)
    yield "changed", changed
    yield "unchanged", chances[own]
    words, beside = uses.by_token[uses.sample], {n: uses.text.neighbours(uses.sample, n) for n in (-2, -1, 1, 2)}
    near = np.append(uses.by_token, -1)[np.concatenate(list(beside.values()))]
    owners, near = np.tile(words, len(beside))[near >= 0], near[near >= 0]
    for name, values in ("changed", changed), ("unchanged", chances[own]), ("foreign", np.minimum(foreign, 4)):
        above_usual = np.bincount(owners, values[near] - np.average(values, weights=uses.weights), size)
        yield f"{name}_around", above_usual / (np.bincount(owners, minlength=size) + 1)
    has_capital = np.append(uses.text.capitals & (uses.text.positions > 0), False)
    for name, step in ("after_capital", -1), ("before_capital", 1):
        yield name, np.bincount(words, has_capital[beside[step]]) / np.bincount(words)
    is_common = guesses.is_known[own] & (guesses.log_shares[own] > -13)
    yield "text_is_near", np.full(size, np.average(is_common, weights=np.sqrt(uses.weights)))
    yield "capital_nouns", np.full(size, vocabulary.standard.language.capital_nouns)


def _by_spelling(guesses: Guesses, chances: Column) -> Clues:
    dialect, ratios = guesses.dialect, guesses.ratios
    lengths = sizes_of(guesses.written)[dialect]
    cost = ratios[guesses.is_itself][dialect] - ratios
    yield "likeness", ratios
    yield "cost", cost
    yield "cost_a_letter", cost / (lengths + 1)
    yield "longer", np.clip(sizes_of(guesses.words)[guesses.standard] - lengths, -4, 4)
    hyphens = [np.array([word.count("-") for word in side]) for side in (guesses.written, guesses.words)]
    yield "lost_hyphen", hyphens[0][dialect] > hyphens[1][guesses.standard]
    yield "behind", guesses.first_odds - highest(dialect, guesses.first_odds, len(guesses.written), -np.inf)[dialect]
    yield "first_chance", np.log(chances + 1e-6)
    yield "lemma_chance", totals(distinct(dialect, guesses.families)[2], chances)
    yield from ending_association((guesses.written, guesses.words), (dialect, guesses.standard), chances)


def _by_vocabulary(uses: Uses, guesses: Guesses, chances: Column) -> Clues:
    vocabulary, heads, dialect, is_coined = guesses.vocabulary, guesses.heads, guesses.dialect, guesses.firsts >= 0
    shares, cases = np.maximum(guesses.log_shares, -28), vocabulary.cases[heads]
    yield "itself", guesses.is_itself
    yield "known", guesses.is_known
    yield "compound", is_coined
    yield "common", shares
    yield "lemma_common", np.log(totals(vocabulary.families, np.exp(vocabulary.log_shares)))[heads]
    yield "as_first", guesses.as_first
    yield "as_last", is_coined * vocabulary.as_last[heads]
    yield "listed", vocabulary.standings[heads] >= IN_DICTIONARY
    yield "lemma", vocabulary.standings[heads] == LEMMA
    yield "case", (case := (cases == CAPITAL) * 1.0 - (cases == SMALL))
    yield "same_case", case * uses.capitalised[dialect]
    yield "own_lemma", ~guesses.is_itself & (guesses.families == guesses.families[guesses.is_itself][dialect])
    is_listed = (vocabulary.standings[heads] >= IN_DICTIONARY) & guesses.is_known
    yield "listed_as_it_is", is_listed[guesses.is_itself][dialect] * np.where(guesses.is_itself, 1, -1)
    expected, claimed = np.exp(shares) * uses.weights.sum(), chances * uses.weights[dialect]
    yield "overused", guesses.overuse
    left = np.maximum(expected - totals(guesses.standard, claimed) + claimed, expected / 10)
    yield "unfilled", np.log((left + 3) / (uses.weights[dialect] + 3))
    yield "misfit", np.abs(np.log((left + 3) / (uses.weights[dialect] + 3)))
    yield "spelt_otherwise", np.log((totals(guesses.standard, claimed) - claimed + 0.5) / (expected + 0.5))
    # Other spellings and forms show what the text is about.
    by_word = totals(distinct(dialect, guesses.families)[2], chances)
    yield "lemma_elsewhere", np.log1p(np.maximum(totals(guesses.families, chances) - by_word, 0))
    by_word = totals(distinct(dialect, heads + 1)[2], chances)
    yield "head_elsewhere", is_coined * np.log1p(np.maximum(totals(heads + 1, chances) - by_word, 0))


def _by_pages(uses: Uses, guesses: Guesses, pages: Sequence[Page]) -> Clues:
    """How much likelier the linked pages of a word's sentences make the guess."""
    numbers = {page[:2]: number for number, page in enumerate(pages)}
    of_sentence = np.array([numbers.get((one.source, one.dialect_title), -1) for one in uses.sentences], np.int64)
    tokens = uses.sample[of_sentence[uses.text.sentences[uses.sample]] >= 0]
    words, linked, _ = distinct(uses.by_token[tokens], of_sentence[uses.text.sentences[tokens]])
    rows, at = members(words, guesses.dialect)
    known = {word: number for number, word in enumerate(guesses.words)}
    held = [np.array([known[word] for word in page.words.split() if word in known], np.int64) for page in pages]
    owners, standing = np.repeat(np.arange(len(pages)), sizes_of(held)), np.concatenate([rows[:0], *held])
    family = np.full(len(known), guesses.families.max() + 1)
    family[guesses.standard] = guesses.families
    sizes = np.array([page.words.count(" ") + 100 for page in pages])[linked[at]]
    gain = np.log1p(_OF_THE_PAGE / (sizes * np.exp(guesses.log_shares[rows]).clip(1e-8)))
    divisor = np.maximum(np.bincount(rows, minlength=len(guesses.dialect)), 1) ** 0.75
    sought = {"on_page": (standing, guesses.standard), "lemma_on_page": (family[standing], guesses.families)}
    for name, (there, asked) in sought.items():
        is_there = places_in(np.sort(couples(owners, there)), couples(linked[at], asked[rows])) >= 0
        yield name, (found := np.bincount(rows, gain * is_there, len(asked)) / divisor)
    yield "itself_on_page", found[guesses.is_itself][guesses.dialect]


def clues_of(uses: Uses, guesses: Guesses, chances: Column, standard: Text, pages: Sequence[Page]) -> Clues:
    """`standard` is that side of the pairs. `chances` are the first, or the known ones."""
    yield from ((name, column[guesses.dialect]) for name, column in _of_words(uses, guesses, chances))
    yield from _by_spelling(guesses, chances)
    yield from _by_vocabulary(uses, guesses, chances)
    yield from by_company(uses, guesses, chances, standard)
    yield from _by_pages(uses, guesses, pages)
