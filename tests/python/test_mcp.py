"""Drives `edgarmill mcp` with the official client."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from pathlib import Path

from mcp import Client, StdioServerParameters
from support import EDGARMILL, ROOT, annual_report, edgarmill

SAMPLE = ROOT / "fixtures/sample"


def converse(arguments: list[str], talk: Callable[[Client], Awaitable[None]]) -> None:
    async def session() -> None:
        server = StdioServerParameters(command=EDGARMILL, args=["mcp", *arguments])
        async with Client(server, read_timeout_seconds=60) as client:
            await talk(client)

    asyncio.run(session())


async def call(client: Client, tool: str, *, fails: bool = False, **arguments: object) -> str:
    result = await client.call_tool(tool, arguments)
    text = "".join(block.text for block in result.content if block.type == "text")
    assert bool(result.is_error) == fails, text
    return text


def test_from_a_list_of_filings_to_a_cited_node(tmp_path: Path) -> None:
    edgarmill("run", SAMPLE, "--out", tmp_path)

    async def talk(client: Client) -> None:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert len(tools) == 11
        assert all(tool.description for tool in tools.values())
        assert set(tools["read_node_content"].input_schema["required"]) == {"filing", "node_id"}

        listing = await call(client, "list_filings", company="HBLT", form="10-K")
        latest = re.findall(r"\d{10}-\d\d-\d{6}", listing)[0]
        outline = await call(client, "get_filing_toc", filing=latest)
        [node] = re.findall(r"([\d.]+) +Our Segments", outline)
        passage = await call(client, "read_node_content", filing=latest, node_id=node)
        assert "We report two segments." in passage
        assert "/9900001/000990000125000007/hblt-20241231.htm#:~:text=We%20report" in passage

        assert "76,355" in await call(client, "get_statement", filing="HBLT", statement="income")
        assert "53,940,000" in await call(client, "get_financials", filing="HBLT", year=1997)
        assert "~~eighteen~~ **nine**" in await call(client, "diff_filings", filing="HBLT", item="1A")

        assert "HBLT" in await call(client, "get_filing_toc", fails=True, filing="HLBT")
        assert "cash_flow" in await call(client, "get_statement", fails=True, filing="HBLT", statement="cash")
        await call(client, "get_filing_toc", fails=True, filing=str(SAMPLE / f"{latest}.txt"))

    converse(["--dataset", str(tmp_path)], talk)


def test_long_answers_are_paged_and_paths_stay_in_their_folder(tmp_path: Path) -> None:
    paragraphs = [f"Harbor number {number} keeps a gauge that is read every six minutes." for number in range(900)]
    report = "<html><body><p>Annual report pursuant to Section 13</p><p>FORM 10-K</p><p>"
    report += "</p><p>".join(paragraphs) + "</p></body></html>"
    (tmp_path / "open").mkdir()
    (tmp_path / "open/report.htm").write_text(report)
    (tmp_path / "closed.htm").write_text(report)

    async def talk(client: Client) -> None:
        node = {"filing": "report.htm", "node_id": "1:"}
        pages = [await call(client, "read_node_content", **node)]
        while f"page={len(pages) + 1}" in pages[-1]:
            pages.append(await call(client, "read_node_content", page=len(pages) + 1, **node))
        assert len(pages) > 2
        assert all("Source:" in page for page in pages)
        for page in pages:
            first = re.findall(r"Harbor number (\d+)", page)[0]
            links = re.findall(r"#:~:text=(\S*)", page)
            assert page is pages[0] or all(f"number%20{first}%20" in link for link in links[:2])
            assert len(links) == 1 + len(re.findall(r"^\[Node \S+\]$", page, re.MULTILINE))
        assert re.findall(r"Harbor number .*", "".join(pages)) == paragraphs
        assert "no page 99" in await call(client, "read_node_content", fails=True, page=99, **node)
        await call(client, "get_filing_toc", fails=True, filing="../closed.htm")

    converse(["--files", str(tmp_path / "open")], talk)


def test_from_a_search_to_cited_blocks_figures_and_changes(tmp_path: Path) -> None:
    edgarmill("run", SAMPLE, "--out", tmp_path)

    async def talk(client: Client) -> None:
        found = await call(client, "search_filings", query="tariff", company="HBLT", since="2025-01-01", limit=1)
        [node] = re.findall(r"Node ([\d.]+)", found)
        assert "tariffs" in await call(client, "read_node_content", filing="HBLT", node_id=node)
        assert "Shown: 0" in await call(client, "search_filings", query="tariff", filing="0009900001-98-000004")

        outline = await call(client, "get_filing_toc", filing="HBLT", node_id="1.1", leaves=True)
        assert "Our Segments" in outline
        assert "Risk Factors" not in outline
        leaves = re.findall(r"([\d.]+) +\((?:text|table)\)", outline)
        item = await call(client, "get_item", filing="HBLT", item="business")
        assert len(leaves) > 1
        assert re.findall(r"^\[Node ([\d.]+)\]$", item, re.MULTILINE) == leaves
        assert re.findall(r"^\[Node ([\d.]+)\] bytes \S+ <https", item, re.MULTILINE) == leaves

        history = await call(client, "get_metric_history", company="HBLT", metrics=["net_income"], limit=2)
        assert re.findall(r"net_income .* to (\d{4})", history) == ["2024", "2023"]
        assert re.search(r"\[1\] +\| +76,355,000", history)
        assert re.search(r"\[1\] Source: .*0009900001-25-000007.*\n<https.*#:~:text=", history)
        assert "revenue" in await call(client, "get_metric_history", fails=True, company="HBLT", metrics=["sales"])

        changes = await call(client, "diff_sentences", filing="HBLT", item="risk_factors")
        new, removed = changes.split("## Removed")
        assert "New tariffs could raise our costs." in new
        assert "eighteen" in removed
        assert new.index("tariffs") < new.index("nine")

        assert changes == await call(client, "diff_sentences", filing="HBLT", item="risk_factors", year_before=True)

        listing = await call(client, "list_filings", company="HBLT", limit=2)
        assert len(re.findall(r"\d{10}-\d\d-\d{6}", listing)) == 2
        assert "first 2 of 6" in listing
        for tool in (await client.list_tools()).tools:
            arguments = dict.fromkeys(tool.input_schema.get("required", []), "HBLT")
            assert "no argument `yeer`" in await call(client, tool.name, fails=True, yeer=2023, **arguments)

    converse(["--dataset", str(tmp_path)], talk)


def test_segments_and_the_text_that_an_item_points_to(tmp_path: Path) -> None:
    def context(name: str, *members: tuple[str, str]) -> str:
        segment = "".join(f'<xbrldi:explicitMember dimension="{a}">{m}</xbrldi:explicitMember>' for a, m in members)
        return (
            f'<xbrli:context id="{name}"><xbrli:entity><xbrli:identifier scheme="http://www.sec.gov/CIK">9900099'
            f"</xbrli:identifier><xbrli:segment>{segment}</xbrli:segment></xbrli:entity><xbrli:period><xbrli:startDate>"
            "2023-01-01</xbrli:startDate><xbrli:endDate>2023-12-31</xbrli:endDate></xbrli:period></xbrli:context>"
        )

    def revenue(name: str, value: int) -> str:
        return f'<ix:nonFraction name="us-gaap:Revenues" contextRef="{name}" unitRef="usd">{value}</ix:nonFraction>'

    buoys = ("us-gaap:StatementBusinessSegmentsAxis", "t:BuoysMember")
    canada = ("srt:StatementGeographicalAxis", "country:CA")
    report = (
        '<html xmlns:ix="http://www.xbrl.org/2013/inlineXBRL"><body><div style="display:none"><ix:header><ix:resources>'
        f"{context('a', buoys)}{context('b', canada)}{context('c', buoys, canada)}"
        '<xbrli:unit id="usd"><xbrli:measure>iso4217:USD</xbrli:measure></xbrli:unit></ix:resources></ix:header></div>'
        f"<p><b>PART I</b></p><p><b>Item 1. Business</b></p><p>Buoys brought in {revenue('a', 711)} and Canada "
        f"{revenue('b', 522)}, of which buoys were {revenue('c', 333)}.</p>"
        "<p><b>PART II</b></p><p><b>Item 7. Management's Discussion and Analysis</b></p>"
        "<p>This information is incorporated by reference to the Annual Report, filed as Exhibit 13.</p></body></html>"
    )
    sentence = "Sales rose by half, because two ports replaced all of their buoys after the storms of last winter."
    exhibit = f"<html><body><p><b>Management's Discussion and Analysis</b></p><p>{sentence}</p></body></html>"
    (tmp_path / "a.txt").write_text(annual_report("0009900099-24-000001", {"10-K": report, "EX-13": exhibit}))

    async def talk(client: Client) -> None:
        segments = await call(client, "get_segments", filing="a.txt")
        rows = re.findall(r"Revenues +\| (\w+) +\| (\w+) .*\[1\] +\| +(\d+)", segments)
        assert rows == [("business", "Buoys", "711"), ("region", "CA", "522")]
        assert "d1.htm#:~:text=Buoys" in segments
        item = await call(client, "get_item", filing="a.txt", item="mda")
        assert sentence in item
        assert re.search(r"\[Node 2:[\d.]+\] bytes .*d2.htm#:~:text=Sales", item)

    converse(["--files", str(tmp_path)], talk)
