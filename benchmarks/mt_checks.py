"""How often `evaluate`'s checks of output are right, on people's translations. No model is needed."""

import warnings
from collections import Counter
from statistics import fmean

import dialex
from common import DATA, bitext
from dialex.formats.datasets.segments import Segment
from dialex.mt.scoring.dialect_share import DialectTest
from dialex.mt.systems.replies import Answer, checked
from dialex.mt.systems.requests import Request

SENTENCES = 300
ENGLISH = (DATA / "mt-ted/ted.ref.detok.eng").read_text(encoding="utf-8").splitlines()[:SENTENCES]


def faults(pairs: list[tuple[str, str]], request: Request) -> Counter[str]:
    """Of each pair's second text, as the reply to its first."""
    replies = (checked(request._replace(text=source), Answer(reply).stored(), False) for source, reply in pairs)
    return Counter(fault for reply in replies for fault in reply.faults or ())


def pair_of_languages(name: str) -> None:
    pairs, (dialect, standard) = bitext(name)
    pairs = pairs[:SENTENCES]
    out = Request("", "dialect", "", dialect, standard, standard)
    into = Request("", "standard", "", dialect, standard, dialect, into_dialect=True)
    print(name, len(pairs), "false alarms:", dict(faults(pairs, out)), dict(faults([p[::-1] for p in pairs], into)))
    in_english = [(source, reply) for (source, _), reply in zip(pairs, ENGLISH, strict=False)]
    untranslated = faults([(source, source) for source, _ in pairs], out._replace(target="en"))
    found = (faults(in_english, out), faults(in_english, into), untranslated)
    print("  wrong language found (English for standard, for dialect; dialect for English):", end=" ")
    print([counts["wrong_language"] for counts in found])
    is_dialect = DialectTest([Segment(*pair) for pair in pairs])
    # Standard text that the test has not seen either, with a word added so that it is no mere copy.
    texts = [(d, f"{s} {s.split()[0]}", english) for (d, s), english in zip(pairs, ENGLISH, strict=False)]
    shares = [fmean(is_dialect(s, own[n]) for (_, s), own in zip(pairs, texts, strict=True)) for n in range(3)]
    print("  pass as dialect (dialect, standard, English):", [round(share, 3) for share in shares], flush=True)


def spoken_style() -> None:
    """xSID's short commands, which are full of English names. Munich's translator stands for a system."""
    paths = {name: DATA / f"xsid/{name}.txt" for name in ("de", "de-ba", "de-muc", "en")}
    dialect, english = (paths[name].read_text(encoding="utf-8").splitlines() for name in ("de-ba", "en"))
    request = Request("", "dialect", "", "bar", "de", "en")
    for name, replies in {"gold": english, "untranslated": dialect}.items():
        print("xSID", name, len(replies), dict(faults(list(zip(dialect, replies, strict=True)), request)))
    sides = {"standard": paths["de"], "source_lang": "de", "to": "bar", "dialect": "bar"}
    found = dialex.evaluate(paths["de-ba"], hypotheses=[paths["de-muc"], paths["de"]], alone=True, **sides)
    print(found.results[["system", "metric", "score", "dialect_share", "reference_dialect_share"]])


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for path in sorted((DATA / "related/translations").glob("*.tsv")):
        pair_of_languages(path.stem)
    spoken_style()
