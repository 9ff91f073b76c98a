"""Language codes: wikis say `de`, CODET `deu`, NLLB `deu_Latn`, and a prompt `German`."""

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

import langcodes
from langcodes.data_dicts import LIKELY_SUBTAGS, MACROLANGUAGES

from dialex.errors import InputError
from dialex.text.languages import code_named, language

_MOST_WRITERS = 15_000_000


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


@lru_cache(maxsize=1 << 12)
def language_named(name: str) -> str | None:
    """The wiki code for a listed language's code or name, or for any other's name, also in a few large languages."""
    wanted = " ".join(name.split()).casefold()
    if (listed := code_named(wanted)) or not 3 < len(wanted) < 30:
        return listed
    with suppress(LookupError, ValueError, InputError):
        found = langcodes.find(wanted)
        # `find` goes by the start of a name, and in any language.
        if (
            wanted in {found.display_name(tag).casefold() for tag in ("en", "de", "fr", "es", "it", found)}
            and found.speaking_population()
        ):
            return language(str(found)).code
    return None


def seems_standard_of(code: str, other: str) -> bool:
    """By CLDR's counts of writers, where the smaller language is small enough to be worked on as a dialect."""
    tags = [tag_of(language(one).tag) for one in (code, other)]
    large, small = (langcodes.Language.get(tag).writing_population() if tag else 0 for tag in tags)
    return bool(tags[1] and small < min(large, _MOST_WRITERS))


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
