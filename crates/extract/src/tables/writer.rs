//! Writes a finished draft as rows, with tagged cells linked to their facts.

use arcstr::literal;
use rustc_hash::FxHashMap;

use super::chances::Chances;
use super::contradictions::{self, Contradiction};
use super::draft::{Draft, Entry, Row, Unit};
use super::fact_links::{Tags, shown_value};
use super::row_paths::RowPaths;
use crate::context::outline::{Line, LineKind};
use crate::english::currency::Currency;
use crate::english::phrase::cues::TOTAL;
use crate::rating::{Coverage, Evidence, Reading, rate_cell};
use crate::rows::{ArcStr, Cell, Method, Problem, RowType, Stage, Table};

/// Writes the tables of one document.
pub struct Writer<'a> {
    document: u32,
    tags: Tags<'a>,
    /// The names of units, by currency and ending.
    units: FxHashMap<(Currency, &'static str), ArcStr>,
    contradictions: Vec<Contradiction>,
}

impl<'a> Writer<'a> {
    pub fn new(document: u32, tags: Tags<'a>) -> Self {
        Self { document, tags, units: FxHashMap::default(), contradictions: Vec::new() }
    }

    /// Appends a table's cells.
    pub fn write(&mut self, draft: &Draft, cells: &mut Vec<Cell>) -> (Table, Evidence) {
        let (outline, grid) = (draft.outline, draft.outline.grid);
        let mut tags = self.tags.within(grid.span);
        let (mut coverage, mut is_tagged, tagged_scale) = (Coverage::default(), false, tags.scale());
        let (mut chances, mut paths, first) = (Chances::new(draft), RowPaths::default(), cells.len());
        let mut names_minority = false;
        for (line, row) in outline.lines.iter().zip(&draft.rows) {
            let mut entries = draft.entries[row.entries.clone()].iter().peekable();
            let row_type = row_type(line, row);
            let headers = if line.kind == LineKind::Header { &[] } else { outline.headers(line) };
            let is_parent = matches!(line.kind, LineKind::Section | LineKind::Data);
            let row_path = paths.next(line.depth, line.label.as_deref().filter(|_| is_parent));
            let (mut figures, mut untagged) = (0, 0);
            cells.extend(line.cells.iter().enumerate().map(|(at, printed)| {
                let column = printed.columns.start as usize;
                let col_index = printed.columns.start + u32::from(!outline.labelled);
                let entry = entries.next_if(|entry| usize::from(entry.cell) == at);
                let tagged = tags.link(printed, col_index == 0);
                is_tagged |= tagged.is_some();
                figures += u32::from(tagged.is_some() || entry.is_some());
                // A dash is a blank of the filing's own, and needs no tag.
                untagged += u32::from(tagged.is_none() && entry.is_some_and(|entry| !entry.figure.dash));
                let mut cell = Cell {
                    table_id: grid.id,
                    row_index: printed.row,
                    col_index,
                    row_label: line.label.clone(),
                    row_path: row_path.clone(),
                    row_type,
                    depth: line.depth,
                    col_label: headers.get(column).and_then(|header| header.label.clone()),
                    text: outline.text_of(printed),
                    is_primary: true,
                    document: Some(self.document),
                    span: Some(printed.span),
                    ..Cell::default()
                };
                if let Some((tag, fact)) = tagged {
                    let value = shown_value(tag, printed, &cell.text);
                    (cell.value, cell.unit, cell.fact_id) = (value, fact.unit.clone(), Some(fact.fact_id));
                    (cell.period_start, cell.period_end) = (fact.period_start, fact.period_end);
                    (cell.concept, cell.dimensions) = (Some(fact.concept.clone()), fact.dimensions.clone());
                    rate_cell(&mut cell, if fact.is_inconsistent { Reading::Disputed } else { Reading::Tagged });
                    if let Some(found) = entry.and_then(|entry| contradictions::of_cell(&cell, draft, entry, tag, fact))
                    {
                        self.contradictions.push(found);
                    }
                    names_minority |= contradictions::is_minoritys_share(fact);
                } else if let Some(entry @ &Entry { figure, exponent, unit, period, .. }) = entry {
                    (cell.value, cell.unit) = (Some(figure.scaled(exponent.into())), self.unit(unit, entry.currency));
                    (cell.period_start, cell.period_end) =
                        (period.and_then(|own| own.start), period.map(|own| own.end));
                    rate_cell(&mut cell, Reading::Layout(chances.of(entry)));
                }
                cell
            }));
            coverage.add_row(figures, untagged);
            coverage.untagged += untagged;
        }
        if names_minority {
            self.contradictions.extend(contradictions::of_parents_shares(&cells[first..], self.tags.facts));
        }
        let power = if is_tagged { Some(tagged_scale.unwrap_or(0)) } else { draft.scale };
        let table = Table {
            table_id: grid.id,
            document: Some(self.document),
            method: if grid.typed { Method::Text } else { Method::Html },
            title: outline.title(),
            scale: power.map(|power| 10f64.powi(power.into())),
            span: Some(grid.span),
            ..Table::default()
        };
        let (coverage, unreadable) = (is_tagged.then_some(coverage), grid.unreadable.map(|why| why.as_str()));
        (table, Evidence { coverage, unreadable, ..draft.evidence })
    }

    /// The facts whose tags contradict the tables written so far. The document gets one problem for each way in which
    /// they do, which names the first.
    pub fn disputed(mut self, problems: &mut Vec<Problem>) -> impl Iterator<Item = u32> + use<> {
        self.contradictions.sort_by_key(|found| (found.how, found.fact_id));
        self.contradictions.dedup_by_key(|found| (found.how, found.fact_id));
        for alike in self.contradictions.chunk_by(|a, b| a.how == b.how) {
            let Contradiction { fact_id, how } = alike[0];
            let mut message = format!("fact {fact_id} ({}) {how}", self.tags.facts[fact_id as usize].concept);
            if alike.len() > 1 {
                message += &format!(", like {} more", alike.len() - 1);
            }
            problems.push(Problem::warning(Stage::Tables, "tag_contradicts_page", message).in_document(self.document));
        }
        self.contradictions.into_iter().map(|found| found.fact_id)
    }

    /// The usual units are literals, which cells share without counting references.
    fn unit(&mut self, unit: Unit, currency: Option<Currency>) -> Option<ArcStr> {
        let mut named = |currency: Currency, ending| {
            let name = || format!("{}{ending}", currency.code()).into();
            self.units.entry((currency, ending)).or_insert_with(name).clone()
        };
        Some(match unit {
            Unit::Money if currency == Some(Currency::USD) => literal!("USD"),
            Unit::Money => named(currency?, ""),
            Unit::PerShare => named(currency?, "/shares"),
            Unit::Shares => literal!("shares"),
            Unit::Percent => literal!("pure"),
            Unit::Plain => return None,
        })
    }
}

/// A sum that feeds a later sum is a subtotal.
fn row_type(line: &Line, row: &Row) -> RowType {
    let is_total = row.is_sum || line.phrase.first.any(TOTAL);
    match line.kind {
        LineKind::Header | LineKind::Section => RowType::Header,
        LineKind::Data if is_total && row.summed_into.is_some() => RowType::Subtotal,
        LineKind::Data if is_total => RowType::Total,
        LineKind::Data | LineKind::Wrapped => RowType::Data,
    }
}
