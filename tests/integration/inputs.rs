//! Every way that filings are packed, and every way that the packing breaks.

use std::fs;
use std::io::{self, Cursor, Read, Write};
use std::ops::ControlFlow;
use std::path::Path;

use edgarmill::extract::extract;
use edgarmill::rows::{Filing, Format, Severity, Status, TableName};
use edgarmill::source::{Event, discover};
use edgarmill::submission::Stored;
use proptest::prelude::*;

use crate::common::{corpus, files_in, sample, seeded, submission};

type Files = Vec<(String, Vec<u8>)>;

const REPORT: &str = "<html><p>SECURITIES AND EXCHANGE COMMISSION<p>Washington, D.C.<p>FORM 10-K</html>";
const ERROR_PAGE: &str = "<html><head><title>Request Rate Threshold Exceeded</title></head></html>";

#[derive(Default)]
struct Found {
    filings: Vec<Stored>,
    errors: Vec<String>,
    warnings: Vec<String>,
    strays: usize,
}

impl Found {
    fn accessions(&self) -> Vec<String> {
        self.filings.iter().map(|stored| stored.header().key.accession).collect()
    }

    fn extracted(&self) -> Vec<Filing> {
        self.filings.iter().map(|stored| extract(stored, TableName::ALL)).collect()
    }
}

fn read(input: &Path) -> Found {
    let mut found = Found::default();
    for source in discover(&[input.display().to_string()]).unwrap() {
        let mut progress = 0;
        source.read(&mut |event| {
            match event {
                Event::Filing(stored) => found.filings.push(stored),
                Event::Problem(problem) if problem.severity == Severity::Error => {
                    found.errors.push(problem.code.into())
                }
                Event::Problem(problem) => found.warnings.push(problem.code.into()),
                Event::Stray => found.strays += 1,
                Event::Progress(bytes) => progress += bytes,
            }
            ControlFlow::Continue(())
        });
        assert_eq!(progress, source.size, "{}", source.location);
    }
    found
}

fn write_all(files: &Files) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

fn read_files(files: &Files) -> Found {
    read(write_all(files).path())
}

fn read_one(name: &str, bytes: impl Into<Vec<u8>>) -> Found {
    read_files(&vec![file(name, bytes)])
}

fn file(name: &str, bytes: impl Into<Vec<u8>>) -> (String, Vec<u8>) {
    (name.into(), bytes.into())
}

fn accession(number: usize) -> String {
    format!("0009900099-24-{number:06}")
}

fn filing(number: usize) -> (String, Vec<u8>) {
    let text = submission(&accession(number), "8-K", "20240102", &[("8-K", "It quotes\n<SUBMISSION>\nin its text.")]);
    file(&format!("{}.nc", accession(number)), text)
}

fn tar_header(name: &str, size: u64) -> Vec<u8> {
    let mut header = tar::Header::new_gnu();
    header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
    header.set_size(size);
    header.set_cksum();
    header.as_bytes().to_vec()
}

fn tar(files: &Files) -> Vec<u8> {
    let mut archive = Vec::new();
    for (name, bytes) in files {
        archive.extend(tar_header(name, bytes.len() as u64).iter().chain(bytes));
        archive.resize(archive.len().next_multiple_of(512), 0);
    }
    [archive, vec![0; 1024]].concat()
}

fn zip(files: &Files) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zstd(bytes: impl Read) -> Vec<u8> {
    zstd::encode_all(bytes, 1).unwrap()
}

/// A zstd stream of this many times 16 MiB of one byte.
fn run_of(byte: u8, times: usize) -> Vec<u8> {
    zstd(io::repeat(byte).take(16 << 20)).repeat(times)
}

#[test]
fn every_packing_gives_the_same_filings_whatever_it_is_named() {
    let files: Files = (1..=3).map(filing).collect();
    let joined: Vec<u8> = files.iter().flat_map(|(_, bytes)| bytes.clone()).collect();
    let hashes = |found: &Found| found.filings.iter().map(|f| f.submission().content_hash).collect::<Vec<_>>();
    let expected = hashes(&read_files(&files));
    assert_eq!(expected.len(), 3);
    let each_compressed = files.iter().map(|(name, bytes)| (format!("{name}.gz"), gzip(bytes))).collect();
    let packings = [
        tar(&files),
        gzip(&tar(&files)),
        zstd(&tar(&files)[..]),
        zip(&files),
        gzip(&zip(&files)),
        tar(&each_compressed),
        [tar(&files[..1].to_vec()), tar(&files[1..].to_vec())].concat(),
        zip(&vec![file("b", tar(&vec![file("c", gzip(&tar(&files)))]))]),
        [gzip(&tar(&files)), vec![0; 700]].concat(),
        [zstd(&files[0].1[..]), vec![0; 9], zstd(&joined[files[0].1.len()..]), vec![0; 700]].concat(),
        gzip(&joined),
        joined,
    ];
    for (number, packed) in packings.into_iter().enumerate() {
        let found = read_one("download", packed);
        assert_eq!((hashes(&found), found.errors), (expected.clone(), vec![]), "packing {number}");
    }
}

#[test]
fn a_submission_cut_short_in_a_run_spares_the_next() {
    let cut = String::from_utf8(filing(1).1).unwrap().replace("</TEXT>\n</DOCUMENT>\n</SEC-DOCUMENT>\n", "");
    let found = read_one("19990104.gz", gzip(&[cut.as_bytes(), &filing(2).1].concat()));
    let statuses: Vec<_> = found.extracted().iter().map(|filing| filing.about.status).collect();
    assert_eq!(statuses, [Status::Partial, Status::Ok]);
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn a_run_splits_the_same_wherever_the_chunks_end(shift in 0usize..900, in_pem: bool) {
        let wrap = |text: String| match in_pem {
            true => format!("-----BEGIN PRIVACY-ENHANCED MESSAGE-----\nProc-Type: 2001\n\n{text}-----END PRIVACY-ENHANCED MESSAGE-----\n"),
            false => text,
        };
        let long = "x".repeat((1 << 20) - 500 - shift);
        let texts = [&long, "short", &long].map(|body| wrap(submission(&accession(1), "8-K", "19990104", &[("8-K", body)])));
        let found = read_one("19990104.gz", gzip(texts.concat().as_bytes()));
        prop_assert_eq!(found.filings.iter().map(Stored::size).collect::<Vec<_>>(), texts.map(|text| text.len()));
    }
}

#[test]
fn an_archive_cut_anywhere_is_reported() {
    let files: Files = (1..=2).map(filing).collect();
    let whole = tar(&files);
    let cuts = (512..whole.len() - 1023).step_by(128).map(|length| ("a.tar", whole[..length].to_vec()));
    let others = [("a.tar.gz", gzip(&whole)), ("a.tar.zst", zstd(&whole[..])), ("a.zip", zip(&files))];
    let other_cuts = others.iter().flat_map(|(name, bytes)| {
        (0..bytes.len()).rev().step_by(13).map(move |length| (*name, bytes[..length].to_vec()))
    });
    for (name, bytes) in cuts.chain(other_cuts) {
        assert!(!read_one(name, &bytes[..]).errors.is_empty(), "{name} cut at {}", bytes.len());
    }
    let found = read_one("a.tar", &whole[..whole.len() - 1024]);
    assert_eq!((found.filings.len(), found.errors), (2, vec!["truncated_archive".into()]));
}

#[test]
fn a_wrong_checksum_is_reported() {
    let mut bytes = gzip(&tar(&vec![filing(1)]));
    let checksum = bytes.len() - 8;
    bytes[checksum] ^= 1;
    assert_eq!(read_one("a.tar.gz", bytes).errors, ["damaged_archive"]);
}

#[test]
fn an_error_page_is_not_taken_for_a_filing_or_a_stray() {
    assert_eq!(read_one("20240102.nc.tar.gz", ERROR_PAGE).errors, ["not_an_archive"]);
    assert_eq!(read_one("20240102.nc.tar.gz", gzip(ERROR_PAGE.as_bytes())).errors, ["not_an_archive"]);
    assert_eq!(read_one("19990104.gz", ERROR_PAGE).errors, ["not_an_archive"]);
    assert_eq!(read_one("19990104.gz", gzip(ERROR_PAGE.as_bytes())).errors, ["not_an_archive"]);
    assert_eq!(read_one(&filing(1).0, ERROR_PAGE).errors, ["not_a_submission"]);
    assert_eq!(read_one(&filing(1).0, "").warnings, ["empty_file"]);
    for name in [format!("{}.htm", accession(1)), format!("{}/full-submission.txt", accession(1))] {
        let found = read_one(&name, ERROR_PAGE);
        assert_eq!((found.filings.len(), found.errors), (0, vec!["error_page".into()]));
    }
    assert_eq!(read_one("notes.md", "Wait on Request Rate Threshold Exceeded.").strays, 1);
}

#[test]
fn filings_in_an_unread_packing_are_not_strays() {
    assert_eq!(read_one("a.tar.xz", b"\xfd7zXZ\0\0\x04").errors, ["unsupported_packing"]);
    let saved =
        format!("From: <Saved by Blink>\r\nMIME-Version: 1.0\r\nContent-Type: multipart/related;\r\n\r\n{REPORT}");
    let found = read_one("a.mhtml", saved);
    assert_eq!((found.filings.len(), found.errors), (0, vec!["unsupported_packing".into()]));
    assert_eq!(read_one("a.htm", "\0".repeat(4096) + REPORT).errors, ["hole_of_zeros"]);
}

#[test]
fn utf16_is_read_alone_in_a_run_among_separate_files_and_in_an_archive() {
    let joined = file("all.txt", [filing(2).1, filing(3).1].concat());
    let mut files = vec![filing(1), joined, file("a.htm", REPORT), file("notes.txt", "call the auditor")];
    files.extend(xbrl_files("0009900099-24-000004/", "mill-20240630"));
    let summary = |found: Found| {
        let filings = found.extracted().into_iter();
        let mut rows: Vec<_> =
            filings.map(|it| (it.key.cik, it.key.form, it.documents.len(), it.sections.len())).collect();
        rows.sort();
        (rows, found.strays, found.errors)
    };
    let expected = summary(read_files(&files));
    assert_eq!((expected.0.len(), expected.1), (5, 1));
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let wide =
            |text: &[u8]| ["\u{feff}", str::from_utf8(text).unwrap()].concat().encode_utf16().flat_map(unit).collect();
        let files: Files = files.iter().map(|(name, bytes)| (name.clone(), wide(bytes))).collect();
        assert_eq!(summary(read_files(&files)), expected);
        assert_eq!(summary(read_one("a.tar.gz", gzip(&tar(&files)))), expected);
    }
}

#[test]
fn the_control_blocks_of_oldloads_belong_to_no_submission() {
    let block = |number: usize| format!("{:<266}", format!("{}8-K{:17}TEST <WORKS>\u{4}\u{1}", accession(number), ""));
    let day: Vec<u8> = (1..=3).flat_map(|number| [block(number).into_bytes(), filing(number).1].concat()).collect();
    let hashes = |found: Found| found.filings.iter().map(|it| it.submission().content_hash).collect::<Vec<_>>();
    let expected = hashes(read_files(&(1..=3).map(filing).collect()));
    assert_eq!(hashes(read_one("20240102.gz", gzip(&day))), expected);
    assert_eq!(hashes(read_one("20240102", day)), expected);
}

#[test]
#[cfg(target_os = "linux")]
fn names_that_differ_in_a_latin1_accent_are_two_files() {
    use std::os::unix::ffi::OsStrExt;
    let folder = tempfile::tempdir().unwrap();
    for (name, number) in [(b"caf\xe8.txt", 1), (b"caf\xe9.txt", 2)] {
        fs::write(folder.path().join(std::ffi::OsStr::from_bytes(name)), filing(number).1).unwrap();
    }
    assert_eq!(read(folder.path()).accessions(), [accession(1), accession(2)]);
}

#[test]
fn a_schema_that_a_browser_renamed_still_gathers_its_filing() {
    let mut files = xbrl_files("", "mill-20240630");
    files[1].0 += ".xml";
    let [filing] = &read_files(&files).extracted()[..] else { panic!("not one filing") };
    assert_eq!(filing.documents[1].r#type.as_deref(), Some("EX-101.SCH"));
}

#[test]
fn joined_submissions_never_become_one_filing() {
    let (first, second) = (filing(1).1, filing(2).1);
    let cut_in_a_line = &first[..first.len() - 40];
    for start in [cut_in_a_line, &[&first, "\u{feff}".as_bytes()].concat()] {
        assert_eq!(read_one("all.txt", [start, &second].concat()).accessions(), [accession(1), accession(2)]);
    }
    let misnamed = read_one(&filing(1).0, [first, second].concat()).extracted().remove(0);
    assert_eq!((misnamed.documents.len(), misnamed.problems[0].code.as_str()), (1, "several_submissions"));
}

#[test]
fn separate_files_that_are_cut_or_lost_make_a_partial_filing() {
    let is_cut = |found: Found| {
        let problems = found.filings[0].submission().problems;
        problems.iter().any(|problem| problem.severity == Severity::Error)
    };
    let mut files = xbrl_files("q/", "mill-20240630");
    let (whole, report) = (tar(&files), &files[0].1);
    assert!(!is_cut(read_one("a.htm", &report[..])) && !is_cut(read_one("a.tar", &whole[..])));
    assert!(is_cut(read_one("a.htm", &report[..report.len() - "</html>".len()])));
    assert!(is_cut(read_one("a.tar", &whole[..whole.len() - 1024])));
    assert!(is_cut(read_one("a.htm", REPORT.replace("</html>", ""))) && !is_cut(read_one("a.htm", REPORT)));
    let unclosed = read_one("a.htm", REPORT.replace("</html>", "</p>")).extracted().remove(0);
    assert_eq!((unclosed.about.status, unclosed.problems[0].code.as_str()), (Status::Ok, "unclosed_page"));
    files.insert(0, file("q/ex13.htm", ERROR_PAGE));
    assert!([read_files(&files), read_one("a.zip", zip(&files))].into_iter().all(is_cut));
}

#[test]
fn the_case_of_envelope_tags_changes_no_row() {
    let tag = regex::Regex::new("(?m)^</?[A-Z][-A-Z0-9]+>").unwrap();
    let texts: Vec<String> = files_in(&sample()).iter().map(|path| fs::read_to_string(path).unwrap()).collect();
    // Typed text has tags of its own, which stay as they are.
    let lower = |text: &String| {
        let mut in_text = false;
        let lowered = tag.replace_all(text, |found: &regex::Captures| {
            let is_content = in_text && !["</TEXT>", "<XBRL>", "</XBRL>"].contains(&&found[0]);
            in_text = &found[0] == "<TEXT>" || in_text && &found[0] != "</TEXT>";
            if is_content { found[0].to_owned() } else { found[0].to_lowercase() }
        });
        lowered.into_owned()
    };
    let rows = |text: String| {
        let filings = read_one("all.txt", text).extracted().into_iter();
        filings.map(|it| (it.key, it.about.status, it.parties, it.facts, it.cells, it.sections)).collect::<Vec<_>>()
    };
    let expected = rows(texts.concat());
    assert_eq!(expected.len(), texts.len());
    assert_eq!(rows(texts.iter().map(lower).collect()), expected);
    assert_eq!(read_one("form.xml", "<submission><document>A</document></submission>").strays, 1);
}

#[test]
fn only_a_dataset_is_passed_over_as_one() {
    let (name, bytes) = filing(1);
    let beside = |mark: &str| read_files(&vec![file(&format!("q/{name}"), &bytes[..]), file(mark, "")]).filings.len();
    assert_eq!((beside("q/views.sql"), beside("q/_edgarmill/README")), (1, 0));
}

#[test]
fn a_bad_member_costs_only_itself() {
    let nested = (0..3).fold(filing(9).1, |inner, _| tar(&vec![file("inner", inner)]));
    let bad_members = [
        ("endless_inflation", run_of(0, 4096)),
        ("nested_too_deep", nested),
        ("nested_too_deep", (0..4).fold(filing(9).1, |inner, _| gzip(&inner))),
        ("truncated_archive", gzip(&filing(9).1)[..40].to_vec()),
    ];
    for (code, bad) in bad_members {
        let files = vec![filing(1), file("0009900099-24-000001.x", bad), filing(2)];
        for archive in [gzip(&tar(&files)), zip(&files)] {
            let found = read_one("a", archive);
            assert_eq!((found.accessions(), found.errors), (vec![accession(1), accession(2)], vec![code.into()]));
        }
    }
}

#[test]
fn a_member_over_the_size_limit_is_passed_over() {
    let times = 129;
    let header = tar_header(&filing(1).0, (times as u64) << 24);
    let found =
        read_one("a.tar.zst", [zstd(&header[..]), run_of(b' ', times), zstd(&tar(&vec![filing(2)])[..])].concat());
    assert_eq!((found.accessions(), found.errors), (vec![accession(2)], vec!["too_large".into()]));
}

#[test]
fn a_huge_binary_member_is_a_stray_whatever_its_size() {
    let times = 129;
    let header = tar_header("disk.img", (times as u64) << 24);
    let parts = [zstd(&header[..]), run_of(0, times), zstd(&tar(&vec![filing(2)])[..])];
    let found = read_one("a.tar.zst", parts.concat());
    assert_eq!((found.accessions(), found.strays, found.errors), (vec![accession(2)], 1, vec![]));
}

#[test]
fn a_member_named_outside_the_archive_is_read_and_written_nowhere() {
    let folder = write_all(&vec![file("in/a.tar", tar(&vec![file("../x", filing(1).1)]))]);
    let found = read(&folder.path().join("in"));
    assert_eq!((found.accessions(), found.warnings), (vec![accession(1)], vec!["unsafe_member_name".into()]));
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

fn xbrl_files(folder: &str, stem: &str) -> Files {
    let inline = format!(
        r#"<html xmlns:ix="http://www.xbrl.org/2013/inlineXBRL"><p id="{stem}">
        <ix:nonNumeric name="dei:DocumentType" contextRef="c"><b>10</b>-Q</ix:nonNumeric></html>"#
    );
    vec![
        file(&format!("{folder}{stem}.htm"), inline),
        file(&format!("{folder}{stem}.xsd"), "<schema xmlns:link='http://www.xbrl.org/2003/linkbase'/>"),
    ]
}

#[test]
fn separate_files_make_one_filing_as_a_folder_a_tar_or_a_zip() {
    let mut files = xbrl_files("q/", "mill-20240630");
    files.insert(1, file("q/notes/todo.md", "call the auditor"));
    files.extend([file("q/a-ex13.htm", "<html>Annual</html>"), file("q/R1.htm", "<html/>")]);
    let found = [read_files(&files), read_one("a.tar", tar(&files)), read_one("a.zip", zip(&files))];
    for other in &found {
        assert_eq!((other.accessions(), other.strays), (found[0].accessions(), 1));
        let [stored] = &other.filings[..] else { panic!("{:?}", other.accessions()) };
        let submission = stored.submission();
        let types: Vec<_> = submission.documents.iter().map(|document| document.r#type.as_deref()).collect();
        assert_eq!(types, [Some("10-Q"), Some("EX-13"), Some("EX-101.SCH"), None]);
        assert!(submission.header.key.accession.starts_with("unknown-"));
    }
    let named = read_one("0009900099-24-000001-xbrl.zip", zip(&xbrl_files("", "mill-20240630")));
    assert_eq!(named.accessions(), [accession(1)]);
}

#[test]
fn the_case_and_compression_of_separate_files_change_nothing() {
    let mut files = xbrl_files("q/", "mill-20240630");
    files.extend([file("q/R1.htm", "<html>1</html>"), file("q/mill-20240630_htm.xml", "<xbrl/>")]);
    files.extend([file("q/FilingSummary.xml", "<a/>"), file("q/Financial_Report.xlsx", zip(&Vec::new()))]);
    let variants: [Files; 3] = [
        files.iter().map(|(name, bytes)| (name.to_uppercase(), bytes.clone())).collect(),
        files.iter().map(|(name, bytes)| (name.to_lowercase(), bytes.clone())).collect(),
        files.iter().map(|(name, bytes)| (format!("{name}.gz"), gzip(bytes))).collect(),
    ];
    for files in variants {
        let documents = read_files(&files).extracted().remove(0).documents;
        assert_eq!(documents.iter().filter(|document| document.format == Format::Generated).count(), 4);
    }
}

#[test]
fn filings_that_share_a_folder_stay_apart() {
    let one_with_a_schema = [xbrl_files("", "mill-20240630"), xbrl_files("", "kiln-20240630")[..1].to_vec()].concat();
    let both_with_schemas = [xbrl_files("", "mill-20240630"), xbrl_files("", "kiln-20240630")].concat();
    let lone_reports = vec![file("a.htm", REPORT), file("b.htm", REPORT.replace("10-K", "8-K")), file("feed.xsd", "")];
    for mut files in [one_with_a_schema, both_with_schemas, lone_reports] {
        files.push(filing(1));
        assert_eq!((read_files(&files).filings.len(), read_one("a.zip", zip(&files)).filings.len()), (3, 3));
    }
}

#[test]
fn a_tar_of_compressed_files_takes_its_header_from_its_metadata() {
    let metadata = r#"{"accession-number": "0009900099-24-000005", "type": "8-K", "filing-date": "20240102",
        "filer": {"business-address": {"city": "DOVER"}, "company-data": {"conformed-name": "MILL", "cik": "99"}},
        "documents": [{"type": "EX-99.1", "sequence": "4", "filename": "b.htm"}]}"#;
    let found = read_one("a.tar", tar(&vec![file("metadata.json", metadata), file("b.htm", zstd(REPORT.as_bytes()))]));
    let [filing] = &found.extracted()[..] else { panic!("{:?}", found.accessions()) };
    assert_eq!((&filing.key.accession, filing.key.cik), (&accession(5), Some(99)));
    assert_eq!(filing.parties[0].business_city.as_deref(), Some("DOVER"));
    assert_eq!(filing.documents.iter().map(|row| (row.document, row.format)).collect::<Vec<_>>(), [(4, Format::Html)]);
}

#[test]
fn an_index_page_leads_to_its_primary_document() {
    let page = r#"<html><head><title>EDGAR Filing Documents for 0009900099-24-000003</title></head><body>
        <div id="formName"><strong>Form 10-K</strong> - Annual report:</div>
        <div id="secNum"><strong>SEC Accession No.</strong> 0009900099-24-000003</div>
        <div class="infoHead">Filing Date</div><div class="info">2024-03-01</div>
        <table class="tableFile"><tr><td>1</td><td>Report</td>
        <td><a href="/ix?doc=/Archives/main.htm">main.htm</a> <span>iXBRL</span></td><td>10-K</td><td>9</td></tr></table>
        <span class="companyName">Mill &amp; Co (DE) (Filer) <acronym>CIK</acronym>: <a>0009900099 (see all)</a></span>"#;
    let folder = write_all(&vec![file("filing-index.html", page), file("main.htm", REPORT)]);
    for input in [folder.path(), &folder.path().join("filing-index.html")] {
        let [filing] = &read(input).extracted()[..] else { panic!("not one filing") };
        assert_eq!((&filing.key.accession, filing.key.cik), (&accession(3), Some(9900099)));
        assert_eq!(
            (filing.about.company.as_deref(), filing.key.filed),
            (Some("Mill & Co (DE)"), "2024-03-01".parse().ok())
        );
        assert_eq!(
            filing.documents.iter().map(|row| row.format).collect::<Vec<_>>(),
            [Format::Html, Format::IndexPage]
        );
    }
    let alone = read_one("page.html", page).extracted();
    assert!(alone[0].problems.iter().any(|problem| problem.code == "primary_document_missing"));
}

#[test]
fn overlapping_inputs_are_listed_once_and_a_missing_one_is_named() {
    let folder = write_all(&vec![filing(1), file(".partial/x.nc", filing(2).1)]);
    let path = |name: &str| folder.path().join(name).display().to_string();
    assert_eq!(discover(&[path(""), path(&filing(1).0)]).unwrap().len(), 1);
    assert!(discover(&[path("absent")]).unwrap_err().to_string().contains("absent"));
}

#[test]
#[ignore = "needs the corpus"]
fn every_loose_filing_of_the_corpus_is_read() {
    let found = read(&corpus().join("loose"));
    assert_eq!((found.filings.len(), found.strays, &found.errors), (7, 0, &vec![]));
    let filings = found.extracted();
    assert!(filings.iter().all(|filing| filing.about.status == Status::Ok && filing.key.form.is_some()));

    let in_envelope = read(&corpus().join("submissions/9999999999-25-802011.txt")).extracted();
    let facts = |filing: &Filing| {
        filing
            .facts
            .iter()
            .map(|f| (f.concept.clone(), f.period_end, f.dimensions.clone(), f.text.clone()))
            .collect::<Vec<_>>()
    };
    let copies: Vec<_> = filings.iter().filter(|filing| filing.key.cik == in_envelope[0].key.cik).collect();
    assert_eq!(copies.len(), 2);
    assert!(copies.iter().all(|copy| !copy.facts.is_empty() && facts(copy) == facts(&in_envelope[0])));
}

#[cfg(unix)]
#[test]
fn one_signal_ends_a_run_that_is_still_listing_its_inputs() {
    use std::os::unix::process::ExitStatusExt;

    let (bucket, out) = (std::net::TcpListener::bind("127.0.0.1:0").unwrap(), tempfile::tempdir().unwrap());
    let mut run = crate::common::edgarmill();
    run.args(["run", "s3://edgar/feed", "--out"]).arg(out.path()).env_clear();
    run.env("AWS_ENDPOINT_URL", format!("http://{}", bucket.local_addr().unwrap()));
    run.envs([("AWS_ALLOW_HTTP", "true"), ("AWS_ACCESS_KEY_ID", "test"), ("AWS_SECRET_ACCESS_KEY", "test")]);
    let mut run = run.spawn().unwrap();
    let _never_answered = bucket.accept().unwrap();
    let kill = format!("kill -TERM {}", run.id());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    assert_eq!(run.wait().unwrap().signal(), Some(signal_hook::consts::SIGTERM));
}
