//! A grid's structure: which rows are headers, what stands over each column, and how the labels nest.

use smallvec::SmallVec;

use super::caption::Caption;
use super::headers::{Band, Head, HeadReader};
use super::nesting;
use super::phrase::Phrase;
use super::roles::names_period;
use super::when::When;
use super::words::*;
use crate::document::Grid;
use crate::document::grid::{GridCell, holds_amounts};
use crate::rows::{ArcStr, Substr};

const MAX_WRAPPED_ROWS: usize = 4;
/// A longer cell is prose, and is cut where it serves as a header or a label of other cells.
const MAX_LABEL_BYTES: usize = 400;
/// Headers that recur more often than this within one table are read as text.
const MAX_BANDS: usize = 64;

pub struct Outline<'a> {
    pub grid: &'a Grid,
    /// A copy of the grid's text, which labels and cells share.
    text: ArcStr,
    pub caption: Caption<'a>,
    /// Whether the grid's first column holds labels.
    pub labelled: bool,
    pub lines: Vec<Line<'a>>,
    /// Never empty.
    pub bands: SmallVec<[Band; 1]>,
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
    pub label: Option<Substr>,
    pub phrase: Phrase,
    pub indent: i16,
    pub depth: u32,
    /// The section that it lies in.
    pub parent: Option<usize>,
    pub band: usize,
    /// The cell beside its label that gives its year, and is no figure.
    pub year_cell: Option<usize>,
}

impl<'a> Outline<'a> {
    pub fn read(grid: &'a Grid, caption: Caption<'a>, heads: &mut HeadReader) -> Self {
        let (text, labelled) = (ArcStr::from(&grid.cell_text), has_labels(grid));
        let mut outline = Outline { grid, text, caption, labelled, lines: Vec::new(), bands: SmallVec::new() };
        let mut lines = Vec::with_capacity(grid.row_count as usize);
        lines.extend(grid.rows().map(|cells| outline.line(cells)));
        outline.lines = lines;
        outline.find_later_headers();
        outline.join_wrapped_labels();
        outline.stack_headers(heads);
        outline.find_year_cells();
        nesting::nest(&mut outline.lines);
        outline
    }

    /// Carries the headers and caption of a table into its continuation, which follows with no prose between.
    pub fn continue_from(&mut self, before: &Outline<'a>) {
        if !self.caption.follows_table {
            return;
        }
        let (band, last) = (&self.bands[0], &before.bands[before.bands.len() - 1]);
        let bare = self.caption.lines.is_empty() || self.caption.cues.any(CONTINUED);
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
            caption.dated = earlier.dated;
        }
        if caption.lines.is_empty() {
            caption.lines.clone_from(&earlier.lines);
        }
    }

    /// The cells of a row other than its label.
    pub fn values(&self, cells: &'a [GridCell]) -> &'a [GridCell] {
        &cells[usize::from(self.labelled && cells[0].columns.start == 0)..]
    }

    pub fn text_of(&self, cell: &GridCell) -> Substr {
        self.text.substr(cell.text.range())
    }

    /// The headers over a line, by column.
    pub fn heads(&self, line: &Line) -> &[Head] {
        &self.bands[line.band].heads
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
        let start = cells[0].text.start as usize;
        Line {
            cells,
            kind,
            label: label.map(|label| self.text.substr(start..start + label.len())),
            phrase: label.map(Phrase::read).unwrap_or_default(),
            indent: cells[0].indent,
            depth: 0,
            parent: None,
            band: 0,
            year_cell: None,
        }
    }

    fn find_later_headers(&mut self) {
        let Some(last_data) = self.lines.iter().rposition(|line| holds_amounts(self.values(line.cells))) else {
            return;
        };
        let mut bands = if self.grid.unreadable.is_some() { MAX_BANDS } else { 0 };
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

    /// Where each label has a row for each year, the years stand in a column of their own with no header.
    fn find_year_cells(&mut self) {
        for at in 0..self.lines.len() {
            let line = &self.lines[at];
            let [first, rest @ ..] = self.values(line.cells) else { continue };
            let Some(year) = first.figure.filter(|figure| figure.is_year() && first.columns.start == 1) else {
                continue;
            };
            let heads = &self.bands[line.band].heads;
            if line.kind == LineKind::Data
                && holds_amounts(rest)
                && heads[1].label.is_none()
                && !heads.iter().any(|head| head.phrase.when.has_year())
                && heads.iter().any(|head| head.label.is_some())
            {
                let year_cell = Some(line.cells.len() - rest.len() - 1);
                let label = line
                    .label
                    .clone()
                    .or_else(|| self.lines[..at].last().filter(|above| above.year_cell.is_some())?.label.clone());
                let line = &mut self.lines[at];
                line.phrase = label.as_deref().map(Phrase::read).unwrap_or_default();
                line.phrase.when = When::of_year(year.digits as i16);
                (line.label, line.year_cell) = (label, year_cell);
            }
        }
    }

    fn join_wrapped_labels(&mut self) {
        let mut wrapped = 0;
        for at in 1..self.lines.len() {
            let [above, line] = &mut self.lines[at - 1..=at] else { continue };
            if above.kind == LineKind::Section && line.kind == LineKind::Data && line.label.is_none() {
                // The figures stand one row below their label.
                (line.label, line.phrase, line.indent) = (above.label.clone(), above.phrase, above.indent);
                continue;
            }
            let (Some(start), Some(end)) = (&above.label, &line.label) else { continue };
            if above.kind == LineKind::Data
                && line.kind == LineKind::Section
                && start.ends_with(',')
                && line.phrase.word_count == 1
                && line.phrase.when.has_year()
            {
                // The year of a dated balance has slipped to the row below its figures.
                let label = [&**start, &**end].join(" ");
                (above.phrase, above.label) = (Phrase::read(&label), Some(label.into()));
                (line.kind, line.label) = (LineKind::Wrapped, None);
                continue;
            }
            let open = above.kind == LineKind::Section && line.kind != LineKind::Header && !start.ends_with(':');
            if open && continues(above, line) && !line.cells[0].after_gap && wrapped < MAX_WRAPPED_ROWS {
                let label = [&**start, &**end].join(" ");
                let mut phrase = Phrase::read(&label);
                if above.phrase.first.any(BALANCE) && above.phrase.when.has_day() && !start.ends_with(',') {
                    phrase.when = above.phrase.when;
                }
                (line.phrase, line.indent) = (phrase, above.indent);
                (line.label, above.kind) = (Some(label.into()), LineKind::Wrapped);
                wrapped += 1;
            } else {
                wrapped = 0;
            }
        }
    }

    fn stack_headers(&mut self, heads: &mut HeadReader) {
        let mut at = 0;
        while at < self.lines.len() || self.bands.is_empty() {
            let count = self.lines[at..].iter().take_while(|line| line.kind == LineKind::Header).count();
            if count > 0 || self.bands.is_empty() {
                let band = Band::read(self, at..at + count, heads);
                self.bands.push(band);
            }
            let end = self.lines.len().min(at + count.max(1));
            self.lines[at..end].iter_mut().for_each(|line| line.band = self.bands.len() - 1);
            at = end;
        }
    }
}

/// Whether the first column holds labels: at most half of it, below the headers, is figures.
fn has_labels(grid: &Grid) -> bool {
    let (mut firsts, mut figures) = (0, 0);
    for cell in grid.rows().skip(grid.header_rows as usize).map(|row| &row[0]).filter(|cell| cell.columns.start == 0) {
        firsts += 1;
        figures += u32::from(cell.figure.is_some_and(|figure| !figure.is_bare() && !figure.dash));
    }
    2 * figures <= firsts
}

/// Whether the label of `line` is the rest of the label above it.
fn continues(above: &Line, line: &Line) -> bool {
    let (start, end) = (above.label.as_deref().unwrap_or_default(), line.label.as_deref().unwrap_or_default());
    let breaks_off =
        above.phrase.last.any(JOINER) || start.ends_with([',', ';', '&']) || end.starts_with(char::is_lowercase);
    let lacks_figures = above.phrase.first.any(BALANCE) && !above.phrase.when.stamps().is_empty();
    breaks_off || (lacks_figures && line.kind == LineKind::Data && !line.phrase.has(BALANCE))
}

pub fn clipped(text: &str) -> &str {
    text[..text.floor_char_boundary(MAX_LABEL_BYTES)].trim_end()
}
