"""Languages and licences in the only forms that the Hugging Face Hub takes in a card's header."""

import re
from collections.abc import Iterable
from typing import Any

# Those of the Hub's list under which data is shared.
_LICENCES = """
    afl-3.0 agpl-3.0 apache-2.0 artistic-2.0 bsd bsd-2-clause bsd-3-clause c-uda cc0-1.0 cc-by-2.0 cc-by-2.5 cc-by-3.0
    cc-by-4.0 cc-by-sa-3.0 cc-by-sa-4.0 cc-by-nc-2.0 cc-by-nc-3.0 cc-by-nc-4.0 cc-by-nd-4.0 cc-by-nc-nd-3.0
    cc-by-nc-nd-4.0 cc-by-nc-sa-2.0 cc-by-nc-sa-3.0 cc-by-nc-sa-4.0 cdla-sharing-1.0 cdla-permissive-1.0
    cdla-permissive-2.0 etalab-2.0 eupl-1.1 gfdl gpl gpl-2.0 gpl-3.0 isc lgpl lgpl-2.1 lgpl-3.0 lgpl-lr mit mpl-2.0
    odbl odc-by pddl unlicense
"""
_SHORT = {
    r"https?://(www\.)?creativecommons\.org/(licenses|publicdomain)|creative commons": "cc",
    r"/(deed|legalcode)[\w.-]*$|\b(the|gnu|licen[cs]e|version|international|unported|universal|generic)\b": "",
    r"[ -](only|or[ -]later)$|v(?=\d)|(?<=\d)\.0": "",
    "attribution": "by",
    r"share[ -]?alike": "sa",
    r"non[ -]?commercial": "nc",
    r"no[ -]?deriv(ative)?s": "nd",
    r"\bcc[ /-]zero": "cc0",
    r"[\W_]": "",
    r"^(cc0|odbl|odcby|pddl|gfdl)1\d?$": r"\1",  # The Hub has one id for each of these.
}


def _key(licence: str) -> str:
    """The same for `CC BY-SA 4.0`, its full name and its address."""
    key = licence.lower().strip()
    for pattern, short in _SHORT.items():
        key = re.sub(pattern, short, key)
    return key


def licence_fields(licences: Iterable[str]) -> dict[str, Any]:
    """An empty one is unstated. The card's text has each in its own words."""
    ids = {_key(name): name for name in _LICENCES.split()}
    found = {licence: ids.get(_key(licence), "other") if licence else "unknown" for licence in licences}
    others = "; ".join(sorted(licence for licence, name in found.items() if name == "other"))
    return {"license": sorted(set(found.values()))} | ({"license_details": others} if others else {})


def language_fields(tags: Iterable[str]) -> dict[str, list[str]]:
    """`language` takes bare ISO 639 codes, and so none that a user made up."""
    import langcodes

    codes, full = [], []
    for tag in tags:
        if langcodes.tag_is_valid(code := tag.partition("-")[0]) and re.fullmatch(r"(?!q[a-t].|und)\w{2,3}", code):
            codes.append(code)
        if "-" in tag and langcodes.tag_is_valid(tag):
            full.append(str(langcodes.Language.get(tag, normalize=False)))
    fields = {"language": codes, "language_bcp47": full}
    return {name: list(dict.fromkeys(values)) for name, values in fields.items() if values}
