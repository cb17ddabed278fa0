//! The audit: planted mistakes, absent keys, gates and shards.

use std::fs;
use std::path::Path;
use std::process::Output;

use edgarmill::audit::{self, Count, Estimate, Findings, Floor, Measure, percent};

use crate::common::{edgarmill, sample, stored, submission};

/// A report with the SEC's extraction and rendering, all in agreement.
const FILING: &str = include_str!("../data/with-answer-keys.txt");
const WRONG_SCALE: (&str, &str) = (r#"scale="3">2,905"#, r#"scale="6">2,905"#);
const WRONG_INSTANCE: (&str, &str) = (">1110000<", ">1119000<");

fn planted(mistakes: &[(&str, &str)]) -> String {
    mistakes.iter().fold(FILING.to_owned(), |text, (right, wrong)| {
        assert_eq!(text.matches(right).count(), 1, "{right}");
        text.replace(right, wrong)
    })
}

fn count(findings: &Findings, measure: Measure) -> Option<(i64, i64)> {
    findings.accuracy.iter().find(|row| row.measure == measure).map(|row| (row.correct, row.total))
}

/// Each mismatch's measure, expected and actual value, and the text of its span without tags.
fn mismatches(text: &str) -> Vec<String> {
    let show = |row: &audit::Mismatch| {
        let source = &text[row.span.unwrap().range()];
        let source: String = source.split('<').filter_map(|part| part.rsplit('>').next()).collect();
        let [expected, actual] = [&row.expected, &row.actual].map(|value| value.as_deref().unwrap_or("-"));
        format!("{}: {expected} | {actual} | {source}", row.measure)
    };
    audit::check(&stored(text)).mismatches.iter().filter(|row| !row.measure.is_detail()).map(show).collect()
}

#[test]
fn a_faultless_filing_agrees_with_every_key() {
    let findings = audit::check(&stored(FILING));
    assert_eq!(findings.mismatches, []);
    for measure in [Measure::FactsRecall, Measure::StatementRecall, Measure::StatementPrecision, Measure::Layout] {
        assert_eq!(count(&findings, measure), Some((12, 12)), "{measure}");
    }
    assert_eq!(count(&findings, Measure::FinancialsRecall), Some((3, 3)));
    assert_eq!(count(&findings, Measure::ItemsExpected), Some((2, 2)));
    assert_eq!(findings.calibration.iter().map(|bin| bin.total).sum::<i64>(), 12);
}

#[test]
fn exactly_the_planted_values_are_reported() {
    let wrong_rendering = (r#""nump">1,315"#, r#""nump">1,351"#);
    assert_eq!(
        mismatches(&planted(&[WRONG_INSTANCE, wrong_rendering])),
        [
            "facts_recall: 1119000 | 1110000 | 1,110",
            "facts_precision: 1119000 | 1110000 | 1,110",
            "statement_recall: 1351, undated | - | 1,351",
            "statement_precision: 1351, undated | 1315000 at 2023-12-31 | 1,315",
        ]
    );
}

#[test]
fn layout_is_read_without_the_tags_that_judge_it() {
    // Every answer key says millions; the page says thousands.
    let text = planted(&[WRONG_SCALE, (">2905000<", ">2905000000<")]).replace('\n', "\r\n");
    let found: Vec<String> = mismatches(&text).into_iter().filter(|line| !line.starts_with("sums")).collect();
    assert_eq!(found, ["layout: 2905000000 at 2023-12-31 | 2905000 at 2023-12-31 | 2,905"]);
}

#[test]
fn a_missing_item_and_a_wrong_metric_are_reported() {
    let text = planted(&[(
        "Item 2. Management's Discussion and Analysis of Financial Condition and Results of Operations",
        "Kites",
    )]);
    assert_eq!(count(&audit::check(&stored(text)), Measure::ItemsExpected), Some((1, 2)));
    let findings = audit::check(&stored(planted(&[(r#"scale="3">1,525"#, r#"scale="6">1,525"#)])));
    let metrics = findings.mismatches.iter().filter(|row| row.measure == Measure::FinancialsRecall);
    assert_eq!(metrics.map(|row| &row.subject).collect::<Vec<_>>(), ["total_liabilities"]);
}

#[test]
fn without_a_key_a_measure_is_absent() {
    let letter = submission("0009900099-99-000001", "CORRESP", "19990104", &[("CORRESP", "Dear Sirs, thank you.")]);
    let findings = audit::check(&stored(letter));
    assert_eq!(findings.accuracy.iter().map(|row| row.measure).collect::<Vec<_>>(), [Measure::TextCoverage]);

    let broken = audit::check(&stored(planted(&[("</xbrli:xbrl>", "")])));
    assert_eq!(count(&broken, Measure::FactsRecall), None);
    assert!(broken.filing.problems.iter().any(|problem| problem.code == "unusable_key"));
}

fn run(input: &Path, out: &Path, flags: &[&str]) -> (Option<i32>, String) {
    let Output { status, stdout, stderr } =
        edgarmill().arg("audit").arg(input).arg("--out").arg(out).args(flags).output().unwrap();
    (status.code(), String::from_utf8([stdout, stderr].concat()).unwrap())
}

#[test]
fn gates_stop_a_regression_and_name_the_filer() {
    let folder = tempfile::tempdir().unwrap();
    let [good, bad, before, after] = ["good.txt", "bad.txt", "before", "after"].map(|name| folder.path().join(name));
    fs::write(&good, FILING).unwrap();
    fs::write(&bad, planted(&[WRONG_INSTANCE])).unwrap();
    let baseline = ["--baseline", before.to_str().unwrap()];

    assert_eq!(run(&bad, &after, &baseline).0, Some(2));
    assert_eq!(run(&good, &before, &["--fail-under", "facts_recall=1"]).0, Some(0));
    assert_eq!(run(&good, &before, &baseline).0, Some(0));
    let (code, said) = run(&good, &before, &["--fail-under", "items_8k=50%"]);
    assert!(code == Some(1) && said.contains("no filing has its answer key"), "{said}");
    let (code, said) = run(&bad, &after, &["--fail-under", "facts_recall=0.95"]);
    assert!(code == Some(1) && said.contains("facts_recall is 91.66%, under its floor of 95.00%"), "{said}");
    let (code, said) = run(&bad, &after, &baseline);
    assert!(
        code == Some(1) && said.contains("KESTREL KITES INC (CIK 9900050): facts_recall from 100% to 91.66%"),
        "{said}"
    );
}

#[test]
fn a_dataset_is_no_baseline() {
    let folder = tempfile::tempdir().unwrap();
    let dataset = folder.path().join("dataset");
    assert!(edgarmill().arg("run").arg(sample()).arg("--out").arg(&dataset).output().unwrap().status.success());
    let (code, said) = run(&sample(), &folder.path().join("audit"), &["--baseline", dataset.to_str().unwrap()]);
    assert!(code == Some(2) && said.contains("as a baseline"), "{said}");
}

#[test]
fn shards_and_repeated_inputs_give_the_report_of_one_run() {
    let folder = tempfile::tempdir().unwrap();
    let [whole, sharded] = ["whole", "sharded"].map(|name| folder.path().join(name));
    assert_eq!(run(&sample(), &whole, &[]).0, Some(0));
    for shard in ["0/2", "1/2"] {
        assert_eq!(run(&sample(), &sharded, &["--shard", shard]).0, Some(0));
    }
    assert!(!sharded.join(audit::REPORT).exists());
    let copy = folder.path().join("copy.txt");
    fs::copy(sample().join("0009900001-25-000007.txt"), &copy).unwrap();
    assert_eq!(run(&copy, &sharded, &[]).0, Some(0));
    let [whole, sharded] = [whole, sharded].map(|out| fs::read_to_string(out.join(audit::REPORT)).unwrap());
    assert!(whole == sharded);
}

fn estimate(counts: &[(i64, i64)]) -> Option<Estimate> {
    Estimate::of(counts.iter().map(|&(correct, total)| Count { correct, total }))
}

#[test]
fn misses_spread_evenly_give_wilsons_interval() {
    let Estimate { low, high, .. } = estimate(&[(9, 10); 10]).unwrap();
    assert_eq!((percent(low), percent(high)), ("82.56%".into(), "94.47%".into()));
}

#[test]
fn misses_in_one_filer_widen_it() {
    let mut counts = [(10, 10); 10];
    counts[0] = (0, 10);
    assert!(estimate(&counts).unwrap().low < 0.6);
}

#[test]
fn nothing_compared_is_no_rate_and_nearly_all_is_not_all() {
    assert_eq!(estimate(&[(0, 0)]), None);
    assert_eq!([0.999_999, 1.0, 0.29].map(percent), ["99.99%", "100%", "29.00%"]);
}

#[test]
fn a_floor_is_a_fraction_or_a_percentage() {
    assert_eq!("layout=99.7%".parse::<Floor>(), "layout=0.997".parse());
    assert!(["layout=95", "layout", "speed=0.5", "layout=NaN"].iter().all(|text| text.parse::<Floor>().is_err()));
}

#[test]
fn an_instant_is_no_duration() {
    let year = "<xbrli:startDate>2023-01-01</xbrli:startDate><xbrli:endDate>2023-12-31</xbrli:endDate>";
    let tagged_as_year = FILING.replace("<xbrli:instant>2023-12-31</xbrli:instant>", year);
    assert_eq!(count(&audit::check(&stored(tagged_as_year)), Measure::Layout), Some((6, 12)));

    let printed_as_years = FILING
        .replace("<td>December 31,", "<td>Year ended December 31,")
        .replace("BALANCE SHEETS", "STATEMENTS OF INCOME")
        .replace("<td>Cash</td>", "<td>Net sales</td>");
    let found = mismatches(&printed_as_years);
    let miss = "layout: 1250000 at 2024-12-31 | 1250000 for 2024-01-01 to 2024-12-31 | 1,250";
    assert!(found.iter().any(|line| line == miss), "{found:#?}");
}

#[test]
fn units_currencies_and_levels_are_counted() {
    let counts = |text: String, measures: [Measure; 2]| measures.map(|it| count(&audit::check(&stored(&*text)), it));
    let units = [Measure::LayoutUnit, Measure::LayoutCurrency];
    assert_eq!(counts(FILING.into(), units), [Some((12, 12)); 2]);
    assert_eq!(counts(FILING.replace("iso4217:USD", "iso4217:EUR"), units), [Some((12, 12)), Some((0, 12))]);
    assert_eq!(counts(FILING.replace("iso4217:USD", "xbrli:shares"), units), [Some((0, 12)), None]);

    assert_eq!(counts(FILING.into(), [Measure::LayoutHigh, Measure::LayoutMedium]), [Some((12, 12)); 2]);
    let undated = FILING.replace("<td>December 31, 2024</td><td>December 31, 2023</td>", "<td>East</td><td>West</td>");
    let [medium, low] = counts(undated, [Measure::LayoutMedium, Measure::LayoutLow]);
    assert!(medium.is_none() && low.is_some_and(|(right, all)| right < all && all == 12), "{medium:?} {low:?}");
}

/// An untagged 10-K that gives net income for a year and the year before.
fn annual_report(year: i32, scale: &str, [own, before]: [&str; 2]) -> String {
    let html = format!(
        "<html><body><p><b>CONSOLIDATED STATEMENTS OF INCOME</b></p><p>(In {scale})</p><table>\
         <tr><td></td><td>Year ended December 31, {year}</td><td>Year ended December 31, {}</td></tr>\
         <tr><td>Net sales</td><td>$9,000</td><td>$9,000</td></tr>\
         <tr><td>Cost of sales</td><td>{year}</td><td>1,000</td></tr>\
         <tr><td>Net income</td><td>{own}</td><td>{before}</td></tr></table></body></html>",
        year - 1
    );
    let filed = format!("{}0301", year + 1);
    submission(&format!("0009900099-{}-000001", &filed[2..4]), "10-K", &filed, &[("10-K", &html)])
}

#[test]
fn a_repeated_period_shows_a_wrong_scale_or_sign_but_not_a_restatement() {
    let repeats = |later: String| {
        let folder = tempfile::tempdir().unwrap();
        let [input, out] = ["filings.txt", "audit"].map(|name| folder.path().join(name));
        fs::write(&input, annual_report(2003, "thousands", ["1,400", "1,300"]) + &later).unwrap();
        let (code, said) = run(&input, &out, &["--fail-under", "repeats=1"]);
        let line: Vec<&str> =
            said.lines().find(|line| line.starts_with("repeats")).unwrap().split_whitespace().collect();
        let is_listed = fs::read_to_string(out.join(audit::REPORT)).unwrap().contains(" in 0009900099-04-000001");
        assert_eq!((code, is_listed), if line[1] == "100%" { (Some(0), false) } else { (Some(1), true) });
        format!("{} of {}", line[1], line[5])
    };
    assert_eq!(repeats(annual_report(2004, "thousands", ["1,500", "1,400"])), "100% of 4");
    assert_eq!(repeats(annual_report(2004, "thousands", ["1,500", "1,100"])), "100% of 2");
    assert_eq!(repeats(annual_report(2004, "thousands", ["1,500", "(1,400)"])), "50.00% of 4");
    assert_eq!(repeats(annual_report(2004, "millions", ["1,500", "1,400"])), "0.00% of 4");
}

#[test]
fn outlines_are_held_against_the_contents_and_the_numbers_of_notes() {
    let prose = "<p>We make kites in a shed by the sea, and we sell most of them to the people who walk past it.</p>";
    let chapters =
        |titles: &[&str]| titles.iter().map(|title| format!("<p><b>{title}</b></p>{prose}")).collect::<String>();
    let listed = ["Our Kites", "Use of Proceeds", "Dilution", "Experts"];
    let entries = listed.iter().zip(1..).map(|(title, page)| format!("<tr><td>{title}</td><td>{page}</td></tr>"));
    let html = format!(
        "<html><body><p><b>Table of Contents</b></p><table>{}</table>{prose}{}{}</body></html>",
        entries.collect::<String>(),
        chapters(&listed[..3]),
        chapters(&["Note 1. Policies", "Note 2. Debt", "Note 3. Leases", "Note 5. Taxes", "Note 6. Stock"])
    );
    let findings = audit::check(&stored(submission("0009900099-24-000001", "S-1", "20240301", &[("S-1", &html)])));
    let measures =
        [Measure::OutlineContents, Measure::OutlineSiblings, Measure::OutlineNotes, Measure::OutlineNoteSiblings];
    assert_eq!(measures.map(|it| count(&findings, it).unwrap()), [(3, 4), (2, 2), (5, 6), (4, 4)]);
    assert_eq!(findings.mismatches.iter().map(|row| &row.subject).collect::<Vec<_>>(), ["Note 4", "Experts"]);
}
