"""`export html`: a dictionary that any static host can serve, and that opens from disk."""

import hashlib
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from heapq import nsmallest
from pathlib import Path
from shlex import quote
from typing import Any

from dialex import __version__
from dialex.dictionary.alphabet import alphabet
from dialex.dictionary.origins import source_label
from dialex.dictionary.tables import Tables
from dialex.dictionary.wording import method, sides, wording
from dialex.errors import InputError, warn
from dialex.exports.output import Output
from dialex.formats.writing.files import as_text, checksum_if_any
from dialex.formats.writing.html import render
from dialex.lexicon.articles.grouping import Article, By, collation_in
from dialex.lexicon.articles.senses import OTHER
from dialex.lexicon.querying.filtering import Selection
from dialex.lexicon.selecting import kind_rank
from dialex.workspace.attribution import credit, licence_of, with_pages
from dialex.workspace.publication import publication_of
from dialex.workspace.records import INFERRED, LISTED, counts_in

_INDEX = "index.html"
_DATA = "data-"
_LISTING = "dialex-files.json"
_OURS = re.compile(rf"index\.html|attribution\.txt|{_DATA}[0-9a-f]+/[a-z]+-\d+\.js")
_FEATURED = 8
_SURE = 0.9


class _SiteFolder:
    """It may also hold a person's own files, and none of those is touched."""

    def __init__(self, path: Path) -> None:
        if path.is_file() or (not path.exists() and path.suffix.lower() in (".html", ".htm")):
            raise InputError(f"The format html writes a folder, and {path} names a file. Give -o a folder's name.")
        self._path, listing = path, path / _LISTING
        try:
            listed = json.loads(listing.read_bytes())["files"] if listing.exists() else {}
            self._unedited = {n for n, known in listed.items() if _OURS.fullmatch(n) and self._checksum(n) == known}
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError(f"{listing} is not as dialex wrote it ({error}). Give -o a new folder.") from error

    def _checksum(self, name: str) -> str | None:
        return checksum_if_any(self._path / name)

    def _remove(self, names: set[str]) -> None:
        for path in map(self._path.joinpath, names):
            with suppress(OSError):  # Nothing points to it any more, so what stays does no harm.
                path.unlink()
                path.parent.rmdir()

    def output(self, texts: Mapping[str, str], records: int, dropped: dict[str, int]) -> Output:
        """The files appear in the order of `texts`. What is left of the earlier edition goes once all are there."""
        sums = {name: hashlib.sha256(text.encode()).hexdigest() for name, text in texts.items()}
        for name in texts:
            if (self._path / name).exists() and name not in self._unedited and self._checksum(name) != sums[name]:
                raise InputError(
                    f"{self._path / name} would be overwritten, but dialex did not write it, or it was edited since. "
                    "Move it away, or give -o another folder."
                )
        texts = {**texts, _LISTING: json.dumps({"files": sums}, indent=1) + "\n"}
        files = {self._path / name: as_text(text) for name, text in texts.items()}
        ours = {self._path / name for name in (*self._unedited, _LISTING)}
        return Output(files, records, dropped, ours=ours, then=partial(self._remove, self._unedited - sums.keys()))


def _map(path: Path, selection: Selection) -> dict[str, Any]:
    from dialex.mt.data.maps import read_map

    if not (varieties := {name for entry in selection.entries for name in counts_in(entry.varieties)}):
        raise InputError("--map shows where words are used, but no entry has a variety. Give a column `variety`.")
    return read_map(path, (("region", selection.places.around(name)) for name in varieties), varieties)


def _featured(articles: list[Article]) -> list[dict[str, Any]]:
    """For the first page: the dialect's own words, and above all those that are surely right."""

    def merit(article: Article) -> tuple[object, ...]:
        first = article.groups[0][0]
        is_sure = first.is_checked or first.evidence == LISTED or (first.score >= _SURE and first.count > 1)
        is_short = min(len(first.dialect), len(first.standard)) < 4
        return (
            first.is_name or first.is_same,
            not is_sure,
            is_short,
            kind_rank(first),
            -sum(e.count for e in article.entries),
        )

    best = {article.lemma: article for article in reversed(nsmallest(4 * _FEATURED, articles, merit))}
    shown = ((article, article.groups[0][0]) for article in sorted(best.values(), key=merit)[:_FEATURED])
    return [
        {"address": a.id, "headword": a.headword, "homograph": a.homograph}
        | {"meaning": first.standard, "isInferred": first.evidence == INFERRED}
        for a, first in shown
    ]


def html(path: Path, selection: Selection, by: By, map_file: Path | None, language: str | None) -> Output:
    """Both directions are there, and `by` comes first."""
    from babel.numbers import format_decimal

    workspace, folder = selection.workspace, _SiteFolder(path)
    words, publication = wording(workspace, language), publication_of(workspace)
    drawn = _map(map_file, selection) if map_file else None
    tables = Tables(selection, words, drawn["shapes"] if drawn else ())
    pages = {
        name: f"document.currentScript.rows={json.dumps(rows, ensure_ascii=False, separators=(',', ':'))}\n"
        for name, rows in tables.pages()
    }
    # Rows name one another by position, so no cache may mix the files of two editions.
    edition = hashlib.sha256()
    for text in pages.values():
        edition.update(text.encode())
    facts: dict[str, Any] = tables.facts | {
        "folder": f"{_DATA}{edition.hexdigest()[:10]}",
        "wording": words | {"method": method(words, selection.evidence)},
        "sides": sides(workspace, selection.entries, words),
        "first": by,
        "letters": {side: alphabet(tables.both.articles[side], collation_in(workspace, side)) for side in OTHER},
        "featured": _featured(tables.both.articles["dialect"]),
        "map": drawn and {"level": int(drawn["level"] == "region"), "width": drawn["width"], "height": drawn["height"]},
    }
    context = {
        "facts": facts,
        "title": publication.title or " – ".join(facts["sides"][side]["name"] for side in (by, OTHER[by])),
        "publication": publication,
        "entries": format_decimal(len(selection.entries), locale=words["code"]),
        "checked": format_decimal(sum(entry.is_checked for entry in selection.entries), locale=words["code"]),
        "evidence": {name: format_decimal(n, locale=words["code"]) for name, n in selection.evidence.items()},
        "sources": [(source_label(workspace, one, words), credit(workspace, one)) for one in selection.sources],
        "filters": str(selection.filters),
        "dialex": __version__,
    }
    if unlicensed := [
        source["name"] for source in selection.sources if not licence_of(source) and source["kind"] != "sample"
    ]:
        warn(
            f"The dictionary quotes {', '.join(unlicensed)}, whose licence is not stated. State it before you publish: "
            f"`dialex sources {quote(unlicensed[0])} --licence TEXT`."
        )
    files = {f"{facts['folder']}/{name}.js": text for name, text in pages.items()}
    files["attribution.txt"] = with_pages(workspace, selection.sources, selection.examples.values(), publication.lines)
    files[_INDEX] = render("dialex.dictionary", "site.html", context)
    return folder.output(files, len(selection.entries), selection.dropped)
