//! A table put back together from its cells.

use std::cmp::Reverse;
use std::fmt::Write;

use anyhow::{Context, Result, bail};
use edgarmill_extract::markdown::{headings, push_label};
use serde::{Serialize, Serializer};

use super::answer::{About, Answer};
use super::citation::Citation;
use super::markdown::{self, escape};
use super::scale;
use super::view::FilingView;
use crate::english::figure::Figure;
use crate::rows::{
    ArcStr, Cell, CompactString, Confidence, Date, Dimensions, Method, RowType, Table, TableKind, printable,
};
use crate::span::Span;

/// What a spreadsheet takes for the start of a formula.
const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];
/// The share of its projection's figures that a whole printed statement has. Some are printed within labels.
const WHOLE: f64 = 0.85;

/// A financial statement, or any other table.
#[derive(Serialize)]
pub struct Statement<'a> {
    pub table_id: u32,
    /// The tables of its later pages, whose lines are among `lines`.
    pub continued_by: Vec<u32>,
    pub node_id: Option<String>,
    pub kind: TableKind,
    pub method: Method,
    pub title: Option<&'a str>,
    /// What a printed 1 stands for. Values are already scaled.
    pub scale: Option<f64>,
    pub covered_by: Option<u32>,
    pub confidence: Trust<'a>,
    /// The headings of the columns after the labels.
    pub columns: Vec<String>,
    pub lines: Vec<Line<'a>>,
}

/// How far a table's numbers can be trusted; see the `tables` table.
#[derive(Serialize)]
pub struct Trust<'a> {
    pub level: Confidence,
    pub score: f64,
    pub row_match_rate: Option<f64>,
    pub cell_resolved_rate: Option<f64>,
    pub untagged_cell_count: Option<u32>,
    pub checks_passed: u32,
    pub checks_failed: u32,
    pub reasons: &'a [CompactString],
}

/// A row of a table.
#[derive(Serialize)]
pub struct Line<'a> {
    pub label: String,
    pub r#type: RowType,
    pub depth: u32,
    /// One per column; `None` where it is blank.
    #[serde(serialize_with = "serialize_cells")]
    pub cells: Vec<Option<&'a Cell>>,
}

/// A table as an answer of its own.
#[derive(Serialize)]
pub struct CitedStatement<'a> {
    pub filing: &'a About,
    pub table: Statement<'a>,
    /// None for a statement that no document prints.
    pub citation: Option<Citation>,
}

impl FilingView {
    /// The filing's main statement of a kind: as printed, unless its projection from XBRL is more whole or more
    /// trusted.
    pub fn statement(&self, kind: TableKind) -> Result<CitedStatement<'_>> {
        let Some(table) = self.main_statement(kind) else {
            let has = |kind: &&TableKind| **kind != TableKind::Other && self.main_statement(**kind).is_some();
            let kinds: Vec<&str> = TableKind::ALL.iter().filter(has).map(|kind| kind.as_str()).collect();
            let others = if kinds.is_empty() { "no statements".into() } else { kinds.join(", ") };
            bail!("{} has no `{kind}` statement. It has {others}", self.about.accession);
        };
        let printed: Vec<&Table> =
            self.filing.tables.iter().filter(|other| other.covered_by == Some(table.table_id)).collect();
        let is_whole = |printed| self.figure_count(printed) as f64 >= WHOLE * self.figure_count(table) as f64;
        let shown = match printed[..] {
            [printed] if printed.confidence >= table.confidence && is_whole(printed) => printed,
            _ => table,
        };
        let mut cited = self.cited(self.pages_of(shown));
        // A role's title is only a title; a caption may hold all that is printed above the table.
        if shown.table_id != table.table_id {
            cited.table.title = table.title.as_deref();
        }
        Ok(cited)
    }

    pub(super) fn main_statement(&self, kind: TableKind) -> Option<&Table> {
        let metrics =
            |table: &Table| self.filing.financials.iter().filter(|row| row.table_id == Some(table.table_id)).count();
        let candidates = self.filing.tables.iter().filter(|table| table.kind == kind && table.covered_by.is_none());
        candidates.max_by_key(|table| (table.method == Method::Linkbase, metrics(table), Reverse(table.table_id)))
    }

    /// Any table, by its `table_id`.
    pub fn table(&self, table_id: u32) -> Result<CitedStatement<'_>> {
        let tables = &self.filing.tables;
        let table = tables.iter().find(|table| table.table_id == table_id).with_context(|| {
            format!("{} has no table {table_id}: it has {}, numbered from 0", self.about.accession, tables.len())
        })?;
        Ok(self.cited(std::slice::from_ref(table)))
    }

    fn cited<'a>(&'a self, pages: &'a [Table]) -> CitedStatement<'a> {
        let span = pages.iter().filter_map(|page| page.span).reduce(Span::to);
        let citation = pages[0].document.zip(span).map(|(document, span)| self.cite(document, span));
        CitedStatement { filing: &self.about, table: self.join(pages), citation }
    }

    /// The pages of a statement as one table, which is trusted as far as its weakest page.
    pub(super) fn join<'a>(&'a self, pages: &'a [Table]) -> Statement<'a> {
        let mut whole = self.lay_out(&pages[0]);
        for page in &pages[1..] {
            whole.continued_by.push(page.table_id);
            whole.lines.extend(self.lay_out(page).lines);
        }
        let weakest = pages.iter().min_by_key(|page| page.confidence).unwrap_or(&pages[0]);
        whole.confidence = Trust {
            checks_passed: pages.iter().map(|page| page.checks_passed).sum(),
            checks_failed: pages.iter().map(|page| page.checks_failed).sum(),
            ..Trust::of(weakest)
        };
        whole
    }

    pub(super) fn cells(&self, table: &Table) -> &[Cell] {
        let cells = &self.filing.cells;
        let cells = &cells[cells.partition_point(|cell| cell.table_id < table.table_id)..];
        &cells[..cells.partition_point(|cell| cell.table_id == table.table_id)]
    }

    /// Zeros are left out, since a page may print them as dashes or blanks.
    fn figure_count(&self, table: &Table) -> usize {
        self.cells(table).iter().filter(|cell| cell.value.is_some_and(|value| value != 0.0)).count()
    }

    pub(super) fn lay_out<'a>(&'a self, table: &'a Table) -> Statement<'a> {
        let cells = self.cells(table);
        let mut columns = vec![String::new(); cells.iter().map(|cell| cell.col_index as usize).max().unwrap_or(0)];
        for (cell, label) in
            cells.iter().filter(|cell| cell.col_index > 0).filter_map(|cell| Some((cell, cell.col_label.as_ref()?)))
        {
            let column = &mut columns[cell.col_index as usize - 1];
            if column.is_empty() {
                column.push_str(label);
            }
        }
        // The rows that head the columns are already in `columns`.
        let is_heading =
            |row: &&[Cell]| row[0].row_type == RowType::Header && row.iter().any(|cell| cell.col_index > 0);
        let rows = cells.chunk_by(|a, b| a.row_index == b.row_index).skip_while(is_heading);
        Statement {
            table_id: table.table_id,
            continued_by: Vec::new(),
            node_id: table.document.zip(table.node_id.as_ref()).map(|(document, id)| self.address(document, id)),
            kind: table.kind,
            method: table.method,
            title: table.title.as_deref(),
            scale: table.scale,
            covered_by: table.covered_by,
            confidence: Trust::of(table),
            lines: rows.map(|row| Line::new(row, columns.len())).collect(),
            columns,
        }
    }
}

impl<'a> Trust<'a> {
    fn of(table: &'a Table) -> Self {
        Self {
            level: table.confidence,
            score: table.confidence_score,
            row_match_rate: table.row_match_rate,
            cell_resolved_rate: table.cell_resolved_rate,
            untagged_cell_count: table.untagged_cell_count,
            checks_passed: table.checks_passed,
            checks_failed: table.checks_failed,
            reasons: &table.reasons,
        }
    }
}

impl<'a> Line<'a> {
    fn new(row: &'a [Cell], columns: usize) -> Self {
        let mut line =
            Self { label: String::new(), r#type: row[0].row_type, depth: row[0].depth, cells: vec![None; columns] };
        for cell in row {
            match cell.col_index.checked_sub(1) {
                Some(column) => line.cells[column as usize] = Some(cell),
                None => line.label = cell.text.to_string(),
            }
        }
        line
    }

    /// The cells that hold a number.
    pub fn figures(&self) -> impl Iterator<Item = &'a Cell> {
        self.cells.iter().flatten().copied().filter(|cell| cell.value.is_some())
    }
}

fn serialize_cells<S: Serializer>(cells: &[Option<&Cell>], serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Shown<'a> {
        text: &'a str,
        value: Option<f64>,
        unit: &'a Option<ArcStr>,
        period_start: Option<Date>,
        period_end: Option<Date>,
        concept: &'a Option<ArcStr>,
        dimensions: &'a Dimensions,
    }
    serializer.collect_seq(cells.iter().map(|cell| {
        let &Cell { ref text, value, ref unit, period_start, period_end, ref concept, ref dimensions, .. } = (*cell)?;
        Some(Shown { text, value, unit, period_start, period_end, concept, dimensions })
    }))
}

impl Statement<'_> {
    /// One row per line, with values in whole units. Text that a spreadsheet would run starts with an apostrophe.
    ///
    /// ```
    /// # use edgarmill::{reader::{FilingView, Needs}, rows::TableKind};
    /// let filing = FilingView::from_path("fixtures/sample/0009900001-98-000004.txt", Needs::All)?;
    /// assert!(filing.statement(TableKind::Income)?.table.csv()?.contains("\nNet sales,53940000,46815000,41260000\n"));
    /// # anyhow::Ok(())
    /// ```
    pub fn csv(&self) -> Result<String> {
        let text = |text: &str| {
            let guard = if text.trim_start().starts_with(FORMULA_STARTS) { "'" } else { "" };
            format!("{guard}{}", printable(text))
        };
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(["label"].into_iter().chain(self.columns.iter().map(String::as_str)).map(text))?;
        for line in &self.lines {
            let field = |cell: &Cell| cell.value.map_or_else(|| text(&cell.text), |value| value.to_string());
            let fields = line.cells.iter().map(|cell| cell.map(field).unwrap_or_default());
            writer.write_record([text(&line.label)].into_iter().chain(fields))?;
        }
        Ok(String::from_utf8(writer.into_inner()?)?)
    }

    /// What a printed 1 stands for in each unit. Shares and amounts per share often differ from the table's scale.
    fn scale_note(&self) -> String {
        let mut scales: Vec<(Option<&str>, f64)> = Vec::new();
        for cell in self.lines.iter().flat_map(Line::figures).filter(|cell| cell.unit.as_deref() != Some("pure")) {
            let printed = Figure::parse(&cell.text).map(Figure::value);
            let scale = (cell.value.unwrap_or_default() / printed.unwrap_or_default()).abs().round();
            if scale.is_normal() && scales.iter().all(|(unit, _)| *unit != cell.unit.as_deref()) {
                scales.push((cell.unit.as_deref(), scale));
            }
        }
        if self.scale.is_none() && !scales.is_empty() { "Scale not stated".into() } else { scale::note(scales) }
    }

    fn rows(&self) -> Vec<Vec<String>> {
        let header = headings(&self.columns).into_iter().map(escape);
        let lines = self.lines.iter().map(|line| {
            let is_sum = matches!(line.r#type, RowType::Subtotal | RowType::Total) && !line.label.is_empty();
            let mut label = String::new();
            push_label(&mut label, &line.label, line.depth, is_sum);
            let cells = line.cells.iter().map(|cell| cell.map(|cell| escape(&cell.text)).unwrap_or_default());
            [label].into_iter().chain(cells).collect()
        });
        [header.collect()].into_iter().chain(lines).collect()
    }
}

impl Answer for CitedStatement<'_> {
    fn markdown(&self) -> String {
        let (table, mut out) = (&self.table, String::new());
        markdown::heading(&mut out, 1, table.title.unwrap_or(kind_title(table.kind)));
        _ = writeln!(out, "{}\n", escape(&table.scale_note()));
        markdown::table(&mut out, &table.rows(), 1);
        let Trust { level, checks_passed, checks_failed, reasons, .. } = &table.confidence;
        let method = match (table.method, table.covered_by) {
            (Method::Linkbase, _) => "Projected from XBRL",
            (_, Some(_)) => "As printed, and tagged in XBRL",
            (_, None) => "As printed",
        };
        let reasons = if reasons.is_empty() { String::new() } else { format!(" ({})", reasons.join(", ")) };
        _ = writeln!(
            out,
            "Confidence: {level}{reasons}. {method}. Checks: {checks_passed} hold, {checks_failed} fail.\n"
        );
        match &self.citation {
            Some(citation) => citation.write(&mut out, self.filing),
            None => _ = writeln!(out, "Source: {}", escape(&self.filing.to_string())),
        }
        out
    }
}

pub(super) fn kind_title(kind: TableKind) -> &'static str {
    match kind {
        TableKind::Income => "Income statement",
        TableKind::Balance => "Balance sheet",
        TableKind::CashFlow => "Cash flow statement",
        TableKind::Equity => "Statement of equity",
        TableKind::ComprehensiveIncome => "Statement of comprehensive income",
        TableKind::Parenthetical | TableKind::Other => "Table",
    }
}

pub(super) fn period_name(start: Option<Date>, end: Date) -> String {
    start.map_or_else(|| end.to_string(), |start| format!("{start} to {end}"))
}
