"""Entries in articles with lasting ids. An article that a person has edited stays together."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence

from dialex.grouping import grouped
from dialex.lexicon.articles.headwords import headword_of, is_citation_form, standard_word, with_headwords
from dialex.lexicon.articles.ids import Place, Places, lasting_ids
from dialex.workspace.records import Entry, Key

_NOWHERE = Place("", "")


def closest(key: Key, others: Iterable[Key], entries: Mapping[Key, Entry]) -> Key:
    """The entry that a new spelling goes with."""
    new = entries[key]

    def likeness(other: Key) -> tuple[bool, bool, bool, int]:
        old, is_same_form = entries[other], other[1] == key[1]
        return is_same_form and old.group == new.group, is_same_form, old.lemma == new.lemma, old.count

    return max(others, key=likeness)


def _words(
    entries: Mapping[Key, Entry], before: Places, edited: Container[str], regrouped: Container[Key]
) -> list[tuple[str, list[Key]]]:
    """Each with its headword."""
    whole, parts = list[tuple[str, list[Key]]](), defaultdict[str, list[Key]](list)
    for provisional, keys in grouped(entries, lambda key: entries[key].article).items():
        settled = {key: before[key].word for key in keys if key in before and key not in regrouped} if edited else {}
        if not any(word in edited for word in settled.values()):
            whole.append((entries[keys[0]].headword, keys))
            continue
        for key in keys:
            word = settled.get(key) or settled[closest(key, settled, entries)]
            parts[word if word in edited else provisional].append(key)
    return [*whole, *((headword_of([entries[key] for key in keys]), keys) for keys in parts.values())]


def arranged(
    entries: Mapping[Key, Entry], before: Places, edited: Container[str], edited_as: Mapping[Key, str]
) -> tuple[dict[Key, Entry], Places]:
    """With their headwords and ids, and the places of these and of all earlier entries.

    `edited` has the ids of articles, and `edited_as` what edits have made of entries' lemmas and parts of speech.
    """
    headed = dict(zip(entries, with_headwords(list(entries.values())), strict=True))
    changed = (*edited_as, *(key for key, place in before.items() if place.edited_as))
    regrouped = {key for key in changed if key in before and before[key].edited_as != edited_as.get(key, "")}

    def head_first(keys: list[Key], headword: str = "") -> Sequence[Key]:
        def rank(key: Key) -> tuple[bool, bool, int, Key]:
            return headed[key].dialect != headword, not is_citation_form(headed[key]), -headed[key].count, key

        return keys if len(keys) == 1 or all(key in before for key in keys) else sorted(keys, key=rank)

    words = _words(headed, before, edited, regrouped)
    known = {key: place.word for key, place in before.items()}
    ids = lasting_ids(0, [head_first(keys, headword) for headword, keys in words], known, regrouped, tuple)
    standard = list(grouped(headed, lambda key: standard_word(headed[key])).values())
    known = {key: place.standard_article for key, place in before.items() if place.standard_article}
    standard_ids = lasting_ids(1, standard, known, regrouped, lambda key: standard_word(headed[key]))
    homes = {key: article for article, keys in zip(standard_ids, standard, strict=True) for key in keys}
    places = dict(before)
    for word, (headword, keys) in zip(ids, words, strict=True):
        for key in keys:
            headed[key] = headed[key]._replace(headword=headword, article=word, standard_article=homes[key])
            was = before.get(key, _NOWHERE)
            formerly = " ".join(sorted({*was.formerly.split(), *was[:2]} - {word, homes[key], ""}))
            places[key] = Place(word, homes[key], was.joined, edited_as.get(key, ""), formerly)
    return headed, places
