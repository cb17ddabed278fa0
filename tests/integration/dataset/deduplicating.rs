//! Each accession once, with its corrections, however the inputs overlap and in whatever order they come.

use proptest::prelude::*;

use super::*;
use crate::common::{seeded, submission};

fn served(number: u32, text: &str) -> String {
    submission(&accession(number), "10-K", "20240105", &[("10-K", text)])
}

fn cut(whole: &str) -> String {
    whole[..whole.find("</TEXT>").unwrap()].into()
}

#[test]
fn a_whole_copy_beats_a_damaged_one_then_txt_beats_nc_then_the_lower_hash_wins() {
    let desk = Desk::new();
    desk.write("a.tar.gz", archive(&[cut(&served(1, "Cut.")), served(2, "Served."), filing(3, "10-K", "This.")]));
    let fed = [filing(1, "10-K", "Whole."), filing(2, "10-K", "Fed."), filing(3, "10-K", "That.")];
    desk.write("b.tar.gz", archive(&fed));
    desk.exits(1, "run a.tar.gz --out ab");
    desk.ok("run b.tar.gz --out ba");
    let lower = ["ab", "ba"].map(|name| desk.filings(name)[2].about.content_hash.clone()).into_iter().min().unwrap();
    desk.ok("run b.tar.gz --out ab");
    desk.exits(1, "run a.tar.gz --out ba");

    let filings = desk.filings("ab");
    assert!(text_of(&filings[0]).contains("Whole.") && text_of(&filings[1]).contains("Served."));
    assert_eq!(filings[2].about.content_hash, lower);
    assert_eq!(desk.table::<rows::FilingRow>("ab").len(), 3);
    assert_eq!(desk.rows("ab"), desk.rows("ba"));
    let status = desk.status(1, "ab");
    assert_eq!([&status["damaged_inputs"], &status["damaged_filings"]].map(|it| it.as_array().unwrap().len()), [1, 0]);
}

#[test]
fn corrections_change_the_header_in_every_table_and_keep_the_documents() {
    let desk = Desk::new();
    desk.write("day.tar.gz", archive(&[filing(1, "10-K", "Kept."), filing(2, "10-K", "Untouched.")]));
    let fields = format!("<TYPE>10-K/A\n<FILING-DATE>20231229\n{}", filer("RIGHT NAME INC", 77));
    desk.write(
        "late.nc",
        correction(1, "20240210", &(fields + "<DOCUMENT>\n<TYPE>10-K/A\n<SEQUENCE>1\n</DOCUMENT>\n")),
    );
    desk.write("early.nc", correction(1, "20240201", "<TYPE>10-Q\n<PERIOD>20230930\n<REASON>Typing\n"));
    desk.ok("run day.tar.gz --out data");
    let before = desk.filings("data");
    desk.ok("run late.nc --out data --forms 8-K");
    desk.ok("run early.nc --out data --until 2000-01-01");

    let after = desk.filings("data");
    assert_eq!(after[1], before[1]);
    let Filing { key, about, parties, documents, sections, cells, .. } = &after[0];
    assert_eq!((key.form.as_deref(), key.cik, key.filed), (Some("10-K/A"), Some(77), "2023-12-29".parse().ok()));
    assert_eq!((about.company.as_deref(), about.period), (Some("RIGHT NAME INC"), "2023-09-30".parse().ok()));
    assert_eq!(about.other_fields, ["REASON=Typing"]);
    assert_eq!((parties.len(), parties[0].party_cik), (1, Some(77)));
    assert_eq!(documents[0].r#type.as_deref(), Some("10-K/A"));
    assert!(!cells.is_empty() && (sections, cells) == (&before[0].sections, &before[0].cells));
    let rows = desk.rows("data");
    assert!(rows.iter().filter(|row| row.contains(&accession(1))).all(|row| row.starts_with(&format!("{key:?}"))));
    assert_eq!(desk.files("data/cells/year=2023").len(), 1);
    assert_eq!(desk.table::<rows::Correction>("data").len(), 2);
}

#[test]
fn a_deletion_holds_against_a_filing_that_arrives_later() {
    let desk = Desk::new();
    desk.write("deletion.nc", deletion(1));
    desk.write("same-deletion.nc", deletion(1).replace('\n', "\r\n"));
    desk.write("day.tar.gz", archive(&[filing(1, "10-K", "Withdrawn."), filing(2, "10-K", "Kept.")]));
    desk.ok("run deletion.nc same-deletion.nc --out data --ciks 5");
    desk.ok("run day.tar.gz --out data");
    assert!(desk.rows("data").iter().all(|row| row.contains(&accession(2))));
    assert_eq!((desk.filings("data").len(), desk.table::<rows::Correction>("data").len()), (1, 1));
}

#[test]
fn a_correction_that_is_cut_short_is_reported_and_not_applied() {
    let desk = Desk::new();
    desk.write("in/1.nc", filing(1, "10-K", "One."));
    desk.write("in/1.corr01.nc", correction(1, "20240201", "<TYPE>10-K/A\n").replace("K/A\n</SUBMISSION>\n", ""));
    assert!(desk.exits(1, "run in --out data").contains("was not applied"));
    assert_eq!(desk.filings("data")[0].key.form.as_deref(), Some("10-K"));
}

#[test]
fn settling_rewrites_only_the_files_that_it_must() {
    let desk = Desk::new();
    let changed = |name: &str| desk.path("data").join(name).metadata().unwrap().modified().unwrap();
    desk.write("in/1.nc", filing(1, "10-K", "One."));
    desk.ok("run in --out data");
    let tables = desk.files("data").into_iter().filter(|name| name.contains("year="));
    let before: Vec<_> = tables.map(|name| (changed(&name), name)).collect();
    desk.write("in/2.nc", filing(2, "10-K", "Two."));
    desk.write("in/period.nc", correction(1, "20240201", "<TYPE>10-K\n<PERIOD>20230930\n"));
    desk.ok("run in --out data");
    let rewritten: Vec<_> = before.iter().filter(|(time, name)| changed(name) != *time).collect();
    assert!(rewritten.len() == 1 && rewritten[0].1.starts_with("filings/"), "{rewritten:?}");
}

#[test]
fn a_finish_that_fails_among_its_edits_is_completed_by_the_next() {
    let desk = Desk::new();
    desk.write("in/day.tar.gz", archive(&[1, 2, 3].map(|number| filing(number, "10-K", "Text."))));
    desk.ok("run in --out data");
    let moved = correction(1, "20240201", &format!("<FILING-DATE>20231229\n{}", filer("MOVED INC", 9)));
    desk.write("in/notices.tar.gz", archive(&[moved, deletion(2)]));
    let blocked = format!("data/sections/year=2024/{}", desk.files("data/sections/year=2024")[0]);
    let bytes = fs::read(desk.path(&blocked)).unwrap();
    fs::remove_file(desk.path(&blocked)).unwrap();
    fs::create_dir(desk.path(&blocked)).unwrap();
    assert!(desk.exits(2, "run in --out data --threads 1").contains(&blocked));
    fs::remove_dir(desk.path(&blocked)).unwrap();
    desk.write(&blocked, bytes);
    assert_eq!(desk.status(1, "data")["needs_finish"], true);

    desk.ok("finish data");
    desk.ok("run in --out unbroken");
    assert_eq!(desk.rows("data"), desk.rows("unbroken"));
    assert_eq!(desk.filings("data"), desk.filings("unbroken"));
}

#[test]
fn two_corrections_can_move_compacted_filings_into_one_year() {
    let desk = Desk::new();
    desk.write("in/1.nc", filing(1, "10-K", "One."));
    desk.write("in/2.nc", filing(2, "10-K", "Two.").replace("20240105", "20230105"));
    desk.ok("run in --out data");
    desk.ok("compact data --out sorted");
    for number in [1, 2] {
        desk.write(&format!("in/moved{number}.nc"), correction(number, "20240201", "<FILING-DATE>20220105\n"));
    }
    desk.ok("run in --out sorted");
    desk.ok("run in --out data");
    assert_eq!(desk.status(0, "sorted")["tables"]["filings"]["rows"], 2);
    assert_eq!(desk.rows("sorted"), desk.rows("data"));
}

#[test]
fn a_correction_leaves_in_place_the_bytes_that_a_running_query_may_ask_for() {
    use parquet::file::metadata::ParquetMetaDataReader;

    let desk = Desk::new();
    desk.write("in/day.tar.gz", archive(&[1, 2].map(|number| filing(number, "10-K", "Text."))));
    desk.ok("run in --out data");
    let file = desk.path("data").join(desk.first_file("data", "cells/year=2024"));
    let first_size = file.metadata().unwrap().len();
    for day in 10..20 {
        let footer = ParquetMetaDataReader::new().parse_and_finish(&fs::File::open(&file).unwrap()).unwrap();
        let before = fs::read(&file).unwrap();
        desk.write(&format!("in/{day}.nc"), correction(1, &format!("202402{day}"), &format!("<TYPE>F{day}\n")));
        desk.ok("run in --out data");
        let after = fs::read(&file).unwrap();
        for (start, length) in footer.row_groups().iter().flat_map(|it| it.columns()).map(|it| it.byte_range()) {
            let range = start as usize..(start + length) as usize;
            assert_eq!(before[range.clone()], after[range]);
        }
        assert!(after != before && (after.len() as u64) < 3 * first_size);
    }
    assert_eq!(desk.filings("data")[0].key.form.as_deref(), Some("F19"));
    desk.ok("status data --verify");
}

fn any_member() -> impl Strategy<Value = String> {
    (1..4u32, 0..8u8, 1..4u32).prop_map(|(number, kind, variant)| match kind {
        0..=2 => filing(number, "10-K", &format!("Version {variant}.")),
        3 => served(number, "Served."),
        4 => correction(number, &format!("2024020{variant}"), &format!("<FILING-DATE>202{}0105\n", variant + 2)),
        5 => correction(number, "20240202", &filer("OTHER INC", variant)),
        6 => correction(number, &format!("2024020{variant}"), &format!("<TYPE>FORM{variant}\n")),
        _ => deletion(number + 2),
    })
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn any_order_of_runs_gives_the_rows_of_one_run(
        days in prop::collection::vec(prop::collection::vec(any_member(), 1..6), 4),
        order in Just(vec![0, 1, 2, 3]).prop_shuffle(),
    ) {
        let desk = Desk::new();
        days.iter().enumerate().for_each(|(day, members)| desk.write(&format!("in/{day}.tar.gz"), archive(members)));
        desk.ok("run in --out once");
        for day in order {
            desk.ok(&format!("run in/{day}.tar.gz --out daily"));
        }
        prop_assert_eq!(desk.rows("daily"), desk.rows("once"));
        prop_assert_eq!(desk.filings("daily"), desk.filings("once"));
        prop_assert_eq!(desk.table::<rows::Correction>("daily"), desk.table::<rows::Correction>("once"));
    }
}
