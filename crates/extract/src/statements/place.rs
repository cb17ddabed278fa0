//! Puts each fact that a tree admits on its line and in its period.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::concepts::Concepts;
use super::tree::{Block, Edge, Tree};
use crate::rows::{Date, Fact};

const BYTES_PER_CELL: usize = 256;
const DAYS_PER_MONTH: f64 = 365.25 / 12.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Period {
    /// `None` for an instant.
    pub start: Option<Date>,
    pub end: Date,
}

/// A fact at one place in a statement.
#[derive(Clone)]
pub struct Entry<'a> {
    pub fact: &'a Fact,
    pub line: usize,
    pub block: Block<'a>,
    /// The period that it is shown under, which for a balance may be a duration that it opens or closes.
    pub period: Period,
    /// Its currency, where that is not the statement's.
    pub other_currency: Option<&'a str>,
}

/// The work that a filing's statements may still take, counted in facts tried and placed.
pub struct Budget(pub usize);

/// The durations that a statement may show, by the dates of their opening and closing balances.
#[derive(Default)]
struct Durations {
    opened: FxHashMap<Date, SmallVec<[Period; 2]>>,
    closed: FxHashMap<Date, SmallVec<[Period; 2]>>,
}

impl Period {
    pub fn of(fact: &Fact) -> Self {
        Self { start: fact.period_start, end: fact.period_end.unwrap_or_default() }
    }

    /// The date of its opening balance, or the instant itself.
    pub fn opening(self) -> Date {
        self.start.and_then(|start| start.pred_opt()).unwrap_or(self.end)
    }

    pub fn days(self) -> i64 {
        (self.end - self.opening()).num_days()
    }

    pub fn months(self) -> i64 {
        (self.days() as f64 / DAYS_PER_MONTH).round() as i64
    }

    /// Columns run from short durations to long ones and then instants, each newest first.
    pub fn column_order(self) -> impl Ord + Copy {
        (self.start.is_none(), self.months(), Reverse(self.end), self.start)
    }
}

impl Budget {
    pub fn spend(&mut self, work: usize) -> Option<()> {
        let left = self.0.checked_sub(work);
        self.0 = left.unwrap_or(0);
        left.map(drop)
    }
}

impl Durations {
    fn new(periods: impl Iterator<Item = Period>) -> Self {
        let mut durations = Self::default();
        for period in periods.filter(|period| period.start.is_some()) {
            durations.opened.entry(period.opening()).or_default().push(period);
            durations.closed.entry(period.end).or_default().push(period);
        }
        durations
    }

    fn at(&self, edge: Edge, date: Date) -> &[Period] {
        let by_date = if edge == Edge::Opening { &self.opened } else { &self.closed };
        by_date.get(&date).map_or(&[], |periods| periods)
    }
}

/// The periods of all facts of the tree's concepts, admitted or not, in order.
pub fn periods(tree: &Tree, concepts: &Concepts, budget: &mut Budget) -> Option<Vec<Period>> {
    let mut periods = FxHashSet::default();
    for line in &tree.lines {
        budget.spend(concepts.facts_of(line.concept).len())?;
        periods.extend(concepts.facts_of(line.concept).map(Period::of));
    }
    let mut periods: Vec<Period> = periods.into_iter().collect();
    periods.sort_unstable();
    Some(periods)
}

/// Places the facts of these periods. An opening or closing balance goes in each duration that it opens or closes.
pub fn entries<'a>(
    tree: &Tree<'a>,
    periods: &[Period],
    concepts: &Concepts<'a>,
    budget: &mut Budget,
) -> Option<Vec<Entry<'a>>> {
    let mut durations = Durations::new(periods.iter().copied());
    let only_balances = tree.lines.iter().all(|line| line.edge.is_some() || concepts.facts_of(line.concept).len() == 0);
    if durations.closed.is_empty() && only_balances {
        let between = periods.windows(2).map(|pair| Period { start: pair[0].end.succ_opt(), end: pair[1].end });
        durations = Durations::new(between);
    }
    let mut entries = Vec::new();
    for (at, line) in tree.lines.iter().enumerate() {
        for fact in concepts.facts_of(line.concept) {
            let own = [Period::of(fact)];
            let shown_under = match line.edge.filter(|_| fact.period_start.is_none()) {
                _ if periods.binary_search(&own[0]).is_err() => continue,
                Some(edge) if !durations.closed.is_empty() => durations.at(edge, own[0].end),
                // A balance sheet may use the label of a closing balance.
                Some(Edge::Opening) => continue,
                _ => &own,
            };
            let Some(block) = tree.admit(fact, concepts) else { continue };
            budget.spend(shown_under.len() * cost(fact))?;
            let entry = |&period| Entry { fact, line: at, block: block.clone(), period, other_currency: None };
            entries.extend(shown_under.iter().map(entry));
        }
    }
    let main = main_currency(entries.iter().map(|entry| entry.fact));
    entries.iter_mut().for_each(|entry| entry.other_currency = currency(entry.fact).filter(|&own| Some(own) != main));
    Some(entries)
}

/// Moves each instant into the durations that end with it, where the statement shows any.
pub fn merge_instants<'a>(entries: Vec<Entry<'a>>, budget: &mut Budget) -> Option<Vec<Entry<'a>>> {
    let mut seen = FxHashSet::default();
    let durations = Durations::new(entries.iter().map(|entry| entry.period).filter(|&period| seen.insert(period)));
    let mut merged = Vec::with_capacity(entries.len());
    for entry in entries {
        match durations.at(Edge::Closing, entry.period.end) {
            closed @ [_, ..] if entry.period.start.is_none() => {
                budget.spend(closed.len() * cost(entry.fact))?;
                merged.extend(closed.iter().map(|&period| Entry { period, ..entry.clone() }));
            }
            _ => merged.push(entry),
        }
    }
    Some(merged)
}

/// Long text counts as several cells, since each cell holds a copy.
fn cost(fact: &Fact) -> usize {
    1 + (fact.text.as_ref().map_or(0, |text| text.len()) + fact.dimensions.key().len()) / BYTES_PER_CELL
}

/// The ISO code in `USD` or `USD/shares`.
pub fn currency(fact: &Fact) -> Option<&str> {
    let unit = fact.unit.as_deref()?;
    let is_code = |code: &&str| code.bytes().all(|byte| byte.is_ascii_uppercase());
    unit.get(..3).filter(is_code).filter(|_| matches!(unit.as_bytes().get(3), None | Some(b'/')))
}

/// The currency that most of these facts are in.
pub fn main_currency<'a>(facts: impl Iterator<Item = &'a Fact>) -> Option<&'a str> {
    let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
    facts.filter_map(currency).for_each(|code| *counts.entry(code).or_default() += 1);
    counts.into_iter().max_by_key(|&(code, count)| (count, code)).map(|(code, _)| code)
}
