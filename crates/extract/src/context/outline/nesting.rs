//! How a table's rows nest under its sections.

use super::line::{Line, LineKind};
use crate::english::phrase::cues::TOTAL;

/// Indents that differ by no more than this, in points, are the same.
const INDENT_SLACK: i16 = 2;
/// Statements nest four or five deep. The limit keeps the walk up from a row short in any table.
const MAX_DEPTH: usize = 12;

/// A section that has not ended yet.
struct Open {
    line: usize,
    indent: i16,
    /// Whether another section follows it at once.
    outer: bool,
    indents_rows: bool,
}

/// Gives each line its section and depth. Where indents say nothing, a section lasts until the next one, or
/// until a total.
pub fn nest(lines: &mut [Line]) {
    let mut open: Vec<Open> = Vec::new();
    // The indent of the first row of the current section.
    let mut margin = None;
    for at in 0..lines.len() {
        let mut following = lines[at + 1..].iter().filter(|line| line.kind != LineKind::Wrapped);
        let outer = following.next().is_some_and(|next| next.kind == LineKind::Section);
        let line = &mut lines[at];
        let is_total = line.phrase.first.any(TOTAL);
        let closes = |section: &Open| {
            let (level, fresh) = (line.indent <= section.indent.saturating_add(INDENT_SLACK), section.line + 1 == at);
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
        if line.kind == LineKind::Data && line.label.is_some() && !is_total {
            let margin = margin.insert(margin.map_or(indent, |margin: i16| margin.min(indent)));
            line.depth += u32::from(indent > margin.saturating_add(INDENT_SLACK));
        } else if line.kind != LineKind::Wrapped {
            margin = None;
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
