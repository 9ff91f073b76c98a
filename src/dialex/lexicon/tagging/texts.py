"""`tag`: parts of speech and standard lemmas for dialect text."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from dialex.errors import InputError, warn
from dialex.formats.arguments import public
from dialex.formats.reading.lines import read_as, unpacked_name
from dialex.formats.reading.recognising import CONLLU
from dialex.formats.tables.in_memory import File, as_text_paths
from dialex.formats.tables.rows import is_workbook
from dialex.formats.texts import conllu
from dialex.formats.texts.running_text import SUBTITLES
from dialex.formats.texts.text_tables import read_text_table, text_table_of
from dialex.formats.writing.endings import check_ending
from dialex.formats.writing.files import as_text
from dialex.lexicon.sourcing.texts import sentences_in
from dialex.progress import Progress, silent, tracked
from dialex.results import Result
from dialex.tagging.taggers import BUILT_IN, NONE, Lemmatiser, setting_for, tagger_of
from dialex.tagging.tags import Tagger
from dialex.text.normal import word_key
from dialex.text.standard import standard_of
from dialex.text.tokens import tokenize
from dialex.workspace.folder import Where, Workspace
from dialex.workspace.outputs import check_output, write_output
from dialex.workspace.records import frame_of_rows

if TYPE_CHECKING:
    import pandas as pd

LEMMA, UNSURE = "StandardLemma", "LemmaUnsure"
_SURE = 0.5


@dataclass(frozen=True)
class Tagged(Result):
    conllu: str
    words: list[dict[str, object]]
    """Each with its `sentence` from 1, `id`, `form`, `upos`, `standard_lemma` and `is_unsure`."""

    @property
    def table(self) -> "pd.DataFrame":
        return frame_of_rows(self.words)


class _Given(NamedTuple):
    tokens: list[str]
    sentence: conllu.Sentence | str


def _given(path: Path, workspace: Workspace) -> Iterator[_Given]:
    languages, code = (workspace.dialect, workspace.standard), workspace.dialect.code
    if is_workbook(path):
        table = read_text_table(path, code)
    else:
        form, lines = read_as(path, CONLLU, *SUBTITLES)
        if form == CONLLU or unpacked_name(path).suffix.lower() in conllu.ENDINGS:
            return (_Given([row[conllu.FORM] for row in one.words], one) for one in conllu.read_conllu(lines, path))
        table = text_table_of(form, lines, path, code)
    texts = chain.from_iterable(sentences_in(table, path, *languages))
    return (_Given(tokens, text) for text in texts if (tokens := tokenize(text, *languages)))


def _tagger(workspace: Workspace, given: str | Path | None) -> Tagger:
    stored = workspace.step("align")["settings"].get("tagger", BUILT_IN)
    setting = setting_for(given) if given else BUILT_IN if stored == NONE else stored
    if tagger := tagger_of(workspace.standard, setting):
        return tagger
    warn(f"dialex has no tagger for {workspace.standard.name}, so UPOS stays empty. Name one with --tagger.")
    return Lemmatiser(workspace.standard)


@public
def tag(
    text: File,
    workspace: Where = None,
    *,
    tagger: str | Path | None = None,
    output: str | Path | None = None,
    encoding: str | None = None,
    progress: Progress = silent,
) -> Tagged:
    """`text` is dialect text or CoNLL-U. Its words are read as standard ones, and those are tagged in context."""
    from dialex.lexicon.tagging.readings import chance_of, in_context, readings_in, token_of

    found, paths = Workspace.find(workspace), as_text_paths(text)
    chosen, standard = _tagger(found, tagger), standard_of(found.standard)
    if output is not None:
        check_ending(Path(output), [".conllu"])
        check_output(Path(output), paths, found)
    given = [one for path in paths for one in _given(path, found)]
    if not any(one.tokens for one in given):
        raise InputError(f"{', '.join(map(str, paths)) or '`text`'} holds no words. It needs sentences, or CoNLL-U.")
    chances, splits = readings_in([one.tokens for one in given], found, progress)
    token = cache(partial(token_of, chances=chances, standard=standard))
    sentences, words = list[conllu.Sentence](), list[dict[str, object]]()
    for number, (tokens, sentence) in enumerate(tracked(given, "Tagging", len(given), progress), 1):
        parts = list(map(splits.apart, tokens))
        tags = iter(chosen.tagged([list(in_context(list(map(token, chain(*parts))), standard))])[0] if tokens else ())
        if isinstance(sentence, str):
            sentence = conllu.sentence_of(number, sentence, list(zip(tokens, parts, strict=True)))
            parts = [[part] for part in chain(*parts)]
        sentences.append(sentence)
        for row, own in zip(sentence.words, parts, strict=True):
            # A word that the file has not cut from its clitics counts as its stem.
            stem, (lemma, pos, *_) = max(((part, next(tags)) for part in own), key=lambda one: len(one[0]))
            is_unsure = bool(lemma) and chance_of(lemma, token(stem), standard) < _SURE
            if pos == "PROPN" and (is_unsure or not lemma):
                lemma, is_unsure = stem, word_key(lemma) != word_key(stem)
            row[conllu.UPOS] = pos or row[conllu.UPOS]
            row[conllu.MISC] = conllu.with_attributes(row[conllu.MISC], {LEMMA: lemma, UNSURE: "Yes" * is_unsure})
            place = {"sentence": number, "id": int(row[0]), "form": row[conllu.FORM]}
            words.append(place | {"upos": pos, "standard_lemma": lemma, "is_unsure": is_unsure})
    result = Tagged("".join(map(str, sentences)), words)
    if output is not None:
        write_output(Path(output), as_text(result.conllu), paths, found)
    return result
