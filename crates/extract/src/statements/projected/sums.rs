//! Finds a projection's sums, from its calculation arcs and from its rows, and checks them.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::columns::is_well_filled;
use super::concepts::{Concept, Concepts};
use super::fact_placement::period_of;
use super::layout::{Layout, Row};
use super::linkbase::Network;
use super::tree::{Block, Tree};
use crate::period::Period;
use crate::rating::{Evidence, Reason};
use crate::statements::checks::{self, Interval, rows_that_make};

/// A sum with more arcs than this is not checked, which keeps the work linear.
const MAX_ARCS: usize = 512;
const ASSETS: &str = "Assets";
const CLAIMS: [&str; 2] = ["LiabilitiesAndStockholdersEquity", "EquityAndLiabilities"];

/// The figures that can be added together: those of one column, period, unit and block.
#[derive(Default)]
struct Group {
    /// By line.
    figures: BTreeMap<usize, Interval>,
    /// For each line that members break into parts, the sum of those parts.
    parts: BTreeMap<usize, Interval>,
}

pub fn check(layout: &Layout, tree: &Tree, calculation: &Network, concepts: &Concepts) -> Evidence {
    let consolidated = Block::new();
    let mut groups: FxHashMap<(usize, Period, Option<&str>, &Block), Group> = FxHashMap::default();
    for Row { key, facts } in &layout.rows {
        let members = if key.part.is_empty() { &key.block } else { &key.part };
        for &(column, fact) in facts.iter().filter(|(_, fact)| fact.value.is_some()) {
            let place = |block| (column, period_of(fact), fact.unit.as_deref(), block);
            groups.entry(place(members)).or_default().figures.insert(key.line, Interval::of(fact));
            if members.len() == 1 {
                let sum = groups.entry(place(&consolidated)).or_default().parts.entry(key.line).or_default();
                *sum = sum.plus(Interval::of(fact), 1.0);
            }
        }
    }
    let fullest = groups.values().map(|group| group.figures.len()).max().unwrap_or(0);
    let mut evidence = Evidence::default();
    for (&(column, _, _, block), group) in &groups {
        let is_consolidated = block.is_empty() && layout.columns[column].block.is_empty();
        let is_whole_column = is_consolidated && is_well_filled(group.figures.len(), fullest);
        group.check_sums(tree, calculation, is_whole_column, &mut evidence);
        group.check_balance(tree, concepts, &mut evidence);
    }
    evidence
}

impl Group {
    /// In a whole column an absent item is nil. Elsewhere it is merely not shown, and a sum that misses it is no test.
    fn check_sums(&self, tree: &Tree, calculation: &Network, is_whole_column: bool, evidence: &mut Evidence) {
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
                evidence.check(holds, Reason::SumFails);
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

    fn check_balance(&self, tree: &Tree, concepts: &Concepts, evidence: &mut Evidence) {
        let find = |names: &[&str]| {
            let is_named = |(line, _): &(&usize, _)| names.contains(&concepts.name(tree.lines[**line].concept));
            self.figures.iter().find(is_named).map(|(_, figure)| *figure)
        };
        if let (Some(assets), Some(claims)) = (find(&[ASSETS]), find(&CLAIMS)) {
            checks::balance(assets, claims, evidence);
        }
    }
}
