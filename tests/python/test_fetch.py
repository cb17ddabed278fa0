"""`fetch` and the jobs that use it, against a stand-in for sec.gov."""

import gzip
import json
import os
import signal
import subprocess
from datetime import date, timedelta
from pathlib import Path

import pytest
from stand_in import BLOCKED, DAY, TICKERS, Filed, feed_path, index_path, submission_path
from support import EDGARMILL, accession, edgarmill, feed_archive, filing, query

ONE_DAY = ["--since", DAY, "--until", DAY]


def visible_files(mirror):
    return {path.name: path.read_bytes() for path in mirror.rglob("[0-9]*.*") if ".lists" not in path.parts}


@pytest.fixture
def mirror(tmp_path):
    return tmp_path / "mirror"


@pytest.fixture
def archive(sec):
    sec.files[feed_path(DAY)] = feed_archive(range(3))
    sec.serve_tickers()
    return sec.files[feed_path(DAY)]


@pytest.fixture
def fetch(sec, mirror):
    def run(*arguments, rate=1000, wait=0.05, expect=0, **env):
        pace = ["--rate", rate, "--block-wait", wait]
        return edgarmill("fetch", "--out", mirror, *pace, *arguments, expect=expect, env=sec.env | env)

    return run


def test_no_request_is_made_without_an_identity(sec, fetch):
    for identity in ["", "Test Works", "ops@works.example"]:
        assert "EDGARMILL_IDENTITY" in fetch(*ONE_DAY, expect=2, EDGARMILL_IDENTITY=identity).stderr
    assert sec.requests == []


def test_a_refused_identity_stops_at_once(sec, fetch):
    result = fetch("--since", DAY, expect=2, EDGARMILL_IDENTITY="Someone else@works.example")
    assert "refused the identity" in result.stderr
    assert len(sec.requests) == 1


def test_a_block_from_the_first_request_on_names_the_identity(sec, fetch):
    sec.faults[feed_path(DAY)] = [(403, BLOCKED)] * 9
    waiting, stopping = fetch(*ONE_DAY, expect=2).stderr.splitlines()
    assert "EDGARMILL_IDENTITY" in waiting
    assert "EDGARMILL_IDENTITY" in stopping
    assert len(sec.requests) == 2


def test_blocks_after_an_answer_are_waited_out_and_blamed_on_the_rate(sec, fetch, archive):
    sec.faults[feed_path(DAY)] = [(403, BLOCKED)] * 3
    assert "IDENTITY" not in fetch("--since", DAY - timedelta(1), "--until", DAY).stderr


def test_an_unexplained_refusal_is_not_taken_for_an_absent_day(sec, fetch, archive, mirror):
    sec.faults[feed_path(DAY)] = [(403, b"Forbidden")]
    fetch(*ONE_DAY, expect=2)
    fetch(*ONE_DAY)
    assert list(visible_files(mirror).values()) == [archive]


def test_a_range_is_mirrored_once_and_absent_days_are_remembered(sec, fetch, archive, mirror):
    days = ["--since", DAY - timedelta(3), "--until", DAY]
    sec.serve_index([Filed(0, DAY), Filed(9, DAY - timedelta(4))])
    assert "absent 3" in fetch(*days).stderr
    assert (mirror / "Feed/2024/QTR1/20240102.nc.tar.gz").read_bytes() == archive
    # Four days, and the index of each of their quarters.
    assert len(sec.take_paths()) == 6
    fetch(*days)
    assert sec.take_paths() == []


def test_a_server_with_no_days_at_all_is_reported_and_not_believed(sec, fetch, mirror):
    days = ["--since", DAY, "--until", DAY + timedelta(9)]
    assert "check the base URL" in fetch(*days, expect=1).stderr
    sec.files.update({feed_path(DAY + timedelta(n)): feed_archive([n]) for n in range(10)})
    fetch(*days)
    assert len(visible_files(mirror)) == 10


def test_the_next_run_goes_on_from_the_last_and_asks_again_for_days_not_built(sec, fetch, mirror):
    days = [date.today() - timedelta(back) for back in (4, 3, 2)]
    assert "--since" in fetch(expect=2).stderr
    sec.files[feed_path(days[1])] = feed_archive([1])
    assert "not built yet 1" in fetch("--since", days[0], "--until", days[1]).stderr
    sec.files.update({feed_path(day): feed_archive([2]) for day in days})
    sec.take_paths()
    fetch()
    assert feed_path(days[1]) not in sec.take_paths()
    assert len(visible_files(mirror)) == 3


def test_requests_keep_to_the_rate(sec, fetch, archive):
    fetch("--since", DAY - timedelta(5), "--until", DAY, rate=10)
    # Only a lower bound, which a slow machine cannot break; the first request may arrive late.
    assert sec.requests[-1].time - sec.requests[0].time > 0.25


@pytest.mark.parametrize("answer", [(403, BLOCKED), (403, gzip.compress(BLOCKED)), (429, b""), (200, BLOCKED)])
def test_a_block_is_waited_out(sec, fetch, archive, mirror, answer):
    sec.faults[feed_path(DAY)] = [answer]
    fetch(*ONE_DAY, wait=0.3)
    blocked, granted = sec.requests
    assert granted.time - blocked.time >= 0.3
    assert list(visible_files(mirror).values()) == [archive]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_a_jobs_wait(sec, archive, tmp_path, stop):
    sec.faults[feed_path(DAY)] = [(429, b"")]
    command = [EDGARMILL, "run", "--job", write_job(tmp_path, "")]
    with subprocess.Popen(command, env=os.environ | sec.env, stderr=subprocess.PIPE, text=True) as process:
        assert any("waiting" in line for line in process.stderr)
        process.send_signal(stop)
        assert process.wait(timeout=60) == 130


def test_a_broken_download_resumes(sec, fetch, archive, mirror):
    sec.faults[feed_path(DAY)] = [100] * 7
    fetch(*ONE_DAY)
    assert [request.range for request in sec.requests] == [None, *(f"bytes={100 * n}-" for n in range(1, 8))]
    assert list(visible_files(mirror).values()) == [archive]


@pytest.mark.parametrize("changed", [False, True])
def test_a_later_run_resumes_only_the_same_version(sec, fetch, archive, mirror, changed):
    sec.faults[feed_path(DAY)] = [100, *[(503, b"")] * 4]
    assert "503" in fetch(*ONE_DAY, expect=1).stderr
    assert visible_files(mirror) == {}
    sec.files[feed_path(DAY)] = feed_archive([9]) if changed else archive
    fetch("--until", DAY)
    assert sec.requests[-1].range == "bytes=100-"
    assert list(visible_files(mirror).values()) == [sec.files[feed_path(DAY)]]
    assert [path.name for path in (mirror / "Feed/2024/QTR1").iterdir()] == ["20240102.nc.tar.gz"]


def test_damage_on_the_way_is_not_kept(sec, fetch, archive, mirror):
    sec.faults[feed_path(DAY)] = [(200, archive[:-9]), (200, archive[:-8] + bytes(8))]
    fetch(*ONE_DAY)
    assert list(visible_files(mirror).values()) == [archive]


def test_an_archive_that_the_server_has_cut_is_kept_until_it_has_another(sec, fetch, archive, mirror):
    cut = sec.files[feed_path(DAY)] = archive[:-900]
    assert "damaged" in fetch(*ONE_DAY, expect=1).stderr
    assert (list(visible_files(mirror).values()), len(sec.take_paths())) == ([cut], 2)
    fetch("--until", DAY)
    assert [request.range for request in sec.requests] == [f"bytes={len(cut)}-"]
    sec.files[feed_path(DAY)] = archive
    assert "damaged" not in fetch("--until", DAY).stderr
    assert [path.read_bytes() for path in (mirror / "Feed/2024/QTR1").iterdir()] == [archive]


def test_what_is_no_archive_never_gets_its_name(sec, fetch, archive, mirror):
    for damaged in [b"<html>Oops</html>", gzip.compress(b"Oops"), b""]:
        sec.files[feed_path(DAY)] = damaged
        assert "damaged" in fetch(*ONE_DAY, expect=1).stderr
        assert visible_files(mirror) == {}


def test_a_server_that_is_down_ends_the_run(sec, fetch):
    sec.faults.update({feed_path(DAY + timedelta(n)): [(503, b"")] * 5 for n in range(9)})
    assert "gave up" in fetch("--since", DAY, expect=2).stderr
    assert len(set(sec.take_paths())) == 3


def test_a_ticker_finds_recent_and_older_filings_of_a_form(sec, fetch, archive, mirror):
    def page(*rows):
        columns = zip(*[(accession(n), form, "2024-01-02", "") for n, form in rows], strict=True)
        return dict(zip(["accessionNumber", "form", "filingDate", "reportDate"], columns, strict=True))

    filings = {"recent": page((1, "10-K"), (2, "8-K")), "files": [{"name": "older.json"}]}
    sec.files["/submissions/CIK0000000077.json"] = json.dumps({"name": "Mill Co", "filings": filings}).encode()
    sec.files["/submissions/older.json"] = json.dumps(page((3, "10-K"))).encode()
    sec.files.update({submission_path(1): filing(1), submission_path(3): gzip.compress(filing(3))})
    fetch("--companies", "mill.b", "--forms", "10-k")
    assert visible_files(mirror) == {f"{accession(n)}.txt": filing(n) for n in (1, 3)}
    fetch("--ciks", "\ufeff77\r\n 77, mill.b\n", "--forms", "10-k")
    assert "no ticker or CIK" in fetch("--ciks", " ", expect=2).stderr
    assert "NOPE" in fetch("--companies", "nope", expect=2).stderr


def test_an_accession_is_found_through_the_indexes(sec, fetch, mirror):
    filed = Filed(1, date(2024, 5, 1))
    sec.serve_index([filed])
    fetch("--accessions", accession(1).replace("-", ""))
    assert visible_files(mirror) == {f"{accession(1)}.txt": filed.text()}
    assert "has no filing" in fetch("--accessions", accession(2), expect=1).stderr


def test_years_before_the_feed_come_through_the_indexes(sec, fetch, mirror):
    sec.serve_index([Filed(1, date(1995, 8, 31)), Filed(2, date(1995, 9, 1))], also_under={1: 78})
    sec.files[feed_path(date(1995, 9, 1))] = feed_archive([2])
    fetch("--since", "1995-08-01", "--until", "1995-09-01")
    assert sorted(visible_files(mirror)) == [f"{accession(1)}.txt", "19950901.nc.tar.gz"]


def test_a_submission_cut_short_is_not_kept(sec, fetch, mirror):
    sec.serve_index([Filed(1, DAY), Filed(2, DAY)])
    sec.files[submission_path(1)] = filing(1)[:-200]
    fetch(*ONE_DAY, "--forms", "10-K", expect=1)
    assert list(visible_files(mirror)) == [f"{accession(2)}.txt"]
    # The same damage twice is not worth a third download.
    assert sec.take_paths().count(submission_path(1)) == 2


@pytest.mark.parametrize("opening", [b"", b"<SEC-DOCUMENT>\n"])
def test_a_submission_that_is_only_a_header_is_kept(sec, fetch, mirror, opening):
    sec.serve_index([Filed(1, DAY)])
    sec.files[submission_path(1)] = opening + Filed(1, DAY).header()
    fetch(*ONE_DAY, "--indexes")
    assert list(visible_files(mirror).values()) == [sec.files[submission_path(1)]]


def test_text_is_asked_for_as_gzip_and_as_it_is_after_a_break(sec, fetch, archive, mirror):
    filings = [Filed(1, DAY), Filed(2, DAY)]
    sec.serve_index(filings)
    sec.faults[submission_path(2)] = [100, 100]
    fetch(*ONE_DAY, "--indexes")
    assert sec.gzipped == [submission_path(1), submission_path(2)]
    assert [request.range for request in sec.requests[-3:]] == [None, None, "bytes=100-"]
    assert visible_files(mirror) == {f"{accession(filed.number)}.txt": filed.text() for filed in filings}


@pytest.mark.parametrize(("first", "absent"), [(DAY, 3), (date(1995, 9, 1), 14)])
def test_days_without_an_archive_come_singly_if_the_index_lists_filings(sec, fetch, mirror, first, absent):
    last = first + timedelta(absent)
    sec.serve_index([Filed(1, first), Filed(2, first + timedelta(2)), Filed(3, last)])
    sec.faults[submission_path(2)] = [(503, b"")] * 5
    fetch("--since", first, "--until", last - timedelta(1), expect=1)
    fetch("--since", first, "--until", last - timedelta(1))
    sec.serve_day(last, [Filed(3, last)])
    fetch("--since", first, "--until", last)
    assert set(visible_files(mirror)) == {f"{accession(1)}.txt", f"{accession(2)}.txt", f"{last:%Y%m%d}.nc.tar.gz"}
    sec.take_paths()
    fetch("--since", first, "--until", last)
    assert sec.take_paths() == []


@pytest.mark.skipif("EDGARMILL_CORPUS" not in os.environ, reason="needs the corpus")
def test_the_secs_real_lists_are_read(sec, fetch):
    lists = Path(os.environ["EDGARMILL_CORPUS"]) / "indexes"
    index = (lists / "2012QTR1master.gz").read_bytes()
    company = json.loads((lists / "company_submission.json").read_bytes())
    recent = company["filings"]["recent"]
    sec.files = {
        TICKERS: (lists / "company_tickers.json").read_bytes(),
        "/Archives/edgar/full-index/2012/QTR1/master.gz": index,
        "/submissions/CIK0001318605.json": json.dumps(company).encode(),
        f"/submissions/{company['filings']['files'][0]['name']}": json.dumps(recent).encode(),
    }

    def accessions_asked():
        return sorted(Path(path).stem for path in sec.take_paths() if path.endswith(".txt"))

    fetch("--forms", "40-F", "--since", "2012-01-01", "--until", "2012-03-31")
    listed = {Path(line).stem for line in gzip.decompress(index).decode("latin-1").split("\n") if "|40-F|" in line}
    assert accessions_asked() == sorted(listed) != []
    fetch("--companies", "TSLA", "--forms", "10-K")
    listed = [number for number, form in zip(recent["accessionNumber"], recent["form"], strict=True) if form == "10-K"]
    assert accessions_asked() == sorted(listed) != []


def write_job(folder, more, top=""):
    text = f'out = "dataset"\n{top}\n[fetch]\nmirror = "mirror"\nsince = {DAY}\nuntil = {DAY + timedelta(3)}\nrate = 1000\n'
    (folder / "job.toml").write_text(text + more)
    return folder / "job.toml"


def test_a_job_fetches_extracts_audits_and_drops(sec, archive, tmp_path, mirror):
    sec.files[feed_path(DAY + timedelta(3))] = feed_archive([3, 4])
    sec.serve_index([Filed(number, DAY + timedelta(number // 3 * 3)) for number in range(5)])
    job = write_job(tmp_path, 'drop_archives = true\nbatch_mib = 0\n[audit]\nout = "audit"')
    log = edgarmill("run", "--job", job, env=sec.env).stderr
    assert log.index("Audit report") < log.index("20240105.nc.tar.gz")
    assert query(tmp_path / "dataset", "filings", "accession") == [(accession(n),) for n in range(5)]
    assert query(tmp_path / "dataset", "companies", "cik, ticker") == [(77, "MILL-B")]
    assert list((tmp_path / "audit").rglob("*.html"))
    assert visible_files(mirror) == {}
    # The index lists nothing for the two weekdays between the archives.
    edgarmill("status", tmp_path / "dataset")

    sec.take_paths()
    edgarmill("run", "--job", job, env=sec.env)
    assert sec.take_paths() == []
    assert len(query(tmp_path / "dataset", "filings", "accession")) == 5


def test_a_job_fails_when_its_audit_misses_a_floor(sec, archive, tmp_path):
    job = write_job(tmp_path, '[audit]\nout = "audit"\nfail_under = ["layout=0.9"]', top="ciks = [1]")
    assert "layout" in edgarmill("run", "--job", job, expect=1, env=sec.env).stderr


def test_a_wider_filter_fetches_dropped_archives_again(sec, archive, tmp_path):
    edgarmill("run", "--job", write_job(tmp_path, "drop_archives = true", top="ciks = [1]"), env=sec.env)
    assert query(tmp_path / "dataset", "filings", "accession") == []
    edgarmill("run", "--job", write_job(tmp_path, "drop_archives = true"), env=sec.env)
    assert len(query(tmp_path / "dataset", "filings", "accession")) == 3


def test_a_job_drops_nothing_that_it_could_not_read_or_did_not_fetch(sec, archive, tmp_path, mirror):
    (tmp_path / "own.tar.gz").write_bytes(feed_archive([7]))
    damaged = mirror / "Feed/2024/QTR1/20240103.nc.tar.gz"
    damaged.parent.mkdir(parents=True)
    damaged.write_bytes(feed_archive([8])[:-9])
    job = write_job(tmp_path, "drop_archives = true", top='inputs = ["own.tar.gz"]')
    edgarmill("run", "--job", job, expect=1, env=sec.env)
    assert list(visible_files(mirror)) == [damaged.name]
    assert (tmp_path / "own.tar.gz").exists()


def test_shards_of_a_job_fetch_each_day_once(sec, archive, tmp_path):
    sec.files.update({feed_path(DAY + timedelta(n)): feed_archive([n]) for n in range(4)})
    job = write_job(tmp_path, "drop_archives = true")
    for shard in range(3):
        edgarmill("run", "--job", job, "--shard", f"{shard}/3", env=sec.env)
    edgarmill("finish", tmp_path / "dataset")
    assert sorted(path for path in sec.take_paths() if path not in (TICKERS, index_path(DAY))) == sorted(
        set(sec.files) - {TICKERS}
    )
    assert len(query(tmp_path / "dataset", "filings", "accession")) == 4
