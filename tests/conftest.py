import csv
import functools
import gc
import json
import os
import shutil
import string
from pathlib import Path

import pytest
import typer.testing
from dialex.cli.app import app
from typer.testing import CliRunner

import dialex
from common import DATA
from dialex.parallel import workers
from dialex.sample import sample_dumps
from translators import tiny_translators

# Two savings of time: the runner builds all commands anew for each call, and the collector keeps going through torch
# and the dictionaries.
typer.testing._get_command = functools.cache(typer.main.get_command)
gc.set_threshold(200_000)

ROOT = Path(__file__).parents[1]
RELEASED = ROOT / "tests/released"
SLOW_FIXTURES = {"browser", "tiny_bert", "translators", "shared"}


def pytest_itemcollected(item):
    if SLOW_FIXTURES.intersection(item.fixturenames):
        item.add_marker("slow")


@pytest.fixture(scope="session", autouse=True)
def _without_forks():
    """Whether a process may fork depends on whether an earlier test has loaded torch. Commands of their own do fork."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(workers, "can_fork", lambda: False)
        yield


@pytest.fixture(scope="session")
def _prepared(tmp_path_factory):
    """Dictionaries take seconds to prepare, so all tests and their processes share them."""
    base = tmp_path_factory.getbasetemp()
    (folder := (base.parent if base.name.startswith("popen-") else base) / "prepared").mkdir(exist_ok=True)
    return folder


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, tmp_path_factory, monkeypatch, _prepared):
    (cache := tmp_path_factory.mktemp("cache")).joinpath("prepared").symlink_to(_prepared)
    monkeypatch.setenv("DIALEX_CACHE", str(cache))
    monkeypatch.delenv("DIALEX_CONTACT", raising=False)  # Without a contact, no test can reach Wikimedia.
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def shared():
    if not DATA.is_dir():
        pytest.skip("needs the public test data in ../shared")
    return DATA


class Cli:
    def __call__(self, *arguments):
        result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result

    def json(self, *arguments):
        return json.loads(self(*arguments, "--json").stdout)

    def error(self, *arguments):
        result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == 1, result.output
        return result.stderr


@pytest.fixture
def cli():
    return Cli()


def read_tsv(path):
    with open(path, encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, dialect="excel-tab"))


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def write_table(path, rows):
    with open(path, "w", encoding="utf-8", newline="") as file:
        csv.writer(file, "excel-tab").writerows(rows)
    return path


@pytest.fixture(scope="session")
def _sample_workspace(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample") / "bar-de"
    dialex.mine("bar", "de", dumps=sample_dumps(), workspace=folder, method="spelling")
    dialex.align(folder, method="spelling")
    return folder


@pytest.fixture
def workspace(_sample_workspace, tmp_path):
    """The sample, mined and aligned, as the only workspace in the current folder."""
    return shutil.copytree(_sample_workspace, tmp_path / "bar-de")


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    """A random eight-layer BERT that spells words out letter by letter."""
    import torch
    from transformers import BertConfig, BertForMaskedLM, BertTokenizer

    letters = string.ascii_letters + string.digits + string.punctuation + "äöüÄÖÜß"
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{letter}" for letter in letters)]
    folder = tmp_path_factory.mktemp("tiny-bert")
    BertTokenizer({piece: n for n, piece in enumerate(pieces)}, do_lower_case=False).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2, "num_hidden_layers": 8}
    BertForMaskedLM(BertConfig(vocab_size=len(pieces), **sizes)).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def tiny_labse(tiny_bert, tmp_path_factory):
    """LaBSE's stack of modules on the tiny BERT: CLS pooling, a dense layer with tanh, and normalisation."""
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer import modules

    stack = [modules.Transformer(tiny_bert), modules.Pooling(32, "cls"), modules.Dense(32, 32), modules.Normalize()]
    folder = tmp_path_factory.mktemp("tiny-stack")
    SentenceTransformer(modules=stack).save(str(folder))
    return str(folder)


@pytest.fixture(scope="session")
def translators(tmp_path_factory):
    """Folders by family."""
    return tiny_translators(tmp_path_factory.mktemp("translators"))


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        pytest.skip("needs Chromium on PATH, or its path in CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    """An offline page that fails the test on any script error or outside request."""
    context = browser.new_context(offline=True)
    opened, problems = context.new_page(), []
    opened.on("pageerror", problems.append)
    opened.on(
        "request", lambda request: request.url.startswith(("file:", "data:", "blob:")) or problems.append(request)
    )
    opened.set_default_timeout(20_000)
    yield opened
    context.close()
    assert not problems
