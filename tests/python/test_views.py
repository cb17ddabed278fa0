"""The views and macros of `views.sql`, in DuckDB."""

import re
from datetime import date
from pathlib import Path
from typing import Any

import duckdb
import pytest
from support import ROOT, edgarmill

PERIODS = {
    "Q1": ("2023-01-01", "2023-03-31"),
    "H1": ("2023-01-01", "2023-06-30"),
    "Q2": ("2023-04-01", "2023-06-30"),
    "9M": ("2023-01-01", "2023-09-30"),
    "FY": ("2023-01-01", "2023-12-31"),
}


@pytest.fixture(scope="module")
def dataset(tmp_path_factory: pytest.TempPathFactory) -> Path:
    out = tmp_path_factory.mktemp("views") / "dataset"
    edgarmill("run", ROOT / "fixtures/sample", "--out", out)
    return out


@pytest.fixture
def sample(dataset: Path, monkeypatch: pytest.MonkeyPatch) -> duckdb.DuckDBPyConnection:
    monkeypatch.chdir(dataset)
    connection = duckdb.connect()
    connection.execute((dataset / "views.sql").read_text())
    return connection


class Company:
    """The views over empty tables of the real schema, to which a test adds one company's figures."""

    def __init__(self, dataset: Path) -> None:
        self.connection = duckdb.connect()
        for table in ("filings", "financials", "facts", "sections", "items", "documents", "tables"):
            self.connection.execute(
                f"CREATE TABLE {table} AS FROM read_parquet('{dataset}/{table}/**/*.parquet') LIMIT 0"
            )
        self.connection.execute((ROOT / "crates/dataset/src/views.sql").read_text())

    def files(self, filed: str, period: str, value: float, **columns: Any) -> None:
        start, end = PERIODS[period]
        row = {
            "accession": filed,
            "cik": 1,
            "filed": filed,
            "metric": "revenue",
            "period_start": start,
            "period_end": end,
        }
        row |= {"fiscal_year": 2023, "fiscal_period": period, "is_current": True, "value": value, "unit": "USD"}
        row |= {"method": "xbrl", "confidence": "high", **columns}
        marks = ", ".join("?" * len(row))
        self.connection.execute(f"INSERT INTO financials ({', '.join(row)}) VALUES ({marks})", list(row.values()))

    def rows(self, sql: str) -> list[tuple[Any, ...]]:
        return self.connection.execute(sql).fetchall()


@pytest.fixture
def company(dataset: Path) -> Company:
    return Company(dataset)


def test_as_of_sees_only_what_had_been_filed(company: Company) -> None:
    company.files("2024-02-20", "FY", 100)
    company.files("2025-02-20", "FY", 90)
    known = "SELECT value, first_value, is_restated FROM"
    assert company.rows(f"{known} as_of('2024-02-19')") == []
    assert company.rows(f"{known} as_of('2024-02-20')") == [(100, 100, False)]
    assert company.rows(f"{known} as_of(DATE '2025-02-19')") == [(100, 100, False)]
    assert company.rows(f"{known} latest") == [(90, 100, True)]
    assert company.rows("SELECT revenue FROM metrics_as_of('2024-12-31')") == [(100,)]


def test_a_doubtful_reading_restates_nothing(company: Company) -> None:
    company.files("2024-02-20", "FY", 100)
    company.files("2024-06-01", "FY", 100_000, method="layout", confidence="low")
    assert company.rows("SELECT value, is_restated FROM latest") == [(100, False)]


def test_metrics_join_balances_and_the_covers_shares_to_their_period(company: Company) -> None:
    company.files("2024-02-20", "FY", 100)
    company.files("2024-02-20", "FY", 70, metric="total_assets", period_start=None)
    company.files(
        "2024-02-20", "FY", 60, metric="total_assets", period_start=None, period_end="2022-12-31", is_current=False
    )
    company.files(
        "2024-02-20", "FY", 5, metric="shares_outstanding", period_start=None, period_end="2024-02-10", unit="shares"
    )
    columns = "period_start, period_end, currency, revenue, total_assets, shares_outstanding"
    assert company.rows(f"SELECT {columns} FROM metrics ORDER BY period_end") == [
        (None, date(2022, 12, 31), "USD", None, 60, None),
        (date(2023, 1, 1), date(2023, 12, 31), "USD", 100, 70, 5),
    ]


def test_quarters_are_derived_only_where_none_was_reported(company: Company) -> None:
    company.files("2023-05-01", "Q1", 10)
    company.files("2023-08-01", "H1", 30)
    company.files("2023-08-01", "Q2", 21)
    company.files("2023-11-01", "9M", 60)
    company.files("2024-02-20", "FY", 100)
    assert company.rows("SELECT fiscal_period, period_start, value, is_derived FROM quarters ORDER BY period_end") == [
        ("Q1", date(2023, 1, 1), 10, False),
        ("Q2", date(2023, 4, 1), 21, False),
        ("Q3", date(2023, 7, 1), 30, True),
        ("Q4", date(2023, 10, 1), 40, True),
    ]
    assert company.rows("SELECT max(fiscal_period) FROM quarters_as_of('2024-01-01')") == [("Q3",)]


def test_a_quarter_with_no_operand_is_null_and_eps_is_never_derived(company: Company) -> None:
    company.files("2023-08-01", "H1", 30)
    company.files("2024-02-20", "FY", 100)
    company.files("2023-11-01", "9M", 1, metric="eps_basic")
    company.files("2024-02-20", "FY", 2, metric="eps_basic")
    assert company.rows("SELECT metric, value, is_derived FROM quarters WHERE fiscal_period = 'Q4'") == [
        ("revenue", None, True)
    ]


def test_a_derived_quarter_never_mixes_restatements(company: Company) -> None:
    company.files("2023-11-01", "9M", 60)
    company.files("2024-02-20", "FY", 100)
    company.files("2026-02-20", "FY", 50)
    assert company.rows("SELECT value FROM quarters WHERE fiscal_period = 'Q4'") == [(40,)]


def test_metrics_has_a_column_for_every_metric_of_the_sample(sample: duckdb.DuckDBPyConnection) -> None:
    metrics = [name for (name,) in sample.execute("SELECT DISTINCT metric FROM financials").fetchall()]
    shown = sample.execute(
        f"FROM (SELECT cik, {', '.join(metrics)} FROM metrics) UNPIVOT (value FOR metric IN (COLUMNS(* EXCLUDE cik)))"
    ).fetchall()
    assert len(metrics) >= 10
    assert set(shown) == set(sample.execute("SELECT cik, metric, value FROM latest").fetchall())


def test_each_printed_fact_lies_in_its_section(sample: duckdb.DuckDBPyConnection) -> None:
    counts = "SELECT (SELECT count(*) FROM fact_sections) - (SELECT count(*) FROM facts)"
    assert sample.execute(counts).fetchall() == [(0,)]
    tables = """SELECT bool_and(f.table_id IS NOT DISTINCT FROM c.table_id)
                FROM fact_sections f JOIN cells c USING (accession, fact_id)
                JOIN tables t ON (t.accession, t.table_id) = (c.accession, c.table_id)
                WHERE t.method = 'html' AND f.byte_start BETWEEN c.byte_start AND c.byte_end"""
    assert sample.execute(tables).fetchall() == [(True,)]
    items = """SELECT DISTINCT origin, item FROM fact_sections
               WHERE concept = 'us-gaap:Assets' AND (form = '10-K' OR origin = 'instance') ORDER BY ALL"""
    assert sample.execute(items).fetchall() == [("inline", "8"), ("instance", None)]


@pytest.mark.parametrize("page", ["queries.md", "sections.md", "statements.md"])
def test_the_documented_queries_run(sample: duckdb.DuckDBPyConnection, page: str) -> None:
    queries = re.findall(r"```sql\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
    results = [sample.execute(query).fetchall() for query in queries]
    assert results[0]


def test_folders_above_the_dataset_are_not_columns(sample: duckdb.DuckDBPyConnection, tmp_path: Path) -> None:
    out = tmp_path / "year=7/form=x/dataset"
    edgarmill("run", ROOT / "fixtures/sample", "--out", out)
    nested = duckdb.connect()
    nested.execute((out / "views.sql").read_text())
    for query in ("DESCRIBE filings", "SELECT form, year FROM filings ORDER BY accession"):
        assert nested.execute(query).fetchall() == sample.execute(query).fetchall()


@pytest.mark.parametrize("name", ["o'neil", "a*[b]?", "back\\slash"])
def test_any_folder_name_stays_text(sample: duckdb.DuckDBPyConnection, tmp_path: Path, name: str) -> None:
    edgarmill("run", ROOT / "fixtures/sample", "--out", tmp_path / name)
    named = duckdb.connect()
    named.execute((tmp_path / name / "views.sql").read_text())
    query = "SELECT accession, year, count(*) FROM cells GROUP BY ALL ORDER BY ALL"
    assert named.execute(query).fetchall() == sample.execute(query).fetchall()
