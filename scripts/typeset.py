#!/usr/bin/env python3
"""Sets a dataset's tagged HTML tables as typed text, in the varied styles of the 1990s, with an answer key.

Typed filings have no tags, so nothing else says whether their figures are read rightly. Each filing becomes
ACCESSION.txt. Beside it, ACCESSION.key gives each tagged figure's byte offset, absolute value, unit, start and end,
and ACCESSION.labels its offset, row label and column header. `score_typeset.py` and `fit_models.py` read them.
Needs the `duckdb` package.
"""

import argparse
import random
import re
import textwrap
import unicodedata
from dataclasses import dataclass, field
from datetime import date
from itertools import dropwhile, groupby, takewhile
from pathlib import Path

import duckdb

# EDGAR allowed no longer line in a table.
PAGE_WIDTH = 132
PROSE_WIDTH = 78
NARROWEST_LABELS = 22
# A longer cell beside the labels is prose, and its table is left out.
LONGEST_VALUE = 22
SIGNS = str.maketrans({"—": "--", "–": "-", "−": "-", "’": "'", "‘": "'", "“": '"', "”": '"'})
SCALES = {1e3: "(In thousands)", 1e6: "(In millions)", 1e9: "(In billions)"}
STATES_SCALE = re.compile(r"thousand|million|billion|000", re.IGNORECASE)
AMOUNT = re.compile(r"(\(?) ?(\$?) ?(\(?) ?([\d,.]*\d|-+) ?(\)?) ?(%?) ?(\)?)")
# The dataset keeps a caption on one line. These open its printed lines.
CAPTION_BREAK = re.compile(r"(?i)(?<!condensed) (?=(?:condensed )?consolidated|\(|for the (?:year|three|six|nine))")

CELLS = """
select accession, table_id, t.title, t.scale, row_index, col_index, text, row_type, depth, row_label, col_label,
       case when fact_id is not null and value <> 0 then abs(value) end, unit, period_start, period_end
from read_parquet($dataset || '/cells/**/*.parquet') c
join read_parquet($dataset || '/tables/**/*.parquet') t using (accession, table_id)
where method = 'html' and hash(accession) % $every = 0
qualify count(fact_id) over (partition by accession, table_id) > 0
order by accession, table_id, row_index, col_index
"""
FILINGS = """
select accession, form, strftime(filed, '%Y%m%d'), strftime(period, '%Y%m%d'), company, cik, fiscal_year_end
from read_parquet($dataset || '/filings/**/*.parquet') where cik is not null
"""


@dataclass
class Cell:
    row: int
    column: int
    text: str
    row_type: str
    depth: int
    label: str | None
    header: str | None
    # Only a tagged figure has one.
    value: float | None
    unit: str | None
    start: date | None
    end: date | None


Row = list[Cell]


@dataclass(frozen=True)
class Style:
    """One typist's habits."""

    gap: int
    label_width: int
    indent: int
    hanging: int
    leader: str
    rule: str
    dollar_apart: bool
    bracket_apart: bool
    hanging_bracket: bool
    centred_headers: bool
    capitals: bool
    spaced: bool
    markup: bool

    @staticmethod
    def draw(chance: random.Random) -> "Style":
        return Style(
            gap=chance.choice([1, 2, 2, 3, 3, 4, 6]),
            label_width=chance.choice([28, 34, 40, 48, 60]),
            indent=chance.choice([1, 2, 2, 3]),
            hanging=chance.choice([0, 1, 2, 2, 3]),
            leader=chance.choice(["", "", "", ".", ".", ". "]),
            rule=chance.choice(["-", "-", "-", "_", ""]),
            dollar_apart=chance.random() < 0.6,
            bracket_apart=chance.random() < 0.1,
            hanging_bracket=chance.random() < 0.8,
            centred_headers=chance.random() < 0.7,
            capitals=chance.random() < 0.25,
            spaced=chance.random() < 0.5,
            markup=chance.random() < 0.7,
        )


@dataclass
class Page:
    """Typed lines, and the byte offset of each tagged figure."""

    lines: list[str] = field(default_factory=list)
    length: int = 0
    figures: list[tuple[int, Cell]] = field(default_factory=list)

    def add(self, *lines: str) -> None:
        for line in lines:
            self.lines.append(line.rstrip() + "\n")
            self.length += len(self.lines[-1])


def in_ascii(text: str) -> str:
    return unicodedata.normalize("NFKD", text.translate(SIGNS)).encode("ascii", "ignore").decode().strip()


def wrap(text: str, width: int, first: int = 0, others: int = 0) -> list[str]:
    indents = " " * first, " " * others
    return textwrap.wrap(text, width, initial_indent=indents[0], subsequent_indent=indents[1], break_long_words=False)


def up_to(column: int, line: str) -> str:
    """The line, padded to a column. One that overruns it gets a single space."""
    return (line.rstrip() + " " * bool(line)).ljust(column)


def is_heading(row: Row) -> bool:
    return row[0].row_type == "header" and row[-1].column > 0


def set_value(text: str, width: int, style: Style) -> str:
    """A cell, right-aligned. At a width of 0 it is as narrow as it can be."""
    found = AMOUNT.fullmatch(text)
    if not found:
        return text.rjust(width)
    dollar, digits, percent, negative = found[2], found[4], found[6], bool(found[1] or found[3])
    ending = ")" * negative + percent or " " * style.hanging_bracket
    if negative and style.bracket_apart:
        return dollar + "(" + (digits + ending).rjust(width - len(dollar) - 1)
    number = "(" * negative + digits + ending
    return dollar + number.rjust(width - len(dollar)) if style.dollar_apart else (dollar + number).rjust(width)


class Table:
    def __init__(self, rows: list[Row], style: Style) -> None:
        self.rows, self.style = rows, style
        count = max(row[-1].column for row in rows)
        self.widths = [0] + [4] * count
        self.spans = [self.header_spans(at) if is_heading(row) else [] for at, row in enumerate(rows)]
        for cell in (cell for row in rows if not is_heading(row) for cell in row if cell.column):
            self.widths[cell.column] = max(self.widths[cell.column], len(set_value(cell.text, 0, style)))
        for text, first, _ in (span for spans in self.spans for span in spans if span[1] == span[2]):
            self.widths[first] = max([self.widths[first], *map(len, text.split())])
        longest = max((len(row[0].text) + row[0].depth * style.indent for row in rows if not row[0].column), default=0)
        self.room = PAGE_WIDTH - sum(self.widths) - count * style.gap
        self.widths[0] = min(max(longest, NARROWEST_LABELS), style.label_width, self.room)
        self.lefts = [sum(self.widths[:at]) + at * style.gap for at in range(count + 1)]

    def fits(self) -> bool:
        return self.room >= NARROWEST_LABELS and len(self.widths) > 1 and max(self.widths[1:]) <= LONGEST_VALUE

    def header_spans(self, at: int) -> list[tuple[str, int, int]]:
        """Each header of a row, with its first and last column. The labels of the columns below show its reach."""
        body = takewhile(lambda row: not is_heading(row), dropwhile(is_heading, self.rows[at:]))
        below = {cell.column: cell.header or "" for row in body for cell in row}
        headers = [cell for cell in self.rows[at] if cell.column]
        spans = []
        for cell, limit in zip(headers, [*(cell.column for cell in headers[1:]), len(self.widths)], strict=True):
            last = max((c for c in range(cell.column, limit) if cell.text in below.get(c, "")), default=cell.column)
            spans.append((cell.text, cell.column, last))
        return spans

    def reach(self, first: int, last: int) -> tuple[int, int]:
        return self.lefts[first], self.lefts[last] + self.widths[last] - self.lefts[first]

    def rule(self, spans: list[tuple[int, int]], sign: str, page: Page) -> None:
        line = ""
        for left, width in (self.reach(*span) for span in spans):
            line = line.ljust(left) + sign * width
        if self.style.rule:
            page.add(line)

    def set_heading(self, at: int, page: Page) -> None:
        """Headers wrap within their columns, and end on one line."""
        row, style, spans = self.rows[at], self.style, self.spans[at]
        stacks = [(0, wrap(row[0].text, self.widths[0]))] if row[0].column == 0 else []
        for text, first, last in spans:
            left, width = self.reach(first, last)
            align = str.center if style.centred_headers or last > first else str.rjust
            stacks.append(
                (left, [align(line, width) for line in wrap(text.upper() if style.capitals else text, width)])
            )
        for height in range(max(len(lines) for _, lines in stacks), 0, -1):
            line = ""
            for left, lines in stacks:
                if len(lines) >= height:
                    line = up_to(left, line) + lines[-height]
            page.add(line)
        is_last = at + 1 == len(self.rows) or not is_heading(self.rows[at + 1])
        if is_last or any(last > first for _, first, last in spans):
            self.rule([span[1:] for span in spans], style.rule, page)

    def set_row(self, row: Row, page: Page) -> None:
        style, values = self.style, [cell for cell in row if cell.column]
        indent = min(row[0].depth, 4) * style.indent
        label = wrap(row[0].text, self.widths[0], indent, indent + style.hanging) if row[0].column == 0 else []
        columns = [(cell.column, cell.column) for cell in values]
        if not values and style.spaced:
            page.add("")
        if row[0].row_type in ("total", "subtotal"):
            self.rule(columns, style.rule, page)
        page.add(*label[:-1])
        line = label[-1] if label else ""
        if label and values and style.leader:
            line += (style.leader * PAGE_WIDTH)[len(line) : self.widths[0]]
        for cell in values:
            line = up_to(self.lefts[cell.column], line)
            text = set_value(cell.text, self.widths[cell.column], style)
            if cell.value and cell.end and (digit := re.search(r"\d", text)):
                page.figures.append((page.length + len(line) + digit.start(), cell))
            line += text
        page.add(line)
        if row[0].row_type == "total":
            self.rule(columns, "=", page)

    def set(self, page: Page) -> None:
        body = max((at + 1 for at, row in enumerate(self.rows[:12]) if is_heading(row)), default=0)
        body = min([body, *(at for at, row in enumerate(self.rows) if row[0].row_type != "header")])
        page.add(*["<TABLE>", "<CAPTION>"] * self.style.markup)
        for at, row in enumerate(self.rows):
            if at == body and self.style.markup:
                marks = "<S>"
                for left in self.lefts[1:]:
                    marks = marks.ljust(left) + "<C>"
                page.add(marks)
            if is_heading(row):
                self.set_heading(at, page)
            else:
                self.set_row(row, page)
        page.add(*["</TABLE>"] * self.style.markup, "")


def set_caption(title: str, scale: float | None, rows: list[Row], page: Page) -> None:
    # The prose between the tables is lost, and with it any note on scale, so each table states its own.
    page.add("     The figures that follow were taken from the books of the Company, and", "have not been changed.", "")
    if title.endswith((":", ".")):
        page.add(*wrap(title, PROSE_WIDTH, 5))
    else:
        page.add(*(line.center(PROSE_WIDTH) for part in CAPTION_BREAK.split(title) for line in wrap(part, PROSE_WIDTH)))
    notes = [title, *(cell.text for row in rows if row[0].row_type == "header" for cell in row)]
    if scale in SCALES and not any(map(STATES_SCALE.search, notes)):
        page.add(SCALES[scale].center(PROSE_WIDTH))
    page.add("")


def set_header(accession: str, filing: list[str | None], page: Page) -> None:
    form, filed, period, company, cik, year_end = filing
    page.add(f"<SEC-DOCUMENT>{accession}.txt : {filed}", f"<SEC-HEADER>{accession}.hdr.sgml : {filed}")
    page.add(f"ACCESSION NUMBER:\t\t{accession}", f"CONFORMED SUBMISSION TYPE:\t{form}")
    page.add(*[f"CONFORMED PERIOD OF REPORT:\t{period}"] * bool(period), f"FILED AS OF DATE:\t\t{filed}")
    page.add("", "FILER:", "", "\tCOMPANY DATA:", f"\t\tCOMPANY CONFORMED NAME:\t\t\t{in_ascii(company or '')}")
    page.add(f"\t\tCENTRAL INDEX KEY:\t\t\t{cik:0>10}", *[f"\t\tFISCAL YEAR END:\t\t\t{year_end}"] * bool(year_end))
    page.add("</SEC-HEADER>", "<DOCUMENT>", f"<TYPE>{form}", "<SEQUENCE>1", "<TEXT>")


def save(page: Page, path: Path) -> None:
    page.add("</TEXT>", "</DOCUMENT>", "</SEC-DOCUMENT>")
    path.with_suffix(".txt").write_bytes("".join(page.lines).encode())
    keys = (f"{at}\t{cell.value}\t{cell.unit or ''}\t{cell.start or ''}\t{cell.end}\n" for at, cell in page.figures)
    path.with_suffix(".key").write_text("".join(keys))
    labels = (f"{at}\t{cell.label or ''}\t{cell.header or ''}\n" for at, cell in page.figures)
    path.with_suffix(".labels").write_text("".join(labels))


def typeset(dataset: Path, out: Path, seed: int, every: int) -> int:
    """Writes the submissions, and returns how many figures have a key."""
    filings = {row[0]: list(row[1:]) for row in duckdb.execute(FILINGS, {"dataset": str(dataset)}).fetchall()}
    found = duckdb.execute(CELLS, {"dataset": str(dataset), "every": every}).fetchall()
    out.mkdir(parents=True, exist_ok=True)
    count = 0
    for accession, tables in groupby((row for row in found if row[0] in filings), lambda row: row[0]):
        page = Page()
        set_header(accession, filings[accession], page)
        for (table_id, title, scale), records in groupby(tables, lambda row: row[1:4]):
            cells = [Cell(*record[4:]) for record in records]
            for cell in cells:
                cell.text, cell.header = in_ascii(cell.text), in_ascii(cell.header or "")
                cell.label = in_ascii(cell.label or "")
            rows = [list(row) for _, row in groupby((cell for cell in cells if cell.text), lambda cell: cell.row)]
            table = Table(rows, Style.draw(random.Random(f"{seed} {accession} {table_id}"))) if rows else None
            if table and table.fits():
                set_caption(in_ascii(title or ""), scale, rows, page)
                table.set(page)
        if page.figures:
            save(page, out / accession)
            count += len(page.figures)
    return count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", type=Path, help="a dataset of inline XBRL filings, with `tables` and `cells`")
    parser.add_argument("out", type=Path, help="the folder to write")
    parser.add_argument("--seed", type=int, default=1, help="chooses each table's style")
    parser.add_argument("--every", type=int, default=1, help="takes about one filing in this many")
    arguments = parser.parse_args()
    print(typeset(arguments.dataset, arguments.out, arguments.seed, arguments.every), "figures have a key")


if __name__ == "__main__":
    main()
