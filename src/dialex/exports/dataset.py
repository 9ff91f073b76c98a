"""The bitext as a benchmark: train, dev and test, with each row's grades and licence, and a data card."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from dialex.errors import InputError, warn
from dialex.exports.card import MARK, card
from dialex.exports.output import Output, lines
from dialex.exports.splits import split_pairs
from dialex.formats.datasets.benchmark import SPLITS, split_file
from dialex.grouping import grouped
from dialex.mt.data.mined import with_judged
from dialex.text.languages import UNKNOWN
from dialex.text.normal import clean
from dialex.workspace.attribution import licence_of, page_url, source_of, with_pages
from dialex.workspace.folder import Workspace
from dialex.workspace.publication import publication_of
from dialex.workspace.records import DECIMALS, Pair
from dialex.workspace.verdicts import Answer, latest, min_grade_of, stored_answers, verdicts

SHARE = 0.1
_CARD = "README.md"


def _check_folder(folder: Path) -> None:
    is_ours = (folder / _CARD).is_file() and MARK.encode() in (folder / _CARD).read_bytes()
    if folder.is_file() or (not is_ours and any(folder.glob("[!.]*"))):
        raise InputError(f"{folder} holds something else than an exported data set. Give -o a new folder.")


def _row(workspace: Workspace, pair: Pair, answers: Sequence[Answer], verdict: str | None) -> dict[str, Any]:
    """Judges stay unnamed."""
    graded = ([int(a.label) for a in answers if a.is_graded and a.round == round] for round in ("first", "resolution"))
    first, resolved = graded
    known = workspace.dialect.code != UNKNOWN
    return {
        "id": pair.id,
        "dialect": clean(pair.dialect),
        "standard": clean(pair.standard),
        "variety": pair.variety,
        "grade": round(fmean(resolved or first), DECIMALS) if resolved or first else None,
        "grades": sorted(first),
        "verdict": verdict or "unjudged",
        "score": pair.score,
        "source": pair.source,
        "licence": licence_of(source_of(workspace, pair)),
        "dialect_lang": workspace.dialect.tag * known,
        "standard_lang": workspace.standard.tag * known,
        "dialect_title": pair.dialect_title,
        "standard_title": pair.standard_title,
        "dialect_url": page_url(workspace, pair, "dialect"),
        "standard_url": page_url(workspace, pair, "standard"),
        "pattern": pair.pattern,
    }


def dataset(
    workspace: Workspace,
    folder: Path,
    judged_only: bool = False,
    dev_share: float = SHARE,
    test_share: float = SHARE,
    seed: int = 0,
) -> Output:
    if not (dev_share >= 0 and test_share > 0 and dev_share + test_share <= 1):
        raise InputError("--test-share must be above 0, --dev-share 0 or more, and both together at most 1.")
    _check_folder(folder)
    answers = latest(stored_answers(workspace), "sentences")
    found, by_pair = verdicts(answers, min_grade_of(workspace)), grouped(answers, lambda answer: answer.id)
    present = {pair.id for pair in workspace.pairs()}
    dropped, pairs = Counter({} if judged_only else workspace.left_out()), dict[tuple[str, str], Pair]()
    for pair in with_judged(workspace, answers) if judged_only else workspace.pairs():
        flaws = {
            "an empty side": not (clean(pair.dialect) and clean(pair.standard)),
            "judged wrong": found.get(pair.id) == "wrong",
            "not judged right": judged_only and found.get(pair.id) != "right",
            # Its page and licence are unknown, and its source may have been removed for a reason.
            "judged right, but in none of the sources": not pair.source and pair.id not in present,
            "the same pair, attested again": (pair.id, pair.variety.casefold()) in pairs,
        }
        if flaw := next((flaw for flaw, applies in flaws.items() if applies), ""):
            dropped[flaw] += 1
        else:
            pairs[pair.id, pair.variety.casefold()] = pair
    if not pairs:
        remedy = "Import sheets, or leave out --judged-only." if judged_only else "Run `dialex mine` first."
        raise InputError(f"{workspace.path} has no sentence pair{' that was judged right' * judged_only}. {remedy}")
    parts = split_pairs(list(pairs.values()), {"test": test_share, "dev": dev_share}, seed)
    dropped += parts.dropped
    rows = {name: [_row(workspace, p, by_pair[p.id], found.get(p.id)) for p in parts.pairs[name]] for name in SPLITS}
    kept = [pair for name in SPLITS for pair in parts.pairs[name]]
    sources = [source for source in workspace.sources if source["name"] in {pair.source for pair in kept}]
    if unlicensed := sum(not row["licence"] for own in rows.values() for row in own):
        warn(f"{unlicensed:,} rows have no licence. State it before you publish: `dialex sources NAME --licence TEXT`.")
    settings = {"judged_only": judged_only, "seed": seed, "by_page": parts.by_page, "dropped": dropped}
    files = {
        split_file(folder, name): lines([json.dumps(row, ensure_ascii=False) for row in rows[name]]) for name in SPLITS
    }
    files[folder / _CARD] = lines([card(workspace, rows, sources, answers, settings)])
    files[folder / "attribution.txt"] = lines(
        [with_pages(workspace, sources, kept, publication_of(workspace).lines).rstrip()]
    )
    return Output(files, len(kept), dict(dropped), {name: len(rows[name]) for name in SPLITS})
