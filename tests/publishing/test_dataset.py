"""`export dataset`: its splits, its card, and reading it back."""

import json
import shutil
from itertools import combinations
from pathlib import Path

import pytest
from sklearn.metrics import cohen_kappa_score

import dialex
from conftest import RELEASED, contents, read_tsv
from dialex.exports.hub import language_fields, licence_fields
from dialex.text.languages import language
from judges import write_csv

pytestmark = pytest.mark.filterwarnings("ignore::dialex.DialexWarning")

GRADES = {"Anna": [5, 5, 4, 5, 4, 5, 5, 4, 1, 2], "Ben": [5, 4, 4, 5, 5, 5, 4, 4, 1, 5]}


def splits(folder="set"):
    files = {name: Path(folder, f"{name}.jsonl").read_bytes() for name in ("train", "dev", "test")}
    return {name: list(map(json.loads, content.splitlines())) for name, content in files.items()}


@pytest.fixture
def judged(workspace):
    """Pairs from several pages, graded by two simulated judges. The first also passes one that no source has."""
    pairs = read_tsv(workspace / "bitext.tsv")[::10]
    for judge, grades in GRADES.items():
        rows = [(pair["dialect"], pair["standard"], grade) for pair, grade in zip(pairs, grades, strict=True)]
        rows += [("Vo woanders.", "Von woanders.", 5)] * (judge == "Anna")
        sheet = write_csv(f"{judge}.csv", [dict(zip(("Bavarian", "German", "Meaning"), r, strict=True)) for r in rows])
        dialex.import_sheets([sheet])
    return pairs


@pytest.mark.parametrize("seed", range(4))
def test_splits_share_no_page_pattern_or_sentence_and_count_what_goes(cli, workspace, seed):
    result = cli.json("export", "dataset", "-o", "set", "--seed", seed, "--test-share", 0.3, "--dev-share", 0.2)
    for column in ("dialect_title", "standard_title", "pattern", "dialect", "standard"):
        for first, second in combinations(splits().values(), 2):
            assert not {row[column] for row in first} & {row[column] for row in second}
    assert result["splits"] == {name: len(rows) for name, rows in splits().items()}
    assert all(result["splits"].values())
    assert result["records"] + sum(result["dropped"].values()) == len(read_tsv(workspace / "bitext.tsv"))


def test_a_stub_pattern_of_every_page_stays_out_of_the_test_split():
    words = "Haus Baum Fluss Berg Weg Kind Brot Wasser Sonne Nacht".lower().split()
    rows = [(f"Do san {n} Leit dahoam.", f"Dort sind {n} Leute daheim.", f"Page {n}") for n in range(10)]
    rows += [(f"I siag a {word}.", f"Ich sehe ein {word}.", f"Page {n}") for n, word in enumerate(words)]
    pairs = [dict(zip(("dialect", "standard", "page"), row, strict=True)) for row in rows]
    dialex.align(bitext=pairs, languages=("bar", "de"), method="spelling", workspace="given")
    exported = dialex.export("dataset", "set", "given")
    assert exported.dropped == {"its pattern is in another split": 2}
    assert [row["dialect"][:6] for row in splits()["test"]] == ["I siag"]


def test_judged_only_has_grades_licence_and_agreement_but_no_judges_name(cli, workspace, judged):
    cli("sources", "sample", "--licence", "CC0 1.0")
    result = cli.json("export", "dataset", "-o", "set", "--judged-only")
    rows = {row["id"]: row for own in splits().values() for row in own}
    both = list(zip(*GRADES.values(), strict=True))
    assert {key: (row["grades"], row["grade"]) for key, row in rows.items()} == {
        pair["id"]: (sorted(grades), sum(grades) / 2) for pair, grades in zip(judged[:8], both[:8], strict=True)
    }
    assert {(row["source"], row["licence"]) for row in rows.values()} == {("sample", "CC0 1.0")}
    assert result["dropped"]["judged right, but in none of the sources"] == 1
    card = " ".join(Path("set/README.md").read_text().split())
    kappa = cohen_kappa_score(*GRADES.values(), labels=range(1, 6), weights="quadratic")
    assert f"| Cohen's kappa, quadratic weights | {kappa:.2f} |" in card
    assert 'license: ["cc0-1.0"]' in card
    assert not [content for content in contents("set").values() if b"Anna" in content]


@pytest.mark.parametrize("flags", [[], ["--dev-share", 0]])
def test_hugging_face_datasets_loads_the_folder(cli, judged, flags, monkeypatch):
    import datasets

    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    cli("export", "dataset", "-o", "set", *flags)
    loaded = datasets.load_dataset(str(Path("set").resolve()), cache_dir="cache")
    assert {name: rows.to_list() for name, rows in loaded.items()} == {n: rows for n, rows in splits().items() if rows}


@pytest.mark.slow
def test_evaluate_reads_it_back_with_no_workspace_and_learns_only_from_train(cli, workspace):
    cli("export", "dataset", "-o", "set", "--test-share", 0.3)
    shutil.rmtree(workspace)
    result = cli.json("evaluate", "set", "--command", "cat", "--to", "de", "--normalize", "--metric", "chrf")
    rows = [row for row in read_tsv("dialex-evaluation/evaluation-sentences.tsv") if row["system"] == "cat"]
    assert sorted((row["dialect"], row["reference"], row["variety"]) for row in rows) == sorted(
        (row["dialect"], row["standard"], row["variety"] or "unmarked") for row in splits()["test"]
    )
    assert any(f"afresh from {len(splits()['train'])} pairs" in note for note in result["warnings"])
    back = cli.json("evaluate", "set", "--command", "cat", "--to", "bar", "--split", "dev")
    assert (back["settings"]["into_dialect"], back["data"]["segments"]) == (True, len(splits()["dev"]))
    Path("set/test.jsonl").write_text('{"dialect": "a", "standard": "b"}\n{"dialect": ')
    assert "test.jsonl, line 2" in cli.error("evaluate", "set", "--command", "cat")


def test_it_is_the_same_each_time_and_replaces_nothing_else(cli, workspace):
    for folder in ("a", "b", "b"):
        cli("export", "dataset", "-o", folder)
    assert contents("a") == contents("b")
    assert "Give -o a new folder" in cli.error("export", "dataset", "-o", workspace)
    assert "judged right" in cli.error("export", "dataset", "-o", "c", "--judged-only")
    assert "for the format dataset" in cli.error("export", "tmx", "-o", "c.tmx", "--judged-only")


def test_a_released_workspace_keeps_its_judged_pairs():
    shutil.copytree(RELEASED / "8af05c6/bar-de", "bar-de")
    exported = dialex.export("dataset", "set", judged_only=True)
    assert exported.records
    assert "judged right, but in none of the sources" not in exported.dropped


@pytest.mark.parametrize(
    ("codes", "bare", "full"),
    [
        (("nds-nl", "nl"), ["nds", "nl"], ["nds-NL"]),
        (("be-x-old", "be"), ["be"], ["be-tarask"]),
        (("roa-tara", "it"), ["nap", "it"], ["nap-x-tara"]),
        (("simple", "en"), ["en"], ["en-simple"]),
        (("als", "no"), ["gsw", "nb"], None),
        (("de-ch", "de"), ["de"], ["de-CH"]),
        (("de-walser1", "de"), ["de"], None),
        (("qaa", "de"), ["de"], None),
        (("walser", "de"), ["de"], None),
        (("und", "und"), None, None),
    ],
)
def test_the_cards_languages_are_bare_iso_codes(codes, bare, full):
    fields = language_fields(language(code).tag for code in codes)
    assert (fields.get("language"), fields.get("language_bcp47")) == (bare, full)


@pytest.mark.parametrize(
    ("stated", "known_as"),
    [
        ("CC-BY-SA 4.0", "cc-by-sa-4.0"),
        ("cc by 3.0", "cc-by-3.0"),
        ("CC BY-NC-ND 4.0 International", "cc-by-nc-nd-4.0"),
        ("Creative Commons Attribution-ShareAlike 3.0 Unported License", "cc-by-sa-3.0"),
        ("https://creativecommons.org/licenses/by-nc/4.0/deed.de", "cc-by-nc-4.0"),
        ("https://creativecommons.org/publicdomain/zero/1.0/", "cc0-1.0"),
        ("CC0", "cc0-1.0"),
        ("Apache License, Version 2.0", "apache-2.0"),
        ("GPLv3", "gpl-3.0"),
        ("GPL-2.0-or-later", "gpl-2.0"),
        ("ODbL 1.0", "odbl"),
        ("The MIT Licence", "mit"),
        ("CC BY-SA 2.0", "other"),
        ("CC BY-SA 3.0 DE", "other"),
        ("CC BY", "other"),
        ("MIT, for research only", "other"),
        ("仅供研究", "other"),
        ("", "unknown"),
    ],
)
def test_a_licence_gets_the_hubs_id_and_never_a_wrong_one(stated, known_as):
    assert licence_fields([stated])["license"] == [known_as]


def test_the_hubs_own_library_reads_the_header(cli):
    from huggingface_hub import DatasetCard

    words = {"huus": "huis", "waoter": "water", "skoele": "school", "kaarke": "kerk", "straote": "straat"}
    pairs = [{"dialect": f"Ik zie {a}.", "standard": f"Ik zie {b}."} for a, b in words.items()]
    dialex.align(bitext=pairs, languages=("nds-nl", "nl"), method="spelling")
    cli("describe", "--title", "𐌲𐌿𐍄: Tweants", "--licence", "Ask first")
    cli("export", "dataset", "-o", "set")
    header = DatasetCard.load("set/README.md").data
    assert (header.pretty_name, header.language, header.language_bcp47) == ("𐌲𐌿𐍄: Tweants", ["nds", "nl"], ["nds-NL"])
    assert (header.license, header.license_details) == (["other", "unknown"], "Ask first")
