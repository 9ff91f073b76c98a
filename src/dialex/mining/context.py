"""What a page's other pairs say of a candidate: how much of the page is translated, and whether it is in order.

Both are evidence and never a condition, and both count only as far as the run's own pages bear them out.
"""

import numpy as np
from scipy.special import expit, logit

from dialex.mining.table import Doubles, Ints, Marks, Table

_SURE = 0.8
_MOST_FROM_ORDER = 4.0  # Times the odds. A stranger in the right place is on the same subject, so it looks alike too.
_STRAYS = 0.15  # On a page that is in order, the share of pairs that are out of it all the same.
_CONCENTRATIONS = 2.0, 4.0, 8.0, 16.0, 32.0, 64.0, 1e6
_MOST_FROM_THE_PAGE = 2.0
_FEWEST_PAGES = 5


def _page_evidence(table: Table, won: Marks, partner: Doubles, share: float) -> Doubles:
    """Each page's share of partners, without the candidate's own sentence, and shrunk towards the run's."""
    pages = table.documents
    if len(np.unique(pages)) < _FEWEST_PAGES:
        return np.zeros(len(table))
    sentence = np.unique(pages.astype(np.int64) << 32 | table.places[:, 0], return_inverse=True)[1]
    own, counted = (np.bincount(sentence, values)[sentence] for values in (won * partner, won))
    others, size = np.bincount(pages, won * partner)[pages] - own, np.bincount(pages, won)[pages] - counted

    def shares(concentration: float) -> Doubles:
        return np.asarray((others + concentration * share) / (size + concentration))

    def fit(concentration: float) -> float:
        here = shares(concentration)[won]
        return float(np.log(partner[won] * here / share + (1 - partner[won]) * (1 - here) / (1 - share)).sum())

    evidence = logit(shares(max(_CONCENTRATIONS[::-1], key=fit))) - logit(share)
    return np.asarray(np.clip(evidence, -_MOST_FROM_THE_PAGE, _MOST_FROM_THE_PAGE))


def _order_evidence(places: Ints, is_anchor: Marks, sizes: tuple[int, int]) -> Doubles:
    """How much likelier each candidate's place is after the sure pair before it, and before the one after it."""
    anchors = places[is_anchor][np.argsort(places[is_anchor, 0])]
    ratio, pace = np.ones(len(places)), sizes[1] / sizes[0]
    for direction in (-1, 1):
        found = np.searchsorted(anchors[:, 0], places[:, 0], "right" if direction > 0 else "left") - (direction < 0)
        exists = (found >= 0) & (found < len(anchors))
        down, across = (direction * (anchors[found.clip(0, len(anchors) - 1), :2] - places[:, :2])).T
        down = down.clip(1)
        spread = (0.8 * np.sqrt(down) + 0.13 * down) * max(pace, 1)
        # The next sentence follows directly, but further ones at the pace of the two pages.
        density = 0.6 * np.exp(-np.abs(across - 1 - (down - 1) * pace) / spread) / spread * (across > 0)
        ratio *= np.where(exists, _STRAYS + (1 - _STRAYS) * density * sizes[1], 1)
    own = np.log(ratio) * is_anchor
    in_order = expit(own.sum() / 2 - own)  # Each step between two anchors was counted from both its ends.
    return np.asarray(np.log(1 - in_order + in_order * np.minimum(ratio, _MOST_FROM_ORDER)))


def evidence(table: Table, partner: Doubles, both: Doubles, sizes: list[tuple[int, int]]) -> Doubles:
    """Log-odds to add to `partner`. `both` is that with agreement, and `sizes` has each document's sentences."""
    if not len(table):
        return np.zeros(0)
    won = table.winners(both)
    share = float((expit(partner[won]).sum() + 1) / (won.sum() + 2))
    found, is_anchor = _page_evidence(table, won, expit(partner), share), won & (expit(both) > _SURE)
    for size, rows in zip(sizes, table.by_document(len(sizes)), strict=True):
        if is_anchor[rows].any():
            found[rows] += _order_evidence(table.places[rows], is_anchor[rows], size)
    return found
