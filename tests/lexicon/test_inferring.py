"""Entries from text with no translation. The Bavarian is model-written."""

from pathlib import Path

import pytest
from dialex.cli.app import app
from typer.testing import CliRunner

import dialex
from conftest import ROOT, read_tsv, write_table
from dialex.formats.datasets.segments import Segment
from dialex.lexicon.entries.vocabulary import Vocabulary
from dialex.lexicon.learning import lexicon_of
from dialex.mt.data.splitting import apart_from
from dialex.mt.systems import learning
from dialex.text.languages import language
from dialex.workspace.records import Pair
from dialex.workspace.unpaired import Page, Unpaired

STORIES = [*(ROOT / "data/stories.txt").read_text("utf-8").splitlines(), "Wossa hoaßt aa вода."]
PAIRS = [
    ("Da Voda trinkt a Wossa.", "Der Vater trinkt ein Wasser."),
    ("De Kiach is oid.", "Die Kirche ist alt."),
    ("Da Goatn is groß.", "Der Garten ist groß."),
    ("De Kinda hom koa Wossa.", "Die Kinder haben kein Wasser."),
]
LANGUAGES = language("bar"), language("de")


def aligned(folder="w", **flags):
    return dialex.align(folder, **{"dialect_text": STORIES, "languages": ("bar", "de"), "method": "spelling"} | flags)


@pytest.fixture(scope="module")
def alone(tmp_path_factory, _prepared):
    with pytest.MonkeyPatch.context() as patch:
        (cache := tmp_path_factory.mktemp("cache")).joinpath("prepared").symlink_to(_prepared)
        patch.setenv("DIALEX_CACHE", str(cache))
        return aligned(tmp_path_factory.mktemp("alone") / "w", method=None, name="stories")


def readings(entries):
    return {entry.dialect: entry.standard for entry in entries}


def test_a_name_that_only_looks_like_a_known_one_is_doubted_with_and_without_a_tagger(monkeypatch):
    def scores(folder, **flags):
        found = aligned(folder, dialect_text=[*STORIES, "Mia fliagn vo Neirobi hoam."], **flags).workspace
        return {entry.key: entry.score for entry in found.entries("lexicon-candidates.tsv")}

    assert (doubted := scores("tagged")) == scores("untagged", tagger=False)
    monkeypatch.setattr("dialex.lexicon.inferring.entries._DOUBT_OF_A_NAME", 1)
    plain, name, noun = scores("plain", tagger=False), ("neirobi", "nairobi"), ("schwesta", "schwester")
    assert (doubted[name], doubted[noun]) == (round(plain[name] ** 3, 4), plain[noun])
    assert 0 < doubted[name] < plain[name]


def test_text_alone_gives_entries_with_no_model(alone):
    expected = {"Landschoft": "Landschaft", "Schwesta": "Schwester", "zwischn": "zwischen", "vagessn": "vergessen"}
    assert expected.items() <= readings(alone.entries).items()
    assert {(entry.evidence, entry.probability) for entry in alone.entries} == {("inferred", 0)}
    assert not alone.record["models"]


def test_a_compound_that_no_list_has_is_read_by_its_parts():
    text = [*STORIES, "De Landschoftsvawoitung hod an Bericht gschriem."]
    assert not Vocabulary(LANGUAGES[1], {}).facts(["landschaftsverwaltung"]).is_known[0]
    assert readings(aligned(dialect_text=text).entries)["Landschoftsvawoitung"] == "Landschaftsverwaltung"


def test_names_quotations_standard_words_and_the_dialects_own_get_no_look_alike(alone):
    expected = {"where": "foreign", "вода": "foreign", "bibliothek": "standard"}
    expected |= {"regierung": "standard", "texas": "name", "schwesta": ""}
    taken_for = {row["word"]: row["taken_for"] for row in read_tsv(alone.workspace.path / "text-words.tsv")}
    assert {word: taken_for[word] for word in expected} == expected
    kept = {entry.key[0] for entry in alone.entries}
    assert kept & {*expected, "wimschneider", "gloifl", "scheickl"} == {"schwesta"}


def test_a_common_word_of_the_dialect_is_not_taken_for_english():
    nouns = "Haus Hund Buch Garten Fenster Kind Tisch Berg Wald Dorf Auto Bild".split()
    made = aligned(dialect_text=[*STORIES, *(f"Des is a {noun} und a {noun}dach." for noun in nouns)])
    taken_for = {row["word"]: row["taken_for"] for row in read_tsv(made.workspace.path / "text-words.tsv")}
    assert (taken_for["a"], taken_for["where"]) == ("", "foreign")


def test_an_entry_counts_its_uses_and_quotes_one(alone):
    (entry,) = (entry for entry in alone.entries if entry.dialect == "Wossa")
    examples = {row["id"]: row["dialect"] for row in read_tsv(alone.workspace.path / "text-examples.tsv")}
    assert (entry.standard, entry.count, entry.sources) == ("Wasser", 2, "stories: 2")
    assert examples[entry.example] in (STORIES[14], STORIES[-1])


def test_an_article_is_cut_off_and_a_prefix_is_not(alone):
    cut = alone.workspace.read_json("clitics.json")["dialect"]
    assert cut["d'kiach"] == ["d'", "Kiach"]
    assert "g'macht" not in cut
    assert readings(alone.entries)["g'macht"] == "gemacht"


def test_text_leaves_the_linked_entries_and_their_analysis_as_they_were():
    linked, whole = aligned("a", bitext=PAIRS, dialect_text=None), aligned("b", bitext=PAIRS)
    of_articles = dict.fromkeys(["group", "support", "label", "headword", "article", "standard_article"])
    own = [entry._replace(**of_articles) for entry in whole.entries if entry.evidence == "linked"]
    assert own == [entry._replace(**of_articles) for entry in linked.entries]
    assert len(whole.entries) > 3 * len(own) > 0
    for part in "quartiles", "edit_distance", "correspondences":
        assert whole.record["analysis"][part] == linked.record["analysis"][part]
    with pytest.warns(dialex.DialexWarning, match="--no-infer"):
        assert aligned("c", bitext=PAIRS, infer=False).entries == linked.entries


def test_scores_depend_on_neither_the_threshold_nor_the_cores(alone):
    strict = aligned(threshold=0.9, jobs=1).entries
    assert [entry[:3] for entry in strict] == [
        entry[:3] for entry in alone.entries if entry.score >= 18 / 19
    ]  # Twice 9 to 1.
    assert 0 < len(strict) < len(alone.entries)


def scores(sentences, pages=(), listed=()):
    unpaired = Unpaired([Pair.of(text, "", "Page") for text in sentences], pages, [Pair.of(*pair) for pair in listed])
    lexicon = lexicon_of([], LANGUAGES, unpaired=unpaired)
    return {entry.key[0]: (entry.key[1], entry.score) for entry in [*lexicon.rejected, *lexicon.entries]}


@pytest.mark.parametrize("word", ["wand", "wind"])
def test_the_linked_page_tells_which_word_to_expect(word):
    assert scores([*STORIES, "Do is a Wönd."], [Page("", "Page", f"da ein ist {word}")])["wönd"][0] == word


def test_a_word_list_teaches_a_spelling_that_the_text_could_not():
    words = "Schule Schiff Tisch Fisch Schaf Busch Schnee Tasche Schuh Flasche Schrank Kirsche Schwein Frosch Schloss"
    listed = [(word.lower().replace("sch", "x").capitalize(), word) for word in words.split()]
    text = ["Des is de Waxmaxine."]
    assert scores(text)["waxmaxine"][0] != "waschmaschine"
    assert scores(text, listed=listed)["waxmaxine"][0] == "waschmaschine"


def test_a_correction_of_an_inferred_entry_outlasts_more_text():
    aligned()
    Path("w/corrections.tsv").write_text("action\tdialect\tstandard\nreject\tSchwesta\tSchwester\n", "utf-8")
    again = aligned(dialect_text=["De Schwesta is do."], name="more", add=True)
    assert "Schwesta" not in readings(again.entries)


@pytest.mark.parametrize("text", [["1 2 3", "a"], ["Servus"], ["hod " * 3000]])
def test_hardly_any_text_is_no_error(text, recwarn):
    assert len(aligned(dialect_text=text).entries) <= 1


def test_a_standard_with_no_known_words_is_named_as_the_cause():
    with pytest.warns(dialex.DialexWarning, match="knows no words of"):
        assert not aligned(languages=("bar", "qu")).entries


def test_todays_orthography_is_proposed_unless_the_text_has_the_other():
    def barred(uses):
        vocabulary, words = Vocabulary(LANGUAGES[1], uses), ["straße", "strasse", "fluss", "fluß", "dass", "daß"]
        return [
            word for word, place in zip(words, vocabulary.places(words), strict=True) if vocabulary.are_barred[place]
        ]

    assert barred({}) == ["strasse", "fluß", "daß"]
    assert barred({"strasse": 2}) == ["straße", "fluß", "daß"]


def test_words_with_vowel_signs_are_in_the_vocabulary():
    assert Vocabulary(language("hi"), {}).facts(["शिक्षक", "पानी"]).is_known.all()


def test_normalize_and_glosses_need_no_pairs(alone):
    done = dialex.normalize("Mei Schwesta hod de Landschoft vagessn.", alone.workspace)
    assert {"Schwester", "Landschaft", "vergessen."} <= {*done.lines[0].split()}
    assert all("inferred" in change["why"] for change in done.changes if change["dialect"] == "Schwesta")
    standard = "Die Regierung hat die Verwaltung verändert."
    assert dialex.normalize(standard, alone.workspace).lines == [standard]
    glosses = dialex.lookup("de Schwesta", alone.workspace).gloss
    assert [gloss.readings[0].standard for gloss in glosses] == ["die", "Schwester"]


@pytest.mark.parametrize(
    ("listed", "line", "expected"),
    [
        ([("Bua", "Junge"), ("Oa", "Ei")], "Der Bua hat das Oa nicht.", "Der Junge hat das Ei nicht."),
        ([("Griaß di God", "Hallo")], "Griaß di God, Sepp!", "Hallo, Sepp!"),
    ],
)
def test_normalize_follows_a_word_list_alone(listed, line, expected):
    dialex.align("w", dictionary=listed, languages=("bar", "de"))
    assert dialex.normalize(line, "w", lexicon_only=True).lines == [expected]


def test_a_persons_reading_beats_an_inferred_one_in_normalize():
    aligned()
    Path("w/corrections.tsv").write_text("action\tdialect\tstandard\nadd\tLandschoft\tGegend\n", "utf-8")
    assert dialex.normalize("De Landschoft is schee.", "w").lines[0].split()[1] == "Gegend"


def test_standard_words_are_no_spellings_of_their_other_forms():
    line = "Sie unternahmen zwei Fernsehinterviews mit dem Gruppenverband über die spiegelverkehrten Bilder."
    kept = readings(aligned(dialect_text=[*STORIES, line]).entries)
    assert not kept.keys() & line.split()


def test_text_in_the_standard_or_in_another_script_gets_a_note():
    german = [f"Am {day}. Tag ging der Lehrer mit den Kindern in die Schule." for day in range(1, 30)]
    with pytest.warns(dialex.DialexWarning, match="reads as plain German"):
        aligned("a", dialect_text=german)
    with pytest.warns(dialex.DialexWarning, match="another script than German"):
        aligned("b", dialect_text=["Гэта вельмі стары горад."])


def test_capitals_throughout_are_no_part_of_a_word():
    found = readings(aligned(dialect_text=[line.upper() for line in STORIES]).entries)
    assert {"zwischn": "zwischen", "Landschoft": "Landschaft"}.items() <= found.items()


def test_scored_sentences_are_kept_out_of_the_text_however_it_is_cut():
    scored = [Segment("De Kiach is oid. Da Goatn is recht groß.", "x"), Segment("Griaß di!", page="Gruß")]
    leaking = ["de kiach is oid", "Und da Goatn is recht groß, gell?", "Is oid.", "Griaß di, Sepp!"]
    apart = ["De Kiach is schee und da Goatn aa.", "Pfiat di!"]
    rows = [Pair.of(text, "") for text in (*leaking, *apart)] + [Pair.of("Wos anders.", "", "Gruß")]
    listed = [Pair.of("griaß di", "hallo"), Pair.of("Kiach", "Kirche")]
    left = apart_from(scored, Unpaired(rows, [Page("", "Gruß", "grüß dich"), Page("", "Dorf", "dorf")], listed))
    assert left.listed == listed[1:]
    assert ([row.dialect for row in left.sentences], [page.title for page in left.pages]) == (apart, ["Dorf"])


def test_evaluate_learns_from_the_text_but_not_from_what_it_scores(cli, monkeypatch):
    aligned()
    learnt, lexicon_of = [], learning.lexicon_of
    monkeypatch.setattr(learning, "lexicon_of", lambda *given: learnt.append(lexicon_of(*given)) or learnt[-1])
    tested = [STORIES[3], STORIES[9], "Da Voda hod's vagessn."]
    Path("d.txt").write_text("\n".join(tested), "utf-8")
    Path("s.txt").write_text("Meine Schwester arbeitet.\nDie Landschaft ist schön.\nDer Vater vergaß es.", "utf-8")
    flags = "--standard s.txt -w w --command cat --to de --metric chrf --normalize"
    result = cli.json("evaluate", "d.txt", *flags.split())
    known = {word for word, *_ in learnt[0].words}
    assert known & {"schwesta", "landschoft", "vagessn"} == {"vagessn"}
    assert any(f"from {len(STORIES) - 2} untranslated sentences" in note for note in result["warnings"])


def test_evaluate_finds_a_workspace_with_no_pairs_and_learns_what_was_added_from_its_text(cli):
    aligned("bar-de")
    data = write_table(
        "test.tsv", [("dialect", "standard"), ("De Schwesta mog Gloifl Gaudi.", "Die Schwester ist da.")]
    )
    added = [("add", "Gloifl", "Grobian"), ("add", "Gaudi", "Spaß")]  # The text has only the first.
    write_table("bar-de/corrections.tsv", [("action", "dialect", "standard"), *added])
    result = cli.json("evaluate", data, "--command", "cat", "--normalize")
    assert Path(result["report"]).parent.name == "bar-de"
    words = read_tsv("bar-de/evaluation-sentences.tsv")[-1]["translation"].rstrip(".").split()
    assert {"Schwester", "Grobian"} <= set(words)
    assert "Spaß" not in words


def test_commands_that_need_pairs_say_so(cli):
    aligned()
    assert "has no sentence pairs" in cli.error("annotate", "export", "sentences", "-o", "sheet.xlsx")
    assert "has no sentence pairs" in cli("export", "tmx", "-o", "pairs.tmx").stderr


def test_a_noun_with_no_plural_is_no_name():
    made = aligned(dialect_text=[*STORIES, "Da Bua hod Hunger und foaht noch Berlin ins Museum."])
    taken_for = {row["word"]: row["taken_for"] for row in read_tsv(made.workspace.path / "text-words.tsv")}
    assert [taken_for[word] for word in ("hunger", "museum", "berlin")] == ["standard", "standard", "name"]


def test_a_folder_of_texts_is_one_source_with_a_page_for_each(cli):
    Path("tales/old").mkdir(parents=True)
    Path("tales/Dorf.txt").write_text("\n".join(STORIES[:10]), "utf-8")
    Path("tales/old/Wald.txt").write_text("\n".join(STORIES[10:]), "utf-16")
    Path("tales/empty.txt").touch()
    Path("tales/.DS_Store").write_bytes(b"\0\1")
    cli("align", "--dialect-text", "tales", "--languages", "bar", "de")
    rows = read_tsv(*Path("bar-de/sources").glob("tales*/text.tsv"))
    pages = ["Dorf"] * 10 + ["old/Wald"] * len(STORIES[10:])
    assert [(row["dialect"], row["dialect_title"]) for row in rows] == list(zip(STORIES, pages, strict=True))
    assert "from tales, page Dorf" in cli("lookup", "Wossaschodn").stdout
    assert cli.json("coverage", "tales")["total"] == cli.json("coverage")["total"]


def test_a_file_with_no_flag_is_told_its_flags():
    Path("a.txt").touch()
    assert "--dialect-text," in CliRunner().invoke(app, ["align", "a.txt"]).stderr


@pytest.mark.parametrize("typed", [("de", "bar"), ("Bavarian", "German"), ("bar", "deutsch")])
def test_languages_that_would_leave_the_text_unread_are_refused(typed):
    with pytest.raises(dialex.DialexError, match="Give --languages bar de"):
        aligned(languages=typed)
    assert not Path("w").exists()
