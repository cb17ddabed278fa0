"""The audit's report in a real browser, and its tables in DuckDB."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

import duckdb
import pytest
from playwright.sync_api import Browser, Page, expect, sync_playwright

FILING = (Path(__file__).parent.parent / "data" / "with-answer-keys.txt").read_text()
HOSTILE = "</script><script>document.title='x'</script><img src=x>"
MANY = 50_000


def filing(cik: int, name: str, wrong: tuple[str, ...] = ()) -> str:
    text = FILING.replace("0009900050", f"{cik:010}").replace("KESTREL KITES INC", name)
    for value in wrong:
        text = text.replace(f">{value}<", f">{value}1<")
    return text


def audit(folder: Path, filings: list[str]) -> Path:
    (folder / "filings.txt").write_text("".join(filings))
    subprocess.run([os.environ["EDGARMILL"], "audit", folder / "filings.txt", "--out", folder / "audit"], check=True)
    return folder / "audit"


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


@pytest.fixture(scope="module")
def audited(tmp_path_factory: pytest.TempPathFactory) -> Path:
    hostile = filing(3, HOSTILE).replace("TYPE:\t10-Q", "TYPE:\t<img src=x>")
    hostile = hostile.replace(">1110000<", ">1<").replace("<td>Cash</td>", "<td>&lt;img src=x&gt;</td>")
    hostile = hostile.replace('scale="3">1,250', 'scale="0">1,250')
    filings = [filing(1, "ALDER CO"), filing(2, "BIRCH CO", ("1110000",)), hostile]
    return audit(tmp_path_factory.mktemp("few"), filings)


@pytest.fixture
def page(browser: Browser, audited: Path) -> Iterator[Page]:
    page = browser.new_page(offline=True)
    requests: list[str] = []
    errors: list[Exception] = []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.goto((audited / "report.html").as_uri())
    yield page
    assert (len(requests), errors) == (1, [])
    page.close()


def names(page: Page) -> list[str]:
    return page.locator(".filer button").all_text_contents()


def test_the_worst_comes_first_and_columns_sort(page: Page) -> None:
    assert names(page) == [HOSTILE, "BIRCH CO", "ALDER CO"]
    page.get_by_role("button", name="CIK").click()
    assert names(page) == ["ALDER CO", "BIRCH CO", HOSTILE]
    page.get_by_role("button", name="CIK").click()
    assert names(page) == [HOSTILE, "BIRCH CO", "ALDER CO"]


def test_search_finds_names_and_ciks(page: Page) -> None:
    for query, found in [("birch", ["BIRCH CO"]), ("0000000001", ["ALDER CO"]), ("oak", [])]:
        page.get_by_role("searchbox").fill(query)
        assert names(page) == found


def test_a_filer_opens_onto_its_mismatches_and_edgar(page: Page) -> None:
    page.get_by_role("button", name="BIRCH CO").click()
    expect(page.locator(".details")).to_contain_text("11100001")
    link = page.get_by_role("link", name="0000000002-25-000001").first
    index = "https://www.sec.gov/Archives/edgar/data/2/000000000225000001/0000000002-25-000001-index.htm"
    assert link.get_attribute("href") == index
    page.get_by_role("button", name="BIRCH CO").click()
    expect(page.locator(".details")).to_have_count(0)


def test_a_filings_text_stays_text(page: Page) -> None:
    page.locator(".filer").first.click()
    expect(page.locator(".details")).to_contain_text("<img src=x>")
    expect(page.locator("svg text", has_text="<img src=x>")).to_have_count(2)
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)
    assert page.title().startswith("Extraction accuracy")


def test_a_measure_with_no_key_shows_no_rate(page: Page) -> None:
    expect(page.locator("#measures tr", has_text="items_8k")).to_contain_text("Not measured")


def test_a_phone_needs_no_sideways_scrolling(page: Page) -> None:
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_every_miss_has_its_row(audited: Path) -> None:
    counted = f"select sum(total - correct) from '{audited}/accuracy/**/*.parquet' where measure like 'facts%'"
    listed = f"select count(*) from '{audited}/mismatches/**/*.parquet' where measure like 'facts%' and year = 2025"
    assert duckdb.sql(counted).fetchall() == duckdb.sql(listed).fetchall() == [(6,)]


def test_many_filers_are_shown_a_page_at_a_time(browser: Browser, tmp_path: Path) -> None:
    header = FILING[: FILING.index("<DOCUMENT>")]
    bare = header + "<DOCUMENT>\n<TYPE>10-Q\n<SEQUENCE>1\n<TEXT>\nNo Items.\n</TEXT>\n</DOCUMENT>\n</SEC-DOCUMENT>\n"
    filings = [bare.replace("0009900050", f"{cik:010}").replace("KITES", f"N{cik}X") for cik in range(1, MANY + 1)]
    page = browser.new_page(offline=True)
    page.goto((audit(tmp_path, filings) / "report.html").as_uri())
    page.get_by_role("button", name="Next").click()
    expect(page.locator("#position")).to_have_text("21–40 of 50,000")
    assert len(names(page)) == 20
    page.get_by_role("searchbox").fill("n49999x")
    assert names(page) == ["KESTREL N49999X INC"]
