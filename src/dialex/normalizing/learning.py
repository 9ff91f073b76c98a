"""Make a normaliser from a workspace's lexicon, or from any sentence pairs."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from dialex.errors import InputError, warn
from dialex.formats.reading import read_lines
from dialex.lexicon.learning import Settings, cut, learn
from dialex.lexicon.rows import tokenised_rows
from dialex.normalizing.normalizer import Normalizer
from dialex.normalizing.vocabulary import Vocabulary
from dialex.progress import Progress, silent
from dialex.sample import STANDARD
from dialex.text.dictionary import forms, is_evidently
from dialex.text.languages import UNKNOWN, Language, language
from dialex.text.normal import word_form, word_key
from dialex.text.tokens import is_word, plain_tokens
from dialex.workspace.folder import Workspace
from dialex.workspace.records import Entry, Pair

Tokens = Sequence[str]

_IN_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[.,'’\xa0\u202f]\d{3}){1,4}")
_DECIMAL = re.compile(r"\d{1,14}(?:[.,]\d+)?")


def _count(line: str) -> int:
    """The last cell of a list's line, also as a spreadsheet writes it: `1.200`, `1,200`, `1200.0`. At least 1."""
    is_csv = re.search(r"[^\d],", line)
    cells = re.findall(r'"[^"]*"|[^,]+' if is_csv else r"[^\t ;|]+", line)
    number = cells[-1].strip('" ')
    if _IN_THOUSANDS.fullmatch(number):
        return int(re.sub(r"\D", "", number))
    return max(1, round(float(number.replace(",", ".")))) if _DECIMAL.fullmatch(number) else 1


def _given(paths: Sequence[Path]) -> tuple[Counter[str], list[Tokens]]:
    """The words of lists and running text, and the sentences. In a list, a number after a word is its count."""
    counts, sentences = Counter[str](), list[Tokens]()
    for path in paths:
        before = counts.total()
        for line in read_lines(path):
            tokens = plain_tokens(line)
            found = [word_form(token) for token in tokens if is_word(token)]
            if len(found) == 1:
                counts[found[0]] += _count(line)
            else:
                counts.update(found)
                sentences.append(tokens)
        if counts.total() == before:
            raise InputError(f"{path} holds no words. --vocabulary takes a word list or running text.")
    return counts, sentences


def _dictionary(standard: Language, counts: Counter[str]) -> Mapping[str, str]:
    if standard.code == UNKNOWN and is_evidently(counts, language(STANDARD)):
        warn("The languages are unknown, but the standard side is evidently German, so that dictionary is used.")
        standard = language(STANDARD)
    return forms(standard)


def normalizer_of(
    entries: Sequence[Entry],
    rows: Iterable[tuple[Tokens, Tokens]],
    standard: Language,
    page_counts: Counter[str],
    vocabulary: Sequence[Path],
    progress: Progress = silent,
) -> Normalizer:
    """`rows` are the tokenised pairs behind the entries, and `page_counts` the words of the standard pages."""
    progress("Preparing the standard vocabulary", 0, None)
    counts, sentences = _given(vocabulary)
    kept, in_pairs = Counter[str](), Counter[str]()
    for dialect_tokens, standard_tokens in rows:
        sides = (Counter(word_key(t) for t in tokens if is_word(t)) for tokens in (dialect_tokens, standard_tokens))
        kept.update(next(sides) & next(sides))
        in_pairs.update(word_form(token) for token in standard_tokens if is_word(token))
        sentences.append(standard_tokens)
    counts += in_pairs | page_counts
    keys = ([word_key(token) for token in sentence] for sentence in sentences)
    return Normalizer(entries, kept, Vocabulary(counts, keys, _dictionary(standard, counts)))


def from_workspace(workspace: Workspace, vocabulary: Sequence[Path], progress: Progress = silent) -> Normalizer:
    workspace.step("align")
    rows = (row[1:] for row in workspace.token_rows())
    counts = workspace.frequencies("standard")
    return normalizer_of(workspace.entries(), rows, workspace.standard, counts, vocabulary, progress)


def from_pairs(
    pairs: Sequence[Pair],
    languages: tuple[Language, Language],
    page_counts: Counter[str],
    vocabulary: Sequence[Path],
    verdicts: Mapping[tuple[str, str], str] | None = None,
    progress: Progress = silent,
) -> Normalizer:
    """Learns a lexicon of its own, by spelling. `verdicts` has the status of entries that were corrected or judged."""
    progress("Learning a lexicon from the training part", 0, None)
    rows = tokenised_rows(pairs, languages)
    candidates = learn(rows, languages, Settings(), progress=progress).candidates
    entries, _ = cut([entry._replace(status=(verdicts or {}).get(entry.key, "")) for entry in candidates], Settings())
    tokens = ((row.dialect, row.standard) for row in rows)
    return normalizer_of(entries, tokens, languages[1], page_counts, vocabulary, progress)
