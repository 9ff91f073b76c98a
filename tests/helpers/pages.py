"""What the tests of the dictionary and of the report both do with a page."""

import random
import unicodedata
from functools import cache
from pathlib import Path

PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 900}
LOOKS = [(PHONE, "light"), (PHONE, "dark"), (DESKTOP, "light"), (DESKTOP, "dark")]
MARKUP = "</script><script>document.title='x'</script> <!-- <img src=x> &amp; {{ 7 * 7 }}"
_TYPED = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss", "ة": "ه", "أ": "ا", "ى": "ي", "'": "’"})


def random_queries(workspace, count, seed):
    """Words as people type them, patterns, unseen words, and sentences of both languages."""
    rng, entries = random.Random(seed), [*workspace.entries(), *workspace.same_entries()]
    sentences = [text for pair in workspace.aligned_pairs().values() for text in (pair.dialect, pair.standard)]
    words = sorted({word for e in entries for word in (e.dialect, e.standard, e.lemma, e.headword)})
    letters, odd = sorted(set("".join(words))), [word for word in words if word != word.translate(_TYPED)] or words

    def spliced(new, length):
        at = rng.randrange(len(word := rng.choice(words)))
        return word[:at] + new + word[at + length :]

    makers = [
        lambda: rng.choice([str, str.upper, str.lower])(rng.choice(words)),
        lambda: rng.choice(odd).translate(_TYPED),
        lambda: " " + unicodedata.normalize("NFD", rng.choice(odd)) + "\u200b",
        lambda: spliced(rng.choice(letters), 0),
        lambda: spliced(rng.choice(letters), 1),
        lambda: spliced("".join(rng.choices(letters, k=2)), 2),
        lambda: spliced("", 1),
        lambda: spliced(rng.choice(["*", "?", "*?", "[", ".", "\u064e"]), rng.randrange(4)),
        lambda: " ".join(rng.choices(words, k=2)) + rng.choice(["", "?"]),
        lambda: rng.choice(["{}?", "„{}“", "{},", "({})!", "{} ?", "'{}'", "{}؟", "{} 3"]).format(rng.choice(words)),
        lambda: rng.choice(words)[rng.randrange(2) : rng.randint(2, 5)],
        lambda: "".join(rng.choices(letters, k=rng.randint(1, 9))),
        lambda: "".join(rng.choice(words) + rng.choice("   ,-'’?") for _ in range(rng.randint(2, 5))),
        lambda: " ".join(rng.choice([w, w, w, w.upper(), spliced("", 1)]) for w in rng.choice(sentences).split()[:12]),
    ]
    return [rng.choice(makers)() for _ in range(count)]


def uri(path):
    return Path(path).resolve().as_uri()


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def drawn(page):
    """Once the dictionary has drawn the address that it now has."""
    page.evaluate("new Promise((done) => setTimeout(done))")
    page.wait_for_selector("main:not([aria-busy]) > div", state="attached")
    return page


@cache
def _axe():
    from axe_playwright_python.sync_playwright import Axe

    return Axe()


def faults(page, size, scheme):
    """What axe-core finds under all its rules, and whether the page is wider than the window."""
    page.set_viewport_size(size)
    page.emulate_media(color_scheme=scheme)
    found = _axe().run(page, options={"resultTypes": ["violations"], "rules": {"target-size": {"enabled": True}}})
    named = [(rule["id"], rule["nodes"][0]["html"][:150]) for rule in found.response["violations"]]
    return named + ["scrolls sideways"] * page.evaluate("document.documentElement.scrollWidth > innerWidth")
