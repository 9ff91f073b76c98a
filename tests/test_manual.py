"""The links of the manual lead somewhere, and its first example is true."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from conftest import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("data/*.md"), *ROOT.glob("benchmarks/*/*.md")])


def prose(page: Path) -> str:
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text("utf-8"))


def anchors(page: Path) -> list[str]:
    """As GitHub makes them."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return [re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_each_link_leads_to_one_place(page):
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page)):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchors(target).count(anchor) != 1):
            broken.append(link)
    assert broken == []


@pytest.mark.slow
def test_the_readmes_first_commands_print_what_it_shows(cli):
    commands, shown = re.findall(r"(?ms)^```\n(.*?)^```", (ROOT / "README.md").read_text("utf-8"))[:2]
    shutil.copytree(ROOT / "data", "data")
    printed = [cli(*shlex.split(line, comments=True)[1:]).stdout for line in commands.splitlines()[1:]]
    assert shown.removesuffix("...\n") in printed[-1]
    assert Path("site/index.html").exists()
