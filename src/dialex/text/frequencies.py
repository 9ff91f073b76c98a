"""wordfreq's lists, by keys. It folds case, and has Serbian in Latin letters and Chinese in simplified ones."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product

from dialex.text.letters import by_key_rules
from dialex.text.normal import in_bulk, script_of

_LISTED_AS = {"sr": "sh", "hr": "sh", "bs": "sh", "tl": "fil", "no": "nb"}
_CYRILLIC = dict(zip([*"abcčćdđefghijklmnoprsštuvzž", "dž", "lj", "nj"], "абцчћдђефгхијклмнопрсштувзжџљњ", strict=True))
_SERBIAN_LETTER = re.compile("|".join(reversed(_CYRILLIC)))
_FINAL_SIGMA = re.compile(r"(?<=\w)σ$", re.MULTILINE)
_SERBIAN = "LATIN", "CYRILLIC"
# The list's own comes first. Chinese ones have the names of OpenCC's ways to them.
SCRIPTS = {"sr": _SERBIAN, "sh": _SERBIAN, "bs": _SERBIAN, "zh": ("t2s", "s2tw", "s2hk", "s2t")}


def _written_in(script: str, text: str) -> str:
    if script == "CYRILLIC":
        return _SERBIAN_LETTER.sub(lambda letter: _CYRILLIC[letter[0]], text)
    import opencc

    return str(opencc.OpenCC(script).convert(text))


def script_for(code: str, words: Sequence[str]) -> str:
    """Which of a language's scripts these words have. Empty for a language with one."""
    text, scripts = " ".join(words), SCRIPTS.get(code, ("",))
    if code == "zh":
        return max(scripts, key=lambda script: sum(map(str.__eq__, text, _written_in(script, text))))
    return scripts[scripts == _SERBIAN and script_of(text) == "CYRILLIC"]


def listed_shares(code: str, size: str, script: str = "") -> dict[str, float]:
    """Shares of running text, the commonest first, in one script or in all. `size` is wordfreq's name of a list.

    `ß` is still `ss`.
    """
    import wordfreq

    if (listed_as := _LISTED_AS.get(code, code)) not in wordfreq.available_languages(size):
        return {}
    listed, (own, *others) = wordfreq.get_frequency_dict(listed_as, size), SCRIPTS.get(code, ("",))
    keys = in_bulk(lambda text: by_key_rules(_FINAL_SIGMA.sub("ς", text)), listed)
    wanted = [script] if script else [own, *others]
    lists = (keys if one == own else in_bulk(partial(_written_in, one), keys) for one in wanted)
    shares: dict[str, float] = {}
    for share, *spellings in zip(listed.values(), *lists, strict=True):
        for spelling in spellings:
            shares.setdefault(spelling, share)
    return shares


def with_sharp_s(word: str) -> Iterator[str]:
    """All that fold to the word."""
    first, *rest = word.split("ss", 3)
    return (first + "".join(map(str.__add__, signs, rest)) for signs in product(("ss", "ß"), repeat=len(rest)))
