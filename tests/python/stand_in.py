"""A stand-in for sec.gov on loopback, which misbehaves on request as the real one is known to."""

import gzip
import threading
import time
import zlib
from collections import defaultdict
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

IDENTITY = "Test Works ops@works.example"
ABSENT = b"<?xml version='1.0'?><Error><Code>AccessDenied</Code><Message>Access Denied</Message></Error>"
BLOCKED = b"<html><title>SEC.gov | Request Rate Threshold Exceeded</title></html>"
UNDECLARED = b"<html><title>SEC.gov | Your Request Originates from an Undeclared Automated Tool</title></html>"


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
        self.files, self.faults, self.requests = {}, defaultdict(list), []
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.env = {"EDGARMILL_BASE_URL": self.url, "EDGARMILL_IDENTITY": IDENTITY, "NO_PROXY": "127.0.0.1"}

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
