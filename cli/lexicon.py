"""`dialex align`, `dialex compare` and `dialex correct`."""

from pathlib import Path
from shlex import quote
from typing import TYPE_CHECKING, Annotated, Any, Literal

import dialex
from dialex.errors import InputError

from . import options
from .options import SOURCE, Encoding, WorkspaceFolder, argument, flag
from .output import Call, print_dropped, print_next, print_records, print_table, shown

if TYPE_CHECKING:
    from dialex.lexicon.pipeline import Aligned

_SHOWN = 8
_CHANGES = ("removed", "added", "changed")
_CHANGES_SHOWN = 20


def align(
    call: Call,
    bitext: Annotated[
        list[Path] | None, flag("--bitext PAIRS", "Your own table, TMX, `a ||| b` lines or CODET folder; repeatable.")
    ] = None,
    standard: Annotated[
        Path | None, flag("--standard FILE", "Makes --bitext plain dialect lines, and these their twins.")
    ] = None,
    dialect_text: Annotated[
        list[Path] | None,
        flag(
            "--dialect-text FILE",
            "Text with no translation: lines, subtitles, a table, or a folder of them; repeatable.",
        ),
    ] = None,
    dictionary: Annotated[
        list[Path] | None, flag("--dictionary FILE", "Your own word list, also Toolbox or LIFT; repeatable.")
    ] = None,
    add: Annotated[bool, flag("--add", "Keep the workspace's sources, and add or update these.", SOURCE)] = False,
    name: Annotated[list[str] | None, flag("--name NAME", "One for each. Default: the file's.", SOURCE)] = None,
    licence: Annotated[list[str] | None, flag("--licence --license", "One for each, or for all.", SOURCE)] = None,
    citation: Annotated[list[str] | None, flag("--citation TEXT", "One for each, or for all.", SOURCE)] = None,
    variety: Annotated[
        list[str] | None, flag("--variety NAME", "Of texts and word lists: one for each, or for all.", SOURCE)
    ] = None,
    encoding: Encoding = None,
    languages: options.Languages = None,
    method: Annotated[
        Literal["hybrid", "spelling", "awesome"] | None, flag("--method", "Default: hybrid. spelling needs no model.")
    ] = None,
    model: options.AlignerName = None,
    layer: Annotated[int | None, flag("--layer N", "The model's layer. Default: 8.", min=1)] = None,
    threshold: Annotated[float | None, flag("--threshold", "The lowest score kept. Default: 0.5; --paper 0.8.")] = None,
    paper: Annotated[bool, flag("--paper", "The recipe of Artemova and Plank (2023).")] = False,
    keep_identical: Annotated[bool, flag("--keep-identical", "Keep words that are the same on both sides.")] = False,
    quartile_by: Annotated[options.Side, flag("--quartile-by", "Whose frequency makes the quartiles.")] = "dialect",
    infer: Annotated[
        bool | None, flag("--infer/--no-infer", "Make entries from untranslated text. Default: yes.")
    ] = None,
    tagger: options.Tagger = None,
    no_tagger: Annotated[bool, flag("--no-tagger", "Leave out parts of speech, genders and labels.")] = False,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    workspace: WorkspaceFolder = None,
) -> None:
    """Make a lexicon of sentence pairs, untranslated text and word lists."""
    if tagger and no_tagger:
        raise InputError("--tagger and --no-tagger don't go together. Leave out one of the two.")
    flags: dict[str, Any] = {name: value for name, value in call.flags.items() if name != "no_tagger"}
    flags["tagger"] = False if no_tagger else tagger
    aligned = dialex.align(**flags, progress=call.progress)
    call.end_if_json({"workspace": str(aligned.workspace.path), **aligned.record})
    show_aligned(aligned)
    show_analysis(aligned.record["analysis"])
    counts = aligned.record["counts"]
    print_next("coverage" if counts.get("sentences") and not counts["pairs"] else "report", aligned.workspace.path)
    print_lookup(aligned, "Or")


def print_lookup(aligned: "Aligned", opening: str) -> None:
    if aligned.entries:
        commonest = max(aligned.entries, key=lambda entry: entry.count * (len(entry.dialect) > 3))
        print_next(f"lookup {quote(commonest.dialect)}", aligned.workspace.path, opening)


def align_again(workspace: Path) -> str:
    """The command with the settings that made the workspace's lexicon."""
    from dialex.lexicon.aligning.awesome import LAYER
    from dialex.neural.loading import MBERT
    from dialex.tagging.taggers import BUILT_IN, NONE
    from dialex.workspace.folder import Workspace

    record = Workspace(workspace).manifest["steps"]["align"]
    settings, aligner = record["settings"], record["models"].get("aligner", {"name": MBERT, "layer": LAYER})
    tagger = settings.get("tagger", BUILT_IN)
    flags = {
        "--paper" if settings["paper"] else f"--method {settings['method']}": True,
        f"--threshold {settings['threshold']}": True,
        f"--model {quote(aligner['name'])}": aligner["name"] != MBERT,
        f"--layer {aligner['layer']}": aligner["layer"] != LAYER,
        "--keep-identical": settings["keep_identical"],
        "--no-infer": not settings.get("infer", True),
        "--no-tagger" if tagger == NONE else f"--tagger {quote(tagger)}": tagger != BUILT_IN,
        "--quartile-by standard": settings["quartile_by"] == "standard",
    }
    return " ".join(["align", *(flag for flag, is_used in flags.items() if is_used)])


def show_aligned(aligned: "Aligned") -> None:
    path = aligned.workspace.path / "lexicon.tsv"
    counts, corrections = aligned.record["counts"], aligned.record["corrections"]
    read = [f"{counts['pairs']:,} pairs"] * bool(counts["pairs"])
    if counts.get("sentences"):
        read.append(f"{counts['sentences']:,} untranslated sentences ({counts['running_words']:,} running words)")
    if counts.get("listed"):
        from dialex.workspace.attribution import lexicon_sources
        from dialex.workspace.manifest import LIST_KIND

        has_lists = any(source["kind"] == LIST_KIND for source in lexicon_sources(aligned.workspace))
        read.append("word lists" if has_lists and not aligned.record["settings"]["paper"] else "corrections")
    print(f"Kept {counts['entries']:,} entries from {' and '.join(read) or '0 pairs'}, in {path}")
    if counts.get("sentences") or counts.get("listed"):
        from dialex.workspace.records import EVIDENCE

        print("By evidence: " + ", ".join(f"{counts.get(name, 0):,} {name}" for name in EVIDENCE))
    if "asked_of_model" in counts:
        print(f"The model saw {counts['asked_of_model']:,} of the pairs.")
    if "judgements_used" in counts:
        print(f"The score was refitted to {counts['judgements_used']:,} verdicts.")
    if corrections:
        print("Corrections applied: " + ", ".join(f"{count} {action}" for action, count in corrections.items()))
    print_dropped(aligned.record["dropped"])


def show_analysis(analysis: dict[str, Any]) -> None:
    quartiles = [q for q in analysis["quartiles"] if q["entries"]]
    if not quartiles:
        return
    kinds = [(k["kind"], k["entries"], ", ".join(f"{d} ({s})" for d, s in k["examples"])) for k in analysis["kinds"]]
    if kinds:
        print_table(["Kind", "Entries", "Commonest"], kinds)
    frequencies = "{lowest_frequency}-{highest_frequency}".format_map
    rows = [(q["quartile"], frequencies(q), q["entries"], q["mean_score"], q["mean_edit_distance"]) for q in quartiles]
    header = ["Quartile", f"Frequency ({analysis['quartile_by']})", "Entries", "Mean score", "Mean edit distance"]
    print_table(header, rows)
    bins, pearson = analysis["edit_distance"]["histogram"], analysis["edit_distance"]["correlation_with_probability"]
    print_table(["Edit distance", *(f"{b['from']:g}" for b in bins)], [["Entries", *(b["entries"] for b in bins)]])
    print(f"Correlation with alignment probability: {shown(pearson)}")
    changes = [
        (f"{c['standard']} → {c['dialect']}", c["entries"], ", ".join(" → ".join(pair) for pair in c["examples"][:2]))
        for c in analysis["correspondences"][:_SHOWN]
    ]
    print_table(["Standard → dialect", "Entries", "Examples"], changes)
    own = analysis["no_look_alike"]
    examples = ", ".join(f"{dialect} ({standard})" for dialect, standard, _ in own["best"][:_SHOWN])
    print(f"\n{own['entries']:,} entries have no look-alike" + (f": {examples}" if examples else "."))


def compare(
    call: Call,
    dictionary: Annotated[Path, argument("A table with dialect and standard columns.")],
    muse: Annotated[
        tuple[Path, Path] | None,
        flag("--muse DIALECT.vec STANDARD.vec", "Also score the fastText and Procrustes baseline."),
    ] = None,
    retrieval: Annotated[Literal["csls", "cosine"], flag("--retrieval", "How --muse finds neighbours.")] = "csls",
    mismatches: Annotated[
        Path | None,
        flag("--output -o FILE", "All mismatches: .tsv, .csv or .xlsx. The table by quartile: .tex or .md."),
    ] = None,
    encoding: Encoding = None,
    workspace: WorkspaceFolder = None,
) -> None:
    """Compare the lexicon with a reference dictionary."""
    from dialex.formats.writing.endings import check_ending
    from dialex.lexicon.comparing import comparison
    from dialex.report.comparison import FOR_PRINT, FORMATS

    if mismatches:
        check_ending(mismatches, FORMATS)
    compared = comparison.compare(dictionary, workspace, muse=muse, retrieval=retrieval, progress=call.progress)
    if mismatches:
        dialex.write_comparison(compared, mismatches)
    summary = compared.summary
    call.end_if_json(summary | {"mismatches": [verdict._asdict() for verdict in compared.mismatches]})
    empty = summary["reference_rows_skipped"]
    skipped = f" {empty:,} rows with an empty side were skipped." if empty else ""
    print(f"The reference has {summary['reference_words']:,} dialect words.{skipped}")
    columns = "quartile", "entries", "coverage", "same", "other_form", "spelling_variant", "different", "agreement"
    for system in summary["systems"]:
        print_records(system["quartiles"], columns, system["system"])
    sided = [f"{side}_{name}" for side in comparison.SIDES for name in ("coverage", "agreement")]
    print_records(compared.rows, ["system", "quartile", *sided], "By the word that the reference has")
    named = ["system", "reference_words_known", "precision_at_1"]
    named += ["words_known_to_all", "precision_at_1_on_those"] if "muse" in summary else []
    print_records(summary["systems"], named)
    for kind in ("different", "spelling variant"):
        if listed := [
            v for v in compared.mismatches if v.verdict == kind and v.system == summary["systems"][0]["system"]
        ]:
            rows = [[v.dialect, v.standard, v.reference] for v in listed[:_SHOWN]]
            title = f"{kind.capitalize()}: {len(rows)} of {len(listed):,}"
            print_table(["Dialect", "Standard", "The reference has"], rows, title)
    if mismatches:
        print(f"\n{'The table is' if mismatches.suffix.lower() in FOR_PRINT else 'All mismatches are'} in {mismatches}")
    else:
        print("\nTo list all mismatches, add -o FILE.tsv. For a paper's table, add -o FILE.tex.")


def correct(
    call: Call,
    sheet: Annotated[
        Path | None, argument("An edited xlsx export, or an edited copy of lexicon.tsv.", "[SHEET]")
    ] = None,
    complete: Annotated[
        bool, flag("--complete", "The table held all present entries of its kinds and evidence: reject the rest.")
    ] = False,
    dry_run: Annotated[bool, flag("--dry-run", "Show what would change, and write nothing.")] = False,
    encoding: Encoding = None,
    workspace: WorkspaceFolder = None,
) -> None:
    """Apply corrections.tsv, and the edits in a sheet, with no new alignment."""
    done = dialex.correct(**call.flags)
    result = {"workspace": str(done.workspace.path), "dry_run": dry_run, "entries": len(done.entries)}
    result |= {"edits": [edit._asdict() for edit in done.edits], "corrections": done.applied}
    result["passed_over"] = done.passed_over
    result["taken_back"] = [edit._asdict() for edit in done.taken_back]
    for change in _CHANGES:
        result[change] = [
            {column: getattr(e, column) for column in ("dialect", "standard", "kind", *done.changes.get(e.key, ()))}
            for e in getattr(done, change)
        ]
    call.end_if_json(result)
    if sheet:
        kept = f", which {'would go' if dry_run else 'are now'} in {done.workspace.path / 'corrections.tsv'}"
        print(f"New edits in {sheet}: {len(done.edits):,}{kept * bool(done.edits)}")
    if done.passed_over:
        print(f"Passed over {done.passed_over:,} rows that have no standard word.")
    for change in _CHANGES:
        if entries := getattr(done, change):
            title = f"{change.capitalize()}: {len(entries):,}" + ". --json lists all." * (len(entries) > _CHANGES_SHOWN)
            rows = [[*e[:2], e.kind, e.headword, ", ".join(done.changes.get(e.key, ()))] for e in entries]
            header = ["Dialect", "Standard", "Kind", "Headword", *["New"] * (change == "changed")]
            print_table(header, [row[: len(header)] for row in rows[:_CHANGES_SHOWN]], title)
    if not (done.removed or done.added or done.changed):
        print("No entry came, went or changed.")
    size = f"{len(done.entries):,} entries"
    print(f"\nNothing was written. The lexicon would have {size}." if dry_run else f"\nThe lexicon has {size}.")
