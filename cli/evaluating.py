"""`dialex evaluate`, `dialex dialectness` and `dialex setup-comet`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from . import options
from .options import METRICS, SYSTEMS, Json, WorkspaceFolder, in_panel
from .output import running
from .scores import show_dialectness, show_evaluation


class Metric(StrEnum):
    bleu = "bleu"
    chrf = "chrf"
    comet = "comet"


@options.with_flags(options.data_flags)
def evaluate(
    models: Annotated[
        list[str] | None,
        in_panel("--model", "A Hugging Face name or folder; repeatable. Default: NLLB-200 600M.", SYSTEMS, "NAME"),
    ] = None,
    commands: Annotated[
        list[str] | None, in_panel("--command", "A program that turns lines into lines; repeatable.", SYSTEMS, "CMD")
    ] = None,
    translations: Annotated[
        list[Path] | None, in_panel("--translations", "A table of source and translation; repeatable.", SYSTEMS, "FILE")
    ] = None,
    write_sources: Annotated[
        Path | None, in_panel("--write-sources", "Only write what needs translating, as such a table.", SYSTEMS, "FILE")
    ] = None,
    names: Annotated[
        list[str] | None, in_panel("--name", "One for each system: models, commands, tables.", SYSTEMS, "NAME")
    ] = None,
    normalize: Annotated[bool, in_panel("--normalize", "Add each system with `normalize` in front.", SYSTEMS)] = False,
    prompt: options.Prompt = None,
    beams: Annotated[int | None, in_panel("--beams", "Default: the model's own.", SYSTEMS, "N")] = None,
    batch_size: Annotated[
        int | None, in_panel("--batch-size", "Default: 32 for a model, 500 lines a call for a command.", SYSTEMS, "N")
    ] = None,
    jsonl: Annotated[bool, in_panel("--jsonl", "Commands read and print JSON lines with ids.", SYSTEMS)] = False,
    timeout: Annotated[float, in_panel("--timeout", "For each call of a command.", SYSTEMS, "SECONDS")] = 900,
    fresh: Annotated[bool, in_panel("--fresh", "Translate again what the cache has.", SYSTEMS)] = False,
    metrics: Annotated[
        list[Metric] | None, in_panel("--metric", "Repeatable. Default: bleu and chrf.", METRICS)
    ] = None,
    comet_model: Annotated[
        str | None, in_panel("--comet-model", "A name or checkpoint. Default: wmt22-comet-da.", METRICS, "NAME")
    ] = None,
    with_source: Annotated[bool, in_panel("--with-source", "COMET sees the dialect sentence.", METRICS)] = False,
    pseudo_reference: Annotated[bool, in_panel("--pseudo-reference", "Even where there is gold.", METRICS)] = False,
    reference_system: Annotated[
        str | None, in_panel("--reference-system", "Score all against this one's pseudo-reference.", METRICS, "NAME|N")
    ] = None,
    view: Annotated[
        Literal["all", "common", "nearly-common", "draws"],
        in_panel("--view", "Which sentences; draws is the mean of 100 draws of 100.", METRICS),
    ] = "all",
    coverage: Annotated[
        float | None, in_panel("--coverage", "The share of varieties for nearly-common. Default: 0.9.", METRICS, "X")
    ] = None,
    average: Annotated[
        Literal["corpus", "sentences"], in_panel("--average", "Corpus scores, or means of sentence scores.", METRICS)
    ] = "corpus",
    groups: Annotated[Path | None, in_panel("--groups", "A table of variety and group.", METRICS, "TABLE")] = None,
    vocabulary: options.Vocabulary = None,
    geojson: Annotated[Path | None, typer.Option("--map", metavar="GEOJSON", help="Draw the regions' scores.")] = None,
    paths: Annotated[
        list[Path] | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Also write a .tsv, .csv, .xlsx, .json, .tex or .html; repeatable."
        ),
    ] = None,
    as_json: Json = False,
    **choice: Any,
) -> None:
    """Measure how much worse systems translate the dialect than its standard."""
    from dialex.mt import evaluation
    from dialex.report.evaluation import check_format, write_evaluation

    choice |= {"groups": groups, "pseudo_reference": pseudo_reference, "view": view, "coverage": coverage}
    choice |= {"vocabulary": vocabulary, "normalize": normalize}
    with running(as_json) as output:
        if write_sources:
            rows = evaluation.write_sources(write_sources, progress=output.progress, **choice)
            advice = (
                f"Wrote {rows:,} sentences to {write_sources}. Fill in `translation`, and give it to --translations."
            )
            return output.finish({"sources": rows, "file": str(write_sources)}, lambda: print(advice))
        for path in paths or ():
            check_format(path)
        evaluated = evaluation.evaluate(
            models=models or (),
            commands=commands or (),
            translations=translations or (),
            names=names or (),
            prompt=prompt,
            beams=beams,
            batch_size=batch_size,
            jsonl=jsonl,
            timeout=timeout,
            fresh=fresh,
            metrics=[metric.value for metric in metrics or ()],
            comet_model=comet_model,
            with_source=with_source,
            reference_system=reference_system,
            average=average,
            map=geojson,
            progress=output.progress,
            **choice,
        )
        for path in paths or ():
            write_evaluation(evaluated, path)
        page = write_evaluation(evaluated)
        output.finish(evaluated.record | {"report": str(page)}, lambda: show_evaluation(evaluated.record, page))


def dialectness(
    data: options.Data = None,
    vocabulary: options.Vocabulary = None,
    held_out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Standard text for the floor. Default: the data's own.")
    ] = None,
    standard: options.StandardFile = None,
    split: options.Split = None,
    encoding: options.Encoding = None,
    workspace: WorkspaceFolder = None,
    as_json: Json = False,
) -> None:
    """Give each variety's percentage of words that a standard vocabulary lacks."""
    from dataclasses import asdict

    import dialex

    with running(as_json, encoding) as output:
        found = dialex.dialectness(
            data, vocabulary=vocabulary, standard=standard, held_out=held_out, split=split, workspace=workspace
        )
        output.finish(asdict(found), lambda: show_dialectness(found))


def setup_comet(
    python: Annotated[str | None, typer.Option(help="Python 3.12 or older. Default: the one that runs dialex.")] = None,
    as_json: Json = False,
) -> None:
    """Install COMET into an environment of its own, for `evaluate --metric comet`."""
    from dialex.mt.scoring import comet

    with running(as_json) as output:
        path = comet.setup_comet(python, output.progress)
        output.finish({"python": str(path)}, lambda: print(f"COMET is ready, and runs with {path}"))
