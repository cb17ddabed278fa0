//! Gives each figure its power of ten.
//!
//! What a table states holds. For a table that states nothing, a fitted model ranks the scales that the rest of the
//! document suggests: first for its money, and then for its shares.

mod checks;
mod choice;
mod earnings;
mod money;
mod shares;
mod stated;
mod surroundings;

use choice::{Source, open, state};
pub use stated::assign_stated;
pub use surroundings::Surroundings;

use super::draft::{Draft, Unit};
use super::fact_links::Tags;
use super::repeated_figures::RepeatedFigures;
use crate::english::currency::Currency;
use crate::english::phrase::ScaleNote;

/// Scales all that the tables of one document leave open.
pub fn assign_unstated(drafts: &mut [Draft], around: &Surroundings, tags: &Tags) {
    for draft in drafts.iter_mut().filter(|draft| !draft.entries.is_empty()) {
        follow_tags(draft, tags, Unit::Money, Currency::is_code);
        follow_tags(draft, tags, Unit::Shares, |unit| unit == "shares");
        if let Some(exponent) = around.note_over(draft).and_then(ScaleNote::for_money) {
            state(draft, Unit::Money, exponent, Source::PageHeader);
        }
    }
    let repeated = RepeatedFigures::link(drafts);
    money::assign(drafts, around, &repeated);
    shares::assign(drafts, around, &repeated);
}

/// Untagged figures have the scale of the tagged ones beside them.
fn follow_tags(draft: &mut Draft, tags: &Tags, unit: Unit, is_unit: fn(&str) -> bool) {
    if open(draft, unit).next().is_some()
        && let Some(exponent) = tags.within(draft.outline.grid.span).scale_of(is_unit)
    {
        state(draft, unit, exponent, Source::Tags);
    }
}
