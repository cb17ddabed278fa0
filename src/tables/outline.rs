//! A grid's structure: which rows are headers, what stands over each column, and how the labels nest.

use std::ops::Range;

use super::caption::Caption;
use super::phrase::{Phrase, ScaleNote};
use super::roles::names_period;
use super::words::*;
use crate::document::Grid;
use crate::document::grid::{GridCell, holds_amounts};
use crate::rows::Shared;

/// Indents that differ by no more than this, in points, are the same.
const INDENT_SLACK: i16 = 2;
const MAX_DEPTH: usize = 12;
const MAX_WRAPPED_ROWS: usize = 4;
/// A longer cell is prose, and is cut where it serves as a header or a label of other cells.
const MAX_LABEL_BYTES: usize = 400;
/// Headers that recur more often than this within one table are read as text.
const MAX_BANDS: usize = 64;

pub struct Outline<'a> {
    pub grid: &'a Grid,
    pub caption: Caption,
    /// Whether the grid's first column holds labels.
    pub labelled: bool,
    pub lines: Vec<Line<'a>>,
    /// Never empty.
    pub bands: Vec<Band>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    /// Column headers.
    Header,
    /// A label alone, over the rows that it introduces.
    Section,
    /// The start of a label that ends in a later row.
    Wrapped,
    Data,
}

pub struct Line<'a> {
    pub cells: &'a [GridCell],
    pub kind: LineKind,
    pub label: Option<Shared>,
    pub phrase: Phrase,
    pub indent: i16,
    pub depth: u32,
    /// The section that it lies in.
    pub parent: Option<usize>,
    pub band: usize,
}

/// The headers in force for a stretch of rows. A table that repeats its headers for another period has several.
#[derive(Clone, Default)]
pub struct Band {
    /// What the header rows say in the column of labels.
    pub stub: Phrase,
    /// By grid column.
    pub heads: Vec<Head>,
}

#[derive(Clone, Default)]
pub struct Head {
    pub label: Option<Shared>,
    pub phrase: Phrase,
    /// The cues of the headers that stand over this column alone.
    pub own: Cues,
    /// The note on scale in those headers.
    pub own_scale: ScaleNote,
}

impl Head {
    /// Whether it names a difference, and no one period.
    pub fn is_change(&self) -> bool {
        let is_short = self.phrase.word_count <= 4;
        (self.own.any(CHANGE) || (self.phrase.has(CHANGE) && is_short))
            && self.phrase.when.stamp().is_none_or(|stamp| stamp.year == 0)
    }
}

impl<'a> Outline<'a> {
    pub fn read(grid: &'a Grid, caption: Caption) -> Self {
        let firsts =
            || grid.rows().skip(grid.header_rows as usize).map(|row| &row[0]).filter(|cell| cell.columns.start == 0);
        let is_value = |cell: &&GridCell| cell.amount().is_some_and(|figure| !figure.is_bare() && !figure.dash);
        let labelled = 2 * firsts().filter(is_value).count() <= firsts().count();
        let mut outline = Outline { grid, caption, labelled, lines: Vec::new(), bands: Vec::new() };
        outline.lines = grid.rows().map(|cells| outline.line(cells)).collect();
        outline.find_later_headers();
        outline.join_wrapped_labels();
        outline.stack_headers();
        outline.nest();
        outline
    }

    /// Carries the headers and caption of a table into its continuation, which follows with no prose between.
    pub fn continue_from(&mut self, before: &Outline) {
        if !self.caption.follows_table {
            return;
        }
        let (band, last) = (&self.bands[0], &before.bands[before.bands.len() - 1]);
        let bare = self.caption.title.is_none() || self.caption.cues.any(CONTINUED);
        let same_width = band.heads.len() == last.heads.len();
        let headless = band.heads.iter().all(|head| head.label.is_none());
        let repeats = same_width && !headless && band.heads.iter().zip(&last.heads).all(|(a, b)| a.label == b.label);
        if headless && same_width && (bare || self.caption.after_page_break && self.caption.dated.when.is_empty()) {
            self.bands[0] = last.clone();
        } else if !(bare || repeats && self.caption.after_page_break) {
            return;
        }
        let (caption, earlier) = (&mut self.caption, &before.caption);
        caption.scale = caption.scale.or(last.stub.scale).or(earlier.scale);
        caption.currency = caption.currency.or(earlier.currency);
        if caption.dated.when.is_empty() {
            caption.dated = earlier.dated.clone();
        }
        if caption.title.is_none() {
            caption.title.clone_from(&earlier.title);
        }
    }

    /// The cells of a row other than its label.
    pub fn values(&self, cells: &'a [GridCell]) -> &'a [GridCell] {
        &cells[usize::from(self.labelled && cells[0].columns.start == 0)..]
    }

    pub fn head(&self, line: &Line, column: u32) -> &Head {
        &self.bands[line.band].heads[column as usize]
    }

    /// The sections that a line lies in, innermost first.
    pub fn sections(&self, line: &Line) -> impl Iterator<Item = &Line<'a>> {
        std::iter::successors(line.parent.map(|at| &self.lines[at]), |line| line.parent.map(|at| &self.lines[at]))
    }

    fn line(&self, cells: &'a [GridCell]) -> Line<'a> {
        let values = self.values(cells);
        let label = (values.len() < cells.len()).then(|| clipped(self.grid.words_of(&cells[0])));
        let kind = match values {
            _ if cells[0].row < self.grid.header_rows => LineKind::Header,
            [] => LineKind::Section,
            _ => LineKind::Data,
        };
        let phrase = label.map(Phrase::read).unwrap_or_default();
        Line {
            cells,
            kind,
            label: label.map(Shared::from),
            phrase,
            indent: cells[0].indent,
            depth: 0,
            parent: None,
            band: 0,
        }
    }

    fn find_later_headers(&mut self) {
        let Some(last_data) = self.lines.iter().rposition(|line| holds_amounts(self.values(line.cells))) else {
            return;
        };
        let mut bands = 0;
        for at in 0..last_data {
            let line = &self.lines[at];
            let values = self.values(line.cells);
            if line.kind != LineKind::Data || holds_amounts(values) || bands == MAX_BANDS {
                continue;
            }
            let follows_header = at > 0 && self.lines[at - 1].kind == LineKind::Header;
            let is_dated = |cell: &GridCell| !Phrase::read(self.grid.words_of(cell)).when.is_empty();
            let is_worded = |cell: &GridCell| {
                cell.figure.is_some() || self.grid.words_of(cell).bytes().filter(u8::is_ascii_alphabetic).count() > 2
            };
            let is_header = match line.label {
                None => values.iter().any(is_worded) || values.iter().any(is_dated),
                Some(_) if follows_header || !line.phrase.scale.is_empty() || names_period(&line.phrase) => {
                    values.iter().any(is_worded)
                }
                Some(_) => {
                    !line.phrase.has(DUE | LIFE)
                        && values.iter().all(|cell| {
                            (cell.centered || cell.rule_below || values.len() > 1 && cell.figure.is_some())
                                && is_dated(cell)
                        })
                }
            };
            if is_header {
                bands += usize::from(!follows_header);
                self.lines[at].kind = LineKind::Header;
            }
        }
    }

    fn join_wrapped_labels(&mut self) {
        let mut wrapped = 0;
        for at in 1..self.lines.len() {
            let [above, line] = &mut self.lines[at - 1..=at] else { continue };
            if above.kind == LineKind::Section && line.kind == LineKind::Data && line.label.is_none() {
                // The figures stand one row below their label.
                (line.label, line.phrase, line.indent) = (above.label.clone(), above.phrase.clone(), above.indent);
                continue;
            }
            let (Some(start), Some(end)) = (&above.label, &line.label) else { continue };
            let open = above.kind == LineKind::Section && line.kind != LineKind::Header && !start.ends_with(':');
            let goes_on = end.starts_with(char::is_lowercase)
                || above.phrase.last.any(JOINER)
                || start.ends_with([',', ';', '&']);
            if open && goes_on && !line.cells[0].after_gap && wrapped < MAX_WRAPPED_ROWS {
                let label = [&**start, &**end].join(" ");
                (line.phrase, line.indent) = (Phrase::read(&label), above.indent);
                (line.label, above.kind) = (Some(label.into()), LineKind::Wrapped);
                wrapped += 1;
            } else {
                wrapped = 0;
            }
        }
    }

    fn stack_headers(&mut self) {
        let mut at = 0;
        while at < self.lines.len() || self.bands.is_empty() {
            let count = self.lines[at..].iter().take_while(|line| line.kind == LineKind::Header).count();
            if count > 0 || self.bands.is_empty() {
                let band = self.band(at..at + count);
                self.bands.push(band);
            }
            let end = self.lines.len().min(at + count.max(1));
            self.lines[at..end].iter_mut().for_each(|line| line.band = self.bands.len() - 1);
            at = end;
        }
    }

    fn band(&self, rows: Range<usize>) -> Band {
        let lines = &self.lines[rows];
        let width = self.grid.column_count as usize;
        let mut stacks = vec![Vec::<&GridCell>::new(); if self.grid.unreadable.is_some() { 0 } else { width }];
        for cell in lines.iter().flat_map(|line| self.values(line.cells)) {
            let covered = stacks.iter_mut().take(cell.columns.end as usize).skip(cell.columns.start as usize);
            covered.for_each(|stack| stack.push(cell));
        }
        let stub: Vec<&str> = lines.iter().filter_map(|line| line.label.as_deref()).collect();
        let mut band =
            Band { stub: Phrase::read(&stub.join(" ")), heads: stacks.iter().map(|stack| self.stack(stack)).collect() };
        band.heads.resize(width, Head::default());
        if let Some(before) = self.bands.last() {
            band.inherit(before);
        }
        band
    }

    fn stack(&self, cells: &[&GridCell]) -> Head {
        let join = |keep: fn(&GridCell) -> bool| {
            let mut text = String::new();
            for cell in cells.iter().filter(|cell| keep(cell)) {
                text.extend([if text.is_empty() { "" } else { " " }, clipped(self.grid.words_of(cell)).trim_end()]);
            }
            text
        };
        if cells.is_empty() {
            return Head::default();
        }
        let label = join(|_| true);
        let phrase = Phrase::read(&label);
        let is_alone = |cell: &GridCell| cell.columns.len() == 1;
        let alone = (!cells.iter().all(|cell| is_alone(cell))).then(|| Phrase::read(&join(is_alone)));
        let (own, own_scale) = alone.map_or((phrase.cues, phrase.scale), |alone| (alone.cues, alone.scale));
        Head { label: Some(label.into()), phrase, own, own_scale }
    }

    /// Gives each line its section and depth. Where indents say nothing, a section lasts until the next one, or
    /// until a total.
    fn nest(&mut self) {
        struct Open {
            line: usize,
            indent: i16,
            /// Whether another section follows it at once.
            outer: bool,
            indents_rows: bool,
        }
        let mut open: Vec<Open> = Vec::new();
        for at in 0..self.lines.len() {
            let mut following = self.lines[at + 1..].iter().filter(|line| line.kind != LineKind::Wrapped);
            let outer = following.next().is_some_and(|next| next.kind == LineKind::Section);
            let line = &mut self.lines[at];
            let is_total = line.phrase.first.any(TOTAL);
            let closes = |section: &Open| {
                let (level, fresh) =
                    (line.indent <= section.indent.saturating_add(INDENT_SLACK), section.line + 1 == at);
                match line.kind {
                    LineKind::Header => true,
                    LineKind::Section => level && !fresh && (!section.outer || outer || section.indents_rows),
                    LineKind::Data => level && section.indents_rows && line.label.is_some() && !is_total,
                    LineKind::Wrapped => false,
                }
            };
            while open.last().is_some_and(closes) {
                open.pop();
            }
            line.parent = open.last().map(|section| section.line);
            line.depth = open.len() as u32;
            let indent = if line.cells[0].centered { 0 } else { line.indent };
            if let Some(section) = open.last_mut().filter(|section| section.line + 1 == at && line.label.is_some()) {
                section.indents_rows = indent > section.indent.saturating_add(INDENT_SLACK);
            }
            if line.kind == LineKind::Section && open.len() < MAX_DEPTH {
                open.push(Open { line: at, indent, outer, indents_rows: false });
            } else if is_total
                && line.kind == LineKind::Data
                && open.last().is_some_and(|section| !section.indents_rows || indent <= section.indent)
            {
                open.pop();
            }
        }
    }
}

impl Band {
    /// Later headers often restate only the period, or only the scale.
    fn inherit(&mut self, before: &Band) {
        self.stub.scale = self.stub.scale.or(before.stub.scale);
        let restates_period = !self.stub.when.is_empty() || self.heads.iter().any(|head| !head.phrase.when.is_empty());
        let only_years = self.heads.iter().all(|head| head.phrase.when.length.is_none() && !head.phrase.when.has_day());
        if !restates_period || (self.stub.when.is_empty() && only_years && !before.stub.when.has_year()) {
            self.stub.when = before.stub.when.clone();
        }
        let (stub_has_year, stub_lasts) = (self.stub.when.has_year(), self.stub.when.length.is_some());
        for (head, earlier) in self.heads.iter_mut().zip(&before.heads) {
            let (phrase, old) = (&mut head.phrase, &earlier.phrase);
            if phrase.when.is_empty() && !(restates_period && (stub_has_year || head.label.is_some())) {
                phrase.when = old.when.clone();
                phrase.cues |= old.cues.only(AS_OF | AT);
            } else if phrase.when.length.is_none()
                && !stub_lasts
                && !phrase.when.is_empty()
                && !phrase.has(AS_OF | AT)
                && phrase.when.stamps.iter().all(|stamp| stamp.month == 0)
            {
                phrase.when.length = old.when.length;
            }
            if head.own == Cues::default() {
                head.own = earlier.own;
                phrase.cues |= earlier.own;
            }
            phrase.scale = phrase.scale.or(old.scale);
            head.label = head.label.take().or_else(|| earlier.label.clone());
        }
    }
}

fn clipped(text: &str) -> &str {
    text[..text.floor_char_boundary(MAX_LABEL_BYTES)].trim_end()
}
