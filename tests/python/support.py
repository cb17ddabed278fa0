"""What the tests share: the binary, invented feed archives, and a dataset's rows."""

import io
import os
import subprocess
import sys
import sysconfig
import tarfile
from pathlib import Path

import duckdb

ROOT = Path(__file__).resolve().parents[2]
EDGARMILL = os.environ.get("EDGARMILL", str(ROOT / "target/quick/edgarmill"))
SAMPLES = sorted((ROOT / "fixtures/sample").iterdir())


def edgarmill(*arguments, expect=0, env=None):
    command = [EDGARMILL, *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, env=os.environ | (env or {}), check=False)
    assert result.returncode == expect, result.stderr
    return result


def spark_submit(master, *arguments, cwd, env=None):
    scripts = sysconfig.get_path("scripts")
    settings = ["spark.ui.enabled=false", "spark.driver.host=127.0.0.1", "spark.executor.memory=512m"]
    command = [f"{scripts}/spark-submit", "--master", master, *(f"--conf={setting}" for setting in settings)]
    spark = {"PYSPARK_PYTHON": sys.executable, "SPARK_LOCAL_IP": "127.0.0.1", "SPARK_LOCAL_HOSTNAME": "localhost"}
    env = os.environ | spark | {"PATH": f"{scripts}:{os.environ['PATH']}"} | (env or {})
    result = subprocess.run([*command, *arguments], cwd=cwd, env=env, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr[-5000:]
    return result


def accession(number):
    return f"0009900001-24-{number:06}"


def filing(number):
    """One of the sample filings, under a new accession."""
    sample = SAMPLES[number % len(SAMPLES)]
    return sample.read_bytes().replace(sample.stem.encode(), accession(number).encode())


def annual_report(accession, documents):
    """A 10-K with these documents, given by type."""
    text = (
        f"<SEC-DOCUMENT>{accession}.txt\n<SEC-HEADER>\nACCESSION NUMBER:\t{accession}\n"
        "CONFORMED SUBMISSION TYPE:\t10-K\nFILED AS OF DATE:\t20240301\nFILER:\n\tCOMPANY DATA:\n"
        "\t\tCOMPANY CONFORMED NAME:\tTEST WORKS INC\n\t\tCENTRAL INDEX KEY:\t0009900099\n</SEC-HEADER>\n"
    )
    for number, (kind, body) in enumerate(documents.items(), 1):
        text += f"<DOCUMENT>\n<TYPE>{kind}\n<SEQUENCE>{number}\n<FILENAME>d{number}.htm\n"
        text += f"<TEXT>\n{body}\n</TEXT>\n</DOCUMENT>\n"
    return text + "</SEC-DOCUMENT>\n"


def correction(number, change="<TYPE>10-K405"):
    return (
        f"<SUBMISSION>\n<CORRECTION>\n<TIMESTAMP>20240301:120000\n<ACCESSION-NUMBER>{accession(number)}\n"
        f"{change}\n</SUBMISSION>\n"
    ).encode()


def feed_archive(numbers, others=()):
    """A day's archive of these filings, and of other members given by name and content."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz", compresslevel=1) as archive:
        for name, content in [*((f"{accession(number)}.nc", filing(number)) for number in numbers), *others]:
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def query(dataset, table, select="*"):
    files = f"read_parquet('{dataset}/{table}/**/*.parquet')"
    return duckdb.connect().execute(f"select {select} from {files} t order by all").fetchall()


def tables(dataset):
    return sorted({path.relative_to(dataset).parts[0] for path in dataset.glob("[a-z]*/year=*/*.parquet")})


def rows(dataset):
    """Each table's count and a checksum of its rows, with the inputs' folder left out of them."""
    row = r"regexp_replace(t::varchar, '[^ ]*/([0-9]{8}\.nc\.tar\.gz)''?', '\1', 'g')"
    return {table: query(dataset, table, f"count(*), sum(hash({row}))")[0] for table in tables(dataset)}
