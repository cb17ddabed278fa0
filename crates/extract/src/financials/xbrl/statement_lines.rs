//! The consolidated figures on the face of one statement, and the choice among lines that could be a metric.

use std::sync::LazyLock;

use smallvec::SmallVec;

use super::vocabulary::{Choice, MEANINGS, Meaning, NON_CASH};
use crate::english::{Lexicon, phrases};
use crate::rows::{Cell, Confidence, Fact, Financial, FinancialMethod, Method, Metric, Origin, RowType, TableKind};
use crate::statements::{currency, main_currency};
use crate::tables::TableView;
use crate::xbrl::Facts;
use crate::xbrl::xml::local;

/// Every choice's labels. Each phrase means the list that it stands in.
static LABELS: LazyLock<Lexicon<&str>> = LazyLock::new(|| {
    Lexicon::new(MEANINGS.iter().flat_map(|meaning| meaning.choices).map(|choice| (choice.labels, choice.labels)))
});

pub struct StatementLines<'a> {
    pub kind: TableKind,
    lines: Vec<TaggedLine<'a>>,
}

/// One concept's figures in one row.
struct TaggedLine<'a> {
    name: &'a str,
    /// The lists of labels that its own is in.
    labels: SmallVec<[&'static str; 2]>,
    is_total: bool,
    figures: SmallVec<[(&'a Fact, Option<&'a Cell>); 4]>,
}

impl<'a> StatementLines<'a> {
    /// `None` when it has no tagged figures.
    pub fn of_statement(kind: TableKind, view: TableView<'a>, facts: &'a Facts) -> Option<Self> {
        let tagged = view.cells.iter().filter(|cell| cell.fact_id.is_some() && cell.col_index > 0);
        let figures = tagged.flat_map(|cell| facts_in(cell, view, facts).map(move |fact| (fact, Some(cell))));
        Some(Self::new(kind, figures.collect())).filter(|statement| !statement.lines.is_empty())
    }

    /// Facts that no statement shows. With no labels and no totals, only a concept with no rival is read.
    pub fn of_facts(facts: &'a [Fact]) -> Self {
        let tagged = facts.iter().filter(|fact| fact.origin != Origin::Ex27);
        Self::new(TableKind::Other, tagged.map(|fact| (fact, None)).collect())
    }

    fn new(kind: TableKind, mut figures: Vec<(&'a Fact, Option<&'a Cell>)>) -> Self {
        figures.retain(|(fact, _)| fact.dimensions.is_empty() && fact.value.is_some());
        let main = main_currency(figures.iter().map(|(fact, _)| *fact));
        figures.retain(|(fact, _)| main.is_some() && currency(fact) == main);
        let place = |(fact, cell): &(&'a Fact, Option<&'a Cell>)| (cell.map(|cell| cell.row_index), &fact.concept);
        figures.sort_by_key(place);
        Self { kind, lines: figures.chunk_by(|a, b| place(a) == place(b)).map(TaggedLine::new).collect() }
    }

    pub fn read(&self, meaning: &Meaning) -> Vec<Financial> {
        let choices = meaning.choices.iter().map(|choice| self.lines_for(choice, meaning.metric));
        let lines = choices.into_iter().find(|lines| !lines.is_empty()).unwrap_or_default();
        let mut figures: Vec<_> =
            lines.iter().flat_map(|&line| line.figures.iter().map(move |f| (line, f.0, f.1))).collect();
        figures.sort_by_key(|(_, fact, _)| (fact.period_end, fact.period_start));
        let by_period =
            figures.chunk_by(|a, b| (a.1.period_end, a.1.period_start) == (b.1.period_end, b.1.period_start));
        let chosen = by_period.filter_map(|rivals| {
            // Of lines that differ, the largest total takes in the others.
            let size = |fact: &Fact| fact.value.unwrap_or_default().abs();
            let total = rivals.iter().filter(|(line, ..)| line.is_total).max_by(|a, b| size(a.1).total_cmp(&size(b.1)));
            let agreed = || rivals.first().filter(|first| rivals.iter().all(|other| other.1.value == first.1.value));
            total.or_else(agreed)
        });
        chosen.filter_map(|&(_, fact, cell)| on_statement(meaning.metric, fact, cell)).collect()
    }

    fn lines_for(&self, choice: &Choice, metric: Metric) -> Vec<&TaggedLine<'a>> {
        let rules_out = |line: &TaggedLine| choice.unless.iter().any(|start| line.name.starts_with(start));
        let is_per_share = metric.is_per_share();
        let fits = |line: &&TaggedLine| {
            (choice.concepts.contains(&line.name) || line.labels.contains(&choice.labels))
                && !NON_CASH.contains(&line.name)
        };
        let mut lines: Vec<&TaggedLine> = self.lines.iter().filter(fits).collect();
        lines.retain(|line| line.figures[0].0.unit.as_deref().is_some_and(|unit| unit.contains('/')) == is_per_share);
        if lines.is_empty() || self.lines.iter().any(rules_out) { Vec::new() } else { lines }
    }
}

/// A cell's fact, and the others printed in it: one figure is often tagged as both basic and diluted earnings.
fn facts_in<'a>(cell: &Cell, view: TableView, facts: &'a Facts) -> impl Iterator<Item = &'a Fact> + use<'a> {
    let place = cell.document.zip(cell.span).filter(|_| view.table.method == Method::Html);
    let before = |place| facts.printed.partition_point(|tag| (tag.document, tag.offset) < place);
    let tags = place.map_or(0..0, |(document, span)| before((document, span.start))..before((document, span.end)));
    let own = cell.fact_id;
    let others = facts.printed[tags].iter().map(|tag| tag.fact_id).filter(move |&id| Some(id) != own);
    own.into_iter().chain(others).map(|id| &facts.facts[id as usize])
}

impl<'a> TaggedLine<'a> {
    fn new(figures: &[(&'a Fact, Option<&'a Cell>)]) -> Self {
        let (fact, cell) = figures[0];
        let printed = cell.and_then(|cell| cell.row_label.as_deref()).unwrap_or_default();
        // The mark of a footnote is no part of a label: "Total revenues (1)".
        let label = printed.trim_matches(|c: char| !c.is_alphabetic());
        let mut labels = SmallVec::new();
        LABELS.each(label, |found| labels.push(found.meaning));
        let is_total = cell.is_some_and(|cell| matches!(cell.row_type, RowType::Subtotal | RowType::Total))
            || phrases!("total").opening(label).is_some_and(|found| found.range.end < label.len());
        Self { name: local(&fact.concept), labels, is_total, figures: figures.into() }
    }
}

fn on_statement(metric: Metric, fact: &Fact, cell: Option<&Cell>) -> Option<Financial> {
    let reading = reading(metric, fact, cell.map_or(Confidence::Medium, |cell| cell.confidence))?;
    Some(Financial {
        label: cell.and_then(|cell| cell.row_label.clone()),
        table_id: cell.map(|c| c.table_id),
        ..reading
    })
}

/// The filed value, whatever sign the page shows it with.
pub fn reading(metric: Metric, fact: &Fact, confidence: Confidence) -> Option<Financial> {
    Some(Financial {
        metric,
        period_start: fact.period_start,
        period_end: fact.period_end?,
        value: fact.value?,
        unit: fact.unit.clone(),
        method: FinancialMethod::Xbrl,
        concept: Some(fact.concept.clone()),
        fact_id: Some(fact.fact_id),
        confidence: if fact.is_inconsistent { Confidence::Low } else { confidence },
        ..Financial::default()
    })
}
