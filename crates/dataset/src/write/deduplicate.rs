//! Decides, for one accession, which copy each table keeps and what its corrections make of it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_128;

use crate::dataset::Session;
use crate::files::{Depth, inspect};
use crate::records::{Amendment, Damage, Edit, Entry, TableSet, year_of};
use crate::storage::unique_name;
use edgarmill_extract::rows::{Correction, CorrectionKind, Party, Row};
use edgarmill_extract::submission::Dialect;

/// Gathers the edits that decisions call for, by file.
pub struct Deduplicator<'a> {
    session: &'a Session,
    tables: &'a [String],
    /// The slots that each file holds intact, and the rows of each file of `corrections` by slot. Each is read once.
    slots: FxHashMap<String, FxHashSet<u32>>,
    corrections: FxHashMap<String, FxHashMap<u32, Correction>>,
    pub edits: BTreeMap<String, Edit>,
}

impl<'a> Deduplicator<'a> {
    pub fn new(session: &'a Session) -> Self {
        let (slots, corrections, edits) = Default::default();
        Self { session, tables: &session.dataset.format.tables, slots, corrections, edits }
    }

    /// Takes all the entries of an accession, and returns those that stay.
    pub fn resolve(&mut self, entries: Vec<Entry>) -> Result<Vec<Entry>> {
        let (corrections, copies): (Vec<_>, Vec<_>) = once_each(entries).partition(|entry| entry.notice.is_some());
        let corrections = self.distinct(corrections)?;
        if corrections.iter().any(|correction| correction.notice == Some(CorrectionKind::Deletion)) {
            copies.iter().for_each(|copy| self.remove(copy, copy.tables));
            return Ok(corrections);
        }
        let (mut copies, mut rows) = (self.best(copies)?, Vec::new());
        for correction in corrections.iter().filter(|_| !copies.is_empty()) {
            // A correction whose row is lost applies once `repair` has read it again.
            rows.extend(self.row_of(correction)?.map(|row| (correction, row)));
        }
        if !rows.is_empty() {
            let amendment = Amendment::of(rows);
            copies.iter_mut().for_each(|copy| self.amend(copy, &amendment));
        }
        copies.extend(corrections);
        Ok(copies)
    }

    fn distinct(&mut self, mut corrections: Vec<Entry>) -> Result<Vec<Entry>> {
        corrections.sort_by_cached_key(|it| {
            (it.content_hash.clone(), it.source.clone(), it.member.clone(), Reverse(it.generation))
        });
        let mut distinct = Vec::new();
        for same in corrections.chunk_by(|a, b| a.content_hash == b.content_hash) {
            distinct.extend(self.share_out(same.iter().map(|it| (it.clone(), TableSet::default())).collect())?);
        }
        Ok(distinct)
    }

    /// Each table goes to the best copy that was extracted for it, so that a run for fewer tables removes no rows.
    fn best(&mut self, mut copies: Vec<Entry>) -> Result<Vec<Entry>> {
        copies.sort_by(|a, b| rank(a).cmp(&rank(b)));
        let latest = copies.iter().map(|copy| copy.generation).max();
        // Nothing can supersede the latest run's copies, which keeps a pile of duplicates from taking quadratic time.
        let superseded = |copy: &Entry| {
            let later = copies.iter().take_while(|_| Some(copy.generation) != latest);
            later.filter(|new| supersedes(new, copy)).fold(TableSet::default(), |set, new| set.union(new.tables))
        };
        let superseded: Vec<TableSet> = copies.iter().map(superseded).collect();
        let stands_for_others = copies.iter().any(|copy| copy.stands_for_others || copy.source != copies[0].source);
        self.share_out(copies.into_iter().map(|copy| Entry { stands_for_others, ..copy }).zip(superseded).collect())
    }

    /// Gives each table to one of these entries, which come best first, each with the tables in which a later reading
    /// supersedes it. Rows that are gone or damaged never win over rows that are there.
    fn share_out(&mut self, ranked: Vec<(Entry, TableSet)>) -> Result<Vec<Entry>> {
        let mut won = vec![TableSet::default(); ranked.len()];
        for place in ranked.iter().fold(TableSet::default(), |set, (it, _)| set.union(it.tables)).places() {
            let mut rivals: Vec<usize> = (0..ranked.len()).filter(|at| ranked[*at].0.tables.contains(place)).collect();
            rivals.sort_by_key(|at| ranked[*at].1.contains(place));
            let mut winner = rivals[0];
            for &at in rivals.iter().filter(|_| rivals.len() > 1) {
                if self.is_there(&ranked[at].0, place)? {
                    winner = at;
                    break;
                }
            }
            won[winner] = won[winner].union(TableSet::from_iter([place]));
        }
        let standing = ranked.into_iter().zip(won).filter_map(|((entry, _), tables)| {
            self.remove(&entry, entry.tables.without(tables));
            (!tables.is_empty()).then_some(Entry { tables, ..entry })
        });
        Ok(standing.collect())
    }

    /// Whether the rows that an entry gave to a table are in their file, intact.
    fn is_there(&mut self, entry: &Entry, place: usize) -> Result<bool> {
        if !entry.filled.contains(place) || self.session.published.lock().contains(entry.part.as_str()) {
            return Ok(true);
        }
        let name = entry.file(&self.tables[place]);
        if !self.slots.contains_key(&name) {
            let file = inspect(self.session.store(), &name, Depth::Bytes)?.intact();
            self.slots.insert(name.clone(), file.map(|file| file.slots()).transpose()?.into_iter().flatten().collect());
        }
        Ok(self.slots[&name].contains(&entry.slot))
    }

    fn row_of(&mut self, correction: &Entry) -> Result<Option<Correction>> {
        let name = correction.file(Correction::TABLE);
        if !self.corrections.contains_key(&name) {
            let rows = match inspect(self.session.store(), &name, Depth::Bytes)?.intact() {
                Some(file) => file.slots()?.zip(file.all_rows()?).collect(),
                None => FxHashMap::default(),
            };
            self.corrections.insert(name.clone(), rows);
        }
        Ok(self.corrections[&name].get(&correction.slot).cloned())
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
            copy.part = unique_name().into();
        }
        if amendment.touches(Party::TABLE) {
            copy.filled = copy.filled.union(self.tables.iter().position(|it| it == Party::TABLE).into_iter().collect());
        }
        for table in copy.tables.places().map(|place| &self.tables[place]) {
            if amendment.key() != before.key() || amendment.touches(table) {
                let edit = self.edits.entry(before.file(table)).or_default();
                edit.amend.insert(copy.slot, (amendment.clone(), copy.file(table)));
            }
        }
    }
}

/// Entries for the very same rows count as one, or those rows would lose to themselves. An old copy of the dataset
/// can bring such an entry back.
fn once_each(mut entries: Vec<Entry>) -> impl Iterator<Item = Entry> {
    let rows = |entry: &Entry| (entry.part.clone(), entry.slot, year_of(entry.filed));
    entries.sort_by_key(rows);
    entries.dedup_by(|twin, kept| {
        let is_twin = rows(twin) == rows(kept);
        if is_twin {
            kept.tables = kept.tables.union(twin.tables);
        }
        is_twin
    });
    entries.into_iter()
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
    // A copy with a header beats a bare page, unless its bytes are cut.
    let kind = (copy.damage.max(Damage::Content), copy.dialect.max(Dialect::Tagged as u32));
    (kind, copy.damage, copy.dialect, &copy.content_hash, reading, &copy.source, &copy.member, &copy.part, copy.slot)
}
