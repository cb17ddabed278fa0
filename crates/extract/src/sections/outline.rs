//! The steps from one document's blocks to its tree, in order.

use std::cell::OnceCell;
use std::ops::Range;

use super::chapters::Chapters;
use super::headings;
use super::items::candidates::{self, Report};
use super::items::choice::{self, Heading};
use super::items::contents;
use super::items::cross_reference::{self, Mapped};
use super::items::index;
use super::levels;
use super::passages::{Passages, Role};
use super::topics::Genre;
use super::tree::markdown::Markdown;
use super::tree::{self, Tree};
use crate::context::outline::Outline as GridOutline;
use crate::document::pages::Pages;
use crate::rows::Section;

/// A table of contents further in than this many pages belongs to the statements, not to the report.
const FRONT_PAGES: u32 = 5;

pub struct Outline<'a> {
    pub report: Option<Report>,
    pub genre: Genre,
    pub passages: Passages<'a>,
    pub headings: Vec<Heading>,
    /// The Items of a report that has an index in place of headings.
    pub mapped: Vec<Mapped>,
    /// The passages that head notes to the statements, in order.
    pub notes: Vec<usize>,
    pub tree: Tree,
    /// Only the Markdown needs them, so they are empty in a run that wants no text.
    grids: &'a [GridOutline<'a>],
    markdown: OnceCell<Markdown>,
    chapters: OnceCell<Chapters>,
}

impl<'a> Outline<'a> {
    pub fn of(pages: &'a Pages<'a>, report: Option<Report>, genre: Genre, grids: &'a [GridOutline<'a>]) -> Self {
        let mut passages = Passages::of(pages);
        let (mut headings, mut index) = (Vec::new(), None);
        if let Some(report) = &report {
            let mut candidates = candidates::find(&passages, report);
            contents::take_lists(&mut passages, &mut candidates, report);
            headings = choice::choose(&mut passages, &candidates, report);
            index = index::find(&mut passages, report, headings.len());
            passages.drop_unchosen_headers();
        }
        contents::mark_titled(&mut passages);
        let first_item = headings.first().map(|heading| heading.passage).filter(|_| index.is_none());
        let front_end = if report.is_some() { end_of_front(&passages, first_item) } else { 0 };
        let untitled = if first_item.is_none() { contents::untitled(&passages) } else { Vec::new() };
        headings::mark(&mut passages, front_end);
        let titles = levels::read(&mut passages, &untitled, genre, first_item.is_some());
        let mapped = index.map_or_else(Vec::new, |entries| cross_reference::map(&passages, &entries));
        passages.rejoin();
        let mut tree = tree::build(&passages, &headings, &titles, first_item.unwrap_or(0), pages.document.sequence);
        tree::name_nodes(&mapped, &mut tree);
        let notes = titles.iter().filter(|title| title.is_note()).map(|title| title.at).collect();
        let (markdown, chapters) = Default::default();
        Self { report, genre, passages, headings, mapped, notes, tree, grids, markdown, chapters }
    }

    pub fn markdown(&self) -> &Markdown {
        self.markdown.get_or_init(|| Markdown::of(&self.passages, &self.tree, self.grids))
    }

    pub fn chapters(&self) -> &Chapters {
        self.chapters.get_or_init(|| Chapters::of(&self.passages))
    }

    /// Several stretches as one text; `None` if they hold nothing.
    pub fn text_of(&self, stretches: &[Range<usize>]) -> Option<String> {
        let slices: Vec<_> = stretches.iter().map(|it| self.markdown().slice(it)).filter(|it| !it.is_empty()).collect();
        (!slices.is_empty()).then(|| slices.join("\n\n"))
    }

    pub fn into_sections(mut self, with_text: bool) -> Vec<Section> {
        if with_text {
            let markdown = self.markdown.take().unwrap_or_else(|| Markdown::of(&self.passages, &self.tree, self.grids));
            let leaves =
                self.tree.sections.iter_mut().zip(&self.tree.passages).filter(|(node, _)| node.title.is_none());
            leaves.for_each(|(leaf, passages)| leaf.text = Some(markdown.slice(passages).into()));
        }
        self.tree.sections
    }
}

/// Where a report's cover page and contents end. They are full of emphasis that heads nothing.
fn end_of_front(passages: &Passages, first_item: Option<usize>) -> usize {
    let front = &passages[..first_item.unwrap_or(passages.len())];
    let front = &front[..front.partition_point(|it| it.page < FRONT_PAGES)];
    let ends_front = |role| matches!(role, Role::Contents | Role::ContentsTitle | Role::Part(_));
    let second_page = passages.pages.list.get(1).map(|page| page.passages.start);
    let end = front.iter().position(|it| ends_front(it.role)).or(first_item.map(|_| front.len()));
    end.or(second_page).unwrap_or(0)
}
