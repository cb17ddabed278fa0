#!/usr/bin/env python3
"""Shows what a change did to a corpus: the rows added, lost and changed, by table, column and filing.

    cargo build --profile quick
    scripts/compare_rows.py before/ target/quick/edgarmill --corpus target/corpus/submissions

BEFORE and AFTER are each a dataset, or a binary to run on the corpus. Exits with 1 when they differ.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb

REFERENCE = Path(__file__).resolve().parents[1] / "docs/tables.md"
# It names where the input lay, which says nothing of the extractors.
IGNORED = {"source"}
# Accuracy is reported on these filers, so nobody who writes a rule should see their rows.
HELD_OUT = "coalesce(cik % 4 = 0, false)"
VALUE_WIDTH = 100


def documented_keys() -> dict[str, list[str]]:
    """Each table's key, from the reference that is generated from the tables' declarations."""
    found = re.findall(r"^### (\w+)\n\n.* Key: (.*)\.$", REFERENCE.read_text(), re.MULTILINE)
    return {table: re.findall(r"`(\w+)`", key) for table, key in found}


def dataset_of(path: Path, corpus: Path | None, out: Path) -> Path:
    if path.is_file():
        if corpus is None:
            raise ValueError(f"{path} is a file: give --corpus to run it on")
        run = subprocess.run([path.resolve(), "run", corpus, "--out", out], capture_output=True, text=True, check=False)
        # Exit code 1 means that some filings were damaged, and those are rows to compare too.
        if run.returncode not in (0, 1):
            raise ValueError(f"{path} failed: {run.stderr.strip()}")
        path = out
    if not tables_in(path):
        raise ValueError(f"{path} is neither a dataset nor a binary")
    return path


def tables_in(dataset: Path) -> dict[str, list[str]]:
    """The files of each table."""
    tables: dict[str, list[str]] = {}
    for file in sorted(dataset.glob("*/year=*/*.parquet")):
        tables.setdefault(file.parent.parent.name, []).append(str(file))
    return tables


def listed(columns: list[str]) -> str:
    return ", ".join(f'"{column}"' for column in columns)


def excerpts(before: object, after: object) -> tuple[str, str]:
    """Two values, escaped for a terminal and cut to the stretch where they first differ."""
    texts = [repr(value) if isinstance(value, str | list | dict) else str(value) for value in (before, after)]
    is_long = max(map(len, texts)) > VALUE_WIDTH
    start = max(0, len(os.path.commonprefix(texts)) - VALUE_WIDTH // 3) if is_long else 0
    end = start + VALUE_WIDTH
    old, new = (("…" if start else "") + text[start:end] + ("…" if len(text) > end else "") for text in texts)
    return old, new


@dataclass
class Comparison:
    db: duckdb.DuckDBPyConnection
    examples: int
    filings: int
    # An SQL condition on the filings that may be named.
    shown: str

    def rows(self, sql: str) -> list[dict[str, Any]]:
        result = self.db.sql(sql)
        return [dict(zip(result.columns, row, strict=True)) for row in result.fetchall()]

    def count(self, relation: str) -> int:
        return int(self.rows(f"SELECT count(*) AS n FROM {relation}")[0]["n"])

    def load(self, view: str, files: list[str]) -> dict[str, str]:
        """Makes the files a view, and returns its columns' types."""
        relation = self.db.read_parquet(files, hive_partitioning=False)
        relation.create_view(view)
        types = zip(relation.columns, relation.types, strict=True)
        return {column: str(kind) for column, kind in types if column not in IGNORED}

    def table(self, name: str, before: list[str] | None, after: list[str] | None, key: list[str]) -> bool:
        """Prints how a table differs, and returns whether it does."""
        if not (before and after):
            self.load("alone", before or after or [])
            print(f"{name}: table {'added' if after else 'lost'}, with {self.count('alone')} rows")
            return True
        old, new = self.load("before", before), self.load("after", after)
        common = [column for column in old if column in new]
        retyped = [column for column in common if old[column] != new[column]]
        self.find_differences(common, retyped, key if set(key) <= set(common) else [])
        counts = {change: self.count(f"pairs WHERE change = '{change}'") for change in ("added", "lost", "changed")}
        tally = ", ".join(f"{count} {change}" for change, count in counts.items())
        print(f"{name}: {self.count('after')} rows, {tally if any(counts.values()) else 'the same'}")
        schema = {"added": new.keys() - old.keys(), "lost": old.keys() - new.keys(), "retyped": set(retyped)}
        for change, columns in schema.items():
            if columns:
                print(f"  columns {change}: {', '.join(sorted(columns))}")
        if counts["changed"]:
            self.print_columns(common)
        if any(counts.values()) and "accession" in common:
            self.print_filings()
            self.print_examples(key)
        return any(counts.values()) or any(schema.values())

    def find_differences(self, common: list[str], retyped: list[str], key: list[str]) -> None:
        """Fills `pairs` with the rows that only one side has, paired by key. With no key, none are paired."""
        values = ", ".join(f'"{c}"::VARCHAR AS "{c}"' if c in retyped else f'"{c}"' for c in common)
        filing = "accession" if "accession" in common else "''"
        same_key = " AND ".join(f'old."{column}" IS NOT DISTINCT FROM new."{column}"' for column in key) or "false"
        # Rows that share a key, such as an Item that a filing prints twice, pair up in order.
        copy = f"row_number() OVER (PARTITION BY {listed(key or common)} ORDER BY hash({listed(common)}))"

        def digests(side: str) -> str:
            digest = f"sum(hash({listed(common)}))"
            return f"SELECT {filing} AS _filing, {digest} AS digest FROM (SELECT {values} FROM {side}) GROUP BY 1"

        def only_in(side: str, other: str) -> str:
            rows = f"SELECT {values} FROM {{}} SEMI JOIN touched ON {filing} IS NOT DISTINCT FROM _filing"
            return f"SELECT *, {copy} AS _copy FROM ({rows.format(side)} EXCEPT ALL {rows.format(other)})"

        # Most filings are untouched, and a sum of hashes finds the others in one pass.
        self.db.execute(f"""
            CREATE OR REPLACE TABLE touched AS
            SELECT DISTINCT _filing FROM ({digests("before")} UNION ALL {digests("after")})
            GROUP BY _filing, digest HAVING count(*) = 1""")
        self.db.execute(f"""
            CREATE OR REPLACE TABLE pairs AS
            SELECT old, new,
                CASE WHEN old._copy IS NULL THEN 'added' WHEN new._copy IS NULL THEN 'lost' ELSE 'changed' END AS change
            FROM ({only_in("before", "after")}) old FULL JOIN ({only_in("after", "before")}) new
            ON {same_key} AND old._copy = new._copy""")
        if "accession" in common:
            self.db.execute("""
                CREATE OR REPLACE VIEW changes AS
                SELECT *, coalesce(new.accession, old.accession) AS accession, coalesce(new.cik, old.cik) AS cik
                FROM pairs""")

    def print_columns(self, columns: list[str]) -> None:
        counts = ", ".join(f'count_if(old."{c}" IS DISTINCT FROM new."{c}") AS "{c}"' for c in columns)
        changed = self.rows(f"SELECT {counts} FROM pairs WHERE change = 'changed'")[0]
        ranked = sorted(changed.items(), key=lambda pair: -pair[1])
        print("  by column: " + ", ".join(f"{column} {count}" for column, count in ranked if count))

    def print_filings(self) -> None:
        filings = self.rows(f"""
            SELECT accession, bool_and({self.shown}) AS is_shown, count_if(change = 'added') AS added,
                count_if(change = 'lost') AS lost, count_if(change = 'changed') AS changed
            FROM changes GROUP BY accession ORDER BY count(*) DESC, accession""")
        shown = [filing for filing in filings if filing["is_shown"]]
        print(f"  filings: {len(filings)}, of which {len(filings) - len(shown)} are held out and not shown")
        for filing in shown[: self.filings]:
            print("    {accession!r}: {added} added, {lost} lost, {changed} changed".format(**filing))

    def print_examples(self, key: list[str]) -> None:
        for change in ("changed", "lost", "added"):
            # One row from each filing before a second from any, so that one filing doesn't fill the list.
            for pair in self.rows(f"""
                SELECT old, new FROM changes WHERE change = '{change}' AND {self.shown}
                ORDER BY row_number() OVER (PARTITION BY accession ORDER BY hash(old, new)), hash(old, new)
                LIMIT {self.examples}"""):
                old, new = pair["old"], pair["new"]
                row = old if change == "lost" else new
                named = [column for column in key if column in row] or ["accession"]
                print(f"  {change}: " + " ".join(f"{column}={excerpts(row[column], '')[0]}" for column in named))
                if change == "changed":
                    for column in (column for column in row if old[column] != new[column] and column != "_copy"):
                        print("      {}: {} -> {}".format(column, *excerpts(old[column], new[column])))
                rest = (c for c in row if c not in [*named, "_copy"] and row[c] not in (None, "", [], {}))
                rest = (c for c in rest if change != "changed" or old[c] == new[c])
                print("      with " + " ".join(f"{column}={excerpts(row[column], '')[0]}" for column in rest))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("before", type=Path)
    parser.add_argument("after", type=Path)
    parser.add_argument("--corpus", type=Path, help="the filings to run a binary on")
    parser.add_argument("--tables", type=lambda text: text.split(","), help="compare only these: cells,financials")
    parser.add_argument("--examples", type=int, default=3, help="rows to show for each table and kind of change")
    parser.add_argument("--filings", type=int, default=10, help="filings to list for each table")
    parser.add_argument("--show-held", action="store_true", help="also show the filers whose CIK divides by 4")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        try:
            before = tables_in(dataset_of(args.before, args.corpus, Path(scratch, "before")))
            after = tables_in(dataset_of(args.after, args.corpus, Path(scratch, "after")))
        except (OSError, ValueError) as error:
            parser.error(str(error))
        if unknown := set(args.tables or []) - before.keys() - after.keys():
            parser.error(f"no such table: {', '.join(sorted(unknown))}")
        db = duckdb.connect(config={"temp_directory": str(Path(scratch, "spill"))})
        comparison = Comparison(db, args.examples, args.filings, "true" if args.show_held else f"NOT {HELD_OUT}")
        keys, names = documented_keys(), args.tables or sorted(before | after)
        differ = [comparison.table(name, before.get(name), after.get(name), keys.get(name, [])) for name in names]
    return any(differ)


if __name__ == "__main__":
    sys.exit(main())
