"""wordfreq's lists, by keys. It folds case, and has Serbian in Latin letters and Chinese in simplified ones."""

import re
from collections.abc import Callable, Iterator
from itertools import product

from dialex.text.letters import by_key_rules
from dialex.text.normal import in_bulk

_LISTED_AS = {"sr": "sh", "hr": "sh", "bs": "sh", "tl": "fil", "no": "nb"}
_CYRILLIC = dict(zip([*"abcčćdđefghijklmnoprsštuvzž", "dž", "lj", "nj"], "абцчћдђефгхијклмнопрсштувзжџљњ", strict=True))
_SERBIAN_LETTER = re.compile("|".join(reversed(_CYRILLIC)))
_FINAL_SIGMA = re.compile(r"(?<=\w)σ$", re.MULTILINE)


def _other_scripts(code: str) -> list[Callable[[str], str]]:
    if code == "zh":
        import opencc

        return [opencc.OpenCC(region).convert for region in ("s2t", "s2tw", "s2hk")]
    return [lambda text: _SERBIAN_LETTER.sub(lambda letter: _CYRILLIC[letter[0]], text)] * (code in ("sr", "sh", "bs"))


def listed_shares(code: str, size: str) -> dict[str, float]:
    """Shares of running text, the commonest first. `size` is wordfreq's name of a list. `ß` is still `ss`."""
    import wordfreq

    if (listed_as := _LISTED_AS.get(code, code)) not in wordfreq.available_languages(size):
        return {}
    listed = wordfreq.get_frequency_dict(listed_as, size)
    keys = in_bulk(lambda text: by_key_rules(_FINAL_SIGMA.sub("ς", text)), listed)
    shares: dict[str, float] = {}
    for share, *spellings in zip(
        listed.values(), keys, *(in_bulk(to, keys) for to in _other_scripts(code)), strict=True
    ):
        for spelling in spellings:
            shares.setdefault(spelling, share)
    return shares


def with_sharp_s(word: str) -> Iterator[str]:
    """All that fold to the word."""
    first, *rest = word.split("ss", 3)
    return (first + "".join(map(str.__add__, signs, rest)) for signs in product(("ss", "ß"), repeat=len(rest)))
