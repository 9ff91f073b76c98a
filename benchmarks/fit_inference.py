"""Fit the network that scores inferred entries. It takes about six minutes.

    python benchmarks/fit_inference.py [--write]

The dialect side of a bitext is read as untranslated text, and the hidden translations tell which guess was right. A
translator often chooses another word, so a guess that no link bears out is only less likely, and not wrong. The labels
in labels/inferred.tsv add what links can't show. The four dialects with people's word lists are left out.
"""

import argparse
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from scipy.special import logit

from common import DATA, INFERRED_LABELS, bitext, is_for_fitting, logistic_fit, real_text, respelt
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
from dialex.workspace.unpaired import Page, Unpaired, unpaired_in
from dictionaries import WITH_DICTIONARY

TRANSLATED = sorted({path.stem for path in (DATA / "related/translations").glob("*.tsv")} - {*WITH_DICTIONARY})
SPOKEN = "als_de", "sl-x-gos_sl"
SEED_PAIRS, LINES_A_PAGE, MOST_PAIRS = 200, 30, 4000
# The chances of a link to a wrong guess, to another form of a right one, and to another look-alike than the right one.
STRAY_LINK, OTHER_FORM, OTHER_LOOK_ALIKE = 0.003, 0.15, 0.05
MOST_WITNESSES = 4  # A translator's habit makes any number of them.
BY_LABEL = {"yes": (6.0, 3.0), "loose": (3.0, 6.0), "no": (-6.0, -6.0)}  # Nats for the guess, and for its other forms.
TEXT_WEIGHT, LABEL_WEIGHT, MOST_WORDS = 4000, 20.0, 2500
HIDDEN, STEPS, DECAY = 16, 200, 2e-3
Languages = tuple[Language, Language]
Partners = dict[str, Counter[str]]


class Lesson(NamedTuple):
    clues: dict[str, np.ndarray]
    words: np.ndarray
    support: np.ndarray
    """By guess: how much likelier the links or the label are if it is right than if none is, in nats."""
    first_odds: np.ndarray
    weights: np.ndarray
    """By word."""


def read_as_text(pairs: Sequence[Pair], unpaired: Unpaired, languages: Languages) -> Evidence:
    linked = learn(tokenised_rows(pairs, languages), languages, Settings()).candidates
    return evidence_in(linked, unpaired, tokenised_rows(unpaired.sentences, languages), 2, silent)[0]


def partners_in(pairs: Sequence[Pair], languages: Languages) -> Partners:
    """What each dialect word is linked to, with an empty word for nothing."""
    seen = learn(tokenised_rows(pairs, languages), languages, Settings()).candidates.rivals.seen
    found: Partners = defaultdict(Counter)
    for (word, partner), count in zip(seen.keys, np.bincount(seen.pairs, seen.corpus.weights[seen.rows]), strict=True):
        found[word][partner.replace(" ", "")] += count
    in_phrases = {part for word in found if " " in word for part in word.split()}
    for word, uses in seen.corpus.dialect.by_word(seen.corpus.uses[0]).items():
        if word in found or word not in in_phrases:
            found[word][""] = max(uses - found[word].total(), 0)
    return dict(found)


def link_counts(evidence: Evidence, partners: Partners) -> np.ndarray:
    """By guess, its word's links to it, to another form, to another look-alike, and in all. NaN if none is hidden."""
    guesses, lemma = evidence.guesses, evidence.guesses.vocabulary.standard.lemma
    pairs = [(word, partner) for word, found in partners.items() for partner in found if partner]
    likeness = dict(zip(pairs, guesses.model.of_pairs(*zip(*pairs, strict=True)), strict=True))
    counts = np.full((len(guesses.dialect), 4), np.nan)

    def lemmas(key: str) -> set[str]:
        return {lemma(form) or form for form in (key, key.capitalize())}

    for row, (word, guess) in enumerate(map(guesses.key, range(len(counts)))):
        if word in partners and word not in evidence.known.partners:
            counts[row] = 0, 0, 0, partners[word].total()
            for partner in filter(None, partners[word]):
                is_alike = likeness[word, partner] > max(guesses.ratios[row] - 3, 2)
                signs = [partner.casefold() == guess.casefold(), bool(lemmas(guess) & lemmas(partner)), is_alike]
                counts[row, np.argmax(signs)] += partners[word][partner] * any(signs)
    return counts


def by_links(evidence: Evidence, partners: Partners) -> np.ndarray:
    guesses, counts = evidence.guesses, link_counts(evidence, partners)
    same, form, alike, every = (counts * np.minimum(1, MOST_WITNESSES / counts[:, 3:])).T
    is_sure = (guesses.chances(guesses.first_odds) > 0.98) & (guesses.ratios > 8) & ~np.isnan(same)
    borne_out = min(((same + form) / every)[is_sure].mean() if is_sure.sum() > 20 else 0.6, 0.95)
    ratios = borne_out * (1 - OTHER_FORM) / STRAY_LINK, borne_out * OTHER_FORM / 3 / STRAY_LINK, OTHER_LOOK_ALIKE
    return np.log([*ratios, 1 - borne_out]) @ [same, form, alike, every - same - form - alike]


def by_labels(name: str, evidence: Evidence) -> np.ndarray:
    guesses = evidence.guesses
    support, starts = np.full(len(guesses.dialect), np.nan), np.flatnonzero(np.append(guesses.is_itself, True))
    for (text, word, guess), label in INFERRED_LABELS.items():
        number = evidence.uses.numbers.get(word)
        if text == name and number is not None and is_for_fitting(word) and word not in evidence.known.readings:
            rows = np.arange(starts[number], starts[number + 1])
            if (is_guess := np.array([guesses.key(row)[1] == guess for row in rows])).any():
                is_form = (guesses.families[rows] == guesses.families[rows[is_guess]]) & ~guesses.is_itself[rows]
                support[rows] = np.nan_to_num(support[rows]) + np.select([is_guess, is_form], BY_LABEL[label])
    return support


def lesson_of(evidence: Evidence, support: np.ndarray, weight: float | None = None) -> Lesson:
    """Without a `weight` for each word, frequent ones count more, and a sample stands for the rare ones."""
    guesses = evidence.guesses
    weights = np.sqrt(evidence.uses.weights.clip(max=400)) * ~np.isnan(support[guesses.is_itself])
    weights = weights * min(1, TEXT_WEIGHT / weights.sum()) if weight is None else weight * (weights > 0)
    chances = np.minimum(1, weights * MOST_WORDS / max(weights.sum(), 1))
    is_drawn = np.random.default_rng(0).random(len(chances)) < chances
    rows = is_drawn[guesses.dialect]
    clues = {name: column[rows].astype(np.float32) for name, column in evidence.clues()}
    numbers = (np.cumsum(is_drawn) - 1)[guesses.dialect[rows]]
    return Lesson(clues, numbers, support[rows], guesses.first_odds[rows], weights[is_drawn] / chances[is_drawn])


def as_text(pairs: Sequence[Pair], with_pages: bool) -> Unpaired:
    """A page has the translations of its neighbours in the file, which is on the same subject, and not its own."""
    titles = [f"{n // LINES_A_PAGE} {n % 2}" * with_pages for n in range(len(pairs))]
    pages = defaultdict(set)
    for n, pair in enumerate(pairs if with_pages else ()):
        pages[f"{n // LINES_A_PAGE} {1 - n % 2}"].update(map(word_key, words(pair.standard)))
    sentences = [Pair.of(pair.dialect, "", title) for pair, title in zip(pairs, titles, strict=True)]
    return Unpaired(sentences, [Page("", title, " ".join(sorted(found))) for title, found in pages.items()])


def lessons(real: dict[str, Evidence]) -> Iterator[Lesson]:
    """Each bitext is read twice: with no pairs at all, and with some pairs and linked pages."""
    spoken = (("spoken", respelt(name, "train")) for name in SPOKEN)
    for name, (texts, codes) in [*((name, bitext(name)) for name in (*TRANSLATED, "als")), *spoken]:
        languages = language(codes[0]), language(codes[1])
        pairs = [Pair.of(*pair) for pair in dict.fromkeys(texts)][:MOST_PAIRS]
        partners = partners_in(pairs, languages)
        for seeds in 0, SEED_PAIRS:
            evidence = read_as_text(pairs[:seeds], as_text(pairs[seeds:], seeds > 0 and name in TRANSLATED), languages)
            yield lesson_of(evidence, by_links(evidence, partners))
            yield lesson_of(evidence, by_labels(name, evidence), LABEL_WEIGHT / 2)
    yield from (lesson_of(evidence, by_labels(name, evidence), LABEL_WEIGHT) for name, evidence in real.items())


def read_real(name: str) -> Evidence:
    with tempfile.TemporaryDirectory() as scratch:
        found = real_text(name, Path(scratch), infer=False)
        unpaired = unpaired_in(found, found.sources, found.pairs(), {})
        return read_as_text(found.pairs(), unpaired, (found.dialect, found.standard))


def calibrated(network: Network, real: dict[str, Evidence]) -> Network:
    """To the labels of real text alone. Another form of the right lemma counts as right."""
    rows = []
    for name, evidence in real.items():
        readings = evidence.readings(network)
        for row, key in enumerate(map(evidence.guesses.key, range(len(readings.chances)))):
            if (label := INFERRED_LABELS.get((name, *key))) and is_for_fitting(key[0]):
                rows.append((logit(np.clip(readings.of_lemma[row], 1e-3, 1 - 1e-3)), label != "no"))
    odds, right = np.array(rows).T
    shift, (slope,) = logistic_fit(odds[:, None], right, 0.0)
    return network._replace(calibration=[slope, shift])


def fitted(lessons: Sequence[Lesson]) -> Network:
    names, starts = list(lessons[0].clues), np.cumsum([0, *(len(lesson.weights) for lesson in lessons)])
    x = np.concatenate([np.column_stack([lesson.clues[name] for name in names]) for lesson in lessons])
    owners = torch.tensor(np.concatenate([one.words + start for one, start in zip(lessons, starts, strict=False)]))
    support, first_odds, weights = (
        torch.tensor(np.concatenate([one[n] for one in lessons])).float() for n in (2, 3, 4)
    )
    mean, spread = x.mean(0), x.std(0) + 1e-3
    scaled = torch.tensor((x - mean) / spread)
    torch.manual_seed(0)
    first, second = torch.nn.Linear(len(names), HIDDEN + 1), torch.nn.Linear(HIDDEN, 1, bias=False)
    parameters = [*first.parameters(), *second.parameters()]
    optimiser = torch.optim.LBFGS(parameters, max_iter=STEPS, history_size=30, line_search_fn="strong_wolfe")

    def log_total(odds: torch.Tensor) -> torch.Tensor:
        return torch.ones(len(weights)).index_add(0, owners, odds.clamp(max=70).exp()).log()

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        units = first(scaled)
        odds = first_odds + units[:, 0] + second(units[:, 1:].tanh())[:, 0]
        value = (weights * (log_total(odds) - log_total(odds + support))).sum() / weights.sum()
        value += DECAY * (first.weight.square().sum() + second.weight.square().sum())
        value.backward()
        return value

    optimiser.step(loss)
    slopes, intercepts, hidden = (parameter.detach().double().numpy() for parameter in parameters)
    clues = dict(zip(names, (slopes / spread).T.round(4).tolist(), strict=True))
    return Network(clues, (intercepts - slopes / spread @ mean).round(4).tolist(), hidden[0].round(4).tolist(), [1, 0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--write", action="store_true", help="replace the weights that dialex ships")
    write, real = parser.parse_args().write, {name: read_real(name) for name in ("alsatian", "arabic")}
    clues, *rest = (network := calibrated(fitted(list(lessons(real))), real))
    lines = ",\n".join(f'  "{name}": {weights}' for name, weights in clues.items())
    others = ",\n".join(f' "{name}": {values}' for name, values in zip(network._fields[1:], rest, strict=True))
    text = f'{{\n "clues": {{\n{lines}\n }},\n{others}\n}}\n'
    if write:
        (Path(__file__).parents[1] / "src/dialex/lexicon/inferring/weights.json").write_text(text, encoding="utf-8")
    print(text)


if __name__ == "__main__":
    main()
