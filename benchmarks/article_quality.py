"""Articles as a dictionary's editor reads them, by labels/articles.tsv, which is model-labelled; and their examples.

    python benchmarks/article_quality.py [--unlabelled FILE]

--unlabelled writes the drawn articles that lack a label, as they are printed, with no score or evidence.
"""

import argparse
import hashlib
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import dialex
from common import DATA, table
from dialex.formats.tables.rows import write_tsv
from dialex.lexicon.articles.grouping import Article
from dialex.lexicon.articles.senses import BothWays
from dialex.lexicon.querying.filtering import Filters, select
from dialex.text.normal import digest, word_key
from dialex.text.tokens import words

SAMPLE, SHORT = 60, 12
RELATED = DATA / "related"
SOURCES = {
    "als_de": {"bitext": [RELATED / "translations/als_de.tsv", DATA / "codet/Swiss_German"]},
    "bar_de": {"bitext": RELATED / "unpaired/bar_de.pairs.tsv", "dialect_text": RELATED / "unpaired/bar_de.txt"},
    "be_ru": {"bitext": RELATED / "translations/be_ru.tsv"},
}
LABELS = {row["article"]: row["model_label"] for row in table(Path(__file__).parent / "labels/articles.tsv")}


def printed(article: Article, both: BothWays) -> str:
    def senses() -> Iterator[str]:
        for sense in both.senses(article, "dialect"):
            forms = (
                " ".join(filter(None, [", ".join(e.dialect for e in form), f"({form[0].standard})", form[0].label]))
                for form in sense.forms
            )
            yield f"{sense.counterpart.headword}: {'; '.join(forms)}"

    head = article.headword, article.pos, article.gender, "(inflected only)" * article.lacks_citation_form
    return " = ".join([" ".join(filter(None, head)), *senses()])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--unlabelled", type=Path)
    options, unlabelled = parser.parse_args(), []
    for name, sources in SOURCES.items():
        with tempfile.TemporaryDirectory() as scratch:
            aligned = dialex.align(scratch, languages=tuple(name.split("_")), method="spelling", **sources)
            whole = select(aligned.workspace, Filters())
            both, examples, sentences = BothWays(whole.in_articles), whole.examples, whole.text.sentences
        articles = both.articles["dialect"]
        drawn = sorted(articles, key=lambda one: hashlib.blake2b(one.headword.encode()).digest())[:SAMPLE]
        texts = {digest("a", text): text for text in (printed(article, both) for article in drawn)}
        unlabelled += [(name, key, text) for key, text in texts.items() if key not in LABELS]
        print(f"{name}: {dict(Counter(LABELS.get(key, 'unlabelled') for key in texts))} of {len(articles)} articles")
        print(f"  inflected only: {sum(article.lacks_citation_form for article in articles) / len(articles):.2f}")
        short = (row.dialect for row in (*whole.attested, *sentences) if len(row.dialect.split()) <= SHORT)
        in_short, shown, possible = {word_key(word) for text in short for word in words(text)}, [], []
        for sense in (sense for article in articles for sense in both.senses(article, "dialect")):
            shown += (sizes := [len(examples[entry.example].dialect.split()) for entry in sense.quoting(examples)])
            possible += sizes * any(entry.key[0] in in_short for entry in sense.entries)
        print(
            f"  words in the median example: {median(shown)}; where a short sentence has the word: {median(possible)}"
        )
    if options.unlabelled:
        with options.unlabelled.open("w", encoding="utf-8", newline="") as file:
            write_tsv(file, ["text", "article", "printed"], unlabelled)


if __name__ == "__main__":
    main()
