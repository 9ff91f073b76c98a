"""Learn from a workspace's sources, and stage the alignment's files and its record."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import IO, Any, NamedTuple

from dialex.errors import warn
from dialex.formats.writing.files import Writer, as_json, tsv
from dialex.lexicon.aligning.awesome import LAYER, AwesomeAligner
from dialex.lexicon.corpus.rows import Row, tokenised_rows
from dialex.lexicon.editing.corrections import stored_corrections
from dialex.lexicon.editing.deriving import IDENTICAL
from dialex.lexicon.learning import Learning, learn
from dialex.lexicon.settings import Said, settings_in
from dialex.lexicon.sourcing import adding
from dialex.lexicon.sourcing.unused import dropped_rows, used_sources
from dialex.lexicon.tagging.carrying import common_nouns, votes_in, with_tags
from dialex.lexicon.tagging.contexts import of_links, of_supposed_names, of_uses, with_words_alone, worth_tagging
from dialex.neural.loading import MBERT, describe, fingerprint, gpu
from dialex.parallel.shards import Passes, passes_in
from dialex.progress import Progress
from dialex.tagging.taggers import tagger_of
from dialex.text.languages import UNKNOWN, Language
from dialex.text.normal import word_key
from dialex.text.standard import standard_of
from dialex.workspace.deriving.bitext import input_ids
from dialex.workspace.folder import Workspace
from dialex.workspace.names import (
    ALIGNMENTS,
    EXAMPLES,
    FREQUENCIES,
    PROPOSED,
    SAME_PROPOSED,
    SOUNDS,
    SPLITS,
    TEXT_WORDS,
    TOKENS,
)
from dialex.workspace.records import Entry, Pair, by_linked_key, pair_table
from dialex.workspace.unpaired import unpaired_in
from dialex.workspace.verdicts import latest, settled_words, stored_answers

_Links = list[tuple[int, int]]
_UNNAMED = "The languages are unknown, so there are no lemmas. Name them as in --languages bar de."


def _link_lines(links: Sequence[_Links]) -> Writer:
    def write(file: IO[str]) -> None:
        file.writelines(" ".join(f"{i}-{j}" for i, j in row) + "\n" for row in links)

    return write


class _Model(NamedTuple):
    name: str
    layer: int


def _said_in(workspace: Workspace) -> Said:
    """This also names a faulty line of corrections before the work, and not after it."""
    judged = {(word_key(one.dialect), word_key(one.standard)) for one in latest(stored_answers(workspace), "words")}
    keys = judged | {correction.key for correction in stored_corrections(workspace)}
    earlier = workspace.entries(PROPOSED) if keys and workspace.file(PROPOSED).exists() else []
    held = {key: key for key in keys} | by_linked_key(entry for entry in earlier if entry.key in keys)
    return Said(settled_words(workspace), held)


def _tagged(learning: Learning, text: Sequence[Row], standard: Language, tagger: str, passes: Passes) -> Learning:
    whole, common = learning.whole, standard_of(standard).common
    entries, size = [*whole.entries, *whole.same], len(whole.entries)
    wanted = worth_tagging(whole.entries, whole.same)
    contexts = chain(
        of_links(wanted, learning.corpus.rows, learning.links, whole.splits, common),
        of_uses(entries, wanted, text, whole.splits[0], common),
    )
    # Where all nouns have capitals, only a tagger tells `Hunger` from `Berlin`.
    names = [word for word, _, label in whole.words if label == "name" and standard.capital_nouns and word in common]
    contexts = chain(with_words_alone(contexts, wanted), of_supposed_names(names))
    votes = votes_in(contexts, standard, tagger, passes.workers, passes.progress)
    tagged, nouns = with_tags(entries, votes, standard), common_nouns(names, votes, standard)
    words = [(word, count, "standard" if word in nouns else label) for word, count, label in whole.words]
    return learning._replace(whole=whole._replace(entries=tagged[:size], same=tagged[size:], words=words))


def stage_alignment(
    target: Workspace,
    table: str,
    chosen: dict[str, Any],
    is_in_step: bool,
    working: tuple[int | None, str | None, Progress],
) -> None:
    """`is_in_step` gives the tokens and the links a line for each row of the sources' files."""
    settings, progress, pairs = settings_in(chosen), working[2], target.pairs(table)
    sources, said = adding.sources_of(target, table), _said_in(target)
    if "threshold_from" in chosen:  # It was chosen on the last alignment's scale, so that must stay as it was.
        said = said._replace(correction=target.manifest["steps"].get("align", {}).get("correction", {}))
    model = _Model(chosen.get("model", MBERT), chosen.get("layer", LAYER))
    aligner = None if settings.method == "spelling" or not pairs else AwesomeAligner(*model, progress)
    settings = settings if aligner else replace(settings, method="spelling")
    used = used_sources(target, sources, chosen)
    unpaired = unpaired_in(target, used, pairs, chosen)
    if not standard_of(target.standard).has_dictionary:
        name, known = target.standard.name, target.standard.code != UNKNOWN
        warn(f"There is no dictionary for {name}, so each word is its own lemma." if known else _UNNAMED)
    tagger = None if settings.paper else tagger_of(target.standard, settings.tagger)
    sides, tokenised = (target.dialect, target.standard), [s["name"] for s in sources if s["tokenised"]]
    record = {
        "settings": {name: value for name, value in chosen.items() if name not in ("model", "layer")},
        "models": {"aligner": describe(model.name) | {"layer": model.layer}} if aligner else {},
        "tagger": tagger.name if tagger else None,
        "bitext": table,
        "tokenised": 0 < len(tokenised) == len(sources),
        "inputs": [known for source in sources if "mined" not in source for known in source["inputs"]],
        "sources": [source["folder"] for source in used],
        "unpaired": target.unpaired_stamp(table, chosen),
        "read": {name: target.checksum(name) for name in (table, *FREQUENCIES.values())},
    }
    key: list[object] = [target.codes, [settings.method, settings.paper], tokenised, target.checksum(table)]
    key += [record["unpaired"], len(unpaired.sentences)]
    key += [[fingerprint(model.name), model.layer, gpu()]] if aligner else []
    words = target.frequencies("dialect"), target.frequencies("standard")
    with passes_in(target.path, "align", key, *working) as passes:
        languages = None if record["tokenised"] else sides
        rows = tokenised_rows([*pairs, *unpaired.sentences], languages, passes, tokenised, settings.paper)
        rows, text = rows[: len(pairs)], rows[len(pairs) :]
        if aligner:
            aligner.passes = passes
        repeated = [row for row, pair in zip(rows, pairs, strict=True) for _ in range(pair.repeats - 1)]
        jobs = passes.workers.jobs
        learning = learn([*rows, *repeated], sides, settings, aligner, words, progress, said, jobs, unpaired, text)
        if tagger:
            learning = _tagged(learning, text, target.standard, settings.tagger, passes)
    learning.counts.update(+aligner.counts if aligner else {})
    record |= {"correction": learning.candidates.correction} if learning.candidates.correction else {}
    linked = list(zip(rows, learning.links, strict=False))
    if is_in_step:
        linked = _in_step(linked, input_ids(target, sources))
    target.stage_settings("align", chosen)
    files = _files(linked, learning) | _text_files(learning, unpaired.sentences)
    target.stage_step("align", record | _counts(learning, target.left_out(table), dropped_rows(used)), files)


def _in_step(linked: list[tuple[Row, _Links]], ids: Sequence[str]) -> list[tuple[Row, _Links]]:
    """A row that is in no bitext gets an empty line, and typed rows come last."""
    by_id, empty = {row.id: (row, links) for row, links in reversed(linked)}, (Row("", "", "", (), ()), _Links())
    given = set(ids)
    return [*(by_id.get(key, empty) for key in ids), *(one for one in linked if one[0].id not in given)]


def _counts(learning: Learning, left_out: dict[str, int], of_sources: dict[str, dict[str, int]]) -> dict[str, Any]:
    flaws = Counter(filter(None, (row.flaw for row in learning.corpus.rows)))
    return {
        "counts": {"pairs": len(learning.links), "links": sum(map(len, learning.links))} | learning.counts,
        "dropped": {
            "pairs": dict((flaws + Counter(left_out)).most_common()),
            "links": dict(+Counter({"number or punctuation": learning.candidates.rivals.seen.other_units})),
            "entries": {IDENTICAL: sum(entry.has_links for entry in learning.whole.same)},
            **of_sources,
        },
    }


def _files(linked: Sequence[tuple[Row, _Links]], learning: Learning) -> dict[str, Writer]:
    tokens = ((row.id, " ".join(row.dialect), " ".join(row.standard)) for row, _ in linked)
    return {
        PROPOSED: tsv(Entry._fields, learning.whole.entries),
        SAME_PROPOSED: tsv(Entry._fields, learning.whole.same),
        TOKENS: tsv(["id", "dialect", "standard"], tokens),
        ALIGNMENTS: _link_lines([links for _, links in linked]),
        SOUNDS: as_json(learning.whole.sounds.to_json()),
        SPLITS: as_json({"dialect": learning.whole.splits[0].parts, "standard": learning.whole.splits[1].parts}),
    }


def _text_files(learning: Learning, sentences: Sequence[Pair]) -> dict[str, Writer | None]:
    if not sentences:
        return dict.fromkeys((EXAMPLES, TEXT_WORDS))
    quoted = {entry.example for entry in (*learning.whole.entries, *learning.whole.same)}
    return {
        EXAMPLES: tsv(*pair_table([sentence for sentence in sentences if sentence.id in quoted])),
        TEXT_WORDS: tsv(["word", "count", "taken_for"], learning.whole.words),
    }
