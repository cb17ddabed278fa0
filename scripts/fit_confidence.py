#!/usr/bin/env python3
"""Fits the weights of `confidence_score` on inline XBRL filings whose tags are hidden.

Each submission is read twice: as filed, where tags give every figure's value and period, and with the tags
overwritten in place, so that a cell has the same offset in both. A quarter of the filers is left out of the fit and
checks it. Needs the `duckdb` package.
"""

import argparse
import math
import re
import subprocess
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import duckdb

RATING = Path(__file__).resolve().parent.parent / "crates" / "extract" / "src" / "rating"
INLINE_HEADER = re.compile(rb"<ix:header\b.*?</ix:header>", re.DOTALL | re.IGNORECASE)
INLINE_TAG = re.compile(rb"<(/?)ix:[^>]*>", re.IGNORECASE)
TAGGED_DOCUMENT = re.compile(rb"(<TYPE>(?:EX-101|XML)\b.*?<TEXT>)(.*?)(?=</TEXT>)", re.DOTALL)
DAYS_OF_SLACK = 10
# Pulls each weight toward zero with the force of this many cells, so that one odd table can't set it.
RIDGE = 20.0
ROUNDS = 300
# These follow from the score or overrule it, so they get no weight in it.
NOT_WEIGHED = frozenset({"untagged", "partly_tagged", "unbalanced", "net_income_differs"})

CELLS = """
select cik % 4 = 0, t.reasons, coalesce(
         abs(abs(c.value) - abs(k.value)) <= 1e-9 * abs(k.value)
         and abs(c.period_end - k.period_end) <= $slack
         and (k.period_start is null or abs(c.period_start - k.period_start) <= $slack), false), count(*)
from read_parquet($blind || '/cells/**/*.parquet') c
join read_parquet($blind || '/tables/**/*.parquet') t using (accession, cik, table_id)
join (select accession, byte_start, value, period_start, period_end from read_parquet($key || '/cells/**/*.parquet')
      where fact_id is not null and value <> 0) k on k.accession = c.accession and k.byte_start = c.byte_start
where c.value is not null and cik is not null
group by all order by all
"""


@dataclass(frozen=True)
class Group:
    """Cells whose tables have the same reasons, and that are all right or all wrong."""

    held_out: bool
    reasons: frozenset[str]
    right: bool
    cells: int


@dataclass
class Model:
    bias: float
    weights: dict[str, float]

    def score(self, reasons: frozenset[str]) -> float:
        return 1 / (1 + math.exp(-self.bias - sum(self.weights[reason] for reason in sorted(reasons))))


def blind(submission: bytes) -> bytes:
    """The same pages, of the same length, with no tags, instances or linkbases."""
    submission = TAGGED_DOCUMENT.sub(lambda found: found[1] + b"\n" * len(found[2]), submission)
    submission = INLINE_HEADER.sub(lambda found: b" " * len(found[0]), submission)
    return INLINE_TAG.sub(lambda found: (b"<" + found[1] + b"x").ljust(len(found[0]) - 1) + b">", submission)


def reason_variants() -> dict[str, str]:
    """Each reason's name in `tables.reasons`, and its variant in the source."""
    source = (RATING / "reasons.rs").read_text(encoding="utf-8")
    pairs = re.findall(r'^ +(\w+) = "(\w+)",$', source, re.MULTILINE)
    return {name: variant for variant, name in pairs if name not in NOT_WEIGHED}


def measure(program: str, folder: Path, scratch: Path) -> list[Group]:
    """Reads the folder's inline submissions with and without their tags, and compares the cells."""
    for name in ("key", "blind"):
        (scratch / name).mkdir()
    for path in sorted(folder.glob("*.txt")):
        submission = path.read_bytes()
        if INLINE_HEADER.search(submission):
            (scratch / "key" / path.name).write_bytes(submission)
            (scratch / "blind" / path.name).write_bytes(blind(submission))
    if not any((scratch / "key").iterdir()):
        raise SystemExit(f"{folder}: no .txt submission here holds inline XBRL")
    datasets = {name: str(scratch / f"{name}-dataset") for name in ("key", "blind")}
    for name, dataset in datasets.items():
        subprocess.run([program, "run", scratch / name, "--out", dataset, "--tables", "tables,cells"], check=True)
    rows = duckdb.execute(CELLS, {**datasets, "slack": DAYS_OF_SLACK}).fetchall()
    known = frozenset(reason_variants())
    return [Group(held, known.intersection(why), right, cells) for held, why, right, cells in rows]


def fit(groups: list[Group]) -> Model:
    """Logistic regression by Newton steps on one weight at a time. No reason may raise a score."""
    model = Model(0.0, dict.fromkeys(reason_variants(), 0.0))

    def step(among: list[Group], weight: float) -> float:
        scored = [(group, model.score(group.reasons)) for group in among]
        slope = sum(group.cells * (group.right - score) for group, score in scored) - RIDGE * weight
        curvature = sum(group.cells * score * (1 - score) for group, score in scored) + RIDGE
        return max(-1.0, min(1.0, slope / curvature))

    having = {reason: [group for group in groups if reason in group.reasons] for reason in model.weights}
    for _ in range(ROUNDS):
        model.bias += step(groups, 0.0)
        for reason, weight in model.weights.items():
            model.weights[reason] = min(0.0, weight + step(having[reason], weight))
    return model


def report(name: str, groups: list[Group], model: Model) -> None:
    cells: Counter[int] = Counter()
    right: Counter[int] = Counter()
    expected = [0.0] * 10
    for group in groups:
        score = model.score(group.reasons)
        tenth = min(int(score * 10), 9)
        cells[tenth] += group.cells
        right[tenth] += group.cells * group.right
        expected[tenth] += group.cells * score
    if not cells:
        raise SystemExit(f"no cells are {name}: give filings of more filers")
    error = sum(abs(expected[tenth] - right[tenth]) for tenth in cells) / cells.total()
    print(f"{name}: {cells.total()} cells, {right.total() / cells.total():.4f} right, calibration error {error:.4f}")
    for tenth, count in sorted(cells.items()):
        print(f"  scored {expected[tenth] / count:.3f}  right {right[tenth] / count:.3f}  cells {count}")


def source_of(model: Model) -> str:
    variants = reason_variants()
    weights = [(variants[reason], round(weight, 2)) for reason, weight in model.weights.items()]
    return (
        "//! The weights of the confidence model, in log odds. Written by `scripts/fit_confidence.py`.\n\n"
        "use super::reasons::Reason;\n\n"
        f"pub const BIAS: f64 = {model.bias:.2f};\n"
        "pub const WEIGHTS: &[(Reason, f64)] = &[\n"
        + "".join(f"    (Reason::{variant}, {weight:.2f}),\n" for variant, weight in weights if weight)
        + "];\n"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("submissions", type=Path, help="a folder of complete submissions, as .txt files")
    parser.add_argument("--edgarmill", default="edgarmill", help="the program to run")
    parser.add_argument("--write", action="store_true", help="replace crates/extract/src/rating/weights.rs")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        groups = measure(args.edgarmill, args.submissions, Path(scratch))
    fitted = [group for group in groups if not group.held_out]
    model = fit(fitted)
    report("in the fit", fitted, model)
    report("left out", [group for group in groups if group.held_out], model)
    if args.write:
        (RATING / "weights.rs").write_text(source_of(model), encoding="utf-8")
    else:
        print(source_of(model))


if __name__ == "__main__":
    main()
