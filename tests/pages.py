"""What the tests of the dictionary and of the report both do with a page."""

from functools import cache
from pathlib import Path

PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 900}
LOOKS = [(PHONE, "light"), (PHONE, "dark"), (DESKTOP, "light"), (DESKTOP, "dark")]
MARKUP = "</script><script>document.title='x'</script> <!-- <img src=x> &amp; {{ 7 * 7 }}"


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
