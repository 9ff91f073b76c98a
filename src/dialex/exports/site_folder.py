"""The folder of a published dictionary. It may also hold a person's own files, and none of those is touched."""

import hashlib
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from dialex.errors import InputError
from dialex.exports.output import Output
from dialex.formats.writing import as_text, checksum

INDEX = "index.html"
DATA = "data-"
_LISTING = "dialex-files.json"
_OURS = re.compile(rf"index\.html|attribution\.txt|{DATA}[0-9a-f]+/[a-z]+-\d+\.js")


class SiteFolder:
    def __init__(self, path: Path) -> None:
        if path.is_file() or (not path.exists() and path.suffix.lower() in (".html", ".htm")):
            raise InputError(f"The format html writes a folder, and {path} names a file. Give -o a folder's name.")
        self._path, listing = path, path / _LISTING
        try:
            listed = json.loads(listing.read_bytes())["files"] if listing.exists() else {}
            self._unedited = {n for n, known in listed.items() if _OURS.fullmatch(n) and self._checksum(n) == known}
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError(f"{listing} is not as dialex wrote it ({error}). Give -o a new folder.") from error

    def _checksum(self, name: str) -> str | None:
        return checksum(self._path / name) if (self._path / name).is_file() else None

    def _remove(self, names: set[str]) -> None:
        for path in map(self._path.joinpath, names):
            with suppress(OSError):  # Nothing points to it any more, so what stays does no harm.
                path.unlink()
                path.parent.rmdir()

    def output(self, texts: Mapping[str, str], records: int, dropped: dict[str, int]) -> Output:
        """The files appear in the order of `texts`. What is left of the earlier edition goes once all are there."""
        sums = {name: hashlib.sha256(text.encode()).hexdigest() for name, text in texts.items()}
        for name in texts:
            if (self._path / name).exists() and name not in self._unedited and self._checksum(name) != sums[name]:
                raise InputError(
                    f"{self._path / name} would be overwritten, but dialex did not write it, or it was edited since. "
                    "Move it away, or give -o another folder."
                )
        texts = {**texts, _LISTING: json.dumps({"files": sums}, indent=1) + "\n"}
        files = {self._path / name: as_text(text) for name, text in texts.items()}
        ours = {self._path / name for name in (*self._unedited, _LISTING)}
        return Output(files, records, dropped, ours=ours, then=partial(self._remove, self._unedited - sums.keys()))
