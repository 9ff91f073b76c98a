"""HanTa's tags, as parts of speech and features of Universal Dependencies. The first pattern that matches holds."""

import re
from functools import cache

_TAG_SETS = {
    "de": r"""
        \$.* PUNCT | ADJ.* ADJ | APPRART ADP PronType=Art AdpType=Prep | AP.* ADP | PTKVZ ADP PartType=Vbp
        ART DET | P[ID]AT DET | PPOSAT DET | PRELAT DET | PWAT DET | CARD NUM | FM X | XY X | ITJ INTJ
        PTKANT INTJ | KON CCONJ | KOKOM ADP | KOU. SCONJ | NE PROPN | NN.? NOUN | TRUNC NOUN
        PTKA ADV | PTK.* PART | ADV ADV | PROAV ADV | PWAV ADV | P.* PRON
        V[AM]\(FIN\) AUX VerbForm=Fin | V[AM]\(PP\) AUX VerbForm=Part | VA\(IMP\) AUX Mood=Imp
        V[AM].* AUX VerbForm=Inf
        VV\(FIN\) VERB VerbForm=Fin | VV\(PP\) VERB VerbForm=Part | VV\(IMP\) VERB Mood=Imp | VV.* VERB VerbForm=Inf
    """,
    "nl": r"""
        LET.* PUNCT | ADJ.*comp.* ADJ Degree=Cmp | ADJ.*sup.* ADJ Degree=Sup | ADJ.* ADJ | BW.* ADV | LID.* DET
        N\(eigen.* PROPN | SPEC\(deeleigen.* PROPN | N.*dim.* NOUN Degree=Dim | N.*mv.* NOUN Number=Plur
        N.*onz.* NOUN Gender=Neut | N.*zijd.* NOUN Gender=Com | N.* NOUN | SPEC\(symb.* SYM | TSW.* INTJ
        TW\(rang.* ADJ | TW.* NUM | VG\(neven.* CCONJ | VG.* SCONJ
        VZ\(fin.* ADP PartType=Vbp | VZ.* ADP
        VNW.*adv-pron.* ADV | VNW.*prenom.* DET | VNW.* PRON
        WW\(inf.* VERB VerbForm=Inf | WW\(od.* VERB VerbForm=Part Tense=Pres | WW\(vd.* VERB VerbForm=Part
        WW.*verl.* VERB VerbForm=Fin Tense=Past | WW.* VERB VerbForm=Fin
    """,
    "en": r"""
        PU. PUNCT | AJC ADJ Degree=Cmp | AJS ADJ Degree=Sup | AJ0 ADJ | ORD ADJ | AT0 DET | DT. DET | DPS PRON
        AVP ADP | AV. ADV | CJC CCONJ | CJ. SCONJ | CRD NUM | EX0 PRON | PN. PRON | ITJ INTJ | NP0 PROPN
        NN2 NOUN Number=Plur | NN.? NOUN | POS PART | TO0 PART | XX0 PART | PR. ADP | IN ADP
        VV[BI] VERB VerbForm=Inf | VVD VERB VerbForm=Fin Tense=Past | VVZ VERB VerbForm=Fin
        VVG VERB VerbForm=Part Tense=Pres | VVN VERB VerbForm=Part
        V.D AUX VerbForm=Fin Tense=Past | V.G AUX VerbForm=Part Tense=Pres | V.N AUX VerbForm=Part | V.. AUX
    """,
}


@cache
def universal(tag: str, language: str) -> tuple[str, tuple[str, ...]]:
    rows = (row.split() for row in re.split(r"\||\n", _TAG_SETS[language].strip()))
    return next(((pos, tuple(rest)) for pattern, pos, *rest in rows if re.fullmatch(pattern, tag)), ("X", ()))
