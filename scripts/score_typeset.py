#!/usr/bin/env python3
"""Scores the reader of typed tables on the folder that `typeset.py` wrote.

Filers whose CIK divides by four are held out: they are scored apart, and their misses are never listed. A label or
header is right when its letters and digits are those of the HTML table. Needs the `duckdb` package.
"""

import argparse
import re
import subprocess
import tempfile
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from datetime import date
from itertools import compress, groupby
from pathlib import Path
from typing import NamedTuple

import duckdb

DAYS_OF_SLACK = 10
MEASURES = ["found", "label", "header", "value", "value and period"]
# `row_label` and `col_label` leave out the raised footnote marks of HTML, which typed text has on the line.
NOT_A_LETTER = re.compile(r"\(\w\)|[^a-z0-9]")
CELLS = """
select accession, cik, byte_start, byte_end, text, row_label, col_label, value, period_start, period_end
from read_parquet($dataset || '/cells/**/*.parquet') where col_index > 0 order by accession, byte_start
"""


class Cell(NamedTuple):
    byte_start: int = 0
    byte_end: int = 0
    text: str = ""
    label: str | None = None
    header: str | None = None
    value: float | None = None
    start: date | None = None
    end: date | None = None


def same_words(read: str | None, right: str) -> bool:
    return read == right or NOT_A_LETTER.sub("", (read or "").lower()) == NOT_A_LETTER.sub("", right.lower())


def same_day(read: date | None, right: str) -> bool:
    return abs((read - date.fromisoformat(right)).days) <= DAYS_OF_SLACK if read and right else not (read or right)


def judge(submission: Path, cells: list[Cell]) -> Iterator[tuple[list[bool], list[object]]]:
    """For each figure of the key, whether each measure holds, and what to list if one does not."""
    starts = [cell.byte_start for cell in cells]
    keys, labels = (submission.with_suffix(suffix).read_text().splitlines() for suffix in (".key", ".labels"))
    for key, words in zip(keys, labels, strict=True):
        (offset, value, _, start, end), (_, label, header) = key.split("\t"), words.split("\t")
        cell = cells[bisect_right(starts, int(offset)) - 1]
        cell = cell if cell.byte_start <= int(offset) < cell.byte_end else Cell()
        found = cell.value is not None
        has_value = abs(abs(cell.value or 0) - float(value)) <= 1e-9 * float(value)
        has_period = same_day(cell.start, start) and same_day(cell.end, end)
        has_label, has_header = found and same_words(cell.label, label), found and same_words(cell.header, header)
        verdicts = [found, has_label, has_header, has_value, has_value and has_period]
        yield verdicts, [offset, cell.text, label, cell.label, header, cell.header]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--edgarmill", default="edgarmill", help="the program to score")
    parser.add_argument("--misses", type=Path, help="a tab-separated file for the figures that were misread")
    arguments = parser.parse_args()
    submissions = sorted(arguments.folder.glob("*.txt"))
    with tempfile.TemporaryDirectory() as scratch:
        command = [arguments.edgarmill, "run", *submissions, "--out", scratch, "--tables", "cells"]
        subprocess.run(command, check=True, capture_output=True)
        rows = duckdb.execute(CELLS, {"dataset": scratch}).fetchall()
    cells = {accession: [Cell(*row[2:]) for row in own] for accession, own in groupby(rows, lambda row: row[0])}
    filers: dict[str, set[int]] = {"fit": set(), "held out": set()}
    counts: Counter[tuple[str, str]] = Counter()
    misses = []
    for submission in submissions:
        cik = int(re.findall(r"CENTRAL INDEX KEY:\s*(\d+)", submission.read_text())[0])
        group = "fit" if cik % 4 else "held out"
        filers[group].add(cik)
        for verdicts, shown in judge(submission, cells.get(submission.stem, [Cell()])):
            counts.update([(group, "figures"), *((group, name) for name in compress(MEASURES, verdicts))])
            if group == "fit" and not all(verdicts):
                misses.append("\t".join(map(str, [submission.stem, MEASURES[verdicts.index(False)], *shown])) + "\n")
    for group, ciks in filers.items():
        figures = counts[group, "figures"]
        scores = ", ".join(f"{name} {counts[group, name] / max(figures, 1):.4f}" for name in MEASURES)
        print(f"{group} ({len(ciks)} filers, {figures} figures): {scores}")
    if arguments.misses:
        arguments.misses.write_text("".join(misses))


if __name__ == "__main__":
    main()
