"""Give entries the lemma, part of speech, gender and label that their standard words have in context."""

import pickle
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from rapidfuzz.distance import Indel

from dialex.lexicon.entries.kinds import as_name_or_not
from dialex.lexicon.tagging.contexts import Context
from dialex.parallel.workers import Workers
from dialex.progress import Progress, batched, tracked
from dialex.tagging.taggers import tagger_of
from dialex.tagging.tags import Tag
from dialex.text.languages import Language
from dialex.text.normal import lower, word_key
from dialex.text.similarity import outline
from dialex.text.standard import standard_of
from dialex.text.word_classes import family_of, word_class
from dialex.workspace.records import LISTED, Entry, Key

_CONTEXTS_A_SHARD = 400
_MOST_FOR_COPIES = 50  # Shards. Two copies of a larger run would each analyse most words, and take a gigabyte.
_OF_THE_WORD = 0.9  # The vote of a standard word's other uses.
_USUAL, _RARE = 0.8, 0.15  # An ending's share of infinitives: beside the mean where they may be such, and of all verbs.
_MORE_THAN_A_PARTICLE, _LONG_HEAD = 3, 5  # Letters. Names end in shorter nouns, such as `berg`.

_Votes = Mapping[Key, Counter[Tag]]


def _tagged(contexts: Sequence[Context], language: Language, setting: str) -> list[tuple[Key, Tag]]:
    tagger = tagger_of(language, setting)
    tags = tagger.tagged([context.tokens for context in contexts]) if tagger else []
    return [(key, own[place]) for context, own in zip(contexts, tags, strict=False) for place, key in context.entries]


def votes_in(
    contexts: Iterable[Context], language: Language, setting: str, workers: Workers, progress: Progress
) -> _Votes:
    batches, votes = list(batched(contexts, _CONTEXTS_A_SHARD)), defaultdict[Key, Counter[Tag]](Counter)
    shards, fewest_jobs = enumerate(map(pickle.dumps, batches)), 3 if len(batches) > _MOST_FOR_COPIES else 2
    done = workers.map((_tagged, (language, setting)), shards, len(batches), fewest_jobs)
    for _, result in tracked(done, "Tagging", len(batches), progress):
        for key, tag in pickle.loads(result):
            votes[key][tag] += 1
    return votes


def common_nouns(keys: Iterable[str], votes: _Votes, language: Language) -> set[str]:
    """Of the supposed names, those that the tagger and the dictionary have as nouns."""
    nouns = (key for key in keys if any(tag.pos == "NOUN" for tag in votes.get((key, ""), ())))
    return {key for key in nouns if standard_of(language).lemma_keys(key)}


def _likeliest_word(votes: Mapping[Tag, float]) -> tuple[str, str]:
    """A tagger seldom means a foreign word by calling one so."""
    totals = defaultdict[tuple[str, str], float](float)
    for tag, count in votes.items():
        totals[tag.lemma, family_of(tag.pos)] += count / (10 if tag.pos == "X" else 1)
    return max(totals, key=totals.__getitem__)


def _with_particle(dialect: str, tag: Tag) -> Tag:
    """A verb may be in one piece in the dialect, and be linked to either piece of the standard's."""
    if not tag.whole:
        return tag
    if family_of(tag.pos) != "VERB":
        is_whole = len(dialect) > len(tag.lemma) + _MORE_THAN_A_PARTICLE
        return Tag(tag.whole, "VERB", label="inflected") if is_whole else tag._replace(whole="")
    whole, part = (Indel.normalized_similarity(outline(dialect), outline(lemma)) for lemma in (tag.whole, tag.lemma))
    return tag._replace(lemma=tag.whole if whole > part + 0.05 else tag.lemma, whole="")


def _as_meant(dialect: str, votes: Mapping[Tag, int]) -> Mapping[Tag, int]:
    if not any(tag.whole for tag in votes):
        return votes
    return Counter(_with_particle(dialect, tag) for tag, count in votes.items() for _ in range(count))


def _of_one_word(own: Mapping[Tag, int], others: Counter[Tag]) -> dict[Tag, float]:
    """The votes for the likeliest lemma and class."""
    if len(others) == 1 and others.keys() >= own.keys():
        return {tag: own.get(tag) or _OF_THE_WORD for tag in others}
    votes = {tag: own.get(tag, 0) + _OF_THE_WORD * others[tag] / others.total() for tag in {**own, **others}}
    word = _likeliest_word(votes)
    return {tag: count for tag, count in votes.items() if (tag.lemma, family_of(tag.pos)) == word}


def _may_be_cited(entry: Entry, tag: Tag) -> bool:
    return family_of(tag.pos) == "VERB" and word_key(entry.standard) == word_key(tag.lemma)


def _chosen(entries: Sequence[Entry], votes: Sequence[Mapping[Tag, float]]) -> Iterator[Tag]:
    """`bleiben` may be an infinitive or a finite form. The dialect's endings tell if `bliibed` can be the first."""
    tags = [max(own, key=own.__getitem__) for own in votes]
    shares = [sum(n for tag, n in own.items() if not tag.label) / sum(own.values()) for own in votes]
    infinitives, alike, verbs = (defaultdict[str, float](float) for _ in range(3))
    for entry, tag, share in zip(entries, tags, shares, strict=True):
        ending, may_be = entry.key[0][-2:], _may_be_cited(entry, tag)
        infinitives[ending] += share * may_be
        alike[ending] += may_be
        verbs[ending] += family_of(tag.pos) == "VERB"
    mean = sum(infinitives.values()) / max(sum(alike.values()), 1)
    for entry, tag in zip(entries, tags, strict=True):
        if _may_be_cited(entry, tag):
            found, ending = infinitives[entry.key[0][-2:]], entry.key[0][-2:]
            is_usual = found >= max(_USUAL * mean * alike[ending], _RARE * verbs[ending], 0.5)
            tag = tag._replace(label="" if is_usual or entry.evidence == LISTED else tag.label or "finite")
        yield tag


def _is_common_noun(entry: Entry, tag: Tag, language: Language) -> bool:
    """Of what a tagger takes for a name. A dialect says its own word for a carpenter, and leaves Mr Carpenter alone."""
    last, standard = tag.lemma.rpartition("-")[2], standard_of(language)
    if last.islower():
        return True
    heads = [last] if standard.lemma(last) else [head.title() for _, head in standard.cuts(last) if head[_LONG_HEAD:]]
    is_noun = language.capital_nouns and any(standard.is_lemma(head) and standard.has_plural(head) for head in heads)
    return is_noun and not entry.is_same


def _with_tag(entry: Entry, tag: Tag, language: Language) -> Entry:
    """A person's part of speech holds. Another word than the standard's may have another gender."""
    said = word_class(entry.pos)
    if tag.pos in ("X", "PUNCT", "SYM") or (said and family_of(said) != family_of(tag.pos)):
        return entry
    if tag.pos == "PROPN" and tag.lemma == f"{entry.dialect}s":  # No dictionary tells that `Corbyns` is inflected.
        tag = tag._replace(lemma=entry.dialect, label="inflected")
    pos = "NOUN" if tag.pos == "PROPN" and _is_common_noun(entry, tag, language) else tag.pos
    entry = as_name_or_not(entry, (said or pos) == "PROPN", language)
    gender = entry.gender or tag.gender * (entry.looks_alike and entry.kind != "word" and not entry.is_name)
    return entry._replace(lemma=tag.lemma, pos=entry.pos or pos, gender=gender, label=tag.label)


def _in_case_of_class(entries: Sequence[Entry]) -> Iterator[Entry]:
    """An adjective loses the capital that it had in a title. A noun gets one, where the dialect's nouns have them."""
    nouns = Counter(entry.dialect[0].isupper() for entry in entries if entry.pos == "NOUN")
    for entry in entries:
        words = entry[:2]
        if entry.evidence == LISTED or not entry.pos:
            pass
        elif family_of(entry.pos) != "NOUN" and entry.lemma.islower() and all(word[1:].islower() for word in words):
            words = lower(entry.dialect), lower(entry.standard)
        elif entry.pos == "NOUN" and entry.lemma[0].isupper() and nouns[True] > nouns[False]:
            words = entry.dialect[0].title() + entry.dialect[1:], entry.standard[0].title() + entry.standard[1:]
        is_new = words != entry[:2] and tuple(map(word_key, words)) == entry.key
        yield entry._replace(dialect=words[0], standard=words[1]) if is_new else entry


def _class_of_phrase(tags: Sequence[Tag]) -> str:
    """`auf dem` is as `auf`, and `gibt es` as `gibt`; `ein Jahr` is as `Jahr`."""
    leading = (tag.pos for tag in tags if tag.pos in ("ADP", "SCONJ", "VERB", "AUX"))
    return next(leading, "" if tags[-1].pos == "X" else tags[-1].pos)


def with_tags(entries: Sequence[Entry], votes: _Votes, language: Language) -> list[Entry]:
    """An entry with no votes takes those of its standard word's other entries, or else the tag of that word alone."""
    by_word = defaultdict[str, Counter[Tag]](Counter, {word: tags for (d, word), tags in votes.items() if not d})
    own: list[Mapping[Tag, int]] = [votes.get(entry.key, {}) for entry in entries]
    for entry, tags in zip(entries, own, strict=True):
        for tag, count in tags.items():
            by_word[entry.standard][tag._replace(whole="") if tag.whole else tag] += count
    places = [n for n, entry in enumerate(entries) if entry.standard in by_word and " " not in entry.standard]
    words, found = [entries[place] for place in places], list(entries)
    meant = [_of_one_word(_as_meant(entries[n].dialect, own[n]), by_word[entries[n].standard]) for n in places]
    tagged = [_with_tag(entry, tag, language) for entry, tag in zip(words, _chosen(words, meant), strict=True)]
    for place, entry in zip(places, _in_case_of_class(tagged), strict=True):
        found[place] = entry
    return [
        entry._replace(pos=_class_of_phrase(list(by_word[entry.standard])))
        if " " in entry.standard and not entry.pos and entry.standard in by_word
        else entry
        for entry in found
    ]
