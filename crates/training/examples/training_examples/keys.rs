//! What each printed figure really is: by its inline tag, or by a key that was written when the text was typeset.

use edgarmill_extract::document::Parsed;
use edgarmill_extract::model::{Place, Truth};
use edgarmill_extract::period::Period;
use edgarmill_extract::span::Span;
use edgarmill_extract::submission::BodyOffsets;
use edgarmill_extract::xbrl::Facts;
use rustc_hash::FxHashMap;

type Truths = FxHashMap<Place, Truth>;

pub fn from_tags(facts: &Facts, documents: &[Parsed]) -> Truths {
    let mut truths = Truths::default();
    for document in documents {
        let tags = facts.printed.iter().filter(|tag| tag.document == document.sequence).filter_map(|tag| {
            let fact = &facts.facts[tag.fact_id as usize];
            let period = Period { start: fact.period_start, end: fact.period_end? };
            Some((tag.offset, Truth { value: tag.value?.abs(), exponent: 0, unit: fact.unit.clone(), period }))
        });
        place(&tags.collect::<Vec<_>>(), document, |span| span, &mut truths);
    }
    truths
}

/// A key has a line for each figure: its offset in the submission, its value, its unit, its first day and its last.
pub fn from_file<'a>(
    key: &str,
    documents: impl Iterator<Item = (&'a Parsed<'a>, &'a BodyOffsets<'a>)>,
) -> Result<Truths, String> {
    let read = |line: &str| {
        let [offset, value, unit, start, end] = line.split('\t').collect::<Vec<_>>()[..] else { return None };
        let period = Period { start: start.parse().ok(), end: end.parse().ok()? };
        let value = value.parse::<f64>().ok()?.abs();
        Some((offset.parse().ok()?, Truth { value, exponent: 0, unit: Some(unit.into()), period }))
    };
    let figures = key.lines().map(|line| read(line).ok_or_else(|| format!("its key has a bad line: {line}")));
    let (mut figures, mut truths) = (figures.collect::<Result<Vec<_>, _>>()?, Truths::default());
    figures.sort_by_key(|(offset, _)| *offset);
    documents.for_each(|(document, offsets)| place(&figures, document, |span| offsets.span(span), &mut truths));
    Ok(truths)
}

/// Gives their truth to the cells that hold just one of `figures`. A zero is left out, as it says nothing of scale.
fn place(figures: &[(u32, Truth)], document: &Parsed, locate: impl Fn(Span) -> Span, truths: &mut Truths) {
    let before = |offset: u32| figures.partition_point(|(at, _)| *at < offset);
    for grid in document.content.grids() {
        for (cell, at) in grid.rows().flat_map(|row| row.iter().zip(0..)) {
            let Some(printed) = cell.figure.filter(|figure| figure.digits != 0) else { continue };
            let span = locate(cell.span);
            if let [(_, truth)] = &figures[before(span.start)..before(span.end)] {
                let exponent = (truth.value / printed.value().abs()).log10().round() as i8;
                truths.insert(Place { table: grid.id, row: cell.row, cell: at }, Truth { exponent, ..truth.clone() });
            }
        }
    }
}
