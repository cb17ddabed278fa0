//! What must hold for any input.

use edgarmill_extract::english::figure::Figure;
use edgarmill_extract::english::phrase::dates_in;
use edgarmill_extract::extract::extract;
use edgarmill_extract::rows::TableName;
use edgarmill_extract::submission::{Stored, StoredAs};
use edgarmill_extract::xbrl::transforms::Transform;

/// Extracts every table: nothing panics, and every span lies in the input.
pub fn envelope(bytes: &[u8]) {
    let stored = Stored { source: "fuzz".into(), member: None, form: StoredAs::One(bytes.to_vec().into()) };
    let filing = extract(&stored, TableName::ALL);
    let spans = (filing.documents.iter().map(|row| row.span))
        .chain(filing.facts.iter().map(|row| row.span))
        .chain(filing.tables.iter().filter_map(|row| row.span))
        .chain(filing.cells.iter().filter_map(|row| row.span))
        .chain(filing.sections.iter().map(|row| row.span))
        .chain(filing.items.iter().map(|row| row.span));
    for span in spans {
        assert!(span.start <= span.end && span.end as usize <= bytes.len(), "{span:?}");
    }
    assert!(filing.problems.iter().all(|problem| problem.code != "panic"));
}

fn report(opening: &[u8], bytes: &[u8]) {
    let header = b"<SUBMISSION>\n<ACCESSION-NUMBER>0009900001-24-000001\n<TYPE>10-K\n<PERIOD>20231231\n\
                   <FILING-DATE>20240301\n<DOCUMENT>\n<TYPE>10-K\n<SEQUENCE>1\n<TEXT>\n";
    envelope(&[header, opening, bytes, b"\n</TEXT>\n</DOCUMENT>\n</SUBMISSION>\n"].concat());
}

pub fn html(bytes: &[u8]) {
    report(b"<html><body>", bytes);
}

pub fn text(bytes: &[u8]) {
    report(b"ANNUAL REPORT\n\n", bytes);
}

/// Printed numbers and dates.
pub fn values(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    assert!(Figure::parse(&text).is_none_or(|figure| figure.value().is_finite()));
    assert!(dates_in(&text).count() <= text.len());
}

/// The first line names the transform, and the rest is its input.
pub fn transforms(bytes: &[u8]) {
    if let Some((name, text)) = String::from_utf8_lossy(bytes).split_once('\n')
        && let Some(transform) = Transform::find(None, name)
    {
        transform.apply(text);
    }
}
