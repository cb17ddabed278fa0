"""The reading commands fetch what no dataset has, from a stand-in for sec.gov."""

import json

from support import ROOT, edgarmill

ACCESSIONS = ["0009900001-25-000007", "0009900001-24-000006"]
SUBMISSIONS = [f"/Archives/edgar/data/9900001/{accession}.txt" for accession in ACCESSIONS]


def test_a_filing_is_fetched_once_and_then_read_offline(sec, tmp_path):
    files = [ROOT / f"fixtures/sample/{accession}.txt" for accession in ACCESSIONS]
    recent = {
        "accessionNumber": ACCESSIONS,
        "form": ["10-K", "10-K"],
        "filingDate": ["2025-02-21", "2024-02-23"],
        "reportDate": ["2024-12-31", "2023-12-31"],
    }
    lists = {
        "/files/company_tickers.json": {"0": {"cik_str": 9900001, "ticker": "HBLT", "title": "Harborlight Inc"}},
        "/submissions/CIK0009900001.json": {"name": "Harborlight Inc", "filings": {"recent": recent}},
    }
    sec.files.update({path: json.dumps(content).encode() for path, content in lists.items()})
    sec.files.update({path: file.read_bytes() for path, file in zip(SUBMISSIONS, files, strict=True)})
    online = sec.env | {"EDGARMILL_CACHE": str(tmp_path)}

    assert ACCESSIONS[1] in edgarmill("list", "harborlight", env=online).stdout
    assert "HBLT" in edgarmill("list", "HLBT", expect=2, env=online).stderr
    assert edgarmill("diff", "HBLT", env=online).stdout == edgarmill("diff", files[1], files[0], env=online).stdout
    assert [path for path in sec.take_paths() if path.startswith("/Archives")] == SUBMISSIONS

    passage = edgarmill("read", files[0], "1.1.2", env=online).stdout
    assert edgarmill("read", "HBLT", "1.1.2", env=online).stdout == passage
    assert edgarmill("read", ACCESSIONS[0], "1.1.2", "--cache", tmp_path, "--base-url", sec.url).stdout == passage
    assert sec.take_paths() == []
