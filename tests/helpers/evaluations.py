"""Made-up data to evaluate on, and the translations that an evaluation wrote."""

import random

from conftest import read_tsv, write_table

WORDS = "haus baum stadt fluss berg weg kind frau brot wasser sonne nacht".split()


def sentences(count, seed=0, lengths=(5, 12)):
    chance = random.Random(seed)
    return [" ".join(chance.choices(WORDS, k=chance.randint(*lengths))) for _ in range(count)]


def respelt(texts, share, seed=0):
    chance = random.Random(seed)
    return [" ".join(w[::-1] if chance.random() < share else w for w in text.split()) for text in texts]


def table(**varieties):
    """Each variety is (dialect sentences, standard sentences)."""
    rows = [(name, *pair) for name, sides in varieties.items() for pair in zip(*sides, strict=True)]
    return write_table("data.tsv", [("variety", "dialect", "standard"), *rows])


def translations(column="translation"):
    return [row[column] for row in read_tsv("dialex-evaluation/evaluation-sentences.tsv")]
