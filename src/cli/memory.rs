//! Keeps a filing that needs more memory than there is from ending the run.
//!
//! When memory runs out during a large filing, the command replaces its process with a new one, which resumes as
//! after any kill. The first time, filings of that size are then extracted with nothing beside them. If memory runs
//! out even so, the next process refuses that filing. What was learned travels in an argument and is stored nowhere,
//! so a kill from outside blames nothing, and every later command tries the filing again.
//!
//! Memory runs out in two ways. An allocation fails, and Rust aborts, which a handler holds up. Or the kernel kills
//! the process, which a thread forestalls by watching what is left.

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;
use std::{env, thread};

use anyhow::Result;
use edgarmill::progress::{Hooks, MemoryGuard, Progress};
use edgarmill::submission::Stored;
use parking_lot::{Mutex, RwLock};
use serde::{Deserialize, Serialize};
use signal_hook::consts::SIGABRT;
use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};
use xxhash_rust::xxh3::xxh3_64;

use super::allocator::LARGEST_BLOCK;

/// Goes before the last argument of a process that takes over from another.
const RESUMING: &str = "--after-running-out-of-memory";
/// A smaller filing is never what exhausts memory.
const LARGE_FILING_BYTES: usize = 1 << 20;
/// With less than this left, the kernel's kill is near.
const RESERVE_BYTES: u64 = 64 << 20;
/// More than a process takes in a millisecond. The watcher sleeps for as long as what is left must last.
const BYTES_PER_MILLISECOND: u64 = 8 << 20;
const SHORTEST_SLEEP: Duration = Duration::from_millis(5);
/// How long an abort waits for the watcher to replace the process.
const ABORT_DELAY: Duration = Duration::from_secs(2);

/// What the earlier processes of this command learned.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Lessons {
    /// Filings of at least this size are extracted alone.
    alone_from: Option<usize>,
    refused: Vec<u64>,
}

struct Guard {
    lessons: Lessons,
    /// Held for writing by a filing that is extracted alone.
    turn: RwLock<()>,
    /// The large filings in progress, by size and id, each with the process to start should memory run out. That is
    /// made beforehand, since nothing can be allocated then.
    suspects: Mutex<Vec<((usize, u64), Command)>>,
    is_aborting: AtomicBool,
}

/// The command's own arguments.
pub fn arguments() -> impl Iterator<Item = OsString> {
    env::args_os().take_while(|argument| argument != RESUMING)
}

pub fn guard(hooks: &Hooks) -> Result<Arc<dyn MemoryGuard>> {
    let passed_on = env::args_os().skip_while(|argument| argument != RESUMING).nth(1);
    let lessons: Option<Lessons> = passed_on.map(|text| serde_json::from_slice(text.as_encoded_bytes())).transpose()?;
    let is_resuming = lessons.is_some();
    if is_resuming {
        hooks.report(Progress::Note("Memory ran out. Resuming, to find the filing that needs it."));
        if let Some(memory) = gauge().as_mut().and_then(measure) {
            LARGEST_BLOCK.store(usize::try_from(memory.total / 2).unwrap_or(usize::MAX), Relaxed);
        }
    }
    let lessons = lessons.unwrap_or_default();
    let guard =
        Arc::new(Guard { lessons, turn: RwLock::new(()), suspects: Mutex::default(), is_aborting: false.into() });
    let (watching, aborting, hooks) = (guard.clone(), guard.clone(), hooks.clone());
    let watcher = thread::Builder::new().spawn(move || watching.keep_watch(is_resuming, &hooks))?;
    let hold_up = move || {
        aborting.is_aborting.store(true, Relaxed);
        watcher.thread().unpark();
        thread::sleep(ABORT_DELAY);
    };
    // SAFETY: the handler only stores a flag, wakes a thread and sleeps. It takes no lock and allocates nothing.
    unsafe { signal_hook::low_level::register(SIGABRT, hold_up) }?;
    Ok(guard)
}

impl MemoryGuard for Guard {
    fn refuses(&self, filing: &Stored) -> bool {
        !self.lessons.refused.is_empty() && self.lessons.refused.contains(&id(filing))
    }

    fn watch(&self, largest: &Stored, work: &mut dyn FnMut()) {
        let size = largest.size();
        let is_alone = self.lessons.alone_from.is_some_and(|least| size >= least);
        let _turn = (is_alone.then(|| self.turn.write()), (!is_alone).then(|| self.turn.read_recursive()));
        if size < LARGE_FILING_BYTES {
            return work();
        }
        let (suspect, mut lessons) = ((size, id(largest)), self.lessons.clone());
        match is_alone {
            true => lessons.refused.push(suspect.1),
            false => lessons.alone_from = Some(size),
        }
        let successor = lessons.successor();
        self.suspects.lock().push((suspect, successor));
        work();
        self.suspects.lock().retain(|(other, _)| *other != suspect);
    }
}

impl Guard {
    fn keep_watch(&self, is_resuming: bool, hooks: &Hooks) {
        // Short commands end before anything is measured.
        thread::park_timeout(SHORTEST_SLEEP * 4);
        // With no large filing in progress, the cause may be a member that is being read. That is worth one restart.
        let mut capped = (!is_resuming).then(|| Lessons::default().successor());
        let mut gauge = gauge();
        loop {
            let left = if self.is_aborting.load(Relaxed) {
                0
            } else {
                gauge.as_mut().and_then(measure).map_or(u64::MAX, |memory| memory.left)
            };
            // A new process would not know that it has been told to stop.
            if left < RESERVE_BYTES && !hooks.stop.load(Relaxed) {
                let mut suspects = self.suspects.lock();
                let largest = suspects.iter_mut().max_by_key(|(suspect, _)| *suspect).map(|(_, successor)| successor);
                if let Some(successor) = largest.or(capped.as_mut()) {
                    let failure = format!("memory is running out, and restarting failed: {}", successor.exec());
                    return hooks.report(Progress::Failure(&failure));
                }
            }
            thread::park_timeout(Duration::from_millis(left / BYTES_PER_MILLISECOND).max(SHORTEST_SLEEP));
        }
    }
}

impl Lessons {
    fn successor(&self) -> Command {
        let mut arguments = arguments();
        let name = arguments.next().unwrap_or_default();
        let mut command = Command::new(env::current_exe().map_or(name, Into::into));
        command.args(arguments).arg(RESUMING).arg(serde_json::to_string(self).expect("lessons are plain data"));
        command
    }
}

fn id(filing: &Stored) -> u64 {
    xxh3_64(format!("{:?}", (&filing.source, &filing.member, filing.size())).as_bytes())
}

struct Memory {
    total: u64,
    left: u64,
}

/// What [`measure`] needs: a view of the system that knows this process.
fn gauge() -> Option<System> {
    let (mut system, own) = (System::new().ok()?, [sysinfo::Pid::from_u32(std::process::id())]);
    let nothing = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&own), false, nothing);
    Some(system)
}

/// The machine's memory, or that of the process's control group where that is less.
fn measure(system: &mut System) -> Option<Memory> {
    system.refresh_memory_specifics(MemoryRefreshKind::everything());
    let (total, left) = (system.total_memory() + system.total_swap(), system.available_memory() + system.free_swap());
    match system.processes().values().find_map(sysinfo::Process::cgroup_limits) {
        // A group's own figure for free memory leaves out the page cache, which the kernel gives up before it kills.
        Some(group) if group.total_memory < system.total_memory() => {
            Some(Memory { total: group.total_memory, left: group.total_memory.saturating_sub(group.rss).min(left) })
        }
        _ => (total > 0).then_some(Memory { total, left }),
    }
}
