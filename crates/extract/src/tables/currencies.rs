//! Gives each amount its currency: that of its sign, its column, its table or else its document.

use smallvec::{SmallVec, smallvec};

use super::draft::Draft;
use crate::context::outline::{ColumnHeader, Outline};
use crate::context::{NoteKind, StandingNote, StatementCaption};
use crate::english::currency::Currency;
use crate::english::phrases;
use crate::rows::TableKind;

/// Gives a currency to all the figures of one document.
pub fn assign(drafts: &mut [Draft], notes: &[StandingNote]) {
    let usual = usual_currency(drafts, notes);
    for draft in drafts.iter_mut().filter(|draft| !draft.entries.is_empty()) {
        assign_in_table(draft, usual);
    }
}

fn assign_in_table(draft: &mut Draft, usual: Option<Currency>) {
    let outline = draft.outline;
    let stated = outline.stated_currency().or(usual);
    let shown = draft.entries.iter().find_map(|entry| entry.figure.currency);
    let mut signs: SmallVec<[_; 16]> = smallvec![None; draft.width()];
    for entry in &mut draft.entries {
        let line = &outline.lines[entry.line()];
        let own = line.phrase.stated_currency().or_else(|| of_column(&outline.headers(line)[entry.column()]));
        // A sign holds down its column.
        let sign = &mut signs[entry.column()];
        *sign = entry.figure.currency.or(*sign);
        entry.currency = match entry.figure.currency.or(own).or(*sign).or(shown).or(stated) {
            Some(Currency::DOLLAR) => {
                [own, stated].into_iter().flatten().find(|currency| currency.is_dollar()).or(Some(Currency::USD))
            }
            currency => currency,
        };
    }
}

/// The currency that heads a column, as "2025 RMB" and "2025 US$" do in a convenience translation. "Euro notes" and
/// "Yen contracts" name a thing, whose amounts may be in any currency.
fn of_column(header: &ColumnHeader) -> Option<Currency> {
    let things = phrases!("notes, bond*, contract*, loan*, debt, denominated, facilit*, swap*, forward*, libor, plan*");
    header.phrase.currency.filter(|_| !header.label.as_ref().is_some_and(|label| things.occur_in(label.as_str())))
}

/// The currency of the tables that state none. One table can't settle it, unless it is the first statement.
fn usual_currency(drafts: &[Draft], notes: &[StandingNote]) -> Option<Currency> {
    let drafts = || drafts.iter().filter(|draft| !draft.entries.is_empty());
    let of_table = |outline: &Outline| outline.stated_currency().or_else(|| outline.all_headers().find_map(of_column));
    let of_tables = || {
        let stated: Vec<Currency> = drafts().filter_map(|draft| of_table(draft.outline)).collect();
        let &middle = stated.get(stated.len() / 2)?;
        let is_statement = |draft: &&Draft| {
            let caption = StatementCaption::of(draft.outline);
            caption.is_formal && caption.kind != TableKind::Other && !caption.is_foreign
        };
        let is_usual = 2 * stated.iter().filter(|currency| **currency == middle).count() > drafts().count();
        is_usual.then_some(middle).or_else(|| of_table(drafts().find(is_statement)?.outline))
    };
    let standing = notes.iter().filter(|note| matches!(note.kind, NoteKind::Heading | NoteKind::Rule));
    let stated = of_tables().or_else(|| standing.into_iter().find_map(|note| note.currency));
    let signs = || drafts().filter_map(|draft| draft.entries.iter().find_map(|entry| entry.figure.currency));
    let shows_dollars = 2 * signs().filter(|sign| *sign == Currency::DOLLAR).count() > signs().count();
    match shows_dollars {
        true => stated.filter(|currency| currency.is_dollar()).or(Some(Currency::USD)),
        false => stated.or_else(|| signs().next()),
    }
}
