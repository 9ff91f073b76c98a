"""The normaliser that `evaluate --normalize` puts in front of a system. It has seen nothing that is evaluated."""

from collections import Counter
from collections.abc import Callable
from functools import cache

from dialex.errors import InputError, warn
from dialex.formats.in_memory import as_paths
from dialex.formats.segments import Segment, clean
from dialex.mt.data.choosing import Choice, Chosen
from dialex.mt.data.mined import dataset_of
from dialex.mt.data.splitting import marks, training_part
from dialex.normalizing.learning import from_pairs
from dialex.progress import Progress
from dialex.text.codes import tag_of
from dialex.text.languages import UNKNOWN, language
from dialex.text.normal import word_form
from dialex.text.tokens import words
from dialex.workspace.names import BITEXT, REJECTED
from dialex.workspace.records import Pair


def _pool(chosen: Chosen) -> list[Segment]:
    if workspace := chosen.workspace:
        own = {"", tag_of(workspace.standard.tag)}
        if workspace.standard.code != UNKNOWN and not own >= {v.language for v in chosen.dataset.varieties}:
            raise InputError(
                f"{workspace.path} can only normalise towards {workspace.standard.name}. See --variety and -w."
            )
        pairs = workspace.pairs(workspace.step("align")["bitext"] if workspace.has("align") else BITEXT)
        return dataset_of(pairs, workspace).segments
    if len({variety.language for variety in chosen.dataset.varieties}) > 1:
        raise InputError("--normalize learns one language at a time. Name its folder, or choose it with --variety.")
    return [segment for segment in chosen.dataset.segments if segment.standard]


def held_out_normalizer(chosen: Chosen, choice: Choice, progress: Progress) -> tuple[Callable[[str], str], set[str]]:
    """Also gives the marks of what it was learnt from: the workspace's pairs, or else the data's own."""
    pool, workspace = _pool(chosen), chosen.workspace
    training = training_part(pool, chosen.dataset, choice.test_share, choice.seed)
    if not training:
        raise InputError(
            "--normalize needs pairs of dialect and standard to learn from, besides those it is tested on."
        )
    standard = language(chosen.dataset.varieties[0].language or UNKNOWN)
    languages = (workspace.dialect, workspace.standard) if workspace else (standard, standard)
    counts, verdicts = Counter[str](), {}
    if workspace:
        # The mined pages hold the very sentences that normalising is meant to arrive at.
        mined = chosen.dataset.segments if chosen.dataset.kind == "workspace" else []
        tested = {s.standard for s in [*pool, *mined]} - {s.standard for s in training}
        counts = workspace.frequencies("standard") - Counter(word_form(w) for text in tested for w in words(text))
        entries = [*workspace.entries(), *workspace.entries(REJECTED)] if workspace.has("align") else []
        verdicts = {entry.key: entry.status for entry in entries if entry.status}
    pairs = {pair.id: pair for pair in (Pair.of(s.dialect, s.standard, s.page) for s in training)}
    normalizer = from_pairs(list(pairs.values()), languages, counts, as_paths(choice.vocabulary), verdicts, progress)
    warn(f"The normaliser was learnt afresh from {len(pairs):,} pairs, none of which is evaluated.")
    return cache(lambda text: clean(normalizer(text))), marks(training)
