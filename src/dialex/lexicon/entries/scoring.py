"""`score --words`: the lexicon's score for any word pairs."""

import numpy as np

from dialex.errors import InputError
from dialex.formats.arguments import public
from dialex.formats.tables.in_memory import File
from dialex.formats.tables.pairs import pairs_in
from dialex.lexicon.corpus.bitext import stored_corpus
from dialex.lexicon.entries.weights import scores_of, shipped_word_weights, spelling_of
from dialex.results import Items
from dialex.text.normal import one_line, word_key
from dialex.text.sounds import Sounds
from dialex.workspace.folder import Where, Workspace
from dialex.workspace.names import REJECTED, SOUNDS
from dialex.workspace.records import by_linked_key, joined

LONGEST_WORD = 200
_NEVER_LINKED = 0.5  # Log-odds lost as the chances that two words had, and did not take, grow e-fold.


@public
def score_words(pairs: File, *, workspace: Where = None) -> list[float]:
    """A score from 0 to 1 for each (dialect, standard) pair of words; 0 for an empty side.

    With an aligned `workspace`, a pair that is linked there gets its entry's score. Any other is scored by spelling,
    with that workspace's sound correspondences, less what it counts against the pair that its words were never linked.
    """
    keys = [(word_key(one_line(dialect)), word_key(one_line(standard))) for dialect, standard in pairs_in(pairs)]
    for row, key in enumerate(keys, 1):
        if max(map(len, key)) > LONGEST_WORD:
            raise InputError(
                f"Pair {row} has over {LONGEST_WORD} characters on a side. For sentences, leave out --words."
            )
    weights, known, against = shipped_word_weights(), {}, np.zeros(len(keys))
    found = given if workspace is not None and (given := Workspace.find(workspace)).has("align") else None
    sounds = Sounds.from_json(found.read_json(SOUNDS)) if found else weights.sounds
    spelling = spelling_of(list(map(joined, keys)), sounds)
    if found:
        entries = [*found.entries(REJECTED), *found.entries()]
        known = {entry.key: entry.score for entry in entries}
        known = {linked: known[key] for linked, key in by_linked_key(entries).items()} | known
        together, dialect, standard = stored_corpus(found).meetings(keys, np.arange(len(keys)))
        # Look-alikes are spared their words' other uses, since a word has many spellings and forms.
        unlike = np.clip(1 - spelling["by_sounds"] / 0.35, 0, 1)
        against = np.log(2 * together + 1) + unlike * np.log((dialect + 1) * (standard + 1))
        against *= [a != b for a, b in keys]  # Identical words are linked, but seldom on record.
    scores = scores_of(weights.by_spelling(spelling) - _NEVER_LINKED * against)
    return Items(known.get(key, score) if all(key) else 0.0 for key, score in zip(keys, scores, strict=True))
