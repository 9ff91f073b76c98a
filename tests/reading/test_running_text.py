"""Subtitles and wrapped prose give whole sentences, and a sentence a line stays so."""

import random
import textwrap
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dialex
from dialex.errors import InputError
from dialex.formats.texts.running_text import read_sentences
from dialex.formats.texts.wrapping import unwrapped
from dialex.lexicon.sourcing.texts import read_dialect_text
from dialex.text.languages import language
from saving import SAVED, saved, seeded

pytestmark = pytest.mark.filterwarnings("ignore::dialex.DialexWarning")

STORY = [
    "De oide Kirche steht scho seit dreihundad Joa mittn im Dorf.",
    "Am Sunndog gengan de Leit nach da Mess zum Wirt und dringan a Hoibe.",
    "Da Pfarra kimmt meistns a bissl spada, weil a no zuasperrn muass.",
    "Im Winta liegt da Schnee bis zu de Fensta auffe.",
    "Dann bleibn de Kinda dahoam und spuin in da warma Stubn.",
]
STANDARD = [
    "Die alte Kirche steht schon seit dreihundert Jahren mitten im Dorf.",
    "Am Sonntag gehen die Leute nach der Messe zum Wirt und trinken eine Halbe.",
    "Der Pfarrer kommt meistens ein bisschen später, weil er noch zusperren muss.",
    "Im Winter liegt der Schnee bis zu den Fenstern hinauf.",
    "Dann bleiben die Kinder daheim und spielen in der warmen Stube.",
]


def sentences(text, codes=("bar", "de"), **how):
    path, languages = saved(text, **how), list(map(language, codes))
    found = [pair.dialect for pair in read_dialect_text(path, *languages).pairs]
    assert list(dict.fromkeys(read_sentences(path, *languages, Counter()))) == found
    return found


def srt(*cues, step=1):
    times = [f"00:{n * step // 60:02}:{n * step % 60:02}" for n in range(len(cues))]
    return "".join(f"{n + 1}\n{times[n]},000 --> {times[n]},900\n{cue}\n\n" for n, cue in enumerate(cues))


@pytest.mark.parametrize(
    ("cues", "expected"),
    [
        (
            ["<i>De Kiach is</i>\n{\\an8}scho", "oid. Da <font color=red>Woid</font> aa."],
            "De Kiach is scho oid.|Da Woid aa.",
        ),
        (["I geh in de", "Kiach."], "I geh in de Kiach."),
        (["I woaß ned, ob...", "...des stimmt."], "I woaß ned, ob des stimmt."),
        (["- Kimmst du\n- Na, heid ned.", "- Schod. - Jo mei."], "Kimmst du|Na, heid ned.|Schod.|Jo mei."),
        (["[Musik]", "", "SEPP: (lacht) Geh weida!", "♪"], "Geh weida!"),
        (["Des war im Joa\n1984", "und ned\n\nspada."], "Des war im Joa 1984 und ned spada."),
        (["jo i kimm\nglei", "na des mog i ned"], "jo i kimm glei|na des mog i ned"),
        (["我哋今日", "去飲茶。你去唔去？"], "我哋今日去飲茶。|你去唔去？"),
    ],
)
def test_srt(cues, expected):
    assert sentences(srt(*cues)) == expected.split("|")


def test_a_pause_ends_what_has_no_stop():
    assert sentences(srt("Minga, 1984", "Da Bua is", "dahoam.", step=9)) == ["Minga, 1984", "Da Bua is dahoam."]


def test_webvtt():
    text = (
        "WEBVTT - Film\nKind: captions\n\nSTYLE\n::cue { color: red }\n\nNOTE by\nAnna\n\n"
        "intro\n00:01.000 --> 00:02.000 align:start\n<v Sepp>Brot &amp; <c.loud>Kas</c>\n\nNOTE again\n\n"
        "00:02.000 --> 00:03.000\n<v Sepp>mog <00:00:02.100>i <00:00:02.500>gern\n"
        "<v Resi>I <ruby>aa<rt>auch</rt></ruby>.\n"
    )
    assert sentences(text) == ["Brot & Kas mog i gern", "I aa."]


def test_rolling_captions_say_each_line_once():
    cues = [" \njo<00:00:00.500><c> freili</c>", "jo freili\n ", "jo freili\ndes<c> mog i</c>", "des mog i\n "]
    text = "WEBVTT\n\n" + "".join(f"00:0{n}.000 --> 00:0{n + 1}.000\n{cue}\n\n" for n, cue in enumerate(cues))
    assert read_sentences(saved(text), language("bar"), language("de"), Counter()) == ["jo freili", "des mog i"]


@pytest.mark.parametrize(
    "times", ["00:00:01,000 -> 00:00:01,900", "00:00:01,000 --> soon", "00:00:61,000 --> 00:01:02,0"]
)
def test_faulty_times_are_named(times):
    with pytest.raises(InputError, match="line 6: expected times"):
        sentences(srt("Jo.", "Na.").replace("00:00:01,000 --> 00:00:01,900", times))


@seeded
@given(st.permutations(STORY), st.integers(15, 45), st.integers(1, 2), st.booleans(), SAVED)
def test_any_subtitles_give_their_sentences(story, width, height, is_srt, how):
    lines = [f"<i>{line}</i>" for line in textwrap.wrap(" ".join(story), width)]
    text = srt(*("\n".join(lines[n : n + height]) for n in range(0, len(lines), height)))
    text = text if is_srt else "WEBVTT\n\n" + text.replace(",000", ".000").replace(",900", ".900")
    assert sentences(text, **how) == story


@seeded
@given(st.permutations(STORY), st.integers(30, 100), st.integers(1, 5), st.sampled_from(["\n", "\n\n", "\n  "]), SAVED)
def test_any_wrapped_prose_gives_its_sentences(story, width, cut, between, how):
    paragraphs = [" ".join(story[:cut]), " ".join(story[cut:])]
    assert sentences(between.join(textwrap.fill(text, width) for text in paragraphs).strip(), **how) == story


def test_a_book_has_headings_page_numbers_and_divided_words():
    text = (
        "Des Dorf\n\nMittn im Dorf steht seit dreihundad Joa a Kir-\nche, de jeda kennt. Sie hod an eigna Ein-\n"
        "und Ausgang fia de Leit, de wo aus Nord-\nBayern kemman. Da Pfarra sperrt jedn Dog in da\n\n- 12 -\n\n"
        "\fFria auf und schaugt, ob in da Sakris\u00ad\ntei no ois do is.\n"
    )
    assert sentences(text) == [
        "Des Dorf",
        "Mittn im Dorf steht seit dreihundad Joa a Kirche, de jeda kennt.",
        "Sie hod an eigna Ein- und Ausgang fia de Leit, de wo aus Nord-Bayern kemman.",
        "Da Pfarra sperrt jedn Dog in da Fria auf und schaugt, ob in da Sakristei no ois do is.",
    ]
    assert sentences("De oide Kir-\nche is schee.\n") == ["De oide Kirche is schee."]


def book(page_break):
    """Pages of three lines, with the author's name and the title over them in turn."""
    lines = textwrap.wrap(" ".join(STORY * 3), 48)[:24]
    heads = ["Resi Huber", "Gschichtn aus am Dorf"] * 4
    pages = ("\n".join(lines[3 * n : 3 * n + 3]) for n in range(8))
    return "".join(page_break.format(head=heads[n], page=page, number=n + 9) for n, page in enumerate(pages)), lines


@pytest.mark.parametrize(
    ("page_break", "dropped"),
    [
        ("{head}\n\n{page}\n\n{number}\n\n", {"page number": 8, "running head": 7}),
        ("\f{number}   {head}\n{page}\n", {"running head": 8}),
        ("\f{page}\n\n- {number} -\n", {"page number": 8}),
    ],
)
def test_running_heads_and_page_numbers_cut_no_sentence_and_are_counted(page_break, dropped):
    text, lines = book(page_break)
    counts = Counter()
    found = read_sentences(saved(text), language("bar"), language("de"), counts)
    assert " ".join(found).removeprefix("Resi Huber ") == " ".join(lines)
    assert counts == read_dialect_text(saved(text), language("bar"), language("de")).dropped == dropped


def test_mining_counts_what_subtitles_have_beside_speech():
    film = saved(srt("[Musik]", *STORY, "(lacht) Jo. [Tür]"), "bar.srt")
    record = dialex.mine("bar", "de", texts=(film, saved("\n".join(STANDARD))), method="spelling").record
    assert (record["dropped"]["dialect_lines"], "standard_lines" in record["dropped"]) == ({"sound or note": 3}, False)


def test_a_hyphen_stays_in_a_word_that_the_text_writes_so():
    lines = ["Он сказал, что кто-то придёт, и кто-", "то правда пришёл к нам поздно вече-", "ром."]
    assert unwrapped(lines, Counter()) == ["Он сказал, что кто-то придёт, и кто-то правда пришёл к нам поздно вечером."]


@pytest.mark.parametrize(
    ("text", "width"),
    [
        (
            "我哋今日朝早去茶樓飲茶，食咗好多點心。之後我哋行去公園散步，見到好多人做運動。夜晚返屋企煮飯，成家人一齊食。",
            16,
        ),
        (
            "النهارده رحت السوق مع اخويا الصغير عشان نشتري خضار. "
            "بعد كده قعدنا على القهوة شوية. ولما رجعنا البيت كانت امي طبخت.",
            36,
        ),
    ],
)
def test_scripts_without_capitals(text, width):
    assert unwrapped(textwrap.wrap(text, width), Counter()) == [text]


@pytest.mark.parametrize(
    "change", [str, lambda line: line[:-1], lambda line: line[:-1].lower(), str.lower, lambda line: line[:40].strip()]
)
def test_a_sentence_a_line_is_never_joined(change):
    rng = random.Random(0)
    for size in (2, 3, 5, 10) * 20:
        lines = [change(line) if rng.random() < 0.8 else line for line in rng.sample(STORY + STANDARD, size)]
        assert unwrapped(lines, Counter()) is None, lines


@pytest.mark.slow
def test_every_command_reads_running_text_alike(cli):
    book, film = saved(textwrap.fill(" ".join(STORY), 50)), saved(srt(*textwrap.wrap(" ".join(STANDARD), 30)), "de.srt")
    cli("mine", "bar", "de", "--texts", book, film, "--ordered", "--method", "spelling", "-w", "w")
    assert [(p.dialect, p.standard) for p in dialex.Workspace("w").pairs()] == list(zip(STORY, STANDARD, strict=True))
    dialex.align("w", method="spelling")
    tagged = dialex.tag(book, "w").conllu.splitlines()
    assert [line.removeprefix("# text = ") for line in tagged if line.startswith("# text")] == STORY
    assert len(cli("normalize", book, "-w", "w", "--lexicon-only").stdout.splitlines()) == len(
        book.read_text().split("\n")
    )
