//! Moves filings from sources to batches, on threads that all do the same.
//!
//! A thread extracts while filings are queued, and starts on the next source when none are. So one large archive
//! feeds every core, and more archives inflate at once only when inflating is what holds the run back. A reader
//! that finds the queue full extracts from it, which bounds the queue in bytes without idling a thread.

use std::ops::{ControlFlow, Range};
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Barrier, Mutex, OnceLock};

use anyhow::{Error, Result, anyhow};
use crossbeam_channel::{Receiver, Sender};

use super::filing::{Fault, Worker};
use super::progress::Progress;
use super::summary::Tally;
use crate::dataset::{Batch, Reading, Receipt, Writer, locked};
use crate::rows::{Problem, Severity, Stage};
use crate::source::{Event, Source};
use crate::submission::Stored;

/// Sources are published together, in one set of files, until they come to this many stored bytes.
const BATCH_BYTES: u64 = 1 << 30;
/// Filings travel, and small sources are handed out, in lots of this many bytes.
const LOT_BYTES: u64 = 4 << 20;
/// What even the smallest source or filing counts as, so that bytes bound their number too.
const LEAST_BYTES: u64 = 8 << 10;
const QUEUED_BYTES_PER_THREAD: usize = 16 << 20;

pub struct Pipeline<'a> {
    pub worker: Worker<'a>,
    pub writer: &'a Writer<'a>,
    pub sources: &'a [Source],
    pub shard: Option<(u32, u32)>,
    pub progress: &'a Progress,
    pub stop: &'a AtomicBool,
}

/// A batch that is still being filled. Whoever lets go of it last commits it.
struct Open<'a> {
    batch: Batch<'a>,
    sources: Range<usize>,
    faults: Mutex<Vec<(usize, Fault)>>,
}

/// Filings on their way to a worker, each with its source's place.
struct Lot<'a> {
    open: Arc<Open<'a>>,
    filings: Vec<(usize, Stored)>,
    bytes: usize,
}

struct Running<'a> {
    pipeline: &'a Pipeline<'a>,
    queue: Receiver<Lot<'a>>,
    queued_bytes: AtomicUsize,
    queue_limit: usize,
    tally: Mutex<Tally>,
    failure: OnceLock<Error>,
}

impl<'a> Pipeline<'a> {
    /// Reads all the sources, on every thread of the current pool.
    pub fn run(&'a self) -> Result<Tally> {
        let threads = rayon::current_num_threads();
        let (sender, queue) = crossbeam_channel::unbounded();
        let senders = Mutex::new(vec![sender; threads]);
        let running = Running {
            pipeline: self,
            queue,
            queued_bytes: AtomicUsize::new(0),
            queue_limit: threads * QUEUED_BYTES_PER_THREAD,
            tally: Mutex::default(),
            failure: OnceLock::new(),
        };
        let reads = Mutex::new(self.reads().into_iter());
        let started = Barrier::new(threads);
        rayon::broadcast(|_| {
            // A thread that began late could find itself waiting for the queue inside work stolen from a reader.
            started.wait();
            let sender = locked(&senders).pop().expect("a sender for each thread");
            running.work(sender, || locked(&reads).next());
        });
        let tally = std::mem::take(&mut *locked(&running.tally));
        running.failure.into_inner().map_or(Ok(tally), Err)
    }

    /// Stretches of sources for one thread to read, each with its batch.
    fn reads(&self) -> Vec<(Arc<Open<'a>>, Range<usize>)> {
        let batches = self.split(0..self.sources.len(), BATCH_BYTES).into_iter();
        let reads = batches.flat_map(|sources| {
            let open =
                Arc::new(Open { batch: self.writer.batch(), sources: sources.clone(), faults: Mutex::default() });
            self.split(sources, LOT_BYTES).into_iter().map(move |read| (open.clone(), read))
        });
        reads.collect()
    }

    fn split(&self, sources: Range<usize>, limit: u64) -> Vec<Range<usize>> {
        let (mut stretches, mut start, mut bytes) = (Vec::new(), sources.start, 0);
        for at in sources.clone() {
            bytes += self.sources[at].size.max(LEAST_BYTES);
            if bytes >= limit || at + 1 == sources.end {
                stretches.push(start..at + 1);
                (start, bytes) = (at + 1, 0);
            }
        }
        stretches
    }
}

impl<'a> Running<'a> {
    fn work(&self, sender: Sender<Lot<'a>>, next_read: impl Fn() -> Option<(Arc<Open<'a>>, Range<usize>)>) {
        while !self.is_halted() {
            if let Ok(lot) = self.queue.try_recv() {
                self.extract(lot);
            } else if let Some((open, sources)) = next_read() {
                self.read(&open, sources, &sender);
                self.release(open);
            } else {
                break;
            }
        }
        drop(sender);
        self.queue.iter().for_each(|lot| self.extract(lot));
    }

    fn read(&self, open: &Arc<Open<'a>>, sources: Range<usize>, sender: &Sender<Lot<'a>>) {
        let (mut filings, mut bytes, mut strays) = (Vec::new(), 0, 0);
        for at in sources {
            let mut sink = |event| {
                match event {
                    Event::Filing(stored) => {
                        bytes += stored.size().max(LEAST_BYTES as usize);
                        filings.push((at, stored));
                    }
                    Event::Stray => strays += 1,
                    Event::Problem(problem) => locked(&open.faults).push((at, Fault::Problem(problem))),
                    Event::Progress(bytes) => self.pipeline.progress.advance(bytes),
                }
                if bytes >= LOT_BYTES as usize {
                    let (filings, bytes) = (std::mem::take(&mut filings), std::mem::take(&mut bytes));
                    self.send(Lot { open: open.clone(), filings, bytes }, sender);
                }
                if self.is_halted() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            };
            if panic::catch_unwind(AssertUnwindSafe(|| self.pipeline.sources[at].read(&mut sink))).is_err() {
                let problem = Problem::error(Stage::Source, "panic", "unpacking it panicked");
                locked(&open.faults).push((at, Fault::Problem(problem)));
            }
        }
        locked(&self.tally).strays += strays;
        if !filings.is_empty() {
            self.send(Lot { open: open.clone(), filings, bytes }, sender);
        }
    }

    fn send(&self, lot: Lot<'a>, sender: &Sender<Lot<'a>>) {
        self.queued_bytes.fetch_add(lot.bytes, Relaxed);
        assert!(sender.send(lot).is_ok(), "the queue outlives its senders");
        while self.queued_bytes.load(Relaxed) > self.queue_limit
            && let Ok(lot) = self.queue.try_recv()
        {
            self.extract(lot);
        }
    }

    fn extract(&self, lot: Lot<'a>) {
        let Lot { open, filings, bytes } = lot;
        self.queued_bytes.fetch_sub(bytes, Relaxed);
        let (Pipeline { worker, sources, progress, .. }, mut tally) = (self.pipeline, Tally::default());
        self.attempt(|| {
            let mut chunk = open.batch.chunk();
            for (at, stored) in filings.into_iter().take_while(|_| !self.is_halted()) {
                let fault = worker.process(&sources[at], &stored, &mut chunk, &mut tally);
                locked(&open.faults).extend(fault.map(|fault| (at, fault)));
            }
            chunk.flush()
        });
        progress.count(tally.filings);
        locked(&self.tally).add(tally);
        self.release(open);
    }

    fn release(&self, open: Arc<Open>) {
        // Halting is final, so a batch that gets past this check has had all of its filings.
        let Some(open) = Arc::into_inner(open).filter(|_| !self.is_halted()) else { return };
        let (work, shard) = (self.pipeline.worker.work, self.pipeline.shard);
        let read = self.readings(&open);
        let receipt =
            Receipt { generation: work.generation, pass: work.pass.clone(), shard, planned: Vec::new(), read };
        self.attempt(|| open.batch.commit(&receipt));
    }

    fn readings(&self, open: &Open) -> Vec<Reading> {
        let sources = self.pipeline.sources[open.sources.clone()].iter();
        let reading = |source: &Source| Reading {
            location: source.location.clone(),
            version: source.version.clone(),
            ..Reading::default()
        };
        let mut readings: Vec<Reading> = sources.map(reading).collect();
        for (at, fault) in locked(&open.faults).drain(..) {
            let reading = &mut readings[at - open.sources.start];
            match fault {
                Fault::Incomplete => reading.is_damaged = true,
                Fault::Problem(problem) => {
                    let problem = Problem { source: reading.location.clone(), ..problem };
                    locked(&self.tally).count(&problem, None);
                    reading.is_damaged |= problem.severity == Severity::Error;
                    reading.problems.push(problem);
                }
            }
        }
        let damaged = readings.iter().filter(|reading| reading.is_damaged);
        locked(&self.tally).damaged.extend(damaged.map(|reading| reading.location.clone()));
        readings
    }

    /// Any failure to write, a panic too, halts the run before the batch can be committed without those rows.
    fn attempt(&self, write: impl FnOnce() -> Result<()>) {
        let result = panic::catch_unwind(AssertUnwindSafe(write));
        if let Err(error) = result.unwrap_or_else(|_| Err(anyhow!("writing rows panicked"))) {
            self.failure.get_or_init(|| error);
        }
    }

    fn is_halted(&self) -> bool {
        self.pipeline.stop.load(Relaxed) || self.failure.get().is_some()
    }
}
