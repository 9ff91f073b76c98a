"""`dialex evaluate`, `dialex dialectness` and `dialex setup-comet`."""

import json
from dataclasses import asdict, fields
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from . import options
from .options import METRICS, SYSTEMS, WorkspaceFolder, in_panel
from .output import Call
from .scores import show_dialectness, show_evaluation


class Metric(StrEnum):
    bleu = "bleu"
    chrf = "chrf"
    chrf_plus_plus = "chrf++"
    chrf_variants = "chrf-variants"
    ter = "ter"
    comet = "comet"


CHAT = "Chat models"


def _chat_options(settings: list[str]) -> dict[str, Any]:
    """A value that is no JSON is text."""
    found = {}
    for key, sign, value in (setting.partition("=") for setting in settings):
        if not key or not sign:
            raise typer.BadParameter("Write it as KEY=VALUE, such as top_p=0.9.", param_hint="--chat-option")
        try:
            found[key] = json.loads(value)
        except ValueError:
            found[key] = value
    return found


def evaluate(
    call: Call,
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
    hypotheses: Annotated[
        list[Path] | None,
        in_panel("--hypotheses", "Translations, line-parallel with DATA; repeatable.", SYSTEMS, "FILE"),
    ] = None,
    standard_hypotheses: Annotated[
        list[Path] | None,
        in_panel("--standard-hypotheses", "The same systems' translations of the standard.", SYSTEMS, "FILE"),
    ] = None,
    write_sources: Annotated[
        Path | None, in_panel("--write-sources", "Only write what needs translating, as such a table.", SYSTEMS, "FILE")
    ] = None,
    names: Annotated[
        list[str] | None,
        in_panel("--name", "One for each: models, chats, commands, tables, hypotheses.", SYSTEMS, "NAME"),
    ] = None,
    normalize: Annotated[bool, in_panel("--normalize", "Add each system with `normalize` in front.", SYSTEMS)] = False,
    into_dialect: Annotated[
        bool, in_panel("--into-dialect", "Translate the standard, where --to does not tell so.", SYSTEMS)
    ] = False,
    dialect: Annotated[
        str | None, in_panel("--dialect", "The data's dialect. Default: the workspace's.", options.DATA, "CODE|NAME")
    ] = None,
    chats: Annotated[list[str] | None, in_panel("--chat", "A model of the server; repeatable.", CHAT, "NAME")] = None,
    endpoint: Annotated[
        str | None,
        in_panel("--endpoint", "An OpenAI-compatible server, such as http://localhost:8000/v1.", CHAT, "URL"),
    ] = None,
    api_key_env: Annotated[
        str | None,
        in_panel(
            "--api-key-env", "The variable with its key. Default: none; for OpenAI, OPENAI_API_KEY.", CHAT, "NAME"
        ),
    ] = None,
    prompt: Annotated[
        str | None,
        in_panel(
            "--prompt",
            "May name {text}, {source}, {target}, {dialect}, {variety}, {standard}, {glossary} and {examples}. "
            "For T5, only {source} and {target}.",
            CHAT,
            "TEMPLATE",
        ),
    ] = None,
    system_prompt: Annotated[str | None, in_panel("--system-prompt", "Default: none.", CHAT, "TEMPLATE")] = None,
    glossary: Annotated[
        bool, in_panel("--glossary", "Add each system with lexicon entries in its prompt.", CHAT)
    ] = False,
    examples: Annotated[
        int, in_panel("--examples", "With --glossary, the N nearest training pairs too.", CHAT, "N")
    ] = 0,
    temperature: Annotated[float | None, in_panel("--temperature", "Default: 0.", CHAT, "X")] = None,
    max_tokens: Annotated[int | None, in_panel("--max-tokens", "Of a reply. Default: 512.", CHAT, "N")] = None,
    chat_options: Annotated[
        list[str] | None, in_panel("--chat-option", "Sent to the server; null leaves a key out.", CHAT, "KEY=VALUE")
    ] = None,
    trim_preambles: Annotated[
        bool, in_panel("--trim-preambles", "Score replies without their preambles.", CHAT)
    ] = False,
    concurrency: Annotated[int, in_panel("--concurrency", "Requests side by side.", CHAT, "N")] = 4,
    retries: Annotated[int, in_panel("--retries", "Of a request that fails for now.", CHAT, "N")] = 5,
    beams: Annotated[int | None, in_panel("--beams", "Default: the model's own.", SYSTEMS, "N")] = None,
    batch_size: Annotated[
        int | None, in_panel("--batch-size", "Default: 32 for a model, 500 lines a call for a command.", SYSTEMS, "N")
    ] = None,
    jsonl: Annotated[bool, in_panel("--jsonl", "Commands read and print JSON lines with ids.", SYSTEMS)] = False,
    timeout: Annotated[
        float, in_panel("--timeout", "For each call of a command or a server.", SYSTEMS, "SECONDS")
    ] = 900,
    system_version: Annotated[
        str | None,
        in_panel(
            "--system-version",
            "Of the commands and servers. A command's translations are reused only under it; `last` is the last run's.",
            SYSTEMS,
            "TEXT",
        ),
    ] = None,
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
    map: Annotated[Path | None, typer.Option("--map", metavar="GEOJSON", help="Draw the regions' scores.")] = None,
    run: Annotated[
        str | None, typer.Option("--run", metavar="NAME", help="This run's name. Default: its systems'.")
    ] = None,
    alone: Annotated[bool, typer.Option("--alone", help="Do not compare with earlier runs.")] = False,
    paths: Annotated[
        list[Path] | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Also write a .tsv, .csv, .xlsx, .json, .tex, .md, .html, .pdf, .svg or .png; repeatable.",
        ),
    ] = None,
) -> None:
    """Measure how much worse systems translate the dialect than its standard."""
    from dialex.mt import evaluation
    from dialex.mt.data.choosing import Choice
    from dialex.report.evaluation import check_format, save_run, write_evaluation

    flags = {name: value for name, value in call.flags.items() if name not in ("write_sources", "paths")}
    if write_sources:
        choice = {field.name: flags[field.name] for field in fields(Choice) if field.name in flags}
        rows = evaluation.write_sources(write_sources, progress=call.progress, **choice)
        advice = f"Wrote {rows:,} sentences to {write_sources}. Fill in `translation`, and give it to --translations."
        return call.finish({"sources": rows, "file": str(write_sources)}, lambda: print(advice))
    for path in paths or ():
        check_format(path)
    flags |= {"chat_options": _chat_options(chat_options or []), "metrics": [metric.value for metric in metrics or ()]}
    evaluated = evaluation.evaluate(**flags, progress=call.progress)
    for path in paths or ():
        write_evaluation(evaluated, path)
    # Other data that goes to files of the user's own is no business of the workspace.
    is_aside = paths and evaluated.record["data"]["kind"] != "workspace"
    page = save_run(evaluated, None if is_aside else evaluated.workspace)
    call.finish(evaluated.record | {"report": str(page)}, lambda: show_evaluation(evaluated.record, page))


def dialectness(
    call: Call,
    data: options.Data = None,
    vocabulary: options.Vocabulary = None,
    held_out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Standard text for the floor. Default: the data's own.")
    ] = None,
    standard: options.StandardFile = None,
    split: options.Split = None,
    encoding: options.Encoding = None,
    workspace: WorkspaceFolder = None,
) -> None:
    """Give each variety's percentage of words that a standard vocabulary lacks."""
    import dialex

    found = dialex.dialectness(**call.flags)
    call.finish(asdict(found), lambda: show_dialectness(found))


def setup_comet(
    call: Call,
    python: Annotated[str | None, typer.Option(help="Python 3.12 or older. Default: the one that runs dialex.")] = None,
) -> None:
    """Install COMET into an environment of its own, for `evaluate --metric comet`."""
    from dialex.mt.scoring import comet

    path = comet.setup_comet(python, call.progress)
    call.finish({"python": str(path)}, lambda: print(f"COMET is ready, and runs with {path}"))
