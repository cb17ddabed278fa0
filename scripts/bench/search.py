"""A search of a whole dataset, beside DuckDB's `ILIKE` on the same files."""

import subprocess
import sys
from pathlib import Path

from . import inputs
from .timing import BINARY, Bench, measure, table

QUERIES = ("tariff", "supply chain", "net income")
REPEATS = 3
# It times itself, so that starting Python does not count against it.
IN_DUCKDB = """
import duckdb, sys, time
query = "SELECT count(*) FROM read_parquet(?) WHERE text ILIKE ?"
db, started = duckdb.connect(), (time.process_time(), time.perf_counter())
db.execute(query, [f"{sys.argv[1]}/sections/*/*.parquet", f"%{sys.argv[2]}%"]).fetchall()
print(time.process_time() - started[0], time.perf_counter() - started[1])
"""


def scan(bench: Bench) -> None:
    filings = inputs.renumbered(list(inputs.submissions(bench.corpus)), 4_000)
    bench.run(inputs.write_archive(bench.scratch / "day.nc.tar.gz", filings, level=1), repeats=1)
    compare(bench.out)


def compare(dataset: Path) -> None:
    def in_duckdb(words: str) -> list[float]:
        command = [sys.executable, "-c", IN_DUCKDB, str(dataset), words]
        return [float(seconds) for seconds in subprocess.check_output(command).split()]

    def row(words: str) -> list[object]:
        costs = [measure(BINARY, "search", f'"{words}"', "--dataset", dataset) for _ in range(REPEATS)]
        cost = min(costs, key=lambda cost: cost.cpu)
        return [f'`"{words}"`', cost.cpu, cost.wall, cost.peak_mb, *min(in_duckdb(words) for _ in range(REPEATS))]

    header = ("Query", "CPU, s", "Wall, s", "Peak resident, MB", "DuckDB CPU, s", "DuckDB wall, s")
    table("Search", header, map(row, QUERIES))
