"""What a normaliser or a glossary may learn from, so that it has seen nothing that is evaluated."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from dialex.errors import InputError
from dialex.formats.datasets.segments import Segment
from dialex.lexicon.learning import Lexicon, lexicon_of
from dialex.mt.data.choosing import Choice, Chosen
from dialex.mt.data.direction import as_given
from dialex.mt.data.mined import dataset_of
from dialex.mt.data.splitting import apart_from, marks, training_part, unseen
from dialex.progress import Progress
from dialex.text.codes import tag_of
from dialex.text.languages import UNKNOWN, Language, language
from dialex.text.normal import word_key
from dialex.text.tokens import words
from dialex.workspace.attribution import lexicon_sources
from dialex.workspace.folder import Workspace
from dialex.workspace.names import BITEXT, REJECTED
from dialex.workspace.records import LISTED, Entry, Pair
from dialex.workspace.unpaired import Unpaired, unpaired_in


class Training(NamedTuple):
    segments: list[Segment]
    pairs: list[Pair]
    """The same, each once."""
    pool: list[Segment]
    """What they were drawn from."""
    languages: tuple[Language, Language]
    workspace: Workspace | None
    """If they are its pairs."""
    lexicon: Lexicon
    unpaired: Unpaired = Unpaired()

    def __str__(self) -> str:
        sizes = {
            "pairs": self.pairs,
            "untranslated sentences": self.unpaired.sentences,
            "listed pairs": self.unpaired.listed,
        }
        return " and ".join(f"{len(rows):,} {name}" for name, rows in sizes.items() if rows)


def distinct_pairs(segments: Iterable[Segment]) -> list[Pair]:
    return list({pair.id: pair for pair in (Pair.of(s.dialect, s.standard, s.page) for s in segments)}.values())


def languages_of(chosen: Chosen, workspace: Workspace | None) -> tuple[Language, Language]:
    standard = language(chosen.dataset.varieties[0].language or UNKNOWN)
    return (workspace.dialect, workspace.standard) if workspace else (standard, standard)


def pairs_of(workspace: Workspace) -> list[Segment]:
    pairs = workspace.pairs(workspace.step("align")["bitext"] if workspace.has("align") else BITEXT)
    return dataset_of(pairs, workspace).segments


def _unpaired(workspace: Workspace, scored: Sequence[Segment]) -> Unpaired:
    """What `align` would use, less all that is scored."""
    record = workspace.manifest["steps"].get("align", {"bitext": BITEXT, "settings": {}})
    pairs = workspace.pairs(record["bitext"])
    return apart_from(scored, unpaired_in(workspace, lexicon_sources(workspace), pairs, record["settings"]))


def _with_added(unpaired: Unpaired, pairs: Sequence[Pair], entries: Sequence[Entry]) -> Unpaired:
    """A pair that a person added is as if listed, unless only the test can have shown them its word."""
    if not (added := [entry for entry in entries if entry.evidence == LISTED and entry.status == "added"]):
        return unpaired
    seen = {word_key(word) for row in [*pairs, *unpaired.sentences] for word in words(row.dialect)}
    fair = [Pair.of(*entry[:2]) for entry in added if seen.issuperset(map(word_key, words(entry.dialect)))]
    return unpaired._replace(listed=[*unpaired.listed, *fair])


def training_of(chosen: Chosen, choice: Choice, progress: Progress) -> Training:
    """A data set's own training split; else part of the workspace's pairs, or else of the data's."""
    flag, dataset = "--normalize" if choice.normalize else "--glossary", as_given(chosen.dataset)
    workspace, standards = None if dataset.training else chosen.workspace, {v.language for v in dataset.varieties}
    if workspace and workspace.standard.code != UNKNOWN and not standards <= {"", tag_of(workspace.standard.tag)}:
        action = "normalise towards" if choice.normalize else "give a glossary for"
        raise InputError(f"{workspace.path} can only {action} {workspace.standard.name}. See --variety and -w.")
    if not workspace and len(standards) > 1:
        raise InputError(f"{flag} learns one language at a time. Name its folder, or choose it with --variety.")
    pool = pairs_of(workspace) if workspace else [s for s in dataset.training or dataset.segments if s.standard]
    segments = pool if dataset.training else training_part(pool, dataset, choice.test_share, choice.seed)
    unpaired = _unpaired(workspace, unseen(dataset, marks(segments)).segments) if workspace else Unpaired()
    if not (segments or unpaired.sentences or unpaired.listed):
        raise InputError(f"{flag} needs pairs or dialect text to learn from, besides what it is tested on.")
    entries = [*workspace.entries(), *workspace.entries(REJECTED)] if workspace and workspace.has("align") else []
    pairs, languages = distinct_pairs(segments), languages_of(chosen, workspace)
    unpaired = _with_added(unpaired, pairs, entries)
    lexicon = lexicon_of(
        pairs, languages, {entry.key: entry.status for entry in entries if entry.status}, progress, unpaired
    )
    return Training(segments, pairs, pool, languages, workspace, lexicon, unpaired)
