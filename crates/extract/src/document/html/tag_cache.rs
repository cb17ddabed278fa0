//! Remembers start tags. A report repeats a few hundred, mostly in the same order, so most are recognised by one
//! comparison with the tag that came next last time, and are never parsed again.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::css::Declared;
use super::element::{Element, Name};
use crate::scan::find;

/// All is forgotten at this many tags, so that those in use stay in cache.
const MOST_TAGS: usize = 1 << 12;
/// Bounds the memory that the cache holds.
const LONGEST_TAG: usize = 1 << 10;
const HISTORIES: usize = 1 << 12;

/// What a start tag means, wherever it stands.
#[derive(Clone, Copy)]
pub struct StartTag {
    pub name: Name,
    pub element: Element,
    pub declared: Declared,
    pub self_closing: bool,
}

pub struct TagCache {
    tags: Vec<(Rc<[u8]>, StartTag)>,
    places: FxHashMap<Rc<[u8]>, u16>,
    /// A hash of the last three tags.
    history: usize,
    /// The place of the tag that followed each history.
    followers: Box<[u16; HISTORIES]>,
}

impl Default for TagCache {
    fn default() -> Self {
        Self { tags: Vec::new(), places: FxHashMap::default(), history: 0, followers: Box::new([0; HISTORIES]) }
    }
}

impl TagCache {
    /// The tag that `bytes` start with, and its length.
    #[inline(always)]
    pub fn recognise(&mut self, bytes: &[u8]) -> Option<(&StartTag, usize)> {
        let mut place = self.followers[self.history % HISTORIES];
        if !self.tags.get(usize::from(place)).is_some_and(|(written, _)| bytes.starts_with(written)) {
            place = self.look_up(bytes)?;
        }
        self.pass(place);
        let (written, tag) = &self.tags[usize::from(place)];
        Some((tag, written.len()))
    }

    #[inline(never)]
    fn look_up(&self, bytes: &[u8]) -> Option<u16> {
        self.places.get(&bytes[..=find(b'>', bytes)?]).copied()
    }

    pub fn remember(&mut self, written: &[u8], tag: StartTag) {
        if written.len() > LONGEST_TAG {
            return;
        }
        if self.tags.len() == MOST_TAGS {
            self.tags.clear();
            self.places.clear();
        }
        let (written, place) = (Rc::<[u8]>::from(written), self.tags.len() as u16);
        self.places.insert(written.clone(), place);
        self.tags.push((written, tag));
        self.pass(place);
    }

    #[inline(always)]
    fn pass(&mut self, place: u16) {
        self.followers[self.history % HISTORIES] = place;
        // Each shift of four bits moves older tags towards the end of the twelve that are used.
        self.history = self.history << 4 ^ (u32::from(place).wrapping_mul(0x9e37_79b1) >> 16) as usize;
    }
}
