"""A word list from LIFT, which FieldWorks, WeSay and dialex export."""

from collections import Counter
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from dialex.formats.reading.safe_xml import records
from dialex.formats.tables.language_tags import Sides, plain_tag, sides_among
from dialex.formats.tables.rows import Row, Tagged
from dialex.formats.word_lists.headwords import check_entry
from dialex.text.normal import one_line

Texts = dict[str, list[str]]
"""By language."""

_STANDARD_FORM = "field[@type='standard-form']/form"


def _texts(element: Element, *paths: str) -> Texts:
    """From the first of `paths` that has any in a language."""
    found: Texts = {}
    for path in paths:
        own: Texts = {}
        for form in element.findall(path):
            if text := one_line("".join(form.itertext())):
                own.setdefault(plain_tag(form.get("lang", "und")), []).append(text)
        found |= {tag: texts for tag, texts in own.items() if tag not in found}
    return found


def _details(entry_traits: list[Element], sense: Element) -> list[str]:
    """The part of speech, the gender and the notes."""
    grammar = sense.find("grammatical-info")
    traits = [*sense.findall("grammatical-info/trait"), *sense.findall("trait"), *entry_traits]
    gender = next((trait.get("value", "") for trait in traits if trait.get("name", "").lower() == "gender"), "")
    notes = (texts[0] for note in sense.findall("note") for texts in list(_texts(note, "form").values())[:1])
    return ["" if grammar is None else grammar.get("value", ""), gender, "; ".join(notes)]


def _pairs(entry: Element, is_ours: bool) -> Iterator[tuple[Texts, Texts, Texts, list[str]]]:
    """Forms with their glosses, definitions and details. dialex notes which standard forms each spelling has."""
    head, senses = _texts(entry, "citation/form", "lexical-unit/form"), [*entry.iter("sense"), *entry.iter("subsense")]
    variants = [(_texts(variant, "form"), _texts(variant, _STANDARD_FORM)) for variant in entry.findall("variant")]
    traits = entry.findall("trait[@name='gender']")[:1]
    for sense in senses or [Element("sense")]:
        glosses, said = _texts(sense, "gloss", "reversal/form"), _texts(sense, "definition/form")
        details = _details(traits, sense)
        if not is_ours or sense.find("field[@type='count']") is not None:
            yield head, _texts(sense, _STANDARD_FORM) or glosses, said, details
        yield from ((forms, glosses, said, details) for forms, own in variants if not own)
    only = senses[0] if len(senses) == 1 else Element("sense")
    said, details = _texts(only, "definition/form"), _details(traits, only)
    yield from ((forms, own, said, details) for forms, own in variants if own)


def read_lift(lines: Sequence[str], codes: tuple[str, str] | None, path: object) -> Tagged:
    found, heads, others = [], Counter[str](), Counter[str]()
    for line, entry, root in records(lines, "entry", path):
        senses = sum(element.tag in ("sense", "subsense") for element in entry.iter())
        check_entry(1 + len(entry.findall("variant")), senses, line, path)
        if not entry.get("dateDeleted"):
            for forms, glosses, definitions, details in _pairs(entry, root.get("producer", "").startswith("dialex")):
                found.append((line, forms, glosses, definitions, details))
                heads.update(forms.keys())
                others.update((glosses or definitions).keys())
    written = sorted(heads, key=lambda tag: ("-fonipa" in tag or "-x-audio" in tag, -heads[tag]))
    named = written if codes and len({tag.partition("-")[0] for tag in written}) > 1 else written[:1]
    tags = list(dict.fromkeys([*named, *others]))
    sides = Sides(tags[0], "", None) if len(tags) == 1 else sides_among(tags, codes, path, is_ordered=True)
    is_turned = sides.dialect not in heads
    own, other = sides[1::-1] if is_turned else sides[:2]
    rows = []
    for line, forms, glosses, definitions, details in found:
        definition = "; ".join(sides.among(definitions, other) or ())
        gloss = "; ".join(sides.among(glosses, other) or forms.get(other) or ())
        pair = ["; ".join(forms.get(own, ())), gloss or definition]
        rows.append(Row(line, [*(pair[::-1] if is_turned else pair), definition if gloss else "", *details]))
    is_explained = not is_turned and not any(glosses or other in forms for _, forms, glosses, _, _ in found)
    header = ["dialect", "meaning" if is_explained else "standard", "definition", "pos", "gender", "note"]
    return Tagged(header, rows, sides.codes)
