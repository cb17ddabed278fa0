//! Copies one table's rows of some filings, in those filings' new order.
//!
//! The rows are dealt into bins of consecutive filings, through a temporary file, and each bin is sorted in memory.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, ensure};
use arrow_array::RecordBatch;
use arrow_select::interleave::interleave_record_batch;
use rustc_hash::FxHashMap;

use crate::dataset::{Dataset, Session};
use crate::files::{BATCH_ROWS, Deposit, ParquetFile, Piece, RowGroupEncoder, Runs, Spill, StagedFile};
use crate::records::{Entry, TableSet, file_name};
use edgarmill_extract::rows::CompactString;

/// Keeps a year to a dozen files or so for each table, which engines can read side by side.
pub const FILINGS_PER_FILE: u32 = 50_000;
/// A query for one company reads whole row groups, so a table's year is cut into at least this many.
const FEWEST_ROW_GROUPS: usize = 64;
/// In memory. Below this range a group's metadata and dictionaries cost more than skipping it saves.
const ROW_GROUP_BYTES: Range<usize> = 256 << 10..4 << 20;
/// A guess at what a row takes in memory beyond its encoded size, which leaves out repeated text.
const ROW_OVERHEAD_BYTES: usize = 256;
/// A slice of a batch takes a few kilobytes of its own, so a filing with fewer rows than this is copied instead.
const FEWEST_SLICED_ROWS: usize = 64;

pub fn go_on(stop: &AtomicBool) -> Result<()> {
    ensure!(!stop.load(Ordering::Relaxed), "stopped; the copy is incomplete, and the same command starts it again");
    Ok(())
}

/// Filings of one year, in their new order.
#[derive(Default)]
pub struct Order {
    pub year: i32,
    /// The new slot of the first.
    pub first_slot: u32,
    /// Each one's company and tables.
    filings: Vec<(Option<i64>, TableSet)>,
    /// Each one's place in this order, by its old part and slot.
    places: BTreeMap<CompactString, FxHashMap<u32, u32>>,
}

impl Order {
    pub fn starting_at(year: i32, first_slot: u32) -> Self {
        Self { year, first_slot, ..Self::default() }
    }

    /// Puts a filing last, and returns its entry in the copy.
    pub fn push(&mut self, entry: Entry) -> Entry {
        let slot = self.next_slot();
        self.places.entry(entry.part.clone()).or_default().insert(entry.slot, slot - self.first_slot);
        self.filings.push((entry.cik, entry.tables));
        Entry { part: part_of(slot).into(), slot, ..entry }
    }

    pub fn next_slot(&self) -> u32 {
        self.first_slot + self.filings.len() as u32
    }
}

fn part_of(slot: u32) -> String {
    format!("sorted{:04}", slot / FILINGS_PER_FILE)
}

pub struct TableCopy<'a> {
    pub source: &'a Dataset,
    pub target: &'a Session,
    pub order: &'a Order,
    /// The table's place in the layout, and its name.
    pub table: (usize, &'a str),
    /// Rows are sorted about this many bytes at a time.
    pub bin_bytes: usize,
    pub stop: &'a AtomicBool,
}

/// A filing's place in the order, and its rows among those of some batches.
type Placed = (u32, Range<usize>);

impl TableCopy<'_> {
    pub fn run(&self) -> Result<()> {
        let ends = self.ends()?;
        let bin_of = |place: u32| ends[place as usize] / self.bin_bytes;
        let mut spill = Spill::in_folder(self.target.staging.folder.path())?;
        let (mut held, mut bins) = (Held::default(), BTreeMap::new());
        self.each_group(|file, group, filings| {
            if held.bytes > self.bin_bytes {
                std::mem::take(&mut held).deal(bin_of, &mut spill, &mut bins)?;
            }
            held.add(file.batches(group, None)?, filings);
            Ok(())
        })?;
        if !bins.is_empty() {
            std::mem::take(&mut held).deal(bin_of, &mut spill, &mut bins)?;
        }

        let even_share = ends.last().map_or(0, |bytes| bytes / FEWEST_ROW_GROUPS);
        let group_bytes = even_share.clamp(ROW_GROUP_BYTES.start, ROW_GROUP_BYTES.end);
        let mut output = Output { copy: self, group_bytes, file: None };
        output.write(held)?;
        for deposits in bins.into_values() {
            go_on(self.stop)?;
            let mut held = Held::default();
            for (deposit, runs) in deposits {
                let placed = runs.into_iter().scan(0, |end, (place, rows)| {
                    *end += rows as usize;
                    Some((place, *end - rows as usize..*end))
                });
                held.add(spill.take(deposit)?, placed.collect());
            }
            output.write(held)?;
        }
        output.close_file()
    }

    /// The bytes of the sorted rows up to the end of each filing, as the files' footers suggest.
    fn ends(&self) -> Result<Vec<usize>> {
        let mut ends = vec![0; self.order.filings.len()];
        self.each_group(|file, group, filings| {
            let group = &file.groups()[group];
            let row_bytes = ROW_OVERHEAD_BYTES + (group.total_byte_size() / group.num_rows().max(1)) as usize;
            filings.into_iter().for_each(|(place, rows)| ends[place as usize] = rows.len() * row_bytes);
            Ok(())
        })?;
        (1..ends.len()).for_each(|at| ends[at] += ends[at - 1]);
        Ok(ends)
    }

    /// Visits the row groups that hold any of the order's filings.
    fn each_group(&self, mut visit: impl FnMut(&ParquetFile, usize, Vec<Placed>) -> Result<()>) -> Result<()> {
        for (part, places) in &self.order.places {
            let name = file_name(self.table.1, self.order.year, part);
            let Some(file) = ParquetFile::open(&self.source.store, &name)? else { continue };
            for (group, runs) in file.runs()?.into_iter().enumerate() {
                go_on(self.stop)?;
                let placed = runs.into_iter().filter_map(|run| Some((*places.get(&run.slot)?, run.rows)));
                let filings: Vec<Placed> =
                    placed.filter(|(place, _)| self.order.filings[*place as usize].1.contains(self.table.0)).collect();
                if !filings.is_empty() {
                    visit(&file, group, filings)?;
                }
            }
        }
        Ok(())
    }
}

/// Rows in memory, numbered through all of their batches.
#[derive(Default)]
struct Held {
    batches: Vec<RecordBatch>,
    /// Where each batch ends, and the mean size of its rows.
    ends: Vec<(usize, usize)>,
    filings: Vec<Placed>,
    bytes: usize,
}

impl Held {
    fn add(&mut self, batches: Vec<RecordBatch>, filings: Vec<Placed>) {
        let start = self.ends.last().map_or(0, |(end, _)| *end);
        self.filings.extend(filings.into_iter().map(|(place, rows)| (place, start + rows.start..start + rows.end)));
        let mut end = start;
        for batch in &batches {
            let used = batch.columns().iter().filter_map(|column| column.to_data().get_slice_memory_size().ok());
            end += batch.num_rows();
            self.ends.push((end, used.sum::<usize>() / batch.num_rows().max(1)));
            self.bytes += batch.get_array_memory_size();
        }
        self.batches.extend(batches);
    }

    /// The parts of some rows that lie in each batch, with that batch's number.
    fn locate(&self, rows: &Range<usize>) -> impl Iterator<Item = (usize, Range<usize>)> {
        let first = self.ends.partition_point(|(end, _)| *end <= rows.start);
        (first..self.batches.len()).map_while(move |at| {
            let (start, end) = (self.ends[at].0 - self.batches[at].num_rows(), self.ends[at].0);
            (start < rows.end).then(|| (at, rows.start.max(start) - start..rows.end.min(end) - start))
        })
    }

    fn bytes_of(&self, rows: &Range<usize>) -> usize {
        self.locate(rows).map(|(at, rows)| rows.len() * self.ends[at].1).sum()
    }

    /// These filings' rows, one filing after another.
    fn gather(&self, filings: &[Placed]) -> Result<Vec<RecordBatch>> {
        let is_long = |(_, rows): &Placed| rows.len() >= FEWEST_SLICED_ROWS;
        let mut gathered = Vec::new();
        for stretch in filings.chunk_by(|a, b| !is_long(a) && !is_long(b)) {
            let parts = stretch.iter().flat_map(|(_, rows)| self.locate(rows));
            if stretch.len() == 1 {
                gathered.extend(parts.map(|(at, rows)| self.batches[at].slice(rows.start, rows.len())));
                continue;
            }
            let picks: Vec<_> = parts.flat_map(|(at, rows)| rows.map(move |row| (at, row))).collect();
            for picks in picks.chunks(BATCH_ROWS) {
                gathered.push(self.pick(picks)?);
            }
        }
        Ok(gathered)
    }

    /// Interleaving costs time for each batch that it is given, so it gets only those that it draws on.
    fn pick(&self, picks: &[(usize, usize)]) -> Result<RecordBatch> {
        let (mut batches, mut numbers) = (Vec::new(), FxHashMap::default());
        let renumbered = picks.iter().map(|&(at, row)| {
            let add = || {
                batches.push(&self.batches[at]);
                batches.len() - 1
            };
            (*numbers.entry(at).or_insert_with(add), row)
        });
        let renumbered: Vec<_> = renumbered.collect();
        Ok(interleave_record_batch(&batches, &renumbered)?)
    }

    /// Sets the rows aside, with one deposit for each bin.
    fn deal(
        mut self,
        bin_of: impl Fn(u32) -> usize,
        spill: &mut Spill,
        bins: &mut BTreeMap<usize, Vec<(Deposit, Runs)>>,
    ) -> Result<()> {
        self.filings.sort_unstable_by_key(|(place, _)| *place);
        for filings in self.filings.chunk_by(|a, b| bin_of(a.0) == bin_of(b.0)) {
            let deposit = spill.put(&self.gather(filings)?)?;
            bins.entry(bin_of(filings[0].0)).or_default().push((deposit, runs_from(0, filings)));
        }
        Ok(())
    }
}

fn runs_from(first_slot: u32, filings: &[Placed]) -> Runs {
    filings.iter().map(|(place, rows)| (first_slot + place, rows.len() as u32)).collect()
}

/// Writes sorted filings to one file after another.
struct Output<'a> {
    copy: &'a TableCopy<'a>,
    /// What a row group that several companies share may hold.
    group_bytes: usize,
    file: Option<(String, StagedFile)>,
}

impl Output<'_> {
    fn write(&mut self, mut held: Held) -> Result<()> {
        let order = self.copy.order;
        let cik = |(place, _): &Placed| order.filings[*place as usize].0;
        let file = |(place, _): &Placed| (order.first_slot + place) / FILINGS_PER_FILE;
        held.filings.sort_unstable_by_key(|(place, _)| *place);
        let mut rest = &held.filings[..];
        while let Some(first) = rest.first() {
            let mut bytes = held.bytes_of(&first.1);
            let fits = |next: &&Placed| {
                bytes += held.bytes_of(&next.1);
                let most = if cik(next) == cik(first) { ROW_GROUP_BYTES.end } else { self.group_bytes };
                bytes <= most && file(next) == file(first)
            };
            let (group, later) = rest.split_at(1 + rest[1..].iter().take_while(fits).count());
            self.write_group(Piece::new(held.gather(group)?, runs_from(order.first_slot, group)))?;
            rest = later;
        }
        Ok(())
    }

    fn write_group(&mut self, group: Piece) -> Result<()> {
        let name = file_name(self.copy.table.1, self.copy.order.year, &part_of(group.runs[0].0));
        if self.file.as_ref().is_some_and(|(open, _)| *open != name) {
            self.close_file()?;
        }
        let (_, file) = match &mut self.file {
            Some(open) => open,
            none => {
                none.insert((name, self.copy.target.staging.file(RowGroupEncoder::new(group.batches[0].schema())?)?))
            }
        };
        file.write(group)
    }

    fn close_file(&mut self) -> Result<()> {
        self.file.take().map_or(Ok(()), |(name, file)| file.publish(self.copy.target.store(), &name))
    }
}
