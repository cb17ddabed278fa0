"""What the tests share: the binary, invented feed archives, and a dataset's rows."""

import io
import os
import subprocess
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


def accession(number):
    return f"0009900001-24-{number:06}"


def filing(number):
    """One of the sample filings, under a new accession."""
    sample = SAMPLES[number % len(SAMPLES)]
    return sample.read_bytes().replace(sample.stem.encode(), accession(number).encode())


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
