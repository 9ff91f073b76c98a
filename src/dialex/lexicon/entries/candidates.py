"""From links to scored entries."""

from itertools import compress

import numpy as np

from dialex.lexicon.corpus.columns import Column
from dialex.lexicon.entries.casing import Side, in_case_of, natural
from dialex.lexicon.entries.describing import described
from dialex.lexicon.entries.evidence import Evidence, Sightings
from dialex.lexicon.entries.kinds import COGNATE_FROM, Conventions, kind_of
from dialex.lexicon.entries.rivals import Rivals
from dialex.lexicon.entries.twins import Twins, twins_of
from dialex.lexicon.entries.usage import usage_of
from dialex.lexicon.entries.weights import WordWeights, scores_of
from dialex.lexicon.settings import Said, Settings
from dialex.text.normal import word_form
from dialex.text.sounds import Sounds
from dialex.workspace.records import DECIMALS, Entry, Key, joined
from dialex.workspace.verdicts import verdict_on

_SURE = 0.8
_EXACT_FROM = 1.0  # Log-odds.
_POSSIBLE, _LIKELY = 0.12, 0.2  # The chance of another form that counts, for a look-alike and for another word.
_LONG_WORD = 10


def sounds_of(seen: Sightings) -> Sounds:
    """From the sure links of single words. It comes with the costs of all linked words' changes worked out."""
    is_sure = np.bincount(seen.pairs, seen.units.probabilities) >= _SURE * np.bincount(seen.pairs)
    sounds = Sounds.learn(key for key in compress(seen.keys, is_sure) if key == joined(key))
    for key in seen.keys:
        sounds.similarity(*joined(key))
    return sounds


def _written(evidence: Evidence, sides: tuple[Side, Side]) -> list[Key]:
    """From the link that is each entry's model."""
    seen, found = evidence.seen, []
    spellings = [
        [text.spelling(tokens) for tokens in spans[evidence.models].T]
        for text, spans in zip(seen.corpus.sides, seen.units[:2], strict=True)
    ]
    for entry, *words in zip(range(len(evidence.keys)), *spellings[0], *spellings[1], strict=True):
        key, linked = evidence.keys[entry], seen.keys[evidence.leading[entry]]
        dialect, standard = ([*map(word_form, words[2 * n : 2 * n + 1 + (" " in key[n])])] for n in (0, 1))
        if key != linked:
            own, model = (side.spellings(word[0]) for side, word in zip(sides, (dialect, standard), strict=True))
            has_capital = (own or model or standard)[0][0].isupper()
            standard = [in_case_of((model or standard)[0], sides[1].spelt(key[1]), has_capital)]
        found.append(natural(sides, dialect, standard))
    return found


def _doubts(evidence: Evidence, twins: Twins, exactness: Column) -> tuple[Column, Column]:
    """Of the entries that may not be exact: those that are rather another form, and rather another standard word."""
    is_doubtful, rival = exactness < _EXACT_FROM, np.where(twins.likeness >= COGNATE_FROM, _POSSIBLE, _LIKELY)
    rival *= exactness > 0  # An entry that is likelier loose than exact needs no more against it.
    is_form = twins.other_form > np.maximum(twins.other_word, rival)
    # A long word with no look-alike is mostly one that the standard could coin too.
    is_coined = np.array([len(key[0]) >= _LONG_WORD for key in evidence.keys], bool) & (twins.likeness < COGNATE_FROM)
    return is_doubtful & is_form, is_doubtful & (is_coined | twins.is_standard | (twins.other_word > 2 * rival))


class Candidates:
    """Under `paper`, each linked pair is one, in lower case and with its links' mean probability for a score."""

    def __init__(
        self,
        rivals: Rivals,
        sides: tuple[Side, Side],
        sounds: Sounds,
        weights: WordWeights,
        said: Said,
        settings: Settings,
    ) -> None:
        self.rivals, self.sides, self.sounds, seen = rivals, sides, sounds, rivals.seen
        corpus, conventions = seen.corpus, Conventions(sides[1].language, rivals.respelt)
        held = {key: key for key in seen.keys if settings.paper or conventions.explain(*key)}
        meanings, twins = twins_of(rivals, weights.rivals, held if settings.paper else {**held, **said.held})
        evidence = Evidence(seen, meanings)
        twins, keys = Twins(*(column[evidence.leading] for column in twins)), evidence.keys

        self.unchanged = {key: n for key, n in zip(keys, evidence.witnesses.tolist(), strict=True) if key[0] == key[1]}
        """The words that are linked to themselves, with their witnesses."""
        written = _written(evidence, sides)
        is_name = np.array([sides[1].is_name(standard) for _, standard in written], bool)
        usage = usage_of(evidence, twins, is_name, rivals.vocabulary.family)
        is_form, is_other = _doubts(evidence, twins, weights.by_exactness(usage))
        is_other &= is_name | ~np.array([sides[1].has_only_as_name(key[0]) for key in keys], bool)
        marks = is_name, twins.likeness >= COGNATE_FROM, is_form, is_other
        is_entry = np.array([settings.keep_identical or key[0] != key[1] for key in keys], bool)
        self.usage = {name: column[is_entry] for name, column in usage.items()}
        self.judgements_used, self.correction = self._taught(list(compress(written, is_entry)), weights, said)
        scores = scores_of(weights.corrected(self.correction).by_usage(usage))
        probabilities = [round(probability, DECIMALS) for probability in evidence.probability.tolist()]
        varieties, sources = (
            evidence.cells([getattr(row, name) for row in corpus.rows]) for name in ("variety", "source")
        )
        columns = {
            "score": probabilities if settings.paper else scores,
            "count": evidence.count.tolist(),
            "probability": probabilities,
            "example": [corpus.rows[row].id for row in seen.rows[evidence.examples].tolist()],
            "varieties": varieties,
            "sources": sources,
            "witnesses": evidence.witnesses.tolist(),
            "support": evidence.support.round(DECIMALS).tolist(),
            "cooccurrences": evidence.together.tolist(),
            "kind": [
                kind_of(conventions.explain(*key), *row)
                for key, row in zip(keys, np.transpose(marks).tolist(), strict=True)
            ],
            "translated_as": list(map("; ".join, evidence.other_forms)),
        }
        words = keys if settings.paper else written
        entries = [
            described(pair[0], pair[1], sides, self.sounds, **dict(zip(columns, row, strict=True)))
            for pair, *row in zip(words, *columns.values(), strict=True)
        ]
        self.entries: list[Entry] = list(compress(entries, is_entry))
        self.same: list[Entry] = list(compress(entries, ~is_entry))

    def _taught(self, written: list[Key], weights: WordWeights, said: Said) -> tuple[int, dict[str, float]]:
        """How many verdicts refit the weights, and what is added to them."""
        if said.correction is not None:
            return 0, dict(said.correction)
        verdicts = [verdict_on(said.verdicts, *pair) for pair in written] if said.verdicts else []
        if not (judged := [n for n, verdict in enumerate(verdicts) if verdict is not None]):
            return 0, {}
        usage = {name: column[judged] for name, column in self.usage.items()}
        return len(judged), weights.correction(usage, [bool(verdicts[n]) for n in judged])
