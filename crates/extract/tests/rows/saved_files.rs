//! Filings as EDGAR's transport, downloaders and editors leave them.

use edgarmill_extract::rows::{Filing, Severity, Status};
use edgarmill_extract::span::Span;
use edgarmill_extract::submission::{Action, Header};
use encoding_rs::WINDOWS_1252;

use crate::common::{rows_of, stored, submission};

const PAGE: &str = "<html><p><b>Item\u{a0}1. Business</b></p><p>Crème Frères’ dairy.</p>\n<p>(in\u{a0}thousands)</p><table>\
    <tr><td></td><td>2023</td></tr><tr><td>Café sales</td><td>£1,250</td></tr><tr><td>Loss</td><td>–40</td></tr></table></html>";
const TYPED: &str = "<TABLE>\n<S>            <C>        <C>\nCafé sales     £1,250     £1,100\nCrème             310        290\n</TABLE>";

fn report(documents: &[(&str, &str)]) -> String {
    submission("0009900099-24-000001", "10-K", "20240301", documents)
}

fn inline(start: &str, body: &str) -> String {
    format!(
        r#"<html xmlns:ix="http://www.xbrl.org/2013/inlineXBRL"><ix:header><ix:resources>
        <xbrli:context id="c"><xbrldi:explicitMember dimension="a:Axis">a:Member</xbrldi:explicitMember>
        <xbrldi:typedMember dimension="a:Loan"><a:id>7</a:id></xbrldi:typedMember>
        <xbrli:startDate>{start}</xbrli:startDate><xbrli:endDate>2023-12-31</xbrli:endDate></xbrli:context>
        <xbrli:unit id="u"><xbrli:unitNumerator><xbrli:measure>USD</xbrli:measure></xbrli:unitNumerator>
        <xbrli:unitDenominator><xbrli:measure>shares</xbrli:measure></xbrli:unitDenominator></xbrli:unit>
        </ix:resources></ix:header><p>{body}</p></html>"#
    )
}

fn dividend(text: &str) -> String {
    format!(r#"<ix:nonFraction name="a:Dividend" contextRef="c" unitRef="u">{text}</ix:nonFraction>"#)
}

fn prose(filing: &Filing) -> String {
    filing.sections.iter().filter_map(|section| section.text.as_deref()).collect()
}

fn problems(filing: &Filing, severity: Severity) -> Vec<&str> {
    filing.problems.iter().filter(|it| it.severity == severity).map(|it| it.code.as_str()).collect()
}

/// The rows, with every span replaced by what `map` makes of it.
fn with_spans(mut filing: Filing, map: impl Fn(Span) -> Span) -> Filing {
    filing.map_spans(|_, span| map(span));
    filing.documents.iter_mut().for_each(|row| row.span = map(row.span));
    (filing.about.content_hash, filing.key.accession) = Default::default();
    filing
}

#[test]
fn every_encoding_gives_the_rows_of_utf8_with_spans_into_its_own_bytes() {
    fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
        ["\u{feff}", text].concat().encode_utf16().flat_map(unit).collect()
    }
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| WINDOWS_1252.encode(text).0.into(),
        |text| utf16(text, u16::to_le_bytes),
        |text| utf16(text, u16::to_be_bytes),
    ];
    let instance = r#"<xbrl><context id="c"/><a:Town contextRef="c">Besançon</a:Town><a:Also contextRef="c">Nîmes</a:Also></xbrl>"#;
    let whole = report(&[("10-K", PAGE), ("EX-99", TYPED), ("EX-101.INS", instance)]).replace("TEST WORKS", "CRÈME");
    for text in [PAGE, &whole, &whole.replace('\n', "\r\n")] {
        let clean = rows_of(text);
        assert!(clean.cells.iter().any(|cell| cell.value == Some(1_250_000.0)) && prose(&clean).contains("Frères’"));
        for encode in encodings {
            let stored_at = |at: u32| encode(&text[..at as usize]).len();
            let expected = with_spans(clean.clone(), |span| Span::new(stored_at(span.start), stored_at(span.end)));
            assert_eq!(with_spans(rows_of(encode(text)), |span| span), expected);
        }
    }
}

#[test]
fn one_documents_encoding_is_not_its_neighbours() {
    let text = report(&[("10-K", "Crème in UTF-8."), ("EX-99", "Caf? in Latin-1.")]);
    let filing = rows_of(text.bytes().map(|byte| if byte == b'?' { 0xe9 } else { byte }).collect::<Vec<_>>());
    assert_eq!(prose(&filing), "Crème in UTF-8.Café in Latin-1.");
}

#[test]
fn full_stops_are_undoubled_only_where_no_line_starts_with_one() {
    let page = inline("2023-01-01", &dividend("\n..75"));
    for line_end in ["\n", "\r", "\r\n"] {
        let text = report(&[("10-K", &page)]).replace('\n', line_end);
        let fact = rows_of(text.clone()).facts.remove(0);
        assert_eq!((fact.value, &text[fact.span.range()]), (Some(0.75), &*dividend(&format!("{line_end}..75"))));
    }
    assert_eq!(rows_of(report(&[("10-K", &page), ("EX-99", "Only\n.5 of it")])).facts[0].value, None);
    assert_eq!(prose(&rows_of(report(&[("10-K", "<p>And\n... so on</p>")]))), "And ... so on");
}

#[test]
fn an_inline_report_in_lower_case_gives_the_same_facts() {
    let page = inline("2023-01-01", &dividend("2"));
    let names = regex::Regex::new(r"</?[\w:]+|\w+=").unwrap();
    let facts = rows_of(page.clone()).facts;
    assert_eq!((facts[0].unit.as_deref(), facts[0].dimensions.pairs().len()), (Some("USD/shares"), 2));
    assert_eq!(rows_of(&*names.replace_all(&page, |name: &regex::Captures| name[0].to_lowercase())).facts, facts);
}

#[test]
fn a_mistyped_year_gives_no_date() {
    let filing =
        rows_of(report(&[("10-K", &inline("0203-01-01", &dividend("2")))]).replace("\t20240301", "\t02040301"));
    let fact = &filing.facts[0];
    assert_eq!((fact.value, fact.period_start, fact.period_end, filing.key.filed), (Some(2.0), None, None, None));
    assert!(problems(&filing, Severity::Warning).contains(&"mistyped_date"));
    assert_eq!(filing.about.other_fields, ["FILING-DATE=02040301"]);
}

#[test]
fn a_name_that_its_transform_refuses_is_kept_with_a_warning() {
    let place =
        r#"<ix:nonNumeric name="a:Place" contextRef="c" format="s:edgarprovcountryen">Atlantis</ix:nonNumeric>"#;
    let filing = rows_of(inline("2023-01-01", place));
    assert_eq!((filing.about.status, filing.facts[0].text.as_deref()), (Status::Ok, Some("Atlantis")));
    assert!(problems(&filing, Severity::Warning).contains(&"failed_transform"));
}

#[test]
fn text_ends_at_its_closing_tag_whatever_follows() {
    let text = report(&[("10-K", "We weave baskets.")]).replace("</TEXT>\n", "</TEXT>\n<PAGE>  12\n");
    assert_eq!(prose(&rows_of(text)), "We weave baskets.");
}

#[test]
fn a_comment_that_never_closes_hides_only_itself() {
    let page = "<html><!-- <p>Hidden</p> --><p>One</p><!-- page 1><p>Two</p><!-- page 2><p>Three</p></html>";
    assert_eq!(prose(&rows_of(page)).split_whitespace().collect::<String>(), "OneTwoThree");
}

#[test]
fn a_hole_of_zeros_is_an_error_and_padding_is_not() {
    let page = format!("<html>{}</html>", "<p>We weave baskets.</p>".repeat(100));
    for text in [report(&[("10-K", &page)]), page] {
        for start in 900..1200 {
            let mut bytes = text.clone().into_bytes();
            bytes[start..start + 512].fill(0);
            assert_eq!(stored(bytes).submission().problems[0].code, "hole_of_zeros");
        }
        assert_eq!(rows_of(text + &"\0".repeat(2048)).about.status, Status::Ok);
    }
    assert_eq!(rows_of(report(&[("10-K", &format!("%PDF-{}end", "\0".repeat(2048)))])).about.status, Status::Ok);
}

#[test]
fn a_page_that_only_mentions_a_form_has_none() {
    let form = |text: &str| rows_of(format!("<html><p>{text}</p></html>")).key.form;
    assert_eq!(form("Osier Inc. today filed its Form 10-K with the Securities and Exchange Commission."), None);
    assert_eq!(form("SECURITIES AND EXCHANGE COMMISSION<p>FORM 10-K").as_deref(), Some("10-K"));
    assert_eq!(form("FORM 10-Q<p>Osier Inc.").as_deref(), Some("10-Q"));
}

#[test]
fn a_header_without_its_indents_keeps_its_parties() {
    let text = report(&[("10-K", "Text")]);
    let flat = stored(text.lines().map(str::trim_start).collect::<Vec<_>>().join("\n")).header();
    assert_eq!((flat.key.cik, &flat), (Some(9900099), &stored(text).header()));
}

#[test]
fn references_in_a_header_are_decoded_and_bare_ampersands_kept() {
    let text = report(&[("10-K", "Text")]).replace("TEST WORKS", "M&#220;LLER &amp; S&Oslash;N, SMITH&REGAL");
    assert_eq!(stored(text).header().company.as_deref(), Some("MÜLLER & SØN, SMITH&REGAL INC"));
}

fn correction(parties: &[String]) -> Header {
    let top = "<SUBMISSION>\n<CORRECTION>\n<ACCESSION-NUMBER>0009900099-24-000001\n";
    stored(format!("{top}{}</SUBMISSION>\n", parties.concat())).header()
}

fn party(cik: i64, flag: &str, on_first_number: &str) -> String {
    format!(
        "<FILER>\n{flag}\n<COMPANY-DATA>\n<CIK>{cik}\n</COMPANY-DATA>\n<FILING-VALUES>\n{on_first_number}\n\
         <FILE-NUMBER>first\n</FILING-VALUES>\n<FILING-VALUES>\n<FILE-NUMBER>second\n</FILING-VALUES>\n</FILER>\n"
    )
}

#[test]
fn a_deletion_or_transfer_inside_a_party_removes_only_what_it_stands_in() {
    for (out, kept) in [("<DELETION>", ""), ("<TRANSFER-DELETE>", "<TRANSFER-ADD>")] {
        let header = correction(&[party(1, out, out), party(2, kept, kept), party(3, "", out)]);
        let parties: Vec<_> =
            header.parties.iter().map(|it| (it.ordinal, &*it.role, it.party_cik, it.file_number.as_deref())).collect();
        assert_eq!(parties, [(0, "filer", Some(2), Some("first")), (1, "filer", Some(3), Some("second"))]);
        assert_eq!((header.action, header.key.cik), (Action::Correct(None), Some(2)));
    }
    assert_eq!(correction(&["<DELETION>\n".into(), party(1, "", "")]).action, Action::Delete(None));
}
