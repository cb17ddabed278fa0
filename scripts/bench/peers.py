"""Times one Python peer on each file of a folder: peers.py NAME FOLDER. A file that it can't read is left out."""

import sys
import time
from collections.abc import Callable
from pathlib import Path


def doc2dict_tree(page: bytes) -> None:
    import doc2dict

    if b"<html" in page[:5000].lower():
        doc2dict.html2dict(page)
    else:
        doc2dict.txt2dict(page, encoding="latin-1")


def stack(path: Path) -> None:
    """The envelope, the primary document's tree and tables, and the facts."""
    import secsgml2
    import secxbrl

    header, documents = secsgml2.parse_sgml_content_into_memory(path.read_bytes())
    report = bytes(documents[0])
    doc2dict_tree(report)
    if b"<ix:header" in report:
        secxbrl.parse_inline_xbrl(report)
    for about, document in zip(header["documents"], documents, strict=True):
        if about.get("type") == "EX-101.INS":
            secxbrl.parse_inline_xbrl(bytes(document), file_type="extracted_inline")


def edgartools(path: Path) -> None:
    """The facts and the three main statements."""
    import edgar

    statements = edgar.Filing.from_sgml(path).xbrl().statements
    for statement in (statements.income_statement(), statements.balance_sheet(), statements.cash_flow_statement()):
        statement.to_dataframe()


def itemize(path: Path) -> None:
    """The primary document's Items and headings."""
    from edgar_itemize import pipeline, sgml

    submission = sgml.load_submission(path)
    pipeline.parse_document(submission, submission.documents[0], 0)


PEERS: dict[str, Callable[[Path], None]] = {
    "stack": stack,
    "doc2dict": lambda path: doc2dict_tree(path.read_bytes()),
    "edgartools": edgartools,
    "edgar-itemize": itemize,
}


def main(name: str, folder: str) -> None:
    paths = sorted(Path(folder).iterdir())
    # The first file is read twice, to keep imports out of the timing.
    for index, path in enumerate(paths[:1] + paths):
        started = time.process_time()
        try:
            PEERS[name](path)
        except Exception as error:  # noqa: BLE001 - peers raise all kinds
            print(f"{path}: {error!r}", file=sys.stderr)
        else:
            if index:
                print(f"timed\t{path}\t{time.process_time() - started}")


if __name__ == "__main__":
    main(*sys.argv[1:])
