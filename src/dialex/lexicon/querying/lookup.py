"""`lookup`: find a word or a pattern in either direction, gloss a sentence, or list where a word is attested."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import TYPE_CHECKING, Literal

import regex

from dialex.formats.arguments import public
from dialex.formats.tables.in_memory import File
from dialex.lexicon.articles.grouping import Article, By, check_side, collation_in
from dialex.lexicon.articles.senses import OTHER, BothWays, Sense
from dialex.lexicon.querying.attestations import Attestation, Concordance, Span, bracketed, occurrences
from dialex.lexicon.querying.glossing import ONLY_A_PATTERN, Gloss, gloss
from dialex.lexicon.querying.index import Index
from dialex.lexicon.querying.near import Neighbours
from dialex.lexicon.querying.places import Places
from dialex.lexicon.querying.untranslated import TextWord, Untranslated
from dialex.lexicon.selecting import Wanted, first_readings, has_wildcard, kind_rank, match_order, matcher
from dialex.results import Result
from dialex.text.normal import one_line, word_key
from dialex.text.standard import standard_of
from dialex.workspace.folder import Where, Workspace
from dialex.workspace.records import INFERRED, Entry, Pair, by_linked_key, frame_of

if TYPE_CHECKING:
    import pandas as pd

Mode = Literal["word", "pattern", "sentence"]
How = Literal["exact", "inflected", "near", "none"]


@dataclass(frozen=True)
class Found(Result):
    workspace: Workspace
    word: str
    """The query, or its one word without the punctuation around it."""
    how: How
    """Whether the matches have it, have the lemma of which it is a standard form, or are only spelt nearly like it."""
    articles: list[Article]
    matches: list[Entry]
    """The entries that matched. Their articles also hold the other spellings and forms."""
    containing: list[Entry]
    """For a word with no entry: the first others that have its letters."""
    senses: dict[str, list[Sense]]
    """By the id of their article."""
    examples: dict[str, Pair]
    """By id. An untranslated sentence has no standard side."""
    unchanged: dict[str, int]
    """How often the word, and the articles' standard forms, are linked to the same word in the other language."""
    mode: Mode
    """What the query was taken for."""
    gloss: list[Gloss]
    attestations: list[Attestation]
    regions: dict[Entry, dict[str, int]]
    """The count of each entry of the articles, by region."""
    of_other_kinds: int
    """The matches that `kinds` or `evidence` left out."""
    in_pairs: int
    """How often the distinct pairs have the word, on the side that has it most."""
    in_text: TextWord
    """What the untranslated text has of the query."""
    marked: dict[Entry, str]
    """The untranslated examples, with the entry's word in square brackets."""

    @property
    def exact(self) -> bool:
        """False if the word is not in the lexicon, and any matches are its nearest spellings."""
        return self.how in ("exact", "inflected")

    @property
    def entries(self) -> "pd.DataFrame":
        return frame_of(list(dict.fromkeys(e for article in self.articles for e in article.entries)), Entry._fields)

    @property
    def concordance(self) -> "pd.DataFrame":
        columns = ["source", "region", "variety", "dialect_word", "standard_word", "dialect", "standard", "id"]
        rows = [(a.pair.source, a.region, a.pair.variety, *a.words, *a.marked, a.pair.id) for a in self.attestations]
        return frame_of(rows, columns)


def _matching(query: str, index: Index, neighbours: Neighbours) -> tuple[Mode, str, list[Entry], list[Gloss]]:
    """What the query is taken for, the query without stray punctuation, the entries that have it, and its gloss."""
    if matches := index.with_words(key := word_key(query)):
        return "word", query, matches, []
    matches = index.with_words(*filter(matcher(key), index.words())) if has_wildcard(key) else []
    if regex.search(ONLY_A_PATTERN, key):
        return "pattern", query, matches, []
    glosses = gloss(query, index, neighbours)
    if matches or (has_wildcard(key) and not glosses):  # `wo?` may be meant either way, and gets both answers.
        return "pattern", query, matches, glosses if any(one.readings or one.unchanged for one in glosses) else []
    if len(glosses) > 1:
        return "sentence", query, [], glosses
    word = glosses[0].word if glosses else query
    return "word", word, index.with_words(word_key(word)), []


def _of_lemma(word: str, index: Index, found: Workspace) -> list[Entry]:
    base = standard_of(found.standard).lemma(word)
    return [entry for entry in index.with_words(word_key(base)) if entry.lemma == base] if base else []


def _whole(entries: Sequence[Entry], index: Index, by: By) -> list[Entry]:
    """Their articles, with all that share a headword, so that a homograph has the number that it has in an export."""
    headwords = {word_key(entry.headword if by == "dialect" else entry.lemma) for entry in entries}
    near = [*index.with_words(*headwords), *entries]
    return index.in_articles(*{entry.article for entry in near}) if by == "dialect" else near


def _articles(
    matches: Sequence[Entry], index: Index, by: By, wanted: Wanted
) -> tuple[list[Article], dict[str, list[Sense]]]:
    """Those that hold a match, in the matches' order, and their senses."""
    own = _whole(matches, index, by)
    both = BothWays(wanted.among(dict.fromkeys([*own, *_whole(own, index, OTHER[by])])))
    made = [both.articles[by][home] for home in dict.fromkeys(map(both.homes[by].__getitem__, matches))]
    shown = [a._replace(groups=sorted(a.groups, key=lambda g: min(map(kind_rank, g)))) for a in made]
    return shown, {article.id: both.senses(article, by) for article in made}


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
    words |= {key for e in matches if first[key := e.key[0]] == e and not index.usage(key).taken_for}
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
    places, neighbours = Places(index.placed, groups, level), Neighbours(found, index, wanted)
    wanted.check(index.kinds)
    mode, query, all_matches, glosses = _matching(query, index, neighbours)
    is_lacking, usage = not all_matches and mode != "pattern", index.usage(key := word_key(query))
    if is_lacking and mode == "word":
        all_matches = _of_lemma(query, index, found)
    matches = sorted(wanted.among(all_matches), key=match_order)
    how: How = "none" if not matches else "inflected" if is_lacking else "exact"
    reached = {*filter(index.is_in_lexicon, chain(all_matches, *(one.readings for one in glosses)))}
    corpus = Concordance(found)
    text, attestations = Untranslated(found, corpus.splits[0]), list[Attestation]()
    if concordance:
        sought = () if wanted else query.split() if mode == "pattern" else text.query_tokens(query)
        phrases = sorted({" ".join(key for t in sought for key in side.keys_in(t)) for side in corpus.splits} - {""})
        attestations += _attested(phrases, matches, corpus, found.pairs(bitext), places)
        attestations += _in_text(phrases, matches, index, text, places)
        key_of = cache(collation_in(found, "standard").key)
        attestations.sort(key=lambda a: [(key_of(name), name) for name in (a.pair.source, a.region, a.pair.variety)])
    is_unseen = is_lacking and not all_matches and not usage.same and not usage.taken_for
    if is_unseen and 0 < len(key.split()) <= 2 and (matches := neighbours.of(key)):
        how = "near"
    shown, senses = _articles(matches, index, by, wanted)
    inside = [entry for article in shown for entry in article.entries]
    counted = [] if mode == "pattern" else sorted({key, *(entry.key[1] for entry in inside if how != "near")})
    examples = {entry.example: pair for entry in inside if (pair := index.example(entry.example))}
    return Found(
        workspace=found,
        word=query,
        how=how,
        articles=shown,
        matches=matches,
        containing=neighbours.containing(key, matches) if is_lacking and mode == "word" and not all_matches else [],
        senses=senses,
        examples=examples,
        unchanged={word: count for word in counted if (count := index.usage(word).same)},
        mode=mode,
        gloss=[one._replace(readings=wanted.among(one.readings)) for one in glosses],
        attestations=attestations,
        regions={entry: places.rolled_up(entry) for entry in inside},
        of_other_kinds=len(reached) - len(wanted.among(reached)),
        in_pairs=max(usage.dialect, usage.standard),
        in_text=TextWord(usage.in_text, usage.taken_for),
        marked=dict(_marked(inside, examples, text)),
    )
