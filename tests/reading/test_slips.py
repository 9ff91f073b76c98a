"""Columns that have slipped against each other, or changed places."""

import random
import re
import warnings
from pathlib import Path

import pytest

from conftest import read_tsv, write_table
from dialex.errors import InputError
from dialex.lexicon.sourcing.given import read_given
from dialex.lexicon.sourcing.shifts import shifts
from dialex.lexicon.sourcing.swaps import swaps
from dialex.text.languages import UNKNOWN, language

WORDS = (
    "Hund Hund, Haus Huus, Katze Chatz, Kind Chind, Kirche Chile, Zeit Ziit, Leute Lüüt, klein chlii, gehen gaa, "
    "kommen choo, nicht nöd, ist isch, haben händ, heute hüt, Abend Aabig, Woche Wuche, Arbeit Büez, schauen luege, "
    "etwas öppis, jemand öpper, gut guet, Mutter Mueter, Bruder Brüeder, Küche Chuchi, kaufen chaufe, Wein Wii, "
    "weiß wiiss, bleiben bliibe, schreiben schriibe, draußen dusse, Straße Strass, Fenster Feischter, auf uf, aus us"
)
CYRILLIC = str.maketrans("abcdefghiklmnoprstuvwzäöü", "абцдефгхиклмнопрстувшзэёю")
CODES = "als", "de"


def made_up(count, seed=0):
    """Pairs of texts in Swiss and in standard German words."""
    chance, words = random.Random(seed), [entry.split()[::-1] for entry in WORDS.split(", ")]
    sentences = (chance.sample(words, chance.randint(3, 10)) for _ in range(count))
    return [tuple(" ".join(side) + "." for side in zip(*sentence, strict=True)) for sentence in sentences]


def slipped(pairs, start, by=1, side=1, stop=None):
    """One side loses `by` texts at `start`, and has as many empty ones before `stop`."""
    columns, stop = [list(column) for column in zip(*pairs, strict=True)], stop or len(pairs)
    columns[side][start:stop] = columns[side][start + by : stop] + [""] * by
    return list(zip(*columns, strict=True))


def turned(pairs, start=0, stop=None):
    return [pair[::-1] if row in range(start, stop or len(pairs)) else pair for row, pair in enumerate(pairs)]


def read(path, twins=None, codes=CODES):
    with warnings.catch_warnings(record=True) as notes:
        warnings.simplefilter("always")
        (given,) = read_given(path, twins, codes)
    return given.pairs, [str(note.message) for note in notes]


def write_lines(path, lines):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text("".join(f"{line}\n" for line in lines), "utf-8")
    return path


def as_table(pairs):
    write_table("p.tsv", [["My pairs"], [], ("dialect", "standard"), *pairs])
    return ("p.tsv", None), "p.tsv", 4


def as_bars(pairs):
    return (write_lines("p.txt", map(" ||| ".join, pairs)), None), "p.txt", 1


def as_two_files(pairs):
    return tuple(map(write_lines, ("d.txt", "s.txt"), zip(*pairs, strict=True))), "d.txt and s.txt", 1


def as_codet(pairs):
    list(map(write_lines, ("c/Bern.deu", "c/Standard.deu"), zip(*pairs, strict=True)))
    return ("c", None), str(Path("c/Bern.deu")), 1


forms = pytest.mark.parametrize("form", [as_table, as_bars, as_two_files, as_codet])


@forms
def test_shifted_rows_are_marked_and_named_by_their_lines(form):
    files, name, first = form(rows := slipped(made_up(80), 40))
    pairs, (note,) = read(*files)
    assert [(pair.dialect, pair.standard) for pair in pairs] == rows
    assert [pair.extra for pair in pairs] == [()] * 40 + [(("left_out", "shifted"),)] * 40
    assert f"In {name}, the two sides are shifted from line {first + 40} to line {first + 79}" in note
    assert "1 row above" in note
    assert "Mend the file and give it again" in note


@forms
@pytest.mark.parametrize("codes", [CODES, None])
@pytest.mark.parametrize("start", [0, 20, 55])
def test_swapped_rows_are_turned_round(form, codes, start):
    right, notes = read(*form(made_up(80))[0], codes)
    files, name, first = form(turned(made_up(80), start))
    pairs, (note,) = read(*files, codes)
    assert (pairs, notes) == (right, [])
    assert f"In {name}, the dialect and the standard are swapped from line {first + start} to line {first + 79}" in note


@pytest.mark.parametrize("seed", range(24))
def test_any_slip_is_covered(seed):
    chance = random.Random(seed)
    pairs = [(text.translate(CYRILLIC) if seed % 2 else text, twin) for text, twin in made_up(200, seed)]
    start, by, side = chance.choice([0, chance.randrange(90)]), chance.choice([1, 2, 3, 7, 30]), chance.randrange(2)
    stop = chance.choice([200, start + 90])
    (shift,) = shifts(*zip(*slipped(pairs, start, by, side, stop), strict=True))
    assert start - 3 <= shift.start <= start
    assert stop - by <= shift.stop <= stop + 3
    assert shift.offset == (-by if side else by)


def test_a_slip_that_grows_and_one_more():
    pairs = slipped(slipped(slipped(made_up(300), 50, stop=150), 100, stop=150), 250, side=0)
    first, second = shifts(*zip(*pairs, strict=True))
    assert (first.start, second.start, second.stop) == (50, 250, 300)
    assert 148 <= first.stop <= 151


def test_a_swap_in_the_middle_and_at_the_top():
    assert swaps(turned(made_up(200), 60, 110), language("de")) == [range(60, 110)]
    assert swaps(turned(made_up(200), 0, 150), language("de")) == [range(150)]


def test_empty_lines_keep_the_count():
    rows = slipped(made_up(80), 40)
    rows[5:5] = [("", "")] * 3
    for form in (as_table, as_codet):
        files, _, first = form(rows)
        assert f"shifted from line {first + 43} " in read(*files)[1][-1]


@pytest.mark.parametrize("form", [as_two_files, as_codet])
def test_files_of_unequal_length_are_refused_with_the_line(form):
    files, *_ = form(pairs := made_up(80))
    write_lines(files[1] or "c/Standard.deu", [twin for _, twin in pairs[:30] + pairs[31:]])
    with pytest.raises(InputError, match=r"has 79\..*shifted from line 31 on"):
        read(*files)


def sound_data():
    pairs = made_up(300)
    yield from (pairs[:size] for size in (1, 2, 9, 10, 24, 300))
    yield sorted(pairs)
    yield sorted(pairs, key=lambda pair: len(pair[1]))
    yield pairs[:3] * 100
    yield [pair for pair in pairs[:20] for _ in range(15)]
    yield [(twin, twin) for _, twin in pairs]
    yield [(text, twin) for (text, _), (_, twin) in zip(pairs, made_up(300, 1), strict=True)]
    yield [pair if row > 270 else ("", pair[1]) for row, pair in enumerate(pairs)]
    yield [("", "")] * 30
    yield [("a", ""), *[("", "")] * 30, ("", "b")]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("pairs", list(sound_data()), ids=len)
def test_no_alarm_without_cause(pairs):
    assert shifts(*zip(*pairs, strict=True)) == swaps(pairs, language("de")) == swaps(pairs, language(UNKNOWN)) == []


def test_no_alarm_on_real_pairs(shared):
    folders = [shared / "codet" / name for name in ("Bengali", "French", "Italian")]
    for path in [*shared.glob("related/translations/*"), *shared.glob("related/dictionaries/*"), *folders]:
        codes = None if path.is_dir() else tuple(path.stem.split("_"))
        assert not [note for note in read(path, codes=codes)[1] if re.search("shifted|swapped", note)]


def test_the_users_own_column_is_no_mark():
    write_table("p.tsv", [("dialect", "standard", "Left out"), ("Chatz", "Katze", "no")])
    assert read("p.tsv")[0][0].extra == (("given_Left out", "no"),)


def test_align_takes_swapped_pairs_the_right_way(cli):
    write_table("p.tsv", [("dialect", "standard"), *turned(made_up(40))])
    result = cli.json("align", "--method", "spelling", "--bitext", "p.tsv", "--languages", *CODES)
    assert any("swapped from line 2 to line 41" in note for note in result["warnings"])
    assert ("Chatz", "Katze") in {(row["dialect"], row["standard"]) for row in read_tsv("als-de/lexicon.tsv")}


def test_no_entry_and_no_export_comes_from_the_shifted_part(cli):
    pairs = made_up(80)
    marked = [(f"{dialect} Gumpesel", f"{standard} Salami") for dialect, standard in pairs[45:]]
    write_table("p.tsv", [("dialect", "standard"), *slipped([*pairs[:45], *marked], 40)])
    first = cli.json("align", "--bitext", "p.tsv", "--languages", *CODES, "--method", "spelling")
    assert "shifted" in first["warnings"][0]
    assert len(Path("als-de/alignments.txt").read_text().splitlines()) == 80
    for result in (first, cli.json("align", "--method", "spelling")):
        assert 40 <= result["dropped"]["pairs"]["shifted"] <= 44
    assert "Gumpesel" not in Path("als-de/lexicon-candidates.tsv").read_text("utf-8")
    cli("export", "moses", "-o", "out")
    assert set(Path("out.de").read_text("utf-8").splitlines()) <= {standard for _, standard in pairs[:40]}


def test_a_file_that_is_shifted_throughout_changes_nothing(cli):
    write_table("p.tsv", [("dialect", "standard"), *slipped(made_up(60), 0)])
    assert "All rows of p.tsv are shifted" in cli.error("align", "--bitext", "p.tsv", "--method", "spelling")
