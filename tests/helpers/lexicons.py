"""Workspaces whose entries and links a test states, so that it does not depend on what the aligner finds."""

import json
import re
from collections import Counter
from pathlib import Path

import dialex
from dialex.formats.writing.files import as_json, as_text, tsv
from dialex.lexicon.editing.corrections import Correction, stage_corrections
from dialex.text.normal import pair_id
from dialex.workspace.records import Entry, pair_table
from dialex.workspace.unpaired import untranslated

ACTIONS = {"accepted": "accept", "added": "add"}


def entry(dialect, standard, kind="sound", lemma=None, **fields):
    fields = {"score": 0.9, "count": 1, "looks_alike": kind != "word", "group": dialect} | fields
    return Entry(dialect, standard, lemma=lemma or standard, kind=kind, **fields)


def stated(
    entries,
    pairs=(("d Chatz", "die Katze"),),
    clitics=None,
    rejected=(),
    folder="als-de",
    languages=("als", "de"),
    same=(),
):
    """A pair is a tuple or a dict. Its nth words are linked, unless its `links` say otherwise."""
    rows = [p if isinstance(p, dict) else dict(zip(("dialect", "standard", "variety"), p, strict=False)) for p in pairs]
    table = [{column: cell for column, cell in row.items() if column != "links"} for row in rows]
    workspace = dialex.align(folder, bitext=table, languages=languages, method="spelling", name="survey").workspace
    links = [row.get("links") or " ".join(f"{n}-{n}" for n in range(len(row["dialect"].split()))) for row in rows]
    stated = [entry._replace(status="", group="") for entry in (*entries, *rejected) if entry.status != "added"]
    files = {"lexicon-candidates.tsv": tsv(Entry._fields, stated), "clitics.json": as_json(clitics or {})}
    files["same-candidates.tsv"] = tsv(Entry._fields, same)
    files["alignments.txt"] = lambda file: file.writelines(line + "\n" for line in links)
    lines = [(ACTIONS[e.status], e.dialect, e.standard, "", "", e.kind) for e in entries if e.status in ACTIONS]
    with workspace.locked():
        workspace.stage(files)
        stage_corrections(workspace, [Correction(*line) for line in lines])
        workspace.save()
    return workspace.path


def with_text():
    """Pairs from the West, untranslated stories from the East and a word list, with entries of each evidence."""
    pairs = [("d Chatz isch da", "die Katze ist da", "West"), ("es Huus", "ein Haus", "West")]
    text = ["Im Wääld isch e Chatz.", "De Wääld isch grüen, seit de Ueli.", "S Gfrörli isch im Garten."]
    listed = [
        {"dialect": "Anke", "standard": "Butter", "pos": "noun", "gender": "m", "definition": "Fett <aus> Milch"},
        {"dialect": "uf de Stör", "standard": "außer Haus", "note": "alt"},
        {"dialect": "Brot", "standard": "Brot"},
    ]
    rows = [dict(zip(("dialect", "standard", "variety"), pair, strict=True)) for pair in pairs]
    settings = {"languages": ("als", "de"), "method": "spelling", "licence": "CC0"}
    dialex.align("als-de", bitext=rows, name="survey", **settings)
    dialex.align("als-de", dictionary=listed, name="list", add=True, **settings)
    workspace = dialex.align(
        "als-de", dialect_text=text, name="stories", variety="East", add=True, **settings
    ).workspace
    sentences = untranslated(workspace, workspace.sources, [])
    linked = {"probability": 0.9, "sources": "survey: 1", "varieties": "West: 1"}

    def inferred(dialect, standard, count, example, **fields):
        counts = {"count": count, "sources": f"stories: {count}", "varieties": f"East: {count}"}
        return entry(dialect, standard, evidence="inferred", example=sentences[example].id, **counts, **fields)

    entries = [
        entry("Chatz", "Katze", example=pair_id(*pairs[0][:2]), **linked),
        entry("isch", "ist", lemma="sein", example=pair_id(*pairs[0][:2]), **linked),
        entry("isch", "isst", lemma="essen", example=pair_id(*pairs[0][:2]), **linked | {"score": 0.6}),
        entry("Huus", "Haus", example=pair_id(*pairs[1][:2]), **linked),
        inferred("Wääld", "Wald", 2, 0),
        inferred("grüen", "grün", 1, 1),
        inferred("seit", "sagt", 1, 1, score=0.3),
        *(entry(kind="word", evidence="listed", score=1.0, sources="list: 1", **row) for row in listed),
    ]
    counts = Counter(word.lower() for sentence in text for word in re.findall(r"\w+", sentence))
    taken_for = {"ueli": "name", "garten": "standard", "im": "standard"}
    files = {
        "lexicon-candidates.tsv": tsv(Entry._fields, entries),
        "alignments.txt": as_text("0-0 1-1 2-2 3-3\n0-0 1-1\n"),
        "text-examples.tsv": tsv(*pair_table(sentences[:2])),
        "text-words.tsv": tsv(["word", "count", "taken_for"], [(*c, taken_for.get(c[0], "")) for c in counts.items()]),
    }
    with workspace.locked():
        workspace.stage(files)
        workspace.save()
    return workspace.path


def words(entries):
    return [(e["dialect"], e["standard"]) if isinstance(e, dict) else (e.dialect, e.standard) for e in entries]


def squares(*names):
    """A GeoJSON map with a square for each name, side by side."""
    rings = ([[n, 0], [n + 1, 0], [n + 1, 1], [n, 1], [n, 0]] for n in range(len(names)))
    features = [
        {"type": "Feature", "properties": {"name": name}, "geometry": {"type": "Polygon", "coordinates": [ring]}}
        for name, ring in zip(names, rings, strict=True)
    ]
    Path("map.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return "map.geojson"


def cats():
    """A small survey with spellings, forms, two words for one, a homograph, regions and one checked entry."""
    columns = "dialect", "standard", "variety", "region", "links"
    rows = [
        ("d Chatz isch da", "die Katze ist da", "Bern", "West", ""),
        ("mini Chatz", "meine Katze", "Thun", "West", ""),
        ("es Büsi", "eine Katze", "Uster", "East", ""),
        ("e Chaz", "eine Katze", "Chur", "South", ""),
        ("zwo Chatze", "zwei Katzen", "Bern", "West", ""),
        ("de Maa vo de Frau", "dieser Mann von der Frau", "Uster", "East", "1-1 2-2 3-3 4-4"),
        ("grüen Stross", "grün Straße", "Bern", "West", ""),
        ("Katze da", "Katze da", "Chur", "South", ""),
        ("Tigerli", "Straßen", "Chur", "South", ""),
    ]
    ids = [pair_id(*row[:2]) for row in rows]
    entries = [
        entry("Chatz", "Katze", count=2, varieties="Bern: 1; Thun: 1", example=ids[0], status="accepted"),
        entry("Chaz", "Katze", varieties="Chur: 1", example=ids[3], group="Chatz", score=0.6),
        entry("Büsi", "Katze", "word", varieties="Uster: 1", example=ids[2], score=0.7),
        entry("Chatze", "Katzen", lemma="Katze", varieties="Bern: 1", example=ids[4]),
        entry("de", "der", varieties="Uster: 1", example=ids[5]),
        entry("grüen", "grün", varieties="Bern: 1", example=ids[6]),
        entry("Stross", "Straße", varieties="Bern: 1", example=ids[6]),
        entry("isch", "ist", lemma="sein", varieties="Bern: 1", example=ids[0]),
        entry("isch", "isst", lemma="essen", count=0, status="added"),
    ]
    same = [entry(word, word, "spelling", varieties="Chur: 1", example=ids[7]) for word in ("Katze", "da")]
    return stated(entries, [dict(zip(columns, row, strict=True)) for row in rows], same=same)


def tagged():
    """Articles with grammar: a plural that heads one, a verb with two senses, and a noun that is mostly the same."""
    rows = [
        {"dialect": "Mir wänd hei choo.", "standard": "Wir wollen heim kommen.", "page": "63"},
        {"dialect": "Er chunnt es Johr spöter.", "standard": "Er kommt ein Jahr später.", "page": "Vom Warte"},
        {"dialect": "Das Jahr hät vill Müüs.", "standard": "Dieses Jahr hat viele Mäuse.", "page": "7"},
    ]
    ids = [pair_id(row["dialect"], row["standard"]) for row in rows]
    verb, year = {"lemma": "kommen", "pos": "VERB"}, {"pos": "NOUN", "gender": "n"}
    entries = [
        entry("choo", "kommen", count=3, example=ids[0], definition="sich nähern", note="auch kurz", **verb),
        entry("chunnt", "kommt", count=9, label="finite", example=ids[1], **verb),
        entry("choo", "werden", "word", pos="VERB"),
        entry("Johr", "Jahr", example=ids[1], **year),
        entry("Müüs", "Mäuse", lemma="Maus", pos="NOUN", gender="f", label="plural", example=ids[2]),
    ]
    return stated(entries, rows, same=[entry("Jahr", "Jahr", "spelling", count=5, example=ids[2], **year)])
