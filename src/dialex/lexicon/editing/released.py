"""What a workspace of format 1 or 2 needs for its articles: the ids that it has published, and its same readings.

Those ids were headwords and positions, so this groups entries exactly as format 2 did, and must never be improved.
"""

import uuid
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import chain, pairwise
from typing import NamedTuple

from rapidfuzz.distance import Indel, LCSseq

from dialex.errors import DialexError
from dialex.formats.writing.files import Writer, tsv
from dialex.grouping import grouped
from dialex.lexicon.articles.ids import GUIDS, PUBLISHED_COLUMNS, Place, Places, new_id, places_table
from dialex.lexicon.querying.attestations import Concordance
from dialex.text.normal import without_accents, word_key
from dialex.text.similarity import undoubled
from dialex.text.tokens import plain_tokens
from dialex.workspace.folder import Workspace
from dialex.workspace.names import IDS, PUBLISHED_IDS, SAME_PROPOSED
from dialex.workspace.publication import tags_of
from dialex.workspace.records import DECIMALS, Entry, Pair, counts_cell


class _Article(NamedTuple):
    headword: str
    lemma: str
    entries: list[Entry]


def _fold(word: str) -> str:
    """Format 2 sorted by this. It had no rules for letters that writers mix up."""
    return without_accents(word.casefold())


def _links(entries: Iterable[Entry]) -> int:
    return sum(entry.count for entry in entries)


def _endings(lemma: str, entries: Sequence[Entry]) -> set[str]:
    return {e.key[1].removeprefix(word_key(lemma)) for e in entries if e.key[1].startswith(word_key(lemma))} - {""}


def _is_two_words(lemma: str, by_lemma: Mapping[str, Sequence[Entry]]) -> bool:
    base, own = _fold(lemma), by_lemma[lemma]
    if len(own) < 4 or len(endings := _endings(lemma, own)) < 2:
        return False
    if len({form[:1] for e in own if 2 * LCSseq.similarity(form := _fold(e.standard), base) < len(base)}) < 2:
        return False
    is_regular = [
        all(word_key(other) in entry.key[1] for entry in entries)
        for other, entries in by_lemma.items()
        if other != lemma and len(entries) > 1 and len(_endings(other, entries) & endings) > 1
    ]
    return sum(is_regular) >= max(2, 0.8 * len(is_regular))


def _followers(forms: Collection[str], sentences: Iterable[str]) -> Iterator[tuple[bool, bool]]:
    steps = chain.from_iterable(pairwise([*plain_tokens(sentence), "."]) for sentence in sentences)
    return ((following[0].isalnum(), following[0].isupper()) for token, following in steps if word_key(token) in forms)


def _standard_words(lemma: str, by_lemma: Mapping[str, list[Entry]], pairs: Collection[Pair]) -> list[list[Entry]]:
    entries, base = by_lemma[lemma], word_key(lemma)
    if not _is_two_words(lemma, by_lemma):
        return [entries]
    words = [[e for e in entries if e.key[1] != base and e.key[1].startswith(base) == regular] for regular in (0, 1)]
    usage = [Counter(_followers({e.key[1] for e in word}, {pair.standard for pair in pairs})) for word in words]
    near = [pair for pair in pairs if base in word_key.__wrapped__(pair.standard)]
    for entry in (entry for entry in entries if entry.key[1] == base):
        own = (pair.standard for pair in near if entry.key[0] in map(word_key, plain_tokens(pair.dialect)))
        shares = [[seen[after] / max(seen.total(), 1) for seen in usage] for after in _followers({base}, own)]
        for number, word in enumerate(words):
            word += [entry] * (sum(share[number] == max(share) for share in shares) >= 1 / 3 * len(shares))
    return words


def _dialect_words(article: _Article) -> Iterator[_Article]:
    def is_one(a: Entry, b: Entry) -> bool:
        alike = Indel.normalized_similarity(*(undoubled(_fold(one.dialect)) for one in (a, b))) >= 0.6
        return a.standard != b.standard and (alike or (a.looks_alike and b.looks_alike))

    words, groups = list[list[list[Entry]]](), grouped(article.entries, lambda e: (e.standard, e.group or e.dialect))
    for group in sorted(groups.values(), key=lambda g: (g[0].standard != article.lemma, -_links(g))):
        if (word := next((word for word in words if any(is_one(group[0], old[0]) for old in word)), None)) is None:
            words.append(word := [])
        word.append(group)
    return (_Article(word[0][0].dialect, article.lemma, list(chain(*word))) for word in words)


def _are_homographs(a: _Article, b: _Article) -> bool:
    x, y = _fold(a.lemma), _fold(b.lemma)
    is_one_stem = SequenceMatcher(None, x, y, autojunk=False).find_longest_match().size >= max(
        3, min(4, len(x), len(y))
    )
    return a.lemma == b.lemma or (not is_one_stem and a.entries[0].looks_alike and b.entries[0].looks_alike)


def _articles(entries: Sequence[Entry], pairs: Collection[Pair]) -> list[list[_Article]]:
    """The dialect's and the standard's, each in its order."""
    by_lemma, headed = grouped(entries, lambda entry: entry.lemma), dict[str, list[_Article]]()
    standard = [
        _Article(lemma, lemma, sorted(word, key=lambda e: (e[1] != lemma, e[1], -e.count, -e.frequency, e.dialect)))
        for lemma in by_lemma
        for word in filter(None, _standard_words(lemma, by_lemma, pairs))
    ]
    for word in sorted(chain.from_iterable(map(_dialect_words, standard)), key=lambda a: (-_links(a.entries), a.lemma)):
        if home := next((old for old in headed.setdefault(word.headword, []) if not _are_homographs(old, word)), None):
            home.entries.extend(word.entries)
        else:
            headed[word.headword].append(word)
    sides = chain(*headed.values()), standard
    return [sorted(side, key=lambda a: (_fold(a.headword), a.headword, -_links(a.entries), a.lemma)) for side in sides]


def _homograph_numbers(articles: Sequence[_Article]) -> list[int]:
    sharing = grouped(articles, lambda article: article.headword).values()
    return [number * (len(alike) > 1) for alike in sharing for number in range(1, len(alike) + 1)]


def _senses(article: _Article, homes: Mapping[Entry, Sequence[int]]) -> list[int]:
    """The positions of their articles in the other direction."""
    shared = Counter(home for entry in set(article.entries) for home in homes[entry])
    senses = grouped(dict.fromkeys(article.entries), lambda entry: max(homes[entry], key=shared.__getitem__))
    return sorted(senses, key=lambda home: -_links(senses[home]))


def _ids(workspace: Workspace, entries: Sequence[Entry], pairs: Collection[Pair]) -> dict[str, Writer]:
    sides, tags = _articles(entries, pairs), tags_of(workspace).values()
    numbers, ids, homes = list(map(_homograph_numbers, sides)), list[list[str]](), list[dict[Entry, list[int]]]()
    for side, articles in enumerate(sides):
        # Made from the head entry, so that the id stays with that if the article now comes apart.
        seeds = [(article.lemma, "") if side else article.entries[0].key for article in articles]
        first = {seed: position for position, seed in reversed(list(enumerate(seeds)))}
        ids.append([new_id(side, *seed, *[str(n)] * (first[seed] != n)) for n, seed in enumerate(seeds)])
        homes.append({entry: [] for entry in entries})
        for position, article in enumerate(articles):
            for entry in set(article.entries):
                homes[side][entry].append(position)
    rows = []
    for side, articles in enumerate(sides):
        for position, (article, number, own) in enumerate(zip(articles, numbers[side], ids[side], strict=True)):
            guid = uuid.uuid5(GUIDS, "\t".join([*tags, article.headword, *[article.lemma, str(number)] * bool(number)]))
            page = f"{'standard' if side else 'dialect'}={article.headword}" + f"&n={number}" * bool(number)
            rows.append((own, f"e{position + 1}", "" if side else f"{article.headword}{number or ''}_{guid}", page))
            for place, home in enumerate(_senses(article, homes[1 - side]), 1):
                in_lift = "" if side else str(uuid.uuid5(guid, f"{sides[1][home].lemma}\t{numbers[1][home]}"))
                rows.append((f"{own}.{ids[1 - side][home]}", f"e{position + 1}.{place}", in_lift, ""))
    places: Places = {e.key: Place(ids[0][homes[0][e][0]], ids[1][homes[1][e][0]]) for e in entries if homes[0][e]}
    return {IDS: places_table(places), PUBLISHED_IDS: tsv(PUBLISHED_COLUMNS, rows)}


def _same_readings(workspace: Workspace, entries: Sequence[Entry], pairs: Sequence[Pair]) -> Iterator[Entry]:
    """Of the entries' standard words and lemmas. The score is the share of the word's links that lead to itself."""
    known = {word_key(word): (word, entry) for entry in entries for word in (entry.lemma, entry.standard)}
    links, unchanged = Counter[str](), dict[str, list[Pair]]()
    for pair, sentence in Concordance(workspace).sentences(pairs):
        said, meant = (grouped(side, lambda part: part[1]) for side in sentence.parts)
        for i, partners in grouped(sentence.links, lambda link: link[0]).items():
            for key in (key for key, _ in said[i] if key in known):
                links[key] += pair.repeats
                if any((key, j) in meant[j] for _, j in partners):
                    unchanged.setdefault(key, []).extend([pair] * pair.repeats)
    for key, own in unchanged.items():
        (word, like), share = known[key], round(len(own) / links[key], DECIMALS)
        entry = Entry(word, word, share, len(own), share, 0.0, links[key], lemma=like.lemma, is_name=like.is_name)
        yield entry._replace(
            example=min(own, key=lambda pair: len(pair.dialect)).id,
            varieties=counts_cell(Counter(pair.variety for pair in own)),
            sources=counts_cell(Counter(pair.source for pair in own)),
            witnesses=len({pair.pattern for pair in own}),
            similarity=1.0,
            kind=like.kind and ("name" if like.is_name else "spelling"),
        )


def for_articles(workspace: Workspace, entries: Sequence[Entry], pairs: Sequence[Pair]) -> dict[str, Writer]:
    """`entries` are those that its exports had, and `pairs` what was aligned."""
    files = _ids(workspace, entries, {pair.id: pair for pair in reversed(pairs)}.values())
    with suppress(DialexError):  # Links that are lost or damaged are named by the commands that need them.
        files[SAME_PROPOSED] = tsv(Entry._fields, list(_same_readings(workspace, entries, pairs)))
    return files
