"""However a backfill is spread, stored or interrupted, it ends with the rows of one unbroken run."""

import json
import random
import shlex
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import boto3
import duckdb
import pytest
from moto.server import ThreadedMotoServer
from support import EDGARMILL, ROOT, accession, correction, edgarmill, feed_archive, query, rows, spark_submit, tables

DAYS, FILINGS_A_DAY = 8, 14
KILLS, KILLS_A_DATASET = 50, 5


@pytest.fixture(scope="module")
def feed(tmp_path_factory):
    """Days that overlap, with a correction before its filing's day, and a correction and a deletion after."""
    folder = tmp_path_factory.mktemp("feed")
    changes = {
        0: [(f"{accession(90)}.corr01", correction(90))],
        5: [(f"{accession(3)}.corr01", correction(3)), (f"{accession(20)}.corr01", correction(20, "<DELETION>"))],
    }
    for day in range(DAYS):
        numbers = range(day * FILINGS_A_DAY, (day + 1) * FILINGS_A_DAY + 2)
        (folder / f"202401{day + 8:02}.nc.tar.gz").write_bytes(feed_archive(numbers, changes.get(day, [])))
    return folder


@pytest.fixture(scope="module")
def reference(feed, tmp_path_factory):
    dataset = tmp_path_factory.mktemp("reference")
    edgarmill("run", feed, "--out", dataset, "--threads", 1)
    return dataset


@pytest.fixture(scope="module")
def expected(reference):
    return rows(reference)


def test_one_run_holds_each_filing_once_as_corrected(reference, expected):
    forms = query(reference, "filings", "accession, form")
    assert [number for number, _ in forms] == [accession(n) for n in range(DAYS * FILINGS_A_DAY + 2) if n != 20]
    assert [number for number, form in forms if form == "10-K405"] == [accession(3), accession(90)]
    assert all(expected[table][0] for table in ["facts", "cells", "sections", "items", "financials", "corrections"])


def test_three_shards_at_once(feed, expected, tmp_path):
    command = [EDGARMILL, "run", feed, "--out", tmp_path, "--shard"]
    shards = [subprocess.Popen([*command, f"{index}/3"]) for index in range(3)]
    assert [shard.wait() for shard in shards] == [0, 0, 0]
    edgarmill("finish", tmp_path)
    assert rows(tmp_path) == expected


def test_runs_killed_at_random_moments(feed, expected, tmp_path):
    started = time.monotonic()
    edgarmill("run", feed, "--out", tmp_path / "timed")
    duration, moments, kills = time.monotonic() - started, random.Random(7), 0
    while kills < KILLS:
        dataset = Path(tempfile.mkdtemp(dir=tmp_path))
        command = [EDGARMILL, "run", feed, "--out", dataset]
        for _ in range(KILLS_A_DATASET):
            try:
                # A timeout kills with SIGKILL.
                subprocess.run(command, timeout=moments.uniform(0, duration), capture_output=True, check=True)
                break
            except subprocess.TimeoutExpired:
                kills += 1
                # No engine may meet a partial file.
                assert all(path.read_bytes().endswith(b"PAR1") for path in dataset.glob("[a-z]*/year=*/*"))
        edgarmill("run", feed, "--out", dataset)
        assert rows(dataset) == expected


def test_a_full_disk_is_a_clear_error_and_loses_nothing(feed, reference, expected, tmp_path):
    if subprocess.run(["unshare", "-rm", "true"], check=False).returncode:
        pytest.skip("a small disk needs a mount namespace")
    size = sum(path.stat().st_blocks * 512 for path in reference.rglob("*.parquet"))
    run = shlex.join([EDGARMILL, "run", str(feed), "--out", "disk/dataset"])
    script = f"""set -e; mkdir disk; mount -t tmpfs -o size=4k tmpfs disk
        for size in 16k {size // 3} {size * 2 // 3}; do
            mount -o remount,size=$size disk; {run} 2>>errors || echo $?
        done
        mount -o remount,size={size * 20} disk; {run}; cp -r disk/dataset ."""
    result = subprocess.run(["unshare", "-rm", "sh", "-c", script], cwd=tmp_path, stdout=subprocess.PIPE, check=True)
    assert result.stdout.split() == [b"2"] * 3
    assert (tmp_path / "errors").read_text().count("No space left on device") >= 3
    assert rows(tmp_path / "dataset") == expected


@pytest.fixture
def s3():
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    url = f"http://127.0.0.1:{server.get_host_and_port()[1]}"
    keys = {"aws_access_key_id": "test", "aws_secret_access_key": "test"}
    bucket = boto3.resource("s3", endpoint_url=url, region_name="us-east-1", **keys).create_bucket(Bucket="edgar")
    env = {name.upper(): key for name, key in keys.items()}
    env |= {"AWS_ENDPOINT_URL": url, "AWS_ALLOW_HTTP": "true", "AWS_REGION": "us-east-1", "NO_PROXY": "127.0.0.1"}
    yield bucket, env
    bucket.objects.delete()
    server.stop()


def download(bucket, prefix, folder):
    for entry in bucket.objects.filter(Prefix=prefix):
        path = folder / entry.key.removeprefix(prefix)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(entry.get()["Body"].read())
    return folder


def test_s3_in_and_out(feed, expected, s3, tmp_path):
    bucket, env = s3
    for archive in feed.iterdir():
        bucket.upload_file(archive, f"feed/{archive.name}")
    edgarmill("run", "s3://edgar/feed/20240109.nc.tar.gz", "--out", "s3://edgar/dataset", env=env)
    for index in range(2):
        edgarmill("run", "s3://edgar/feed/", "--out", "s3://edgar/dataset", "--shard", f"{index}/2", env=env)
    edgarmill("finish", "s3://edgar/dataset", env=env)
    assert rows(download(bucket, "dataset/", tmp_path / "copy")) == expected
    assert "s3://edgar/none" in edgarmill("run", "s3://edgar/none", "--out", tmp_path / "x", expect=2, env=env).stderr


def upload(bucket, folder, prefix):
    for path in filter(Path.is_file, folder.rglob("*")):
        bucket.upload_file(path, f"{prefix}{path.relative_to(folder)}")


def test_an_upload_that_arrives_after_its_lease_is_deleted(feed, s3, tmp_path):
    bucket, env = s3
    day, dataset = feed / "20240109.nc.tar.gz", "s3://edgar/dataset"
    edgarmill("run", day, "--out", dataset, "--shard", "0/1", env=env)
    stalled = download(bucket, "dataset/", tmp_path / "stalled")
    (listed,) = stalled.glob("_edgarmill/work/*.publishing.json")
    (late,) = (name for name in json.loads(listed.read_text()) if name.startswith("cells/year=2024"))
    for name in [late, f"_edgarmill/work/{listed.name.replace('publishing', 'receipt')}"]:
        bucket.Object(f"dataset/{name}").delete()
    edgarmill("run", day, "--out", dataset, env=env)
    expected = rows(download(bucket, "dataset/", tmp_path / "before"))

    bucket.upload_file(stalled / late, f"dataset/{late}")
    assert json.loads(edgarmill("status", dataset, "--json", expect=1, env=env).stdout)["unknown_files"] == [late]
    edgarmill("run", day, "--out", dataset, env=env)
    edgarmill("status", dataset, "--verify", env=env)
    assert rows(download(bucket, "dataset/", tmp_path / "after")) == expected


@pytest.fixture
def format_1(tmp_path):
    with tarfile.open(ROOT / "tests/data/format-1.tar.gz") as archive:
        archive.extractall(tmp_path / "old", filter="data")
    return tmp_path / "old"


def assert_upgraded(dataset, reference):
    """Each file has the columns of a dataset that is written today."""
    columns = "SELECT DISTINCT list(name ORDER BY column_id) FROM parquet_schema(?) GROUP BY file_name"
    for table in tables(reference):
        old, new = (duckdb.execute(columns, [f"{it}/{table}/*/*.parquet"]).fetchall() for it in (dataset, reference))
        assert old == new
    assert [form for _, form in query(dataset, "filings", "accession, form")] == ["10-K/A", "10-K", "10-K", "10-K"]


def test_upgrades_killed_at_random_moments(format_1, reference, tmp_path):
    shutil.copytree(format_1 / "unsettled", tmp_path / "timed")
    started = time.monotonic()
    edgarmill("finish", tmp_path / "timed")
    duration, moments = time.monotonic() - started, random.Random(7)
    for attempt in range(KILLS // KILLS_A_DATASET):
        dataset = shutil.copytree(format_1 / "unsettled", tmp_path / str(attempt))
        for _ in range(KILLS_A_DATASET):
            with subprocess.Popen([EDGARMILL, "finish", dataset], stderr=subprocess.DEVNULL) as upgrade:
                time.sleep(moments.uniform(0, duration / 2))
                upgrade.kill()
        edgarmill("finish", dataset)
        edgarmill("status", dataset, "--verify")
        assert_upgraded(dataset, reference)
        assert rows(dataset) == rows(tmp_path / "timed")


def test_upgrade_and_repair_on_s3(format_1, reference, s3, tmp_path):
    bucket, env = s3
    upload(bucket, format_1 / "settled", "dataset/")
    edgarmill("status", "s3://edgar/dataset", env=env)
    edgarmill("run", format_1 / "second.nc", "--out", "s3://edgar/dataset", env=env)
    bucket.Object("dataset/_edgarmill/catalog.json").delete()
    bucket.upload_file(next(format_1.glob("settled/cells/year=2024/*")), "dataset/cells/year=2024/x (1).parquet")
    assert "Set aside" in edgarmill("repair", "s3://edgar/dataset", env=env).stderr
    assert_upgraded(download(bucket, "dataset/", tmp_path / "copy"), reference)


def test_duckdb_gets_an_answer_while_corrections_rewrite_its_files(feed, tmp_path):
    dataset, connection = tmp_path / "dataset", duckdb.connect()
    edgarmill("run", feed / "20240109.nc.tar.gz", "--out", dataset)

    def correct():
        for number in range(FILINGS_A_DAY, 2 * FILINGS_A_DAY):
            (tmp_path / f"{number}.nc").write_bytes(correction(number))
            edgarmill("run", tmp_path / f"{number}.nc", "--out", dataset)

    count = f"SELECT count(form), sum(length(text)) FROM '{dataset}/cells/*/*.parquet'"
    expected = connection.execute(count).fetchall()
    with ThreadPoolExecutor() as pool:
        correcting = pool.submit(correct)
        while not correcting.done():
            assert connection.execute(count).fetchall() == expected
        correcting.result()


def test_the_views_of_a_copy_read_the_copy(reference, tmp_path, monkeypatch):
    copy = shutil.copytree(reference, tmp_path / "copy")
    shutil.rmtree(copy / "filings/year=2024")

    def count_from(folder):
        monkeypatch.chdir(folder)
        connection = duckdb.connect()
        connection.execute((copy / "views.sql").read_text())
        return connection.execute("SELECT count(*) FROM filings").fetchall()

    assert count_from(copy) == query(copy, "filings", "count(*)") != query(reference, "filings", "count(*)")
    assert "copied from" in edgarmill("status", copy, expect=1).stdout
    edgarmill("finish", copy)
    assert "copied from" not in edgarmill("status", copy, expect=1).stdout
    assert count_from(reference) == query(copy, "filings", "count(*)")


def test_an_s3_object_longer_than_one_request(s3, tmp_path):
    bucket, env = s3
    padding = ("padding.bin", random.Random(1).randbytes(17 << 20))
    bucket.put_object(Key="day.tar.gz", Body=feed_archive([1], [padding, ("more.tar.gz", feed_archive([2]))]))
    with zipfile.ZipFile(tmp_path / "day.zip", "w") as archive:
        for name, content in [("z.tar.gz", feed_archive([3])), padding, ("a.tar.gz", feed_archive([4]))]:
            archive.writestr(name, content)
    bucket.upload_file(tmp_path / "day.zip", "day.zip")
    edgarmill("run", "s3://edgar", "--out", tmp_path / "dataset", env=env)
    assert query(tmp_path / "dataset", "filings", "accession") == [(accession(n),) for n in range(1, 5)]


# Stands for the binary. Once, when a shard has written something, it kills that run and the executor above it.
SABOTEUR = """#!{python}
import os, pathlib, signal, subprocess, sys, time

def executor():
    process = os.getppid()
    while b"CoarseGrainedExecutorBackend" not in pathlib.Path(f"/proc/{{process}}/cmdline").read_bytes():
        process = int(pathlib.Path(f"/proc/{{process}}/stat").read_text().rpartition(")")[2].split()[1])
    return process

run, done = subprocess.Popen([{binary!r}, *sys.argv[1:]]), pathlib.Path({done!r})
if "0/4" in sys.argv and not done.exists():
    done.touch()
    while run.poll() is None and not any(pathlib.Path({dataset!r}).glob("facts/year=[12]*/*")):
        time.sleep(0.002)
    run.kill()
    os.kill(executor(), signal.SIGKILL)
sys.exit(run.wait())
"""


def test_spark_with_an_executor_killed_midway(feed, expected, tmp_path):
    saboteur, dataset = tmp_path / "edgarmill", tmp_path / "dataset"
    places = {"python": sys.executable, "binary": EDGARMILL, "done": tmp_path / "done", "dataset": dataset}
    saboteur.write_text(SABOTEUR.format(**{name: str(place) for name, place in places.items()}))
    saboteur.chmod(0o755)
    arguments = [ROOT / "jobs/spark_backfill.py", feed, "--shards", "4", "--out", dataset]
    result = spark_submit("local-cluster[2,1,1024]", *arguments, cwd=tmp_path, env={"EDGARMILL": str(saboteur)})
    assert "ExecutorLostFailure" in result.stderr
    assert rows(dataset) == expected


COUNT_IN_SPARK = """
import json, sys
from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
counts = {table: len(spark.read.parquet(f"{sys.argv[1]}/{table}").collect()) for table in sys.argv[2:]}
open("counts.json", "w").write(json.dumps(counts))
"""


def test_duckdb_and_spark_read_every_table_alike(reference, expected, tmp_path):
    (tmp_path / "count.py").write_text(COUNT_IN_SPARK)
    spark_submit("local[1]", "count.py", reference, *tables(reference), cwd=tmp_path)
    assert json.loads((tmp_path / "counts.json").read_text()) == {table: n for table, (n, _) in expected.items()}
