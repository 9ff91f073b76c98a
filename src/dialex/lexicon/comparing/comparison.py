"""`compare`: the lexicon against a reference dictionary, and beside the word-vector baseline."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from rapidfuzz.distance import Indel

from dialex.errors import InputError, warn
from dialex.formats.arguments import public
from dialex.formats.tables.in_memory import File, as_table
from dialex.formats.word_lists.reader import listed_rows, read_word_list
from dialex.grouping import grouped
from dialex.lexicon.entries.describing import are_spellings_of_one_word
from dialex.progress import Progress, silent
from dialex.results import Result
from dialex.text.normal import word_key
from dialex.text.similarity import outline
from dialex.text.standard import standard_of
from dialex.workspace.folder import Where, Workspace
from dialex.workspace.records import INFERRED, LINKED, LISTED, Entry, frame_of, frame_of_rows

if TYPE_CHECKING:
    import pandas as pd

VERDICTS = ("same", "other form", "spelling variant", "different")
_SAME_STANDARD_WORD = 0.9
SIDES = ("standard", "dialect")
SYSTEMS = {LINKED: "dialex", INFERRED: "dialex, inferred", LISTED: "dialex, listed"}
"""Each has its own figures: inferred entries are look-alikes, and the reference may be the very list."""


class Verdict(NamedTuple):
    system: str
    dialect: str
    standard: str
    quartile: int
    verdict: str
    """One of `VERDICTS`; empty if the reference has neither word."""
    reference: str
    found_by: str
    """Which of the entry's words the reference has: one of `SIDES`, `both`, or empty."""


@dataclass(frozen=True)
class Comparison(Result):
    summary: dict[str, Any]
    verdicts: list[Verdict]
    workspace: Workspace
    inputs: list[Path]

    @property
    def rows(self) -> list[dict[str, Any]]:
        return [{"system": one["system"]} | row for one in self.summary["systems"] for row in one["quartiles"]]

    @property
    def table(self) -> "pd.DataFrame":
        """Each system's coverage and agreement, by quartile."""
        return frame_of_rows(self.rows)

    @property
    def mismatches(self) -> list[Verdict]:
        """The real disagreements first."""
        differing = [verdict for verdict in self.verdicts if verdict.verdict in VERDICTS[1:]]
        return sorted(differing, key=lambda v: (v.system == "muse", -VERDICTS.index(v.verdict), -v.quartile))

    @property
    def entries(self) -> "pd.DataFrame":
        return frame_of(self.verdicts, Verdict._fields)


class _Reference:
    def __init__(self, path: Path, workspace: Workspace) -> None:
        self._lemma = standard_of(workspace.standard).lemma
        self.translations: dict[str, set[str]] = defaultdict(set)
        self._spellings: dict[str, set[tuple[str, str]]] = defaultdict(set)
        self.skipped = 0
        table = read_word_list(path, workspace.codes)
        for row in listed_rows(table, workspace.standard, path):
            dialect, others = (list(map(word_key, words)) for words in (row.dialect, row.standard))
            self.skipped += not (dialect and others)
            for word in dialect:
                for other in others:
                    self.translations[word].add(other)
                    self._spellings[other].add((word, other))
        if not self.translations:
            raise InputError(f"{path} holds no word pairs. It needs the columns `dialect` and `standard`.")

    def _bases(self, word: str) -> set[str]:
        """The word and its possible lemmas. Case is gone by now, and may decide between noun and verb."""
        return {word, *(word_key(self._lemma(form) or form) for form in (word, word.capitalize()))}

    def judge(self, dialect: str, standard: str) -> tuple[str, set[tuple[str, str]]]:
        """The verdict on a pair in lower case, and the reference's pairs that it rests on."""
        by_dialect = {(dialect, other) for other in self.translations.get(dialect, ())}
        by_standard = {pair for base in self._bases(standard) for pair in self._spellings.get(base, ())}
        if (dialect, standard) in by_dialect:
            return "same", {(dialect, standard)}
        if forms := {pair for pair in by_dialect if self._bases(pair[1]) & self._bases(standard)}:
            return "other form", forms
        variants = {pair for pair in by_standard if are_spellings_of_one_word(dialect, pair[0])}
        variants |= {
            p
            for p in by_dialect
            if Indel.normalized_similarity(outline(p[1]), outline(standard)) >= _SAME_STANDARD_WORD
        }
        if variants:
            return "spelling variant", variants
        return "different" if by_dialect | by_standard else "", by_dialect | by_standard

    def _found_by(self, dialect: str, standard: str) -> str:
        has_standard = any(base in self._spellings for base in self._bases(standard))
        if dialect in self.translations:
            return "both" if has_standard else "dialect"
        return "standard" * has_standard

    def verdicts(self, system: str, entries: Iterable[tuple[str, str, int]]) -> list[Verdict]:
        verdicts = []
        for dialect, standard, quartile in entries:
            keys = word_key(dialect), word_key(standard)
            verdict, pairs = self.judge(*keys)
            shown = "; ".join(f"{d} = {s}" for d, s in sorted(pairs)[:5])
            verdicts.append(Verdict(system, dialect, standard, quartile, verdict, shown, self._found_by(*keys)))
        return verdicts


def _share(part: int, whole: int) -> float | None:
    return round(part / whole, 4) if whole else None


def _by_side(verdicts: Sequence[Verdict], side: str) -> dict[str, Any]:
    """As if the entries were looked up by this side's word alone."""
    counts = Counter(verdict.verdict for verdict in verdicts if verdict.found_by in (side, "both"))
    covered = counts.total()
    return {
        f"{side}_covered": covered,
        f"{side}_coverage": _share(covered, len(verdicts)),
        f"{side}_different": counts["different"],
        f"{side}_exact_agreement": _share(counts["same"], covered),
        f"{side}_agreement": _share(covered - counts["different"], covered),
    }


def _by_quartile(verdicts: Sequence[Verdict], has_quartiles: bool) -> list[dict[str, Any]]:
    table = []
    for quartile in (1, 2, 3, 4, "all") if has_quartiles else ("all",):
        own = [verdict for verdict in verdicts if quartile in (verdict.quartile, "all")]
        counts = Counter(verdict.verdict for verdict in own)
        covered = counts.total() - counts[""]
        table.append(
            {
                "quartile": quartile,
                "entries": counts.total(),
                "covered": covered,
                "coverage": _share(covered, counts.total()),
            }
            | {verdict.replace(" ", "_"): counts[verdict] for verdict in VERDICTS}
            | {
                "exact_agreement": _share(counts["same"], covered),
                "agreement": _share(covered - counts["different"], covered),
            }
            | {name: figure for side in SIDES for name, figure in _by_side(own, side).items()}
        )
    return table


def _first_choices(reference: _Reference, systems: dict[str, dict[str, str]]) -> dict[str, dict[str, Any]]:
    """Each system's best translation of the reference's dialect words: of all it knows, and of those all know."""
    common = [word for word in reference.translations if all(word in best for best in systems.values())]
    table = {}
    for system, best in systems.items():
        right = {
            word: reference.judge(word, best[word])[0] in VERDICTS[:2]
            for word in reference.translations
            if word in best
        }
        table[system] = {
            "reference_words_known": len(right),
            "precision_at_1": _share(sum(right.values()), len(right)),
            "words_known_to_all": len(common),
            "precision_at_1_on_those": _share(sum(right[word] for word in common), len(common)),
        }
    return table


def _best(entries: Iterable[Entry]) -> dict[str, Entry]:
    return {entry.key[0]: entry for entry in sorted(entries, key=lambda entry: (entry.score, entry.count))}


@public
def compare(
    dictionary: File,
    workspace: Where = None,
    *,
    muse: tuple[str | Path, str | Path] | None = None,
    retrieval: Literal["csls", "cosine"] = "csls",
    encoding: str | None = None,
    progress: Progress = silent,
) -> Comparison:
    """Coverage and agreement by evidence and quartile. `muse` names the two sides' fastText .vec files."""
    found = Workspace.find(workspace)
    found.step("align")
    entries, reference = found.entries(), _Reference(path := as_table(dictionary), found)
    by_evidence = grouped(entries, lambda entry: entry.evidence)
    parts = {name: by_evidence[e] for e, name in SYSTEMS.items() if by_evidence[e]} or {SYSTEMS[LINKED]: []}
    verdicts = {name: reference.verdicts(name, ((*e[:2], e.quartile) for e in own)) for name, own in parts.items()}
    choices = {name: {word: entry.key[1] for word, entry in _best(own).items()} for name, own in parts.items()}
    best, chief = _best(parts[next(iter(parts))]), next(iter(parts))
    if len(parts) > 1 and (shared := sum(v.verdict == "same" for v in verdicts.get(SYSTEMS[LISTED], ()))):
        warn(
            f"{shared:,} listed entries are in the reference too. They taught the spelling model, and no longer count "
            "as linked or inferred. For figures to publish, compare a lexicon that was made without the word list."
        )
    summary: dict[str, Any] = {
        "reference_words": len(reference.translations),
        "reference_rows_skipped": reference.skipped,
    }
    if muse:
        from dialex.lexicon.comparing.muse import read_vectors, translate

        progress("Reading and mapping word vectors", 0, None)
        vectors = read_vectors(Path(muse[0])), read_vectors(Path(muse[1]))
        choices["muse"], seeds = translate([*best, *reference.translations], *vectors, retrieval)
        baseline = (
            (e.dialect, choices["muse"][word], e.quartile)
            for word, e in sorted(best.items())
            if word in choices["muse"]
        )
        verdicts["muse"] = reference.verdicts("muse", baseline)
        summary["muse"] = {"retrieval": retrieval, "seeds": seeds}

    def figures(name: str) -> dict[str, Any]:
        """The baseline stands beside the first system."""
        rivals = {name, chief if name == "muse" else "muse"} & choices.keys()
        first = _first_choices(reference, {one: choices[one] for one in rivals})[name]
        has_quartiles = (chief if name == "muse" else name) == SYSTEMS[LINKED]
        return {"system": name, **first, "quartiles": _by_quartile(verdicts[name], has_quartiles)}

    summary["systems"] = list(map(figures, sorted(verdicts, key=lambda name: name not in (chief, "muse"))))
    inputs = [path, *map(Path, muse or ())]
    return Comparison(summary, [verdict for system in verdicts.values() for verdict in system], found, inputs)
