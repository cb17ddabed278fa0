//! What a worker does with one filing: filter it, extract it, and add its rows and its index entry to a chunk.

use std::panic::{self, AssertUnwindSafe};

use xxhash_rust::xxh3::xxh3_64;

use super::extractor::{Extracted, Extractor};
use super::work::Work;
use crate::dataset::{Chunk, Damage, Entry, Layout, Rows, TableSet};
use crate::progress::Tally;
use crate::rows::{Correction, CorrectionKind, Problem, Row, Severity, Stage, Status, Timestamp};
use crate::source::Source;
use crate::submission::{Action, Dialect, Header, Stored};

pub struct Worker<'a> {
    pub extractor: &'a dyn Extractor,
    pub layout: &'a Layout,
    pub work: &'a Work<'a>,
}

/// A filing's rows, or a correction's, ready to be written.
struct Ready {
    entry: Entry,
    tables: Vec<Box<dyn Rows>>,
}

impl Worker<'_> {
    /// Returns what the filing shows to be wrong with its source, if anything.
    pub fn process(&self, source: &Source, stored: &Stored, chunk: &mut Chunk, tally: &mut Tally) -> Option<Fault> {
        tally.bytes += stored.size() as u64;
        // Extractors contain their own panics; this catches those of the header, which leave no key to file under.
        let read = panic::catch_unwind(AssertUnwindSafe(|| self.read(source, stored, tally))).unwrap_or_else(|_| {
            let message = format!("reading {} panicked", stored.member.as_deref().unwrap_or("it"));
            Err(Problem::error(Stage::Submission, "panic", message))
        });
        let Ready { entry, tables } = match read {
            Ok(Some(ready)) => ready,
            Ok(None) => {
                tally.passed_over += 1;
                return None;
            }
            Err(problem) => return Some(Fault::Problem(problem)),
        };
        let is_source_cut = entry.damage >= Damage::Envelope;
        let filled =
            tables.iter().filter(|rows| rows.count() > 0).filter_map(|rows| self.layout.position(rows.table()));
        let entry = Entry {
            filled: filled.collect(),
            source: source.location.clone(),
            member: stored.member.clone(),
            source_version: xxh3_64(source.version.as_bytes()),
            generation: self.work.generation,
            extractor: self.layout.version(),
            ..entry
        };
        chunk.add(&entry.key(), entry, &tables);
        is_source_cut.then_some(Fault::Incomplete)
    }

    fn read(&self, source: &Source, stored: &Stored, tally: &mut Tally) -> Result<Option<Ready>, Problem> {
        let header = stored.header();
        match header.action {
            Action::File => Ok(self.extract(source, stored, &header, tally)),
            Action::Correct(time) => self.correction(stored, CorrectionKind::Correction, time, tally).map(Some),
            Action::Delete(time) => self.correction(stored, CorrectionKind::Deletion, time, tally).map(Some),
        }
    }

    fn extract(&self, source: &Source, stored: &Stored, header: &Header, tally: &mut Tally) -> Option<Ready> {
        // Without a header, the form and company are known only once the cover has been read.
        let is_headless = header.dialect == Dialect::Absent;
        let known = if is_headless { None } else { Some(self.work.tables_for(source, &header.key)?) };
        let wanted = known.map_or_else(|| self.work.most_tables(source), |tables| tables.extracted);
        let wanted: Vec<&str> = wanted.places().map(|place| self.layout.tables[place].name).collect();
        let extracted = self.extractor.extract(stored, &wanted);
        let tables = known.or_else(|| self.work.tables_for(source, &extracted.key))?.written;
        tally.filings += 1;
        extracted.problems.iter().for_each(|problem| tally.count(problem, Some(&extracted.key.accession)));
        Some(filing(extracted, tables, header.dialect))
    }

    fn correction(
        &self,
        stored: &Stored,
        kind: CorrectionKind,
        time: Option<Timestamp>,
        tally: &mut Tally,
    ) -> Result<Ready, Problem> {
        let submission = stored.submission();
        let header = submission.header;
        // A header that is cut short could set a field to half its value, so it is reported and not applied.
        if let Some(problem) = submission.problems.into_iter().find(|problem| problem.severity == Severity::Error) {
            let message = format!("the {kind} of {} was not applied: {}", header.key.accession, problem.message);
            return Err(Problem { message, ..problem });
        }
        let typed =
            submission.documents.iter().filter_map(|document| Some((document.sequence, document.r#type.as_ref()?)));
        let said = Correction {
            kind,
            timestamp: time,
            company: header.company,
            sic: header.sic,
            period: header.period,
            fiscal_year_end: header.fiscal_year_end,
            items: header.items,
            other_fields: header.other_fields,
            parties: header.parties.iter().map(to_json).collect(),
            document_types: typed.map(|(sequence, name)| format!("{sequence}={name}")).collect(),
            ..Correction::default()
        };
        let entry = Entry {
            tables: self.layout.position(Correction::TABLE).into_iter().collect(),
            ..Entry::for_correction(&header.key, &said)
        };
        tally.corrections += 1;
        let row = Correction { source: stored.source.clone(), member: stored.member.clone(), ..said };
        Ok(Ready { entry, tables: vec![Box::new(vec![row])] })
    }
}

pub enum Fault {
    /// The filing is not all there, so its source is to be read again.
    Incomplete,
    Problem(Problem),
}

fn filing(extracted: Extracted, wanted: TableSet, dialect: Dialect) -> Ready {
    let Extracted { key, about, problems, mut tables } = extracted;
    let errors = problems.iter().filter(|problem| problem.severity == Severity::Error);
    let damage = errors.map(|problem| match problem.stage {
        _ if about.status == Status::Failed => Damage::Unreadable,
        Stage::Source | Stage::Submission => Damage::Envelope,
        _ => Damage::Content,
    });
    let entry = Entry {
        damage: damage.max().unwrap_or_default(),
        company: about.company,
        tickers: about.tickers,
        period: about.period,
        tables: wanted,
        dialect: dialect as u32,
        content_hash: about.content_hash,
        ..Entry::for_key(&key)
    };
    tables.push(Box::new(problems));
    Ready { entry, tables }
}

fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("rows are plain data")
}
