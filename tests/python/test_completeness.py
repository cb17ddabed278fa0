"""Jobs that measure their dataset against the index of a stand-in for sec.gov."""

import json
import os
import shutil
import time
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from stand_in import DAY, Filed, feed_path, index_path, submission_path
from support import accession, correction, edgarmill, feed_archive, query
from test_backfill import s3  # noqa: F401 - a fixture

LAST = DAY + timedelta(3)
TODAY = datetime.now(ZoneInfo("America/New_York")).date()


class Job:
    def __init__(self, sec, folder):
        self.sec, self.folder, self.mirror = sec, folder, folder / "mirror"
        self.out, self.env = folder / "dataset", sec.env

    def run(self, *flags, top="", fetch="drop_archives = true", since=DAY, until=LAST, expect=0):
        days = "".join(f"{key} = {day}\n" for key, day in [("since", since), ("until", until)] if day)
        text = f'out = "{self.out}"\n{top}\n[fetch]\nmirror = "mirror"\nrate = 1000\nblock_wait = 0.05\n{days}{fetch}'
        (self.folder / "job.toml").write_text(text)
        self.sec.take_paths()
        return edgarmill("run", "--job", self.folder / "job.toml", *flags, expect=expect, env=self.env).stderr

    def status(self, expect=0):
        return json.loads(edgarmill("status", self.out, "--json", expect=expect, env=self.env).stdout)

    def counts(self, expect=0):
        measure = self.status(expect)["completeness"]
        return measure["held"], measure["listed"]

    def singles(self):
        """The numbers of the filings that the last run asked for singly."""
        return sorted(int(request.path[-10:-4]) for request in self.sec.requests if request.path.endswith(".txt"))

    def let_pass(self, **span):
        """Ages the mirror's lists."""
        for path in (self.mirror / ".lists").iterdir():
            os.utime(path, (time.time() - timedelta(**span).total_seconds(),) * 2)


@pytest.fixture
def job(sec, tmp_path):
    sec.serve_tickers()
    return Job(sec, tmp_path)


@pytest.fixture
def week(sec):
    """Of four working days the middle two have no archive, and the last archive lacks a filing."""
    filings = [Filed(number, DAY + timedelta(number // 2)) for number in range(8)]
    sec.serve_index([*filings, Filed(99, LAST + timedelta(9))])
    sec.serve_day(DAY, filings[:2])
    sec.serve_day(LAST, filings[6:7])
    return filings


def test_what_the_feed_lacks_comes_singly_and_is_counted(sec, job, week):
    job.run()
    assert job.singles() == [2, 3, 4, 5, 7]
    assert query(job.out, "filings", "accession") == [(accession(n),) for n in range(8)]
    assert f"8 of 8 listed filings, from {DAY} to {LAST}." in edgarmill("status", job.out).stdout
    assert list(job.mirror.rglob("*.txt")) == []

    record = (job.out / "_edgarmill/listed.json").stat()
    job.run()
    assert sec.take_paths() == []
    assert (job.out / "_edgarmill/listed.json").stat().st_mtime_ns == record.st_mtime_ns


def test_a_listed_filing_that_cannot_be_had_is_missing_until_it_comes_or_is_waived(sec, job, week):
    del sec.files[submission_path(2)], sec.files[submission_path(3)]
    assert accession(2) in job.run(expect=1)
    assert job.status(1)["missing_filings"] == [accession(2), accession(3)]
    assert job.counts(1) == (6, 8)

    # Waiving the day, as for a holiday, doesn't excuse what the index lists.
    edgarmill("finish", job.out, "--waive", DAY + timedelta(1), "--waive", accession(3))
    assert job.status(1)["missing_filings"] == [accession(2)]
    (job.folder / "own.txt").write_bytes(week[2].text())
    edgarmill("run", job.folder / "own.txt", "--out", job.out)
    assert job.counts() == (7, 8)
    job.run()
    assert job.singles() == []


def test_without_an_index_completeness_is_unmeasured_and_no_day_is_waived(sec, job, week):
    del sec.files[index_path(DAY)]
    assert "no index for 2024 Q1" in job.run()
    status = job.status(1)
    assert (status["completeness"], status["missing_days"]) == (None, ["2024-01-03", "2024-01-04"])
    assert "Completeness is unmeasured" in edgarmill("status", job.out, expect=1).stdout


def test_a_working_day_for_which_the_index_has_nothing_is_not_missing(sec, job):
    filings = [Filed(0, DAY), Filed(1, LAST)]
    sec.serve_index(filings)
    for filing in filings:
        sec.serve_day(filing.day, [filing])
    job.run()
    assert (job.singles(), job.status()["missing_days"], job.counts()) == ([], [], (2, 2))


def test_a_filing_that_a_rebuilt_index_drops_is_reported_and_one_it_adds_is_fetched(sec, job, week):
    job.run()
    sec.serve_index([*week[1:], Filed(8, DAY)])
    job.let_pass(hours=2)
    job.run()
    assert index_path(DAY) not in sec.take_paths()
    job.let_pass(days=8)
    job.run()
    assert job.singles() == [8]
    assert job.status()["completeness"]["no_longer_listed"] == [accession(0)]
    assert job.counts() == (8, 8)
    assert accession(0) in edgarmill("status", job.out).stdout


def test_deleted_filings_are_not_fetched_and_corrected_ones_still_count(sec, job, week):
    notices = [("a.corr01", correction(0, "<DELETION>")), ("b.corr01", correction(1, "<FILING-DATE>20231229"))]
    sec.serve_day(LAST, week[6:], notices)
    job.run()
    assert job.singles() == [2, 3, 4, 5]
    assert (job.counts(), job.status()["completeness"]["deleted"]) == ((7, 7), 1)


def test_filters_narrow_the_count_and_another_partys_filing_is_not_missing(sec, job):
    filings = [Filed(0, DAY), Filed(1, DAY, form="8-K"), Filed(2, DAY, cik=78), Filed(3, LAST), Filed(4, DAY, cik=78)]
    # Filing 4 is about company 78, and also listed under 77.
    sec.serve_index(filings, also_under={4: 77})
    sec.serve_day(DAY, filings[:3])
    top = 'forms = ["10-k"]\nciks = [77]'
    job.run(top=top)
    assert (job.singles(), job.counts()) == ([3, 4], (2, 2))
    job.run(top=top)
    assert job.singles() == []
    # A wider filter reads every dropped file again.
    job.run()
    assert (job.singles(), job.counts()) == ([3, 4], (5, 5))


def test_the_running_quarter_is_measured_as_far_as_both_index_and_feed_go(sec, job):
    filings = [Filed(number, TODAY - timedelta(3 - number)) for number in range(3)]
    days = {"since": filings[0].day, "until": None}
    sec.serve_index(filings)
    sec.serve_day(filings[0].day, filings[:1])
    job.run(**days)
    # Yesterday's archive may still come; the day before's is overdue.
    assert (job.singles(), job.counts()) == ([1], (2, 2))

    # An archive may also come before the index that lists it.
    late = Filed(3, TODAY)
    sec.serve_day(filings[2].day, filings[2:])
    sec.serve_day(TODAY, [late])
    job.run(**days)
    assert (job.singles(), job.counts()) == ([], (3, 3))
    assert job.status()["completeness"]["no_longer_listed"] == []

    sec.serve_index([*filings, late, Filed(4, TODAY)])
    job.let_pass(hours=2)
    job.run(**days)
    assert (job.singles(), job.counts()) == ([4], (5, 5))


def test_a_filing_is_found_whatever_year_its_accession_bears(sec, job):
    filings = [Filed(0, DAY - timedelta(5)), Filed(1, DAY)]
    sec.serve_index(filings)
    sec.serve_day(filings[0].day, filings[:1])
    job.run(since=filings[0].day)
    assert (job.singles(), job.counts()) == ([1], (2, 2))


def test_a_server_error_on_the_index_fails_the_job_and_loses_nothing(sec, job, week):
    sec.faults[index_path(DAY)] = [(503, b"")] * 5
    assert "2024 Q1 was not measured" in job.run(expect=1)
    assert (job.status(1)["completeness"], job.status(1)["filings"]) == (None, 3)
    job.run()
    assert job.counts() == (8, 8)


def test_a_nightly_job_carries_on_the_count_of_a_backfill(sec, job, week):
    job.run(until=DAY + timedelta(1))
    job.run(since=DAY + timedelta(2))
    assert f"8 of 8 listed filings, from {DAY} to {LAST}." in edgarmill("status", job.out).stdout


def test_a_cut_archive_is_read_and_kept_and_its_other_filings_come_singly(sec, job):
    filings = [Filed(number, DAY) for number in range(40)]
    sec.serve_index(filings)
    sec.serve_day(DAY, filings)
    whole = sec.files[feed_path(DAY)]
    sec.files[feed_path(DAY)] = whole[: len(whole) * 3 // 4]
    job.run(expect=1)
    assert 0 < len(job.singles()) < 30
    assert job.counts(1) == (40, 40)
    assert [path.name for path in job.mirror.rglob("2024*.nc.tar.gz")] == ["20240102.nc.tar.gz"]

    sec.files[feed_path(DAY)] = whole
    job.run()
    assert job.counts() == (40, 40)
    assert list(job.mirror.rglob("2024*.nc.tar.gz")) == []


def test_an_archive_with_a_cut_member_is_not_dropped_and_that_filing_comes_singly(sec, job):
    filings = [Filed(0, DAY), Filed(1, DAY)]
    sec.serve_index(filings)
    sec.serve_day(DAY, filings[:1], [(f"{accession(1)}.nc", filings[1].text()[:-60])])
    job.run(expect=1)
    assert job.singles() == [1]
    assert query(job.out, "filings", "status") == [("ok",), ("ok",)]
    assert [path.name for path in job.mirror.rglob("2024*.nc.tar.gz")] == ["20240102.nc.tar.gz"]


def test_a_submission_that_is_only_a_header_counts(sec, job):
    sec.serve_index([Filed(0, DAY)])
    sec.files[submission_path(0)] = Filed(0, DAY).header()
    job.run()
    assert job.counts() == (1, 1)


def test_shards_leave_a_count_and_the_unsharded_run_fills_it(sec, job, week):
    for shard in range(3):
        job.run("--shard", f"{shard}/3")
        assert job.singles() == []
    edgarmill("finish", job.out)
    assert job.counts(1) == (3, 8)
    job.run()
    assert job.counts() == (8, 8)


def test_a_dataset_on_s3_is_measured(sec, job, week, s3):  # noqa: F811
    job.out, job.env = "s3://edgar/dataset", sec.env | s3[1]
    job.run()
    assert job.counts() == (8, 8)
    # A new machine has no mirror, and downloads no filing again.
    shutil.rmtree(job.mirror)
    job.run()
    assert (job.singles(), job.counts()) == ([], (8, 8))


def test_a_compacted_copy_keeps_the_count_and_a_lost_list_is_renewed(sec, job, week):
    job.run()
    edgarmill("compact", job.out, "--out", job.folder / "copy")
    assert "8 of 8 listed" in edgarmill("status", job.folder / "copy").stdout
    shutil.rmtree(job.out / "_edgarmill/listed")
    assert job.status(1)["completeness"] is None
    job.run()
    assert job.counts() == (8, 8)


def test_a_job_by_form_is_counted_and_gets_dropped_filings_again_for_another_table(sec, job):
    sec.serve_index([Filed(0, DAY), Filed(1, DAY, form="8-K")])
    fetch = 'forms = ["10-K"]\ndrop_archives = true'
    job.run("--tables", "facts", fetch=fetch)
    assert (job.singles(), job.counts()) == ([0], (1, 1))
    job.run("--tables", "facts", fetch=fetch)
    assert job.singles() == []
    job.run(fetch=fetch)
    assert job.singles() == [0]


def test_a_job_for_a_company_is_measured_by_its_own_list(sec, job):
    filings = [Filed(0, DAY), Filed(1, DAY - timedelta(400))]
    sec.serve_index(filings)
    columns = {
        "accessionNumber": [accession(filing.number) for filing in filings],
        "form": ["10-K"] * 2,
        "filingDate": [str(filing.day) for filing in filings],
    }
    sec.files["/submissions/CIK0000000077.json"] = json.dumps({"name": "M", "filings": {"recent": columns}}).encode()
    job.run(fetch='companies = ["77"]', since=None)
    assert not any("full-index" in path for path in sec.take_paths())
    assert job.counts() == (2, 2)


@pytest.mark.parametrize("in_file", [False, True])
def test_a_pasted_list_of_ciks_is_read(tmp_path, in_file):
    filings = [(f"{cik}.nc", Filed(cik, DAY, cik=cik).text()) for cik in range(1, 6)]
    (tmp_path / "day.tar.gz").write_bytes(feed_archive([], filings))
    pasted = "\ufeff0000000001\r\n2, 3 4\n"
    top = f"ciks = {json.dumps(pasted)}\n" if in_file else ""
    (tmp_path / "job.toml").write_text(f'\ufeff{top}inputs = ["day.tar.gz"]\nout = "dataset"')
    edgarmill("run", "--job", tmp_path / "job.toml", *([] if in_file else ["--ciks", pasted]))
    assert query(tmp_path / "dataset", "filings", "cik") == [(1,), (2,), (3,), (4,)]


def test_after_a_repair_the_job_gets_dropped_archives_and_filings_again(sec, job, week):
    job.run()
    for path in job.out.glob("filings/year=2024/*.parquet"):
        path.unlink()
    job.status(1)
    edgarmill("repair", job.out, expect=1)
    job.status(1)
    job.run()
    assert (job.counts(), len(query(job.out, "filings"))) == ((8, 8), 8)


def test_another_table_gets_the_filings_that_came_singly_again(sec, job, week):
    job.run("--tables", "facts")
    job.run()
    assert job.singles() == [2, 3, 4, 5, 7]
    assert len(query(job.out, "parties")) == 8
    job.run()
    assert sec.take_paths() == []
