"""The words that a text may be rewritten in: how common each is, and each beginning of one."""

import math
from collections.abc import Mapping
from functools import cache
from itertools import islice
from typing import NamedTuple
from zlib import crc32

import numpy as np

from dialex.cache import prepared
from dialex.normalizing.ngrams import letter_model, log_chance_of_word
from dialex.normalizing.tables import SEED, Table, mixed, table_of, value
from dialex.text import languages
from dialex.text.compiled import Codes, Floats, Integers, Strings, compiled, strings
from dialex.text.normal import in_bulk, word_key
from dialex.text.standard import CAPITAL, SMALL, standard_of

WHOLE, CASE = -2, -3
"""After a word's letters, these make the keys of its share of running text, and of how it is written."""
CASES = (SMALL | CAPITAL) + 1
"""How a word is written is a sum of the first two, and of `CASES` times a number for its inflection."""
SHORTEST_PART = 3
COMPOUND = 0.1
"""Beside two words in a row."""
RAREST = 1e-10

_MOST_LISTED, _MOST_SPELT = 300_000, 40_000
_OF_ITS_LEMMA, _ONLY_IN_DICTIONARY = 0.003, 1e-9


class Vocabulary(NamedTuple):
    words: Table
    letters: Table


@compiled
def _prefix_keys(words: Strings) -> Integers:
    keys = np.empty(len(words.codes), np.int64)
    for number in range(len(words.starts) - 1):
        key = SEED
        for place in range(words.starts[number], words.starts[number + 1]):
            keys[place] = key = mixed(key, int(words.codes[place]))
    return keys


def vocabulary_of(shares: Mapping[str, float], cases: Mapping[str, int]) -> Vocabulary:
    """Words are keys, the commonest first. `cases` has how some of them are written."""
    words = strings(list(shares))
    prefixes, values = _prefix_keys(words), np.fromiter(shares.values(), np.float32)
    ends, written = prefixes[words.starts[1:] - 1], np.array([cases.get(word, 0) for word in shares], np.float32)
    keys = [prefixes, mixed(ends, np.full_like(ends, WHOLE)), mixed(ends, np.full_like(ends, CASE))[written > 0]]
    amounts = [np.repeat(values, np.diff(words.starts)), values, written[written > 0]]
    table = table_of(np.concatenate(keys), np.concatenate(amounts))
    return Vocabulary(table, letter_model(list(islice(shares, _MOST_SPELT))))


@cache
def _number(*ends: str) -> int:
    return crc32(" ".join(ends).encode()) % (1 << 20)


def _inflection(word: str, lemma: str) -> int:
    """The same for words that end alike and whose lemmas do, which stands in for a part of speech and a form."""
    return (
        _number(word[-2:], "")
        if word == lemma
        else _number(word[-1:], lemma[-2:] if word[: len(lemma)] != lemma else word[len(lemma) :])
    )


@cache
def general_for(code: str) -> Vocabulary:
    """From wordfreq's list and simplemma's dictionary, as far as they have the language."""
    standard = standard_of(languages.language(code))

    def made() -> Vocabulary:
        listed = ((word_key(w), share) for w, share in islice(standard.frequencies("best").items(), _MOST_LISTED))
        common = {word: share for word, share in listed if word[:1].isalpha()}
        # wordfreq folds case, so its `strasse` is the dictionary's `Straße`.
        shares, cases, folded = dict(common), dict[str, int](), set[str]()
        listed_forms = standard.lemmas
        keys = in_bulk(word_key, plain := [form for form in listed_forms if form.isalpha()])
        for form, word in zip(plain, keys, strict=True):
            lemma, earlier = listed_forms[form].casefold(), cases.get(word, 0)
            case = earlier % CASES | (CAPITAL if form[0].isupper() else SMALL)
            is_telling = not earlier or form[0].islower()
            cases[word] = case + CASES * (_inflection(word, lemma) if is_telling else earlier // CASES)
            guess = _OF_ITS_LEMMA * common.get(lemma, common.get(word_key(listed_forms[form]), 0)) + _ONLY_IN_DICTIONARY
            shares[word] = common.get(word) or common.get(word.casefold(), min(guess, 1e-7))
            folded.add(word.casefold())
        return vocabulary_of({w: share for w, share in shares.items() if w and (w in cases or w not in folded)}, cases)

    return prepared(f"vocabulary-{standard.language.tag}", None, made)


@compiled
def share_of(general: Table, own: Table, key: int) -> float:
    return (value(general, key) + value(own, key)) / 2


@compiled
def key_of(word: Codes) -> int:
    key = SEED
    for code in word:
        key = mixed(key, int(code))
    return key


@compiled
def _as_compound(general: Table, own: Table, word: Codes) -> tuple[float, int]:
    """Its share if it is made of two words, and the key of the last. A letter or two may join them."""
    best, last = 0.0, SEED
    for cut in range(SHORTEST_PART, len(word) - SHORTEST_PART + 1):
        key = key_of(word[cut:])
        second = share_of(general, own, mixed(key, WHOLE))
        if second > 0:
            first = share_of(general, own, mixed(key_of(word[:cut]), WHOLE))
            if cut > SHORTEST_PART + 1:
                first += COMPOUND * share_of(general, own, mixed(key_of(word[: cut - 1]), WHOLE))
            if first * second > best:
                best, last = first * second, key
    return COMPOUND * best, last


FACTS = ("general", "own", "is_own", "listed", "unknown", "compound", "general_letters", "own_letters", "case")


@compiled
def facts_of(general: Vocabulary, own: Vocabulary, phrases: Strings) -> Floats:
    """`FACTS` for each phrase. The chances are logs, and the case is that of the first word."""
    facts = np.zeros((len(phrases.starts) - 1, len(FACTS)), np.float32)
    for number, row in enumerate(facts):
        start, last = phrases.starts[number], phrases.starts[number + 1]
        for end in range(start, last + 1):
            if end < last and phrases.codes[end] != ord(" "):
                continue
            word = phrases.codes[start:end]
            key = key_of(word)
            common, here = value(general.words, mixed(key, WHOLE)), value(own.words, mixed(key, WHOLE))
            is_listed, compound = value(general.words, mixed(key, CASE)) > 0, 0.0
            if not common + here:
                compound, key = _as_compound(general.words, own.words, word)
            row[0] += math.log(max(common, here / 100, compound, RAREST))
            row[1] += math.log(here + 3e-6)
            row[2] -= not here
            row[3] -= not is_listed
            row[4] += not common + here + compound
            row[5] += compound > 0 and 1 + math.log(compound / RAREST + 1e-4) / 10
            row[6] += log_chance_of_word(general.letters, word)
            row[7] += log_chance_of_word(own.letters, word)
            if start == phrases.starts[number]:
                row[8] = value(general.words, mixed(key, CASE)) or value(own.words, mixed(key, CASE))
            start = end + 1
    return facts
