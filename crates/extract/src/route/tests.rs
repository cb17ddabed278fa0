//! One example of each thing that a document can be.

use super::*;
use crate::submission::Wrapper;

const INLINE: &str =
    r#"<?xml version="1.0"?><!-- made --><html xmlns:x="http://www.xbrl.org/2013/inlineXBRL"><body/></html>"#;

fn document<'a>(r#type: &str, name: &str, text: &'a str) -> Document<'a> {
    Document {
        r#type: Some(r#type.into()),
        file_name: Some(name.into()),
        stored: text.as_bytes(),
        ..Document::default()
    }
}

#[test]
fn content_decides_the_format() {
    let cases = [
        (INLINE, Format::InlineXbrl),
        ("<?xml version='1.0'?>\n<html><body>no tags</body></html>", Format::Html),
        ("<!DOCTYPE html>\n<HTML><PRE>typed</PRE>", Format::Html),
        ("<P>A page with no root", Format::Html),
        ("Exhibit 21<br>Alpha<br>Beta<br>", Format::Html),
        ("<TABLE>\n<CAPTION>\n<S>   <C>\nSales  1<B>\n</TABLE>\n<PAGE> 2", Format::Text),
        ("<PAGE>\nPrices were <P> and <I>, so a < b.", Format::Text),
        ("<html><body><div>\n<TABLE>\n<S>   <C>\nSales  1\n</TABLE>", Format::Text),
        ("<html><body><pre>\n<TABLE>\n<S>   <C>\nSales  1\n</TABLE>", Format::Html),
        ("begin the report here", Format::Text),
        ("\u{feff}<?xml version='1.0'?><xbrli:xbrl/>", Format::XbrlInstance),
        ("<?xml version='1.0'?><!DOCTYPE xbrl [<!ENTITY a 'b'> ]>\n<xbrl/>", Format::XbrlInstance),
        ("<link:linkbase/>", Format::Linkbase),
        ("<xs:schema xmlns:link='http://www.xbrl.org/2003/linkbase'/>", Format::Linkbase),
        ("<?xml version='1.0'?><ownershipDocument/>", Format::Xml),
        ("<html><head><title>EDGAR Filing Documents for 0009900001-24-000001</title>", Format::IndexPage),
        ("\nbegin 644 logo.jpg\nM_]C_X\nend", Format::Binary),
        ("%PDF-1.4", Format::Binary),
        (" \n", Format::Unknown),
    ];
    for (text, expected) in cases {
        assert_eq!(format(&document("10-K", "report.htm", text)), expected, "{text}");
    }
    assert_eq!(format(&document("10-K", "DATA.JSON", "{}")), Format::Unknown);
}

#[test]
fn the_xbrl_wrapper_marks_a_page_as_inline() {
    let page = Document { wrapper: Some(Wrapper::Xbrl), ..document("EX-13", "a.htm", "<html></html>") };
    assert_eq!(format(&page), Format::InlineXbrl);
}

#[test]
fn only_the_renderers_files_are_generated() {
    assert_eq!(format(&document("XML", "R2.htm", "<html></html>")), Format::Generated);
    assert_eq!(format(&document("10-K", "R2.htm", "<html></html>")), Format::Html);
    assert_eq!(format(&document("EX-101.INS", "a_htm.xml", "<xbrl/>")), Format::XbrlInstance);
}

#[test]
fn density_counts_only_financial_figures() {
    let page = "<html><table><tr><td>Year</td><td>2024</td><td>2023</td></tr>\
        <tr><td>Sales</td><td><ix:nonFraction>1,200</ix:nonFraction></td><td>1,100</td></tr>\
        <tr><td>Per share</td><td>0.50</td><td>0.40</td></tr><tr><td>Stores</td><td>12</td><td>11</td></tr></table>";
    assert_eq!(tag_density(&crate::document::html::read(page.as_bytes())), Some(0.25));
    assert_eq!(tag_density(&crate::document::html::read(b"<p>1,200</p>")), None);
}
