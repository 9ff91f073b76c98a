"""Small dumps in Wikimedia's formats."""

import bz2
import gzip
from xml.sax.saxutils import escape, quoteattr

STANDARD = {
    "Brezel": "Die Brezel ist ein Gebäck aus Weizenmehl und Wasser. Maschinen übernehmen heute das Schlingen.",
    'Haus "Süd" & Hof: Teil 1': "Das Haus steht seit 1720 am Rand des alten Dorfes. Niemand kennt den Baumeister.",
    "Isar": "Die Isar ist ein Fluss in Tirol und in Bayern.",
}
DIALECT = {
    "Brezn": "{{Dialekt-oben|Nordbairisch|x}}\nDe '''Brezn''' is a Gebäck aus Woaznmehl und Wossa.",
    "Haus": "Des Haus steht seit 1720 am Rond vom oidn Doaf.",
    "Isar": "De Isar is a Fluss in Tirol und in Bayern.",
}


def page(number, title, text, namespace=0, redirect=None):
    target = f"<redirect title={quoteattr(redirect)} />" if redirect else ""
    return (
        f"<page>\n<title>{escape(title)}</title><ns>{namespace}</ns><id>{number}</id>{target}<revision>"
        f"<id>{number + 900}</id><contributor><id>7</id></contributor><text>{escape(text)}</text></revision></page>\n"
    )


def pages_of(articles):
    return [(number, title, text) for number, (title, text) in enumerate(articles.items(), 1)]


def header(database):
    return (
        f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/"><siteinfo><dbname>{database}</dbname>'
        '<namespaces><namespace key="6">Buidl</namespace></namespaces></siteinfo>\n'
    )


def write_plain(path, pages, database=None):
    text = header(database or path.name.split("-")[0]) + "".join(page(*p) for p in pages) + "</mediawiki>\n"
    path.write_bytes(bz2.compress(text.encode()) if path.suffix == ".bz2" else text.encode())
    return path


def write_multistream(path, pages, index=True):
    """A stream a page."""
    dump, lines = bz2.compress(header(path.name.split("-")[0]).encode()), ""
    for fields in pages:
        lines += f"{len(dump)}:{fields[0]}:{escape(fields[1], {chr(34): '&quot;'})}\n"
        dump += bz2.compress(page(*fields).encode())
    path.write_bytes(dump + bz2.compress(b"</mediawiki>\n"))
    if index:
        name = path.name.replace("multistream", "multistream-index").replace(".xml", ".txt")
        path.with_name(name).write_bytes(bz2.compress(lines.encode()))
    return path


def write_links(path, links, separator=""):
    rows = ("({},'{}','{}')".format(n, code, title.replace("'", "\\'").replace('"', '\\"')) for n, code, title in links)
    path.write_bytes(
        gzip.compress(f"INSERT INTO `langlinks` VALUES {separator}{f',{separator}'.join(rows)};\n".encode())
    )
    return path


def write_dialect(folder, articles=DIALECT, targets=STANDARD):
    folder.mkdir(exist_ok=True)
    write_plain(folder / "barwiki-20260101-pages-articles.xml.bz2", pages_of(articles))
    write_links(folder / "barwiki-20260101-langlinks.sql.gz", [(n, "de", t) for n, t in enumerate(targets, 1)])
    return folder
