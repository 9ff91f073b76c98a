"""What each word of a text may be in the standard: by the lexicon, and by its spelling."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, pairwise
from typing import TypeAlias

import numpy as np

from dialex.grouping import grouped
from dialex.lexicon.corpus.bitext import stored_corpus, texts_of
from dialex.lexicon.corpus.clitics import with_clitics_of
from dialex.lexicon.corpus.rows import Row
from dialex.lexicon.corpus.splits import Splits
from dialex.lexicon.inferring.network import shipped_network
from dialex.lexicon.inferring.reading import Known, evidence_for
from dialex.lexicon.inferring.uses import Uses
from dialex.lexicon.querying.words import same_readings
from dialex.progress import Progress
from dialex.tagging.tags import Token
from dialex.text.normal import word_form, word_key
from dialex.text.similarity import outline
from dialex.text.standard import CAPITAL, Standard, standard_of
from dialex.text.tokens import is_word
from dialex.workspace.folder import Workspace
from dialex.workspace.names import REJECTED
from dialex.workspace.records import INFERRED, LISTED, Entry, Pair

Chances: TypeAlias = dict[str, dict[str, float]]
"""By the keys of a dialect word and of a standard one."""

_SURE, _POSSIBLE, _NEGLIGIBLE, _MOST_READINGS = 0.8, 0.3, 0.002, 8
_OF_THE_SPELLING, _OF_A_PERSON = 2, 20  # Weights, where one link has 1.
_INDIRECT = 0.1  # What a reading counts for that tells less of the word's class: a translation, or a mere guess.


def _weight(entry: Entry) -> float:
    if entry.status or entry.evidence == LISTED:
        return _OF_A_PERSON
    is_guess = entry.is_same and (entry.evidence == INFERRED or len(entry.dialect) == 1)  # `I` may be a numeral.
    is_indirect = is_guess or entry.kind == "paraphrase" or not entry.looks_alike
    return math.sqrt(max(entry.weight, _POSSIBLE)) * entry.score * (_INDIRECT if is_indirect else 1)


def _by_spelling(
    rows: Sequence[Row], entries: Iterable[Entry], workspace: Workspace, progress: Progress
) -> tuple[Chances, Splits]:
    corpus = stored_corpus(workspace)
    splits, stem_of = with_clitics_of(rows, corpus, workspace.standard)
    (text,) = texts_of([[row.dialect for row in rows]], [splits])
    counts = Counter(corpus.standard.by_word(corpus.uses[1]))
    if not text.are_words.any() or not (counts or standard_of(workspace.standard).has_words):
        return {}, splits
    sure = (e for e in entries if e.score > _SURE and e.looks_alike and e.kind != "paraphrase" and e.standard[1:])
    known = Known(dict(entry.key for entry in sorted(sure, key=_weight)), {}, counts, corpus.standard)
    uses = Uses([Pair("", "", "", pattern=row.pattern) for row in rows], text, [0] * len(rows))
    evidence = evidence_for(uses, known, (), workspace.standard, stem_of, 1, progress)
    chances, found = evidence.readings(shipped_network()).chances, defaultdict[str, dict[str, float]](dict)
    for row in np.flatnonzero(chances > _NEGLIGIBLE).tolist():
        word, reading = evidence.guesses.key(row)
        is_no_word = word == reading and not (word[1:] and evidence.guesses.vocabulary.standard.is_known(word))
        found[word][reading] = float(chances[row]) * (_INDIRECT if is_no_word else 1)
    return found, splits


def readings_in(sentences: Sequence[Sequence[str]], workspace: Workspace, progress: Progress) -> tuple[Chances, Splits]:
    """With the clitics. What a word's chances lack is that of none. A reading that a person turned down has none."""
    entries = [e for e in (*workspace.entries(), *same_readings(workspace)) if " " not in e.dialect + e.standard]
    rejected = workspace.entries(REJECTED)
    refused = {entry.key for entry in rejected if entry.status}
    weak = [entry for entry in rejected if entry.evidence == INFERRED and entry.score > _POSSIBLE and not entry.status]
    # Writers differ in accents, doubled letters and apostrophes.
    known = grouped((*entries, *weak), lambda entry: outline(entry.key[0]))
    rows = [Row("", " ".join(tokens), "", tuple(tokens), ()) for tokens in sentences]
    (guessed, splits), found = _by_spelling(rows, entries, workspace, progress), Chances()
    for word in {key for token in set(chain(*sentences)) for key in splits.keys_in(token)}:
        weights, alike = defaultdict[str, float](float), known.get(outline(word), [])
        others = sum(_weight(entry) for entry in alike if entry.key[0] != word)
        for entry in alike:  # Its other spellings have one link's weight between them.
            weights[entry.key[1]] += _weight(entry) / (1 if entry.key[0] == word else max(others, 1))
        total = sum(weights.values()) + _OF_THE_SPELLING
        for reading, chance in guessed.get(word, {}).items():
            weights[reading] += _OF_THE_SPELLING * chance
        ranked = sorted((one for one in weights if (word, one) not in refused), key=lambda one: (-weights[one], one))
        found[word] = {reading: weights[reading] / total for reading in ranked[:_MOST_READINGS]}
    return found, splits


def _may_be_symbol(written: str, before: str) -> bool:
    """As a unit, a numeral or a label: `5 m`, `Band I`. Elsewhere a lone letter is a word, such as `i` for `ich`."""
    return before[-1:].isdigit() or (written.isupper() and before[:1].isupper())


def in_context(tokens: Sequence[Token], standard: Standard) -> Iterator[Token]:
    """A tagger would make much of a letter's small chance to stand for itself, since that fits any place."""
    for before, token in pairwise([Token(""), *tokens]):
        key = word_key(token.written)
        if len(key) == 1 and key not in standard.function_words and not _may_be_symbol(token.written, before.written):
            others = [one for one in token.readings if word_key(one[0]).strip(key)]  # Nor is it `ii`.
            whole, rest = (sum(chance for _, chance in some) for some in (token.readings, others))
            if rest:
                token = token._replace(readings=tuple((word, chance * whole / rest) for word, chance in others))
        yield token


def token_of(written: str, chances: Mapping[str, Mapping[str, float]], standard: Standard) -> Token:
    """Its readings are in its own case, but a noun gets the capital that the dialect may not write."""
    form = word_form(written) or written
    if not is_word(form):
        return Token.of(form)

    def cased(reading: str) -> str:
        if reading == word_key(form) and not form.islower():
            return form
        return reading.capitalize() if form[0].isupper() or standard.case(reading) == CAPITAL else reading

    return Token(form, tuple((cased(reading), chance) for reading, chance in chances[word_key(written)].items()))


def chance_of(lemma: str, token: Token, standard: Standard) -> float:
    """That the token is one of its forms."""
    key, readings = word_key(lemma), ((word_key(reading), chance) for reading, chance in token.readings)
    return sum(chance for form, chance in readings if form.startswith(key) or key in standard.lemma_keys(form))
