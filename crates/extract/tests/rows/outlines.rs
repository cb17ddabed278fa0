//! The shape of the tree: which lines are headings, and what each is under.

use edgarmill_extract::rows::{Filing, SectionKind};

use crate::common::{rows_of, submission};

const PROSE: &str = "The company makes tide gauges and sells them to ports, which use them to plan the movement of \
    ships and to warn the towns around them of floods.";
const BREAK: &str = "<hr style='page-break-after:always'>";
const FIGURES: &str = "<tr><td><td>2023<td>2022<tr><td>Cash<td>$1,200<td>$1,100<tr><td>Stock<td>$900<td>$800";

/// A heading in this CSS style, with prose below it.
fn styled(style: &str, title: &str) -> String {
    format!("<p style='{style}'><b>{title}</b></p><p>{PROSE} {PROSE}</p>")
}

fn bold(titles: &[&str]) -> String {
    titles.iter().map(|title| styled("", title)).collect()
}

/// Pages that are numbered from 1.
fn pages(pages: &[String]) -> String {
    pages.iter().zip(1..).map(|(page, number)| format!("{page}<p align=center>{number}</p>{BREAK}")).collect()
}

/// Each entry has its indent in points, its title and its page.
fn contents(entries: &[(u8, &str, u8)]) -> String {
    let row = |(indent, title, page): &(u8, &str, u8)| {
        format!("<tr><td><p style='margin-left:{indent}pt'>{title}</p><td>{page}")
    };
    format!("<table>{}</table>{BREAK}", entries.iter().map(row).collect::<String>())
}

fn filed(form: &str, documents: &[(&str, &str)]) -> Filing {
    rows_of(submission("0009900099-24-000001", form, "20240301", documents))
}

fn html(form: &str, body: &str) -> Filing {
    filed(form, &[(form, &format!("<html><body>{body}</body></html>"))])
}

/// The headings in order, each after one dash for each heading above it.
fn outline(filing: &Filing) -> Vec<String> {
    let headings = || filing.sections.iter().filter(|node| node.kind == SectionKind::Heading);
    let depth = |id: &str| headings().filter(|it| id.starts_with(&format!("{}.", it.node_id))).count();
    headings().map(|node| format!("{}{}", "-".repeat(depth(&node.node_id)), node.title.as_deref().unwrap())).collect()
}

#[test]
fn chapters_that_the_contents_list_side_by_side_are_siblings() {
    let cover = styled("font-size:20pt", "Harbor Securities");
    let list = contents(&[
        (0, "Summary", 1),
        (0, "Risk Factors", 2),
        (0, "Our Gauges and Where They Stand", 3),
        (0, "Experts", 4),
    ]);
    let body = pages(&[
        bold(&["SUMMARY"]) + &styled("font-size:14pt", "THE OFFERING"),
        styled("font-size:16pt", "RISK FACTORS") + &bold(&["RISKS OF THE SEA"]),
        "<p><b>OUR GAUGES</b></p>".to_owned() + &bold(&["WHERE THEY STAND"]),
        format!("<p>Experts</p><p>{PROSE}</p>"),
    ]);
    let filing = html("424B4", &format!("{cover}{BREAK}{list}{body}"));
    let expected =
        ["SUMMARY", "-THE OFFERING", "RISK FACTORS", "-RISKS OF THE SEA", "OUR GAUGES WHERE THEY STAND", "Experts"];
    assert_eq!(outline(&filing), expected);
    assert!(filing.sections.iter().any(|node| node.kind == SectionKind::Toc && node.path.len() == 1));
}

#[test]
fn a_link_tells_a_chapter_from_a_heading_of_the_same_name() {
    let titles = ["Overview", "Fees", "Taxes", "Glossary"];
    let row = |title| format!("<tr><td><a href='#{title}'>{title}</a><td>9");
    let anchored = |title| format!("<a name='{title}'></a>{}", bold(&[title]));
    let body =
        [anchored("Overview"), bold(&["Fees", "Minimums"]), anchored("Fees"), anchored("Taxes"), anchored("Glossary")];
    let filing = html("N-2", &format!("<table>{}</table>{}", titles.map(row).concat(), body.concat()));
    assert_eq!(outline(&filing), ["Overview", "-Fees", "-Minimums", "Fees", "Taxes", "Glossary"]);
}

#[test]
fn a_prospectus_without_contents_goes_by_the_chapters_that_it_must_have() {
    let chapter = |title: &str| format!("{:30}{title}\n\n{PROSE}\n{PROSE}\n\n", "");
    let titles = ["1,000,000 SHARES", "PROSPECTUS SUMMARY", "RISK FACTORS", "USE OF PROCEEDS", "LEGAL MATTERS"];
    assert_eq!(outline(&filed("S-1", &[("S-1", &titles.map(chapter).concat())])), titles[1..]);
}

#[test]
fn a_proxy_has_its_chapters_at_the_top_and_no_address_among_them() {
    let list = contents(&[
        (0, "Proposal 1: Election of Directors", 1),
        (12, "Board Committees", 1),
        (0, "Stock Ownership", 2),
        (0, "Executive Compensation", 3),
        (12, "Summary Compensation Table", 3),
    ]);
    let address = "<p><b>Test Works</b></p><p><b>12 Quay Street</b></p><p><b>Mystic, Connecticut 06355</b></p>";
    let signature = "<p>By order of the Board,</p><p><b>Ada B. Marsh</b></p><p><b>Secretary</b></p>";
    let body = pages(&[
        bold(&["Proposal 1: Election of Directors", "Board Committees", "Section 16 Committee"]),
        bold(&["Stock Ownership"]),
        format!(
            "{}{address}<p>{PROSE}</p>{signature}<p>{PROSE}</p>",
            bold(&["Executive Compensation", "Summary Compensation Table"])
        ),
    ]);
    let expected = [
        "Proposal 1: Election of Directors",
        "-Board Committees",
        "-Section 16 Committee",
        "Stock Ownership",
        "Executive Compensation",
        "-Summary Compensation Table",
    ];
    assert_eq!(outline(&html("DEF 14A", &format!("{list}{body}"))), expected);
}

#[test]
fn a_table_of_ages_is_no_table_of_contents() {
    let names = ["Ada Marsh", "Ben Reed", "Cy Dune", "Di Shore"];
    let rows = names.iter().zip([61, 48, 55, 39]).map(|(name, age)| format!("<tr><td>{name}<td>Director<td>{age}"));
    let table = format!("<table>{}</table>", rows.collect::<String>());
    let biographies = bold(&names.map(|name| format!("{name}, Director")).each_ref().map(String::as_str));
    let filing = html("DEF 14A", &format!("{}{table}{biographies}", styled("font-size:14pt", "Nominees")));
    assert!(filing.sections.iter().all(|node| node.kind != SectionKind::Toc));
    assert_eq!(outline(&filing)[..2], ["Nominees", "-Ada Marsh, Director"]);
}

#[test]
fn an_annual_reports_discussion_lasts_until_its_statements() {
    let statement = |title: &str| format!("<p><b>{title}</b></p><table>{FIGURES}</table>");
    let body = [
        bold(&["Management's Discussion and Analysis", "Overview"]),
        styled("font-size:16pt", "Currency Positions"),
        statement("Consolidated Statements of Income") + &statement("Consolidated Balance Sheets"),
        bold(&["Notes to Consolidated Financial Statements", "1 Policies", "Leases", "2 Debt"]),
    ];
    let expected = [
        "Management's Discussion and Analysis",
        "-Overview",
        "-Currency Positions",
        "Consolidated Statements of Income",
        "Consolidated Balance Sheets",
        "Notes to Consolidated Financial Statements",
        "-1 Policies",
        "--Leases",
        "-2 Debt",
    ];
    assert_eq!(outline(&html("EX-13", &body.concat())), expected);
}

#[test]
fn risk_factors_hold_the_groups_that_are_set_as_they_are() {
    let titles = ["Item 3. Key Information", "D. Risk Factors", "Risks Related to Ports", "Market Risks", "Dividends"];
    let expected = ["D. Risk Factors", "-Risks Related to Ports", "-Market Risks", "Dividends"];
    assert_eq!(outline(&html("20-F", &bold(&titles))), expected);
}

#[test]
fn a_section_of_a_law_is_no_clause() {
    let titles = ["Directors", "Section 16(a) Reporting", "Auditors", "Section 162(m) Limits", "Other Business"];
    assert_eq!(outline(&html("EX-99", &bold(&titles))), titles);
}

#[test]
fn risks_stand_beside_their_summary() {
    let group = |title: &str| format!("<p><b>{title}</b></p>");
    let points = "<ul><li>Ports may buy fewer gauges.<li>Storms may wreck the gauges.</ul>";
    let risk = format!(
        "<p><b><i>We depend on two suppliers for the radar modules in our gauges.</i></b></p><p>{PROSE} {PROSE}</p>"
    );
    let body = [
        group("Item 1A. Risk Factors"),
        styled("font-size:14pt", "Summary of Risk Factors"),
        group("Risks of Our Trade") + points,
        group("Risks Related to Our Trade") + &risk,
    ];
    let found = outline(&html("10-K", &body.concat()));
    assert_eq!(found[..3], ["Summary of Risk Factors", "-Risks of Our Trade", "Risks Related to Our Trade"]);
    assert!(found[3].starts_with("-We depend"), "{found:?}");
}

#[test]
fn statements_and_notes_stand_beside_the_auditors_report_and_the_index() {
    let table = "<TABLE>\n<S>            <C>       <C>\nCash          $1,200    $1,100\nStock            900       800\n</TABLE>";
    let body = format!(
        "INDEX TO FINANCIAL STATEMENTS\n\n{PROSE}\n\nREPORT OF MARSH & REED LLP, INDEPENDENT AUDITORS\n\n{PROSE}\n\n\
         Consolidated Balance Sheets\n\n{table}\n\nNM: Not Meaningful\n\nNotes to Financial Statements\n\n{PROSE}\n"
    );
    let expected = [
        "INDEX TO FINANCIAL STATEMENTS",
        "REPORT OF MARSH & REED LLP, INDEPENDENT AUDITORS",
        "Consolidated Balance Sheets",
        "Notes to Financial Statements",
    ];
    assert_eq!(outline(&filed("10-K", &[("EX-13", &body)])), expected);
}

#[test]
fn typed_notes_are_found_by_their_sequence() {
    let body = format!(
        "NOTES TO FINANCIAL STATEMENTS\n\n1. ORGANIZATION\n\n{PROSE}\n\n2. POLICIES:\n\nCash -\n\nStock -\n\n{PROSE}\n\n\
         3. DEBT\n\n{PROSE}\n\n1. Bank Loans\n\n{PROSE}\n\n4. 401(k) PLAN\n\n{PROSE}\n"
    );
    let found = outline(&filed("10-K", &[("EX-13", &body)]));
    let notes: Vec<&str> = found.iter().map(String::as_str).filter(|it| it.contains('.')).collect();
    assert_eq!(notes, ["-1. ORGANIZATION", "-2. POLICIES:", "-3. DEBT", "--1. Bank Loans", "-4. 401(k) PLAN"]);
}

#[test]
fn notes_are_siblings_however_their_labels_are_written() {
    const NOTES: &str = "Notes to Financial Statements";
    let untitled = format!("<p>Note 4 - {PROSE} {PROSE}</p>");
    let before = bold(&[NOTES, "Note- 1 Business", "Note2. Investment in Buoy Ltd.", NOTES, "Note 3 - 401(k) Plan"]);
    let filing = html("EX-13", &format!("{before}{untitled}{}", bold(&["Management's Report", "Note 5. Debt"])));
    let expected = [
        NOTES,
        "-Note- 1 Business",
        "-Note2. Investment in Buoy Ltd.",
        "-Note 3 - 401(k) Plan",
        "-Note 4 -",
        "--Management's Report",
        "-Note 5. Debt",
    ];
    assert_eq!(outline(&filing), expected);
}

#[test]
fn each_statement_of_a_release_has_a_heading_that_its_continued_tables_keep() {
    let titled = |title: &str| {
        format!(
            "<table><tr><td colspan=3><b>TEST WORKS INC</b><tr><td colspan=3><b>{title}</b>{FIGURES}</table>{BREAK}"
        )
    };
    let release = [
        styled("font-size:14pt", "ABOUT TEST WORKS"),
        format!("{BREAK}<p><b>Consolidated Statements of Income</b></p><table>{FIGURES}</table>{BREAK}"),
        titled("CONSOLIDATED BALANCE SHEETS"),
        format!("<table>{FIGURES}</table>{BREAK}"),
        titled("CONSOLIDATED BALANCE SHEETS"),
        titled("RECONCILIATION OF NON-GAAP MEASURES"),
    ];
    let filing = filed("8-K", &[("8-K", PROSE), ("EX-99.1", &format!("<html>{}</html>", release.concat()))]);
    let tables = filing.sections.iter().filter(|node| node.kind == SectionKind::Table);
    let paths: Vec<String> = tables.map(|node| node.path.join(" > ")).collect();
    let balance = "CONSOLIDATED BALANCE SHEETS";
    assert_eq!(
        paths,
        ["Consolidated Statements of Income", balance, balance, balance, "RECONCILIATION OF NON-GAAP MEASURES"]
    );
}

#[test]
fn clauses_hold_their_parts_and_recitals_hold_no_clause() {
    let titles = ["RECITALS", "1. Supply", "1.1 Orders", "1.2 Prices", "2. Term", "2.1 Renewal"];
    let expected = ["RECITALS", "1. Supply", "-1.1 Orders", "-1.2 Prices", "2. Term", "-2.1 Renewal"];
    assert_eq!(outline(&html("EX-10", &bold(&titles))), expected);
}

#[test]
fn a_list_of_exhibits_has_no_clauses() {
    let list = "<p>10.1 Lease of the Mystic Plant</p><p>10.2 Credit Agreement</p><p>21.1 Subsidiaries</p>";
    let filing = html("10-K", &format!("{}{list}<p>{PROSE}</p>", bold(&["Item 15. Exhibits"])));
    assert_eq!(outline(&filing), [""; 0]);
}
