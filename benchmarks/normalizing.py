"""chrF of normalised dialect against its standard, and what `normalize` does to standard German.

The judged pairs are cross-validated in five folds, by pattern: each fold's grade-5 pairs are normalised with what was
learnt from the other folds' grades 4-5. There is no vocabulary but their standard side and the dictionary.
"""

import warnings
from collections import Counter
from collections.abc import Callable

import sacrebleu

from common import DATA, DIALECTS, judged_sentences
from dialex.normalizing.learning import from_pairs
from dialex.normalizing.normalizer import Normalizer
from dialex.text.languages import language
from dialex.text.tokens import words
from dialex.workspace.records import Pair

FOLDS = 5
XSID = {"bar": "de-ba", "als": "gsw"}


def lines(name: str) -> list[str]:
    return (DATA / name).read_text("utf-8").splitlines()


def learnt(code: str, keep: Callable[[Pair], bool]) -> Normalizer:
    pairs = [Pair.of(dialect, standard) for dialect, standard, grade in judged_sentences(code) if grade >= 4]
    return from_pairs(list(filter(keep, pairs)), (language(code), language("de")), Counter(), [])


def fold_of(pair: Pair) -> int:
    return int(pair.pattern[1:], 16) % FOLDS


def show(name: str, dialect: list[str], normalised: list[str], standard: list[str]) -> None:
    before, after = (sacrebleu.corpus_chrf(texts, [standard]).score for texts in (dialect, normalised))
    print(f"{name}, {len(dialect)} sentences: chrF {before:.1f} untouched, {after:.1f} normalised", flush=True)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for code in DIALECTS:
        perfect = [Pair.of(dialect, standard) for dialect, standard, grade in judged_sentences(code) if grade == 5]
        rows = []
        for fold in range(FOLDS):
            normalizer = learnt(code, lambda pair: fold_of(pair) != fold)  # noqa: B023
            rows += [(p.dialect, normalizer(p.dialect), p.standard) for p in perfect if fold_of(p) == fold]
        show(code, *map(list, zip(*rows, strict=True)))
        shared = [(d, out, {*words(s)}) for d, out, s in rows]
        kept = [
            w in words(out) for d, out, standard in shared for w in words(d)[1:] if w in standard and w[0].isupper()
        ]
        print(f"{code}: {sum(kept)} of {len(kept)} capitalised words that both sides share are left alone")
        normalizer, spoken = learnt(code, lambda _: True), lines(f"xsid/{XSID[code]}.txt")
        show(f"xsid {XSID[code]}", spoken, list(map(normalizer, spoken)), lines("xsid/de.txt"))
        for name in ("text/de.txt", "xsid/de.txt"):
            german = lines(name)[-3000:]
            changed, total = sum(len(normalizer.changes(line)) for line in german), sum(len(words(s)) for s in german)
            print(f"{name} through the {code} normaliser: {1 - changed / total:.2%} of {total} words unchanged")
