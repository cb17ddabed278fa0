"""Follows citations, and the anchors of the HTML reader, in headless Chromium."""

import contextlib
import html
import json
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

import duckdb
import pytest
from playwright.sync_api import Page, TimeoutError, sync_playwright
from support import ROOT, edgarmill

SAMPLE = ROOT / "fixtures/sample"
HEIGHT = 200
LINE = 20
LINKS = 100

# A browser puts the match in the middle of the window. The margins and markers are added before it looks.
ROOM = b"<style>body { margin: 400px 8px }</style>"
MARKED_HTML = """() => {
    const range = new Range(), comments = document.createNodeIterator(document, NodeFilter.SHOW_COMMENT);
    for (let node; node = comments.nextNode();) {
        if (node.data === 'from') range.setStartAfter(node);
        if (node.data === 'to') range.setEndBefore(node);
    }
    const box = range.getBoundingClientRect();
    return [box.top, box.bottom];
}"""
MARKED_TEXT = """offsets => offsets.map(offset => {
    const range = new Range(), texts = document.createNodeIterator(document.querySelector('pre'), NodeFilter.SHOW_TEXT);
    let text;
    while ((text = texts.nextNode()).length <= offset) offset -= text.length;
    range.setStart(text, offset);
    range.setEnd(text, offset + 1);
    return range.getBoundingClientRect().top;
})"""


@pytest.fixture(scope="module")
def page() -> Iterator[Page]:
    offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=offline)
        yield browser.new_page(viewport={"width": 1000, "height": HEIGHT})
        browser.close()


def as_shown(text: bytes) -> str:
    return text.decode("latin-1").replace("\r\n", "\n")


def lands(page: Page, submission: Path, citation: dict, folder: Path) -> bool:
    """Follows a citation into a copy of what it links to. Says whether its passage is in the middle of the window."""
    stored, start, end = submission.read_bytes(), citation["byte_start"], citation["byte_end"]
    name = citation["file_name"] or ""
    is_alone = f"/{name}#" in (citation["url"] or f"/{name}#")
    first = stored.rfind(b"<TEXT>", 0, start) + len(b"<TEXT>") if is_alone else 0
    last = stored.find(b"</TEXT>", end) if is_alone else len(stored)
    before, passage, after = stored[first:start], stored[start:end], stored[end:last]
    is_html = is_alone and name.lower().endswith((".htm", ".html"))
    copy = folder / "document.htm"
    if is_html:
        copy.write_bytes(ROOM + before.replace(b"<XBRL>", b"") + b"<!--from-->" + passage + b"<!--to-->" + after)
    else:
        text = html.escape(as_shown(before + passage + after))
        copy.write_bytes(ROOM + f"<meta charset=utf-8><pre style='white-space: pre-wrap'>\n{text}</pre>".encode())
    if not citation["fragment"]:
        return False
    page.goto("about:blank")
    page.goto(copy.as_uri() + citation["fragment"])
    with contextlib.suppress(TimeoutError):
        page.wait_for_function("scrollY > 0", timeout=10_000)
    offsets = [len(as_shown(before)), len(as_shown(before + passage)) - 1]
    top, bottom = page.evaluate(MARKED_HTML) if is_html else page.evaluate(MARKED_TEXT, offsets)
    return top - LINE <= HEIGHT / 2 <= bottom + LINE


def cite(*arguments) -> dict:
    return json.loads(edgarmill("read", *arguments, "--format", "json").stdout)["citation"]


@pytest.mark.parametrize(
    ("file", "title"),
    [
        ("0009900001-25-000007.txt", "Our Segments"),
        ("0009900001-25-000007.txt", "Cover"),  # A title that the page does not print.
        ("0009900001-25-000007.txt", "Item 9B. Other Information"),  # "None.", as several Items before it say.
        ("0009900001-25-000007.txt", "Item 12."),  # The same sentence as Items 10 and 11.
        ("0009900001-06-000011.txt", "Item 7A."),  # Lines wrapped in the source.
        ("0009900001-98-000004.txt", "ITEM 9."),  # Typed, and served only within its submission.
        ("0009900001-98-000004.txt", "RESULTS OF OPERATIONS"),
        ("0009900001-25-000007.txt", "(table) Current assets"),
        ("0009900002-25-000003.nc", "Outlook"),
    ],
)
def test_a_citation_lands_on_its_passage(page: Page, tmp_path: Path, file: str, title: str) -> None:
    outline = json.loads(edgarmill("toc", SAMPLE / file, "--depth", "9", "--leaves", "--format", "json").stdout)
    nodes = [node for document in outline["documents"] for node in document["nodes"]]
    node = next(node["node_id"] for node in nodes if node["title"].startswith(title))
    assert lands(page, SAMPLE / file, cite(SAMPLE / file, node), tmp_path)


def missed_links(page: Page, submissions: Path, dataset: Path, seed: int, folder: Path) -> list[tuple]:
    """Follows one node, of any kind, from each of some filings that the seed picks."""
    picked = duckdb.sql(
        f"""select accession, arg_min(document || ':' || node_id, md5('{seed}' || document || ':' || node_id))
            from '{dataset}/sections/**/*.parquet' group by accession order by md5('{seed}' || accession)"""
    ).fetchall()
    files = {path.stem: path for path in submissions.iterdir()}
    nodes = [(accession, node) for accession, node in picked if accession in files][:LINKS]
    assert len(nodes) == LINKS
    cited = [(accession, node, cite(accession, node, "--dataset", dataset)) for accession, node in nodes]
    return [(name, node, it["fragment"]) for name, node, it in cited if not lands(page, files[name], it, folder)]


@pytest.mark.skipif("EDGARMILL_CORPUS" not in os.environ, reason="needs the corpus")
def test_the_links_of_real_filings_land(page: Page, tmp_path: Path) -> None:
    submissions, dataset = Path(os.environ["EDGARMILL_CORPUS"]) / "submissions", tmp_path / "data"
    edgarmill("run", submissions, "--out", dataset, "--tables", "filings,documents,sections,items")
    misses = missed_links(page, submissions, dataset, 2, tmp_path)
    # Three miss today, and a slow page can cost one more. The goal is one in a hundred.
    assert len(misses) <= 4, misses


def test_the_html_reader_s_outline_leads_to_its_nodes(page: Page, tmp_path: Path) -> None:
    reader = tmp_path / "reader.html"
    reader.write_text(edgarmill("get", SAMPLE / "0009900001-25-000007.txt", "--format", "html").stdout)
    page.goto(reader.as_uri())
    page.get_by_role("navigation").get_by_text("Our Segments").click()
    assert page.url.endswith("#1.1.2")
    assert "Our Segments" in page.locator(":target").inner_text()
    assert page.evaluate("[...document.links].every(link => document.getElementById(link.hash.slice(1)))")
