//! The same figure is often printed in several tables. Where one of them states its scale or period, the others
//! can borrow it, and where two disagree there is cause for doubt.

use std::num::NonZeroU32;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::calendar::near;
use super::reading::{Entry, Measure, Period, Reading};

/// Shorter figures recur by chance.
const MIN_DIGITS: u64 = 200;
/// How many printings of one figure are remembered.
const MAX_PRINTINGS: usize = 4;

#[derive(Clone, Copy)]
struct Printing {
    table: u32,
    measure: Measure,
    exponent: Option<i8>,
    period: Option<Period>,
    /// The next printing of the same figure. It comes later, so it is never the first of all.
    next: Option<NonZeroU32>,
}

#[derive(Clone, Copy)]
pub struct Echo {
    pub exponent: i8,
    /// Whether so many figures recur that it outweighs what the document does elsewhere.
    pub is_strong: bool,
}

/// Each entry points to the first printing of its figure, and that to the others.
pub struct Echoes(Vec<Printing>);

fn key(entry: &Entry) -> Option<(u64, u8)> {
    let figure = entry.figure;
    let distinctive = figure.digits >= MIN_DIGITS && !figure.digits.is_multiple_of(100);
    (distinctive && matches!(entry.measure, Measure::Money | Measure::Shares))
        .then_some((figure.digits, figure.decimals))
}

impl Echoes {
    pub fn link(readings: &mut [Reading]) -> Echoes {
        let most = readings.iter().map(|reading| reading.entries.len()).sum();
        let mut echoes = Echoes(Vec::with_capacity(most));
        let mut firsts = FxHashMap::with_capacity_and_hasher(most / 2, Default::default());
        for reading in readings {
            let table = reading.outline.grid.id;
            for entry in &mut reading.entries {
                let Some(key) = key(entry) else { continue };
                let new = echoes.0.len() as u32;
                let first = *firsts.entry(key).or_insert(new);
                entry.printings = Some(first);
                if first != new {
                    let (count, last) = echoes.chain(Some(first)).fold((0, 0), |(count, _), at| (count + 1, at));
                    if count == MAX_PRINTINGS || echoes.0[last].table == table {
                        continue;
                    }
                    echoes.0[last].next = NonZeroU32::new(new);
                }
                let exponent = entry.scale_is_stated.then_some(entry.exponent);
                let period = entry.period.filter(|_| entry.period_is_stated);
                echoes.0.push(Printing { table, measure: entry.measure, exponent, period, next: None });
            }
        }
        echoes
    }

    fn chain(&self, first: Option<u32>) -> impl Iterator<Item = usize> {
        std::iter::successors(first, |&at| self.0[at as usize].next.map(NonZeroU32::get)).map(|at| at as usize)
    }

    fn elsewhere(&self, entry: &Entry, table: u32) -> impl Iterator<Item = &Printing> {
        self.chain(entry.printings).map(|at| &self.0[at]).filter(move |printing| printing.table != table)
    }

    /// The scale that other tables state for this one's unscaled figures.
    pub fn scale(&self, reading: &Reading, measure: Measure) -> Option<Echo> {
        let mut votes = Votes::default();
        let (mut count, mut matched) = (0, 0);
        for entry in reading.entries.iter().filter(|entry| entry.lacks_scale(measure)) {
            let mut printings =
                self.elsewhere(entry, reading.outline.grid.id).filter(|printing| printing.measure == measure);
            if let Some(exponent) = printings.find_map(|printing| printing.exponent) {
                votes.add(exponent, weight(entry));
                matched += 1;
            }
            count += 1;
        }
        votes.winner(3 + count / 10).map(|exponent| Echo { exponent, is_strong: 4 * matched >= count })
    }

    /// Settles, column by column, the periods that the table leaves open.
    pub fn lend_periods(&self, reading: &mut Reading) -> bool {
        let (table, outline) = (reading.outline.grid.id, reading.outline);
        let head = |entry: &Entry| &outline.heads(&outline.lines[entry.line()])[entry.column()];
        let is_open = |entry: &Entry| (!entry.period_is_stated || entry.period.is_none()) && !head(entry).is_change();
        // The figures of one column and section stand or fall together.
        let group =
            |entry: &Entry| (entry.period.map(|period| period.end), entry.column(), outline.lines[entry.line()].parent);
        let mut groups = FxHashMap::<_, (usize, Votes<Period>)>::default();
        for entry in reading.entries.iter().filter(|entry| is_open(entry)) {
            let fits = |period: &Period| entry.period.is_none_or(|own| near(own.end, period.end));
            if let Some(period) = self.elsewhere(entry, table).filter_map(|printing| printing.period).find(fits) {
                groups.entry(group(entry)).or_default().1.add(period, weight(entry));
            }
        }
        if groups.is_empty() {
            return false;
        }
        for entry in reading.entries.iter().filter(|entry| is_open(entry)) {
            if let Some((count, _)) = groups.get_mut(&group(entry)) {
                *count += 1;
            }
        }
        let mut lent = false;
        for entry in reading.entries.iter_mut().filter(|entry| is_open(entry)) {
            let Some((count, votes)) = groups.get(&group(entry)) else { continue };
            // Giving a date takes more proof than telling how long a dated period is.
            if let Some(period) = votes.winner(if entry.period.is_none() { 3 + 2 * count } else { 2 + count / 2 }) {
                lent |= entry.period.is_none();
                (entry.period, entry.period_is_stated) = (Some(period), true);
            }
        }
        lent
    }
}

/// One long figure is proof, and a short one only a hint.
fn weight(entry: &Entry) -> usize {
    match entry.figure.digits {
        0..1_000 => 1,
        1_000..10_000 => 3,
        _ => 6,
    }
}

struct Votes<T>(SmallVec<[(T, usize); 4]>);

impl<T> Default for Votes<T> {
    fn default() -> Self {
        Votes(SmallVec::new())
    }
}

impl<T: Copy + PartialEq> Votes<T> {
    const MAX_CHOICES: usize = 8;

    fn add(&mut self, choice: T, weight: usize) {
        if let Some((_, votes)) = self.0.iter_mut().find(|(known, _)| *known == choice) {
            *votes += weight;
        } else if self.0.len() < Self::MAX_CHOICES {
            self.0.push((choice, weight));
        }
    }

    /// The choice with two thirds of the votes, if it has at least `least`.
    fn winner(&self, least: usize) -> Option<T> {
        let all: usize = self.0.iter().map(|(_, votes)| votes).sum();
        self.0.iter().find(|(_, votes)| 3 * votes >= 2 * all && *votes >= least).map(|(choice, _)| *choice)
    }
}
