"""Links lead somewhere, and what the manual puts in bold is a name on the screen."""

import re

import pytest

from gui.manual.pages import Page, pages
from tests.docs.sources import MANUAL, PAGES, ROOT, bold_names, plainly, source_texts


@pytest.mark.parametrize("name", PAGES)
def test_every_link_anchor_and_picture_resolves(name):
    for link in re.findall(r'(?:href|src)="(?!https?:)([^"]*)"', Page(ROOT / name).html):
        target, _, anchor = link.partition("#")
        path = ((ROOT / name).parent / target if target else ROOT / name).resolve()
        assert path.is_file(), link
        assert not anchor or anchor in [section.anchor for section in Page(path).sections], link
        assert name not in MANUAL or path.is_relative_to(ROOT / "docs"), "it must open offline"


def test_the_readme_leads_to_every_page_and_every_picture_is_shown():
    assert [name for name in pages() if f"(docs/{name})" not in PAGES["README.md"]] == []
    shown = {ROOT / "docs" / picture for page in pages().values() for picture in page.pictures}
    assert set(ROOT.glob("docs/**/*.png")) == shown


def test_every_name_in_bold_is_a_text_of_the_program():
    texts = set(map(plainly, source_texts("core") | source_texts("gui")))
    assert [(page, x) for page, path in bold_names() for x in path if x not in texts] == []
