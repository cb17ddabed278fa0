//! Arranges a statement's placements in rows and columns.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::columns::is_well_filled;
use super::concepts::Concepts;
use super::fact_placement::{Placement, column_order};
use super::tree::{Block, Edge, Tree};
use crate::period::Period;
use crate::rows::Fact;

/// Parts of the names of axes whose members restate the figures. In a statement of equity they stay on the rows.
const RESTATEMENT_AXES: [&str; 7] = [
    "Restatement",
    "Scenario",
    "CreationDate",
    "NewAccountingPronouncements",
    "ChangeInAccountingPrinciple",
    "CumulativeEffect",
    "AdoptionAxis",
];
/// Axes that break one line into parts. A page prints those parts just above the line, and not as a block.
const BREAKDOWN_AXES: [&str; 6] = [
    "ProductOrServiceAxis",
    "ProductsAndServicesAxis",
    "StatementClassOfStockAxis",
    "ClassesOfShareCapitalAxis",
    "RelatedPartyTransactionsByRelatedPartyAxis",
    "RelatedPartyAndNonrelatedPartyStatusAxis",
];

#[derive(Default)]
pub struct Layout<'a> {
    pub columns: Vec<Column<'a>>,
    pub rows: Vec<Row<'a>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Column<'a> {
    /// `None` where periods are rows.
    pub period: Option<Period>,
    pub block: Block<'a>,
    pub other_currency: Option<&'a str>,
}

pub struct Row<'a> {
    pub key: RowKey<'a>,
    /// Each filled column, in order, with its fact.
    pub facts: Vec<(usize, &'a Fact)>,
}

#[derive(Clone, PartialEq, Eq)]
pub struct RowKey<'a> {
    /// `None` where periods are columns.
    pub period: Option<Period>,
    /// The members of the block that it lies in.
    pub block: Block<'a>,
    pub line: usize,
    /// The members that it shows of its line.
    pub part: Block<'a>,
}

/// Periods as columns, and members as rows.
pub fn by_period<'a>(placements: Vec<Placement<'a>>, concepts: &Concepts) -> Layout<'a> {
    let mut lines: FxHashMap<Block, FxHashSet<usize>> = FxHashMap::default();
    for placement in &placements {
        lines.entry(placement.block.clone()).or_default().insert(placement.line);
    }
    let fullest = lines.values().map(FxHashSet::len).max().unwrap_or(0);
    arrange(placements.into_iter().map(|Placement { fact, line, block, period, other_currency }| {
        let is_part = block.iter().all(|member| BREAKDOWN_AXES.contains(&concepts.name(member.axis)))
            && !is_well_filled(lines[&block].len(), fullest);
        let (block, part) = if is_part { (Block::new(), block) } else { (block, Block::new()) };
        let column = Column { period: Some(period), block: Block::new(), other_currency };
        (RowKey { period: None, block, line, part }, column, fact)
    }))
}

/// A statement of equity: members as columns, and periods as rows, oldest first.
pub fn by_member<'a>(placements: Vec<Placement<'a>>, tree: &Tree, concepts: &Concepts) -> Layout<'a> {
    let restates = |axis| RESTATEMENT_AXES.iter().any(|word| concepts.name(axis).contains(word));
    let mut layout = arrange(placements.into_iter().map(|Placement { fact, line, block, period, other_currency }| {
        let (part, block) = block.into_iter().partition(|member| restates(member.axis));
        let row = RowKey { period: Some(period), block: Block::new(), line, part };
        (row, Column { period: None, block, other_currency }, fact)
    }));
    drop_repeated_balances(&mut layout.rows, tree);
    layout
}

/// The durations that have both an opening and a closing balance, and the dates of those balances, in order.
pub fn movements(periods: &[Period]) -> Vec<Period> {
    let instant = Period::instant;
    let is_there = |date| periods.binary_search(&instant(date)).is_ok();
    let whole =
        periods.iter().filter(|period| period.start.is_some() && is_there(period.opening()) && is_there(period.end));
    let mut kept: Vec<Period> = whole.flat_map(|&p| [instant(p.opening()), p, instant(p.end)]).collect();
    kept.sort_unstable();
    kept.dedup();
    kept
}

fn arrange<'a>(cells: impl Iterator<Item = (RowKey<'a>, Column<'a>, &'a Fact)>) -> Layout<'a> {
    let cells: Vec<_> = cells.collect();
    let distinct: FxHashSet<&Column> = cells.iter().map(|(_, column, _)| column).collect();
    let mut columns: Vec<Column> = distinct.into_iter().cloned().collect();
    columns.sort_by_key(|c| (c.period.map(column_order), c.block.is_empty(), c.block.clone(), c.other_currency));
    let places: FxHashMap<&Column, usize> = columns.iter().zip(0..).collect();

    let mut cells: Vec<_> = cells.iter().map(|(row, column, fact)| (row, places[column], *fact)).collect();
    // Of facts that compete for a cell, the most precise is shown.
    let precision = |fact: &Fact| Reverse((fact.text.is_some(), fact.decimals.unwrap_or(i32::MAX)));
    cells.sort_by_key(|&(row, column, fact)| (row.order(), column, precision(fact)));
    cells.dedup_by_key(|&mut (row, column, _)| (row, column));
    let row = |cells: &[(&RowKey<'a>, usize, &'a Fact)]| Row {
        key: cells[0].0.clone(),
        facts: cells.iter().map(|&(_, column, fact)| (column, fact)).collect(),
    };
    let rows = cells.chunk_by(|a, b| a.0 == b.0).map(row).collect();
    Layout { columns, rows }
}

impl RowKey<'_> {
    fn order(&self) -> impl Ord {
        let period = self.period.map(|period| (period.opening(), period.end));
        (period, &self.block, self.line, self.part.is_empty(), &self.part)
    }
}

/// A closing balance is not shown again as the next period's opening balance.
fn drop_repeated_balances(rows: &mut Vec<Row>, tree: &Tree) {
    let mut last_closing = FxHashMap::default();
    rows.retain(|row| {
        let line = &tree.lines[row.key.line];
        let Some(edge) = line.edge else { return true };
        let facts: Vec<u32> = row.facts.iter().map(|(_, fact)| fact.fact_id).collect();
        let key = (line.concept, row.key.part.clone());
        match edge {
            Edge::Opening => last_closing.remove(&key).is_none_or(|closing| closing != facts),
            Edge::Closing => {
                last_closing.insert(key, facts);
                true
            }
        }
    });
}
