"""`lookup`: find a word or a pattern in either direction, gloss a sentence, or list where a word is attested."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from dialex.formats.arguments import public
from dialex.formats.in_memory import File
from dialex.lexicon.articles.grouping import Article, By, articles, check_side
from dialex.lexicon.querying.attestations import Attestation, Concordance, Span, bracketed, occurrences
from dialex.lexicon.querying.glossing import Gloss, gloss, tokens_of
from dialex.lexicon.querying.index import Index
from dialex.lexicon.querying.near import Neighbours
from dialex.lexicon.querying.places import Places
from dialex.lexicon.querying.untranslated import TextWord, Untranslated
from dialex.lexicon.selecting import Wanted, first_readings, has_wildcard, kind_rank, match_order, matcher
from dialex.text.normal import one_line, word_key
from dialex.text.standard import standard_of
from dialex.text.tokens import is_word
from dialex.workspace.folder import Where, Workspace
from dialex.workspace.records import INFERRED, Entry, Pair, by_linked_key, frame_of

if TYPE_CHECKING:
    import pandas as pd

Mode = Literal["word", "pattern", "sentence"]


@dataclass(frozen=True)
class Found:
    workspace: Workspace
    exact: bool
    """False if the word is not in the lexicon, and these are its nearest spellings."""
    articles: list[Article]
    matches: list[Entry]
    """The entries that matched. Their articles also hold the other spellings and forms."""
    examples: dict[str, Pair]
    """By id. An untranslated sentence has no standard side."""
    unchanged: dict[str, int]
    """How often the word, and the articles' standard forms, stand on both sides of a pair. The lexicon omits that."""
    mode: Mode
    """What the query was taken for."""
    gloss: list[Gloss]
    attestations: list[Attestation]
    regions: dict[Entry, dict[str, int]]
    """The count of each entry of the articles, by region."""
    of_other_kinds: int
    """The matches that `kinds` or `evidence` left out."""
    in_text: TextWord
    """What the untranslated text has of the query."""
    marked: dict[Entry, str]
    """The untranslated examples, with the entry's word in square brackets."""

    @property
    def entries(self) -> "pd.DataFrame":
        return frame_of(list(dict.fromkeys(e for article in self.articles for e in article.entries)), Entry._fields)

    @property
    def concordance(self) -> "pd.DataFrame":
        columns = ["source", "region", "variety", "dialect_word", "standard_word", "dialect", "standard", "id"]
        rows = [(a.pair.source, a.region, a.pair.variety, *a.words, *a.marked, a.pair.id) for a in self.attestations]
        return frame_of(rows, columns)


def _matching(
    query: str, tokens: Sequence[str], index: Index, found: Workspace, corpus: Concordance
) -> tuple[Mode, list[Entry]]:
    key = word_key(query)
    if matches := index.with_words(*filter(matcher(key), index.words()) if has_wildcard(key) else [key]):
        return "pattern" if has_wildcard(key) else "word", matches
    # A question mark that ends several words is punctuation, and so is one that a space follows.
    if "*" in key or "?" in key.replace("? ", "").rstrip("?!\"'”“»«)"):
        return "pattern", []
    parts = (sum(len(splits.keys_in(token)) for token in tokens if is_word(token)) for splits in corpus.splits)
    if " " in key or max(parts) > 1:
        return "sentence", []
    if has_wildcard(key):
        return "pattern", []
    base = standard_of(found.standard).lemma(query)
    return "word", [entry for entry in index.with_words(word_key(base)) if entry.lemma == base] if base else []


def _articles(matches: Sequence[Entry], index: Index, by: By, wanted: Wanted) -> list[Article]:
    """Those that hold a match, in the matches' order."""
    rank = {entry: n for n, entry in enumerate(matches)}
    # With all that share a headword, so that a homograph has the number that it has in an export.
    if by == "dialect":
        near = index.with_words(*{word_key(entry.headword) for entry in matches})
        near = index.in_articles(*{entry.article for entry in (*matches, *near)})
    else:
        near = index.with_words(*{word_key(entry.lemma) for entry in matches})
    made = articles(wanted.among(near), by)
    shown = (a._replace(groups=sorted(a.groups, key=lambda g: min(map(kind_rank, g)))) for a in made)
    firsts = [(min(rank.get(entry, len(rank)) for entry in article.entries), article) for article in shown]
    return [article for first, article in sorted(firsts, key=lambda row: row[0]) if first < len(rank)]


def _widest(spots: Iterable[Sequence[Span]]) -> list[tuple[Span, Span]]:
    """In order, without those that lie inside another."""
    found: list[tuple[Span, Span]] = []
    for here, there in sorted(spots, key=lambda spans: -len(spans[0] + spans[1])):
        if not any({*here} <= {*wider[0]} and {*there} <= {*wider[1]} for wider in found):
            found.append((here, there))
    return sorted(found)


def _attested(
    phrases: Sequence[str], matches: Sequence[Entry], corpus: Concordance, pairs: Sequence[Pair], places: Places
) -> Iterator[Attestation]:
    """Wherever a match is linked, and wherever the phrases stand, be they linked to no entry or to nothing."""
    keys, wanted = by_linked_key(matches), [(matcher(phrase), len(phrase.split())) for phrase in phrases]
    ids = corpus.ids_with(0, {dialect.split()[0] for dialect, _ in keys}.__contains__).union(
        *(corpus.ids_with(side, matcher(phrase.split()[0])) for phrase in phrases for side in (0, 1))
    )
    for pair, sentence in corpus.sentences(pair for pair in pairs if pair.id in ids):
        spots: list[Sequence[Span]] = [spans for _, *spans in sentence.entry_keys(keys)]
        spots += (spans for is_wanted, length in wanted for spans in occurrences(sentence, is_wanted, length))
        for spans in _widest(spots):
            yield Attestation(pair, places.region_of(pair), sentence.tokens[0], sentence.tokens[1], *spans)


def _in_text(
    phrases: Sequence[str], matches: Sequence[Entry], index: Index, text: Untranslated, places: Places
) -> Iterator[Attestation]:
    """Nothing is linked there, so a match counts if it was inferred from its word, or is that word's first reading."""
    first = first_readings(index.with_words(*(entry.key[0] for entry in matches)))
    words = {entry.key[0] for entry in matches if entry.evidence == INFERRED}
    words |= {key for e in matches if first[key := e.key[0]] == e and not index.in_text(key).taken_for}
    patterns = [(matcher(phrase), len(phrase.split())) for phrase in phrases]
    wanted = [*patterns, *((words.__contains__, length) for length in {len(word.split()) for word in words})]
    for pair in text.perhaps_with({*words, *phrases}):
        sentence = text.tokenised(pair)
        for spans in _widest([spans for one in wanted for spans in occurrences(sentence, *one)]):
            yield Attestation(pair, places.region_of(pair), sentence.tokens[0], (), *spans)


def _marked(entries: Iterable[Entry], examples: Mapping[str, Pair], text: Untranslated) -> Iterator[tuple[Entry, str]]:
    for entry in entries:
        if (pair := examples.get(entry.example)) and not pair.standard:
            yield entry, bracketed(pair.dialect, *text.first_place(pair, entry.key[0]))


@public
def lookup(
    word: str,
    workspace: Where = None,
    *,
    kinds: str | Sequence[str] = (),
    evidence: str | Sequence[str] = (),
    by: By = "standard",
    concordance: bool = False,
    groups: File | None = None,
    level: str | None = None,
    encoding: str | None = None,
) -> Found:
    """The articles in which `word` is a dialect form, a standard form or the lemma, whatever its case.

    It may have the wildcards `*` and `?`. Several words that are no entry are glossed one by one.
    """
    check_side(by)
    found, query, wanted = Workspace.find(workspace), one_line(word), Wanted.of(kinds, evidence)
    index = Index(found, bitext := found.step("align")["bitext"], encoding)
    places, key, tokens = Places(index.placed, groups, level), word_key(query), tokens_of(query, found)
    wanted.check(index.kinds)
    corpus, neighbours = Concordance(found), Neighbours(found, index, wanted)
    mode, all_matches = _matching(query, tokens, index, found, corpus)
    matches = sorted(wanted.among(all_matches), key=match_order)
    glosses = gloss(tokens, index, corpus.splits, neighbours) if mode == "sentence" else []
    reached = {*all_matches, *(entry for one in glosses for entry in one.readings)}
    sought = () if wanted else query.split() if mode == "pattern" else tokens
    text, attestations = Untranslated(found, corpus.splits[0]), list[Attestation]()
    if concordance:
        phrases = sorted({" ".join(key for t in sought for key in side.keys_in(t)) for side in corpus.splits} - {""})
        attestations += _attested(phrases, matches, corpus, found.pairs(bitext), places)
        attestations += _in_text(phrases, matches, index, text, places)
    exact, counts_unchanged = bool(matches), mode != "pattern" and not found.settings("align")["keep_identical"]
    is_unseen = not all_matches and not (counts_unchanged and index.uses(key).on_both_sides)
    if key and is_unseen and not index.in_text(key).taken_for and mode != "pattern" and len(key.split()) <= 2:
        matches = neighbours.of(key)
    shown = _articles(matches, index, by, wanted)
    inside = [entry for article in shown for entry in article.entries]
    counted = sorted({key, *(entry.key[1] for entry in inside if exact)}) if counts_unchanged else []
    examples = {entry.example: pair for entry in inside if (pair := index.example(entry.example))}
    return Found(
        found,
        exact,
        shown,
        matches,
        examples,
        {word: count for word in counted if (count := index.uses(word).on_both_sides)},
        mode,
        [one._replace(readings=wanted.among(one.readings)) for one in glosses],
        sorted(attestations, key=lambda a: (a.pair.source, a.region, a.pair.variety)),
        {entry: places.rolled_up(entry) for entry in inside},
        len(reached) - len(wanted.among(reached)),
        index.in_text(key),
        dict(_marked(inside, examples, text)),
    )
