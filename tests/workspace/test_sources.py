"""A workspace grows from several sources, and none is lost."""

import json
import shlex
import shutil
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pandas as pd
import pytest

import dialex
from conftest import contents, read_tsv, write_table
from dialex.mining.texts.reading import Reading, prose_of
from dialex.mining.texts.sources import from_dumps
from dialex.progress import silent
from dialex.sample import sample_dumps
from dialex.text.languages import language

pytestmark = pytest.mark.filterwarnings("ignore::dialex.DialexWarning")

ALIGN = "align", "--method", "spelling"
MINE = "mine", "bar", "de", "--method", "spelling"
CAT, DOG = ("D Chatz isch chli", "Die Katze ist klein"), ("De Hund isch gross", "Der Hund ist groß")


def table(name, *rows, header=("dialect", "standard")):
    Path(name).parent.mkdir(exist_ok=True)
    return write_table(name, [header, *rows])


def names(cli, *flags):
    return [source["name"] for source in cli.json("sources", *flags)["sources"]]


def entry(word, folder="w"):
    return next((row for row in read_tsv(f"{folder}/lexicon.tsv") if row["dialect"] == word), None)


def command_in(warnings):
    return shlex.split(next(note for note in warnings if "--restore" in note).split("`")[1])[1:]


def test_each_attestation_keeps_its_variety_source_and_columns(cli):
    header = "dialect", "standard", "variety", "speaker", "page", "Source"
    rows = [(*CAT, "ZH", "A", "3", "tape"), (*CAT, "BE", "B", "4", ""), (*CAT, "BE", "B", "4", "")]
    cli(*ALIGN, "--bitext", table("survey.tsv", *rows, header=header), "-w", "w")
    first = Path("w/lexicon.tsv").read_bytes()
    cli(*ALIGN)
    assert Path("w/lexicon.tsv").read_bytes() == first
    assert (entry("Chatz")["varieties"], entry("Chatz")["sources"]) == ("BE: 2; ZH: 1", "survey: 3")
    columns = ["variety", "speaker", "dialect_title", "given_Source", "source", "repeats"]
    assert dialex.Workspace("w").bitext[columns].to_numpy().tolist() == [
        ["ZH", "A", "3", "tape", "survey", 1],
        ["BE", "B", "4", "", "survey", 2],
    ]
    assert cli.json("export", "moses", "-o", "out")["dropped"] == {"the same pair, attested again": 1}


def test_the_corpus_table(cli):
    header = "dialect", "standard", "variety", "page"
    rows = ("I ha 2 Chatze, i!", "Ich habe zwei Katzen.", "BE", "a"), ("Jo.", "Ja, genau.", "ZH", "b"), ("", "Nein", "")
    cli(*ALIGN, "--bitext", table("a.tsv", *rows, header=header), "--bitext", table("b.tsv", CAT), "-w", "w")
    listed = cli.json("sources")
    first = listed["sources"][0]
    assert (first["pages"], first["pairs"], listed["total"]["pairs"]) == (2, 2, 3)
    assert first["dialect"] == {"tokens": 6, "types": 5, "mean_length": 3.0}
    assert [(row["variety"], row["standard"]["tokens"]) for row in first["varieties"]] == [("BE", 4), ("ZH", 2)]
    assert list(dialex.sources().table["dialect_tokens"]) == [5, 1, 4]
    assert "· ZH" in cli("sources").stdout


@pytest.mark.slow
def test_a_table_joins_a_mined_wiki_and_leaves_again(cli, workspace):
    before = {name: (workspace / name).read_bytes() for name in ("bitext.tsv", "lexicon.tsv", "candidates.tsv")}
    result = cli.json(*ALIGN, "--bitext", table("book.tsv", CAT), "--add", "--name", "Märchen")
    assert (result["warnings"], names(cli)) == ([], ["sample", "Märchen"])
    assert entry("Chatz", workspace)["sources"] == "Märchen: 1"
    assert entry("Stod", workspace)
    cli("calibrate", "--threshold", "0.5", "--apply")
    assert read_tsv(workspace / "bitext.tsv")[-1]["dialect"] == CAT[0]
    assert names(cli, "--remove", "märchen") == ["sample"]
    assert {name: (workspace / name).read_bytes() for name in before} == before
    assert names(cli, "--restore", "Märchen", "--remove", "sample") == ["Märchen"]
    assert (entry("Stod", workspace), (workspace / "candidates.tsv").exists()) == (None, False)
    assert names(cli, "--remove", "Märchen") == []
    assert "has not been run" in cli.error("lookup", "Chatz")
    cli("sources", "--forget", "Märchen", "--forget", "sample")
    assert not list((workspace / "sources").iterdir())


def test_adding_a_table_again_updates_it(cli):
    cli(*ALIGN, "--bitext", table("zh/pairs.tsv", CAT), "--licence", "CC0", "-w", "w")
    cli(*ALIGN, "--bitext", table("be/pairs.tsv", DOG), "--add")
    assert cli.json(*ALIGN, "--bitext", "zh/pairs.tsv", "--add")["counts"]["pairs"] == 2
    assert cli.json("sources")["replaced"] == []
    notes = cli.json(*ALIGN, "--bitext", table("zh/pairs.tsv", ("S Huus", "Das Haus")), "--add")["warnings"]
    assert [(s["name"], s["licence"]) for s in cli.json("sources")["sources"]] == [("pairs", "CC0"), ("pairs-2", "")]
    assert [row["dialect"] for row in read_tsv("w/bitext.tsv")] == ["S Huus", DOG[0]]
    cli(*command_in(notes))
    assert [row["dialect"] for row in read_tsv("w/bitext.tsv")] == [CAT[0], DOG[0]]
    assert "count in both" in cli(*ALIGN, "--bitext", table("final.tsv", DOG), "--add").stderr


@pytest.mark.slow
@pytest.mark.parametrize("replacing", [(*ALIGN, "--bitext", "c.tsv"), (*MINE, "--dumps", sample_dumps())])
def test_without_add_a_run_replaces_and_one_command_brings_all_back(cli, replacing):
    cli(*ALIGN, "--bitext", table("a.tsv", CAT), "--bitext", table("b.tsv", DOG), "--languages", "bar", "de")
    table("c.tsv", ("S Huus", "Das Haus"))
    notes = cli.json(*replacing)["warnings"]
    assert CAT[0] not in Path("bar-de/bitext.tsv").read_text("utf-8")
    assert not [note for note in cli.json(*replacing)["warnings"] if "replaced" in note]
    cli(*command_in(notes))
    assert names(cli)[1:] == ["a", "b"]
    assert entry("Chatz", "bar-de")["sources"] == "a: 1"


@pytest.mark.slow
def test_pairs_that_were_aligned_on_their_own_are_kept_too(cli, workspace):
    cli(*ALIGN, "--bitext", table("a.tsv", CAT))
    cli(*command_in(cli.json(*ALIGN, "--bitext", table("b.tsv", DOG))["warnings"]))
    assert (names(cli), bool(entry("Chatz", workspace)), entry("Stod", workspace)) == (["sample", "a"], True, None)
    cli(*ALIGN, "--bitext", "b.tsv", "--add")
    assert {row["source"] for row in read_tsv(workspace / "bitext.tsv")} == {"sample", "a", "b"}
    assert not (workspace / "given.tsv").exists()


def test_tokenised_and_plain_sources_are_each_read_their_way(cli):
    Path("t.txt").write_text("Des is guad. ||| Das ist gut.\n", "utf-8")
    cli(*ALIGN, "--bitext", "t.txt", "--bitext", table("p.tsv", ("Jo guad.", "Ja gut.")), "-w", "w")
    cli(*ALIGN)
    assert [row["dialect"] for row in read_tsv("w/tokens.tsv")] == ["Des is guad.", "Jo guad ."]


def test_a_codet_folder_and_parallel_files(cli):
    for folder, ending in (("codet/Swiss", "deu"), ("codet/Italian", "ita")):
        Path(folder).mkdir(parents=True)
        for name, text in (("Thun,BE", CAT[0]), ("Uster,ZH", CAT[0]), ("Standard", CAT[1])):
            Path(folder, f"{name}.{ending}").write_text(text + "\n", "utf-8")
    assert "several languages" in cli.error(*ALIGN, "--bitext", "codet")
    cli(*ALIGN, "--bitext", "codet/Swiss", "-w", "w")
    assert [(row["source"], row["canton"]) for row in read_tsv("w/bitext.tsv")] == [("Swiss", "BE"), ("Swiss", "ZH")]
    files = [f"--bitext=codet/Swiss/{name}.deu" for name in ("Thun,BE", "Uster,ZH")]
    cli(*ALIGN, *files, "--standard", "codet/Swiss/Standard.deu", "-w", "v")
    assert entry("Chatz")["varieties"] == entry("Chatz", "v")["varieties"] == "Thun,BE: 1; Uster,ZH: 1"


@pytest.mark.slow
def test_exports_credit_each_source_under_its_own_licence(cli):
    shutil.copytree(sample_dumps(), "dumps")
    cli(*MINE, "--dumps", "dumps")
    cli(*ALIGN, "--bitext", table("book.tsv", CAT), "--add", "--licence", "CC BY-NC 4.0")
    cli("sources", "book", "--citation", "Tales <2nd ed.>", "--rename", "tales")
    for format in ("moses", "jsonl", "fast-align", "muse", "tmx", "tei", "xlsx"):
        files = cli.json("export", format, "-o", f"out.{format}")["files"]
        if format == "xlsx":
            lines = [row[0] for row in openpyxl.load_workbook(files[0])["Attribution"].values]
        elif format in ("tmx", "tei"):
            lines = list(ElementTree.parse(files[0]).getroot().itertext())
        else:
            lines = Path(files[-1]).read_text("utf-8").splitlines()
        (wiki,), (book,) = ([line for line in lines if line.startswith(f"{name}:")] for name in ("barwiki", "tales"))
        assert "CC BY-SA 4.0" in wiki
        assert book == "tales: This text is under the licence CC BY-NC 4.0. Cite: Tales <2nd ed.>"
    rows = list(map(json.loads, Path("out.jsonl").read_text("utf-8").splitlines()))
    assert {(row["source_licence"], bool(row["dialect_url"])) for row in rows} == {
        ("CC BY-SA 4.0", True),
        ("CC BY-NC 4.0", False),
    }


@pytest.fixture(scope="module")
def pages():
    sides = language("bar"), language("de")
    return [
        {
            f"{name}_{key}": value
            for name, side, article in zip(("dialect", "standard"), sides, linked, strict=True)
            for key, value in (
                ("title", article.title),
                (
                    "text",
                    "\n".join(p.text for p in prose_of(article.text, side, Reading(*sides, "wikitext")).paragraphs),
                ),
            )
        }
        for linked in from_dumps(sample_dumps(), *sides).read(None, silent).linked
    ]


def mine(pages, workspace="w", **flags):
    return dialex.mine("bar", "de", pages=pages, workspace=workspace, **{"method": "spelling"} | flags)


@pytest.mark.parametrize("method", ["spelling", "hybrid", "encoder"])
def test_adding_pages_mines_only_those(pages, tiny_bert, method):
    flags = {"method": method} | ({} if method == "spelling" else {"encoder": tiny_bert})
    first, steps = mine(pages[:10], **flags), []
    added = mine(pages, add=True, progress=lambda step, *_: steps.append(step), **flags)
    whole = mine(pages, "whole", **flags)
    assert (added.record["counts"]["unchanged_pages"], "Comparing spellings" in steps) == (10, False)
    assert added.pairs[: len(first.pairs)] == first.pairs
    assert added.record["settings"] == first.record["settings"]
    for key in ("pages", "dialect_sentences", "standard_sentences"):
        assert added.record["counts"][key] == whole.record["counts"][key]
    for name in ("dialect-words.tsv", "standard-words.tsv"):
        assert Path("w", name).read_bytes() == Path("whole", name).read_bytes()
    if method == "spelling":
        assert len({pair.id for pair in added.pairs} ^ {pair.id for pair in whole.pairs}) <= 3
        dropped = added.record["dropped"]["dialect_sentences"]
        assert len(added.pairs) + sum(dropped.values()) == whole.record["counts"]["dialect_sentences"]
    assert mine(pages, add=True, **flags).pairs == added.pairs


def test_a_changed_page_is_mined_again_and_a_gone_one_leaves(pages):
    mine(pages)
    changed = pages[0] | {"dialect_text": "Des Haus hod 17 Fensta.", "standard_text": "Das Haus hat 17 Fenster."}
    now = [changed, *pages[2:]]
    added, whole = mine(now, add=True), mine(now, "whole")
    assert added.record["counts"]["unchanged_pages"] == 10
    assert [pair[:3] for pair in added.pairs] == [pair[:3] for pair in whole.pairs]
    assert added.pairs[0].dialect == changed["dialect_text"]
    assert "unchanged_pages" not in mine(now, add=True, joins=False).record["counts"]
    assert "unchanged_pages" not in mine(now[:6], add=True, joins=False, name="pages").record["counts"]


def test_two_mined_sources_share_one_threshold_and_add_up(cli, pages, tiny_bert):
    first, second = mine(pages[:6], threshold=0.9), mine(pages[6:], add=True)
    assert (first.name, second.name, second.record["settings"]["threshold"]) == ("pages", "pages-2", 0.9)
    workspace = dialex.Workspace("w")
    assert workspace.pairs() == first.pairs + second.pairs
    assert workspace.step("mine")["counts"]["pages"] == 12
    assert workspace.frequencies("dialect") == mine(pages, "whole").workspace.frequencies("dialect")
    assert cli.json("calibrate", "--threshold", "0.999", "--apply", "-w", "w")["applied"] == sum(
        pair.score >= 0.999 for pair in first.pairs + second.pairs
    )
    with pytest.raises(dialex.DialexError, match="another scale"):
        mine(pages[:1], add=True, name="other", method="encoder", encoder=tiny_bert)


def test_what_was_mended_in_a_given_source_lasts(cli):
    cli(*ALIGN, "--bitext", table("a.tsv", CAT, DOG), "-w", "w")
    lines = Path("w/bitext.tsv").read_text("utf-8").replace("Chatz", "Chatze").splitlines(keepends=True)
    Path("w/bitext.tsv").write_text("".join(lines[:2]), "utf-8")
    cli(*ALIGN, "--bitext", table("b.tsv", ("S Huus", "Das Haus")), "--add")
    assert [row["dialect"] for row in read_tsv("w/bitext.tsv")] == ["D Chatze isch chli", "S Huus"]


def test_a_failed_run_changes_no_source(cli, workspace):
    before = contents(workspace)
    cli.error("align", "--bitext", table("a.tsv", CAT), "--add", "--model", "./none")
    assert "sample" in cli.error("sources", "--remove", "sample", "--restore", "typo") + cli.error("sources", "typo")
    assert "2 --name" in cli.error(*ALIGN, "--bitext", "a.tsv", "--name", "a", "--name", "b")
    assert contents(workspace) == before


@pytest.mark.parametrize(
    "pairs",
    [
        [CAT, ("null", "null"), DOG],
        [{"standard": s, "dialect": d} for d, s in (CAT, ("null", "null"), DOG)],
        pd.DataFrame([CAT, ("null", "null"), DOG]),
        pd.DataFrame([CAT[::-1], ("null", "null"), DOG[::-1]], columns=["Standard", "Dialect"]),
    ],
)
def test_the_api_takes_tables_in_memory(pairs):
    file = table("pairs.tsv", CAT, ("null", "null"), DOG)
    aligned = dialex.align("w", bitext=pairs, name="pairs", method="spelling")
    assert aligned.entries == dialex.align("v", bitext=file, method="spelling").entries
    assert dialex.score_pairs(pairs) == dialex.score_pairs([CAT, ("null", "null"), DOG]) == dialex.score_pairs(file)
    assert dialex.compare(pairs, "w").summary == dialex.compare(file, "w").summary
    scores = (dialex.evaluate(data, commands="cat", metrics="chrf").results["score"][0] for data in (pairs, file))
    assert len(set(scores)) == 1


def test_the_api_takes_lines_in_memory():
    dialect, standard = zip(CAT, DOG, strict=True)
    assert (
        dialex.align("w", bitext=dialect, standard=pd.Series(standard), method="spelling").record["counts"]["pairs"]
        == 2
    )
    assert len(dialex.mine("als", "de", texts=(dialect, standard[::-1]), method="spelling").pairs) == 2
    level = dialex.dialectness([CAT], vocabulary=pd.Series(["chli", "isch", "D"])).results[0]["level"]
    assert level == 25
    scored = dialex.evaluate([(*CAT, "BE")], translations=[(text, "The cat is small") for text in CAT], workspace="w")
    assert set(scored.results["variety"]) == {"BE"}


@pytest.mark.parametrize(
    "call",
    [
        lambda: dialex.align(bitext=3),
        lambda: dialex.align(bitext=[CAT, "a"]),
        lambda: dialex.align(bitext=[CAT], languages="bar de"),
        lambda: dialex.align(bitext=[CAT], threshold="0.5"),
        lambda: dialex.mine("bar", None),
        lambda: dialex.mine("bar", "de", dumps=pd.DataFrame()),
        lambda: dialex.lookup(["Joa"]),
        lambda: dialex.lookup("Joa", 5),
        lambda: dialex.score_words([("a",)]),
        lambda: dialex.score_pairs([(["a"], ["b"])]),
        lambda: dialex.normalize(pd.DataFrame([CAT])),
        lambda: dialex.normalize(pd.Series(["a", None])),
        lambda: dialex.evaluate([CAT], commands="cat", limit="3"),
        lambda: dialex.export("tmx", None),
        lambda: dialex.align(bitext=[CAT], progress=5),
        lambda: dialex.align(bitext={"dialect": ["a", "b"], "standard": ["c"]}),
        lambda: dialex.mine("bar", "de", dumps=sample_dumps(), encoder=5),
        lambda: dialex.Workspace(5),
    ],
)
def test_a_wrong_type_is_dialexs_own_error(workspace, call):
    with pytest.raises(dialex.DialexError, match=r"must be|need two"):
        call()


def test_dir_shows_the_functions():
    assert {"mine", "align", "sources", "Workspace"} <= set(dir(dialex))


@pytest.mark.parametrize(
    "pairs",
    [
        pd.DataFrame([CAT, DOG], columns=["dialect", "standard"]).set_index("dialect"),
        {"standard": [CAT[1], DOG[1]], "dialect": [CAT[0], DOG[0]]},
        pd.Series(dict([CAT, DOG])),
        {DOG, CAT},
    ],
)
def test_the_api_takes_an_index_columns_and_sets(pairs):
    assert [pair[1:3] for pair in dialex.align("w", bitext=pairs, method="spelling").workspace.pairs()] == [CAT, DOG]


def test_numpys_numbers_and_a_models_path_are_taken():
    dialex.align("w", bitext=[CAT], method="spelling", threshold=np.float32(0.3), keep_identical=np.True_, jobs=1.0)
    assert dialex.Workspace("w").settings("align").items() >= {"threshold": 0.3, "keep_identical": True}.items()
    Path("empty").mkdir()
    with pytest.raises(dialex.errors.ModelError, match="empty"):
        dialex.align("w", model=Path("empty"))


def test_a_message_names_no_scratch_folder():
    with pytest.raises(dialex.DialexError, match=r"^table\.tsv holds no pair"):
        dialex.align("w", bitext=[("", CAT[1])], method="spelling")


def test_a_table_that_lacks_a_side_is_refused():
    with pytest.raises(dialex.DialexError, match="no two columns of text"):
        dialex.align("w", bitext=table("a.tsv", (CAT[1], "BE"), header=("standard", "variety")), method="spelling")


def test_restoring_tells_of_pairs_that_count_twice_and_brings_the_lexicon_back(cli):
    for name, rows in (("a.tsv", [CAT]), ("b.tsv", [CAT, DOG])):
        cli(*ALIGN, "--bitext", table(name, *rows), "-w", "w")
    assert "count in both" in " ".join(cli.json("sources", "--restore", "a")["warnings"])
    cli("sources", "--remove", "a", "--remove", "b")
    assert not Path("w/lexicon.tsv").exists()
    cli("sources", "--restore", "a")
    assert (bool(entry("Chatz")), entry("isch")["sources"]) == (True, "a: 1")


def test_mining_does_not_adopt_a_folder_with_the_users_own_lexicon():
    table("own/lexicon.tsv", CAT)
    with pytest.raises(dialex.DialexError, match="did not make it"):
        dialex.mine("bar", "de", dumps=sample_dumps(), method="spelling", workspace="own")


def test_an_emptied_bitext_does_not_empty_the_lexicon():
    dialex.align("w", bitext=[CAT], method="spelling")
    table("w/bitext.tsv")
    with pytest.raises(dialex.DialexError, match="holds no row"):
        dialex.align("w", method="spelling")
    assert entry("Chatz")
