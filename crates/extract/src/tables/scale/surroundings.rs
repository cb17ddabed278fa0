//! What a document says about scale outside its tables.

use std::cell::{Cell, OnceCell};

use crate::context::{DocumentGrids, NoteKind, QuotedAmounts, StandingNote, part_starts, shares_on_cover};
use crate::document::Content;
use crate::english::phrase::ScaleNote;
use crate::tables::draft::{Draft, Unit};

/// Each part is read when it is first asked for, so a document whose tables all state their scale pays for none.
pub struct Surroundings<'a> {
    content: &'a Content,
    cover: Option<&'a Content>,
    notes: &'a [StandingNote],
    /// The notes that are no one table's caption.
    standing: Vec<StandingNote>,
    part_starts: OnceCell<Vec<u32>>,
    quoted: OnceCell<QuotedAmounts>,
    cover_shares: OnceCell<Option<f64>>,
    prose_is_scaled: Cell<bool>,
}

/// Where a note stands, seen from a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// Above it, in the same Item or set of statements.
    SamePart,
    EarlierPart,
    Later,
}

impl<'a> Surroundings<'a> {
    pub fn of(grids: &'a DocumentGrids) -> Self {
        Self {
            content: &grids.document.content,
            cover: grids.report.map(|report| &report.content),
            notes: &grids.notes,
            standing: grids.notes.iter().copied().filter(|note| note.kind != NoteKind::Caption).collect(),
            part_starts: OnceCell::new(),
            quoted: OnceCell::new(),
            cover_shares: OnceCell::new(),
            prose_is_scaled: Cell::new(false),
        }
    }

    pub(super) fn quoted(&self) -> &QuotedAmounts {
        self.quoted.get_or_init(|| QuotedAmounts::read(self.content))
    }

    pub(super) fn cover_shares(&self) -> Option<f64> {
        *self.cover_shares.get_or_init(|| shares_on_cover(self.cover?))
    }

    /// The number of the part that a table is in.
    pub(super) fn part_of(&self, draft: &Draft) -> usize {
        self.part_at(draft.outline.grid.span.start)
    }

    fn part_at(&self, offset: u32) -> usize {
        self.part_starts.get_or_init(|| part_starts(self.content)).partition_point(|start| *start <= offset)
    }

    /// The note that stands over a table as a caption would.
    pub(super) fn note_over(&self, draft: &Draft) -> Option<ScaleNote> {
        let above = self.notes.partition_point(|note| note.offset < draft.outline.grid.span.start);
        self.notes[..above].last().filter(|note| note.table == Some(draft.outline.grid.id)).map(|note| note.scale)
    }

    /// Finds out whether the prose writes amounts as the scaled tables do: "$29,851" for so many thousands.
    pub(super) fn compare_prose_with(&self, drafts: &[Draft]) {
        /// So many figures of the scaled tables are looked for, and so many log odds leave no doubt.
        const FIGURES: usize = 200;
        const PROOF: f32 = 15.0;
        let entries = drafts.iter().flat_map(|draft| &draft.entries);
        let scaled = entries.filter(|entry| entry.exponent > 0 && entry.unit == Unit::Money && entry.figure.grouped);
        let support = self.quoted().support(scaled.take(FIGURES).map(|entry| entry.figure));
        self.prose_is_scaled.set(support.written_out >= PROOF);
    }

    /// Whether amounts that the prose writes out may be in thousands themselves.
    pub(super) fn may_scale_prose(&self, draft: &Draft) -> bool {
        self.prose_is_scaled.get() || self.note_for(draft).is_some_and(|(_, reach)| reach == Reach::SamePart)
    }

    /// The last standing note above a table, or else the first below it.
    pub(super) fn note_for(&self, draft: &Draft) -> Option<(StandingNote, Reach)> {
        let above = self.standing.partition_point(|note| note.offset < draft.outline.grid.span.start);
        let Some(&note) = self.standing[..above].last() else { return Some((*self.standing.first()?, Reach::Later)) };
        Some((
            note,
            if self.part_at(note.offset) == self.part_of(draft) { Reach::SamePart } else { Reach::EarlierPart },
        ))
    }
}
