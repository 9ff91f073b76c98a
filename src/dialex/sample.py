"""The bundled sample: twelve model-written Bavarian and German articles."""

from importlib.resources import files
from pathlib import Path

DIALECT, STANDARD = "bar", "de"


def sample_dumps() -> Path:
    return Path(str(files("dialex.data")))
