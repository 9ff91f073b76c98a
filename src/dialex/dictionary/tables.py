"""The dictionary as tables, cut into pages that store.js reads one at a time."""

from collections.abc import Container, Hashable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

from dialex.dictionary.addresses import addresses
from dialex.dictionary.origins import source_label
from dialex.dictionary.quoting import marks, quoted
from dialex.dictionary.spelling import glossing_rules, spelling_rules
from dialex.dictionary.word_list import keyed_rows, usage_rows, word_rows
from dialex.errors import DialexError, warn
from dialex.lexicon.articles.details import details_of
from dialex.lexicon.articles.grouping import Article, By, collation_in
from dialex.lexicon.articles.senses import OTHER, Sense
from dialex.lexicon.querying.filtering import Selection
from dialex.lexicon.querying.untranslated import text_words
from dialex.lexicon.querying.words import Usage, usage_table, word_table
from dialex.lexicon.selecting import kind_rank, match_order, reading_order
from dialex.text.normal import word_key
from dialex.text.word_classes import name_of
from dialex.workspace.attribution import page_url
from dialex.workspace.names import SOUNDS
from dialex.workspace.records import EVIDENCE, INFERRED, KINDS, counts_in


class Layout(NamedTuple):
    size: int
    """Rows a page: some tens of kilobytes."""
    fields: str


_HEADING = "address headword homograph pos gender isName lacksCitationForm"
_SENSE = f"{_HEADING} forms quoting form isInferred definition note"
_USAGE = "lean dialect standard same inText takenFor dialectParts standardParts"
_ARTICLES = Layout(500, f"{_HEADING} checked senses")
_KEYED = "words", "usage", "addresses"
LAYOUTS = {
    "words": Layout(5000, "key dialect standard outline"),
    "usage": Layout(3000, f"key {_USAGE} inflects"),
    "addresses": Layout(2000, "key side position"),
    "entries": Layout(
        500,
        "dialect standard lemma label kind score count quartile isName looksAlike isChecked isSame isInLexicon rank "
        "readingRank homes places example marks evidence",
    ),
    "dialect": _ARTICLES,
    "standard": _ARTICLES,
    "examples": Layout(200, "dialect standard origin"),
    "origins": Layout(500, "source variety title url"),
    "shapes": Layout(10_000, "region label path"),
    "sounds": Layout(100, "change entries"),
}


class _Numbering(dict[Any, int]):
    """Gives each new key the next number."""

    def __missing__(self, key: Hashable) -> int:
        self[key] = len(self)
        return self[key]


def _heading(article: Article) -> tuple[object, ...]:
    flags = map(int, (article.is_name, article.lacks_citation_form))
    return article.id, article.headword, article.homograph, name_of(article.pos), article.gender, *flags


class Tables:
    """Rows are bare lists that name one another by position, and each example is there once."""

    def __init__(self, selection: Selection, words: dict[str, Any], shapes: Sequence[Mapping[str, Any]] = ()) -> None:
        self._selection, self._workspace = selection, selection.workspace
        self.both, self._lexicon = selection.both_ways, set(selection.entries)
        # In the order of the standard articles, so that one article's entries share a page.
        self.numbers = {
            entry: number
            for number, entry in enumerate(dict.fromkeys(e for a in self.both.articles["standard"] for e in a.entries))
        }
        self._varieties, self._examples, origins = _Numbering(), _Numbering(), _Numbering()
        self.rows: dict[str, Sequence[Any]] = {"words": word_rows(listed := word_table(list(self.numbers)))}
        try:
            self._marks = dict(marks(selection.in_articles, selection.examples, selection.corpus, selection.text))
            self._sounds, self.rows["usage"] = self._workspace.read_json(SOUNDS), self._usage(listed)
        except DialexError as error:
            warn(f"No word is marked in the examples, and the search forgives less. {error}")
            self._marks, self._sounds, self.rows["usage"] = {}, {}, []
        self.rows["entries"] = list(self._entries())
        self.rows["addresses"] = keyed_rows(addresses(self._workspace, self.both))
        self.rows |= {by: [self._article(article, by) for article in self.both.articles[by]] for by in OTHER}
        self.rows["examples"] = [
            (
                quoted(pair.dialect),
                quoted(pair.standard),
                origins[pair.source, pair.variety, pair.dialect_title, page_url(self._workspace, pair, "dialect")],
            )
            for pair in map(selection.examples.__getitem__, self._examples)
        ]
        labels = {source["name"]: source_label(self._workspace, source, words) for source in selection.sources}
        self.rows["origins"] = [(labels.get(source, source), *rest) for source, *rest in origins]
        self.rows["shapes"] = [(shape["region"], shape["label"], shape["path"]) for shape in shapes]

    def _usage(self, listed: Container[str]) -> list[Sequence[Any]]:
        """The words of the whole text would give away a source that is left out."""
        selection, entries = self._selection, list(self.numbers)
        in_text, only = ({}, selection.pairs) if selection.filters.narrows else (text_words(self._workspace), None)
        usage = usage_table(self._workspace, entries, selection.corpus, in_text, only)
        unlisted = (token for token in selection.corpus.tokens(1, selection.pairs) if word_key(token) not in listed)
        return usage_rows(usage, entries, unlisted, self._workspace.standard)

    def _entries(self) -> Iterator[tuple[object, ...]]:
        orders = match_order, lambda entry: (reading_order(entry), entry.key)
        ranks = [{entry: rank for rank, entry in enumerate(sorted(self.numbers, key=order))} for order in orders]
        for entry in self.numbers:
            yield (
                entry.dialect,
                entry.standard,
                "" if entry.lemma == entry.standard else entry.lemma,
                entry.label,
                kind_rank(entry),
                round(entry.score, 2),
                entry.count,
                entry.quartile,
                *map(int, (entry.is_name, entry.looks_alike, entry.is_checked, entry.is_same, entry in self._lexicon)),
                *(rank[entry] for rank in ranks),
                [self.both.homes[by][entry] for by in OTHER],
                [(self._varieties[name], count) for name, count in counts_in(entry.varieties).items() if name],
                self._examples[entry.example] if entry.example in self._selection.examples else -1,
                self._marks.get(entry, 0),
                EVIDENCE.index(entry.evidence),
            )

    def _sense(self, sense: Sense) -> tuple[object, ...]:
        entries = sense.entries
        said = details_of(entries)
        return (
            *_heading(sense.counterpart),
            [[self.numbers[entry] for entry in form] for form in sense.forms],
            [self.numbers[entry] for entry in sense.quoting(self._selection.examples)],
            "" if entries[0].standard == entries[0].lemma else entries[0].standard,
            int(all(entry.evidence == INFERRED for entry in entries)),
            *(said.get(name, "") for name in ("definition", "note")),
        )

    def _article(self, article: Article, by: By) -> tuple[object, ...]:
        checked = [entry.is_checked for entry in article.entries if entry in self._lexicon]
        senses = list(map(self._sense, self.both.senses(article, by)))
        return *_heading(article), any(checked) * (1 + all(checked)), senses

    def pages(self) -> Iterator[tuple[str, Sequence[Any]]]:
        for name, rows in self.rows.items():
            size = LAYOUTS[name].size
            for start in range(0, len(rows), size):
                yield f"{name}-{start // size}", rows[start : start + size]

    @property
    def facts(self) -> dict[str, Any]:
        """What a page must know before it reads any table."""
        words = self.rows["words"]
        outlines = (bare or key for key, *_, bare in words)
        places = [(name, self._selection.places.around(name)) for name in self._varieties]
        regions = (region for region, *_ in self.rows["shapes"] if region)
        return {
            "tables": {
                name: {"size": size, "fields": fields.split(), "count": len(self.rows.get(name, ()))}
                for name, (size, fields) in LAYOUTS.items()
            },
            "firstKeys": {name: [row[0] for row in self.rows[name][:: LAYOUTS[name].size]] for name in _KEYED},
            "senseFields": _SENSE.split(),
            "unseen": dict(zip(_USAGE.split(), Usage(), strict=True)),
            "spelling": spelling_rules(outlines, self._workspace, self._sounds),
            "kinds": KINDS,
            "evidence": EVIDENCE,
            "glossing": glossing_rules(),
            "places": places,
            "placesInOrder": list(collation_in(self._workspace, "standard").ranks(chain(*places, regions))),
        }
