//! How a stretch of text stands out from its document's body text.

use rustc_hash::FxHashMap;

use crate::document::content::{Block, Content};
use crate::document::style::{Run, Style};
use crate::span::Span;

/// Paragraphs at least this long, two lines or more, show what body text looks like.
const BODY_BYTES: usize = 200;
/// In tenths of a point. Sizes that differ by less, such as 10 and 10.5 points, look the same.
const LARGER_BY: u16 = 8;
/// Colours whose channels all differ by less look the same.
const COLOUR_STEP: u8 = 48;

/// The ways in which every word of some text differs from body text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Emphasis {
    pub bold: bool,
    pub italic: bool,
    pub underline: bool,
    pub coloured: bool,
    pub capitals: bool,
    pub larger: bool,
    pub smaller: bool,
    /// Its largest type.
    pub size: u16,
}

impl Emphasis {
    pub fn any(self) -> bool {
        self.bold || self.italic || self.underline || self.coloured || self.capitals || self.larger
    }

    fn shared_with(self, other: Self) -> Self {
        Self {
            bold: self.bold && other.bold,
            italic: self.italic && other.italic,
            underline: self.underline && other.underline,
            coloured: self.coloured && other.coloured,
            capitals: self.capitals && other.capitals,
            // Small capitals mix two sizes.
            larger: self.larger && other.larger,
            smaller: self.smaller && other.smaller,
            size: self.size.max(other.size),
        }
    }
}

/// A document's styles, seen against that of its body text.
#[derive(Clone, Copy)]
pub struct Styles<'a> {
    content: &'a Content,
    body: Style,
}

impl<'a> Styles<'a> {
    pub fn of(content: &'a Content) -> Self {
        let mut weights: FxHashMap<Style, (usize, u32)> = FxHashMap::default();
        for block in &content.blocks {
            let Block::Paragraph(paragraph) = block else { continue };
            let runs = content.runs_of(&paragraph.runs);
            let Some(last) = runs.iter().rfind(|run| !run.style.raised) else { continue };
            let weight = if paragraph.text.len() >= BODY_BYTES { paragraph.text.len() } else { 1 };
            // The first place where a style appears breaks ties, which keeps hash order out of the result.
            weights.entry(last.style).or_insert((0, paragraph.text.start)).0 += weight;
        }
        let body = weights.into_iter().max_by_key(|(_, weight)| *weight).map(|(style, _)| style);
        Self { content, body: body.unwrap_or_default() }
    }

    /// What all the words of `text` share. `runs` are those of its paragraph or cell.
    pub fn emphasis(&self, runs: &[Run], text: Span) -> Emphasis {
        self.worded(runs, text).map(|(_, emphasis)| emphasis).reduce(Emphasis::shared_with).unwrap_or_default()
    }

    /// Where the emphasis that `text` opens with gives way to body text.
    pub fn end_of_lead(&self, runs: &[Run], text: Span) -> Option<u32> {
        let mut worded = self.worded(runs, text);
        worded.next().filter(|(_, emphasis)| emphasis.any())?;
        worded.find(|(_, emphasis)| !emphasis.any()).map(|(start, _)| start)
    }

    /// The start and emphasis of each run that holds a word of `text`, footnote marks aside.
    fn worded(&self, runs: &[Run], text: Span) -> impl Iterator<Item = (u32, Emphasis)> {
        let runs = &runs[runs.partition_point(|run| run.text <= text.start).saturating_sub(1)..];
        let ends = runs.iter().skip(1).map(|run| run.text).chain([text.end]);
        runs.iter().zip(ends).take_while(move |(run, _)| run.text < text.end).filter_map(move |(run, end)| {
            let (start, end) = (run.text.max(text.start), end.min(text.end));
            let bytes = self.content.text.as_bytes().get(start as usize..end as usize)?;
            (!run.style.raised && bytes.iter().any(u8::is_ascii_alphabetic)).then(|| (start, self.compare(run.style)))
        })
    }

    pub fn compare(&self, style: Style) -> Emphasis {
        let body = self.body;
        let mut channels = style.color.to_le_bytes().into_iter().zip(body.color.to_le_bytes());
        Emphasis {
            bold: style.bold && !body.bold,
            italic: style.italic && !body.italic,
            underline: style.underline && !body.underline,
            coloured: channels.any(|(own, usual)| own.abs_diff(usual) >= COLOUR_STEP),
            capitals: style.capitals && !body.capitals,
            larger: body.size > 0 && style.size >= body.size.saturating_add(LARGER_BY),
            smaller: style.size > 0 && style.size.saturating_add(LARGER_BY) <= body.size,
            size: style.size,
        }
    }
}
