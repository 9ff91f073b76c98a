"""Sentences, words and markup in other languages and scripts. The texts are model-written."""

from collections import Counter

import pytest

import dialex
from conftest import write_table
from dialex.mt.scoring.metrics import Bleu, Triple
from dialex.text.languages import language
from dialex.text.normal import fold, word_key
from dialex.text.sentences import HOLE, split_sentences
from dialex.text.stops import StopCounts, Stops
from dialex.text.tokens import is_word, tokenize, words
from dialex.workspace.verdicts import item_id
from test_wikitext import prose

pytestmark = pytest.mark.filterwarnings("ignore::dialex.DialexWarning")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "marked"),
    [
        ("cs", "Kostel sv. Jakuba stojí na tzv. Dolním náměstí. |Postavili ho ve 14. Století."),
        ("ru", "Музей стоит на ул. Волхонке. |Он открыт в 1912 г. |В нём два этажа."),
        ("uk", "Школа стоїть на вул. Франка біля церкви св. Юра. |Там тихо."),
        ("id", "Kantornya ada di Jl. Merdeka dekat pasar. |Gedungnya sudah tua."),
        ("es", "Lo fundó el Sr. Ortega con la Dra. Ruiz. |Tenía 12. |Luego cerró."),
        ("it", "Vi abitò il sig. Conti con il dott. Riva. |Poi fu venduta."),
        ("tr", "Kaleyi 2. Mehmet yaptırdı. |Bugün müzedir."),
        ("da", "Han tjente under Christian 4. |Det var hårdt."),
        ("fi", "Hän palveli 2. Divisioonassa sodan loppuun. |Sitten hän muutti."),
        ("hi", "इसकी नींव डॉ. वर्मा ने रखी थी। |अब यहाँ स्कूल है।"),
        ("hi", "यह गाँव छोटा है. |यहाँ एक मंदिर है."),
        ("fa", "این خانه کوچک است. |این را م. امید نوشت."),
        ("ka", "დაიბადა 1950 წ. თბილისში. |იქ ცხოვრობდა."),
        ("ar", "سأل «هل هو حي؟»، ثم قال «أين كنت؟». |ثم ذهب."),
        ("ltg", "1849 g. — Greiva otkon deg. |Piļsāta izaug."),
        ("zh", '他走了。|（这是注释。）|他说："我来了。"|然后走了（真的！）。|"好。"'),
        ("ko", "이 마을은 작다. |강이 흐른다."),
        ("hy", "Գյուղը փոքր է։ |Այնտեղ եկեղեցի կա: |Այն հին է։"),
        ("am", "ከተማው ትልቅ ነው።|ብዙ ሰው ይኖራል።"),
        ("km", "ភូមិនេះតូច។ |មានវត្តមួយ។"),
        ("my", "ရွာသည် သေးသည်၊ သို့သော် လှသည်။ |မြစ် ရှိသည်။"),
        ("bo", "གྲོང་ཁྱེར་འདི་ཆེན་པོ་རེད། |མི་མང་པོ་ཡོད།"),
        ("el", "Πού είναι το χωριό; |Κανείς δεν ξέρει."),
        ("ur", "یہ گاؤں چھوٹا ہے۔ |یہاں ایک مسجد ہے۔"),
        ("ja", "映画『走れ！メロス』は秋に公開された。|彼は「もう帰る。」と言った。|雨だった。"),
        ("zh", "这首歌（又名：再见！）很有名。|他问：“你去吗？”|“我去。”"),
        ("fr", "Elle a demandé : « Qui vient ? Personne ? » |« Moi », dit-il. |Il partit."),
        ("af", "Die dorp is klein. |'n Rivier loop daardeur."),
        ("en", "The song ‘Stop! Look’ sold well. |The boys' band split. |It's over."),
        ("ru", "Он вошёл. |— Кто там? |Никто не ответил."),
    ],
)
def test_sentence_boundaries(code, marked):
    expected = [sentence.strip() for sentence in marked.split("|")]
    assert split_sentences(marked.replace("|", ""), learnt_stops([marked.replace("|", "")], code)) == expected


def learnt_stops(paragraphs, code="xx", standard=None):
    counts = StopCounts()
    counts.count(paragraphs)
    return Stops.of(language(code), standard and language(standard), counts, Counter(words(" ".join(paragraphs))))


def test_abbreviations_are_learnt_but_verbs_that_end_sentences_are_not():
    stops = learnt_stops([f"Zito ave. Mora {n} kulo esi. Pera ave. duma esi. Nuro sela esi." for n in range(9)])
    assert split_sentences("Lima ave. Tordo esi. Keso esi.", stops) == ["Lima ave. Tordo esi.", "Keso esi."]


def test_a_dialect_starts_from_its_standards_abbreviations():
    assert len(split_sentences("Miyszko przi al. Korfantego.", learnt_stops([], "szl", "pl"))) == 1


def test_a_listed_abbreviation_that_the_text_uses_as_a_word_ends_sentences():
    stops = learnt_stops(["Ten film byl dobrý a ten film byl dlouhý, každý film je jiný"] * 2, "cs")
    assert len(split_sentences("Natočil nový film. Diváci přišli.", stops)) == 2


@pytest.mark.parametrize(("paragraph", "sentences"), [("Ono 3. mela sito.", 1), ("Ono mela 3. Sito kuro.", 2)])
def test_the_text_tells_whether_ordinals_have_a_stop(paragraph, sentences):
    assert len(split_sentences("Dena 7. Pulko vero.", learnt_stops([paragraph] * 40))) == sentences


@pytest.mark.parametrize(
    ("code", "sentence", "tokens"),
    [
        ("he", 'צה"ל וג׳ירפה', 'צה"ל וג׳ירפה'),
        ("uz", "Farg‘ona va qoʻshiq", "Farg‘ona va qoʻshiq"),
        ("uk", "м’яч і сім'я", "м’яч і сім'я"),
        ("fr", "L’œuf qu'il boit aujourd'hui", "L’ œuf qu' il boit aujourd'hui"),
        ("ca", "l'aigua d'il·lusió", "l' aigua d' il·lusió"),
        ("tr", "İzmir'e gitti", "İzmir'e gitti"),
        ("zh-yue", "香港有好多學生。", "香港 有 好多 學生 。"),
        ("th", "ฉันกินข้าว", "ฉัน กิน ข้าว"),
    ],
)
def test_tokens(code, sentence, tokens):
    assert tokenize(sentence, language(code)) == tokens.split()
    assert all(is_word(token) for token in tokens.split() if token != "。")


def test_a_dialect_elides_as_its_standard_does():
    assert tokenize("nta l'acqua", language("scn"), language("it")) == ["nta", "l'", "acqua"]


@pytest.mark.parametrize("pair", ["फूल फल", "কাল কল", "กิน กน", "が か"])
def test_folding_keeps_vowel_signs(pair):
    assert len(set(map(fold, pair.split()))) == 2


@pytest.mark.parametrize("pair", ["كِتَاب كتـــاب", "שָׁלוֹם שלום", "İzmir izmir"])
def test_points_tatweel_and_the_dotted_capital_make_no_other_word(pair):
    assert len(set(map(word_key, pair.split()))) == 1


def test_ids_of_judged_words_are_those_of_the_first_release():
    assert item_id("words", "İnsan", "كِتـاب") == "w3c3e58ee82340cb"


def entries(rows, *codes, **flags):
    table = write_table("pairs.tsv", [("dialect", "standard"), *rows])
    return {entry[:2] for entry in dialex.align(bitext=table, languages=codes, method="spelling", **flags).entries}


@pytest.mark.slow
def test_a_capital_dotless_i_makes_no_entry():
    rows = [("Işık bu küüdä yanêr.", "Bu köyde ışık yanıyor."), ("Işık evdä yanêr.", "Evde ışık yanıyor.")]
    found = entries(rows, "gag", "tr")
    assert ("yanêr", "yanıyor") in found
    assert not [entry for entry in found if entry[1] == "ışık"]


def test_cantonese_gets_words():
    rows = [(f"{place}好靚。", f"{place}很漂亮。") for place in ("香港", "公園", "校園")]
    assert ("香港", "香港") in entries(rows, "zh-yue", "zh", keep_identical=True)
    assert fold("國家") == fold("国家")


@pytest.mark.parametrize(
    ("code", "wikitext", "expected"),
    [
        ("ru", "[[Изображение:Мост.JPG|мини|Вид на [[реку]]]]Мост стоит.", "Мост стоит."),
        ("pt", "Fica no sul.\n[[Categoría:Vilas]] [[Cat:Rios|A]]", "Fica no sul."),
        ("zh", "他用-{电脑}-和-{zh-cn:鼠标; zh-tw:滑鼠;}-工作。-{H|zh-cn:甲;zh-tw:乙}-", "他用电脑和鼠标工作。"),
        ("sr", "Ради у фирми -{Microsoft}- од маја.", "Ради у фирми Microsoft од маја."),
        ("it", "Nacque il {{data|3|2|1901}} a Pisa.", "Nacque il 3 febbraio 1901 a Pisa."),
        ("en", "Born {{birth date|1901|2|3}} here.", "Born February 3, 1901 here."),
        ("ru", "Открыт {{ДатаЛюбая|3|февраля|1901}} года.", "Открыт 3 февраля 1901 года."),
        ("fr", "Né le {{Date-|1er mars 1901}} ici.", "Né le 1er mars 1901 ici."),
        ("fr", "Il a {{nombre|350|habitants}} sur {{unité|12|km|2}}.", "Il a 350 habitants sur 12 km²."),
        ("es", "Mide {{medida|40|km}} de largo.", "Mide 40 km de largo."),
        ("fr", "Il mesure {{conversion|40|km|mi}} ici.", f"Il mesure {HOLE} ici."),
        ("en", "It won {{score|3|2|1901}} there.", f"It won {HOLE} there."),
    ],
)
def test_markup_of_other_wikis(code, wikitext, expected):
    assert prose(wikitext, code) == [expected]


@pytest.mark.parametrize("text", ["今朝天气蛮好阿拉去公园", "ភូមិនេះតូចណាស់"])
def test_bleu_counts_characters_where_the_script_has_no_spaces(text):
    bleu = Bleu([text])
    assert 50 < bleu.corpus_scores(bleu.statistics([Triple("", text[:-1] + text[0], text)]).sum(0)) < 100
