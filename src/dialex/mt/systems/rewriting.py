"""The normaliser that `evaluate --normalize` puts in front of a system. It has seen nothing that is evaluated."""

from collections import Counter
from functools import cache

from dialex.errors import warn
from dialex.formats.tables.in_memory import as_paths
from dialex.mt.data.choosing import Choice, Chosen
from dialex.mt.data.splitting import apartness, marks, unseen
from dialex.mt.systems.learning import Training
from dialex.mt.systems.requests import Step
from dialex.normalizing.learning import built_from, lexicon_lesson
from dialex.normalizing.normalizer import Normalizer
from dialex.progress import Progress
from dialex.text.normal import clean, word_form
from dialex.text.tokens import words


def held_out_normalizer(training: Training, chosen: Chosen, choice: Choice, progress: Progress) -> Step:
    counts = Counter[str]()
    if workspace := training.workspace:
        # The mined pages hold the very sentences that normalising is meant to arrive at.
        mined = chosen.dataset.segments if chosen.dataset.kind == "workspace" else []
        tested = {s.standard for s in [*training.pool, *mined]} - {s.standard for s in training.segments}
        counts = workspace.frequencies("standard") - Counter(word_form(w) for text in tested for w in words(text))
    is_apart = apartness(unseen(chosen.dataset, marks(training.segments)).segments) if choice.vocabulary else bool
    lesson = lexicon_lesson(training.lexicon, training.languages[1], counts, as_paths(choice.vocabulary), is_apart)
    normalizer = Normalizer(built_from(lesson, progress), False)
    warn(f"The normaliser was learnt afresh from {training}, none of which is evaluated.")
    rewrite = cache(lambda text: clean(normalizer(text)))
    return lambda request: request._replace(text=rewrite(request.text))
