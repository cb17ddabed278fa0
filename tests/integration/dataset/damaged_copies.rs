//! What a flaw in one copy of a filing means for its input, and for the choice among copies.

use super::*;

#[test]
fn a_cut_member_leaves_its_archive_unfinished() {
    let desk = Desk::new();
    let members = [filing(1, "10-K", "One."), filing(2, "10-K", "Two.")];
    desk.write("day.tar.gz", archive(&[members[0][..members[0].len() - 30].into(), members[1].clone()]));
    for _ in 0..2 {
        assert!(desk.exits(1, "run day.tar.gz --out data").contains("day.tar.gz"));
    }
    assert_eq!(desk.status(1, "data")["damaged_inputs"].as_array().unwrap().len(), 1);

    desk.write("day.tar.gz", archive(&members));
    desk.ok("run day.tar.gz --out data");
    assert_eq!(desk.status(0, "data")["filings"], 2);
}

#[test]
fn a_submission_beats_a_bare_page_unless_its_bytes_are_cut() {
    let flawed = filing(1, "10-K", r#"Filed. <ix:nonNumeric name="a:B" contextRef="unknown">Text</ix:nonNumeric>"#);
    for (submission, kept) in [(&flawed[..], "Filed."), (&flawed[..flawed.len() - 30], "Bare.")] {
        let desk = Desk::new();
        desk.write("in/full.txt", submission);
        desk.write(&format!("in/{}.htm", accession(1)), "<html><p>Bare.</p></html>");
        desk.exits(1, "run in --out data");
        assert!(text_of(&desk.filings("data")[0]).contains(kept));
    }
}

#[test]
fn a_transfer_moves_a_filing_to_its_new_party() {
    let desk = Desk::new();
    let flagged = |flag: &str, name: &str, cik| filer(name, cik).replacen('\n', &format!("\n<{flag}>\n"), 1);
    let parties = flagged("TRANSFER-DELETE", "TEST WORKS INC", 1) + &flagged("TRANSFER-ADD", "HEIR INC", 77);
    desk.write("day.tar.gz", archive(&[filing(1, "10-K", "Kept."), correction(1, "20240201", &parties)]));
    desk.ok("run day.tar.gz --out data");
    let Filing { key, parties, .. } = &desk.filings("data")[0];
    assert_eq!((key.cik, parties.len(), &*parties[0].role, parties[0].party_cik), (Some(77), 1, "filer", Some(77)));
}
