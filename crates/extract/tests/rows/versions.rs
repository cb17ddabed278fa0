//! Rows may change only with their version, or `--reprocess` would leave old rows in users' datasets.
//!
//! `versions.tsv` records a digest of every column, for each table and sample. `EDGARMILL_UPDATE=1` renews it, but
//! never records different rows for the same input and version.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use edgarmill_extract::rows::TableName;
use serde_json::Value;
use xxhash_rust::xxh3::xxh3_64;

use crate::common::rows_of;
use crate::samples;

const HEADER: &str = "table\tsample\tinput\tversion\trows\n";

/// The version and the digest of the rows, by table, sample and digest of the input.
type Record = BTreeMap<[String; 3], (u32, String)>;

fn digest(bytes: &[u8]) -> String {
    format!("{:016x}", xxh3_64(bytes))
}

/// The same text on every platform: keys are sorted, and numbers lose the last digits, in which `exp` may differ.
fn canonical(value: &Value) -> String {
    match value {
        Value::Number(number) if number.is_f64() => format!("{:.12e}", number.as_f64().unwrap()),
        Value::Array(values) => format!("[{}]", values.iter().map(canonical).collect::<Vec<_>>().join(",")),
        Value::Object(fields) => {
            let sorted: BTreeMap<_, _> = fields.iter().map(|(name, value)| (name, canonical(value))).collect();
            format!("{{{}}}", sorted.iter().map(|(name, value)| format!("{name}:{value},")).collect::<String>())
        }
        other => other.to_string(),
    }
}

fn current() -> Record {
    let mut record = Record::new();
    for (name, bytes) in samples::all() {
        let (input, filing) = (digest(&bytes), rows_of(bytes));
        for &table in TableName::ALL {
            let rows = digest(canonical(&samples::rows(&filing, table).into()).as_bytes());
            record.insert([table.to_string(), name.clone(), input.clone()], (table.version(), rows));
        }
    }
    record
}

fn parse(text: &str) -> Record {
    let entry = |line: &str| match line.split('\t').collect::<Vec<_>>()[..] {
        [table, sample, input, version, rows] => {
            ([table, sample, input].map(String::from), (version.parse().unwrap(), rows.to_string()))
        }
        _ => panic!("versions.tsv has a line without five fields: {line}"),
    };
    text.lines().skip(1).map(entry).collect()
}

/// The tables and samples whose rows or version changed, unless the version rose past every recorded one.
fn unannounced(recorded: &Record, current: &Record) -> Vec<String> {
    let highest = recorded.values().map(|(version, _)| *version).max().unwrap_or_default();
    let changed =
        current.iter().filter(|(key, now)| recorded.get(*key).is_some_and(|was| was != *now && now.0 <= highest));
    changed.map(|([table, sample, _], _)| format!("{table} of {sample}")).collect()
}

#[test]
fn rows_change_only_with_their_version() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/rows/versions.tsv");
    let (recorded, current) = (parse(&fs::read_to_string(&path).unwrap()), current());
    let changed = unannounced(&recorded, &current);
    assert!(changed.is_empty(), "these rows changed, so give their tables a version above all others: {changed:#?}");
    if std::env::var_os("EDGARMILL_UPDATE").is_some() {
        let lines = current.iter().map(|(key, (version, rows))| format!("{}\t{version}\t{rows}\n", key.join("\t")));
        fs::write(&path, HEADER.to_string() + &lines.collect::<String>()).unwrap();
    } else {
        assert!(recorded == current, "a version or a sample is new: record it by running with EDGARMILL_UPDATE=1");
    }
}

#[test]
fn only_a_higher_version_or_another_input_excuses_different_rows() {
    let record =
        |input: &str, version: u32, rows: &str| parse(&format!("{HEADER}cells\tx\t{input}\t{version}\t{rows}"));
    let recorded = record("in", 2, "old");
    assert_eq!(unannounced(&recorded, &record("in", 2, "new")), ["cells of x"]);
    assert_eq!(unannounced(&recorded, &record("in", 1, "old")), ["cells of x"]);
    for excused in [record("in", 2, "old"), record("in", 3, "new"), record("edited", 2, "new")] {
        assert!(unannounced(&recorded, &excused).is_empty());
    }
}
