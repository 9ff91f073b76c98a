"""Which standard word a dialect word is, by its spelling. That need not be the word that it was linked to."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from dialex.text.dictionary import forms, is_known
from dialex.text.frequencies import frequencies
from dialex.text.languages import Language
from dialex.text.normal import in_bulk, remembered, word_key
from dialex.text.similarity import outline

if TYPE_CHECKING:
    from dialex.lexicon.aligning.cognates import Cognates

COGNATE_FROM = -1.0
"""The log-ratio from which two words that mean the same are likelier one word than two."""

_WHOLLY_ALIKE = 5.0  # Nats that the changes cost, up to which the vocabulary is not searched for a better twin.
_MOST_SEARCHED, _NEAREST, _NEAR = 30_000, 4, 70
_SHORTEST_STEM, _LONGEST_ENDING = 4, 3
_SHORTEST_COMPOUND = 9
_MOST_FORMS = 40
_BY_CHANCE = 7.0  # Among so many standard words, one reaches this log-ratio for any spelling.
_OVERUSED = 3
_PRODUCTIVE = 0.006  # An ending that makes this share of the standard's words from others is one of its own.
# The link speaks for its own word, so another has to fit this much better: a form of it less so than a stranger.
_LEADS, _LEAD_OF_ITSELF = {True: 2.5, False: 5.0}, 1.8
_LEANING = 0.7
_UNLEARNT, _ENOUGH_WORDS = 8.0, 1000  # The further lead for a stranger, until the text has shown its letter changes.


class Kinship(NamedTuple):
    """Of a dialect word and a standard one. All numbers are in nats."""

    likeness: float
    """How much likelier the dialect word is as a spelling of the standard one than as any string."""
    cost: float
    """How much less likely its changes are than none."""
    other_form: float
    """How much better it fits another form of the standard word, beyond doubt. 0 if none does."""
    other_word: float
    """How much better it fits another standard word, in the same way."""
    is_overused: bool
    """The dialect uses it far more than the standard uses that other word or form, so it is a word of its own."""
    differs_by_affix: bool = False
    """The standard itself inflects the one word into the other, however often the dialect is seen to."""
    has_ending: bool = False
    """The standard word is the dialect one with an ending of the standard."""
    leans_to_other_form: bool = False
    """Another form is linked as often and fits somewhat better: too little to doubt this one, but it comes first."""

    @property
    def is_other_form(self) -> bool:
        return self.other_form > max(0.0, self.other_word - 2)

    @property
    def is_other_word(self) -> bool:
        return self.other_word > 0 and not self.is_overused and not self.is_other_form


class Twins:
    def __init__(self, language: Language, counts: tuple[Counter[str], Counter[str]], cognates: "Cognates") -> None:
        """`counts` are those of the bitext's words, by key."""
        from dialex.lexicon.aligning.nearest import Nearest

        self._language, self._counts, self._cognates = language, counts, cognates
        self._forms, self._at_large = forms(language), frequencies(language)
        letters = str.maketrans(language.same_letters)
        self._standard_words = counts[1].total()
        self._lemmas, self._stems = remembered(self._lemmas_of), remembered(self._stems_of)
        self._itself, self._plain = remembered(self._as_standard), remembered(lambda word: word.translate(letters))
        listed = (word for word in islice(self._at_large, _MOST_SEARCHED) if word.isalpha())
        self._words = [word for word in dict.fromkeys([*sorted(counts[1]), *listed]) if self._is_standard(word)]
        self._search = Nearest(in_bulk(outline.__wrapped__, self._words))
        self._by_letters = {self._plain(word): word for word in reversed(self._words)}
        self._families: dict[str, list[str]] = defaultdict(list)
        for word in self._words:
            for stem in self._stems(word):
                self._families[stem].append(word)
        known = {self._plain(word) for word in (*self._words, *islice(self._at_large, _MOST_SEARCHED))}
        cuts = ((word, cut) for word in known for cut in range(max(3, len(word) - _LONGEST_ENDING), len(word)))
        endings = Counter(word[cut:] for word, cut in cuts if word[:cut] in known)
        self._endings = {ending for ending, words in endings.items() if words >= max(10, _PRODUCTIVE * len(known))}

    def _lemmas_of(self, word: str) -> set[str]:
        return {base.lower() for form in (word, word.capitalize()) if (base := self._forms.get(form))}

    def _is_standard(self, word: str) -> bool:
        """Frequency lists have dialect words too, and dictionaries every letter and abbreviation."""
        is_listed = not self._forms or word in self._forms or word.capitalize() in self._forms
        return word in self._counts[1] or (is_listed and not (word.isascii() and len(word) < 3))

    def _stems_of(self, word: str) -> set[str]:
        """What two forms of one word share. Where the dictionary is silent, that is all but an ending."""
        cuts = range(max(_SHORTEST_STEM, len(word) - _LONGEST_ENDING), len(word) + 1)
        return self._lemmas(word) or {word[:cut] for cut in cuts} or {word}

    def family(self, word: str) -> str:
        """The same for most forms of a standard word."""
        return min(self._lemmas(word), default=word[: _SHORTEST_STEM + 1])

    def _are_forms(self, word: str, other: str) -> bool:
        stems = [self._stems(word), self._stems(other)]
        if self._lemmas(word) and self._lemmas(other):
            return bool((stems[0] | {word}) & (stems[1] | {other}))
        shorter, longer = sorted((word, other), key=len)
        stem = longer[: max(_SHORTEST_STEM, len(longer) - _LONGEST_ENDING, len(shorter) - 2)]
        return bool(stems[0] & stems[1]) or shorter.startswith(stem)

    def _as_standard(self, word: str) -> list[str]:
        if (known := self._by_letters.get(self._plain(word))) is not None:
            return [known]
        if not self._is_standard(word) and len(word) < 3:
            return []
        is_compound = len(word) > _SHORTEST_COMPOUND and is_known(word.capitalize(), self._language)
        # A large dictionary lists many a dialect word, so a form counts only if its lemma is in use.
        in_use = (stem in self._families or not self._at_large for stem in self._lemmas(word))
        return [word] if is_compound or any(in_use) else []

    def _has_ending(self, word: str, stem: str) -> bool:
        return word.startswith(stem) and word[len(stem) :] in self._endings

    def _differs_by_affix(self, word: str, standard: str) -> bool:
        word, standard = self._plain(word), self._plain(standard)
        if len(word) == len(standard) or min(len(word), len(standard)) < 3:
            return False
        if self._has_ending(word, standard):
            return True
        is_inflected = self._has_ending(standard, word)
        return any(
            self._are_forms(itself, standard) or (is_inflected and self._use(itself) > self._use(standard))
            for itself in self._itself(word)
        )

    def _nearest(self, words: Sequence[str]) -> dict[str, list[str]]:
        found = self._search.of(list(map(outline, words)), _NEAR, _NEAREST)
        return {word: [self._words[number] for number in near] for word, near in zip(words, found, strict=True)}

    def _rated(self, pairs: Iterable[tuple[str, str]]) -> dict[tuple[str, str], float]:
        distinct = list(dict.fromkeys(pairs))
        return dict(zip(distinct, self._cognates.of_pairs(distinct), strict=True))

    def _use(self, word: str) -> float:
        return max(self._counts[1][word], self._at_large.get(word, 0.0) * self._standard_words)

    def kinships(self, keys: Sequence[tuple[str, str]], partners: Mapping[str, Counter[str]]) -> list[Kinship]:
        """`partners` are the standard words that each dialect word was linked to, with their witnesses."""
        ratios = self._rated(pair for d, s in keys for pair in ((d, s), (d, d)))
        cost = {(d, s): max(0.0, ratios[d, d] - ratios[d, s]) for d, s in keys}
        doubtful = sorted({d for d, s in keys if cost[d, s] > _WHOLLY_ALIKE and len(d) > _SHORTEST_STEM})
        nearest, itself = self._nearest(doubtful), {d: self._itself(d) for d in {d for d, _ in keys}}
        families = {
            s: [*sorted(self._lemmas(s)), *(w for stem in sorted(self._stems(s)) for w in self._families.get(stem, ()))]
            for s in {s for _, s in keys}
        }
        rivals = {(d, s): [*itself[d], *partners[d], *nearest.get(d, ()), *families[s][:_MOST_FORMS]] for d, s in keys}
        ratios |= self._rated((d, rival) for (d, _), found in rivals.items() for rival in found)

        unlearnt = _UNLEARNT * max(0.0, 1 - self._standard_words / _ENOUGH_WORDS)

        def kinship(d: str, s: str) -> Kinship:
            own, form, word, twins, leans = ratios[d, s], 0.0, 0.0, {}, False
            for rival in rivals[d, s]:
                ratio = ratios[d, d] if rival in itself[d] else ratios[d, rival]
                if ratio <= max(own, COGNATE_FROM) or self._plain(rival) == self._plain(s):
                    continue
                if rival not in itself[d] and partners[d][s] > 2 * partners[d][rival] + 2:
                    continue  # The translators know better than the spelling.
                is_form, is_met = self._are_forms(word_key(rival), s), rival in partners[d]
                lead = ratio - own - (_LEAD_OF_ITSELF if rival in itself[d] else _LEADS[is_form])
                lead -= (not is_form) * unlearnt
                leans |= is_form and ratio - own > _LEANING and partners[d][rival] >= partners[d][s]
                if is_form and lead > form:
                    form, twins[True] = lead, rival
                elif (
                    not is_form
                    and lead > word
                    and (rival in itself[d] or is_met or ratio > max(_BY_CHANCE, ratios[d, d] / 2))
                ):
                    word, twins[False] = lead, rival
            found = Kinship(own, cost[d, s], form, word, False)
            twin = twins.get(found.is_other_form, d if itself[d] else "")
            is_overused = bool(twin) and self._counts[0][d] > _OVERUSED * (self._use(twin) + 0.7)
            by_affix = self._differs_by_affix(d, s)
            return Kinship(own, cost[d, s], form, word, is_overused, by_affix, self._has_ending(s, d), leans)

        return [kinship(*key) for key in keys]
