"""The docs' examples run and say what they show. scripts/refresh_docs.py gives the notation."""

import re
import shutil

import pytest

from scripts.refresh_docs import BLOCK, pages, run_page

every_page = pytest.mark.parametrize("page", pages(), ids=lambda page: page.name)


def prose(page):
    return BLOCK.sub("", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        path, _, anchor = link.partition("#")
        target = page.parent / (path or page.name)
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield link


@every_page
def test_the_examples_show_their_real_output(page):
    if "```js\n" in page.read_text("utf-8") and not shutil.which("node"):
        pytest.skip("Its bot needs node.")
    refreshed = run_page(page, in_full=False)
    assert page.read_text("utf-8") == refreshed.text, "Run python scripts/refresh_docs.py"


@every_page
def test_the_links_lead_somewhere(page):
    assert list(broken_links(page)) == []


def test_broken_links_are_found(tmp_path):
    page = tmp_path / "a.md"
    page.write_text("# The `x`, too\n[1](#the-x-too) [2](a.md#y) [3](b.md) [4](https://a.example)")
    assert list(broken_links(page)) == ["a.md#y", "b.md"]
