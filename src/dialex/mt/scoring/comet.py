"""COMET, in an environment of its own: unbabel-comet needs versions of transformers and NumPy that dialex can't use."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from statistics import fmean

import numpy as np

from dialex.cache import cache_folder
from dialex.errors import ModelError, warn
from dialex.formats.datasets.segments import Dataset
from dialex.mt.scoring.metrics import Array, Metric, Triple, for_mean
from dialex.mt.systems.cache import Job, answers, content_of, forget
from dialex.mt.systems.programs import output_lines
from dialex.progress import Progress, silent
from dialex.text.codes import name_of, tag_of, typed_tag

COMET = "Unbabel/wmt22-comet-da"
_VERSION = "2.2.7"
_SEGMENTS_A_CALL = 2000  # Each call loads the model again.
_COVERED = (  # What XLM-R, the encoder under COMET's models, was trained on.
    "af am ar as az be bg bn br bs ca cs cy da de el en eo es et eu fa fi fr fy ga gd gl gu ha he hi hr hu hy id is it "
    "ja jv ka kk km kn ko ku ky la lo lt lv mg mk ml mn mr ms my nb ne nl no om or pa pl ps pt ro ru sa sd si sk sl so "
    "sq sr su sv sw ta te th tl tr ug uk ur uz vi xh yi zh"
)


def warn_of_uncovered(dataset: Dataset, to: str, with_source: bool) -> None:
    covered, target = set(map(tag_of, _COVERED.split())), typed_tag(to)
    lacking = [name_of(to)] if target not in covered else ["the dialect"] * dataset.into_dialect
    if with_source:
        standards = sorted({variety.language for variety in dataset.varieties} - covered - {""})
        lacking += map(name_of, standards) if dataset.into_dialect else ["the dialect (--with-source)"]
    if lacking:
        warn(f"COMET's encoder does not cover {' or '.join(lacking)}, so its scores are unreliable. Report chrF too.")


def _python_in(folder: Path) -> Path:
    return folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def comet_python() -> Path | None:
    """The interpreter that has the package, if there is one."""
    if named := os.environ.get("DIALEX_COMET_PYTHON"):
        return Path(named)
    folder = cache_folder() / f"comet-{_VERSION}"
    return _python_in(folder) if (folder / "complete").exists() and _python_in(folder).exists() else None


def setup_comet(python: str | None = None, progress: Progress = silent) -> Path:
    """Make the environment in the cache folder, from `python` or else this interpreter, unless it is there."""
    if found := comet_python():
        return found
    if python is None and sys.version_info >= (3, 13):
        raise ModelError("COMET needs Python 3.12 or older. Name one, as in `dialex setup-comet --python python3.12`.")
    folder = cache_folder() / f"comet-{_VERSION}"
    shutil.rmtree(folder, ignore_errors=True)
    # The package imports pkg_resources, which setuptools 82 drops, and pins a protobuf that new sentencepieces refuse.
    packages = [f"unbabel-comet=={_VERSION}", "setuptools<82", "sentencepiece<0.2.2"]
    packages.append(f"torch=={version('torch').partition('+')[0]}")
    steps = {
        "Making COMET's environment": [python or sys.executable, "-m", "venv", str(folder)],
        "Installing COMET, which takes some minutes": [str(_python_in(folder)), "-m", "pip", "install", *packages],
    }
    for step, command in steps.items():
        progress(step, 0, None)
        output_lines(command, [], None, f"`{subprocess.list2cmdline(command)}`")
    (folder / "complete").touch()
    return _python_in(folder)


class Comet(Metric):
    """Scores are the package's times 100."""

    name = "comet"

    def __init__(self, model: str, with_source: bool, fresh: bool, progress: Progress) -> None:
        if not (python := comet_python()):
            raise ModelError("COMET runs in an environment of its own. Make it once with `dialex setup-comet`.")
        self._model, self._with_source, self._progress = model, with_source, progress
        local = Path(model).absolute()
        files = [path for path in (local, *local.rglob("*.ckpt"), local / "hparams.yaml") if path.is_file()]
        self._command = [str(python), "-I", str(Path(__file__).with_name("comet_worker.py")), model]
        self._job = Job(["comet", str(python), content_of(files) if files else model], self._run, _SEGMENTS_A_CALL)
        if fresh:
            forget(self._job)
        progress(f"Checking {model} (downloaded on first use)", 0, None)
        self.statistics([Triple("a", "a", "a")])  # Fail now, and not after hours of translating.

    def _run(self, lines: list[str]) -> list[str]:
        scores = output_lines(self._command, lines, None, "COMET")
        if len(scores) != len(lines):
            raise ModelError(f"COMET gave {len(scores)} scores for {len(lines)} sentences. Check DIALEX_COMET_PYTHON.")
        return scores

    def statistics(self, triples: Sequence[Triple]) -> Array:
        """With several references, the mean of the scores against each."""
        lines = [
            [
                json.dumps({"src": t.source if self._with_source else "", "mt": t.translation, "ref": reference})
                for reference in (t.reference, *t.others)
                if t.translation and reference
            ]
            for t in triples
        ]
        scores, _ = answers(self._job, chain.from_iterable(lines), "Scoring with COMET", self._progress)
        return for_mean(np.array([100 * fmean(float(scores[line]) for line in own) if own else 0.0 for own in lines]))

    def signature(self, references: int) -> str:
        source = f"source:{'dialect' if self._with_source else 'blank'}" + "|refs:mean" * (references != 1)
        return f"model:{self._model}|{source}|scale:100|version:{_VERSION}"
