//! The dataset's guarantees, through the command line.

mod compacting;
mod damaged_copies;
mod deduplicating;
mod files;
mod growing;
mod repairing;
mod resuming;

use std::fs;
use std::path::PathBuf;

use edgarmill::dataset::{Dataset, Query};
use edgarmill::job::Plan;
use edgarmill::rows::{self, Filing, Row, TableName};

use crate::common::edgarmill;

/// A folder to run commands in.
struct Desk(tempfile::TempDir);

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    /// Runs a command line, checks its exit code, and returns all that it printed.
    #[track_caller]
    fn exits(&self, code: i32, line: &str) -> String {
        let output = edgarmill().current_dir(self.0.path()).args(line.split(' ')).output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(code), "{line}\n{printed}");
        printed
    }

    #[track_caller]
    fn ok(&self, line: &str) -> String {
        self.exits(0, line)
    }

    #[track_caller]
    fn status(&self, code: i32, name: &str) -> serde_json::Value {
        serde_json::from_str(&self.exits(code, &format!("status {name} --json"))).unwrap()
    }

    /// Copies a folder over another and deletes nothing, as `rsync -a` does.
    fn copy(&self, from: &str, to: &str) {
        for name in self.files(from) {
            self.write(&format!("{to}/{name}"), fs::read(self.path(from).join(&name)).unwrap());
        }
    }

    /// The path in the dataset of the first file in one of its folders.
    fn first_file(&self, dataset: &str, folder: &str) -> String {
        format!("{folder}/{}", self.files(&format!("{dataset}/{folder}"))[0])
    }

    fn flip_bit(&self, name: &str, at: usize) {
        let mut bytes = fs::read(self.path(name)).unwrap();
        let length = bytes.len();
        bytes[at % length] ^= 1;
        self.write(name, bytes);
    }

    fn plan(&self, input: &str, out: &str) -> Plan {
        let path = |name| self.path(name).display().to_string();
        Plan { inputs: vec![path(input)], out: path(out), ..Plan::default() }
    }

    fn dataset(&self, name: &str) -> Dataset {
        Dataset::open(self.path(name).to_str().unwrap()).unwrap()
    }

    /// A table's rows as the files hold them, in a fixed order.
    fn table<R: Row + std::fmt::Debug>(&self, name: &str) -> Vec<String> {
        let mut rows = Vec::new();
        self.dataset(name).scan(|key, row: R| rows.push(format!("{key:?} {row:?}"))).unwrap();
        rows.sort();
        rows
    }

    /// The rows of every table but `corrections`.
    fn rows(&self, name: &str) -> Vec<String> {
        let tables = [
            self.table::<rows::FilingRow>(name),
            self.table::<rows::Party>(name),
            self.table::<rows::DocumentRow>(name),
            self.table::<rows::Fact>(name),
            self.table::<rows::Table>(name),
            self.table::<rows::Cell>(name),
            self.table::<rows::Section>(name),
            self.table::<rows::Item>(name),
            self.table::<rows::Financial>(name),
            self.table::<rows::Problem>(name),
        ];
        tables.concat()
    }

    /// Every filing as the index leads to it, by accession.
    fn filings(&self, name: &str) -> Vec<Filing> {
        let dataset = self.dataset(name);
        let mut listings = dataset.filings(&Query::All).unwrap();
        listings.sort_by(|a, b| a.key.accession.cmp(&b.key.accession));
        listings.iter().map(|listing| dataset.load(&listing.key, TableName::ALL).unwrap()).collect()
    }

    /// The files under a folder, by their path from it.
    fn files(&self, folder: &str) -> Vec<String> {
        let entries = walkdir::WalkDir::new(self.path(folder)).sort_by_file_name().into_iter().map(Result::unwrap);
        let files = entries.filter(|entry| entry.file_type().is_file());
        files.map(|entry| entry.path().strip_prefix(self.path(folder)).unwrap().display().to_string()).collect()
    }
}

fn accession(number: u32) -> String {
    format!("0009900099-24-{number:06}")
}

/// A feed member from the fields of its header after the accession, and its documents.
fn member(number: u32, fields: &str, documents: &str) -> String {
    format!("<SUBMISSION>\n<ACCESSION-NUMBER>{}\n{fields}{documents}</SUBMISSION>\n", accession(number))
}

fn filer(name: &str, cik: u32) -> String {
    format!("<FILER>\n<COMPANY-DATA>\n<CONFORMED-NAME>{name}\n<CIK>{cik:010}\n</COMPANY-DATA>\n</FILER>\n")
}

/// A filing of company `number`, filed on 5 January 2024.
fn filing(number: u32, form: &str, text: &str) -> String {
    let fields = format!("<TYPE>{form}\n<FILING-DATE>20240105\n{}", filer("TEST WORKS INC", number));
    let body = format!("<html><p>{text}</p><table><tr><td>Sales<td>1,200<tr><td>Costs<td>700</table></html>");
    member(number, &fields, &format!("<DOCUMENT>\n<TYPE>{form}\n<SEQUENCE>1\n<TEXT>\n{body}\n</TEXT>\n</DOCUMENT>\n"))
}

fn correction(number: u32, day: &str, fields: &str) -> String {
    member(number, &format!("<CORRECTION>\n<TIMESTAMP>{day}:100000\n{fields}"), "")
}

fn deletion(number: u32) -> String {
    correction(number, "20240301", "<DELETION>\n")
}

/// A daily feed archive.
fn archive(members: &[String]) -> Vec<u8> {
    let mut tar = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast()));
    for (at, content) in members.iter().enumerate() {
        let mut header = tar::Header::new_ustar();
        header.set_size(content.len() as u64);
        tar.append_data(&mut header, format!("member{at}.nc"), content.as_bytes()).unwrap();
    }
    tar.into_inner().unwrap().finish().unwrap()
}

fn text_of(filing: &Filing) -> String {
    filing.sections.iter().filter_map(|section| section.text.as_deref()).collect()
}
