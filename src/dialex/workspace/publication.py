"""`describe`: the title, authors, version and licence under which a workspace is published, and its citation."""

import re
from collections.abc import Sequence
from datetime import date
from typing import Any, NamedTuple

from dialex.errors import InputError, WorkspaceError, warn
from dialex.formats.arguments import public
from dialex.text.languages import UNKNOWN
from dialex.text.normal import clean, fold
from dialex.workspace.attribution import licence_of
from dialex.workspace.folder import Where, Workspace
from dialex.workspace.manifest import Source
from dialex.workspace.names import MANIFEST

_KEY = "publication"
_CREATIVE_COMMONS = re.compile(r"cc[ -](by(?:[ -]nc)?(?:[ -](?:sa|nd))?)[ -](\d\.\d)")
_TEX = {sign: "\\" + sign for sign in "&%$#_"} | {
    sign: f"\\text{name}{{}}"
    for sign, name in zip("\\{}~^", ("backslash", "braceleft", "braceright", "asciitilde", "asciicircum"), strict=True)
}


class Publication(NamedTuple):
    """Empty where nothing is stated."""

    title: str = ""
    authors: tuple[str, ...] = ()
    version: str = ""
    licence: str = ""
    year: str = ""
    publisher: str = ""
    url: str = ""

    @property
    def licence_url(self) -> str:
        """Known for the Creative Commons licences."""
        if re.fullmatch(r"cc0([ -]1\.0)?", name := self.licence.lower()):
            return "https://creativecommons.org/publicdomain/zero/1.0/"
        known = _CREATIVE_COMMONS.fullmatch(name)
        return f"https://creativecommons.org/licenses/{known[1].replace(' ', '-')}/{known[2]}/" if known else ""

    @property
    def citation(self) -> str:
        if not self.title:
            return ""
        first, *rest = filter(None, ["; ".join(self.authors), self.title])
        parts = [first + f" ({self.year})" * bool(self.year), *rest, self.version and f"Version {self.version}"]
        closed = (part + "." * (part[-1] not in ".?!") for part in [*parts, self.publisher] if part)
        return " ".join([*closed, self.url]).strip()

    @property
    def bibtex(self) -> str:
        if not self.title:
            return ""
        escapes = str.maketrans(_TEX)
        # BibTeX would take an `and`, or a second comma, in an organisation's name for its own syntax.
        authors = (
            f"{{{name}}}" if " and " in name.lower() or name.count(",") > 1 else name
            for name in (author.translate(escapes) for author in self.authors)
        )
        fields = {"author": " and ".join(authors), "title": f"{{{self.title.translate(escapes)}}}"}
        plain = {"year": self.year, "version": self.version, "publisher": self.publisher}
        plain["note"] = self.licence and f"Licence: {self.licence}"
        fields |= {name: value.translate(escapes) for name, value in plain.items()} | {"url": self.url}
        key = re.sub(r"[^a-z0-9]+", "-", fold(f"{self.title} {self.year}")).strip("-")
        body = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
        return f"@misc{{{key if key[:1].isalpha() else 'dictionary' + key},\n{body}}}"

    @property
    def facts(self) -> list[tuple[str, str]]:
        """Each that is stated, with its name."""
        others = [(name, value) for name, value in self._asdict().items() if value and name != "authors"]
        return [*others[:1], *(("author", author) for author in self.authors), *others[1:]]

    @property
    def lines(self) -> list[str]:
        """For a format that has no place of its own for each fact."""
        licence = self.licence and f"Licence: {self.licence}" + f" ({self.licence_url})" * bool(self.licence_url)
        return list(filter(None, [self.citation and f"Cite as: {self.citation}", licence]))


def default_title(workspace: Workspace) -> str:
    is_known = workspace.dialect.code != UNKNOWN
    return f"{workspace.dialect.name} and {workspace.standard.name}" if is_known else "Dialect and Standard"


def _checked(fields: dict[str, Any]) -> Publication:
    texts = {name: clean(str(value)) for name, value in fields.items() if name != "authors"}
    names = [fields["authors"]] if isinstance(fields.get("authors"), str) else fields.get("authors", ())
    authors = tuple(filter(None, (clean(name) for name in names)))
    made = Publication(authors=authors, **texts)
    if made.year and not re.fullmatch(r"[0-9]{4}", made.year):
        raise InputError(f"--year takes four digits, not {made.year!r}.")
    if made.url and not re.fullmatch(r"https?://[^\s{}\\]+", made.url):
        raise InputError(f"--url must be an address that begins with https://, not {made.url!r}.")
    return made


def _stored(workspace: Workspace) -> Publication:
    try:
        return _checked(workspace.manifest.get(_KEY, {}))
    except (InputError, TypeError, AttributeError) as error:
        raise WorkspaceError(
            f"{workspace.path / MANIFEST} has a faulty `{_KEY}` ({error}). Delete that key, and run `dialex describe`."
        ) from error


def publication_of(workspace: Workspace) -> Publication:
    """Whatever else is stated, it has a title to go with it."""
    stored = _stored(workspace)
    return stored._replace(title=stored.title or default_title(workspace)) if any(stored) else stored


def warn_of_other_licences(publication: Publication, sources: Sequence[Source]) -> None:
    def family(licence: str) -> list[str]:
        return re.findall(r"[a-z]+", licence.lower())

    for source in sources if publication.licence else ():
        if "sa" in family(own := licence_of(source)) and family(own) != family(publication.licence):
            warn(
                f"The source {source['name']} is under {own}, which asks that what is made of it has the same "
                f"licence. The workspace is described as {publication.licence}: see `dialex describe`."
            )


def tags_of(workspace: Workspace) -> dict[str, str]:
    """By side. Readers tell the sides apart by their tags, so unknown languages need two."""
    is_known = workspace.dialect.code != UNKNOWN
    return {side: getattr(workspace, side).tag if is_known else f"und-x-{side}" for side in ("dialect", "standard")}


@public
def describe(
    workspace: Where = None,
    *,
    title: str | None = None,
    authors: str | Sequence[str] | None = None,
    version: str | None = None,
    licence: str | None = None,
    year: int | str | None = None,
    publisher: str | None = None,
    url: str | None = None,
) -> Publication:
    """Set what every export says of itself. None keeps a value, and an empty text removes it.

    The year is at first the present one. It is stored, so that an export does not depend on the day.
    """
    found = Workspace.find(workspace)
    given = zip(Publication._fields, (title, authors, version, licence, year, publisher, url), strict=True)
    if changes := {name: value for name, value in given if value is not None}:
        with found.locked():
            earlier = _stored(found)._asdict() if _KEY in found.manifest else {"year": date.today().year}
            found.stage({}, **{_KEY: _checked(earlier | changes)._asdict()})
            found.save()
    warn_of_other_licences(publication := publication_of(found), found.sources)
    return publication
