//! Decides, for one accession, which copy each table keeps and what its corrections make of it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::Result;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_128;

use crate::records::{Amendment, Damage, Edit, Entry, TableSet, year_of};
use edgarmill_extract::rows::{Correction, CorrectionKind};

/// Gathers the edits that decisions call for, by file.
pub struct Deduplicator<'a> {
    pub tables: &'a [String],
    pub edits: BTreeMap<String, Edit>,
}

impl Deduplicator<'_> {
    /// Takes all the entries of an accession, and returns those that stay. `read` fetches a correction's row.
    pub fn resolve(
        &mut self,
        entries: Vec<Entry>,
        mut read: impl FnMut(&Entry) -> Result<Correction>,
    ) -> Result<Vec<Entry>> {
        let (corrections, copies): (Vec<_>, Vec<_>) = entries.into_iter().partition(|entry| entry.notice.is_some());
        let corrections = self.distinct(corrections);
        if corrections.iter().any(|correction| correction.notice == Some(CorrectionKind::Deletion)) {
            copies.iter().for_each(|copy| self.remove(copy, copy.tables));
            return Ok(corrections);
        }
        let mut copies = self.best(copies);
        if !copies.is_empty() && !corrections.is_empty() {
            let rows =
                corrections.iter().map(|correction| Ok((correction, read(correction)?))).collect::<Result<_>>()?;
            let amendment = Amendment::of(rows);
            copies.iter_mut().for_each(|copy| self.amend(copy, &amendment));
        }
        copies.extend(corrections);
        Ok(copies)
    }

    fn distinct(&mut self, mut corrections: Vec<Entry>) -> Vec<Entry> {
        corrections
            .sort_by_cached_key(|it| (it.content_hash.clone(), it.source.clone(), it.member.clone(), it.generation));
        corrections.dedup_by(|later, kept| {
            let is_repeat = later.content_hash == kept.content_hash;
            if is_repeat {
                self.remove(later, later.tables);
            }
            is_repeat
        });
        corrections
    }

    /// Each table goes to the best copy that was extracted for it, so that a run for fewer tables removes no rows.
    fn best(&mut self, copies: Vec<Entry>) -> Vec<Entry> {
        let latest = copies.iter().map(|copy| copy.generation).max();
        // Nothing can supersede the latest run's copies, which keeps a pile of duplicates from taking quadratic time.
        let is_old = |copy: &Entry| Some(copy.generation) != latest && copies.iter().any(|new| supersedes(new, copy));
        let old: Vec<bool> = copies.iter().map(is_old).collect();
        let stands_for_others = copies.iter().any(|copy| copy.stands_for_others || copy.source != copies[0].source);
        let mut ranked: Vec<_> = old.into_iter().zip(copies).collect();
        ranked.sort_by(|a, b| (a.0, rank(&a.1)).cmp(&(b.0, rank(&b.1))));
        let mut taken = TableSet::default();
        let standing = ranked.into_iter().filter_map(|(_, copy)| {
            self.remove(&copy, copy.tables.intersection(taken));
            let tables = copy.tables.without(taken);
            taken = taken.union(tables);
            (!tables.is_empty()).then_some(Entry { tables, stands_for_others, ..copy })
        });
        standing.collect()
    }

    pub fn remove(&mut self, entry: &Entry, tables: TableSet) {
        for place in tables.places() {
            self.edits.entry(entry.file(&self.tables[place])).or_default().remove.insert(entry.slot);
        }
    }

    fn amend(&mut self, copy: &mut Entry, amendment: &Amendment) {
        let before = copy.clone();
        let amendment = amendment.applied_to(copy);
        if year_of(copy.filed) != year_of(before.filed) {
            copy.part = format!("{}-{}", before.part, before.slot).into();
        }
        for table in copy.tables.places().map(|place| &self.tables[place]) {
            if amendment.key() != before.key() || amendment.touches(table) {
                let edit = self.edits.entry(before.file(table)).or_default();
                edit.amend.insert(copy.slot, (amendment.clone(), copy.file(table)));
            }
        }
    }
}

/// The latest reading of each place, a source or a member of one, among some new entries.
///
/// A lone `report.htm` has a synthetic accession, made from its bytes. When the file is edited it gets another, so
/// only its place shows that the new filing replaces the old.
pub struct Successors(FxHashMap<u128, (u32, u64, Damage)>);

impl Successors {
    pub fn among(entries: &[Entry]) -> Self {
        let mut latest = FxHashMap::default();
        for entry in entries {
            let reading = (entry.generation, entry.source_version, entry.damage);
            latest.entry(place(entry)).and_modify(|known| *known = reading.max(*known)).or_insert(reading);
        }
        Self(latest)
    }

    /// Whether the entry's input has since changed, and holds something no more damaged in its place.
    pub fn replace(&self, old: &Entry) -> bool {
        let is_later = |&(generation, version, damage): &(u32, u64, Damage)| {
            generation > old.generation && version != old.source_version && damage <= old.damage
        };
        old.notice.is_none() && !old.stands_for_others && self.0.get(&place(old)).is_some_and(is_later)
    }
}

fn place(entry: &Entry) -> u128 {
    xxh3_128(entry.source.as_bytes()).rotate_left(1) ^ xxh3_128(entry.member.as_deref().unwrap_or_default().as_bytes())
}

/// Whether `new` is a later reading of the same input: of the same bytes, or of a changed input and no more damaged.
fn supersedes(new: &Entry, old: &Entry) -> bool {
    new.generation > old.generation
        && new.source == old.source
        && (new.content_hash == old.content_hash && new.member <= old.member
            || new.source_version != old.source_version && new.damage <= old.damage)
}

/// The lowest wins. Past the hash, the copies hold the same bytes, and the order only has to be a fixed one.
fn rank(copy: &Entry) -> impl Ord {
    let reading = (Reverse(copy.extractor), Reverse(copy.tables.places().count()));
    (copy.damage, copy.dialect, &copy.content_hash, reading, &copy.source, &copy.member, &copy.part, copy.slot)
}
