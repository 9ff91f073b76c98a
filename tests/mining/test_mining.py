import csv
import io
import json
import subprocess
import sys
import zlib
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import dialex
from conftest import contents, read_tsv, write_table
from dialex.errors import DialexWarning
from dialex.mining.vectors.search import margins
from dialex.neural.encoders import embed, load_encoder
from dialex.neural.neighbours import nearest
from dialex.sample import sample_dumps

RIGHT = ("Da Ort is 1312 s easchte Moi gnennt worn.", "Der Ort wurde 1312 das erste Mal genannt.")
STUB = (
    "Adlkofen is a Gmoa im Landkroas Landshut in Bayern.",
    "Adlkofen ist eine Gemeinde im Landkreis Landshut in Bayern.",
)


def texts(dialect, standard):
    for name, lines in (("d.txt", dialect), ("s.txt", standard)):
        Path(name).write_text("\n".join(lines), encoding="utf-8")
    return "d.txt", "s.txt"


def found(mined):
    return {(pair.dialect, pair.standard) for pair in mined.pairs}


class Knowing:
    """Gives the two sides of each known pair nearly one vector."""

    def __init__(self, pairs):
        self.meaning, self.seen = dict(pairs), []

    def encode(self, sentences):
        def noise(text):
            return np.random.default_rng(zlib.crc32(text.encode())).normal(size=256)

        self.seen += sentences
        return np.stack([noise("") + noise(self.meaning.get(s, s)) + 0.3 * noise("own" + s) for s in sentences])


def test_every_dialect_sentence_is_kept_or_counted(cli):
    result = cli.json("mine", "bar", "de", "--dumps", sample_dumps(), "--method", "spelling")
    counts = result["counts"]
    assert counts["pairs"] == 97  # The sample's 99 pairs, less one left in German and one with another year.
    assert counts["pairs"] + sum(result["dropped"]["dialect_sentences"].values()) == counts["dialect_sentences"]
    cli("calibrate", "--apply", "--threshold", 0.99)
    recut = dialex.Workspace("bar-de").step("mine")["dropped"]["dialect_sentences"]
    lost = 97 - len(read_tsv("bar-de/bitext.tsv"))
    assert lost > 0
    assert Counter(recut) - Counter(result["dropped"]["dialect_sentences"]) == {"no partner above the threshold": lost}
    assert [row["dialect"] for row in read_tsv("bar-de/candidates.tsv") if float(row["score"]) < 0.5] == [
        "De Kiach is 1720 baut worn."
    ]


@pytest.mark.slow
def test_runs_give_the_same_bytes_and_never_import_torch():
    program = (
        "import sys, dialex; from dialex.sample import sample_dumps as d; w = sys.argv[1];"
        "dialex.mine('bar', 'de', dumps=d(), workspace=w, method='spelling'); dialex.align(w, method='spelling');"
        "dialex.write_report(w); dialex.export('xlsx', w + '/x.xlsx', w); assert 'torch' not in sys.modules"
    )
    for seed in "12":
        subprocess.run([sys.executable, "-c", program, seed], check=True, env={"PYTHONHASHSEED": seed})
    assert contents("1") == contents("2")


@pytest.mark.parametrize(
    ("pair", "old", "new"),
    [(RIGHT, "1312", "1421"), (STUB, "Adlkofen", "Wurmsham"), (("Es hod 20 km².", "Es hat 20 km²."), "20", "75")],
)
def test_a_stub_about_something_else_is_rejected(pair, old, new):
    right, wrong = dialex.score_pairs([pair, (pair[0], pair[1].replace(old, new))])
    assert right > 0.9
    assert wrong < 0.3


def test_a_sentence_is_used_once_and_order_does_not_matter():
    dialect = [RIGHT[0].replace("gnennt", "gnannt"), STUB[0], RIGHT[0]]
    mined = dialex.mine("bar", "de", texts=texts(dialect, [RIGHT[1], STUB[1]]), method="spelling")
    assert sorted(pair.standard for pair in mined.pairs) == [STUB[1], RIGHT[1]]
    assert mined.record["dropped"]["dialect_sentences"] == {"sentence already used in a better pair": 1}


def test_standard_text_on_the_dialect_side_is_dropped():
    standard = [RIGHT[1], STUB[1], "Die alte Kirche steht am Rand des Dorfes und ist sehr klein."]
    dialect = [RIGHT[0], STUB[1].upper(), "Die alte Kirche steht am Rand des Ortes und ist klein."]
    mined = dialex.mine("bar", "de", texts=texts(dialect, standard), method="spelling")
    assert found(mined) == {RIGHT}
    assert mined.record["dropped"]["dialect_sentences"] == {"standard text on the dialect page": 2}


def test_pages_are_split_into_sentences(cli):
    page = {
        "dialect_title": 1984,
        "dialect_text": f"{STUB[0]}\u00a0{RIGHT[0]}\0",
        "standard_title": "T",
        "standard_text": f"{RIGHT[1]}\n{STUB[1]}",
    }
    Path("p.jsonl").write_text(f"\n{json.dumps(page)}\n")
    cli("mine", "bar", "de", "--pages", "p.jsonl", "--method", "spelling")
    assert [(r["dialect"], r["standard"], r["dialect_title"]) for r in read_tsv("bar-de/bitext.tsv")] == [
        (*STUB, "1984"),
        (*RIGHT, "1984"),
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [("{", "line 1"), ("[]", "no JSON object"), ('{"dialect_title": "a"}', "dialect_text is missing")],
)
def test_bad_pages_name_the_line(cli, line, cause):
    Path("p.jsonl").write_text(line)
    assert cause in cli.error("mine", "bar", "de", "--pages", "p.jsonl", "--method", "spelling")


def test_nothing_found_gives_a_valid_empty_workspace(cli):
    result = cli.json("mine", "bar", "de", "--texts", *texts([RIGHT[0]], ["Völlig anders."]), "--method", "spelling")
    assert any("bitext is empty" in warning for warning in result["warnings"])
    assert cli.json("align", "--method", "spelling", "--no-infer")["counts"]["entries"] == 0
    assert read_tsv("bar-de/bitext.tsv") == read_tsv("bar-de/lexicon.tsv") == []
    cli("report")


def test_a_tiny_run_is_said_to_be_uncalibrated():
    pair = "Eg veit ikkje kva ho heiter, men ho bur i Bergen.", "Jeg vet ikke hva hun heter, men hun bor i Bergen."
    with pytest.warns(DialexWarning, match="too few sure pairs to calibrate"):
        assert found(dialex.mine("nn", "no", texts=texts(*zip(pair, strict=True)), method="spelling")) == {pair}


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--encoder", "./no-such-model"], "--method spelling"),
        (["--method", "spelling", "--paper"], "--paper"),
        (["--method", "spelling", "--encoder", "x"], "uses no encoder"),
        (["--method", "spelling", "--threshold", "70"], "between 0 and 1"),
        (["--method", "spelling", "--pages", "p"], "one source"),
    ],
)
def test_a_run_that_cannot_work_stops_at_its_start(cli, flags, message):
    assert message in cli.error("mine", "bar", "de", "--dumps", sample_dumps(), *flags)
    assert not Path("bar-de").exists()


def test_a_workspace_of_other_languages_is_not_overwritten(cli, workspace):
    assert "holds bar-de" in cli.error(
        "mine", "als", "de", "--texts", *texts("a", "b"), "--method", "spelling", "-w", workspace
    )


def test_a_model_that_was_out_of_reach_is_asked_for_again(monkeypatch):
    import huggingface_hub

    from dialex.neural.loading import has_modules

    def offline(*_):
        raise huggingface_hub.errors.LocalEntryNotFoundError("offline")

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", offline)
    assert not has_modules("someone/far-away")
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", lambda _, file: file)
    assert has_modules("someone/far-away")


def test_ratio_margin():
    dialect, standard = np.float32([[1, 0], [0.6, 0.8]]), np.float32([[0.8, 0.6], [0, 1]])
    ratios = {(c.dialect, c.standard): c.strength for c in margins(dialect, standard)}
    # The cosines are [[.8, 0], [.96, .8]], and k is clamped to 2.
    assert ratios == pytest.approx({(0, 0): 0.8 / 0.64, (0, 1): 0, (1, 0): 0.96 / 0.88, (1, 1): 0.8 / 0.64})


def test_encoder_method_rejects_junk_and_other_numbers():
    pairs = [STUB, (RIGHT[0], RIGHT[1].replace("1312", "1421")), ("a 12345 67890", "b 12345 67890")]
    mined = dialex.mine("bar", "de", texts=texts(*zip(*pairs, strict=True)), method="encoder", encoder=Knowing(pairs))
    assert found(mined) == {STUB}


def test_paper_recipe():
    twin = STUB[0].replace("Gmoa", "Gmoi")
    flawed = [
        "Vui z kuaz.",
        "Do is (a Klamma offn und bleibts.",
        "• Des is a Punkt in da Listn.",
        "Des hoasst Москва af Russisch.",
        "a " * 26,
    ]
    encoder = Knowing([STUB, (twin, STUB[1])])
    with pytest.warns(DialexWarning, match="chosen for LaBSE"):
        mined = dialex.mine(
            "bar",
            "de",
            texts=texts([STUB[0], twin, RIGHT[0], *flawed], [STUB[1], RIGHT[1]]),
            paper=True,
            encoder=encoder,
        )
    assert found(mined) == {STUB, (twin, STUB[1])}
    assert all(pair.score == pair.cosine >= 0.7 for pair in mined.pairs)
    assert mined.record["dropped"]["dialect_sentences"] == {
        "not 5-25 tokens": 2,
        "bullet": 1,
        "letters of another script": 1,
        "no partner above the threshold": 1,
        "unbalanced brackets": 1,
    }


def test_hybrid_lets_a_good_encoder_decide_the_unsure_pairs(workspace):
    sure = [(row["dialect"], row["standard"]) for row in read_tsv(workspace / "bitext.tsv")]
    unsure = (
        "Da Bua hod gestan a neichs Radl kriagt.",
        "Gestern bekam der Bub von seinen Eltern ein neues Fahrrad geschenkt.",
    )
    files = texts(*zip(*sure, unsure, strict=True))
    assert unsure not in found(dialex.mine("bar", "de", texts=files, ordered=False, method="spelling"))
    mined = dialex.mine("bar", "de", texts=files, ordered=False, encoder=(encoder := Knowing([*sure, unsure])))
    assert found(mined) == {*sure, unsure}
    assert len(set(encoder.seen)) == len(encoder.seen) == mined.record["counts"]["embedded"]


@pytest.mark.parametrize("pooling", ["cls", "mean"])
def test_plain_models_are_pooled(tiny_bert, pooling):
    import torch
    from transformers import AutoModel, AutoTokenizer

    states = AutoModel.from_pretrained(tiny_bert)(
        **AutoTokenizer.from_pretrained(tiny_bert)("A Haus.", return_tensors="pt")
    )[0][0]
    expected = torch.nn.functional.normalize(states[0] if pooling == "cls" else states.mean(0), dim=0).detach().numpy()
    assert embed(load_encoder(tiny_bert, pooling), ["A Haus.", STUB[0]])[0] == pytest.approx(expected, abs=1e-5)


def test_a_sentence_transformer_keeps_its_dense_layer(tiny_labse):
    from sentence_transformers import SentenceTransformer

    ours = embed(load_encoder(tiny_labse), [STUB[0]])
    assert ours == pytest.approx(SentenceTransformer(tiny_labse).encode([STUB[0]]), abs=1e-5)
    assert ours != pytest.approx(embed(load_encoder(tiny_labse, "cls"), [STUB[0]]), abs=1e-2)


@pytest.mark.parametrize("flags", [["--method", "hybrid"], ["--method", "encoder"], ["--paper"]])
def test_each_method_runs_on_labses_modules(cli, tiny_labse, flags):
    result = cli.json("mine", "bar", "de", "--dumps", sample_dumps(), "--encoder", tiny_labse, *flags)
    counts = result["counts"]
    assert counts["embedded"] > 0
    assert counts["pairs"] + sum(result["dropped"]["dialect_sentences"].values()) == counts["dialect_sentences"]


def test_a_checkpoint_without_its_tokenizer_is_refused(tiny_bert, tmp_path):
    for name in ("config.json", "model.safetensors"):
        (tmp_path / name).write_bytes(Path(tiny_bert, name).read_bytes())
    with pytest.raises(dialex.DialexError, match="can't be loaded"):
        load_encoder(str(tmp_path))


@pytest.mark.parametrize("method", ["spelling", "hybrid", "encoder"])
def test_score_keeps_rows_and_rates_each_alone(cli, tiny_labse, method):
    flags = ["--method", method, *([] if method == "spelling" else ["--encoder", tiny_labse])]
    rows = [["1", *RIGHT], ["2", '"Offn', ""], ["3", RIGHT[0], STUB[1]], ["4", *RIGHT]]
    output = cli("score", write_table("all.tsv", [["n", "dialect", "standard"], *rows]), *flags).stdout
    header, *scored = csv.reader(io.StringIO(output), "excel-tab")
    assert (header, [row[:3] for row in scored]) == (["n", "dialect", "standard", "score"], rows)
    alone = cli.json("score", write_table("one.tsv", [["dialect", "standard"], RIGHT]), *flags)["rows"][0]["score"]
    assert [float(scored[n][3]) for n in (0, 1, 3)] == [alone, 0, alone]


def test_score_in_a_workspace_agrees_with_its_bitext(cli, workspace):
    rows = cli.json("score", workspace / "candidates.tsv")["rows"]
    # Alone, a pair has the run's usual rivals and not its own.
    assert [row["score"] for row in rows] == pytest.approx([float(row["previous_score"]) for row in rows], abs=0.05)


@pytest.mark.parametrize(("code", "target"), [("bar", 0.965), ("als", 0.905)])
def test_gold_wiki(shared, code, target):
    from common import gold_wiki

    gold_wiki("build", code, "wiki")
    dialex.mine(code, "de", dumps="wiki", method="spelling")
    result = json.loads(gold_wiki("score", "wiki/gold.tsv", f"{code}-de/bitext.tsv"))
    assert result["f1"] >= target
    assert result["altered"] == result["duplicates"] == 0


def test_faiss_keeps_to_one_thread_beside_torch(monkeypatch):
    import faiss
    import torch  # noqa: F401

    threads, knn, before = [], faiss.knn, faiss.omp_get_max_threads()
    monkeypatch.setattr(faiss, "knn", lambda *given: threads.append(faiss.omp_get_max_threads()) or knn(*given))
    faiss.omp_set_num_threads(2)
    nearest(*[np.eye(2, dtype=np.float32)] * 2, 4)
    assert (threads, faiss.omp_get_max_threads()) == ([1], 2)
    faiss.omp_set_num_threads(before)
