"""Keep a built model in its workspace, for as long as all that it was built from stays the same."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile
from zlib import crc32

import numpy as np

from dialex.cache import code_version
from dialex.errors import InputError, warn
from dialex.formats.reading.lines import read_bytes, read_text
from dialex.formats.tables.rows import is_workbook
from dialex.formats.writing.files import write_whole
from dialex.normalizing.choosing import Weights
from dialex.normalizing.context import Company
from dialex.normalizing.learning import Aim, built_from, workspace_lesson
from dialex.normalizing.model import Model
from dialex.normalizing.normalizer import Built, Known
from dialex.normalizing.speller import Speller
from dialex.normalizing.vocabulary import Vocabulary
from dialex.progress import Progress
from dialex.workspace.folder import Workspace
from dialex.workspace.names import ALIGNMENTS, FREQUENCIES, LEXICON, NORMALIZERS, REJECTED, TEXT_WORDS, TOKENS


def _origin(workspace: Workspace, vocabulary: Sequence[Path], aim: Aim) -> str:
    names = workspace.step("align")["bitext"], TOKENS, ALIGNMENTS, LEXICON, REJECTED, TEXT_WORDS, *FREQUENCIES.values()
    given = [
        crc32(read_bytes(path) if is_workbook(path) else read_text(path).encode(errors="surrogatepass"))
        for path in vocabulary
    ]
    return repr((aim, workspace.codes, list(map(workspace.checksum, names)), given, code_version()))


def _write(path: Path, built: Built, origin: str) -> None:
    """Arrays and JSON, and no pickle: a workspace may come from anyone."""
    model = built.model
    rest = json.dumps([model.levels, model.joined, model.uses, *built[2:]], ensure_ascii=False)
    arrays = *model.speller, *model.own, *model.company, *built.weights
    encoded = np.frombuffer(rest.encode(errors="surrogatepass"), np.uint8)
    write_whole(path, lambda file: np.savez(file.buffer, *arrays, origin=origin, rest=encoded))


def _read(path: Path, origin: str) -> Built | None:
    with suppress(OSError, ValueError, KeyError, EOFError, BadZipFile), np.load(path) as stored:
        if str(stored["origin"]) == origin:
            arrays = [stored[f"arr_{number}"] for number in range(10)]
            levels, joined, uses, entries, barred, *rest = json.loads(stored["rest"].tobytes())
            model = Model(levels, joined, uses, Speller(*arrays[:4]), Vocabulary(*arrays[4:6]), Company(*arrays[6:8]))
            known = {word: {key: Known(*e) for key, e in readings.items()} for word, readings in entries.items()}
            return Built(model, Weights(*arrays[8:]), known, list(map(tuple, barred)), *rest)
    return None


def kept_in(workspace: Workspace, vocabulary: Sequence[Path], aim: Aim, progress: Progress) -> Built:
    name = "reverse" if aim.reverse else "forward"
    name += f"-{crc32(aim.variety.encode()):08x}" * bool(aim.variety) + "-vocabulary" * bool(vocabulary)
    path, origin = workspace.path / NORMALIZERS / f"{name}.npz", _origin(workspace, vocabulary, aim)
    if built := _read(path, origin):
        return built
    built = built_from(workspace_lesson(workspace, vocabulary, aim), progress)
    try:
        _write(path, built, origin)
    except InputError as error:
        warn(f"The model is not kept, so the next run builds it again. {error}")
    return built
