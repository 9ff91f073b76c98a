"""Align two texts in a band around the longest chain of their sure pairs."""

from dialex.errors import warn
from dialex.mining.candidates import Candidate
from dialex.mining.methods import FLOOR, Run
from dialex.mining.ordered import beads, path
from dialex.mining.ordered.anchors import Anchors, sure_by_spelling, sure_by_vectors
from dialex.mining.ordered.band import band_around
from dialex.mining.selection import Selection
from dialex.mining.texts.documents import UNTRANSLATED, Document
from dialex.mining.texts.untranslated import Sieve
from dialex.mining.vectors.centres import Centres
from dialex.mining.vectors.embedding import Embedder
from dialex.text.normal import copy_key

_LARGEST = 3
_DOUBTED = 0.25
_LIKELY = 0.5


def _with_moved(found: list[Candidate], sure: list[Candidate]) -> list[Candidate]:
    """A translator may move a sentence or a chapter. Its sure pairs count where the path has no likely bead."""

    def apart_from(taken: list[Candidate], others: list[Candidate]) -> list[Candidate]:
        dialect, standard = {i for c in taken for i in c.dialects}, {j for c in taken for j in c.standards}
        return [c for c in others if dialect.isdisjoint(c.dialects) and standard.isdisjoint(c.standards)]

    likely, likely_sure = ([c for c in candidates if c.strength >= _LIKELY] for candidates in (found, sure))
    doubted = {(i, j) for c in found for i in c.dialects for j in c.standards}
    moved = [c for c in apart_from(likely, likely_sure) if (c.dialect, c.standard) not in doubted]
    return sorted(apart_from(moved, found) + moved)


def _beads(run: Run, document: Document, embedder: Embedder | None, by_spelling: bool) -> list[Candidate]:
    sure = sure_by_spelling(run) if by_spelling else []
    if embedder:
        vectors = embedder.all_of({*document.dialect, *document.standard})
        sure += sure_by_vectors(document, vectors)
    anchors = Anchors.of(document, sure)
    band = band_around(anchors.chain, len(document.dialect), len(document.standard))
    measures, strips = [], list(beads.strips(document, band))
    if by_spelling:
        step = "Comparing runs of sentences"
        measures.append(run.passes.map(step, beads.by_spelling, strips, len(strips), run.pair.vocabulary))
    if embedder:
        step, tables = "Comparing their vectors", (vectors, Centres.of((document.dialect, document.standard), vectors))
        measures.append(run.passes.map(step, beads.by_vectors, strips, len(strips), *tables, local=True))
    run.passes.progress("Aligning in order", 0, None)
    rows = [[row for strip in measure for row in strip] for measure in measures]
    found = path.aligned(document, band, rows, anchors.drift)
    if not (doubt := anchors.doubt):
        chain = set(anchors.chain)
        return _with_moved(found, [pair for pair in sure if (pair.dialect, pair.standard) not in chain])
    warn(f"{doubt} So no pair is trusted. Leave out --ordered, or for languages spelt unalike use --method hybrid.")
    return [bead._replace(strength=_DOUBTED * bead.strength) for bead in found]


def _flaw(bead: Candidate, document: Document, sieve: Sieve, joins: bool) -> str:
    """Why a bead is no pair; empty if it is one."""
    texts, largest = document.texts(bead), _LARGEST if joins else 1
    if max(bead.shape) > largest:
        return f"in a bead of over {largest} sentence{'s' * joins} a side"
    if not all(any(map(str.isalpha, text)) for text in texts):
        return "no words"
    is_copy = len({copy_key(text, sieve.language.same_letters) for text in texts}) == 1
    return UNTRANSLATED if is_copy else sieve.reason(*texts)


def in_order(run: Run, embedder: Embedder | None, by_spelling: bool, joins: bool) -> Selection:
    """The score is the bead's probability. A sentence may be repeated, so it may be in several pairs."""
    document = next(iter(run.shards))[0]
    found = _beads(run, document, embedder, by_spelling) if document.dialect and document.standard else []
    set_aside = {i: flaw for bead in found if (flaw := _flaw(bead, document, run.sieve, joins)) for i in bead.dialects}
    selection = Selection(float, run.threshold, FLOOR, exclusive=False)
    selection.add(document, found, set_aside)
    return selection
