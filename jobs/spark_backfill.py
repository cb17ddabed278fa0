"""Spreads a backfill over Spark's executors, one shard a task, and finishes the dataset on the driver.

    spark-submit jobs/spark_backfill.py --shards 512 --out s3://bucket/edgar s3://bucket/feed

Every other argument goes to `edgarmill run`. The driver and the executors need the edgarmill wheel, and must all
see the inputs and the output. Exit codes are those of `edgarmill run`.
"""

import argparse
import os
import shutil
import subprocess
import sys
import sysconfig
import time

from pyspark import TaskContext
from pyspark.sql import SparkSession

FINISHED_WITH_PROBLEMS = 1
COULD_NOT_RUN = 2
# A lost executor's process may hold its shard for a moment longer.
SECONDS_BEFORE_RETRY = 5
QUOTED_CHARACTERS = 2000


def binary() -> str:
    """$EDGARMILL, else the wheel's binary beside this Python, else the one on the path."""
    found = os.environ.get("EDGARMILL") or shutil.which("edgarmill", path=sysconfig.get_path("scripts"))
    found = found or shutil.which("edgarmill")
    if not found:
        raise FileNotFoundError("edgarmill is not installed on this machine: pip install its wheel")
    return found


def run_shard(index: int, shards: int, arguments: list[str]) -> int:
    """Raises unless the shard was finished, so that Spark tries again. The next attempt resumes."""
    task = TaskContext.get()
    assert task is not None
    time.sleep(SECONDS_BEFORE_RETRY * task.attemptNumber())
    command = [binary(), "run", *arguments, "--shard", f"{index}/{shards}", "--threads", str(max(1, int(task.cpus())))]
    result = subprocess.run(command, stderr=subprocess.PIPE, text=True, errors="replace", check=False)
    sys.stderr.write(result.stderr)
    # A damaged filing would be just as damaged on another attempt.
    if result.returncode not in (0, FINISHED_WITH_PROBLEMS):
        raise RuntimeError(f"shard {index} exited with {result.returncode}: {result.stderr[-QUOTED_CHARACTERS:]}")
    return result.returncode


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False
    )
    parser.add_argument("--out", required=True, help="the dataset's folder or s3:// URL")
    parser.add_argument("--shards", required=True, type=int, help="how many tasks; a few for each task slot")
    options, others = parser.parse_known_args()
    if options.shards < 1:
        parser.error("--shards must be at least 1")
    shards, arguments = options.shards, [*others, "--out", options.out]
    edgarmill = binary()

    # Two attempts at one shard must not run at once.
    spark = SparkSession.builder.appName("edgarmill").config("spark.speculation", "false").getOrCreate()
    try:
        tasks = spark.sparkContext.parallelize(range(shards), shards)
        codes = tasks.map(lambda index: run_shard(index, shards, arguments)).collect()
    except Exception as error:  # noqa: BLE001 - Spark wraps a task's failure in a class of py4j's
        print(f"edgarmill: a shard kept failing; run this again to resume\n{error}", file=sys.stderr)
        return COULD_NOT_RUN
    finally:
        spark.stop()
    finished = subprocess.run([edgarmill, "finish", options.out], check=False).returncode
    return max(*codes, finished if finished >= 0 else COULD_NOT_RUN)


if __name__ == "__main__":
    sys.exit(main())
