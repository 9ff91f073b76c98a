"""`compare`'s table by quartile, with figures that were counted by hand."""

import shutil
import subprocess
from pathlib import Path

import pytest

import dialex
from conftest import read_tsv, write_table
from judges import fill

pytestmark = pytest.mark.filterwarnings("ignore::dialex.DialexWarning")


@pytest.fixture(autouse=True)
def _reference(workspace):
    """The lexicon has Stod = Stadt, Wossa = Wasser, Woid = Wald and Joa = Jahr."""
    rows = [("Stod", "Stadt"), ("Wossar", "Wasser"), ("Holz", "Wald"), ("Joa", "gewiss"), ("Gaudi", "Spaß")]
    write_table("d.tsv", [("dialect", "standard"), *rows])


def cells(path):
    lines = Path(path).read_text("utf-8").splitlines()[2:]
    rows = [[cell.strip() for cell in line.strip("|").split("|")] for line in lines if line.startswith("|")]
    return {tuple(row[:2]): row[2:] for row in rows}


def test_coverage_and_agreement_are_split_by_the_word_that_the_reference_has(cli, workspace):
    found = dialex.compare("d.tsv")
    sides = dict(found.entries.query("found_by != ''")[["dialect", "found_by"]].to_numpy())
    assert sides == {"Stod": "both", "Wossa": "standard", "Woid": "standard", "Joa": "dialect"}
    total = found.table.query("system == 'dialex' and quartile == 'all'").iloc[0]
    assert total[["standard_covered", "standard_exact_agreement", "standard_agreement"]].tolist() == [3, 0.3333, 0.6667]
    assert total[["dialect_covered", "dialect_exact_agreement", "dialect_agreement"]].tolist() == [2, 0.5, 0.5]
    cli("compare", "d.tsv", "-o", "t.md")
    linked = [row for row in read_tsv(workspace / "lexicon.tsv") if row["evidence"] == "linked"]
    size, table = len(linked), cells("t.md")
    assert table["dialex", "all"] == [
        str(size),
        f"{300 / size:.1f}",
        "33.3",
        "66.7",
        f"{200 / size:.1f}",
        "50.0",
        "50.0",
    ]
    for quartile in "1234":
        own = [row["dialect"] for row in linked if row["quartile"] == quartile]
        assert table["dialex", quartile][1] == f"{100 * len({'Stod', 'Wossa', 'Woid'} & set(own)) / len(own):.1f}"


def test_peoples_verdicts_stand_beside_the_references(cli, workspace):
    rows = [row for row in read_tsv(workspace / "lexicon.tsv") if row["evidence"] == "linked"]
    commonest = [row["dialect"] for row in rows if row["quartile"] == "4"]
    dialex.export_sheets("words", "s.csv")
    dialex.import_sheets(
        [fill("s.csv", lambda row: "no" if {"Stod", "Woid"} & set(row.values()) else "yes")], judges=["A"]
    )
    cli("compare", "d.tsv", "-o", "t.md")
    size, table = len(commonest), cells("t.md")
    assert table["dialex", "4"][-2:] == [str(size), f"{100 * (size - 2) / size:.1f}"]
    assert table["dialex", "all"][-2:] == [str(len(rows)), f"{100 * (len(rows) - 2) / len(rows):.1f}"]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex, with booktabs")
def test_the_latex_compiles(cli):
    cli("compare", "d.tsv", "-o", "t5.tex")
    assert r"& 33.3 & 66.7 &" in Path("t5.tex").read_text()
    Path("paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}\input{t5}\end{document}"
    )
    done = subprocess.run(["pdflatex", "-halt-on-error", "paper"], input=b"", capture_output=True, timeout=120)
    assert done.returncode == 0, done.stdout
    assert b"Overfull" not in done.stdout
