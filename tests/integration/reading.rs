//! The reading commands, on the sample and on small invented filings.

use std::path::Path;
use std::process::{Command, Output, Stdio};

use edgarmill::english::label::without_number;
use edgarmill::reader::{About, Answer, JSON_VERSION, Listing};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::{corpus, edgarmill, sample, submission};

const TEXT_10K: &str = "0009900001-98-000004.txt";
const QUARTERLY: &str = "0009900001-13-000020.txt";
const OLDER: &str = "0009900001-24-000006.txt";
const NEWER: &str = "0009900001-25-000007.txt";
const RELEASE: &str = "0009900002-25-000003.nc";

/// Runs in the sample's folder. With no identity, nothing is fetched.
fn command(args: &[&str]) -> Command {
    let mut command = edgarmill();
    command.current_dir(sample()).env_clear().args(args);
    command
}

fn run(args: &[&str]) -> Output {
    command(args).output().unwrap()
}

pub fn printed(args: &[&str]) -> String {
    let output = run(args);
    assert!(output.status.success(), "{args:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub fn parsed(args: &[&str]) -> Value {
    serde_json::from_str(&printed(&[args, &["--format", "json"]].concat())).unwrap()
}

pub fn refusal(args: &[&str]) -> String {
    let output = run(args);
    assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0), "{args:?}");
    String::from_utf8(output.stderr).unwrap()
}

pub fn name(path: &Path) -> &str {
    path.to_str().unwrap()
}

fn dataset(args: &[&str]) -> TempDir {
    let folder = TempDir::new().unwrap();
    printed(&[&["run", ".", "--out", name(folder.path())], args].concat());
    folder
}

/// A 10-K whose report has this body, saved in `folder`.
fn report(folder: &TempDir, serial: u32, body: &str) -> String {
    let accession = format!("0009900099-24-00000{serial}");
    let html = format!("<html><body><p>Annual report</p><p><b>PART I</b></p>{body}</body></html>");
    let path = folder.path().join(format!("{accession}.txt"));
    std::fs::write(&path, submission(&accession, "10-K", "20240301", &[("10-K", &html)])).unwrap();
    name(&path).into()
}

#[track_caller]
pub fn assert_holds(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

#[test]
fn a_dataset_and_a_file_give_the_same_answers() {
    let dataset = dataset(&[]);
    let questions: &[&[&str]] = &[
        &["get"],
        &["get", "--format", "json", "--exhibits"],
        &["get", "--format", "html"],
        &["get", "--statement", "income"],
        &["get", "--item", "cover", "--format", "json"],
        &["toc", "--depth", "9", "--leaves"],
        &["read", "1"],
    ];
    for file in [TEXT_10K, QUARTERLY, NEWER, RELEASE] {
        for question in questions {
            let ask = |filing: &[&str]| printed(&[&question[..1], filing, &question[1..]].concat());
            assert_eq!(ask(&[file]), ask(&[&file[..20], "--dataset", name(dataset.path())]), "{file} {question:?}");
        }
    }
    assert_eq!(printed(&["diff", OLDER, NEWER]), printed(&["diff", "HBLT", "--dataset", name(dataset.path())]));
}

#[test]
fn finds_filings_by_ticker_cik_name_form_and_year() {
    let dataset = dataset(&[]);
    let at = ["--dataset", name(dataset.path())];
    let found = |args: &[&str]| parsed(&[&["toc"], args, &at].concat())["filing"]["accession"].clone();
    for company in ["HBLT", "hblt", "0009900001", "harborlight gauge", "000990000125000007"] {
        assert_eq!(found(&[company]), NEWER[..20]);
    }
    assert_eq!(found(&["HBLT", "--year", "1997"]), TEXT_10K[..20]);
    assert_eq!(found(&["HBLT", "--form", "10-q"]), QUARTERLY[..20]);

    let listed = parsed(&[&["list", "HBLT", "--form", "10-K"][..], &at].concat());
    let periods: Vec<&Value> = listed["filings"].as_array().unwrap().iter().map(|filing| &filing["period"]).collect();
    assert_eq!(periods, ["2024-12-31", "2023-12-31", "2005-12-31", "1997-12-31"]);
    assert_holds(&printed(&[&["list"][..], &at].concat()), &["QUILLFEATHER", "HARBORLIGHT"]);

    assert_holds(&refusal(&[&["toc", "HLBT"][..], &at].concat()), &["nearest", "HBLT"]);
    assert_holds(&refusal(&[&["toc", "or"][..], &at].concat()), &["several companies", "9900002"]);
    assert_holds(&refusal(&[&["toc", "quillfeather"][..], &at].concat()), &["no annual report"]);
}

#[test]
fn a_dataset_without_the_tables_says_so() {
    let dataset = dataset(&["--tables", "facts"]);
    assert_holds(&refusal(&["toc", "HBLT", "--dataset", name(dataset.path())]), &["lacks", "sections"]);
}

#[test]
fn a_node_comes_with_its_path_and_a_citation() {
    assert_holds(&printed(&["toc", NEWER]), &["1.1.2  Our Segments"]);
    assert!(!printed(&["toc", NEWER, "--depth", "2"]).contains("Our Segments"));
    let passage = parsed(&["read", NEWER, "1.1.2"]);
    assert_eq!((&passage["version"], &passage["path"]), (&json!(1), &json!(["PART I", "Item 1. Business"])));
    let citation = &passage["citation"];
    let document = "https://www.sec.gov/Archives/edgar/data/9900001/000990000125000007/hblt-20241231.htm";
    assert_holds(
        citation["url"].as_str().unwrap(),
        &[&format!("{document}#:~:text=We%20report%20two%20segments.&text=")],
    );
    let [start, end] = ["byte_start", "byte_end"].map(|field| citation[field].as_u64().unwrap() as usize);
    let cited = &std::fs::read_to_string(sample().join(NEWER)).unwrap()[start..end];
    assert!(cited.starts_with("Our Segments") && cited.ends_with("net sales in 2024."), "{cited}");
}

#[test]
fn a_document_with_no_name_is_cited_in_its_submission() {
    let url = parsed(&["get", TEXT_10K, "--item", "2"])["citation"]["url"].to_string();
    assert_holds(&url, &["/edgar/data/9900001/0009900001-98-000004.txt#:~:text="]);
}

#[test]
fn an_item_brings_what_it_points_to() {
    assert_holds(&printed(&["get", TEXT_10K, "--item", "mda"]), &["incorporated herein", "Net sales rose 15.2%"]);
    assert_holds(&printed(&["get", RELEASE, "--item", "2.02"]), &["is furnished", "Oat crackers"]);
    assert_holds(&printed(&["get", RELEASE]), &["# EX-99.1", "Oat crackers", "186,420"]);
}

#[test]
fn statements_keep_their_values_and_their_confidence() {
    assert_holds(
        &printed(&["get", NEWER, "--statement", "income"]),
        &["USD in thousands", "Products", "76,355", "high"],
    );
    assert_holds(
        &printed(&["get", NEWER, "--statement", "balance", "--format", "csv"]),
        &["\nTotal assets,465636000,415330000\n"],
    );
    let table = &parsed(&["get", NEWER, "--statement", "income"])["table"];
    assert_eq!((&table["confidence"]["level"], &table["method"]), (&json!("high"), &json!("html")));
    let heading = table["lines"].as_array().unwrap().iter().find(|line| line["type"] == "header").unwrap();
    assert_eq!(heading["cells"], json!([null, null, null]));
}

#[test]
fn unknown_names_get_the_nearest_matches() {
    assert_holds(&refusal(&["read", NEWER, "1.1.9"]), &["no node `1.1.9`", "1.1.2  Our Segments"]);
    assert_holds(&refusal(&["get", NEWER, "--item", "risks"]), &["no Item `risks`", "I.1A"]);
    assert_holds(&refusal(&["get", QUARTERLY, "--item", "1"]), &["I.1", "II.1"]);
    assert_holds(&refusal(&["get", NEWER, "--statement", "equity"]), &["It has income, balance, cash_flow"]);
    assert_holds(&refusal(&["get", NEWER, "--format", "csv"]), &["--statement"]);
    assert_holds(&refusal(&["get", "."]), &["several filings"]);
    assert_holds(&refusal(&["get", "0009900003-25-000001.txt"]), &["has no text"]);
    assert_holds(&refusal(&["get", "0009900001-25-999999"]), &["--identity"]);
}

#[test]
fn a_diff_shows_risk_factors_word_by_word() {
    let diff = printed(&["diff", OLDER, NEWER, "--item", "1A"]);
    assert_holds(&diff, &["1 added, 1 removed, 1 reworded", "{+New tariffs could raise our costs.+}", "[-A pandemic"]);
    assert_holds(&diff, &["about [-eighteen-] {+nine+} months"]);
    assert!(!diff.contains("one plant") && !diff.contains('\u{1b}'), "{diff}");
    assert_holds(&printed(&["diff", OLDER, NEWER, "--format", "md"]), &["~~eighteen~~ **nine**"]);
    let coloured = command(&["diff", OLDER, NEWER]).env("CLICOLOR_FORCE", "1").output().unwrap().stdout;
    assert_holds(&String::from_utf8(coloured).unwrap(), &["\u{1b}[32mnine\u{1b}[0m"]);
}

#[test]
fn a_diff_shows_changed_and_restated_lines() {
    let diff = parsed(&["diff", OLDER, NEWER]);
    let lines = diff["statements"][0]["lines"].as_array().unwrap();
    let net_income = lines.iter().find(|line| line["label"] == "Net income").unwrap();
    assert_eq!((&net_income["old"], &net_income["new"]), (&json!(63_759_000.0), &json!(76_355_000.0)));
    let restated: Vec<&Value> =
        lines.iter().filter(|line| line["restated"] != json!([])).map(|line| &line["label"]).collect();
    assert_eq!(restated, ["Research and development", "Selling, general and administrative"]);
    let quarter_and_year = printed(&["diff", QUARTERLY, NEWER]);
    assert_holds(&quarter_and_year, &["The periods differ in length."]);
    // Untagged statements are matched by label.
    let lines = &parsed(&["diff", TEXT_10K, "0009900001-06-000011.txt"])["statements"][0]["lines"];
    assert_eq!((&lines[0]["old"], &lines[0]["new"]), (&json!(53_940_000.0), &json!(127_335_000.0)));
}

/// A printed statement. Each row is `label|figure|figure`.
fn statement(title: &str, columns: [&str; 2], rows: &[&str]) -> String {
    let row = |row: &str| format!("<tr><td>{}</td></tr>", row.replace('|', "</td><td>"));
    let rows: String = rows.iter().map(|it| row(it)).collect();
    let header = row(&format!("|{}", columns.join("|")));
    format!("<p><b>{title}</b></p><p>(In thousands, except per share amounts)</p><table>{header}{rows}</table>")
}

#[test]
fn a_diff_pairs_repeated_labels_under_their_headings() {
    let folder = TempDir::new().unwrap();
    let income = |serial, year: i32, rows: &[&str]| {
        let columns = [year, year - 1].map(|year| format!("Year ended December 31, {year}"));
        report(&folder, serial, &statement("Statements of Income", [&columns[0], &columns[1]], rows))
    };
    let old = "Net sales|$9,000|$8,000;Cost of sales|7,000|6,500;Net income|2,000|1,500;Net income per share:||;\
               Basic|$2.00|$1.50;Weighted average shares outstanding:||;Basic|1,000|1,000";
    let new = "Net sales|$9,900|$9,000;Cost of sales|7,400|7,000;Net income|2,500|2,000;\
               Income per share from continuing operations:||;Basic|$2.10|$1.80;Earnings per share:||;\
               Basic|$2.27|$2.00;Weighted average shares outstanding:||;Basic|1,100|1,000";
    let [old, new] = [(1, 2022, old), (2, 2023, new)].map(|it| income(it.0, it.1, &Vec::from_iter(it.2.split(';'))));
    let diff = parsed(&["diff", &old, &new]);
    let lines = diff["statements"][0]["lines"].as_array().unwrap();
    let shown: Vec<_> = lines[3..].iter().map(|line| json!([line["label"], line["old"], line["new"]])).collect();
    let expected = [
        json!(["Income per share from continuing operations: Basic", null, 2.1]),
        json!(["Earnings per share: Basic", 2.0, 2.27]),
        json!(["Weighted average shares outstanding: Basic", 1e6, 1.1e6]),
    ];
    assert_eq!(shown, expected);
    assert!(lines.iter().all(|line| line["restated"] == json!([])));
}

#[test]
fn a_quarter_is_compared_with_the_one_before_or_with_a_year_before() {
    let folder = TempDir::new().unwrap();
    let [input, out] = ["filings.txt", "data"].map(|file| folder.path().join(file));
    let accession = |serial: usize| format!("0009900099-23-00000{serial}");
    let quarters = ["20220630", "20220930", "20230331", "20230630"].iter().enumerate().map(|(serial, period)| {
        let filing = submission(&accession(serial), "10-Q", "20230801", &[("10-Q", "We make kites.")]);
        filing.replace("FILED AS OF", &format!("CONFORMED PERIOD OF REPORT:\t{period}\nFILED AS OF"))
    });
    std::fs::write(&input, quarters.collect::<String>()).unwrap();
    printed(&["run", name(&input), "--out", name(&out)]);
    let old =
        |flags: &[&str]| parsed(&[&["diff", &accession(3), "--dataset", name(&out)], flags].concat())["old"].take();
    assert_eq!([&old(&[])["period"], &old(&["--year-before"])["period"]], ["2023-03-31", "2022-06-30"]);
    let none = refusal(&["diff", &accession(2), "--dataset", name(&out), "--year-before"]);
    assert_holds(&none, &["no 10-Q a year before"]);
}

#[test]
fn a_statement_is_printed_whole_across_pages_and_apart_from_the_next() {
    let page = |rows: &[&str]| statement("Balance Sheets", ["December 31, 2023", "December 31, 2022"], rows);
    let assets = page(&["Cash|$500|$400", "Total current assets|500|400", "Plant|700|600", "Total assets|1,200|1,000"]);
    let claims = page(&[
        "Accounts payable|$300|$200",
        "Total liabilities|300|200",
        "Total stockholders' equity|900|800",
        "Total liabilities and stockholders' equity|1,200|1,000",
    ]);
    let folder = TempDir::new().unwrap();
    let labels = |body: String| {
        let table = parsed(&["get", &report(&folder, 1, &body), "--statement", "balance"])["table"].take();
        (table["lines"].as_array().unwrap().len(), table["continued_by"].clone())
    };
    assert_eq!(labels(format!("{assets}<p>41</p><hr>{claims}")), (8, json!([1])));
    assert_eq!(labels(format!("{assets}<hr>{assets}")), (4, json!([])));
    let prose = format!("<p>{}</p>", "The subsidiary below keeps books of its own. ".repeat(30));
    assert_eq!(labels(format!("{assets}{prose}{claims}")), (4, json!([])));
}

#[test]
fn a_document_that_is_only_numbered_is_cited_in_its_submission() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("filing.txt");
    let url = |file_name: &str| {
        let filing = submission("0009900099-00-000001", "8-K", "20000801", &[("8-K", "We have bought a kite works.")]);
        std::fs::write(&path, filing.replace("<TEXT>", &format!("<FILENAME>{file_name}\n<TEXT>"))).unwrap();
        parsed(&["read", name(&path), "1:"])["citation"]["url"].to_string()
    };
    assert_holds(&url("0001.txt"), &["/9900099/0009900099-00-000001.txt#"]);
    assert_holds(&url("kites.txt"), &["/9900099/000990009900000001/kites.txt#"]);
}

#[test]
fn renumbering_and_reordering_are_no_change() {
    let folder = TempDir::new().unwrap();
    let note =
        |number: u32, name: &str| format!("<p><b>Note {number}. {name}</b></p><p>See Note {number} on {name}.</p>");
    let item = "<p><b>Item 1. Business</b></p><p>We make gauges for harbors in many countries.</p>";
    let old = report(&folder, 1, &[item, &note(1, "Debt"), &note(2, "Leases")].concat());
    let new = report(&folder, 2, &[item, &note(3, "Leases"), &note(4, "Debt")].concat());
    assert_holds(&printed(&["toc", &new]), &["Note 3. Leases"]);
    assert_eq!(parsed(&["diff", &old, &new])["sections"], json!([]));
}

#[test]
fn a_filing_s_text_stays_text() {
    let folder = TempDir::new().unwrap();
    let plain = report(&folder, 1, "<p><b>Item 1. Business</b></p><p>Gauges.</p>");
    let odd = report(
        &folder,
        2,
        "<p><b>Item 1. Business &lt;i&gt;</b></p><p>A \u{1b}[2J \u{9b} &lt;script&gt;b&lt;/script&gt; [c](d)</p><table>\
         <tr><td></td><td>2024</td><td>2023</td></tr><tr><td>=1+1</td><td>(1,200)</td><td>1,100</td></tr>\
         <tr><td>@total</td><td>1,300</td><td>1,400</td></tr></table>",
    );
    for args in
        [&["get", &odd][..], &["read", &odd, "1.1", "--format", "json"], &["toc", &odd], &["diff", &plain, &odd]]
    {
        assert!(!printed(args).contains(|c: char| c.is_control() && c != '\n'), "{args:?}");
    }
    let page = printed(&["get", &odd, "--format", "html"]);
    assert_holds(&page, &["&lt;script&gt;b&lt;/script&gt; [c](d)", "<section id=\"1.1\">"]);
    assert!(!page.contains("<script") && !page.contains("<i>"));
    assert_holds(&printed(&["get", &odd, "--table", "0", "--format", "csv"]), &["\n'=1+1,-1200,1100\n'@total,"]);
}

#[test]
fn a_damaged_filing_is_shown_and_reported() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join(NEWER);
    std::fs::write(&path, &std::fs::read(sample().join(NEWER)).unwrap()[..30_000]).unwrap();
    let output = run(&["read", name(&path), "1.1.2"]);
    assert_eq!(output.status.code(), Some(1));
    assert_holds(&String::from_utf8_lossy(&output.stdout), &["two segments"]);
    assert_holds(&String::from_utf8_lossy(&output.stderr), &["is incomplete"]);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = command(&["get", NEWER]).stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
#[ignore = "needs the corpus"]
fn real_reports_read_as_printed() {
    let path = |accession: &str| name(&corpus().join(format!("submissions/9999999999-{accession}.txt"))).to_string();
    let (nvidia_2024, nvidia_2025, apple) = (path("24-107756"), path("25-385198"), path("24-947023"));
    assert_holds(
        &printed(&["read", &nvidia_2025, "1.1.2"]),
        &["Our Businesses", "two segments", "nvda-20250126.htm#:~:text="],
    );
    let sections = parsed(&["diff", &nvidia_2024, &nvidia_2025, "--item", "1A"])["sections"].clone();
    assert!(sections.as_array().unwrap().iter().filter(|section| section["change"] == "changed").count() > 10);
    assert_holds(
        &printed(&["get", &apple, "--statement", "income"]),
        &["USD in millions", "Services", "93,736", "6.08"],
    );
}

#[test]
fn json_escapes_every_control_character_and_keeps_null() {
    let company = "A\u{1b}[2J\u{9b}B";
    let json = Listing { filings: vec![About { company: Some(company.into()), ..About::default() }] }.json();
    assert!(!json.contains(|c: char| c.is_control() && c != '\n'));
    let value: Value = serde_json::from_str(&json).unwrap();
    assert_eq!(value["version"], JSON_VERSION);
    assert_eq!(value["filings"][0]["company"], company);
    assert_eq!(value["filings"][0].get("filed"), Some(&Value::Null));
}

#[test]
fn titles_lose_only_their_numbers() {
    for title in ["Note 7 - Debt", "NOTE 12—Debt", "7. Debt", "(7) Debt", "Item 1A. Debt", "Debt"] {
        assert_eq!(without_number(title), "Debt");
    }
    for title in ["2024 Highlights", "Note Payable", "Item 6.", "401(k) Plan"] {
        assert_eq!(without_number(title), title);
    }
}
