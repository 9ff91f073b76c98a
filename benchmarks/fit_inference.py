"""Fit the network that scores inferred entries, and measure it on language pairs that it was not fitted on.

    python benchmarks/fit_inference.py [--write]

The dialect side of a bitext is read as untranslated text, and the hidden translations tell which guess was right. A
translator often chooses another word, so a guess that no link bears out is only less likely, and not wrong.
"""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from common import DATA, DIALECTS, bitext, respelt
from dialex.lexicon.corpus.bitext import texts_of
from dialex.lexicon.corpus.clitics import with_clitics_of
from dialex.lexicon.corpus.rows import tokenised_rows
from dialex.lexicon.inferring.network import Network
from dialex.lexicon.inferring.reading import Evidence
from dialex.lexicon.learning import learn
from dialex.lexicon.settings import Settings
from dialex.lexicon.widening import evidence_in
from dialex.progress import silent
from dialex.text.languages import Language, language
from dialex.text.normal import word_key
from dialex.text.tokens import words
from dialex.workspace.records import Pair
from dialex.workspace.unpaired import Page, Unpaired

TRANSLATED = sorted(path.stem for path in (DATA / "related/translations").glob("*.tsv"))
SPOKEN = "als_de", "sl-x-gos_sl"
FURTHER_TEXT = {"bar": "related/unpaired/bar_de.txt", "als": "text/als.txt"}
SEED_PAIRS, LINES_A_PAGE, MOST_PAIRS = 200, 30, 4000
STRAY_LINK, OTHER_FORM, OTHER_LOOK_ALIKE = 0.003, 0.15, 0.05
MOST_WITNESSES = 4  # A translator's habit makes any number of them.
HIDDEN, STEPS, DECAY = 16, 400, 3e-4


class Lesson(NamedTuple):
    """Of the words whose translations were hidden."""

    language: str
    clues: dict[str, np.ndarray]
    words: np.ndarray
    support: np.ndarray
    """By guess: how much likelier the links are if it is right than if none is, in nats."""
    weights: np.ndarray
    first_odds: np.ndarray


def read_as_text(pairs: Sequence[Pair], unpaired: Unpaired, languages: tuple[Language, Language]) -> Evidence:
    learnt, rows = (
        learn(tokenised_rows(pairs, languages), languages, Settings()),
        tokenised_rows(unpaired.sentences, languages),
    )
    (text,) = texts_of([[row.dialect for row in rows]], with_clitics_of(rows, learnt.corpus, languages[1]))
    return evidence_in(text, unpaired, learnt.candidates, 2, silent)


def partners_in(pairs: Sequence[Pair], languages: tuple[Language, Language]) -> dict[str, Counter[str]]:
    """What each dialect word is linked to, with an empty word for nothing."""
    seen = learn(tokenised_rows(pairs, languages), languages, Settings()).candidates.rivals.seen
    found: dict[str, Counter[str]] = defaultdict(Counter)
    for (word, partner), count in zip(seen.keys, np.bincount(seen.pairs, seen.corpus.weights[seen.rows]), strict=True):
        found[word][partner.replace(" ", "")] += count
    in_phrases = {part for word in found if " " in word for part in word.split()}
    for word, uses in seen.corpus.dialect.by_word(seen.corpus.uses[0]).items():
        if word in found or word not in in_phrases:
            found[word][""] = max(uses - found[word].total(), 0)
    return dict(found)


def support_of(evidence: Evidence, partners: dict[str, Counter[str]]) -> np.ndarray:
    """NaN for a word that has no hidden translation."""
    guesses, vocabulary = evidence.guesses, evidence.guesses.vocabulary
    pairs = [(word, partner) for word, found in partners.items() for partner in found]
    likeness = dict(zip(pairs, guesses.model.of_pairs(*zip(*pairs, strict=True)), strict=True))
    counts = np.full(
        (len(guesses.dialect), 4), np.nan
    )  # Links to the guess, another form, another look-alike, and all.
    for row in range(len(counts)):
        word, guess = guesses.key(row)
        if word in partners and word not in evidence.known.partners:
            forms = {vocabulary.standard.lemma(form) or form for form in (guess, guess.capitalize())}
            counts[row] = 0, 0, 0, partners[word].total()
            for partner, count in partners[word].items():
                if partner.casefold() == guess.casefold():
                    counts[row, 0] += count
                elif partner and forms & {vocabulary.standard.lemma(f) or f for f in (partner, partner.capitalize())}:
                    counts[row, 1] += count
                elif partner and likeness[word, partner] > max(guesses.ratios[row] - 3, 2):
                    counts[row, 2] += count
    same, form, alike, every = (counts * np.minimum(1, MOST_WITNESSES / counts[:, 3:])).T
    is_sure = (guesses.chances(evidence.first_odds()) > 0.98) & (guesses.ratios > 8) & ~np.isnan(same)
    borne_out = min(((same + form) / every)[is_sure].mean() if is_sure.sum() > 20 else 0.6, 0.95)
    by_links = same * np.log(borne_out * (1 - OTHER_FORM) / STRAY_LINK) + form * np.log(
        borne_out * OTHER_FORM / 3 / STRAY_LINK
    )
    return by_links + alike * np.log(OTHER_LOOK_ALIKE) + (every - same - form - alike) * np.log(1 - borne_out)


def lesson_of(name: str, evidence: Evidence, partners: dict[str, Counter[str]]) -> Lesson:
    support = support_of(evidence, partners)
    rows, words = ~np.isnan(support), evidence.guesses.dialect
    clues = {name: column[rows].astype(np.float32) for name, column in evidence.clues()}
    numbers, words = np.unique(words[rows], return_inverse=True)
    weights = np.sqrt(evidence.uses.weights[numbers].clip(max=400))
    return Lesson(
        name.partition("_")[0],
        clues,
        words,
        support[rows],
        weights * min(1, 4000 / weights.sum()),
        evidence.first_odds()[rows],
    )


def as_text(pairs: Sequence[Pair], with_pages: bool) -> Unpaired:
    """A page has the translations of its neighbours in the file, which is on the same subject, and not its own."""
    titles = [f"{n // LINES_A_PAGE} {n % 2}" * with_pages for n in range(len(pairs))]
    pages = defaultdict(set)
    for n, pair in enumerate(pairs * with_pages):
        pages[f"{n // LINES_A_PAGE} {1 - n % 2}"].update(map(word_key, words(pair.standard)))
    sentences = [Pair.of(pair.dialect, "", title) for pair, title in zip(pairs, titles, strict=True)]
    return Unpaired(sentences, [Page("", title, " ".join(sorted(found))) for title, found in pages.items()])


def readings() -> Iterator[tuple[str, Evidence, dict[str, Counter[str]]]]:
    """Each bitext twice: with no pairs at all, and with some pairs and linked pages."""
    spoken = ((name, respelt(name, "train")) for name in SPOKEN)
    for name, (texts, codes) in [*((name, bitext(name)) for name in (*TRANSLATED, *DIALECTS)), *spoken]:
        languages, pairs = (
            (language(codes[0]), language(codes[1])),
            [Pair.of(*t) for t in dict.fromkeys(texts)][:MOST_PAIRS],
        )
        lines = (DATA / FURTHER_TEXT[name]).read_text("utf-8").splitlines() if name in FURTHER_TEXT else []
        partners = partners_in(pairs, languages)
        yield (
            name,
            read_as_text([], as_text([*pairs, *(Pair.of(line, "") for line in lines)], False), languages),
            partners,
        )
        yield (
            name,
            read_as_text(pairs[:SEED_PAIRS], as_text(pairs[SEED_PAIRS:], name in TRANSLATED), languages),
            partners,
        )


def fitted(lessons: Sequence[Lesson], seed: int = 0) -> Network:
    names = list(lessons[0].clues)
    x = np.concatenate([np.column_stack([lesson.clues[name] for name in names]) for lesson in lessons])
    starts = np.cumsum([0, *(len(lesson.weights) for lesson in lessons)])
    words = torch.tensor(np.concatenate([lesson.words + start for lesson, start in zip(lessons, starts, strict=False)]))
    support, weights, first_odds = (
        torch.tensor(np.concatenate([lesson[n] for lesson in lessons]), dtype=torch.float32) for n in (3, 4, 5)
    )
    mean, spread = x.mean(0), x.std(0) + 1e-3
    z, _ = torch.tensor((x - mean) / spread), torch.manual_seed(seed)
    first, second = torch.nn.Linear(len(names), HIDDEN + 1), torch.nn.Linear(HIDDEN, 1, bias=False)
    optimiser = torch.optim.LBFGS(
        [*first.parameters(), *second.parameters()], max_iter=STEPS, history_size=30, line_search_fn="strong_wolfe"
    )

    def log_total(odds: torch.Tensor) -> torch.Tensor:
        return torch.ones(len(weights)).index_add(0, words, odds.clamp(max=70).exp()).log()

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        units = first(z)
        odds = first_odds + units[:, 0] + second(units[:, 1:].tanh())[:, 0]
        value = (weights * (log_total(odds) - log_total(odds + support))).sum() / weights.sum()
        value += DECAY * (first.weight.square().sum() + second.weight.square().sum())
        value.backward()
        return value

    optimiser.step(loss)
    slopes = first.weight.detach().numpy().astype(float) / spread
    intercepts, hidden = first.bias.detach().numpy() - slopes @ mean, second.weight.detach().numpy()[0].astype(float)
    return Network(
        dict(zip(names, slopes.T.round(4).tolist(), strict=True)),
        intercepts.round(4).tolist(),
        hidden.round(4).tolist(),
    )


def fit_of(network: Network, lesson: Lesson) -> float:
    """The log-likelihood of a word's links, beside that under "none of these"."""
    odds = lesson.first_odds + network.log_odds(lesson.clues.items())
    before, after = (np.log1p(np.bincount(lesson.words, np.exp(odds + more))) for more in (0, lesson.support))
    return float(np.average(after - before, weights=lesson.weights))
