//! Checks a statement's sums as Calculations 1.1 does: each figure stands for the interval that rounds to it.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::columns::is_well_filled;
use super::concepts::{Concept, Concepts};
use super::layout::{Layout, Row};
use super::linkbase::Network;
use super::place::Period;
use super::tree::{Block, Tree};
use crate::rows::Fact;

/// Allows for the error of adding doubles, as a share of the figures' size.
const FLOAT_ERROR: f64 = 1e-13;
/// The most rows or arcs of a total that are tried as its items.
pub const MAX_ITEMS: usize = 64;
/// A sum with more arcs than this is not checked.
const MAX_ARCS: usize = 512;
const ASSETS: &str = "Assets";
const CLAIMS: [&str; 2] = ["LiabilitiesAndStockholdersEquity", "EquityAndLiabilities"];

#[derive(Default)]
pub struct Checks {
    pub passed: u32,
    pub failed: u32,
    /// Whether assets differ from liabilities and equity in some column.
    pub is_unbalanced: bool,
}

/// A running sum, and how far rounding may have moved it.
#[derive(Clone, Copy, Default)]
pub struct Interval {
    middle: f64,
    radius: f64,
}

/// The figures that can be added together: those of one column, period, unit and block.
#[derive(Default)]
struct Group {
    /// By line.
    figures: BTreeMap<usize, Interval>,
    /// For each line that members break into parts, the sum of those parts.
    parts: BTreeMap<usize, Interval>,
}

impl Interval {
    pub fn of(fact: &Fact) -> Self {
        let middle = fact.value.unwrap_or(0.0);
        let rounding = fact.decimals.map_or(0.0, |decimals| 0.5 * 10f64.powi(decimals.saturating_neg()));
        Self { middle, radius: rounding + middle.abs() * FLOAT_ERROR }
    }

    pub fn plus(self, other: Self, weight: f64) -> Self {
        Self { middle: self.middle + other.middle * weight, radius: self.radius + other.radius * weight.abs() }
    }

    pub fn overlaps(self, other: Self) -> bool {
        (self.middle - other.middle).abs() <= self.radius + other.radius
    }
}

impl Checks {
    fn count(&mut self, holds: bool) {
        *(if holds { &mut self.passed } else { &mut self.failed }) += 1;
    }
}

pub fn check(layout: &Layout, tree: &Tree, calculation: &Network, concepts: &Concepts) -> Checks {
    let consolidated = Block::new();
    let mut groups: FxHashMap<(usize, Period, Option<&str>, &Block), Group> = FxHashMap::default();
    for Row { key, facts } in &layout.rows {
        let members = if key.part.is_empty() { &key.block } else { &key.part };
        for &(column, fact) in facts.iter().filter(|(_, fact)| fact.value.is_some()) {
            let place = |block| (column, Period::of(fact), fact.unit.as_deref(), block);
            groups.entry(place(members)).or_default().figures.insert(key.line, Interval::of(fact));
            if members.len() == 1 {
                let sum = groups.entry(place(&consolidated)).or_default().parts.entry(key.line).or_default();
                *sum = sum.plus(Interval::of(fact), 1.0);
            }
        }
    }
    let fullest = groups.values().map(|group| group.figures.len()).max().unwrap_or(0);
    let mut checks = Checks::default();
    for (&(column, _, _, block), group) in &groups {
        let is_consolidated = block.is_empty() && layout.columns[column].block.is_empty();
        let is_whole_column = is_consolidated && is_well_filled(group.figures.len(), fullest);
        group.check_sums(tree, calculation, is_whole_column, &mut checks);
        group.check_balance(tree, concepts, &mut checks);
    }
    checks
}

impl Group {
    /// In a whole column an absent item is nil. Elsewhere it is merely not shown, and a sum that misses it is no test.
    fn check_sums(&self, tree: &Tree, calculation: &Network, is_whole_column: bool, checks: &mut Checks) {
        let by_concept = |lines: &BTreeMap<usize, Interval>| -> FxHashMap<Concept, Interval> {
            lines.iter().map(|(&line, &figure)| (tree.lines[line].concept, figure)).collect()
        };
        let (own, parts) = (by_concept(&self.figures), by_concept(&self.parts));
        let added_up = self.totals_of_the_page(tree, calculation);
        let mut checked = FxHashSet::default();
        for &concept in self.figures.keys().map(|&line| &tree.lines[line].concept).filter(|&&c| checked.insert(c)) {
            let arcs = Some(calculation.arcs_from(concept)).filter(|arcs| arcs.len() <= MAX_ARCS).unwrap_or_default();
            let (mut sum, mut with_parts, mut found) = (Interval::default(), Interval::default(), 0);
            for arc in arcs {
                let item = own.get(&arc.to).copied();
                sum = sum.plus(item.unwrap_or_default(), arc.weight);
                with_parts = with_parts.plus(item.or(parts.get(&arc.to).copied()).unwrap_or_default(), arc.weight);
                found += usize::from(item.is_some());
            }
            let by_arcs = !arcs.is_empty() && [sum, with_parts].iter().any(|sum| sum.overlaps(own[&concept]));
            let holds = by_arcs || added_up.contains(&concept);
            if holds || found > 0 && (is_whole_column || found == arcs.len()) {
                checks.count(holds);
            }
        }
    }

    /// The totals that the rows above them add up to, with the signs that they are shown with. Filers often get an
    /// arc or its weight wrong, or leave it out, and the statement is none the worse for that.
    fn totals_of_the_page(&self, tree: &Tree, calculation: &Network) -> FxHashSet<Concept> {
        let mut figures = self.parts.clone();
        figures.extend(&self.figures);
        let (mut totals, mut open) = (FxHashSet::default(), Vec::new());
        for (line, figure) in figures.into_iter().map(|(line, figure)| (&tree.lines[line], figure)) {
            let shown = Interval::default().plus(figure, if line.is_negated { -1.0 } else { 1.0 });
            if let Some(count) = line.is_sum(calculation).then(|| rows_that_make(shown, &open)).flatten() {
                totals.insert(line.concept);
                open.truncate(open.len() - count);
            }
            open.push(shown);
        }
        totals
    }

    fn check_balance(&self, tree: &Tree, concepts: &Concepts, checks: &mut Checks) {
        let find = |names: &[&str]| {
            let is_named = |(line, _): &(&usize, _)| names.contains(&concepts.name(tree.lines[**line].concept));
            self.figures.iter().find(is_named).map(|(_, figure)| *figure)
        };
        if let (Some(assets), Some(claims)) = (find(&[ASSETS]), find(&CLAIMS)) {
            checks.count(assets.overlaps(claims));
            checks.is_unbalanced |= !assets.overlaps(claims);
        }
    }
}

/// How many of the last rows make a total: added together, or with the rest taken from the first.
fn rows_that_make(total: Interval, rows: &[Interval]) -> Option<usize> {
    let mut later = Interval::default();
    let last = rows.iter().rev().take(MAX_ITEMS).position(|&first| {
        let makes_it = [1.0, -1.0].iter().any(|&sign| first.plus(later, sign).overlaps(total));
        later = later.plus(first, 1.0);
        makes_it
    });
    last.map(|at| at + 1)
}
