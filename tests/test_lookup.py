import pytest

import dialex
from conftest import write_table


@pytest.mark.parametrize(("word", "exact"), [("joar", True), ("Jahr", True), ("Jahres", True), ("Jooahr", False)])
def test_lookup_in_either_direction(cli, workspace, word, exact):
    result = cli.json("lookup", word)
    assert (result["exact"], result["articles"][0]["lemma"]) == (exact, "Jahr")
    entries = result["articles"][0]["entries"]
    assert {"Joa", "Joar", "Joahr"} <= {entry["dialect"] for entry in entries}
    assert all(
        entry["dialect"] in entry["example"]["dialect"] and entry["example"]["dialect_title"] for entry in entries
    )


def test_lookup_of_nothing_like_a_word(cli, workspace):
    assert "Nothing is spelt like it" in cli("lookup", "[/xqzvy]").stdout


def test_lookup_counts_what_is_spelt_the_same_on_both_sides(cli):
    rows = [
        ("dialect", "standard"),
        *((f"Hund {w} Katz {n}", f"Hund und Katze {n}") for n, w in enumerate(["un", "und", "und"])),
    ]
    dialex.align(bitext=write_table("p.tsv", rows), languages=("als", "de"), method="spelling")
    assert [cli.json("lookup", word)["unchanged"] for word in ("un", "und", "Katz")] == [{"und": 2}, {"und": 2}, {}]
    assert cli.json("lookup", "Hund")["articles"] == []
    assert "Spelt the same on both sides: hund (3)" in cli("lookup", "Hund").stdout
