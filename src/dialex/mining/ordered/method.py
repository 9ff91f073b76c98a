"""`--ordered`: find sure pairs in any order, and align the two texts in a band around the longest chain of them."""

from dialex.errors import warn
from dialex.mining.candidates import Candidate, one_to_one
from dialex.mining.methods import FLOOR, Run, scored_by_spelling
from dialex.mining.ordered import beads, path
from dialex.mining.ordered.band import band_around, longest_chain
from dialex.mining.selection import Selection
from dialex.mining.texts.documents import UNTRANSLATED, Document
from dialex.mining.texts.untranslated import Sieve
from dialex.mining.vectors import search
from dialex.mining.vectors.embedding import Embedder, VectorOf
from dialex.text.normal import copy_key

_SURE_ODDS, _SURE_MARGIN = 2.0, 1.1
_LARGEST = 3
_FEWEST_TO_TELL, _IN_ORDER, _SURE_SHARE = 10, 0.7, 0.08
_DOUBTED = 0.25


def _sure_by_spelling(run: Run) -> list[tuple[int, int]]:
    scoring = scored_by_spelling(run)
    odds = run.pair.answers(scoring.table, run.weights, scoring.context).partner
    return [(i, j) for i, j, _, _ in scoring.table.places[scoring.table.winners(odds) & (odds >= _SURE_ODDS)].tolist()]


def _sure_by_vectors(document: Document, vectors: VectorOf) -> list[tuple[int, int]]:
    chosen = one_to_one(search.margins(*search.stacked(document, vectors)))
    return [(candidate.dialect, candidate.standard) for candidate in chosen if candidate.strength >= _SURE_MARGIN]


def _doubt(in_order: int, paired: int, sentences: int) -> str:
    """Some path is the likeliest through any two texts, so the sure pairs must show that it means something."""
    if paired >= _FEWEST_TO_TELL and in_order < _IN_ORDER * paired:
        return f"The texts do not seem to be in the same order: only {in_order:,} of {paired:,} sure pairs are."
    if sentences >= _FEWEST_TO_TELL and in_order < _SURE_SHARE * sentences:
        return f"The texts do not seem to translate each other: only {in_order:,} pairs are sure."
    return ""


def _beads(run: Run, document: Document, embedder: Embedder | None, by_spelling: bool) -> list[Candidate]:
    sure = _sure_by_spelling(run) if by_spelling else []
    if embedder:
        vectors = embedder.all_of({*document.dialect, *document.standard})
        sure += _sure_by_vectors(document, vectors)
    chain = longest_chain(sure)
    doubt = _doubt(len(chain), len({i for i, _ in sure}), min(len(document.dialect), len(document.standard)))
    band = band_around(chain, len(document.dialect), len(document.standard))
    measures, strips = [], list(beads.strips(document, band))
    if by_spelling:
        step = "Comparing runs of sentences"
        measures.append(run.passes.map(step, beads.by_spelling, strips, len(strips), run.pair.vocabulary))
    if embedder:
        step, tables = "Comparing their vectors", (vectors, beads.centres_of(document, vectors))
        measures.append(run.passes.map(step, beads.by_vectors, strips, len(strips), *tables, local=True))
    run.passes.progress("Aligning in order", 0, None)
    found = path.aligned(document, band, [[row for strip in measure for row in strip] for measure in measures])
    if doubt:
        warn(f"{doubt} So no pair is trusted. Leave out --ordered, or for languages spelt unalike use --method hybrid.")
    return [bead._replace(strength=_DOUBTED * bead.strength) for bead in found] if doubt else found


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
