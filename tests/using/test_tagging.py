"""Lemmas, parts of speech and genders, in entries and in text. The dialect sentences are model-written."""

import random
import sys
from pathlib import Path

import pytest

import dialex
from conftest import read_tsv
from dialex.errors import InputError
from dialex.formats.reading.lines import read_as
from dialex.formats.reading.recognising import CONLLU
from dialex.formats.texts import conllu
from dialex.formats.word_lists.headwords import sorted_labels
from dialex.lexicon.articles.senses import BothWays
from dialex.lexicon.editing.grammar import with_pos
from dialex.lexicon.tagging.readings import in_context, token_of
from dialex.tagging.genders import german_gender
from dialex.tagging.taggers import BUILT_IN, tagger_of
from dialex.tagging.tags import Token
from dialex.text.languages import language
from dialex.text.standard import standard_of
from dialex.text.word_classes import word_class
from dialex.workspace.records import Entry

PAIRS = [
    ("S Läbe isch schön.", "Das Leben ist schön."),
    ("Mir wänd da läbe.", "Wir wollen da leben."),
    ("D Eltere wänd bliibe.", "Die Eltern wollen bleiben."),
    ("Mir bliibed da.", "Wir bleiben da."),
    ("Si bliibed i de Chuchi.", "Sie bleiben in der Küche."),
    ("Er seit, dass mir bliibed.", "Er sagt, dass wir bleiben."),
    ("Mir singed es Lied.", "Wir singen ein Lied."),
    ("Sin Brüeder isch wüetend.", "Sein Bruder ist wütend."),
    ("Das cha scho sii.", "Das kann schon sein."),
    ("Es Jahr isch verbii.", "Ein Jahr ist vorbei."),
    ("Sit eme Jahr isch er chrank.", "Seit einem Jahr ist er krank."),
    ("Das Joor isch lang.", "Das Jahr ist lang."),
    ("Mir fahred nach Itaalie.", "Wir fahren nach Italien."),
    ("D Hüüser sind gross.", "Die Häuser sind groß."),
]


def aligned(**flags):
    return dialex.align("w", **{"bitext": PAIRS, "languages": ("als", "de"), "method": "spelling"} | flags)


@pytest.fixture(scope="module")
def swiss(tmp_path_factory, _prepared):
    with pytest.MonkeyPatch.context() as patch:
        (cache := tmp_path_factory.mktemp("cache")).joinpath("prepared").symlink_to(_prepared)
        patch.setenv("DIALEX_CACHE", str(cache))
        patch.chdir(tmp_path_factory.mktemp("swiss"))
        return dialex.Workspace(aligned().workspace.path.resolve())


def article(workspace, word):
    both = BothWays([*workspace.entries(), *workspace.same_entries()])
    (found,) = (one for one in both.articles["dialect"] if word in [entry.dialect for entry in one.entries])
    return found


def tags(code, sentence):
    (found,) = tagger_of(language(code), BUILT_IN).tagged([list(map(Token.of, words := sentence.split()))])
    return dict(zip(words, found, strict=True))


@pytest.mark.parametrize(
    ("code", "sentence", "word", "expected"),
    [
        ("de", "Die Anzeichen sind klar .", "Anzeichen", ("Anzeichen", "NOUN", "n", "")),
        ("de", "Er hat Brot gegessen .", "gegessen", ("essen", "VERB", "", "past participle")),
        ("de", "Junge", "Junge", ("Junge", "NOUN", "m", "")),
        ("de", "Er war sehr wütend .", "wütend", ("wütend", "ADJ", "", "")),
        ("de", "Am Ufer des Flusses .", "Flusses", ("Fluss", "NOUN", "m", "inflected")),
        (
            "de",
            "Die Grundwasserreserven sinken .",
            "Grundwasserreserven",
            ("Grundwasserreserve", "NOUN", "f", "plural"),
        ),
        ("de", "Die bewaldeten Hügel .", "bewaldeten", ("bewaldet", "ADJ", "", "inflected")),
        ("de", "Am ersten Tag .", "ersten", ("erste", "ADJ", "", "inflected")),
        ("de", "Ich kenne jedes Haus .", "jedes", ("jeder", "DET", "", "inflected")),
        ("de", "Ich weiß , dass sie bleiben .", "bleiben", ("bleiben", "VERB", "", "finite")),
        ("de", "Ich weiß , dass sie bleiben wollen .", "bleiben", ("bleiben", "VERB", "", "")),
        ("de", "Was ?!? Nein .. nie", "..", ("..", "PUNCT", "", "")),
        ("nl", "Het probleem is opgelost .", "opgelost", ("oplossen", "VERB", "", "past participle")),
        ("nl", "De vingerafdrukken zijn weg .", "vingerafdrukken", ("vingerafdruk", "NOUN", "c", "plural")),
        ("en", "The mice ran away .", "mice", ("mouse", "NOUN", "", "plural")),
        ("ru", "Он читает книги .", "читает", ("читать", "VERB", "", "finite")),
        ("ru", "Я видел Трейси .", "Трейси", ("Трейси", "PROPN", "", "")),
    ],
)
def test_a_standard_word_in_context(code, sentence, word, expected):
    assert tags(code, sentence)[word][:4] == expected


def test_a_verb_and_its_particle_know_their_lemma():
    found = tags("de", "Die Polizei nahm den Mann fest .")
    assert found["nahm"].lemma == "nehmen"
    assert found["nahm"].whole == found["fest"].whole == "festnehmen"


def test_a_compound_has_the_gender_of_its_last_part():
    nouns = ["Haustür", "Türschloss", "Schlossgarten", "Gartenzwergsammlung", "EU-Land", "Zwergkätzchen"]
    assert list(map(german_gender, nouns)) == ["f", "n", "m", "f", "n", "n"]


def test_entries_get_their_grammar_over_the_links(swiss):
    found = {row["dialect"]: row for row in read_tsv(swiss.path / "lexicon.tsv")}
    said = {word: [found[word][column] for column in ("lemma", "pos", "gender", "label")] for word in found}
    assert said["Chuchi"][:2] == ["Küche", "NOUN"]
    assert said["Hüüser"] == ["Haus", "NOUN", "n", "plural"]
    assert said["wüetend"] == ["wütend", "ADJ", "", ""]
    assert said["isch"] == ["sein", "AUX", "", "finite"]
    assert {word for word, row in found.items() if row["is_name"] == "True"} == {"Itaalie"}
    assert said["Eltere"][1] == "NOUN"
    assert swiss.step("align")["tagger"].startswith("HanTa ")


def test_the_citation_form_heads_its_article_though_another_is_commoner(swiss):
    stays = article(swiss, "bliibed")
    assert (stays.headword, stays.pos, stays.lacks_citation_form) == ("bliibe", "VERB", False)
    assert {entry.dialect: entry.label for entry in stays.entries} == {"bliibe": "", "bliibed": "finite"}


def test_no_citation_form_is_invented(swiss):
    for word in "singed", "Hüüser":
        assert (article(swiss, word).headword, article(swiss, word).lacks_citation_form) == (word, True)


def test_the_part_of_speech_parts_homographs(swiss):
    assert article(swiss, "isch").headword == "sii"
    assert article(swiss, "sin").id != article(swiss, "isch").id


def test_a_word_that_is_mostly_the_same_is_headed_so(swiss):
    assert [entry.dialect for entry in article(swiss, "Joor").entries] == ["Jahr", "Joor"]


def test_a_prompts_own_words_are_no_spellings_of_the_dialect():
    copied = [("Ich habe den Bruder gesehen, gäll.", "Ich habe den Bruder gesehen, nicht wahr.")]
    assert [e.dialect for e in article(aligned(bitext=PAIRS + copied).workspace, "Brüeder").entries] == ["Brüeder"]


def test_many_answers_to_one_prompt_are_one_vote():
    prompt = [(f"Er {verb} mor{'n' * n}.", "Er kommt morgen.") for n, verb in enumerate(["chumt"] * 5, 1)]
    others = [("Si chunnt hüt.", "Sie kommt heute."), ("De Zug chunnt bald.", "Der Zug kommt bald.")]
    comes = article(aligned(bitext=PAIRS + prompt + others).workspace, "chumt")
    assert [(entry.dialect, entry.count) for entry in comes.entries] == [("chunnt", 2), ("chumt", 5)]


def test_one_translators_choice_gives_way_to_the_spelling_but_not_to_a_rare_word():
    free = [
        ("D Regierig isch guet.", "Das Kabinett ist gut."),
        ("D Schwammerli sind guet.", "Die Pilze sind gut."),
        *((f"D {word}ig isch guet.", f"Die {word}ung ist gut.") for word in ("Ordn", "Meld", "Rechn", "Wohn", "Zeit")),
    ]
    workspace = aligned(bitext=PAIRS + free).workspace
    found = {e.dialect: (e.standard, e.translated_as) for e in workspace.entries("lexicon-candidates.tsv")}
    assert (found["Regierig"], found["Schwammerli"]) == (("Regierung", "kabinett"), ("Pilze", ""))


def test_without_a_tagger_all_else_works(cli, swiss):
    Path("pairs.tsv").write_text("dialect\tstandard\n" + "".join(f"{d}\t{s}\n" for d, s in PAIRS), "utf-8")
    cli("align", "--bitext", "pairs.tsv", "--languages", "als", "de", "--method", "spelling", "--no-tagger")
    entries = dialex.Workspace("als-de").entries()
    assert [entry.key for entry in entries] == [entry.key for entry in swiss.entries()]
    assert not any(entry.pos or entry.gender or entry.label for entry in entries)
    assert all(entry.headword and entry.article for entry in entries)
    assert "don't go together" in cli.error("align", "--no-tagger", "--tagger", "x")


def test_a_named_tagger_needs_spacy(monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(InputError, match="needs spaCy"):
        aligned(tagger="de_core_news_sm")


def test_a_spacy_pipeline_tags_any_language():
    spacy = pytest.importorskip("spacy")
    pipeline = spacy.blank("it")
    rules = pipeline.add_pipe("attribute_ruler")
    rules.add([[{"LOWER": "gatti"}]], {"POS": "NOUN", "LEMMA": "gatto", "MORPH": "Gender=Masc|Number=Plur"})
    pipeline.to_disk("italian")
    pairs = [("Li jatti dòrminu.", "I gatti dormono."), ("Dui jatti mancianu.", "Due gatti mangiano.")]
    entries = aligned(bitext=pairs, languages=("scn", "it"), tagger="italian").entries
    assert [(e.lemma, e.pos, e.gender, e.label) for e in entries if e.dialect == "jatti"] == [
        ("gatto", "NOUN", "m", "plural")
    ]
    with pytest.raises(InputError, match="is for the language it"):
        dialex.align("other", bitext=PAIRS, languages=("als", "de"), method="spelling", tagger="italian")


def test_text_becomes_conllu(cli, swiss):
    Path("story.txt").write_text("D Eltere bliibed i de Chuchi. S Läbe isch schön!\nS Läbe isch schön!\n", "utf-8")
    first, *others = cli("tag", "story.txt", "-w", swiss.path).stdout.removesuffix("\n\n").split("\n\n")
    assert first.splitlines()[:2] == ["# sent_id = 1", "# text = D Eltere bliibed i de Chuchi."]
    rows = [line.split("\t") for line in first.splitlines()[2:]]
    assert [row[3] for row in rows] == "DET NOUN VERB ADP DET NOUN PUNCT".split()
    assert rows[2] == ["3", "bliibed", "_", "VERB", *"_____", "StandardLemma=bleiben"]
    assert rows[5][9] == "SpaceAfter=No|StandardLemma=Küche"
    assert len(others) == 2


def test_the_context_chooses_among_a_words_readings(swiss):
    words = dialex.tag(["S Läbe isch lang.", "Mir wänd läbe."], swiss).words
    found = [(word["upos"], word["standard_lemma"]) for word in words if word["form"].lower() == "läbe"]
    assert found == [("NOUN", "Leben"), ("VERB", "leben")]


def test_a_lone_letter_is_a_word_unless_it_stands_as_a_unit_or_a_numeral():
    standard = standard_of(language("de"))
    chances = {
        "i": {"i": 0.3, "ii": 0.1, "ich": 0.02},
        "m": {"m": 0.3, "dem": 0.2},
        "habe": {"habe": 1},
        "band": {"band": 1},
    }

    def read(sentence):
        tokens = in_context([token_of(word, chances, standard) for word in sentence.split()], standard)
        (tags,) = tagger_of(language("de"), BUILT_IN).tagged([list(tokens)])
        return [tag.lemma.lower() for word, tag in zip(sentence.split(), tags, strict=True) if word in "Iim"]

    assert read("I habe 5 m .") == ["ich", "m"]
    assert read("habe I m Band ?") == ["ich", "der"]
    assert read("Band I .")[0] in ("i", "ii")


def test_a_new_word_is_read_by_its_spelling_and_a_guess_is_marked(swiss):
    found = {word["form"]: word for word in dialex.tag(["D Wüsseschaftler sind xqzwk."], swiss).words}
    assert (found["Wüsseschaftler"]["standard_lemma"], found["Wüsseschaftler"]["is_unsure"]) == (
        "Wissenschaftler",
        False,
    )
    assert found["xqzwk"]["is_unsure"] or not found["xqzwk"]["standard_lemma"]


TREEBANK = """# newdoc
# text = Im Joor
1-2\tIm\t_\t_\t_\t_\t_\t_\t_\t_
1\tI\ti\tX\tAPPR\t_\t3\tcase\t_\tStandardLemma=old|Note=a
2\tde\t_\t_\t_\tCase=Dat\t3\tdet\t_\t_
2.1\tnüt\t_\t_\t_\t_\t_\t_\t3:dep\t_
3\tChuchi\t_\t_\t_\t_\t0\troot\t_\tSpaceAfter=No

"""


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n"), str.strip])
def test_a_treebank_keeps_all_but_the_tags(swiss, saved):
    Path("in.txt").write_bytes(saved(TREEBANK).encode())
    expected = (
        TREEBANK.replace("\tX\t", "\tADP\t")
        .replace("StandardLemma=old|Note=a", "Note=a|StandardLemma=in")
        .replace("de\t_\t_\t_\tCase=Dat\t3\tdet\t_\t_", "de\t_\tDET\t_\tCase=Dat\t3\tdet\t_\tStandardLemma=der")
        .replace("Chuchi\t_\t_", "Chuchi\t_\tNOUN")
        .replace("=No", "=No|StandardLemma=Küche")
    )
    assert dialex.tag("in.txt", swiss, output="out.conllu").conllu.replace("|LemmaUnsure=Yes", "") == expected
    assert Path("out.conllu").read_text("utf-8").startswith("# newdoc\n")


def test_a_faulty_treebank_names_its_line(cli, swiss):
    Path("in.conllu").write_text(TREEBANK.replace("\tdet\t", " det "), "utf-8")
    assert "in.conllu, line 5" in cli.error("tag", "in.conllu", "-w", swiss.path)
    Path("empty.txt").write_text("\n")
    assert "holds no words" in cli.error("tag", "empty.txt", "-w", swiss.path)


def test_conllu_is_read_back_as_it_was_written():
    lots = random.Random(0)
    pieces = ["a", "#", "1", "1-2", "_", "|", "d'", "Ж", "\\", "."]
    for _ in range(50):
        written = []
        for number in range(1, lots.randint(2, 4)):
            tokens = [lots.choices(pieces, k=lots.randint(1, 3)) for _ in range(lots.randint(1, 5))]
            text = " ".join(map("".join, tokens))
            written.append(conllu.sentence_of(number, text, [("".join(parts), parts) for parts in tokens]))
        Path("some").write_text("".join(map(str, written)), "utf-8")
        form, lines = read_as(Path("some"), CONLLU)
        assert form == CONLLU
        assert list(conllu.read_conllu(lines, Path("some"))) == written


def test_a_language_with_no_tagger_gets_its_lemmas():
    pairs = [("Li jatti dòrminu.", "I gatti dormono."), ("Dui jatti mancianu.", "Due gatti mangiano.")]
    workspace = aligned(bitext=pairs, languages=("scn", "it")).workspace
    with pytest.warns(dialex.DialexWarning, match="no tagger for Italian"):
        assert (
            "2\tjatti\t_\t_\t_\t_\t_\t_\t_\tStandardLemma=gatto\n"
            in dialex.tag(["Li jatti dòrminu."], workspace).conllu
        )


def test_a_treebank_with_no_comments_may_begin_with_a_quotation_mark(swiss):
    rows = [[str(number), form, form, *"_______"] for number, form in enumerate(['"', "d", "Chuchi"], 1)]
    Path("in.txt").write_text("".join("\t".join(row) + "\n" for row in rows), "utf-8")
    assert list(dialex.tag("in.txt", swiss).table["form"]) == ['"', "d", "Chuchi"]


@pytest.mark.parametrize("label", ["гл.", "v.tr.", "vir", "Verb"])
def test_a_label_that_a_list_takes_for_a_class_has_that_class(label):
    assert (list(sorted_labels([label], False)), word_class(label)) == ([("pos", label)], "VERB")


def test_a_name_that_is_made_a_noun_gets_the_kind_of_its_spelling():
    name = Entry("Schtein", "Stein", pos="PROPN", is_name=True, kind="name")
    assert with_pos(name, "NOUN", language("de")) == name._replace(pos="NOUN", is_name=False, kind="spelling")


def test_another_word_does_not_take_the_standards_gender(workspace):
    genders = {entry.dialect: entry.gender for entry in dialex.Workspace(workspace).entries()}
    assert (genders["Erdapfe"], genders["Wuascht"]) == ("", "f")  # `da Erdapfe`, but `die Kartoffel`.
