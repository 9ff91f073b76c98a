"""From format 1, which had one nameless source. Readers only see it in the new form; the first writer converts it."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from dialex.formats.writing import Writer, checksum
from dialex.text.languages import language
from dialex.workspace.manifest import FORMAT, Source, folder_for
from dialex.workspace.names import BITEXT, CANDIDATES, GIVEN, LEXICON, LEXICON_FILES, MINED_FILES, PAIRS


def _source(name: str, kind: str, record: dict[str, Any], in_bitext: bool) -> Source:
    return Source(
        name=name,
        kind=kind,
        licence="",
        citation="",
        folder=folder_for(name, kind, record.get("inputs", [])),
        place="",
        inputs=record.get("inputs", []),
        tokenised=record.get("tokenised", False),
        in_bitext=in_bitext,
    )


def _sources(manifest: dict[str, Any], folder: Path) -> Iterator[Source]:
    def stem(record: dict[str, Any]) -> str:
        return next((Path(known["file"]).stem for known in record.get("inputs", []) if "file" in known), "pairs")

    mined, aligned, name = manifest["steps"].get("mine"), manifest["steps"].get("align", {}), ""
    if mined:
        kind = mined["source"]
        name = {"dumps": language(manifest["dialect"]).database, "sample": kind}.get(kind) or stem(mined)
        yield _source(name, kind, mined, True) | {"mined": mined}
    for file in (GIVEN,) if mined else (BITEXT, GIVEN):
        if (folder / file).exists():
            record = aligned if aligned.get("bitext") == file else {}
            name = stem(record) if record and stem(record) != name else Path(file).stem
            yield _source(name, "given", record, file == BITEXT)


def in_new_form(manifest: dict[str, Any], folder: Path) -> dict[str, Any]:
    if manifest["format"] == FORMAT:
        return manifest
    return manifest | {"sources": list(_sources(manifest, folder)), "replaced": [], "written": {}}


def _copy_of(path: Path) -> Writer:
    def write(file: Any) -> None:
        with path.open("rb") as original:
            shutil.copyfileobj(original, file.buffer)

    return write


def conversion(manifest: dict[str, Any], folder: Path) -> tuple[dict[str, Any], dict[str, Writer]]:
    """The manifest of the present format, and the files to add."""
    files: dict[str, Writer] = {}
    for source in manifest["sources"]:
        own = {PAIRS: BITEXT if source["in_bitext"] else GIVEN}
        if "mined" in source:
            own = {PAIRS if name == CANDIDATES else name: name for name in MINED_FILES}
        files |= {f"{source['folder']}/{a}": _copy_of(folder / b) for a, b in own.items() if (folder / b).exists()}
    # Format 1 kept no checksums. The two tables that people edit stay unknown, so they are set aside when replaced.
    doubted = {LEXICON, BITEXT} if "mine" in manifest["steps"] else {LEXICON}
    names = {BITEXT, GIVEN, *MINED_FILES, *LEXICON_FILES, *(path.name for path in folder.glob("evaluation*"))} - doubted
    written = {name: checksum(folder / name) for name in sorted(names) if (folder / name).is_file()}
    return manifest | {"format": FORMAT, "written": written}, files
