//! Headers and envelopes in each of the ways that EDGAR has written them.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const INDENTED: &str = "<SEC-DOCUMENT>0009900001-24-000007.txt : 20240701
<SEC-HEADER>0009900001-24-000007.hdr.sgml : 20240701
<ACCEPTANCE-DATETIME>20240701163000
ACCESSION NUMBER:\t\t0009900001-24-000007
CONFORMED SUBMISSION TYPE:\t8-K
CONFORMED PERIOD OF REPORT:\t20240630
ITEM INFORMATION:\t\tOther Events
FILED AS OF DATE:\t\t20240701
NEW THING:\t\ta: <b>

FILED BY:

\tOWNER DATA:\t
\t\tCOMPANY CONFORMED NAME:\t\t\tRAIDER <LP>
\t\tCENTRAL INDEX KEY:\t\t\t0009900001
\t\tORGANIZATION NAME:\t\t\t

SUBJECT COMPANY:

\tCOMPANY DATA:\t
\t\tCOMPANY CONFORMED NAME:\t\t\tTARGET WORKS
\t\tCENTRAL INDEX KEY:\t\t\t0009900002
\t\tSTANDARD INDUSTRIAL CLASSIFICATION:\tTOOLS [3420
]\t\tIRS NUMBER:\t\t\t\t123456789

\tFILING VALUES:
\t\tFILM NUMBER:\t\t24000001

\tMAIL ADDRESS:\t
\t\tSTREET 1:\t\t1 MILL RD
\t\tSTREET 2:\t\tUNIT 2
\t\tCITY:\t\t\tDOVER

\tFORMER COMPANY:\t
\t\tFORMER CONFORMED NAME:\tOLD WORKS
\t\tDATE OF NAME CHANGE:\t19990102
</SEC-HEADER>
";
const TAGGED: &str = "<SUBMISSION>
<ACCESSION-NUMBER>0009900001-24-000007
<TYPE>8-K
<PERIOD>20240630
<ITEMS>8.01
<FILING-DATE>20240701
<FILED-BY>
<OWNER-DATA>
<CONFORMED-NAME>RAIDER <LP>
<CIK>0009900001
<ORGANIZATION-NAME>
</OWNER-DATA>
</FILED-BY>
<SUBJECT-COMPANY>
<COMPANY-DATA>
<CONFORMED-NAME>TARGET WORKS
<CIK>0009900002
<ASSIGNED-SIC>3420
<IRS-NUMBER>123456789
</COMPANY-DATA>
<FILING-VALUES>
<FILM-NUMBER>24000001
</FILING-VALUES>
<MAIL-ADDRESS>
<STREET1>1 MILL RD
<STREET2>UNIT 2
<CITY>DOVER
</MAIL-ADDRESS>
<FORMER-COMPANY>
<FORMER-CONFORMED-NAME>OLD WORKS
<DATE-CHANGED>19990102
</FORMER-COMPANY>
</SUBJECT-COMPANY>
<NEW-THING>a: <b>
";
const DOCUMENTS: &str = "<DOCUMENT>\n<TYPE>8-K\n<SEQUENCE>1\n<TEXT>\n  Indented.\n</DOCUMENT>\nis text.\n</TEXT>\n\
    </DOCUMENT>\n<DOCUMENT>\n<TYPE>EX-101.INS\n<SEQUENCE>1\n<FILENAME>a.xml\n<TEXT>\n<XBRL>\n<xbrl/>\n</XBRL>\n</TEXT>\n\
    </DOCUMENT>\n";

fn stored(path: &str, text: &str) -> Stored {
    Stored { source: path.into(), member: None, form: StoredAs::One(text.as_bytes().to_vec().into()) }
}

fn feed_member() -> String {
    format!("{TAGGED}{DOCUMENTS}</SUBMISSION>\n")
}

fn bodies(submission: &Submission) -> Vec<String> {
    submission.documents.iter().map(|document| document.body().text.into()).collect()
}

#[test]
fn both_dialects_give_the_same_header() {
    let tagged = stored("a", &feed_member()).header();
    let indented = stored("a", &format!("{INDENTED}{DOCUMENTS}</SEC-DOCUMENT>")).header();
    assert_eq!(indented.accepted.unwrap().to_rfc3339(), "2024-07-01T20:30:00+00:00");
    assert_eq!((indented.dialect, tagged.dialect), (Dialect::Indented, Dialect::Tagged));
    assert_eq!(Header { accepted: None, dialect: Dialect::Tagged, ..indented }, tagged);

    assert_eq!((tagged.key.cik, tagged.sic), (Some(9900002), Some(3420)));
    assert_eq!((tagged.items, tagged.other_fields), (vec!["8.01".into()], vec!["NEW-THING=a: <b>".into()]));
    let [raider, target] = &tagged.parties[..] else { panic!("{:?}", tagged.parties) };
    assert_eq!((raider.role.as_str(), raider.name.as_deref()), ("filed_by", Some("RAIDER <LP>")));
    assert_eq!((target.mail_street.as_deref(), &target.business_city), (Some("1 MILL RD, UNIT 2"), &None));
    assert_eq!((&*target.former_names[0], &*target.former_names_until[0]), ("OLD WORKS", "1999-01-02"));
    assert_eq!(target.other_fields, ["FILM-NUMBER=24000001"]);
}

#[test]
fn item_titles_follow_the_numbering_of_their_day() {
    let old = INDENTED.replace("DATE:\t\t20240701", "DATE:\t\t20030701");
    assert_eq!(stored("a", &old).header().items, ["5"]);
}

#[test]
fn line_ends_and_a_byte_order_mark_change_nothing() {
    let plain = stored("a", &feed_member());
    let plain = plain.submission();
    assert_eq!(bodies(&plain), ["  Indented.\n</DOCUMENT>\nis text.\n", "<xbrl/>\n"]);
    assert_eq!(plain.documents.iter().map(|document| document.sequence).collect::<Vec<_>>(), [1, 2]);
    for line_end in ["\r", "\r\n"] {
        let text = format!("\u{feff}{}", feed_member().replace('\n', line_end));
        let other = stored("a", &text);
        let other = other.submission();
        assert_eq!((&other.header, bodies(&other), &other.problems), (&plain.header, bodies(&plain), &vec![]));
        assert_eq!(text[other.documents[1].span.range()].trim_end(), "<xbrl/>");
    }
}

#[test]
fn corrections_and_deletions_are_told_by_their_header() {
    let header = |flags: &str| stored("a", &feed_member().replacen('\n', flags, 1)).header().action;
    let when = "2024-01-05T15:00:00Z".parse().ok();
    assert_eq!(header("\n<CORRECTION>\n<TIMESTAMP>20240105:100000\n"), Action::Correct(when));
    assert_eq!(header("\n<CORRECTION>\n<TIMESTAMP>20240105:100000\n<DELETION>\n"), Action::Delete(when));
    assert_eq!(header("\n"), Action::File);
}

#[test]
fn a_submission_cut_anywhere_is_reported() {
    let whole = feed_member();
    for length in "<SUBMISSION>".len()..whole.trim_end().len() {
        let problems = stored("a", &whole[..length]).submission().problems;
        assert_eq!(problems.iter().map(|p| p.code.as_str()).collect::<Vec<_>>(), ["truncated_submission"], "{length}");
    }
}

#[test]
fn a_lone_report_takes_what_it_can_from_its_path_and_cover() {
    let page = "<html><p>SECURITIES AND EXCHANGE COMMISSION<br>Washington<p>FORM&nbsp;<b>10-K/A</b></html>";
    let key = stored("/m/edgar/data/9900002/000990000124000007/report.htm", page).header().key;
    assert_eq!(
        (&*key.accession, key.cik, key.form.as_deref()),
        ("0009900001-24-000007", Some(9900002), Some("10-K/A"))
    );
    let stand_in = |path: &str, text: &str| stored(path, text).header().key.accession;
    assert_eq!(stand_in("/a/x.htm", page), stand_in("/b/y.htm", page));
    assert_ne!(stand_in("/a/x.htm", page), stand_in("/a/x.htm", &page.replace("K/A", "Q")));
    assert!(is_report("x.htm", page.as_bytes()));
    assert!(is_report("x_htm.xml", b"<xbrl/>"));
    assert!(!is_report("README.md", b"Reads each Form 10-K that the Securities and Exchange Commission holds."));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 512, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_order_of_tags_gives_spans_that_hold_the_text(
        text in "(</?(DOCUMENT|TEXT|XBRL|XML|SUBMISSION|SEC-HEADER)>|<SEQUENCE>[0-2]|<COMPANY-DATA>|[\r\n :a\\]]){0,24}",
    ) {
        let stored = stored("a", &text);
        let documents = stored.submission().documents;
        for (at, document) in documents.iter().enumerate() {
            prop_assert_eq!(&text.as_bytes()[document.span.range()], document.stored);
            prop_assert!(documents[..at].iter().all(|earlier| earlier.sequence != document.sequence));
        }
    }
}
