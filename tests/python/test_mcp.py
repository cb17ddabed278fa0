"""Drives `edgarmill mcp` with the official client."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from pathlib import Path

from mcp import Client, StdioServerParameters
from support import EDGARMILL, ROOT, edgarmill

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
        assert len(tools) == 6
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
        assert re.findall(r"Harbor number .*", "".join(pages)) == paragraphs
        assert "no page 99" in await call(client, "read_node_content", fails=True, page=99, **node)
        await call(client, "get_filing_toc", fails=True, filing="../closed.htm")

    converse(["--files", str(tmp_path / "open")], talk)
