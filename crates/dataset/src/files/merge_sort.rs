//! Sorts more rows than memory holds: sorted runs go to a temporary file, and are merged as they are read back.

use std::cmp::Ordering;
use std::collections::VecDeque;
use std::path::PathBuf;

use anyhow::Result;

use super::spill::{Deposit, Spill};
use crate::columns::{TableBuilder, TableSchema, decode};
use edgarmill_extract::rows::{Key, Row};

/// About 50 MB of index entries. Fewer rows than this never reach the disk.
const RUN_ROWS: usize = 100_000;
/// The merge holds one page of each run.
const PAGE_ROWS: usize = 1_000;

/// Takes rows through [`Self::extend`], and then yields them in order.
pub struct MergeSort<R> {
    order: fn(&R, &R) -> Ordering,
    folder: PathBuf,
    run_rows: usize,
    unsorted: Vec<R>,
    spill: Option<Spill>,
    /// From the one whose next row is last to the one whose next row is first. None is empty.
    runs: Vec<SortedRun<R>>,
}

struct SortedRun<R> {
    page: VecDeque<R>,
    later: VecDeque<Deposit>,
}

impl<R: Row + Send> MergeSort<R> {
    /// Any temporary file is made in `folder`.
    pub fn new(folder: PathBuf, order: fn(&R, &R) -> Ordering) -> Self {
        Self { order, folder, run_rows: RUN_ROWS, unsorted: Vec::new(), spill: None, runs: Vec::new() }
    }

    pub fn extend(&mut self, rows: Vec<R>) -> Result<()> {
        self.unsorted.extend(rows);
        if self.unsorted.len() < self.run_rows {
            return Ok(());
        }
        let spill = match &mut self.spill {
            Some(spill) => spill,
            none => none.insert(Spill::in_folder(&self.folder)?),
        };
        self.unsorted.sort_unstable_by(self.order);
        let (schema, mut later) = (TableSchema::bare::<R>(), VecDeque::new());
        while self.unsorted.len() > PAGE_ROWS {
            let page = self.unsorted.split_off(self.unsorted.len() - PAGE_ROWS);
            later.push_front(spill.put(&TableBuilder::batches(&schema, &Key::default(), &page))?);
        }
        let page = self.unsorted.drain(..).collect();
        self.insert(SortedRun { page, later })
    }

    /// Takes the first of the rows that are left.
    pub fn pop(&mut self) -> Result<Option<R>> {
        if !self.unsorted.is_empty() {
            self.unsorted.sort_unstable_by(self.order);
            let page = std::mem::take(&mut self.unsorted).into();
            self.insert(SortedRun { page, later: VecDeque::new() })?;
        }
        let Some(mut run) = self.runs.pop() else { return Ok(None) };
        let row = run.page.pop_front();
        self.insert(run).map(|()| row)
    }

    /// The row that [`Self::pop`] would take, once that has been called.
    pub fn peek(&self) -> Option<&R> {
        self.runs.last()?.page.front()
    }

    fn insert(&mut self, mut run: SortedRun<R>) -> Result<()> {
        if run.page.is_empty() {
            let Some((spill, deposit)) = self.spill.as_mut().zip(run.later.pop_front()) else { return Ok(()) };
            run.page = decode(&spill.take(deposit)?)?.into();
        }
        let place = self.runs.partition_point(|other| (self.order)(&other.page[0], &run.page[0]).is_ge());
        self.runs.insert(place, run);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    edgarmill_extract::row! {
        table = "", key = [];
        pub struct Named {
            pub name: String,
        }
    }

    #[test]
    fn any_number_of_runs_merges_into_order() {
        for count in [0u64, 1, 2_500, 2_501, 11_111] {
            let mut rows: Vec<Named> = (0..count).map(|at| Named { name: (at * 7_919 % 5_003).to_string() }).collect();
            let sort = MergeSort::new(std::env::temp_dir(), |a: &Named, b| a.name.cmp(&b.name));
            let mut sort = MergeSort { run_rows: 2_500, ..sort };
            rows.chunks(500).for_each(|chunk| sort.extend(chunk.to_vec()).unwrap());
            assert_eq!(sort.spill.is_some(), count >= 2_500);
            rows.sort_by(|a, b| a.name.cmp(&b.name));
            assert_eq!(std::iter::from_fn(|| sort.pop().unwrap()).collect::<Vec<_>>(), rows);
        }
    }
}
