//! Chooses a figure's date where the page leaves a choice: a fitted model ranks what its row, its column, the dated
//! balances around it, the caption, the prose and the report itself offer. No date at all is a candidate too.

use smallvec::SmallVec;

use super::column::Column;
use super::column_periods::ColumnPeriod;
use super::reading::{Part, Reading, Source};
use super::row_periods::{self, Balances, RowPeriod};
use super::{prose, stated};
use crate::context::outline::Outline;
use crate::context::{Calendar, same_end};
use crate::english::phrase::Length;
use crate::english::phrase::cues::{IDENTIFIER, YEAR};
use crate::model::{self, Choice, model};
use crate::period::Period;
use crate::rows::Date;
use crate::tables::draft::{Draft, Entry};

model! {
    static DATE: "period_date", classes [
        "unknown", "column", "row", "between", "at_balance", "up_to_balance", "after_balance", "listed",
        "table_above", "prose", "report",
    ];
    enum Feature {
        /// Of a row among dated balances.
        Label,
        Caption,
        /// The words of a column's headers, where no column has a date.
        Header,
        /// The words around an event's date.
        Clause,
        /// The clause, or the caption or last row, speaks of buying or selling a business.
        ClauseNamesDeal,
        CaptionNamesDeal,
        Role,
        ColumnSource(Source),
        /// Which of the balance above and the balance below there are, and whether they follow in time.
        Balances,
        RowsFromBalance,
        RowsToBalance,
        /// A balance with no date, such as "As adjusted", stands between the row and the balance below.
        BeforeRestated,
        /// Whether the row is a total or adds into one, and whether that is the balance below.
        Sum,
        HasHeaders,
        FollowsTable,
        /// Where the candidate ends: with the report, at an earlier quarter's end, on another day, or later.
        End,
        Months,
        /// Another source, which offers the same period.
        AlsoOffered,
        /// How many paragraphs up an event is.
        Distance,
        TablesBetween,
        OpensParagraph,
        NthEvent,
    }
}

type Score = model::Score<Feature, 11>;

/// Few tables leave a choice, so the fit would learn their sentences by heart. It trusts labels more.
const PROSE_SHARE: f32 = 0.3;
const LABEL_SHARE: f32 = 2.0;

/// What the candidates of one figure depend on: its line, or 0 where all lines are alike, and its column.
#[derive(PartialEq)]
struct Question {
    line: usize,
    stated: ColumnPeriod,
    /// Its column, where the columns may differ though their headers don't say so.
    column: Option<usize>,
}

/// The likeliest reading, or `None` for no date, with its log odds over the next.
type Answer = (Option<Reading>, f32);

/// Ranks the dates of one table's figures.
pub struct Ranker<'a> {
    outline: &'a Outline<'a>,
    roles: &'a [RowPeriod],
    calendar: &'a Calendar<'a>,
    /// The last columns of the table before.
    columns_above: &'a [Column<'a>],
    /// By line, or empty if no row is a dated balance.
    balances: Vec<Balances>,
    /// What the whole table scores, and the dates that are offered to all its undated figures.
    shared: Option<(Score, Vec<(Reading, Score)>)>,
    is_open_to_guess: Option<bool>,
    /// The last question asked in each column, with its answer.
    answers: Vec<Option<(Question, Answer)>>,
}

/// The candidates of one figure, each period once.
#[derive(Default)]
struct Candidates {
    readings: SmallVec<[Option<Reading>; 12]>,
    scores: SmallVec<[(Score, usize); 12]>,
}

impl<'a> Ranker<'a> {
    pub fn new(outline: &'a Outline, roles: &'a [RowPeriod], calendar: &'a Calendar, above: &'a [Column]) -> Self {
        let balances = row_periods::balances(outline, roles);
        Ranker {
            outline,
            roles,
            calendar,
            columns_above: above,
            balances,
            shared: None,
            is_open_to_guess: None,
            answers: Vec::new(),
        }
    }

    /// Whether a dated balance stands above or below the line.
    pub fn is_near_balance(&self, line: usize) -> bool {
        self.balances.get(line).is_some_and(|near| near.above.or(near.below).is_some())
    }

    pub fn choose(&mut self, draft: &Draft, entry: &Entry, column: &Column, part: Part) -> Answer {
        let (at, index) = (entry.line(), entry.column());
        let is_own = self.is_near_balance(at) || self.roles[at] != RowPeriod::Plain;
        let question = Question {
            line: if is_own { at + 1 } else { 0 },
            stated: column.stated,
            column: (!is_own).then_some(index),
        };
        self.answers.resize_with(draft.width(), || None);
        let mut known = self.answers[index.saturating_sub(1)..=index].iter().flatten();
        let answer = match known.find(|(asked, _)| *asked == question).filter(|_| !model::is_training()) {
            Some((_, answer)) => *answer,
            None => {
                let Candidates { readings, scores } = self.candidates(draft, entry, column);
                let is_right = |truth: &model::Truth, reading: &Option<Reading>| {
                    let period = reading.map(|reading| part.within(reading.period));
                    truth.has_period(period) || truth.has_period(period.map(|period| Period::instant(period.end)))
                };
                model::teach_ranking(draft.place(entry), &scores, |truth, at| match readings[at] {
                    None => !readings.iter().any(|reading| is_right(truth, reading)),
                    reading => is_right(truth, &reading),
                });
                let Choice { best, margin } = model::rank(&scores);
                (readings[best], margin)
            }
        };
        self.answers[index] = Some((question, answer));
        answer
    }

    fn candidates(&mut self, draft: &Draft, entry: &Entry, column: &Column) -> Candidates {
        let (outline, calendar, at) = (self.outline, self.calendar, entry.line());
        let (line, role, near) = (&outline.lines[at], self.roles[at], self.is_near_balance(at));
        let (table, guesses) = self.shared.get_or_insert_with(|| (table_score(outline), Vec::new()));
        let is_open_to_guess = *self.is_open_to_guess.get_or_insert_with(|| is_open_to_guess(draft, calendar));
        let mut shared =
            table.value(Feature::Role, role.index()).value(Feature::ColumnSource, column.stated.source as usize);
        let mut offered = SmallVec::<[(Reading, Score); 12]>::new();
        let mut offer = |reading: Option<Reading>| offered.extend(reading.map(|reading| (reading, DATE.score())));
        let own = stated::of_row(line, role, column, calendar);
        offer(own);
        if near && own.is_none() {
            let balances = self.balances[at];
            shared += balances_score(draft, at, balances);
            around(balances, calendar).into_iter().for_each(&mut offer);
        } else if column.reading.is_none() && own.is_none() {
            offer(listed(outline, entry.column(), column, calendar));
            let above = self.columns_above.get(entry.column()).filter(|_| self.columns_above.len() == draft.width());
            let above = above.filter(|above| above.has_own_year && column.header.label.is_none());
            offer(above.and_then(|above| Some(Reading { source: Source::TableAbove, ..above.reading? })));
            shared +=
                DATE.score().words(Feature::Header, column.header.label.as_deref().unwrap_or_default()) * PROSE_SHARE;
        }
        offer(column.reading);
        // Where the page gives a date, it is only a question of which. Elsewhere the model knows reports alone.
        let says_when = !column.header.phrase.when.is_empty();
        let is_dated = offered.iter().any(|(reading, _)| !reading.source.is_guess());
        if column.reading.is_none() && !near && own.is_none() && is_open_to_guess && !says_when {
            if guesses.is_empty() {
                *guesses = guess(outline, calendar);
            }
            offered.extend(guesses.iter().copied());
        }
        let mut candidates = Candidates::default();
        offered.into_iter().for_each(|(reading, own)| candidates.add(reading, shared, own, calendar));
        if !is_dated {
            candidates.readings.push(None);
            candidates.scores.push((shared, class(Source::Unknown)));
        }
        candidates
    }
}

impl Candidates {
    fn add(&mut self, reading: Reading, shared: Score, own: Score, calendar: &Calendar) {
        let Reading { source, period } = reading;
        let is_same = |other: &Option<Reading>| {
            other.is_some_and(|Reading { period: other, .. }| {
                other.start.is_some() == period.start.is_some()
                    && same_end(other.end, period.end)
                    && same_end(other.opening(), period.opening())
            })
        };
        if let Some(at) = self.readings.iter().position(is_same) {
            self.scores[at].0 = self.scores[at].0.value(Feature::AlsoOffered, class(source));
            return;
        }
        let end = match period.end {
            end if calendar.is_future(end) => 3,
            end if calendar.period.is_some_and(|report| same_end(report, end)) => 0,
            end => 2 - usize::from(calendar.closes_period(end)),
        };
        let score = (shared + own).value(Feature::End, end).size(Feature::Months, period.months().max(0) as usize);
        self.readings.push(Some(reading));
        self.scores.push((score, class(source)));
    }
}

/// The model's class for a source.
fn class(source: Source) -> usize {
    match source {
        Source::Unknown | Source::OtherTable => 0,
        Source::Header | Source::Section | Source::Caption | Source::Neighbour | Source::Schedule => 1,
        Source::Balance | Source::Row => 2,
        Source::Between => 3,
        Source::AtBalance => 4,
        Source::UpToBalance => 5,
        Source::AfterBalance => 6,
        Source::Listed => 7,
        Source::TableAbove => 8,
        Source::Prose => 9,
        Source::Report => 10,
    }
}

fn table_score(outline: &Outline) -> Score {
    let caption = outline.caption.lines.last().copied().unwrap_or_default();
    (DATE.score().words(Feature::Caption, caption) * PROSE_SHARE)
        .flag(
            Feature::CaptionNamesDeal,
            prose::names_deal(caption)
                || outline.lines.last().is_some_and(|line| line.label.as_deref().is_some_and(prose::names_deal)),
        )
        .flag(Feature::HasHeaders, outline.all_headers().any(|header| header.label.is_some()))
        .flag(Feature::FollowsTable, outline.caption.follows_table)
}

/// What a row's label, and its place between dated balances, say of it.
fn balances_score(draft: &Draft, at: usize, Balances { above, below, is_before_restated }: Balances) -> Score {
    let (lines, row) = (&draft.outline.lines, &draft.rows[at]);
    let which = match (above, below) {
        (Some((_, opened)), Some((_, closed))) => 2 + (closed.cmp(&opened) as isize + 1) as usize,
        _ => usize::from(above.is_some()),
    };
    let sum = match row.summed_into {
        None => 0,
        total if total == below.map(|(line, _)| line) => 1,
        Some(_) => 2,
    };
    (DATE.score().words(Feature::Label, lines[at].label.as_deref().unwrap_or_default()) * LABEL_SHARE)
        .value(Feature::Balances, which)
        .value(Feature::Sum, 2 * sum + usize::from(row.is_sum))
        .size(Feature::RowsFromBalance, above.map_or(0, |(line, _)| at - line))
        .size(Feature::RowsToBalance, below.map_or(0, |(line, _)| line - at))
        .flag(Feature::BeforeRestated, is_before_restated)
}

/// The periods that the dated balances around a row offer it.
fn around(Balances { above, below, .. }: Balances, calendar: &Calendar) -> [Option<Reading>; 3] {
    let reading = |source, start: Option<Date>, end| Reading { source, period: Period { start, end } };
    let (opened, closed) = (above.map(|(_, date)| calendar.closing_date(date)), below.map(|(_, date)| date));
    let at_balance = opened.map(|opened| reading(Source::AtBalance, None, opened));
    if let Some((opened, closed)) = opened.zip(closed).filter(|(opened, closed)| (*closed - *opened).num_days() > 1) {
        return [Some(reading(Source::Between, opened.succ_opt(), closed)), at_balance, None];
    }
    let up_to = closed.map(|closed| calendar.closing_date(closed));
    let up_to = up_to.map(|closed| reading(Source::UpToBalance, calendar.year_start(closed), closed));
    let after =
        opened.and_then(|from| Some(reading(Source::AfterBalance, from.succ_opt(), calendar.next_close(from)?)));
    [up_to, at_balance, after]
}

/// One of the dates of a caption such as "at June 30, 2023 and 2022". They stand for the columns if those are as
/// many, and otherwise for a run of tables.
fn listed(outline: &Outline, index: usize, column: &Column, calendar: &Calendar) -> Option<Reading> {
    let caption = &outline.caption.dated;
    let years: SmallVec<[i16; 6]> =
        caption.when.dates().iter().map(|date| date.year).filter(|year| *year != 0).collect();
    let labels = usize::from(outline.labelled);
    let is_by_column = years.len() + labels == outline.grid.column_count as usize && column.header.label.is_none();
    let nth = if is_by_column { index.checked_sub(labels)? } else { usize::from(outline.caption.follows_table) };
    let mut stated = column.stated;
    stated.date.year = *years.get(nth)?;
    stated.fill(caption, calendar);
    Some(Reading { source: Source::Listed, period: stated.period(calendar)? })
}

/// Whether a table is like those that the model was fitted on: it stands in a report, and holds amounts. A list of
/// exhibits holds none, and a column of years among the figures dates each row in a way that isn't read.
fn is_open_to_guess(draft: &Draft, calendar: &Calendar) -> bool {
    let figures = || draft.entries.iter().map(|entry| entry.figure);
    calendar.is_periodic()
        && draft.outline.is_in_main_text()
        && figures().any(|figure| !figure.is_bare() && !figure.dash)
        && !draft.entries.iter().any(|entry| {
            entry.figure.is_year()
                && draft.header_of(entry).own.any(YEAR)
                && draft.header_of(entry).phrase.word_count <= 2
        })
        && !draft.outline.all_headers().any(|header| header.phrase.has(IDENTIFIER))
}

/// The report's own periods, and the events in the prose above a table.
fn guess(outline: &Outline, calendar: &Calendar) -> Vec<(Reading, Score)> {
    let mut guesses = Vec::new();
    if let Some(end) = calendar.period {
        let quarter = calendar.start(end, Length::Months(3)).filter(|_| calendar.interim);
        let report = |start| Reading { source: Source::Report, period: Period { start: Some(start), end } };
        guesses.extend(
            [calendar.year_start(end), quarter].into_iter().flatten().map(|start| (report(start), DATE.score())),
        );
    }
    for (nth, event) in prose::events(outline, calendar).iter().enumerate() {
        let score = (DATE.score().words(Feature::Clause, event.clause) * PROSE_SHARE)
            .flag(Feature::ClauseNamesDeal, prose::names_deal(event.clause))
            .size(Feature::Distance, event.distance)
            .size(Feature::TablesBetween, event.tables_between)
            .flag(Feature::OpensParagraph, event.opens_paragraph)
            .value(Feature::NthEvent, nth);
        let period = Period { start: Some(event.date), end: event.date };
        guesses.push((Reading { source: Source::Prose, period }, score));
    }
    guesses
}
