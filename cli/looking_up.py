"""`dialex lookup` and `dialex regions`."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import dialex

from .options import By, Encoding, Evidence, Groups, Kinds, Level, WorkspaceFolder, argument, flag
from .output import Call, print_table

if TYPE_CHECKING:
    from dialex.lexicon.articles.grouping import Article
    from dialex.lexicon.querying.glossing import Gloss
    from dialex.lexicon.querying.lookup import Found
    from dialex.workspace.records import Entry

_MOST_MATCHES = 100
_MOST_READINGS = 4
_MOST_REGIONS = 8
_WORDS_A_REGION = 10
_TAKEN_FOR = {
    "standard": "taken for the standard word",
    "name": "taken for a name",
    "foreign": "taken for a foreign word",
}
_SUPERSCRIPT = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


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
    show_found(query, found, by, has_examples=not concordance)
    if concordance:
        _show_concordance(found)


def _record(query: str, found: "Found") -> dict[str, Any]:
    from dialex.workspace.attribution import page_url
    from dialex.workspace.records import Pair

    def cited(pair: Pair) -> dict[str, Any]:
        return pair.columns() | {"url": page_url(found.workspace, pair, "dialect")}

    def brief(entries: Sequence["Entry"]) -> list[dict[str, Any]]:
        return [
            {key: getattr(e, key) for key in ("dialect", "standard", "lemma", "kind", "score", "count", "evidence")}
            for e in entries
        ]

    def example(entry: "Entry") -> dict[str, Any] | None:
        marked = {"marked": found.marked[entry]} if entry in found.marked else {}
        return cited(found.examples[entry.example]) | marked if entry.example in found.examples else None

    articles = [
        {"lemma": a.lemma, "is_name": a.is_name, "headword": a.headword, "homograph": a.homograph}
        | {"entries": [e._asdict() | {"example": example(e), "regions": found.regions[e]} for e in a.entries]}
        for a in found.articles
    ]
    return {
        "word": query,
        "exact": found.exact,
        "articles": articles,
        "unchanged": found.unchanged,
        "in_text": {"count": found.in_text.uses, "taken_for": found.in_text.taken_for},
        "mode": found.mode,
        "matches": brief(found.matches),
        "of_other_kinds": found.of_other_kinds,
        "gloss": [g._asdict() | {"readings": brief(g.readings), "near": brief(g.near)} for g in found.gloss],
        "concordance": [a._asdict() | {"pair": cited(a.pair), "marked": a.marked} for a in found.attestations],
    }


def _where(entry: "Entry", found: "Found") -> str:
    named = [f"{region}: {count:,}" for region, count in found.regions[entry].items()]
    rest = len(named) - _MOST_REGIONS
    return "; ".join(named if rest < 2 else [*named[:_MOST_REGIONS], f"{rest} more"])


def _show_entries(entries: Sequence["Entry"], found: "Found", by: str, title: str) -> None:
    """A standard form stands once, before all its spellings."""
    from dialex.lexicon.selecting import evidence_counts

    order, rows, is_mixed = -1 if by == "standard" else 1, [], bool(evidence_counts(entries))
    for n, entry in enumerate(entries):
        is_repeated = by == "standard" and n and entries[n - 1].standard == entry.standard
        sides = [entry.dialect, "" if is_repeated else entry.standard][::order]
        rows.append([*sides, entry.kind, *[entry.evidence] * is_mixed, entry.score, entry.count, _where(entry, found)])
    header = [*["Dialect", "Standard"][::order], "Kind", *["Evidence"] * is_mixed, "Score", "Count", "Where"]
    print_table(header, rows, title)


def _show_example(entry: "Entry", found: "Found") -> None:
    from dialex.workspace.attribution import licence_of, page_url, source_of

    pair = found.examples[entry.example]
    lines = [pair.dialect, pair.standard]
    if entry in found.marked:
        licence = licence_of(source_of(found.workspace, pair))
        lines = [found.marked[entry], f"Untranslated, from {pair.source}" + f" ({licence})" * bool(licence)]
    page = " ".join(filter(None, [pair.dialect_title, page_url(found.workspace, pair, "dialect")]))
    print("\n  " + "\n  ".join(lines + [f"Page: {page}"] * bool(page)))


def _show_article(article: "Article", found: "Found", by: str, has_examples: bool) -> None:
    from dialex.grouping import grouped
    from dialex.lexicon.articles.details import detail_line

    title = article.headword + str(article.homograph or "").translate(_SUPERSCRIPT) + " (name)" * article.is_name
    if by == "dialect":
        title += ": " + ", ".join(dict.fromkeys(entry.lemma for entry in article.entries))
    _show_entries(article.entries, found, by, title)
    for line, entries in grouped(article.entries, lambda entry: detail_line([entry])).items():
        if line:
            print(f"\n  {', '.join(dict.fromkeys(entry.dialect for entry in entries))} – {line}")
    ranked = sorted(found.matches, key=lambda entry: entry.evidence == "inferred")
    quoting = (entry for entry in ranked if entry in article.entries and entry.example in found.examples)
    for first, *_ in list(grouped(quoting, lambda entry: entry.example).values())[: 2 * has_examples]:
        _show_example(first, found)


def _readings(gloss: "Gloss") -> str:
    from dialex.workspace.records import INFERRED, LINKED

    other = "standard" if gloss.side == "dialect" else "dialect"
    readings = [(getattr(entry, other), entry.count, entry.evidence) for entry in gloss.readings]
    readings += [("the same", gloss.unchanged, LINKED)] * bool(gloss.unchanged)
    if not readings:
        lack = f"no entry, but in the text ({gloss.frequency:,})" if gloss.frequency else "no entry"
        lack = f"{_TAKEN_FOR[gloss.taken_for]} ({gloss.frequency:,})" if gloss.taken_for else lack
        return lack + "".join(f"; near {e.dialect} ({e.standard})" for e in gloss.near[:2])
    named = [
        f"{word} ({count:,}{f', {evidence}' * (evidence != LINKED)})"
        for word, count, evidence in sorted(readings, key=lambda one: (one[2] == INFERRED, -one[1]))
    ]
    shown = ", ".join(named[:_MOST_READINGS] + ["..."] * (len(named) > _MOST_READINGS))
    return shown + f"; in untranslated text {_TAKEN_FOR.get(gloss.taken_for)}" * bool(
        gloss.taken_for and not gloss.unchanged
    )


def show_found(word: str, found: "Found", by: str = "standard", has_examples: bool = True) -> None:
    if found.gloss:
        rows = [(g.word if g.word == g.written else f"{g.word} (in {g.written})", _readings(g)) for g in found.gloss]
        print_table(["Dialect", "Standard"][:: 1 if found.gloss[0].side == "dialect" else -1], rows)
    if found.exact and found.mode == "word":
        for article in found.articles:
            _show_article(article, found, by, has_examples)
    elif found.matches:
        title = f"Matches of {word}: {len(found.matches):,}" if found.exact else f"{word} is not in the lexicon. Near:"
        title += f". These are the first {_MOST_MATCHES}, and --json lists all." * (len(found.matches) > _MOST_MATCHES)
        _show_entries(found.matches[:_MOST_MATCHES], found, "dialect", title)
    elif not found.gloss and not found.of_other_kinds:
        print(
            f"{word} is not in the lexicon."
            + " Nothing is spelt like it." * (not found.unchanged and not found.in_text.taken_for)
        )
    if found.of_other_kinds:
        print(f"\nMatches that --kind or --evidence leaves out: {found.of_other_kinds:,}")
    if (in_text := found.in_text).uses and (in_text.taken_for or not found.exact):
        how = f", {_TAKEN_FOR[in_text.taken_for]}" if in_text.taken_for else ""
        print(f"\nUses of {word} in the untranslated text: {in_text.uses:,}{how}. --concordance lists them.")
    if found.unchanged:
        counts = ", ".join(f"{form} ({count:,})" for form, count in found.unchanged.items())
        print(f"\nSpelt the same on both sides: {counts}. Such words are entries only after align --keep-identical.")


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
