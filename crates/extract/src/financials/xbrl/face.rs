//! The consolidated figures on the face of one statement, and the choice among lines that could be a metric.

use smallvec::SmallVec;

use super::vocabulary::{Choice, Meaning, NON_CASH};
use crate::rows::{Cell, Confidence, Fact, Financial, FinancialMethod, Method, Metric, Origin, RowType, TableKind};
use crate::statements::{currency, main_currency};
use crate::tables::Sheet;
use crate::xbrl::Facts;
use crate::xbrl::xml::local;

pub struct Face<'a> {
    pub kind: TableKind,
    lines: Vec<Line<'a>>,
}

/// One concept's figures in one row.
struct Line<'a> {
    name: &'a str,
    /// The words of its label, in lower case.
    label: String,
    is_total: bool,
    figures: SmallVec<[(&'a Fact, Option<&'a Cell>); 4]>,
}

impl<'a> Face<'a> {
    /// `None` when it has no tagged figures.
    pub fn of_statement(sheet: Sheet<'a>, facts: &'a Facts) -> Option<Self> {
        let tagged = sheet.cells.iter().filter(|cell| cell.fact_id.is_some() && cell.col_index > 0);
        let figures = tagged.flat_map(|cell| facts_in(cell, sheet, facts).map(move |fact| (fact, Some(cell))));
        Some(Self::new(sheet.table.kind, figures.collect())).filter(|face| !face.lines.is_empty())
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
        Self { kind, lines: figures.chunk_by(|a, b| place(a) == place(b)).map(Line::new).collect() }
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

    fn lines_for(&self, choice: &Choice, metric: Metric) -> Vec<&Line<'a>> {
        let rules_out = |line: &Line| choice.unless.iter().any(|start| line.name.starts_with(start));
        let is_per_share = metric.is_per_share();
        let fits = |line: &&Line| {
            (choice.concepts.contains(&line.name) || choice.labels.iter().any(|label| line.is_labelled(label)))
                && !NON_CASH.contains(&line.name)
        };
        let mut lines: Vec<&Line> = self.lines.iter().filter(fits).collect();
        lines.retain(|line| line.figures[0].0.unit.as_deref().is_some_and(|unit| unit.contains('/')) == is_per_share);
        if lines.is_empty() || self.lines.iter().any(rules_out) { Vec::new() } else { lines }
    }
}

/// A cell's fact, and the others printed in it: one figure is often tagged as both basic and diluted earnings.
fn facts_in<'a>(cell: &Cell, sheet: Sheet, facts: &'a Facts) -> impl Iterator<Item = &'a Fact> + use<'a> {
    let place = cell.document.zip(cell.span).filter(|_| sheet.table.method == Method::Html);
    let before = |place| facts.printed.partition_point(|tag| (tag.document, tag.offset) < place);
    let tags = place.map_or(0..0, |(document, span)| before((document, span.start))..before((document, span.end)));
    let own = cell.fact_id;
    let others = facts.printed[tags].iter().map(|tag| tag.fact_id).filter(move |&id| Some(id) != own);
    own.into_iter().chain(others).map(|id| &facts.facts[id as usize])
}

impl<'a> Line<'a> {
    fn new(figures: &[(&'a Fact, Option<&'a Cell>)]) -> Self {
        let (fact, cell) = figures[0];
        let printed = cell.and_then(|cell| cell.row_label.as_deref()).unwrap_or_default();
        let mut label = String::with_capacity(printed.len());
        for word in printed.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()) {
            if !label.is_empty() {
                label.push(' ');
            }
            label.push_str(word);
        }
        label.make_ascii_lowercase();
        let is_total = cell.is_some_and(|cell| matches!(cell.row_type, RowType::Subtotal | RowType::Total))
            || label.starts_with("total ");
        Self { name: local(&fact.concept), label, is_total, figures: figures.into() }
    }

    fn is_labelled(&self, pattern: &str) -> bool {
        let words = pattern.trim_matches('*');
        match (pattern.starts_with('*'), pattern.ends_with('*')) {
            (false, false) => self.label == words,
            (false, true) => self.label.starts_with(words),
            (true, false) => self.label.ends_with(words),
            (true, true) => self.label.contains(words),
        }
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
