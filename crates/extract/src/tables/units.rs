//! Decides what each figure counts: money, shares, an amount per share, a percentage or something else.

use smallvec::{SmallVec, smallvec};

use super::draft::{Draft, Entry, Unit};
use crate::context::outline::{ColumnHeader, Line, Outline};
use crate::english::figure::{Figure, Suffix};
use crate::english::phrase::cues::*;

/// A life or term, in years or months, is shorter than this.
const MAX_TERM: f64 = 100.0;
/// A label as short as "Basic and diluted", over whole numbers, counts shares.
const MAX_BASIC_WORDS: u16 = 4;

/// What the figures of one column look like.
#[derive(Clone, Copy, Default)]
struct ColumnShape {
    figures: u32,
    with_currency: u32,
    grouped: u32,
    fractional: u32,
    starts_with_percent: bool,
}

impl ColumnShape {
    /// Whether nothing in it looks like an amount.
    fn is_clean(self) -> bool {
        self.with_currency == 0 && self.grouped == 0
    }
}

pub fn assign(draft: &mut Draft) {
    let outline = draft.outline;
    let mut shapes: SmallVec<[_; 16]> = smallvec![ColumnShape::default(); draft.width()];
    let shapes = &mut shapes[..];
    let mut by_decimals = [0u32; 3];
    for entry in draft.entries.iter().filter(|entry| !entry.figure.dash || entry.figure.currency.is_some()) {
        let (shape, figure) = (&mut shapes[entry.column()], entry.figure);
        let is_percent = figure.suffix == Some(Suffix::Percent);
        shape.starts_with_percent |= shape.figures == 0 && is_percent;
        shape.figures += 1;
        shape.with_currency += u32::from(figure.currency.is_some());
        shape.fractional += u32::from(figure.decimals > 0);
        shape.grouped += u32::from(figure.grouped);
        by_decimals[usize::from(figure.decimals).min(2)] += u32::from(figure.suffix.is_none() && !figure.dash);
    }
    // The sign may be printed in the first period's column only.
    for at in 1..shapes.len() {
        let beside = shapes[at - 1].starts_with_percent && shapes.iter().all(|shape| shape.is_clean());
        let in_pairs = at >= 2
            && shapes[at - 2].starts_with_percent
            && !shapes[at - 1].is_clean()
            && outline.blocks[0].columns[at].own == outline.blocks[0].columns[at - 2].own;
        shapes[at].starts_with_percent |= shapes[at].is_clean() && (beside || in_pairs);
    }
    let count = |cues: Cues| outline.lines.iter().filter(|line| line.phrase.has(cues)).count();
    let has_currency = shapes.iter().any(|shape| shape.with_currency > 0);
    let table = UnitResolver {
        outline,
        has_share_column: outline.all_headers().any(counts_shares),
        has_named_columns: outline.all_headers().any(|header| header.own.any(LIFE | MONEY | NUMBER)),
        has_price_column: outline.all_headers().any(|header| header.own.any(PER_SHARE)),
        lists_awards: count(AWARD) >= 2 || (!has_currency && outline.caption.dated.has(SHARES | SHARE_COUNT)),
        has_cents: by_decimals[2] > by_decimals[0] + by_decimals[1]
            && draft.entries.iter().any(|entry| entry.figure.grouped && entry.figure.decimals == 2),
        whole_amounts: by_decimals[0] > 2 * by_decimals[1],
    };
    let mut above: SmallVec<[Option<(Figure, Unit)>; 16]> = smallvec![None; shapes.len()];
    for (line, row) in outline.lines.iter().zip(&draft.rows).filter(|(_, row)| !row.entries.is_empty()) {
        let entries = &mut draft.entries[row.entries.clone()];
        let (said, headers) = (table.row_unit(line, entries), outline.headers(line));
        for entry in entries {
            let (column, header) = (entry.column(), &headers[entry.column()]);
            entry.unit = table.unit(entry.figure, line, said, header, shapes[column], above[column]);
            if !entry.figure.dash {
                above[column] = Some((entry.figure, entry.unit));
            }
        }
    }
}

fn counts_shares(header: &ColumnHeader) -> bool {
    let names_unit = header.own.any(SHARES | NUMBER | MONEY | PER_SHARE | PRICE | LIFE | AVERAGE);
    let cues = if names_unit { header.own } else { header.phrase.cues };
    let named = cues.any(SHARES | SHARE_COUNT) || (cues.any(NUMBER) && header.phrase.has(SHARES | SHARE));
    named && !cues.any(PER_SHARE | PRICE | LIFE) && (!cues.any(MONEY) || cues.any(NUMBER))
}

/// What a whole table shows, which decides the unit of a figure whose signs, header and label leave it open.
struct UnitResolver<'a> {
    outline: &'a Outline<'a>,
    has_share_column: bool,
    has_price_column: bool,
    has_named_columns: bool,
    lists_awards: bool,
    /// Whether its amounts of money are given to the cent.
    has_cents: bool,
    whole_amounts: bool,
}

impl UnitResolver<'_> {
    /// What the row's label, or else its section's, says that it counts.
    fn row_unit(&self, line: &Line, entries: &[Entry]) -> Option<Unit> {
        let has_currency = || entries.iter().any(|entry| entry.figure.currency.is_some());
        let has_fraction = || entries.iter().any(|entry| entry.figure.decimals >= 2);
        // The sign may be printed in the row's first column only.
        let is_like_first = |entry: &Entry| {
            entry.figure.dash || (entry.figure.decimals == entries[0].figure.decimals && !entry.figure.grouped)
        };
        if line.label.is_some()
            && entries[0].figure.suffix == Some(Suffix::Percent)
            && entries[0].column() > 0
            && entries[0].figure.decimals > 0
            && !has_currency()
            && entries.iter().all(is_like_first)
            && entries[1..].iter().all(|entry| entry.figure.suffix.is_none())
        {
            return Some(Unit::Percent);
        }
        let of = |line: &Line| {
            let phrase = &line.phrase;
            let counts = phrase.has(SHARE_COUNT)
                || (phrase.has(SHARES) && (phrase.has(NUMBER | AVERAGE | BASIC) || phrase.scale.shares.is_some()));
            if counts && !has_currency() && !(phrase.has(PER_SHARE) && has_fraction()) {
                Some(Unit::Shares)
            } else if phrase.has(PER_SHARE) && (has_fraction() || entries.iter().all(|entry| entry.figure.digits == 0))
            {
                Some(Unit::PerShare)
            } else {
                let is_term = phrase.has(LIFE) && entries.iter().all(|entry| entry.figure.scaled(0).abs() < MAX_TERM);
                ((is_term || phrase.first.any(NUMBER)) && !has_currency()).then_some(Unit::Plain)
            }
        };
        let basic_count = line.phrase.has(BASIC)
            && line.phrase.word_count <= MAX_BASIC_WORDS
            && !has_currency()
            && !has_fraction()
            && !line.phrase.has(FLOW);
        of(line).or_else(|| self.outline.sections(line).find_map(of)).or(basic_count.then_some(Unit::Shares))
    }

    fn unit(
        &self,
        figure: Figure,
        line: &Line,
        row: Option<Unit>,
        header: &ColumnHeader,
        shape: ColumnShape,
        above: Option<(Figure, Unit)>,
    ) -> Unit {
        match figure.suffix {
            Some(Suffix::Percent | Suffix::BasisPoints) => return Unit::Percent,
            Some(Suffix::Cents) => return Unit::PerShare,
            Some(Suffix::Times) => return Unit::Plain,
            Some(Suffix::Power(_)) | None => {}
        }
        let bare = figure.currency.is_none();
        if bare && !figure.grouped && self.is_percent(figure, line, header, shape, above) {
            return Unit::Percent;
        }
        let cues = header.own;
        if cues.any(PER_SHARE)
            && !cues.any(SHARE_COUNT)
            && (figure.decimals > 1 || (shape.fractional > 0 || cues.any(PRICE | AVERAGE)) && shape.grouped == 0)
            || cues.any(PRICE) && figure.decimals >= 2
        {
            Unit::PerShare
        } else if bare && shape.with_currency == 0 && counts_shares(header) {
            if row == Some(Unit::PerShare) && figure.decimals >= 2 { Unit::PerShare } else { Unit::Shares }
        } else if bare
            && shape.with_currency == 0
            && (cues.any(LIFE | NUMBER)
                || cues.any(NOTE) && header.phrase.word_count == 1
                || figure.is_year() && cues.any(DUE))
        {
            Unit::Plain
        } else if let Some(unit) = row.filter(|unit| self.fits(*unit, figure)) {
            unit
        } else if figure.decimals >= 2 && !self.has_cents && figure.suffix.is_none() {
            let follows_price = above.is_some_and(|(_, unit)| unit == Unit::PerShare);
            if !bare || follows_price || line.phrase.has(BASIC) { Unit::PerShare } else { Unit::Plain }
        } else if bare && self.lists_awards && shape.with_currency == 0 && !cues.any(MONEY) {
            if figure.decimals > 0 && self.whole_amounts && self.has_share_column { Unit::Plain } else { Unit::Shares }
        } else {
            Unit::Money
        }
    }

    /// Whether what a row's label says holds for this figure too. Where columns name the unit, they decide.
    fn fits(&self, unit: Unit, figure: Figure) -> bool {
        match unit {
            Unit::Shares => !self.has_share_column,
            Unit::PerShare => {
                figure.decimals >= 2 || !(self.has_price_column || self.has_share_column || figure.grouped)
            }
            Unit::Percent => !self.has_named_columns,
            _ => true,
        }
    }

    /// A column of percentages often has the sign only in its first and last rows, or in its header.
    fn is_percent(
        &self,
        figure: Figure,
        line: &Line,
        header: &ColumnHeader,
        shape: ColumnShape,
        above: Option<(Figure, Unit)>,
    ) -> bool {
        let like_above = above
            .is_some_and(|(other, unit)| unit == Unit::Percent && (other.decimals == figure.decimals || figure.dash));
        let mut labels = std::iter::once(line).chain(self.outline.sections(line));
        let stub = &self.outline.blocks[line.block].stub;
        (shape.is_clean()
            && (header.own.any(PERCENT)
                || header.phrase.has(PERCENT) && !header.own.any(MONEY | NUMBER | SHARES | LIFE)
                || shape.starts_with_percent && !line.phrase.has(LIFE)
                || stub.has(PERCENT) && stub.scale.is_empty()))
            || (like_above
                && !line.phrase.has(LIFE | PER_SHARE | NUMBER)
                && (figure.decimals > 0 && self.whole_amounts || line.phrase.has(RATE | PERCENT)))
            || (figure.decimals > 0 && self.whole_amounts && labels.any(|line| line.phrase.has(PERCENT)))
    }
}

/// Figures that add up count the same thing, whatever their labels suggest.
pub fn follow_sums(draft: &mut Draft) {
    for row in draft.rows.iter().rev() {
        let Some(total) = row.summed_into.map(|line| draft.rows[line].entries.clone()) else { continue };
        let (earlier, totals) = draft.entries[..total.end].split_at_mut(total.start);
        let addends = earlier[row.entries.clone()].iter_mut();
        for addend in addends.filter(|entry| entry.adds_up && entry.figure.suffix.is_none()) {
            let Ok(at) = totals.binary_search_by_key(&addend.column(), Entry::column) else { continue };
            let is_priced = matches!(totals[at].unit, Unit::Money | Unit::PerShare);
            if totals[at].adds_up && (is_priced || addend.figure.currency.is_none()) {
                addend.unit = totals[at].unit;
            }
        }
    }
}
