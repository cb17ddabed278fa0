//! A filing's figures by business segment, region and product, from its XBRL.

use std::cmp::Reverse;

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::markdown::{self, decimals, escape, write_count};
use super::sources::Sources;
use super::statement::period_name;
use super::view::FilingView;
use crate::figures::figure;
use crate::rows::{Fact, Section};
use crate::span::Span;

/// The axes of US GAAP and of IFRS.
const AXES: [(&str, &str); 6] = [
    ("StatementBusinessSegmentsAxis", "business"),
    ("SegmentsAxis", "business"),
    ("StatementGeographicalAxis", "region"),
    ("GeographicalAreasAxis", "region"),
    ("ProductOrServiceAxis", "product"),
    ("ProductsAndServicesAxis", "product"),
];
/// It only says that a figure is a segment's own, before eliminations.
const BEFORE_ELIMINATIONS: &str = "OperatingSegmentsMember";
const HEADER: [&str; 7] = ["Concept", "By", "Segment", "Period", "Unit", "Source", "Value"];

impl FilingView {
    /// The figures that are split along one axis alone, as Markdown: the latest period first, and revenue before others.
    pub(super) fn segments(&self, concept: Option<&str>, limit: usize) -> Result<String> {
        let wanted = concept.unwrap_or_default().to_lowercase();
        let figures =
            self.filing.facts.iter().filter_map(|fact| Some((fact, segment(fact)?, fact.period_end?, fact.value?)));
        let figures = figures
            .filter(|(fact, ..)| fact.concept.to_lowercase().contains(&wanted))
            .unique_by(|(fact, segment, end, value)| {
                (&fact.concept, *segment, fact.period_start, *end, value.to_bits())
            })
            .sorted_by_key(|(fact, (by, _), end, _)| {
                (Reverse(*end), !local(&fact.concept).starts_with("Revenue"), &fact.concept, *by, fact.period_start)
            })
            .collect_vec();
        ensure!(!figures.is_empty(), "{} tags no such figures by segment; search its topic `segments`", self.about);
        let (mut rows, mut sources) = (vec![HEADER.map(String::from).to_vec()], Sources::default());
        rows.extend(figures.iter().take(limit).map(|&(fact, (by, member), end, value)| {
            vec![
                escape(local(&fact.concept)),
                by.into(),
                escape(member.trim_end_matches("Member")),
                period_name(fact.period_start, end),
                escape(fact.unit.as_deref().unwrap_or_default()),
                sources.mark(self, self.leaf_around(fact)),
                figure(value, decimals(value)),
            ]
        }));
        let mut out = format!("{}\n\n", escape(&self.about.to_string()));
        write_count(&mut out, "figures", limit, figures.len());
        markdown::table(&mut out, &rows, HEADER.len() - 1);
        Ok(out + sources.list())
    }

    /// None for a fact in a classic instance.
    fn leaf_around(&self, fact: &Fact) -> Option<(u32, Span)> {
        let holds = |node: &&Section| {
            node.document == fact.document && (node.span.start..node.span.end).contains(&fact.span.start)
        };
        self.filing
            .sections
            .iter()
            .filter(|node| node.text.is_some())
            .find(holds)
            .map(|node| (node.document, node.span))
    }
}

/// What a fact is split by, and its member.
fn segment(fact: &Fact) -> Option<(&'static str, &str)> {
    let pairs = fact.dimensions.pairs().iter().filter(|(_, member)| local(member) != BEFORE_ELIMINATIONS);
    let (axis, member) = pairs.exactly_one().ok()?;
    AXES.iter().find(|(name, _)| *name == local(axis)).map(|(_, by)| (*by, local(member)))
}

fn local(name: &str) -> &str {
    name.split_once(':').map_or(name, |(_, local)| local)
}
