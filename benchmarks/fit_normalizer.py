"""Fit the weights that a normaliser starts from, before its own workspace tunes them. `--write` ships them.

They are fitted on held-out words of people's translations and of the transcripts' training parts. The judged pairs,
xSID and the transcripts' test parts, on which `normalizing.py` and the manual report, have no share in them.
"""

import json
import sys
import warnings
from collections import Counter
from pathlib import Path

import numpy as np

from common import bitext, respelt
from dialex.lexicon.learning import lexicon_of
from dialex.normalizing import choosing
from dialex.normalizing.choosing import FEATURES, SIGNS, Weights, shipped_weights
from dialex.normalizing.learning import lexicon_lesson
from dialex.normalizing.model import respellings
from dialex.normalizing.tuning import Case, held_out, tuned
from dialex.normalizing.vocabulary import general_for
from dialex.progress import silent
from dialex.text.languages import language
from dialex.workspace.records import Pair

TRANSLATED = ("af_nl", "als_de", "arz_ar", "lb_de", "nn_no", "scn_it")
RESPELT = ("als_de", "sl-x-gos_sl")
WORDS = 15_000  # Of each.


def cases_of(pairs: list[tuple[str, str]], codes: tuple[str, str]) -> list[Case]:
    languages = language(codes[0]), language(codes[1])
    lesson = lexicon_lesson(lexicon_of([Pair.of(*pair) for pair in pairs], languages), languages[1], Counter())
    steps, general = respellings(lesson.material), general_for(lesson.language)
    return held_out(lesson.material, steps, general, shipped_weights().choice, silent)[:WORDS]


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    sets = [*map(bitext, TRANSLATED), *(respelt(name, "train") for name in RESPELT)]
    zeros = Weights(np.zeros(len(FEATURES), np.float32), np.zeros(len(SIGNS), np.float32))
    weights = tuned([case for pairs, codes in sets for case in cases_of(pairs, codes)], zeros, trust=1.0)
    named = {
        part: {name: round(float(weight), 3) for name, weight in zip(names, getattr(weights, part), strict=True)}
        for part, names in (("choice", FEATURES), ("confidence", SIGNS))
    }
    print(text := json.dumps(named, indent=1))
    if "--write" in sys.argv:
        Path(choosing.__file__).with_name("weights.json").write_text(text + "\n")
