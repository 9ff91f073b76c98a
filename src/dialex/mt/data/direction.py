"""Whether systems translate out of the dialect or into it, and the data turned round for that."""

from dataclasses import replace

from langcodes.data_dicts import MACROLANGUAGES

from dialex.errors import InputError, warn
from dialex.formats.datasets.segments import Dataset, Variety
from dialex.text.codes import language_named, name_of, tag_of, typed_tag
from dialex.text.languages import code_named, is_standard_of, language


def dialect_tag(dialect: str) -> str:
    """Of a dialect that is given by its code or its name. Empty if it has none."""
    if code := language_named(dialect):
        return tag_of(language(code).tag)
    return tag_of(dialect) if dialect[:1].islower() else ""  # Elm and Zug are places, and not codes.


def dialect_name(dialect: str) -> str:
    """As a prompt or a table says it."""
    is_code = dialect[:1].islower() and dialect_tag(dialect) and " " not in dialect
    return language(dialect).name if is_code and code_named(dialect) else name_of(dialect) if is_code else dialect


def _is_dialect_of(to: str, standard: str) -> bool:
    """With no standard known, whether it is a dialect of any."""
    target, code = typed_tag(to), code_named(to) or typed_tag(to)
    standards = [standard] if standard else ["de", "ar", "zh"]
    return any(target != one and (is_standard_of(one, code) or MACROLANGUAGES.get(target) == one) for one in standards)


def _is_wanted(variety: Variety, to: str) -> bool:
    if known := dialect_tag(variety.dialect):
        if known != typed_tag(to) and _is_dialect_of(to, variety.language):
            warn(
                f"--to {to} is not the data's dialect, {dialect_name(variety.dialect)}. So that dialect is translated "
                f"into {name_of(to)}, like into any other language."
            )
        return known == typed_tag(to) != variety.language
    if not _is_dialect_of(to, variety.language) or not any(segment.standard for segment in variety.segments):
        return False
    if variety.has_gold and variety.reference_language in ("", typed_tag(to)):
        warn(
            f"The dialect side is translated, and the references are taken to be {name_of(to)}. To translate the "
            "standard into the dialect, add --into-dialect."
        )
        return False
    warn(f"The dialect side is taken to be {name_of(to)}, the target. If it is not, name it with --dialect.")
    return True


def is_into_dialect(dataset: Dataset, to: str, is_asked: bool) -> bool:
    if is_asked:
        if typed_tag(to) == "en" and any(variety.language != "en" for variety in dataset.varieties):
            raise InputError("--into-dialect needs --to: the dialect's code, or the standard's if it has none.")
        return True
    wanted = [_is_wanted(variety, to) for variety in dataset.varieties if not variety.is_standard]
    if any(wanted) and not all(wanted):
        raise InputError(f"Only some of the varieties can be {name_of(to)}. Choose them with --variety.")
    return any(wanted)


def turned(dataset: Dataset) -> Dataset:
    """The standard in the place of what is translated, and the dialect as its gold."""
    if any(variety.has_gold for variety in dataset.varieties):
        warn("Into the dialect, the dialect side is the gold, so the data's other references are not used.")
    dataset = dataset.without("no standard twin", lambda _, segment: not segment.standard)
    if not dataset.varieties:
        raise InputError("There is no standard side to translate. Add a column `standard`, or --standard FILE.")
    varieties = [
        v.with_each(lambda s: s._replace(dialect=s.standard, reference=s.dialect, others=())) for v in dataset.varieties
    ]
    return replace(dataset, varieties=varieties, into_dialect=True)


def as_given(dataset: Dataset) -> Dataset:
    """With the dialect in its own place again."""
    if not dataset.into_dialect:
        return dataset
    varieties = [v.with_each(lambda s: s._replace(dialect=s.reference, reference="")) for v in dataset.varieties]
    return replace(dataset, varieties=varieties, into_dialect=False)
