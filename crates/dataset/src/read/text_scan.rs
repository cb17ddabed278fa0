//! Visits the text of `sections` in parallel. The index says which files and rows to read.

use std::ops::Range;

use anyhow::{Context, Result};
use arrow_array::cast::AsArray;
use arrow_array::types::{Date32Type, Int32Type, Int64Type};
use arrow_array::{Array, ArrowPrimitiveType, PrimitiveArray, RecordBatch, StringViewArray};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::query::Query;
use crate::dataset::Dataset;
use crate::files::ParquetFile;
use crate::records::{Index, TableSet, file_name, year_of};
use edgarmill_extract::row;
use edgarmill_extract::rows::{CompactString, CorrectionKind, Date, Item, Row, Section};
use edgarmill_extract::span::Span;

const COLUMNS: [&str; 7] = ["accession", "cik", "filed", "document", "ordinal", "title", "text"];
const TOPIC_COLUMNS: [&str; 2] = ["topic", "byte_start"];

/// Which text to visit.
pub struct TextScope<'a> {
    pub filings: Query,
    /// Takes a filing's form and the day it was filed.
    pub allows: &'a (dyn Fn(Option<&str>, Option<Date>) -> bool + Sync),
    pub topic: Option<&'a str>,
}

/// How many filings were in scope.
#[derive(Clone, Copy, Debug, Default)]
pub struct Coverage {
    pub searched: usize,
    /// Those that were written without `sections`.
    pub unsearched: usize,
}

/// A heading's title or a leaf's text.
pub struct NodeText<'a> {
    pub accession: &'a str,
    pub cik: Option<i64>,
    /// In days since 1970.
    pub filed: Option<i32>,
    pub document: u32,
    pub ordinal: u32,
    pub text: &'a str,
}

row! {
    table = "index", key = [];
    pub struct Placed {
        pub form: Option<CompactString>,
        pub filed: Option<Date>,
        pub notice: Option<CorrectionKind>,
        pub part: CompactString,
        pub slot: u32,
        pub tables: TableSet,
        pub filled: TableSet,
    }
}

row! {
    table = "items", key = [];
    pub struct ItemPlace {
        pub accession: CompactString,
        pub document: u32,
        pub topic: Option<CompactString>,
        pub is_pointer: bool,
        pub span: Span,
    }
}

/// For the year and name of each part, whether each of its slots is wanted.
type Parts = FxHashMap<(i32, CompactString), Vec<bool>>;

/// A topic, and the Items that have it in one part. They stand in for `sections.topic` where a row has none, as in
/// format 1.
struct Topic<'a> {
    name: &'a str,
    items: FxHashMap<CompactString, Vec<ItemPlace>>,
}

impl Dataset {
    /// Calls `visit` from many threads, in no set order. Each thread holds one batch of rows at a time.
    pub fn scan_text(&self, scope: &TextScope, visit: impl Fn(NodeText) + Sync) -> Result<Coverage> {
        let (parts, coverage) = self.with_index(|index| self.parts_in(index, scope))?;
        parts.par_iter().try_for_each(|((year, part), slots)| {
            let file =
                ParquetFile::open_existing(&self.store, &file_name(Section::TABLE, *year, part))?.with_text_views()?;
            let topic = scope.topic.map(|name| self.topic_in(name, *year, part)).transpose()?;
            let mut columns = COLUMNS.to_vec();
            columns.extend(TOPIC_COLUMNS.iter().filter(|_| topic.is_some()));
            file.runs()?.into_par_iter().enumerate().try_for_each(|(group, runs)| {
                let wanted = runs.into_iter().filter(|run| slots.get(run.slot as usize) == Some(&true));
                let rows: Vec<Range<usize>> = wanted.map(|run| run.rows).collect();
                if rows.is_empty() {
                    return Ok(());
                }
                file.each_batch(group, &columns, rows, |batch| {
                    visit_batch(batch, topic.as_ref(), &visit).context("a column is missing or of another type")
                })
            })
        })?;
        Ok(coverage)
    }

    fn parts_in(&self, index: &Index, scope: &TextScope) -> Result<(Parts, Coverage)> {
        let place = self.format.position(Section::TABLE);
        let place = place.with_context(|| format!("{} has no table `sections`", self.location()))?;
        let (mut parts, mut coverage) = (Parts::default(), Coverage::default());
        self.search(index, &scope.filings, &mut |entries: Vec<Placed>| {
            let filings = entries.into_iter().filter(|entry| entry.notice.is_none());
            for entry in filings.filter(|entry| (scope.allows)(entry.form.as_deref(), entry.filed)) {
                if !entry.tables.contains(place) {
                    coverage.unsearched += 1;
                    continue;
                }
                coverage.searched += 1;
                if entry.filled.contains(place) {
                    let (slots, slot) = (parts.entry((year_of(entry.filed), entry.part)).or_default(), entry.slot);
                    slots.resize(slots.len().max(slot as usize + 1), false);
                    slots[slot as usize] = true;
                }
            }
            Ok(())
        })?;
        Ok((parts, coverage))
    }

    fn topic_in<'a>(&self, name: &'a str, year: i32, part: &str) -> Result<Topic<'a>> {
        let mut topic = Topic { name, items: FxHashMap::default() };
        if let Some(file) = ParquetFile::open(&self.store, &file_name(Item::TABLE, year, part))? {
            for item in file.all_rows::<ItemPlace>()? {
                if item.topic.as_deref() == Some(name) && !item.is_pointer {
                    topic.items.entry(item.accession.clone()).or_default().push(item);
                }
            }
        }
        Ok(topic)
    }
}

fn visit_batch(batch: &RecordBatch, topic: Option<&Topic>, visit: &impl Fn(NodeText)) -> Option<()> {
    let (accessions, titles, bodies) = (texts(batch, "accession")?, texts(batch, "title")?, texts(batch, "text")?);
    let (ciks, days) = (numbers::<Int64Type>(batch, "cik")?, numbers::<Date32Type>(batch, "filed")?);
    let (documents, ordinals) = (numbers::<Int32Type>(batch, "document")?, numbers::<Int32Type>(batch, "ordinal")?);
    let (topics, starts) = (texts(batch, "topic"), numbers::<Int64Type>(batch, "byte_start"));
    for at in 0..batch.num_rows() {
        let Some(text) = text_at(bodies, at).or_else(|| text_at(titles, at)) else { continue };
        let (accession, document) = (accessions.value(at), documents.value(at) as u32);
        if let Some(topic) = topic {
            let start = starts?.value(at) as u32;
            let holds =
                |item: &ItemPlace| item.document == document && (item.span.start..item.span.end).contains(&start);
            let in_item = || topic.items.get(accession).is_some_and(|items| items.iter().any(holds));
            if !topics.and_then(|topics| text_at(topics, at)).map_or_else(in_item, |own| own == topic.name) {
                continue;
            }
        }
        let cik = ciks.is_valid(at).then(|| ciks.value(at));
        let filed = days.is_valid(at).then(|| days.value(at));
        visit(NodeText { accession, cik, filed, document, ordinal: ordinals.value(at) as u32, text });
    }
    Some(())
}

fn texts<'a>(batch: &'a RecordBatch, name: &str) -> Option<&'a StringViewArray> {
    batch.column_by_name(name)?.as_string_view_opt()
}

fn numbers<'a, T: ArrowPrimitiveType>(batch: &'a RecordBatch, name: &str) -> Option<&'a PrimitiveArray<T>> {
    batch.column_by_name(name)?.as_primitive_opt()
}

fn text_at(texts: &StringViewArray, at: usize) -> Option<&str> {
    texts.is_valid(at).then(|| texts.value(at))
}
