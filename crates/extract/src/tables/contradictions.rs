//! Finds the tagged figures that contradict what their page prints.
//!
//! Only what a reader would call wrong counts. An expense in parentheses with a positive tag is the ordinary way to
//! show that it is subtracted, so signs are compared only for results, such as net income.

use super::draft::{Draft, Entry, Unit};
use crate::english::currency::Currency;
use crate::english::figure::{Figure, Suffix};
use crate::english::phrases;
use crate::rows::{Cell, Fact};
use crate::xbrl::Printed;
use crate::xbrl::xml::local;

/// How many cells below the noncontrolling interests' share the parent's may stand: a few rows of a wide table.
const MAX_CELLS_APART: usize = 40;

#[derive(Clone, Copy, Debug)]
pub struct Contradiction {
    pub fact_id: u32,
    /// Completes "the fact ...".
    pub how: &'static str,
}

/// Compares a tagged cell with the figure that it prints.
pub fn of_cell(cell: &Cell, draft: &Draft, entry: &Entry, tag: &Printed, fact: &Fact) -> Option<Contradiction> {
    let (figure, value) = (entry.figure, tag.value?);
    let size = figure.scaled(tag.scale).abs();
    let how = if figure.digits == 0 {
        return None;
    } else if (size - value.abs()).abs() > 1e-9 * size {
        has_other_digits(figure, value).then_some("has other digits than are printed")?
    } else if entry.scale_is_stated && i32::from(entry.exponent) != tag.scale && is_scale_sure(draft, entry, fact) {
        "has another scale than the table states"
    } else if figure.negative != (value < 0.0) && is_result(&fact.concept) && shows_own_sign(cell, figure) {
        "has another sign than is printed"
    } else {
        return None;
    };
    Some(Contradiction { fact_id: fact.fact_id, how })
}

/// A tag may read "1,250" with a decimal comma. The digits are then the same, a power of ten apart.
fn has_other_digits(figure: Figure, value: f64) -> bool {
    let power = (value.abs() / figure.value().abs()).log10();
    !power.is_finite() || (power - power.round()).abs() > 1e-9
}

/// Whether layout and tag agree on what the figure counts, so that the stated scale is surely meant for it.
/// Notes on scale often leave it open whether they cover shares, and a row's own note may be about its label alone.
fn is_scale_sure(draft: &Draft, entry: &Entry, fact: &Fact) -> bool {
    let unit = fact.unit.as_deref().unwrap_or_default();
    match (entry.figure.suffix, entry.unit) {
        (Some(Suffix::Percent), _) => unit == "pure",
        (Some(Suffix::Power(_)), _) => true,
        (None, Unit::PerShare) => unit.ends_with("/shares") && entry.figure.decimals >= 2,
        (None, Unit::Money) => entry.adds_up && draft.scale == Some(entry.exponent) && Currency::is_code(unit),
        _ => false,
    }
}

fn is_result(concept: &str) -> bool {
    matches!(
        local(concept),
        "NetIncomeLoss"
            | "ProfitLoss"
            | "NetIncomeLossAvailableToCommonStockholdersBasic"
            | "OperatingIncomeLoss"
            | "GrossProfit"
            | "ComprehensiveIncomeNetOfTax"
            | "EarningsPerShareBasic"
            | "EarningsPerShareDiluted"
            | "EarningsPerShareBasicAndDiluted"
            | "NetCashProvidedByUsedInOperatingActivities"
            | "NetCashProvidedByUsedInInvestingActivities"
            | "NetCashProvidedByUsedInFinancingActivities"
    )
}

/// Whether the printed sign is the result's own. It isn't in "Less: net income" or "Net (income) loss", and
/// "Net loss" needs no parentheses.
fn shows_own_sign(cell: &Cell, figure: Figure) -> bool {
    let label = cell.row_label.as_deref().unwrap_or_default();
    let gain = phrases!("income, earnings, profit*, gain*, provided").find(label);
    let is_turned = gain.as_ref().is_some_and(|gain| label[..gain.range.start].ends_with('('))
        || phrases!("^less, ^deduct*, ^add, ^plus, eliminat*, noncontrolling, non controlling, minority")
            .occur_in(label);
    let names_loss = phrases!("loss*, used, deficit").occur_in(label);
    !is_turned
        && if figure.negative {
            names_loss || cell.dimensions.is_empty()
        } else {
            gain.is_some() && cell.dimensions.is_empty()
        }
}

/// `NetIncomeLoss` is the parent's share. It is on the wrong row where the table takes the noncontrolling interests'
/// share from the group's result, and prints a remainder that differs from it.
pub fn of_parents_shares(cells: &[Cell], facts: &[Fact]) -> impl Iterator<Item = Contradiction> {
    let is_minoritys = |at: &usize| cells[*at].fact_id.is_some_and(|id| is_minoritys_share(&facts[id as usize]));
    (0..cells.len()).filter(is_minoritys).filter_map(|at| of_parents_share(cells, at, facts))
}

fn of_parents_share(cells: &[Cell], minority_at: usize, facts: &[Fact]) -> Option<Contradiction> {
    let minority = &cells[minority_at];
    let near = &cells[minority_at.saturating_sub(MAX_CELLS_APART)..cells.len().min(minority_at + MAX_CELLS_APART)];
    let column = near.iter().filter(|cell| cell.col_index == minority.col_index && cell.dimensions.is_empty());
    let column = column.filter_map(|cell| Some((cell, &facts[cell.fact_id? as usize])));
    let column =
        column.filter(|(cell, _)| (cell.period_start, cell.period_end) == (minority.period_start, minority.period_end));
    let tagged = |name: &str| column.clone().find(|(_, fact)| local(&fact.concept) == name);
    let (cell, parents) = tagged("NetIncomeLoss").filter(|(cell, _)| cell.row_index < minority.row_index)?;
    let group = tagged("ProfitLoss").map_or(parents, |(_, fact)| fact);
    let remainder = group.value? - facts[minority.fact_id? as usize].value.filter(|share| *share != 0.0)?;
    let is_remainder = |fact: &Fact| fact.value.is_some_and(|value| (value - remainder).abs() < 0.5);
    let is_printed = column.clone().any(|(below, fact)| below.row_index > minority.row_index && is_remainder(fact));
    (is_printed && !is_remainder(parents))
        .then_some(Contradiction { fact_id: cell.fact_id?, how: "is not the parent's share that the table prints" })
}

pub fn is_minoritys_share(fact: &Fact) -> bool {
    fact.concept.ends_with(":NetIncomeLossAttributableToNoncontrollingInterest") && fact.dimensions.is_empty()
}
