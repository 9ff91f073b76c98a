from pathlib import Path

import pytest

import dialex
from conftest import read_tsv, write_table
from dialex.lexicon.aligning.awesome import AwesomeAligner
from dialex.lexicon.aligning.linking import linked
from dialex.lexicon.aligning.multiwords import stand_for
from dialex.lexicon.corpus.bitext import Corpus
from dialex.lexicon.corpus.rows import Row
from dialex.lexicon.spelling.model import SpellingModel


def rows_of(*lines):
    return [
        Row(str(n), str(n), "", *(tuple(side.split()) for side in line.split("|||"))) for n, line in enumerate(lines)
    ]


def linked_words(*lines):
    corpus = Corpus(rows := rows_of(*lines))
    return [
        {(row.dialect[i], row.standard[j]) for i, j in links}
        for row, links in zip(rows, corpus.written_links(linked(corpus, None, False)[0]), strict=True)
    ]


def test_awesome_agrees_with_the_package(tiny_bert, tmp_path):
    from awesome_reference import package_links, save_for_package

    lines = ["Da Hund bellt . ||| Der Hund bellt laut .", "a \u200b Haus ||| ein Haus", "Jo ||| Ja , das stimmt schon"]
    (pairs := tmp_path / "pairs.txt").write_text("\n".join(lines), encoding="utf-8")
    save_for_package(tiny_bert, tmp_path)
    expected, _ = package_links(pairs, tmp_path)
    assert all(expected)
    assert AwesomeAligner(tiny_bert).align(rows_of(*lines)) == [pytest.approx(links, abs=1e-4) for links in expected]


def test_batching_changes_no_link(tiny_bert):
    rows, aligner = (
        rows_of("a Haus ||| ein Haus", "Da Hund bellt heit recht laut ||| Der Hund bellt"),
        AwesomeAligner(tiny_bert),
    )
    assert aligner.align(rows) == [pytest.approx(aligner.align([row])[0], abs=1e-4) for row in rows]


@pytest.mark.parametrize("method", ["spelling", "hybrid", "awesome"])
def test_awkward_rows_shift_no_row_and_no_index(cli, tiny_bert, method):
    long = " ".join(["abcdefghij"] * 60)  # 600 subwords
    lines = [
        "\u200b Haus ||| \u200b Haus",
        " ||| leer",
        "",
        f"{long} Schluss ||| {long} Schluss",
        "\u200b ||| Haus",
        "a " * 1001 + "||| a",
        "Haus ||| Haus",
    ]
    Path("pairs.txt").write_text("\n".join(lines), encoding="utf-8")
    result = cli.json(
        "align",
        "--bitext",
        "pairs.txt",
        "-w",
        "w",
        "--method",
        method,
        *([] if method == "spelling" else ["--model", tiny_bert]),
    )
    links = [line.split() for line in Path("w/alignments.txt").read_text().splitlines()]
    assert [row["dialect"].split() for row in read_tsv("w/tokens.tsv")] == [
        line.split("|||")[0].split() for line in lines
    ]
    assert "1-1" in links[0]
    assert "60-60" in links[3]
    assert [links[n] for n in (1, 2, 4, 5, 6)] == [[], [], [], [], ["0-0"]]
    assert result["dropped"]["pairs"] == {"an empty side": 2, "over 1000 tokens": 1}


def test_look_alikes_link_across_word_order_and_extra_words_stay_alone():
    (links,) = linked_words(
        "gestan hod da Bäcka 12 Brezn bocha ||| der Bäcker backte gestern 12 Brezeln . Niemand kaufte sie"
    )
    assert {("gestan", "gestern"), ("Bäcka", "Bäcker"), ("Brezn", "Brezeln"), ("12", "12")} <= links
    assert not {"Niemand", "kaufte", "sie"} & {standard for _, standard in links}


def test_words_with_no_look_alike_link_by_keeping_company():
    frames = [
        "Erdäpfe san im Winter teuer ||| im Winter sind Kartoffeln teuer",
        "Erdäpfe essen Kinder gern ||| Kinder essen Kartoffeln gern",
        "im Garten wachsen Erdäpfe ||| Kartoffeln wachsen im Garten",
        "wir kochen heute Erdäpfe weich ||| heute kochen wir weich die Kartoffeln",
        "der Bauer hat Erdäpfe verkauft ||| der Bauer verkaufte Kartoffeln",
    ]
    links = linked_words(*frames)
    assert all(("Erdäpfe", "Kartoffeln") in row for row in links)


def test_one_word_for_two():
    doubles = ["aufm auf dem", "hod's hat es", "gibts gibt es", "d'Stod die Stadt", "Bundesland Bundes Land"]
    singles = ["is ist es", "Joar Jahr der", "ANC den ANC", "Stod die Stadt"]
    corpus = Corpus(rows_of(*(words.replace(" ", "|||", 1) for words in doubles + singles)))
    model = SpellingModel(corpus.dialect.words, corpus.standard.words)
    found = stand_for(corpus, model, 0, corpus.dialect.starts[:-1], corpus.standard.starts[:-1])
    assert found.tolist() == [True] * len(doubles) + [False] * len(singles)


def test_hybrid_asks_only_about_open_content_words_and_once_a_stub(tiny_bert):
    pairs = [("Des Wossa is koid.", "Das Wasser ist kalt.")]
    pairs += [
        (f"{name} hod Gschwerl und Graffl gmua.", f"{name} hat genug Plunder sowie Pack.") for name in ("Aham", "Kaham")
    ]
    aligned = dialex.align(
        bitext=write_table("p.tsv", [("dialect", "standard"), *pairs]), languages=("bar", "de"), model=tiny_bert
    )
    assert (aligned.record["settings"]["method"], aligned.record["counts"]["asked_of_model"]) == ("hybrid", 1)


def test_a_model_that_cannot_be_loaded_leaves_the_lexicon(cli, workspace, tiny_bert):
    before = (workspace / "lexicon.tsv").read_bytes()
    assert "--method spelling" in cli.error("align", "--model", "./no-such-model")
    assert "no layer 9" in cli.error("align", "--model", tiny_bert, "--layer", 9)
    assert (workspace / "lexicon.tsv").read_bytes() == before


def test_a_table_gets_a_line_for_each_row():
    pairs = [("a Stod", "eine Stadt"), ("", ""), ("a Stod", "eine Stadt"), ("", "leer")]
    dialex.align(
        "w", bitext=write_table("p.tsv", [("dialect", "standard"), *pairs]), languages=("bar", "de"), method="spelling"
    )
    assert ["1-1" in line for line in Path("w/alignments.txt").read_text().splitlines()] == [True, False, True, False]


def test_two_parallel_files_are_a_bitext(cli):
    Path("a.txt").write_text("Da Hund, der bellt\n\nDe Katz schloft\n")
    Path("b.txt").write_text("Der Hund, der bellt\nLeer\nDie Katze schläft\n", encoding="utf-8")
    command = "align", "--bitext", "a.txt", "--standard", "b.txt", "--method", "spelling", "-w", "own"
    assert [file["file"] for file in cli.json(*command)["inputs"]] == ["a.txt", "b.txt"]
    assert Path("own/alignments.txt").read_text().split("\n")[1:3] == ["", "0-0 1-1 2-2"]
    Path("b.txt").write_text("Der Hund\n")
    assert "a.txt has 3 lines, but b.txt has 1" in cli.error(*command)
