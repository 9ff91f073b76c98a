"""The data card of an exported data set: Hugging Face's header, the counts, the judges' agreement and the method."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from textwrap import indent
from typing import Any

from dialex import __version__
from dialex.exports.hub import language_fields, licence_fields
from dialex.formats.datasets.segments import UNMARKED
from dialex.formats.writing.markdown import table, text
from dialex.grouping import by_count
from dialex.judging.summary import summarise
from dialex.workspace.attribution import credit
from dialex.workspace.folder import Workspace
from dialex.workspace.manifest import Source
from dialex.workspace.publication import default_title, publication_of
from dialex.workspace.verdicts import Answer, min_grade_of

Rows = Mapping[str, Sequence[Mapping[str, Any]]]

MARK = "<!-- Written by `dialex export dataset`, which replaces this file. -->"

_COLUMNS = {
    "id": "A hash of the two sentences",
    "dialect": "The dialect sentence, in NFC",
    "standard": "Its partner in the standard language",
    "variety": "The sub-dialect, where the source names one",
    "grade": "The mean of the judges' grades, or of their resolutions: 5 is the same meaning, and 1 unrelated",
    "grades": "Each judge's own grade",
    "verdict": "`right`, `open` (the judges disagree), `abstained` or `unjudged`",
    "score": "The miner's score. Empty for a pair that was given.",
    "source": "The source's name",
    "licence": "Its licence. Empty if nobody has stated it.",
    "dialect_lang": "The dialect's BCP 47 tag",
    "standard_lang": "The standard's",
    "dialect_title": "The dialect sentence's page",
    "standard_title": "The standard sentence's",
    "dialect_url": "The revision of the dialect's page, for text from Wikipedia",
    "standard_url": "That of the standard's",
    "pattern": "Equal for sentences that differ only in names and numbers",
}
_NOT_IN_YAML = re.compile(r"[\x7f-\x9f\u2028\u2029\ufffe\uffff]")
_TYPES = {"grade": {"dtype": "float64"}, "score": {"dtype": "float64"}, "grades": {"sequence": "int64"}}


def _header(workspace: Workspace, rows: Rows, title: str) -> str:
    """YAML, whose values are written as JSON. YAML has no surrogate pairs, so only what it can't hold is escaped."""
    licences = {row["licence"] for own in rows.values() for row in own} | ({publication_of(workspace).licence} - {""})
    files = [{"split": name, "path": f"{name}.jsonl"} for name in rows if rows[name]]
    values = {
        "pretty_name": title,
        **language_fields([workspace.dialect.tag, workspace.standard.tag]),
        **licence_fields(licences),
        "task_categories": ["translation"],
        "configs": [{"config_name": "default", "data_files": files}],
        "dataset_info": {"features": [{"name": name, **_TYPES.get(name, {"dtype": "string"})} for name in _COLUMNS]},
    }
    lines = "\n".join(f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in values.items())
    return f"---\n{_NOT_IN_YAML.sub(lambda found: json.dumps(found[0])[1:-1], lines)}\n---"


def _counts(rows: Rows, column: str, blank: str) -> str:
    counts = {name: Counter(row[column] or blank for row in own) for name, own in rows.items()}
    totals = sum(counts.values(), Counter[str]())
    body = [[text(value), *(f"{own[value]:,}" for own in (*counts.values(), totals))] for value in by_count(totals)]
    return table([column.capitalize(), *rows, "all"], body, 1)


def _sizes(rows: Rows) -> str:
    body = []
    for name, own in rows.items():
        pages, patterns = {row["dialect_title"] for row in own} - {""}, {row["pattern"] for row in own}
        body.append([name, *(f"{len(counted):,}" for counted in (own, pages, patterns))])
    return table(["Split", "Pairs", "Pages", "Patterns"], body, 1)


def _judging(workspace: Workspace, answers: Sequence[Answer]) -> Iterator[str]:
    if not answers:
        yield "No pair has been judged, so there is no agreement to report, and the pairs' precision is unmeasured."
        return
    summary = summarise(answers, "sentences", min_grade_of(workspace), workspace)
    verdicts, agreement = summary["verdicts"], summary["agreement"]
    yield (
        f"Judges: {len(summary['judges'])}. They graded {sum(verdicts.values()):,} candidate pairs from 1 to 5, and "
        f"grades from {summary['min_grade']} are right: {', '.join(f'{n:,} {name}' for name, n in verdicts.items())}. "
        "These figures include pairs that are not in the data set."
    )
    names = {"exact": "Exact agreement", "pearson": "Pearson's r", "kappa": "Cohen's kappa, quadratic weights"}
    names["alpha"] = "Krippendorff's alpha, ordinal"
    body = [[name, "undefined" if agreement[key] is None else f"{agreement[key]:z.2f}"] for key, name in names.items()]
    if agreement["n"]:
        yield table([f"Agreement on the {agreement['n']:,} pairs with two or more grades", "Value"], body, 1)
    else:
        yield "No pair has grades from two judges, so agreement is unmeasured."
    if (estimate := summary["estimate"]) and estimate["judged"]:
        caveats = (caveat for caveat in summary["caveats"] if "has no name" not in caveat)  # That one names judges.
        yield (
            f"Before verdicts removed any, the bitext's precision is estimated at {estimate['precision']:.2f} (95%: "
            f"{estimate['low']:.2f} to {estimate['high']:.2f}). "
            + f"That speaks only of the {estimate['covered']:.0%} of it whose scores were sampled. "
            * (estimate["covered"] < 1)
            + " ".join(map(text, caveats))
        ).strip()


def _origin(source: Source, workspace: Workspace) -> str:
    if not (mined := source.get("mined")):
        return f"- {text(source['name'])}: given as pairs."
    settings, models = mined["settings"], ", ".join(model["name"] for model in mined["models"].values())
    files = ", ".join(file["file"] for file in source["inputs"] if "file" in file)
    method = settings["method"] + " and the published recipe" * settings["paper"] + f" ({models})" * bool(models)
    threshold = workspace.settings("mine").get("threshold", settings["threshold"])
    mining = f"mined{f' from {files}' * bool(files)} with the method {method}, at the threshold {threshold}"
    return "- " + text(f"{source['name']}: {mining}.")


def _method(workspace: Workspace, sources: Sequence[Source], settings: Mapping[str, Any]) -> Iterator[str]:
    yield "\n".join(_origin(source, workspace) for source in sources)
    chosen = (
        "Every pair was judged right."
        if settings["judged_only"]
        else "Pairs that were judged wrong are left out. Mined pairs that nobody has judged may differ in content."
    )
    split = (
        "The splits are by page, or by standard sentence where there is none, and share no page, sentence or pattern."
        if settings["by_page"]
        else "The splits are by standard sentence, and share no sentence or pattern."
    )
    yield f"{chosen} {split} Made with dialex {__version__} and the seed {settings['seed']}."
    if dropped := settings["dropped"].most_common():
        yield table(["Left out", "Pairs"], [[reason, f"{count:,}"] for reason, count in dropped], 1)


def card(
    workspace: Workspace, rows: Rows, sources: Sequence[Source], answers: Sequence[Answer], settings: Mapping[str, Any]
) -> str:
    stated = publication_of(workspace)
    title = stated.title or default_title(workspace)
    credits = [f"- {text(credit(workspace, source))}" for source in sources]
    unstated = any(not row["licence"] for own in rows.values() for row in own)
    parts = [
        _header(workspace, rows, title),
        MARK,
        f"# {text(title)}: parallel sentences",
        f"{sum(map(len, rows.values())):,} sentence pairs, for machine translation of the dialect.",
        '    datasets.load_dataset("FOLDER")\n    dialex evaluate FOLDER --split test --model NAME',
        "## Counts",
        _sizes(rows),
        _counts(rows, "variety", UNMARKED),
        _counts(rows, "verdict", ""),
        "## Judgements and agreement",
        *_judging(workspace, answers),
        "## Method",
        *_method(workspace, sources, settings),
        "## Columns",
        table(["Column", "Holds"], [[f"`{name}`", meaning] for name, meaning in _COLUMNS.items()], 2),
        "## Sources and licences",
        _counts(rows, "source", "none"),
        _counts(rows, "licence", "not stated"),
        "\n".join(credits),
        "`attribution.txt` lists the pages." + " Rows whose licence is not stated may not be free to share." * unstated,
        *(["## Citation", *map(text, stated.lines), indent(stated.bibtex, "    ")] if stated.title else []),
    ]
    return "\n\n".join(filter(None, parts))
