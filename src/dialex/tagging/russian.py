"""pymorphy's analyses of Russian. It sees no context, and takes a word's commonest."""

from collections.abc import Sequence
from importlib.metadata import version

from dialex.tagging.tags import Tag, Token, in_case_of_word, label_of
from dialex.text.normal import remembered

_CLASSES = {
    "NOUN": "NOUN",
    **dict.fromkeys(["ADJF", "ADJS", "COMP"], "ADJ"),
    **dict.fromkeys(["VERB", "INFN", "PRTF", "PRTS", "GRND"], "VERB"),
    **dict.fromkeys(["NUMR", "NUMB", "ROMN"], "NUM"),
    **dict.fromkeys(["ADVB", "PRED"], "ADV"),
    **{"NPRO": "PRON", "PREP": "ADP", "CONJ": "CCONJ", "PRCL": "PART", "INTJ": "INTJ", "PNCT": "PUNCT"},
}
_NAMES = frozenset(["Name", "Surn", "Patr", "Geox", "Orgn", "Trad"])
_GENDERS = {"masc": "m", "femn": "f", "neut": "n"}
_FEATURES = {
    **dict.fromkeys(["PRTF", "PRTS"], "VerbForm=Part"),
    **{"VERB": "VerbForm=Fin", "INFN": "VerbForm=Inf", "impr": "Mood=Imp", "past": "Tense=Past", "pres": "Tense=Pres"},
    **{"COMP": "Degree=Cmp", "plur": "Number=Plur"},
}


class Russian:
    def __init__(self) -> None:
        from pymorphy3 import MorphAnalyzer

        self.name = f"pymorphy3 {version('pymorphy3')}"
        self._analyses, self._tag = MorphAnalyzer().parse, remembered(self._tag_of)

    def _tag_of(self, word: str) -> Tag:
        analyses = self._analyses(word)
        best = next((one for one in analyses if word[0].isupper() or _NAMES.isdisjoint(one.tag.grammemes)), analyses[0])
        said, lemma = sorted(best.tag.grammemes), best.normal_form
        pos = "DET" if "Apro" in said else next(filter(None, map(_CLASSES.get, said)), "X")
        if pos == "NOUN" and word[0].isupper() and not (best.is_known and _NAMES.isdisjoint(said)):
            # It would make up a nominative for a foreign name that has no cases.
            is_sure = best.is_known or word.lower().startswith(lemma)
            pos, lemma = "PROPN", in_case_of_word(lemma, word) if is_sure else word
        lemma = lemma if "ё" in word.lower() else lemma.replace("ё", "е")  # As the text has it.
        tag = Tag(word if pos == "X" else lemma, pos, _GENDERS.get(best.tag.gender, "") * (pos == "NOUN"))
        return tag._replace(label=label_of(word, tag, [_FEATURES.get(one, "") for one in said]))

    def tagged(self, sentences: Sequence[Sequence[Token]]) -> list[list[Tag]]:
        return [[self._tag(token.likeliest) for token in tokens] for tokens in sentences]
