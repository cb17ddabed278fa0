//! What happens to a dataset from outside: `status` finds it, and `repair` puts it right.

use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::common::seeded;

/// Three filings in two archives, with a correction, extracted into `data`. Returns the rows too.
fn with_dataset() -> (Desk, Vec<String>) {
    let desk = Desk::new();
    desk.write("in/a.tar.gz", archive(&[filing(1, "10-K", "One."), filing(2, "8-K", "Two.")]));
    desk.write("in/b.tar.gz", archive(&[filing(3, "10-K", "Three."), correction(1, "20240201", "<TYPE>10-K/A\n")]));
    desk.ok("run in --out data");
    let rows = desk.rows("data");
    (desk, rows)
}

#[track_caller]
fn assert_repaired(desk: &Desk, name: &str, rows: &[String]) {
    desk.ok(&format!("repair {name}"));
    desk.ok(&format!("status {name} --verify"));
    assert_eq!(desk.rows(name), rows);
}

#[test]
fn work_that_an_old_copy_brings_back_is_not_settled_twice() {
    let desk = Desk::new();
    (1..=6).for_each(|number| desk.write(&format!("in/{number}.nc"), filing(number, "8-K", "News.")));
    (0..2).for_each(|shard| _ = desk.ok(&format!("run in --out data --shard {shard}/2")));
    desk.copy("data", "copy");
    desk.copy("data", "early");
    // As if this copy was taken before the batches had left their receipts.
    let receipts = desk.files("early").into_iter().filter(|name| name.ends_with(".receipt.json"));
    receipts.for_each(|name| fs::remove_file(desk.path("early").join(name)).unwrap());
    desk.ok("finish data");
    desk.write("in/7.nc", filing(7, "8-K", "Later."));
    desk.ok("run in --out data");
    for copy in ["copy", "early"] {
        desk.copy("data", copy);
        desk.ok(&format!("finish {copy}"));
        assert_eq!(desk.status(0, copy)["filings"], 7);
        assert_eq!(desk.rows(copy), desk.rows("data"));
    }
}

#[test]
fn doubled_files_are_named_and_set_aside() {
    let (desk, rows) = with_dataset();
    desk.copy("data", "copy");
    let old = desk.first_file("data", "filings/year=2024");
    for input in ["in/a.tar.gz", "in/b.tar.gz"] {
        fs::File::options().write(true).open(desk.path(input)).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    }
    desk.ok("run in --out data");
    desk.copy("data", "copy");
    assert!(desk.status(1, "copy")["unknown_files"].as_array().unwrap().contains(&json!(old)));
    assert_repaired(&desk, "copy", &rows);

    let file = desk.first_file("data", "filings/year=2024");
    let double = file.replace(".parquet", " (1).parquet");
    fs::copy(desk.path("data").join(&file), desk.path("data").join(&double)).unwrap();
    desk.write("data/filings/.DS_Store", "No engine reads this.");
    assert_eq!(desk.status(1, "data")["unknown_files"], json!([double]));
    assert_repaired(&desk, "data", &rows);
    assert!(desk.files("data/_edgarmill/set-aside")[0].ends_with(&double));
}

#[test]
fn a_lost_record_stops_writers_until_it_is_rebuilt() {
    for record in ["catalog.json", "inputs.json", "format.json", "index"] {
        let desk = with_dataset().0;
        fs::remove_dir_all(desk.path("data")).unwrap();
        desk.ok("run in --out data --forms 10-K");
        let (rows, path) = (desk.rows("data"), desk.path("data/_edgarmill").join(record));
        fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path)).unwrap();
        assert!(desk.exits(if record == "format.json" { 2 } else { 1 }, "status data").contains("edgarmill repair"));
        if record != "index" {
            assert!(desk.exits(2, "run in --out data").contains("edgarmill repair"));
        }
        assert_repaired(&desk, "data", &rows);
        assert!(desk.ok("run in --out data --forms 10-K").contains("Nothing new"), "{record}");
    }
}

#[test]
fn a_last_copy_stays_when_its_input_is_gone() {
    let (desk, rows) = with_dataset();
    fs::rename(desk.path("in"), desk.path("away")).unwrap();
    fs::remove_file(desk.path("data/_edgarmill/catalog.json")).unwrap();
    assert_repaired(&desk, "data", &rows);

    fs::remove_dir_all(desk.path("data/_edgarmill/index")).unwrap();
    desk.exits(1, "repair data");
    assert_eq!((desk.rows("data"), desk.filings("data").len()), (rows.clone(), 3));
    let damaged = desk.first_file("data", "cells/year=2024");
    desk.flip_bit(&format!("data/{damaged}"), 10);
    desk.exits(1, "repair data");
    assert!(desk.path("data").join(damaged).exists());

    fs::rename(desk.path("away"), desk.path("in")).unwrap();
    assert_repaired(&desk, "data", &rows);
}

#[test]
fn a_copy_whose_file_is_lost_never_beats_one_that_is_there() {
    let desk = Desk::new();
    desk.write("1.txt", crate::common::submission(&accession(1), "10-K", "20240105", &[("10-K", "Served.")]));
    desk.write("1.nc", filing(1, "10-K", "Fed."));
    desk.ok("run 1.txt --out data");
    fs::remove_dir_all(desk.path("data/sections/year=2024")).unwrap();
    desk.ok("run 1.nc --out data");
    assert!(text_of(&desk.filings("data")[0]).contains("Fed."));
}

#[test]
fn any_flipped_bit_is_found_and_never_gets_a_new_checksum() {
    let (desk, _) = with_dataset();
    let file = desk.first_file("data", "cells/year=2024");
    let path = format!("data/{file}");
    let bytes = fs::read(desk.path(&path)).unwrap();
    for at in (0..bytes.len()).step_by(61) {
        desk.flip_bit(&path, at);
        let status = desk.dataset("data").verify(&[]).unwrap();
        // A flip in the checksum's own key leaves the rows as they were, in a file that has no checksum.
        assert!(status.damaged_files == [file.clone()] || status.files_without_checksum == 1, "byte {at}");
        desk.flip_bit(&path, at);
    }
    desk.flip_bit(&path, 40);
    assert!(desk.exits(2, "compact data --out copy").contains(&file));
    desk.write("in/later.nc", correction(2, "20240202", "<TYPE>8-K/A\n"));
    desk.ok("run in --out data");
    assert_eq!(desk.status(1, "data")["damaged_files"], json!([file]));
    desk.ok("run in --out fresh");
    assert_repaired(&desk, "data", &desk.rows("fresh"));
}

#[test]
fn a_file_that_was_rewritten_or_restored_from_before_a_correction_is_redone() {
    use parquet::arrow::{ArrowWriter, arrow_reader::ParquetRecordBatchReaderBuilder};

    let (desk, _) = with_dataset();
    let [restored, rewritten] = ["cells", "sections"].map(|it| desk.first_file("data", &format!("{it}/year=2024")));
    let path = |name: &str| desk.path("data").join(name);
    let backup = fs::read(path(&restored)).unwrap();
    desk.write("in/later.nc", correction(2, "20240202", "<TYPE>8-K/A\n"));
    desk.ok("run in --out data");
    let rows = desk.rows("data");
    fs::write(path(&restored), backup).unwrap();
    let reader = ParquetRecordBatchReaderBuilder::try_new(fs::File::open(path(&rewritten)).unwrap()).unwrap();
    let mut writer = ArrowWriter::try_new(Vec::new(), reader.schema().clone(), None).unwrap();
    reader.build().unwrap().for_each(|batch| writer.write(&batch.unwrap()).unwrap());
    fs::write(path(&rewritten), writer.into_inner().unwrap()).unwrap();
    assert_eq!(desk.status(1, "data")["damaged_files"], json!([restored, rewritten]));
    assert_repaired(&desk, "data", &rows);
}

#[derive(Clone, Debug)]
enum Step {
    Run {
        day: usize,
        is_shard: bool,
    },
    Finish,
    Back,
    /// Copies the backup over the dataset; with `only_lacking`, just the files that are no longer there.
    Restore {
        only_lacking: bool,
    },
    Remove(prop::sample::Index),
    Double(prop::sample::Index),
    Flip(prop::sample::Index, usize),
    Repair,
}

fn any_step() -> impl Strategy<Value = Step> {
    prop_oneof![
        4 => (0..3usize, any::<bool>()).prop_map(|(day, is_shard)| Step::Run { day, is_shard }),
        1 => Just(Step::Finish),
        2 => Just(Step::Back),
        2 => any::<bool>().prop_map(|only_lacking| Step::Restore { only_lacking }),
        2 => any::<prop::sample::Index>().prop_map(Step::Remove),
        1 => any::<prop::sample::Index>().prop_map(Step::Double),
        2 => (any::<prop::sample::Index>(), 4..60usize).prop_map(|(file, at)| Step::Flip(file, at)),
        1 => Just(Step::Repair),
    ]
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn whole_is_never_said_of_a_dataset_that_is_not(steps in prop::collection::vec(any_step(), 4..10)) {
        let desk = Desk::new();
        let moved = correction(1, "20240201", "<FILING-DATE>20231229\n");
        let renamed = correction(3, "20240202", &format!("<TYPE>10-K/A\n{}", filer("OTHER INC", 9)));
        let text = |number| filing(number, "10-K", "Text.");
        let days = [vec![text(1), text(2), text(3)], vec![text(3), text(4), moved], vec![text(5), renamed, deletion(2)]];
        days.iter().enumerate().for_each(|(day, members)| desk.write(&format!("in/{day}.tar.gz"), archive(members)));
        let succeeds = |line: &str| edgarmill().current_dir(desk.0.path()).args(line.split(' ')).output().unwrap().status.success();
        // The rows of one unbroken run over the inputs that the dataset claims to hold.
        let due = || {
            let inputs: Vec<String> = desk.dataset("data").ledger().unwrap().inputs.into_keys().collect();
            let out = format!("due-{}", inputs.iter().map(|it| &it[it.len() - 8..][..1]).collect::<String>());
            if !desk.path(&out).exists() {
                desk.ok(&format!("run {} --out {out}", inputs.join(" ")));
            }
            desk.rows(&out)
        };
        desk.ok("run in/0.tar.gz --out data");
        desk.copy("data", "backup");
        for step in steps {
            let mut files = desk.files("data");
            files.retain(|it| !it.contains("set-aside") && (it.ends_with(".json") || it.ends_with(".parquet")));
            files.retain(|it| !it.ends_with("empty.parquet") || it.starts_with("cells"));
            let pick = |index: &prop::sample::Index| format!("data/{}", index.get(&files));
            match step {
                Step::Run { day, is_shard } => {
                    succeeds(&format!("run in/{day}.tar.gz --out data{}", if is_shard { " --shard 0/1" } else { "" }));
                }
                Step::Finish => _ = succeeds("finish data"),
                Step::Back => desk.copy("data", "backup"),
                Step::Restore { only_lacking } => {
                    let names = desk.files("backup").into_iter();
                    for name in names.filter(|it| !only_lacking || !desk.path("data").join(it).exists()) {
                        desk.write(&format!("data/{name}"), fs::read(desk.path("backup").join(name)).unwrap());
                    }
                }
                Step::Remove(file) => fs::remove_file(desk.path(&pick(&file))).unwrap(),
                Step::Double(file) => desk.write(&pick(&file).replacen('.', " (1).", 1), fs::read(desk.path(&pick(&file))).unwrap()),
                Step::Flip(file, at) if pick(&file).ends_with(".parquet") => desk.flip_bit(&pick(&file), at),
                Step::Flip(file, _) => desk.write(&pick(&file), "{\"cut"),
                Step::Repair => _ = succeeds("repair data"),
            }
            if succeeds("status data --verify") {
                prop_assert!(desk.rows("data") == due());
            }
        }
        succeeds("repair data");
        desk.ok("run in --out data");
        desk.ok("status data --verify");
        prop_assert!(desk.rows("data") == due());
    }
}
