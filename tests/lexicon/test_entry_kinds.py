"""What `align` makes of clitics, forms, names and habits of writing. The sentences are model-written."""

import json
from itertools import product
from pathlib import Path

import numpy as np
import pytest

import dialex
from conftest import read_tsv
from dialex.lexicon.aligning.multiwords import units_of
from dialex.lexicon.corpus.bitext import Corpus
from dialex.lexicon.corpus.rows import Row
from dialex.lexicon.entries.evidence import Evidence, sightings_of
from dialex.lexicon.entries.twins import Twins
from dialex.lexicon.entries.usage import usage_of
from dialex.lexicon.entries.vocabulary import Vocabulary
from dialex.lexicon.entries.weights import scores_of, shipped_word_weights
from dialex.text.languages import language
from judges import fill


def entries_of(lines, languages=("als", "de"), **options):
    pairs = [tuple(line.split(" | ")) for line in lines]
    aligned = dialex.align("own", bitext=pairs, languages=languages, method="spelling", **options)
    return {(entry.dialect, entry.standard): entry for entry in aligned.entries}


def translations(shared, name):
    rows = read_tsv(shared / f"related/translations/{name}.tsv")
    return [f"{row['dialect']} | {row['standard']}" for row in rows]


SWISS = [
    "Hüt isch dTämperatur hööch. | Heute ist die Temperatur hoch.",
    "Morn isch dChile offe. | Morgen ist die Kirche offen.",
    "Jetz isch dStrooss nass. | Jetzt ist die Straße nass.",
    "De Name vom Ort isch alt. | Der Name des Ortes ist alt.",
    "De Gouverneur vo Alabama chunt hüt. | Der Gouverneur Alabamas kommt heute.",
    "Si wohnt z Cremona am Fluss. | Sie wohnt in Brescia am Fluss.",
    "De Herr Slack schriibt es Buech. | Der Herr Slack schreibt ein Buch.",
    "Hüt chunt de Herr Stack id Schuel. | Heute kommt der Herr Slack in die Schule.",
    "De Schlafmangel macht chrank. | Der Schlafentzug macht krank.",
    "De Fuss isch gross. | Der Fuß ist groß.",
    "Mir ässed hüt Grumbiire mit Chäs. | Wir essen heute Kartoffeln mit Käse.",
    "Im Garte wachsed Grumbiire und Bohne. | Im Garten wachsen Kartoffeln und Bohnen.",
    "Mir fahred uf Züri am Mäntig. | Wir fahren nach Zürich am Montag.",
    "Er schaffet z Züri im Spital. | Er arbeitet in Zürich im Spital.",
    "De Wäg isch lang und schmal. | Der Weg ist lang und schmal.",
    "Am Änd vom Wäg staht es Huus. | Am Ende des Weges steht ein Haus.",
    "Am Rand vom Fäld staht en Baum. | Am Rand des Feldes steht ein Baum.",
]


def test_each_kind_is_told():
    entries = entries_of(SWISS, threshold=0)
    expected = {
        ("Grumbiire", "Kartoffeln"): "word",
        ("Chäs", "Käse"): "sound",
        ("gross", "groß"): "spelling",
        ("Schlafmangel", "Schlafentzug"): "paraphrase",
        ("Züri", "Zürich"): "name",
    }
    assert {pair: entries[pair].kind for pair in expected} == expected


def test_a_word_gets_the_form_that_it_is_spelt_like_and_keeps_its_example(cli):
    entries = entries_of(SWISS)
    assert not {("Wäg", "Weges"), ("Fäld", "Feldes"), ("Ort", "Ortes"), ("Alabama", "Alabamas")} & entries.keys()
    assert (entries["Wäg", "Weg"].translated_as, entries["Wäg", "Weg"].count) == ("weges", 2)
    shown = dialex.lookup("Wäg", "own", concordance=True).attestations
    assert sorted(one.words for one in shown) == [("Wäg", "Weg"), ("Wäg", "Weges")]
    assert (entries["Fäld", "Feld"].kind, entries["Fäld", "Feld"].translated_as) == ("sound", "feldes")
    assert [one.words for one in dialex.lookup("Feld", "own", concordance=True).attestations] == [("Fäld", "Feldes")]


def test_a_respelling_is_taken_at_its_word_for_the_form():
    words = "hier dort oben links rechts unten heute morgen immer".split()
    literal = [f"{a} {b} vom Fäld {c} | {a} {b} des Feldes {c}" for a, b, c in product(words, repeat=3)]
    assert ("Fäld", "Feldes") in entries_of(literal)


def test_a_moved_entry_has_its_own_case_and_scores_its_link():
    lines = [
        "De Maa isch a de Chrankheit gstorbe. | Der Mann ist an den Krankheiten gestorben.",
    ]
    entries = entries_of(SWISS + lines, threshold=0)
    assert ("Chrankheit", "Krankheit") in entries
    assert dialex.score_words([("Fäld", "Feldes")], workspace="own") == [entries["Fäld", "Feld"].score]


@pytest.mark.parametrize(
    ("word", "right", "wrong"), [("fußes", "fuß", "fuss"), ("flusses", "fluss", "fluß"), ("wissen", "weiß", "weiss")]
)
def test_a_words_forms_are_in_its_orthography_or_that_of_the_text(word, right, wrong):
    text = Corpus([Row("a", "a", "", ("a",), (word, "weiß"))]).standard
    assert {right, wrong} & {*Vocabulary(language("de"), text.by_word(text.counts)).forms(word)[1]} == {right}


@pytest.mark.parametrize("action", ["accept", "reject"])
def test_a_corrected_entry_keeps_the_links_that_were_moved_to_it(action):
    entries_of(SWISS)
    lines = ["action\tdialect\tstandard", f"{action}\tFäld\tFeld", "reject\tFäld\tFeldes"]
    Path("own/corrections.tsv").write_text("\n".join(lines), encoding="utf-8")
    more = [("Vom Fäld isch nüt z gseh.", "Des Feldes ist nichts zu sehen.")] * 3
    with pytest.warns(dialex.DialexWarning, match="does not propose"):
        dialex.align("own", bitext=more, add=True, method="spelling", name="more")
    assert [row["standard"] for row in read_tsv("own/lexicon-candidates.tsv") if row["dialect"] == "Fäld"] == ["Feld"]


def test_a_word_is_not_moved_to_a_stranger_with_some_of_its_letters(shared):
    entries = entries_of(translations(shared, "be_ru"), ("be", "ru"))
    assert not {("намерах", "номерах"), ("Сініне", "свинине"), ("Іспаніі", "испании")} & entries.keys()
    assert entries["Іспаніі", "Испании"].kind == "name"


def test_a_correction_holds_its_pair_in_the_form_that_it_names():
    entries_of(SWISS)
    Path("own/corrections.tsv").write_text("action\tdialect\tstandard\naccept\tFäld\tFeldes\n", encoding="utf-8")
    entries = {entry.key: entry for entry in dialex.align("own", method="spelling").entries}
    assert (entries["fäld", "feldes"].status, entries["fäld", "feldes"].count) == ("accepted", 1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "languages", "auxiliaries", "lemma"),
    [("bar", ("bar", "de"), {"hom", "hod"}, "haben"), ("als_de", ("als", "de"), {"het", "hett"}, "haben")],
)
def test_an_auxiliary_is_no_entry_for_the_verbs_that_it_goes_with(shared, name, languages, auxiliaries, lemma):
    from common import bitext

    entries = dialex.align("own", bitext=bitext(name)[0], languages=languages, method="spelling").entries
    assert {entry.lemma for entry in entries if entry.key[0] in auxiliaries} - {"sein"} == {lemma}


def test_swapped_and_mistyped_names_are_no_entries():
    entries = entries_of(SWISS)
    assert ("Züri", "Zürich") in entries
    assert not {("Cremona", "Brescia"), ("Stack", "Slack")} & entries.keys()


def test_a_clitic_and_its_stem_are_entries_of_their_own():
    entries = entries_of(SWISS)
    assert {("d", "die"), ("Tämperatur", "Temperatur"), ("Strooss", "Straße")} <= entries.keys()
    assert not [dialect for dialect, _ in entries if dialect.startswith(("dT", "dC", "dS"))]
    assert json.loads(Path("own/clitics.json").read_bytes())["dialect"]["dchile"] == ["d", "Chile"]
    assert read_tsv("own/tokens.tsv")[1]["dialect"] == "Morn isch dChile offe ."
    assert "2-3" in Path("own/alignments.txt").read_text().splitlines()[1].split()


def test_an_elided_article_is_cut_off_on_both_sides():
    lines = [
        "Nisceru di l'esposizzioni. | Uscirono dall'esposizione.",
        "Veni di l'univirsità. | Viene dall'università.",
        "L'acqua è frisca. | L'acqua è fresca.",
        "Vitti l'arvulu autu. | Vide un albero alto.",
        "Talìa l'isula granni. | Guarda una isola grande.",
    ]
    entries = entries_of(lines, ("scn", "it"))
    assert {("esposizzioni", "esposizione"), ("univirsità", "università")} <= entries.keys()
    assert all(side.endswith("'") for pair in entries for side in pair if "'" in side)


def test_egyptian_has_its_own_words_and_no_attached_conjunctions(shared):
    entries = entries_of(translations(shared, "arz_ar"), ("arz", "ar"))
    assert [entries[pair].kind for pair in [("عربيات", "سيارات"), ("دلوقتي", "الآن"), ("زي", "مثل")]] == ["word"] * 3
    assert not {("قطر", "وقطر"), ("لكن", "ولكن")} & entries.keys()
    seats = str.maketrans("أإآىة", "ااايه")
    habits = [entry.kind for (d, s), entry in entries.items() if d.translate(seats) == s.translate(seats)]
    assert habits
    assert set(habits) == {"spelling"}


@pytest.mark.parametrize("likeness", [-8.0, 2.0, 9.0])
@pytest.mark.parametrize("other_readings", [0, 40])
def test_another_witness_never_lowers_a_score(likeness, other_readings):
    def score(witnesses):
        readings = ["nicht"] * witnesses + ["kein"] * other_readings
        rows = [Row(str(n), str(n), "", ("nid",), (word,)) for n, word in enumerate(readings)]
        corpus = Corpus(rows)
        links = corpus.links_of({n: {(0, 0): 0.9} for n in range(len(rows))})
        seen = sightings_of(corpus, links, units_of(corpus, links))
        twins = Twins(*(np.full(len(seen.keys), fact) for fact in (0, likeness, 9 - likeness, 0, 0, 0, True, False, 0)))
        usage = usage_of(Evidence(seen, seen.keys), twins, np.zeros(len(seen.keys), bool), str)
        return scores_of(shipped_word_weights().by_usage(usage))[seen.keys.index(("nid", "nicht"))]

    scores = [score(witnesses) for witnesses in (1, 2, 3, 5, 8, 20, 157)]
    assert scores == sorted(scores)
    assert scores[-1] > 0.9


@pytest.mark.slow
def test_verdicts_move_the_scores_of_like_entries_that_nobody_judged(workspace):
    def mean_score(entries, skipped):
        return np.mean([e.score for e in entries if not e.looks_alike and e.key not in skipped])

    before = dialex.align(workspace, method="spelling", threshold=0).entries
    unlike = {entry.key for entry in before if not entry.looks_alike}
    (sheet,) = dialex.export_sheets("words", "sheet.csv", workspace, size=120, evidence="linked").sheets
    judged = set()

    def answer(row):
        judged.add(key := tuple(cell.lower() for cell in list(row.values())[1:3]))
        return "no" if key in unlike else "yes"

    dialex.import_sheets([fill(sheet, answer)], workspace)
    after = dialex.align(workspace, method="spelling", threshold=0)
    assert after.record["counts"]["judgements_used"] == 120
    assert judged & unlike
    assert mean_score(after.entries, judged) < mean_score(before, judged) - 0.1

    # A threshold that was chosen on this scale keeps it, whatever is judged later.
    dialex.calibrate(workspace, kind="words", threshold=0.3, apply=True)
    (sheet,) = dialex.export_sheets("words", "more.csv", workspace, size=60, evidence="linked").sheets
    dialex.import_sheets([fill(sheet, lambda row: "no")], workspace)
    scores = {entry.key: entry.score for entry in after.entries}
    for _ in range(2):
        again = [entry for entry in dialex.align(workspace, method="spelling").entries if entry.has_links]
        assert [entry.score for entry in again] == [scores[entry.key] for entry in again] != []


@pytest.mark.parametrize("languages", [None, ("als", "de")])
def test_one_pair_is_too_little_to_call_a_word_a_name_or_a_paraphrase(languages):
    run = dialex.align(
        "w", bitext=[("D Chatz isch chli", "Die Katze ist klein")], languages=languages, method="spelling"
    )
    kinds = {entry.key: entry.kind for entry in run.entries}
    assert (kinds["chatz", "katze"], kinds["isch", "ist"]) == ("sound", "sound")
