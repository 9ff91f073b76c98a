"""A real instruct model, behind `transformers serve` and loaded by dialex. So small a one shows only that they work."""

import re
import subprocess
import sys
from pathlib import Path
from threading import Timer

import pytest

from conftest import read_tsv, write_table

pytestmark = pytest.mark.slow

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
PAIRS = [("I geh hoam.", "Ich gehe heim."), ("Des Wossa is heid vui z koid.", "Das Wasser ist heute viel zu kalt.")]


@pytest.fixture
def model():
    from huggingface_hub import try_to_load_from_cache

    if not isinstance(weights := try_to_load_from_cache(MODEL, "model.safetensors"), str):
        pytest.skip(f"needs `hf download {MODEL}`")
    return str(Path(weights).parent)


@pytest.fixture
def endpoint(model, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    command = [sys.executable, "-m", "transformers.cli.transformers", "serve", model, "--dtype", "float32"]
    command += ["--device", "cpu", "--host", "127.0.0.1", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as server:
        (watchdog := Timer(300, server.kill)).start()
        try:
            addresses = (found[0] for line in server.stderr if (found := re.search(r"http://127\.0\.0\.1:\d+", line)))
            yield f"{next(addresses)}/v1"
        finally:
            watchdog.cancel()
            server.kill()


def test_a_real_server_and_the_chat_template_give_the_same_replies(cli, model, endpoint, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    data = write_table("data.tsv", [("dialect", "standard"), *PAIRS])
    systems = "--model", model, "--chat", model, "--endpoint", endpoint, "--name", "local", "--name", "served"
    result = cli.json("evaluate", data, "--source-lang", "de", "--dialect", "bar", *systems, "--max-tokens", 8)
    said = {"local": [], "served": []}
    for row in read_tsv("dialex-evaluation/evaluation-sentences.tsv"):
        said[row["system"]] += [row["translation"], row["standard_translation"]]
    assert said["local"] == said["served"]
    assert len(set(said["served"]) - {""}) == 4
    local, served = (system["faults"] for system in result["systems"])
    assert 0 < local["cut_off"] <= served["cut_off"]
