//! Byte ranges, and the way back from repaired bytes to stored ones.

use std::ops::Range;

use serde::Serialize;

/// A range of bytes, end exclusive. A submission is at most 2 GiB, so offsets fit in 32 bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn len(self) -> usize {
        (self.end - self.start) as usize
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    pub fn contains(self, other: Span) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    /// The smallest span that holds both.
    pub fn to(self, other: Span) -> Span {
        Span { start: self.start.min(other.start), end: self.end.max(other.end) }
    }
}

/// Maps offsets in an edited copy of some bytes back to the original.
#[derive(Clone, Debug, Default)]
pub struct OffsetMap {
    /// Where each unbroken stretch starts, in the copy and in the original.
    stretches: Vec<(u32, u32)>,
}

impl OffsetMap {
    /// Records that from `copy` on, the copy follows the original from `original`. Calls come in order.
    pub fn mark(&mut self, copy: usize, original: usize) {
        self.stretches.push((copy as u32, original as u32));
    }

    /// Forgets the stretches that start after the copy, now cut to `length`, ends.
    pub fn truncate(&mut self, length: usize) {
        self.stretches.truncate(self.stretches.partition_point(|&(start, _)| start as usize <= length));
    }

    pub fn offset(&self, copy: u32) -> u32 {
        match self.stretches.partition_point(|&(start, _)| start <= copy).checked_sub(1) {
            Some(index) => self.stretches[index].1 + (copy - self.stretches[index].0),
            None => copy,
        }
    }

    /// The end follows the span's last byte, so that bytes removed after it stay outside.
    pub fn span(&self, copy: Span) -> Span {
        let start = self.offset(copy.start);
        Span { start, end: if copy.is_empty() { start } else { self.offset(copy.end - 1) + 1 } }
    }
}
