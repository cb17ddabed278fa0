"""Builds the benchmarks' inputs, from the corpus or from nothing."""

import binascii
import gzip
import io
import itertools
import random
import re
import tarfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

ACCESSION = re.compile(rb"\d{10}-\d\d-\d{6}")
Filing = tuple[str, bytes]


def submissions(corpus: Path) -> Iterator[Filing]:
    """Each accession once, leaving out bare headers."""
    for accession, path in {path.name[:20]: path for path in sorted(corpus.iterdir())}.items():
        if b"<DOCUMENT>" in (raw := path.read_bytes()):
            yield accession, raw


def report(raw: bytes) -> bytes:
    """The first document's text."""
    text = raw.partition(b"<TEXT>")[2].partition(b"</TEXT>")[0].strip()
    return text.removeprefix(b"<XBRL>").removesuffix(b"</XBRL>").strip()


def is_annual(raw: bytes) -> bool:
    return raw.partition(b"<DOCUMENT>")[2].lstrip().startswith(b"<TYPE>10-K")


def era(raw: bytes) -> str:
    opening = report(raw)[:5000].lower()
    if b"inlinexbrl" in opening:
        return "inline XBRL"
    if b"<TYPE>EX-101.INS" in raw:
        return "classic XBRL"
    return "HTML" if b"<html" in opening else "XML forms" if opening.startswith(b"<xml>") else "plain text"


def sample(filings: Iterable[Filing], megabytes: int) -> list[Filing]:
    """Every n-th filing, for about this size."""
    listed = list(filings)
    return listed[:: 1 + sum(len(raw) for _, raw in listed) // (megabytes * 10**6)]


def write(folder: Path, filings: Iterable[Filing], suffix: str = ".txt") -> Path:
    for accession, raw in filings:
        (folder / f"{accession}{suffix}").write_bytes(raw)
    return folder


def write_archive(path: Path, filings: Iterable[Filing], level: int = 6) -> Path:
    """An archive shaped like a day of the feed."""
    with gzip.open(path, "wb", level) as packed, tarfile.open(fileobj=packed, mode="w|") as archive:
        for accession, raw in filings:
            member = tarfile.TarInfo(f"{accession}.nc")
            member.size = len(raw)
            archive.addfile(member, io.BytesIO(raw))
    return path


def accession_for(number: int) -> str:
    return f"{8_000_000_000 + number // 10**6}-24-{number % 10**6:06}"


def renumbered(filings: list[Filing], megabytes: int) -> Iterator[Filing]:
    """The filings again and again under new accessions, up to this size."""
    size = 0
    for number, (_, raw) in enumerate(itertools.cycle(filings)):
        if (size := size + len(raw)) > megabytes * 10**6:
            return
        accession = accession_for(number)
        yield accession, ACCESSION.sub(accession.encode(), raw[:2000]) + raw[2000:]


def invented(number: int, form: str, *texts: bytes, flags: str = "", filed: str = "20240102") -> Filing:
    accession, cik = accession_for(number), 9_000_000 + number % 20_000
    header = (
        f"<SUBMISSION>\n{flags}<ACCESSION-NUMBER>{accession}\n<TYPE>{form}\n<FILING-DATE>{filed}\n<FILER>\n"
        f"<COMPANY-DATA>\n<CONFORMED-NAME>COMPANY {cik} INC\n<CIK>{cik:010}\n</COMPANY-DATA>\n</FILER>\n"
    )
    document = b"<DOCUMENT>\n<TYPE>%b\n<SEQUENCE>%d\n<TEXT>\n%b\n</TEXT>\n</DOCUMENT>\n"
    documents = [document % (form.encode(), sequence, text) for sequence, text in enumerate(texts, 1)]
    return accession, header.encode() + b"".join(documents) + b"</SUBMISSION>\n"


def tiny_forms(count: int, first: int = 0) -> Iterator[Filing]:
    holding = b"<holding><title>Common Stock</title><shares>1200</shares></holding>\n"
    form = b'<XML>\n<?xml version="1.0"?>\n<ownershipDocument>\n' + holding * 40 + b"</ownershipDocument>\n</XML>"
    return (invented(number, "4", form) for number in range(first, first + count))


def mostly_uuencoded(megabytes: int) -> Iterator[Filing]:
    lines = b"".join(binascii.b2a_uu(random.Random(line).randbytes(45)) for line in range(16_130))
    picture = b"begin 644 picture.jpg\n" + lines + b"end"
    yield invented(0, "8-K", b"Item 8.01 Other Events.\n\nSee the pictures.", *[picture] * megabytes)


def one_long_table(megabytes: int) -> Iterator[Filing]:
    cell = '<td style="font-family:Arial;font-size:8pt;vertical-align:bottom;text-align:right">{}</td>'
    numbers = random.Random(1)
    rows = ["<tr><td>Security</td><td>Shares</td><td></td><td>Value</td></tr>"]
    for row in range(megabytes * 2_500):
        values = (f"Holding {row} Corp.", f"{numbers.randrange(10**6):,}", "$", f"{numbers.randrange(10**8):,}")
        rows.append(f"<tr>{''.join(map(cell.format, values))}</tr>\n")
    page = f"<html><body><p>Schedule of Investments, June 30, 2023</p><table>{''.join(rows)}</table></body></html>"
    yield invented(0, "N-CSR", page.encode())


def one_typed_table(megabytes: int) -> Iterator[Filing]:
    numbers, line = random.Random(1), "{:<40}{:>18}{:>21}\n"
    lines = ["<TABLE>\n<CAPTION>\n", line.format("Security", "Shares", "Value"), line.format("<S>", "<C>", "<C>")]
    for row in range(megabytes * 12_500):
        shares, value = numbers.randrange(10**6), numbers.randrange(10**8)
        lines.append(line.format(f"Holding {row} Corp.", f"{shares:,}", f"{value:,}"))
    yield invented(0, "N-30D", f"Schedule of Investments, June 30, 1997\n\n{''.join(lines)}</TABLE>".encode())


def only(filings: Iterable[Filing], wanted: Callable[[bytes], bool]) -> Iterator[Filing]:
    return (filing for filing in filings if wanted(filing[1]))
