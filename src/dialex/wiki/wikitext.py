"""Wikitext to paragraphs of prose.

Whatever shows words that can't be rendered leaves a `HOLE`, so that the caller drops that sentence and counts it.
"""

import html
import re
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import mwparserfromhell
from mwparserfromhell import nodes

from dialex.text.languages import Language
from dialex.text.normal import one_line, visible
from dialex.text.sentences import HOLE, ends_sentence
from dialex.wiki import nesting, templates
from dialex.wiki.quantities import date_or_measure

HIDDEN_NAMESPACES = frozenset({"file", "image", "category", "datei", "bild", "kategorie"})
"""Links into these show nothing in the text. A dump's header adds the wiki's own names."""

_BLOCK = "\ue001"  # An unknown template that spans lines: a box, unless it stands inside a sentence.
_UNKNOWN = "\ue002"  # An unknown template on one line: a hole, unless it stands alone or is a footnote.
_LINK = "\ue003"  # An external link, which marks a list item as a reference.
_MARKERS = re.compile(f"[{HOLE}-\ue006]")

_REMOVED_TAGS = (
    "ref|references|gallery|imagemap|timeline|graph|mapframe|templatestyles|includeonly|categorytree|inputbox"
)
_OPAQUE_TAGS = "math|chem|ce|score|hiero|syntaxhighlight|source|pre|maplink"
_EXTENSION = re.compile(rf"<!--|<({_REMOVED_TAGS}|{_OPAQUE_TAGS}|nowiki)(?=[\s/>])[^<>]{{0,1000}}>", re.IGNORECASE)
_BLOCK_TAGS = frozenset({"p", "div", "center", "blockquote", "poem", "ul", "ol", "dl", "hr"})
_HIDDEN_TAGS = frozenset({"table", "tr", "td", "th", "caption", "h1", "h2", "h3", "h4", "h5", "h6"})
_SUPERSCRIPT = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_SUBSCRIPT = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")

_PLAIN_LINK = re.compile(r"\[\[([^\[\]{}|:<>\n]++)(?:\|([^\[\]{}|<>=\n]++))?\]\]")
_PREFIXED_LINK = re.compile(r"\[\[([^\[\]{}|:<>\n]++:[^\[\]{}|<>]*+)[^\[\]{}<>]*+\]\]")
# A dump's header lacks the namespaces' other names. But a file shows by its ending, and a category by standing alone.
_MEDIA = re.compile(r".\.(?:jpe?g|png|gif|svg|tiff?|webp|xcf|pdf|djvu|og[agv]|webm|mp3|wav|flac|midi?|stl)$", re.I)
_WITH_PREFIX = r"\[[^\[\]{}|:<>\n]++:[^\s\[\]][^\[\]\n]*+\]\] *+"  # A link, but for its first bracket.
_LINK_ON_ITS_OWN = re.compile(rf"(?m)\[(?<=^\[){_WITH_PREFIX}(?:\[{_WITH_PREFIX})*+$")
_CONVERSION = re.compile(r"-\{(?:([A-Za-z;\- ]{1,40})\|)?((?:(?!-\{|\}-).){0,2000})\}-", re.S)
_VARIANT = re.compile(r"(?:^|;)(?:[^;:]*=>)?\s*[a-z]{2,3}(?:-[a-zA-Z]+)*\s*:")
_LANGUAGE_PREFIX = re.compile(r"[a-z]{2,3}(?:-[a-z]+)*|simple")
_SISTER_PREFIXES = frozenset({"doi", "mw", "voy", "wp"})
_NEEDS_PARSER = re.compile(r"[\[{<]")
_HEADING = re.compile(r"(={1,6})(.+?)={1,6}")
_QUOTES = re.compile(r"(''+)")
_SWITCH = re.compile(r"__[A-ZÄÖÜ_]{3,40}__")
_ENTITY = re.compile(r"&#?\w{1,32};")
_STRAY_TAG = re.compile(r"</?(?:div|span|small|big|center|font|p|b|i|u|onlyinclude|noinclude)\b[^<>]{0,500}>", re.I)
_ONLY_TEMPLATES = re.compile(rf"[{_BLOCK}{_UNKNOWN}\s]+")
_FOOTNOTE = re.compile(rf"{_UNKNOWN}(?<=[^\W\d]{{2}}[.!?].){_UNKNOWN}*+(?= |$)")
# A sentence is whole without it. Many first sentences have a pronunciation or a foreign name there, from a template.
_ASIDE = re.compile(r"(?<=[^.!?]) (?:\((?:[^()]++|\([^()]*+\))*+\)|\[[^][]*+\])(?=[ ,.;:])|(?<=\w)（[^（）]*+）")
# Where every alternative begins with one plain sign, `re` skips quickly to those.
_RESIDUE = re.compile(
    r"\{[{|]|\}\}|\[\[|\]\]|\|[}|]|''|</?[a-zA-Z][^<>]{0,200}>|<ref|-->|<!--|:(?:(?<=http:)|(?<=https:))//|&#?\w{1,32};"
    r"|\|\s*\w+\s*=|\(\s*[,;:]?\s*\)|\( ?[,;]|\[ ?[,;]|, ?[,)]|; ?\)|: ?\)|„ ?“"
)


class Paragraph(NamedTuple):
    text: str
    is_list_item: bool = False


class Prose(NamedTuple):
    paragraphs: list[Paragraph]
    variety: str = ""


def has_residue(sentence: str) -> bool:
    """True if broken markup left traces, or something removed left empty brackets behind."""
    return sentence.startswith(("|", "!", "}")) or _RESIDUE.search(sentence) is not None


def to_prose(wikitext: str, language: Language, hidden_namespaces: frozenset[str] = HIDDEN_NAMESPACES) -> Prose:
    text = _without_tables(_without_extensions(_MARKERS.sub("", wikitext)))
    text = _converted(text) if language.converter else text
    # Most links are plain, and the parser is slow at building their nodes.
    text = _PLAIN_LINK.sub(lambda link: link[2] or link[1], text)
    text = nesting.simplified(text, partial(_stand_in, language))
    text = _PREFIXED_LINK.sub(lambda link: "" if _is_hidden(link[1], hidden_namespaces) else link[0], text)
    text = _LINK_ON_ITS_OWN.sub("", text)
    renderer = _Renderer(language, hidden_namespaces)
    if _NEEDS_PARSER.search(text):
        text = renderer.render(mwparserfromhell.parse(text, skip_style_tags=True))
    text = nesting.restored(text)
    return Prose(list(_paragraphs(_SWITCH.sub("", text), language)), renderer.variety)


def _is_hidden(title: str, hidden_namespaces: frozenset[str]) -> bool:
    prefix, colon, name = title.partition(":")
    return bool(prefix and colon and (templates.canonical(prefix) in hidden_namespaces or _MEDIA.search(name.strip())))


def _converted(text: str) -> str:
    """`-{ }-` holds text that is not to be converted, or one for each variant, or with some flags only a rule."""

    def shown(markup: re.Match[str]) -> str:
        flags = {flag.strip() for flag in (markup[1] or "").split(";")}
        if flags & {"H", "T", "-"}:
            return ""
        return markup[2] if "R" in flags or not _VARIANT.match(markup[2]) else _VARIANT.split(markup[2])[1].strip("; ")

    for _ in range(2):  # One may stand inside another.
        text = _CONVERSION.sub(shown, text)
    return text


def _stand_in(language: Language, name: str, template: str) -> str | None:
    """None for a template whose arguments matter, or may."""
    name = templates.canonical(name)
    if ":" in name or templates.names_variety(name):
        return None
    if templates.is_silent(name):
        return ""
    if templates.is_rendered(name):
        return None
    return _BLOCK if "\n" in template else date_or_measure(template[2:-2].split("|"), language) or _UNKNOWN


def _without_extensions(text: str) -> str:
    """Remove comments and extension tags first, as MediaWiki does: broken markup inside them must not leak."""
    parts: list[str] = []
    unclosed: set[str] = set()
    position = 0
    while opening := _EXTENSION.search(text, position):
        parts.append(text[position : opening.start()])
        position, name = opening.end(), (opening[1] or "").lower()
        if not name:
            end = text.find("-->", position)
            position = len(text) if end < 0 else end + 3
            if parts[-1].endswith("\n") and text.startswith("\n", position):
                position += 1  # A comment on its own line does not end the paragraph.
        elif opening[0][:-1].rstrip().endswith("/"):
            parts.append("&#8203;" if name == "nowiki" else "")
        elif name not in unclosed and (closing := re.compile(rf"</{name}\s*>", re.I).search(text, position)):
            parts.append(_extension_text(name, text[position : closing.start()]))
            position = closing.end()
        else:
            unclosed.add(name)
            parts.append(HOLE)
    return "".join([*parts, text[position:]])


def _extension_text(name: str, content: str) -> str:
    if name == "nowiki":
        return re.sub(r"[\[\]{}<>|'*=:]", lambda character: f"&#{ord(character[0])};", content)
    return HOLE if name in _OPAQUE_TAGS.split("|") else ""


def _without_tables(text: str) -> str:
    if "{|" not in text:
        return text
    kept, depth = [], 0
    for line in text.split("\n"):
        start = line.lstrip(": \t")
        if start.startswith("{|"):
            depth += 1
        elif depth and start.startswith("|}") and (not start.startswith("|}}") or start.startswith("|}}}")):
            depth -= 1
            if not depth:
                kept += ["", start[2:]]
        elif not depth or line.startswith("=="):  # Some tables are closed by a template, which can't be seen here.
            depth = 0
            kept.append(line)
    return "\n".join(kept)


class _Renderer:
    def __init__(self, language: Language, hidden_namespaces: frozenset[str]) -> None:
        self.language = language
        self.hidden_namespaces = hidden_namespaces
        self.variety = ""

    def render(self, code: Any) -> str:
        return "".join(map(self._node, code.nodes)) if code is not None else ""

    def _node(self, node: Any) -> str:
        match node:
            case nodes.Text() | nodes.HTMLEntity():
                return str(node)
            case nodes.Template():
                return self._template(node)
            case nodes.Wikilink():
                return self._wikilink(node)
            case nodes.ExternalLink():
                return _LINK + (self.render(node.title) if node.brackets else HOLE)
            case nodes.Heading():
                return "=" * node.level + self.render(node.title) + "=" * node.level  # type: ignore[no-any-return]
            case nodes.Tag():
                return self._tag(node)
        return HOLE

    def _template(self, node: Any) -> str:
        function, colon, first = self.render(node.name).partition(":")
        name = templates.canonical(function)
        if colon and name in ("template", "vorlage", "vorlog"):
            name, colon = templates.canonical(first), ""
        full_name = f"{name}:{templates.canonical(first)}" if colon else name
        if templates.names_variety(name) and not self.variety:
            self.variety = _MARKERS.sub("", _plain(self._arguments(node).get("1", "")))
        if templates.is_silent(full_name):
            return ""
        if templates.is_rendered(full_name):
            arguments = self._arguments(node)
            if colon:
                arguments = {f"+{key}": value for key, value in arguments.items()} | {"1": first.strip()}
            shown = templates.render(name, arguments, self.language.separators)
            return _UNKNOWN if shown is None else shown.replace(_UNKNOWN, HOLE).replace(_BLOCK, HOLE)
        return _BLOCK if "\n" in (whole := str(node)) or _BLOCK in whole else _UNKNOWN

    def _arguments(self, node: Any) -> dict[str, str]:
        rendered = {str(param.name).strip().lower(): self.render(param.value).strip() for param in node.params}
        return {name: value for name, value in rendered.items() if value}

    def _wikilink(self, node: Any) -> str:
        title = self.render(node.title).strip()
        prefix, colon, _ = title.partition(":")
        if _is_hidden(title, self.hidden_namespaces):
            return ""
        if colon and node.text is None and _LANGUAGE_PREFIX.fullmatch(prefix) and prefix not in _SISTER_PREFIXES:
            return ""
        return self.render(node.text) or title.removeprefix(":")

    def _tag(self, node: Any) -> str:
        name = str(node.tag).strip().lower()
        if node.wiki_markup and name in ("li", "dd", "dt"):
            return str(node.wiki_markup)
        if name in _HIDDEN_TAGS:
            return "\n\n"
        if any("display:none" in str(attribute).replace(" ", "") for attribute in node.attributes):
            return ""
        content = self.render(node.contents)
        if name in _BLOCK_TAGS:
            return f"\n\n{content}\n\n"
        if name == "li":
            return f"\n*{content}\n"
        if name in ("sup", "sub"):
            return _raised_or_lowered(content, _SUPERSCRIPT if name == "sup" else _SUBSCRIPT)
        return " " if name == "br" else content


def _raised_or_lowered(content: str, digits: dict[int, int]) -> str:
    """10<sup>3</sup> must not become 103."""
    content = html.unescape(content)
    if all(ord(character) in digits for character in content):
        return content.translate(digits)
    return content if content.isalpha() else HOLE


def _without_emphasis(line: str) -> str:
    """Remove bold and italic quotes by MediaWiki's rules, which keep the apostrophe of `''Wiesn'''s`."""
    parts = _QUOTES.split(line)
    runs = range(1, len(parts), 2)
    for run in runs:
        surplus = 1 if len(parts[run]) == 4 else max(0, len(parts[run]) - 5)
        parts[run - 1] += "'" * surplus
        parts[run] = parts[run][surplus:]
    italics, bolds = (sum(len(parts[run]) in lengths for run in runs) for lengths in ((2, 5), (3, 5)))
    triples = [run for run in runs if len(parts[run]) == 3]
    if italics % 2 and bolds % 2 and triples:
        # MediaWiki prefers a one-letter word (l'''amour''), then any word, and last a space.
        apostrophe = min(triples, key=lambda run: (parts[run - 1][-1:] == " ", parts[run - 1][-2:-1] != " "))
        parts[apostrophe - 1] += "'"
    return "".join(parts[::2])


def _plain(line: str) -> str:
    if "''" in line:
        line = _without_emphasis(line)
    if "<" in line:
        line = _STRAY_TAG.sub("", line)
    return one_line(_ENTITY.sub(lambda entity: visible(html.unescape(entity[0])), line))


def _prose_lines(text: str, language: Language) -> Iterator[str]:
    """The lines outside back matter, with an empty one for each heading."""
    skipped_level = 0
    for line in text.split("\n"):
        if line.startswith("=") and (heading := _HEADING.fullmatch(line.rstrip(f" \t\r{_UNKNOWN}"))):
            level = len(heading[1])
            if not skipped_level or level <= skipped_level:
                skipped_level = level if _plain(heading[2]).casefold() in language.back_matter else 0
            yield ""
        elif not skipped_level:
            yield line


def _without_boxes(line: str) -> str:
    """A template of several lines in front of a sentence is a box, unless the rest can't start a sentence."""
    rest = line.lstrip(_BLOCK + " ")
    return line if rest[:1].islower() or rest[:1] in ",.;:" else rest


def _paragraphs(text: str, language: Language) -> Iterator[Paragraph]:
    running: list[str] = []
    for line in [*_prose_lines(text, language), ""]:
        is_item = line.startswith(("*", "#", ":", ";"))
        plain = _plain(line.lstrip("*#:;"))
        in_sentence = bool(running) and not ends_sentence(running[-1].rstrip(_UNKNOWN + _LINK))
        if not in_sentence:
            plain = "" if _ONLY_TEMPLATES.fullmatch(plain) else _without_boxes(plain)
        if plain and not is_item and not line.startswith(" "):
            running.append(plain)
            continue
        if running:
            yield from _finished(" ".join(running), False)
            running = []
        # An item with a link or an ISBN is a reference. A line that starts with a space is set apart like an item.
        if plain and _LINK not in plain and "ISBN" not in plain:
            yield from _finished(plain, True)


def _finished(text: str, is_list_item: bool) -> Iterator[Paragraph]:
    if _MARKERS.search(text):
        text = _FOOTNOTE.sub("", text.replace(_LINK, ""))
        text = one_line(text.replace(_BLOCK, HOLE).replace(_UNKNOWN, HOLE))
        text = _ASIDE.sub(lambda aside: "" if HOLE in aside[0] else aside[0], text)
    if text.strip(HOLE + " "):
        yield Paragraph(text, is_list_item)
