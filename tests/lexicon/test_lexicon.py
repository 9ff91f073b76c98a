import json
from pathlib import Path

import numpy as np
import pytest

import dialex
from conftest import read_tsv, write_table
from dialex.lexicon.comparing.muse import Vectors, translate
from dialex.lexicon.corpus.rows import Row
from dialex.lexicon.entries.describing import quartile_bounds
from dialex.lexicon.learning import Settings, cut, learn
from dialex.text.languages import language


def lexicon_of(pairs, folder="own", **options):
    table = write_table("pairs.tsv", [("dialect", "standard"), *pairs])
    aligned = dialex.align(folder, bitext=table, languages=("bar", "de"), method="spelling", **options)
    return {(entry.dialect, entry.standard): entry for entry in aligned.entries}


def by_words(path):
    return {(row["dialect"], row["standard"]): row for row in read_tsv(path)}


def test_an_entry_has_all_its_fields(workspace):
    lexicon = by_words(workspace / "lexicon.tsv")
    entry = lexicon["Joa", "Jahr"]
    assert [entry[key] for key in ("count", "frequency", "edit_distance", "lemma", "is_name")] == [
        "4",
        "4",
        "0.8571",
        "Jahr",
        "False",
    ]
    assert entry["varieties"] == "Westmittelbairisch: 2; Nordbairisch: 1; Südbairisch: 1"
    assert {lexicon[spelling, "Jahr"]["group"] for spelling in ("Joa", "Joar", "Joahr")} == {"Joa"}
    assert (lexicon["Erdäpfe", "Kartoffeln"]["lemma"], lexicon["Erdäpfe", "Kartoffeln"]["looks_alike"]) == (
        "Kartoffel",
        "False",
    )
    assert lexicon["Minga", "München"]["is_name"] == "True"
    assert {("afm", "auf dem"), ("gibts", "gibt es")} <= {
        (dialect.lower(), standard.lower()) for dialect, standard in lexicon
    }


def test_every_entry_is_words_and_leads_to_its_sentence(workspace):
    pairs = {row["id"]: row for name in ("bitext.tsv", "text-examples.tsv") for row in read_tsv(workspace / name)}
    for (dialect, standard), entry in by_words(workspace / "lexicon.tsv").items():
        assert (dialect + standard).replace(" ", "").replace("-", "").isalpha()
        assert dialect.lower() != standard.lower()
        assert dialect.lower() in pairs[entry["example"]]["dialect"].lower()
        assert entry["evidence"] == "inferred" or any(
            form and form in pairs[entry["example"]]["standard"].lower()
            for form in (standard.lower(), *entry["translated_as"].split("; "))
        )


def test_a_first_word_makes_no_second_entry():
    lexicon = lexicon_of(
        [
            ("Oba de Stod is kloa.", "Aber die Stadt ist klein."),
            ("De Kiach is oid.", "Die Kirche ist alt."),
            ("Kiachn san koid.", "Kirchen sind kalt."),
        ]
    )
    assert {("de", "die"), ("oba", "aber"), ("Stod", "Stadt"), ("Kiachn", "Kirchen")} <= lexicon.keys()
    assert lexicon["de", "die"].count == 2
    assert ("De", "Die") not in lexicon


def test_identical_words_are_kept_on_request():
    pairs = [("Des Haus is kloa.", "Das Haus ist klein.")]
    assert lexicon_of(pairs, keep_identical=True).keys() - lexicon_of(pairs).keys() == {("Haus", "Haus")}


def test_a_stub_frame_is_one_witness():
    def entry(stubs):
        pairs = [(f"Ort{n} is da Weiler am Berg.", f"Ort{n} ist das Dorf am Berg.") for n in range(stubs)]
        return lexicon_of(pairs, f"stubs{stubs}", threshold=0)["Weiler", "Dorf"]

    once, often = entry(1), entry(50)
    assert (often.count, often.witnesses, often.score) == (50, 1, pytest.approx(once.score, abs=0.1))


def test_an_auxiliary_is_not_paired_with_the_verbs_it_meets(workspace):
    pairs = [(row["dialect"], row["standard"]) for row in read_tsv(workspace / "bitext.tsv")]
    pairs += [
        ("Da Ort is 1803 noch Bayern kemma.", "Der Ort kam 1803 nach Bayern."),
        ("Ea hod an Preis kriagt.", "Er erlangte einen Preis."),
    ]
    lexicon = lexicon_of(pairs)
    assert {standard for dialect, standard in lexicon if dialect in ("is", "hod", "san")} <= {
        "ist",
        "hat",
        "hatte",
        "sind",
        "wurde",
    }
    assert {("is", "ist"), ("hod", "hat"), ("san", "sind")} <= lexicon.keys()


def test_paper_lower_cases_and_cuts_the_mean_probability():
    class Model:
        def align(self, rows, progress):
            return [{(0, 0): 0.9, (1, 1): 0.79, (2, 2): 1.0, (3, 3): 1.0}, {(0, 0): 0.8}]

    rows = [
        Row("a", "a", "", ("Stod", "Kiach", "Haus", "7"), ("Stadt", "Kirche", "haus", "8")),
        Row("b", "b", "", ("stod",), ("Stadt",)),
    ]
    settings = Settings("awesome", paper=True, threshold=0.8)
    lexicon, rejected = cut(
        learn(rows, (language("bar"), language("de")), settings, Model()).candidates.entries, settings
    )
    assert [entry[:5] for entry in lexicon] == [("stod", "stadt", 0.85, 2, 0.85)]
    assert [entry.dialect for entry in rejected] == ["kiach"]


@pytest.mark.parametrize(
    ("frequencies", "bounds"),
    [
        (range(1, 9), [2, 4, 6]),
        ([1] * 10 + [2, 3, 4, 5, 6, 7], [1, 3, 5]),
        ([1, 2, 3] + [9] * 20, [1, 2, 3]),
        ([5, 5], [5]),
        ([], []),
    ],
)
def test_equal_frequencies_share_a_quartile(frequencies, bounds):
    assert quartile_bounds(frequencies) == bounds


@pytest.mark.slow
@pytest.mark.parametrize(("side", "column"), [("dialect", "frequency"), ("standard", "standard_frequency")])
def test_analysis(cli, workspace, side, column):
    analysis = cli.json("align", "--method", "spelling", "--quartile-by", side)["analysis"]
    lexicon = dialex.Workspace(workspace).lexicon.query("evidence == 'linked'")
    groups = lexicon.groupby("quartile")
    assert [q["entries"] for q in analysis["quartiles"]] == groups.size().tolist()
    assert (groups[column].max().to_numpy()[:-1] < groups[column].min().to_numpy()[1:]).all()
    assert analysis["edit_distance"]["correlation_with_probability"] == pytest.approx(
        lexicon.edit_distance.corr(lexicon.probability), abs=1e-4
    )
    assert {("ei", "oa"), ("l", "i")} <= {(c["standard"], c["dialect"]) for c in analysis["correspondences"]}
    own = {dialect for dialect, *_ in analysis["no_look_alike"]["best"]}
    assert {"Erdäpfe", "Schwammal"} <= own
    assert not {"Woid", "Stoa", "woxn"} & own


def test_given_pairs_never_replace_a_mined_bitext(cli, workspace):
    before = (workspace / "bitext.tsv").read_bytes()
    pairs = write_table("p.tsv", [("dialect", "standard"), ("A kloana Hund", "Ein kleiner Hund")])
    assert "replaces the lexicon" in cli.json("align", "--method", "spelling", "--bitext", pairs)["warnings"][0]
    assert "a copy" in cli.error("align", "--method", "spelling", "--bitext", workspace / "given.tsv")
    assert (workspace / "bitext.tsv").read_bytes() == before
    assert "A kloana Hund" in cli("lookup", "kloana").stdout


def test_word_scores(cli, workspace):
    pairs = [("Erdäpfe", "Kartoffeln"), ("Gschichtn", "Geschichten"), ("is", "kam"), ("Haus", "Haus"), ("Haus", "")]
    alone = dialex.score_words(pairs)
    rows = cli.json("score", "--words", write_table("w.tsv", [("dialect", "standard"), *pairs]))["rows"]
    informed = [row["score"] for row in rows]
    assert alone[0] < 0.5 < informed[0] == float(by_words(workspace / "lexicon.tsv")[pairs[0]]["score"])
    assert min(alone[1], informed[1], informed[3]) > 0.9
    assert informed[2] < alone[2] < 0.5
    assert informed[4] == 0


def test_compare_tells_variants_from_disagreements(cli, workspace):
    reference = [("Stod", "Stadt"), ("Wossar, Wassa", "Wasser"), ("Holz", "Wald"), ("Kiah", "Kuh"), ("Gaudi", "Spaß")]
    result = cli.json("compare", write_table("d.tsv", [("dialect", "standard"), *reference]), "-o", "mismatches.tsv")
    verdicts = {row["dialect"]: row["verdict"] for row in read_tsv("mismatches.tsv")}
    assert verdicts == {"Wossa": "spelling variant", "Woid": "different", "Kiah": "other form"}
    total = result["systems"][0]["quartiles"][-1]
    assert (total["covered"], total["same"], total["agreement"]) == (4, 1, 0.75)
    assert "input" in cli.error("compare", "d.tsv", "-o", "d.tsv")


@pytest.mark.parametrize("retrieval", ["csls", "cosine"])
def test_muse_undoes_a_rotation(cli, workspace, retrieval):
    rng = np.random.default_rng(0)
    vectors, rotation = rng.normal(size=(42, 16)), np.linalg.qr(rng.normal(size=(16, 16)))[0]
    seeds = [f"name{n}" for n in range(40)]
    for name, words, matrix in (
        ("d.vec", ["stod", "gaudi"], vectors @ rotation),
        ("s.vec", ["Stadt", "Spaß"], vectors),
    ):
        lines = [f"{word} {' '.join(map(str, row))} \n" for word, row in zip(words + seeds, matrix, strict=True)]
        Path(name).write_text("42 16\n" + "".join(lines), encoding="utf-8")
    reference = write_table("d.tsv", [("dialect", "standard"), ("Stod", "Stadt"), ("Gaudi", "Spaß")])
    result = cli.json("compare", reference, "--muse", "d.vec", "s.vec", "--retrieval", retrieval)
    assert [(s["system"], s["reference_words_known"], s["precision_at_1"]) for s in result["systems"]] == [
        ("dialex", 1, 1),
        ("muse", 2, 1),
        ("dialex, inferred", 0, None),
    ]
    Path("d.vec").write_text("a 1 2\nb 1\n")
    assert "d.vec, line 2" in cli.error("compare", reference, "--muse", "d.vec", "s.vec")


def test_csls_follows_its_definition():
    rng = np.random.default_rng(1)
    x, y = (m / np.linalg.norm(m, axis=1, keepdims=True) for m in rng.normal(size=(2, 60, 4)).astype(np.float32))
    y[:20] = x[:20]  # The seeds, which make the mapping the identity.
    names = [[f"{'both' if n < 20 else side}{n}" for n in range(60)] for side in "xy"]
    sides = [Vectors({word: n for n, word in enumerate(words)}, m) for words, m in zip(names, (x, y), strict=True)]
    cosines = x @ y.T
    csls = 2 * cosines - np.sort(cosines, 1)[:, -10:].mean(1)[:, None] - np.sort(cosines, 0)[-10:].mean(0)
    assert (csls.argmax(1) != cosines.argmax(1)).any()
    assert translate(names[0], *sides, "csls")[0] == {
        word: names[1][j] for word, j in zip(names[0], csls.argmax(1), strict=True)
    }


def test_python_api_gives_data_frames(workspace):
    aligned = dialex.align(method="spelling")
    assert aligned.lexicon.equals(dialex.Workspace(workspace).lexicon)
    assert (
        len(aligned.workspace.bitext)
        == json.loads((workspace / "manifest.json").read_text())["steps"]["mine"]["counts"]["pairs"]
    )
    assert "Joa" in dialex.lookup("Jahr").entries.dialect.tolist()
