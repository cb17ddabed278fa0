//! Writes a diff as Markdown, or for a terminal.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use edgarmill_extract::markdown::headings;

use super::Diff;
use super::lines::{LineChange, StatementChange};
use super::pairs::Change;
use super::sections::SectionChange;
use super::words::Piece;
use crate::reader::answer::Answer;
use crate::reader::markdown::{self, escape};
use crate::reader::scale::Scales;
use crate::reader::statement::{kind_title, period_name};
use crate::rows::printable;

/// Unchanged words shown on each side of a change.
const CONTEXT_WORDS: usize = 10;

#[derive(Clone, Copy, PartialEq)]
enum Ink {
    Markdown,
    Colour,
    Plain,
}

impl Answer for Diff {
    fn markdown(&self) -> String {
        self.write(Ink::Markdown)
    }
}

impl Diff {
    /// For a terminal: in red and green, or else with `[-removed-]` and `{+added+}`.
    pub fn text(&self, colour: bool) -> String {
        self.write(if colour { Ink::Colour } else { Ink::Plain })
    }

    fn write(&self, ink: Ink) -> String {
        let mut out = String::new();
        let count = |change| self.sections.iter().filter(|section| section.change == change).count();
        let (added, removed, changed) = (count(Change::Added), count(Change::Removed), count(Change::Changed));
        _ = writeln!(out, "- Old: {}\n- New: {}", ink.text(&self.old.to_string()), ink.text(&self.new.to_string()));
        _ = writeln!(out, "- Sections: {added} added, {removed} removed, {changed} reworded\n");
        self.statements.iter().for_each(|statement| write_statement(&mut out, statement, ink));
        for group in self.sections.chunk_by(|a, b| place(a) == place(b)) {
            if !place(&group[0]).is_empty() {
                ink.heading(&mut out, &place(&group[0]));
            }
            group.iter().for_each(|section| write_section(&mut out, section, ink));
        }
        out
    }
}

/// The Part and Item that a section lies in, or else its topmost title.
fn place(section: &SectionChange) -> String {
    let levels = if section.item.is_some() { 2 } else { 1 };
    section.path[..section.path.len().min(levels)].join(" › ")
}

fn write_statement(out: &mut String, statement: &StatementChange, ink: Ink) {
    let values = statement.lines.iter().flat_map(|line| {
        let restated = line.restated.iter().flat_map(|restated| [restated.old, restated.new]);
        [line.old, line.new].into_iter().flatten().chain(restated).map(|value| (line.unit.as_deref(), value))
    });
    let scales = Scales::new(values);
    let show = |line: &LineChange, value: Option<f64>| {
        value.map(|value| scales.figure(line.unit.as_deref(), value)).unwrap_or_default()
    };
    ink.heading(out, kind_title(statement.kind));
    let caveat = if statement.is_comparable { "" } else { ". The periods differ in length." };
    _ = writeln!(out, "{}{caveat}\n", ink.text(&scales.note()));

    let columns = [statement.old_column.clone(), statement.new_column.clone()];
    let header = headings(&columns).into_iter().chain(["Change", "%"]);
    let mut rows = vec![header.map(|text| ink.text(text)).collect()];
    for line in &statement.lines {
        let values = line.old.zip(line.new).filter(|_| statement.is_comparable);
        let difference = values.map(|(old, new)| new - old);
        let percent = match (line.change, values) {
            (Change::Added, _) => "added".into(),
            (Change::Removed, _) => "removed".into(),
            (_, Some((old, new))) if old * new > 0.0 && old != new => format!("{:+.1}%", (new / old - 1.0) * 100.0),
            _ => String::new(),
        };
        let [old, new, difference] = [line.old, line.new, difference].map(|value| show(line, value));
        rows.push(vec![ink.text(&line.label), old, new, difference, percent]);
    }
    markdown::table(out, &rows, 1);

    let mut rows = vec![["Restated", "Period", "Was", "Now"].map(String::from).to_vec()];
    for (line, restated) in statement.lines.iter().flat_map(|line| line.restated.iter().map(move |one| (line, one))) {
        let period = period_name(restated.period_start, restated.period_end);
        rows.push(vec![ink.text(&line.label), period, show(line, Some(restated.old)), show(line, Some(restated.new))]);
    }
    if rows.len() > 1 {
        markdown::table(out, &rows, 2);
    }
}

fn write_section(out: &mut String, section: &SectionChange, ink: Ink) {
    let (verb, id) = match section.change {
        Change::Added => ("Added", &section.new_node_id),
        Change::Removed => ("Removed", &section.old_node_id),
        Change::Changed | Change::Same => ("Reworded", &section.new_node_id),
    };
    let lead = format!("{verb} {}:", id.as_deref().unwrap_or_default());
    let lead = match ink {
        Ink::Markdown => format!("### {lead}"),
        Ink::Colour => paint(Style::new().bold(), &lead),
        Ink::Plain => lead,
    };
    let title: Vec<String> = section.title.iter().map(|piece| ink.piece(piece.change, &piece.text)).collect();
    _ = writeln!(out, "{lead} {}\n", title.join(" "));
    for pieces in &section.paragraphs {
        let shown = pieces
            .iter()
            .enumerate()
            .map(|(at, piece)| ink.piece(piece.change, &shortened(piece, at > 0, at + 1 < pieces.len())));
        let indent = if ink == Ink::Markdown { "" } else { "  " };
        _ = writeln!(out, "{indent}{}\n", shown.collect::<Vec<_>>().join(" "));
    }
}

/// Cuts unchanged words down to those next to a change.
fn shortened(piece: &Piece, follows_change: bool, precedes_change: bool) -> String {
    let words: Vec<&str> = piece.text.split(' ').collect();
    let [head, tail] =
        [follows_change, precedes_change].map(|next_to_change| usize::from(next_to_change) * CONTEXT_WORDS);
    if piece.change != Change::Same || words.len() <= head + tail + CONTEXT_WORDS / 2 {
        return piece.text.clone();
    }
    [&words[..head], &["…"], &words[words.len() - tail..]].concat().join(" ")
}

impl Ink {
    fn text(self, text: &str) -> String {
        let text = printable(text);
        if self == Ink::Markdown { escape(&text) } else { text.into_owned() }
    }

    fn heading(self, out: &mut String, title: &str) {
        match self {
            Ink::Markdown => markdown::heading(out, 2, title),
            Ink::Colour => _ = writeln!(out, "{}\n", paint(AnsiColor::Cyan.on_default().bold(), &self.text(title))),
            Ink::Plain => _ = writeln!(out, "== {} ==\n", self.text(title)),
        }
    }

    fn piece(self, change: Change, text: &str) -> String {
        let text = self.text(text);
        match (self, change) {
            (_, Change::Same | Change::Changed) => text,
            _ if text.is_empty() => text,
            (Ink::Markdown, Change::Added) => format!("**{text}**"),
            (Ink::Markdown, Change::Removed) => format!("~~{text}~~"),
            (Ink::Colour, Change::Added) => paint(AnsiColor::Green.on_default(), &text),
            (Ink::Colour, Change::Removed) => paint(AnsiColor::Red.on_default().strikethrough(), &text),
            (Ink::Plain, Change::Added) => format!("{{+{text}+}}"),
            (Ink::Plain, Change::Removed) => format!("[-{text}-]"),
        }
    }
}

fn paint(style: Style, text: &str) -> String {
    format!("{style}{text}{style:#}")
}
