"""Write files whole or not at all, and describe them for the manifest."""

import hashlib
import json
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, TypeAlias

from dialex.errors import InputError
from dialex.formats.reading import encoding_of
from dialex.formats.tables import write_tsv

TEMPORARY = ".dialex-"
_LARGEST_HASHED = 2**28

Writer: TypeAlias = Callable[[IO[str]], object]


def tsv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Writer:
    return lambda file: write_tsv(file, header, rows)


def as_json(content: object) -> Writer:
    return lambda file: file.write(json.dumps(content, ensure_ascii=False, indent=1) + "\n")


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def describe_file(path: Path) -> dict[str, Any]:
    """For the manifest. A big dump is known by its dated name and size: hashing it would cost more than reading it."""
    size = path.stat().st_size
    described = {"file": path.name, "bytes": size, "sha256": checksum(path) if size <= _LARGEST_HASHED else None}
    return described | ({"encoding": encoding} if (encoding := encoding_of(path)) else {})


@contextmanager
def replacing(*paths: Path, is_finished_later: bool = False) -> Iterator[list[Path]]:
    """Temporary names to write to. They replace `paths`, in order, only once all are written.

    With `is_finished_later`, the temporary files stay if the renames break off midway.
    """
    temporary, renamed = [path.with_name(f"{TEMPORARY}{os.getpid()}.{path.name}") for path in paths], 0
    try:
        for path in paths:
            path.parent.mkdir(parents=True, exist_ok=True)
        yield temporary
        for written, path in zip(temporary, paths, strict=True):
            written.replace(path)
            renamed += 1
    except OSError as error:
        raise unwritable(paths[renamed] if error.filename2 else paths[0].parent, error) from error
    finally:
        for written in () if renamed and is_finished_later else temporary:
            if written.exists():
                written.unlink()


def unwritable(path: Path, error: OSError) -> InputError:
    return InputError(
        f"Can't write to {path}: {error.strerror}. Check the path and the free space, and that no program has it open."
    )


def write_text(path: Path, writer: Writer) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer(file)
