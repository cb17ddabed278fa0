//! Drops the periods that a statement's facts have only because other tables report the same concepts.

use rustc_hash::{FxHashMap, FxHashSet};

use super::concepts::{Concept, Concepts};
use super::place::{Entry, Period};

/// A shorter period stays in a cash flow statement with this share of the facts of the sparsest longest one.
const CASH_FLOW_FLOOR: f64 = 0.25;
/// The backstop: the share of the fullest column that a column needs where the other rules have no evidence.
const COVERAGE_FLOOR: f64 = 0.5;
/// How many totals mark a sparse column as a period of its own.
const MIN_TOTALS: usize = 2;
/// The most notes that are searched for one fact.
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

fn column<'a>(entry: &Entry<'a>) -> Column<'a> {
    (entry.period, entry.other_currency)
}

fn usages(entry: &Entry, concepts: &Concepts) -> impl Iterator<Item = Usage> {
    let concept = concepts.concept_of(entry.fact);
    entry.block.iter().map(|member| Some(member.concept)).chain([None]).map(move |member| (concept, member))
}

fn sizes<'a: 'e, 'e>(entries: impl Iterator<Item = &'e Entry<'a>>) -> FxHashMap<Column<'a>, usize> {
    let mut sizes = FxHashMap::default();
    entries.for_each(|entry| *sizes.entry(column(entry)).or_default() += 1);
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

    pub fn add(&mut self, entries: &[Entry], concepts: &Concepts) {
        Self::distinct(entries, concepts).for_each(|usage| *self.tables.entry(usage).or_default() += 1);
    }

    fn remove(&mut self, entries: &[Entry], concepts: &Concepts) {
        Self::distinct(entries, concepts).for_each(|usage| *self.tables.entry(usage).or_default() -= 1);
    }

    fn distinct(entries: &[Entry], concepts: &Concepts) -> impl Iterator<Item = Usage> + use<> {
        entries.iter().flat_map(|entry| usages(entry, concepts)).collect::<FxHashSet<_>>().into_iter()
    }

    /// Drops the columns of an added statement that show nothing of their own. Where no column does, this says
    /// nothing about any of them: they all stay.
    pub fn drop_flow_through(&mut self, entries: &mut Vec<Entry>, concepts: &Concepts) {
        self.remove(entries, concepts);
        let is_own = |usage| self.tables.get(&usage).is_none_or(|&tables| tables == 0);
        let own = entries.iter().filter(|entry| usages(entry, concepts).any(is_own));
        let kept: FxHashSet<Column> = own.map(column).collect();
        if !kept.is_empty() {
            entries.retain(|entry| kept.contains(&column(entry)));
        }
        self.add(entries, concepts);
    }
}

/// Drops each column whose facts another column shows too.
pub fn drop_subsets(entries: &mut Vec<Entry>) {
    let mut facts: FxHashMap<Column, FxHashSet<u32>> = FxHashMap::default();
    let mut columns_of: FxHashMap<u32, Vec<Column>> = FxHashMap::default();
    // Only instants stand in several columns, so a column with a fact of its own duration is no subset.
    let own: FxHashSet<Column> = entries.iter().filter(|e| e.fact.period_start.is_some()).map(column).collect();
    for entry in entries.iter().filter(|entry| entry.fact.period_start.is_none()) {
        if facts.entry(column(entry)).or_default().insert(entry.fact.fact_id) {
            columns_of.entry(entry.fact.fact_id).or_default().push(column(entry));
        }
    }
    let rank =
        |column: &Column| (own.contains(column), facts[column].len(), std::cmp::Reverse(column.0.column_order()));
    let is_subset = |column: &Column| {
        let shown = &facts[column];
        let rarest = shown.iter().map(|fact| &columns_of[fact]).min_by_key(|columns| columns.len());
        rarest.into_iter().flatten().any(|other| rank(other) > rank(column) && shown.is_subset(&facts[other]))
    };
    let dropped: FxHashSet<&Column> = facts.keys().filter(|&c| !own.contains(c) && is_subset(c)).collect();
    entries.retain(|entry| !dropped.contains(&column(entry)));
}

/// Drops the quarters that a cash flow statement has only from the income statement and the balance sheet.
pub fn drop_stunted(entries: &mut Vec<Entry>) {
    let sizes = sizes(entries.iter());
    let longest = sizes.keys().map(|(period, _)| period.months()).max().unwrap_or(0);
    let sparsest = sizes.iter().filter(|((period, _), _)| period.months() == longest).map(|(_, &size)| size).min();
    let floor = (sparsest.unwrap_or(0) as f64 * CASH_FLOW_FLOOR) as usize;
    entries.retain(|entry| sizes[&column(entry)] >= floor);
}

/// The backstop: drops each column under the coverage floor, unless it has the totals of a true, if short, period.
pub fn drop_sparse(entries: &mut Vec<Entry>, is_sum: impl Fn(usize) -> bool) {
    let sums = sizes(entries.iter().filter(|entry| is_sum(entry.line)));
    let sizes = sizes(entries.iter());
    let fullest = sizes.values().max().copied().unwrap_or(0);
    let has_totals = |column| sums.get(&column).is_some_and(|&count| count >= MIN_TOTALS);
    entries.retain(|entry| is_well_filled(sizes[&column(entry)], fullest) || has_totals(column(entry)));
}

pub fn is_well_filled(size: usize, fullest: usize) -> bool {
    size as f64 >= fullest as f64 * COVERAGE_FLOOR
}
