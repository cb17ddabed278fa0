//! The topics and pages of nodes, on small invented filings.

use edgarmill_extract::rows::{Filing, SectionKind};

use crate::common::{rows_of, submission};
use crate::sections::{BREAK, PROSE, bold, chapters, html, item};

/// A heading above others.
fn large(title: &str) -> String {
    format!("<p style='font-size:16pt'><b>{title}</b></p>")
}

fn with_exhibits(form: &str, documents: &[(&str, String)]) -> Filing {
    let pages: Vec<_> = documents.iter().map(|(_, body)| format!("<html><body>{body}</body></html>")).collect();
    let documents: Vec<_> = documents.iter().zip(&pages).map(|((r#type, _), page)| (*r#type, page.as_str())).collect();
    rows_of(submission("0009900099-24-000001", form, "20240301", &documents))
}

/// Checks the topic of each node with one of these titles, in order, and that each leaf has its parent's.
#[track_caller]
fn assert_topics(filing: &Filing, expected: &[(&str, &str)]) {
    let titled = filing.sections.iter().filter_map(|node| Some((node.title.as_deref()?, node.topic.as_deref())));
    let named = titled.filter(|(title, _)| expected.iter().any(|(other, _)| other == title));
    assert_eq!(named.map(|(title, topic)| (title, topic.unwrap_or(""))).collect::<Vec<_>>(), expected);
    for leaf in filing.sections.iter().filter(|node| node.title.is_none()) {
        let mut nodes = filing.sections.iter().filter(|node| node.document == leaf.document);
        let parent = nodes.find(|node| Some(&node.node_id) == leaf.parent_id.as_ref());
        assert_eq!(leaf.topic, parent.unwrap().topic);
    }
}

#[test]
fn a_note_has_its_own_topic_and_a_policy_does_not() {
    let body = [
        chapters(&["Item 1. Business", "Risk Factors", "Item 1A. Risk Factors", "Item 7. Management's Discussion"]),
        chapters(&["Income Taxes", "Item 8. Financial Statements"]),
        large("Notes to Financial Statements"),
        chapters(&["Note 1. Organization and Significant Accounting Policies", "Leases", "Note 2. Debt Securities"]),
        chapters(&[
            "Note 3. Balance Sheet Components",
            "Inventories",
            "Note 4. Long-Term Debt",
            "Note 5. Income Taxes",
        ]),
        chapters(&["Note 6. The Harbour Fire", "Item 9A. Controls and Procedures"]),
    ];
    let expected = [
        ("Item 1. Business", "business"),
        ("Risk Factors", "business"),
        ("Item 1A. Risk Factors", "risk_factors"),
        ("Income Taxes", "mda"),
        ("Note 1. Organization and Significant Accounting Policies", "accounting_policies"),
        ("Leases", "accounting_policies"),
        ("Note 2. Debt Securities", "investments"),
        ("Inventories", "inventory"),
        ("Note 4. Long-Term Debt", "debt"),
        ("Note 5. Income Taxes", "income_taxes"),
        ("Note 6. The Harbour Fire", "financial_statements"),
        ("Item 9A. Controls and Procedures", "controls"),
    ];
    assert_topics(&html("10-K", &body.concat()), &expected);
}

#[test]
fn a_report_without_item_1a_keeps_its_risks_under_a_heading() {
    let titles = ["Item 1. Business", "Factors That May Affect Future Results", "Item 2. Properties"];
    assert_topics(&html("10-K", &chapters(&titles)), &[(titles[0], "business"), (titles[1], "risk_factors")]);
}

#[test]
fn a_summary_only_mentions_the_chapters_of_a_prospectus() {
    let summary = format!("{}<p>{PROSE}</p>{}<p>{PROSE}</p>", large("Prospectus Summary"), bold("Use of proceeds"));
    let rest = ["Risk Factors", "Use of Proceeds", "Plan of Distribution"]
        .map(|title| large(title) + &chapters(&["Tides and Moons"]));
    let expected = [
        ("Prospectus Summary", "summary"),
        ("Use of proceeds", "summary"),
        ("Risk Factors", "risk_factors"),
        ("Use of Proceeds", "use_of_proceeds"),
        ("Plan of Distribution", "underwriting"),
    ];
    for form in ["S-1", "S-3ASR", "424B5", "F-4/A"] {
        assert_topics(&html(form, &format!("{summary}{}", rest.concat())), &expected);
    }
}

#[test]
fn a_proposal_has_the_topic_of_its_subject() {
    let expected = [
        ("Proposal No. 1: Election of Directors", "director_election"),
        ("Proposal 2 - Ratification of the Auditors", "auditor_ratification"),
        ("Proposal 3 - A New Name", "proposals"),
        ("Security Ownership of Management", "security_ownership"),
        ("2023 Summary Compensation Table", "executive_compensation"),
    ];
    assert_topics(&html("DEF 14A", &chapters(&expected.map(|(title, _)| title))), &expected);
}

#[test]
fn risk_factors_run_to_the_end_of_item_3_of_a_20f() {
    let expected = [
        ("Item 3. Key Information", "key_information"),
        ("B. Capitalization and Indebtedness", "key_information"),
        ("D. Risk Factors", "risk_factors"),
        ("Weather and Tides", "risk_factors"),
        ("Item 4. Information on the Company", "business"),
        ("Item 5. Operating and Financial Review", "mda"),
        ("Taxation", "mda"),
        ("Item 10. Additional Information", "additional_information"),
        ("E. Taxation", "taxation"),
    ];
    assert_topics(&html("20-F", &chapters(&expected.map(|(title, _)| title))), &expected);
}

#[test]
fn exhibits_have_the_topics_of_their_kind() {
    let discussion = chapters(&["Management's Discussion and Analysis", "Liquidity"]);
    let documents = [
        ("40-F", chapters(&["Principal Documents"])),
        ("EX-99.1", chapters(&["Description of the Business", "Risk Factors"])),
        ("EX-99.2", discussion),
        ("EX-10.1", chapters(&["Risk Factors"])),
    ];
    let expected = [
        ("Description of the Business", "business"),
        ("Risk Factors", "risk_factors"),
        ("Liquidity", "mda"),
        ("Risk Factors", ""),
    ];
    assert_topics(&with_exhibits("40-F", &documents), &expected);

    let expected = [("Fiscal 2025 Outlook", "outlook"), ("Non-GAAP Measures", "non_gaap"), ("About Tidewell", "")];
    let documents =
        [("8-K", chapters(&["Item 2.02 Results"])), ("EX-99.1", chapters(&expected.map(|(title, _)| title)))];
    assert_topics(&with_exhibits("8-K", &documents), &expected);
}

#[test]
fn a_pointer_has_no_topic_and_the_text_that_it_points_to_has() {
    let title = "Item 7. Management's Discussion and Analysis";
    let pointer = format!("{}<p>This is incorporated by reference to the annual report.</p>", bold(title));
    let report = ("10-K", chapters(&["Item 1. Business"]) + &pointer);
    let exhibit = ("EX-13", chapters(&["Financial Review", "Liquidity"]));
    assert_topics(&with_exhibits("10-K", &[report.clone(), exhibit]), &[(title, ""), ("Liquidity", "mda")]);

    let alone = with_exhibits("10-K", &[report]);
    assert!(item(&alone, "7").is_pointer && item(&alone, "7").incorporated_text.is_none());
    assert!(alone.sections.iter().all(|node| node.topic.as_deref() != Some("mda")));
}

#[test]
fn the_item_of_exhibits_may_hold_the_statements_or_only_list_them() {
    let list = bold("1. Financial Statements") + "<p>These are filed with the annual report to shareholders.</p>";
    let table = "<table><tr><td>Cash<td>$1,200<td>$1,100<tr><td>Total assets<td>$4,200<td>$4,100</table>";
    let body =
        chapters(&["Item 1. Business", "Item 15. Exhibits"]) + &list + &bold("Consolidated Balance Sheets") + table;
    let expected = [("1. Financial Statements", "exhibits"), ("Consolidated Balance Sheets", "financial_statements")];
    assert_topics(&html("10-K", &body), &expected);
}

fn pages(filing: &Filing) -> Vec<Option<&str>> {
    filing.sections.iter().filter(|node| node.kind == SectionKind::Heading).map(|node| node.page.as_deref()).collect()
}

#[test]
fn a_node_has_the_number_printed_on_its_page() {
    let footers = ["", "ii", "- 1 -", "Page 2 of 9", "II-4", "F - 3", "S-iv"];
    let titles = ["Cover Letter", "Tides", "Ports", "Gauges", "Floods", "Ships", "Towns"];
    let page = |(title, footer)| format!("{}<p align=center>{footer}</p>", chapters(&[title]));
    let printed: Vec<_> = titles.into_iter().zip(footers).map(page).collect();
    let numbers = [None, Some("ii"), Some("1"), Some("2"), Some("II-4"), Some("F-3"), Some("S-iv")];
    assert_eq!(pages(&html("EX-99", &printed.join(BREAK))), numbers);
    // With no breaks, each page ends at its number.
    assert_eq!(pages(&html("EX-99", &printed[1..].concat())), numbers[1..]);
}
