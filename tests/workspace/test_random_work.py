"""Whatever people and commands do, in any order and killed anywhere, each edit holds and nothing rejected gets out."""

import json
import random
import warnings
from contextlib import nullcontext
from itertools import count
from pathlib import Path
from xml.etree import ElementTree

import openpyxl
import pytest

import dialex
from conftest import read_tsv, write_table
from dialex.sample import sample_dumps
from people import edit_table, edit_workbook, judged, killed

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::dialex.DialexWarning")]

HOME = Path("bar-de")
NOUNS = {"Chatz": "Katze", "Huus": "Haus", "Chind": "Kind", "Bueb": "Bube", "Muus": "Maus", "Chue": "Kuh"}
ADJECTIVES = {"chli": "klein", "guet": "gut", "wiiss": "weiß", "müed": "müde"}
SURVEY = [(f"{a} isch {c}", f"{b} ist {d}") for a, b in NOUNS.items() for c, d in ADJECTIVES.items()]
FILES = {"north.tsv": SURVEY[::2], "south.tsv": SURVEY[1::2]}
STEPS = 22


def words(row):
    return row["dialect"], row["standard"]


class Work:
    """Does things at random, and notes what must be true afterwards without asking dialex."""

    def __init__(self, seed):
        self.rng, self.numbers, self.names = random.Random(seed), count(), {"sample": "sample"}
        self.rows, self.no_rows, self.taken_out, self.varieties = {}, set(), set(), {}
        self.entries, self.no_entries, self.kinds, self.touched = set(), set(), {}, set()
        for file, pairs in FILES.items():
            write_table(file, [("dialect", "standard"), *pairs])

    def new_word(self):
        return "Neu" + "".join("abcdefghij"[int(digit)] for digit in str(next(self.numbers)))

    def untouched(self, rows):
        """Or one that was typed before, to be mended."""
        chosen = self.rng.choice([row for row in rows if row["dialect"].lower() not in self.touched])
        self.touched.add(chosen["dialect"].lower())
        return chosen

    def edit_the_bitext(self):
        def edit(rows):
            row, action = self.untouched(rows), self.rng.choice(["mend", "mend", "delete", "type", "place"])
            old, origin = words(row), self.names.get(row["source"], "")
            if action in ("mend", "delete"):
                self.no_rows.add(old)
                self.taken_out.add(old)
                self.rows.pop(old, None)
            if action == "delete":
                rows.remove(row)
            elif action == "place":
                row["variety"] = self.varieties[old] = self.new_word()
            elif action == "mend":
                row["dialect"] += " " + self.new_word()
                self.rows[words(row)] = origin
            else:
                rows.append({"dialect": f"{self.new_word()} isch do", "standard": "Es ist da"})
                self.rows[words(rows[-1])] = ""
            self.rng.shuffle(rows)

        edit_table(HOME / "bitext.tsv", edit)

    def edit_entries(self, rows):
        row, action = self.untouched(rows), self.rng.choice(["replace", "delete", "add", "classify"])
        if action in ("replace", "delete"):
            self.no_entries.add(words(row))
            self.entries.discard(words(row))
        if action == "delete":
            rows.remove(row)
        elif action == "classify":
            row["kind"] = self.kinds[words(row)] = "name" if row["kind"] != "name" else "word"
        elif action == "replace":
            row["dialect"] = self.new_word()
            self.entries.add(words(row))
        else:
            rows.append({"dialect": self.new_word(), "standard": "Wort"})
            self.entries.add(words(rows[-1]))

    def edit_the_lexicon(self):
        edit_table(HOME / "lexicon.tsv", self.edit_entries)

    def type_a_rejection(self):
        self.no_entries.add(pair := words(self.untouched(read_tsv(HOME / "lexicon.tsv"))))
        self.entries.discard(pair)
        if not (path := HOME / "corrections.tsv").exists():
            path.write_text("action\tdialect\tstandard\n")
        with path.open("a", encoding="utf-8") as file:
            file.write("\t".join(["reject", *pair]) + "\n")

    def judge(self):
        name, label = self.rng.choice([("bitext.tsv", 1), ("lexicon.tsv", "no")])
        pair = words(self.untouched([row for row in read_tsv(HOME / name) if not row.get("status")]))
        sheet = Path(judged(label, pair)).rename(f"{self.new_word()}.csv")

        def note():
            (self.no_rows if label == 1 else self.no_entries).add(pair)
            self.rows.pop(pair, None)

        return lambda: dialex.import_sheets([sheet]), note

    def correct_a_sheet(self):
        dialex.export("xlsx", sheet := f"{self.new_word()}.xlsx")

        def run():
            edit_workbook(sheet, lambda rows: rows.append({"dialect": first, "standard": "Wort"}))
            dialex.correct(sheet)
            edit_workbook(sheet, lambda rows: rows[-1].update(dialect=second))

        first, second = self.new_word(), self.new_word()
        self.touched |= {first.lower(), second.lower()}
        run()
        return lambda: dialex.correct(sheet), lambda: (
            self.entries.add((second, "Wort")),
            self.no_entries.add((first, "Wort")),
        )

    def change_the_sources(self):
        listing, file = dialex.sources(), self.rng.choice(list(FILES))
        present = {self.names[source["name"]]: source["name"] for source in listing.sources}
        choice, origin = self.rng.random(), self.rng.choice(sorted(present))
        gone = [source["name"] for source in listing.replaced if self.names[source["name"]] not in present]
        if choice < 0.25 and len(present) > 1:
            return lambda: present[origin] in self.listed() and dialex.sources(remove=present[origin]), None
        if choice < 0.5 and gone:
            return lambda: gone[-1] in self.listed() or dialex.sources(restore=gone[-1]), None
        if choice < 0.7:
            self.names[name := self.new_word()] = origin
            return lambda: name in self.listed() or dialex.sources(name=present[origin], rename=name), None
        self.names[Path(file).stem] = file
        return lambda: dialex.align(bitext=file, add=True, method="spelling"), None

    def run_a_step(self):
        threshold = self.rng.choice([0.3, 0.6, 0.9])
        steps = [
            lambda: dialex.align(method="spelling"),
            lambda: dialex.mine("bar", "de", dumps=sample_dumps(), method="spelling", add=True),
            lambda: dialex.calibrate(kind="words", threshold=threshold, apply=True),
            lambda: dialex.Workspace(HOME).has("mine") and dialex.calibrate(threshold=threshold + 0.099, apply=True),
            dialex.correct,
        ]
        return self.rng.choice(steps), None

    def listed(self):
        return [source["name"] for source in dialex.Workspace(HOME).sources]

    def edit(self):
        self.rng.choice([self.edit_the_bitext, self.edit_the_bitext, self.edit_the_lexicon, self.type_a_rejection])()

    def step(self):
        if self.rng.random() < 0.35:
            return self.edit()
        kinds = [self.judge, self.correct_a_sheet, self.change_the_sources, self.change_the_sources, self.run_a_step]
        command, note = self.rng.choice(kinds)()
        with killed(HOME, self.rng.randrange(40)) if self.rng.random() < 0.6 else nullcontext() as was_killed:
            command()
        if was_killed:
            self.edit()
            self.check()
            command()
        return note and note()

    def check_found(self, rows, entries):
        present = {self.names[name] for name in self.listed()} | {""}
        assert {row for row, origin in self.rows.items() if origin in present} <= rows
        assert self.entries <= entries
        assert (rows & self.no_rows, entries & self.no_entries) == (set(), set())

    def check(self):
        workspace = dialex.Workspace(HOME)
        pairs, entries = workspace.pairs(), workspace.entries()
        self.check_found({pair[1:3] for pair in pairs}, {entry[:2] for entry in entries})
        assert all(self.varieties.get(pair[1:3], pair.variety) == pair.variety for pair in pairs)
        assert all(self.kinds.get(entry[:2], entry.kind) == entry.kind for entry in entries)

    def check_exports(self):
        def lines(name):
            return Path(name).read_text("utf-8").splitlines()

        for format in ("moses", "tmx", "jsonl", "dataset", "muse", "xlsx", "lift", "tei", "html"):
            dialex.export(format, f"out-{format}")
        segments = [segment.text for segment in ElementTree.parse("out-tmx").iter("seg")]
        sheet = list(openpyxl.load_workbook(open("out-xlsx", "rb"))["Lexicon"].values)  # noqa: SIM115
        muse = {tuple(side.replace("_", " ") for side in line.split()) for line in lines("out-muse")}
        self.check_found({words(json.loads(line)) for line in lines("out-jsonl")}, muse)
        self.check_found(set(zip(segments[::2], segments[1::2], strict=True)), {(row[2], row[1]) for row in sheet})
        self.check_found(set(zip(lines("out-moses.bar"), lines("out-moses.de"), strict=True)), muse)
        published = [json.loads(line) for path in Path("out-dataset").rglob("*.jsonl") for line in lines(path)]
        assert set(map(words, published)).isdisjoint(self.no_rows)
        files = Path("out-lift"), Path("out-tei"), *Path("out-html").rglob("*.js")
        text = "".join(path.read_text("utf-8") for path in files)
        # Only words that were made up here, and sentences that no mend begins with, are sure to stand nowhere else.
        gone = [dialect for dialect, standard in self.no_entries if standard == "Wort"]
        # A pair that was judged wrong still has a dialect sentence, which an inferred entry may quote.
        rows = self.no_rows & self.taken_out
        gone += [row[0] for row in rows if not any(other[0].startswith(row[0]) for other in self.rows)]
        assert [one for one in gone if f">{one}<" in text or f'"{one}"' in text] == []


@pytest.mark.parametrize("seed", range(3))
def test_every_edit_holds_and_nothing_rejected_is_exported(workspace, seed):
    work = Work(seed)
    with warnings.catch_warnings(record=True) as notes:
        warnings.simplefilter("always", dialex.DialexWarning)
        for _ in range(STEPS):
            work.step()
            work.check()
        work.check_exports()
        dialex.correct()
    assert [
        str(note.message)
        for note in notes
        if "set-aside" in str(note.message) and "takes back" not in str(note.message)
    ] == []
    work.check_found(*({words(row) for row in read_tsv(HOME / name)} for name in ("bitext.tsv", "lexicon.tsv")))
    assert sorted(path.name for path in (HOME / ".dialex").iterdir()) == ["previous", "unedited"]
