//! The entries of a table of contents: their titles, pages and links, and how they are nested.

use std::ops::Range;

use crate::document::grid::{Grid, GridCell};
use crate::document::pages::Source;
use crate::document::pages::numbers::{PageNumber, lone_number, trailing_page_number};
use crate::english::lines::{is_capitals, starts_lower};
use crate::english::phrases;
use crate::english::sentences::ends_open;
use crate::sections::passages::Passages;

/// In points. Entries whose indents differ by less stand side by side.
const LEAST_INDENT: i16 = 4;

pub struct Entry {
    pub title: String,
    pub page: Option<PageNumber>,
    /// The passage that it links to.
    pub target: Option<usize>,
    /// The entry that it is listed under.
    pub parent: Option<usize>,
    setting: Setting,
}

/// How an entry is set.
#[derive(Clone, Copy)]
struct Setting {
    column: u32,
    indent: i16,
    bold: bool,
    capitals: bool,
}

pub fn read(passages: &Passages, list: Range<usize>) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    for at in list.filter(|at| passages[*at].is_shown()) {
        match &passages[at].source {
            Source::Rows(grid, cells) => entries.extend(of_table(passages, grid, &grid.cells[cells.clone()])),
            Source::Text(paragraph, _) => {
                let text = &passages[at].text;
                let target = passages.pages.link_target(at, at).filter(|_| !text.contains('\n'));
                let setting =
                    Setting { column: 0, indent: paragraph.indent, bold: passages.emphasis(at).bold, capitals: false };
                entries.extend(text.lines().map(|line| Entry::of(line, None, target, setting)));
            }
        }
    }
    entries.retain(|entry| {
        entry.title.contains(char::is_alphabetic)
            && phrases!("page, pages, page no, page number").whole(&entry.title).is_none()
    });
    entries.dedup_by(|next, entry| entry.take_rest(next));
    nest(&mut entries);
    entries
}

/// A row can hold an entry of each of two lists that are printed side by side.
fn of_table(passages: &Passages, grid: &Grid, cells: &[GridCell]) -> impl Iterator<Item = Entry> {
    let mut entries = Vec::new();
    for row in cells.chunk_by(|a, b| a.row == b.row) {
        let is_page =
            |cell: &GridCell| cell.columns.start > row[0].columns.start && lone_number(grid.text_of(cell)).is_some();
        for (side, cells) in row.split_inclusive(is_page).enumerate() {
            let (first, last) = (&cells[0], &cells[cells.len() - 1]);
            let page = is_page(last).then(|| grid.text_of(last));
            let words = cells[..cells.len() - usize::from(page.is_some())].iter().map(|cell| grid.text_of(cell));
            let column = if side == 0 { first.columns.start } else { 0 };
            let bold = passages.pages.cell_emphasis(first).bold;
            let setting = Setting { column, indent: if side == 0 { first.indent } else { 0 }, bold, capitals: false };
            let target = passages.pages.link_target_in(first.span.to(last.span));
            entries.push((side, Entry::of(&words.collect::<Vec<_>>().join(" "), page, target, setting)));
        }
    }
    entries.sort_by_key(|(side, _)| *side);
    entries.into_iter().map(|(_, entry)| entry)
}

impl Entry {
    /// Without a `page` from a cell of its own, the line may end in one.
    fn of(line: &str, page: Option<&str>, target: Option<usize>, setting: Setting) -> Self {
        let (title, page) = match (page, trailing_page_number(line)) {
            (None, Some((page, title))) => (title, Some(page)),
            (page, _) => (line, page.and_then(lone_number)),
        };
        let setting = Setting { capitals: is_capitals(title), ..setting };
        Self { title: title.trim_end_matches(['.', ' ']).into(), page, target, parent: None, setting }
    }

    /// Takes in the next line if this one wraps into it.
    fn take_rest(&mut self, next: &Self) -> bool {
        let shares_link = self.target.is_some() && self.target == next.target;
        let wraps = self.page.is_none() && (ends_open(&self.title) || starts_lower(&next.title) || shares_link);
        if wraps {
            self.title.extend([" ", &next.title]);
            (self.page, self.target) = (next.page, self.target.or(next.target));
        }
        wraps
    }
}

/// An entry is under the last one that is indented less or, in line with it, stands out more.
fn nest(entries: &mut [Entry]) {
    // Emphasis marks chapters only if the list opens with it. A lone "ERISA" is no style.
    let paged = || entries.iter().filter(|entry| entry.page.is_some()).map(|entry| entry.setting);
    let marks = |has: fn(Setting) -> bool| {
        let opens = entries.first().is_some_and(|it| has(it.setting)) || paged().next().is_some_and(has);
        opens && entries.iter().filter(|it| has(it.setting)).nth(2).is_some()
    };
    let (by_bold, by_capitals) = (marks(|it| it.bold), marks(|it| it.capitals));
    let weight = |it: Setting| (it.bold && by_bold, it.capitals && by_capitals);
    let holds = |upper: Setting, lower: Setting| match lower.indent.saturating_sub(upper.indent) {
        _ if upper.column != lower.column => upper.column < lower.column,
        step if step.saturating_abs() >= LEAST_INDENT => step > 0,
        _ => weight(upper) > weight(lower),
    };
    for at in 1..entries.len() {
        let mut above = std::iter::successors(Some(at - 1), |above| entries[*above].parent);
        entries[at].parent = above.find(|above| holds(entries[*above].setting, entries[at].setting));
    }
}
