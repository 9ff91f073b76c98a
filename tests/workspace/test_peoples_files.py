"""What people typed, saved or edited is never dropped or misread in silence."""

import csv
import gzip
import json
from pathlib import Path

import pytest
from dialex.cli.app import app
from typer.testing import CliRunner

from conftest import contents, read_tsv, write_table
from dialex.formats.reading import lines as reading
from dialex.sample import sample_dumps

ALIGN = "align", "--method", "spelling"
MINE = "mine", "bar", "de", "--method", "spelling", "--dumps", sample_dumps()
PAIRS = [("dialect", "standard"), ("D Chatz isch chli", "Die Katze ist klein")]


@pytest.mark.parametrize(("name", "command"), [("lexicon.tsv", (*ALIGN, "--bitext", "p.tsv")), ("bitext.tsv", MINE)])
def test_a_folder_with_no_manifest_is_the_users_own(cli, name, command):
    write_table("p.tsv", PAIRS)
    Path(name).write_text("mine")
    before = contents(".")
    assert f"{name} would be overwritten" in cli.error(*command, "-w", ".")
    assert contents(".") == before


@pytest.mark.slow
@pytest.mark.parametrize(("name", "command"), [("tokens.tsv", ALIGN), ("dialect-words.tsv", MINE)])
def test_an_edited_file_that_takes_no_edits_is_set_aside(cli, workspace, name, command):
    for number in (1, 2):
        lines = (workspace / name).read_bytes().splitlines(keepends=True)
        (workspace / name).write_bytes(edited := b"".join([lines[0], *lines[3:]]) + b"Gaudi\t%d\n" % number)
        copy = Path("bar-de/set-aside", name.replace(".", f"-{number}."))
        assert f"It is kept as {copy}" in cli(*command).stderr
        assert copy.read_bytes() == edited
    assert "kept as" not in cli(*command).stderr


@pytest.mark.parametrize(("column", "value"), [("is_name", "VRAI"), ("status", "ok"), ("count", "1.200")])
def test_an_unknown_value_is_named(cli, workspace, column, value):
    rows = read_tsv(workspace / "lexicon.tsv")
    rows[2][column] = value
    write_table(workspace / "lexicon.tsv", [rows[0], *(row.values() for row in rows)])
    assert f"are not taken: line 4, {column.replace('_', ' ')}" in cli("lookup", "Joa").stderr
    (workspace / "lexicon.tsv").replace(workspace / "lexicon-candidates.tsv")
    assert f"lexicon-candidates.tsv, line 4: {value!r} is not" in cli.error("lookup", "Joa")


@pytest.mark.parametrize(
    ("encoding", "pair"),
    [
        ("koi8-r", ("Кошка маленька, а собака велика", "Кошка маленькая, а собака большая")),
        ("cp1250", ("Kočka je malá a běží přes náměstí", "Kočička je maličká a běží přes řeku")),
    ],
)
def test_another_encoding(cli, encoding, pair):
    Path("p.tsv").write_bytes(f"dialect\tstandard\nOK\tOK\n{pair[0]}\t{pair[1]}\n".encode(encoding))
    detected = cli.json(*ALIGN, "--bitext", "p.tsv", "-w", "w")
    assert f"line 3: '{pair[0][:12]}" in detected["warnings"][0]
    assert "--encoding" in detected["warnings"][0]
    assert read_tsv("w/bitext.tsv")[1]["standard"] == pair[1]
    assert pair[1].encode(detected["inputs"][0]["encoding"]) == pair[1].encode(encoding)
    cli(*ALIGN, "--bitext", "p.tsv", "--encoding", encoding)
    assert read_tsv("w/bitext.tsv")[1]["dialect"] == pair[0]
    assert json.loads(Path("w/manifest.json").read_bytes())["sources"][0]["inputs"][0]["encoding"] == encoding
    assert cli.json("score", "p.tsv", "--encoding", encoding)["rows"][1]["standard"] == pair[1]
    assert cli.json("normalize", "p.tsv", "--encoding", encoding)["lines"][2].endswith(pair[1])
    assert "no encoding" in cli.error("score", "p.tsv", "--encoding", "base64")


def test_every_command_that_reads_a_file_takes_an_encoding(cli):
    commands = "mine", "run", "align", "score", "compare", "evaluate", "dialectness", "normalize", "adapt"
    assert not [c for c in (*commands, "annotate import") if "--encoding" not in cli(*c.split(), "--help").stdout]


def test_one_stray_byte(cli):
    Path("p.tsv").write_bytes("dialect\tstandard\nZüri\tZürich\nguet".encode() + b"\xa0\tgut\n")
    assert "p.tsv, line 3: 'guet\ufffd gut' is UTF-8 only in part" in cli.error("score", "p.tsv")
    result = cli.json("score", "p.tsv", "--encoding", "utf-8")
    assert [row["dialect"] for row in result["rows"]] == ["Züri", "guet\ufffd"]
    assert "line 3" in result["warnings"][0]


def test_a_flag_given_twice(cli):
    for name in "abc":
        Path(name).write_text("D Chatz\n")
    twice = CliRunner().invoke(app, ["evaluate", "a", "--standard", "b", "--standard", "c", "--command", "cat"])
    assert (twice.exit_code, "--standard is given 2 times" in twice.stderr) == (2, True)
    overridden = cli("score", write_table("p.tsv", PAIRS), "--method", "hybrid", "--method", "spelling")
    assert "the last one counts" in overridden.stderr


@pytest.mark.slow
@pytest.mark.parametrize(("flags", "command"), [((), MINE), (("--words",), ALIGN)])
def test_a_calibrated_threshold_holds_until_another_is_given(cli, workspace, flags, command):
    cli("calibrate", *flags, "--threshold", "0.97", "--apply")
    table = workspace / ("lexicon.tsv" if flags else "bitext.tsv")
    cut = table.read_bytes()
    assert [cli.json(*command)["settings"]["threshold"] for _ in range(2)] == [0.97, 0.97]
    assert table.read_bytes() == cut
    assert cli.json(*command, "--threshold", "0.6")["settings"]["threshold"] == 0.6
    assert cli.json(*command)["settings"]["threshold"] == 0.5


@pytest.mark.parametrize("rows", [[], [("Chatz", "")]])
def test_a_table_with_no_pair_changes_nothing(cli, workspace, rows):
    before = contents(workspace)
    assert "holds no pair" in cli.error(*ALIGN, "--bitext", write_table("p.tsv", [PAIRS[0], *rows]))
    assert contents(workspace) == before


@pytest.mark.slow
@pytest.mark.parametrize(
    ("header", "flags", "is_told"),
    [
        (("Italian", "Sicilian"), (), True),
        (("italiano", "siciliano"), (), True),
        (("Italian", "Sicilian"), ("--languages", "scn", "it"), False),
        (("it", "scn"), ("--languages", "scn", "it"), False),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_a_header_of_language_names(cli, header, flags, is_told, order):
    rows = [header, *[(f"Il gatto {n} è piccolo", f"Lu jattu {n} è nicu") for n in range(2)]]
    result = cli.json(*ALIGN, "--bitext", write_table("p.tsv", [row[::order] for row in rows]), *flags, "-w", "w")
    assert [row["dialect"] for row in read_tsv("w/bitext.tsv")] == [row[1] for row in rows[1:]]
    assert any("is taken for the dialect" in note for note in result["warnings"]) == is_told
    assert json.loads(Path("w/manifest.json").read_bytes())["dialect"] == "scn"


def test_gzip(cli, monkeypatch):
    packed = gzip.compress(Path(write_table("p.tsv", PAIRS)).read_bytes())
    Path("p.tsv.gz").write_bytes(packed)
    assert cli("score", "p.tsv.gz").stdout == cli("score", "p.tsv").stdout
    Path("p.tsv.gz").write_bytes(packed[:-9])
    assert "not a whole gzip file" in cli.error("score", "p.tsv.gz")
    Path("p.tsv.gz").write_bytes(gzip.compress(b"a" * 5000))
    monkeypatch.setattr(reading, "LARGEST_FILE", 1000)
    assert "larger than" in cli.error("score", "p.tsv.gz")


def test_a_csv_name_gives_commas(cli, workspace):
    cli("compare", write_table("d.tsv", [PAIRS[0], ("Stod", "=Ort")]), "-o", "m.csv")
    cli("evaluate", "--command", "cat", "--metric", "chrf", "-o", "e.csv")
    mismatches, results = (
        list(csv.DictReader(Path(n).read_text("utf-8-sig").splitlines())) for n in ("m.csv", "e.csv")
    )
    assert (mismatches[0]["standard"], results[0]["metric"]) == ("Stadt", "chrf")


def test_standard_input_is_read_in_small_pieces():
    class Stream:
        def __init__(self):
            self.asked = []

        def read(self, size):
            self.asked.append(size)
            return b"" if self.asked[2:] else b"ab"

    assert reading.read_stream(stream := Stream(), "it") == b"abab"
    assert max(stream.asked) <= 2**20


def test_a_score_that_is_no_number_is_named(cli, workspace):
    rows = read_tsv(workspace / "lexicon.tsv")
    rows[2]["score"] = "nan"
    write_table(workspace / "lexicon.tsv", [rows[0], *(row.values() for row in rows)])
    assert "line 4: the score 'nan' must be a plain number" in cli.error("lookup", "Joa")
