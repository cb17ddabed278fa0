"""Time and memory as inputs grow, and on inputs of unusual shape."""

import os
import re
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

import duckdb

from . import inputs
from .inputs import Filing, invented, submissions, tiny_forms, write, write_archive
from .speed import quickest
from .timing import BINARY, Bench, measure, megabytes, table


def shapes(bench: Bench) -> None:
    def archived(folder: Path, filings: Iterator[Filing]) -> Path:
        return write_archive(folder / "day.nc.tar.gz", filings)

    cases: list[tuple[str, int, Callable[[int], Iterator[Filing]], Callable[[Path, Iterator[Filing]], Path]]] = [
        ("{:,} tiny forms in one archive", 15_000, tiny_forms, archived),
        ("a submission of {} MB, mostly uuencoded", 40, inputs.mostly_uuencoded, write),
        ("a fund report of {} MB, one long table", 10, inputs.one_long_table, write),
        ("a typed table of {} MB", 10, inputs.one_typed_table, write),
    ]

    def rows() -> Iterator[list[object]]:
        for name, small, make, store in cases:
            for size in (small, small * 10):
                folder = bench.folder("input")
                cost = bench.run(store(folder, make(size)), "--threads", 2, repeats=1)
                shutil.rmtree(folder)
                yield [name.format(size), cost.cpu - cost.system, cost.system, cost.wall, cost.peak_mb]

    header = ("Input", "User CPU, s", "System CPU, s", "Wall, s", "Peak resident, MB")
    table("Unusual shapes, at one and ten times the size", header, rows())


def loose(bench: Bench) -> None:
    """A million files seldom stay in the page cache as 100,000 do, so both sizes are timed in both states."""

    def rows() -> Iterator[list[object]]:
        for count in (100_000, 1_000_000):
            folder = write(bench.folder("input"), tiny_forms(count))
            evict(folder)
            for state in ("on disk", "in the page cache"):
                cost = bench.run(folder, "--threads", 2, repeats=1)
                yield [f"{count:,}", state, cost.cpu - cost.system, cost.system, cost.wall, cost.peak_mb]
            shutil.rmtree(folder)

    table("Loose files", ("Files", "Lying", "User CPU, s", "System CPU, s", "Wall, s", "Peak resident, MB"), rows())


def evict(folder: Path) -> None:
    """Drops the files' bytes from the page cache."""
    os.sync()
    for path in folder.iterdir():
        with path.open("rb") as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def million(bench: Bench) -> None:
    mirror = bench.folder("mirror")
    for day in range(250):
        write_archive(mirror / f"{day}.nc.tar.gz", tiny_forms(4_000, first=4_000 * day), level=1)
    calls: dict[str, list[object]] = {
        "`run`": ["run", mirror, "--out", bench.out, "--threads", 2],
        "`run` again: nothing new": ["run", mirror, "--out", bench.out, "--threads", 2],
        "`status`": ["status", bench.out],
        "`list`": ["list", "--dataset", bench.out],
        "`list --format json`": ["list", "--dataset", bench.out, "--format", "json"],
        "`compact --threads 2`": ["compact", bench.out, "--out", bench.scratch / "copy", "--threads", 2],
    }
    costs = ((name, measure(BINARY, *call)) for name, call in calls.items())
    rows = ([name, cost.cpu, cost.wall, cost.peak_mb] for name, cost in costs)
    table("A million tiny filings in 250 archives", ("Command", "CPU, s", "Wall, s", "Peak resident, MB"), rows)


def memory(bench: Bench) -> None:
    filings = list(submissions(bench.corpus))

    def row(gigabytes: int) -> list[object]:
        archive = write_archive(bench.scratch / "day.nc.tar.gz", inputs.renumbered(filings, gigabytes * 1000), level=1)
        cost = bench.run(archive, "--threads", 2, repeats=1)
        return [gigabytes, cost.cpu, cost.wall, cost.peak_mb]

    table(
        "One large archive, two threads", ("GB unpacked", "CPU, s", "Wall, s", "Peak resident, MB"), map(row, (1, 10))
    )


def compact(bench: Bench) -> None:
    filed = re.compile(rb"(FILED AS OF DATE:\s*|<FILING-DATE>)\d{4}")
    one_year = ((accession, filed.sub(rb"\g<1>2024", raw, count=1)) for accession, raw in submissions(bench.corpus))
    copy = bench.scratch / "copy"
    steps = [
        ("`run`", bench.out, bench.run(write(bench.folder("all"), one_year), repeats=1)),
        ("`compact`", copy, measure(BINARY, "compact", bench.out, "--out", copy, "--threads", 2)),
    ]
    rows = ([name, cost.cpu, cost.peak_mb, megabytes(out), f"{share_read(out):.0%}"] for name, out, cost in steps)
    header = ("Written by", "CPU, s", "Peak resident, MB", "Size, MB", "Read for one company")
    table("The corpus as one year, before and after `compact`", header, rows)


def share_read(dataset: Path) -> float:
    """The share of bytes in row groups whose statistics admit a company, as a mean over the companies."""
    query = """
        WITH groups AS (
            SELECT row_group_compressed_bytes AS bytes, stats_min::BIGINT AS low, stats_max::BIGINT AS high
            FROM parquet_metadata($root || '/[a-z]*/year=2024/*.parquet') WHERE path_in_schema = 'cik'
        ), companies AS (SELECT DISTINCT cik FROM read_parquet($root || '/filings/year=2024/*.parquet'))
        SELECT sum(bytes) FILTER (cik BETWEEN low AND high) / sum(bytes) FROM groups, companies"""
    return float(duckdb.execute(query, {"root": str(dataset)}).fetchall()[0][0])


def nightly(bench: Bench) -> None:
    mirror, day = bench.folder("mirror"), bench.folder("day")
    for index in range(8_000):
        write_archive(mirror / f"{index}.nc.tar.gz", tiny_forms(3, first=10**6 + 3 * index))
    real = inputs.renumbered(list(submissions(bench.corpus)), 2_000)
    write_archive(day / "day.nc.tar.gz", [*real, *tiny_forms(2_000, first=500_000)], level=1)

    def again() -> float:
        return measure(BINARY, "run", mirror, "--out", bench.out).wall

    def rows() -> Iterator[list[object]]:
        yield ["a day of 2 GB, alone", bench.run(day, repeats=1).wall]
        yield ["8,000 small archives", bench.run(mirror, repeats=1).wall]
        yield ["the same again: nothing new", again()]
        shutil.move(day / "day.nc.tar.gz", mirror)
        yield ["the same, and that day", again()]
        for number, name, flag in ((40, "a correction", ""), (41, "a deletion", "<DELETION>\n")):
            change = invented(number, "10-K", flags=f"<CORRECTION>\n{flag}<TIMESTAMP>20240103:120000\n")
            write_archive(mirror / f"change-{number}.nc.tar.gz", [change])
            yield [f"then {name} of one of that day's filings", again()]

    table("Nightly runs", ("Run", "Wall, s"), rows())


def lookup(bench: Bench) -> None:
    mirror = bench.folder("mirror")
    for index in range(100):
        write_archive(mirror / f"{index}.nc.tar.gz", tiny_forms(2_000, first=2_000 * index))
    filings = list(submissions(bench.corpus))
    write_archive(mirror / "reports.nc.tar.gz", filings, level=1)
    bench.run(mirror, repeats=1)
    calls = [["list", "AAPL"], ["toc", "AAPL"], ["read", "AAPL", "1.1"], ["get", "AAPL"], ["diff", "AAPL"]]
    calls.append(["search", "tariff", "--company", "AAPL"])
    rows = ([f"`{' '.join(call)}`", quickest(*call, "--dataset", bench.out) * 1000] for call in calls)
    table("Reading from a dataset of 200,000 filings", ("Command", "Wall, ms"), rows)
