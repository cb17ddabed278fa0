//! Moves filings from sources to batches, on threads that all do the same.
//!
//! A thread extracts while filings are queued, and starts on the next source when none are. So one large archive
//! feeds every core, and more archives inflate at once only when inflating is what holds the run back. A reader
//! that finds the queue full extracts from it, which bounds the queue in bytes without idling a thread.

use std::ops::{ControlFlow, Range};
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Barrier, OnceLock};

use anyhow::{Error, Result, anyhow};
use crossbeam_channel::{Receiver, Sender};
use parking_lot::Mutex;

use super::filing::{Fault, Worker};
use crate::dataset::{Batch, Reading, Receipt, Writer};
use crate::progress::{Hooks, Progress, Tally};
use crate::rows::{Problem, Severity, Stage};
use crate::source::{Event, Source, read_ahead};
use crate::submission::Stored;

/// Sources are published together, in one set of files, until they come to this many stored bytes.
const BATCH_BYTES: u64 = 1 << 30;
/// Filings travel, and small sources are handed out, in units of this many bytes.
const WORK_UNIT_BYTES: u64 = 4 << 20;
/// What even the smallest source or filing counts as, so that bytes bound their number too.
const LEAST_BYTES: u64 = 8 << 10;
/// Four work units for each thread, so that none runs dry while a reader inflates.
const QUEUED_BYTES_PER_THREAD: usize = 16 << 20;

pub struct Pipeline<'a> {
    pub worker: Worker<'a>,
    pub writer: &'a Writer<'a>,
    pub sources: &'a [Source],
    pub shard: Option<(u32, u32)>,
    pub hooks: &'a Hooks,
}

/// A batch that is still being filled. Whoever lets go of it last commits it.
struct OpenBatch<'a> {
    batch: Batch<'a>,
    sources: Range<usize>,
    faults: Mutex<Vec<(usize, Fault)>>,
}

/// Filings on their way to a worker, each with its source's place.
struct WorkUnit<'a> {
    open: Arc<OpenBatch<'a>>,
    filings: Vec<(usize, Stored)>,
    bytes: usize,
}

struct Running<'a> {
    pipeline: &'a Pipeline<'a>,
    queue: Receiver<WorkUnit<'a>>,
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
            let sender = senders.lock().pop().expect("a sender for each thread");
            running.work(sender, || reads.lock().next());
        });
        let tally = std::mem::take(&mut *running.tally.lock());
        running.failure.into_inner().map_or(Ok(tally), Err)
    }

    /// Stretches of sources for one thread to read, each with its batch.
    fn reads(&self) -> Vec<(Arc<OpenBatch<'a>>, Range<usize>)> {
        let batches = self.split(0..self.sources.len(), BATCH_BYTES).into_iter();
        let reads = batches.flat_map(|sources| {
            let open =
                Arc::new(OpenBatch { batch: self.writer.batch(), sources: sources.clone(), faults: Mutex::default() });
            self.split(sources, WORK_UNIT_BYTES).into_iter().map(move |read| (open.clone(), read))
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
    fn work(&self, sender: Sender<WorkUnit<'a>>, next_read: impl Fn() -> Option<(Arc<OpenBatch<'a>>, Range<usize>)>) {
        while !self.is_halted() {
            if let Ok(unit) = self.queue.try_recv() {
                self.extract(unit);
            } else if let Some((open, sources)) = next_read() {
                self.read(&open, sources, &sender);
                self.release(open);
            } else {
                break;
            }
        }
        drop(sender);
        self.queue.iter().for_each(|unit| self.extract(unit));
    }

    fn read(&self, open: &Arc<OpenBatch<'a>>, sources: Range<usize>, sender: &Sender<WorkUnit<'a>>) {
        let (mut filings, mut bytes, mut strays) = (Vec::new(), 0, 0);
        read_ahead(&self.pipeline.sources[sources.clone()]);
        let memory = self.pipeline.hooks.memory.as_deref();
        for at in sources {
            let mut sink = |event| {
                match event {
                    Event::Filing(stored) if memory.is_some_and(|memory| memory.refuses(&stored)) => {
                        open.faults.lock().push((at, Fault::Problem(out_of_memory(&stored))));
                    }
                    Event::Filing(stored) => {
                        bytes += stored.size().max(LEAST_BYTES as usize);
                        filings.push((at, stored));
                    }
                    Event::Stray => strays += 1,
                    Event::Problem(problem) => open.faults.lock().push((at, Fault::Problem(problem))),
                    Event::Progress(bytes) => self.pipeline.hooks.report(Progress::BytesRead(bytes)),
                }
                if bytes >= WORK_UNIT_BYTES as usize {
                    let (filings, bytes) = (std::mem::take(&mut filings), std::mem::take(&mut bytes));
                    self.send(WorkUnit { open: open.clone(), filings, bytes }, sender);
                }
                if self.is_halted() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            };
            if panic::catch_unwind(AssertUnwindSafe(|| self.pipeline.sources[at].read(&mut sink))).is_err() {
                let problem = Problem::error(Stage::Source, "panic", "unpacking it panicked");
                open.faults.lock().push((at, Fault::Problem(problem)));
            }
        }
        self.tally.lock().strays += strays;
        if !filings.is_empty() {
            self.send(WorkUnit { open: open.clone(), filings, bytes }, sender);
        }
    }

    fn send(&self, unit: WorkUnit<'a>, sender: &Sender<WorkUnit<'a>>) {
        self.queued_bytes.fetch_add(unit.bytes, Relaxed);
        assert!(sender.send(unit).is_ok(), "the queue outlives its senders");
        while self.queued_bytes.load(Relaxed) > self.queue_limit
            && let Ok(unit) = self.queue.try_recv()
        {
            self.extract(unit);
        }
    }

    fn extract(&self, unit: WorkUnit<'a>) {
        let WorkUnit { open, mut filings, bytes } = unit;
        self.queued_bytes.fetch_sub(bytes, Relaxed);
        let (Pipeline { worker, sources, hooks, .. }, mut tally) = (self.pipeline, Tally::default());
        let largest = filings.iter().map(|(_, stored)| stored).max_by_key(|stored| stored.size()).cloned();
        let mut work = || {
            self.attempt(|| {
                let mut chunk = open.batch.chunk();
                for (at, stored) in filings.drain(..).take_while(|_| !self.is_halted()) {
                    let fault = worker.process(&sources[at], &stored, &mut chunk, &mut tally);
                    open.faults.lock().extend(fault.map(|fault| (at, fault)));
                }
                chunk.flush()
            })
        };
        match hooks.memory.as_deref().zip(largest) {
            Some((memory, largest)) => memory.watch(&largest, &mut work),
            None => work(),
        }
        hooks.report(Progress::FilingsExtracted(tally.filings));
        self.tally.lock().add(tally);
        self.release(open);
    }

    fn release(&self, open: Arc<OpenBatch>) {
        // Halting is final, so a batch that gets past this check has had all of its filings.
        let Some(open) = Arc::into_inner(open).filter(|_| !self.is_halted()) else { return };
        let receipt = Receipt { read: self.readings(&open), ..self.pipeline.worker.work.receipt(self.pipeline.shard) };
        self.attempt(|| open.batch.commit(&receipt));
    }

    fn readings(&self, open: &OpenBatch) -> Vec<Reading> {
        let sources = self.pipeline.sources[open.sources.clone()].iter();
        let reading = |source: &Source| Reading {
            location: source.location.clone(),
            version: source.version.clone(),
            ..Reading::default()
        };
        let mut readings: Vec<Reading> = sources.map(reading).collect();
        for (at, fault) in open.faults.lock().drain(..) {
            let reading = &mut readings[at - open.sources.start];
            match fault {
                Fault::Incomplete => reading.is_damaged = true,
                Fault::Problem(problem) => {
                    let problem = Problem { source: reading.location.clone(), ..problem };
                    self.tally.lock().count(&problem, None);
                    reading.is_damaged |= problem.severity == Severity::Error;
                    reading.problems.push(problem);
                }
            }
        }
        let damaged = readings.iter().filter(|reading| reading.is_damaged);
        self.tally.lock().damaged.extend(damaged.map(|reading| reading.location.clone()));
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
        self.pipeline.hooks.stop.load(Relaxed) || self.failure.get().is_some()
    }
}

fn out_of_memory(filing: &Stored) -> Problem {
    let member = filing.member.as_ref().map(|member| format!("{member}: ")).unwrap_or_default();
    let (accession, megabytes) = (filing.header().key.accession, filing.size() / 1_000_000);
    let message =
        format!("{member}{accession}, of {megabytes} MB, needs more memory than there is: run again with more");
    Problem::error(Stage::Source, "out_of_memory", message)
}
