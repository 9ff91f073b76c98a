"""Workspaces whose entries and links a test states, so that it does not depend on what the aligner finds."""

import dialex
from dialex.formats.writing import as_json, tsv
from dialex.workspace.records import Entry


def entry(dialect, standard, kind="sound", lemma=None, **fields):
    fields = {"score": 0.9, "count": 1, "looks_alike": kind != "word", "group": dialect} | fields
    return Entry(dialect, standard, lemma=lemma or standard, kind=kind, **fields)


def stated(entries, pairs=(("d Chatz", "die Katze"),), clitics=None, rejected=(), folder="als-de"):
    """A pair is a tuple or a dict. Its nth words are linked, unless its `links` say otherwise."""
    rows = [p if isinstance(p, dict) else dict(zip(("dialect", "standard", "variety"), p, strict=False)) for p in pairs]
    table = [{column: cell for column, cell in row.items() if column != "links"} for row in rows]
    workspace = dialex.align(folder, bitext=table, languages=("als", "de"), method="spelling", name="survey").workspace
    links = [row.get("links") or " ".join(f"{n}-{n}" for n in range(len(row["dialect"].split()))) for row in rows]
    files = dict.fromkeys(("lexicon.tsv", "lexicon-unedited.tsv"), tsv(Entry._fields, entries))
    files["lexicon-rejected.tsv"] = tsv(Entry._fields, rejected)
    files["alignments.txt"] = lambda file: file.writelines(line + "\n" for line in links)
    files["clitics.json"] = as_json(clitics or {})
    workspace.amend("align", {}, files)
    return workspace.path


def words(entries):
    return [(e["dialect"], e["standard"]) if isinstance(e, dict) else (e.dialect, e.standard) for e in entries]
