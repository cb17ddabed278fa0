//! Reads the SEC's own rendering of a filing's statements: the R files, as HTML or (until 2011) as XML.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;

use crate::markup::{self, text_of};
use crate::rows::{CompactString, Date};
use crate::span::Span;
use crate::submission::Document;
use crate::xbrl::xml::Xml;

/// A header spans no more columns than this.
const WIDEST: usize = 1000;
/// XML renderings hold their amounts unrounded.
const EXACT: f64 = 1e-6;
/// What follows the statement on its page: a table of references for each concept.
const REFERENCES: &[u8] = b"class=\"authRefData\"";

pub struct Statement {
    pub role: String,
    pub document: u32,
    /// Row by row.
    pub cells: Vec<Rendered>,
}

pub struct Rendered {
    /// Without its prefix.
    pub concept: CompactString,
    /// The date of its column.
    pub end: Option<Date>,
    /// As shown, before the statement's scale.
    pub number: f64,
    /// What its last digit stands for.
    pub step: f64,
    pub span: Span,
}

pub fn statements(documents: &[Document]) -> Vec<Statement> {
    let mut by_name: FxHashMap<&str, &Document> =
        documents.iter().filter_map(|document| Some((document.file_name.as_deref()?, document))).collect();
    let Some(summary) = by_name.remove("FilingSummary.xml") else { return Vec::new() };
    let read = |(role, name): (String, String)| {
        let document = by_name.remove(name.as_str())?;
        let body = document.body();
        let mut cells = if name.ends_with(".xml") {
            cells_of_xml(body.text.as_bytes())
        } else {
            cells_of_html(body.text.as_bytes())
        };
        cells.iter_mut().for_each(|cell| cell.span = body.offsets.span(cell.span));
        (!cells.is_empty()).then_some(Statement { role, document: document.sequence, cells })
    };
    listed(summary.body().text.as_bytes()).into_iter().filter_map(read).collect()
}

/// The role and file of each statement in `FilingSummary.xml`.
fn listed(summary: &[u8]) -> Vec<(String, String)> {
    let source = text_of(summary);
    let (mut xml, mut listed) = (Xml::new(&source), Vec::new());
    while let Some(report) = xml.find(|element| element.name == "Report") {
        let mut fields = FxHashMap::default();
        while let Some(field) = xml.next_in(&report) {
            fields.insert(field.name, xml.text(&field));
        }
        let get = |name| fields.get(name).map(|text| text.trim().to_owned()).filter(|text| !text.is_empty());
        if get("LongName").is_some_and(|name| name.contains(" - Statement - ")) {
            listed.extend(get("Role").zip(get("HtmlFileName").or_else(|| get("XmlFileName"))));
        }
    }
    listed
}

fn date_in(text: &str) -> Option<Date> {
    static DATE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"([A-Z][a-z]{2})\.? ([0-9]{1,2}, [0-9]{4})").expect("the pattern is valid"));
    let (_, [month, rest]) = DATE.captures(text)?.extract();
    Date::parse_from_str(&format!("{month} {rest}"), "%b %d, %Y").ok()
}

fn cells_of_xml(bytes: &[u8]) -> Vec<Rendered> {
    let source = text_of(bytes);
    let (mut xml, mut ends, mut cells) = (Xml::new(&source), Vec::new(), Vec::new());
    let (mut concept, mut column, mut is_numeric) = (CompactString::default(), 0usize, false);
    while let Some(element) = xml.next() {
        match (element.name, element.depth) {
            ("Column", 2) => ends.push(None),
            ("Label", 4) => {
                if let Some(end @ None) = ends.last_mut() {
                    *end = element.attribute("Label").and_then(date_in);
                }
            }
            ("Row", 2) => (concept, column) = (CompactString::default(), 0),
            ("ElementName", 3) => concept = xml.text(&element).split_once('_').unwrap_or_default().1.into(),
            ("Cell", 4) => (column, is_numeric) = (column + 1, false),
            ("IsNumeric", 5) => is_numeric = xml.text(&element) == "true",
            ("NumericAmount", 5) if is_numeric && !concept.is_empty() => {
                let Ok(number) = xml.text(&element).trim().parse() else { continue };
                let end = ends.get(column.wrapping_sub(1)).copied().flatten();
                let span = Span::new(element.start.min(bytes.len()), xml.offset().min(bytes.len()));
                cells.push(Rendered { concept: concept.clone(), end, number, step: EXACT, span });
            }
            _ => {}
        }
    }
    cells
}

/// A `th` or `td`.
#[derive(Default)]
struct Field {
    class: CompactString,
    columns: usize,
    rows: usize,
    text: String,
    concept: Option<CompactString>,
    span: Span,
}

/// The nodes are walked in source order, because a `<br/>` leaves tl's tree nested wrongly.
fn rows_of_html(page: &str) -> Vec<Vec<Field>> {
    let Ok(dom) = tl::parse(page, tl::ParserOptions::default()) else { return Vec::new() };
    let span_of = |bytes: &tl::Bytes| {
        let start = bytes.as_bytes().as_ptr().addr().wrapping_sub(page.as_ptr().addr());
        Span::new(start, start.wrapping_add(bytes.as_bytes().len()))
    };
    let (mut rows, mut hidden_until): (Vec<Vec<Field>>, _) = (Vec::new(), 0);
    for node in dom.nodes() {
        let cell = rows.last_mut().and_then(|row| row.last_mut());
        let Some(tag) = node.as_tag() else {
            if let (Some(cell), Some(text)) = (cell, node.as_raw().filter(|text| span_of(text).start >= hidden_until)) {
                cell.text += &markup::decode(text.as_bytes());
            }
            continue;
        };
        let get = |name| tag.attributes().get(name).flatten().map(tl::Bytes::as_utf8_str).unwrap_or_default();
        let count = |name| get(name).parse().unwrap_or(1).min(WIDEST);
        match (tag.name().as_bytes(), cell) {
            (b"tr", _) => rows.push(Vec::new()),
            (b"th" | b"td", _) => rows.last_mut().into_iter().for_each(|row| {
                let (class, span) = (get("class").into(), span_of(tag.raw()));
                row.push(Field { class, columns: count("colspan"), rows: count("rowspan"), span, ..Field::default() });
            }),
            (b"a", Some(cell)) if cell.concept.is_none() => cell.concept = concept_in(&get("onclick")),
            (b"sup", _) => hidden_until = span_of(tag.raw()).end,
            (b"span", _) if get("style").contains("none") => hidden_until = span_of(tag.raw()).end,
            _ => {}
        }
    }
    rows
}

/// From `showAR(this, 'defref_us-gaap_Assets', window)`.
fn concept_in(script: &str) -> Option<CompactString> {
    script.split_once("defref_")?.1.split_once('_')?.1.split(['\'', '=']).next().map(CompactString::from)
}

fn cells_of_html(bytes: &[u8]) -> Vec<Rendered> {
    let page = text_of(&bytes[..memchr::memmem::find(bytes, REFERENCES).unwrap_or(bytes.len())]);
    // For each column: its date, and the row down to which a cell above covers it.
    let (mut columns, mut cells) = (vec![(None, 0); WIDEST], Vec::new());
    for (y, row) in rows_of_html(&page).iter().enumerate() {
        let concept = row.iter().find_map(|cell| cell.concept.as_ref());
        let mut x = 0;
        for cell in row {
            x += columns[x..].iter().take_while(|(_, covered)| *covered > y).count();
            let date = (cell.class == "th" && x > 0).then(|| date_in(&cell.text)).flatten();
            let covered = x..WIDEST.min(x + cell.columns);
            columns[covered.clone()].iter_mut().for_each(|column| *column = (date.or(column.0), y + cell.rows));
            if let (Some(concept), "num" | "nump") = (concept, cell.class.as_str())
                && let Some((magnitude, step)) = number_in(&cell.text)
            {
                let number = if cell.class == "num" { -magnitude } else { magnitude };
                let end = columns.get(x).and_then(|column| column.0);
                cells.push(Rendered { concept: concept.clone(), end, number, step, span: cell.span });
            }
            x = covered.end;
        }
    }
    cells
}

/// The first number in a cell, and what its last digit stands for.
fn number_in(text: &str) -> Option<(f64, f64)> {
    let text = &text[text.find(|c: char| c.is_ascii_digit())?..];
    let (digits, rest) = text.split_at(text.find(|c| !matches!(c, '0'..='9' | ',' | '.')).unwrap_or(text.len()));
    let unit = if rest.trim_start().starts_with('%') { 0.01 } else { 1.0 };
    let decimals = digits.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    Some((digits.replace(',', "").parse::<f64>().ok()? * unit, unit / 10f64.powi(decimals as i32)))
}
