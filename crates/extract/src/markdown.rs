//! Writes text into Markdown so that it stays text, and never becomes markup.

use crate::scan::{any_of, below, position};

/// Markdown has no deeper heading.
const DEEPEST_HEADING: usize = 6;
/// No entity's name is longer, so a `;` further on closes none.
const LONGEST_ENTITY: usize = 40;
/// Markdown drops ordinary spaces at the start of a cell.
const INDENT: &str = "\u{a0}\u{a0}";
/// Deeper lines would push their figures off the screen.
const DEEPEST_INDENT: u32 = 8;

pub fn push_heading(out: &mut String, title: &str, depth: usize) {
    out.extend(std::iter::repeat_n('#', depth.min(DEEPEST_HEADING)));
    out.push(' ');
    push_inline(out, title);
    // Markdown drops the hashes that close a heading.
    if title.ends_with('#') {
        out.insert(out.len() - 1, '\\');
    }
}

/// The label of a table's row: indented by its depth, and bold if the row is a total.
pub fn push_label(out: &mut String, label: &str, depth: u32, is_total: bool) {
    let bold = if is_total { "**" } else { "" };
    out.extend(std::iter::repeat_n(INDENT, depth.min(DEEPEST_INDENT) as usize));
    out.push_str(bold);
    push_inline(out, label);
    out.push_str(bold);
}

/// The corner of a table, then its columns' headings. "Years ended", where all start with it, is said once.
pub fn headings(columns: &[String]) -> Vec<&str> {
    const ENDED: &str = "ended ";
    let opening =
        columns.first().and_then(|first| Some(&first[..first.to_ascii_lowercase().find(ENDED)? + ENDED.len()]));
    let shared = opening.filter(|opening| columns.iter().all(|column| column.starts_with(opening))).unwrap_or_default();
    [shared.trim_end()].into_iter().chain(columns.iter().map(|column| &column[shared.len()..])).collect()
}

/// Appends text on one line, with a backslash before each character that would be read as markup.
pub fn push_inline(out: &mut String, mut text: &str) {
    while let Some(at) = find_special(text.as_bytes()) {
        let (special, rest) = (text.as_bytes()[at], &text[at + 1..]);
        out.push_str(&text[..at]);
        let is_markup = match special {
            b'&' => {
                rest.bytes().take(LONGEST_ENTITY).find(|byte| !byte.is_ascii_alphanumeric() && *byte != b'#')
                    == Some(b';')
            }
            b'<' => !rest.starts_with(' '),
            b']' => rest.starts_with(['(', ':']),
            _ => special >= b' ',
        };
        out.push_str(if is_markup { "\\" } else { "" });
        out.push(char::from(special.max(b' ')));
        text = rest;
    }
    out.push_str(text);
}

fn find_special(bytes: &[u8]) -> Option<usize> {
    position(bytes, |lanes| below(lanes, b' ') | any_of(lanes, br"&*<\]_`|~"))
}
