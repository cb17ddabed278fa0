//! What lies in a dataset's folder, and reading it back.

use edgarmill::extract::extract;
use edgarmill::job::{Extractor, Filings};
use edgarmill::rows::Company;
use edgarmill::source::{Event, discover};
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;

use super::*;
use crate::common::{files_in, sample};

fn with_sample() -> Desk {
    let desk = Desk::new();
    for path in files_in(&sample()) {
        desk.write(&format!("in/{}", path.file_name().unwrap().display()), fs::read(&path).unwrap());
    }
    desk
}

#[test]
fn rows_come_back_exactly_as_extracted_and_so_do_a_compacted_copy_s() {
    let desk = with_sample();
    let mut extracted = Vec::new();
    for source in discover(&[desk.path("in").display().to_string()]).unwrap() {
        source.read(&mut |event| {
            if let Event::Filing(stored) = event {
                extracted.push(extract(&stored, TableName::ALL));
            }
            std::ops::ControlFlow::Continue(())
        });
    }
    extracted.sort_by(|a, b| a.key.accession.cmp(&b.key.accession));
    assert!(extracted.iter().flat_map(|filing| &filing.facts).any(|fact| !fact.dimensions.is_empty()));
    desk.ok("run in --out data");
    assert!(desk.filings("data") == extracted);

    desk.ok("compact data --out copy");
    assert!(desk.filings("copy") == extracted);
    assert_eq!(desk.rows("copy"), desk.rows("data"));
    assert!(desk.ok("run in --out copy").contains("Nothing new"));
    assert!(desk.exits(2, "compact data --out copy").contains("already holds a dataset"));
}

#[test]
fn every_table_has_files_of_one_schema_in_folders_by_year() {
    let desk = with_sample();
    desk.write("in/correction.nc", correction(1, "20240201", "<TYPE>8-K\n"));
    desk.write("in/filing.nc", filing(1, "10-K", "Corrected."));
    desk.ok("run in --out data");
    for table in Filings.layout().tables {
        let folder = format!("data/{}", table.name);
        let schema = |name: &str| {
            let file = fs::File::open(desk.path(&folder).join(name)).unwrap();
            ParquetRecordBatchReaderBuilder::try_new(file).unwrap().schema().fields().clone()
        };
        for name in desk.files(&folder) {
            assert!(name.starts_with("year=") && name.ends_with(".parquet"), "{name}");
            assert_eq!(schema(&name), schema("year=0/empty.parquet"));
        }
    }
    assert!(desk.path("data/filings/year=1998").is_dir());
}

#[test]
fn loose_files_share_one_file_per_table_and_rows_do_not_depend_on_threads_or_shards() {
    let desk = Desk::new();
    (1..=1200).for_each(|number| desk.write(&format!("in/{number}.nc"), filing(number % 1100, "8-K", "News.")));
    desk.ok("run in --out one --threads 1");
    assert_eq!(desk.files("one/sections/year=2024").len(), 1);
    assert_eq!(desk.table::<rows::FilingRow>("one").len(), 1100);

    desk.ok("run in --out many --threads 5");
    assert!(desk.rows("many") == desk.rows("one"));

    std::thread::scope(|scope| {
        scope.spawn(|| desk.ok("run in --out shards --shard 2/3"));
        desk.ok("run in --out shards --shard 0/3");
    });
    assert_eq!(desk.status(1, "shards")["missing_shards"], serde_json::json!(["1/3"]));
    desk.ok("run in --out shards --shard 1/3");
    assert_eq!(desk.status(1, "shards")["needs_finish"], true);
    desk.ok("finish shards");
    assert_eq!(desk.status(0, "shards")["filings"], 1100);
    assert!(desk.rows("shards") == desk.rows("one"));
}

#[test]
fn the_index_finds_filings_by_accession_company_and_ticker() {
    let desk = Desk::new();
    desk.write("in.tar.gz", archive(&[filing(1, "10-K", "One."), filing(2, "10-K", "Two."), deletion(3)]));
    desk.ok("run in.tar.gz --out data");
    let dataset = desk.dataset("data");
    dataset.write_companies(&[Company { cik: 2, ticker: "TW-B".into(), name: "Test Works".into() }]).unwrap();
    let found =
        |query| dataset.filings(&query).unwrap().into_iter().map(|found| found.key.accession).collect::<Vec<_>>();
    assert_eq!(found(Query::Accession(accession(1))), [accession(1)]);
    assert_eq!(found(Query::Cik(2)), [accession(2)]);
    assert_eq!(found(Query::Ticker("tw.b".into())), [accession(2)]);
    assert_eq!(found(Query::Name("works".into())), [accession(2), accession(1)]);
    assert!(found(Query::Accession(accession(3))).is_empty() && found(Query::Name(".*".into())).is_empty());
}

#[test]
fn a_run_that_cannot_start_says_why_and_writes_nothing() {
    let desk = Desk::new();
    desk.write("in/1.nc", filing(1, "10-K", "One."));
    desk.write("papers/thesis.txt", "Mine.");
    assert!(desk.exits(2, "run absent --out data").contains("absent"));
    assert!(desk.exits(2, "run in --out data --shard 3/3").contains("0 to N-1"));
    assert!(desk.exits(2, "run in --out data --since 2024-02-01 --until 2024-01-01").contains("is after"));
    assert!(desk.exits(2, "status data").contains("no dataset"));
    assert!(!desk.path("data").exists());
    assert!(desk.exits(2, "run in --out papers").contains("holds something else"));
    assert_eq!(desk.files("papers"), ["thesis.txt"]);

    desk.ok("run in --out data");
    let held = desk.dataset("data").lock().unwrap();
    for line in ["run in --out data", "run in --out data --shard 0/2", "finish data"] {
        assert!(desk.exits(2, line).contains("in use"));
    }
    drop(held);
    assert!(desk.exits(2, "audit in --out data").contains("output of `edgarmill run`"));
    desk.write("data/_edgarmill/format.json", r#"{"version": 3}"#);
    assert!(desk.exits(2, "run in --out data").contains("format version 3"));
}

#[test]
fn status_lists_missing_business_days_until_they_are_waived() {
    let desk = Desk::new();
    desk.write("feed/20240111.nc.tar.gz", archive(&[filing(1, "10-K", "Thursday.")]));
    desk.write("feed/20240116.nc.tar.gz", archive(&[filing(2, "10-K", "The Tuesday after a holiday.")]));
    desk.ok("run feed --out data");
    let status = desk.status(1, "data");
    assert_eq!(status["missing_days"], serde_json::json!(["2024-01-12"]));
    assert_eq!(status["tables"]["filings"]["rows"], 2);
    assert_eq!(status["confidence"]["html"]["low"], 2);
    assert!(desk.ok("finish data --waive 20240112").contains("`20240112` is not among"));
    assert!(!desk.ok("finish data --waive 2024-01-12").contains("is not among"));
    assert!(desk.ok("status data").ends_with("The dataset is whole.\n"));
}

#[test]
fn a_dataset_that_lost_a_file_is_not_whole() {
    let desk = Desk::new();
    desk.write("in/a.nc", filing(1, "10-K", "Text."));
    assert!(desk.exits(2, "run in --out in/a.nc").contains("is a file"));
    desk.ok("run in --out data");
    let lost = format!("cells/year=2024/{}", desk.files("data/cells/year=2024")[0]);
    std::fs::remove_file(desk.path("data").join(&lost)).unwrap();
    assert_eq!(desk.status(1, "data")["missing_files"], serde_json::json!([lost]));
    assert!(desk.exits(2, "compact data --out copy").contains(&lost));
}
