"""A chrF for dialects, which have no fixed spelling: an attested spelling of a reference's word counts as that word."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from dialex.errors import warn
from dialex.lexicon.learning import lexicon_of
from dialex.mt.data.choosing import Chosen
from dialex.mt.data.direction import as_given
from dialex.mt.scoring.metrics import Array, Chrf, Triple
from dialex.mt.systems.learning import distinct_pairs, languages_of
from dialex.progress import Progress
from dialex.text.normal import digest, word_key
from dialex.text.tokens import words
from dialex.workspace.records import INFERRED, Entry


def attested(chosen: Chosen, progress: Progress) -> tuple[list[Entry], str]:
    """The lexicon of the data's dialect, and where it is from."""
    if (workspace := chosen.own_workspace) and workspace.has("align") and workspace.step("align"):
        # What was inferred may be from the very sentences that are scored, and nobody has seen it translated.
        return [entry for entry in workspace.entries() if entry.evidence != INFERRED], "workspace"
    warn("There is no lexicon of this dialect, so spelling variants are learnt from the data's own pairs. See -w.")
    pairs = distinct_pairs([*as_given(chosen.dataset).segments, *chosen.dataset.training])
    return lexicon_of(pairs, languages_of(chosen, None), None, progress).entries, "data"


class VariantChrf(Chrf):
    def __init__(self, entries: Iterable[Entry], origin: str) -> None:
        super().__init__()
        self.name, self._origin = "chrf-variants", origin
        spellings = defaultdict(set)
        for entry in entries:
            dialect, standard = entry.key
            # Neither the standard's own spelling nor another word for the same thing is a variant.
            if dialect != standard and " " not in dialect and not entry.is_loose:
                spellings[standard, word_key(entry.group or dialect)].add(dialect)
        self._sets = sorted(sorted(found) for found in spellings.values() if len(found) > 1)
        self._variants: dict[str, set[str]] = defaultdict(set)
        for found in self._sets:
            for spelling in found:
                self._variants[spelling].update(found)
        if not self._sets:
            warn("The lexicon has no word in two spellings, so chrf-variants is plain chrF.")

    def _respelt(self, source: str, text: str, reference: str) -> str:
        """Each word of the reference is used once. A word that was left as it stands in the source stays."""
        own, copied = words(text), set(map(word_key, words(source)))
        forms = {word_key(word): word for word in words(reference)}
        given, wanted = Counter(map(word_key, own)), Counter(map(word_key, words(reference)))
        surplus, lacking, parts, position = given - wanted, wanted - given, [], 0
        for word in own:
            if (start := text.find(word, position)) < 0:
                continue
            key, form = word_key(word), word
            if surplus[key] and key not in copied and (found := self._variants.get(key, set()) & set(+lacking)):
                form = forms[min(found)]
                form = (form[0].upper() if word[0].isupper() else form[0].lower()) + form[1:]
                surplus[key] -= 1
                lacking[min(found)] -= 1
            parts += [text[position:start], form]
            position = start + len(word)
        return "".join(parts) + text[position:]

    def statistics(self, triples: Sequence[Triple]) -> Array:
        plain = super().statistics(triples)
        forgiven = super().statistics([t._replace(translation=self._respelt(*t[:3])) for t in triples])
        return np.where((self.sentence_scores(forgiven) > self.sentence_scores(plain))[:, None], forgiven, plain)

    def signature(self, references: int) -> str:
        sets = f"variants:{self._origin}|sets:{len(self._sets)}|hash:{digest('', json.dumps(self._sets))[:8]}"
        return f"{super().signature(references)}|{sets}"
