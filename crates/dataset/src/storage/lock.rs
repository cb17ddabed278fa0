//! Keeps writers apart: different shards may run together, and anything else runs alone.

use std::fs::{self, File, TryLockError};
use std::path::Path;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use crossbeam_channel::{RecvTimeoutError, Sender};
use parking_lot::Mutex;

use super::store::{Store, unique_name};

const LOCKS: &str = "_edgarmill/locks";
const WHOLE: &str = "whole";
/// An object store has no locks, so a holder rewrites its lease this often, and one left unchanged lapses.
const LEASE: Timing = Timing { renewal: Duration::from_secs(2), lapse: Duration::from_secs(20) };

#[derive(Clone, Copy)]
struct Timing {
    renewal: Duration,
    lapse: Duration,
}

/// Held until dropped, or until its process dies.
pub struct Lock {
    /// The name of the part that it holds; empty for the whole dataset.
    pub(crate) part: String,
    _files: Vec<File>,
    lease: Option<Lease>,
}

impl Lock {
    pub(crate) fn take(store: &Store, part: &str) -> Result<Self> {
        Self::take_if_free(store, part)?.with_context(|| {
            let holder =
                if part.is_empty() { "another edgarmill" } else { "the same shard, or a run that has all of it" };
            format!("{} is in use by {holder}; try again when that has ended", store.root())
        })
    }

    pub(crate) fn take_if_free(store: &Store, part: &str) -> Result<Option<Self>> {
        let taken = match store {
            Store::Folder(root) => lock_files(&root.join(LOCKS), part).map(|files| files.map(|files| (files, None))),
            Store::Bucket(_) => Lease::take(store, part, LEASE).map(|lease| lease.map(|lease| (vec![], Some(lease)))),
        };
        let taken = taken.with_context(|| format!("cannot lock {}", store.root()))?;
        Ok(taken.map(|(files, lease)| Self { part: part.into(), _files: files, lease }))
    }

    /// Fails if another process may have taken over. Called before each commit.
    pub(crate) fn check(&self) -> Result<()> {
        let lapsed = self.lease.as_ref().is_some_and(|lease| *lease.valid_until.lock() <= Instant::now());
        ensure!(!lapsed, "the lock on the dataset lapsed while the store was out of reach; run again to resume");
        Ok(())
    }
}

fn lock_files(folder: &Path, part: &str) -> Result<Option<Vec<File>>> {
    fs::create_dir_all(folder)?;
    let wanted: &[_] = if part.is_empty() { &[(WHOLE, false)] } else { &[(WHOLE, true), (part, false)] };
    let mut files = Vec::new();
    for &(name, shared) in wanted {
        let file = File::options().create(true).read(true).append(true).open(folder.join(name))?;
        match if shared { file.try_lock_shared() } else { file.try_lock() } {
            Ok(()) => files.push(file),
            Err(TryLockError::WouldBlock) => return Ok(None),
            Err(TryLockError::Error(error)) => return Err(error.into()),
        }
    }
    Ok(Some(files))
}

struct Lease {
    valid_until: Arc<Mutex<Instant>>,
    renewer: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Lease {
    /// Each contender writes its lease before it looks for others, so two cannot both find themselves alone.
    fn take(store: &Store, part: &str, timing: Timing) -> Result<Option<Self>> {
        let part = if part.is_empty() { WHOLE } else { part };
        let own = format!("{LOCKS}/{part}.{}", unique_name());
        let lease = Self::start(store.clone(), own.clone(), timing)?;
        let conflicts = |other: &str| [WHOLE, part].iter().any(|held| other.starts_with(&format!("{LOCKS}/{held}.")));
        let mut rivals = Vec::new();
        for other in store.list(LOCKS)?.into_iter().filter(|other| *other != own && (part == WHOLE || conflicts(other)))
        {
            rivals.push((store.get(&other)?, other));
        }
        let lapsed_at = Instant::now() + timing.lapse;
        while !rivals.is_empty() && Instant::now() < lapsed_at {
            thread::sleep(timing.renewal / 2);
            for (seen, name) in std::mem::take(&mut rivals) {
                match store.get(&name)? {
                    None => {}
                    now if now == seen => rivals.push((seen, name)),
                    Some(_) => return Ok(None),
                }
            }
        }
        rivals.iter().try_for_each(|(_, name)| store.delete(name))?;
        Ok(Some(lease))
    }

    fn start(store: Store, name: String, timing: Timing) -> Result<Self> {
        let valid_until = Arc::new(Mutex::new(Instant::now() + timing.lapse));
        store.put(&name, b"0")?;
        let (release, released) = crossbeam_channel::bounded(0);
        let deadline = valid_until.clone();
        let renewer = thread::spawn(move || {
            let mut beat = 0u64;
            while released.recv_timeout(timing.renewal) == Err(RecvTimeoutError::Timeout) {
                beat += 1;
                let sent = Instant::now();
                // A lease that has once lapsed stays so.
                if store.put(&name, beat.to_string().as_bytes()).is_ok() && Instant::now() < *deadline.lock() {
                    *deadline.lock() = sent + timing.lapse;
                }
            }
            // A lease that cannot be deleted lapses.
            store.delete(&name).ok();
        });
        Ok(Self { valid_until, renewer: Some((release, renewer)) })
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if let Some((release, renewer)) = self.renewer.take() {
            drop(release);
            renewer.join().ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::storage::bucket::Bucket;

    #[test]
    fn different_shards_share_a_folder_and_nothing_else_does() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::Folder(folder.path().into());
        let shards = [Lock::take(&store, "0of2").unwrap(), Lock::take(&store, "1of2").unwrap()];
        assert!(Lock::take(&store, "0of2").is_err() && Lock::take(&store, "").is_err());
        drop(shards);
        let _whole = Lock::take(&store, "").unwrap();
        assert!(Lock::take(&store, "0of2").is_err());
    }

    #[test]
    fn a_renewed_lease_keeps_rivals_out_and_an_abandoned_one_lapses() {
        let store = Store::Bucket(Bucket::in_memory());
        let patient = Timing { renewal: Duration::from_millis(10), lapse: Duration::from_secs(60) };
        let held = Lease::take(&store, "0of2", patient).unwrap().unwrap();
        assert!(Lease::take(&store, "1of2", patient).unwrap().is_some());
        assert!(Lease::take(&store, "0of2", patient).unwrap().is_none());
        assert!(Lease::take(&store, "", patient).unwrap().is_none());
        drop(held);

        store.put(&format!("{LOCKS}/whole.dead"), b"7").unwrap();
        let hasty = Timing { lapse: Duration::from_millis(50), ..patient };
        assert!(Lease::take(&store, "0of2", hasty).unwrap().is_some());
        assert_eq!(store.list(LOCKS).unwrap(), [""; 0]);
    }
}
