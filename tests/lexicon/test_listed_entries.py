"""Word lists and corrections give only the entries that people meant. The samples are model-written."""

import pytest

import dialex
from conftest import write_table
from dialex.errors import InputError
from dialex.formats.word_lists.cells import labelled_words
from dialex.formats.word_lists.headwords import Numbering
from dialex.text.languages import language
from saving import with_lines

pytestmark = pytest.mark.filterwarnings("ignore::dialex.DialexWarning")

TEXT = ["Des is a Haus, wia ma sogt.", "Da Bua is do, und ma siagt eam.", "Wo is des Madl heid?"]
PAIRS = [("De Kiach is oid.", "Die Kirche ist alt."), ("Da Woid is groß.", "Der Wald ist groß.")]


def listed(*lines):
    entries = dialex.align("w", dictionary=with_lines("list.txt", *lines), languages=("bar", "de")).entries
    return {entry[:2]: entry for entry in entries}


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (("Lehra/-in", "Lehrer/-in"), (["Lehra"], ["Lehrer"], ["-in"])),
        (("Oa, -r, n.", "Ei"), (["Oa"], ["Ei"], ["-r", "n."])),
        (("Dog, da", "Tag, der"), (["Dog"], ["Tag"], ["da", "der"])),
        (("Dog, Tog", "Tag, der"), (["Dog", "Tog"], ["Tag"], ["der"])),
        (("ma, mia", "man, wir"), (["ma", "mia"], ["man", "wir"], [])),
        (("owa", "jedoch, aber"), (["owa"], ["jedoch", "aber"], [])),
        (("-erl, -l", "-chen"), (["-erl", "-l"], ["-chen"], [])),
        (("Rengts heid?", "Regnet es heute?"), (["Rengts heid"], ["Regnet es heute"], [])),
        (("Pfiati.", "Tschüss."), (["Pfiati"], ["Tschüss"], [])),
        (("Haisl【alt, Kinder】", "Klo (Abort (alt), WC)"), (["Haisl"], ["Klo"], ["alt, Kinder", "Abort (alt), WC"])),
        (("eppa", "ca."), (["eppa"], ["ca."], [])),
    ],
)
def test_what_stands_after_a_word_is_no_alternative(cells, expected):
    sides, labels = labelled_words(*cells, language("de"), False, [Numbering()] * 2)
    assert (*sides, list(dict.fromkeys(labels[0] + labels[1]))) == expected


def test_meanings_are_split_only_between_single_words():
    with pytest.warns(dialex.DialexWarning, match=r"Split 1 of the cells .* line 3: Junge \| Knabe"):
        found = listed("Wort,Bedeutung", 'Zamperl,"kleiner, struppiger Hund"', '"Bua, -m","Junge, Knabe"')
    assert set(found) == {("Zamperl", "kleiner, struppiger Hund"), ("Bua", "Junge"), ("Bua", "Knabe")}
    assert found["Bua", "Junge"].note == "-m"


@pytest.mark.parametrize("mark", [" - ", " = ", ": "])
def test_plain_lines_are_pairs_or_refused(mark):
    lines = [f"Bua{mark}Junge, Knabe", f"ned{mark}nicht"]
    assert set(listed(*lines)) == {("Bua", "Junge"), ("Bua", "Knabe"), ("ned", "nicht")}
    with pytest.raises(InputError, match="line 3: expected two sides"):
        listed(*lines, "Madl, Mädchen")


def test_the_part_of_speech_tells_what_is_a_name():
    found = listed("dialect,standard,pos", "Bua,Bub,noun", "Bou,Bub,", "Fischa,Fischer,PROPN", "Minga,München,Ortsname")
    assert {e.dialect for e in found.values() if e.is_name} == {"Fischa", "Minga"}
    assert {e.dialect for e in found.values() if e.kind == "name"} == {"Fischa", "Minga"}


def test_added_readings_are_the_same_after_a_new_alignment_and_share_no_uses(cli):
    def added():
        entries = dialex.Workspace("w").entries()
        return {(e.standard, e.score, e.status, e.evidence, e.count) for e in entries if e.key[0] == "ma"}

    dialex.align("w", dialect_text=with_lines("text.txt", *TEXT), languages=("bar", "de"), threshold=1)
    dialex.correct(write_table("unknown.tsv", [("dialect", "standard", "guess"), ("ma", "wir, man", "")]), "w")
    expected = {("wir", 1, "added", "listed", 2), ("man", 1, "added", "listed", 0)}
    assert added() == expected
    assert "words) and corrections, in" in " ".join(cli("align", "-w", "w", "--threshold", "1").stdout.split())
    assert added() == expected


def test_a_list_or_a_text_keeps_the_method():
    dialex.align("w", bitext=PAIRS, languages=("bar", "de"), method="spelling")
    for flags in {"dictionary": [("Bua", "Junge")]}, {"dialect_text": TEXT, "add": True, "infer": False}:
        assert dialex.align("w", **flags).record["settings"]["method"] == "spelling"


def test_evaluate_in_a_workspace_with_no_pairs(cli):
    listed("dialect,standard", "Bua,Junge")
    assert "has no sentence pairs" in cli.error("evaluate", "--command", "cat", "-w", "w")
    data = write_table("data.tsv", [("dialect", "standard"), *PAIRS])
    assert "few words" not in str(cli.json("evaluate", data, "--command", "cat", "--to", "de", "-w", "w")["warnings"])


def test_tabs_inside_prose_lose_nothing():
    lines = [
        "I geh hoam.\tDann schlof i guad ei, des sog i da glei.",
        "Du bleibst do.\tUnd i geh a ned weg vo do, gell.",
    ]
    with pytest.raises(InputError, match=r"text\.txt has no header, and prose in several columns"):
        dialex.align("w", dialect_text=with_lines("text.txt", *lines), languages=("bar", "de"))
