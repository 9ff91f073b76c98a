"""HanTa's models of German, Dutch and English.

Its own search takes one word for each token. This one, on the same model, also chooses among a token's readings.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from heapq import nlargest
from importlib.metadata import version
from itertools import pairwise
from operator import itemgetter
from typing import Any, TypeAlias
from unicodedata import category

from dialex.tagging.hanover_models import MODELS
from dialex.tagging.tags import GENDER_OF_FEATURE, Tag, Token, in_case_of_word, label_of
from dialex.text.languages import Language
from dialex.text.normal import remembered
from dialex.text.standard import standard_of
from dialex.text.tokens import is_word
from dialex.text.word_classes import family_of

_Options: TypeAlias = list[tuple[int, float, str]]
"""Tags, each with its log-odds for a token and with the reading that gives most of them."""

_OPEN_CLASSES = "NOUN", "PROPN", "VERB", "ADJ", "ADV"
_MOST_TAGS, _BEAM, _NEGLIGIBLE = 8, 8, 0.002
_POSSIBLE = 0.15
_LIKELY_NAME = 2.0  # Nats for a word that the model never saw, and that has no plural in the dictionary.
_LONGEST = 40  # Letters that the model is shown, since its time grows with their square.
_OF_NO_READING = 0.03  # In running text, an unlikely reading is still likelier than a word that is in no list.


def _as_known(word: str) -> str:
    """The model knows only the plainest marks."""
    if not all(category(mark).startswith("P") for mark in word) or word in ",%&§":
        return word
    return "." if word[-1] in ".!?:;" else "-" if category(word[0]) == "Pd" else '"'


def _likeliest(readings: Mapping[str, float]) -> str:
    """Any reading of the class says more than none."""
    return max(readings, key=lambda word: readings[word] * (1 if word else _OF_NO_READING))


class Hanover:
    def __init__(self, language: Language) -> None:
        from HanTa import HanoverTagger

        self._facts = MODELS[language.tag]
        self._model: Any = HanoverTagger.HanoverTagger(self._facts.file)
        self.name = f"HanTa {version('HanTa')}"
        self._start, self._end = (HanoverTagger.EMPTY, HanoverTagger.START), HanoverTagger.END
        self._language, self._standard = language, standard_of(language)
        self._classes = {tag: self._facts.universal(self._model.int2tag[tag]) for tag in self._model.LP_wtag}
        self._usual = {tag: math.exp(log) for tag, log in self._model.LP_wtag.items()}
        self._alone = {
            t: log - _LIKELY_NAME * (self._classes[t][0] == "PROPN") for t, log in self._model.LP_wtag.items()
        }
        self._noun = max((tag for tag in self._usual if self._classes[tag][0] == "NOUN"), key=self._usual.__getitem__)
        self._chances, self._options = remembered(self._chances_of), remembered(self._options_of)
        self._unknown, self._tag = list(map(self._of_unknown, (False, True))), remembered(self._tag_of)

    def _shares(self, logs: Sequence[tuple[int, float]]) -> dict[int, float]:
        top = max(log for _, log in logs)
        weights = {tag: math.exp(log - top) for tag, log in nlargest(_MOST_TAGS, logs, itemgetter(1))}
        return {tag: weight / sum(weights.values()) for tag, weight in weights.items() if weight > _NEGLIGIBLE}

    def _of_unknown(self, has_capital: bool) -> dict[int, float]:
        is_open = (tag for tag, (pos, _) in self._classes.items() if pos in _OPEN_CLASSES)
        return self._shares([(t, self._model.LP_wtag[t] + self._model.LP_case_t[t][has_capital]) for t in is_open])

    def _has_seen(self, word: str) -> bool:
        return word.lower() in self._model.cache

    def _may_be(self, word: str, pos: str) -> bool:
        chances = self._chances(word, False).items()
        return sum(chance for tag, chance in chances if family_of(self._classes[tag][0]) == family_of(pos)) > _POSSIBLE

    def _is_plain_noun(self, word: str) -> bool:
        """The dictionary tells most rare nouns at once, where the model takes a millisecond and may see a name."""
        if not (self._language.capital_nouns and word[0].isupper()) or self._has_seen(word):
            return False
        standard = self._standard
        if standard.is_lemma(word) and not standard.has_plural(word):  # As `Neunkirchen`, though it ends in a noun.
            return False
        return (standard.lemma(word) or word)[0].isupper() and not standard.may_be_name(word)

    def _chances_of(self, word: str, opens: bool) -> dict[int, float]:
        if self._is_plain_noun(word):
            return {self._noun: 1.0}
        logs = [(self._model.tag2int[tag], log) for tag, log in self._model.tag_word(word[-_LONGEST:], 7, not opens)]
        gain = _LIKELY_NAME * (not self._has_seen(word) and self._standard.may_be_name(word) and not opens)
        known = [(tag, log + gain * (self._classes[tag][0] == "PROPN")) for tag, log in logs if tag in self._usual]
        return self._shares(known) if known else self._unknown[word[0].isupper()]

    def _options_of(self, token: Token, opens: bool) -> _Options:
        parts = defaultdict[int, dict[str, float]](dict)
        for word, share in token.readings:
            for tag, chance in self._chances(_as_known(word), opens and word[0].isupper()).items():
                parts[tag][word] = share * chance
        if (rest := 1 - sum(share for _, share in token.readings)) > _NEGLIGIBLE:
            for tag, chance in self._unknown[token.written[0].isupper()].items():
                parts[tag][""] = _OF_NO_READING * rest * chance
        likeliest = nlargest(_MOST_TAGS, ((sum(own.values()), tag) for tag, own in parts.items()))
        return [(t, math.log(p / self._usual[t]), _likeliest(parts[t])) for p, t in likeliest if p]

    def _best_path(self, options: Sequence[_Options]) -> list[tuple[int, str]]:
        """By Viterbi's algorithm, with a beam."""
        following = self._model.LP_trans_word
        paths: dict[tuple[int, int], tuple[float, Any]] = {self._start: (0.0, None)}
        for own in options:
            earlier, paths = paths.items(), {}
            for state, (score, path) in (
                nlargest(_BEAM, earlier, lambda one: one[1][0]) if len(earlier) > _BEAM else earlier
            ):
                steps = following[state]
                for tag, odds, word in own:
                    reached, new = score + steps[tag] + odds, (state[1], tag)
                    if new not in paths or reached > paths[new][0]:
                        paths[new] = reached, (path, tag, word)
        path, found = paths[max(paths, key=lambda state: paths[state][0] + following[state][self._end])][1], []
        while path:
            path, *chosen = path
            found.append((chosen[0], chosen[1]))
        return found[::-1]

    def _analysed(self, word: str, tag: int) -> str:
        """The model's lemma, with its ending where that is only a stem."""
        (pos, features), listed, stems = self._classes[tag], self._standard.lemma(word), self._facts.stems
        lemma = str(self._model.analyze(word, self._model.int2tag[tag])[0]) if len(word) <= _LONGEST else word
        if not stems:
            return lemma
        if pos != "ADJ":
            is_stem = listed == lemma + stems.ending and not self._has_seen(lemma)
            return listed if listed and (is_stem or ("Reflex=Yes" in features and word != lemma)) else lemma
        alone, whole = {self._classes[one][0] for one in self._chances(lemma, False)}, lemma + stems.of_adjectives
        is_rare = lemma.endswith(stems.ends) and not self._has_seen(lemma) and "VERB" not in alone
        is_stem = (alone == {"ADV"} or is_rare) and self._has_seen(whole)
        return whole if is_stem and word.lower().startswith(whole) else lemma

    def _lemma(self, word: str, tag: int) -> str:
        """The model makes up a lemma for a word that it never saw. There the dictionary's holds, if of that class."""
        pos, standard = self._classes[tag][0], self._standard
        if not is_word(word) or pos == "X":
            return word
        listed = standard.lemma(word)
        if tag == self._noun and self._is_plain_noun(word) and (found := listed or standard.lemma_of_compound(word)):
            return found
        if pos == "PROPN" and not (listed and listed.islower() and not self._language.capital_nouns):
            name = word.removesuffix(self._facts.genitive)
            is_inflected = name != word and standard.lemmas.get(name)
            return name if is_inflected and self._analysed(word, tag).lower() == name.lower() else word
        if listed and self._language.capital_nouns and listed[0].isupper() != (pos == "NOUN") and pos != "PRON":
            listed = None
        # The dictionary files some forms under a verb whose particle they lack: `gegessen` under `weiteressen`.
        if listed and pos == "VERB" and listed[:2] not in word.lower():
            plain = self._analysed(word, tag)
            listed = plain if listed.endswith(plain) and standard.is_lemma(plain) else listed
        if listed and not self._has_seen(word) and self._may_be(listed, pos):
            return listed
        lemma = self._analysed(word, tag)
        is_in_doubt = (
            not standard.is_lemma(lemma) if family_of(pos) == "PRON" else not standard.lemma_keys(lemma.lower())
        )
        is_in_doubt |= tag == self._noun and lemma == word and word.endswith(self._facts.plurals)
        if listed and is_in_doubt and self._may_be(listed, pos):
            return listed
        if pos == "NOUN" and self._language.capital_nouns:
            return in_case_of_word(lemma, word[0].upper() + word[1:])
        if listed and listed.lower() == lemma.lower() and not self._language.capital_nouns:
            return listed
        return in_case_of_word(lemma, word) if any(map(str.isupper, word[1:])) else lemma.lower()

    def _gender(self, lemma: str, tag: int) -> str:
        """Adjectives as nouns have any gender, and infinitives the neuter. A Dutch plural shows none."""
        if (gender := self._facts.gender) and "Gender=ByEnding" in self._classes[tag][1]:
            return gender(lemma)
        tags = (tag,) if gender else (tag, *self._chances(lemma, False))
        features = (feature for one in tags for feature in self._classes[one][1])
        return next(filter(None, map(GENDER_OF_FEATURE.get, features)), "")

    def _tag_of(self, word: str, tag: int) -> Tag:
        pos, features = self._classes[tag]
        if not word:
            return Tag("", pos)
        found = Tag(self._standard.current(self._lemma(word, tag)), pos)
        if family_of(pos) == "NOUN" and is_word(word):
            found = found._replace(gender=self._gender(found.lemma, tag))
            if "Number=ByEnding" in features:
                features = ("Number=Plur",) * (not word.endswith(self._facts.genitive))
        return found._replace(label=label_of(word, found, features))

    def _with_finite_verbs(self, path: list[tuple[int, str]]) -> list[tuple[int, str]]:
        """A subordinate clause has one at its end, where the model, seeing two words back, expects an infinitive."""
        names, lacks_verb, clauses = [self._model.int2tag[tag] for tag, _ in path], False, self._facts.clauses
        for place, (name, following) in enumerate(pairwise([*names, ""])):
            if lacks_verb and name in clauses.finite and following.startswith(clauses.after_verb):
                path[place] = self._model.tag2int[name := clauses.finite[name]], path[place][1]
            lacks_verb = name.endswith(clauses.opening) or (lacks_verb and not name.endswith(clauses.closing))
        return path

    def _with_particles(self, tags: list[Tag], path: Sequence[tuple[int, str]]) -> list[Tag]:
        verb = None
        for place, (tag, word) in enumerate(path):
            pos, features = self._classes[tag]
            if pos == "VERB" and not {"VerbForm=Fin", "Mood=Imp"}.isdisjoint(features):
                verb = place
            elif verb is not None and "PartType=Vbp" in features:
                if word and self._standard.is_lemma(whole := word.lower() + tags[verb].lemma):
                    tags[verb], tags[place] = (tags[n]._replace(whole=whole) for n in (verb, place))
                verb = None
        return tags

    def _lone(self, options: _Options) -> Tag:
        """A word by itself is no sentence. Word lists are mostly of common words, in their citation forms."""
        ranked = sorted(options, key=lambda option: -option[1] - self._alone[option[0]])
        best = next(tags := (self._tag(word, tag) for tag, _, word in ranked))
        if best.label and best.pos == "ADJ" and self._language.capital_nouns and ranked[0][2].istitle():
            return next((tag for tag in tags if tag.pos == "NOUN" and not tag.label), best)
        return best

    def _sentence(self, tokens: Sequence[Token]) -> list[Tag]:
        opening = [len(tokens) > 1, *(_as_known(token.written) in (".", '"') for token in tokens)]
        options = list(map(self._options, tokens, opening))
        if len(tokens) == 1:
            return [self._lone(options[0])]
        path = self._with_finite_verbs(self._best_path(options))
        return self._with_particles([self._tag(word, tag) for tag, word in path], path)

    def tagged(self, sentences: Sequence[Sequence[Token]]) -> list[list[Tag]]:
        return list(map(self._sentence, sentences))
