"""Follows citations, and the anchors of the HTML reader, in headless Chromium."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path

import pytest
from playwright.sync_api import Page, sync_playwright
from support import ROOT, edgarmill

SAMPLE = ROOT / "fixtures/sample"
HEIGHT = 200

# A browser puts the match in the middle of the window. The markers and margins are added before it looks.
ROOM = b"<style>body { margin: 400px 8px }</style>"
MARKED_HTML = "['from', 'to'].map(id => document.getElementById(id).getBoundingClientRect().top)"
MARKED_TEXT = """offsets => offsets.map(offset => {
    const range = new Range(), text = document.querySelector('pre');
    text.normalize();
    range.setStart(text.firstChild, offset);
    range.setEnd(text.firstChild, offset + 1);
    return range.getBoundingClientRect().top;
})"""
LINE = 20


@pytest.fixture(scope="module")
def page() -> Iterator[Page]:
    offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=offline)
        yield browser.new_page(viewport={"width": 1000, "height": HEIGHT})
        browser.close()


def landing(page: Page, submission: Path, node: str, folder: Path) -> tuple[float, float]:
    """Follows a node's citation into a copy of its document. Returns where the node starts and ends in the window."""
    citation = json.loads(edgarmill("read", submission, node, "--format", "json").stdout)["citation"]
    stored, start, end = submission.read_bytes(), citation["byte_start"], citation["byte_end"]
    if citation["file_name"] is None:
        copy = shutil.copyfile(submission, folder / "submission.txt")
    else:
        before = stored[:start].rpartition(b"<TEXT>")[2].replace(b"<XBRL>", b"")
        after = stored[end:].partition(b"</TEXT>")[0]
        copy = folder / "document.htm"
        copy.write_bytes(ROOM + before + b"<a id=from></a>" + stored[start:end] + b"<a id=to></a>" + after)
    page.goto("about:blank")
    page.goto(copy.as_uri() + citation["fragment"])
    page.wait_for_function("scrollY > 0", timeout=10_000)
    top, bottom = page.evaluate(MARKED_HTML) if citation["file_name"] else page.evaluate(MARKED_TEXT, [start, end - 1])
    return top, bottom + LINE


@pytest.mark.parametrize(
    ("file", "title"),
    [
        ("0009900001-25-000007.txt", "Our Segments"),
        ("0009900001-25-000007.txt", "Item 9B. Other Information"),  # "None.", as several Items before it say.
        ("0009900001-25-000007.txt", "Item 12."),  # The same sentence as Items 10 and 11.
        ("0009900001-06-000011.txt", "Item 7A."),  # Lines wrapped in the source.
        ("0009900001-98-000004.txt", "ITEM 9."),  # Typed, and served only within its submission.
        ("0009900001-98-000004.txt", "RESULTS OF OPERATIONS"),
        ("0009900001-25-000007.txt", "(table) 2024 2023 Current assets"),
        ("0009900002-25-000003.nc", "Outlook"),
    ],
)
def test_a_citation_lands_on_its_passage(page: Page, tmp_path: Path, file: str, title: str) -> None:
    outline = json.loads(edgarmill("toc", SAMPLE / file, "--depth", "9", "--leaves", "--format", "json").stdout)
    nodes = [node for document in outline["documents"] for node in document["nodes"]]
    node = next(node["node_id"] for node in nodes if node["title"].startswith(title))
    top, bottom = landing(page, SAMPLE / file, node, tmp_path)
    assert top <= HEIGHT / 2 <= bottom


def test_the_html_reader_s_outline_leads_to_its_nodes(page: Page, tmp_path: Path) -> None:
    reader = tmp_path / "reader.html"
    reader.write_text(edgarmill("get", SAMPLE / "0009900001-25-000007.txt", "--format", "html").stdout)
    page.goto(reader.as_uri())
    page.get_by_role("navigation").get_by_text("Our Segments").click()
    assert page.url.endswith("#1.1.2")
    assert "Our Segments" in page.locator(":target").inner_text()
    assert page.evaluate("[...document.links].every(link => document.getElementById(link.hash.slice(1)))")
