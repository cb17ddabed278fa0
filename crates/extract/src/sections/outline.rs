//! The steps from one document's blocks to its tree, in order.

use std::cell::OnceCell;
use std::ops::Range;

use super::candidates::{self, Report};
use super::index::{self, Mapped};
use super::items::{self, Heading};
use super::landmarks::Divisions;
use super::markdown::Markdown;
use super::tree::{self, Tree};
use super::units::{Role, Units};
use super::{contents, furniture, headings};
use crate::document::Parsed;
use crate::rows::Section;

/// A report's index stands in for its headings when it lists this many times as many Items.
const INDEX_ADVANTAGE: usize = 3;
/// A table of contents further in than this is not part of the front matter.
const FRONT_PAGES: u32 = 5;

pub struct Outline<'a> {
    pub document: &'a Parsed<'a>,
    pub report: Option<Report>,
    pub units: Units<'a>,
    pub headings: Vec<Heading>,
    /// The Items of a report that has an index in place of headings.
    pub mapped: Vec<Mapped>,
    pub tree: Tree,
    markdown: OnceCell<Markdown>,
    divisions: OnceCell<Divisions>,
}

impl<'a> Outline<'a> {
    pub fn of(document: &'a Parsed<'a>, report: Option<Report>) -> Self {
        let mut units = Units::of(document, report.is_some());
        furniture::mark(&mut units);
        let (mut headings, mut index) = (Vec::new(), None);
        if let Some(report) = &report {
            let mut candidates = candidates::find(&units, report);
            let lists = contents::take_lists(&mut units, &mut candidates, report);
            headings = items::choose(&mut units, &candidates, report);
            index = lists.into_iter().max_by_key(Vec::len).filter(|list| list.len() > INDEX_ADVANTAGE * headings.len());
            furniture::drop_unchosen_headers(&mut units);
        }
        contents::mark_titled(&mut units);
        let first_item = headings.first().map(|heading| heading.unit).filter(|_| index.is_none());
        let front_end = if report.is_some() { end_of_front(&units, first_item) } else { 0 };
        headings::mark(&mut units, front_end);
        let mapped = index.map_or_else(Vec::new, |entries| index::map(&units, &entries));
        units.mend();
        let mut tree = tree::build(&units, &headings, first_item.unwrap_or(0), document.sequence);
        index::name_nodes(&mapped, &mut tree);
        Self { document, report, units, headings, mapped, tree, markdown: OnceCell::new(), divisions: OnceCell::new() }
    }

    pub fn markdown(&self) -> &Markdown {
        self.markdown.get_or_init(|| Markdown::of(&self.units, &self.tree))
    }

    pub fn divisions(&self) -> &Divisions {
        self.divisions.get_or_init(|| Divisions::of(&self.units))
    }

    pub fn text_of(&self, stretches: &[Range<usize>]) -> Option<String> {
        self.markdown().joined(stretches)
    }

    pub fn into_sections(mut self, with_text: bool) -> Vec<Section> {
        if with_text {
            let markdown = self.markdown.take().unwrap_or_else(|| Markdown::of(&self.units, &self.tree));
            let leaves = self.tree.sections.iter_mut().zip(&self.tree.units).filter(|(node, _)| node.title.is_none());
            leaves.for_each(|(leaf, units)| leaf.text = Some(markdown.slice(units).into()));
        }
        self.tree.sections
    }
}

/// Where a report's cover page and contents end. They are full of emphasis that heads nothing.
fn end_of_front(units: &Units, first_item: Option<usize>) -> usize {
    let front = &units.list[..first_item.unwrap_or(units.list.len())];
    let front = &front[..front.partition_point(|unit| unit.page < FRONT_PAGES)];
    let ends_front = |role| matches!(role, Role::Contents | Role::ContentsTitle | Role::Part(_));
    let first_page = units.pages.first().map(|page| page.units.end).filter(|_| units.pages.len() > 1);
    front.iter().position(|unit| ends_front(unit.role)).or(first_item.map(|_| front.len())).or(first_page).unwrap_or(0)
}
