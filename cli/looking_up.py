"""`dialex lookup` and `dialex regions`."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import dialex

from .options import By, Encoding, Evidence, Groups, Kinds, Level, WorkspaceFolder, argument, flag
from .output import Call, print_table

if TYPE_CHECKING:
    from dialex.lexicon.querying.glossing import Gloss
    from dialex.lexicon.querying.lookup import Found
    from dialex.workspace.records import Entry

_MOST_MATCHES = 100
_MOST_READINGS = 4
_MOST_NEAR = 2
_MOST_REGIONS = 8
_WORDS_A_REGION = 10
_TAKEN_FOR = {
    "standard": "taken for the standard word",
    "name": "taken for a name",
    "foreign": "taken for a foreign word",
}


def lookup(
    call: Call,
    word: Annotated[list[str], argument("A word of either language, a pattern with * or ?, or a sentence.", "WORD")],
    kinds: Kinds = None,
    evidence: Evidence = None,
    by: By = "standard",
    concordance: Annotated[bool, flag("--concordance", "List every attestation in context.")] = False,
    groups: Groups = None,
    level: Level = None,
    encoding: Encoding = None,
    workspace: WorkspaceFolder = None,
) -> None:
    """Look a word up in either direction, or gloss a sentence."""
    call.flags["word"] = query = " ".join(word)
    found = dialex.lookup(**call.flags)
    call.end_if_json(_record(query, found) if call.as_json else {})
    show_found(query, found, has_examples=not concordance)
    if concordance:
        _show_concordance(found)


def _record(query: str, found: "Found") -> dict[str, Any]:
    from .articles import article_record, cited

    def brief(entries: Sequence["Entry"]) -> list[dict[str, Any]]:
        return [
            {key: getattr(e, key) for key in ("dialect", "standard", "lemma", "kind", "score", "count", "evidence")}
            for e in entries
        ]

    return {
        "word": query,
        "exact": found.exact,
        "how": found.how,
        "articles": [article_record(article, found) for article in found.articles],
        "unchanged": found.unchanged,
        "in_pairs": found.in_pairs,
        "in_text": {"count": found.in_text.uses, "taken_for": found.in_text.taken_for},
        "mode": found.mode,
        "matches": brief(found.matches),
        "containing": brief(found.containing),
        "of_other_kinds": found.of_other_kinds,
        "gloss": [g._asdict() | {"readings": brief(g.readings), "near": brief(g.near)} for g in found.gloss],
        "concordance": [a._asdict() | {"pair": cited(a.pair, found), "marked": a.marked} for a in found.attestations],
    }


def _where(entry: "Entry", found: "Found") -> str:
    named = [f"{region}: {count:,}" for region, count in found.regions[entry].items()]
    rest = len(named) - _MOST_REGIONS
    return "; ".join(named if rest < 2 else [*named[:_MOST_REGIONS], f"{rest} more"])


def _show_entries(entries: Sequence["Entry"], found: "Found", title: str) -> None:
    from dialex.lexicon.selecting import evidence_counts

    is_mixed = bool(evidence_counts(entries))
    rows = [[*e[:2], e.kind, *[e.evidence] * is_mixed, e.score, e.count, _where(e, found)] for e in entries]
    print_table(["Dialect", "Standard", "Kind", *["Evidence"] * is_mixed, "Score", "Count", "Where"], rows, title)


def _pairs(entries: Sequence["Entry"]) -> str:
    return ", ".join(f"{entry.dialect} ({entry.standard})" for entry in entries)


def _readings(gloss: "Gloss") -> str:
    from .articles import counted

    other = "standard" if gloss.side == "dialect" else "dialect"
    named = [counted("the same" if entry.is_same else getattr(entry, other), entry) for entry in gloss.readings]
    is_same = any(entry.is_same for entry in gloss.readings)
    if gloss.unchanged and not is_same:
        commoner = sum(entry.evidence != "inferred" and entry.count >= gloss.unchanged for entry in gloss.readings)
        named.insert(commoner, f"the same ({gloss.unchanged:,})")
    if not named:
        lack = f"no entry, but in the text ({gloss.frequency:,})" if gloss.frequency else "no entry"
        lack = f"no entry; {_TAKEN_FOR[gloss.taken_for]} ({gloss.frequency:,})" if gloss.taken_for else lack
        return lack + f"; near {_pairs(gloss.near[:_MOST_NEAR])}" * bool(gloss.near)
    shown = ", ".join(named[:_MOST_READINGS] + ["..."] * (len(named) > _MOST_READINGS))
    is_told = not gloss.taken_for or gloss.unchanged or is_same
    return shown if is_told else f"{shown}; in untranslated text {_TAKEN_FOR[gloss.taken_for]}"


def _lack(found: "Found") -> str:
    """Comes before anything that might pass for the word's own article."""
    from dialex.text.normal import word_key

    lack = f"{found.word} has no entry."
    if found.how == "inflected":
        lack += f" As a standard word, it is a form of {found.matches[0].lemma}."
    if same := found.unchanged.get(word_key(found.word)):
        lack += f" It is spelt the same in both languages ({same:,})."
    elif found.in_pairs:
        lack += f" Uses in the sentence pairs: {found.in_pairs:,}. --concordance lists them."
    is_unlike = not (found.matches or found.containing or same or found.in_text.taken_for)
    return lack + " Nothing is spelt like it." * is_unlike


def _show_word(found: "Found", has_examples: bool) -> None:
    from dialex.text.normal import word_key

    from .articles import show_article

    if found.how == "inflected" or not (found.exact or found.of_other_kinds):
        print(_lack(found))
    if (in_text := found.in_text).uses and (in_text.taken_for or found.how != "exact"):
        how = f", {_TAKEN_FOR[in_text.taken_for]}" if in_text.taken_for else ""
        print(f"Uses of {found.word} in the untranslated text: {in_text.uses:,}{how}. --concordance lists them.")
    if found.exact:
        for article in found.articles:
            show_article(article, found, has_examples)
        own = [entry for entry in found.matches if word_key(found.word) in entry.key]
        _show_entries(own or found.matches, found, "")


def show_found(query: str, found: "Found", has_examples: bool = True) -> None:
    if found.gloss:
        rows = [(g.word if g.word == g.written else f"{g.word} (in {g.written})", _readings(g)) for g in found.gloss]
        print_table(["Dialect", "Standard"][:: 1 if found.gloss[0].side == "dialect" else -1], rows)
    if found.mode == "word":
        _show_word(found, has_examples)
    elif found.mode == "pattern" and found.matches:
        title = f"Matches of {query}: {len(found.matches):,}"
        title += f". These are the first {_MOST_MATCHES}, and --json lists all." * (len(found.matches) > _MOST_MATCHES)
        _show_entries(found.matches[:_MOST_MATCHES], found, title)
    elif found.mode == "pattern" and not found.of_other_kinds:
        print(f"No entry matches {query}.")
    if found.how == "near":
        _show_entries(found.matches, found, "Near spellings, which may be other words:")
    if found.containing:
        print(f"\nOther words with these letters: {_pairs(found.containing)}")
    if found.of_other_kinds:
        print(f"\nMatches that --kind or --evidence leaves out: {found.of_other_kinds:,}")


def _show_concordance(found: "Found") -> None:
    print(f"\nAttestations: {len(found.attestations):,}")
    for heading, attestations in groupby(found.attestations, lambda a: (a.pair.source, a.region, a.pair.variety)):
        print("\n" + " / ".join(filter(None, dict.fromkeys(heading))))
        for one in attestations:
            title = one.pair.dialect_title
            notes = [title and f"page {title}", f"{one.pair.repeats} times" * (one.pair.repeats > 1)]
            print("  " + "\n    ".join(filter(None, one.marked)) + "".join(f" ({note})" for note in notes if note))


def regions(
    call: Call,
    names: Annotated[
        list[str] | None, argument("Show these in full. Default: the best of each.", "[REGION]...")
    ] = None,
    groups: Groups = None,
    level: Level = None,
    kinds: Kinds = None,
    evidence: Evidence = None,
    alpha: Annotated[float, flag("--alpha X", "The false discovery rate.")] = 0.05,
    path: Annotated[Path | None, flag("--output -o FILE", "Write all the words: .tsv, .csv or .xlsx.")] = None,
    encoding: Encoding = None,
    workspace: WorkspaceFolder = None,
) -> None:
    """List the words that set each region, or variety, apart from the others."""
    from dialex.lexicon.querying import regional
    from dialex.workspace.outputs import write_table

    found = regional.regions(
        workspace,
        names=names or (),
        groups=groups,
        level=level,
        kinds=kinds or (),
        evidence=evidence or (),
        alpha=alpha,
    )
    if path:
        write_table(path, regional.RegionalWord._fields, found.words, [groups] if groups else [], workspace)
    call.end_if_json(vars(found) | {"alpha": alpha, "words": [word._asdict() for word in found.words]})
    print(
        f"{len(found.words):,} words set a {found.level} apart, of {found.tests:,} tested, at a false discovery rate "
        f"of {alpha:g}. The counts are of {found.unit} whose text has the standard word."
    )
    by_region = {region: list(words) for region, words in groupby(found.words, lambda word: word.region)}
    for region, words in by_region.items():
        rows = [
            (
                w.dialect,
                w.standard,
                w.kind,
                f"{w.inside} of {w.inside_of}",
                f"{w.outside} of {w.outside_of}",
                f"{w.q:.2g}",
            )
            for w in (words if names else words[:_WORDS_A_REGION])
        ]
        title = f"{region} ({found.unit}: {found.units[region]:,})"
        title += f", {len(rows)} of {len(words):,} words" * (len(rows) < len(words))
        print_table(["Dialect", "Standard", "Kind", "Here", "Elsewhere", "q"], rows, title)
    if plain := [f"{region} ({size:,})" for region, size in found.units.items() if region not in by_region]:
        print(f"\nNo word stands out, or the {found.unit} are too few to tell: {', '.join(plain)}")
    if path:
        print(f"\nAll the words are in {path}")
