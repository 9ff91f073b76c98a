"""A spaCy pipeline that the user names."""

from collections.abc import Sequence
from typing import Any

from dialex.errors import InputError
from dialex.tagging.tags import GENDER_OF_FEATURE, Tag, Token, label_of
from dialex.text.languages import UNKNOWN, Language
from dialex.text.standard import standard_of


class Pipeline:
    def __init__(self, name: str, language: Language) -> None:
        try:
            import spacy
        except ImportError as error:
            raise InputError("--tagger needs spaCy. In dialex's folder, run: pip install '.[spacy]'") from error
        try:
            self._pipeline: Any = spacy.load(name, exclude=["parser", "ner", "senter"])
        except (OSError, ValueError, ImportError) as error:
            raise InputError(
                f"spaCy can't load the tagger {name}. Name the folder of a pipeline, or install one with "
                "`python -m spacy download`."
            ) from error
        own = self._pipeline.lang
        if language.code != UNKNOWN and own not in (
            "xx",
            language.tag.partition("-")[0],
            language.tag.replace("no", "nb"),
        ):
            raise InputError(f"The tagger {name} is for the language {own}, but the standard is {language.name}.")
        self._standard = standard_of(language)
        self.name = "spaCy {lang}_{name} {version}".format_map(self._pipeline.meta)

    def _tag(self, token: Any) -> Tag:
        """Some pipelines give no lemmas."""
        lemma = token.lemma_ if any(map(str.isalnum, token.lemma_)) else self._standard.lemma(token.text) or token.text
        features = str(token.morph).split("|")
        gender = next(filter(None, map(GENDER_OF_FEATURE.get, features)), "") * (token.pos_ == "NOUN")
        tag = Tag(lemma, token.pos_ if token.pos_ not in ("", "SPACE") else "X", gender)
        return tag._replace(label=label_of(token.text, tag, features))

    def tagged(self, sentences: Sequence[Sequence[Token]]) -> list[list[Tag]]:
        from spacy.tokens import Doc

        texts = (Doc(self._pipeline.vocab, [token.likeliest for token in tokens]) for tokens in sentences)
        return [list(map(self._tag, text)) for text in self._pipeline.pipe(texts)]
