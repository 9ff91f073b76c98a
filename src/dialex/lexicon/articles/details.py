"""What word lists say of an article's entries."""

from collections.abc import Sequence

from dialex.workspace.records import DETAILS, Entry

GRAMMAR = ("pos", "gender")


def details_of(entries: Sequence[Entry]) -> dict[str, str]:
    """Those of `DETAILS` that any has. Spellings of a word mostly repeat them, and each text stands once."""
    said = {name: dict.fromkeys(filter(None, (getattr(entry, name) for entry in entries))) for name in DETAILS}
    return {name: "; ".join(texts) for name, texts in said.items() if texts}


def detail_line(entries: Sequence[Entry]) -> str:
    """As in `noun, f: a place of worship (dated)`."""
    said = details_of(entries)
    grammar = ", ".join(said[name] for name in GRAMMAR if name in said)
    line = ": ".join(filter(None, [grammar, said.get("definition")]))
    return f"{line} ({said['note']})" if line and "note" in said else line or said.get("note", "")
