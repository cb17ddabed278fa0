//! Renders a document as Markdown, once; nodes and Items copy slices of it. A filing's text never becomes markup.

use std::ops::Range;

use super::markdown_table::push_table;
use super::{Tree, resumes};
use crate::context::outline::Outline;
use crate::document::pages::Source;
use crate::english::lines::{after_bullet, is_bullet};
use crate::markdown::{push_heading, push_inline};
use crate::scan::split_digits;
use crate::sections::passages::{Passage, Passages, Role};

pub struct Markdown {
    text: String,
    /// Where each passage starts, and where the last one ends.
    starts: Vec<usize>,
}

impl Markdown {
    /// `grids` are by `table_id`.
    pub fn of(passages: &Passages, tree: &Tree, grids: &[Outline]) -> Self {
        let length = passages.pages.document.content.text.len();
        let mut text = String::with_capacity(length + length / 4);
        let mut starts = Vec::with_capacity(passages.len() + 1);
        let (mut previous, mut node) = (None, 0);
        for (at, passage) in passages.iter().enumerate() {
            starts.push(text.len());
            if !passage.is_shown() {
                continue;
            }
            let goes_on = previous.is_some_and(|previous| resumes(passages, at, previous));
            text.push_str(if goes_on { " " } else { "\n\n" });
            previous = Some(at);
            while tree.passages.get(node + 1).is_some_and(|next| next.start <= at) {
                node += 1;
            }
            match (passage.role, &passage.source) {
                (Role::Part(_) | Role::Item | Role::Signatures | Role::ContentsTitle | Role::Heading(_), _) => {
                    push_heading(&mut text, &passage.text, tree.sections[node].path.len() + 1);
                }
                (_, Source::Rows(grid, cells)) => {
                    let rows = grid.cells[cells.start].row as usize..grid.cells[cells.end - 1].row as usize + 1;
                    push_table(&mut text, &grids[grid.id as usize], rows);
                }
                (_, Source::Text(..)) => push_paragraph(&mut text, passage),
            }
        }
        starts.push(text.len());
        Self { text, starts }
    }

    pub fn slice(&self, passages: &Range<usize>) -> &str {
        self.text[self.starts[passages.start]..self.starts[passages.end]].trim_ascii()
    }
}

fn push_paragraph(out: &mut String, passage: &Passage) {
    let Some(paragraph) = passage.paragraph() else { return };
    if is_bullet(&passage.text) {
        return out.push('-');
    }
    if paragraph.list_item && !passage.is_tail && after_bullet(&passage.text).is_none() {
        out.push_str("- ");
    }
    if paragraph.typed {
        return push_line(out, &passage.text);
    }
    for (index, line) in passage.text.split('\n').filter(|line| !line.is_empty()).enumerate() {
        out.push_str(if index > 0 { "  \n" } else { "" });
        push_line(out, line);
    }
}

/// Keeps a bullet or a list number as a list's marker, and escapes any other opening that would start a block.
fn push_line(out: &mut String, mut line: &str) {
    let is_list_number =
        |rest: &str| matches!(rest.as_bytes(), [b'.' | b')'] | [b'.' | b')', b' ' | b'\n' | b'\t', ..]);
    let (digits, rest) = split_digits(line);
    if let Some(rest) = after_bullet(line) {
        out.push_str("- ");
        line = rest;
    } else if (1..=2).contains(&digits.len()) && rest.starts_with(". ") {
        out.extend([digits, ". "]);
        line = &rest[2..];
    }
    let (digits, rest) = split_digits(line);
    out.push_str(digits);
    if digits.is_empty() && line.starts_with(['#', '>', '-', '+', '=', ':'])
        || !digits.is_empty() && is_list_number(rest)
    {
        out.push('\\');
    }
    push_inline(out, rest);
}
