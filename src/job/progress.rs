//! Shows how far a run has come: a bar on a terminal, and a line now and then in a log.

use std::io::{self, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use indicatif::{DecimalBytes, HumanCount, HumanDuration, ProgressBar, ProgressStyle};

use crate::dataset::locked;

const LOG_INTERVAL: Duration = Duration::from_secs(10);
const TEMPLATE: &str = "{wide_bar} {decimal_bytes}/{decimal_total_bytes}  {decimal_bytes_per_sec}  {msg}  {eta} left";

/// Counts the stored bytes of the inputs.
pub struct Progress {
    bar: ProgressBar,
    filings: AtomicU64,
    logged: Mutex<Instant>,
}

impl Progress {
    pub fn new(bytes: u64) -> Self {
        let style = ProgressStyle::with_template(TEMPLATE).expect("the template is valid");
        Self {
            bar: ProgressBar::new(bytes).with_style(style),
            filings: AtomicU64::new(0),
            logged: Instant::now().into(),
        }
    }

    pub fn advance(&self, bytes: u64) {
        self.bar.inc(bytes);
    }

    pub fn count(&self, filings: u64) {
        let (bar, filings) = (&self.bar, HumanCount(self.filings.fetch_add(filings, Relaxed) + filings));
        bar.set_message(format!("{filings} filings"));
        let mut logged = locked(&self.logged);
        if bar.is_hidden() && logged.elapsed() >= LOG_INTERVAL {
            *logged = Instant::now();
            let [read, total, rate] =
                [bar.position(), bar.length().unwrap_or(0), bar.per_sec() as u64].map(DecimalBytes);
            log(format_args!("{read} of {total}, {rate}/s, {filings} filings, {} left", HumanDuration(bar.eta())));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

/// Writes a line to standard error. A log that is closed, or on a full disk, must not end the run.
pub fn log(line: impl std::fmt::Display) {
    writeln!(io::stderr(), "{line}").ok();
}
