//! Finds the leaves in a passage's Markdown, so that each can be named and cited.
//!
//! An Item's row holds its text and the text that it points to, but not which nodes those came from.

use itertools::Itertools;

use super::citation::Citation;
use super::view::FilingView;
use crate::rows::Section;
use crate::span::Span;

/// A shorter leaf, such as "None.", that stands in several places counts only where it is expected next.
const DISTINCT_BYTES: usize = 80;

/// A leaf with the headings before it, or else some text that is no whole leaf.
pub struct Block<'a, 't> {
    pub leaf: Option<&'a Section>,
    pub text: &'t str,
}

impl FilingView {
    /// Cuts all of a passage's text into blocks. It is expected to start at this byte of this document.
    pub(super) fn blocks<'t>(&self, text: &'t str, document: u32, byte: u32) -> Vec<Block<'_, 't>> {
        let leaves = self.filing.sections.iter().filter_map(|node| Some((node, node.text.as_deref()?.trim_end())));
        let leaves = leaves.filter(|(_, text)| !text.is_empty()).collect_vec();
        let by_opening = (0..leaves.len()).into_group_map_by(|at| first_paragraph(leaves[*at].1));
        let mut next =
            leaves.iter().position(|(leaf, _)| leaf.document == document && leaf.span.start >= byte).unwrap_or(0);
        let (mut blocks, mut start, mut at) = (Vec::new(), 0, 0);
        while at < text.len() {
            let (rest, opening) = (&text[at..], first_paragraph(&text[at..]));
            let alike = by_opening.get(opening).map_or(&[][..], Vec::as_slice);
            let (earlier, later) = alike.split_at(alike.partition_point(|leaf| *leaf < next));
            let found = later.iter().chain(earlier).copied().find(|&leaf| {
                (leaf == next || alike.len() == 1 || leaves[leaf].1.len() >= DISTINCT_BYTES)
                    && rest.starts_with(leaves[leaf].1)
            });
            let length = found.map_or(opening.len(), |leaf| leaves[leaf].1.len());
            at = text.len() - rest[length..].trim_start_matches('\n').len();
            if found.is_some() || !opening.starts_with('#') || at == text.len() {
                blocks.push(Block { leaf: found.map(|leaf| leaves[leaf].0), text: &text[start..at] });
                (start, next) = (at, found.map_or(next, |leaf| leaf + 1));
            }
        }
        blocks
    }

    /// One citation for several spans, as far as they go in the first one's document.
    pub(super) fn cite_together(&self, mut places: impl Iterator<Item = (u32, Span)>) -> Option<Citation> {
        let (document, first) = places.next()?;
        let later = places.filter(|(other, span)| *other == document && span.start >= first.start);
        Some(self.cite(document, later.fold(first, |all, (_, span)| all.to(span))))
    }
}

fn first_paragraph(text: &str) -> &str {
    text.split_once("\n\n").map_or(text, |(first, _)| first).trim_end_matches('\n')
}

#[cfg(test)]
mod tests {
    use crate::reader::{FilingView, Needs};

    #[test]
    fn the_blocks_of_any_node_are_its_leaves_and_lose_nothing() {
        let view = FilingView::from_path("fixtures/sample/0009900001-25-000007.txt", Needs::Text).unwrap();
        for node in &view.filing.sections {
            let address = view.address(node.document, &node.node_id);
            let passage = view.read(&address).unwrap();
            let blocks = view.blocks(&passage.text, node.document, node.span.start);
            assert_eq!(blocks.iter().map(|block| block.text).collect::<String>(), passage.text);
            let leaves = view.subtree(&address).unwrap().iter().filter(|node| node.text.is_some());
            assert!(
                blocks.iter().filter_map(|block| block.leaf).map(|leaf| leaf.span).eq(leaves.map(|leaf| leaf.span))
            );
        }
    }
}
