"""`dialex tag`."""

from pathlib import Path
from typing import Annotated

import dialex

from .options import Encoding, Tagger, WorkspaceFolder, argument, flag
from .output import Call


def tag(
    call: Call,
    text: Annotated[Path, argument("Dialect text, as for --dialect-text, or CoNLL-U.", "FILE")],
    tagger: Tagger = None,
    output: Annotated[Path | None, flag("--output -o FILE", "Default: stdout.")] = None,
    encoding: Encoding = None,
    workspace: WorkspaceFolder = None,
) -> None:
    """Give each word of a dialect text its part of speech and its standard lemma, as CoNLL-U."""
    tagged = dialex.tag(**call.flags, progress=call.progress)
    call.end_if_json({"words": tagged.words})
    call.stop_progress()
    print(f"Tagged {len(tagged.words):,} words, and wrote {output}\n" if output else tagged.conllu, end="")
