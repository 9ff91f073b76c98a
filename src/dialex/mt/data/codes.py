"""Language codes: wikis say `de`, CODET `deu`, NLLB `deu_Latn`, and a prompt `German`."""

from collections.abc import Iterable

import langcodes
from langcodes.data_dicts import LIKELY_SUBTAGS, MACROLANGUAGES

from dialex.errors import InputError
from dialex.text.languages import code_named, language


def tag_of(code: str) -> str:
    """The BCP 47 language of a model's or a data set's code. Empty if it names none."""
    try:
        found = langcodes.Language.get(code).prefer_macrolanguage()
    except ValueError:
        return ""
    return (found.language or "") if found.is_valid() else ""


def typed_tag(code: str) -> str:
    """Like `tag_of`, for what a user types. There `als` is the Alemannic wiki, and not Tosk Albanian."""
    wiki = code_named(code)
    if not (tag := tag_of(language(wiki).tag if wiki else code)):
        raise InputError(f"{code!r} is no language code. Use one such as de, deu or deu_Latn.")
    return tag


def is_arabic(tag: str) -> bool:
    return MACROLANGUAGES.get(tag, tag) == "ar"


def usual_script(tag: str) -> str:
    """Its ISO 15924 code, by CLDR. A language that CLDR lacks is written as its macrolanguage is."""
    known = tag if tag in LIKELY_SUBTAGS else MACROLANGUAGES.get(tag, tag)
    return langcodes.Language.get(known).maximize().script or ""


def name_of(code: str) -> str:
    return langcodes.Language.get(typed_tag(code)).language_name()


def _is_member(code: str, macrolanguage: str) -> bool:
    return bool(macrolanguage) and MACROLANGUAGES.get(code.partition("_")[0]) == macrolanguage


def own_code(code: str, known: Iterable[str], model: str, flag: str) -> str:
    """The one of a model's codes that stands for `code`. Models take an unknown one in silence, and talk nonsense."""
    known, tag = sorted(known), typed_tag(code)
    if code in known and tag_of(code) in (tag, MACROLANGUAGES.get(tag)):  # The wiki `no` is Bokmål.
        return code
    matches = [other for other in known if tag_of(other) == tag]
    # Of arb_Arab and arb_Latn, the script that the language is usually written in.
    usual = [other for other in matches if other.endswith(f"_{usual_script(tag)}")]
    if len(usual or matches) == 1:
        return (usual or matches)[0]
    if matches:
        raise InputError(f"{model} has several codes for {name_of(code)}: {', '.join(matches)}. Give one with {flag}.")
    if kin := [other for other in known if _is_member(other, tag) or _is_member(tag, tag_of(other))]:
        raise InputError(
            f"{model} has no code for {code} ({name_of(code)}), but has {', '.join(kin)}. Give one with {flag}; "
            "for a dialect, that is its standard."
        )
    raise InputError(
        f"{model} has no code for {code} ({name_of(code)}). Give {flag} a language that it has; "
        "for a dialect, that is its standard."
    )
