"""All that dialex knows of a pair of languages. A run starts from the shipped facts, learns the rest from its own text
and from any judgements, and saves it as `learnt.json`."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

from dialex.errors import WorkspaceError
from dialex.mining.calibration import Answers, Calibration
from dialex.mining.spelling.vocabulary import Vocabulary
from dialex.mining.table import Doubles, Table
from dialex.mining.vectors.centres import Centres
from dialex.mining.vectors.cosines import Encoding, Heaps
from dialex.mining.weights import Weights
from dialex.text.languages import Language
from dialex.workspace.folder import Workspace
from dialex.workspace.names import LEARNT

JUDGED_STANDARD = "de"
"""That of the judged wiki sentences, whose translations are literal."""

_UNKNOWN_OFFSET = 3.0  # Between those and free translations.
_NO_CENTRES = Centres()


@dataclass(frozen=True)
class LanguagePair:
    vocabulary: Vocabulary
    calibration: Calibration
    encoding: Encoding | None = None
    centres: Centres = _NO_CENTRES

    @classmethod
    def starting(cls, standard: Language, counts: tuple[Counter[str], Counter[str]] | None = None) -> "LanguagePair":
        """`counts` has the words of the two sides, if there is any text."""
        offset = 0.0 if standard.code == JUDGED_STANDARD else _UNKNOWN_OFFSET
        return cls(Vocabulary.starting(standard, counts or (Counter(), Counter())), Calibration(offset=offset))

    @property
    def is_calibrated(self) -> bool:
        """On the run's own text, or as shipped."""
        return self.calibration.is_fitted or bool(self.encoding) or self.vocabulary.standard.code == JUDGED_STANDARD

    def answers(self, table: Table, weights: Weights, context: Doubles | float = 0.0) -> Answers:
        spelling = self.calibration.answers(table, weights, context)
        return self.encoding.answers(table, spelling) if self.encoding else spelling

    def to_json(self) -> dict[str, Any]:
        cosine = self.encoding and asdict(self.encoding.heaps) | {
            "rival_cosines": self.encoding.rival_cosines,
            "mean_vectors": self.centres,
        }
        return self.vocabulary.to_json() | {"calibration": asdict(self.calibration), "cosine": cosine}

    @classmethod
    def stored_in(cls, workspace: Workspace | None, standard: Language, folder: str = ".") -> "LanguagePair":
        """The starting knowledge, where nothing was learnt. `folder` is a source's."""
        pair = cls.starting(standard)
        if not workspace or not workspace.has("mine"):
            return pair
        try:
            return pair._with(workspace.read_json(f"{folder}/{LEARNT}"))
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise WorkspaceError(
                f"{workspace.path / folder / LEARNT} is damaged ({error!r}). Run `dialex mine` again."
            ) from error

    def _with(self, stored: Mapping[str, Any]) -> "LanguagePair":
        if "calibration" not in stored:  # From an encoder alone, or from before the pair was learnt as a whole.
            words = ((word, other) for word, others in stored.get("translations", {}).items() for other in others)
            return replace(self, vocabulary=self.vocabulary.with_translations(words))
        cosine = _with_tuples(stored["cosine"] or {})
        rivals, centres = cosine.pop("rival_cosines", None), cosine.pop("mean_vectors", ())
        return LanguagePair(
            Vocabulary.from_json(stored, self.vocabulary.standard),
            Calibration(**_with_tuples(stored["calibration"])),
            Encoding(Heaps(**cosine), rivals) if cosine else None,
            Centres(*map(tuple, centres)),
        )


def _with_tuples(stored: Mapping[str, Any]) -> dict[str, Any]:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in stored.items()}
