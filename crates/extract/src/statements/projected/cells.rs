//! Writes a statement's layout as cells: a row of column headings, then headings, labels and figures.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::concepts::{Concept, Concepts};
use super::fact_placement::{currency, main_currency, period_of};
use super::layout::{Column, Layout, Row};
use super::linkbase::{Labels, Network};
use super::tree::{Block, Tree};
use crate::english::figure::{Decimals, push_figure};
use crate::period::Period;
use crate::rows::{ArcStr, Cell, Date, Fact, RowType, Substr};
use crate::statements::checks::{Interval, MAX_ITEMS};
use crate::tables::RowPaths;

/// Endings of the names of concepts that only give the tree its shape.
const STRUCTURAL: [&str; 2] = ["Table", "LineItems"];
/// Endings of the names of concepts whose facts name other concepts. They are never printed.
const UNPRINTED: [&str; 2] = ["ExtensibleList", "ExtensibleEnumeration"];
/// Lines nested deeper than this show only their nearest headings, which keeps the work linear.
const MAX_DEPTH: usize = 32;

pub struct CellWriter<'a, 'w> {
    pub tree: &'w Tree<'a>,
    pub layout: &'w Layout<'a>,
    pub calculation: &'w Network<'a>,
    pub labels: &'w Labels<'a>,
    pub concepts: &'w Concepts<'a>,
}

/// The cells so far, and what all their rows share.
struct Output<'a, 'w> {
    cells: &'w mut Vec<Cell>,
    /// The text of all its figures, and each one's cell and part of it.
    text: String,
    figures: Vec<(usize, Range<usize>)>,
    column_labels: Vec<ArcStr>,
    row_count: u32,
    paths: RowPaths<Substr>,
    currency: Option<&'a str>,
    scale: f64,
}

impl<'a> CellWriter<'a, '_> {
    /// Appends the cells, and returns the scale that amounts are written in.
    pub fn write(&self, cells: &mut Vec<Cell>) -> f64 {
        let facts = || self.layout.rows.iter().flat_map(|row| &row.facts).map(|&(_, fact)| fact);
        let currency = main_currency(facts());
        let scale = scale(facts().filter(|fact| fact.value.is_some() && fact.unit.as_deref() == currency));
        let column_labels = self.layout.columns.iter().map(|column| self.column_label(column)).collect();
        let count = facts().count();
        let (text, figures) = (String::with_capacity(8 * count), Vec::with_capacity(count));
        let mut output =
            Output { cells, text, figures, column_labels, row_count: 0, paths: RowPaths::default(), currency, scale };
        output.column_headings(&self.layout.columns);

        let summed = self.calculation.targets();
        let shown = self.layout.rows.iter().map(|row| self.tree.lines[row.key.line].concept).collect();
        let mut shown_headings = FxHashSet::default();
        for (at, row) in self.layout.rows.iter().enumerate() {
            let line = &self.tree.lines[row.key.line];
            let before = at.checked_sub(1).map(|at| &self.layout.rows[at].key);
            if before.is_none_or(|key| (key.period, &key.block) != (row.key.period, &row.key.block)) {
                shown_headings.clear();
                if !row.key.block.is_empty() {
                    output.label(self.members_label(&row.key.block).into(), RowType::Header, 0);
                }
            }
            if UNPRINTED.iter().any(|end| self.concepts.name(line.concept).ends_with(end)) {
                continue;
            }
            let mut depth = u32::from(!row.key.block.is_empty());
            for heading in self.headings_above(row.key.line).into_iter().rev() {
                if shown_headings.insert(heading) {
                    output.label(self.line_label(heading), RowType::Header, depth);
                }
                depth += 1;
            }
            let label = output.label(self.row_label(row), self.row_type(at, &shown, &summed), depth);
            output.figures(&label, row, line.is_negated);
        }
        output.finish();
        scale
    }

    /// The headings that a line stands under, nearest first. The root only repeats the statement's title.
    fn headings_above(&self, line: usize) -> Vec<usize> {
        let lines = &self.tree.lines;
        let is_heading = |&at: &usize| {
            let name = self.concepts.name(lines[at].concept);
            let in_equity_frame = self.layout.columns[0].period.is_none() && name.ends_with("RollForward");
            lines[at].parent.is_some()
                && self.concepts.facts_of(lines[at].concept).len() == 0
                && !in_equity_frame
                && !STRUCTURAL.iter().any(|end| name.ends_with(end))
        };
        std::iter::successors(lines[line].parent, |&at| lines[at].parent).take(MAX_DEPTH).filter(is_heading).collect()
    }

    fn line_label(&self, line: usize) -> ArcStr {
        let line = &self.tree.lines[line];
        self.labels.of(line.concept, line.label_role, self.concepts)
    }

    fn members_label(&self, block: &Block) -> String {
        let labels = block.iter().map(|member| match self.concepts.is_typed_value(member.concept) {
            true => self.concepts.name(member.concept).into(),
            false => self.labels.of(member.concept, member.label_role, self.concepts),
        });
        labels.collect::<Vec<ArcStr>>().join(", ")
    }

    fn row_label(&self, row: &Row) -> ArcStr {
        let mut label = self.line_label(row.key.line);
        let balance = row.facts.first().map(|(_, fact)| period_of(fact)).filter(|period| period.start.is_none());
        if let (Some(_), Some(balance)) = (row.key.period, balance) {
            label = format!("{label} at {}", date_label(balance.end)).into();
        }
        if !row.key.part.is_empty() {
            label = format!("{}: {}", label.trim_end_matches(':'), self.members_label(&row.key.part)).into();
        }
        label
    }

    fn column_label(&self, column: &Column) -> ArcStr {
        let mut label = match column.period {
            Some(period) => period_label(period),
            None if column.block.is_empty() => "Total".into(),
            None => self.members_label(&column.block),
        };
        label.extend(column.other_currency.into_iter().flat_map(|code| [" (", code, ")"]));
        label.into()
    }

    /// A sum is a subtotal if it goes into another.
    fn row_type(&self, at: usize, shown: &FxHashSet<Concept>, summed: &FxHashSet<Concept>) -> RowType {
        let row = &self.layout.rows[at];
        let line = &self.tree.lines[row.key.line];
        let is_sum = line.is_labelled_total
            || self.calculation.arcs_from(line.concept).iter().take(MAX_ITEMS).any(|arc| shown.contains(&arc.to));
        // Cash flows and equity start from a net income that another statement adds up.
        let is_sum = is_sum && at > 0 && line.edge.is_none() && row.key.part.is_empty();
        match is_sum || self.adds_up_its_parts(at) {
            true if summed.contains(&line.concept) || !is_sum => RowType::Subtotal,
            true => RowType::Total,
            false => RowType::Data,
        }
    }

    fn adds_up_its_parts(&self, at: usize) -> bool {
        let row = &self.layout.rows[at];
        let Some(&(column, total)) = row.facts.first().filter(|_| row.key.part.is_empty()) else { return false };
        let is_part = |other: &&Row| other.key.line == row.key.line && !other.key.part.is_empty();
        let parts = self.layout.rows[..at].iter().rev().take_while(is_part);
        let figures = parts.filter_map(|part| part.facts.iter().find(|(at, _)| *at == column));
        let sum = figures.map(|(_, fact)| Interval::of(fact)).reduce(|sum, part| sum.plus(part, 1.0));
        sum.is_some_and(|sum| sum.overlaps(Interval::of(total)))
    }
}

impl Output<'_, '_> {
    fn column_headings(&mut self, columns: &[Column]) {
        for ((column, label), col_index) in columns.iter().zip(&self.column_labels).zip(1..) {
            self.cells.push(Cell {
                col_index,
                row_type: RowType::Header,
                col_label: Some(label.clone()),
                period_start: column.period.and_then(|period| period.start),
                period_end: column.period.map(|period| period.end),
                text: label.into(),
                is_primary: true,
                ..Cell::default()
            });
        }
        self.row_count = 1;
    }

    /// Starts a row.
    fn label(&mut self, label: ArcStr, row_type: RowType, depth: u32) -> Cell {
        let (row_index, text) = (self.row_count, Substr::from(label));
        let row_path = self.paths.next(depth, Some(text.clone()));
        let cell = Cell {
            row_index,
            row_label: Some(text.clone()),
            row_path,
            row_type,
            depth,
            is_primary: true,
            ..Cell::default()
        };
        self.cells.push(Cell { text, ..cell.clone() });
        self.row_count += 1;
        cell
    }

    /// A nil fact is a blank, and gets no cell.
    fn figures(&mut self, row_start: &Cell, row: &Row, is_negated: bool) {
        for &(column, fact) in &row.facts {
            let Some(text) = &fact.text else { continue };
            let value = fact.value.map(|value| if is_negated { 0.0 - value } else { value });
            let is_scaled = self.currency.is_some() && fact.unit.as_deref() == currency(fact);
            // An amount per share keeps its cents.
            let is_per_share = fact.unit.as_deref().is_some_and(|unit| unit.ends_with("/shares"));
            let decimals = Decimals::AtLeast(if is_per_share { 2 } else { 0 });
            let start = self.text.len();
            match value {
                Some(value) => {
                    push_figure(&mut self.text, if is_scaled { value / self.scale } else { value }, decimals)
                }
                None => self.text.push_str(text),
            }
            self.figures.push((self.cells.len(), start..self.text.len()));
            self.cells.push(Cell {
                col_index: column as u32 + 1,
                col_label: Some(self.column_labels[column].clone()),
                concept: Some(fact.concept.clone()),
                dimensions: fact.dimensions.clone(),
                period_start: fact.period_start,
                period_end: fact.period_end,
                unit: fact.unit.clone(),
                value,
                fact_id: Some(fact.fact_id),
                document: Some(fact.document),
                span: Some(fact.span),
                ..row_start.clone()
            });
        }
    }

    fn finish(self) {
        let text = ArcStr::from(self.text);
        self.figures.into_iter().for_each(|(cell, range)| self.cells[cell].text = text.substr(range));
    }
}

/// Thousands, millions or billions, if every amount is rounded that far.
fn scale<'a>(amounts: impl Iterator<Item = &'a Fact>) -> f64 {
    let rounded = amounts.filter(|fact| fact.value != Some(0.0));
    match rounded.map(|fact| fact.decimals.unwrap_or(0)).max() {
        Some(..=-8) => 1e9,
        Some(..=-5) => 1e6,
        Some(..=-3) => 1e3,
        _ => 1.0,
    }
}

fn date_label(date: Date) -> String {
    date.format("%B %-d, %Y").to_string()
}

fn period_label(period: Period) -> String {
    let end = date_label(period.end);
    match (period.start, period.months()) {
        (None, _) => end,
        (Some(start), 0) => format!("{} to {end}", date_label(start)),
        (Some(_), 1) => format!("1 month ended {end}"),
        (Some(_), months) => format!("{months} months ended {end}"),
    }
}
