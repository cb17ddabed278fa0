//! Items that are hard to find: behind an index, beside a list, or under an odd heading.

use edgarmill_extract::rows::{Filing, SectionKind};

use crate::sections::{BREAK, PROSE, bold, chapters, html, item, items, text};

const CHAPTERS: [&str; 8] = ["About Us", "Markets", "Risk Factors", "Storms", "Plants", "Notes", "Glossary", "Awards"];

/// A report with a chapter on each page, and then an index.
fn indexed(footer: fn(&str, usize) -> String, index: &str) -> Filing {
    let page = |(title, number)| {
        format!("{}<p>On leaf {number} we say more.</p>{}{BREAK}", chapters(&[title]), footer(title, number))
    };
    html("10-K", &(CHAPTERS.into_iter().zip(1..).map(page).collect::<String>() + index))
}

fn leaves(filing: &Filing, name: &str) -> String {
    text(filing, name).split("On leaf ").skip(1).map(|rest| &rest[..1]).collect()
}

#[test]
fn every_layout_of_index_and_footer_gives_the_same_items() {
    let footers: [fn(&str, usize) -> String; 5] = [
        |_, number| format!("<p>{number}</p>"),
        |_, number| if number == 1 { String::new() } else { format!("<p>Page {number}</p>") },
        |_, number| format!("<p>Tidewell Annual Report | {number}</p>"),
        |title, number| format!("<table><tr><td>Tidewell<td>{title}<td>{number}</table>"),
        |title, number| {
            if number % 2 == 0 { format!("<p>{number} {title}</p>") } else { format!("<p>{title} {number}</p>") }
        },
    ];
    let indexes = [
        "<table><tr><td>Item 1.<td>Business<td>1-2<tr><td>Item 1A.<td>Risk Factors<td>3, 4<tr><td>Item 1B.\
         <td>Unresolved Staff Comments<td>None<tr><td>Item 2.<td>Properties<td>5<tr><td>Item 3.<td>Legal Proceedings, \
         see Note 2<td>6</table>",
        "<table><tr><td>Item 1.<td>Business:<td><tr><td><td>Who we are<td>Page 1<tr><td><td>5 Great Markets<td>Page 2\
         <tr><td>Item 1A.<td>Risk Factors<td>Pages 3-4<tr><td>Item 1B.<td>Unresolved Staff Comments<td>None\
         <tr><td>Item 2.<td>Properties<td>Page 5<tr><td>Item 3.<td>Legal Proceedings<td>Page 6\
         <tr><td>Item 4.<td>Mine Safety<td>None<tr><td>Item 10.<td>Directors<td>(a)\
         <tr><td>Item 11.<td>Executive Compensation<td>(a)<tr><td>Item 14.<td>Fees<td>(a)</table>",
        "<table><tr><td>Item<td><td>Page<tr><td>1.<td>Business<td>1–2<tr><td>1A.<td>Risk Factors<td>3–4\
         <tr><td>2.<td>Properties<td>5<tr><td>3.<td>Legal Proceedings<td>6<tr><td><td>Signatures<td>8</table>",
        "<table><tr><td>1-2<td>Item 1<td>Business<tr><td>3-4<td>Item 1A<td>Risk Factors\
         <tr><td>5<td>Item 2<td>Properties<tr><td>6<td>Item 3<td>Legal Proceedings</table>",
        "<p>Item 1. Business....1-2</p><p>Item 1A. Risk Factors....3-4</p><p>Item 2. Properties....5</p>\
         <p>Item 3. Legal Proceedings....6</p>",
    ];
    for (footer, index) in footers.into_iter().flat_map(|footer| indexes.map(|index| (footer, index))) {
        let (filing, layout) = (indexed(footer, index), format!("{} {index}", footer("Markets", 2)));
        assert_eq!(items(&filing), ["1", "1A", "2", "3"], "{layout}");
        assert_eq!(["1", "1A", "2", "3"].map(|name| leaves(&filing, name)), ["12", "34", "5", "6"], "{layout}");
        assert!(text(&filing, "2").ends_with("we say more."), "{layout}");
        let storms = filing.sections.iter().find(|node| node.title.as_deref() == Some("Storms")).unwrap();
        assert_eq!((storms.topic.as_deref(), storms.page.as_deref()), (Some("risk_factors"), Some("4")), "{layout}");
    }
}

#[test]
fn a_sentence_that_ends_many_pages_is_a_footer() {
    let report = |pages| {
        let page = |n| format!("<p>{n} {PROSE} {PROSE} It rose</p><p>Amounts are in millions of dollars.</p>{BREAK}");
        html("EX-13", &(0..pages).map(page).collect::<String>())
    };
    let kept = |filing: Filing| filing.sections.iter().flat_map(|node| &node.text).any(|text| text.contains("Amounts"));
    assert_eq!([4, 12].map(report).map(kept), [true, false]);
}

#[test]
fn a_short_item_before_a_divider_page_is_no_entry_of_its_list() {
    let later = ["Item 5. Market for Common Equity", "Item 6. Selected Data", "Item 7. Management's Discussion"];
    let links = later.map(|title| format!("<tr><td><a href='#{}'>{title}</a>", &title[5..6])).concat();
    let rest = later.map(|title| format!("<a name='{}'></a>{}", &title[5..6], chapters(&[title]))).concat();
    let first = chapters(&["Item 1. Business"]) + &bold("Item 4. Mine Safety Disclosures");
    let divider = format!("<table><tr><td>PART II{links}</table>");
    let filing = html("10-K", &format!("{first}<p>Not applicable.</p>{BREAK}{divider}{BREAK}{rest}"));
    assert_eq!(items(&filing), ["1", "4", "5", "6", "7"]);
    assert!(text(&filing, "4").ends_with("Not applicable."));
    assert!(text(&filing, "7").contains(PROSE));
}

#[test]
fn a_heading_may_hold_two_labels_or_leave_out_the_word() {
    let titles = [
        "Item 1. Business and Item 2. Properties",
        "Item 3. Legal Proceedings",
        "Item 8. Financial Statements",
        "12. Ownership of the Pier",
        "Item 14. Principal Accountant Fees",
        "15. EXHIBITS AND SCHEDULES",
        "16. Summary of Quarters",
    ];
    let filing = html("10-K", &chapters(&titles));
    assert_eq!(items(&filing), ["1", "2", "3", "8", "14", "15"]);
    assert_eq!(text(&filing, "1"), text(&filing, "2"));
}

#[test]
fn signatures_without_a_heading_end_the_last_item() {
    let signed =
        "Pursuant to the requirements of the Exchange Act, the registrant has duly caused this report to be signed.";
    let filing = html("10-Q", &format!("{}<p>{signed}</p><p>Tidewell Inc</p>", chapters(&["Item 6. Exhibits"])));
    assert!(text(&filing, "6").ends_with("floods."));
    let [.., node, leaf] = &filing.sections[..] else { panic!("there are too few nodes") };
    assert_eq!(node.kind, SectionKind::Signatures);
    assert_eq!(leaf.text, Some(format!("{signed}\n\nTidewell Inc")));
}

#[test]
fn risk_factors_that_only_refer_to_the_10k_are_a_pointer() {
    let is_pointer = |said: &str| {
        let body =
            format!("<p>PART II</p>{}<p>{said}</p>{}", bold("Item 1A. Risk Factors"), chapters(&["Item 6. Exhibits"]));
        item(&html("10-Q", &body), "1A").is_pointer
    };
    let refers = "Our risks are described in our Annual Report on Form 10-K.";
    assert!(
        is_pointer(refers)
            && is_pointer(&format!("{refers} Any of them could harm our business and our results badly."))
    );
    assert!(!is_pointer(&format!("{refers} The following risk is new. {PROSE}")));
}
