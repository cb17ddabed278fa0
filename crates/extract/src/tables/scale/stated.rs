//! The scale that a figure's own table states: the nearest note that speaks of what it counts.

use super::choice::Source;
use crate::context::outline::{ColumnHeader, Line, LineKind, Outline};
use crate::english::figure::Suffix;
use crate::english::phrase::ScaleNote;
use crate::english::phrase::cues::*;
use crate::english::phrases;
use crate::tables::draft::{Draft, Entry, Unit};

/// A section as short as "(shares in thousands)" is a note for all the rows below it.
const MAX_NOTE_WORDS: u16 = 3;

/// The notes that reach one figure.
struct Notes<'a> {
    /// Of its label and its sections.
    row: ScaleNote,
    header: &'a ColumnHeader,
    /// Of the whole table, or of its caption.
    table: ScaleNote,
    /// The cues of its label and its sections.
    cues: Cues,
    /// The cues of its label alone.
    label: Cues,
}

/// Applies what the table and its caption say. A stated scale holds, however large the result.
pub fn assign_stated(draft: &mut Draft) {
    let outline = draft.outline;
    let has_money = draft.entries.iter().any(|entry| entry.unit == Unit::Money);
    let signed = draft.entries.iter().filter(|entry| entry.figure.currency.is_some());
    let signed_columns = signed.fold(0u128, |columns, entry| columns | 1 << entry.column());
    let beside = outline.blocks[0].columns.iter().find(|header| header.phrase.scale.for_money().is_some());
    let is_for_one_column = beside.is_some_and(names_its_value);
    let (mut running, mut table_scale) = (ScaleNote::default(), None);
    for (line, row) in outline.lines.iter().zip(&draft.rows) {
        let stated = outline.blocks[line.block].stub.scale.or(outline.caption.scale);
        // Under a caption in millions, "Assets under management (in billions)" speaks only for its own rows.
        if line.kind == LineKind::Section
            && (line.phrase.word_count <= MAX_NOTE_WORDS
                || line.phrase.scale.for_money().is_some() && running.is_empty() && stated.for_money().is_none())
        {
            running = line.phrase.scale.or(running);
        }
        if row.entries.is_empty() {
            continue;
        }
        let (headers, (near, cues)) = (outline.headers(line), of_row(outline, line));
        let table = running.or(stated);
        for entry in &mut draft.entries[row.entries.clone()] {
            let notes = Notes { row: near, header: &headers[entry.column()], table, cues, label: line.phrase.cues };
            // A note over some of the columns is often meant for all of them.
            let from_beside = || match beside.filter(|_| entry.unit == Unit::Money)?.phrase.scale.for_money()? {
                _ if is_for_one_column && signed_columns >> entry.column() & 1 == 0 => Some((0, Source::Nothing)),
                exponent => Some((exponent, Source::OtherColumn)),
            };
            let Some((exponent, source)) = notes.scale_of(entry, has_money).or_else(from_beside) else { continue };
            (entry.exponent, entry.basis.scale_source) = (exponent, source as u8);
            entry.scale_is_stated = !matches!(source, Source::GeneralNote | Source::Exception);
            if entry.unit == Unit::Money && source != Source::Figure {
                table_scale = table_scale.or(Some(exponent).filter(|exponent| *exponent != 0));
            }
        }
    }
    draft.scale = table_scale.or(outline.blocks[0].stub.scale.or(outline.caption.scale).for_money());
}

fn of_row(outline: &Outline, line: &Line) -> (ScaleNote, Cues) {
    let own = (line.phrase.scale, line.phrase.cues);
    outline
        .sections(line)
        .fold(own, |(note, cues), section| (note.or(section.phrase.scale), cues | section.phrase.cues))
}

/// Whether a column's note belongs to its own words, as in "Market value (in thousands)".
fn names_its_value(header: &ColumnHeader) -> bool {
    !header.own_scale.is_empty()
        && header.label.as_ref().is_some_and(|label| phrases!("value").occur_in(label.as_str()))
}

impl Notes<'_> {
    fn scale_of(&self, entry: &Entry, has_money: bool) -> Option<(i8, Source)> {
        let own = self.header.own;
        let is_per_thing = |cues: Cues| cues.any(PER) && cues.any(VOLUME | THINGS);
        // A list of prices may run on into amounts, with no heading between.
        let of_row = if entry.figure.decimals >= 2 { self.cues } else { self.label };
        // "Depletion ($0.63 per Mcfe)" quotes the price, and its figures are amounts.
        let of_row = if entry.figure.grouped && self.label.any(DOLLARS) { Cues::empty() } else { of_row };
        match (entry.figure.suffix, entry.unit) {
            (Some(Suffix::Power(power)), _) => Some((power, Source::Figure)),
            (Some(Suffix::BasisPoints), _) => Some((-4, Source::Figure)),
            (Some(Suffix::Cents), _) | (_, Unit::Percent) => Some((-2, Source::Figure)),
            (Some(Suffix::Times), _) | (_, Unit::PerShare) => Some((0, Source::Figure)),
            (_, Unit::Plain) => Some(self.of_count().unwrap_or((0, Source::Figure))),
            // "Revenue per store" is in dollars, unless it says otherwise itself.
            (_, Unit::Money) if is_per_thing(of_row) || is_per_thing(own) => {
                Some(self.nearest_own(ScaleNote::for_money).unwrap_or((0, Source::Figure)))
            }
            (_, Unit::Money) => self.nearest(ScaleNote::for_money),
            (_, Unit::Shares) => self.of_shares(has_money),
        }
    }

    fn nearest(&self, scale: impl Fn(ScaleNote) -> Option<i8>) -> Option<(i8, Source)> {
        let notes =
            [(self.row, Source::Row), (self.header.phrase.scale, Source::Column), (self.table, Source::Caption)];
        notes.into_iter().find_map(|(note, source)| Some((scale(note)?, source)))
    }

    /// From the row's note, or one over this column alone.
    fn nearest_own(&self, scale: impl Fn(ScaleNote) -> Option<i8>) -> Option<(i8, Source)> {
        let notes = [(self.row, Source::Row), (self.header.own_scale, Source::Column)];
        notes.into_iter().find_map(|(note, source)| Some((scale(note)?, source)))
    }

    /// Volumes follow a table's note as money does. Stores, employees and ratios follow only one that names them.
    fn of_count(&self) -> Option<(i8, Source)> {
        let cues = self.cues | self.header.phrase.cues;
        match (cues.any(VOLUME), cues.any(THINGS)) {
            _ if self.label.any(LIFE | RATE | PER) => None,
            (true, _) => self.nearest(|note| note.things.or(note.general)),
            (_, true) => self.nearest_own(|note| note.things.or(note.general)).or(self.nearest(|note| note.things)),
            _ => self.nearest_own(|note| note.general.or(note.shares)),
        }
    }

    /// Filers write "in thousands" over shares that are printed in full, and "except share data" over shares in
    /// thousands. So neither is final: the rest of the document has its say.
    fn of_shares(&self, has_money: bool) -> Option<(i8, Source)> {
        let named = self.nearest(|note| note.shares);
        match self.nearest(|note| note.shares.or(note.general))? {
            (0, _) => Some((0, Source::Exception)),
            found if !has_money || found.1 == Source::Row || named == Some(found) => Some(found),
            (exponent, _) => Some((exponent, Source::GeneralNote)),
        }
    }
}
