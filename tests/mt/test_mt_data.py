"""The forms of DATA, the choice of mined pairs, and dialectness."""

import unicodedata
from pathlib import Path

import pytest
from sacrebleu import corpus_chrf

import dialex
from common import bitext
from conftest import read_tsv, write_table
from dialex.formats.datasets.segments import Dataset, Segment, Variety
from dialex.mt.data.content import content_flaws
from dialex.mt.data.datasets import read_dataset
from dialex.mt.data.splitting import marks, unseen

pytestmark = pytest.mark.filterwarnings("ignore::dialex.DialexWarning")


def folder(name, files):
    Path(name).mkdir(parents=True)
    for file, text in files.items():
        Path(name, file).write_bytes(text.encode())
    return Path(name)


def sizes(result):
    return {row["variety"]: row["n"] for row in result["results"]}


def test_every_codet_folder_loads_with_the_papers_counts(shared):
    whole = {variety.name: variety for variety in read_dataset([shared / "codet"]).varieties}
    assert [len(whole[name].segments) for name in ("Ahetze", "Aleppo", "Aarau,AG")] == [197, 2000, 121]
    for language_folder in (shared / "codet").iterdir():
        stems = {path.stem for path in language_folder.iterdir()} - {"Standard", "Reference"}
        found = {variety.name for variety in read_dataset([language_folder]).varieties}
        assert found == {stem for stem in stems if not stem.endswith("_standard")} <= whole.keys()
    assert not any(segment.standard for segment in whole["Ahetze"].segments)
    assert (whole["Aarau,AG"].regions, whole["Aleppo"].language) == ({"canton": "AG"}, "ar")


def test_arabench_as_published(shared, cli):
    names = [line.split("\t")[0] for line in (shared / "arabench-files.tsv").read_text().splitlines()]
    result = cli.json("evaluate", folder("ab", dict.fromkeys(names, "a b c d\ne f g h\n")), "--command", "cat")
    texts = {name.replace(".test", "").removesuffix(".ar") for name in names if ".test." in name and name[-3:] == ".ar"}
    assert sizes(result).keys() == texts
    assert len(result["skipped"]) == sum(".test." in name and name.endswith(".ar.ids") for name in names)


def test_arabench_is_scored_against_gold_with_unweighted_regions(cli):
    files = {
        "madar.test.lev.0.sy.ar": "abc\nxyz\n",
        "madar.test.lev.0.sy.en": "abc\ndef\n",
        "madar.test.lev.1.sy.ar": "def\n",
        "madar.test.lev.1.sy.en": "def\n",
        "madar.test.msa.0.ms.ar": "ghi\ndef\nabc\n",
        "madar.test.msa.0.ms.en": "ghi\ndef\nabc\n",
        "madar.dev.nil.0.eg.ar": "a\n",
        "madar.dev.nil.0.eg.en": "a\n",
    }
    result = cli.json("evaluate", folder("ab", files), "--command", "cat", "--metric", "chrf")
    assert [(r["variety"], r["score"], r["gap"]) for r in result["results"]] == [
        ("madar.lev.0.sy", 50, 50),
        ("madar.lev.1.sy", 100, 0),
        ("madar.msa.0.ms", 100, None),
    ]
    assert {r["region"]: r["score"] for r in result["regions"]} == {"lev": 75, "sy": 75, "msa": 100, "ms": 100}
    assert sizes(cli.json("evaluate", "ab", "--command", "cat", "--split", "dev")) == {"madar.nil.0.eg": 1}
    assert "Splits with text: dev, test" in cli.error("evaluate", "ab", "--command", "cat", "--split", "train")


def test_unequal_files_are_refused_with_names_and_counts(cli):
    message = cli.error("evaluate", folder("x", {"A.deu": "a\nb", "Standard.deu": "a\nb\n\n\n"}), "--command", "cat")
    assert "A.deu has 2 lines" in message
    assert "Standard.deu has 4" in message


def test_stray_breaks_empty_lines_and_decomposed_letters_shift_nothing(cli):
    dialect = "\ufeffeins\rzwei drei vier\r\n\r\nfünf\u2028sechs sieben acht"
    files = {"A.deu": unicodedata.normalize("NFD", dialect), "B.deu": "eins zwei drei vier\n\n\n", "C.deu": "\n\n\n"}
    files |= {"standard.deu": "eins zwei drei vier\nnichts\nfünf sechs sieben acht\n", "README.md": "Notes"}
    result = cli.json("evaluate", folder("x", files), "--command", "cat")
    assert {(r["variety"], r["n"], r["score"]) for r in result["results"]} == {("A", 2, 100), ("B", 1, 100)}
    assert (result["dropped"], set(result["skipped"])) == ({"empty dialect line": 6}, {"C", "README.md"})


def test_a_table_as_a_spreadsheet_saves_it(cli):
    text = "Survey\n\nVariety;Group;DIALECT;Standard;Reference\n"
    text += "Wien;AT;a b;a c;\nwien ;at;c;;\nGraz;AT;d;e;d\nGraz;;f;g;\n"
    Path("t.csv").write_text(text)
    result = cli.json("evaluate", "t.csv", "--command", "cat", "--metric", "chrf")
    assert [(r["variety"], r["n"], r["against"]) for r in result["results"]] == [
        ("Wien", 1, "pseudo-reference"),
        ("Graz", 1, "gold"),
    ]
    assert result["dropped"] == {"no gold reference": 1, "no standard twin": 1}
    assert len(result["regions"]) == 2  # Scores against gold and against a pseudo-reference are never averaged.


def test_groups_alone_are_varieties_and_a_lacking_column_is_named(cli):
    Path("t.csv").write_text("```csv\ngroup,dialect,standard\nOst,a,b\nWest,c,d\n```\n")
    result = cli.json("evaluate", "t.csv", "--command", "cat")
    assert (sizes(result), result["dropped"]) == ({"Ost": 1, "West": 1}, {})
    Path("t.csv").write_text("variety,text,standard\nWien,a,b\n")
    assert "no column `dialect`" in cli.error("evaluate", "t.csv", "--command", "cat")


def test_line_files_need_something_to_score_against(cli):
    files = folder("x", {"a.txt": "eins\nzwoa\n", "b.txt": "oans\nzwei\n", "de.txt": "eins\nzwei\n"})
    flags = "--command", "cat"
    assert sizes(cli.json("evaluate", "x/a.txt", "x/b.txt", "--standard", files / "de.txt", *flags)) == {"a": 2, "b": 2}
    assert "--standard FILE" in cli.error("evaluate", "x/a.txt", *flags)
    assert "holds no data" in cli.error("evaluate", "x", *flags)


def test_views_and_limits_keep_varieties_comparable(cli):
    def lines(present):
        return "".join(f"Satz {n}\n" if n in present else "\n" for n in range(150))

    files = {"Standard.deu": lines(range(150)), "A.deu": lines(range(150)), "B.deu": lines(range(20, 150))}
    command = "evaluate", folder("x", files | {"C.deu": lines(range(50))}), "--command", "cat"
    assert sizes(cli.json(*command, "--view", "common")) == {"A": 30, "B": 30, "C": 30}
    assert sizes(cli.json(*command, "--view", "nearly-common", "--coverage", 1)) == {"A": 30, "B": 30, "C": 30}
    assert sizes(cli.json(*command, "--view", "nearly-common", "--coverage", 0.6)) == {"A": 150, "B": 130, "C": 50}
    draws = cli.json(*command, "--view", "draws")
    assert (sizes(draws), draws["skipped"]) == ({"A": 150, "B": 130}, {"C": "fewer than 100 sentences"})
    samples = []
    for seed in (1, 1, 2):
        assert sizes(cli.json(*command, "--view", "common", "--limit", 5, "--seed", seed)) == dict.fromkeys("ABC", 5)
        samples.append({row["standard"] for row in read_tsv("dialex-evaluation/evaluation-sentences.tsv")})
    assert len(samples[0]) == 5
    assert samples[0] == samples[1] != samples[2]
    assert sizes(cli.json(*command, "--variety", "b")) == {"B": 130}


def test_groups_match_places_however_they_are_written(cli):
    files = dict.fromkeys(["Standard.ita", "Aldeno2.ita", "Chies_dAlpago.ita", "Livo.ita"], "a\n")
    rows = [("Region", "Variety"), ("Trentino", "aldeno"), ("Veneto", "Chies d'Alpago"), ("A", "Livo"), ("B", "Livo")]
    result = cli.json("evaluate", folder("x", files), "--command", "cat", "--groups", write_table("g.tsv", rows))
    assert {row["region"] for row in result["regions"]} == {"Trentino", "Veneto"}
    assert any("Livo (in several)" in note for note in result["warnings"])
    rows = [("variety", "group"), ("Aldeno", "Südtirol"), ("Livo", "SUDTIROL.")]
    result = cli.json("evaluate", "x", "--command", "cat", "--groups", write_table("g.tsv", rows))
    assert {(row["region"], row["varieties"]) for row in result["regions"]} == {("Südtirol", 2)}


def flaws_of(**varieties):
    segments = {name: [Segment(*p, sentence=str(n)) for n, p in enumerate(pairs)] for name, pairs in varieties.items()}
    return list(content_flaws(Dataset("workspace", [Variety(*item) for item in segments.items()])).values())


@pytest.mark.parametrize(
    ("dialect", "flaw"),
    [
        ("De Kiach z Oiding is 1720 in 3 Joa baut worn.", ""),
        ("S Gottshaus vo Oiding hams 1720 in 3 Joa highstöid.", ""),
        ("De Kiach z Oiding is 1720 in drei Joa baut worn.", ""),
        ("De Kiach z Oiding is 1730 in 3 Joa baut worn.", "the numbers differ"),
        ("De Kiach z Oiding is 1720 in 4 Joa baut worn.", "the numbers differ"),
        ("De Kiach z Oiding is in 3 Joa baut worn.", "the numbers differ"),
        ("De Kiach z Oiding (Tirol) is 1720 in 3 Joa baut worn.", "one side has more brackets"),
        ("De Kiach z Oiding is 1720 in 3 Joa baut worn und boid drauf wieda obrennt.", "one side is much longer"),
        ("1720 baut, in 3 Joa.", "one side is much longer"),
    ],
)
def test_pairs_are_chosen_by_content(dialect, flaw):
    usual = [("Des Wossa is heid koid.", "Das Wasser ist heute kalt.")] * 2
    assert flaws_of(a=[(dialect, "Die Kirche zu Olding ist 1720 in 3 Jahren gebaut worden."), *usual])[0] == flaw


def test_a_variety_with_a_longer_spelling_loses_no_pair():
    standard = "Der Hase saß am Abend lange im hohen Gras."
    doubled = "".join(letter * (1 + (letter in "aeiou")) for letter in standard)
    assert set(flaws_of(near=[(standard, standard)] * 60, far=[(doubled, standard)] * 30)) == {""}


@pytest.mark.slow
def test_the_choice_is_the_same_however_unlike_the_spelling(cli, workspace):
    pairs = [(row["dialect"], row["standard"]) for row in read_tsv(workspace / "bitext.tsv")]
    cipher, chosen = str.maketrans("aeioulnrst", "ouaeitslnr"), []
    for name, rows in (("near", pairs), ("far", [(d.translate(cipher), s) for d, s in pairs])):
        dialex.align(name, bitext=rows, languages=("bar", "de"), method="spelling")
        found = dialex.evaluate(workspace=name, commands="cat")
        chosen.append({row["standard"] for row in found.sentences})
    assert chosen[0] == chosen[1]
    assert len(chosen[0]) > 0.8 * len(pairs)


@pytest.mark.parametrize("name", ["als_de", "be_ru", "zh-yue_zh"])
def test_copying_scores_on_the_chosen_pairs_as_on_all_of_peoples_translations(shared, name):
    pairs, codes = bitext(name)
    dialect, standard = zip(*pairs[:300], strict=True)
    dialex.align("w", bitext=pairs[:300], languages=codes, method="spelling")
    (row,) = dialex.evaluate(workspace="w", commands="cat", to=codes[1], metrics="chrf").record["results"]
    assert row["score"] == pytest.approx(corpus_chrf(dialect, [standard]).score, abs=2)
    assert row["n"] >= 0.6 * len(dialect)


def test_a_pair_of_grade_5_is_used_whatever_the_checks_say(cli):
    pairs = [("Des is 1720 gwen.", "Das war 1720."), ("Es san hundat Leid.", "Es sind 100 Leute.")]
    dialex.align("w", bitext=pairs, languages=("bar", "de"), method="spelling")
    assert cli.json("evaluate", "--command", "cat")["dropped"] == {"the numbers differ": 1}
    cli("annotate", "import", write_table("ann.tsv", [("dialect", "standard", "grade"), (*pairs[1], 5)]))
    assert sizes(cli.json("evaluate", "--command", "cat")) == {"bar": 2}


def test_the_workspace_is_evaluated_by_sub_dialect_with_every_pair_accounted_for(cli, workspace):
    result, mined = cli.json("evaluate", "--command", "cat"), read_tsv(workspace / "bitext.tsv")
    assert {"Nordbairisch", "Westmittelbairisch"} <= sizes(result).keys()
    assert sum(sizes(result).values()) + sum(result["dropped"].values()) == len(mined)
    assert any(row["standard"] for row in result["costly_words"])
    assert sum(sizes(cli.json("evaluate", "--command", "cat", "--limit", 7)).values()) == 7
    with (workspace / "bitext.tsv").open("a") as file:
        file.write("\tNo wos\tNoch etwas\n")
    assert "after `dialex evaluate` ran" in cli("report").stderr


def test_judged_pairs_are_used_and_measure_the_filter(cli, workspace):
    assert "has been judged right" in cli.error("evaluate", "--command", "cat", "--judged-only")
    cli("evaluate", "--command", "cat")
    passed = [(row["dialect"], row["standard"]) for row in read_tsv(workspace / "evaluation-sentences.tsv")]
    graded = [(*pair, grade) for pair, grade in zip(passed, "5551", strict=False)]
    cli("annotate", "import", write_table("ann.tsv", [("dialect", "standard", "grade"), *graded]))
    result = cli.json("evaluate", "--command", "cat")
    assert result["content_filter"] == {"judged": 4, "grade_5_precision": 0.75}
    assert result["dropped"]["judged wrong"] == 1
    assert sum(sizes(cli.json("evaluate", "--command", "cat", "--judged-only")).values()) == 3


def test_a_workspace_of_another_language_is_left_alone(cli, workspace):
    write_table("arabic.tsv", [("dialect", "standard"), ("مدرسه احمد", "مدرسة أحمد")])
    for flags in ((), ("--source-lang", "arz_Arab")):
        result = cli.json("evaluate", "arabic.tsv", "--command", "cat", *flags)
        assert (result["results"][0]["dialectness"], Path(result["report"]).parent.name) == (0, "dialex-evaluation")
    normalising = "--command", "cat", "--source-lang", "ar", "--normalize", "-w", workspace
    assert "only normalise towards German" in cli.error("evaluate", "arabic.tsv", *normalising)
    assert "is a table" in cli.error("evaluate", "arabic.tsv", "--reference", "arabic.tsv", "--command", "cat")
    write_table("german.tsv", [("dialect", "standard"), ("De Stod is kloa", "Die Stadt ist klein")])
    assert Path(cli.json("evaluate", "german.tsv", "--command", "cat")["report"]).parent.name == "bar-de"


def test_a_stub_is_known_again_in_data_without_titles():
    trained = marks([Segment("Minga is a Gmoa in Bayern.", "München ist eine Gemeinde in Bayern.", pattern="f1")])
    rows = [Segment("Dochau is a Gmoa in Bayern.", "Dachau ist eine Gemeinde in Bayern."), Segment("Dochau is schee.")]
    assert unseen(Dataset("table", [Variety("a", rows)]), trained).segments == rows[1:]


def test_few_stubs_of_one_pattern_are_taken(cli):
    stubs = [(f"Des Doaf hod {n} Eihwohna.", f"Das Dorf hat {n} Einwohner.") for n in range(100, 130)]
    table = write_table("stubs.tsv", [("dialect", "standard"), *stubs])
    cli("align", "--bitext", table, "--languages", "bar", "de", "--method", "spelling")
    result = cli.json("evaluate", "--command", "cat")
    assert (sizes(result), result["dropped"]) == ({"bar": 2}, {"over 2 of one stub pattern": 28})


def test_dialectness_counts_word_tokens_outside_the_vocabulary(cli):
    write_table("t.tsv", [("dialect", "standard"), ("Das Haus is kloa, kloa 12.", "Das Haus ist klein und alt.")])
    Path("list.txt").write_text("das 120\nHAUS 30\n")
    Path("text.txt").write_text("Er ist klein.\n")
    result = cli.json("dialectness", "t.tsv", "--vocabulary", "list.txt", "--vocabulary", "text.txt")
    (row,) = result["results"]
    assert (row["level"], row["vocabulary_size"], row["floor"]) == (60, 5, pytest.approx(100 / 3, abs=1e-3))
    assert not result["warnings"]


def test_dialectness_without_a_vocabulary_says_what_it_is(cli):
    write_table("t.tsv", [("dialect", "standard"), ("das Haus is", "das Haus"), ("des Dorf", "das Dorf")])
    result = cli.json("dialectness", "t.tsv")
    assert [result["results"][0][key] for key in ("level", "floor", "level_without_twin")] == [40, 50, 80]
    assert "not AraBench's figure" in result["warnings"][0]
    Path("lines.txt").write_text("des Dorf\n")
    assert "--vocabulary" in cli.error("dialectness", "lines.txt")


def test_arabic_is_normalised_and_kurdish_is_not(cli):
    Path("words.txt").write_text("احمد الي مدرسه كتب امن ب3\n")
    text = "أحمد إلى مدرسة كَتَبَ آمن ب٣ شو هيك\n"
    for name, level in (("arb", 25), ("ckb", 100)):
        data = folder(name, {f"A.{name}": text, f"Standard.{name}": "كتب\n"})
        assert cli.json("dialectness", data, "--vocabulary", "words.txt")["results"][0]["level"] == level


def test_references_side_by_side_on_one_line_are_refused(cli):
    folder("x", {"a.txt": "oans\nzwoa\ndrei\n", "en.txt": "one\ttwo\tthree\n"})
    assert "en.txt has 1" in cli.error("evaluate", "x/a.txt", "--reference", "x/en.txt", "--command", "cat")


def test_a_sample_is_held_to_the_vocabulary_of_all_the_data(cli):
    rows = [("dialect", "standard"), ("b x", "a a"), ("c x", "b b"), ("d x", "c c"), ("a x", "d d")]
    result = cli.json("evaluate", write_table("t.tsv", rows), "--command", "cat", "--limit", 1)
    assert [(row["level"], row["vocabulary_size"]) for row in result["dialectness"]] == [(50, 4)]


def test_a_vocabulary_that_was_made_from_the_data_is_noticed(cli, workspace):
    notes = cli.json("dialectness", "--vocabulary", workspace / "standard-words.tsv")["warnings"]
    assert "floor is too low" in notes[0]


def test_another_language_in_a_named_workspace_is_noted_and_replaces_no_run(cli, workspace):
    for _ in range(2):
        assert not any("replaces" in note for note in cli.json("evaluate", "--command", "cat")["warnings"])
    data = write_table("t.tsv", [("dialect", "standard"), ("بدي مي", "أريد ماء")])
    notes = " ".join(cli.json("evaluate", data, "--command", "cat", "-w", workspace)["warnings"])
    assert "shares few words" in notes
    assert [(run["name"], run["data"]["kind"]) for run in dialex.runs()] == [("cat", "workspace"), ("cat-2", "table")]
