"""What sacreBLEU's users expect: files of hypotheses, several references, chrF++ and TER, and functions."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import sacrebleu

import dialex
from conftest import write_table
from dialex.formats.datasets.segments import Dataset
from dialex.mt.scoring.comet import warn_of_uncovered
from evaluations import respelt, sentences

pytestmark = pytest.mark.filterwarnings("ignore::dialex.DialexWarning")

METRICS = "--metric", "bleu", "--metric", "chrf++", "--metric", "ter"


def lines(name, texts):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("".join(f"{text}\n" for text in texts), encoding="utf-8")
    return name


def assert_equals_the_command(cli, hypotheses, references):
    flags = [part for path in references for part in ("--reference", path)]
    ours = cli.json("evaluate", "--hypotheses", hypotheses, *flags, *METRICS)
    command = [sys.executable, "-m", "sacrebleu", *references, "-i", hypotheses, "-m", "bleu", "chrf", "ter"]
    theirs = json.loads(subprocess.check_output([*command, "--chrf-word-order", "2", "-w", "4"]))
    assert [row["score"] for row in ours["results"]] == [row["score"] for row in theirs]
    assert list(ours["signatures"].values()) == [row["signature"] for row in theirs]


def test_three_references_score_as_in_the_sacrebleu_command(cli):
    texts = [f"{text.capitalize()}, (na) ja!" for text in sentences(80)]
    references = texts, [text.partition(" ")[2] for text in respelt(texts, 0.3, 1)], [f"So {t} 3.5" for t in texts]
    hypotheses = lines("out.txt", ["", *respelt(texts, 0.3, 2)[1:]])
    assert_equals_the_command(cli, hypotheses, [lines(f"{n}.txt", own) for n, own in enumerate(references)])


def test_real_translations_score_as_in_the_sacrebleu_command(cli, shared):
    hypotheses, *references = (shared / f"xsid/{name}.txt" for name in ("de-muc", "de-ba", "de-st"))
    assert_equals_the_command(cli, hypotheses, references)


def test_a_sentence_that_lacks_a_reference_is_scored_against_the_rest(cli):
    texts = sentences(30)
    second, said = ["", "", *respelt(texts, 0.5)[2:]], respelt(texts, 0.2, 1)
    data = write_table("t.tsv", [("dialect", "reference 1", "reference 2"), *zip(said, second, texts, strict=True)])
    result = cli.json("evaluate", data, "--command", "cat", "--metric", "bleu")
    theirs = sacrebleu.corpus_bleu(said, [[text or None for text in second], texts])
    assert result["results"][0]["score"] == pytest.approx(theirs.score, abs=1e-4)
    assert "nrefs:var" in result["signature"]


def test_hypotheses_stay_in_step_across_gaps_and_samples(cli):
    standard = sentences(30)
    for name, seed in (("a", 1), ("b", 2)):
        lines(f"{name}.txt", ["" if n == seed else text for n, text in enumerate(respelt(standard, 0.5, seed))])
        lines(f"system/{name}.txt", standard)
    data = "a.txt", "b.txt", "--reference", lines("gold.txt", standard), "--metric", "chrf"
    result = cli.json("evaluate", *data, "--hypotheses", "system", "--limit", 20)
    assert [(row["n"], row["score"]) for row in result["results"]] == [(20, 100), (20, 100)]
    assert "Give a folder" in cli.error("evaluate", *data, "--hypotheses", "system/a.txt")
    lines("system/b.txt", standard[1:])
    assert "has 29 lines, but b.txt has 30" in cli.error("evaluate", *data, "--hypotheses", "system")


def test_hypotheses_without_gold_need_those_of_the_standard(cli):
    standard = sentences(30)
    said = respelt(standard, 0.3)
    data = lines("d.txt", said), "--standard", lines("s.txt", standard), "--hypotheses", "d.txt"
    assert "--standard-hypotheses" in cli.error("evaluate", *data)
    result = cli.json("evaluate", *data, "--standard-hypotheses", "s.txt")
    assert result["results"][1]["score"] == pytest.approx(sacrebleu.corpus_chrf(said, [standard]).score, abs=1e-4)


def test_transposed_references_are_refused():
    with pytest.raises(dialex.DialexError, match="lines"):
        dialex.evaluate(hypotheses=[["a b", "c d", "e f"]], references=[["a b", "a"], ["c d", "c"], ["e f", "e"]])


def test_a_function_is_a_system_and_is_told_what_it_asks_for():
    data = [("wossa", "WOSSA WIEN", "Wien"), ("bua", "BUA TIROL", "Tirol")]
    rows = [dict(zip(("dialect", "reference", "variety"), row, strict=True)) for row in data]

    def shouting(text, variety):
        return f"{text} {variety}".upper()

    found = dialex.evaluate(rows, functions=shouting, metrics="chrf").results
    assert (list(found["system"]), list(found["score"])) == (["shouting"] * 2, [100, 100])
    batch = dialex.evaluate(rows, functions=lambda texts: [text[::-1] for text in texts], batched=True)
    assert [row["translation"] for row in batch.sentences] == ["assow", "aub"]
    with pytest.raises(dialex.DialexError, match="a list of 2 texts"):
        dialex.evaluate(rows, functions=lambda texts: texts[:1], batched=True)
    with pytest.raises(dialex.DialexError, match="not a text"):
        dialex.evaluate(rows, functions=lambda text: None)


@pytest.mark.parametrize(
    ("to", "reference", "said", "tokenizer"),
    [
        ("wuu", "阿拉今朝一道去上海白相", "阿拉今朝一道去苏州白相", "zh"),
        ("en", "วันนี้ฉันจะไปตลาดกับแม่", "วันนี้ฉันจะไปโรงเรียนกับแม่", "char"),
        ("zh", "a li gin tsau ih dau chi", "a li gin tsau ih dau le", "13a"),
    ],
)
def test_the_script_and_not_the_code_decides_what_a_word_is(to, reference, said, tokenizer):
    (row,) = dialex.evaluate(hypotheses=[[said]], references=[[reference]], to=to, metrics="bleu").record["results"]
    assert 30 < row["score"] == round(sacrebleu.corpus_bleu([said], [[reference]], tokenize=tokenizer).score, 4)


def test_comet_warns_of_a_language_that_it_does_not_cover(recwarn):
    warn_of_uncovered(Dataset("table"), "deu_Latn", False)
    assert not recwarn
    with pytest.warns(dialex.DialexWarning, match="does not cover Luxembourgish"):
        warn_of_uncovered(Dataset("table"), "lb", False)


def test_blank_lines_may_follow_the_hypotheses_but_not_shift_them(cli):
    for name, text in {
        "d": "Wossa\nStod\n",
        "r": "water\ntown\n",
        "h": "water\ntown\n\n\n",
        "s": "water\n\ntown\n",
    }.items():
        Path(f"{name}.txt").write_text(text)
    command = "evaluate", "d.txt", "--reference", "r.txt", "--metric", "chrf", "--hypotheses"
    assert cli.json(*command, "h.txt")["results"][0]["score"] == 100
    assert "has 3 lines" in cli.error(*command, "s.txt")
