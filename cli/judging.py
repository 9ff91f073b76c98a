"""`dialex annotate export`, `dialex annotate import` and `dialex calibrate`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Literal

import dialex
from dialex.errors import InputError

from .lexicon import align_again
from .options import Encoding, Evidence, Kinds, WorkspaceFolder, argument, flag
from .output import Call, print_next, print_records, print_table, shown

Seed = Annotated[int, flag("--seed N", "For the random choices.", min=0, max=2**32 - 1)]


def export(
    call: Call,
    kind: Annotated[Literal["sentences", "words"], argument("sentences or words.", "KIND")],
    path: Annotated[Path, flag("--output -o SHEET", "An .xlsx, .csv or .html file.")],
    size: Annotated[int | None, flag("-n N", "Items in all. Default: 1500 sentences, 1000 words.")] = None,
    judges: Annotated[str, flag("--judges A,B", "Write a sheet for each.")] = "",
    overlap: Annotated[int | None, flag("--overlap N", "Items that all judges get. Default: a fifth.")] = None,
    paper: Annotated[bool, flag("--paper", "Sentences at random from cosine 0.4-0.95; only linked words.")] = False,
    below: Annotated[bool, flag("--below", "Also draw words below the threshold.")] = False,
    context: Annotated[bool, flag("--context", "Show each word pair's example.")] = False,
    disagreements: Annotated[bool, flag("--disagreements", "Export the items on which judges disagree.")] = False,
    language: Annotated[Literal["en", "de"], flag("--language", "Of the headings and guidelines.")] = "en",
    kinds: Kinds = None,
    evidence: Evidence = None,
    seed: Seed = 0,
    workspace: WorkspaceFolder = None,
) -> None:
    """Write a sample as sheets for judges."""
    call.flags["workspace"] = found = dialex.Workspace.find(workspace)
    call.flags["judges"] = [name.strip() for name in judges.split(",")] if judges else []
    exported = dialex.export_sheets(**call.flags)
    sheets = [{"sheet": str(sheet), "items": items} for sheet, items in exported.sheets.items()]
    guidelines = exported.guidelines and str(exported.guidelines)
    call.end_if_json(asdict(exported) | {"sheets": sheets, "guidelines": guidelines})
    shared = f", {exported.overlap:,} of them shared" if exported.overlap else ""
    for sheet, items in exported.sheets.items():
        print(f"Wrote {items:,} items to {sheet}{shared}")
    if exported.guidelines:
        print(f"Send the guidelines along: {exported.guidelines}")
    if exported.already_judged:
        print(f"Skipped {exported.already_judged:,} items that have been judged.")
    if exported.strata:
        print_table(["Stratum", "Items"], list(exported.strata.items()))
    print_next("annotate import SHEET...", found.path, "\nWhen they come back")


def import_(
    call: Call,
    sheets: Annotated[list[Path], argument("Returned sheets, one a judge.")],
    judges: Annotated[
        list[str] | None, flag("--judge NAME", "For a sheet that names no judge. One a sheet, in order.")
    ] = None,
    min_grade: Annotated[
        int | None, flag("--min-grade N", "The lowest grade that is right; remembered. Default: 4.")
    ] = None,
    encoding: Encoding = None,
    workspace: WorkspaceFolder = None,
) -> None:
    """Take filled-in sheets back, and report precision and agreement."""
    imported = dialex.import_sheets(**call.flags)
    result = {"workspace": imported.workspace and str(imported.workspace.path), "sheets": imported.sheets}
    result |= {"problems": [problem._asdict() for problem in imported.problems], **imported.summaries[0]}
    call.end_if_json(result | {summary["kind"]: summary for summary in imported.summaries[1:]})
    columns = ["sheet", "judge", "new", "superseded", "unchanged", "blank", "repeated", "left_out"]
    columns += [rare for rare in ("outdated", "withdrawn", "remarks") if any(sheet[rare] for sheet in imported.sheets)]
    print_records(imported.sheets, columns)
    for sheet, row, value, reason in imported.problems:
        print(f"{sheet}, row {row}: {value!r}: {reason}")
    for summary in imported.summaries:
        _show_summary(summary)
        if imported.workspace:
            kind = summary["kind"]
            resolve = f"annotate export {kind} --disagreements -o open-{kind}.xlsx"
            calibrate = "calibrate" + " --words" * (kind == "words")
            print_next(resolve if summary["verdicts"]["open"] else calibrate, imported.workspace.path)


def _show_by_evidence(rows: list[dict[str, Any]], title: str) -> None:
    if rows:
        print_records(rows, ["evidence", "size", "covered", "judged", "right", "precision", "low", "high"], title)


def _show_summary(summary: dict[str, Any]) -> None:
    from dialex.workspace.verdicts import ABSTENTIONS, GRADES

    kind, agreement, estimate = summary["kind"], summary["agreement"], summary["estimate"]
    labels = GRADES[kind] + ABSTENTIONS[kind]
    rows = [[j["judge"], *(j["labels"].get(label, 0) for label in labels), j["resolutions"]] for j in summary["judges"]]
    print_table(["Judge", *labels, "Resolutions"], rows, f"All answers on {kind}")
    rule = f" (grades from {summary['min_grade']} are right)" if summary["min_grade"] else ""
    print("\nItems: " + ", ".join(f"{count:,} {verdict}" for verdict, count in summary["verdicts"].items()) + rule)
    names = {"exact": "exact", "pearson": "Pearson", "kappa": "quadratic kappa", "alpha": "ordinal alpha"}
    figures = ", ".join(f"{name} {shown(agreement[key])}" for key, name in names.items())
    print(
        f"Agreement on {agreement['n']:,} items: {figures}"
        if agreement["n"]
        else "Agreement: undefined; no item has two grades."
    )
    if summary["strata"]:
        columns = ["stratum", "size", "judged", "right", "precision", "low", "high"]
        print_records(summary["strata"], columns, "Precision, with 95% intervals")
    _show_by_evidence(summary["by_evidence"], "By evidence. Covered is the share that is in strata with verdicts.")
    if estimate and estimate["judged"]:
        print(
            f"\nEstimated precision of the {estimate['size']:,} pairs from score {estimate['threshold']}, "
            f"weighted by the sampling: {estimate['precision']:.3f} ({estimate['low']:.3f}-{estimate['high']:.3f})"
        )
        if estimate["covered"] < 1:
            print(
                f"It speaks only of the {min(estimate['covered'], 0.99):.0%} of them that are in strata with verdicts."
            )


def calibrate(
    call: Call,
    models: Annotated[
        list[str] | None, argument("For --compare. NAME:cls or NAME:mean sets the pooling.", "[MODEL]...")
    ] = None,
    words: Annotated[bool, flag("--words", "Calibrate the lexicon, not the bitext.")] = False,
    precision: Annotated[
        float | None, flag("--precision", "The lowest threshold with this precision, not the best F1.")
    ] = None,
    threshold: Annotated[float | None, flag("--threshold", "With --apply: cut here, instead of choosing.")] = None,
    apply: Annotated[bool, flag("--apply", "Rewrite the bitext or lexicon at the threshold.")] = False,
    compare: Annotated[
        bool, flag("--compare", "Set the MODELs side by side: encoders, or with --words aligners.")
    ] = False,
    layer: Annotated[int, flag("--layer N", "The aligners' layer.", min=1)] = 8,
    seed: Seed = 0,
    workspace: WorkspaceFolder = None,
) -> None:
    """Choose a threshold from the judgements."""
    kind: Literal["sentences", "words"] = "words" if words else "sentences"
    if compare != bool(models) or (compare and (apply or precision is not None)):
        raise InputError(
            "Name models as in `--compare MODEL...`, without --apply or --precision. For words, use --words."
        )
    if models:
        compared = dialex.compare_models(models, workspace, kind=kind, layer=layer, seed=seed, progress=call.progress)
        call.end_if_json(compared)
        return _show_models(compared)
    result = dialex.calibrate(workspace, kind=kind, precision=precision, threshold=threshold, apply=apply, seed=seed)
    call.end_if_json(result)
    if "curve" in result:
        _show_calibration(result)
    folder = Path(result["workspace"])
    if apply:
        print(f"\nRewrote the {'lexicon' if words else 'bitext'}: {result['applied']:,} rows.")
        if result["stale"]:
            print(f"Now stale: {', '.join(result['stale'])}")
        print_next(align_again(folder) if "align" in result["stale"] else "report", folder)
    elif result["goal"] == "f1" and (result["cross_validated"]["f1"] or 0) <= (result["previous"]["f1"] or 0):
        print("That is no gain, so keep the threshold. The verdicts count already.")
    else:
        flags = " --words" * words + (f" --precision {precision}" if precision else "")
        print_next(f"calibrate{flags} --apply", folder)


def _show_calibration(result: dict[str, Any]) -> None:
    names = ["precision", "recall", "f1"]
    rows = [
        [f"{p['threshold']:g}", *(p[name] for name in names), "chosen" * (p["threshold"] == result["threshold"])]
        for p in result["curve"]
    ]
    title = f"{result['judged']:,} verdicts, weighted to stand for {result['candidates']:,} candidates. "
    title += "Recall is among those."
    print_table(["Threshold", "Precision", "Recall", "F1", ""], rows, title)
    goal = "the best F1" if result["goal"] == "f1" else result["goal"]
    print(f"\nThe threshold for {goal} is {result['threshold']}, which {result['kept']:,} candidates reach.")
    for label, key in (
        ("Chosen so, cross-validated", "cross_validated"),
        (f"At {result['previous']['threshold']}, as before", "previous"),
    ):
        print(f"{label}: " + ", ".join(f"{name} {shown(result[key][name], 3)}" for name in names))
    _show_by_evidence(result["by_evidence"], "One threshold cuts linked and inferred entries. At the chosen one:")


def _show_models(compared: dict[str, Any]) -> None:
    means = [f"Mean at {label}" for label in compared["models"][0]["mean_score"]]
    rows = [
        [*(m[key] for key in ("model", "auc", "threshold", "precision", "recall", "f1")), *m["mean_score"].values()]
        for m in compared["models"]
    ]
    title = f"{compared['judged']:,} verdicts; precision, recall and F1 are cross-validated."
    print_table(["Model", "AUC", "Threshold", "Precision", "Recall", "F1", *means], rows, title)
    if compared["left_out"]:
        print(f"\nLeft out {compared['left_out']:,} judged pairs that the models can't be shown.")
