//! Finds filings through the index, and reads their rows back.

use std::cmp::{Ordering, Reverse};
use std::sync::Arc;

use anyhow::{Result, ensure};
use arrow_array::RecordBatch;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::columns::{TableSchema, decode};
use crate::dataset::Dataset;
use crate::files::{MergeSort, ParquetFile};
use crate::records::{Catalog, Entry, Index, TableSet};
use edgarmill_extract::row;
use edgarmill_extract::rows::{
    CompactString, Company, CorrectionKind, Date, Filing, FilingRow, Key, Row, TableName, TableVisitor,
};

/// How many of the index's segments are searched side by side. All of one's entries take about 8 MB.
const SEGMENTS_AT_ONCE: usize = 8;
/// Enough to keep the threads busy while filings of different sizes load.
const FILINGS_PER_THREAD: usize = 4;

/// Which filings to list.
#[derive(Clone, Debug, PartialEq)]
pub enum Query {
    All,
    Accession(String),
    Cik(i64),
    /// All filings of the company that `companies`, or else the latest cover page, gives this ticker to.
    Ticker(String),
    /// Filings whose company's name holds this text, in any letter case.
    Name(String),
}

/// What the index knows of a filing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Listing {
    pub key: Key,
    pub company: Option<String>,
    pub tickers: Vec<String>,
    pub period: Option<Date>,
    /// The tables that it was extracted for.
    pub tables: Arc<[String]>,
}

row! {
    table = "index", key = [];
    pub struct Listed {
        pub accession: String,
        pub cik: Option<i64>,
        pub form: Option<String>,
        pub filed: Option<Date>,
        pub company: Option<String>,
        pub tickers: Vec<String>,
        pub period: Option<Date>,
        pub notice: Option<CorrectionKind>,
        pub tables: TableSet,
    }
}

row! {
    table = "index", key = [];
    pub struct ByCik {
        pub cik: Option<i64>,
    }
}

row! {
    table = "index", key = [];
    pub struct ByTicker {
        pub tickers: Vec<CompactString>,
    }
}

row! {
    table = "index", key = [];
    pub struct ByName {
        pub company: Option<CompactString>,
    }
}

row! {
    table = "", key = [];
    pub struct Keyed {
        pub accession: Option<String>,
        pub cik: Option<i64>,
        pub form: Option<String>,
        pub filed: Option<Date>,
    }
}

type Take<'a, R> = &'a mut dyn FnMut(Vec<R>) -> Result<()>;

fn newest_first(a: &Listed, b: &Listed) -> Ordering {
    (b.filed, b.period, &b.accession, b.tables).cmp(&(a.filed, a.period, &a.accession, a.tables))
}

/// Fills a filing's tables from the batches that were read for them.
struct Loader {
    batches: FxHashMap<&'static str, Vec<RecordBatch>>,
    result: Result<()>,
}

impl TableVisitor for Loader {
    fn table<R: Row>(&mut self, rows: &mut Vec<R>) {
        if let (Ok(()), Some(batches)) = (&self.result, self.batches.remove(R::TABLE)) {
            self.result = decode(&batches).map(|decoded| *rows = decoded);
        }
    }
}

impl Dataset {
    /// Newest first. Filings that shards wrote appear once the dataset is finished.
    pub fn filings(&self, query: &Query) -> Result<Vec<Listing>> {
        self.stream_filings(query)?.collect()
    }

    /// As [`Self::filings`], one at a time. A long list is sorted through a temporary file.
    pub fn stream_filings(&self, query: &Query) -> Result<impl Iterator<Item = Result<Listing>> + use<'_>> {
        let mut sorted = self.with_index(|index| {
            let mut sorted = MergeSort::new(std::env::temp_dir(), newest_first);
            self.search(index, query, &mut |mut found: Vec<Listed>| {
                found.retain(|listed| listed.notice.is_none());
                sorted.extend(found)
            })?;
            Ok(sorted)
        })?;
        let mut names: FxHashMap<TableSet, Arc<[String]>> = FxHashMap::default();
        let mut next = move || {
            let Some(Listed { accession, cik, form, filed, company, tickers, period, mut tables, .. }) =
                sorted.pop()?
            else {
                return Ok(None);
            };
            // Two copies of a filing may each stand in some of the tables.
            while let Some(other) = sorted.peek().filter(|other| other.accession == accession) {
                tables = tables.union(other.tables);
                sorted.pop()?;
            }
            let named = || tables.places().map(|place| self.format.tables[place].clone()).collect();
            let tables = names.entry(tables).or_insert_with(named).clone();
            Ok(Some(Listing { key: Key { accession, cik, form, filed }, company, tickers, period, tables }))
        };
        Ok(std::iter::from_fn(move || next().transpose()))
    }

    /// A filing's row of `filings`, and its rows of the given tables.
    pub fn load(&self, key: &Key, tables: &[TableName]) -> Result<Filing> {
        self.load_from(&self.with_index(|index| index.find(&self.store, &key.accession))?, key, tables)
    }

    /// Loads several filings side by side, and keeps only what `take` makes of each.
    pub fn load_each<T: Send>(
        &self,
        accessions: &[&str],
        tables: &[TableName],
        take: impl Fn(Filing) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let mut entries: Vec<Entry> = self.with_index(|index| index.find_all(&self.store, accessions))?;
        entries.retain(|entry| entry.notice.is_none());
        entries.sort_by(|a, b| a.accession.cmp(&b.accession));
        let filings = entries.chunk_by(|a, b| a.accession == b.accession).collect::<Vec<_>>();
        // A thread that waits for one filing's tables starts on another, so only chunks bound how many are in memory.
        let chunks = filings.chunks(FILINGS_PER_THREAD * rayon::current_num_threads()).map(|chunk| {
            let loaded = chunk.par_iter().map(|copies| take(self.load_from(copies, &copies[0].key(), tables)?));
            loaded.collect::<Result<Vec<T>>>()
        });
        chunks.flatten_ok().collect()
    }

    fn load_from(&self, entries: &[Entry], key: &Key, tables: &[TableName]) -> Result<Filing> {
        let accession = &key.accession;
        let read = |table: &'static str| -> Result<_> {
            let place = self.format.position(table);
            let holder = entries.iter().find(|entry| place.is_some_and(|place| entry.tables.contains(place)));
            let Some(entry) = holder else { return Ok((table, Vec::new())) };
            let file = ParquetFile::open(&self.store, &entry.file(table))?;
            Ok((table, file.map(|file| file.slot(entry.slot)).transpose()?.unwrap_or_default()))
        };
        let wanted = TableName::ALL.par_iter().filter(|table| **table == TableName::Filings || tables.contains(table));
        let batches: FxHashMap<_, _> = wanted.map(|table| read(table.as_str())).collect::<Result<_>>()?;
        ensure!(!batches[FilingRow::TABLE].is_empty(), "{accession} is not in the dataset");
        let mut filing = Filing { key: key.clone(), ..Filing::default() };
        let mut loader = Loader { batches, result: Ok(()) };
        filing.visit_tables(&mut loader);
        loader.result.map(|()| filing)
    }

    /// Visits every row of a table, in no set order. Only the columns that `R` declares are read.
    pub fn scan<R: Row>(&self, mut visit: impl FnMut(Key, R)) -> Result<()> {
        let table = TableSchema::of::<R>();
        self.each_group(R::TABLE, |file, group| {
            for batch in file.columns(group, &table, None)?.chunks(1) {
                for (Keyed { accession, cik, form, filed }, row) in decode(batch)?.into_iter().zip(decode(batch)?) {
                    visit(Key { accession: accession.unwrap_or_default(), cik, form, filed }, row);
                }
            }
            Ok(())
        })
    }

    pub fn companies(&self) -> Result<Vec<Company>> {
        let mut companies = Vec::new();
        self.each_row(|company| companies.push(company))?;
        Ok(companies)
    }

    /// As [`Self::scan`], without the key columns.
    pub(crate) fn each_row<R: Row>(&self, mut visit: impl FnMut(R)) -> Result<()> {
        self.each_group(R::TABLE, |file, group| {
            file.rows(group, None).map(|rows| rows.into_iter().for_each(&mut visit))
        })
    }

    fn each_group(&self, table: &str, mut visit: impl FnMut(&ParquetFile, usize) -> Result<()>) -> Result<()> {
        ensure!(self.format.position(table).is_some(), "{} has no table `{table}`", self.location());
        self.store.table_files(table)?.iter().try_for_each(|name| {
            let file = ParquetFile::open_existing(&self.store, name)?;
            (0..file.groups().len()).try_for_each(|group| visit(&file, group))
        })
    }

    /// Tries again once, since a run that finishes meanwhile deletes the segments it has replaced.
    pub(crate) fn with_index<T>(&self, read: impl Fn(&Index) -> Result<T>) -> Result<T> {
        let attempt = || read(&Catalog::load(&self.store)?.index);
        attempt().or_else(|_| attempt())
    }

    pub(super) fn search<R: Row + Send>(&self, index: &Index, query: &Query, take: Take<R>) -> Result<()> {
        match query {
            Query::All => self.select(index, |_: &ByCik| true, take),
            Query::Accession(accession) => take(index.find(&self.store, accession)?),
            Query::Cik(cik) => self.select(index, |entry: &ByCik| entry.cik == Some(*cik), take),
            Query::Name(text) => {
                let name = regex::RegexBuilder::new(&regex::escape(text)).case_insensitive(true).build()?;
                self.select(
                    index,
                    |entry: &ByName| entry.company.as_ref().is_some_and(|held| name.is_match(held)),
                    take,
                )
            }
            Query::Ticker(ticker) => take(self.search_ticker(index, ticker)?),
        }
    }

    /// Hands over the entries that pass a test, a few segments at a time.
    fn select<P: Row, R: Row + Send>(
        &self,
        index: &Index,
        passes: impl Fn(&P) -> bool + Sync,
        take: Take<R>,
    ) -> Result<()> {
        index.files().collect::<Vec<_>>().chunks(SEGMENTS_AT_ONCE).try_for_each(|files| {
            let found = files.par_iter().map(|file| ParquetFile::open_existing(&self.store, file)?.select(&passes));
            found.collect::<Result<Vec<_>>>()?.into_iter().try_for_each(&mut *take)
        })
    }

    fn search_ticker<R: Row + Send>(&self, index: &Index, ticker: &str) -> Result<Vec<R>> {
        // The SEC's list writes BRK-B where a cover page writes BRK.B.
        let plain = |byte: u8| if byte == b'.' { b'-' } else { byte.to_ascii_uppercase() };
        let is_ticker = |held: &str| held.bytes().map(plain).eq(ticker.bytes().map(plain));
        let listed = self.companies()?.into_iter().filter(|company| is_ticker(&company.ticker));
        let mut ciks: FxHashSet<i64> = listed.map(|company| company.cik).collect();
        if ciks.is_empty() {
            let shows_it = |entry: &ByTicker| entry.tickers.iter().any(|held| is_ticker(held));
            let covers: Vec<Listed> = index.select(&self.store, shows_it)?;
            let latest = covers.iter().min_by_key(|cover| Reverse((cover.filed, cover.period, cover.cik)));
            let Some(cik) = latest.and_then(|cover| cover.cik) else {
                return if covers.is_empty() { Ok(Vec::new()) } else { index.select(&self.store, shows_it) };
            };
            ciks.insert(cik);
        }
        index.select(&self.store, |entry: &ByCik| entry.cik.is_some_and(|cik| ciks.contains(&cik)))
    }
}
