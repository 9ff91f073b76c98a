"""What speaks for each guess, as named columns."""

from collections.abc import Sequence

import numpy as np

from dialex.lexicon.corpus.columns import (
    Column,
    couples,
    distinct,
    highest,
    members,
    numbered,
    places_in,
    sizes_of,
    totals,
)
from dialex.lexicon.entries.casing import inside_sentences
from dialex.lexicon.entries.clues import Clues, ending_association
from dialex.lexicon.inferring.guesses import Guesses
from dialex.lexicon.inferring.uses import Uses
from dialex.text.languages import language
from dialex.text.standard import CAPITAL, LEMMA, LISTED, SMALL, standard_of
from dialex.workspace.unpaired import Page

_FRAMING_WORDS = 200  # The commonest tokens are neighbours in their own right, and the others by their last letter.
_CLOSED_CLASS = -7.5  # The log share from which a standard word keeps its own company.
_USUAL_COMPANY = 20.0  # How many neighbours the whole text's count for, beside those of a class.
_OF_THE_PAGE = 0.3  # The share of a page's words that are drawn from the linked one.
_LINGUA_FRANCA = "en"


def foreignness(guesses: Guesses) -> Column:
    """By word, in nats: how much commoner it is in English than in the standard."""
    abroad, shares = standard_of(language(_LINGUA_FRANCA)).common, guesses.log_shares[guesses.is_itself]
    return np.asarray(np.log1p([abroad.get(word, 0.0) for word in guesses.written] / np.exp(shares).clip(3e-7)))


def overuse(uses: Uses, guesses: Guesses) -> Column:
    """In nats: how much oftener the word is used than the guess would be in such a text."""
    return np.asarray(
        np.log((uses.weights[guesses.dialect] + 0.5) / (np.exp(guesses.log_shares) * uses.weights.sum() + 1))
    )


def _of_words(uses: Uses, guesses: Guesses, chances: Column) -> Clues:
    """By word."""
    own, size = np.flatnonzero(guesses.is_itself), len(uses.written)
    vocabulary, lengths, heads = guesses.vocabulary, sizes_of(uses.written), guesses.heads[own]
    yield "uses", np.log(uses.weights + 0.5)
    yield "length", np.log(lengths)
    yield "capitalised", (2 * uses.capitals - uses.inside) / (uses.inside + 0.3)
    yield "hyphenated", np.array(["-" in word for word in uses.written])
    yield "strangeness", np.add.reduceat(np.log(guesses.spelt.surprise[1:]), guesses.spelt.edges[:-1]) / (lengths + 1)
    yield "standard_too", guesses.is_known[own] * (guesses.log_shares[own] + 20)
    yield "listed_too", vocabulary.standings[heads] >= LISTED
    yield "listed_with_capital", vocabulary.cases[heads] == CAPITAL
    foreign = foreignness(guesses)
    yield "foreign", foreign
    changed = np.bincount(guesses.dialect, chances * ~guesses.is_itself)
    yield "changed", changed
    yield "unchanged", chances[own]
    words = uses.by_token[uses.sample]
    for name, values in ("changed", changed), ("unchanged", chances[own]), ("foreign", np.minimum(foreign, 4)):
        near = np.concatenate([np.append(uses.by_token, -1)[uses.neighbours(step)] for step in (-2, -1, 1, 2)])
        mean, owners = np.average(values, weights=uses.weights), np.tile(words, 4)[near >= 0]
        near = near[near >= 0]
        yield (
            f"{name}_around",
            np.bincount(owners, values[near] - mean, size) / (np.bincount(owners, minlength=size) + 1),
        )
    has_capital = np.append(uses.text.capitals & (uses.text.positions > 0), False)
    for name, step in ("after_capital", -1), ("before_capital", 1):
        yield name, np.bincount(words, has_capital[uses.neighbours(step)]) / np.bincount(words)
    is_common = guesses.is_known[own] & (guesses.log_shares[own] > -13)
    yield "text_is_near", np.full(size, np.average(is_common, weights=np.sqrt(uses.weights)))
    yield "capital_nouns", np.full(size, vocabulary.standard.language.capital_nouns)


def _by_spelling(guesses: Guesses, chances: Column) -> Clues:
    dialect, ratios = guesses.dialect, guesses.ratios
    lengths = sizes_of(guesses.written)[dialect]
    whole = guesses.model.log_ratios(guesses.spelt, guesses.meant, dialect, guesses.standard, whole=True)
    cost = ratios[guesses.is_itself][dialect] - ratios
    yield "likeness", ratios
    yield "other_affix", np.minimum(ratios - whole, 8)
    yield "cost", cost
    yield "cost_a_letter", cost / (lengths + 1)
    yield "longer", np.clip(sizes_of(guesses.words)[guesses.standard] - lengths, -4, 4)
    yield "behind", guesses.worth - highest(dialect, guesses.worth, len(guesses.written), -np.inf)[dialect]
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
    yield "listed", vocabulary.standings[heads] >= LISTED
    yield "lemma", vocabulary.standings[heads] == LEMMA
    yield "case", (cases == CAPITAL) * 1.0 - (cases == SMALL)
    yield (
        "same_case",
        ((cases == CAPITAL) * 1.0 - (cases == SMALL))
        * ((2 * uses.capitals - uses.inside) / (uses.inside + 0.3))[dialect],
    )
    yield "own_lemma", ~guesses.is_itself & (guesses.families == guesses.families[guesses.is_itself][dialect])
    expected, claimed = np.exp(shares) * uses.weights.sum(), chances * uses.weights[dialect]
    yield "overused", overuse(uses, guesses)
    left = np.maximum(expected - totals(guesses.standard, claimed) + claimed, expected / 10)
    yield "unfilled", np.log((left + 3) / (uses.weights[dialect] + 3))
    yield "misfit", np.abs(np.log((left + 3) / (uses.weights[dialect] + 3)))
    yield "spelt_otherwise", np.log((totals(guesses.standard, claimed) - claimed + 0.5) / (expected + 0.5))
    # Other spellings and forms show what the text is about.
    by_word = totals(distinct(dialect, guesses.families)[2], chances)
    yield "lemma_elsewhere", np.log1p(np.maximum(totals(guesses.families, chances) - by_word, 0))
    yield (
        "head_elsewhere",
        is_coined * np.log1p(totals(heads + 1, chances) - totals(distinct(dialect, heads + 1)[2], chances)),
    )


def _by_company(uses: Uses, guesses: Guesses, chances: Column) -> Clues:
    """How well a word's neighbours suit the guess, by those of the other words that are read as words like it."""
    from scipy.sparse import csr_array

    text, vocabulary, heads = uses.text, guesses.vocabulary, guesses.heads
    framing = set(np.argsort(-text.counts, kind="stable")[:_FRAMING_WORDS].tolist())
    symbols = numbered([word if n in framing else " " + word[-1] for n, word in enumerate(text.words)])[1]
    by_token = np.append(2 * symbols[text.tokens] + text.capitals + 1, 0)
    endings = numbered([word[-2:] for word in guesses.words])[1][guesses.standard]
    kinds = np.where(
        guesses.log_shares > _CLOSED_CLASS,
        -1 - heads,
        endings * 12 + vocabulary.cases[heads] * 3 + vocabulary.standings[heads],
    )
    classes = np.unique(kinds, return_inverse=True)[1]
    own = totals(distinct(guesses.dialect, classes)[2], chances)
    around = {"left_company": by_token[uses.neighbours(-1)], "right_company": by_token[uses.neighbours(1)]}
    around["usual_case"] = (inside_sentences(text) * (1 + text.capitals))[uses.sample]
    around["usual_ending"] = numbered([word[-2:] for word in uses.written])[1][uses.by_token[uses.sample]]
    for name, seen in around.items():
        words, beside, groups = distinct(uses.by_token[uses.sample], seen)
        times = np.sqrt(np.bincount(groups)) if name != "usual_ending" else np.ones(len(words))
        met = (csr_array((chances, (classes, guesses.dialect))) @ csr_array((times, (words, beside)))).toarray()
        usual, sizes = np.bincount(beside, times) / times.sum(), np.bincount(words, times)[guesses.dialect]
        rows, at = members(words, guesses.dialect)
        others = np.maximum(met[classes[rows], beside[at]] - own[rows] * times[at], 0) / usual[beside[at]]
        fit = np.log((others + _USUAL_COMPANY) / (met.sum(1)[classes] - own * sizes + _USUAL_COMPANY)[rows])
        yield name, np.bincount(rows, fit * times[at]) / np.sqrt(sizes)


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
    for name, there, asked in (
        ("on_page", standing, guesses.standard),
        ("lemma_on_page", family[standing], guesses.families),
    ):
        is_there = places_in(np.sort(couples(owners, there)), couples(linked[at], asked[rows])) >= 0
        found = (
            np.bincount(rows, gain * is_there, len(asked))
            / np.maximum(np.bincount(rows, minlength=len(asked)), 1) ** 0.75
        )
        yield name, found
    yield "itself_on_page", found[guesses.is_itself][guesses.dialect]


def clues_of(uses: Uses, guesses: Guesses, chances: Column, pages: Sequence[Page]) -> Clues:
    """`chances` are the first, or the known ones."""
    yield from ((name, column[guesses.dialect]) for name, column in _of_words(uses, guesses, chances))
    yield from _by_spelling(guesses, chances)
    yield from _by_vocabulary(uses, guesses, chances)
    yield from _by_company(uses, guesses, chances)
    yield from _by_pages(uses, guesses, pages)
