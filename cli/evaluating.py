"""`dialex evaluate`, `dialex dialectness` and `dialex setup-comet`."""

import json
from dataclasses import asdict, fields
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

import dialex

from . import options
from .options import METRICS, SYSTEMS, WorkspaceFolder, flag
from .output import Call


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
        flag("--model NAME", "A Hugging Face name or folder; repeatable. Default: NLLB-200 600M.", SYSTEMS),
    ] = None,
    commands: Annotated[
        list[str] | None, flag("--command CMD", "A program that turns lines into lines; repeatable.", SYSTEMS)
    ] = None,
    translations: Annotated[
        list[Path] | None, flag("--translations FILE", "A table of source and translation; repeatable.", SYSTEMS)
    ] = None,
    hypotheses: Annotated[
        list[Path] | None, flag("--hypotheses FILE", "Translations, line-parallel with DATA; repeatable.", SYSTEMS)
    ] = None,
    standard_hypotheses: Annotated[
        list[Path] | None,
        flag("--standard-hypotheses FILE", "The same systems' translations of the standard.", SYSTEMS),
    ] = None,
    write_sources: Annotated[
        Path | None, flag("--write-sources FILE", "Only write what needs translating, as such a table.", SYSTEMS)
    ] = None,
    names: Annotated[
        list[str] | None, flag("--name NAME", "One for each: models, chats, commands, tables, hypotheses.", SYSTEMS)
    ] = None,
    normalize: Annotated[bool, flag("--normalize", "Add each system with `normalize` in front.", SYSTEMS)] = False,
    into_dialect: Annotated[
        bool, flag("--into-dialect", "Translate the standard, where --to does not tell so.", SYSTEMS)
    ] = False,
    dialect: Annotated[
        str | None, flag("--dialect CODE|NAME", "The data's dialect. Default: the workspace's.", options.DATA)
    ] = None,
    chats: Annotated[list[str] | None, flag("--chat NAME", "A model of the server; repeatable.", CHAT)] = None,
    endpoint: Annotated[
        str | None, flag("--endpoint URL", "An OpenAI-compatible server, such as http://localhost:8000/v1.", CHAT)
    ] = None,
    api_key_env: Annotated[
        str | None,
        flag("--api-key-env NAME", "The variable with its key. Default: none; for OpenAI, OPENAI_API_KEY.", CHAT),
    ] = None,
    prompt: Annotated[
        str | None,
        flag(
            "--prompt TEMPLATE",
            "May name {text}, {source}, {target}, {dialect}, {variety}, {standard}, {glossary} and {examples}. "
            "For T5, only {source} and {target}.",
            CHAT,
        ),
    ] = None,
    system_prompt: Annotated[str | None, flag("--system-prompt TEMPLATE", "Default: none.", CHAT)] = None,
    glossary: Annotated[bool, flag("--glossary", "Add each system with lexicon entries in its prompt.", CHAT)] = False,
    examples: Annotated[int, flag("--examples N", "With --glossary, the N nearest training pairs too.", CHAT)] = 0,
    temperature: Annotated[float | None, flag("--temperature X", "Default: 0.", CHAT)] = None,
    max_tokens: Annotated[
        int | None, flag("--max-tokens N", "Of a reply. Default: 512, or 8192 to think.", CHAT)
    ] = None,
    chat_options: Annotated[
        list[str] | None, flag("--chat-option KEY=VALUE", "Sent to the server; null leaves a key out.", CHAT)
    ] = None,
    trim_preambles: Annotated[bool, flag("--trim-preambles", "Score replies without their preambles.", CHAT)] = False,
    concurrency: Annotated[int, flag("--concurrency N", "Requests side by side.", CHAT)] = 4,
    retries: Annotated[int, flag("--retries N", "Of a request that fails for now.", CHAT)] = 5,
    beams: Annotated[int | None, flag("--beams N", "Default: the model's own.", SYSTEMS)] = None,
    batch_size: Annotated[
        int | None, flag("--batch-size N", "Default: 32 for a model, 500 lines a call for a command.", SYSTEMS)
    ] = None,
    jsonl: Annotated[bool, flag("--jsonl", "Commands read and print JSON lines with ids.", SYSTEMS)] = False,
    timeout: Annotated[float, flag("--timeout SECONDS", "For each call of a command or a server.", SYSTEMS)] = 900,
    system_version: Annotated[
        str | None,
        flag(
            "--system-version TEXT",
            "Of the commands and servers. A command's translations are reused only under it; `last` is the last run's.",
            SYSTEMS,
        ),
    ] = None,
    fresh: Annotated[bool, flag("--fresh", "Translate again what the cache has.", SYSTEMS)] = False,
    metrics: Annotated[list[Metric] | None, flag("--metric", "Repeatable. Default: bleu and chrf.", METRICS)] = None,
    comet_model: Annotated[
        str | None, flag("--comet-model NAME", "A name or checkpoint. Default: wmt22-comet-da.", METRICS)
    ] = None,
    with_source: Annotated[bool, flag("--with-source", "COMET sees the dialect sentence.", METRICS)] = False,
    pseudo_reference: Annotated[bool, flag("--pseudo-reference", "Even where there is gold.", METRICS)] = False,
    reference_system: Annotated[
        str | None, flag("--reference-system NAME|N", "Score all against this one's pseudo-reference.", METRICS)
    ] = None,
    view: Annotated[
        Literal["all", "common", "nearly-common", "draws"],
        flag("--view", "Which sentences; draws is the mean of 100 draws of 100.", METRICS),
    ] = "all",
    coverage: Annotated[
        float | None, flag("--coverage X", "The share of varieties for nearly-common. Default: 0.9.", METRICS)
    ] = None,
    average: Annotated[
        Literal["corpus", "sentences"], flag("--average", "Corpus scores, or means of sentence scores.", METRICS)
    ] = "corpus",
    groups: Annotated[Path | None, flag("--groups TABLE", "A table of variety and group.", METRICS)] = None,
    vocabulary: options.Vocabulary = None,
    map: Annotated[Path | None, flag("--map GEOJSON", "Draw the regions' scores.")] = None,
    run: Annotated[str | None, flag("--run NAME", "This run's name. Default: its systems'.")] = None,
    alone: Annotated[bool, flag("--alone", "Do not compare with earlier runs.")] = False,
    paths: Annotated[
        list[Path] | None,
        flag(
            "--output -o FILE",
            "Also write a .tsv, .csv, .xlsx, .json, .tex, .md, .html, .pdf, .svg or .png; repeatable.",
        ),
    ] = None,
) -> None:
    """Measure how much worse systems translate the dialect than its standard."""
    from dialex.mt.data.choosing import Choice
    from dialex.report.evaluation import FORMATS, save_run
    from dialex.report.papers import checked_path

    from .scores import show_evaluation

    flags = {name: value for name, value in call.flags.items() if name not in ("write_sources", "paths")}
    if write_sources:
        choice = {field.name: flags[field.name] for field in fields(Choice) if field.name in flags}
        rows = dialex.write_sources(write_sources, progress=call.progress, **choice)
        call.end_if_json({"sources": rows, "file": str(write_sources)})
        print(f"Wrote {rows:,} sentences to {write_sources}. Fill in `translation`, and give it to --translations.")
        return
    for path in paths or ():
        checked_path(path, FORMATS)
    flags |= {"chat_options": _chat_options(chat_options or []), "metrics": [metric.value for metric in metrics or ()]}
    evaluated = dialex.evaluate(**flags, progress=call.progress)
    for path in paths or ():
        dialex.write_evaluation(evaluated, path)
    # Other data that goes to files of the user's own is no business of the workspace.
    is_aside = paths and evaluated.record["data"]["kind"] != "workspace"
    page = save_run(evaluated, None if is_aside else evaluated.workspace)
    call.end_if_json(evaluated.record | {"report": str(page)})
    show_evaluation(evaluated.record, page)


def dialectness(
    call: Call,
    data: options.Data = None,
    vocabulary: options.Vocabulary = None,
    held_out: Annotated[
        Path | None, flag("--held-out FILE", "Standard text for the floor. Default: the data's own.")
    ] = None,
    standard: options.StandardFile = None,
    split: options.Split = None,
    encoding: options.Encoding = None,
    workspace: WorkspaceFolder = None,
) -> None:
    """Give each variety's percentage of words that a standard vocabulary lacks."""
    from .scores import show_dialectness

    found = dialex.dialectness(**call.flags)
    call.end_if_json(asdict(found))
    show_dialectness(found)


def setup_comet(
    call: Call,
    python: Annotated[str | None, flag("--python", "Python 3.12 or older. Default: the one that runs dialex.")] = None,
) -> None:
    """Install COMET into an environment of its own, for `evaluate --metric comet`."""
    from dialex.mt.scoring import comet

    path = comet.setup_comet(python, call.progress)
    call.end_if_json({"python": str(path)})
    print(f"COMET is ready, and runs with {path}")
