//! What the model of units sees. The parts for a table, a row and a column are scored once, when first needed.

use smallvec::SmallVec;

use super::shape::{ColumnShape, Precision, Shape};
use super::subject::Subject;
use crate::context::outline::{Line, Outline};
use crate::english::figure::{Figure, Suffix};
use crate::english::phrase::cues::*;
use crate::english::phrases;
use crate::model::{Score, model};
use crate::tables::draft::Entry;

model! {
    /// What a figure counts. A feature named for two things has a weight for each pair of their values.
    static UNIT: "unit", classes ["money", "shares", "per_share", "percent", "plain"];
    pub enum Feature {
        CaptionCues, StubCues, AwardsAndCurrency, RowWords, RowCues, SectionCues, RowSubjectAndSigns,
        RowSubjectAndShareColumn, HeaderWords, HeaderCues, HeaderSubjectAndSigns, ColumnSigns, ColumnHasScale,
        FormAndPrecision, FormAndRowSubject, FormAndSectionSubject, FormAndHeaderSubject, FormAndColumn,
        FormAndSignAbove, FormAndSignBefore, FormAndScale, RowAndHeaderSubjects, Digits, ColumnOverMoney, ColumnTooLarge,
    }
}

/// Few amounts reach ten to this power.
const MOST_MONEY_DIGITS: f64 = 10.0;

type UnitScore = Score<Feature, 5>;

/// How a figure is printed.
#[derive(Clone, Copy)]
enum Form {
    Whole,
    Grouped,
    Tenths,
    Hundredths,
    GroupedHundredths,
}

/// The nearest sign on an earlier figure. Tables print theirs on the first of a run of like figures.
#[derive(Clone, Copy, Default)]
struct Sign(Option<Figure>);

pub struct Row<'a> {
    line: &'a Line<'a>,
    own: Subject,
    section: Subject,
    pub has_currency: bool,
    has_hundredths: bool,
    sign: Sign,
    score: Option<UnitScore>,
}

pub struct Column {
    pub subject: Subject,
    pub cues: Cues,
    pub shape: ColumnShape,
    /// Whether the table's amounts are whole numbers, and this column has no scale of its own to differ by.
    pub has_whole_amounts: bool,
    score: Option<UnitScore>,
}

pub struct Features<'a> {
    outline: &'a Outline<'a>,
    shape: &'a Shape,
    /// The block of headers that `columns` describes.
    block: Option<usize>,
    columns: SmallVec<[Column; 16]>,
    /// By column.
    signs: SmallVec<[Sign; 16]>,
    table: Option<UnitScore>,
    has_share_words: Option<bool>,
}

impl Form {
    const COUNT: usize = Self::GroupedHundredths as usize + 1;

    fn of(figure: Figure) -> Self {
        match (figure.decimals, figure.grouped) {
            (0, false) => Self::Whole,
            (0, true) => Self::Grouped,
            (1, _) => Self::Tenths,
            (_, false) => Self::Hundredths,
            (_, true) => Self::GroupedHundredths,
        }
    }
}

impl Sign {
    fn is_on(figure: Figure) -> bool {
        figure.currency.is_some() || figure.suffix == Some(Suffix::Percent)
    }

    /// None, a currency or a percent sign; and whether it stood on a figure with as many decimals as `figure`.
    fn seen_from(self, figure: Figure) -> usize {
        self.0.map_or(0, |signed| {
            1 + 2 * usize::from(signed.currency.is_none()) + usize::from(signed.decimals == figure.decimals)
        })
    }
}

impl Row<'_> {
    /// What its label says, or else its section's.
    pub fn subject(&self) -> Subject {
        match (self.own, self.section) {
            // A list of volumes may run on into revenues, with no heading between.
            (Subject::Nothing, Subject::Things) if self.line.phrase.has(FLOW) => Subject::Nothing,
            (Subject::Nothing, section) => section,
            (own, _) => own,
        }
    }
}

impl<'a> Features<'a> {
    pub fn new(outline: &'a Outline<'a>, shape: &'a Shape) -> Self {
        let signs = SmallVec::from_elem(Sign::default(), shape.columns.len());
        Self { outline, shape, block: None, columns: SmallVec::new(), signs, table: None, has_share_words: None }
    }

    /// Moves on to a row.
    pub fn row(&mut self, line: &'a Line<'a>, entries: &[Entry]) -> Row<'a> {
        if self.block.replace(line.block) != Some(line.block) {
            // "(As a percentage of sales)" over the labels speaks for the columns.
            let stub = &self.outline.blocks[line.block].stub;
            let all_percent = stub.has(PERCENT) && stub.scale.is_empty();
            let columns = self.outline.headers(line).iter().zip(&self.shape.columns).map(|(header, &shape)| {
                let subject = match Subject::of_header(header) {
                    Subject::Nothing if all_percent => Subject::Percent,
                    subject => subject,
                };
                let has_whole_amounts = matches!(self.shape.precision, Precision::Whole) && header.own_scale.is_empty();
                Column { subject, cues: header.own, shape, has_whole_amounts, score: None }
            });
            self.columns = columns.collect();
        }
        let mut sections = self.outline.sections(line).map(|section| Subject::of_label(&section.phrase));
        Row {
            line,
            own: Subject::of_label(&line.phrase),
            section: sections.find(|subject| *subject != Subject::Nothing).unwrap_or_default(),
            has_currency: entries.iter().any(|entry| entry.figure.currency.is_some()),
            has_hundredths: entries.iter().any(|entry| entry.figure.decimals >= 2),
            sign: Sign(Some(entries[0].figure).filter(|figure| Sign::is_on(*figure))),
            score: None,
        }
    }

    pub fn column(&self, at: usize) -> &Column {
        &self.columns[at]
    }

    /// Whether the caption, a header or a label mentions shares, stock or awards.
    pub fn speaks_of_shares(&mut self) -> bool {
        let outline = self.outline;
        *self.has_share_words.get_or_insert_with(|| {
            let headers = outline.all_headers().map(|header| &header.phrase);
            let said = headers.chain(outline.lines.iter().map(|line| &line.phrase));
            let cues = said.fold(outline.caption.cues, |cues, phrase| cues | phrase.cues);
            let labels = outline.lines.iter().filter_map(|line| line.label.as_deref());
            let headers = outline.all_headers().filter_map(|header| header.label.as_deref());
            let mut texts = headers.chain(labels).chain(outline.caption.lines.iter().copied());
            cues.any(SHARE | SHARES | SHARE_COUNT | PER_SHARE | AWARD | BASIC)
                || texts.any(|text| phrases!("stock, vote*").occur_in(text))
        })
    }

    /// Whether a percent sign stands in a figure's row or column, or a label speaks of percentages. A ratio or an
    /// exchange rate is none.
    pub fn speaks_of_percent(&self, row: &Row, entry: &Entry) -> bool {
        let column = &self.columns[entry.column()];
        let header = &self.outline.headers(row.line)[entry.column()].phrase;
        column.shape.has_percent
            || column.shape.starts_with_percent
            || row.line.values.iter().any(|cell| cell.figure.is_some_and(|it| it.suffix == Some(Suffix::Percent)))
            || self.outline.sections(row.line).any(|section| section.phrase.has(PERCENT))
            || (header.cues | row.line.phrase.cues | self.outline.caption.dated.cues).any(PERCENT)
    }

    /// Moves past a figure.
    pub fn pass(&mut self, entry: &Entry) {
        if Sign::is_on(entry.figure) {
            self.signs[entry.column()] = Sign(Some(entry.figure));
        }
    }

    pub fn score(&mut self, row: &mut Row, entry: &Entry) -> UnitScore {
        let (figure, at) = (entry.figure, entry.column());
        let table = self.table.unwrap_or_else(|| self.score_table());
        let of_row = row.score.unwrap_or_else(|| table + self.score_row(row));
        let of_column = self.columns[at].score.unwrap_or_else(|| self.score_column(row.line, at));
        (self.table, row.score, self.columns[at].score) = (Some(table), Some(of_row), Some(of_column));

        let Column { subject, shape, .. } = self.columns[at];
        let with_form = |value: usize| value * Form::COUNT + Form::of(figure) as usize;
        let has_sign = usize::from(figure.currency.is_some());
        let thousands = self.stated_scale(row.line, at) as usize / 3;
        // Terms and things are stated units, so the pairs can leave them out.
        let few = |subject: Subject| (subject as usize).min(Subject::Term as usize);
        (of_row + of_column)
            .value(Feature::FormAndPrecision, with_form(2 * self.shape.precision as usize + has_sign))
            .value(Feature::FormAndRowSubject, with_form(row.own as usize))
            .value(Feature::FormAndSectionSubject, with_form(row.section as usize))
            .value(Feature::FormAndHeaderSubject, with_form(subject as usize))
            .value(
                Feature::FormAndColumn,
                with_form(bits([shape.has_currency, shape.has_separators, shape.has_percent])),
            )
            .value(Feature::FormAndSignAbove, with_form(self.signs[at].seen_from(figure)))
            .value(Feature::FormAndSignBefore, with_form(row.sign.seen_from(figure)))
            .value(Feature::FormAndScale, with_form(thousands))
            .value(Feature::RowAndHeaderSubjects, 8 * few(row.subject()) + few(subject))
            .value(Feature::Digits, figure.digits.checked_ilog10().map_or(0, |log| log as usize + 1))
    }

    /// The exponent that the table's notes would give to money in a column.
    fn stated_scale(&self, line: &Line, at: usize) -> i8 {
        let (header, stub) = (&self.outline.headers(line)[at], &self.outline.blocks[line.block].stub);
        header.phrase.scale.or(stub.scale).or(self.outline.caption.scale).for_money().unwrap_or(0)
    }

    fn score_table(&self) -> UnitScore {
        let lists_awards = self.outline.lines.iter().filter(|line| line.phrase.has(AWARD)).count() >= 2;
        let caption = self.outline.caption.dated.cues;
        UNIT.score()
            .cues(Feature::CaptionCues, if self.shape.has_currency { Cues::empty() } else { caption & unit_cues() })
            .cues(Feature::StubCues, self.outline.blocks[0].stub.cues & unit_cues())
            .value(Feature::AwardsAndCurrency, bits([lists_awards, self.shape.has_currency]))
    }

    fn score_row(&self, row: &Row) -> UnitScore {
        let (line, subject) = (row.line, row.subject() as usize);
        let sections = self.outline.sections(line).fold(Cues::empty(), |cues, section| cues | section.phrase.cues);
        let counts_shares = |column: &Column| matches!(column.subject, Subject::ShareCount | Subject::Shares);
        let has_share_column = usize::from(self.columns.iter().any(counts_shares));
        UNIT.score()
            .words(Feature::RowWords, line.label.as_deref().unwrap_or_default())
            .cues(Feature::RowCues, line.phrase.cues & unit_cues())
            .cues(Feature::SectionCues, sections & unit_cues())
            .value(Feature::RowSubjectAndSigns, 4 * subject + bits([row.has_currency, row.has_hundredths]))
            .value(Feature::RowSubjectAndShareColumn, has_share_column * Subject::COUNT + subject)
    }

    fn score_column(&self, line: &Line, at: usize) -> UnitScore {
        let (header, Column { subject, shape, .. }) = (&self.outline.headers(line)[at], &self.columns[at]);
        let signs = bits([shape.has_currency, shape.has_fractions]);
        // Shares in full stand out beside money in millions.
        let signed = self.shape.columns.iter().filter(|column| column.has_currency).map(|column| column.largest);
        let over_money = signed.reduce(f64::max).map_or(0.0, |money| (shape.largest / money.max(1.0)).log10());
        let over_all = shape.largest.log10() + f64::from(self.stated_scale(line, at)) - MOST_MONEY_DIGITS;
        let excess =
            |feature, powers: f64| UNIT.score().flag(feature, !shape.has_currency) * powers.clamp(0.0, 3.0) as f32;
        (excess(Feature::ColumnOverMoney, over_money) + excess(Feature::ColumnTooLarge, over_all))
            .words(Feature::HeaderWords, header.label.as_deref().unwrap_or_default())
            .cues(Feature::HeaderCues, header.own & unit_cues())
            .value(Feature::HeaderSubjectAndSigns, 4 * *subject as usize + signs)
            .value(Feature::ColumnSigns, 4 * signs + bits([shape.starts_with_percent, self.shape.has_currency]))
            .flag(Feature::ColumnHasScale, !header.own_scale.is_empty())
    }
}

/// The cues that can bear on a unit.
fn unit_cues() -> Cues {
    let shares = SHARE | SHARES | PER_SHARE | SHARE_COUNT | AWARD | BASIC | BALANCE;
    shares | PER | PRICE | NUMBER | AVERAGE | PERCENT | RATE | LIFE | MONEY | FLOW
}

/// Numbers the combinations of some flags.
fn bits<const N: usize>(flags: [bool; N]) -> usize {
    flags.into_iter().fold(0, |number, flag| 2 * number + usize::from(flag))
}
