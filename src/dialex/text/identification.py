"""Which language a text is in, through py3langid. It knows most standards and few dialects."""

from collections import Counter
from collections.abc import Sequence, Set
from functools import cache
from typing import Any

from dialex.cache import prepared
from dialex.errors import InputError
from dialex.text.languages import Language

_LABELS = {"nb": "no", "fil": "tl", "be-tarask": "be", "en-simple": "en", "sh": "sr"}
_NO_LANGUAGE = "zxx"
_CLEAR_LEAD = 0.8  # Log-likelihood a byte. Related languages lie closer together than this.
_SHORTEST = 30  # Characters.


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    try:
        return prepared("identifier", None, lambda: LanguageIdentifier.from_model_file(MODEL_FILE))
    except OSError as error:  # It unpacks its model into a scratch file.
        raise InputError(
            f"A scratch file failed ({error}). Check the free space, or set TMPDIR to a folder."
        ) from error


def label_of(language: Language) -> str:
    """The identifier's name for the language. Empty if it does not know it."""
    label = _LABELS.get(language.tag, language.tag)
    return label if label in _identifier().labels else ""


def votes(sentences: Sequence[str]) -> Counter[str]:
    return Counter(_identifier().classify(sentence)[0] for sentence in sentences if len(sentence) >= _SHORTEST / 2)


def lead(label: str, text: str) -> float:
    """How much better the language fits the text than any other does; negative if another fits better."""
    scores = dict(_identifier().rank(text))
    return float(scores.pop(label) - max(scores.values())) / max(len(text.encode()), 1)


def foreign_language(sentence: str, own: Set[str]) -> str:
    """The sentence's language, if that is clearly none of `own`; else empty."""
    if len(sentence) < _SHORTEST or (best := _identifier().classify(sentence))[0] in {*own, _NO_LANGUAGE}:
        return ""
    nearest = max(score for label, score in _identifier().rank(sentence) if label in own)
    return str(best[0]) if best[1] - nearest > _CLEAR_LEAD * len(sentence.encode()) else ""
