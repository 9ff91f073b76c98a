"""What samples are drawn from and estimates speak of: every candidate, before any verdict removed or kept it."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from dialex.workspace.deriving.bitext import before_verdicts
from dialex.workspace.folder import Workspace
from dialex.workspace.names import CANDIDATES, PROPOSED, REJECTED
from dialex.workspace.records import INFERRED, KINDS, LINKED, LISTED, Entry
from dialex.workspace.verdicts import Kind, item_id

# Fixed, so that a new threshold moves no item to another band. Most good pairs have probabilities close to 1.
_BANDS = {
    "probability": (0, 0.1, 0.3, 0.5, 0.7, 0.9, 0.97, 0.995),
    "margin": (0, 0.48, 0.51, 0.53, 0.56, 0.6, 0.65, 0.7),
    "cosine": (0, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95),
}


class Item(NamedTuple):
    id: str
    dialect: str
    standard: str
    score: float
    stratum: str
    """A score band; a frequency quartile of the linked entries; or `inferred` or `listed`."""
    pattern: str = ""
    cosine: float | None = None
    example: str = ""
    entry_kind: str = ""
    evidence: str = LINKED


class Population(NamedTuple):
    kind: Kind
    items: list[Item]
    threshold: float

    def with_evidence(self, *names: str) -> "Population":
        return self._replace(items=[item for item in self.items if item.evidence in names])

    @property
    def scored(self) -> "Population":
        """A listed entry's 1 is no estimate, and no threshold cuts it."""
        return self.with_evidence(LINKED, INFERRED)


def _band(score: float, edges: tuple[float, ...]) -> str:
    position = max(bisect_right(edges, score), 1)
    return f"{edges[position - 1]:.3f}-{(*edges, 1)[position]:.3f}"


def _distinct(items: Iterable[Item]) -> list[Item]:
    """A pair is judged once, however many sources and varieties attest it."""
    first: dict[str, Item] = {}
    for item in items:
        first.setdefault(item.id, item)
    return list(first.values())


def within_kinds(stratum: str, kinds: Sequence[str]) -> str:
    """The stratum's name in a sample of only these kinds of entry. samples.tsv keeps the filter in this form."""
    return f"{stratum}: {'+'.join(kinds)}" if kinds else stratum


def kinds_in(stratum: str) -> tuple[str, ...]:
    return tuple(kind for kind in KINDS if kind in stratum.partition(": ")[2].split("+"))


def evidence_in(stratum: str) -> str:
    return name if (name := stratum.partition(": ")[0]) in (INFERRED, LISTED) else LINKED


def _word(entry: Entry, evidence: str) -> Item:
    stratum = f"quartile {entry.quartile}" if evidence == LINKED else evidence
    pair, standing = entry[:2], entry._replace(evidence=evidence).standing
    return Item(item_id("words", *pair), *pair, standing, stratum, "", None, entry.example, entry.kind, evidence)


def _words(workspace: Workspace) -> list[Item]:
    """An inferred entry that a correction made a listed one stays in its stratum, which would else lose right ones."""
    entries = [entry for entry in (*workspace.entries(), *workspace.entries(REJECTED)) if entry.status != "added"]
    may_have_moved = any(entry.status and entry.evidence == LISTED for entry in entries)
    proposed = {entry.key: entry.evidence for entry in (workspace.entries(PROPOSED) if may_have_moved else ())}
    return [_word(entry, proposed.get(entry.key, entry.evidence)) for entry in entries]


def step_of(kind: Kind) -> str:
    return "mine" if kind == "sentences" else "align"


def population(workspace: Workspace, kind: Kind) -> Population:
    if kind == "sentences" and not workspace.has("mine") and workspace.has("align"):
        given = (pair for pair in before_verdicts(workspace) if pair.dialect and pair.standard)  # They have no scores.
        return Population(kind, _distinct(Item(p.id, p.dialect, p.standard, 1.0, "all", p.pattern) for p in given), 0.0)
    settings = workspace.step(step_of(kind))["settings"]
    if kind == "words":
        items = _words(workspace)
    else:
        edges = _BANDS[
            "cosine" if settings["paper"] else "margin" if settings["method"] == "encoder" else "probability"
        ]
        items = [
            Item(p.id, p.dialect, p.standard, p.score or 0.0, _band(p.score or 0.0, edges), p.pattern, p.cosine)
            for p in workspace.pairs(CANDIDATES)
        ]
    return Population(kind, _distinct(sorted(items, key=lambda item: (item.id, -item.score))), settings["threshold"])
