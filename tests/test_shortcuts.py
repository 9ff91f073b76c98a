"""Each quick path gives what the library that it spares would give."""

import os
import random
from pathlib import Path

import pytest

from dialex.cache import prepared
from dialex.text.german import german_tokens, somajo_tokens
from dialex.text.languages import language
from dialex.text.packed import Packed
from dialex.text.standard import standard_of

CHUNKS = """
Haus Haus. Haus, (Haus) "Haus" „Haus“. z. B. z.B. ca. Dr. Str. Hauptstr. 3. 13. 1990. 1990 3,5 1.200 12:30 5 m km.
in's d'Leit 's Lieb' Nord- Nord-Süd - – % 5% & (in) Lehrer(innen) :) : ( ) ; xD Art. Art 5 III. A. a. do. usw., ja?!
ja... www.x.de a@b.de ISBN 3-86543-100-3 10 000 1/2 § Jh.) (ca. größer. Straße: MfG. e.V. " ' , . ! ? « » [ ] •
20-jährige 1980er 70er- km² km². Waters‘ ‚so‘ d´Team 8) 1990) 2. Mai
is,und hod,de,wo da"Gmoa"is ja,www.x.de so,ca. Nord-,Süd ax,Dr.
"""


def test_german_tokens_are_somajos_whatever_stands_together():
    chance, chunks = random.Random(0), CHUNKS.split()
    for _ in range(1500):
        words = (chance.choice(chunks) if chance.random() < 0.6 else "Wort" for _ in range(chance.randint(1, 6)))
        assert german_tokens(text := " ".join(words)) == list(somajo_tokens(text)), text


@pytest.mark.parametrize("name", ["bar", "als", "de"])
def test_german_tokens_are_somajos_on_real_text(shared, name):
    for line in (shared / f"text/{name}.txt").read_text("utf-8").splitlines()[:200]:
        assert german_tokens(line) == list(somajo_tokens(line))


def test_a_packed_table_reads_like_a_dict():
    table = {f"{stem}{n}": f"{n}ü" for stem in ("a", "ab", "ä", "ж", "a b") for n in range(50)} | {"a": "", "": "x"}
    packed = Packed(table.items())
    assert dict(packed) == table and len(packed) == len(table)
    assert not any(key in packed for key in ("ab", "a50", "0ü", "a1\t1ü\na10", "\udc80", "яя", " "))


def test_lemmas_are_simplemmas():
    import simplemma
    from simplemma.strategies import DEFAULT_DICTIONARY_FACTORY

    theirs = DEFAULT_DICTIONARY_FACTORY.get_dictionary("nn")
    assert len(standard_of(language("nn")).lemmas) == len(theirs)
    for word in (form for listed in list(theirs)[::200] for form in (listed, listed.title(), f"sjø-{listed}")):
        assert (standard_of(language("nn")).lemma(word) or word) == simplemma.lemmatize(word, "nn")


def test_a_prepared_value_is_made_again_only_if_stale_or_damaged():
    made = iter(["first", "second", "third"])
    assert [prepared("x", source, made.__next__) for source in (1, 1, 2)] == ["first", "first", "second"]
    file = Path(os.environ["DIALEX_CACHE"], "prepared", "x")
    file.write_bytes(file.read_bytes().replace(b"second", b"secant"))
    assert prepared("x", 2, made.__next__) == "third"


def test_a_cache_that_cant_be_written_is_done_without(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("DIALEX_CACHE", str(tmp_path / "file"))
    assert prepared("x", 1, lambda: "made") == "made"
