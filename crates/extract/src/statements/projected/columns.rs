//! Drops the periods that a statement's facts have only because other tables report the same concepts.

use rustc_hash::{FxHashMap, FxHashSet};

use super::concepts::{Concept, Concepts};
use super::fact_placement::{Placement, column_order};
use crate::period::Period;

/// The SEC's rule: a shorter period stays in a cash flow statement with this share of the facts of the sparsest longest one.
const CASH_FLOW_FLOOR: f64 = 0.25;
/// The backstop: the share of the fullest column that a column needs where the other rules have no evidence.
const COVERAGE_FLOOR: f64 = 0.5;
/// How many totals mark a sparse column as a period of its own. A note may repeat one, such as net income.
const MIN_TOTALS: usize = 2;
/// The most notes that are searched for one fact, which keeps the work linear.
const MAX_NOTES: usize = 256;

type Column<'a> = (Period, Option<&'a str>);
/// A concept, alone or with one member.
type Usage = (Concept, Option<Concept>);

/// How many of a filing's tables show each concept, alone and with each member.
#[derive(Default)]
pub struct Usages {
    tables: FxHashMap<Usage, u32>,
    /// Whether the notes show any of the statements' concepts. If not, they are no evidence about any column.
    pub has_notes: bool,
}

fn column<'a>(placement: &Placement<'a>) -> Column<'a> {
    (placement.period, placement.other_currency)
}

fn usages(placement: &Placement, concepts: &Concepts) -> impl Iterator<Item = Usage> {
    let concept = concepts.concept_of(placement.fact);
    placement.block.iter().map(|member| Some(member.concept)).chain([None]).map(move |member| (concept, member))
}

fn sizes<'a: 'e, 'e>(placements: impl Iterator<Item = &'e Placement<'a>>) -> FxHashMap<Column<'a>, usize> {
    let mut sizes = FxHashMap::default();
    placements.for_each(|placement| *sizes.entry(column(placement)).or_default() += 1);
    sizes
}

impl Usages {
    /// Counts what the notes show of the concepts that are `wanted`. `notes` lists the notes that present each concept.
    pub fn in_notes(notes: &[Vec<usize>], wanted: &FxHashSet<Concept>, concepts: &Concepts) -> Self {
        let mut usages = Self::default();
        let lists = |note, concept: Concept| notes[concept as usize].binary_search(note).is_ok();
        for &concept in wanted {
            for fact in concepts.facts_of(concept) {
                let members = concepts.members_of(fact);
                let admits = |note| {
                    members.iter().all(|&(a, m)| lists(note, a) && (lists(note, m) || concepts.is_typed_value(m)))
                };
                if notes[concept as usize].iter().take(MAX_NOTES).any(admits) {
                    let members = members.iter().map(|&(_, member)| Some(member)).chain([None]);
                    usages.tables.extend(members.map(|member| ((concept, member), 1)));
                }
            }
        }
        usages.has_notes = !usages.tables.is_empty();
        usages
    }

    pub fn add(&mut self, placements: &[Placement], concepts: &Concepts) {
        Self::distinct(placements, concepts).for_each(|usage| *self.tables.entry(usage).or_default() += 1);
    }

    fn remove(&mut self, placements: &[Placement], concepts: &Concepts) {
        Self::distinct(placements, concepts).for_each(|usage| *self.tables.entry(usage).or_default() -= 1);
    }

    fn distinct(placements: &[Placement], concepts: &Concepts) -> impl Iterator<Item = Usage> + use<> {
        placements.iter().flat_map(|placement| usages(placement, concepts)).collect::<FxHashSet<_>>().into_iter()
    }

    /// Drops the columns of an added statement that show nothing of their own. Where no column does, this says
    /// nothing about any of them: they all stay.
    pub fn drop_flow_through(&mut self, placements: &mut Vec<Placement>, concepts: &Concepts) {
        self.remove(placements, concepts);
        let is_own = |usage| self.tables.get(&usage).is_none_or(|&tables| tables == 0);
        let own = placements.iter().filter(|placement| usages(placement, concepts).any(is_own));
        let kept: FxHashSet<Column> = own.map(column).collect();
        if !kept.is_empty() {
            placements.retain(|placement| kept.contains(&column(placement)));
        }
        self.add(placements, concepts);
    }
}

/// Drops each column whose facts another column shows too.
pub fn drop_subsets(placements: &mut Vec<Placement>) {
    let mut facts: FxHashMap<Column, FxHashSet<u32>> = FxHashMap::default();
    let mut columns_of: FxHashMap<u32, Vec<Column>> = FxHashMap::default();
    // Only instants stand in several columns, so a column with a fact of its own duration is no subset.
    let own: FxHashSet<Column> = placements.iter().filter(|e| e.fact.period_start.is_some()).map(column).collect();
    for placement in placements.iter().filter(|placement| placement.fact.period_start.is_none()) {
        if facts.entry(column(placement)).or_default().insert(placement.fact.fact_id) {
            columns_of.entry(placement.fact.fact_id).or_default().push(column(placement));
        }
    }
    let rank = |column: &Column| (own.contains(column), facts[column].len(), std::cmp::Reverse(column_order(column.0)));
    let is_subset = |column: &Column| {
        let shown = &facts[column];
        let rarest = shown.iter().map(|fact| &columns_of[fact]).min_by_key(|columns| columns.len());
        rarest.into_iter().flatten().any(|other| rank(other) > rank(column) && shown.is_subset(&facts[other]))
    };
    let dropped: FxHashSet<&Column> = facts.keys().filter(|&c| !own.contains(c) && is_subset(c)).collect();
    placements.retain(|placement| !dropped.contains(&column(placement)));
}

/// Drops the quarters that a cash flow statement has only from the income statement and the balance sheet.
pub fn drop_stunted(placements: &mut Vec<Placement>) {
    let sizes = sizes(placements.iter());
    let longest = sizes.keys().map(|(period, _)| period.months()).max().unwrap_or(0);
    let sparsest = sizes.iter().filter(|((period, _), _)| period.months() == longest).map(|(_, &size)| size).min();
    let floor = (sparsest.unwrap_or(0) as f64 * CASH_FLOW_FLOOR) as usize;
    placements.retain(|placement| sizes[&column(placement)] >= floor);
}

/// The backstop: drops each column under the coverage floor, unless it has the totals of a true, if short, period.
pub fn drop_sparse(placements: &mut Vec<Placement>, is_sum: impl Fn(usize) -> bool) {
    let sums = sizes(placements.iter().filter(|placement| is_sum(placement.line)));
    let sizes = sizes(placements.iter());
    let fullest = sizes.values().max().copied().unwrap_or(0);
    let has_totals = |column| sums.get(&column).is_some_and(|&count| count >= MIN_TOTALS);
    placements.retain(|placement| is_well_filled(sizes[&column(placement)], fullest) || has_totals(column(placement)));
}

pub fn is_well_filled(size: usize, fullest: usize) -> bool {
    size as f64 >= fullest as f64 * COVERAGE_FLOOR
}
