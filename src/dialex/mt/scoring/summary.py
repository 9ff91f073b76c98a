"""From the systems' translations to the rows of an evaluation."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from dialex.errors import some
from dialex.mt.scoring import diagnostics
from dialex.mt.scoring.comparisons import paired_tests
from dialex.mt.scoring.intervals import Index, Measured, Part, Row, Scorer, measure, rounded
from dialex.mt.scoring.metrics import Metric
from dialex.mt.systems.replies import FAULTS, fault_counts
from dialex.mt.systems.runs import Output, reference_owner
from dialex.progress import Progress, tracked
from dialex.text.normal import word_key
from dialex.workspace.folder import Workspace

_FINEST_FIRST = ("comet", "chrf-variants", "chrf", "chrf++", "ter", "bleu")  # For ranking single sentences.


@dataclass
class Summary:
    index: Index
    metrics: list[Metric]
    scorer: Scorer
    shared: Output | None
    """Whose translation of the standard is everyone's pseudo-reference."""
    of_sentences: bool
    levels: dict[str, float | None]
    """The varieties' dialectness."""
    is_dialect: Callable[[str, str], bool] | None
    progress: Progress

    def measured(self, output: Output) -> list[Measured]:
        """Under each metric."""
        self.progress(f"Counting matches of {output.name}", 0, None)
        owner = reference_owner(output, self.shared)
        return [measure(output, owner, metric, self.index, self.of_sentences) for metric in self.metrics]

    def _rows(self, of_run: Sequence[Measured], parts: list[Part], what: str) -> list[Row]:
        found, run, owner = [], of_run[0].run, of_run[0].owner
        for part in tracked(parts, f"Scoring {run.name} {what}", len(parts), self.progress):
            facts = diagnostics.output_facts(run, owner, self.index, part)
            facts["dialectness"] = self.levels.get(part.name) if part.variety else None
            facts["is_standard"] = bool(part.variety and part.variety.is_standard)
            facts["language"] = self.index.language_of(part)
            facts |= fault_counts([run.replies[n] for n in part.positions]) or dict.fromkeys(FAULTS)
            facts |= diagnostics.dialect_shares(run, self.index, part, self.is_dialect)
            found += [self.scorer.result(one, part) | facts for one in of_run]
        return found

    def scores(self, measured: Sequence[Sequence[Measured]]) -> dict[str, list[Row]]:
        """`measured` has a list for each system."""
        results = [row for of_run in measured for row in self._rows(of_run, self.index.parts, "by variety")]
        by_metric = zip(*measured, strict=True)
        return {
            "results": results,
            "overall": [row for of_run in measured for row in self._rows(of_run, self.index.wholes, "overall")],
            "regions": [row for of_metric in by_metric for one in of_metric for row in self.scorer.regions(one)],
            "correlations": diagnostics.correlations(results),
        }

    def tests(self, measured: Sequence[Sequence[Measured]], between_varieties: bool) -> list[Row]:
        by_metric = zip(*measured, strict=True)
        return [row for of_metric in by_metric for row in paired_tests(self.index, of_metric, between_varieties)]

    def findings(self, measured: Sequence[Sequence[Measured]], workspace: Workspace | None) -> Row:
        finest = [min(of_run, key=lambda one: _FINEST_FIRST.index(one.metric)) for of_run in measured]
        entries = workspace.entries() if workspace and workspace.has("align") and workspace.step("align") else []
        forms = {word_key(e.dialect): e.standard for e in sorted(entries, key=lambda e: (e.count, e.score))}
        index, places = self.index, diagnostics.dialect_words(self.index)
        return {
            "worst_examples": [row for one in finest for row in diagnostics.worst_examples(one, index)],
            "costly_words": [row for one in finest for row in diagnostics.costly_words(one, index, places, forms)],
        }

    def sentences(self, measured: Sequence[Sequence[Measured]]) -> list[Row]:
        rows = []
        for of_run in measured:
            run, references = of_run[0].run, of_run[0].references
            for part in self.index.parts:
                for n in part.positions.tolist():
                    segment, reply = self.index.given[n], run.replies[n]
                    row: Row = {"system": run.name, "variety": part.name, "dialect": segment.dialect}
                    row |= {"standard": segment.standard, "translation": reply.text, "reference": references[n]}
                    row |= rounded({one.metric: one.sentence_scores[n] for one in of_run})
                    row["standard_translation"] = run.standard[n]
                    faults = None if reply.faults is None else " ".join(reply.faults)
                    rows.append(row | {"faults": faults, "trimmed": reply.trimmed})
        return rows


def weaknesses(record: Mapping[str, Any]) -> Iterator[str]:
    for_ter = " Under TER, that is 100 or more." * ("ter" in record["signatures"])
    for system in record["systems"]:
        name, metric = system["name"], next(iter(record["signatures"]))
        results = [row for row in record["results"] if (row["system"], row["metric"]) == (name, metric)]
        if collapsed := [row["variety"] for row in results if row["collapsed"]]:
            yield (
                f"The output of {name} has collapsed on {some(collapsed)}: it, or its pseudo-reference, says the "
                "same for different sentences. These scores mean nothing."
            )
        if empty := sum(row["empty"] for row in results):
            yield f"{name} gave {empty} empty translations. They score 0 and stay in." + for_ter
        if empty := sum(row.get("empty_references", 0) for row in results):
            yield f"{empty} pseudo-references for {name} are empty. Their sentences score 0 and stay in." + for_ter
        faults = system.get("faults", {})
        if found := [f"{faults[key]:,} {wording}" for key, wording in FAULTS.items() if faults.get(key)]:
            trimmed = f", but for {faults['trimmed']:,} trimmed preambles or thoughts" * bool(faults["trimmed"])
            remedies = " See --trim-preambles." * (faults["preambles"] > faults["trimmed"])
            remedies += " Raise --max-tokens." * bool(faults["cut_off"])
            yield (
                f"Of the {faults['replies']:,} replies of {name}: {', '.join(found)}. They are scored as they "
                f"came{trimmed}.{remedies}"
            )
