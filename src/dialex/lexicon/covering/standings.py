"""What the lexicon makes of each word of a sentence."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from dialex.lexicon.querying.attestations import Concordance
from dialex.lexicon.querying.untranslated import text_words
from dialex.text.normal import word_key
from dialex.text.standard import Standard, standard_of
from dialex.text.tokens import is_word, tokenize
from dialex.workspace.folder import Workspace
from dialex.workspace.records import EVIDENCE

SAME, NAME, FOREIGN, UNKNOWN = "standard", "name", "foreign", "unknown"
READ = (*EVIDENCE, SAME)
STANDINGS = (*READ, NAME, FOREIGN, UNKNOWN)


class Word(NamedTuple):
    written: str
    key: str
    standing: str


def _linked_to_themselves(concordance: Concordance, workspace: Workspace, standard: Standard) -> dict[str, str]:
    """A name has a capital that its place does not explain, and is in no dictionary."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for _, sentence in concordance.sentences(workspace.aligned_pairs().values()):
        for i, j in sentence.links:
            own = concordance.splits[0].keys_in(sentence.tokens[0][i])
            for word in concordance.splits[1].apart(sentence.tokens[1][j]):
                if word_key(word) in own:
                    is_name = (j or standard.has_dictionary) and word[:1].isupper() and not standard.is_known(word)
                    votes[word_key(word)][NAME if is_name and standard.may_be_name(word) else SAME] += 1
    return {key: NAME if own[NAME] > own[SAME] else SAME for key, own in votes.items()}


class Reader:
    def __init__(self, workspace: Workspace) -> None:
        self._languages, self._standard = (workspace.dialect, workspace.standard), standard_of(workspace.standard)
        concordance, in_text = Concordance(workspace), text_words(workspace)
        self._splits, self._parts = concordance.splits[0], cache(self._apart)
        self._standings = dict.fromkeys([*concordance.word_counts()[0], *in_text], UNKNOWN)
        self._standings |= _linked_to_themselves(concordance, workspace, self._standard)
        self._standings |= {key: word.taken_for for key, word in in_text.items() if word.taken_for}
        self._phrases: dict[str, dict[tuple[str, ...], str]] = defaultdict(dict)
        """By their first word."""
        for entry in sorted(workspace.entries(), key=lambda entry: -EVIDENCE.index(entry.evidence)):
            self._standings[entry.key[0]], side = entry.evidence, entry.dialect
            if len(parts := self._words([side] if side.isalpha() and side.isascii() else self.tokens(side))) > 1:
                self._phrases[parts[0].key][tuple(part.key for part in parts)] = entry.evidence
        self._parts.cache_clear()

    def tokens(self, text: str) -> list[str]:
        return tokenize(text, *self._languages)

    def _standing(self, word: str) -> str:
        """Empty for a number or a mark."""
        if not is_word(word):
            return ""
        if known := self._standings.get(key := word_key(word)):
            return known
        listed = self._standard.lemma_keys(key) if self._standard.has_dictionary else key in self._standard.common
        return SAME if listed else UNKNOWN

    def _apart(self, token: str) -> list[Word]:
        return [Word(part, word_key(part), self._standing(part)) for part in self._splits.apart(token)]

    def _words(self, tokens: Sequence[str]) -> list[Word]:
        return [word for token in tokens for word in self._parts(token)]

    def read(self, tokens: Sequence[str]) -> Iterator[Word]:
        """With clitics apart, and without numbers and marks. An entry of several words reads each of them."""
        words = self._words(tokens)
        for start in [place for place, word in enumerate(words) if word.key in self._phrases]:
            for keys, evidence in self._phrases[words[start].key].items():
                if tuple(word.key for word in words[start : start + len(keys)]) == keys:
                    for place in range(start, start + len(keys)):
                        if words[place].standing in (NAME, FOREIGN, UNKNOWN):
                            words[place] = words[place]._replace(standing=evidence)
        return (word for word in words if word.standing)
