//! Links tagged cells to their facts.

use crate::document::grid::GridCell;
use crate::english::figure::Figure;
use crate::rows::Fact;
use crate::span::Span;
use crate::xbrl::{Facts, Printed};

/// Inline numbers are scaled by at most trillions.
const MAX_POWER: i8 = 12;

/// The inline numbers of one document, or of part of it.
#[derive(Clone, Copy)]
pub struct Tags<'a> {
    printed: &'a [Printed],
    pub facts: &'a [Fact],
}

impl<'a> Tags<'a> {
    pub fn of(facts: &'a Facts, document: u32) -> Self {
        let start = facts.printed.partition_point(|printed| printed.document < document);
        let end = facts.printed.partition_point(|printed| printed.document <= document);
        Tags { printed: &facts.printed[start..end], facts: &facts.facts }
    }

    pub fn within(&self, span: Span) -> Self {
        let start = self.printed.partition_point(|printed| printed.offset < span.start);
        let end = self.printed.partition_point(|printed| printed.offset < span.end);
        Tags { printed: &self.printed[start..end], ..*self }
    }

    /// The power of ten that most scaled numbers have. Amounts per share are unscaled in any table, and have no say.
    pub fn scale(&self) -> Option<i8> {
        let mut counts = [0u32; MAX_POWER as usize + 1];
        for tag in self.printed.iter().filter(|tag| (1..=MAX_POWER.into()).contains(&tag.scale)) {
            counts[tag.scale as usize] += 1;
        }
        (1..=MAX_POWER).filter(|power| counts[*power as usize] > 0).max_by_key(|power| counts[*power as usize])
    }

    /// The power of ten that most numbers of some units have.
    pub fn scale_of(&self, is_unit: fn(&str) -> bool) -> Option<i8> {
        let mut counts = [0u32; MAX_POWER as usize + 1];
        let is_like = |tag: &&Printed| self.facts[tag.fact_id as usize].unit.as_deref().is_some_and(is_unit);
        let tags = self.printed.iter().filter(|tag| (0..=MAX_POWER.into()).contains(&tag.scale));
        tags.filter(|tag| tag.value != Some(0.0)).filter(is_like).for_each(|tag| counts[tag.scale as usize] += 1);
        (0..=MAX_POWER).filter(|power| counts[*power as usize] > 0).max_by_key(|power| counts[*power as usize])
    }

    /// The tag that a cell shows, with its fact. Cells must come in order. A label, or a range such as "2% to 4%",
    /// holds numbers without being one, and stays text.
    #[inline]
    pub fn link(&mut self, printed: &GridCell, is_label: bool) -> Option<(&'a Printed, &'a Fact)> {
        if self.printed.first()?.offset >= printed.span.end {
            return None;
        }
        let count = self.printed.iter().take_while(|tag| tag.offset < printed.span.end).count();
        let (passed, rest) = self.printed.split_at(count);
        self.printed = rest;
        let inside = &passed[passed.iter().position(|tag| tag.offset >= printed.span.start)?..];
        let is_one_number = printed.figure.is_some() || (inside.len() == 1 && !is_label);
        let tag = inside.first().filter(|_| is_one_number)?;
        Some((tag, &self.facts[tag.fact_id as usize]))
    }
}

/// A tagged cell's value. The page decides the sign: parentheses may stand around a positive fact, or be missing
/// from a negative one.
pub fn shown_value(tag: &Printed, printed: &GridCell, text: &str) -> Option<f64> {
    let negative = printed.figure.map_or_else(|| Figure::opens_negative(text), |figure| figure.negative);
    tag.value.map(|value| if negative && value != 0.0 { -value.abs() } else { value.abs() })
}
