"""Where the public test data lies, how the benchmarks read it, and the fit that they share."""

import csv
import json
import os
import re
import sqlite3
import subprocess
import sys
import tempfile
import time
import zlib
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import psutil
from scipy.optimize import minimize
from scipy.special import expit

import dialex
from dialex.cache import cache_folder
from dialex.neural.encoders import Encoder, embed, load_encoder
from dialex.text.languages import language
from dialex.text.sentences import HOLE
from dialex.wiki.dump_files import Dump, Part
from dialex.wiki.dumps import all_pages
from dialex.wiki.wikitext import has_residue, to_prose
from dialex.workspace.folder import Workspace

SHARED = Path(os.environ.get("DIALEX_SHARED", Path(__file__).resolve().parents[2] / "shared"))
DATA = SHARED / "data"
DIALECTS = ("bar", "als")
REAL_TEXTS = ("bavarian", "alsatian", "arabic")
MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def gold_wiki(*arguments: object) -> str:
    """Run the tool that builds test wikis around the judged sentences, and scores a bitext against them."""
    command = [sys.executable, str(SHARED / "tools/gold_wiki.py"), *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


class Timed(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of all processes together, with what they share counted once where the system tells."""
    record: dict[str, Any]

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.megabytes:.0f} MB, {self.record.get('counts')}"


def timed(*arguments: object) -> Timed:
    """Run a whole dialex command."""
    command = [sys.executable, "-c", "from dialex.cli.app import main; main()", *map(str, arguments)]
    command += ["--json"] * ("--help" not in arguments)
    with tempfile.TemporaryFile() as output:
        start, peak = time.perf_counter(), 0
        process = psutil.Popen(command, stdout=output, stderr=subprocess.DEVNULL)
        while process.returncode is None:
            with suppress(psutil.Error):
                uses = [p.memory_full_info() for p in [process, *process.children(recursive=True)]]
                peak = max(peak, sum(getattr(use, "pss", use.rss) for use in uses))
            with suppress(psutil.TimeoutExpired):
                process.wait(1)
        seconds = time.perf_counter() - start
        output.seek(0)
        record = {} if "--help" in arguments else json.load(output)
    if process.returncode:
        raise RuntimeError(record)
    return Timed(seconds, peak / 1e6, record)


def gold_workspace(code: str, folder: Path) -> Workspace:
    """A gold wiki, mined and aligned by spelling."""
    gold_wiki("build", code, folder / code)
    mined = dialex.mine(code, "de", dumps=folder / code, workspace=folder / f"{code}-de", method="spelling")
    return dialex.align(mined.workspace, method="spelling").workspace


class Remembering:
    """An encoder whose vectors are kept in the cache folder, since LaBSE takes an hour over all the data sets."""

    def __init__(self, name: str, int8: bool | None = None) -> None:
        file = f"vectors-{Path(name).name}{'-full' * (int8 is False)}.sqlite"
        self.name, self.int8, self.store = name, int8, sqlite3.connect(cache_folder() / file, timeout=60)
        self.store.execute("CREATE TABLE IF NOT EXISTS v (t PRIMARY KEY, b)")

    @classmethod
    @cache
    def of(cls, name: str, int8: bool | None = None) -> "Remembering":
        return cls(name, int8)

    @cached_property
    def encoder(self) -> Encoder:
        return load_encoder(self.name, int8=self.int8)

    def _stored(self, sentence: str) -> tuple[bytes] | None:
        return self.store.execute("SELECT b FROM v WHERE t = ?", [sentence]).fetchone()

    def encode(self, sentences: list[str]) -> np.ndarray:
        if new := [sentence for sentence in sentences if not self._stored(sentence)]:
            rows = list(zip(new, map(np.ndarray.tobytes, embed(self.encoder, new)), strict=True))
            with self.store:
                self.store.executemany("INSERT OR REPLACE INTO v VALUES (?, ?)", rows)
        return np.stack([np.frombuffer(self._stored(sentence)[0], np.float32) for sentence in sentences])


class Judged(NamedTuple):
    dialect: str
    standard: str
    grade: int


def judged_sentences(code: str) -> list[Judged]:
    """The first judge's graded pairs, from Artemova and Plank (2023)."""
    with (DATA / f"judged/sentences/{code}/ann_1.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file))[1:]
    return [Judged(" ".join(d.split()), " ".join(s.split()), int(g[0])) for d, s, g, *_ in rows if g[:1].isdigit()]


def table(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, dialect="excel-tab"))


INFERRED_LABELS = {
    (row["text"], row["dialect"], row["standard"]): row["model_label"]
    for row in table(Path(__file__).parent / "labels/inferred.tsv")
}


def is_for_fitting(word: str) -> bool:
    """Labels of the other half of all dialect words only measure."""
    return not zlib.crc32(word.encode()) % 2


def bitext(name: str) -> tuple[list[tuple[str, str]], tuple[str, str]]:
    """The pairs and the language codes of people's translations (`nn_no`), or of the pairs graded 4-5 (`bar`)."""
    if name in DIALECTS:
        return [pair[:2] for pair in judged_sentences(name) if pair.grade >= 4], (name, "de")
    dialect, standard = name.split("_")
    rows = table(DATA / f"related/translations/{name}.tsv")
    return [(row["dialect"], row["standard"]) for row in rows], (dialect, standard)


def respelt(name: str, part: str) -> tuple[list[tuple[str, str]], tuple[str, str]]:
    """The same of transcribed speech and people's respelling of it. `part` is train or test."""
    blocks = re.split(r"\n\s*\n", (DATA / f"related/respelt/{name}.{part}.tsv").read_text("utf-8"))
    rows = ([(*line.split("\t"), "")[:2] for line in block.split("\n") if line.strip()] for block in blocks)
    sides = ([" ".join(" ".join(side).split()) for side in zip(*words, strict=True)] for words in rows if words)
    dialect, standard = name.split("_")
    return [(said, respelling) for said, respelling in sides], (dialect, standard)


def logistic_fit(
    x: np.ndarray, y: np.ndarray, penalty: float, offset: np.ndarray | float = 0.0, weight: np.ndarray | float = 1.0
) -> tuple[float, list[float]]:
    """Ridge logistic regression with no negative weights: a mismatch must never raise a score."""
    mean, spread = x.mean(0), x.std(0) + 1e-9
    z = (x - mean) / spread

    def loss(theta: np.ndarray) -> tuple[float, np.ndarray]:
        odds = z @ theta[1:] + theta[0] + offset
        error = weight * (expit(odds) - y)
        value = (weight * (np.logaddexp(0, odds) - y * odds)).sum() + penalty * theta[1:] @ theta[1:] / 2
        return value, np.r_[error.sum(), z.T @ error + penalty * theta[1:]]

    theta = minimize(loss, np.zeros(x.shape[1] + 1), jac=True, bounds=[(None, None)] + [(0, None)] * x.shape[1]).x
    slopes = theta[1:] / spread
    return round(float(theta[0] - slopes @ mean), 4), slopes.round(4).tolist()


def judged_words(code: str) -> list[tuple[str, str, bool]]:
    """The first judge's word pairs with a yes or a no, from the same study."""
    with (DATA / f"judged/words/{code}/ann_1.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file))[1:]
    return [(d, s, label.strip() == "yes") for d, s, label in rows if label.strip() in ("yes", "no")]


def alsatian_paragraphs() -> list[str]:
    """The prose of the Alemannic Wikipedia's Alsatian pages."""
    pages = all_pages(Dump("alswiki", "", (Part(DATA / "related/wikis/alswiki-alsatian.xml", None),)))
    proses = (to_prose(page.text, language("als")) for page in pages if not page.namespace and not page.redirect)
    paragraphs = (paragraph.text.replace(HOLE, "") for prose in proses for paragraph in prose.paragraphs)
    return [text for text in paragraphs if not has_residue(text)]


def real_text(name: str, folder: Path, infer: bool = True) -> Workspace:
    """Aligned by spelling. `bavarian` has no pairs, `alsatian` has Swiss German ones, and `arabic` is a mined wiki."""
    if name == "arabic":
        dialex.mine(
            "arz", "ar", pages=DATA / "related/wikis/arz_ar.large.jsonl.gz", workspace=folder, method="spelling"
        )
        return dialex.align(folder, method="spelling", infer=infer).workspace
    if name == "alsatian":
        inputs = {"bitext": bitext("als_de")[0], "dialect_text": alsatian_paragraphs(), "languages": ("als", "de")}
    else:
        inputs = {"dialect_text": DATA / "related/unpaired/bar_de.txt", "languages": ("bar", "de")}
    return dialex.align(folder, method="spelling", infer=infer, **inputs).workspace
