from pathlib import Path

import pandas as pd
import pytest

import dialex
from conftest import read_tsv, write_table
from lexicons import entry, stated, words

ENTRIES = [
    entry("Aabe", "Abend"),
    entry("Bärn", "Bern", "name"),
    entry("Gross", "groß", "spelling"),
    entry("Zwifel", "Zwiebel", "word"),
    entry("Bölle", "Zwiebel", "word", count=2),
]


@pytest.mark.parametrize("flags", [("--kind", "name,word"), ("--kind", "Word", "--kind", "name")])
def test_exports_pick_kinds(cli, flags):
    stated(ENTRIES)
    assert cli.json("export", "muse", "-o", "out", *flags)["dropped"] == {"of another kind": 2}
    assert Path("out").read_text("utf-8") == "Bärn Bern\nBölle Zwiebel\nZwifel Zwiebel\n"


def test_a_spreadsheet_starts_with_the_other_words():
    dialex.export("xlsx", "out.xlsx", stated(ENTRIES))
    assert list(pd.read_excel("out.xlsx", engine="calamine").dialect) == ["Bölle", "Zwifel", "Aabe", "Gross", "Bärn"]


def test_lookup_says_what_it_left_out(cli):
    stated(ENTRIES)
    found = cli.json("lookup", "*b*", "--kind", "sound")
    assert (words(found["matches"]), found["of_other_kinds"]) == ([("Aabe", "Abend")], 3)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "message"),
    [
        (("lookup", "x", "--kind", "word,noun"), "There is no kind 'noun'"),
        (("export", "tmx", "-o", "out", "--kind", "word"), "holds sentences"),
        (("export", "muse", "-o", "out", "--by", "dialect"), "does not go with muse"),
        (("annotate", "export", "words", "-o", "out.csv", "--kind", "form"), "no entries that pass --kind form"),
    ],
)
def test_a_filter_that_can_not_apply_is_refused(cli, command, message):
    stated(ENTRIES)
    assert message in cli.error(*command)


def test_a_lexicon_without_kinds_works_until_one_is_asked_for(cli):
    stated([one._replace(kind="") for one in ENTRIES])
    assert len(cli.json("lookup", "Zwiebel", "--by", "dialect")["articles"]) == 2
    assert cli.json("export", "tei", "-o", "out.xml")["records"] == 5
    assert "before entries had kinds" in dialex.write_report().read_text("utf-8")
    assert "Run `dialex align` again" in cli.error("report", "--kind", "word")


def test_the_report_lists_and_filters_by_kind(cli, page):
    def listed():
        return page.locator("#entries td:nth-child(3)").all_text_contents()

    address = (stated(ENTRIES) / "report.html").resolve().as_uri()
    cli("report")
    page.goto(address)
    assert listed() == ["Bölle", "Zwifel", "Aabe", "Gross", "Bärn"]
    page.select_option("#kind", "spelling")
    assert listed() == ["Gross"]
    cli("report", "--kind", "sound,name")
    page.goto(address)
    assert listed() == ["Aabe", "Bärn"]
    assert "only the entries of the kind sound or name" in page.inner_text("body")


def test_samples_of_single_kinds_are_weighed_by_their_kinds_size(cli):
    """10 wrong words and 30 right sounds, of which 5 each are judged."""
    stated([entry(f"d{n}", f"s{n}", "word" if n < 10 else "sound") for n in range(40)])
    estimates = []
    for kind, label in (("word", "no"), ("sound", "yes")):
        cli("annotate", "export", "words", "-o", f"{kind}.csv", "-n", 5, "--kind", kind)
        drawn = [row for row in read_tsv("als-de/samples.tsv") if row["stratum"].endswith(kind)]
        assert [int(row["dialect"][1:]) < 10 for row in drawn] == [kind == "word"] * 5
        rows = [("dialect", "standard", "label"), *((row["dialect"], row["standard"], label) for row in drawn)]
        estimates.append(cli.json("annotate", "import", write_table(f"{kind}.tsv", rows), "--judge", "Ann"))
    assert [(one["estimate"]["covered"], one["estimate"]["precision"]) for one in estimates] == [(0.25, 0), (1, 0.75)]
