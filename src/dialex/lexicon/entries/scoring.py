"""`score --words`: the lexicon's score for any word pairs."""

from dialex.errors import InputError
from dialex.formats.arguments import public
from dialex.formats.in_memory import File
from dialex.formats.pair_tables import pairs_in
from dialex.lexicon.aligning.rows import Row
from dialex.lexicon.aligning.splits import stored_splits
from dialex.lexicon.entries.evidence import Evidence
from dialex.lexicon.entries.weights import score_of, shipped_word_weights
from dialex.text.normal import one_line, word_key
from dialex.text.sounds import Sounds
from dialex.workspace.folder import Where, Workspace
from dialex.workspace.names import REJECTED, SOUNDS

LONGEST_WORD = 200


@public
def score_words(pairs: File, *, workspace: Where = None) -> list[float]:
    """A score from 0 to 1 for each (dialect, standard) pair of words; 0 for an empty side.

    With an aligned `workspace`, a pair that it proposed gets its score there. Any other is scored by spelling, with
    that workspace's sound correspondences, less what it counts against the pair that its words were never linked.
    """
    keys = [(word_key(one_line(dialect)), word_key(one_line(standard))) for dialect, standard in pairs_in(pairs)]
    for row, key in enumerate(keys, 1):
        if max(map(len, key)) > LONGEST_WORD:
            raise InputError(
                f"Pair {row} has over {LONGEST_WORD} characters on a side. For sentences, leave out --words."
            )
    sounds, evidence, known = shipped_word_weights().sounds, None, {}
    if workspace is not None and (found := Workspace.find(workspace)).has("align"):
        patterns = {pair.id: pair.pattern for pair in found.aligned_pairs().values()}
        dialect, standard = stored_splits(found)
        rows = [Row(n, patterns.get(n, n), "", dialect.apart(d), standard.apart(s)) for n, d, s in found.token_rows()]
        sounds, evidence = Sounds.from_json(found.read_json(SOUNDS)), Evidence(rows, [{}] * len(rows))
        known = {entry.key: entry.score for entry in [*found.entries(REJECTED), *found.entries()]}

    def score(key: tuple[str, str]) -> float:
        # Identical words are linked but seldom kept, so that no link is on record says nothing against them.
        return known[key] if key in known else score_of(key, sounds, evidence if key[0] != key[1] else None)

    return [score(key) if all(key) else 0.0 for key in keys]
