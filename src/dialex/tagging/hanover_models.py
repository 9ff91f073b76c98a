"""What differs between HanTa's models: their tags, and where their lemmas and tags need mending."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from dialex.tagging.genders import german_gender

# As parts of speech and features of Universal Dependencies. The first pattern that matches holds. `ByEnding` is for
# what a tag leaves open.
_GERMAN = r"""
    \$.* PUNCT | ADJ.* ADJ | APPRART ADP PronType=Art AdpType=Prep | AP.* ADP | PTKVZ ADP PartType=Vbp
    ART DET | P[ID]AT DET | PPOSAT DET | PRELAT DET | PWAT DET | CARD NUM | FM X | XY X | ITJ INTJ
    PTKANT INTJ | KON CCONJ | KOKOM ADP | KOU. SCONJ | TRUNC NOUN
    NE PROPN Gender=ByEnding | NN NOUN Gender=ByEnding Number=ByEnding | NNI NOUN Gender=Neut | NN. NOUN
    PTKA ADV | PTK.* PART | ADV ADV | PROAV ADV | PWAV ADV | PRF PRON Reflex=Yes | P.* PRON
    V[AM]\(FIN\) AUX VerbForm=Fin | V[AM]\(PP\) AUX VerbForm=Part | VA\(IMP\) AUX Mood=Imp
    V[AM].* AUX VerbForm=Inf
    VV\(FIN\) VERB VerbForm=Fin | VV\(PP\) VERB VerbForm=Part | VV\(IMP\) VERB Mood=Imp | VV.* VERB VerbForm=Inf
"""
_DUTCH = r"""
    LET.* PUNCT | ADJ.*comp.* ADJ Degree=Cmp | ADJ.*sup.* ADJ Degree=Sup | ADJ.* ADJ | BW.* ADV | LID.* DET
    N\(eigen.* PROPN | SPEC\(deeleigen.* PROPN | N.*dim.* NOUN Degree=Dim | N.*mv.* NOUN Number=Plur
    N.*onz.* NOUN Gender=Neut | N.*zijd.* NOUN Gender=Com | N.* NOUN | SPEC\(symb.* SYM | TSW.* INTJ
    TW\(rang.* ADJ | TW.* NUM | VG\(neven.* CCONJ | VG.* SCONJ
    VZ\(fin.* ADP PartType=Vbp | VZ.* ADP
    VNW.*adv-pron.* ADV | VNW.*prenom.* DET | VNW.* PRON
    WW\(inf.* VERB VerbForm=Inf | WW\(od.* VERB VerbForm=Part Tense=Pres | WW\(vd.* VERB VerbForm=Part
    WW.*verl.* VERB VerbForm=Fin Tense=Past | WW.* VERB VerbForm=Fin
"""
_ENGLISH = r"""
    PU. PUNCT | AJC ADJ Degree=Cmp | AJS ADJ Degree=Sup | AJ0 ADJ | ORD ADJ | AT0 DET | DT. DET | DPS PRON
    AVP ADP | AV. ADV | CJC CCONJ | CJ. SCONJ | CRD NUM | EX0 PRON | PN. PRON | ITJ INTJ | NP0 PROPN
    NN2 NOUN Number=Plur | NN.? NOUN | POS PART | TO0 PART | XX0 PART | PR. ADP | IN ADP
    VV[BI] VERB VerbForm=Inf | VVD VERB VerbForm=Fin Tense=Past | VVZ VERB VerbForm=Fin
    VVG VERB VerbForm=Part Tense=Pres | VVN VERB VerbForm=Part
    V.D AUX VerbForm=Fin Tense=Past | V.G AUX VerbForm=Part Tense=Pres | V.N AUX VerbForm=Part | V.. AUX
"""


class Stems(NamedTuple):
    """A model may give only the stem of a word that always takes an ending."""

    ending: str
    """Of the lemma, as in `jeder`."""
    of_adjectives: str
    """As in `erste`."""
    ends: tuple[str, ...]
    """Of such adjectives' stems."""


class Clauses(NamedTuple):
    """Those that end in a finite verb. Each tag is given by its end, and one of `after_verb` by its start."""

    opening: tuple[str, ...] = ()
    closing: tuple[str, ...] = ()
    after_verb: tuple[str, ...] = ()
    finite: Mapping[str, str] = {}
    """By the tag of the infinitive."""


class Model(NamedTuple):
    file: str
    tags: str
    gender: Callable[[str], str] | None = None
    """Of a lemma, where the tags have none."""
    genitive: str = "s"
    """The ending of a name's, and of a noun that is no plural though it is inflected."""
    plurals: tuple[str, ...] = ()
    """Endings of nouns that the model may take for lemmas, as `Kleider`."""
    stems: Stems | None = None
    clauses: Clauses = Clauses()

    def universal(self, tag: str) -> tuple[str, tuple[str, ...]]:
        rows = (row.split() for row in re.split(r"\||\n", self.tags.strip()))
        return next(((pos, tuple(rest)) for pattern, pos, *rest in rows if re.fullmatch(pattern, tag)), ("X", ()))


MODELS = {
    "de": Model(
        "morphmodel_ger.pgz",
        _GERMAN,
        german_gender,
        plurals=("er",),
        stems=Stems("er", "e", ("t", "er")),
        clauses=Clauses(
            opening=("KOUS", "PRELS"),
            closing=("(FIN)", "PTKZU", "$,", "$."),
            after_verb=("$", "KON"),
            finite={"VV(INF)": "VV(FIN)", "VA(INF)": "VA(FIN)", "VM(INF)": "VM(FIN)"},
        ),
    ),
    "nl": Model("morphmodel_dutch.pgz", _DUTCH),
    "en": Model("morphmodel_en.pgz", _ENGLISH),
}
