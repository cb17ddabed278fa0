//! Datasets of earlier releases, and releases that add tables and columns.

use edgarmill::dataset::{Layout, TableSchema};
use edgarmill::job::{self, Extracted, Extractor, Filings};
use edgarmill::rows::{CorrectionKind, Date, Timestamp};
use edgarmill::submission::Stored;
use edgarmill_extract::row;
use parquet::file::metadata::ParquetMetaDataReader;
use serde_json::json;

use super::*;

/// Written by the first release from `first.nc`: `settled`, its copy `compacted`, and `audit`. `unsettled` also has
/// a shard's reading of `second.nc`. There are corrections in both inputs, and a deletion.
fn with_format_1() -> Desk {
    let desk = Desk::new();
    let archive = include_bytes!("../../data/format-1.tar.gz");
    tar::Archive::new(flate2::read::GzDecoder::new(&archive[..])).unpack(desk.0.path()).unwrap();
    desk
}

fn contents(desk: &Desk, folder: &str) -> Vec<(Vec<u8>, String)> {
    desk.files(folder).into_iter().map(|name| (fs::read(desk.path(folder).join(&name)).unwrap(), name)).collect()
}

/// The stored bytes of each column chunk of a file, with the column's path.
fn chunks(desk: &Desk, name: &str) -> Vec<(String, Vec<u8>)> {
    let footer = ParquetMetaDataReader::new().parse_and_finish(&fs::File::open(desk.path(name)).unwrap()).unwrap();
    let bytes = fs::read(desk.path(name)).unwrap();
    let columns = footer.row_groups().iter().flat_map(|group| group.columns());
    let chunk = |(start, length): (u64, u64)| bytes[start as usize..][..length as usize].to_vec();
    columns.map(|column| (column.column_path().string(), chunk(column.byte_range()))).collect()
}

#[test]
fn format_1_is_read_as_it_stands_and_upgraded_by_the_first_write() {
    let desk = with_format_1();
    for name in ["settled", "compacted", "audit"] {
        let before = contents(&desk, name);
        let status = desk.status(0, name);
        assert_eq!((&status["format_version"], &status["filings"]), (&json!(1), &json!(3)));
        assert!(desk.ok(&format!("status {name} --verify")).contains("which have no checksum"));
        let filings = desk.filings(name);
        assert!(filings.len() == 3 && contents(&desk, name) == before);

        desk.ok(&format!("finish {name}"));
        assert_eq!(desk.status(0, name)["format_version"], 2);
        assert_eq!(desk.filings(name), filings);
        desk.ok(&format!("status {name} --verify"));
    }
    assert!(desk.ok(&format!("get {} --dataset settled", accession(2))).contains("Two."));
}

#[test]
fn an_audit_of_format_1_gains_its_new_table_and_grows() {
    let desk = with_format_1();
    desk.ok("audit first.nc second.nc --out audit");
    desk.ok("status audit --verify");
    assert!(desk.path("audit/metrics").is_dir());
    assert_eq!(desk.filings("audit").len(), 4);
}

#[test]
fn format_1_takes_new_runs_shards_and_its_own_unsettled_work() {
    let desk = with_format_1();
    assert_eq!(desk.status(1, "unsettled")["needs_finish"], true);
    desk.ok("run second.nc --out settled");
    std::thread::scope(|scope| {
        scope.spawn(|| desk.ok("run second.nc --out compacted --shard 0/2"));
        desk.ok("run second.nc --out compacted --shard 1/2");
    });
    for name in ["settled", "compacted", "unsettled"] {
        desk.ok(&format!("finish {name}"));
        desk.ok(&format!("status {name} --verify"));
        let forms: Vec<_> = desk.filings(name).into_iter().filter_map(|filing| filing.key.form).collect();
        assert_eq!(forms, ["10-K/A", "10-K", "10-K", "10-K"]);
    }
}

#[test]
fn the_work_that_an_old_copy_of_format_1_brings_back_removes_nothing() {
    let desk = with_format_1();
    desk.copy("unsettled/_edgarmill/work", "stale");
    desk.ok("finish unsettled");
    let rows = desk.rows("unsettled");
    // The first release forgot which work it had settled.
    let name = "unsettled/_edgarmill/catalog.json";
    let mut catalog: serde_json::Value = serde_json::from_slice(&fs::read(desk.path(name)).unwrap()).unwrap();
    catalog["absorbed"] = json!({});
    desk.write(name, catalog.to_string());
    desk.copy("stale", "unsettled/_edgarmill/work");
    desk.ok("finish unsettled");
    assert_eq!(desk.rows("unsettled"), rows);
    desk.status(0, "unsettled");
}

row! {
    table = "corrections", key = [];
    pub struct WiderCorrection {
        pub first: Option<f64>,
        pub kind: CorrectionKind,
        pub timestamp: Option<Timestamp>,
        pub company: Option<String>,
        pub sic: Option<i32>,
        pub period: Option<Date>,
        pub fiscal_year_end: Option<String>,
        pub items: Vec<String>,
        pub path: Option<Vec<String>>,
        pub other_fields: Vec<String>,
        pub parties: Vec<String>,
        pub document_types: Vec<String>,
        pub source: String,
        pub member: Option<String>,
        pub topic: Option<CorrectionKind>,
    }
}

#[test]
fn columns_are_added_anywhere_in_a_row_and_the_old_ones_keep_their_bytes() {
    let (desk, mut layout) = (with_format_1(), Filings.layout());
    let place = layout.position("corrections").unwrap();
    layout.tables[place] = TableSchema::of::<WiderCorrection>();
    let name = desk.files("settled/corrections").into_iter().find(|name| !name.contains("empty")).unwrap();
    let file = format!("settled/corrections/{name}");
    let (before, rows) = (chunks(&desk, &file), desk.table::<WiderCorrection>("settled"));
    assert!(!before.is_empty() && rows.len() == 2);

    // An upgrade that fails midway has already shut older releases out, and the next write completes it.
    desk.write("settled/corrections/year=1/a.parquet/in-the-way", "");
    #[cfg(unix)]
    {
        let link = desk.path("settled/corrections/year=1/link.parquet");
        std::os::unix::fs::symlink(desk.path("settled/corrections/year=1/a.parquet"), link).unwrap();
        assert!(desk.dataset("settled").lock_as(&layout, "").is_err());
        assert!(desk.exits(2, "finish settled").contains("corrections.first"));
    }
    fs::remove_dir_all(desk.path("settled/corrections/year=1")).unwrap();
    drop(desk.dataset("settled").lock_as(&layout, "").unwrap());

    let (kept, added): (Vec<_>, Vec<_>) = chunks(&desk, &file).into_iter().partition(|chunk| before.contains(chunk));
    assert_eq!(kept, before);
    assert_eq!(added.iter().map(|(path, _)| path).collect::<Vec<_>>(), ["first", "path.list.element", "topic"]);
    assert_eq!(desk.table::<WiderCorrection>("settled"), rows);
    assert!(desk.dataset("settled").verify(&[layout]).unwrap().is_whole);
}

row! {
    table = "notes", key = [];
    pub struct Note {
        pub version: u32,
    }
}

/// A later release, with a new table whose rows last changed in this version.
struct WithNotes(u32);

impl Extractor for WithNotes {
    fn layout(&self) -> Layout {
        Filings.layout().with(TableSchema::of::<Note>(), self.0)
    }

    fn extract(&self, stored: &Stored, wanted: &[&str]) -> Extracted {
        Filings.extract(stored, wanted).with(vec![Note { version: self.0 }])
    }
}

#[test]
fn a_new_table_is_filled_by_running_again_and_only_a_changed_table_is_redone() {
    let desk = Desk::new();
    desk.write("in/day.tar.gz", archive(&[filing(1, "10-K", "One."), filing(2, "10-K", "Two.")]));
    desk.ok("run in --out data");
    let (rows, cells) = (desk.rows("data"), contents(&desk, "data/cells"));
    let [next, after] = [1, 2].map(|step| WithNotes(TableName::latest_version() + step));
    let status = |release: &WithNotes| desk.dataset("data").status(&[release.layout()]).unwrap();
    let run = |release: &WithNotes, reprocess| {
        job::run(&Plan { reprocess, ..desk.plan("in", "data") }, release, &Default::default()).unwrap().tally.filings
    };
    let behind = [("notes".to_owned(), 2)].into();
    assert!(status(&next).is_whole && status(&next).unfilled_tables == behind);
    assert_eq!(run(&next, false), 2);
    assert!(status(&next).unfilled_tables.is_empty() && status(&next).outdated_tables.is_empty());
    assert_eq!(status(&after).outdated_tables, behind);
    assert_eq!([run(&after, false), run(&after, true), run(&after, true)], [0, 2, 0]);

    let mut versions = Vec::new();
    desk.dataset("data").scan(|_, note: Note| versions.push(note.version)).unwrap();
    assert_eq!(versions, [after.0; 2]);
    assert!(status(&after).is_whole && status(&after).outdated_tables.is_empty());
    assert!(desk.rows("data") == rows && contents(&desk, "data/cells") == cells);
    for line in ["run in --out data", "finish data", "repair data", "status data"] {
        assert!(desk.exits(2, line).contains("the table `notes`"));
    }
}
