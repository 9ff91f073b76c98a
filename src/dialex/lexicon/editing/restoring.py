"""Entries that a person has accepted or edited, and that a later alignment no longer proposes."""

from collections.abc import Callable, Sequence

from dialex.lexicon.articles.ids import stored_places
from dialex.lexicon.editing.corrections import OF_ARTICLES, Correction
from dialex.lexicon.querying.untranslated import text_words
from dialex.workspace.folder import Workspace
from dialex.workspace.records import LISTED, Entry

_WORK = frozenset({"accept", *OF_ARTICLES}) - {"hide", "show"}


def restored(
    workspace: Workspace,
    lines: Sequence[Correction],
    proposed: Sequence[Entry],
    make: Callable[[str, str], Entry],
) -> list[Entry]:
    """They rest on that person now. One whose word has left the texts, as with its source, waits until that is back."""
    named = {line.key: line for line in lines if line.action in _WORK}
    known = {entry.key for entry in proposed} if named else set()
    known |= {line.result for line in lines if line.action in ("add", "replace")}
    earlier = stored_places(workspace) if named.keys() - known else {}
    lost = [make(line.dialect, line.standard) for key, line in named.items() if key in earlier and key not in known]
    in_text = text_words(workspace) if lost else {}
    return [entry._replace(evidence=LISTED) for entry in lost if entry.frequency or entry.key[0] in in_text]
