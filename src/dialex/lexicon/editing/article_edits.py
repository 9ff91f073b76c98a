"""What the lines of `corrections.tsv` do to articles. Each names an entry, and holds for its sense or its article."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from dialex.errors import some, warn
from dialex.grouping import grouped
from dialex.lexicon.articles.headwords import headword_of, standard_word
from dialex.lexicon.articles.ids import Place, Places, is_article_id, new_id
from dialex.lexicon.editing.arranging import arranged, closest
from dialex.lexicon.editing.corrections import MOVES, OF_ARTICLES, OF_SENSES, Correction, matching
from dialex.lexicon.editing.grammar import with_kind, with_lemma, with_pos
from dialex.text.languages import Language
from dialex.text.normal import pair_id
from dialex.workspace.names import CORRECTIONS
from dialex.workspace.records import NO_EXAMPLE, OWN_EXAMPLE, Entry, Key, Pair

_FIRST = (*MOVES, "lemma", "no example")


def _in_order(lines: Sequence[Correction]) -> list[Correction]:
    """A sheet's other cells speak of its rows where it has put them, in whichever reading it did so."""
    first = {line.sheet: line.line for line in reversed(lines) if line.sheet}

    def position(line: Correction) -> tuple[int, int]:
        action = "no example" if line.action == "example" and not line.replacement else line.action
        is_first = action in _FIRST
        return (first.get(line.sheet, line.line), _FIRST.index(action)) if is_first else (line.line, len(_FIRST))

    return sorted(lines, key=position)


def after_replacements(
    lines: Sequence[Correction], places: Places, successors: Mapping[Key, Key], kept: Container[Key]
) -> tuple[list[Correction], Places]:
    """An entry whose words were mended keeps its edits and its place."""
    heirs, places = dict[Key, Key](), dict(places)
    for old in successors:
        way = [old]
        while way[-1] not in kept and successors.get(way[-1], old) not in way:
            way.append(successors[way[-1]])
        if (new := way[-1]) != old:
            heirs[old] = new
            if old in places and new not in places:
                places[new] = places[old] if old[1] == new[1] else Place(places[old].word, "")

    def followed(line: Correction) -> Correction:
        dialect, standard = heirs.get(line.key, line[1:3]) if line.action in OF_ARTICLES else line[1:3]
        return line._replace(dialect=dialect, standard=standard)

    return list(map(followed, lines)), places


class _Articles:
    """They change line by line, so each line finds them as the lines above have left them."""

    def __init__(
        self,
        entries: Mapping[Key, Entry],
        lines: Sequence[Correction],
        before: Places,
        edited_as: Mapping[Key, str],
        fixed: set[str],
    ) -> None:
        targets = {line.replacement for line in lines if line.action in MOVES}
        named = (line.key for line in lines if line.action in OF_ARTICLES)
        edited = fixed | targets | {before[key].word for key in named if key in before}
        self.entries, self.places = arranged(entries, before, edited, edited_as)
        self._given, self._before, self._lines = entries, before, lines
        self._words = grouped(self.entries if lines else (), lambda key: self.places[key].word)
        self._members = defaultdict[str, list[Key]](list)
        self._members.update(self._words)
        self._made = {line.replacement for line in lines if line.action == "move"}
        self._merged, self._headwords, self._hidden = dict[str, str](), dict[str, str](), dict[str, bool]()
        self._moved, self._followed = set[str](), set[Key]()
        self.grammar = defaultdict[Key, dict[str, str]](dict)
        """The lemmas and parts of speech that lines gave."""
        self.examples = dict[str, Pair]()
        self.applied, self.faults = Counter[str](), list[str]()

    def _named(self, line: Correction) -> list[Key]:
        """Where its entry has gone, another of that sense or article stands in."""
        if line.action not in OF_ARTICLES:  # It gave a kind, unless a later line gave another.
            return [key for key in matching(line.result, self.entries) if self._given[key].kind == line.new_kind]
        if (keys := matching(line.key, self.entries)) or not (last := self.places.get(line.key)):
            return keys
        others = self._words.get(last.word, [])
        if line.action in OF_SENSES:
            others = [key for key in others if self.places[key].standard_article == last.standard_article]
        elif line.action in ("lemma", "move"):
            others = [key for key in others if key[line.action == "lemma"] == line.key[line.action == "lemma"]]
        return sorted(others, key=lambda key: key[0] != line.key[0])[:1]

    def _sense(self, key: Key) -> list[Key]:
        word = standard_word(self.entries[key])
        return [own for own in self._members[self.entries[key].article] if standard_word(self.entries[own]) == word]

    def _spellings(self, key: Key) -> list[Key]:
        return [own for own in self._members[self.entries[key].article] if own[1] == key[1]]

    def _set(self, keys: Iterable[Key], **fields: Any) -> None:
        self.entries |= {key: self.entries[key]._replace(**fields) for key in keys}

    def _called(self, name: str, own: str) -> list[str]:
        """The other articles with this headword, or else with this spelling."""
        articles = {article: keys for article, keys in self._members.items() if keys and article != own}
        headed = [a for a, keys in articles.items() if (self._headwords.get(a) or self._headword(a, keys)) == name]
        return headed or [a for a, keys in articles.items() if any(self.entries[key].dialect == name for key in keys)]

    def _target(self, line: Correction, key: Key) -> str:
        name, own = line.replacement, self.entries[key].article
        if is_article_id(name):
            is_known = name in self._words or name in self._made or any(p.word == name for p in self.places.values())
            found = [name] * is_known
        else:
            found = self._called(name, own) or [new_id(0, name)] * (line.action == "move")
        if len(found) != 1:
            cause = f"several articles are called {name}: {some(found)}" if found else f"there is no article {name}"
            self.faults.append(f"line {line.line}: {cause}. Give an id from the column `article` of the lexicon.")
            return own
        while found[0] in self._merged:
            found[0] = self._merged[found[0]]
        return found[0]

    def _followers(self, key: Key, target: str) -> list[Key]:
        """Spellings that came after it was moved."""
        word = self._words[self.places[key].word]
        old = [own for own in word if own in self._before]
        new = (own for own in word if key in old and own not in old and closest(own, old, self.entries) == key)
        return [*(own for own in old if self._before[own].joined == target and own not in self._followed), *new]

    def _put(self, keys: Sequence[Key], article: str) -> None:
        for key in keys:
            left = self.entries[key].article
            self._members[left] = [own for own in self._members[left] if own != key]
            self._members[article] = [*self._members[article], key]
            self._moved |= {left, article}
        self._set(keys, article=article)

    def _move(self, line: Correction, key: Key) -> None:
        target, own = self._target(line, key), self.entries[key].article
        if line.action == "move":
            followers = self._followers(key, target)
            self.places |= {one: self.places[one]._replace(joined=target) for one in followers}
            self._followed.update([key, *followers])
            self._put([key, *followers], target)
        elif target != own:
            self._put(self._members[own], target)
            self._merged[own] = target

    def _quote(self, line: Correction, key: Key) -> None:
        if not line.replacement:
            return self._set(self._sense(key), example=NO_EXAMPLE)
        own = Pair(OWN_EXAMPLE + pair_id(line.replacement, line.translation)[1:], line.replacement, line.translation)
        self.examples[own.id] = own
        # Where another entry stands in for the line's, that one's own example stays.
        free = (one for one in self._sense(key) if not self.entries[one].example.startswith(OWN_EXAMPLE))
        self._set([key if key in matching(line.key, [key]) else next(free, key)], example=own.id)

    def _describe(self, line: Correction, key: Key, standard: Language) -> None:
        name, entry = line.action, self.entries[key]
        if name == "lemma":
            changed = {own: with_lemma(self.entries[own], line.replacement) for own in self._spellings(key)}
        elif name == "pos":
            changed = {own: with_pos(self.entries[own], line.replacement, standard) for own in self._sense(key)}
        else:
            sense = self._sense(key) * (with_kind(entry, line.new_kind) != entry)
            changed = {own: with_kind(self.entries[own], line.new_kind) for own in sense}
        self.entries |= changed
        self._set([key] * bool(line.new_kind), kind=line.new_kind)
        for own, new in changed.items():
            self.grammar[own] |= {"lemma": new.lemma} if name == "lemma" else {"pos": new.pos}

    def apply(self, grammar_of: Language | None = None) -> None:
        """The lines on lemmas, parts of speech and kinds count only if the standard language is given."""
        for line in self._lines:
            keys, action = self._named(line), line.action
            if action in OF_ARTICLES:
                self.applied[action] += len(keys)
                if not keys:
                    self.faults.append(f"line {line.line}: the lexicon has no {line.dialect} - {line.standard}.")
            for key in keys:
                if action in MOVES:
                    self._move(line, key)
                elif action == "headword":
                    self._headwords[self.entries[key].article] = line.replacement
                elif action in ("hide", "show"):
                    self._hidden[self.entries[key].article] = action == "hide"
                elif action == "example":
                    self._quote(line, key)
                elif action in ("gender", "definition", "note"):
                    self._set(self._sense(key), **{action: line.replacement})
                elif grammar_of:
                    self._describe(line, key, grammar_of)

    def _headword(self, article: str, keys: Sequence[Key]) -> str:
        """What was moved into an article does not rename it."""
        own = [key for key in keys if self.places[key].word == article]
        if own and len(own) == len(self._words[article]):
            return self.entries[own[0]].headword
        return headword_of([self.entries[key] for key in own or keys])

    def finish(self) -> None:
        for article in {*self._moved, *self._headwords, *self._hidden}:
            if keys := self._members[article]:
                headword = self._headwords.get(article) or self._headword(article, keys)
                self._set(keys, headword=headword, hidden=self._hidden.get(article, False))


def _bears_on_grammar(line: Correction, entries: Mapping[Key, Entry]) -> bool:
    if line.action in OF_ARTICLES or not line.new_kind:
        return line.action in ("lemma", "pos")
    named = (entries[key] for key in matching(line.result, entries))
    return any(entry.kind == line.new_kind and with_kind(entry, entry.kind) != entry for entry in named)


def _with_grammar(
    entries: Mapping[Key, Entry], lines: Sequence[Correction], before: Places, fixed: set[str], standard: Language
) -> tuple[dict[Key, Entry], dict[Key, str]]:
    """The entries whose lemma or part of speech the lines change, and how. Only their words are arranged for that."""
    if not (bearing := [line for line in lines if _bears_on_grammar(line, entries)]):
        return {}, {}
    named = {line.result for line in bearing} | {key for line in bearing for key in matching(line.result, entries)}
    lemmas, spellings = {entries[key].lemma for key in named if key in entries}, {key[0] for key in named}
    words = {before[key].word for key in named if key in before}
    part = {
        key: entry
        for key, entry in entries.items()
        if entry.lemma in lemmas or key[0] in spellings or (key in before and before[key].word in words)
    }
    lines = [line for line in lines if line.action in (*MOVES, "lemma", "pos") or line.new_kind]
    articles = _Articles(part, lines, before, {key: place.edited_as for key, place in before.items()}, fixed)
    articles.apply(grammar_of=standard)
    edited_as = {key: f"{said.get('lemma', '')}/{said.get('pos', '')}" for key, said in articles.grammar.items()}
    return {key: articles.entries[key] for key in edited_as}, edited_as


class Edited(NamedTuple):
    entries: dict[Key, Entry]
    places: Places
    examples: list[Pair]
    """People's own."""
    applied: Counter[str]


def edited_articles(
    entries: Mapping[Key, Entry],
    lines: Sequence[Correction],
    before: Places,
    in_articles: Callable[[Mapping[Key, Entry]], Mapping[Key, Entry]],
    fixed: set[str],
    standard: Language,
) -> Edited:
    """Lemmas and parts of speech decide what an article is, so they are edited first. `in_articles` then chooses.

    The articles with the `fixed` ids keep their entries, as edited ones do.
    """
    lines = _in_order(lines)
    changed, edited_as = _with_grammar(entries, lines, before, fixed, standard)
    lines = [line for line in lines if line.action in OF_ARTICLES]
    articles = _Articles(in_articles({**entries, **changed}), lines, before, edited_as, fixed)
    articles.apply()
    articles.finish()
    for fault in dict.fromkeys(articles.faults):
        warn(f"{CORRECTIONS}, {fault}")
    quoted = {entry.example for entry in articles.entries.values()} if articles.examples else set()
    examples = [pair for pair in articles.examples.values() if pair.id in quoted]
    return Edited(articles.entries, articles.places, examples, +articles.applied)
