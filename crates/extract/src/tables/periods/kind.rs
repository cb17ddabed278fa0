//! Whether a figure is a balance on a date or a flow over a period, by a fitted model.
//!
//! Headers don't settle it: "Year ended" stands over total assets in a table of segments, and "December 31" over
//! the year's interest. The table, the column and the row each give a part of the score.

use smallvec::SmallVec;

use super::column::Column;
use super::reading::Source;
use super::row_periods::RowPeriod;
use crate::context::Calendar;
use crate::context::outline::{Line, LineKind, Outline};
use crate::english::phrase::cues::*;
use crate::english::phrase::{Length, Phrase};
use crate::model::{self, model};
use crate::period::Period;
use crate::tables::draft::{Draft, Entry, Unit};

model! {
    static KIND: "period_kind", classes ["instant", "duration"];
    enum Feature {
        /// The words that name a figure: its label's, and with less weight those of its section, total and headers.
        Label,
        /// The words of all the table's labels, as a mean.
        AllLabels,
        Section,
        /// The label of the total that takes the row in.
        Total,
        Header,
        OwnHeaderCues,
        /// Where the column stands in a roll-forward or a schedule.
        ColumnKind,
        /// The headers over the labels.
        Stub,
        Caption,
        /// What the column's headers, with what they inherit, say of time: by whether the report is interim.
        ColumnSays,
        /// What the column's own headers say, by what the caption says.
        HeaderAndCaptionSay,
        SectionSays,
        RowSays,
        Role,
        Source(Source),
        OneDay,
        /// How many years lie between the first and last columns: reports show flows for three, and balances for two.
        YearsSpanned,
        /// In an interim report, flows are compared with a year before, and balances with the year's end.
        ComparedWith,
        HasBalanceRows,
        Unit,
    }
}

type Score = model::Score<Feature, 2>;
const INSTANT: usize = 0;
const DURATION: usize = 1;
/// The words around a figure count for less than its label's, which keeps the fit from learning whole captions.
const CONTEXT_SHARE: f32 = 0.8;
const TOTAL_SHARE: f32 = 0.7;
/// A section counts for this much in those within it.
const OUTER_SHARE: f32 = 0.5;
/// Further up stands the company's name.
const MAX_CAPTION_LINES: usize = 3;
/// Quarters in annual reports and releases have no tags, so the fit never sees them. There a row or header that names
/// a part of a year adds these log odds of a flow, which only a plain balance such as "Total assets" outweighs.
const PART_OF_YEAR_ODDS: f32 = 2.5;
/// Headers that span more years than this all count alike.
const MAX_YEARS_SPANNED: usize = 3;

/// Scores the figures of one table.
pub struct Kinds {
    table: Score,
    /// By line.
    rows: Vec<Score>,
    /// By column, each with the table's part.
    columns: SmallVec<[Score; 12]>,
    is_interim: bool,
    is_quarterly_report: bool,
    caption_says: Says,
    /// The part for the last unit and source that were asked for, which mostly are the next figure's too.
    last: Option<((Unit, Source, bool), Score)>,
}

/// What a text says about time.
#[derive(Clone, Copy)]
enum Says {
    Nothing,
    Year,
    Day,
    AsOf,
    YearEnded,
    OtherLength,
    /// "As of and for the year ended".
    Both,
}

const SAYS: usize = Says::Both as usize + 1;

impl Says {
    fn of(phrase: &Phrase) -> Says {
        let when = &phrase.when;
        let as_of = when.as_of || phrase.has(AS_OF);
        match when.length {
            Some(_) if as_of => Says::Both,
            Some(Length::Months(12) | Length::Weeks(52 | 53)) => Says::YearEnded,
            length if length.is_some() || when.start.is_some() => Says::OtherLength,
            _ if as_of => Says::AsOf,
            _ if when.has_day() => Says::Day,
            _ if when.has_year() => Says::Year,
            _ => Says::Nothing,
        }
    }
}

impl Kinds {
    pub fn new(draft: &Draft, roles: &[RowPeriod], calendar: &Calendar) -> Self {
        let outline = draft.outline;
        let words = |feature, line: &Line| KIND.score().words(feature, label_of(line));
        let (mut all, mut count, mut table) = (KIND.score(), 0, KIND.score());
        let mut rows: Vec<Score> = Vec::with_capacity(outline.lines.len());
        // By line: the labels of a total and of its addends, and how many they are.
        let mut sums = vec![(KIND.score(), 0u16); outline.lines.len()];
        for (at, (line, row)) in outline.lines.iter().zip(&draft.rows).enumerate() {
            let outer = line.parent.map_or(KIND.score(), |section| rows[section]);
            rows.push(match line.kind {
                LineKind::Section => {
                    outer * OUTER_SHARE
                        + naming(Feature::Section, label_of(line))
                            .value(Feature::SectionSays, Says::of(&line.phrase) as usize)
                }
                LineKind::Data if !row.entries.is_empty() => {
                    let label = words(Feature::Label, line);
                    (all, count) = (all + words(Feature::AllLabels, line), count + 1);
                    if let Some(total) = draft.sum_of(at).filter(|_| !roles[at].is_balance()) {
                        sums[total] = (sums[total].0 + label, sums[total].1 + 1);
                    }
                    let says = Says::of(&line.phrase) as usize;
                    (outer + label).value(Feature::Role, roles[at].index()).value(Feature::RowSays, says)
                }
                LineKind::Header if line.block == 0 => {
                    table += naming(Feature::Stub, label_of(line));
                    outer
                }
                _ => outer,
            });
        }
        // The rows of one sum are of one kind, so each hears the others' labels.
        for ((sum, count), line) in sums.iter_mut().zip(&outline.lines).filter(|((_, count), _)| *count > 0) {
            *sum = *sum * (1.0 / f32::from(*count)) + naming(Feature::Total, label_of(line)) * TOTAL_SHARE;
        }
        for (at, row) in rows.iter_mut().enumerate() {
            if let Some(total) = draft.sum_of(at) {
                *row += sums[total].0;
            }
        }
        // A sentence that announces nothing may end the passage before.
        let caption = outline.caption.lines.iter().rev().take(MAX_CAPTION_LINES);
        let caption = caption.filter(|line| !line.ends_with('.') || !outline.caption.cues.is_empty());
        table += caption.fold(KIND.score(), |sum, line| sum.words(Feature::Caption, line)) * CONTEXT_SHARE;
        let table = (table + all * (1.0 / (count.max(1) as f32).sqrt()))
            .value(Feature::YearsSpanned, 2 * years_spanned(outline) + usize::from(calendar.interim))
            .flag(Feature::HasBalanceRows, roles.iter().any(|role| role.is_balance()));
        let (is_interim, caption_says) = (calendar.interim, Says::of(&outline.caption.dated));
        Kinds {
            table,
            rows,
            columns: SmallVec::new(),
            is_interim,
            is_quarterly_report: calendar.is_quarterly(),
            caption_says,
            last: None,
        }
    }

    pub fn set_columns(&mut self, columns: &[Column]) {
        let mut months = columns.iter().map(|column| column.stated.date.month).filter(|month| *month != 0);
        let months_differ = months.next().is_some_and(|first| months.any(|month| month != first));
        let compared_with = usize::from(months_differ) + usize::from(columns[0].is_one_of_several);
        let interim = usize::from(self.is_interim);
        let table = self.table.value(Feature::ComparedWith, 2 * compared_with + interim);
        let score = |&Column { header, stated, .. }: &Column| {
            let says = match stated {
                _ if stated.lasts() => 3,
                _ if stated.instant => 2,
                _ => usize::from(stated.date.month != 0),
            };
            let kind =
                usize::from(stated.is_bound) + 2 * usize::from(stated.is_vintage) + 4 * usize::from(stated.is_range());
            (table + naming(Feature::Header, header.label.as_deref().unwrap_or_default()))
                .value(Feature::ColumnKind, kind)
                .cues(Feature::OwnHeaderCues, header.own)
                .value(Feature::ColumnSays, 2 * says + interim)
                .value(
                    Feature::HeaderAndCaptionSay,
                    SAYS * Says::of(&header.phrase) as usize + self.caption_says as usize,
                )
        };
        self.columns = columns.iter().map(score).collect();
    }

    /// The log odds that the figure is a flow over `period`.
    pub fn flow_odds(&mut self, draft: &Draft, entry: &Entry, source: Source, period: Period) -> f32 {
        let key = (entry.unit, source, period.start == Some(period.end));
        let own = match self.last {
            Some((known, score)) if known == key => score,
            _ => {
                let score = KIND.score().value(Feature::Unit, key.0 as usize).value(Feature::Source, source as usize);
                self.last.insert((key, score.flag(Feature::OneDay, key.2))).1
            }
        };
        let score = own + self.columns[entry.column()] + self.rows[entry.line()];
        score.teach(draft.place(entry), |truth, class| (class == DURATION) == truth.period.start.is_some());
        let names_part = |phrase: &Phrase| matches!(Says::of(phrase), Says::OtherLength);
        let is_unseen = !self.is_quarterly_report
            && (names_part(&draft.header_of(entry).phrase) || names_part(&draft.line_of(entry).phrase));
        score.odds(DURATION) - score.odds(INSTANT) + if is_unseen { PART_OF_YEAR_ODDS } else { 0.0 }
    }
}

/// "Revenues" says much the same in a section or a header as in a label, so they share its weights and add their own.
fn naming(feature: Feature, text: &str) -> Score {
    KIND.score().words(feature, text).words(Feature::Label, text) * CONTEXT_SHARE
}

fn label_of<'a>(line: &'a Line) -> &'a str {
    line.label.as_deref().unwrap_or_default()
}

/// One more than the years from the first header's to the last, or 0 if no header has one.
fn years_spanned(outline: &Outline) -> usize {
    let dates = outline.blocks[0].columns.iter().filter_map(|header| header.phrase.when.date);
    let years = dates.map(|date| date.year).filter(|year| *year != 0);
    years.clone().max().zip(years.min()).map_or(0, |(last, first)| 1 + MAX_YEARS_SPANNED.min((last - first) as usize))
}
