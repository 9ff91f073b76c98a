import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from conftest import contents
from dialex import DialexError, Workspace
from dialex.workspace.manifest import FORMAT


def test_help_imports_nothing_heavy():
    program = "import sys; import dialex.cli.app; print({'numpy', 'pandas', 'regex', 'torch'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "set()\n"


@pytest.mark.slow
def test_demo(cli):
    article = cli("demo").stdout.split("\n\n")[-1].splitlines()
    outline = [line.strip() for line in article if not line.startswith(" " * 5)]
    assert outline == ["Viech  noun, n", "1. Tier", "2. Vieh"]
    assert "     Tiere, plural: Viecha (5)" in article
    assert "     ◊ Des Oachkatzl is a kloans Viech, des im Woid lebt." in article
    assert {"bitext.tsv", "lexicon.tsv", "report.html"} <= {path.name for path in Path("dialex-demo").iterdir()}
    assert cli.json("demo")["mine"]["source"] == "sample"


def test_ones_own_text_starts_a_workspace_beside_the_demos(cli, workspace):
    before = contents(demo := workspace.rename("dialex-demo"))
    Path("story.txt").write_text("Da Voda mog koan Wossaschodn.", "utf-8")
    assert "--languages" in cli.error("align", "--dialect-text", "story.txt")
    assert cli.json("align", "--dialect-text", "story.txt", "--languages", "bar", "de")["workspace"] == "bar-de"
    assert cli.json("coverage")["workspace"] == "bar-de"
    assert contents(demo) == before


def test_demo_does_not_replace_real_work(cli, workspace):
    manifest = workspace / "manifest.json"
    manifest.write_text(manifest.read_text("utf-8").replace('"sample"', '"dumps"'), "utf-8")
    assert "your own work" in cli.error("demo", "-w", workspace)


def test_finding_a_workspace(cli, workspace, monkeypatch):
    assert cli.json("lookup", "Joa")["exact"]
    shutil.copytree(workspace, "other")
    assert "bar-de, other" in cli.error("lookup", "Joa")
    assert cli.json("lookup", "Joa", "-w", "other")["exact"]
    assert "not a workspace" in cli.error("lookup", "Joa", "-w", "typo")
    monkeypatch.chdir(workspace)
    assert cli.json("lookup", "Joa")["exact"]


@pytest.mark.parametrize("command", [("lookup", "Joa"), ("report",), ("export", "tei", "-o", "out")])
def test_readers_say_when_the_lexicon_is_stale(cli, workspace, command):
    assert cli.json(*command)["warnings"] == []
    lines = (workspace / "bitext.tsv").read_bytes().splitlines(keepends=True)
    (workspace / "bitext.tsv").write_bytes(b"".join(lines[:-5]))
    assert "bitext.tsv changed" in cli.json(*command)["warnings"][0]


def test_a_failed_write_leaves_every_file_as_it_was(workspace):
    def fail(file):
        raise OSError(28, "No space left on device")

    before = contents(workspace)
    with pytest.raises(DialexError, match="No space left"), (found := Workspace(workspace)).locked():
        found.stage({"sounds.json": lambda file: file.write("{}"), "tokens.tsv": fail})
    assert contents(workspace) == before


def test_a_newer_format_is_refused(cli, workspace):
    manifest = workspace / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_bytes()) | {"format": FORMAT + 1}))
    assert "Upgrade dialex" in cli.error("report")
