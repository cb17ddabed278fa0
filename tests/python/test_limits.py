"""Input made to exhaust a parser, under a cap on memory and CPU: it is reported, and its neighbours come out whole."""

import gzip
import io
import os
import re
import resource
import subprocess
import tarfile
from collections.abc import Callable
from pathlib import Path

import duckdb
import pytest

SAMPLE = Path(__file__).parents[2] / "fixtures/sample"
NEIGHBOUR = SAMPLE / "0009900001-24-000006.txt"
TABLES = ("facts", "cells", "sections", "items", "financials")
BAD = "0009900009-25-000001"
MEMORY = 6 << 30
CPU_SECONDS = 60


def run(source: Path, out: Path) -> int:
    def cap() -> None:
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))

    command = [os.environ["EDGARMILL"], "run", source, "--out", out, "--threads", "2"]
    return subprocess.run(command, preexec_fn=cap, cwd=source, capture_output=True, check=False).returncode


def rows(out: Path, table: str, columns: str = "*", where: str = "true") -> list[tuple]:
    query = f"select {columns} from read_parquet(?) where {where} order by all"
    return duckdb.execute(query, [f"{out}/{table}/**/*.parquet"]).fetchall()


def neighbour_rows(out: Path) -> list[list[tuple]]:
    return [rows(out, table, where=f"accession = '{NEIGHBOUR.stem}'") for table in TABLES]


@pytest.fixture(scope="module")
def alone(tmp_path_factory: pytest.TempPathFactory) -> list[list[tuple]]:
    folder, out = tmp_path_factory.mktemp("in"), tmp_path_factory.mktemp("out")
    (folder / NEIGHBOUR.name).write_bytes(NEIGHBOUR.read_bytes())
    assert run(folder, out) == 0
    assert all(neighbour_rows(out))
    return neighbour_rows(out)


def filing(type: str, text: str) -> bytes:
    return (
        f"<SUBMISSION>\n<ACCESSION-NUMBER>{BAD}\n<TYPE>6-K\n<FILING-DATE>20250102\n"
        f"<DOCUMENT>\n<TYPE>{type}\n<SEQUENCE>1\n<TEXT>\n{text}\n</TEXT>\n</DOCUMENT>\n</SUBMISSION>\n"
    ).encode()


def inline_report(edit: Callable[[str], str]) -> bytes:
    report = NEIGHBOUR.read_text().replace(NEIGHBOUR.stem, BAD)
    assert edit(report) != report
    return edit(report).encode()


def continuation_cycle(report: str) -> str:
    context = re.search(r'contextRef="([^"]+)"', report)[1]
    cycle = (
        f'<ix:nonNumeric name="dei:Security12bTitle" contextRef="{context}" continuedAt="a">x</ix:nonNumeric>'
        '<ix:continuation id="a" continuedAt="b">y</ix:continuation>'
        '<ix:continuation id="b" continuedAt="a">z</ix:continuation>'
    )
    return report.replace("</body>", cycle + "</body>", 1)


def linkbase_cycle(report: str) -> str:
    def both_ways(arc: re.Match) -> str:
        return arc[0] + arc[0].replace("xlink:from", "\0").replace("xlink:to", "xlink:from").replace("\0", "xlink:to")

    return re.sub(r"<(link:)?presentationArc[^>]*/>", both_ways, report)


def instance(doctype: str, value: str) -> bytes:
    return filing(
        "EX-101.INS",
        f'<XBRL>\n<?xml version="1.0"?>\n<!DOCTYPE xbrl [{doctype}]>\n'
        '<xbrl xmlns="http://www.xbrl.org/2003/instance" xmlns:dei="http://xbrl.sec.gov/dei/2012-01-31">'
        '<context id="c"><entity><identifier scheme="s">9900009</identifier></entity>'
        "<period><instant>2024-12-31</instant></period></context>"
        f'<dei:Security12bTitle contextRef="c">{value}</dei:Security12bTitle></xbrl>\n</XBRL>',
    )


def entity_expansion() -> bytes:
    levels = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(12))
    return instance(f'<!ENTITY e0 "ha">{levels}', "&e12;")


def endless_archive() -> bytes:
    """Each gzip member adds 64 MB to a submission that never ends."""
    return gzip.compress(filing("6-K", "\0").partition(b"\0")[0]) + gzip.compress(b"a line\n" * 9_000_000) * 4_000


def escaping_member() -> bytes:
    packed, content = io.BytesIO(), filing("6-K", "A short report.")
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        member = tarfile.TarInfo("../x")
        member.size = len(content)
        archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


CASES: dict[str, Callable[[], bytes]] = {
    "unclosed tags": lambda: filing("6-K", "<html>" + "<div><font>word " * 100_000),
    "unclosed tables": lambda: filing("6-K", "<html>" + "<table><tr><td>1,000<td>2,000" * 100_000),
    "a billion cells": lambda: filing(
        "6-K", "<html><table>" + "<tr><td colspan=1000000000 rowspan=1000000000>1,000<td>2,000" * 5_000
    ),
    "continuation cycle": lambda: inline_report(continuation_cycle),
    "linkbase cycle": lambda: inline_report(linkbase_cycle),
    "entity expansion": entity_expansion,
    "endless archive": endless_archive,
    "escaping member": escaping_member,
}


@pytest.mark.parametrize("case", CASES)
def test_it_is_reported_and_costs_only_itself(case: str, alone: list[list[tuple]], tmp_path: Path) -> None:
    folder, out = tmp_path / "in", tmp_path / "out"
    folder.mkdir()
    (folder / NEIGHBOUR.name).write_bytes(NEIGHBOUR.read_bytes())
    (folder / "bad").write_bytes(CASES[case]())

    assert run(folder, out) in (0, 1)
    codes = {code for (code,) in rows(out, "problems", "code", "source like '%/bad'")}
    assert codes and "panic" not in codes
    assert neighbour_rows(out) == alone
    assert {path.name for path in [*tmp_path.iterdir(), *folder.iterdir()]} == {"in", "out", "bad", NEIGHBOUR.name}


def test_no_external_entity_is_loaded(tmp_path: Path) -> None:
    folder, out, other = tmp_path / "in", tmp_path / "out", tmp_path / "other.txt"
    folder.mkdir()
    other.write_text("from another file")
    (folder / "bad").write_bytes(instance(f'<!ENTITY other SYSTEM "{other.as_uri()}">', "&other;"))

    assert run(folder, out) in (0, 1)
    assert rows(out, "problems")
    assert not rows(out, "facts", where="text like '%another file%'")
