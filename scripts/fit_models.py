#!/usr/bin/env python3
"""Fits the extractor's models on inline XBRL filings whose tags are hidden, and writes their weights.

The extractor itself yields the examples, through crates/training. Filers whose CIK divides
by four are never read, so they can measure the result. With no model named, all are fitted in turn.
Needs the packages numpy, scipy and duckdb.
"""

import argparse
import mmap
import os
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

# The vectors are so short that more threads only wait for each other.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import duckdb
import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse

ROOT = Path(__file__).resolve().parent.parent
WEIGHTS = ROOT / "crates" / "extract" / "src" / "model" / "weights"
CIK = re.compile(rb"(?:CENTRAL INDEX KEY:\s*|<CIK>)(\d+)")
HELD_OUT_EVERY = 4
FOLDS = 3
# It rates the other models' decisions. In a full fit, it learns from those made on filers that they haven't seen.
RATING = "confidence"
MEDIUM_SCORE = 0.9
# A feature that fewer filers have could be a company's name, or one filer's habit.
MIN_FILERS = 6
# A filer with more figures counts as if it had this many, so that a few banks don't set the weights.
MAX_FILER_WEIGHT = 1500.0
# A label of the SEC's data sets counts for this much of a figure. It has no table around it.
LABEL_WEIGHT = 0.2
# How hard each weight is pulled toward zero, by model. Words are many and overlap, so theirs are pulled harder.
RIDGE = 2.0
# A misread table is wrong in all its figures at once, so the rating has far fewer independent examples than it seems.
RIDGES: dict[str, float] = {RATING: 300.0}
WORD_RIDGE_FACTOR = 3.0
# A word that moves the log odds by less is not worth its line.
MIN_WORD_WEIGHT = 0.04
MAX_STEPS = 80
MISS_COLUMNS = "miss accession table_id title label header text value right_value unit right_unit period right_period"

LABELS = """
with concepts as (
    select tag, mode(if(qtrs = 0, 'instant', 'duration')) as kind,
           mode(case when uom = 'shares' then 'shares' when uom = 'pure' then 'pure'
                     when regexp_matches(tag, 'Per(Basic|Diluted|Common|Share|Unit)') then 'per_share'
                     else 'money' end) as measure
    from read_parquet($folder || '/num.parquet') join read_parquet($folder || '/sub.parquet') using (adsh)
    where cik % $every <> 0 group by tag)
select distinct cik, regexp_replace(plabel, '\\s+', ' ', 'g'), kind, measure
from read_parquet($folder || '/pre.parquet') join read_parquet($folder || '/sub.parquet') using (adsh)
join concepts using (tag) where cik % $every <> 0 and plabel is not null order by all
"""

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]


@dataclass
class Examples:
    """Choices among options. An option is one class of a score, a score is a sum of parts, and a part has features."""

    classes: list[str]
    features: list[str]
    parts: sparse.csr_array  # part by feature
    scores: sparse.csr_array  # score by part
    options: Integers  # score, class, whether it is right
    choices: Integers  # filer, count, number of options
    is_figure: Flags  # by choice; the others are bare labels


def fold_of(filers: Integers) -> Integers:
    return filers // HELD_OUT_EVERY % FOLDS


def matrix(values: Floats, rows: Integers, columns: Integers, shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.csr_array(sparse.coo_array((values, (rows, columns)), shape=shape))


def read_examples(stem: Path) -> Examples:
    def table(name: str, width: int) -> Integers:
        return np.fromfile(stem.with_suffix(name), "<u4").reshape(-1, width).astype(np.int64)

    classes, features = (stem.with_suffix(name).read_text().splitlines() for name in (".classes", ".features"))
    parts, scores, options, choices = (
        table(".parts", 3),
        table(".scores", 2),
        table(".options", 3),
        table(".examples", 3),
    )
    part_count, score_count = int(parts[:, 0].max(initial=0)) + 1, int(options[:, 0].max(initial=0)) + 1
    times = parts[:, 2].astype(np.uint32).view(np.float32).astype(np.float64)
    return Examples(
        classes,
        features,
        matrix(times, parts[:, 0], parts[:, 1], (part_count, len(features))),
        matrix(np.ones(len(scores)), scores[:, 0], scores[:, 1], (score_count, part_count)),
        options,
        choices,
        np.ones(len(choices), bool),
    )


def joined(sets: list[Examples]) -> Examples:
    features = sorted({name for examples in sets for name in examples.features})
    number = {name: at for at, name in enumerate(features)}
    parts, options, first_score = [], [], 0
    for examples in sets:
        own = np.array([number[name] for name in examples.features], np.int64)
        parts.append(examples.parts @ matrix(np.ones(len(own)), np.arange(len(own)), own, (len(own), len(features))))
        options.append(examples.options + np.array([first_score, 0, 0]))
        first_score += examples.scores.shape[0]
    return Examples(
        max((examples.classes for examples in sets), key=len),
        features,
        sparse.csr_array(sparse.vstack(parts)),
        sparse.csr_array(sparse.block_diag([examples.scores for examples in sets])),
        np.concatenate(options),
        np.concatenate([examples.choices for examples in sets]),
        np.concatenate([examples.is_figure for examples in sets]),
    )


def label_examples(program: Path, folder: Path, classes: list[str]) -> Examples:
    """The labels of the SEC's Financial Statement Data Sets, as choices among those classes that their concepts tell."""
    rows = duckdb.execute(LABELS, {"folder": str(folder), "every": HELD_OUT_EVERY}).fetchall()
    texts = {text: at for at, text in enumerate(dict.fromkeys(row[1] for row in rows))}
    found = subprocess.run([program, "terms"], input="\n".join(texts), capture_output=True, text=True, check=True)
    # The first feature stands in for all that a table would have said.
    features = {"bare label": 0}
    cells = [(at, 0) for at in texts.values()]
    for at, line in enumerate(found.stdout.splitlines()):
        cells += [(at, features.setdefault(f"Label:{term}", len(features))) for term in line.split("\t")]
    told = [(at, name) for at, name in enumerate(classes) if any(name in row[2:] for row in rows)]
    rows = [row for row in rows if any(name in row[2:] for _, name in told)]
    places, each = np.array(cells), np.arange(len(texts))
    return Examples(
        classes,
        list(features),
        matrix(np.ones(len(places)), places[:, 0], places[:, 1], (len(texts), len(features))),
        matrix(np.ones(len(texts)), each, each, (len(texts), len(texts))),
        np.array([(texts[row[1]], at, name in row[2:]) for row in rows for at, name in told], np.int64).reshape(-1, 3),
        np.array([(row[0], 1, len(told)) for row in rows], np.int64).reshape(-1, 3),
        np.zeros(len(rows), bool),
    )


class Problem:
    """The likelihood of some of the choices. Weights are a matrix of feature by class, whose last row is the bias."""

    def __init__(self, examples: Examples, chosen: Flags):
        options = examples.options[np.repeat(chosen, examples.choices[:, 2])]
        self.filers, self.counts, self.sizes = examples.choices[chosen].T
        self.is_figure, self.starts = examples.is_figure[chosen], np.cumsum(self.sizes) - self.sizes
        used_scores, self.score_of = np.unique(options[:, 0], return_inverse=True)
        scores = examples.scores[used_scores]
        used_parts = np.unique(scores.indices)
        self.scores, self.parts = scores[:, used_parts], examples.parts[used_parts]
        self.class_count, self.is_right = len(examples.classes), options[:, 2].astype(bool)
        self.cell_of = self.score_of * self.class_count + options[:, 1]
        self.is_word = np.array([":" in name for name in examples.features])

    def chances(self, parts: sparse.csr_array, weights: Floats) -> Floats:
        """Each option's probability."""
        odds = (self.scores @ (parts @ weights[:-1]) + weights[-1]).ravel()[self.cell_of]
        raised = np.exp(np.maximum(odds - np.repeat(np.maximum.reduceat(odds, self.starts), self.sizes), -60.0))
        return np.asarray(raised / np.repeat(np.add.reduceat(raised, self.starts), self.sizes))

    def fit(self, ridge: float, start: Floats | None = None) -> Floats:
        _, filer_of = np.unique(self.filers, return_inverse=True)
        counts = self.counts * np.where(self.is_figure, 1.0, LABEL_WEIGHT)
        counts *= np.minimum(1.0, MAX_FILER_WEIGHT / np.bincount(filer_of, counts))[filer_of]
        shape = (int(filer_of.max()) + 1, self.scores.shape[0])
        by_filer = matrix(
            np.repeat(counts / self.sizes, self.sizes), np.repeat(filer_of, self.sizes), self.score_of, shape
        )
        mass = by_filer @ self.scores @ abs(self.parts)
        kept = np.flatnonzero(np.bincount(mass.indices, minlength=mass.shape[1]) >= MIN_FILERS)
        parts = self.parts[:, kept]
        pull = np.append(ridge * np.where(self.is_word[kept], WORD_RIDGE_FACTOR, 1.0), 0.01)[:, None]
        # Steps in common features are made shorter, by a guess at the curvature. The search then ends far sooner.
        step = (pull + 0.02 * np.append(mass.sum(axis=0)[kept], counts.sum())[:, None]) ** -0.5

        def loss(flat: Floats) -> tuple[float, Floats]:
            weights = flat.reshape(-1, self.class_count) * step
            chances = self.chances(parts, weights)
            right = np.add.reduceat(chances * self.is_right, self.starts)
            slopes = chances * (np.repeat(counts, self.sizes) - self.is_right * np.repeat(counts / right, self.sizes))
            by_score = np.bincount(self.cell_of, slopes, shape[1] * self.class_count).reshape(-1, self.class_count)
            slope = np.vstack([parts.T @ (self.scores.T @ by_score), by_score.sum(axis=0)]) + pull * weights
            return float((pull * weights**2).sum() / 2 - counts @ np.log(right)), (slope * step).ravel()

        rows, weights = np.append(kept, -1), np.zeros((self.parts.shape[1] + 1, self.class_count))
        first = (weights if start is None else start)[rows] / step
        found = optimize.minimize(
            loss, first.ravel(), jac=True, method="L-BFGS-B", tol=1e-5, options={"maxiter": MAX_STEPS}
        )
        weights[rows] = found.x.reshape(-1, self.class_count) * step
        weights[:-1][self.is_word & (abs(weights[:-1]).max(axis=1) < MIN_WORD_WEIGHT)] = 0
        return weights.round(2)

    def outcomes(self, weights: Floats, *, of_first: bool) -> Floats:
        """For each choice: its filer and count, its best or first option's probability, and whether that is right."""
        chances = self.chances(self.parts, weights)
        best = self.starts if of_first else np.lexsort((-chances, np.repeat(self.starts, self.sizes)))[self.starts]
        return np.column_stack([self.filers, self.counts, chances[best], self.is_right[best]])


def report(model: str, outcomes: Floats) -> None:
    filers, counts, chances, right = outcomes.T
    _, filer_of = np.unique(filers, return_inverse=True)
    by_filer = np.bincount(filer_of, counts * right) / np.bincount(filer_of, counts)
    gaps = np.bincount(np.minimum(chances * 10, 9).astype(int), counts * (chances - right))
    print(
        f"{model}: cross-validated on {counts.sum():.0f} figures of {len(by_filer)} filers:",
        f"{counts @ right / counts.sum():.4f} right, {by_filer.mean():.4f} for the mean filer,",
        f"calibration error {abs(gaps).sum() / counts.sum():.4f}",
    )
    if model == RATING:
        sure = counts * (chances >= MEDIUM_SCORE)
        print(
            f"  {sure.sum() / counts.sum():.4f} score {MEDIUM_SCORE} or more, and {sure @ right / sure.sum():.4f} of those are right"
        )


def write_weights(path: Path, examples: Examples, weights: Floats) -> None:
    named = zip(["bias", *examples.features], np.roll(weights, 1, axis=0), strict=True)
    lines = [
        [name, *(f"{weight + 0.0:g}" for weight in row)] for name, row in named if row.any() and name != "bare label"
    ]
    path.write_text("".join("\t".join(line) + "\n" for line in [["feature", *examples.classes], *lines]))


def keyed_filings(folders: list[Path]) -> dict[Path, int]:
    """The submissions that have inline tags or a key, with their filers, less those that are held out."""
    filers = {}
    for path in sorted(path for folder in folders for path in folder.glob("*.txt") if path.stat().st_size):
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as text:
            found = CIK.search(text[:10_000])
            cik = int(found[1]) if found else 0
            if cik % HELD_OUT_EVERY and (path.with_suffix(".key").exists() or text.find(b"<ix:header") >= 0):
                filers[path] = cik
    if not filers:
        raise SystemExit("no submission in these folders has inline XBRL or a key")
    return filers


class Fitter:
    def __init__(self, program: Path, filings: dict[Path, int], scratch: Path):
        self.program, self.filings, self.scratch = program, filings, scratch
        # Each fold has weights that were fitted without its filers.
        self.fold_weights = [shutil.copytree(WEIGHTS, scratch / f"weights-{fold}") for fold in range(FOLDS)]
        self.misses = ""

    def read(self, models: list[str]) -> list[Path]:
        """Reads all filings blind, and returns the folders of examples. Prints how many figures came out right."""
        folders, tallies, self.misses = [], Counter[tuple[str, int]](), ""
        for fold in range(FOLDS):
            out = Path(tempfile.mkdtemp(dir=self.scratch))
            paths = "".join(f"{path}\n" for path, cik in self.filings.items() if fold_of(np.array(cik)) == fold)
            command = [str(self.program), str(self.fold_weights[fold]), str(out), ",".join(models)]
            done = subprocess.run(command, input=paths, stdout=subprocess.PIPE, text=True, check=True)
            for *counts, path in (line.split("\t") for line in done.stdout.splitlines()):
                tallies.update({(str(Path(path).parent), at): int(count) for at, count in enumerate(counts)})
            self.misses += (out / "misses.tsv").read_text(encoding="utf-8")
            folders.append(out)
        for folder in dict.fromkeys(folder for (folder, _), count in tallies.items() if count):
            figures, values, both = (tallies[folder, at] for at in range(3))
            print(f"{folder}: {figures} figures, value {values / figures:.4f}, value and period {both / figures:.4f}")
        return folders

    def fit(self, model: str, folders: list[Path], ridge: float | None, labels: Path | None) -> None:
        examples = joined([read_examples(folder / model) for folder in folders])
        if not len(examples.choices):
            raise SystemExit(f"{model}: no figure gave an example")
        if labels and any(name.startswith("Label:") for name in examples.features) and model != RATING:
            examples = joined([examples, label_examples(self.program, labels, examples.classes)])
        ridge, folds = ridge or RIDGES.get(model, RIDGE), fold_of(examples.choices[:, 0])
        fits, outcomes = [Problem(examples, folds != fold).fit(ridge) for fold in range(FOLDS)], []
        for fold, weights in enumerate(fits):
            outcomes.append(
                Problem(examples, (folds == fold) & examples.is_figure).outcomes(weights, of_first=model == RATING)
            )
            write_weights(self.fold_weights[fold] / f"{model}.tsv", examples, weights)
        report(model, np.concatenate(outcomes))
        weights = Problem(examples, np.ones(len(folds), bool)).fit(ridge, np.mean(fits, axis=0))
        write_weights(WEIGHTS / f"{model}.tsv", examples, weights)


def built_program() -> Path:
    subprocess.run(["cargo", "build", "--profile", "quick", "--example", "training_examples"], cwd=ROOT, check=True)
    return ROOT / "target" / "quick" / "examples" / "training_examples"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("inputs", nargs="+", metavar="FOLDER|MODEL", help="folders of .txt submissions, and models")
    parser.add_argument("--program", type=Path, help="a built training_examples; without it, cargo builds one")
    parser.add_argument("--labels", type=Path, help="a folder with the SEC's sub, pre and num tables as Parquet")
    parser.add_argument("--ridge", type=float, help="try another strength of regularisation")
    parser.add_argument("--check", action="store_true", help="measure the weights; fit only the models that are named")
    parser.add_argument("--misses", type=Path, help="as --check, and list the wrong figures in this file")
    args = parser.parse_intermixed_args()
    program, checks = args.program or built_program(), args.check or args.misses
    known = subprocess.run([program, "models"], capture_output=True, text=True, check=True).stdout.split()
    named, folders = [name for name in known if name in args.inputs], [Path(x) for x in args.inputs if x not in known]
    if unknown := [folder for folder in folders if not folder.is_dir()]:
        raise SystemExit(f"{unknown[0]} is neither a folder nor one of the models: {', '.join(known)}")
    # A full fit reads again for each model, which may build on those before it. Named ones share one reading.
    rounds = [[name for name in named if (name == RATING) == is_last] for is_last in (False, True)]
    if not (named or checks):
        rounds = [[name] for name in known]
    with tempfile.TemporaryDirectory() as scratch:
        fitter = Fitter(program, keyed_filings(folders), Path(scratch))
        for models in filter(None, rounds):
            examples = fitter.read(models)
            for model in models:
                fitter.fit(model, examples, args.ridge, args.labels)
        if checks:
            print("With the models just fitted never having seen the filer:" if named else "On the filers of the fit:")
            fitter.read([])
    if args.misses:
        args.misses.write_text(MISS_COLUMNS.replace(" ", "\t") + "\n" + fitter.misses, encoding="utf-8")


if __name__ == "__main__":
    main()
