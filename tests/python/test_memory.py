"""One filing that needs more memory than there is costs only itself, and is named."""

import json
import re
import resource
import shlex
import subprocess
import time
from pathlib import Path

import pytest
from support import EDGARMILL, accession, edgarmill, feed_archive, filing, query

LIMIT = 600 << 20
GOOD = [accession(number) for number in range(10)]
HUGE = accession(99)


def huge() -> bytes:
    """Its 4 million cells take well over the limit."""
    row = "<tr><td>Holding" + "<td>1,234" * 8
    table = f"<p>Holdings<table><tr><td>{'<td>2023' * 8}{row * 1_000}</table>"
    return (
        f"<SUBMISSION>\n<ACCESSION-NUMBER>{HUGE}\n<TYPE>N-CSR\n<FILING-DATE>20240102\n<DOCUMENT>\n<TYPE>N-CSR\n"
        f"<SEQUENCE>1\n<TEXT>\n<html>{table * 500}\n</TEXT>\n</DOCUMENT>\n</SUBMISSION>\n"
    ).encode()


@pytest.fixture(params=["loose", "archived"])
def inputs(request: pytest.FixtureRequest, tmp_path: Path) -> Path:
    folder = tmp_path / "in"
    folder.mkdir()
    if request.param == "loose":
        for name, content in [(HUGE, huge()), *((accession(number), filing(number)) for number in range(10))]:
            (folder / f"{name}.txt").write_bytes(content)
    else:
        later = [(f"{accession(number)}.nc", filing(number)) for number in range(5, 10)]
        (folder / "day.tar.gz").write_bytes(feed_archive(range(5), [(f"{HUGE}.nc", huge()), *later]))
    return folder


def command(inputs: Path, out: Path) -> list[str]:
    return [EDGARMILL, "run", str(inputs), "--out", str(out), "--threads", "2"]


def assert_only_it_is_lost(out: Path, code: int, log: str) -> None:
    assert code == 1, log
    assert re.search(f"out_of_memory: .*{HUGE}", log)
    assert query(out, "filings", "accession") == [(name,) for name in GOOD]
    [message] = [message for code, message in query(out, "problems", "code, message") if code == "out_of_memory"]
    assert HUGE in message
    assert len(json.loads(edgarmill("status", out, "--json", expect=1).stdout)["damaged_inputs"]) == 1


def assert_more_memory_gets_it(inputs: Path, out: Path) -> None:
    edgarmill("run", inputs, "--out", out)
    assert query(out, "filings", "accession") == [(name,) for name in [*GOOD, HUGE]]
    assert ("out_of_memory",) not in query(out, "problems", "code")
    edgarmill("status", out)


def test_when_an_allocation_fails(inputs: Path, tmp_path: Path) -> None:
    def cap() -> None:
        resource.setrlimit(resource.RLIMIT_AS, (LIMIT, LIMIT))

    out = tmp_path / "out"
    for _night in range(2):
        run = subprocess.run(command(inputs, out), preexec_fn=cap, capture_output=True, text=True, check=False)
        assert_only_it_is_lost(out, run.returncode, run.stderr)
    assert_more_memory_gets_it(inputs, out)


def resident(process: subprocess.Popen) -> int:
    found = re.search(r"RssAnon:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
    return int(found[1]) << 10 if found else 0


def on_a_small_machine(inputs: Path, out: Path) -> tuple[int, str]:
    """Plays the kernel of a small machine, by keeping the run's own /proc/meminfo.

    It kills nothing, since on a busy machine it would lag behind the run. A run that ignores it lands the huge filing.
    """
    if subprocess.run(["unshare", "-rm", "true"], check=False).returncode:
        pytest.skip("a small machine needs a mount namespace")
    meminfo = out.with_name("meminfo")
    meminfo.touch()

    def report(used: int) -> None:
        with meminfo.open("r+") as file:
            file.write(f"MemTotal: {LIMIT >> 10} kB\nMemAvailable: {max(LIMIT - used, 0) >> 10:9} kB\n")

    report(0)
    script = f"mount --bind {shlex.quote(str(meminfo))} /proc/meminfo && exec nice {shlex.join(command(inputs, out))}"
    with subprocess.Popen(["unshare", "-rm", "sh", "-c", script], stderr=subprocess.PIPE, text=True) as run:
        while run.poll() is None:
            report(resident(run))
            time.sleep(0.002)
        return run.returncode, run.stderr.read()


def test_when_the_kernel_would_kill(inputs: Path, tmp_path: Path) -> None:
    assert_only_it_is_lost(tmp_path / "out", *on_a_small_machine(inputs, tmp_path / "out"))


def test_a_member_larger_than_memory(tmp_path: Path) -> None:
    archive, out = tmp_path / "day.tar.gz", tmp_path / "out"
    archive.write_bytes(feed_archive(range(10), [(f"{HUGE}.nc", filing(99) + b"\n" * LIMIT)]))
    assert_only_it_is_lost(out, *on_a_small_machine(archive, out))


@pytest.mark.parametrize(("signal", "inputs"), [(9, "loose"), (2, "archived")], indirect=["inputs"])
def test_a_signal_during_a_large_filing_blames_nothing(signal: int, inputs: Path, tmp_path: Path) -> None:
    out = tmp_path / "out"
    with subprocess.Popen(command(inputs, out)) as run:
        while run.poll() is None and resident(run) < LIMIT // 4:
            time.sleep(0.002)
        run.send_signal(signal)
    assert run.returncode in (-9, 130)
    assert_more_memory_gets_it(inputs, out)
