"""From a corpus to its links, by any method."""

from collections.abc import Sequence

import numpy as np

from dialex.lexicon.aligning.awesome import AwesomeAligner
from dialex.lexicon.aligning.by_spelling import SpellingAligner
from dialex.lexicon.aligning.hybrid import ask_about_open_words
from dialex.lexicon.aligning.multiwords import with_multiwords
from dialex.lexicon.corpus.bitext import Corpus, Links
from dialex.lexicon.corpus.columns import distinct
from dialex.lexicon.spelling.model import SpellingModel
from dialex.progress import Progress, silent
from dialex.workspace.records import Key

_SURE = 0.8


def linked(
    corpus: Corpus,
    model: AwesomeAligner | None,
    by_model_alone: bool,
    progress: Progress = silent,
    jobs: int = 1,
    listed: Sequence[Key] = (),
) -> tuple[Links, SpellingModel, int]:
    """With the spelling model that they taught, and the number of rows that `model` saw."""
    dialect, standard = corpus.sides
    spelling = SpellingModel(dialect.proper_words, standard.proper_words, jobs, listed)
    if model and by_model_alone:
        links = corpus.links_of(dict(enumerate(model.align(corpus.rows, progress))))
        d, s = dialect.tokens[links.dialect], standard.tokens[links.standard]
        sure = (links.probabilities >= _SURE) & dialect.are_words[d] & standard.are_words[s]
        spelling.learn(spelling.written(dialect.words), spelling.meant(standard.words), *distinct(d[sure], s[sure])[:2])
        return links, spelling, int(np.count_nonzero(np.diff(dialect.starts)))
    aligner = SpellingAligner(corpus, spelling, jobs, listed)
    links, asked = with_multiwords(corpus, spelling, aligner.align(progress)), 0
    if model:
        rows, hints, asked = ask_about_open_words(corpus, links, model, progress)
        links = with_multiwords(corpus, spelling, aligner.realign(rows, hints))
    return links, spelling, asked
