//! The same figure is often printed in several tables. Where one of them states its scale, the others can
//! borrow it.

use std::num::NonZeroU32;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::draft::{Draft, Entry, Unit};

/// Shorter figures recur by chance.
const MIN_DIGITS: u64 = 200;
/// How many printings of one figure are remembered.
const MAX_PRINTINGS: usize = 4;
/// The weight of one figure of four digits, which is the least that proves anything.
const MIN_VOTES: usize = 3;
/// A larger table matches more figures by chance, so it needs one more vote for so many of them.
const FIGURES_PER_VOTE: usize = 10;
/// So many times the least number of votes leave no doubt.
const FULL_PROOF: f32 = 4.0;

#[derive(Clone, Copy)]
struct Printing {
    table: u32,
    unit: Unit,
    exponent: Option<i8>,
    /// The next printing of the same figure. It comes later, so it is never the first of all.
    next: Option<NonZeroU32>,
}

/// Each entry points to the first printing of its figure, and that to the others.
pub struct RepeatedFigures(Vec<Printing>);

fn key(entry: &Entry) -> Option<(u64, u8)> {
    let figure = entry.figure;
    let distinctive = figure.digits >= MIN_DIGITS && !figure.digits.is_multiple_of(100);
    (distinctive && matches!(entry.unit, Unit::Money | Unit::Shares)).then_some((figure.digits, figure.decimals))
}

impl RepeatedFigures {
    pub fn link(drafts: &mut [Draft]) -> RepeatedFigures {
        let most = drafts.iter().map(|draft| draft.entries.len()).sum();
        let mut repeated = RepeatedFigures(Vec::with_capacity(most));
        let mut firsts = FxHashMap::with_capacity_and_hasher(most / 2, Default::default());
        for draft in drafts {
            let table = draft.outline.grid.id;
            for entry in &mut draft.entries {
                let Some(key) = key(entry) else { continue };
                let new = repeated.0.len() as u32;
                let first = *firsts.entry(key).or_insert(new);
                entry.printings = Some(first);
                if first != new {
                    let (count, last) = repeated.chain(Some(first)).fold((0, 0), |(count, _), at| (count + 1, at));
                    if count == MAX_PRINTINGS || repeated.0[last].table == table {
                        continue;
                    }
                    repeated.0[last].next = NonZeroU32::new(new);
                }
                let exponent = entry.scale_is_stated.then_some(entry.exponent);
                repeated.0.push(Printing { table, unit: entry.unit, exponent, next: None });
            }
        }
        repeated
    }

    fn chain(&self, first: Option<u32>) -> impl Iterator<Item = usize> {
        std::iter::successors(first, |&at| self.0[at as usize].next.map(NonZeroU32::get)).map(|at| at as usize)
    }

    fn elsewhere(&self, entry: &Entry, table: u32) -> impl Iterator<Item = &Printing> {
        self.chain(entry.printings).map(|at| &self.0[at]).filter(move |printing| printing.table != table)
    }

    /// The scale that other tables give to this one's unscaled figures, and the strength of that, from 0 to 2.
    /// `scale_in` gets another table's id and the scale that it states for the figure.
    pub fn scale(
        &self,
        draft: &Draft,
        unit: Unit,
        scale_in: impl Fn(u32, Option<i8>) -> Option<i8>,
    ) -> Option<(i8, f32)> {
        let mut votes = Votes(SmallVec::new());
        let (mut count, mut matched) = (0, 0);
        for entry in draft.entries.iter().filter(|entry| entry.lacks_scale(unit)) {
            let mut printings = self.elsewhere(entry, draft.outline.grid.id).filter(|printing| printing.unit == unit);
            if let Some(exponent) = printings.find_map(|printing| scale_in(printing.table, printing.exponent)) {
                votes.add(exponent, weight(entry));
                matched += 1;
            }
            count += 1;
        }
        let least = MIN_VOTES + count / FIGURES_PER_VOTE;
        let amount = votes.0.iter().map(|(_, votes)| *votes).max()? as f32 / least as f32;
        Some((votes.winner(least)?, amount.min(FULL_PROOF) / FULL_PROOF + matched as f32 / count as f32))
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

impl<T: Copy + PartialEq> Votes<T> {
    /// With more choices than this, none has a majority.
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
