//! `search`, topics as Items, and company names, on small invented filings.

use serde_json::Value;
use tempfile::TempDir;

use crate::common::submission;
use crate::reading::{assert_holds, name, parsed, printed, refusal};

const APPLE_2023: &str = "0009900101-23-000001";
const APPLE_2024: &str = "0009900101-24-000001";
const PINEAPPLE: &str = "0009900102-24-000001";

fn page(blocks: &[&str]) -> String {
    let block = |text: &&str| {
        text.strip_prefix("# ").map_or(format!("<p>{text}</p>"), |title| format!("<p><b>{title}</b></p>"))
    };
    format!("<html><body>{}</body></html>", blocks.iter().map(block).collect::<String>())
}

/// A folder with the filings in `in`, and their dataset in `data`.
fn library() -> (TempDir, String) {
    let report = |risk| {
        page(&[
            "# PART I",
            "# Item 1. Business",
            "We grow fruit, and pay a tariff on each crate that we ship. Our site is &lt;b&gt;[here](x)\u{9b}31m.",
            "# Item 1A. Risk Factors",
            risk,
            "# PART II",
            "# Item 7. Management's Discussion and Analysis",
            "The information required by this Item is incorporated by reference to the Annual Report, filed as Exhibit 13.",
            "# Item 8. Financial Statements and Supplementary Data",
            "# Notes to Consolidated Financial Statements",
            "# Note 1. Leases",
            "We lease two orchards from a neighbour, and renew those leases each spring.",
            "# Note 2. Income Taxes",
            "Our effective rate was 21% in both years, and we have no uncertain positions.",
        ])
    };
    let discussion =
        page(&["# Management's Discussion and Analysis", "Sales of cider rose by a tenth in a warm autumn."]);
    let prospectus = page(&[
        "# PROSPECTUS SUMMARY",
        "We can pineapples at one plant, and sell them to grocers.",
        "# RISK FACTORS",
        "A tariff on tin would hurt our supply chain, as would a long strike at the port.",
        "# USE OF PROCEEDS",
        "We will use the proceeds to build a second cannery.",
    ]);
    let (older, newer) = (report("Frost may ruin a harvest."), report("Tariffs, and tariffs on tariffs, may rise."));
    let folder = TempDir::new().unwrap();
    let (inputs, data) = (folder.path().join("in"), folder.path().join("data"));
    std::fs::create_dir(&inputs).unwrap();
    for (accession, company, form, filed, documents) in [
        (APPLE_2023, "APPLE INC", "10-K", "20230301", &[("10-K", &*older)][..]),
        (APPLE_2024, "APPLE INC", "10-K", "20240301", &[("10-K", &newer), ("EX-13", &discussion)]),
        (PINEAPPLE, "PINEAPPLE INC", "424B4", "20240601", &[("424B4", &prospectus)]),
    ] {
        let text = submission(accession, form, filed, documents).replace("TEST WORKS INC", company);
        std::fs::write(inputs.join(format!("{accession}.txt")), text.replace("0009900099", &accession[..10])).unwrap();
    }
    printed(&["run", name(&inputs), "--out", name(&data)]);
    let data = name(&data).into();
    (folder, data)
}

fn accessions(answer: &Value) -> Vec<&str> {
    answer["hits"].as_array().unwrap().iter().map(|hit| hit["filing"]["accession"].as_str().unwrap()).collect()
}

#[test]
fn hits_are_ranked_filtered_and_cited() {
    let (_folder, data) = library();
    let search = |args: &[&str]| parsed(&[&["search", "tariff", "--dataset", &data], args].concat());
    for (args, expected) in [
        (&[][..], &[APPLE_2024, PINEAPPLE, APPLE_2024, APPLE_2023][..]),
        (&["--limit", "1"], &[APPLE_2024]),
        (&["--per-company"], &[APPLE_2024, PINEAPPLE]),
        (&["--company", "Apple"], &[APPLE_2024, APPLE_2024, APPLE_2023]),
        (&["--forms", "424b4,S-1"], &[PINEAPPLE]),
        (&["--since", "2024-06-01"], &[PINEAPPLE]),
        (&["--until", "2023-03-01"], &[APPLE_2023]),
        (&["--topic", "risk_factors"], &[APPLE_2024, PINEAPPLE]),
        (&["--topic", "income_taxes"], &[]),
    ] {
        assert_eq!(accessions(&search(args)), expected, "{args:?}");
    }
    let answer = search(&["--limit", "1"]);
    let hit = &answer["hits"][0];
    assert_eq!((&answer["matches"], &answer["filings_searched"]), (&4.into(), &3.into()));
    assert_eq!(hit["snippet"], "Tariffs, and tariffs on tariffs, may rise.");
    let read = parsed(&["read", APPLE_2024, hit["node_id"].as_str().unwrap(), "--dataset", &data]);
    assert_eq!((&hit["path"], &hit["citation"]), (&read["path"], &read["citation"]));
}

#[test]
fn a_file_gives_the_hits_that_its_rows_in_a_dataset_do() {
    let (folder, data) = library();
    let file = folder.path().join(format!("in/{APPLE_2024}.txt"));
    for query in [&["tariff"][..], &["\"warm autumn\" cider"], &["tariff", "--topic", "business"]] {
        let alone = parsed(&[&["search", "--filing", name(&file)], query].concat());
        let filters = ["search", "--dataset", &data, "--forms", "10-K", "--since", "2024-01-01"];
        assert!(!accessions(&alone).is_empty(), "{query:?}");
        assert_eq!(alone, parsed(&[&filters, query].concat()));
    }
}

#[test]
fn a_snippet_stays_text() {
    let (_folder, data) = library();
    let text = printed(&["search", "site", "--dataset", &data]);
    assert_holds(&text, &[r"Our **site** is \<b>[here\](x)"]);
    assert!(!text.contains('\u{9b}'));
}

#[test]
fn a_search_that_cannot_be_right_is_refused() {
    let (folder, data) = library();
    let refused = |args: &[&str]| refusal(&[&["search", "--dataset", &data], args].concat());
    assert_holds(&refused(&["\"open"]), &["not closed"]);
    assert_holds(&refused(&["* ?"]), &["no word"]);
    assert_holds(&refused(&["tin", "--topic", "risk_factor"]), &["no topic", "risk_factors"]);
    assert_holds(&refused(&["tin", "--company", "Appel"]), &["no company", "APPLE INC"]);
    assert_holds(&refused(&["tin", "--company", "pple"]), &["several companies"]);
    assert_holds(&refusal(&["search", "tin"]), &["--dataset"]);
    let bare = folder.path().join("bare");
    printed(&["run", name(&folder.path().join("in")), "--out", name(&bare), "--tables", "facts"]);
    assert_holds(&refusal(&["search", "tin", "--dataset", name(&bare)]), &["lacks `sections`"]);
}

#[test]
fn datasets_of_the_first_release_are_searched() {
    let folder = TempDir::new().unwrap();
    let archive = include_bytes!("../data/format-1.tar.gz");
    tar::Archive::new(flate2::read::GzDecoder::new(&archive[..])).unpack(folder.path()).unwrap();
    for copy in ["settled", "compacted", "unsettled"] {
        let data = folder.path().join(copy);
        let search = |args: &[&str]| parsed(&[&["search", "two", "--dataset", name(&data)], args].concat());
        assert_eq!(accessions(&search(&[])), ["0009900099-24-000002"], "{copy}");
        assert_eq!(search(&["--topic", "mda"])["matches"], 0);
    }
}

#[test]
fn a_topic_is_an_item_in_any_form_and_pointers_are_followed() {
    let (_folder, data) = library();
    let get = |filing, item| printed(&["get", filing, "--item", item, "--dataset", &data]);
    let (risks, note) = (get(PINEAPPLE, "risk_factors"), get("Apple", "income_taxes"));
    assert!(risks.contains("A tariff on tin") && !risks.contains("cannery"), "{risks}");
    assert!(note.contains("effective rate") && !note.contains("orchards"), "{note}");
    assert_holds(&get(APPLE_2024, "mda"), &["Sales of cider rose", "document 1, bytes", "document 2, bytes"]);
    assert_holds(&get(APPLE_2023, "mda"), &["only points to text that was not found"]);
    let diff = printed(&["diff", APPLE_2023, APPLE_2024, "--item", "mda", "--dataset", &data]);
    assert_holds(&diff, &["Sales of cider rose"]);
    assert_holds(&refusal(&["get", PINEAPPLE, "--item", "proceeds", "--dataset", &data]), &["use_of_proceeds"]);
}
