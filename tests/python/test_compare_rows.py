"""`scripts/compare_rows.py` says what a change did to the rows."""

import shutil
import subprocess
import sys

import duckdb
import pytest
from support import EDGARMILL, ROOT, edgarmill

SAMPLE = ROOT / "fixtures/sample"
REPORT = "0009900001-24-000006"


def compare(*arguments, expect):
    command = [sys.executable, ROOT / "scripts/compare_rows.py", *arguments]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (result.returncode, "Traceback" in result.stderr) == (expect, False), result.stderr
    return result.stdout + result.stderr


def rewrite(dataset, table, select):
    """Replaces a table with a query over it, as `t`."""
    db = duckdb.connect()
    db.execute(f"create table t as from read_parquet('{dataset}/{table}/*/*.parquet', hive_partitioning = false)")
    shutil.rmtree(dataset / table)
    (dataset / table / "year=0").mkdir(parents=True)
    db.execute(f"copy ({select}) to '{dataset}/{table}/year=0/rows.parquet'")


@pytest.fixture
def datasets(tmp_path):
    edgarmill("run", SAMPLE, "--out", tmp_path / "before")
    return tmp_path / "before", shutil.copytree(tmp_path / "before", tmp_path / "after")


def test_a_binary_gives_the_same_rows_from_another_folder(datasets, tmp_path):
    lines = compare(datasets[0], EDGARMILL, "--corpus", shutil.copytree(SAMPLE, tmp_path / "moved"), expect=0)
    assert "filings: 7 rows, the same" in lines
    assert all(line.endswith("the same") for line in lines.splitlines())


def test_rows_are_counted_as_added_lost_and_changed(datasets):
    first = f"accession = '{REPORT}' and fact_id"
    rewrite(
        datasets[1],
        "facts",
        f"""select * replace (if({first} = 0, 'ex:\x1b[2JOther', concept) as concept) from t where not ({first} in (1, 2))
            union all select * replace (9999 as fact_id) from t where {first} = 3""",
    )
    shown = compare(*datasets, expect=1)
    assert f"'{REPORT}': 1 added, 2 lost, 1 changed" in shown
    assert "by column: concept 1\n" in shown
    assert r"-> 'ex:\x1b[2JOther'" in shown
    assert f"added: accession='{REPORT}' fact_id=9999" in shown


def test_a_repeated_row_is_an_added_row(datasets):
    rewrite(datasets[1], "filings", f"from t union all from t where accession = '{REPORT}'")
    assert "filings: 8 rows, 1 added, 0 lost, 0 changed" in compare(*datasets, expect=1)


def test_new_tables_and_columns_leave_the_other_columns_comparable(datasets):
    rewrite(datasets[1], "filings", "select * exclude (sic) replace (cik::int as cik), 1 as novel from t")
    (datasets[1] / "items").rename(datasets[1] / "novelties")
    shown = compare(*datasets, expect=1)
    assert "7 rows, the same\n  columns added: novel\n  columns lost: sic\n  columns retyped: cik\n" in shown
    assert "items: table lost" in shown
    assert "novelties: table added" in shown


def test_held_out_filers_are_counted_but_not_shown(datasets):
    for dataset, company in zip(datasets, ("Was", "Is"), strict=True):
        rewrite(dataset, "filings", f"select * replace (cik * 4 as cik, '{company}' as company) from t")
    shown = compare(*datasets, expect=1)
    assert "7 changed" in shown
    assert "'Was'" not in shown
    assert REPORT not in shown
    assert "company: 'Was' -> 'Is'" in compare(*datasets, "--show-held", expect=1)


def test_what_is_no_dataset_is_refused(datasets, tmp_path):
    assert "neither a dataset nor a binary" in compare(datasets[0], tmp_path / "absent", expect=2)
    assert "give --corpus" in compare(datasets[0], EDGARMILL, expect=2)
    assert "no such table: cels" in compare(*datasets, "--tables", "cels", expect=2)
