"""The gender of German nouns, which HanTa does not give. `benchmarks/fit_genders.py` learns the endings."""

import json
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

START = "^"


def by_ending(noun: str, endings: Mapping[str, str]) -> str:
    """The longest ending holds, so a compound follows its last part."""
    word = START + noun.rpartition("-")[2].lower()
    return next(endings[word[cut:]] for cut in range(len(word) + 1) if word[cut:] in endings)


@cache
def _endings() -> dict[str, str]:
    table = json.loads(files(__package__).joinpath("genders.json").read_bytes())
    return {ending: gender for gender, endings in table.items() for ending in endings.split(" ")}


def german_gender(noun: str) -> str:
    return by_ending(noun, _endings())
