//! What the tests share, here and in the application.

use std::path::{Path, PathBuf};

use edgarmill_extract::extract::extract;
use edgarmill_extract::rows::{Filing, TableName};
use edgarmill_extract::submission::{Stored, StoredAs};

/// The unpacked corpus of real filings, for the tests marked `#[ignore]`.
pub fn corpus() -> PathBuf {
    std::env::var_os("EDGARMILL_CORPUS").expect("EDGARMILL_CORPUS names the unpacked corpus").into()
}

/// The files of a folder, in order.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// A complete submission of an invented filer, from the type and text of each document.
pub fn submission(accession: &str, form: &str, filed: &str, documents: &[(&str, &str)]) -> String {
    let mut text = format!(
        "<SEC-DOCUMENT>{accession}.txt : {filed}\n<SEC-HEADER>{accession}.hdr.sgml : {filed}\n\
         ACCESSION NUMBER:\t\t{accession}\nCONFORMED SUBMISSION TYPE:\t{form}\nFILED AS OF DATE:\t\t{filed}\n\n\
         FILER:\n\n\tCOMPANY DATA:\t\n\t\tCOMPANY CONFORMED NAME:\t\t\tTEST WORKS INC\n\
         \t\tCENTRAL INDEX KEY:\t\t\t0009900099\n</SEC-HEADER>\n"
    );
    for ((r#type, body), sequence) in documents.iter().zip(1..) {
        text += &format!("<DOCUMENT>\n<TYPE>{type}\n<SEQUENCE>{sequence}\n<TEXT>\n{body}\n</TEXT>\n</DOCUMENT>\n");
    }
    text + "</SEC-DOCUMENT>\n"
}

pub fn stored(bytes: impl Into<Vec<u8>>) -> Stored {
    Stored { source: "test".into(), member: None, form: StoredAs::One(bytes.into().into()) }
}

/// Every row of a submission or lone report.
pub fn rows_of(bytes: impl Into<Vec<u8>>) -> Filing {
    extract(&stored(bytes), TableName::ALL)
}

/// Settings for a property test that tries the same cases on every run.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1993);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
