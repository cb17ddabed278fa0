//! Reads metrics from tagged statements: projected ones, or else printed ones, or else the bare facts.

mod face;
mod vocabulary;

use face::Face;
use vocabulary::{COVER_SHARES, MEANINGS, UNIVERSAL};

use crate::rows::{Confidence, Fact, Financial, Method, Metric, Origin, TableKind};
use crate::tables::{Sheet, Sheets};
use crate::xbrl::Facts;

/// Empty when the filing tags no statements.
pub fn read(facts: &Facts, sheets: &Sheets) -> Vec<Financial> {
    if facts.facts.iter().all(|fact| fact.origin == Origin::Ex27) {
        return Vec::new();
    }
    let is_projected = |sheet: &Sheet| sheet.table.method == Method::Linkbase;
    let is_projected_kind = |kind| sheets.iter().filter(is_projected).any(|sheet| sheet.table.kind == kind);
    let projected: Vec<TableKind> = TableKind::ALL.iter().copied().filter(|&kind| is_projected_kind(kind)).collect();
    let is_wanted = |kind: &TableKind| MEANINGS.iter().any(|meaning| meaning.statements.contains(kind));
    let wanted: Vec<TableKind> = TableKind::ALL.iter().copied().filter(is_wanted).collect();
    let faces: Vec<Face> = sheets
        .iter()
        .filter(|sheet| wanted.contains(&sheet.table.kind))
        .filter(|sheet| is_projected(sheet) || !projected.contains(&sheet.table.kind))
        .filter_map(|sheet| Face::of_statement(sheet, facts))
        .collect();

    let (mut readings, mut bare) = (Vec::new(), None);
    for meaning in MEANINGS {
        let of_kind = |kind: TableKind| faces.iter().filter(move |face| face.kind == kind);
        let by_kind =
            meaning.statements.iter().map(|&kind| of_kind(kind).flat_map(|face| face.read(meaning)).collect());
        let mut found: Vec<Financial> =
            by_kind.into_iter().find(|found: &Vec<Financial>| !found.is_empty()).unwrap_or_default();
        let lacks_statement = of_kind(meaning.statements[0]).next().is_none();
        if found.is_empty() && (lacks_statement || UNIVERSAL.contains(&meaning.metric)) {
            found = bare.get_or_insert_with(|| Face::of_facts(&facts.facts)).read(meaning);
        }
        readings.append(&mut found);
    }
    readings
}

/// The count of shares on the cover. A filer with several classes gives no consolidated count.
pub fn shares_outstanding(facts: &[Fact]) -> impl Iterator<Item = Financial> {
    let counts = facts.iter().filter(|fact| &*fact.concept == COVER_SHARES && fact.dimensions.is_empty());
    counts.filter_map(|fact| face::reading(Metric::SharesOutstanding, fact, Confidence::High))
}
