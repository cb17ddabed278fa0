//! Rewrites one file without some filings, or with their headers corrected. Doing it twice changes nothing more.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::Result;
use arrow_array::{ArrayRef, Date32Array, Int64Array, RecordBatch, StringArray};
use parquet::arrow::ProjectionMask;
use parquet::file::reader::ChunkReader;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::entry::Entry;
use crate::columns::{TableBuilder, TableSchema, decode};
use crate::files::{
    Depth, Encoded, Found, ParquetFile, Piece, RowGroupEncoder, Run, StagedFile, Staging, inspect, slice,
};
use crate::storage::Store;
use edgarmill_extract::rows::{Correction, Date, DocumentRow, FilingRow, Key, Party, Row};

/// What is to become of some of a file's filings, by slot.
#[derive(Default, Serialize, Deserialize)]
pub struct Edit {
    pub remove: BTreeSet<u32>,
    /// With the file that the rows end up in: another one, if the filing's year changes.
    pub amend: BTreeMap<u32, (Amendment, String)>,
}

/// All of an accession's corrections as one.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Amendment {
    accession: String,
    cik: Option<i64>,
    form: Option<String>,
    filed: Option<Date>,
    header: Correction,
}

impl Amendment {
    pub fn of(mut corrections: Vec<(&Entry, Correction)>) -> Self {
        corrections.sort_by_key(|(entry, correction)| (correction.timestamp, &entry.content_hash));
        corrections.into_iter().fold(Self::default(), |earlier, (entry, later)| {
            let (key, before) = (entry.key(), earlier.header);
            let header = Correction {
                company: later.company.or(before.company),
                sic: later.sic.or(before.sic),
                period: later.period.or(before.period),
                fiscal_year_end: later.fiscal_year_end.or(before.fiscal_year_end),
                items: if later.items.is_empty() { before.items } else { later.items },
                parties: if later.parties.is_empty() { before.parties } else { later.parties },
                other_fields: overlay(before.other_fields, &later.other_fields),
                document_types: [before.document_types, later.document_types].concat(),
                ..later
            };
            let (cik, form, filed) = (key.cik.or(earlier.cik), key.form.or(earlier.form), key.filed.or(earlier.filed));
            Self { accession: key.accession, cik, form, filed, header }
        })
    }

    /// Corrects an entry, and returns the amendment with that entry's whole key.
    pub fn applied_to(&self, entry: &mut Entry) -> Self {
        entry.cik = self.cik.or(entry.cik);
        entry.form = self.form.as_deref().map(Into::into).or(entry.form.take());
        entry.filed = self.filed.or(entry.filed);
        entry.company = self.header.company.clone().or(entry.company.take());
        entry.period = self.header.period.or(entry.period);
        let Key { accession, cik, form, filed } = entry.key();
        Self { accession, cik, form, filed, header: self.header.clone() }
    }

    pub fn key(&self) -> Key {
        Key { accession: self.accession.clone(), cik: self.cik, form: self.form.clone(), filed: self.filed }
    }

    /// Whether it sets any column of this table besides the key.
    pub fn touches(&self, table: &str) -> bool {
        match table {
            FilingRow::TABLE => true,
            Party::TABLE => !self.header.parties.is_empty(),
            DocumentRow::TABLE => !self.header.document_types.is_empty(),
            _ => false,
        }
    }

    fn correct(&self, table: &str, batches: &[RecordBatch]) -> Result<Vec<RecordBatch>> {
        let header = &self.header;
        Ok(match table {
            _ if !self.touches(table) => batches.iter().map(|batch| self.rekey(batch)).collect::<Result<_>>()?,
            FilingRow::TABLE => {
                self.build(decode(batches)?.into_iter().map(|row| correct_filing(row, header)).collect())
            }
            Party::TABLE => self.build::<Party>(
                header.parties.iter().map(|party| serde_json::from_str(party)).collect::<Result<_, _>>()?,
            ),
            _ => self.build(decode(batches)?.into_iter().map(|row| correct_document(row, header)).collect()),
        })
    }

    fn build<R: Row + Send>(&self, rows: Vec<R>) -> Vec<RecordBatch> {
        TableBuilder::batches(&TableSchema::of::<R>(), &self.key(), &rows)
    }

    fn rekey(&self, batch: &RecordBatch) -> Result<RecordBatch> {
        let (rows, mut columns) = (batch.num_rows(), batch.columns().to_vec());
        let key: [ArrayRef; 3] = [
            Arc::new(Int64Array::from(vec![self.cik; rows])),
            Arc::new(StringArray::from(vec![self.form.as_deref(); rows])),
            Arc::new(Date32Array::from(vec![self.filed.map(|filed| filed.to_epoch_days()); rows])),
        ];
        columns.splice(1..=key.len(), key);
        Ok(RecordBatch::try_new(batch.schema(), columns)?)
    }
}

fn correct_filing(row: FilingRow, header: &Correction) -> FilingRow {
    FilingRow {
        company: header.company.clone().or(row.company),
        sic: header.sic.or(row.sic),
        period: header.period.or(row.period),
        fiscal_year_end: header.fiscal_year_end.clone().or(row.fiscal_year_end),
        items: if header.items.is_empty() { row.items } else { header.items.clone() },
        other_fields: overlay(row.other_fields, &header.other_fields),
        ..row
    }
}

/// `NAME=value` fields, with those that `later` names replaced.
fn overlay(mut fields: Vec<String>, later: &[String]) -> Vec<String> {
    let names: BTreeSet<_> = later.iter().map(|field| field.split('=').next()).collect();
    fields.retain(|field| !names.contains(&field.split('=').next()));
    fields.extend_from_slice(later);
    fields
}

fn correct_document(row: DocumentRow, header: &Correction) -> DocumentRow {
    let prefix = format!("{}=", row.document);
    let corrected = header.document_types.iter().rev().find_map(|pair| pair.strip_prefix(&prefix));
    DocumentRow { r#type: corrected.map(String::from).or(row.r#type), ..row }
}

impl Edit {
    /// Takes and returns the revision that the file must have. A damaged or outdated file is left as it is, since a
    /// new checksum would vouch for it; it then disagrees with the index, which `status` reports.
    pub fn apply(&self, staging: &Staging, name: &str, revision: Option<&str>) -> Result<Option<String>> {
        let store = &staging.store;
        let next = match self.amend.is_empty() {
            true => revision.map(String::from),
            false => Some(format!("{:016x}", xxh3_64(&serde_json::to_vec(self)?))),
        };
        let is_current =
            |file: &ParquetFile| revision.is_none() || [revision, next.as_deref()].contains(&file.revision());
        let file = match inspect(store, name, Depth::Footer)? {
            Found::Intact(file) if is_current(&file) => Some(file),
            Found::Gone => None,
            _ => return Ok(next),
        };
        let Ok(groups) = file.as_ref().map_or(Ok(Vec::new()), ParquetFile::runs) else { return Ok(next) };
        let slots = || groups.iter().flatten().map(|run| run.slot);
        let held: BTreeSet<u32> = slots().filter(|slot| self.names(*slot)).collect();
        // A correction may name the parties of a filing that had none. Nothing else adds rows.
        let is_parties = table_of(name) == Party::TABLE;
        let added: Vec<u32> = self.amend.keys().copied().filter(|slot| is_parties && !held.contains(slot)).collect();
        if held.is_empty() && added.is_empty() {
            return Ok(file.map_or(next, |file| file.revision().map(String::from)));
        }
        if added.is_empty() && slots().all(|slot| self.remove.contains(&slot)) {
            return store.delete(name).map(|()| None);
        }
        if let Found::Damaged = inspect(store, name, Depth::Bytes)? {
            return Ok(next);
        }
        let schema = file.as_ref().map_or_else(|| TableSchema::of::<Party>().arrow, |file| file.schema().clone());
        let encoder = RowGroupEncoder::new(schema)?;
        let rewrite = Rewrite { edit: self, staging, name, output: staging.file(encoder.clone())?, encoder };
        if let Some(file) = &file {
            // Removed rows leave no bytes behind, and a bucket's readers refuse a replaced file in any case.
            match self.remove.is_empty() && matches!(store, Store::Folder(_)) {
                true => rewrite.in_place(file, &groups)?,
                false => rewrite.tightly(file, &groups)?,
            }
        }
        for slot in added {
            rewrite.output.write(rewrite.amended(slot, &[])?)?;
        }
        if rewrite.output.is_empty() {
            return store.delete(name).map(|()| None);
        }
        rewrite.output.set_revision(next.as_deref());
        rewrite.output.publish(store, name).map(|()| next)
    }

    fn names(&self, slot: u32) -> bool {
        self.remove.contains(&slot) || self.amend.contains_key(&slot)
    }
}

fn table_of(file: &str) -> &str {
    file.split_once('/').map_or(file, |(table, _)| table)
}

struct Rewrite<'a> {
    edit: &'a Edit,
    staging: &'a Staging,
    name: &'a str,
    encoder: Arc<RowGroupEncoder>,
    output: StagedFile,
}

impl Rewrite<'_> {
    fn tightly(&self, file: &ParquetFile, groups: &[Vec<Run>]) -> Result<()> {
        groups.iter().enumerate().try_for_each(|(group, runs)| match self.changes(runs) {
            true => self.output.write(self.edited(file, group, runs)?),
            false => self.copy(file, group, runs),
        })
    }

    /// Keeps every old row group at its offset, the replaced ones as unused bytes, since DuckDB reads a file's footer
    /// and then opens it again for the rows. A new group takes room that the rewrite before this one left unused, or
    /// else goes at the end, so the file does not grow with each correction.
    fn in_place(&self, file: &ParquetFile, groups: &[Vec<Run>]) -> Result<()> {
        let mut waiting: Vec<Encoded> = Vec::new();
        for (group, runs) in groups.iter().enumerate().filter(|(_, runs)| self.changes(runs)) {
            waiting.extend(self.output.encode(self.edited(file, group, runs)?)?);
        }
        for (group, runs) in groups.iter().enumerate() {
            let metadata = &file.groups()[group];
            let start = metadata.column(0).byte_range().0;
            let room = || start.saturating_sub(self.output.position());
            while let Some(fitting) = waiting.iter().position(|encoded| encoded.bytes() <= room()) {
                self.output.write_encoded(waiting.remove(fitting))?;
            }
            self.output.write_unused(&vec![0; room() as usize])?;
            if self.changes(runs) {
                let window = file.window(group, &ProjectionMask::all())?;
                self.output.write_unused(&window.get_bytes(start, metadata.compressed_size() as usize)?)?;
            } else {
                self.copy(file, group, runs)?;
            }
        }
        waiting.into_iter().try_for_each(|encoded| self.output.write_encoded(encoded))
    }

    fn changes(&self, runs: &[Run]) -> bool {
        runs.iter().any(|run| self.edit.names(run.slot))
    }

    fn copy(&self, file: &ParquetFile, group: usize, runs: &[Run]) -> Result<()> {
        self.output.copy(&file.window(group, &ProjectionMask::all())?, &file.groups()[group], Run::counts(runs))
    }

    /// The rows that a row group keeps.
    fn edited(&self, file: &ParquetFile, group: usize, runs: &[Run]) -> Result<Piece> {
        if runs.iter().all(|run| self.edit.remove.contains(&run.slot)) {
            return Ok(Piece::default());
        }
        let (batches, mut kept) = (file.batches(group, None)?, Piece::default());
        for stretch in runs.chunk_by(|a, b| !self.edit.names(a.slot) && !self.edit.names(b.slot)) {
            let (first, last) = (&stretch[0], &stretch[stretch.len() - 1]);
            let rows = slice(&batches, first.rows.start..last.rows.end);
            if self.edit.amend.contains_key(&first.slot) {
                kept.extend(self.amended(first.slot, &rows)?);
            } else if !self.edit.remove.contains(&first.slot) {
                kept.extend(Piece::new(rows, Run::counts(stretch)));
            }
        }
        Ok(kept)
    }

    /// A filing's corrected rows, if they stay in this file. Otherwise they are published in their own.
    fn amended(&self, slot: u32, rows: &[RecordBatch]) -> Result<Piece> {
        let (amendment, destination) = &self.edit.amend[&slot];
        let batches = amendment.correct(table_of(self.name), rows)?;
        let count: usize = batches.iter().map(RecordBatch::num_rows).sum();
        if count == 0 {
            return Ok(Piece::default());
        }
        let piece = Piece::new(batches, vec![(slot, count as u32)]);
        if destination == self.name {
            return Ok(piece);
        }
        let moved = self.staging.file(self.encoder.clone())?;
        moved.write(piece)?;
        moved.publish(&self.staging.store, destination)?;
        Ok(Piece::default())
    }
}
