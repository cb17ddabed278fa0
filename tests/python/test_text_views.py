"""`chunks`, `prose` and `item_texts`, in DuckDB and in Spark."""

import json
import re
from pathlib import Path

import duckdb
import pytest
from support import ROOT, annual_report, edgarmill, spark_submit

VIEWS = ("chunks", "prose", "item_texts")
LONG = "The tide gauge at the end of the pier is read every six minutes, by day and by night. " * 6
TABLE = (
    "<table><tr><td></td><td>2023</td><td>2022</td></tr><tr><td>Buoys (1)</td><td>1,200</td><td>900</td></tr>"
    "<tr><td>Gauges</td><td>300</td><td>100</td></tr><tr><td>Total</td><td>1,500</td><td>1,000</td></tr></table>"
)
REPORT = f"""<html><body><p><b>PART I</b></p><p><b>Item 1. Business</b></p>
<p>We make *buoys* in C:\\harbor_one, and sell them:</p><ul><li>to ports, and</li><li>to fleets.</li></ul>
<p>{LONG}</p><p>Our sales were as follows (in thousands):</p>{TABLE}
<p>(1) Includes the moorings that we sell with them.</p><p>* Neither figure has been audited.</p><p>{LONG}</p>
<p><b>Item 2. Properties</b></p><p>We own a pier.</p>{TABLE}<p>It is in good repair.</p>
<p><b>PART II</b></p><p><b>Item 7. Management's Discussion and Analysis</b></p>
<p>The information required by this Item is incorporated by reference to the Annual Report, filed as Exhibit 13.</p>
</body></html>"""
DISCUSSION = "<html><body><p><b>Management's Discussion and Analysis</b></p>"
DISCUSSION += f"<p>Sales rose by half.</p><p>{LONG * 5}</p></body></html>"
WHOLE, BARE = "0009900099-24-000001", "0009900099-24-000002"

IN_SPARK = """
import json, re, sys
from pyspark.sql import SparkSession
spark = SparkSession.builder.config("spark.sql.shuffle.partitions", 1).getOrCreate()
for table in ("sections", "items", "documents", "tables"):
    spark.read.parquet(f"{sys.argv[1]}/{table}").createTempView(table)
sql, rows = open(f"{sys.argv[1]}/views.sql").read(), {}
for view in sys.argv[2:]:
    select = re.search(rf"VIEW {view} AS(.*?);$", sql, re.DOTALL | re.MULTILINE)[1]
    rows[view] = sorted(json.dumps(row, default=str) for row in spark.sql(select).collect())
open("rows.json", "w").write(json.dumps(rows))
"""


@pytest.fixture(scope="module")
def dataset(tmp_path_factory: pytest.TempPathFactory) -> Path:
    inputs, out = tmp_path_factory.mktemp("inputs"), tmp_path_factory.mktemp("dataset")
    (inputs / f"{WHOLE}.txt").write_text(annual_report(WHOLE, {"10-K": REPORT, "EX-13": DISCUSSION}))
    (inputs / f"{BARE}.txt").write_text(annual_report(BARE, {"10-K": REPORT}))
    edgarmill("run", inputs, ROOT / "fixtures/sample", "--out", out)
    return out


@pytest.fixture(scope="module")
def db(dataset: Path) -> duckdb.DuckDBPyConnection:
    return duckdb.connect().execute((dataset / "views.sql").read_text())


def test_a_table_keeps_its_lead_in_scale_and_footnotes(db: duckdb.DuckDBPyConnection) -> None:
    query = f"SELECT text, scale, topic, url FROM chunks WHERE accession = '{BARE}' AND item = ? ORDER BY ordinal"
    before, table, after = db.execute(query, ["1"]).fetchall()
    assert table[0].startswith("Our sales were as follows (in thousands):\n\n|")
    assert table[0].endswith("that we sell with them.\n\n\\* Neither figure has been audited.")
    assert table[1:] == (1000, "business", "https://www.sec.gov/Archives/edgar/data/9900099/000990009924000002/d1.htm")
    assert before[0].endswith(LONG.strip())
    assert after[0] == LONG.strip()
    [(small, *_)] = db.execute(query, ["2"]).fetchall()
    assert small.startswith("We own a pier.")
    assert small.endswith("It is in good repair.")


def test_chunks_hold_all_text_once_and_in_order(db: duckdb.DuckDBPyConnection) -> None:
    query = """SELECT accession, document, path, string_agg(replace(text, chr(10), ''), '' ORDER BY ordinal)
               FROM {} WHERE text IS NOT NULL GROUP BY ALL ORDER BY ALL"""
    assert db.execute(query.format("chunks")).fetchall() == db.execute(query.format("sections")).fetchall()


def test_prose_has_no_tables_or_markdown(db: duckdb.DuckDBPyConnection) -> None:
    query = f"SELECT string_agg(text, ' ' ORDER BY ordinal) FROM prose WHERE accession = '{BARE}' AND item = '1'"
    [(text,)] = db.execute(query).fetchall()
    assert " ".join(text.split()).startswith(
        "We make *buoys* in C:\\harbor_one, and sell them: to ports, and to fleets."
    )
    assert "1,200" not in text


def test_no_documented_query_takes_a_pointer_for_the_item(db: duckdb.DuckDBPyConnection) -> None:
    pages = "".join((ROOT / "docs" / page).read_text() for page in ("queries.md", "sections.md"))
    queries = [query for block in re.findall(r"```sql\n(.*?)```", pages, re.DOTALL) for query in block.split(";\n")]
    results = [str(db.execute(query).fetchall()) for query in queries if "'mda'" in query]
    assert len(results) >= 2
    for result in results:
        assert "Sales rose by half." in result
        assert "filed as Exhibit 13" not in result


def test_spark_gives_the_same_rows(dataset: Path, db: duckdb.DuckDBPyConnection, tmp_path: Path) -> None:
    (tmp_path / "views.py").write_text(IN_SPARK)
    spark_submit("local[1]", "views.py", dataset, *VIEWS, cwd=tmp_path)
    rows = {view: db.execute(f"FROM {view}").fetchall() for view in VIEWS}
    expected = {view: sorted(json.dumps(row, default=str) for row in rows[view]) for view in VIEWS}
    assert json.loads((tmp_path / "rows.json").read_text()) == expected
