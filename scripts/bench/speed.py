"""Speed on real filings, beside the peers."""

from collections.abc import Iterator
from pathlib import Path

from . import inputs
from .inputs import era, is_annual, only, report, sample, submissions, write
from .timing import BINARY, REPEATS, Bench, measure, megabytes, native, peer, table

ERAS = ("plain text", "HTML", "classic XBRL", "inline XBRL")
BESIDE_PEER = ("MB", "edgarmill, MB/s", "Peer, MB/s", "Times the peer")


def beside(bench: Bench, name: str, folder: Path, *flags: str) -> list[float]:
    """Files that the peer can't read are timed for neither side."""
    if name == "xbrlkit":
        theirs = quickest_native(name, folder)
    else:
        theirs, read = peer(name, folder)
        for path in set(folder.iterdir()) - set(read):
            path.unlink()
    size, ours = megabytes(folder), bench.run(folder, *flags).cpu
    return [size, size / ours, size / theirs, theirs / ours]


def quickest_native(job: str, folder: Path) -> float:
    return min(native(job, folder)[job] for _ in range(REPEATS))


def whole_pipeline(bench: Bench) -> None:
    def rows() -> Iterator[list[object]]:
        filings = list(submissions(bench.corpus))
        yield ["all", *beside(bench, "stack", write(bench.folder("all"), sample(filings, 300)))]
        for name in ERAS:
            chosen = sample((filing for filing in filings if era(filing[1]) == name), 100)
            yield [name, *beside(bench, "stack", write(bench.folder(name), chosen))]

    table("Every table, beside secsgml2 + secxbrl + doc2dict", ("Era", *BESIDE_PEER), rows())


def single_jobs(bench: Bench) -> None:
    annual = list(only(submissions(bench.corpus), is_annual))
    reports = [(accession, report(raw)) for accession, raw in annual]
    groups = {
        "inline reports": (sample(only(reports, lambda page: b"inlineXBRL" in page[:5000]), 200), ".htm"),
        "10-K HTML": (sample(only(reports, lambda page: b"<html" in page[:5000].lower()), 150), ".htm"),
        "10-K text": (list(only(annual, lambda raw: era(raw) == "plain text")), ".txt"),
        "10-Ks": (sample(only(annual, lambda raw: era(raw) != "classic XBRL"), 50), ".txt"),
        "10-Ks with linkbases": (sample(only(annual, lambda raw: b"<TYPE>EX-101.PRE" in raw), 100), ".txt"),
    }
    jobs = [
        ("facts", "inline reports", "xbrlkit"),
        ("facts,tables,cells", "10-Ks with linkbases", "edgartools"),
        ("sections,items", "10-K HTML", "doc2dict"),
        ("sections,items", "10-K text", "doc2dict"),
        ("sections,items", "10-Ks", "edgar-itemize"),
        ("tables,cells", "10-K HTML", "doc2dict"),
        ("tables,cells", "10-K text", "doc2dict"),
    ]
    rows = (
        [f"`{tables}`", group, name]
        + [*beside(bench, name, write(bench.folder(tables + group), *groups[group]), "--tables", tables)]
        for tables, group, name in jobs
    )
    table("One job at a time", ("`--tables`", "Input", "Peer", *BESIDE_PEER), rows)

    folder = write(bench.folder("in memory"), *groups["inline reports"])
    size, ours, theirs = megabytes(folder), quickest_native("facts", folder), quickest_native("xbrlkit", folder)
    table("Inline facts as a library, beside xbrlkit", BESIDE_PEER, [[size, size / ours, size / theirs, theirs / ours]])


def stages(bench: Bench) -> None:
    folder = write(bench.folder("all"), submissions(bench.corpus))
    size, total, shares = megabytes(folder), bench.run(folder).cpu, native("stages", folder)
    shares["reading files, Parquet and commit"] = total - sum(shares.values())
    rows = ([name, seconds * 1000 / size, f"{seconds / total:.0%}"] for name, seconds in shares.items())
    table("Each stage's share of CPU", ("Stage", "ns per input byte", "Share"), rows)
    sizes = {path.name: megabytes(path) for path in sorted(bench.out.iterdir()) if any(path.glob("year=*"))}
    sizes["all"] = megabytes(bench.out)
    written = ([name, f"{written / size:.4f}"] for name, written in sizes.items() if written / size >= 0.00005)
    table("Output size", ("Table", "Bytes per input byte"), written)


def archives(bench: Bench) -> None:
    filings = list(submissions(bench.corpus))
    size = sum(len(raw) for _, raw in filings) / 1e6

    def row(name: str, count: int) -> list[object]:
        folder = bench.folder(name)
        for index in range(count):
            inputs.write_archive(folder / f"{index}.nc.tar.gz", filings[index::count])
        floor = quickest_native("inflate", folder)
        one, two = bench.run(folder, "--threads", 1, cores=1), bench.run(folder, "--threads", 2)
        return [name, size / two.cpu, size / floor, two.cpu / floor, one.wall / two.wall]

    header = ("Input", "edgarmill, MB/s", "Bare inflation, MB/s", "CPU, times inflation", "Speed-up on two cores")
    table("Feed-shaped archives", header, [row("one archive", 1), row("40 archives", 40)])


def commands(bench: Bench) -> None:
    filings = list(submissions(bench.corpus))
    folder = write(bench.folder("all"), filings)
    run, audit = bench.run(folder).cpu, bench.run(folder, command="audit").cpu
    table("Audit", ("`run`, CPU s", "`audit`, CPU s", "Times a run"), [[run, audit, audit / run]])

    annual = only(filings, lambda raw: is_annual(raw) and era(raw) == "inline XBRL")
    nearest = sorted(annual, key=lambda filing: abs(len(filing[1]) - 3e6))
    first, second = (folder / f"{accession}.txt" for accession, _ in nearest[:2])
    calls = [["toc"], ["read", "1.1"], ["get"], ["get", "--statement", "income"], ["get", "--format", "json"]]
    calls += [["get", "--format", "html"], ["diff", str(second)]]
    rows = (
        [f"`{' '.join([name, *rest]).replace(str(second), 'OTHER')}`", quickest(name, first, *rest) * 1000]
        for name, *rest in calls
    )
    table("Reading a report of 3 MB from its file", ("Command", "Wall, ms"), rows)


def quickest(*arguments: object) -> float:
    return min(measure(BINARY, *arguments).wall for _ in range(5))
