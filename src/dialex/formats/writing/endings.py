"""A file's ending promises a format, so nothing else is written under that name."""

from collections.abc import Sequence
from pathlib import Path

from dialex.errors import InputError

TABLES = (".tsv", ".csv", ".xlsx")
TEXTS = (
    *(".tsv", ".csv", ".json", ".jsonl", ".ndjson", ".yaml", ".yml", ".toml", ".conllu", ".srt", ".vtt"),
    *(".tex", ".latex", ".bib", ".md", ".markdown", ".rst", ".typ"),
    *(".html", ".htm", ".xml", ".tmx", ".tei", ".lift", ".xliff", ".xlf"),
)
_OTHERS = (
    *(".xlsx", ".xlsm", ".xls", ".ods", ".numbers", ".docx", ".doc", ".odt", ".rtf", ".pptx", ".epub", ".ipynb"),
    *(".pdf", ".ps", ".eps", ".svg", ".png", ".jpg", ".jpeg", ".gif", ".tif", ".tiff", ".webp"),
    *(".parquet", ".feather", ".arrow", ".pkl", ".pickle", ".npy", ".rds", ".sav", ".sqlite"),
    *(".gz", ".bz2", ".xz", ".zst", ".zip", ".tar", ".7z"),
)


def check_ending(path: Path, own: Sequence[str], remedy: str = "") -> None:
    """An ending that names no format, such as .txt or a language's code, is the user's to choose."""
    ending = path.suffix.lower()
    if ending not in own and (ending in (*TEXTS, *_OTHERS) or (ending == ".txt" and set(own) <= set(_OTHERS))):
        raise InputError(
            f"{path} would be no {ending} file. Give it another ending: {', '.join(own)}. {remedy}".strip()
        )
