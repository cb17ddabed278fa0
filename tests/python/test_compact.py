"""What DuckDB can skip in a compacted copy."""

import re
from pathlib import Path

import duckdb
from support import edgarmill, filing, rows

FILINGS = 2_000
COMPANIES = 97


def share_read(dataset: Path, table: str, cik: int) -> float:
    """The share of a table's rows that lie in row groups whose statistics admit the company."""
    query = """SELECT sum(row_group_num_rows) FILTER (? BETWEEN stats_min::BIGINT AND stats_max::BIGINT)
                      / sum(row_group_num_rows)
               FROM parquet_metadata(?) WHERE path_in_schema = 'cik'"""
    return duckdb.execute(query, [cik, f"{dataset}/{table}/*/*.parquet"]).fetchall()[0][0]


def test_a_query_for_one_company_skips_most_of_the_copy(tmp_path: Path) -> None:
    inputs, dataset, copy = tmp_path / "in", tmp_path / "dataset", tmp_path / "copy"
    inputs.mkdir()
    for number in range(FILINGS):
        header, tag, documents = filing(number).partition(b"<DOCUMENT>")
        header = re.sub(rb"(KEY:\s*|<CIK>)\d+", rb"\g<1>%d" % (1 + number % COMPANIES), header)
        (inputs / f"{number}.txt").write_bytes(header + tag + documents)
    edgarmill("run", inputs, "--out", dataset)
    edgarmill("compact", dataset, "--out", copy)

    assert rows(copy) == rows(dataset)
    for table in ("cells", "sections"):
        assert share_read(dataset, table, 50) > 0.9
        assert share_read(copy, table, 50) < 0.25
