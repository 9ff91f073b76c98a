"""Commands, tables, models and COMET, and the cache in front of them."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

import dialex
from conftest import ROOT, read_tsv, write_table
from dialex.mt.scoring import comet_worker
from dialex.mt.scoring.comet import comet_python
from dialex.mt.systems.huggingface import Model
from dialex.text.codes import own_code
from evaluations import translations
from translators import letter_model

pytestmark = pytest.mark.filterwarnings("ignore::dialex.DialexWarning")

COMET_PYTHON = comet_python()  # Asked before the tests get cache folders of their own.
PAIRS = [
    ("I geh heid hoam.", "Ich gehe heute heim."),
    ("Des Wossa is koid.", "Das Wasser ist kalt."),
    ('"Mia san do", sogt a.', '"Wir sind da", sagt er.'),
    ("=Da Bua laft.", "=Der Junge läuft."),
    ("I geh heit hoam.", "Ich gehe heute heim."),
]


@pytest.fixture
def data():
    return write_table("data.tsv", [("dialect", "standard"), *PAIRS])


def program(body):
    Path("system.py").write_text(f"import json, os, sys, time\nlines = sys.stdin.read().split('\\n')[:-1]\n{body}\n")
    return f"{sys.executable} system.py calls.log"


LOGGED = "print(json.dumps(lines), file=open(sys.argv[1], 'a'))\n"


def calls():
    return [json.loads(line) for line in Path("calls.log").read_text().splitlines()]


def test_each_sentence_is_sent_once_and_never_beside_its_twin(cli, data):
    flags = "--command", program(LOGGED + "for line in lines: print(line.upper())"), "--system-version", "1"
    cli("evaluate", data, *flags, "--metric", "bleu")
    assert calls() == [[standard for _, standard in PAIRS[:4]], [dialect for dialect, _ in PAIRS]]
    assert translations() == [dialect.upper() for dialect, _ in PAIRS]
    again = cli.json("evaluate", data, *flags, "--metric", "chrf")
    assert (len(calls()), again["systems"][0]["from_cache"]) == (2, 9)
    cli("evaluate", data, *flags, "--fresh")
    assert len(calls()) == 4


def test_a_change_behind_a_command_is_never_missed(cli, data):
    command = program("for line in lines: print(open('model.txt').read(), line)")
    for word in ("old", "new"):
        Path("model.txt").write_text(word)
        assert cli.json("evaluate", data, "--command", command)["systems"][0]["from_cache"] == 0
    assert translations() == [f"new {dialect}" for dialect, _ in PAIRS]


def test_only_the_version_that_is_vouched_for_is_reused(cli, data, monkeypatch):
    command = "evaluate", data, "--command", program("for line in lines: print(os.environ['SAY'])")
    versions, said = ["last", "1", "last", None, "last", "2", "1"], []
    for word, version in zip("abcdefg", versions, strict=True):
        monkeypatch.setenv("SAY", word)
        cli(*command, *(["--system-version", version] if version else []))
        said += set(translations())
    assert said == list("abbddfb")
    assert "is empty" in cli.error(*command, "--system-version", "")


def test_other_weights_of_the_same_size_and_date_are_another_model(cli, data, translators):
    weights = Path(shutil.copytree(translators["t5"], "model")) / "model.safetensors"
    command, before = ("evaluate", data, "--model", "model", "--source-lang", "de"), weights.stat()
    first, again = (cli.json(*command)["systems"][0] for _ in range(2))
    content = bytearray(weights.read_bytes())
    content[-4] ^= 1
    weights.write_bytes(content)
    os.utime(weights, ns=(before.st_atime_ns, before.st_mtime_ns))
    changed = cli.json(*command)["systems"][0]
    assert [system["from_cache"] for system in (first, again, changed)] == [0, 9, 0]
    assert first["signature"] == again["signature"] != changed["signature"]


def test_fresh_leaves_no_old_translation_behind(cli, data, monkeypatch):
    command = "evaluate", data, "--command", program("for line in lines: print(os.environ['SAY'], line)")
    for word, flags in (("old", ()), ("new", ("--fresh", "--limit", 1, "--timeout", "inf")), ("new", ())):
        monkeypatch.setenv("SAY", word)
        cli(*command, *flags, "--system-version", "1")
    assert translations() == [f"new {dialect}" for dialect, _ in PAIRS]


def test_quotation_marks_in_an_unquoted_table_are_kept_or_noted(cli):
    Path("d.tsv").write_text("dialect\treference\na\tx\nb\ty\n")
    Path("t.tsv").write_text('source\ttranslation\na\t"Hello."\nb\tHe said "no".\n')
    cli("evaluate", "d.tsv", "--translations", "t.tsv")
    assert translations() == ['"Hello."', 'He said "no".']
    Path("t.tsv").write_text('source\ttranslation\na\t"Hello."\nb\tNo.\n')
    assert "t.tsv, line 2" in cli("evaluate", "d.tsv", "--translations", "t.tsv").stderr


def test_a_stopped_run_goes_on(cli, data, monkeypatch):
    command = program(f"assert not os.environ['STOP'] or 'Bua' not in lines[0]\n{LOGGED}print(lines[0])")
    monkeypatch.setenv("STOP", "yes")
    said = cli.error("evaluate", data, "--command", command, "--batch-size", 1)
    assert "AssertionError" in said
    assert "--system-version last goes on" in said
    monkeypatch.setenv("STOP", "")
    cli("evaluate", data, "--command", command, "--batch-size", 1, "--system-version", "last")
    assert sorted(line for (line,) in calls()) == sorted({text for pair in PAIRS for text in pair})


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("print('one')", "printed 1 lines for 4"),
        ("print('loading'); print(*lines, sep='\\n')", "printed 5 lines for 4"),
        ("sys.exit('no such model')", "exit status 1. It said:\nno such model"),
        ("sys.stdout.buffer.write(b'\\xe4\\n' * 4)", "not UTF-8"),
    ],
)
def test_a_faulty_command_is_a_clear_error(cli, data, body, message):
    assert message in cli.error("evaluate", data, "--command", program(body))


def test_a_hang_is_stopped_with_its_children(cli, data):
    command = program("open('pid', 'w').write(str(os.getpid())); time.sleep(600)") + " | cat"
    assert "raise --timeout" in cli.error("evaluate", data, "--command", command, "--timeout", 2)
    time.sleep(0.2)
    pid = int(Path("pid").read_text())
    assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE


def test_a_stray_break_in_the_output_shifts_nothing(cli, data):
    cli("evaluate", data, "--command", program("for line in lines: print(line.replace(' ', '\\r\\u2028', 1))"))
    assert translations() == [dialect for dialect, _ in PAIRS]


def test_json_lines_are_joined_by_id(cli, data):
    answer = "print(json.dumps({'id': r['id'], 'translation': r['source'] + '\\n' + r['target_lang']}))"
    cli("evaluate", data, "--jsonl", "--command", program(f"for r in map(json.loads, lines[::-1]): {answer}"))
    assert translations() == [f"{dialect} en" for dialect, _ in PAIRS]
    lacking = program(f"for r in map(json.loads, lines[1:]): {answer}")
    assert "3 of 4 ids" in cli.error("evaluate", data, "--jsonl", "--command", lacking)
    assert "'Sure!' on line 1" in cli.error("evaluate", data, "--jsonl", "--command", "echo Sure!")


@pytest.mark.parametrize("name", ["sources.tsv", "sources.csv", "sources.xlsx"])
def test_written_sources_come_back_as_a_system(cli, data, name):
    from dialex.formats.tables.rows import read_columns

    assert cli.json("evaluate", data, "--write-sources", name)["sources"] == 9
    sources = [row["source"] for _, row in read_columns(Path(name), ["source", "translation"])]
    assert any(source.startswith("=") for source in sources) == name.endswith(".xlsx")
    write_table("done.tsv", [("Translation", "Source"), *((s.lstrip("'").upper(), s) for s in sources)])
    assert cli.json("evaluate", data, "--translations", "done.tsv")["results"][0]["system"] == "done"
    assert translations() == [dialect.upper() for dialect, _ in PAIRS]
    assert "already holds translations" in cli.error("evaluate", data, "--write-sources", "done.tsv")


def test_a_table_that_lacks_or_contradicts_is_refused(cli, data):
    write_table("some.tsv", [("source", "translation"), *((s, "x") for _, s in PAIRS)])
    assert "lacks 5 of 5 sources" in cli.error("evaluate", data, "--translations", "some.tsv")
    write_table("both.tsv", [("source", "translation"), ("a", "b"), ("a", "c")])
    assert "lines 2 and 3" in cli.error("evaluate", data, "--translations", "both.tsv")


@pytest.mark.parametrize(
    ("family", "start", "first_token", "told"),
    [
        ("nllb", ["deu_Latn", "▁", "I"], "fra_Latn", "as deu_Latn into fra_Latn"),
        ("m2m100", ["__de__", "▁", "I"], "__fr__", "as de into fr"),
        ("marian-multi", [">>fra<<", "▁", "I"], None, "as de into fra"),
        ("t5", ["▁", *"translate▁German▁to▁French:▁I"], None, "as German into French"),
    ],
)
def test_each_family_is_told_the_standard_and_the_target(
    cli, data, translators, monkeypatch, family, start, first_token, told
):
    from transformers import AutoTokenizer, GenerationMixin

    tokenizer, generate, seen = AutoTokenizer.from_pretrained(translators[family]), GenerationMixin.generate, []

    def spy(self, **inputs):
        outputs = generate(self, **inputs)
        seen.extend(zip(inputs["input_ids"].tolist(), outputs.tolist(), strict=True))
        return outputs

    monkeypatch.setattr(GenerationMixin, "generate", spy)
    shown = cli("evaluate", data, "--model", translators[family], "--source-lang", "de", "--to", "fr").stdout
    assert told in shown
    assert len(seen) == 9
    assert sum(tokenizer.convert_ids_to_tokens(ids[: len(start)]) == start for ids, _ in seen) == 3
    if first_token:
        assert {tokenizer.convert_ids_to_tokens(output[1]) for _, output in seen} == {first_token}


@pytest.mark.parametrize(
    ("family", "source", "target", "message"),
    [
        ("nllb", "bar", "en", "no code for bar"),
        ("nllb", "als", "en", r"no code for als \(Swiss German\)"),
        ("nllb", "de", "xx", "no language code"),
        ("nllb", "", "en", "--source-lang de"),
        ("m2m100", "eu", "en", "no code for eu"),
        ("marian", "it", "en", "no code for it"),
        ("marian", "de", "fr", "no code for fr"),
        ("marian-multi", "de", "it", "no code for it"),
    ],
)
def test_a_language_that_the_model_lacks_is_refused(translators, family, source, target, message):
    with pytest.raises(dialex.DialexError, match=message):
        Model(translators[family]).direction(source, target)


def test_codes_of_wikis_and_data_sets_become_the_models_own(translators):
    nllb = Model(translators["nllb"])
    codes = [nllb.direction(code, "en").source for code in ("ar", "no", "ckb", "ita", "als_Latn", "arz_Arab")]
    assert codes == ["arb_Arab", "nob_Latn", "ckb_Arab", "ita_Latn", "als_Latn", "arz_Arab"]
    assert Model(translators["marian"]).direction("deu", "eng")[:3] == ("de", "en", "")


def test_a_translation_does_not_depend_on_its_batch(translators):
    model = Model(translators["t5"])
    direction = model.direction("de", "en")
    together = model.translate(["Des is a ganz a langa Sotz, gell.", "Jo."], direction)
    assert together[1] == model.translate(["Jo."], direction)[0]


def test_a_long_text_is_translated_to_its_end_in_whole_sentences(translators, monkeypatch):
    model, asked = Model(translators["t5"], prompt=""), []  # It has a subword for each letter.

    def echo(self, inputs, **options):
        asked.extend(model.tokenizer.batch_decode(inputs["input_ids"], skip_special_tokens=True))
        return [[0, *ids] for ids in inputs["input_ids"]]

    monkeypatch.setattr(Model, "generate", echo)
    direction, texts = model.direction("de", "en"), [" ".join(f"Des is da {n}te Sotz." for n in range(80)), "Jo."]
    assert model.translate(texts, direction) == texts
    assert all(piece.endswith(".") for piece in asked)
    assert model.translate(["ab" * 600], direction)[0].replace(" ", "") == "ab" * 600


def test_a_script_that_the_model_lacks_is_noted(cli, translators):
    write_table("arabic.tsv", [("dialect", "standard"), ("شو بدك", "ماذا تريد")])
    notes = cli("evaluate", "arabic.tsv", "--model", translators["t5"], "--source-lang", "ar").stderr
    assert "probably not made for Arabic" in notes


def test_a_model_that_does_not_translate_is_refused(cli, data, tiny_bert):
    assert "is a bert model" in cli.error("evaluate", data, "--model", tiny_bert, "--source-lang", "de")


def test_comet_names_its_setup(cli, data, monkeypatch):
    monkeypatch.delenv("DIALEX_COMET_PYTHON", raising=False)
    assert "dialex setup-comet" in cli.error("evaluate", data, "--command", "cat", "--metric", "comet")


@pytest.mark.slow
@pytest.mark.skipif(not COMET_PYTHON, reason="needs the environment of `dialex setup-comet`")
def test_comet_scores_are_the_packages(cli, data, tmp_path, monkeypatch):
    monkeypatch.setenv("DIALEX_COMET_PYTHON", str(COMET_PYTHON))
    (folder := tmp_path / "comet").mkdir()
    letter_model(folder / "letters.model")
    samples = [{"src": source, "mt": d, "ref": s} for d, s in PAIRS for source in ("", d)]
    command = [COMET_PYTHON, ROOT / "tests/helpers/tiny_comet.py", folder, json.dumps(samples)]
    expected = [100 * score for score in json.loads(subprocess.run(command, check=True, stdout=-1).stdout)]
    assert expected[::2] != pytest.approx(expected[1::2], abs=0.01)
    for flags, wanted in (((), expected[::2]), (("--with-source",), expected[1::2])):
        result = cli.json("evaluate", data, "--command", "cat", "--metric", "comet", "--comet-model", folder, *flags)
        scores = [float(row["comet"]) for row in read_tsv("dialex-evaluation/evaluation-sentences.tsv")]
        assert scores == pytest.approx(wanted, abs=0.001)
        assert result["results"][0]["score"] == pytest.approx(sum(wanted) / 5, abs=0.001)


def test_a_macrolanguage_and_its_members_are_offered_for_each_other():
    assert own_code("no", ["nl", "no"], "M2M100", "--to") == "no"
    for code, known, offered in (("ps", ["pbt_Arab", "pes_Arab"], "pbt_Arab"), ("nb", ["nl", "no"], "no")):
        with pytest.raises(dialex.DialexError, match=f"but has {offered}\\. Give one with --to"):
            own_code(code, known, "model", "--to")


@pytest.mark.parametrize("has_mps", [False, True])
def test_comet_gets_a_worker_where_it_sets_a_context(monkeypatch, has_mps):
    import torch

    def predict(samples, num_workers, **_):
        """As unbabel-comet 2.2.7 makes its loader."""
        torch.utils.data.DataLoader(
            samples, num_workers=num_workers, multiprocessing_context="fork" if has_mps else None
        )
        return SimpleNamespace(scores=[0.5])

    comet = SimpleNamespace(load_from_checkpoint=lambda _: SimpleNamespace(predict=predict), download_model=str)
    monkeypatch.setitem(sys.modules, "comet", comet)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: has_mps)
    assert comet_worker.scores("model", [{}]) == [0.5]
