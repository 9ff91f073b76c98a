"""`normalize` against people's standard text, what it does to standard German, and its speed.

    python benchmarks/normalizing.py [judged] [respelt] [swiss] [text]

judged: five folds, by pattern. Each fold's grade-5 pairs are normalised with what the other folds' grades 4-5 teach.
respelt: transcribed speech, with people's word-for-word respelling.
swiss: xSID, with a workspace of three Swiss German sources from other domains.
text: what untranslated text adds to a few pairs, or to none. It does not hold the test sentences.
"""

import sys
import tempfile
import time
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import sacrebleu
from rapidfuzz.distance import Levenshtein

import dialex
from common import DATA, DIALECTS, bitext, judged_sentences, respelt, timed
from dialex.lexicon.learning import lexicon_of
from dialex.normalizing.learning import built_from, lexicon_lesson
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
    lexicon = lexicon_of(list(filter(keep, pairs)), (language(code), language("de")))
    return Normalizer(built_from(lexicon_lesson(lexicon, language("de"), Counter())), False)


def fold_of(pair: Pair) -> int:
    return int(pair.pattern[1:], 16) % FOLDS


def show(name: str, dialect: list[str], normalised: list[str], standard: list[str]) -> None:
    before, after = (sacrebleu.corpus_chrf(texts, [standard]).score for texts in (dialect, normalised))
    print(f"{name}, {len(dialect)} sentences: chrF {before:.1f} untouched, {after:.1f} normalised", flush=True)


def show_german(name: str, normalize: Callable[[str], str]) -> None:
    for file in ("text/de.txt", "xsid/de.txt"):
        german = lines(file)[-3000:]
        changed = sum(Levenshtein.distance(words(line), words(normalize(line))) for line in german)
        total = sum(len(words(line)) for line in german)
        print(f"{file} through the {name} normaliser: {1 - changed / total:.2%} of {total} words unchanged")


def show_speed(name: str, normalize: Callable[[str], str], texts: Sequence[str]) -> list[str]:
    """The first time, most words are new to the normaliser. The second time, none is."""
    normalize("a")
    for turn in ("first", "second"):
        start, found = time.process_time(), list(map(normalize, texts))
        total = sum(len(words(text)) for text in texts)
        print(f"{name}, {turn} time: {total / (time.process_time() - start):.0f} of {total} words a second")
    return found


def error_rate(found: Iterable[str], test: Sequence[tuple[str, str]]) -> float:
    wanted = [gold.lower().split() for _, gold in test]
    return sum(map(Levenshtein.distance, (line.lower().split() for line in found), wanted)) / sum(map(len, wanted))


def with_text(folder: Path) -> None:
    def normalizers(pairs: list[tuple[str, str]], text: list[str], codes: tuple[str, str]) -> Iterator[tuple[str, Any]]:
        for further in [None] * bool(pairs) + [text]:
            dialex.align(
                folder / codes[0], bitext=pairs or None, dialect_text=further, languages=codes, method="spelling"
            )
            yield (
                f"{codes[0]}, {len(pairs)} pairs{' and text' * bool(further)}",
                dialex.load_normalizer(folder / codes[0]),
            )

    for name in ("als_de", "sl-x-gos_sl"):
        (pairs, codes), (test, _) = respelt(name, "train"), respelt(name, "test")
        print(f"{name}: word error rate {error_rate((said for said, _ in test), test):.2%} untouched")
        for size in 0, 200, 2000:
            for label, normalizer in normalizers(pairs[:size], [said for said, _ in pairs[size:]], codes):
                print(f"{label}: {error_rate((normalizer(said) for said, _ in test), test):.2%}", flush=True)
    spoken = lines("xsid/de-ba.txt")
    for pairs in [], bitext("bar")[0]:
        for label, normalizer in normalizers(pairs, lines("related/unpaired/bar_de.txt"), ("bar", "de")):
            show(f"xsid, {label}", spoken, list(map(normalizer, spoken)), lines("xsid/de.txt"))
            show_german(label, normalizer)


def respelt_speech(folder: Path) -> None:
    for name in ("als_de", "sl-x-gos_sl"):
        (pairs, codes), (test, _) = respelt(name, "train"), respelt(name, "test")
        workspace = dialex.align(folder / name, bitext=pairs, languages=codes, method="spelling").workspace
        start, normalizer = time.perf_counter(), dialex.load_normalizer(workspace)
        print(f"{name}: built in {time.perf_counter() - start:.0f} s; {normalizer.held_out}")
        found = show_speed(name, normalizer, [said for said, _ in test])
        print(f"{name}: word error rate {error_rate(found, test):.2%}")
        (one := folder / "one.txt").write_text(test[0][0], "utf-8")
        seconds = min(timed("normalize", one, "-w", workspace.path).seconds for _ in range(3))
        print(f"{name}: one line takes {seconds:.1f} s")


def swiss(folder: Path) -> None:
    sources = bitext("als_de")[0] + respelt("als_de", "train")[0], DATA / "codet/Swiss_German"
    for source in sources:
        dialex.align(folder / "swiss", bitext=source, languages=("als", "de"), method="spelling", add=True)
    normalizer, spoken = dialex.load_normalizer(folder / "swiss"), lines("xsid/gsw.txt")
    show("xsid gsw", spoken, list(map(normalizer, spoken)), lines("xsid/de.txt"))
    show_german("Swiss", normalizer)
    show_speed("Alemannic Wikipedia", normalizer, [row.dialect for row in judged_sentences("als")])


def judged(_: Path) -> None:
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
        show_german(code, normalizer)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    tasks = {"judged": judged, "respelt": respelt_speech, "swiss": swiss, "text": with_text}
    with tempfile.TemporaryDirectory() as scratch:
        for task in sys.argv[1:] or tasks:
            tasks[task](Path(scratch))
