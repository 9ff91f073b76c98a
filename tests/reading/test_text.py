import unicodedata

import pytest

from dialex.errors import InputError
from dialex.text.languages import language
from dialex.text.normal import pair_id
from dialex.text.patterns import pattern
from dialex.text.sentences import split_sentences
from dialex.text.similarity import edit_distance, skeleton
from dialex.text.sounds import Sounds
from dialex.text.standard import standard_of
from dialex.text.stops import Stops
from dialex.text.tokens import tokenize


@pytest.mark.parametrize(
    ("code", "marked"),
    [
        ("bar", "Am 31. Dezemba is er kemma."),
        ("bar", "Des wor im 13. Joahundat so."),
        ("bar", "Er wohnt do.|D Gmai is kloa."),
        ("de", "Am 3. Mai spielt der 1. FC Köln."),
        ("de", "Es galt bis 1.2.2020.|Dann nicht mehr."),
        ("de", 'Er sagte: "Das ist gut."|Dann ging er.'),
        ("de", "Er sagte: „Komm her. Bleib da.“|Dann ging er."),
        ("bar", "Duachn Ort fiaht de Stroß 26.|Da Ort is kloa."),
        ("bar", "Des wor im Joar 1990.|Kini hods koan gem."),
        ("de", "Das war im Jahr 803.|Karl regierte."),
        ("de", "Zum 100. Geburtstag kam Friedrich II. Barbarossa nicht."),
        ("de", "Es regierte Ludwig II.|Er starb früh."),
        ("de", "J. A. Schmeller lebte z. B. in St. Gallen bzw. Bern, ca. 5 km weiter."),
        ("de", "Es stammt von 120 n. Chr. und blieb.|1806 kam es weg."),
        ("de", "Er ist 512 m.|Wege gibt es keine."),
        ("de", "Dort führt die A71.|Wege gibt es keine."),
        ("de", "Die Band (engl. Die Nelke. Auch Nelken) spielt."),
        ("bar", "Er hods ned g'fund'n.|Grod do fangts o.|Koana woass."),
        ("als", "Das isch lang gsi.|d Gmai isch chlii."),
        ("en", "It was 3.|Rain fell on Dr. Smith."),
        ("ar", "هل هو هنا؟|نعم هو هنا.|لا أعرف."),
        ("zh-yue", "你好。|我好。"),
    ],
)
def test_sentence_boundaries(code, marked):
    text = marked.replace("|", "" if code == "zh-yue" else " ")
    assert split_sentences(text, Stops.of(language(code))) == marked.split("|")


@pytest.mark.parametrize("code", ["bar", "nn"])
def test_elided_words_are_one_token(code):
    assert tokenize("Er hod's in's Lieb' gem, 's Kind a.", language(code))[:7] == "Er hod's in's Lieb' gem , 's".split()


@pytest.mark.parametrize(
    ("code", "sentence", "tokens"),
    [
        ("bar", "Er is do.", "Er is do ."),
        ("de", "Das Wort 'Zitat' steht da.", "Das Wort ' Zitat ' steht da ."),
        ("de", "20\u00a0km Amalgam\u00adbildung", "20 km Amalgambildung"),
        ("arz", "هوّ فين، يا عم؟", "هوّ فين ، يا عم ؟"),
        ("bn", "আমি ভাত খাই।", "আমি ভাত খাই ।"),
        ("nn", "Det kostar 3,50 kr (ca).", "Det kostar 3,50 kr ( ca ) ."),
    ],
)
def test_tokens(code, sentence, tokens):
    assert tokenize(sentence, language(code)) == tokens.split()


def test_edit_distance_is_over_the_mean_length():
    assert edit_distance("Joa", "Jahr") == pytest.approx(3 / 3.5)
    assert edit_distance("Stod", "stadt") == pytest.approx(2 / 4.5)


def test_composed_and_decomposed_letters_are_the_same():
    decomposed = unicodedata.normalize("NFD", "håt")
    assert edit_distance("håt", decomposed) == 0
    assert pair_id("håt", "hat") == pair_id(decomposed, "hat")


def test_stubs_share_a_pattern():
    first = pattern("Aham hod 1.900 Eihwohna.", "Aham hat 1.900 Einwohner.")
    assert first == pattern("Bad Aibling hod 19 Eihwohna.", "Bad Aibling hat 19 Einwohner.")
    assert first == pattern("Minga hod 7 Eihwohna.", "München hat 7 Einwohner.", "Minga")
    assert first != pattern("Aham hod 1.900 Kiah.", "Aham hat 1.900 Kühe.")


def test_learnt_sounds_carry_over_to_new_words():
    sounds = Sounds.learn(
        [("Kroas", "Kreis"), ("hoass", "heiss"), ("Woazn", "Weizn"), ("broad", "breid"), ("Loab", "Leib")]
    )
    assert Sounds().similarity("Goass", "Geiss") == 0.5
    assert sounds.similarity("Goass", "Geiss") > 0.9
    assert sounds.similarity("Gurss", "Geiss") == 0.5


def test_wiki_codes_are_not_language_tags():
    assert (language("gsw").code, language("als").tag, language("als").database) == ("als", "gsw", "alswiki")
    assert language("zh_yue").database == "zh_yuewiki"
    with pytest.raises(InputError, match="not a wiki code"):
        language("../etc")


def test_tags_and_aliases_are_mediawikis():
    codes = "roa-tara zh-classical simple eml nrm bat-smg fiu-vro roa-rup map-bms cbk-zam zh-min-nan".split()
    tags = "nap-x-tara lzh en-simple egl nrf sgs vro rup jv-x-bms cbk nan".split()
    assert [language(code).tag for code in codes] == tags
    for alias, code in zip(
        "nan lzh sgs vro rup".split(), "zh-min-nan zh-classical bat-smg fiu-vro roa-rup".split(), strict=True
    ):
        for own in (language(alias), language(code)):
            assert (own.database, own.host) == (code.replace("-", "_") + "wiki", f"{code}.wikipedia.org")
            assert own.link_codes == {alias, code}


def test_an_unlisted_code_has_a_name():
    assert (language("scn").name, language("scn").german_name) == ("Sicilian", "Sizilianisch")
    assert "Levantine" in language("apc").name
    assert language("xx").name == "xx"


def test_lemmas_and_names():
    german = standard_of(language("de"))
    assert [german.lemma(word) for word in ("Häusern", "ging", "Xyzzy")] == ["Haus", "gehen", None]
    words = ["München", "Adlkofen", "Jahr", "Altstadt", "Gemeindeteil", "Kartoffeln", "gehen"]
    assert [word for word in words if german.may_be_name(word)] == ["München", "Adlkofen"]


@pytest.mark.parametrize(("a", "b"), [("Woid", "Wäid"), ("Dog", "Tag"), ("дуп", "тоб")])
def test_spellings_of_one_sound_have_one_skeleton(a, b):
    assert skeleton(a) == skeleton(b) != skeleton("Wand")
