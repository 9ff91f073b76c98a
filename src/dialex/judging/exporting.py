"""`annotate export`: draw a sample, write a sheet for each judge, and record the draw."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from dialex.errors import InputError, warn
from dialex.formats.arguments import public
from dialex.grouping import grouped
from dialex.judging.population import Item, Population, population, within_kinds
from dialex.judging.returns.reading import has_answers
from dialex.judging.sampling import MOST_OF_A_PATTERN, Draw, divide, draw, stored_draws
from dialex.judging.sheets import RESOLUTION_MARK, WRITERS, Line, Sheet, as_guidelines
from dialex.judging.wording import LANGUAGES, wording
from dialex.lexicon.querying.untranslated import text_examples
from dialex.lexicon.selecting import Wanted
from dialex.results import Result
from dialex.workspace.attribution import notice
from dialex.workspace.folder import Where, Workspace
from dialex.workspace.names import REJECTED, SAMPLES
from dialex.workspace.outputs import check_output, write_outputs
from dialex.workspace.records import INFERRED, LINKED, LISTED
from dialex.workspace.verdicts import Kind, latest, min_grade_of, stored_answers, verdicts

PAPER_SIZES = {"sentences": 1500, "words": 1000}
_PAPER_COSINES = 0.4, 0.95
_PAPER_OVERLAP = 0.2


@dataclass(frozen=True)
class Exported(Result):
    sheets: dict[Path, int]
    """Each sheet with its number of items."""
    guidelines: Path | None
    items: int
    overlap: int
    strata: dict[str, int]
    already_judged: int


def _pool(whole: Population, paper: bool, below: bool, wanted: Wanted) -> list[Item]:
    if whole.kind == "words":
        # A word list is a person's word already, and the paper knows only links.
        wanted = wanted._replace(evidence=wanted.evidence or ((LINKED,) if paper else (LINKED, INFERRED)))
        return [
            item._replace(stratum=within_kinds(item.stratum, wanted.kinds))
            for item in whole.items
            if (below or item.score >= whole.threshold) and wanted.admits(item.entry_kind, item.evidence)
        ]
    if not paper:
        return whole.items
    if any(item.cosine is None for item in whole.items):
        raise InputError("--paper samples by cosine, which not every pair has. Mine with --paper or --method encoder.")
    low, high = _PAPER_COSINES
    return [item._replace(stratum=f"cosine {low}-{high}") for item in whole.items if low <= (item.cosine or 0) <= high]


def _disagreements(workspace: Workspace, kind: Kind, language: str) -> Iterator[Line]:
    """With the answers that were given, but not who gave them."""
    answers, labels = latest(stored_answers(workspace), kind), wording(language)["labels"]
    found = verdicts(answers, min_grade_of(workspace))
    for item, given in sorted(grouped(answers, lambda answer: answer.id).items()):
        if found.get(item) == "open":
            said = (labels.get(a.label, a.label) + (f" ({a.comment})" if a.comment else "") for a in given)
            yield Line(item + RESOLUTION_MARK, given[0].dialect, given[0].standard, earlier=" / ".join(sorted(said)))


def _paths(path: Path, judges: Sequence[str]) -> dict[str, Path]:
    if path.suffix.lower() not in WRITERS:
        raise InputError(f"The sheet {path} must end in .xlsx, .csv or .html.")
    stems = [re.sub(r"\W+", "-", judge).strip("-") for judge in judges]
    if not all(stems) or len({stem.casefold() for stem in stems}) < len(stems):
        raise InputError("--judges needs different names, separated by commas: --judges A,B.")
    paths = {judge: path.with_stem(f"{path.stem}-{stem}") for judge, stem in zip(judges, stems, strict=True)}
    paths = paths if len(judges) > 1 else {judges[0] if judges else "": path}
    for sheet in paths.values():
        if has_answers(sheet):
            raise InputError(f"{sheet} holds a judge's answers, which a new sheet would replace. Give -o another name.")
        check_output(sheet)
    return paths


def _write(
    workspace: Workspace, kind: Kind, sheets: dict[str, list[Line]], paths: dict[str, Path], language: str
) -> Path | None:
    made = [
        Sheet(kind, sheets[judge], judge, workspace.dialect, workspace.standard, language, notice(workspace))
        for judge in paths
    ]
    first = next(iter(paths.values()))
    beside = [first.with_name(f"guidelines-{kind}-{language}.txt")] if first.suffix.lower() == ".csv" else []
    files = dict(zip(paths.values(), map(WRITERS[first.suffix.lower()], made), strict=True))
    write_outputs(files | {path: as_guidelines(made[0]) for path in beside}, workspace=workspace)
    return beside[0] if beside else None


def _check(kind: Kind, size: int | None, judges: int, overlap: int | None, language: str, of_words: bool) -> None:
    if kind not in PAPER_SIZES or language not in LANGUAGES:
        raise InputError("Sheets are of sentences or words, in the language en or de.")
    if (size is not None and size < 1) or (overlap is not None and overlap < 0):
        raise InputError("-n must be at least 1, and --overlap at least 0.")
    if overlap and (judges < 2 or overlap > (size or PAPER_SIZES[kind])):
        raise InputError(
            "--overlap is the part of the -n items that all judges get. It needs --judges A,B and can't exceed -n."
        )
    if kind == "sentences" and of_words:
        raise InputError(
            "--below and --context are for words. A sample of sentences always reaches below the threshold."
        )


@public
def export_sheets(
    kind: Kind,
    path: str | Path,
    workspace: Where = None,
    *,
    size: int | None = None,
    judges: Sequence[str] = (),
    overlap: int | None = None,
    seed: int = 0,
    paper: bool = False,
    below: bool = False,
    context: bool = False,
    disagreements: bool = False,
    language: str = "en",
    kinds: str | Sequence[str] = (),
    evidence: str | Sequence[str] = (),
) -> Exported:
    """Sample `size` distinct items that nobody has judged. `overlap` of them go to every judge, by default a fifth."""
    _check(kind, size, len(judges), overlap, language, below or context)
    if (wanted := Wanted.of(kinds, evidence)) and (kind != "words" or disagreements):
        raise InputError(f"{str(wanted).split()[0]} picks the entries for a new sample of words. Leave it out here.")
    found, paths, rng = Workspace.find(workspace), _paths(Path(path), judges), random.Random(seed)
    if disagreements:
        if not (lines := list(_disagreements(found, kind, language))[:size]):
            raise InputError(f"The judges disagree on no {kind[:-1]} pair, so there is nothing to resolve.")
        beside = _write(found, kind, dict.fromkeys(paths, lines), paths, language)
        sizes = dict.fromkeys(paths.values(), len(lines))
        return Exported(sizes, beside, len(lines), len(lines) * (len(paths) > 1), {}, 0)

    whole, judged = population(found, kind), {answer.id for answer in stored_answers(found)}
    if wanted and not wanted.in_lexicon([*found.entries(), *(found.entries(REJECTED) if below else ())]):
        raise InputError(f"{found.path} has no entries that pass {wanted}.")
    pool = _pool(whole, paper, below, wanted)
    unjudged, size = [item for item in pool if item.id not in judged], size or PAPER_SIZES[kind]
    if not (chances := draw(unjudged, size, rng)):
        if kind == "sentences" and not whole.items:
            raise InputError(
                f"{found.path} has no sentence pairs. To have its entries judged: `annotate export words`."
            )
        has_listed = not wanted.evidence and whole.with_evidence(LISTED).items
        remedy = " Listed entries are drawn only with --evidence listed." * bool(has_listed)
        raise InputError(f"{found.path} has no {kind} left to judge.{remedy}")
    if len(chances) < size:
        few = f", with at most {MOST_OF_A_PATTERN} of a stub pattern" if kind == "sentences" else ""
        warn(f"There are only {len(chances)} unjudged items to draw{few}, not {size}.")
    overlap = round(_PAPER_OVERLAP * len(chances)) if overlap is None else overlap
    overlap = min(overlap, len(chances)) if len(paths) > 1 else 0
    shares = divide(list(chances), list(paths), overlap, rng)
    if not all(shares.values()):
        raise InputError(f"{len(chances)} items are too few for {len(paths)} judges. Raise -n or --overlap.")
    quotable = [*text_examples(found), *found.aligned_pairs().values()] if context else []
    examples = {pair.id: f"{pair.dialect}\n{pair.standard}".strip() for pair in quotable}
    sheets = {
        judge: [Line(*item[:3], examples.get(item.example, "")) for item in items] for judge, items in shares.items()
    }
    beside = _write(found, kind, sheets, paths, language)

    given, known, draws = {judge: set(items) for judge, items in shares.items()}, set(stored_draws(found)), []
    for item, chance in chances.items():
        rounded, receivers = float(f"{chance:.6g}"), ", ".join(judge for judge in paths if item in given[judge])
        draws.append(Draw(kind, *item[:3], item.stratum, rounded, item.score, whole.threshold, seed, receivers))
    with found.locked():
        found.stage_lines(SAMPLES, Draw._fields, [row for row in draws if row not in known])
        found.save()
    strata = dict(sorted(Counter(item.stratum for item in chances).items()))
    sizes = {paths[judge]: len(items) for judge, items in shares.items()}
    return Exported(sizes, beside, len(chances), overlap, strata, len(pool) - len(unjudged))
