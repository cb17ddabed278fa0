"""Runs commands and measures them."""

import os
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BINARY = os.environ.get("EDGARMILL", str(ROOT / "target/release/edgarmill"))
REPEATS = 3


@dataclass
class Cost:
    cpu: float
    wall: float
    peak_mb: float
    system: float


def child_seconds() -> tuple[float, float]:
    """User and system time."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime, usage.ru_stime


def measure(*command: object) -> Cost:
    # A forked child starts with its parent's peak memory, so a small program in between does the measuring.
    with tempfile.NamedTemporaryFile("r") as usage:
        started = time.perf_counter()
        timed = ["/usr/bin/time", "-qf", "%M", "-o", usage.name, *map(str, command)]
        before = child_seconds()
        done = subprocess.run(timed, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=False)
        wall = time.perf_counter() - started
        user, system = (now - then for now, then in zip(child_seconds(), before, strict=True))
        if done.returncode:
            raise SystemExit(f"{' '.join(map(str, command))} exited with {done.returncode}:\n{done.stderr[-2000:]}")
        return Cost(user + system, wall, int(usage.read()) * 1024 / 1e6, system)


@dataclass
class Bench:
    corpus: Path
    scratch: Path

    @property
    def out(self) -> Path:
        return self.scratch / "out"

    def folder(self, name: str) -> Path:
        path = self.scratch / re.sub(r"\W+", "-", name)
        path.mkdir()
        return path

    def run(self, source: Path, *flags: object, command: str = "run", repeats: int = REPEATS, cores: int = 0) -> Cost:
        """The quickest of a few runs, each into an empty dataset, and on this many cores if given."""
        pinned = ["taskset", "-c", f"0-{cores - 1}"] if cores else []
        costs = []
        for _ in range(repeats):
            shutil.rmtree(self.out, ignore_errors=True)
            costs.append(measure(*pinned, BINARY, command, source, "--out", self.out, *flags))
        return min(costs, key=lambda cost: cost.wall)


def native(job: str, folder: Path) -> dict[str, float]:
    """CPU seconds from benches/native.rs."""
    command = ["cargo", "bench", "-q", "--bench", "native", "--", job, str(folder.resolve())]
    lines = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()
    return {name: float(seconds) for name, seconds in (line.split("\t") for line in lines)}


def peer(name: str, folder: Path) -> tuple[float, list[Path]]:
    """A Python peer's CPU seconds, with no network, and the files that it could read."""
    command = ["unshare", "-rn", sys.executable, str(Path(__file__).with_name("peers.py")), name, str(folder)]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    timed = [line.split("\t") for line in lines if line.startswith("timed\t")]
    return sum(float(seconds) for _, _, seconds in timed), [Path(path) for _, path, _ in timed]


def megabytes(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6


def hardware() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"Hardware: {model[1] if model else 'unknown processor'}, {os.cpu_count()} virtual cores."


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    def shown(value: object) -> str:
        if not isinstance(value, float):
            return str(value)
        return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 10 else f"{value:.2f}"

    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(shown, row))} |", flush=True)
