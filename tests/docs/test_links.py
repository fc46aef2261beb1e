"""Links, pictures and the way to each page."""

import re

import pytest

from pages import FENCE, PAGES, ROOT, name_of


def links(page):
    """The file and the anchor of each link within the repository."""
    targets = re.findall(r"\]\((?!https?:)([^)\s#]*)#?([^)\s]*)\)", FENCE.sub("", page.read_text()))
    return [((page.parent / file).resolve() if file else page, anchor) for file, anchor in targets]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_no_link_is_dead(page):
    dead = [
        f"{file}#{anchor}"
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert not dead


def test_the_readme_leads_to_every_page():
    assert set(PAGES) - {file for file, _ in links(ROOT / "README.md")} == {ROOT / "README.md"}


def test_every_picture_is_shown():
    pictures = {file for file in (ROOT / "docs/images").iterdir() if file.suffix in (".png", ".jpg")}
    assert pictures <= {file for page in PAGES for file, _ in links(page)}
