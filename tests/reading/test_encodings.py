"""A file's text is read as it was written, or the line in doubt is named."""

import io
from pathlib import Path

import pytest

from dialex.errors import DialexWarning, InputError
from dialex.formats.reading.lines import arriving_lines, encoding_of, read_text, reading_in

pytestmark = pytest.mark.filterwarnings("ignore::dialex.errors.DialexWarning")

GERMAN = (
    "D Chatz isch über d Strass gloffe.;Die Katze ist über die Straße gelaufen.\nS Huus isch schön.;Es ist schön.\n"
)
BELARUSIAN = "Мы ўчора хадзілі ў лес па грыбы.;Мы вчера ходили в лес за грибами.\nЯна чытае кнігу.;Она читает книгу.\n"
SILESIAN = (
    "Wczorej żech bół we mieście a kupiół żech ksiónżka.;Wczoraj byłem w mieście i kupiłem książkę.\n"
    "Dziecka śpiywajóm we szkole.;Dzieci śpiewają w szkole piękną pieśń, którą znają już od dawna.\n"
)
ARABIC = "انا عايز اروح البيت دلوقتي.;أريد أن أذهب إلى البيت الآن.\nالجو حلو النهارده.;الطقس جميل اليوم.\n"
CHINESE = "我哋今日去边度食饭？;我们今天去哪里吃饭？\n佢唔系我嘅学生。;他不是我的学生。\n"


def text_of(data, encoding=None):
    (path := Path("p.csv")).write_bytes(data)
    with reading_in(encoding):
        return read_text(path)


class Trickle(io.BytesIO):
    def read1(self, size):
        return self.readline()


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((GERMAN, name) for name in ("cp1252", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")),
        *((BELARUSIAN, name) for name in ("cp1251", "iso8859-5", "utf-16", "utf-16-le")),
        *((SILESIAN * 3, name) for name in ("cp1250", "iso8859-2")),
        ("такая;гэтакая\nвся;уся\nребята;хлопцы\nкнига;кніга\n", "cp1251"),
        ("kajś;gdzieś\nzdrzódło;źródło\nbóńdź;bądź\nszkoły;szkoły\n", "cp1250"),
        (GERMAN * 9, "mac-roman"),
        (ARABIC, "cp1256"),
        (CHINESE, "gb18030"),
        ("action;dialect;standard\r\nreject;Bölle;Ball\r\naccept;fia;für\r\n", "cp1252"),
        ("id;label;German\r\nw1;weiß nicht;fressen\r\n", "cp1252"),
        ("OK;OK\n" * 50_000 + BELARUSIAN, "cp1251"),
        ('<meta charset="koi8-r"> +AGE- \x1b$B Ã¼ Grüße', "utf-8"),
    ],
    ids=lambda value: value[:9],
)
def test_the_text_is_that_which_was_written(text, encoding):
    assert text_of(data := text.encode(encoding)) == text
    assert "".join(arriving_lines(io.BytesIO(data), "it")) == text


def test_a_detected_encoding_is_told_and_recorded():
    with reading_in(None), pytest.warns(DialexWarning, match="read in cp1251. See line 2: 'Мы ўчора.*--encoding"):
        text_of(("a;b\n" + BELARUSIAN).encode("cp1251"))
        assert encoding_of(Path("p.csv")) == "cp1251"


def test_among_close_rivals_none_is_chosen():
    data = "dialect;standard\nveš;veš\n".encode("iso8859-2")
    with pytest.raises(InputError, match=r"p.csv, line 2: .* only perhaps .* --encoding"):
        text_of(data)
    assert text_of(data, "latin2").endswith("veš;veš\n")


@pytest.mark.parametrize("given", [None, "cp1252"])
@pytest.mark.parametrize("text", [GERMAN, BELARUSIAN, CHINESE], ids=["de", "be", "zh"])
@pytest.mark.parametrize("copies", [1, 3000])
def test_a_stray_byte_is_named_wherever_it_is(text, copies, given):
    data = text.encode() * copies + b"guet\xa0;gut\n" + text.encode()
    with pytest.raises(InputError, match=f"line {2 * copies + 1}: .*guet.*--encoding utf-8"):
        text_of(data, given)
    assert text_of(data, "utf-8") == text * copies + "guet\ufffd;gut\n" + text


def test_one_row_of_utf8_among_many_others_is_not_garbled():
    with pytest.raises(InputError, match="UTF-8 only in part"):
        text_of((GERMAN * 50).encode("cp1252") + "Züri;Zürich\n".encode())


def test_the_given_encoding_is_for_files_that_have_no_better_one():
    assert {text_of(BELARUSIAN.encode(name), "cp1251") for name in ("utf-8", "utf-16", "cp1251")} == {BELARUSIAN}
    assert text_of("a;b\n".encode("utf-16-be"), "utf-16-be") == "a;b\n"
    with pytest.raises(InputError, match=r"line 2: .* is not cp1252"):
        text_of(b"a;b\n\x81;c\n", "windows-1252")


def test_a_stream_gives_each_line_as_it_comes_and_keeps_to_one_encoding():
    lines = arriving_lines(stream := Trickle(GERMAN.encode() + b"ok\nguet\xa0\n"), "Input")
    assert (next(lines), stream.tell()) == (first := GERMAN.splitlines(True)[0], len(first.encode()))
    with pytest.raises(InputError, match="Input, line 4"):
        list(lines)
    with pytest.warns(DialexWarning) as notes:
        assert "".join(arriving_lines(Trickle((BELARUSIAN + "да\n").encode("cp1251")), "it")) == BELARUSIAN + "да\n"
    assert len(notes) == 1


def test_a_stream_of_old_mac_lines():
    assert list(arriving_lines(io.BytesIO(b"a\rb\r"), "it")) == ["a\r", "b\r"]
    assert list(arriving_lines(Trickle(b"a\nb\rc"), "it")) == ["a\n", "b\rc"]


def test_utf16_that_was_cut_is_named_with_its_line():
    with pytest.raises(InputError, match=r"line 2: .* is not utf-16"):
        text_of(GERMAN.encode("utf-16")[:-3])
