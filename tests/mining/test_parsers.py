"""Seeded property tests for the wikitext, SQL and sentence parsers, and pages past the limits."""

import re
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dialex
from conftest import read_tsv
from dialex.text.languages import language
from dialex.text.sentences import HOLE, split_sentences
from dialex.wiki.langlinks import read_links
from dialex.wiki.wikitext import to_prose
from wikis import DIALECT, STANDARD, pages_of, write_dialect, write_plain

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)
GERMAN = language("de")

WORDS = st.lists(st.sampled_from(["Haus", "grün", "am", "Fluss", "1720", "z'Minga"]), min_size=1, max_size=3).map(
    " ".join
)
SHOWN = [
    "[[{}]]",
    "[[Ziel (Ort)|{}]]",
    "'''{}'''",
    "<small>{}</small>",
    "{{{{lang|de|{}}}}}",
    "{}<!-- VERSTECKT }}}} -->",
]
SHOWN += [
    "{}<ref>VERSTECKT {{{{Literatur|[[a]]}}}}</ref>",
    "{}[[Datei:a.jpg|mini|VERSTECKT [[b|c]] [https://x.org y]]]",
    "{}",
]
MARKUP = (
    "{{ }} {{{ }}} [[ ]] [ ] | = == ''' '' <ref> </ref> <b> </b> <br> <!-- --> {| |} <nowiki> &amp; * : Datei: lang"
)
SOUP = st.lists(st.sampled_from([*MARKUP.split(), "\n", " ", "Haus", ". ", "http://a.b", "\ue004"]), max_size=40).map(
    "".join
)


@pytest.mark.slow
@seeded
@given(st.lists(st.tuples(WORDS, st.sampled_from(SHOWN)), min_size=1, max_size=8), SOUP)
def test_well_formed_markup_shows_exactly_its_words(parts, boxed):
    box = "{{Infobox\n|a=" + re.sub(r"[{}\[\]<>]", "", boxed) + "\n|b={{Höhe|[[c]]|{{{1}}}}}\n}}\n"
    wikitext = box + "Es " + " ".join(form.format(words) for words, form in parts) + " hier."
    expected = f"Es {' '.join(words for words, _ in parts)} hier."
    assert [paragraph.text for paragraph in to_prose(wikitext, GERMAN).paragraphs] == [expected]


@pytest.mark.slow
@seeded
@given(st.one_of(SOUP, st.text(max_size=60)))
def test_any_wikitext_gives_clean_lines_and_spares_what_came_before(soup):
    texts = [paragraph.text for paragraph in to_prose(f"Das Haus steht.\n\n{soup}", GERMAN).paragraphs]
    assert texts[0] == "Das Haus steht."
    assert all(
        text == " ".join(text.split()) and not re.search("[\ue001-\ue006]", text) and text.strip(HOLE) for text in texts
    )


def quoted(title):
    return "'" + re.sub(r"""['"\\]""", r"\\\g<0>", title) + "'"


TITLES = st.lists(st.sampled_from([*"'\"\\,();äA京", "),(", "');", " x", "VALUES"]), max_size=8).map(
    lambda t: "T" + "".join(t)
)


@pytest.mark.slow
@seeded
@given(
    st.lists(st.tuples(st.sampled_from(["de", "en", "nds"]), TITLES), min_size=1),
    st.sampled_from(["", "\n"]),
    st.data(),
)
def test_any_titles_survive_sql_and_a_cut_table_is_refused(rows, separator, data):
    rows = [*rows, ("de", "Ende")]
    tuples = (f"({n},'{code}',{quoted(title)})" for n, (code, title) in enumerate(rows))
    start = "INSERT INTO `langlinks` VALUES "
    sql = f"{start}{separator}{f',{separator}'.join(tuples)};".encode()
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "links.sql")).write_bytes(sql + b"\n")
        assert read_links(path, GERMAN) == {n: title for n, (code, title) in enumerate(rows) if code == "de"}
        path.write_bytes(sql[: data.draw(st.integers(len(start), len(sql) - 1))])
        with pytest.raises(dialex.DialexError, match="truncated"):
            read_links(path, GERMAN)


BITS = [
    "Der",
    "Ort",
    "liegt",
    "3.",
    "Mai",
    "z.B.",
    "gut.",
    "(",
    ")",
    "„",
    "“",
    '"',
    "?!",
    "...",
    "St.",
    "؟",
    "。",
    " ",
    " ",
    " ",
]


@seeded
@given(st.one_of(st.lists(st.sampled_from(BITS)).map("".join), st.text()), st.sampled_from(["de", "als", "ar", "zh"]))
def test_splitting_loses_and_adds_nothing(text, code):
    sentences = split_sentences(paragraph := " ".join(text.split()), language(code))
    assert "".join(sentences).replace(" ", "") == paragraph.replace(" ", "")
    assert all(sentence and sentence == sentence.strip() and sentence in paragraph for sentence in sentences)


@pytest.mark.slow
@seeded
@given(
    st.lists(
        st.tuples(st.sampled_from(["am 3. Mai", "bei St. Anna", "(so. Oder so)", "z.B. hier"]), st.sampled_from(".!?")),
        min_size=1,
    )
)
def test_sentences_that_are_put_together_come_apart(parts):
    sentences = [f"Der Markt ist {middle} offen{mark}" for middle, mark in parts]
    assert split_sentences(" ".join(sentences), GERMAN) == sentences


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "kind", "reason"),
    [
        ("Wort " * 500_000, "pages", "too large"),
        ("{{a|" * 5000 + "}}" * 5000, "pages", "markup nested over 100 deep"),
        ("<b>[[a|" * 3000 + "]]</b>" * 3000, "pages", "markup nested over 100 deep"),
        ("<br>" * 50_000, "pages", "too much markup"),
        ("{{a|[[b|<i>[http://c " * 20_000, "standard_sentences", "too long"),
        ("und so weiter " * 100_000, "standard_sentences", "too long"),
    ],
    ids=["large", "templates", "links", "tags", "unclosed", "endless"],
)
def test_a_hostile_page_is_counted_and_harms_no_other(cli, tmp_path, text, kind, reason):
    write_dialect(tmp_path / "dumps", DIALECT | {"Ohne Link": text})
    write_plain(tmp_path / "dumps/dewiki-20260101-pages-articles.xml", pages_of(STANDARD | {"Brezel": text}))
    result = cli.json("mine", "bar", "de", "--dumps", "dumps", "--method", "spelling")
    assert result["dropped"][kind][reason] == 1
    assert [row["dialect_title"] for row in read_tsv("bar-de/bitext.tsv")] == ["Haus", "Isar"]


def test_an_empty_text_element_is_an_empty_page(cli, tmp_path):
    write_dialect(tmp_path / "dumps")
    path = write_plain(tmp_path / "dumps/dewiki-20260101-pages-articles.xml", pages_of(STANDARD | {"Brezel": ""}))
    path.write_text(path.read_text().replace("<text></text>", '<text bytes="0" /><sha1>Das ist kein Satz.</sha1>'))
    counts = cli.json("mine", "bar", "de", "--dumps", "dumps", "--method", "spelling")["counts"]
    assert (counts["pages"], counts["standard_sentences"]) == (3, 3)


@pytest.mark.parametrize(("prologue", "encoding"), [("<!-- <mediawiki -->", "utf-8"), ("", "utf-16")])
def test_entities_are_never_expanded(cli, tmp_path, prologue, encoding):
    write_dialect(tmp_path / "dumps")
    path = write_plain(tmp_path / "dumps/dewiki-20260101-pages-articles.xml", pages_of(STANDARD))
    path.write_text(f'{prologue}<!DOCTYPE m [<!ENTITY e "x">]>' + path.read_text().replace("Tirol", "&e;"), encoding)
    assert "declares XML entities" in cli.error("mine", "bar", "de", "--dumps", "dumps", "--method", "spelling")
