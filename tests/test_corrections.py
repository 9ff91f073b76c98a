import pytest

from conftest import read_tsv


def by_words(path):
    return {(row["dialect"], row["standard"]): row for row in read_tsv(path)}


def test_corrections_apply_on_every_align(cli, workspace):
    (workspace / "corrections.tsv").write_text(
        "My fixes\nAction;Dialect;Standard;Replacement\n"
        "reject;joa;jahr;\nReplace;Stod;Stadt;Großstadt\nadd;Gaudi;Spaß;\n"
        "reject;Woid;Wald;\naccept;Woid;Wald;\naccept;Tipp;Fehler;\n",
        encoding="utf-8",
    )
    assert "stale" in cli.json("lookup", "Joa")["warnings"][0]
    for threshold in (0.5, 1):
        result = cli.json("align", "--method", "spelling", "--threshold", threshold)
        lexicon = by_words(workspace / "lexicon.tsv")
        assert not {("Joa", "Jahr"), ("Stod", "Stadt"), ("Tipp", "Fehler")} & lexicon.keys()
        assert [lexicon[key]["status"] for key in (("Stod", "Großstadt"), ("Gaudi", "Spaß"), ("Woid", "Wald"))] == [
            "added",
            "added",
            "accepted",
        ]
        assert lexicon["Stod", "Großstadt"]["example"]
        assert "line 8" in result["warnings"][0]


@pytest.mark.parametrize("row", ["remove\tJoa\tJahr", "replace\tJoa\tJahr", "add\tJoa\t"])
def test_a_bad_correction_names_its_line(cli, workspace, row):
    (workspace / "corrections.tsv").write_text(f"action\tdialect\tstandard\n{row}\n")
    assert "corrections.tsv, line 2" in cli.error("align", "--method", "spelling")
