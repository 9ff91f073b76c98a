import subprocess
import sys
from dataclasses import replace

import pytest

import dialex
from conftest import write_table
from dialex.lexicon.querying import index
from lexicons import entry, stated, tagged, words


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
    assert cli("lookup", "Hund").stdout == "Hund has no entry. It is spelt the same in both languages (3).\n"


@pytest.fixture
def survey():
    entries = [
        entry("Chatz", "Katze", count=3, varieties="Bern: 1; Thun: 1; Uster: 1"),
        entry("Büsi", "Katze", "word", varieties="Uster: 1"),
        entry("Chatze", "Katzen", lemma="Katze"),
        entry("Chind", "Kind"),
        entry("d", "die", count=4),
        entry("isch", "ist", lemma="sein", count=5),
        entry("isch", "isst", lemma="essen", count=2),
        entry("gits", "gibt es"),
    ]
    columns = "dialect", "standard", "variety", "region", "links"
    rows = [
        ("d Chatz isch da", "die Katze ist da", "Uster", "East", ""),
        ("d Chatz isch da", "die Katze ist da", "Bern", "West", ""),
        ("dChatz, dSunne", "die Katze, die Sonne", "Thun", "West", "0-0 0-1 2-3 2-4"),
        ("es Büsi", "eine Katze", "Uster", "East", ""),
        ("Chatz und Muus", "Streit", "Uster", "East", "2-0"),
        ("dOma", "die Oma", "Uster", "East", "0-0 0-1"),
    ]
    clitics = {"dialect": {f"d{stem}": ["d", stem] for stem in ("chatz", "sunne", "oma")}}
    same = [entry(word, word, "spelling") for word in ("da", "Oma")]
    return stated(entries, [dict(zip(columns, row, strict=True)) for row in rows], clitics, same=same)


def test_other_words_come_first_and_places_roll_up(cli, survey):
    (article,) = cli.json("lookup", "katze")["articles"]
    assert [(e["dialect"], e["regions"]) for e in article["entries"]] == [
        ("Büsi", {"East": 1}),
        ("Chatz", {"West": 2, "East": 1}),
        ("Chatze", {}),
    ]
    found = dialex.lookup("Chatz", groups=[("Bern", "North"), ("Uster", "North"), ("Thun", "South")])
    assert found.regions[found.matches[0]] == {"North": 2, "South": 1}
    assert "Bern: 1; Thun: 1; Uster: 1" in cli("lookup", "Chatz", "--level", "variety").stdout
    assert "--level takes variety, region" in cli.error("lookup", "Chatz", "--level", "county")


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [("ch*", {"Chatz", "Chatze", "Chind"}), ("Chatz?", {"Chatze"}), ("*ZEN", {"Chatze"}), ("[cd]*", set())],
)
def test_wildcards(survey, pattern, expected):
    found = dialex.lookup(pattern)
    assert (found.mode, {match.dialect for match in found.matches}) == ("pattern", expected)


def test_a_sentence_is_glossed_with_its_clitics_apart(cli, survey):
    found = dialex.lookup("Isch dChatz da, dOma, Muus oder Chiind?")
    assert [(g.word, [e.standard for e in g.readings], g.unchanged, g.frequency) for g in found.gloss] == [
        ("Isch", ["ist", "isst"], 0, 0),
        ("d", ["die"], 0, 0),
        ("chatz", ["Katze"], 0, 0),
        ("da", [], 1, 0),
        ("d", ["die"], 0, 0),
        ("oma", [], 1, 0),
        ("Muus", [], 0, 1),
        ("oder", [], 0, 0),
        ("Chiind", [], 0, 0),
    ]
    assert [words(g.near) for g in found.gloss[-2:]] == [[], [("Chind", "Kind")]]
    assert "chatz (in dChatz)" in cli("lookup", "dChatz").stdout


def test_a_standard_sentence_is_glossed_in_the_dialect(cli, survey):
    glosses = cli.json("lookup", "Gibt", "es", "die", "Katze?")["gloss"]
    assert [(g["word"], g["side"], [e["dialect"] for e in g["readings"]]) for g in glosses] == [
        ("Gibt es", "standard", ["gits"]),
        ("die", "standard", ["d"]),
        ("Katze", "standard", ["Chatz", "Büsi"]),
    ]


def test_a_dialect_sentence_is_not_taken_for_standard_by_the_words_that_both_share():
    entries = [entry("i", "ich"), entry("vilicht", "vielleicht"), entry("ha", "habe", count=3), entry("nüt", "nichts")]
    pairs = [(f"ich ha vielleicht {n}", f"ich habe vielleicht {n}") for n in range(3)]
    stated(entries, pairs, same=[entry(word, word, "spelling", count=3) for word in ("ich", "vielleicht")])
    dialect, standard = (dialex.lookup(f"Vielleicht {verb} ich").gloss for verb in ("ha", "habe"))
    assert [(g.side, g.unchanged) for g in dialect] == [("dialect", 3), ("dialect", 0), ("dialect", 3)]
    assert [(g.side, [e.dialect for e in g.readings]) for g in standard[1:]] == [
        ("standard", ["ha"]),
        ("standard", ["ich", "i"]),
    ]


@pytest.mark.parametrize("query", ["Büsi?", "„Büsi“", "Büsi,", "(Büsi)!", "'Büsi'", "Büsi ?", "Büsi؟", "gibt es?"])
def test_punctuation_around_a_word_does_not_hide_it(survey, query):
    found = dialex.lookup(query)
    assert (found.mode, found.how, len(found.matches)) == ("word", "exact", 1)
    assert found.word in found.matches[0]


def test_a_question_mark_that_may_be_a_wildcard_gets_both_answers(survey):
    found = dialex.lookup("Chatz?")
    assert (words(found.gloss[0].readings), words(found.matches)) == ([("Chatz", "Katze")], [("Chatze", "Katzen")])


def test_a_sentence_is_cut_into_the_words_that_the_texts_have():
    stated([entry("l'", "die"), entry("Lieb'", "Liebe"), entry("'s", "es"), entry("E-Mäil", "E-Mail")])
    glosses = dialex.lookup("l’E-Mäil, d'Lieb' wo's 12 Chäs-Chüechli,gäll").gloss
    assert [g.word for g in glosses] == ["l'", "E-Mäil", "d", "Lieb'", "wo", "'s", "Chäs-Chüechli", "gäll"]


def test_a_word_with_no_entry_is_said_to_have_none_before_all_else(cli):
    stated([entry("chas", "kannst", lemma="können"), entry("Velowäg", "Radweg", "word"), entry("tropisch", "heiß")])
    near, inside, inflected = (cli("lookup", word).stdout for word in ("Chäs", "Velo", "Radwege"))
    assert near.startswith("Chäs has no entry.\n\nNear spellings, which may be other words:\n") and "chas " in near
    assert inside == "Velo has no entry.\n\nOther words with these letters: Velowäg (Radweg)\n"
    assert inflected.startswith("Radwege has no entry. As a standard word, it is a form of Radweg.\n")
    assert [cli.json("lookup", word)["how"] for word in ("Chäs", "Velo", "Radwege")] == ["near", "none", "inflected"]
    assert [words(dialex.lookup(word).containing) for word in ("öppis", "opis")] == [[], [("tropisch", "heiß")]]


def test_an_article_reads_as_in_a_dictionary(cli):
    tagged()
    lines = [line.strip() for line in cli("lookup", "chunnt", "--by", "dialect").stdout.strip().splitlines()]
    assert lines[:6] == [
        "choo  verb",
        "1. kommen",
        "sich nähern",
        "Note: auch kurz",
        "kommen: choo (3)",
        "kommt, finite: chunnt (9)",
    ]
    assert {"◊ Mir wänd hei choo.", "From survey, page 63", "2. werden"} <= set(lines)
    assert "Jahr: Jahr (5, as in the standard), Johr (1)" in cli("lookup", "Jahr").stdout
    assert "Maus  noun, f\n   = Müüs  (the texts have only inflected forms)" in cli("lookup", "Maus").stdout


def test_the_json_has_the_articles_senses(cli):
    tagged()
    (article,) = cli.json("lookup", "Mäuse", "--by", "dialect")["articles"]
    (sense,), stored = article["senses"], dialex.Workspace("als-de").entries()
    assert article["id"] in [e.article for e in stored if e.dialect == "Müüs"]
    assert [article[key] for key in ("headword", "pos", "gender", "lacks_citation_form")] == ["Müüs", "NOUN", "f", True]
    assert (sense["headword"], sense["forms"][0]["label"]) == ("Maus", "plural")
    assert [example["dialect"] for example in sense["examples"]] == ["Das Jahr hät vill Müüs."]


def test_lookup_loads_neither_numpy_nor_a_tokenizer(survey):
    script = "import dialex, sys; [dialex.lookup(q) for q in ('Chatz', 'Isch dChatz da?')]; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numpy", "somajo"} & set(loaded)


def test_the_concordance_has_every_attestation(cli, survey):
    table = dialex.lookup("Chatz", concordance=True).concordance
    assert table[["source", "region", "variety", "dialect", "standard"]].to_numpy().tolist() == [
        ["survey", "East", "Uster", "d [Chatz] isch da", "die [Katze] ist da"],
        ["survey", "East", "Uster", "[Chatz] und Muus", "Streit"],
        ["survey", "West", "Bern", "d [Chatz] isch da", "die [Katze] ist da"],
        ["survey", "West", "Thun", "[dChatz], dSunne", "[die] [Katze], die Sonne"],
    ]
    assert "survey / West / Thun\n  [dChatz], dSunne" in cli("lookup", "Chatz", "--concordance").stdout
    for query, kinds, expected in (("Katze", "word", ["Büsi"]), ("su*", (), ["dSunne"]), ("es Büsi", (), ["es Büsi"])):
        assert [a.words[0] for a in dialex.lookup(query, kinds=kinds, concordance=True).attestations] == expected


def test_links_that_do_not_fit_the_tokens_are_refused(cli, survey):
    (survey / "alignments.txt").write_text("0-0\n0-9\n" + "0-0\n" * 4)
    assert "alignments.txt, line 2" in cli.error("lookup", "Chatz", "--concordance")


def test_near_spellings_are_near_and_few():
    stated([entry(f"Schoggolad{letter}", f"Schokolade{letter}") for letter in "bcfgklmn"] + [entry("Schof", "Schaf")])
    found = dialex.lookup("Schoggolad")
    assert (found.exact, [match.dialect[:10] for match in found.matches]) == (False, ["Schoggolad"] * 5)
    assert dialex.lookup("Schornstei").matches == []


def test_a_kept_index_gives_the_same_and_follows_an_edit(workspace, monkeypatch):
    queries = "Joa", "Jahr", "Joaa", "J*", "De Stod is kloa"
    fresh = [replace(dialex.lookup(query), workspace=None) for query in queries]
    monkeypatch.setattr(index, "_WORTH_KEEPING", 0)
    builds, tables = [], index._tables
    monkeypatch.setattr(index, "_tables", lambda *given: builds.append(1) or tables(*given))
    assert ([replace(dialex.lookup(query), workspace=None) for query in queries], len(builds)) == (fresh, 1)
    lexicon = workspace / "lexicon.tsv"
    lexicon.write_bytes(lexicon.read_bytes().replace(b"\nJoahr\t", b"\nJoohr\t"))
    assert [entry.standard for entry in dialex.lookup("Joohr").matches if entry.dialect == "Joohr"] == ["Jahr"]
