"""Sheets out and back: samples, the three formats, and what judges do to them."""

import csv
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import openpyxl
import pytest

import dialex
from conftest import read_tsv
from judges import fill, read_csv, with_candidates, write_csv

AWKWARD = [
    ("=1+1 is zwoa", "-erl ist eine Endung"),
    ("+49 is d Vorwoi", "@home ist <script>document.title='x'</script>"),
    ("'=scho a Strich", 'null "NA" nan, Grüße\x1b'),
    ("هوّ فين؟", "أين هو؟"),
]


def export(cli, *flags, kind="sentences", sheet="s.csv"):
    return cli.json("annotate", "export", kind, "-o", sheet, *flags)


def stored(workspace):
    return {(row["dialect"], row["standard"]): row for row in read_tsv(workspace / "judgements.tsv")}


def test_sentences_are_drawn_across_bands_with_few_of_a_pattern(cli, workspace):
    scores = [0.05] * 100 + [0.6] * 4 + [0.999] * 300
    with_candidates(
        workspace, [(f"d{n}", f"s{n}", score, "stub" if n >= 204 else f"f{n}") for n, score in enumerate(scores)]
    )
    assert export(cli, "-n", 44)["strata"] == {"0.000-0.100": 20, "0.500-0.700": 4, "0.995-1.000": 20}
    draws = read_tsv(workspace / "samples.tsv")
    # The top band has 100 single sentences and 3 of 200 stubs to draw from.
    expected = {"0.05": {20 / 100}, "0.6": {1}, "0.999": {20 / 103, 20 / 103 * 3 / 200}}
    assert all(
        any(float(draw["chance"]) == pytest.approx(c, rel=1e-4) for c in expected[draw["score"]]) for draw in draws
    )
    assert [draw["score"] for draw in draws] != sorted(draw["score"] for draw in draws)
    assert "0.999" not in Path("s.csv").read_text("utf-8")
    assert export(cli, "-n", 1000)["items"] == 207


def test_words_are_drawn_equally_from_the_quartiles(cli, workspace):
    export(cli, "-n", 40, "--evidence", "linked", kind="words")
    quartile = {(row["dialect"], row["standard"]): row["quartile"] for row in read_tsv(workspace / "lexicon.tsv")}
    rows = read_csv("s.csv")
    assert Counter(quartile[row["Bavarian (dialect)"], row["German (standard)"]] for row in rows) == dict.fromkeys(
        "1234", 10
    )
    assert "Context" not in rows[0]
    assert export(cli, "--below", "--context", kind="words")["items"] > len(quartile)
    assert all(row["Bavarian (dialect)"].lower() in row["Context"].lower() for row in read_csv("s.csv"))


def test_paper_draws_by_cosine(cli, workspace):
    assert "--method encoder" in cli.error("annotate", "export", "sentences", "--paper", "-o", "s.csv")
    with_candidates(workspace, [(f"d{n}", f"s{n}", n / 100, f"f{n}") for n in range(100)], cosines=True)
    export(cli, "--paper")
    assert sorted(int(row["Bavarian (dialect)"][1:]) for row in read_csv("s.csv")) == list(range(40, 96))


@pytest.mark.parametrize("sheet", ["s.csv", "s.xlsx", "s.html"])
def test_the_seed_decides_the_bytes(cli, workspace, sheet):
    contents = []
    for seed in (1, 1, 2):
        export(cli, "-n", 20, "--seed", seed, sheet=sheet)
        contents.append(Path(sheet).read_bytes())
    assert contents[0] == contents[1] != contents[2]


def test_judges_share_the_overlap_and_a_second_export_skips_what_was_judged(cli, workspace):
    export(cli, "-n", 30, "--judges", "A, B", "--overlap", 10)
    a, b = ({row["id"] for row in read_csv(f"s-{judge}.csv")} for judge in "AB")
    assert (len(a), len(b), len(a & b)) == (20, 20, 10)
    cli("annotate", "import", fill("s-A.csv", lambda row: 5))
    export(cli, sheet="more.csv")
    more = {row["id"] for row in read_csv("more.csv")}
    assert not more & a
    assert b - a <= more


def test_a_filled_sheet_is_never_replaced(cli, workspace):
    export(cli)
    fill("s.csv", lambda row: 5)
    assert "holds a judge's answers" in cli.error("annotate", "export", "sentences", "-o", "s.csv")


def test_csv_keeps_accents_and_formulas_stay_text(cli, workspace):
    with_candidates(workspace, [(*pair, 0.9, pair[0]) for pair in AWKWARD])
    export(cli)
    assert Path("s.csv").read_bytes().startswith(b"\xef\xbb\xbfid,")
    assert not [cell for row in read_csv("s.csv") for cell in row.values() if cell.startswith(("=", "-", "+", "@"))]
    assert "Bavarian" in Path("guidelines-sentences-en.txt").read_text("utf-8")
    write_csv(
        "s.csv",
        [{key: value for key, value in row.items() if key != "id"} | {"Meaning": 5} for row in read_csv("s.csv")],
    )
    cli("annotate", "import", "s.csv")
    assert stored(workspace).keys() == set(AWKWARD)


@pytest.mark.parametrize(("language", "named"), [("en", "Bavarian"), ("de", "Bairisch")])
@pytest.mark.parametrize("kind", ["sentences", "words"])
def test_workbook(cli, workspace, kind, language, named):
    export(cli, "-n", 8, "--language", language, "--judges", "Ä", kind=kind, sheet="s.xlsx")
    workbook = openpyxl.load_workbook("s.xlsx")
    items, guidelines = workbook.worksheets
    assert (items.freeze_panes, items["B2"].alignment.wrap_text, items["B1"].value.split()[0]) == ("A2", True, named)
    assert guidelines.row_dimensions[3].height > guidelines.row_dimensions[1].height
    assert any(named in (line or "") for (line,) in guidelines.values)
    for drop_down in items.data_validations.dataValidation:
        for (cell,), choice in zip(items[str(drop_down.sqref)], drop_down.formula1.strip('"').split(","), strict=False):
            cell.value = choice
    workbook.save("s.xlsx")
    result = cli.json("annotate", "import", "s.xlsx")
    labels = ["5", "4", "3", "2", "1", "idk", "n/a", "incomplete"] if kind == "sentences" else ["yes", "no", "idk"]
    assert (result["judges"][0]["judge"], result["judges"][0]["labels"], result["problems"]) == (
        "Ä",
        dict.fromkeys(labels, 1),
        [],
    )
    assert set(result["judges"][0]["boxes"].values()) == {1}
    assert len(result["judges"][0]["differences"]) == (6 if kind == "sentences" else 0)


@pytest.mark.slow
def test_libreoffice_keeps_text_and_drop_downs(cli, workspace, tmp_path):
    if not shutil.which("soffice"):
        pytest.skip("needs LibreOffice")
    with_candidates(workspace, [(*pair, 0.9, pair[0]) for pair in AWKWARD])
    export(cli, sheet="s.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(
        ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "saved", "s.xlsx"], check=True
    )
    items = openpyxl.load_workbook("saved/s.xlsx", data_only=True).worksheets[0]
    assert {row[1] for row in list(items.values)[1:]} == {dialect for dialect, _ in AWKWARD}
    assert '"5,4,3,2,1,idk,n/a,incomplete"' in [
        drop_down.formula1 for drop_down in items.data_validations.dataValidation
    ]


def test_page_round_trip(cli, workspace, page):
    with_candidates(workspace, [(*pair, 0.9, pair[0]) for pair in AWKWARD])
    export(cli, sheet="s.html")
    page.set_viewport_size({"width": 360, "height": 640})
    page.goto(Path("s.html").resolve().as_uri())
    order = []

    def answer(*keys):
        order.append((page.text_content("#dialect"), page.text_content("#standard")))
        direction = page.evaluate("getComputedStyle(document.getElementById('dialect')).direction")
        assert direction == ("rtl" if order[-1] == AWKWARD[3] else "ltr")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        for key in keys:
            page.keyboard.press(key)

    page.check("#grammar")
    answer("5")
    page.fill("#comment", '=1, "so"')
    answer("Enter", "1", "f", "Backspace", "3", "b")
    page.reload()
    assert page.text_content("#count") == "3 / 4 · 2 judged"
    answer()
    page.click("button[value=idk]")
    answer("Enter")
    assert page.is_visible("#finished")
    page.fill("#judge", "J")
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as("back.csv")
    assert (set(order), page.title()) == (set(AWKWARD), "Judging sentence pairs")
    assert cli.json("annotate", "import", "back.csv")["sheets"][0]["blank"] == 1
    fields = "judge", "label", "difference", "grammar", "comment"
    assert [[stored(workspace)[pair][field] for field in fields] for pair in order[:3]] == [
        ["J", "5", "", "yes", ""],
        ["J", "3", "adds", "", '=1, "so"'],
        ["J", "idk", "", "", ""],
    ]


def test_page_for_words_in_german(cli, workspace, page):
    export(cli, "-n", 3, "--language", "de", "--judges", "A", kind="words", sheet="s.html")
    page.goto(Path("s.html").resolve().as_uri())
    page.keyboard.type("123")
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as("back.csv")
    (judge,) = cli.json("annotate", "import", "back.csv")["judges"]
    assert (judge["judge"], judge["labels"]) == ("A", {"yes": 1, "no": 1, "idk": 1})


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_sheet_as_people_return_it(cli, workspace, encoding):
    export(cli, "-n", 8, kind="words")
    rows = read_csv("s.csv")
    labels = ["Yes ", "ja", "NEIN", "eys", "", "weiß nicht", "no"]
    returned = [
        [label, row["German (standard)"], row["id"], row["Bavarian (dialect)"]]
        for row, label in zip(rows, labels, strict=False)
    ]
    returned[0][3] = "#NAME?"
    with open("theirs.csv", "w", encoding=encoding, newline="") as file:
        header = ["translation", "German (standard)", "ID", "Bavarian (dialect)"]
        csv.writer(file, delimiter=";").writerows(
            [["Meine Antworten für die Prüfung der Wörter"], [], header, *reversed(returned)]
        )
    result = cli.json("annotate", "import", "theirs.csv")
    assert (result["judges"][0]["judge"], result["judges"][0]["labels"]) == ("theirs", {"yes": 2, "no": 2, "idk": 1})
    assert [(problem["row"], problem["value"]) for problem in result["problems"]] == [(7, "eys")]
    assert result["verdicts"] == {"right": 2, "wrong": 2, "open": 0, "abstained": 1}
    assert (rows[0]["Bavarian (dialect)"], rows[0]["German (standard)"]) in stored(workspace)


def test_grades_and_words_that_look_like_missing_values(cli):
    Path("a.csv").write_text('German,Bavarian,Meaning\nnull,nuj,5.0\nNA,nan,"4,0"\nb,c,4.5\nd,e,6\nf,g,n/a\n')
    with pytest.warns(dialex.DialexWarning, match="nothing is stored"):
        imported = dialex.import_sheets(["a.csv"], judges=["J"])
    assert [answer[2:6] for answer in imported.answers] == [
        ("nuj", "null", "J", "5"),
        ("nan", "NA", "J", "4"),
        ("g", "f", "J", "n/a"),
    ]
    assert [problem.value for problem in imported.problems] == ["4.5", "6"]


@pytest.mark.parametrize("column", ["id", "Bavarian (dialect)"])
def test_a_column_sorted_alone_is_noticed(cli, workspace, column):
    export(cli, "-n", 4)
    rows = read_csv("s.csv")
    write_csv(
        "s.csv", [row | {column: other[column], "Meaning": 5} for row, other in zip(rows, rows[::-1], strict=True)]
    )
    result = cli.json("annotate", "import", "s.csv")
    assert (result["judges"], len(result["problems"])) == ([], 4)


def test_a_downloaded_copy_is_no_second_judge(cli, workspace):
    export(cli, "-n", 5)
    result = cli.json("annotate", "import", fill("s.csv", lambda row: 5), shutil.copy("s.csv", "s (1).csv"))
    assert [judge["judge"] for judge in result["judges"]] == ["s"]
    assert "very same file" in cli.json("annotate", "import", shutil.copy("s.csv", "other.csv"))["warnings"][0]


def test_importing_twice_counts_once_and_a_correction_supersedes(cli, workspace):
    export(cli, "-n", 5, "--judges", "A")
    old = shutil.copy(fill("s.csv", lambda row: 5), "old.csv")
    cli("annotate", "import", old, old)
    before = (workspace / "judgements.tsv").read_bytes()
    assert before.count(b"\n") == 6
    write_csv("s.csv", [row | {"Meaning": 2} for row in read_csv("s.csv")[:2]])
    assert "supersedes 2 earlier answers by A" in cli.json("annotate", "import", "s.csv")["warnings"][0]
    again = cli.json("annotate", "import", old)
    assert (again["judges"][0]["labels"], again["sheets"][0]["outdated"]) == ({"5": 3, "2": 2}, 2)
    assert (workspace / "judgements.tsv").read_bytes().startswith(before)


def test_nothing_is_stored_unless_every_sheet_can_be_read(cli, workspace):
    export(cli, "-n", 5)
    Path("bad.csv").write_text("a,b,5\n")
    assert "bad.csv has no header" in cli.error("annotate", "import", fill("s.csv", lambda row: 5), "bad.csv")
    Path("als.csv").write_text("Alemannic,German,Meaning\na,b,5\n")
    assert "holds bar-de" in cli.error("annotate", "import", "als.csv", "-w", workspace)
    assert not (workspace / "judgements.tsv").exists()


def test_disagreements_stay_open_until_their_sheet_comes_back(cli, workspace):
    export(cli, "-n", 6, "--judges", "A,B", "--overlap", 6)
    disputed = {row["id"] for row in read_csv("s-A.csv")[:2]}
    result = cli.json(
        "annotate",
        "import",
        fill("s-A.csv", lambda row: 5),
        fill("s-B.csv", lambda row: 3 if row["id"] in disputed else 4),
    )
    assert (result["verdicts"]["right"], result["verdicts"]["open"]) == (4, 2)
    assert export(cli, "--disagreements", "--judges", "A", sheet="open.csv")["items"] == 2
    assert [row["Earlier answers"] for row in read_csv("open.csv")] == ["3 / 5"] * 2
    resolved = cli.json("annotate", "import", fill("open.csv", lambda row: 2))
    assert (resolved["verdicts"]["wrong"], resolved["verdicts"]["open"]) == (2, 0)
    assert resolved["agreement"] == result["agreement"]
    assert cli.json("annotate", "import", "s-A.csv", "--min-grade", 3)["verdicts"]["right"] == 6


def test_control_characters_break_no_workbook_and_the_pair_comes_back_whole(cli, workspace):
    with_candidates(workspace, [("Seitn\x0cwechsl \x01", "Seitenwechsel", 0.9, "a")])
    cli("annotate", "export", "sentences", "-o", "s.xlsx")
    book = openpyxl.load_workbook("s.xlsx")
    book.worksheets[0]["D2"] = 5
    book.save("s.xlsx")
    assert dialex.import_sheets(["s.xlsx"]).summaries[0]["estimate"]["judged"] == 1
