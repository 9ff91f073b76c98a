"""What programs can rely on: commands, flags, functions, JSON keys and file columns.

In a release's checkout, `python tests/helpers/interface.py FOLDER` records it for test_released.py: the interface that
its manual shows, and a workspace with two sources, judgements, corrections, edits, a run and sheets that are still out.
"""

import csv
import dataclasses
import inspect
import json
import os
import re
import shutil
import sys
import tempfile
import typing
from pathlib import Path

import openpyxl
import typer
from dialex.cli.app import app
from typer.testing import CliRunner

import dialex
from dialex.sample import sample_dumps

CORRECTIONS = (
    "action\tdialect\tstandard\treplacement\nreject\tis\tist\nreplace\tStod\tStadt\tGroßstadt\nadd\tGaudi\tSpaß\n"
    "accept\tJoa\tJahr\n"  # It is looked up later, whatever the judges say of it.
)
SURVEY = [
    ("Da Hunnd is gloa.", "Der Hund ist klein.", "Nord", "A"),
    ("D Katz schloft.", "Die Katze schläft.", "Nord", "A"),
    ("D Katz schloft.", "Die Katze schläft.", "Süd", "B"),
]
STORED = "out.csv", "words.xlsx", "words.html", "lexicon.xlsx", "survey.tsv"


def run(*arguments):
    result = CliRunner().invoke(app, [*map(str, arguments), "--json"], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def commands(command=None, name="dialex"):
    """Each flag with how many values it takes, each choice, and the arguments in their order."""
    command = command or typer.main.get_command(app)
    yield name
    for place, parameter in enumerate(p for p in command.params if p.param_type_name == "argument"):
        yield f"{name} argument {place} takes {parameter.nargs}"
    for parameter in (p for p in command.params if p.param_type_name == "option"):
        values = 0 if parameter.is_flag else parameter.nargs
        choices = re.findall(r"'([^']+)'(?=[],])", repr(typing.get_type_hints(command.callback).get(parameter.name)))
        for flag in (*parameter.opts, *parameter.secondary_opts):
            yield f"{name} {flag} takes {values}"
            yield from (f"{name} {flag} {choice}" for choice in choices)
            yield from [f"{name} {flag} repeats"] * parameter.multiple
    for own, subcommand in getattr(command, "commands", {}).items():
        yield from commands(subcommand, f"{name} {own}")


def functions():
    for name in dialex.__all__:
        yield name
        if inspect.isfunction(function := getattr(dialex, name)):
            for place, parameter in enumerate(inspect.signature(function).parameters.values()):
                default = parameter.default
                yield f"{name}({parameter.name})"
                yield from [f"{name}({parameter.name}) at {place}"] * (
                    parameter.kind == parameter.POSITIONAL_OR_KEYWORD
                )
                if isinstance(default, str | int | float | tuple | None):
                    yield f"{name}({parameter.name}={default!r})"


def keys(value, path):
    """A key that is no lower-case name is data, such as a reason or a variety."""
    if isinstance(value, list):
        for item in value:
            yield from keys(item, f"{path}[]")
    for key, item in value.items() if isinstance(value, dict) else ():
        if key.isidentifier() and key.islower() and not path.endswith(("_sentences", ".labels")):
            yield f"{path}.{key}"
            yield from keys(item, f"{path}.{key}")


def answer(sheet, label):
    with open(sheet, encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    column = "Meaning" if "Meaning" in rows[0] else "Translation"
    with open(sheet, "w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(row | {column: label(row)} for row in rows)
    return sheet


def judged_workspace():
    """Makes ./bar-de and ./out.csv, and gives each command's JSON keys on the way."""
    spelling = "--method", "spelling"
    yield from keys(run("mine", "bar", "de", "--dumps", sample_dumps(), *spelling), "mine")
    Path("bar-de/corrections.tsv").write_text(CORRECTIONS, "utf-8")
    yield from keys(run("align", *spelling), "align")
    for kind, labels in (("sentences", "2555"), ("words", ("no", "yes", "yes", "yes"))):
        sent = run("annotate", "export", kind, "-n", 60, "--judges", "A,B", "--overlap", 20, "-o", f"{kind}.csv")
        sheets = [answer(f"{kind}-{j}.csv", lambda row, own=labels: own[int(row["id"][1:], 16) % 4]) for j in "AB"]
        yield from keys(sent, "annotate export")
        yield from keys(run("annotate", "import", *sheets), f"annotate import {kind}")
    yield from keys(run("calibrate"), "calibrate")
    run("calibrate", "--apply", "--threshold", 0.6)
    run("align", *spelling)
    run("annotate", "export", "sentences", "-n", 10, "--seed", 1, "-o", "out.csv")


def edit(path, old, new):
    text = Path(path).read_text("utf-8")
    assert old in text
    Path(path).write_text(text.replace(old, new, 1), "utf-8")


def grown_workspace():
    """Adds to ./bar-de all else that people leave in one, and makes the other sheets."""
    rows = ["dialect\tstandard\tvariety\tspeaker", *("\t".join(row) for row in SURVEY)]
    Path("survey.tsv").write_text("\n".join(rows) + "\n", "utf-8")
    Path("draft.tsv").write_text("dialect\tstandard\nA oida Entwurf\tEin alter Entwurf\n", "utf-8")
    adding = "align", "--method", "spelling", "--add", "--bitext"
    run(*adding, "survey.tsv", "--licence", "CC0")
    edit("bar-de/bitext.tsv", "Hunnd", "Hund")
    run(*adding, "draft.tsv")
    yield from keys(run("sources", "--remove", "draft"), "sources")
    yield from keys(run("describe", "--title", "Boarisch", "--year", 2026), "describe")
    run("evaluate", "--command", "cat", "--metric", "chrf", "--run", "copy")
    run("export", "xlsx", "-o", "lexicon.xlsx")
    sheet = (workbook := openpyxl.load_workbook("lexicon.xlsx"))["Lexicon"]
    sheet.append([None, "Mädchen", "Deandl"])
    workbook.save("lexicon.xlsx")
    yield from keys(run("correct", "lexicon.xlsx"), "correct")
    for ending in ("xlsx", "html"):
        run("annotate", "export", "words", "-n", 10, "--seed", 2, "--judges", "D", "-o", f"words.{ending}")
    edit("bar-de/bitext.tsv", "Woaznmehl", "Woaznmöh")
    edit("bar-de/lexicon.tsv", "Joahr\tJahr\t", "Johr\tJahr\t")


def other_commands():
    Path("pairs.tsv").write_text("dialect\tstandard\nJoa\tJahr\nDe Stod is kloa.\tDie Stadt ist klein.\n")
    Path("lines.txt").write_text("De Stod hod 500 Eihwohna.\n")
    for command in (
        "score pairs.tsv",
        "score pairs.tsv --words",
        "lookup Joa",
        "compare pairs.tsv",
        "normalize lines.txt",
        "dialectness",
        "evaluate --command cat --normalize",
        "export jsonl -o out.jsonl",
        "report",
        "regions",
        "runs",
        "table",
        "figure scores -o scores.svg",
        "demo -w demo/inside",
    ):
        yield from keys(run(*command.split()), command.partition(" -")[0])
    yield from keys(json.loads(Path("out.jsonl").read_text("utf-8").split("\n")[0]), "out.jsonl")
    yield from (f"learnt.json.{key}" for key in json.loads(Path("bar-de/learnt.json").read_bytes()))
    for path in sorted({*Path("bar-de").glob("[!.]*")} - {Path("bar-de/set-aside")}):
        header = path.read_text("utf-8").partition("\n")[0].split("\t") if path.suffix == ".tsv" else []
        yield from [path.name, *(f"{path.name} column {place} {column}" for place, column in enumerate(header))]


def results():
    """The attributes of what the functions return."""
    mined = dialex.mine("bar", "de", dumps=sample_dumps(), method="spelling", workspace="api")
    for name, result in {
        "mine": mined,
        "align": dialex.align("api", method="spelling"),
        "lookup": dialex.lookup("Joa", "api"),
        "compare": dialex.compare("pairs.tsv", "api"),
        "export": dialex.export("muse", "out.txt", "api"),
        "export_sheets": dialex.export_sheets("words", "api.csv", "api", size=8),
        "import_sheets": dialex.import_sheets([answer("api.csv", lambda _: "yes")], "api"),
        "run": dialex.run("bar", "de", dumps=sample_dumps(), method="spelling", workspace="api"),
        "evaluate": dialex.evaluate(workspace="api", commands="cat", metrics="chrf"),
        "dialectness": dialex.dialectness(workspace="api"),
        "normalize": dialex.normalize("De Stod", "api"),
        "sources": dialex.sources("api"),
        "regions": dialex.regions("bar-de"),
        "correct": dialex.correct(workspace="api"),
        "describe": dialex.describe("api"),
        "load_normalizer": dialex.load_normalizer("api"),
        "Workspace": mined.workspace,
    }.items():
        fields = [field.name for field in dataclasses.fields(result)] if dataclasses.is_dataclass(result) else []
        yield from (f"{name}().{attribute}" for attribute in {*fields, *dir(result)} if attribute[0] != "_")


def today():
    """In the current folder. It leaves the stored files in ./stored."""
    found = {*commands(), *functions(), *judged_workspace(), *grown_workspace()}
    shutil.copytree("bar-de", "stored/bar-de", ignore=shutil.ignore_patterns("report.html", ".lock"))
    for name in STORED:
        shutil.copy(name, "stored")
    return found | {*other_commands(), *results()}


def documented(lines, manual):
    """Without the attributes, and the arguments that are no flags, which the manual never shows."""
    flags = {flag.replace("-", "_") for line in lines for flag in re.findall(r"^dialex .* --(\S+) takes", line)}

    def is_shown(line):
        if attribute := re.fullmatch(r"(\w+)\(\)\.(\w+)", line):
            rows = re.findall(rf"(?m)^\| .*`{attribute[1]}\(.*", manual)
            return re.search(rf"\.{attribute[2]}\b", "".join(rows))
        name = argument[1] if (argument := re.match(r"\w+\((\w+)", line)) else None
        if not name or " at " in line:
            return True
        return {name, name.removesuffix("s")} & flags or re.search(rf"\b{name}\b", manual)

    return sorted(filter(is_shown, lines))


if __name__ == "__main__":
    folder, manual = Path(sys.argv[1]).resolve(), Path("docs/python.md").read_text("utf-8")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        shown = documented(today(), manual)
        shutil.copytree("stored", folder)
    (folder / "interface.txt").write_text("".join(f"{line}\n" for line in shown), "utf-8")
