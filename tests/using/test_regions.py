import pytest
from scipy.stats import false_discovery_control, fisher_exact

import dialex
from conftest import read_tsv, write_table
from lexicons import entry, stated

ENTRIES = [entry("Anke", "Butter", "word"), entry("Schmalz", "Butter", "word"), entry("Chäs", "Käse")]


def said(word, place, region="", times=1):
    return [
        {"dialect": f"{word} Chäs {n}", "standard": f"Butter Käse {n}", "variety": place, "region": region}
        for n in range(times)
    ]


def survey(west, east):
    rows = [
        (word, f"{region} {'abcdefghij'[n]}", region)
        for region, words in (("West", west), ("East", east))
        for n, word in enumerate(words)
    ]
    return [pair for row in rows for pair in said(*row)]


def test_the_figures_are_fishers_with_a_correction(cli):
    stated(ENTRIES, survey(["Anke"] * 6 + ["Schmalz"], ["Schmalz"] * 6 + ["Butter"] * 2))
    result = cli.json("regions", "-o", "out.tsv")
    assert (result["unit"], result["units"], result["tests"]) == ("places", {"East": 8, "West": 7}, 4)
    tables = [[[6, 2], [1, 6]], [[6, 1], [0, 8]], [[1, 6], [6, 2]], [[0, 8], [6, 1]]]
    p = [fisher_exact(table, alternative="greater").pvalue for table in tables]
    q = false_discovery_control(p)
    assert q[0] > 0.05 > q[1]
    (word,) = result["words"]
    assert list(word.values()) == ["West", "Anke", "Butter", "word", 6, 7, 0, 8, *map(pytest.approx, (p[1], q[1]))]
    assert [row["dialect"] for row in read_tsv("out.tsv")] == ["Anke"]
    assert dialex.regions(alpha=0.1, names="east").table[["dialect", "q"]].to_numpy().tolist() == [
        ["Schmalz", pytest.approx(q[0])]
    ]
    assert "6 of 7" in cli("regions", "West").stdout
    assert dialex.regions(kinds="sound").words == []


def test_a_place_that_wrote_much_has_one_vote():
    stated(ENTRIES, survey(["Schmalz"] * 4, ["Schmalz"] * 8) + said("Anke", "Bern", "West", times=50))
    assert dialex.regions().words == []
    assert ("West", "Anke", "Butter", "word", 1, 5, 0, 8) in [word[:8] for word in dialex.regions(alpha=1).words]


def test_the_informants_of_one_town_are_one_place(cli):
    villages = ["Elm", "Chur", "Wil", "Zug", "Baar", "Cham"]
    pairs = [said("Anke", f"Bern{n}") for n in range(1, 7)] + [said("Schmalz", village) for village in villages]
    stated(ENTRIES, [pair for (pair,) in pairs])
    write_table("groups.tsv", [("variety", "group"), ("Bern", "West"), *((village, "East") for village in villages)])
    result = cli.json("regions", "--groups", "groups.tsv")
    assert (result["units"], result["words"]) == ({"East": 6, "West": 1}, [])


def test_without_places_the_texts_count_and_a_note_says_so(cli):
    pairs = [
        (f"{word} {a}{b}", f"Butter {a}{b}", place)
        for word, place in (("Anke", "Bern"), ("Schmalz", "Chur"))
        for a in "ab"
        for b in "xyz"
    ]
    stated(ENTRIES, pairs)
    result = cli.json("regions")
    assert [(word["region"], word["dialect"], word["inside"]) for word in result["words"]] == [
        ("Bern", "Anke", 6),
        ("Chur", "Schmalz", 6),
    ]
    assert "one writer's habit" in result["warnings"][0]


def test_what_can_not_be_compared_is_refused(cli):
    stated(ENTRIES, survey(["Anke"] * 2, []))
    assert "two regions or varieties" in cli.error("regions")
    assert "Choose from West a, West b" in cli.error("regions", "North", "--level", "variety")
    assert "--alpha" in cli.error("regions", "--alpha", "5")


def test_regions_are_in_the_languages_alphabetical_order():
    places = ["Zürich", "Ägeri", "bern", "Aarau"]
    pairs = [pair for place in places for n in "ab" for pair in said("Anke", f"{place} {n}", place)]
    found = dialex.align("w", bitext=pairs, languages=("als", "de"), method="spelling", tagger=False).workspace
    assert list(dialex.regions(found).units) == ["Aarau", "Ägeri", "bern", "Zürich"]
