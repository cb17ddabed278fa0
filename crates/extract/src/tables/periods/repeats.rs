//! The same figure is often printed in several tables, which then check each other.
//!
//! Figures also recur by chance. So a fitted model weighs what other tables say of a figure's kind, and a date is
//! lent only where most figures of one column and section agree on it.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::reading::{SURE_MARGIN, Source};
use crate::context::same_end;
use crate::model::model;
use crate::period::Period;
use crate::tables::draft::{Draft, Entry};

model! {
    static CHECK: "period_repeats", classes ["instant", "duration"];
    /// Each is a number from -1, for a balance, to 1, for a flow.
    enum Feature {
        /// What the figure's own table says.
        Own,
        /// What other tables say of the figure, of its row, of the figures of its sum, and of its column and section.
        Figure,
        Row,
        Sum,
        Column,
    }
}

/// With these log odds, 400 to 1, a table is so sure of a figure's kind that no other is asked.
const CERTAIN_ODDS: f32 = 6.0;
/// How many printings of one figure are remembered.
const MAX_PRINTINGS: usize = 4;
/// The weight of one figure of four digits, which is the least that proves anything.
const MIN_VOTES: f32 = 3.0;
/// To give a date takes this many votes more for each figure that gets it.
const VOTES_PER_FIGURE: f32 = 2.0;
/// The part of the votes that a date needs.
const MAJORITY: f32 = 2.0 / 3.0;
/// With more periods than this to vote for, none has a majority.
const MAX_CHOICES: usize = 8;

/// A figure in a table that dates it.
#[derive(Clone, Copy)]
struct Printing {
    table: u32,
    period: Period,
    flow_odds: f32,
}

/// The printings of the figures that some table is in doubt about.
pub struct Repeats(FxHashMap<(u64, u8), SmallVec<[Printing; 2]>>);

/// What some repeated figures say together.
#[derive(Clone, Copy, Default)]
struct Mean {
    sum: f32,
    weight: f32,
}

impl Mean {
    fn add(&mut self, other: Mean) {
        (self.sum, self.weight) = (self.sum + other.sum, self.weight + other.weight);
    }

    /// Little evidence counts for less.
    fn value(self) -> f32 {
        self.sum / (self.weight + MIN_VOTES)
    }
}

impl Repeats {
    pub fn find(drafts: &[Draft]) -> Repeats {
        let in_doubt =
            drafts.iter().flat_map(|draft| &draft.entries).filter(|entry| is_unsure(entry) || !is_dated(entry));
        let mut repeats = Repeats(in_doubt.filter_map(|entry| Some((key(entry)?, SmallVec::new()))).collect());
        for draft in drafts {
            let table = draft.outline.grid.id;
            for entry in draft.entries.iter().filter(|entry| is_dated(entry)) {
                if let Some((list, period)) = key(entry).and_then(|key| repeats.0.get_mut(&key)).zip(entry.period)
                    && list.len() < MAX_PRINTINGS
                    && list.last().is_none_or(|last| last.table != table)
                {
                    list.push(Printing { table, period, flow_odds: entry.flow_odds });
                }
            }
        }
        repeats
    }

    fn elsewhere(&self, entry: &Entry, table: u32) -> impl Iterator<Item = &Printing> {
        key(entry).and_then(|key| self.0.get(&key)).into_iter().flatten().filter(move |other| other.table != table)
    }

    /// Weighs again whether each doubtful figure is a flow, with what other tables say of it and of its neighbours.
    pub fn check_kinds(&self, draft: &mut Draft) {
        let (outline, mut found) = (draft.outline, Vec::new());
        for (at, entry) in draft.entries.iter().enumerate().filter(|(_, entry)| is_unsure(entry)) {
            let mut others = self.elsewhere(entry, outline.grid.id).peekable();
            let Some(own) = others.peek().and(entry.period) else { continue };
            let odds = others.filter(|other| same_end(other.period.end, own.end)).map(|other| other.flow_odds);
            if let Some(odds) = odds.max_by(|a, b| a.abs().total_cmp(&b.abs())) {
                found.push((at, Mean { sum: weight(entry) * certainty(odds), weight: weight(entry) }));
            }
        }
        if found.is_empty() {
            return;
        }
        // A group is named by its feature, a line and a column.
        let groups = |draft: &Draft, entry: &Entry| {
            let (line, column) = (entry.line(), entry.column());
            [
                (Feature::Figure, Some(line), column),
                (Feature::Row, Some(line), 0),
                (Feature::Sum, draft.sum_of(line).or(Some(line)), column),
                (Feature::Column, outline.lines[line].parent, column),
            ]
        };
        let mut means = FxHashMap::<_, Mean>::default();
        for (at, mean) in found {
            for (feature, line, column) in groups(draft, &draft.entries[at]) {
                means.entry((feature as u8, line, column)).or_default().add(mean);
            }
        }
        let times = |feature, value: f32| CHECK.score().flag(feature, true) * value;
        for at in 0..draft.entries.len() {
            let entry = &draft.entries[at];
            if !is_unsure(entry) {
                continue;
            }
            let evidence = groups(draft, entry).into_iter().filter_map(|(feature, line, column)| {
                Some(times(feature, means.get(&(feature as u8, line, column))?.value()))
            });
            let Some(evidence) = evidence.reduce(|sum, part| sum + part) else { continue };
            let score = evidence + times(Feature::Own, certainty(entry.flow_odds));
            score.teach(draft.place(entry), |truth, class| (class == 1) == truth.period.start.is_some());
            draft.entries[at].flow_odds = score.odds(1) - score.odds(0);
        }
    }

    /// Dates the figures that their table doesn't. Those of one column and section stand or fall together.
    pub fn lend_dates(&self, draft: &mut Draft) {
        let outline = draft.outline;
        let line = |entry: &Entry| &outline.lines[entry.line()];
        let is_open = |entry: &Entry| !is_dated(entry) && !outline.headers(line(entry))[entry.column()].is_change();
        let mut ballots = FxHashMap::<_, Ballot>::default();
        for entry in draft.entries.iter().filter(|entry| is_open(entry)) {
            let ballot = ballots.entry((entry.column(), line(entry).parent)).or_default();
            ballot.figures += 1.0;
            if let Some(other) =
                self.elsewhere(entry, outline.grid.id).find(|other| other.flow_odds.abs() >= SURE_MARGIN)
            {
                let Period { start, end } = other.period;
                ballot.vote(Period { start: start.filter(|_| other.flow_odds > 0.0), end }, weight(entry));
            }
        }
        if ballots.values().all(|ballot| ballot.votes.is_empty()) {
            return;
        }
        for entry in draft.entries.iter_mut().filter(|entry| is_open(entry)) {
            if let Some(period) = ballots[&(entry.column(), line(entry).parent)].winner() {
                (entry.period, entry.flow_odds) = (Some(period), SURE_MARGIN);
                (entry.basis.period_source, entry.basis.period_margin) = (Source::OtherTable as u8, SURE_MARGIN);
            }
        }
    }
}

/// The undated figures of one column and section, and their votes.
#[derive(Default)]
struct Ballot {
    figures: f32,
    votes: SmallVec<[(Period, f32); 2]>,
}

impl Ballot {
    fn vote(&mut self, period: Period, weight: f32) {
        if let Some((_, votes)) = self.votes.iter_mut().find(|(known, _)| *known == period) {
            *votes += weight;
        } else if self.votes.len() < MAX_CHOICES {
            self.votes.push((period, weight));
        }
    }

    fn winner(&self) -> Option<Period> {
        let all: f32 = self.votes.iter().map(|(_, votes)| votes).sum();
        let least = (MAJORITY * all).max(MIN_VOTES + VOTES_PER_FIGURE * self.figures);
        self.votes.iter().find(|(_, votes)| *votes >= least).map(|(period, _)| *period)
    }
}

fn is_unsure(entry: &Entry) -> bool {
    entry.period.is_some() && entry.flow_odds.abs() < CERTAIN_ODDS
}

/// Whether the figure's own table gives its date.
fn is_dated(entry: &Entry) -> bool {
    entry.period.is_some() && !Source::of(entry).is_guess()
}

/// Log odds as a number from -1 to 1.
fn certainty(odds: f32) -> f32 {
    (odds / CERTAIN_ODDS).clamp(-1.0, 1.0)
}

/// Short and round figures recur by chance.
fn key(entry: &Entry) -> Option<(u64, u8)> {
    let figure = entry.figure;
    (figure.digits > 100 && !figure.digits.is_multiple_of(100)).then_some((figure.digits, figure.decimals))
}

/// One long figure is proof, and a short one only a hint.
fn weight(entry: &Entry) -> f32 {
    match entry.figure.digits {
        0..1_000 => 1.0,
        1_000..10_000 => 3.0,
        _ => 6.0,
    }
}
