"""Which tagger a standard language has."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from dialex.tagging.hanover import Hanover
from dialex.tagging.hanover_models import MODELS
from dialex.tagging.russian import Russian
from dialex.tagging.spacy_pipelines import Pipeline
from dialex.tagging.tags import Tag, Tagger, Token
from dialex.text.languages import Language
from dialex.text.standard import standard_of

BUILT_IN, NONE = "built-in", "none"
"""As the setting `tagger` has them. Any other value names a spaCy pipeline."""


class Lemmatiser:
    """For a language with no tagger."""

    name = "simplemma"

    def __init__(self, language: Language) -> None:
        self._lemma = standard_of(language).lemma

    def tagged(self, sentences: Sequence[Sequence[Token]]) -> list[list[Tag]]:
        read = ([token.likeliest * token.is_read for token in tokens] for tokens in sentences)
        return [[Tag(self._lemma(word) or word, "") for word in words] for words in read]


def setting_for(tagger: str | Path | bool) -> str:
    if isinstance(tagger, bool):
        return BUILT_IN if tagger else NONE
    return str(Path(tagger).resolve() if Path(tagger).is_dir() else tagger)


@cache
def tagger_of(language: Language, setting: str) -> Tagger | None:
    if setting != BUILT_IN:
        return None if setting == NONE else Pipeline(setting, language)
    return Hanover(language) if language.tag in MODELS else Russian() if language.tag == "ru" else None
