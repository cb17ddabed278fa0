//! A document's passages, each with the role that the steps of [`super::outline`] give it.

use std::ops::{Deref, DerefMut, Range};

use crate::document::pages::{self, EDGE_PASSAGES, Emphasis, Furniture, Pages, Source};
use crate::english::label::{self, Series};

pub const BYTES_PER_TOKEN: usize = 4;
/// A text leaf takes whole paragraphs up to about 1,000 tokens, a usual size for retrieval.
pub const LEAF_BYTES: usize = 1000 * BYTES_PER_TOKEN;
/// How much furniture can lie between two neighbours. The limit keeps the search for them linear.
const FARTHEST_NEIGHBOUR: usize = 64;

/// In step with [`Pages::passages`].
pub struct Passages<'a> {
    list: Vec<Passage<'a>>,
    pub pages: &'a Pages<'a>,
}

pub type Passage<'a> = pages::Passage<'a, Role>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Body,
    Furniture,
    /// The first of a series of running headers, which may be the real heading.
    FirstHeader,
    /// Its text has moved into an earlier passage.
    Merged,
    Contents,
    ContentsTitle,
    Part(u8),
    Item,
    Signatures,
    /// The paragraph that opens signatures which have no heading.
    Signed,
    Heading(Level),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Level {
    pub prominence: Prominence,
    pub series: Option<Series>,
}

/// A heading nests under those that are more prominent. The earlier a field, the more it counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Prominence {
    /// False for a sentence, such as a risk factor.
    pub is_title: bool,
    /// In points.
    pub size: u16,
    /// Run-in headings in capitals head whole chapters of some reports, so they count as standing alone.
    pub stands_alone: bool,
    /// Capitals, weight and centring, less italics.
    pub weight: i8,
    pub underline: bool,
    pub coloured: bool,
}

impl Prominence {
    /// Roughly the same order as one number, which is never below zero.
    pub fn steps(self) -> f32 {
        /// What standing alone is worth, and the largest type that counts, in points.
        const ALONE: u16 = 10;
        const LARGEST: u16 = 24;
        f32::from(self.size.min(LARGEST) + ALONE * u16::from(self.stands_alone && self.is_title))
            + f32::from(self.weight.max(0))
    }
}

impl<'a> Deref for Passages<'a> {
    type Target = [Passage<'a>];

    fn deref(&self) -> &Self::Target {
        &self.list
    }
}

impl DerefMut for Passages<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.list
    }
}

impl Passage<'_> {
    pub fn is_shown(&self) -> bool {
        !matches!(self.role, Role::Furniture | Role::Merged)
    }

    /// Whether it is shown and has no other role yet.
    pub fn is_free(&self) -> bool {
        matches!(self.role, Role::Body | Role::FirstHeader)
    }
}

impl<'a> Passages<'a> {
    pub fn of(pages: &'a Pages<'a>) -> Self {
        let passage = |found: &pages::Passage<'a>| match found.role {
            None => found.with_role(Role::Body),
            Some(Furniture::FirstHeader) => found.with_role(Role::FirstHeader),
            Some(_) => found.with_role(Role::Furniture),
        };
        Self { list: pages.passages.iter().map(passage).collect(), pages }
    }

    pub fn emphasis(&self, at: usize) -> Emphasis {
        self.pages.emphasis(&self[at])
    }

    /// The next passage that is shown.
    pub fn after(&self, at: usize) -> Option<usize> {
        (at + 1..self.len()).take(FARTHEST_NEIGHBOUR).find(|next| self[*next].is_shown())
    }

    pub fn before(&self, at: usize) -> Option<usize> {
        (0..at).rev().take(FARTHEST_NEIGHBOUR).find(|previous| self[*previous].is_shown())
    }

    pub fn text_length(&self, passages: Range<usize>) -> usize {
        self[passages].iter().filter(|it| it.is_shown()).map(|it| it.text.len()).sum()
    }

    /// Makes a later passage the rest of a heading's title.
    pub fn extend_title(&mut self, heading: usize, rest: usize) {
        self[heading].text = format!("{} {}", self[heading].text, self[rest].text).into();
        self[heading].span.end = self[rest].span.end;
        self[rest].role = Role::Merged;
    }

    /// Drops running headers that name a Part or an Item and were not chosen as its heading.
    pub fn drop_unchosen_headers(&mut self) {
        for page in &self.pages.list {
            let mut under_header = false;
            for passage in self.list[page.passages.clone()].iter_mut().take(EDGE_PASSAGES) {
                let item = label::item(&passage.text);
                let is_unchosen =
                    passage.role == Role::FirstHeader && (item.is_some() || label::part(&passage.text).is_some());
                let is_bare_item = item.is_some_and(|item| item.rest.is_empty());
                if is_unchosen || passage.is_free() && under_header && is_bare_item {
                    passage.role = Role::Furniture;
                }
                under_header = passage.role == Role::Furniture;
            }
        }
    }

    /// Rejoins the parts of each block that no heading parts, up to half of a leaf.
    pub fn rejoin(&mut self) {
        let mut head = 0;
        for at in 0..self.len() {
            if self.list[at].role == Role::FirstHeader {
                self.list[at].role = Role::Body;
            }
            let (before, [tail, ..]) = self.list.split_at_mut(at) else { continue };
            let joins = |above: &&mut Passage| {
                let has_room = above.is_table() || above.text.len() < LEAF_BYTES / 2;
                tail.is_tail && has_room && above.role == tail.role && matches!(tail.role, Role::Body | Role::Contents)
            };
            let Some(passage) = before.get_mut(head).filter(joins) else {
                head = at;
                continue;
            };
            match (&mut passage.source, &tail.source) {
                (Source::Text(_, text), Source::Text(_, rest)) => {
                    *text = text.to(*rest);
                    passage.text = self.pages.document.content.text_of(*text).into();
                }
                (Source::Rows(_, cells), Source::Rows(_, rest)) => {
                    cells.end = rest.end;
                    passage.text.to_mut().extend(["\n", &tail.text]);
                }
                _ => continue,
            }
            passage.span.end = tail.span.end;
            tail.role = Role::Merged;
        }
    }
}
