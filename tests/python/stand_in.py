"""A stand-in for sec.gov on loopback, which misbehaves on request as the real one is known to."""

import gzip
import json
import random
import threading
import time
import zlib
from collections import defaultdict
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from support import accession, feed_archive

IDENTITY = "Test Works ops@works.example"
ABSENT = b"<?xml version='1.0'?><Error><Code>AccessDenied</Code><Message>Access Denied</Message></Error>"
BLOCKED = b"<html><title>SEC.gov | Request Rate Threshold Exceeded</title></html>"
UNDECLARED = b"<html><title>SEC.gov | Your Request Originates from an Undeclared Automated Tool</title></html>"
DAY = date(2024, 1, 2)
TICKERS = "/files/company_tickers.json"


def quarter_of(day):
    return f"{day.year}/QTR{(day.month + 2) // 3}"


def feed_path(day):
    return f"/Archives/edgar/Feed/{quarter_of(day)}/{day:%Y%m%d}.nc.tar.gz"


def index_path(day):
    return f"/Archives/edgar/full-index/{quarter_of(day)}/master.gz"


def submission_path(number, cik=77):
    return f"/Archives/edgar/data/{cik}/{accession(number)}.txt"


@dataclass
class Filed:
    """A small filing whose header agrees with its line in the index."""

    number: int
    day: date
    form: str = "10-K"
    cik: int = 77

    def header(self):
        return (
            f"<SEC-HEADER>\nACCESSION NUMBER:\t\t{accession(self.number)}\nCONFORMED SUBMISSION TYPE:\t{self.form}\n"
            f"FILED AS OF DATE:\t\t{self.day:%Y%m%d}\n\nFILER:\n\n\tCOMPANY DATA:\t\n"
            f"\t\tCOMPANY CONFORMED NAME:\t\t\tMILL CO\n\t\tCENTRAL INDEX KEY:\t\t\t{self.cik:010}\n</SEC-HEADER>\n"
        ).encode()

    def text(self):
        # Words that hardly compress, so that a cut through an archive leaves its first filings whole.
        words = random.Random(self.number).randbytes(4000).hex(" ", 4)
        document = f"<DOCUMENT>\n<TYPE>{self.form}\n<SEQUENCE>1\n<TEXT>\n{words}\n</TEXT>\n</DOCUMENT>\n"
        return b"<SEC-DOCUMENT>\n" + self.header() + document.encode() + b"</SEC-DOCUMENT>\n"


@dataclass
class Request:
    path: str
    range: str | None
    time: float


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        sec = self.server
        sec.requests.append(Request(self.path, self.headers["Range"], time.monotonic()))
        fault = sec.faults[self.path].pop(0) if sec.faults[self.path] else None
        if self.headers["User-Agent"] != IDENTITY:
            self.answer(403, gzip.compress(UNDECLARED), {"Content-Encoding": "gzip"})
        elif isinstance(fault, tuple):
            self.answer(*fault)
        elif self.path in sec.files:
            self.send_file(sec.files[self.path], fault)
        else:
            self.answer(403, ABSENT)

    def send_file(self, content, cut_after):
        headers = {"ETag": f'"{zlib.crc32(content)}"'}
        if "gzip" in self.headers.get("Accept-Encoding", "") and not content.startswith(b"\x1f\x8b"):
            self.server.gzipped.append(self.path)
            return self.answer(200, gzip.compress(content), headers | {"Content-Encoding": "gzip"}, cut_after)
        if not self.headers["Range"] or self.headers["If-Range"] != headers["ETag"]:
            return self.answer(200, content, headers, cut_after)
        start = int(self.headers["Range"].removeprefix("bytes=").removesuffix("-"))
        if start >= len(content):
            return self.answer(416, b"")
        headers["Content-Range"] = f"bytes {start}-{len(content) - 1}/{len(content)}"
        return self.answer(206, content[start:], headers, cut_after)

    def answer(self, status, body, headers=None, cut_after=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body[:cut_after])

    def log_message(self, *_):
        pass


class StandIn(ThreadingHTTPServer):
    """Serves `files` by path. `faults` holds each path's next answers: a status and body, or a length to cut at."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.files, self.faults, self.requests, self.gzipped = {}, defaultdict(list), [], []
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.env = {"EDGARMILL_BASE_URL": self.url, "EDGARMILL_IDENTITY": IDENTITY, "NO_PROXY": "127.0.0.1"}

    def serve_tickers(self):
        self.files[TICKERS] = json.dumps({"0": {"cik_str": 77, "ticker": "MILL-B", "title": "Mill Co"}}).encode()

    def serve_day(self, day, filings, others=()):
        members = [(f"{accession(filing.number)}.nc", filing.text()) for filing in filings]
        self.files[feed_path(day)] = feed_archive([], [*members, *others])

    def serve_index(self, filings, also_under=None):
        """The indexes of these filings' quarters, and each filing singly. `also_under` gives some a second party."""
        indexes = defaultdict(
            lambda: "Description: Master Index\nCIK|Company Name|Form Type|Date Filed|Filename\n---\n"
        )
        for filing in filings:
            for cik in {filing.cik, (also_under or {}).get(filing.number, filing.cik)}:
                path = submission_path(filing.number, cik)
                line = f"{cik}|A | B CO|{filing.form}|{filing.day}|{path.removeprefix('/Archives/')}\n"
                indexes[index_path(filing.day)] += line
                self.files[path] = filing.text()
        self.files.update({path: gzip.compress(text.encode(), mtime=0) for path, text in indexes.items()})

    def take_paths(self):
        """The paths asked for since the last call."""
        paths, self.requests = [request.path for request in self.requests], []
        return paths


@contextmanager
def running():
    with StandIn() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
