"""Print every sentence of the real Berlin articles and every pair mined from them, and the speed of reading.

python benchmarks/berlin.py
"""

import shutil
import tempfile
import timeit
import warnings
from pathlib import Path

import dialex
from common import DATA
from dialex.mining.texts.documents import split_shard
from dialex.mining.texts.reading import Reading, read_shard
from dialex.mining.texts.sources import from_dumps
from dialex.progress import silent
from dialex.text.languages import language
from dialex.text.stops import Stops
from dialex.wiki.dump_files import find_dump
from dialex.wiki.dumps import all_pages
from dialex.wiki.wikitext import to_prose


def main() -> None:
    warnings.simplefilter("ignore")  # Every header says enwiki.
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for code in ("bar", "als", "nds", "de"):
            shutil.copy(DATA / f"dumps/berlin/{code}.xml.bz2", folder / f"{code}wiki-20260101-pages-articles.xml.bz2")
        for code in ("bar", "als", "nds"):
            page = next(page for page in all_pages(find_dump(folder, language(code))) if page.title == "Berlin")
            link = f"INSERT INTO `langlinks` VALUES ({page.id},'de','Berlin');\n"
            (folder / f"{code}wiki-20260101-langlinks.sql").write_text(link)
            texts = from_dumps(folder, language(code), language("de")).read(None, silent)
            reading = Reading(language(code), language("de"), "wikitext", hidden_namespaces=texts.hidden_namespaces)
            stops = Stops.of(reading.dialect), Stops.of(reading.standard)
            (document,) = split_shard(read_shard(linked := list(texts.linked), reading), reading, stops)
            print(*(f"{code}\t{sentence}" for sentence in document.dialect), sep="\n")
            mined = dialex.mine(code, "de", dumps=folder, workspace=folder / code, method="spelling")
            for pair in mined.pairs:
                print("pair", code, pair.score, pair.dialect, pair.standard, sep="\t")
            print("counts", code, mined.record["counts"], mined.record["dropped"], sep="\t")
        print(*(f"de\t{sentence}" for sentence in document.standard), sep="\n")
        german = linked[0][1]
        steps = {
            "prose": lambda: to_prose(german.text, reading.standard),
            "sentences and word counts": lambda: split_shard(
                read_shard([(german._replace(text=""), german)], reading), reading, stops
            ),
        }
        for name, step in steps.items():
            seconds = min(timeit.repeat(step, number=1, repeat=20))
            print(f"speed\twikitext to {name}\t{len(german.text.encode()) / 1e6 / seconds:.1f} MB/s")


if __name__ == "__main__":
    main()
