"""How alike two words are spelt, before and after the sound correspondences that a corpus shows."""

import re
from functools import lru_cache

from rapidfuzz.distance import Levenshtein

from dialex.text.normal import fold, nfc

# Latin letters that spellings without a norm swap freely. Other scripts pass through unchanged.
_CLUSTERS = {"tsch": "s", "sch": "s", "chs": "ks", "ch": "k", "ph": "f", "th": "t", "qu": "kf", "x": "ks", "tz": "z"}
_CLUSTER = re.compile("|".join(_CLUSTERS) + "|(?<=[aeiouy])h")
_SOUND_CLASSES = str.maketrans("bdgcqvwjeiouyøæ", "ptkkkffaaaaaaaa")
_DOUBLED = re.compile(r"(.)\1+")


@lru_cache(maxsize=1 << 17)
def outline(word: str) -> str:
    """The folded word with doubled letters single."""
    return _DOUBLED.sub(r"\1", fold(word))


@lru_cache(maxsize=1 << 17)
def skeleton(word: str) -> str:
    """The word's rough sound: one sign for any run of vowels, and no difference between b and p, d and t, g and k."""
    merged = _CLUSTER.sub(lambda cluster: _CLUSTERS.get(cluster[0], ""), fold(word))
    return _DOUBLED.sub(r"\1", merged.translate(_SOUND_CLASSES))


def is_vowel(letter: str) -> bool:
    return skeleton(letter) == "a"


def edit_distance(dialect: str, standard: str) -> float:
    """Levenshtein distance over the mean of the two lengths, ignoring case."""
    a, b = nfc(dialect).lower(), nfc(standard).lower()
    return 2 * Levenshtein.distance(a, b) / (len(a) + len(b)) if a or b else 0.0
