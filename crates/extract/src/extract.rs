//! Runs the extractors over one submission, in order. A panic costs only the stage, or document, that raised it.

use std::panic::{self, AssertUnwindSafe};

use crate::context::Context;
use crate::document::{Block, Content, Parsed};
use crate::rows::{
    Cell, DocumentRow, Filing, FilingRow, Financial, Format, Problem, Severity, Stage, Status, Table, TableKind,
    TableName,
};
use crate::sections::Sections;
use crate::statements::{Finding, Statements};
use crate::submission::{Body, BodyOffsets, Document, Exhibit, Header, Stored, Submission};
use crate::tables::TableSet;
use crate::xbrl::Cover;
use crate::{financials, rating, sections, statements, tables, xbrl};

/// The tables that draw nothing from untagged documents.
const WITHOUT_PAGES: [TableName; 4] = [TableName::Filings, TableName::Parties, TableName::Facts, TableName::Problems];

/// Extracts a filing. Tables that are not `wanted` may come back incomplete; the others don't depend on the choice.
pub fn extract(stored: &Stored, wanted: &[TableName]) -> Filing {
    let mut problems = Vec::new();
    let read = contain(Stage::Submission, None, &mut problems, |_| Some(from_submission(stored.submission(), wanted)));
    let mut filing = read.unwrap_or_else(|| {
        let about = FilingRow { status: Status::Failed, ..FilingRow::default() };
        Filing { key: stored.header().key, about, problems, ..Filing::default() }
    });
    filing.about.source.clone_from(&stored.source);
    filing.about.member.clone_from(&stored.member);
    filing.problems.iter_mut().for_each(|problem| problem.source.clone_from(&stored.source));
    filing
}

/// As [`extract`], for a submission that is already split. Rows name no source.
pub fn from_submission(submission: Submission, wanted: &[TableName]) -> Filing {
    let Submission { mut header, documents, content_hash, mut problems } = submission;
    let mut rows: Vec<DocumentRow> = documents.iter().map(document_row).collect();
    let wants_pages = wanted.iter().any(|table| !WITHOUT_PAGES.contains(table));
    let bodies: Vec<(usize, Body)> = documents
        .iter()
        .enumerate()
        .filter(|(at, document)| rows[*at].parsed && (wants_pages || may_hold_facts(document, rows[*at].format)))
        .map(|(at, document)| (at, document.body()))
        .collect();
    let read = if wants_pages { Content::read } else { Content::read_for_facts };
    let mut parsed = Vec::with_capacity(bodies.len());
    for (at, body) in &bodies {
        let document = parse(&documents[*at], rows[*at].format, body, read, &mut problems);
        if wanted.contains(&TableName::Documents) {
            rows[*at].tag_density = crate::document::tag_density(&document.content);
        }
        parsed.push(document);
    }
    number_grids(&mut parsed);

    let mut filing = Filing { documents: rows, problems, ..Filing::default() };
    run_extractors(&mut header, &parsed, wanted, &mut filing);
    let offsets = bodies.iter().map(|(at, body)| (documents[*at].sequence, &body.offsets)).collect();
    point_into_stored_bytes(&mut filing, offsets);

    let Header { key, company, sic, period, fiscal_year_end, accepted, items, parties, other_fields, .. } = header;
    let (status, content_hash) = (status(&filing), format!("{content_hash:032x}"));
    let about = FilingRow {
        company,
        sic,
        period,
        fiscal_year_end,
        accepted,
        items,
        other_fields,
        content_hash,
        status,
        ..filing.about
    };
    Filing { key, about, parties, ..filing }
}

fn may_hold_facts(document: &Document, format: Format) -> bool {
    let has = |tag: &[u8]| memchr::memmem::find(document.stored, tag).is_some();
    matches!(format, Format::InlineXbrl | Format::XbrlInstance)
        // A page can declare inline XBRL too late for the router to see.
        || (format == Format::Html && (has(b"inlineXBRL") || has(b"<ix:")))
        || document.r#type.as_deref().and_then(Exhibit::of) == Some(Exhibit::SCHEDULE)
}

fn document_row(document: &Document) -> DocumentRow {
    let format = document.format();
    let reason = crate::submission::reason_to_skip(format);
    DocumentRow {
        document: document.sequence,
        r#type: document.r#type.clone(),
        file_name: document.file_name.clone(),
        description: document.description.clone(),
        format,
        tag_density: None,
        parsed: reason.is_none(),
        reason: reason.map(String::from),
        span: document.stored_span(),
    }
}

pub fn parse<'a>(
    document: &'a Document,
    format: Format,
    body: &'a Body,
    read: fn(Format, &[u8]) -> Content,
    problems: &mut Vec<Problem>,
) -> Parsed<'a> {
    let (sequence, source) = (document.sequence, &*body.text);
    let r#type = document.r#type.as_deref().unwrap_or_default().to_ascii_uppercase();
    let file_name = document.file_name.as_deref();
    let mut parsed = Parsed { sequence, r#type, file_name, format, source, content: Content::default() };
    if !parsed.is_schedule() {
        parsed.content = contain(Stage::Document, Some(sequence), problems, |_| read(format, source.as_bytes()));
    }
    problems.extend(parsed.content.problems.drain(..).map(|problem| problem.in_document(sequence)));
    parsed
}

/// Gives each grid its `table_id`.
pub fn number_grids(documents: &mut [Parsed]) {
    let blocks = documents.iter_mut().flat_map(|document| &mut document.content.blocks);
    let grids = blocks.filter_map(|block| if let Block::Table(grid) = block { Some(grid) } else { None });
    grids.zip(0..).for_each(|(grid, id)| grid.id = id);
}

fn run_extractors(header: &mut Header, documents: &[Parsed], wanted: &[TableName], filing: &mut Filing) {
    let wants = |names: &[TableName]| names.iter().any(|name| wanted.contains(name));
    let problems = &mut filing.problems;

    let facts = contain(Stage::Xbrl, None, problems, |problems| xbrl::read(documents, problems));
    filing.about.tickers = fill_from_cover(header, facts.cover());
    let header = &*header;
    let context = Context::new(header, documents);

    if wants(&[TableName::Tables, TableName::Cells, TableName::Financials]) {
        let tables = contain(Stage::Tables, None, problems, |problems| tables::read(&context, &facts, problems));
        let (statements, found) = contain(Stage::Statements, None, problems, |problems| {
            statements::read(&context, &facts, &tables, problems)
        });
        if wants(&[TableName::Financials]) {
            filing.financials = contain(Stage::Financials, None, problems, |problems| {
                financials::read(&context, &facts, &tables, &statements, &found, problems)
            });
        }
        (filing.tables, filing.cells) = rated_rows(tables, statements, &mut filing.financials);
    }
    let with_text = wants(&[TableName::Sections, TableName::Items]);
    if with_text || wants(&[TableName::Tables]) {
        let tree = contain(Stage::Sections, None, problems, |problems| sections::read(&context, with_text, problems));
        name_nodes(&mut filing.tables, &tree);
        (filing.sections, filing.items) = (tree.sections, tree.items);
    }
    filing.facts = facts.facts;
}

/// Joins the printed tables and the projections, and rates them.
fn rated_rows(printed: TableSet, statements: Statements, financials: &mut [Financial]) -> (Vec<Table>, Vec<Cell>) {
    let (Statements { projections, findings }, mut tables, mut cells) = (statements, printed.tables, printed.cells);
    tables.extend(projections.tables);
    cells.extend(projections.cells);
    let mut by_table = cells.chunk_by_mut(|a, b| a.table_id == b.table_id).peekable();
    for (at, table) in tables.iter_mut().enumerate() {
        // There are no findings if reading the statements panicked.
        let alone = || Finding { kind: TableKind::Other, covered_by: None, evidence: printed.evidence[at] };
        let finding = findings.get(at).copied().unwrap_or_else(alone);
        (table.kind, table.covered_by) = (finding.kind, finding.covered_by);
        let cells = by_table.next_if(|cells| cells[0].table_id == table.table_id).unwrap_or_default();
        if table.covered_by.is_some() {
            cells.iter_mut().for_each(|cell| cell.is_primary = false);
        }
        rating::rate(table, cells, &finding.evidence, &printed.disputed);
    }
    financials.iter_mut().for_each(|row| rating::rate_metric(row, &tables, &printed.disputed));
    (tables, cells)
}

/// Fills what the header lacks, and returns the tickers.
fn fill_from_cover(header: &mut Header, cover: Cover) -> Vec<String> {
    header.key.cik = header.key.cik.or(cover.cik);
    header.key.form = header.key.form.take().or(cover.form);
    header.company = header.company.take().or(cover.company);
    header.period = header.period.or(cover.period);
    header.fiscal_year_end = header.fiscal_year_end.take().or(cover.fiscal_year_end);
    cover.tickers
}

/// Gives each printed table its leaf, and each projection the leaf of the first table that it covers.
fn name_nodes(tables: &mut [Table], tree: &Sections) {
    for section in &tree.sections {
        let Some(table) = section.table_id.and_then(|id| tables.get_mut(id as usize)) else { continue };
        table.node_id = Some(section.node_id.clone());
        if let Some(projection) = table.covered_by.and_then(|id| tables.get_mut(id as usize)) {
            projection.node_id.get_or_insert_with(|| section.node_id.clone());
        }
    }
}

/// Extractors count in a document's repaired text; rows count in the stored submission.
fn point_into_stored_bytes(filing: &mut Filing, mut offsets: Vec<(u32, &BodyOffsets)>) {
    offsets.sort_by_key(|(sequence, _)| *sequence);
    filing.map_spans(|document, span| {
        let found = offsets.binary_search_by_key(&document, |(sequence, _)| *sequence);
        found.map_or(span, |at| offsets[at].1.span(span))
    });
}

fn status(filing: &Filing) -> Status {
    match filing.problems.iter().any(|problem| problem.severity == Severity::Error) {
        false => Status::Ok,
        true if filing.documents.is_empty() => Status::Failed,
        true => Status::Partial,
    }
}

pub fn contain<T: Default>(
    stage: Stage,
    document: Option<u32>,
    problems: &mut Vec<Problem>,
    work: impl FnOnce(&mut Vec<Problem>) -> T,
) -> T {
    panic::catch_unwind(AssertUnwindSafe(|| work(problems))).unwrap_or_else(|payload| {
        let message = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        problems.push(Problem { document, ..Problem::error(stage, "panic", message.unwrap_or("no message")) });
        T::default()
    })
}
