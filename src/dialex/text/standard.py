"""What is known of a standard language's words: simplemma's lemmas, and wordfreq's frequencies."""

from bisect import bisect, bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from dialex.cache import prepared
from dialex.text.frequencies import listed_shares, script_for, with_sharp_s
from dialex.text.languages import UNKNOWN, Language
from dialex.text.letters import by_key_rules, keyboard_of
from dialex.text.normal import in_bulk, letter_script, nfc, remembered, word_key
from dialex.text.packed import Packed
from dialex.text.similarity import is_vowel
from dialex.text.tokens import is_word

if TYPE_CHECKING:
    from simplemma import Lemmatizer

IN_DICTIONARY, LEMMA = 1, 2
SMALL, CAPITAL = 1, 2

_DICTIONARY_OF = {"sr": "hbs", "hr": "hbs", "bs": "hbs", "sh": "hbs", "fil": "tl"}
_FUNCTION_WORDS, _MOST_IN_USE = 150, 200_000
_SHORTEST_FIRST_PART, _SHORTEST_LAST_PART, _LONGEST_WORD = 3, 4, 40
_EVIDENT = 0.8
_STRAY_FORMS = 4  # A spelling that is so many times rarer in the dictionary than its twin is a slip.
ONLY_IN_DICTIONARY = 5e-8  # The share of running text of a word that the frequency list lacks.


class InUse(NamedTuple):
    """The keys of the words that have a frequency, in order, as columns."""

    words: str
    """A line each."""
    shares: list[float]
    standings: list[int]
    cases: list[int]
    families: list[int]
    """The number of each word's lemma, or its own."""
    forms: Packed
    """By a lemma's key, the commonest first, with spaces between them."""
    firsts: Counter[str]
    """How many of the words are compounds that begin with each, with any letter that joins it to the rest."""
    lasts: Counter[str]
    outdated: frozenset[str]
    """Where the dictionary has a word in two orthographies, the one that is not today's."""


class Standard:
    """Where a library lacks the language, its tables are empty."""

    def __init__(self, language: Language) -> None:
        self.language, self._code = language, language.tag.partition("-")[0]
        self._dictionary, self._keyboard = (
            _DICTIONARY_OF.get(self._code, self._code),
            keyboard_of((), language.own_letters),
        )
        self.lemma, self.lemma_keys = remembered(self._lemma), remembered(self._lemma_keys)
        self.is_known, self.has_plural = remembered(self._is_known), remembered(self._has_plural)

    @cached_property
    def has_dictionary(self) -> bool:
        if self.language.code == UNKNOWN:
            return False
        from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

        return self._dictionary in SUPPORTED_LANGUAGES

    @cached_property
    def lemmas(self) -> Packed:
        """By every form in the dictionary."""

        def unpacked() -> Packed:
            from simplemma.strategies import DefaultDictionaryFactory

            whole = DefaultDictionaryFactory().get_dictionary(self._dictionary)
            # Croatian has no use for the Cyrillic half of the dictionary that it shares.
            forms = (form for form in whole if self._code != "hr" or letter_script(form[0]) != "CYRILLIC")
            # The Dutch dictionary marks the parts of a lemma, as in `op_richten`.
            return Packed((form, whole[form] if "_" in form else whole[form].replace("_", "")) for form in forms)

        return prepared(f"dictionary-{self._code}", None, unpacked) if self.has_dictionary else Packed(())

    def get_dictionary(self, lang: str) -> Packed:
        """As simplemma asks for it."""
        return self.lemmas

    @cached_property
    def _lemmatizer(self) -> "Lemmatizer":
        from simplemma import Lemmatizer
        from simplemma.strategies import DefaultStrategy

        return Lemmatizer(lemmatization_strategy=DefaultStrategy(dictionary_factory=self))

    def _spelt(self, word: str) -> str:
        """A word or a key as the dictionary would have it: in the language's own letters, and without stress marks."""
        return word if word.isascii() else by_key_rules(nfc(word)).translate(self._keyboard)

    def _listed(self, word: str) -> str | None:
        found: str | None = self.lemmas.get(word)
        return found or self.lemmas.get(word.lower() if word[:1].isupper() else word.capitalize())

    def _lemma(self, word: str) -> str | None:
        """None where the dictionary has nothing to say of the word."""
        if not word or not self.has_dictionary:
            return None
        word = self._spelt(word)
        if (listed := self._listed(word)) and word.isalpha():
            return listed
        base = self._lemmatizer.lemmatize(word, self._dictionary)
        return base if base != word or listed else None

    def _lemma_keys(self, key: str) -> frozenset[str]:
        """Of a listed word, with a capital or without."""
        return frozenset(map(word_key, self._lemmas_of(key)))

    def _lemmas_of(self, key: str) -> Iterator[str]:
        word = key.translate(self._keyboard) if self._keyboard else key
        return filter(None, map(self.lemmas.get, (word, word.capitalize())))

    def standing(self, key: str) -> int:
        """0, `IN_DICTIONARY` or `LEMMA`. With no dictionary, every word counts as listed."""
        bases = self.lemma_keys(key)
        return LEMMA if key in bases else IN_DICTIONARY * (bool(bases) or not self.has_dictionary)

    def is_lemma(self, word: str) -> bool:
        """In this very case."""
        return bool(self.lemmas.get(word) == word)

    @cached_property
    def _outdated_words(self) -> frozenset[str]:
        return prepared(f"outdated-{self.language.tag}", None, lambda: self.in_use().outdated)

    def current(self, lemma: str) -> str:
        """In today's orthography: the dictionary and older taggers have `Fluß`."""
        if (small := lemma.lower()) == lemma.casefold():
            return lemma
        is_outdated = not self._outdated_words.isdisjoint([small, *(last for _, last in self.cuts(small))])
        return "".join(c.casefold() if c.islower() else c for c in lemma) if is_outdated else lemma

    def case(self, key: str) -> int:
        """`SMALL`, `CAPITAL`, their sum or 0, by its lemmas. The dictionary also has words that begin a sentence."""
        return sum({CAPITAL if base[0].isupper() else SMALL for base in self._lemmas_of(key)})

    def cuts(self, word: str) -> Iterator[tuple[str, str]]:
        """The two parts that a compound may have, the longest last part first."""
        for cut in range(_SHORTEST_FIRST_PART, min(len(word), _LONGEST_WORD) - _SHORTEST_LAST_PART + 1):
            yield word[:cut], word[cut:]

    def lemma_of_compound(self, noun: str) -> str | None:
        """For one that the dictionary lacks: that of its last part, behind the rest."""
        for first, last in self.cuts(noun):
            base: str = self.lemmas.get(last.capitalize(), "")
            if base[:1].isupper():
                return first + (base if first.endswith("-") else base.lower())
        return None

    def _is_known(self, word: str) -> bool:
        """True for a word of the dictionary, or a compound of such words."""
        if (base := self.lemma(word)) and (self._listed(self._spelt(word)) or self._listed(base)):
            return True
        return any(self._listed(last) and self.is_known(first) for first, last in self.cuts(word))

    def is_evident_in(self, counts: Counter[str]) -> bool:
        """Whether a text with these words is in the language."""
        known = sum(n for word, n in counts.items() if word in self.lemmas or word.lower() in self.lemmas)
        return known > _EVIDENT * counts.total()

    def may_be_name(self, word: str) -> bool:
        """For a word in its natural case. Where nouns are capitalised too, a name is a noun that has no plural."""
        if not word[:1].isupper():
            return False
        if not (self.language.capital_nouns and self.has_dictionary):
            return True
        word = word.rpartition("-")[2]
        if self.lemma(word) and self.has_plural(word):
            return False
        parts = ((first, last.title()) for first, last in self.cuts(word))
        return not any(self._listed(last) and self.has_plural(last) and self.is_known(first) for first, last in parts)

    def _has_plural(self, noun: str) -> bool:
        if len(noun) > 6 and self.lemmas.get(noun.lower()) == noun.lower():
            return True  # A verb that is used as a noun has no plural either.
        base, facts = self.lemma(noun) or noun, self.language
        if noun not in (base, base + "s"):
            return bool(self._listed(base))
        mutated = (new.join(base.lower().rsplit(old, 1)).capitalize() for old, new in facts.plural_vowels.items())
        forms = (stem + ending for stem in dict.fromkeys([base, *mutated]) for ending in ("", *facts.noun_endings))
        return any(form != base and self._listed(form) == base for form in forms)

    def frequencies(self, size: str) -> dict[str, float]:
        return listed_shares(self._code, size)

    @cached_property
    def common(self) -> Mapping[str, float]:
        """By key, the frequencies down to one in a million."""

        def made() -> dict[str, float]:
            shares = self.frequencies("small")
            return shares | {own: shares[word] for word in shares if self._code == "de" for own in with_sharp_s(word)}

        return prepared(f"frequencies-{self._code}", None, made)

    @property
    def has_words(self) -> bool:
        return self.has_dictionary or bool(self.common)

    @property
    def function_words(self) -> frozenset[str]:
        return frozenset(filter(str.isalpha, islice(self.common, _FUNCTION_WORDS)))

    def _unfolded(self, shares: dict[str, float]) -> dict[str, float]:
        """wordfreq's `strasse` is the dictionary's `Straße`, or both where that has both."""
        found = {form.lower(): folded for form in self.lemmas if (folded := form.casefold()) != form.lower()}
        unlisted = {folded for folded in found.values() if not self._listed(folded)}
        unfolded = {word: shares[folded] for word, folded in found.items() if folded in shares}
        return {word: share for word, share in shares.items() if word not in unlisted} | unfolded

    def _outdated(self, shares: Mapping[str, float]) -> frozenset[str]:
        """A letter that folding loses is today's where it stays before a vowel, as in `Fußes` but not `Flusses`."""
        both = [(word, folded) for word in shares if (folded := word.casefold()) != word and folded in shares]
        forms = sorted(map(str.lower, self.lemmas)) if both else []

        def begun(start: str) -> int:
            return bisect(forms, start + "\uffff") - bisect_left(forms, start)

        def is_current(word: str) -> bool:
            end = next(n for n, letter in enumerate(word, 1) if letter != letter.casefold())
            own = self.lemma_keys(word[:end])
            longer = (self.lemma_keys(word[:end] + ending) for ending in self.language.noun_endings if ending[1:])
            stays = any(map(is_vowel, word[end : end + 1])) or any(own & bases if own else bases for bases in longer)
            return stays and _STRAY_FORMS * begun(word[: end + 2]) >= begun(word[: end + 2].casefold())

        return frozenset(pair[is_current(pair[0])] for pair in both)

    def _compound_parts(self, shares: Mapping[str, float]) -> tuple[Counter[str], Counter[str]]:
        """A compound's parts are commoner than it is. A first part may have gained a letter or lost an ending."""
        firsts, lasts, stems = Counter[str](), Counter[str](), {word[:-1]: share for word, share in shares.items()}
        for word, share in shares.items():
            found = [
                (both, first, last)
                for first, last in self.cuts(word)
                if last in shares
                and (both := shares[last] * max(shares.get(first, 0), shares.get(first[:-1], 0), stems.get(first, 0)))
            ]
            if found and (best := max(found))[0] > share**2:
                firsts[best[1]] += 1
                lasts[best[2]] += 1
        return firsts, lasts

    def in_use(self, sample: Sequence[str] = ()) -> InUse:
        """Where the language has several scripts, in that of these words."""
        script = script_for(self._code, sample)

        def made() -> InUse:
            whole = listed_shares(self._code, "best", script)
            listed = self._unfolded(dict(islice(((w, n) for w, n in whole.items() if is_word(w)), _MOST_IN_USE)))
            shares = dict(zip(in_bulk(word_key.__wrapped__, listed)[::-1], reversed(listed.values()), strict=True))
            parts = self._compound_parts(shares)
            if (room := _MOST_IN_USE - len(listed)) > _MOST_IN_USE / 10:
                own = (form for form in self.lemmas if not script or letter_script(form[0]) == script)
                ranked = sorted(filter(is_word, own), key=lambda form: (self.lemmas[form] != form, len(form)))
                shares = dict.fromkeys(map(word_key.__wrapped__, ranked[:room]), ONLY_IN_DICTIONARY) | shares
            words, forms = sorted(filter(None, shares)), defaultdict(list)
            for word in sorted(words, key=shares.__getitem__, reverse=True):
                for base in self.lemma_keys(word):
                    forms[base].append(word)
            by_lemma = Packed((base, " ".join(found)) for base, found in forms.items())
            numbers = {word: number for number, word in enumerate(words)}
            families = [
                numbers.get(max(self.lemma_keys(word), key=lambda base: (shares.get(base, 0), base), default=word), n)
                for n, word in enumerate(words)
            ]
            facts = list(map(self.standing, words)), list(map(self.case, words))
            return InUse(
                "\n".join(words),
                [shares[word] for word in words],
                *facts,
                families,
                by_lemma,
                *parts,
                self._outdated(shares),
            )

        return prepared(f"in-use-{self.language.tag}{script}", None, made)


standard_of = cache(Standard)
