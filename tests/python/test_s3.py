"""S3 as users meet it: slow lines, outages, kills, and keys and URLs that other tools wrote."""

import base64
import contextlib
import os
import random
import socket
import socketserver
import subprocess
import threading
import time
from pathlib import Path

import pytest
from support import EDGARMILL, accession, edgarmill, feed_archive, query
from test_backfill import download, s3  # noqa: F401 - a fixture

# ruff: noqa: F811 - pytest passes fixtures by name


class Line(socketserver.ThreadingTCPServer):
    """A proxy on loopback. All uploads share its rate, and while it is down it drops every connection."""

    daemon_threads = True

    def __init__(self, port: int) -> None:
        super().__init__(("127.0.0.1", 0), Connection)
        self.port, self.bytes_per_second, self.down_until = port, float("inf"), 0.0
        self.turn, self.began_publishing = threading.Lock(), threading.Event()


class Connection(socketserver.BaseRequestHandler):
    def handle(self) -> None:
        with socket.create_connection(("127.0.0.1", self.server.port)) as store:
            threading.Thread(target=self.carry, args=(store, self.request), daemon=True).start()
            self.carry(self.request, store)

    def carry(self, source: socket.socket, sink: socket.socket) -> None:
        line = self.server
        with contextlib.suppress(OSError):
            while (data := source.recv(1 << 16)) and time.monotonic() > line.down_until:
                if source is self.request:
                    with line.turn:
                        time.sleep(len(data) / line.bytes_per_second)
                    if data.startswith(b"PUT") and b"publishing.json" in data[:200]:
                        line.began_publishing.set()
                sink.sendall(data)
        for end in (source, sink):
            with contextlib.suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)


@pytest.fixture
def proxied(s3):
    bucket, env = s3
    with Line(int(env["AWS_ENDPOINT_URL"].rpartition(":")[2])) as line:
        threading.Thread(target=line.serve_forever, daemon=True).start()
        yield bucket, line, env | {"AWS_ENDPOINT_URL": f"http://127.0.0.1:{line.server_address[1]}"}
        line.shutdown()


def start(tmp_path: Path, env: dict[str, str]) -> subprocess.Popen:
    (tmp_path / "day.tar.gz").write_bytes(feed_archive(range(10)))
    return subprocess.Popen(
        [EDGARMILL, "run", tmp_path / "day.tar.gz", "--out", "s3://edgar/data"], env=os.environ | env
    )


def test_an_upload_at_one_megabyte_a_second_finishes(proxied, tmp_path):
    """The file takes longer than the 30 seconds that the S3 client allows a request by default."""
    bucket, line, env = proxied
    noise = base64.b64encode(random.Random(1).randbytes(33 << 20))
    text = b"".join(b"<p>" + noise[at : at + 2_000] for at in range(0, len(noise), 2_000))
    (tmp_path / f"{accession(1)}.txt").write_bytes(
        f"<SUBMISSION>\n<ACCESSION-NUMBER>{accession(1)}\n<TYPE>6-K\n<FILING-DATE>20240102\n<DOCUMENT>\n".encode()
        + b"<TYPE>6-K\n<SEQUENCE>1\n<TEXT>\n<html>%b\n</TEXT>\n</DOCUMENT>\n</SUBMISSION>\n" % text
    )
    line.bytes_per_second = 1e6
    edgarmill("run", tmp_path, "--out", "s3://edgar/data", env=env)
    assert max(entry.size for entry in bucket.objects.all()) > 32e6
    edgarmill("status", "s3://edgar/data", env=env)


def test_an_outage_of_ten_seconds_is_ridden_out(proxied, tmp_path):
    bucket, line, env = proxied
    with start(tmp_path, env) as run:
        assert line.began_publishing.wait(60)
        line.down_until = time.monotonic() + 10
    assert run.returncode == 0
    assert time.monotonic() > line.down_until
    assert len(query(download(bucket, "data/", tmp_path / "copy"), "filings")) == 10


def test_a_kill_leaves_no_temporary_files(proxied, tmp_path):
    _, line, env = proxied
    (temporary := tmp_path / "tmp").mkdir()
    with start(tmp_path, env | {"TMPDIR": str(temporary)}) as run:
        assert line.began_publishing.wait(60)
        run.kill()
    assert run.returncode == -9
    assert not list(temporary.iterdir())


@pytest.mark.parametrize(
    ("url", "numbers"),
    [
        ("s3a://edgar/feed", [1, 2]),
        ("s3://edgar/feed//2024/2.tar.gz", [2]),
        ("s3://edgar/feed//2024/", [2]),
        ("s3://edgar//feed//1.tar.gz", [1]),
    ],
)
def test_urls_and_keys_of_other_tools(url, numbers, s3, tmp_path):
    bucket, env = s3
    bucket.put_object(Key="feed/1.tar.gz", Body=feed_archive([1]))
    bucket.put_object(Key="feed//2024/2.tar.gz", Body=feed_archive([2]))
    edgarmill("run", url, "--out", "s3a://edgar/out//data/", env=env)
    copy = download(bucket, "out/data/", tmp_path)
    assert query(copy, "filings", "accession") == [(accession(number),) for number in numbers]
