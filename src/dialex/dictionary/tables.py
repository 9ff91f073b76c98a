"""The dictionary as tables, cut into pages that store.js reads one at a time."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

from dialex.dictionary.quoting import marks, quoted
from dialex.dictionary.spelling import spelling_rules
from dialex.dictionary.word_list import other_words, word_list
from dialex.errors import DialexError, warn
from dialex.lexicon.articles.details import detail_line
from dialex.lexicon.articles.grouping import Article, By
from dialex.lexicon.articles.senses import OTHER, BothWays
from dialex.lexicon.querying.filtering import Selection, is_checked
from dialex.lexicon.querying.glossing import LONGEST_PHRASE
from dialex.lexicon.querying.untranslated import text_words
from dialex.lexicon.selecting import kind_rank, match_order
from dialex.text.normal import word_key
from dialex.workspace.attribution import page_url
from dialex.workspace.names import SOUNDS
from dialex.workspace.records import EVIDENCE, INFERRED, KINDS, counts_in


class Layout(NamedTuple):
    size: int
    """Rows a page: some tens of kilobytes."""
    fields: str


_ARTICLES = Layout(500, "headword homograph isName checked senses unchanged")
LAYOUTS = {
    "words": Layout(5000, "key dialect standard inflects unchanged parts outline"),
    "others": Layout(5000, "key uses takenFor parts"),
    "entries": Layout(
        500,
        "dialect standard lemma kind score count quartile isName looksAlike isChecked rank homes places example marks "
        "evidence",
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


class Tables:
    """Rows are bare lists that name one another by position, and each example is there once."""

    def __init__(self, selection: Selection, shapes: Sequence[Mapping[str, Any]] = ()) -> None:
        self._selection, self._workspace = selection, selection.workspace
        self.both = BothWays(selection.entries)
        # In the order of the standard articles, so that one article's entries share a page.
        self.numbers = {
            entry: number
            for number, entry in enumerate(dict.fromkeys(e for a in self.both.articles["standard"] for e in a.entries))
        }
        self._varieties, self._examples, origins = _Numbering(), _Numbering(), _Numbering()
        try:
            self._marks = dict(marks(selection.entries, selection.examples, selection.corpus, selection.text))
            self._unchanged = self._spelt_the_same()
            self._sounds = self._workspace.read_json(SOUNDS)
            written = [selection.corpus.tokens(side, selection.pairs) for side in (0, 1)]
        except DialexError as error:
            warn(f"No word is marked in the examples, and the search forgives less. {error}")
            self._marks, self._unchanged, self._sounds, written = {}, {}, {}, [{}, {}]
        self.rows: dict[str, Sequence[Any]] = {
            "entries": list(self._entries()),
            "words": word_list(self.numbers, self._unchanged, written, self._workspace.standard),
        }
        # The words of the whole text would give away a source that is left out.
        in_text = {} if selection.filters.narrows else text_words(self._workspace)
        self.rows["others"] = other_words(self.rows["words"], in_text, selection.corpus.splits[0])
        self.rows |= {by: [self._article(article, by) for article in self.both.articles[by]] for by in OTHER}
        self.rows["examples"] = [
            (
                quoted(pair.dialect),
                quoted(pair.standard),
                origins[pair.source, pair.variety, pair.dialect_title, page_url(self._workspace, pair, "dialect")],
            )
            for pair in map(selection.examples.__getitem__, self._examples)
        ]
        self.rows["origins"] = list(origins)
        self.rows["shapes"] = [(shape["region"], shape["label"], shape["path"]) for shape in shapes]

    def _spelt_the_same(self) -> dict[str, Counter[str]]:
        """By word and variety. These make no entries, but a reader must not take a rare spelling for the usual one."""
        found: dict[str, Counter[str]] = defaultdict(Counter)
        if not self._workspace.settings("align")["keep_identical"]:
            for pair in self._selection.attested:
                for key, count in self._selection.corpus.on_both_sides(pair.id).items():
                    found[key][pair.variety.replace(";", ",")] += count * pair.repeats
        return {key: counts for key, counts in found.items() if any(map(str.isalpha, key))}

    def _places(self, counts: Counter[str]) -> list[tuple[int, int]]:
        return [(self._varieties[name], count) for name, count in counts.items() if name]

    def _entries(self) -> Iterator[tuple[object, ...]]:
        ranks = {entry: rank for rank, entry in enumerate(sorted(self.numbers, key=match_order))}
        for entry in self.numbers:
            yield (
                entry.dialect,
                entry.standard,
                "" if entry.lemma == entry.standard else entry.lemma,
                kind_rank(entry),
                round(entry.score, 2),
                entry.count,
                entry.quartile,
                *map(int, (entry.is_name, entry.looks_alike, is_checked(entry))),
                ranks[entry],
                [[self.both.homes[by][entry]] for by in OTHER],
                self._places(counts_in(entry.varieties)),
                self._examples[entry.example] if entry.example in self._selection.examples else -1,
                self._marks.get(entry, 0),
                EVIDENCE.index(entry.evidence),
            )

    def _article(self, article: Article, by: By) -> tuple[object, ...]:
        senses = [
            (
                counterpart.headword,
                counterpart.homograph,
                [[self.numbers[entry] for entry in group] for group in groups],
                "" if (first := groups[0][0]).standard == first.lemma else first.standard,
                int(all(entry.evidence == INFERRED for group in groups for entry in group)),
                detail_line(list(chain(*groups))),
            )
            for counterpart, groups in self.both.senses(article, by)
        ]
        forms = {word_key(entry.standard): entry.standard for entry in article.entries if by == "standard"}
        same = [(form, counts) for key, form in forms.items() if (counts := self._unchanged.get(key))]
        checked = list(map(is_checked, article.entries))
        return (
            article.headword,
            article.homograph,
            int(article.is_name),
            any(checked) + all(checked),
            senses,
            [(form, counts.total(), self._places(counts)) for form, counts in same],
        )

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
        return {
            "tables": {
                name: {"size": size, "fields": fields.split(), "count": len(self.rows.get(name, ()))}
                for name, (size, fields) in LAYOUTS.items()
            },
            "firstKeys": {
                name: [row[0] for row in self.rows[name][:: LAYOUTS[name].size]] for name in ("words", "others")
            },
            "spelling": spelling_rules(outlines, self._workspace, self._sounds),
            "kinds": KINDS,
            "evidence": EVIDENCE,
            "longestPhrase": LONGEST_PHRASE,
            "places": [(name, self._selection.places.around(name)) for name in self._varieties],
        }
