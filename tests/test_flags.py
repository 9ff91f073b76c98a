"""Commands pass their flags on by name, so the library must know each name."""

import dataclasses
import inspect

import pytest
import typer
from dialex.cli.app import app

import dialex
from dialex.mt.data.choosing import Choice

FUNCTIONS = {"report": "write_report", "annotate export": "export_sheets", "annotate import": "import_sheets"}
FUNCTIONS |= {name: name for name in "adapt align correct coverage describe dialectness evaluate export figure".split()}
FUNCTIONS |= {name: name for name in "lookup mine run runs sources table tag".split()}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_library_knows_each_flag(name):
    command = typer.main.get_command(app)
    for word in name.split():
        command = command.commands[word]
    known = {"as_json", *inspect.signature(getattr(dialex, FUNCTIONS[name])).parameters}
    if name in ("adapt", "evaluate"):
        known |= {"write_sources", "paths", *(field.name for field in dataclasses.fields(Choice))}
    if name == "align":
        known |= {"no_tagger"}  # As tagger=False.
    if name == "run":
        known |= {*inspect.signature(dialex.mine).parameters}
    assert {parameter.name for parameter in command.params} <= known
