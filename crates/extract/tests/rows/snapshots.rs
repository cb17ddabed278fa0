//! The rows of a filing from each era, as text that a person can check against the filing.
//!
//! Spans and the middle of long texts are left out; `versions` covers every column.

use std::fmt::Write;

use edgarmill_extract::rows::{Filing, TableName};
use serde_json::Value;

use crate::common::rows_of;
use crate::samples;

/// A longer text is shown by its two ends.
const TEXT_WIDTH: usize = 70;

/// The columns shown for each table, in order. Those before the bar are plain enough without their names.
const COLUMNS: &[(TableName, &str)] = &[
    (TableName::Problems, "severity stage code message | document"),
    (TableName::Financials, "metric period value unit fiscal_year fiscal_period method confidence label | is_current"),
    (TableName::Items, "part item title | topic node_id is_pointer confidence text incorporated_text"),
    (TableName::Sections, "document node_id kind title text | item table_id"),
    (TableName::Facts, "fact_id origin concept period dimensions text unit | decimals is_inconsistent footnotes"),
];
const TABLE_COLUMNS: &str = "table_id method kind title confidence confidence_score \
                             | scale node_id covered_by checks_passed checks_failed reasons";

fn check(era: &str, sample: &str) {
    let (_, bytes) = samples::all().into_iter().find(|(name, _)| name == sample).unwrap();
    insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(era, describe(&rows_of(bytes)));
    });
}

#[test]
fn plain_text_with_an_annual_report_and_a_schedule() {
    check("1998-text", "0009900001-98-000004");
}

#[test]
fn untagged_html() {
    check("2006-html", "0009900001-06-000011");
}

#[test]
fn html_beside_an_xbrl_instance() {
    check("2013-instance", "0009900001-13-000020");
}

#[test]
fn inline_xbrl() {
    check("2025-inline", "0009900001-25-000007");
}

#[test]
fn earnings_release() {
    check("2025-earnings-release", "0009900002-25-000003");
}

#[test]
fn truncated_inline_xbrl() {
    check("truncated", "truncated");
}

fn describe(filing: &Filing) -> String {
    let mut text = String::new();
    for (table, columns) in COLUMNS {
        writeln!(text, "# {table}").unwrap();
        samples::rows(filing, *table).iter().for_each(|row| writeln!(text, "{}", line(row, columns)).unwrap());
        text.push('\n');
    }
    let cells = samples::rows(filing, TableName::Cells);
    for table in samples::rows(filing, TableName::Tables) {
        let own: Vec<&Value> = cells.iter().filter(|cell| cell["table_id"] == table["table_id"]).collect();
        writeln!(text, "# table {}\n{}", line(&table, TABLE_COLUMNS), grid(&table, &own)).unwrap();
    }
    text
}

/// A line for each column and for each row. A column takes the period and unit of its first number, and a cell shows
/// its own only where they differ.
fn grid(table: &Value, cells: &[&Value]) -> String {
    let mut text = String::new();
    let mut firsts: Vec<&Value> = cells.iter().copied().filter(|cell| !cell["value"].is_null()).collect();
    firsts.sort_by_key(|cell| cell["col_index"].as_u64());
    firsts.dedup_by_key(|cell| cell["col_index"].as_u64());
    for first in &firsts {
        writeln!(text, "column {}", line(first, "col_index col_label period unit |")).unwrap();
    }
    for row in cells.chunk_by(|a, b| a["row_index"] == b["row_index"]) {
        let concept = row.iter().map(|cell| field(cell, "concept")).find(|concept| !concept.is_empty());
        let indent = "  ".repeat(row[0]["depth"].as_u64().unwrap() as usize);
        write!(text, "{:8} {indent}{}", field(row[0], "row_type"), field(row[0], "row_label")).unwrap();
        for cell in row.iter().filter(|cell| cell["col_index"] != 0) {
            write!(text, " | {}: ", cell["col_index"]).unwrap();
            let Some(first) = firsts.iter().find(|it| !cell["value"].is_null() && it["col_index"] == cell["col_index"])
            else {
                text += &field(cell, "text");
                continue;
            };
            text += &field(cell, "value");
            for (name, usual) in [("period", *first), ("unit", first), ("dimensions", table), ("confidence", table)] {
                let own = field(cell, name);
                if own != field(usual, name) {
                    write!(text, " ({})", if own.is_empty() { format!("no {name}") } else { own }).unwrap();
                }
            }
        }
        writeln!(text, "{}", concept.map(|concept| format!(" <{concept}>")).unwrap_or_default()).unwrap();
    }
    text
}

/// The columns of a row that are not empty.
fn line(row: &Value, columns: &str) -> String {
    let (plain, named) = columns.split_once('|').unwrap();
    let word = |name: &str, is_named: bool| {
        assert!(name == "period" || row.get(name).is_some(), "{name} is not a column of {row}");
        let value = field(row, name);
        (!value.is_empty()).then(|| if is_named && value != name { format!("{name}={value}") } else { value })
    };
    let plain = plain.split_whitespace().filter_map(|name| word(name, false));
    plain.chain(named.split_whitespace().filter_map(|name| word(name, true))).collect::<Vec<_>>().join(" ")
}

/// One column of a row; empty when it is null or false. `period` stands for both of its dates.
fn field(row: &Value, name: &str) -> String {
    match &row[name] {
        Value::Null if name == "period" => {
            let dates = [&row["period_start"], &row["period_end"]];
            dates.iter().filter_map(|date| date.as_str()).collect::<Vec<_>>().join("..")
        }
        Value::Bool(true) => name.to_string(),
        Value::Number(score) if name.starts_with("confidence") => format!("{:.2}", score.as_f64().unwrap()),
        value => show(value),
    }
}

fn show(value: &Value) -> String {
    match value {
        Value::Null | Value::Bool(_) => String::new(),
        Value::Number(number) => number.as_f64().unwrap().to_string(),
        Value::String(text) if text.contains(char::is_whitespace) => format!("{:?}", shortened(text)),
        Value::String(word) => word.clone(),
        Value::Array(values) => values.iter().map(show).collect::<Vec<_>>().join(","),
        Value::Object(pairs) => {
            pairs.iter().map(|(axis, member)| format!("{axis}={}", show(member))).collect::<Vec<_>>().join(";")
        }
    }
}

fn shortened(text: &str) -> String {
    let characters: Vec<char> = text.chars().collect();
    if characters.len() <= TEXT_WIDTH {
        return text.to_string();
    }
    let (start, end) = (&characters[..TEXT_WIDTH / 2], &characters[characters.len() - TEXT_WIDTH / 2..]);
    start.iter().chain(&['…']).chain(end).collect()
}
