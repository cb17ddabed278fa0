//! Whether the tables that print one figure have read it alike.

use super::draft::{Draft, Entry};
use crate::period::Period;
use crate::rating::Repeats;

/// The first reading of a figure, and the worst that a later table's has compared with it.
#[derive(Clone, Copy)]
struct First {
    table: u32,
    exponent: i8,
    period: Period,
    repeats: Repeats,
}

/// Notes the result in each figure's basis. The drafts must be finished, with their repeated figures linked.
pub fn mark(drafts: &mut [Draft]) {
    let mut firsts: Vec<Option<First>> = vec![None; drafts.iter().map(|draft| draft.entries.len()).sum()];
    for draft in drafts.iter() {
        let table = draft.outline.grid.id;
        for &Entry { printings, period, exponent, .. } in &draft.entries {
            let Some((at, period)) = printings.zip(period) else { continue };
            let first = firsts[at as usize].get_or_insert(First { table, exponent, period, repeats: Repeats::Nowhere });
            first.repeats = first.repeats.max(match first.table == table {
                true => Repeats::Nowhere,
                false if first.exponent != exponent => Repeats::OtherScale,
                false if first.period == period => Repeats::Agree,
                false if first.period.end == period.end => Repeats::OtherLength,
                false => Repeats::OtherDate,
            });
        }
    }
    for entry in drafts.iter_mut().flat_map(|draft| &mut draft.entries) {
        if let Some(first) = entry.printings.and_then(|at| firsts[at as usize].as_ref()) {
            entry.basis.repeats = first.repeats;
        }
    }
}
