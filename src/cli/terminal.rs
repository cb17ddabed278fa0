//! Signals, and what goes to standard error: a bar on a terminal or a line now and then in a log, and summaries.

use std::fmt;
use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, LazyLock, Once};
use std::time::{Duration, Instant};

use edgarmill::progress::{Fetched, Hooks, Progress, Summary};
use edgarmill::rows::printable;
use indicatif::{DecimalBytes, HumanBytes, HumanCount, HumanDuration, ProgressBar, ProgressStyle};
use parking_lot::Mutex;
use signal_hook::consts::{SIGINT, SIGTERM};

/// The exit code of a command that a signal stopped.
pub const STOPPED: u8 = 130;
pub const STOPPED_NOTE: &str = "Stopped. Run the same command again to resume.";
/// Often enough to show life, and a day's log stays under 10,000 lines.
const LOG_INTERVAL: Duration = Duration::from_secs(10);
const TEMPLATE: &str = "{wide_bar} {decimal_bytes}/{decimal_total_bytes}  {decimal_bytes_per_sec}  {msg}  {eta} left";
const FIRST_QUERY: &str = "SELECT form, count(*) FROM filings GROUP BY ALL ORDER BY 2 DESC";

static STOP: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Hooks that show progress. Ctrl-C ends the process until the work says that it heeds the stop flag.
pub fn hooks() -> Hooks {
    let screen = Mutex::new(Screen { bar: ProgressBar::hidden(), filings: 0, logged: Instant::now() });
    Hooks { listener: Arc::new(move |progress| screen.lock().show(progress)), stop: STOP.clone(), memory: None }
}

/// From now on, Ctrl-C or SIGTERM raises the stop flag. A second signal ends the process at once.
pub fn catch_signals() -> &'static AtomicBool {
    static CAUGHT: Once = Once::new();
    CAUGHT.call_once(|| {
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register_conditional_default(signal, STOP.clone())
                .and_then(|_| signal_hook::flag::register(signal, STOP.clone()))
                .expect("these signals can be handled");
        }
    });
    &STOP
}

/// As [`hooks`], and a filing that needs too much memory costs only itself.
pub fn extracting_hooks() -> anyhow::Result<Hooks> {
    let hooks = hooks();
    #[cfg(unix)]
    let hooks = Hooks { memory: Some(super::memory::guard(&hooks)?), ..hooks };
    Ok(hooks)
}

/// Writes a line to standard error. A log that is closed, or on a full disk, must not end the run.
pub fn log(line: impl fmt::Display) {
    writeln!(io::stderr(), "{}", printable(&line.to_string())).ok();
}

pub fn exit_code(summary: &Summary) -> ExitCode {
    ExitCode::from(if summary.stopped { STOPPED } else { u8::from(summary.errors > 0) })
}

struct Screen {
    /// Counts the stored bytes of the inputs.
    bar: ProgressBar,
    filings: u64,
    logged: Instant,
}

impl Screen {
    fn show(&mut self, progress: Progress) {
        match progress {
            Progress::Stoppable => _ = catch_signals(),
            Progress::ReadingBegan(bytes) => {
                let style = ProgressStyle::with_template(TEMPLATE).expect("the template is valid");
                *self = Self { bar: ProgressBar::new(bytes).with_style(style), filings: 0, logged: Instant::now() };
            }
            Progress::BytesRead(bytes) => self.bar.inc(bytes),
            Progress::FilingsExtracted(filings) => self.count(filings),
            Progress::ReadingEnded => self.bar.finish_and_clear(),
            Progress::RunEnded(summary) => log(fmt::from_fn(|out| write_summary(summary, out))),
            Progress::Downloaded(path, size) => log(format_args!("{} ({})", path.display(), HumanBytes(size))),
            Progress::FetchEnded(Fetched {
                downloaded, bytes, skipped, absent, not_built, failed, stopped, ..
            }) => {
                let counts = format!("skipped {skipped}, absent {absent}, not built yet {not_built}, failed {failed}");
                let advice = if *stopped || *failed > 0 { " Run it again to get the rest." } else { "" };
                log(format_args!("Fetched {downloaded} ({}), {counts}.{advice}", HumanBytes(*bytes)));
            }
            Progress::Note(note) => log(note),
            Progress::Failure(failure) => log(format_args!("edgarmill: {failure}")),
        }
    }

    fn count(&mut self, more: u64) {
        self.filings += more;
        let (bar, filings) = (&self.bar, HumanCount(self.filings));
        bar.set_message(format!("{filings} filings"));
        if bar.is_hidden() && self.logged.elapsed() >= LOG_INTERVAL {
            self.logged = Instant::now();
            let [read, total, rate] =
                [bar.position(), bar.length().unwrap_or(0), bar.per_sec() as u64].map(DecimalBytes);
            log(format_args!("{read} of {total}, {rate}/s, {filings} filings, {} left", HumanDuration(bar.eta())));
        }
    }
}

fn write_summary(summary: &Summary, out: &mut fmt::Formatter) -> fmt::Result {
    if summary.stopped {
        return write!(out, "{STOPPED_NOTE}");
    }
    let (tally, seconds) = (&summary.tally, summary.elapsed.as_secs_f64());
    if summary.inputs_read == 0 {
        write!(out, "Nothing new to read.")?;
    } else {
        let (filings, inputs) = (counted(tally.filings, "filing"), counted(summary.inputs_read, "input"));
        let (size, rate) = (DecimalBytes(tally.bytes), DecimalBytes((tally.bytes as f64 / seconds) as u64));
        write!(out, "Extracted {filings} from {inputs}: {size} in {seconds:.1} s, {rate}/s.")?;
    }
    let notes = [
        (summary.inputs_skipped, "input", "already done"),
        (tally.passed_over, "filing", "filtered out or already there"),
        (tally.corrections, "notice", "of correction or deletion"),
        (tally.strays, "stray file", "passed over"),
        (tally.warnings, "warning", "in the problems table"),
        (tally.errors, "error", "in the problems table:"),
    ];
    for (count, noun, note) in notes.into_iter().filter(|(count, ..)| *count > 0) {
        write!(out, "\n  {} {note}", counted(count, noun))?;
    }
    tally.first_errors.iter().try_for_each(|error| write!(out, "\n    {error}"))?;
    if summary.is_shard {
        write!(out, "\nAfter the last shard, run `edgarmill finish` on the dataset.")?;
    } else if let Some(views) = &summary.views {
        write!(out, "\nTry:\n  duckdb -init '{}' -c '{FIRST_QUERY}'", views.replace('\'', r"'\''"))?;
    }
    Ok(())
}

fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", HumanCount(count), if count == 1 { "" } else { "s" })
}
