#!/usr/bin/env python3
"""Times the release binary beside its peers, in one run, and prints Markdown tables.

    pip install -r scripts/bench/requirements.txt
    scripts/benchmark.py CORPUS [SECTION...]

CORPUS holds `submissions/`. The binary is $EDGARMILL, or else target/release/edgarmill.
"""

import argparse
import tempfile
from pathlib import Path

from bench import scale, search, speed
from bench.timing import Bench, hardware

SECTIONS = {
    "peers": speed.whole_pipeline,
    "jobs": speed.single_jobs,
    "stages": speed.stages,
    "archives": speed.archives,
    "commands": speed.commands,
    "shapes": scale.shapes,
    "loose": scale.loose,
    "million": scale.million,
    "memory": scale.memory,
    "compact": scale.compact,
    "nightly": scale.nightly,
    "lookup": scale.lookup,
    "search": search.scan,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"any of {', '.join(SECTIONS)}; all by default")
    args = parser.parse_args()
    if unknown := set(args.sections) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(sorted(unknown))}")
    print(hardware())
    for name in args.sections or SECTIONS:
        with tempfile.TemporaryDirectory() as scratch:
            SECTIONS[name](Bench(args.corpus / "submissions", Path(scratch)))


if __name__ == "__main__":
    main()
