//! Audits one filing: extracts it, and holds the rows against each answer key that it carries.

mod blind;
mod evidence;
mod facts;
mod financials;
mod layout;
mod outlines;
mod renderings;
mod statements;
mod structure;
mod tally;

use super::rows::{Accuracy, Calibration, Mismatch, Ratings, Reported};
use crate::document::{Content, Parsed};
use crate::extract::{self, contain};
use crate::rows::{Confidence, Filing, Financial, FinancialMethod, Format, Stage, TableName};
use crate::submission::{Stored, Submission};
use crate::xbrl;
use evidence::Evidence;
use tally::Tally;
pub use tally::{BINS, close, dated, mismatch, shorten};

/// What the audit of one filing found.
pub struct Findings {
    /// As `run` would extract it.
    pub filing: Filing,
    pub accuracy: Vec<Accuracy>,
    pub mismatches: Vec<Mismatch>,
    pub ratings: Ratings,
    pub calibration: Vec<Calibration>,
    pub metrics: Vec<Reported>,
}

pub fn check(stored: &Stored) -> Findings {
    let mut filing = extract::extract(stored, TableName::ALL);
    let mut problems = Vec::new();
    let mut tally = contain(Stage::Audit, None, &mut problems, |_| compare(&stored.submission(), &filing));
    problems.append(&mut tally.problems);
    problems.iter_mut().for_each(|problem| problem.source.clone_from(&stored.source));
    filing.problems.extend(problems);

    let ratings = ratings(&filing);
    let Ratings { company, agent, format, .. } = &ratings;
    let accuracy = tally.counts().map(|(measure, correct, total)| Accuracy {
        company: company.clone(),
        agent: *agent,
        format: *format,
        measure,
        correct,
        total,
    });
    let (accuracy, calibration) = (accuracy.collect(), tally.calibration());
    let metrics = metrics(&filing, &ratings);
    Findings { filing, accuracy, mismatches: tally.mismatches, ratings, calibration, metrics }
}

fn compare(submission: &Submission, filing: &Filing) -> Tally {
    let is_read = |format| crate::submission::reason_to_skip(format).is_none() && format != Format::Linkbase;
    let formats = submission.documents.iter().map(|document| (document, document.format()));
    let (formats, bodies): (Vec<_>, Vec<_>) = formats
        .filter(|(_, format)| is_read(*format))
        .map(|(document, format)| (format, (document, document.body())))
        .unzip();
    // What is wrong with these documents is already among the filing's problems.
    let mut known = Vec::new();
    let parse =
        |((document, body), format): (_, Format)| extract::parse(document, format, body, Content::read, &mut known);
    let documents: Vec<Parsed> =
        bodies.iter().map(|(document, body)| (*document, body)).zip(formats).map(parse).collect();
    let facts = xbrl::read(&documents, &mut known);
    let evidence = Evidence { submission, filing, documents: &documents, bodies: &bodies, facts: &facts };

    let mut tally = Tally::default();
    facts::check(&evidence, &mut tally);
    statements::check(&evidence, &mut tally);
    structure::check(&evidence, &mut tally);
    outlines::check(&evidence, &mut tally);
    if facts.facts.iter().any(|fact| fact.value.is_some()) {
        let blinded = blind::extract(&evidence);
        layout::check(&evidence, &blinded, &mut tally);
        financials::check(&evidence, &blinded.filing, &mut tally);
    }
    tally
}

/// A schedule's multiplier is too often mistyped to vouch for a page, and zero is the same at any scale.
fn metrics(filing: &Filing, &Ratings { agent, format, .. }: &Ratings) -> Vec<Reported> {
    let comparable = filing.financials.iter().filter(|row| row.method != FinancialMethod::Ex27 && row.value != 0.0);
    let reported = |&Financial { metric, period_start, period_end, value, method, table_id, .. }| {
        let table = table_id.and_then(|id| filing.tables.get(id as usize));
        let (document, span) = table.and_then(|table| table.document.zip(table.span)).unzip();
        Reported { agent, format, metric, period_start, period_end, value, method, document, span }
    };
    comparable.map(reported).collect()
}

fn ratings(filing: &Filing) -> Ratings {
    let mut has_figures = vec![false; filing.tables.len()];
    for cell in filing.cells.iter().filter(|cell| cell.is_primary && cell.value.is_some()) {
        has_figures[cell.table_id as usize] = true;
    }
    let rated = |level| {
        filing.tables.iter().zip(&has_figures).filter(|(table, has)| **has && table.confidence == level).count() as u32
    };
    Ratings {
        company: filing.about.company.clone(),
        agent: filing.key.accession.get(..10).and_then(|digits| digits.parse().ok()),
        format: filing.documents.first().map(|document| document.format).unwrap_or_default(),
        high: rated(Confidence::High),
        medium: rated(Confidence::Medium),
        low: rated(Confidence::Low),
    }
}
