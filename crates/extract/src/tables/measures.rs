//! Decides what each figure counts: money, shares, an amount per share, a percentage or something else.

use smallvec::{SmallVec, smallvec};

use super::headers::Head;
use super::outline::{Line, Outline};
use super::reading::{Entry, Measure, Reading};
use super::words::*;
use crate::document::grid::{Figure, Suffix};

/// What the figures of one column look like.
#[derive(Clone, Copy, Default)]
struct Look {
    figures: u32,
    with_currency: u32,
    grouped: u32,
    fractional: u32,
    starts_with_percent: bool,
}

impl Look {
    /// Whether nothing in it looks like an amount.
    fn is_clean(self) -> bool {
        self.with_currency == 0 && self.grouped == 0
    }
}

pub fn assign(reading: &mut Reading) {
    let outline = reading.outline;
    let mut looks: SmallVec<[_; 16]> = smallvec![Look::default(); reading.width()];
    let looks = &mut looks[..];
    let mut by_decimals = [0u32; 3];
    for entry in reading.entries.iter().filter(|entry| !entry.figure.dash || entry.figure.currency.is_some()) {
        let (look, figure) = (&mut looks[entry.column()], entry.figure);
        let is_percent = figure.suffix == Some(Suffix::Percent);
        look.starts_with_percent |= look.figures == 0 && is_percent;
        look.figures += 1;
        look.with_currency += u32::from(figure.currency.is_some());
        look.fractional += u32::from(figure.decimals > 0);
        look.grouped += u32::from(figure.grouped);
        by_decimals[usize::from(figure.decimals).min(2)] += u32::from(figure.suffix.is_none() && !figure.dash);
    }
    // The sign may be printed in the first period's column only.
    for at in 1..looks.len() {
        let beside = looks[at - 1].starts_with_percent && looks.iter().all(|look| look.is_clean());
        let in_pairs = at >= 2
            && looks[at - 2].starts_with_percent
            && !looks[at - 1].is_clean()
            && outline.bands[0].heads[at].own == outline.bands[0].heads[at - 2].own;
        looks[at].starts_with_percent |= looks[at].is_clean() && (beside || in_pairs);
    }
    let heads = || outline.bands.iter().flat_map(|band| &band.heads);
    let count = |cues: Cues| outline.lines.iter().filter(|line| line.phrase.has(cues)).count();
    let has_currency = looks.iter().any(|look| look.with_currency > 0);
    let table = Context {
        outline,
        has_share_column: heads().any(counts_shares),
        has_named_columns: heads().any(|head| head.own.any(LIFE | MONEY | NUMBER)),
        has_price_column: heads().any(|head| head.own.any(PER_SHARE)),
        lists_awards: count(AWARD) >= 2 || (!has_currency && outline.caption.dated.has(SHARES | SHARE_COUNT)),
        has_cents: by_decimals[2] > by_decimals[0] + by_decimals[1]
            && reading.entries.iter().any(|entry| entry.figure.grouped && entry.figure.decimals == 2),
        whole_amounts: by_decimals[0] > 2 * by_decimals[1],
    };
    let mut above: SmallVec<[Option<(Figure, Measure)>; 16]> = smallvec![None; looks.len()];
    for (line, row) in outline.lines.iter().zip(&reading.rows).filter(|(_, row)| !row.entries.is_empty()) {
        let entries = &mut reading.entries[row.entries.clone()];
        let (said, heads) = (table.row_measure(line, entries), outline.heads(line));
        for entry in entries {
            let (column, head) = (entry.column(), &heads[entry.column()]);
            entry.measure = table.measure(entry.figure, line, said, head, looks[column], above[column]);
            if !entry.figure.dash {
                above[column] = Some((entry.figure, entry.measure));
            }
        }
    }
}

fn counts_shares(head: &Head) -> bool {
    let cues = if head.own.any(SHARES | NUMBER | MONEY | PER_SHARE | PRICE | LIFE | AVERAGE) {
        head.own
    } else {
        head.phrase.cues
    };
    let named = cues.any(SHARES | SHARE_COUNT) || (cues.any(NUMBER) && head.phrase.has(SHARES | SHARE));
    named && !cues.any(PER_SHARE | PRICE | LIFE) && (!cues.any(MONEY) || cues.any(NUMBER))
}

struct Context<'a> {
    outline: &'a Outline<'a>,
    has_share_column: bool,
    has_price_column: bool,
    has_named_columns: bool,
    lists_awards: bool,
    /// Whether its amounts of money are given to the cent.
    has_cents: bool,
    whole_amounts: bool,
}

impl Context<'_> {
    /// What the row's label, or else its section's, says that it counts.
    fn row_measure(&self, line: &Line, entries: &[Entry]) -> Option<Measure> {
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
            return Some(Measure::Percent);
        }
        let of = |line: &Line| {
            let phrase = &line.phrase;
            let counts = phrase.has(SHARE_COUNT)
                || (phrase.has(SHARES) && (phrase.has(NUMBER | AVERAGE | BASIC) || phrase.scale.shares.is_some()));
            if counts && !has_currency() && !(phrase.has(PER_SHARE) && has_fraction()) {
                Some(Measure::Shares)
            } else if phrase.has(PER_SHARE) && (has_fraction() || entries.iter().all(|entry| entry.figure.digits == 0))
            {
                Some(Measure::PerShare)
            } else if phrase.has(LIFE)
                && !has_currency()
                && entries.iter().all(|entry| entry.figure.scaled(0).abs() < 100.0)
                || phrase.first.any(NUMBER) && !has_currency()
            {
                Some(Measure::Plain)
            } else {
                None
            }
        };
        let basic_count = line.phrase.has(BASIC)
            && line.phrase.word_count <= 4
            && !has_currency()
            && !has_fraction()
            && !line.phrase.has(FLOW);
        of(line).or_else(|| self.outline.sections(line).find_map(of)).or(basic_count.then_some(Measure::Shares))
    }

    fn measure(
        &self,
        figure: Figure,
        line: &Line,
        row: Option<Measure>,
        head: &Head,
        look: Look,
        above: Option<(Figure, Measure)>,
    ) -> Measure {
        match figure.suffix {
            Some(Suffix::Percent | Suffix::BasisPoints) => return Measure::Percent,
            Some(Suffix::Cents) => return Measure::PerShare,
            Some(Suffix::Times) => return Measure::Plain,
            Some(Suffix::Power(_)) | None => {}
        }
        let bare = figure.currency.is_none();
        if bare && !figure.grouped && self.is_percent(figure, line, head, look, above) {
            return Measure::Percent;
        }
        let cues = head.own;
        if cues.any(PER_SHARE)
            && !cues.any(SHARE_COUNT)
            && (figure.decimals > 1 || (look.fractional > 0 || cues.any(PRICE | AVERAGE)) && look.grouped == 0)
            || cues.any(PRICE) && figure.decimals >= 2
        {
            Measure::PerShare
        } else if bare && look.with_currency == 0 && counts_shares(head) {
            if row == Some(Measure::PerShare) && figure.decimals >= 2 { Measure::PerShare } else { Measure::Shares }
        } else if bare
            && look.with_currency == 0
            && (cues.any(LIFE | NUMBER)
                || cues.any(NOTE) && head.phrase.word_count == 1
                || figure.is_year() && cues.any(DUE))
        {
            Measure::Plain
        } else if let Some(measure) = row.filter(|measure| self.fits(*measure, figure)) {
            measure
        } else if figure.decimals >= 2 && !self.has_cents && figure.suffix.is_none() {
            let follows_price = above.is_some_and(|(_, measure)| measure == Measure::PerShare);
            if !bare || follows_price || line.phrase.has(BASIC) { Measure::PerShare } else { Measure::Plain }
        } else if bare && self.lists_awards && look.with_currency == 0 && !cues.any(MONEY) {
            if figure.decimals > 0 && self.whole_amounts && self.has_share_column {
                Measure::Plain
            } else {
                Measure::Shares
            }
        } else {
            Measure::Money
        }
    }

    /// Whether what a row's label says holds for this figure too. Where columns name the measure, they decide.
    fn fits(&self, measure: Measure, figure: Figure) -> bool {
        match measure {
            Measure::Shares => !self.has_share_column,
            Measure::PerShare => {
                figure.decimals >= 2 || !(self.has_price_column || self.has_share_column || figure.grouped)
            }
            Measure::Percent => !self.has_named_columns,
            _ => true,
        }
    }

    /// A column of percentages often has the sign only in its first and last rows, or in its header.
    fn is_percent(
        &self,
        figure: Figure,
        line: &Line,
        head: &Head,
        look: Look,
        above: Option<(Figure, Measure)>,
    ) -> bool {
        let like_above = above.is_some_and(|(other, measure)| {
            measure == Measure::Percent && (other.decimals == figure.decimals || figure.dash)
        });
        let mut labels = std::iter::once(line).chain(self.outline.sections(line));
        let stub = &self.outline.bands[line.band].stub;
        (look.is_clean()
            && (head.own.any(PERCENT)
                || head.phrase.has(PERCENT) && !head.own.any(MONEY | NUMBER | SHARES | LIFE)
                || look.starts_with_percent && !line.phrase.has(LIFE)
                || stub.has(PERCENT) && stub.scale.is_empty()))
            || (like_above
                && !line.phrase.has(LIFE | PER_SHARE | NUMBER)
                && (figure.decimals > 0 && self.whole_amounts || line.phrase.has(RATE | PERCENT)))
            || (figure.decimals > 0 && self.whole_amounts && labels.any(|line| line.phrase.has(PERCENT)))
    }
}

/// Figures that add up count the same thing, whatever their labels suggest.
pub fn follow_sums(reading: &mut Reading) {
    for row in reading.rows.iter().rev() {
        let Some(total) = row.summed_into.map(|line| reading.rows[line].entries.clone()) else { continue };
        let (earlier, totals) = reading.entries[..total.end].split_at_mut(total.start);
        for addend in
            earlier[row.entries.clone()].iter_mut().filter(|entry| entry.adds_up && entry.figure.suffix.is_none())
        {
            let Ok(at) = totals.binary_search_by_key(&addend.column(), Entry::column) else { continue };
            let is_priced = matches!(totals[at].measure, Measure::Money | Measure::PerShare);
            if totals[at].adds_up && (is_priced || addend.figure.currency.is_none()) {
                addend.measure = totals[at].measure;
            }
        }
    }
}
