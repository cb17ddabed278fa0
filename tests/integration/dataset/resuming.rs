//! Running again: what is skipped, what is read, and what a failure leaves behind.

use edgarmill::dataset::Layout;
use edgarmill::job::{self, Extracted, Extractor, Filings};
use edgarmill::submission::Stored;

use super::*;

fn with_two_forms() -> Desk {
    let desk = Desk::new();
    desk.write("in/day.tar.gz", archive(&[filing(1, "10-K", "Annual."), filing(2, "8-K", "Current.")]));
    desk
}

#[test]
fn finished_inputs_are_skipped_and_new_or_changed_ones_are_read() {
    let desk = with_two_forms();
    desk.ok("run in --out in/data");
    let files = desk.files("in/data");
    assert!(desk.ok("run in --out in/data").contains("Nothing new"));
    assert_eq!(desk.files("in/data"), files);
    // Several lengths, so that the changed copy has the higher hash at least once.
    for text in ["A.", "Bb.", "Ccc.", "Dddd."] {
        desk.write("in/3.nc", filing(3, "8-K", text));
        assert!(desk.ok("run in --out in/data").contains("1 filing from 1 input"));
        assert!(text_of(&desk.filings("in/data")[2]).contains(text));
    }
    assert_eq!(desk.table::<rows::FilingRow>("in/data").len(), 3);
}

#[test]
fn a_changed_report_with_no_accession_replaces_itself_unless_another_input_holds_it_too() {
    let desk = Desk::new();
    let report =
        |text| format!("<html><p>SECURITIES AND EXCHANGE COMMISSION<p>Washington, D.C.<p>FORM 10-K<p>{text}</html>");
    let holds = |texts: &[&str]| {
        let held: Vec<String> = desk.filings("data").iter().map(text_of).collect();
        assert_eq!(desk.table::<rows::FilingRow>("data").len(), texts.len());
        assert!(texts.iter().all(|text| held.iter().any(|held| held.contains(text))), "{held:?}");
    };
    for text in ["Draft", "Second draft"] {
        desk.write("a.htm", report(text));
        desk.ok("run a.htm --out data");
        holds(&[text]);
    }
    desk.write("b.htm", report("Second draft"));
    desk.ok("run b.htm --out data");
    desk.write("a.htm", report("Final"));
    desk.ok("run a.htm --out data");
    holds(&["Second draft", "Final"]);
}

#[cfg(unix)]
#[test]
fn a_signal_stops_a_run_and_leaves_it_resumable() {
    use std::io::Write;

    let desk = Desk::new();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    gzip.write_all(filing(1, "10-K", "One.").repeat(1000).as_bytes()).unwrap();
    let thousand = gzip.finish().unwrap();
    for signal in ["-INT", "-TERM"] {
        desk.write("in/long.gz", thousand.repeat(5000));
        let out = desk.path(signal);
        let mut run = edgarmill().arg("run").arg(desk.path("in")).arg("--out").arg(&out).spawn().unwrap();
        while !out.join("_edgarmill/work").exists() && run.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        std::process::Command::new("sh").args(["-c", &format!("kill {signal} {}", run.id())]).status().unwrap();
        assert_eq!(run.wait().unwrap().code(), Some(130));
        assert_eq!(desk.status(1, &format!("./{signal}"))["filings"], 0);

        desk.write("in/long.gz", &thousand);
        desk.ok(&format!("run in --out ./{signal}"));
        assert_eq!(desk.status(0, &format!("./{signal}"))["tables"]["filings"]["rows"], 1);
    }
}

#[test]
fn wider_runs_add_rows_and_narrower_ones_remove_none() {
    let desk = with_two_forms();
    desk.ok("run in --out data --forms 10-k --tables sections");
    assert_eq!(desk.filings("data").iter().map(|filing| filing.cells.len()).collect::<Vec<_>>(), [0]);
    desk.ok("run in --out data --tables cells");
    let filled = |filing: &Filing| (!filing.sections.is_empty(), !filing.cells.is_empty());
    assert_eq!(desk.filings("data").iter().map(filled).collect::<Vec<_>>(), [(true, true), (false, true)]);
    desk.ok("run in --out data --ciks 1");
    assert!(desk.ok("run in --out data").contains("Extracted 1 filing "));
    assert!(desk.ok("run in --out data --forms 8-K --since 2024-01-01 --tables facts").contains("Nothing new"));
    desk.ok("run in --out whole");
    assert_eq!(desk.rows("data"), desk.rows("whole"));
}

#[test]
fn a_better_copy_read_for_fewer_tables_removes_no_rows() {
    let desk = with_two_forms();
    desk.write("1.txt", crate::common::submission(&accession(1), "10-K", "20240105", &[("10-K", "Served.")]));
    desk.ok("run in --out data");
    desk.ok("run 1.txt --out data --tables documents");
    let filings = desk.filings("data");
    assert!(
        filings.len() == 2 && filings[0].about.source.ends_with("1.txt") && text_of(&filings[0]).contains("Annual.")
    );
}

#[test]
fn a_damaged_input_keeps_its_readable_filings_and_is_read_until_it_is_whole() {
    let desk = Desk::new();
    let whole = archive(&[filing(1, "10-K", "One."), filing(2, "10-K", "Two.")]);
    desk.write("in/day.tar.gz", &whole[..whole.len() - 4]);
    let lone = filing(3, "10-K", "Three.");
    desk.write("in/3.nc", &lone[..lone.len() - 30]);
    desk.exits(1, "run in --out data");
    let first = desk.rows("data");
    assert!(desk.exits(1, "run in --out data").contains("day.tar.gz"));
    assert_eq!(desk.rows("data"), first);
    let status = desk.status(1, "data");
    assert_eq!((&status["filings"], status["damaged_inputs"].as_array().unwrap().len()), (&3.into(), 2));

    desk.write("in/day.tar.gz", whole);
    desk.write("in/3.nc", lone);
    desk.ok("run in --out data");
    desk.ok("run in --out fresh");
    assert_eq!(desk.rows("data"), desk.rows("fresh"));
    desk.status(0, "data");
}

#[test]
fn files_of_a_run_that_died_while_publishing_are_removed() {
    let desk = with_two_forms();
    desk.ok("run in --out data --forms S-1");
    desk.write("data/sections/year=2024", "A file where a folder belongs.");
    assert!(desk.exits(2, "run in --out data --threads 1").contains("cannot write"));
    assert!(!desk.table::<rows::FilingRow>("data").is_empty());
    assert_eq!(desk.status(1, "data")["unfinished_inputs"].as_array().unwrap().len(), 1);
    fs::remove_file(desk.path("data/sections/year=2024")).unwrap();
    desk.ok("run in --out data");
    desk.ok("run in --out unbroken");
    assert_eq!(desk.rows("data"), desk.rows("unbroken"));
}

#[test]
fn a_cut_member_leaves_its_archive_to_be_read_again() {
    let desk = Desk::new();
    let cut = filing(2, "10-K", "Two.");
    desk.write("in/day.tar.gz", archive(&[filing(1, "10-K", "One."), cut[..cut.len() - 50].into()]));
    for _ in 0..2 {
        let summary = job::run(&desk.plan("in", "data"), &Filings, &Default::default()).unwrap();
        assert_eq!((summary.inputs_read, summary.finished.len()), (1, 0));
    }
    let status = desk.status(1, "data");
    assert_eq!((&status["filings"], status["damaged_inputs"].as_array().unwrap().len()), (&2.into(), 1));
}

#[test]
fn a_shard_that_skips_a_later_night_is_missing_until_it_runs() {
    let desk = Desk::new();
    let night = |numbers: std::ops::Range<u32>, shards: &[u32]| {
        numbers.for_each(|number| desk.write(&format!("in/{number}.nc"), filing(number, "8-K", "News.")));
        shards.iter().for_each(|shard| _ = desk.ok(&format!("run in --out data --shard {shard}/4")));
        desk.ok("finish data");
    };
    night(0..20, &[0, 1, 2, 3]);
    night(0..0, &[1]);
    desk.status(0, "data");
    night(20..41, &[3, 0, 1]);
    assert_eq!(desk.status(1, "data")["missing_shards"], serde_json::json!(["2/4"]));
    night(0..0, &[2]);
    assert_eq!(desk.status(0, "data")["filings"], 41);
}

/// An extractor of an earlier version, which found no sections.
struct Older;

impl Extractor for Older {
    fn layout(&self) -> Layout {
        let mut layout = Filings.layout();
        Filings.layout().tables.iter().for_each(|table| layout.set_version(table.name, 0));
        layout
    }

    fn extract(&self, stored: &Stored, _: &[&str]) -> Extracted {
        Filings.extract(stored, &[])
    }
}

#[test]
fn an_older_extractor_s_work_is_shown_and_redone_only_on_request() {
    let desk = with_two_forms();
    job::run(&desk.plan("in", "data"), &Older, &Default::default()).unwrap();
    assert!(desk.ok("run in --out data").contains("Nothing new"));
    assert_eq!(desk.status(0, "data")["outdated_filings"], 2);
    desk.ok("run in --out data --reprocess");
    assert_eq!(desk.status(0, "data")["outdated_filings"], 0);
    assert!(desk.ok("run in --out data --reprocess").contains("Nothing new"));
    desk.ok("run in --out fresh");
    assert_eq!(desk.rows("data"), desk.rows("fresh"));
}

struct PanicsOnFirst;

impl Extractor for PanicsOnFirst {
    fn layout(&self) -> Layout {
        Filings.layout()
    }

    fn extract(&self, stored: &Stored, wanted: &[&str]) -> Extracted {
        assert_ne!(stored.header().key.accession, accession(1));
        Filings.extract(stored, wanted)
    }
}

#[test]
fn a_panic_costs_one_filing_and_is_recorded() {
    let desk = with_two_forms();
    assert_eq!(job::run(&desk.plan("in", "data"), &PanicsOnFirst, &Default::default()).unwrap().tally.errors, 1);
    assert!(text_of(&desk.filings("data")[0]).contains("Current."));
    assert!(desk.table::<rows::Problem>("data").iter().any(|row| row.contains("member0.nc panicked")));
}
