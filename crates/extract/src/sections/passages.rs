//! A document's pieces, each with the role that the steps of [`super::outline`] give it.

use std::ops::{Deref, DerefMut, Range};

use crate::document::pages::{EDGE_PIECES, Emphasis, Furniture, Pages, Piece, Source};
use crate::english::label::{self, Series};

pub const BYTES_PER_TOKEN: usize = 4;
/// A text leaf takes whole paragraphs up to about 1,000 tokens, a usual size for retrieval.
pub const LEAF_BYTES: usize = 1000 * BYTES_PER_TOKEN;
/// How much furniture can lie between two neighbours. The limit keeps the search for them linear.
const FARTHEST_NEIGHBOUR: usize = 64;

/// In step with [`Pages::pieces`].
pub struct Passages<'a> {
    list: Vec<Passage<'a>>,
    pub pages: &'a Pages<'a>,
}

pub struct Passage<'a> {
    piece: Piece<'a>,
    pub role: Role,
}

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
    /// An index into the document's Item headings.
    Item(usize),
    Signatures,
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
    /// "Risk Factors" ranks above the groups of risks that share its style.
    pub leads: bool,
}

impl<'a> Deref for Passage<'a> {
    type Target = Piece<'a>;

    fn deref(&self) -> &Piece<'a> {
        &self.piece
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
        let roles = pages.furniture.iter().map(|furniture| match furniture {
            None => Role::Body,
            Some(Furniture::FirstHeader) => Role::FirstHeader,
            Some(_) => Role::Furniture,
        });
        Self {
            list: pages.pieces.iter().cloned().zip(roles).map(|(piece, role)| Passage { piece, role }).collect(),
            pages,
        }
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
        self[passages].iter().filter(|passage| passage.is_shown()).map(|passage| passage.text.len()).sum()
    }

    /// Makes a later passage the rest of a heading's title.
    pub fn extend_title(&mut self, heading: usize, rest: usize) {
        self[heading].piece.text = format!("{} {}", self[heading].text, self[rest].text).into();
        self[heading].piece.span.end = self[rest].span.end;
        self[rest].role = Role::Merged;
    }

    /// Drops running headers that name a Part or an Item and were not chosen as its heading.
    pub fn drop_unchosen_headers(&mut self) {
        for page in &self.pages.list {
            let mut under_header = false;
            for passage in self.list[page.pieces.clone()].iter_mut().take(EDGE_PIECES) {
                let item = label::item(&passage.text);
                let names_place = item.is_some() || label::part(&passage.text).is_some();
                let is_bare_item = item.is_some_and(|item| item.rest.is_empty());
                if passage.role == Role::FirstHeader && names_place || passage.is_free() && under_header && is_bare_item
                {
                    passage.role = Role::Furniture;
                }
                under_header = passage.role == Role::Furniture;
            }
        }
    }

    /// Rejoins the pieces of each block that no heading parts, up to half of a leaf.
    pub fn rejoin(&mut self) {
        let mut head = 0;
        for at in 0..self.len() {
            if self.list[at].role == Role::FirstHeader {
                self.list[at].role = Role::Body;
            }
            let (before, [tail, ..]) = self.list.split_at_mut(at) else { continue };
            let same_role = |passage: &&mut Passage| {
                passage.role == tail.role && matches!(passage.role, Role::Body | Role::Contents)
            };
            let is_whole = |passage: &&mut Passage| passage.is_table() || passage.text.len() < LEAF_BYTES / 2;
            let Some(passage) = before.get_mut(head).filter(|_| tail.is_tail).filter(same_role).filter(is_whole) else {
                head = at;
                continue;
            };
            let piece = &mut passage.piece;
            match (&mut piece.source, &tail.source) {
                (Source::Text(_, text), Source::Text(_, rest)) => {
                    *text = text.to(*rest);
                    piece.text = self.pages.document.content.text_of(*text).into();
                }
                (Source::Rows(_, cells), Source::Rows(_, rest)) => {
                    cells.end = rest.end;
                    piece.text.to_mut().extend(["\n", &tail.text]);
                }
                _ => continue,
            }
            piece.span.end = tail.span.end;
            tail.role = Role::Merged;
        }
    }
}
