//! Puts each fact that a tree admits on its line and in its period.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::concepts::Concepts;
use super::tree::{Block, Edge, Tree};
use crate::period::Period;
use crate::rows::{Date, Fact};

/// About the size of a cell without its text.
const BYTES_PER_CELL: usize = 256;

/// A fact at one place in a statement.
#[derive(Clone)]
pub struct Placement<'a> {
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

pub fn period_of(fact: &Fact) -> Period {
    Period { start: fact.period_start, end: fact.period_end.unwrap_or_default() }
}

/// Columns run from short durations to long ones and then instants, each newest first.
pub fn column_order(period: Period) -> impl Ord + Copy {
    (period.start.is_none(), period.months(), Reverse(period.end), period.start)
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
        periods.extend(concepts.facts_of(line.concept).map(period_of));
    }
    let mut periods: Vec<Period> = periods.into_iter().collect();
    periods.sort_unstable();
    Some(periods)
}

/// Places the facts of these periods. An opening or closing balance goes in each duration that it opens or closes.
pub fn placements<'a>(
    tree: &Tree<'a>,
    periods: &[Period],
    concepts: &Concepts<'a>,
    budget: &mut Budget,
) -> Option<Vec<Placement<'a>>> {
    let mut durations = Durations::new(periods.iter().copied());
    let only_balances = tree.lines.iter().all(|line| line.edge.is_some() || concepts.facts_of(line.concept).len() == 0);
    if durations.closed.is_empty() && only_balances {
        let between = periods.windows(2).map(|pair| Period { start: pair[0].end.succ_opt(), end: pair[1].end });
        durations = Durations::new(between);
    }
    let mut placements = Vec::new();
    for (at, line) in tree.lines.iter().enumerate() {
        for fact in concepts.facts_of(line.concept) {
            let own = [period_of(fact)];
            let shown_under = match line.edge.filter(|_| fact.period_start.is_none()) {
                _ if periods.binary_search(&own[0]).is_err() => continue,
                Some(edge) if !durations.closed.is_empty() => durations.at(edge, own[0].end),
                // A balance sheet may use the label of a closing balance.
                Some(Edge::Opening) => continue,
                _ => &own,
            };
            let Some(block) = tree.admit(fact, concepts) else { continue };
            budget.spend(shown_under.len() * cost(fact))?;
            let placement = |&period| Placement { fact, line: at, block: block.clone(), period, other_currency: None };
            placements.extend(shown_under.iter().map(placement));
        }
    }
    let main = main_currency(placements.iter().map(|placement| placement.fact));
    placements
        .iter_mut()
        .for_each(|placement| placement.other_currency = currency(placement.fact).filter(|&own| Some(own) != main));
    Some(placements)
}

/// Moves each instant into the durations that end with it, where the statement shows any.
pub fn merge_instants<'a>(placements: Vec<Placement<'a>>, budget: &mut Budget) -> Option<Vec<Placement<'a>>> {
    let mut seen = FxHashSet::default();
    let durations =
        Durations::new(placements.iter().map(|placement| placement.period).filter(|&period| seen.insert(period)));
    let mut merged = Vec::with_capacity(placements.len());
    for placement in placements {
        match durations.at(Edge::Closing, placement.period.end) {
            closed @ [_, ..] if placement.period.start.is_none() => {
                budget.spend(closed.len() * cost(placement.fact))?;
                merged.extend(closed.iter().map(|&period| Placement { period, ..placement.clone() }));
            }
            _ => merged.push(placement),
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
