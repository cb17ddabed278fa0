//! Sorted copies of a dataset.

use std::sync::atomic::AtomicBool;

use edgarmill::dataset::Dataset;
use edgarmill::job::{self, Extractor, Filings, Plan};
use edgarmill::rows::Section;

#[test]
fn rows_that_pass_through_the_temporary_file_come_out_sorted_and_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).display().to_string();
    for cik in [5, 2, 4, 1, 3] {
        let filing = format!(
            "<SUBMISSION>\n<ACCESSION-NUMBER>0009900000-24-00000{cik}\n<TYPE>10-K\n<FILING-DATE>20240105\n<FILER>\n\
                 <COMPANY-DATA>\n<CIK>{cik}\n</COMPANY-DATA>\n</FILER>\n<DOCUMENT>\n<TYPE>10-K\n<SEQUENCE>1\n<TEXT>\n\
                 Report {cik}.\n</TEXT>\n</DOCUMENT>\n</SUBMISSION>\n"
        );
        let input = path(&format!("{cik}.nc"));
        std::fs::write(&input, filing).unwrap();
        job::run(&Plan { inputs: vec![input], out: path("data"), ..Plan::default() }, &Filings, &Default::default())
            .unwrap();
    }
    let rows = |dataset: &Dataset| {
        let mut rows = Vec::new();
        dataset.scan(|key, row: Section| rows.push((key.cik, row))).unwrap();
        rows
    };
    let dataset = Dataset::open(&path("data")).unwrap();
    let mut expected = rows(&dataset);
    expected.sort_by_key(|(cik, _)| *cik);
    assert!(expected.len() >= 5);
    let copy = dataset.compact_in_bins(&path("copy"), &Filings.layout(), &AtomicBool::new(false), 1000).unwrap();
    assert_eq!(rows(&copy), expected);
}
