//! Items, headings, furniture and pointers, on small invented filings.

use edgarmill_extract::extract::extract;
use edgarmill_extract::rows::{Filing, Item, SectionKind, TableName};

use crate::common::{rows_of, stored, submission};

pub const PROSE: &str = "The company makes tide gauges and sells them to ports, which use them to plan the movement of \
    ships and to warn the towns around them of floods.";
pub const BREAK: &str = "<hr style='page-break-after:always'>";

pub fn bold(title: &str) -> String {
    format!("<p><b>{title}</b></p>")
}

/// Each title in bold, with prose below it.
pub fn chapters(titles: &[&str]) -> String {
    titles.iter().map(|title| format!("{}<p>{PROSE}</p><p>{PROSE} {PROSE}</p>", bold(title))).collect()
}

fn filed(form: &str, date: &str, body: &str) -> Filing {
    rows_of(submission("0009900099-20-000001", form, date, &[(form, body)]))
}

pub fn html(form: &str, body: &str) -> Filing {
    filed(form, "20240301", &format!("<html><body>{body}</body></html>"))
}

pub fn items(filing: &Filing) -> Vec<&str> {
    filing.items.iter().map(|item| item.item.as_str()).filter(|item| *item != "cover").collect()
}

pub fn item<'a>(filing: &'a Filing, name: &str) -> &'a Item {
    filing.items.iter().find(|item| item.item == name).unwrap()
}

pub fn text<'a>(filing: &'a Filing, name: &str) -> &'a str {
    item(filing, name).text.as_deref().unwrap()
}

fn headings(filing: &Filing) -> Vec<String> {
    let nodes = filing.sections.iter().filter(|node| node.kind == SectionKind::Heading);
    nodes.map(|node| format!("{} {}", node.node_id, node.title.as_deref().unwrap())).collect()
}

#[test]
fn contents_entries_and_mentions_are_not_headings() {
    let filing = html(
        "10-K",
        &format!(
            "<p>FORM 10-K</p><p>Table of Contents</p><table><tr><td>Item 1.<td>Business<td>3\
             <tr><td>Item 2.<td>Properties<td>4<tr><td>Item 3.<td>Legal Proceedings<td>5</table>{}\
             <p>Item 3 of this report describes a lawsuit.</p>{}<p>Item 1. Business, above, names our plants.</p>",
            chapters(&["Item 1. Business"]),
            chapters(&["Item 2. Properties", "Item 3. Legal Proceedings"]),
        ),
    );
    assert_eq!(items(&filing), ["1", "2", "3"]);
    assert_eq!(item(&filing, "1").node_id.as_deref(), Some("1.1"));
    assert!(text(&filing, "1").ends_with("describes a lawsuit."));
    assert!(text(&filing, "3").ends_with("names our plants."));
    assert!(text(&filing, "cover").contains("| Item 2. | Properties | 4 |"));
    assert!(filing.sections.iter().any(|node| node.kind == SectionKind::Toc));
}

#[test]
fn headings_in_tables_split_across_spans_run_in_and_combined() {
    let filing = html(
        "10-K",
        &format!(
            "<table><tr><td>Items 1 and 2.<td>Business and Properties</table><p>{PROSE}</p>\
             <p><b>It</b><b>em No. 3</b></p><p><b>Legal Proceedings</b></p><p>{PROSE}</p>\
             <p><b>Item 4. Mine Safety Disclosures.</b> Not applicable.</p>{}",
            chapters(&["Items 10 through 13"])
        ),
    );
    assert_eq!(items(&filing), ["1", "2", "3", "4", "10", "11", "12", "13"]);
    assert_eq!(text(&filing, "1"), text(&filing, "2"));
    assert_eq!(item(&filing, "3").title.as_deref(), Some("Item No. 3 Legal Proceedings"));
    assert_eq!(text(&filing, "4"), "## Item 4. Mine Safety Disclosures.\n\nNot applicable.");
    assert!(item(&filing, "3").confidence > item(&filing, "10").confidence);
}

#[test]
fn a_quarterly_report_repeats_numbers_and_may_leave_out_labels() {
    let titles = ["Item 2. Management's Discussion and Analysis", "Controls and Procedures"];
    let second = chapters(&["Item 1. Legal Proceedings", "Item 2. Unregistered Sales", "Item 6(a). Exhibits"]);
    let filing =
        html("10-Q", &format!("{}<p>{PROSE}</p>{}{}{second}", bold("PART I"), chapters(&titles), bold("PART II")));
    let keys: Vec<_> =
        filing.items.iter().map(|item| format!("{}.{}", item.part.as_deref().unwrap(), item.item)).collect();
    assert_eq!(keys, ["I.1", "I.2", "I.4", "II.1", "II.2", "II.6"]);
}

#[test]
fn topics_follow_the_form_and_the_era() {
    let topic = |form: &str, date: &str, title: &str| {
        let filing = filed(form, date, &format!("<html>{}</html>", chapters(&[title])));
        format!("{} {}", filing.items[0].part.as_deref().unwrap_or("-"), filing.items[0].topic.as_deref().unwrap())
    };
    assert_eq!(topic("10-K405", "19980301", "Item 14."), "IV exhibits");
    assert_eq!(topic("10-K", "20030301", "Item 14. Controls and Procedures"), "III controls");
    assert_eq!(topic("10-K/A", "20100301", "Item 14."), "III accountant_fees");
    assert_eq!(topic("10KSB", "20050301", "Item 6. Plan of Operation"), "II mda");
    assert_eq!(topic("10QSB", "20050301", "Item 3. Controls and Procedures"), "I controls");
    assert_eq!(topic("20-F", "20100301", "Item 5. Operating and Financial Review"), "I mda");
    assert_eq!(topic("8-K", "19990301", "Item 5. Other Events"), "- other_information");
    assert_eq!(topic("8-K", "20100301", "Item 2.02 Results of Operations"), "- results_of_operations");
}

#[test]
fn a_current_report_keeps_no_order() {
    let filing = html("8-K", &chapters(&["Item 8.01 Other Events", "Item 5.02 Departure of Directors"]));
    assert_eq!(items(&filing), ["8.01", "5.02"]);
}

#[test]
fn furniture_goes_and_paragraphs_rejoin() {
    let page = |number: u32| {
        format!(
            "<p>and so it ends.</p><p>{PROSE} {PROSE} It goes on</p><p>Test Works | {number}</p>{BREAK}\
                 <p>Table of Contents</p><p><b>Item 1A. Risk Factors (Continued)</b></p>"
        )
    };
    let pages: String = (1..5).map(page).collect();
    let filing = html("10-K", &format!("{}{pages}<p>to the last page.</p>", bold("Item 1A. Risk Factors")));
    let text = text(&filing, "1A");
    assert_eq!(text.matches("It goes on and so it ends.").count(), 3);
    assert!(!text.contains("Test Works") && !text.contains("Contents") && !text.contains("Continued"), "{text}");
}

#[test]
fn styles_rank_into_levels() {
    let risk = |title: &str| format!("<p><b><i>{title}</i></b></p><p>{PROSE} {PROSE}</p>");
    let body = [
        bold("Item 1A. Risk Factors"),
        bold("Risks of Our Trade"),
        risk("Budgets drive our sales."),
        risk("We depend on two suppliers for the radar modules in our gauges."),
        chapters(&["Risks of Our Stock"]),
        format!("<p><i>Dilution.</i> {PROSE} {PROSE}</p><p>• <b>A bold entry</b></p><p>{PROSE}</p>"),
    ];
    let expected = [
        "1.1.1 Risks of Our Trade",
        "1.1.1.1 Budgets drive our sales.",
        "1.1.1.2 We depend on two suppliers for the radar modules in our gauges.",
        "1.1.2 Risks of Our Stock",
        "1.1.2.2 Dilution.",
    ];
    assert_eq!(headings(&html("10-K", &body.concat())), expected);
}

#[test]
fn notes_hold_their_headings_whatever_the_style() {
    let titles = ["Notes to Financial Statements", "Note 1. Policies", "Inventories", "Note 2. Debt"];
    let expected = ["1 Notes to Financial Statements", "1.2 Note 1. Policies", "1.2.2 Inventories", "1.3 Note 2. Debt"];
    assert_eq!(headings(&html("EX-13", &chapters(&titles))), expected);
}

#[test]
fn a_typed_contract_nests_by_article_and_section() {
    let body = format!(
        "ARTICLE I\n\nTHE LOAN\n\nSection 1.1. Amount. {PROSE}\n\nSection 1.2. Interest. {PROSE}\n\n\
         ARTICLE II\n\nDEFAULT\n\nSection 2.1. Notice. {PROSE}"
    );
    let expected = [
        "1 ARTICLE I THE LOAN",
        "1.1 Section 1.1. Amount.",
        "1.2 Section 1.2. Interest.",
        "2 ARTICLE II DEFAULT",
        "2.1 Section 2.1. Notice.",
    ];
    assert_eq!(headings(&filed("EX-10", "19980301", &body)), expected);
}

#[test]
fn a_lone_text_report_takes_its_form_from_its_cover() {
    let filing = rows_of(format!(
        "SECURITIES AND EXCHANGE COMMISSION\n\nFORM 10-K\n\nPART I\nItem 1. Business\n{PROSE}\n\x0c\
         Item 2. Properties\n{PROSE}\n"
    ));
    assert_eq!(items(&filing), ["1", "2"]);
    assert_eq!(text(&filing, "1"), format!("## Item 1. Business\n\n{PROSE}"));
}

#[test]
fn a_pointer_gives_the_text_of_the_exhibit() {
    let report = "ITEM 7. MANAGEMENT'S DISCUSSION AND ANALYSIS\n\nPages 4 to 9 of the Annual Report to Shareholders \
        are incorporated by reference.\n\nITEM 11. EXECUTIVE COMPENSATION\n\nIncorporated by reference to the proxy statement.";
    let prose = format!("{PROSE} {PROSE}\n\n").repeat(3);
    let exhibit = format!(
        "LETTER TO SHAREHOLDERS\n\n{prose}MANAGEMENT'S DISCUSSION AND ANALYSIS\n\n{prose}LIQUIDITY\n\n{prose}\
         REPORT OF INDEPENDENT AUDITORS\n\n{prose}"
    );
    let filing =
        rows_of(submission("0009900099-98-000001", "10-K", "19980301", &[("10-K", report), ("EX-13", &exhibit)]));
    let incorporated = item(&filing, "7").incorporated_text.as_deref().unwrap();
    assert!(incorporated.starts_with("# MANAGEMENT'S") && incorporated.contains("LIQUIDITY"), "{incorporated}");
    assert!(!incorporated.contains("AUDITORS"));
    assert!(item(&filing, "11").is_pointer && item(&filing, "11").incorporated_text.is_none());
}

#[test]
fn a_pointer_to_another_filing_takes_no_page_of_this_one() {
    let pointer = "<p>Page 1 of the Proxy Statement is incorporated by reference in this Annual Report.</p>";
    let pages =
        format!("{}<p>1</p>{BREAK}{}{pointer}<p>2</p>", chapters(&["Item 1. Business"]), bold("Item 12. Ownership"));
    let filing = html("10-K", &pages);
    assert!(item(&filing, "12").is_pointer && item(&filing, "12").incorporated_text.is_none());
}

#[test]
fn a_short_item_that_mentions_a_note_is_no_pointer() {
    let body = format!("{}<p>See Note 4 to the statements.</p>", chapters(&["Item 7. Management's Discussion"]));
    assert!(!item(&html("10-K", &body), "7").is_pointer);
}

#[test]
fn a_cross_reference_index_maps_items_by_page() {
    let titles = ["About Us", "Our Markets", "Risk Factors", "Lawsuits", "Glossary", "Awards"];
    let pages: String =
        titles.iter().zip(1..).map(|(title, page)| format!("{}<p>{page}</p>{BREAK}", chapters(&[title]))).collect();
    let index = "<table><tr><td>Item 1.<td>Business<td>1-2<tr><td>Item 1A.<td>Risk Factors<td>3\
        <tr><td>Item 2.<td>Properties<td>Not applicable<tr><td>Item 3.<td>Legal Proceedings<td>4</table>";
    let filing = html("10-K", &format!("{pages}{index}"));
    assert_eq!(items(&filing), ["1", "1A", "3"]);
    assert!(text(&filing, "1").contains("Our Markets") && !text(&filing, "1").contains("Risk Factors"));
    assert!(text(&filing, "1A").starts_with("# Risk Factors"));
    assert!(filing.problems.iter().any(|row| row.code == "cross_reference_index" && row.message.ends_with("Item 2")));
}

#[test]
fn a_cross_reference_index_maps_items_by_link() {
    let entries = [
        ("1", "Business", "About Us"),
        ("1A", "Risk Factors", "Risk Factors"),
        ("2", "Properties", "Plants"),
        ("3", "Legal Proceedings", "Lawsuits"),
    ];
    let index =
        entries.map(|(item, title, _)| format!("<tr><td>Item {item}.<td><a href='#i{item}'>{title}</a><td>See"));
    let body = entries.map(|(item, _, heading)| format!("<a name='i{item}'></a>{}", chapters(&[heading])));
    let filing = html("10-K", &format!("<table>{}</table>{BREAK}{}", index.concat(), body.concat()));
    assert_eq!(items(&filing), ["1", "1A", "2", "3"]);
    assert!(
        text(&filing, "2").trim_start_matches('#').starts_with(" Plants") && !text(&filing, "2").contains("Lawsuits")
    );
}

#[test]
fn links_to_a_shared_page_or_into_a_heading_move_no_item() {
    let entries = [("1", "Business", "page"), ("2", "Properties", "page"), ("3", "Legal Proceedings", "within")];
    let contents = entries.map(|(item, title, to)| format!("<tr><td><a href='#{to}'>Item {item}.</a><td>{title}<td>3"));
    let body = chapters(&["Item 1. Business", "Item 2. Properties", "Item 3. <a name='within'></a>Legal Proceedings"]);
    let filing = html("10-K", &format!("<table>{}</table>{BREAK}<a name='page'></a>{body}", contents.concat()));
    assert_eq!(items(&filing), ["1", "2", "3"]);
    for (name, title, _) in entries {
        assert!(text(&filing, name).starts_with(&format!("## Item {name}. {title}\n")), "{}", text(&filing, name));
    }
    assert!(filing.items.windows(2).all(|pair| pair[0].span.end <= pair[1].span.start));
}

#[test]
fn only_an_original_report_must_have_its_items() {
    let missing = |form| {
        let filing = html(form, &chapters(&["Item 1. Business"]));
        filing.problems.iter().any(|row| row.code == "missing_item" && row.message.starts_with("Item 7 "))
    };
    assert!(missing("10-K") && !missing("10-K/A"));
}

#[test]
fn long_text_with_no_headings_is_cut_between_paragraphs() {
    let filing = html("EX-99", &format!("<p>{PROSE}</p>").repeat(100));
    let leaves: Vec<_> = filing.sections.iter().filter_map(|node| Some((node.text.as_ref()?, node))).collect();
    assert_eq!(leaves.len(), 4);
    assert!(
        leaves.iter().all(|(text, node)| node.tokens <= 1000 && text.ends_with("floods.") && !node.path.is_empty())
    );
}

#[test]
fn a_table_has_the_same_node_whether_or_not_text_is_wanted() {
    let table = "<table><tr><td><td>2023<td>2022<tr><td>Sales<td>1,200<td>1,100<tr><td>Costs<td>900<td>800</table>";
    let body = format!("<html>{}{table}</html>", chapters(&["Item 1. Business", "Our Sales"]));
    let bytes = submission("0009900099-24-000001", "10-K", "20240301", &[("10-K", &body)]);
    let alone = extract(&stored(bytes.clone()), &[TableName::Tables]);
    assert_eq!(alone.tables[0].node_id.as_deref(), Some("1.1.2.2"));
    assert_eq!(alone.tables, rows_of(bytes).tables);
}

#[test]
fn a_numbered_sentence_under_a_table_is_a_footnote() {
    let table = "<table><tr><td>Gains<td>$1,348<td>$1,200<tr><td>Losses<td>$300<td>$250</table>";
    let note = "<p><i>1. Figures are before tax.</i></p>";
    let filing = html(
        "10-K",
        &format!(
            "{}{table}{note}{}",
            chapters(&["Item 1. Business"]),
            bold("SEGMENTS") + table + &chapters(&["Ports"])
        ),
    );
    let found = headings(&filing).join("|");
    assert!(found.contains("SEGMENTS") && !found.contains("before tax"), "{found}");
}
