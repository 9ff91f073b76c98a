"""Cores, clusters, crashes, locks and the searches for big inputs."""

import json
import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import psutil
import pytest

import dialex
from conftest import contents, read_tsv
from dialex import cache
from dialex.cache import own_files
from dialex.mining.spelling import passes, pieces
from dialex.mining.spelling.shortlist import shortlists
from dialex.mining.texts import corpus
from dialex.neural.encoders import embed, load_encoder
from dialex.neural.neighbours import nearest
from dialex.sample import sample_dumps
from dialex.workspace.storing import locks

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::dialex.DialexWarning")]

# Or these small runs would stay in one process.
EAGER = "from dialex.parallel import workers; workers._WORTH_COPIES = -1"
DIALEX = [sys.executable, "-c", f"{EAGER}; from dialex.cli.app import main; main()"]
SHARDS = 6


@pytest.fixture(scope="module")
def big(tmp_path_factory, _sample_workspace):
    """Six shards of pages, and the files of an unbroken run on them."""
    folder, chance = tmp_path_factory.mktemp("big"), random.Random(0)
    pairs = read_tsv(_sample_workspace / "bitext.tsv")
    with (folder / "pages.jsonl").open("w") as file:
        for number in range(SHARDS * corpus.PAGES_PER_SHARD):
            chosen, page = chance.sample(pairs, 4), {}
            for side, skipped in (("dialect", 0), ("standard", 1)):
                text = " ".join(pair[side].replace(".", f" {number}.") for n, pair in enumerate(chosen) if n != skipped)
                page |= {f"{side}_title": f"Ort {number}", f"{side}_text": text}
            print(json.dumps(page), file=file)
    dialex.mine("bar", "de", pages=folder / "pages.jsonl", method="spelling", jobs=1, workspace=folder / "whole")
    return folder


def mining(big):
    return "mine", "bar", "de", "--pages", big / "pages.jsonl", "--method", "spelling"


def start(*arguments, **options):
    return subprocess.Popen([*DIALEX, *map(str, arguments)], stderr=subprocess.PIPE, text=True, **options)


def shard_folder():
    return next(Path(os.environ["DIALEX_CACHE"]).glob("shards/*/mine/*"), Path("nowhere"))


def wait_for_shards(process, count):
    while len(list(shard_folder().glob("s*"))) < count:
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.01)


class Stop(BaseException):
    pass


def stopping_in(wanted, after=2):
    def progress(step, done, total):
        if step == wanted and done >= after:
            raise Stop

    return progress


def test_forked_copies_give_the_same_bytes(cli, big, shared):
    pairs = "--bitext", shared / "related/translations/szl_pl.tsv", "--method", "spelling"
    for command in (mining(big), ("align", *pairs, "-w", "forked")):
        subprocess.run([*DIALEX, *map(str, command), "--jobs", "3"], check=True, capture_output=True)
    cli("align", *pairs, "--jobs", 1, "-w", "alone")
    assert (contents("bar-de"), contents("forked")) == (contents(big / "whole"), contents("alone"))


def test_any_number_of_new_processes_gives_the_same_bytes(cli, big):
    cli(*mining(big), "--jobs", 3)
    assert contents("bar-de") == contents(big / "whole")
    cli("align", "--method", "spelling", "--jobs", 2)
    together = contents("bar-de")
    cli("align", "--method", "spelling", "--jobs", 1)
    assert contents("bar-de") == together


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_run_goes_on_to_the_same_bytes(cli, big, ending):
    process = start(
        *mining(big),
        "--jobs",
        2,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    wait_for_shards(process, SHARDS + 2)
    while len(psutil.Process(process.pid).children()) < 2:
        assert process.poll() is None
    (os.kill if ending == signal.SIGKILL else os.killpg)(process.pid, ending)
    said = process.communicate(timeout=60)[1]  # It returns only once the workers, too, have closed stderr.
    assert "Traceback" not in said
    assert process.returncode == (130 if ending == signal.SIGINT else -ending)
    again = cli(*mining(big), "--jobs", 1).stderr
    assert "Going on from" in again
    assert "Reading linked pages" not in again
    assert contents("bar-de") == contents(big / "whole")


def test_a_full_disk_is_a_clear_error_and_loses_nothing(cli, big):
    process = start(
        *mining(big), "--jobs", 1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10**5,) * 2)
    )
    said = process.communicate()[1]
    assert (process.returncode, "Free some space" in said, "Traceback" in said) == (1, True, False)
    assert "Going on from" in cli(*mining(big)).stderr
    assert contents("bar-de") == contents(big / "whole")


def test_shards_that_come_with_a_workspace_are_never_opened(big, monkeypatch, tmp_path):
    flags = {"pages": big / "pages.jsonl", "method": "spelling", "limit": 60}
    with pytest.raises(Stop):
        dialex.mine("bar", "de", **flags, progress=stopping_in("Comparing spellings", 1))
    assert list(shard_folder().iterdir())
    assert not [path for path in Path("bar-de").rglob("*") if path.is_file()]
    monkeypatch.setenv("DIALEX_CACHE", str(tmp_path / "another user"))
    steps = set()
    dialex.mine("bar", "de", **flags, progress=lambda step, *_: steps.add(step))
    assert "Reading linked pages" in steps


def test_every_source_file_counts_towards_a_shards_version():
    root = Path(dialex.__file__).parent
    assert {root / "mining/spelling/passes.py", root / "text/languages.toml", root / "errors.py"} <= {*own_files()}


def test_each_library_in_the_caches_key_is_found():
    assert all(map(find_spec, cache._LIBRARIES))
    assert len(cache._library_versions()) == len(cache._LIBRARIES)


@pytest.mark.parametrize("change", ["setting", "input", "damage", "loss"])
def test_stale_or_damaged_shards_are_never_used(big, change):
    pages = (big / "pages.jsonl").read_text()
    Path("pages.jsonl").write_text(pages.replace("Stadt", "Stube") if change == "input" else pages)
    flags = {"pages": "pages.jsonl", "method": "spelling", "jobs": 1}
    with pytest.raises(Stop):
        dialex.mine(
            "bar", "de", **flags, paper=False, joins=change != "setting", progress=stopping_in("Comparing spellings")
        )
    Path("pages.jsonl").write_text(pages)
    if change == "damage":
        for path in sorted(shard_folder().iterdir())[1::3]:
            path.write_bytes(path.read_bytes()[:-5])
    if change == "loss":
        for path in shard_folder().glob("s*-000003"):
            path.unlink()
        with pytest.raises(dialex.DialexError, match="Run the command again"):
            dialex.mine("bar", "de", **flags)
    with pytest.warns(dialex.DialexWarning, match="Going on" if change in ("damage", "loss") else "starts afresh"):
        dialex.mine("bar", "de", **flags)
    dialex.mine("bar", "de", **flags, workspace="unbroken")
    assert contents("bar-de") == contents("unbroken")


def test_a_second_run_is_kept_out(cli, big, monkeypatch):
    monkeypatch.setattr(locks, "_PATIENCE", 0.1)
    process = start(*mining(big), "--jobs", 1)
    wait_for_shards(process, 1)
    process.send_signal(signal.SIGSTOP)
    message = cli.error(*mining(big), "--limit", 3)
    process.send_signal(signal.SIGCONT)
    process.communicate()
    assert "Another dialex is writing" in message
    assert contents("bar-de") == contents(big / "whole")


def test_a_writer_keeps_what_another_wrote_meanwhile(workspace):
    early = dialex.Workspace(workspace)
    dialex.align(workspace, method="spelling", threshold=0.9)
    with early.locked():
        early.stage({}, min_grade=5)
        early.save()
    assert dialex.Workspace(workspace).step("align")["settings"]["threshold"] == 0.9


def test_a_file_that_can_not_be_replaced_is_named_and_the_rest_follows_later(cli, workspace):
    (workspace / "candidates.tsv").unlink()
    (workspace / "candidates.tsv/in the way").mkdir(parents=True)
    command = "mine", "bar", "de", "--dumps", sample_dumps(), "--method", "spelling", "--limit", 2
    assert "candidates.tsv" in cli.error(*command)
    assert len(dialex.Workspace(workspace).bitext) < 50
    shutil.rmtree(workspace / "candidates.tsv")
    cli("align", "--method", "spelling")
    assert dialex.Workspace(workspace).step("mine")["counts"]["pairs"] == len(read_tsv(workspace / "bitext.tsv")) < 50


def test_a_cluster_gives_the_same_bytes_though_a_worker_dies(cli, big, tmp_path, tiny_bert):
    loopback = "--host", "127.0.0.1", "--no-dashboard", "--scheduler-file", tmp_path / "scheduler.json"
    own = {"stderr": subprocess.DEVNULL, "env": os.environ | {"DASK_TEMPORARY_DIRECTORY": str(tmp_path)}}
    scheduler = "-m", "distributed.cli.dask_scheduler", "--port", "0", "--dashboard-address", "127.0.0.1:0"
    worker = "-m", "distributed.cli.dask_worker", "--nthreads", "1", "--no-nanny"
    cluster = [subprocess.Popen([sys.executable, *part, *loopback], **own) for part in (scheduler, worker, worker)]
    try:
        import distributed

        with distributed.Client(scheduler_file=tmp_path / "scheduler.json", timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
            address = client.scheduler.address

        def progress(step, done, total):
            if step.startswith("Comparing") and done == 3:
                cluster[1].kill()

        dialex.mine("bar", "de", pages=big / "pages.jsonl", method="spelling", cluster=address, progress=progress)
        assert cluster[1].wait(10) == -signal.SIGKILL
        assert contents("bar-de") == contents(big / "whole")
        hybrid = "mine", "bar", "de", "--dumps", sample_dumps(), "--encoder", tiny_bert
        cli(*hybrid, "-w", "there", "--cluster", address)
        cli(*hybrid, "-w", "here")
        assert contents("there") == contents("here")
    finally:
        for process in cluster:
            process.kill()
            process.wait()


class Counting:
    def __init__(self):
        self.seen = []

    def encode(self, sentences):
        self.seen += sentences
        return np.array([[s.count(letter) + 0.1 for letter in "aeiounrst"] for s in sentences])


@pytest.mark.parametrize("method", ["hybrid", "encoder"])
def test_nothing_is_embedded_twice(big, method, monkeypatch):
    monkeypatch.setattr(corpus, "PAGES_PER_SHARD", 7)
    Path("twice.jsonl").write_text("".join((big / "pages.jsonl").read_text().splitlines(True)[:40] * 2))
    mined = dialex.mine("bar", "de", pages="twice.jsonl", method=method, encoder=(encoder := Counting()), jobs=1)
    assert len(encoder.seen) == len(set(encoder.seen)) == mined.record["counts"]["embedded"] > 50


def test_a_stopped_model_run_goes_on(big, tiny_bert, monkeypatch):
    monkeypatch.setattr(corpus, "PAGES_PER_SHARD", 5)
    flags = {"pages": big / "pages.jsonl", "limit": 20, "method": "encoder", "encoder": tiny_bert, "model": tiny_bert}
    flags["threshold"] = 0.0  # With no pairs, the aligner's model would have nothing to do.
    dialex.run("bar", "de", **flags, workspace="whole")
    for step, after in (("Embedding sentences", 2), ("Making entries", 0)):
        with pytest.raises(Stop):
            dialex.run("bar", "de", **flags, progress=stopping_in(step, after))
    steps = set()
    dialex.run("bar", "de", **flags, progress=lambda step, *_: steps.add(step.split()[0]))
    assert not steps & {"Embedding", "Aligning", "Tokenising"}
    assert contents("bar-de") == contents("whole")


@pytest.mark.parametrize("model", ["tiny_bert", "tiny_labse"])
def test_int8_is_near_full_precision_and_recorded(cli, model, request):
    name, texts = request.getfixturevalue(model), ["Des is a Haus.", "Ja", "Die Stadt liegt am großen Fluss."]
    full, rough = (embed(load_encoder(name, int8=int8), texts) for int8 in (False, True))
    assert 0 < np.abs(full - rough).max() < 0.02
    settings = cli.json("mine", "bar", "de", "--dumps", sample_dumps(), "--encoder", name)["settings"]
    assert (settings["int8"], settings["precision"]) == (True, "int8")


@pytest.mark.parametrize("flag", ["--no-int8", "--paper"])
def test_full_precision_is_asked_for_or_part_of_the_recipe(cli, tiny_bert, flag):
    settings = cli.json("mine", "bar", "de", "--dumps", sample_dumps(), "--encoder", tiny_bert, flag)["settings"]
    assert (settings["int8"], settings["precision"]) == (False, "float32")


@pytest.mark.parametrize("head", ["max pooling", "another activation"])
def test_a_model_that_int8_would_change_runs_in_full_precision(cli, tiny_bert, head):
    import torch
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer import modules

    dense = modules.Dense(32, 32, activation_function=torch.nn.Sigmoid())
    rest = [modules.Pooling(32, "max")] if head == "max pooling" else [modules.Pooling(32, "cls"), dense]
    SentenceTransformer(modules=[modules.Transformer(tiny_bert), *rest]).save("odd")
    command = "mine", "bar", "de", "--dumps", sample_dumps(), "--encoder", "odd"
    assert cli.json(*command)["settings"]["precision"] == "float32"
    assert "leave out --int8" in cli.error(*command, "--int8")


def test_a_converted_model_runs_without_torch(tiny_labse):
    load_encoder(tiny_labse, int8=True)
    program = f"""import sys; from dialex.neural.encoders import *
embed(load_encoder({tiny_labse!r}, int8=True), ["Ja"]); print({{"torch", "transformers"}} & sys.modules.keys())"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "set()\n"


def test_int8_applies_the_default_prompt(tiny_labse):
    from sentence_transformers import SentenceTransformer

    SentenceTransformer(tiny_labse, prompts={"query": "Frage: " * 9}, default_prompt_name="query").save("prompted")
    by_hand = embed(load_encoder(tiny_labse, int8=True), ["Frage: " * 9 + "Ja"])
    assert embed(load_encoder("prompted", int8=True), ["Ja"]) == pytest.approx(by_hand, abs=1e-6)


def test_long_texts_give_the_same_pairs_in_pieces(_sample_workspace, monkeypatch):
    pairs = read_tsv(_sample_workspace / "bitext.tsv")
    pairs[10:12] = [
        {
            "dialect": f"{pairs[10]['dialect']}\n{pairs[11]['dialect']}",
            "standard": " und ".join(p["standard"] for p in pairs[10:12]),
        }
    ]
    for side, order in (("dialect", 1), ("standard", -1)):
        Path(side).write_text("\n".join(pair[side] for pair in pairs[::order]))
    flags = {"texts": ("dialect", "standard"), "method": "spelling", "jobs": 1}
    monkeypatch.setattr(passes, "_MOST_CELLS", 0)
    whole = dialex.mine("bar", "de", **flags, workspace="whole")
    monkeypatch.setattr(pieces, "SENTENCES_A_PIECE", 2 * passes.BLOCK)
    dialex.mine("bar", "de", **flags)
    assert "2-1" in {pair.shape for pair in whole.pairs}
    assert contents("bar-de") == contents("whole")


def test_the_rare_gram_index_finds_what_the_exact_search_does(_sample_workspace):
    dialect, standard = (
        [pair[side] for pair in read_tsv(_sample_workspace / "bitext.tsv")] for side in ("dialect", "standard")
    )
    exact, rough = (shortlists([*dialect, "§"], standard, approximate=flag) for flag in (False, True))
    assert sum(a[:1] == b[:1] for a, b in zip(exact, rough, strict=True)) >= 0.98 * len(exact)
    assert rough[-1] == []


def test_the_approximate_index_finds_near_copies():
    chance = np.random.default_rng(0)
    targets = chance.normal(size=(5000, 16)).astype(np.float32)
    targets /= np.linalg.norm(targets, axis=1, keepdims=True)
    queries = targets[:300] + chance.normal(0, 0.05, (300, 16)).astype(np.float32)
    cosines, positions = nearest(queries, targets, 4, approximate=True)
    assert (positions[:, 0] == (queries @ targets.T).argmax(1)).mean() > 0.98
    assert cosines == pytest.approx(np.take_along_axis(queries @ targets.T, positions, 1), abs=1e-5)
