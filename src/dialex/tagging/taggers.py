"""Which tagger a standard language has."""

from functools import cache
from pathlib import Path

from dialex.tagging.hanover import MODELS, Hanover
from dialex.tagging.russian import Russian
from dialex.tagging.spacy_pipelines import Pipeline
from dialex.tagging.tags import Tagger
from dialex.text.languages import Language

BUILT_IN, NONE = "built-in", "none"
"""As the setting `tagger` has them. Any other value names a spaCy pipeline."""


def setting_for(tagger: str | Path | bool) -> str:
    if isinstance(tagger, bool):
        return BUILT_IN if tagger else NONE
    return str(Path(tagger).resolve() if Path(tagger).is_dir() else tagger)


@cache
def tagger_of(language: Language, setting: str) -> Tagger | None:
    if setting != BUILT_IN:
        return None if setting == NONE else Pipeline(setting, language)
    return Hanover(language) if language.tag in MODELS else Russian() if language.tag == "ru" else None
