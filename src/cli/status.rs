//! A dataset's status, in words.

use std::fmt;

use edgarmill::dataset::Status;
use edgarmill::rows::{Confidence, printable};
use indicatif::{DecimalBytes, HumanCount};

/// The text shows this many of each list; the JSON has them all.
const SHOWN: usize = 10;

fn write_contents(status: &Status, out: &mut fmt::Formatter) -> fmt::Result {
    writeln!(out, "\n{:<14}{:>16}{:>8}{:>12}", "table", "rows", "files", "size")?;
    for (table, size) in &status.tables {
        let (rows, bytes) = (HumanCount(size.rows).to_string(), DecimalBytes(size.bytes).to_string());
        writeln!(out, "{:<14}{rows:>16}{:>8}{bytes:>12}", printable(table), size.files)?;
    }
    if !status.confidence.is_empty() {
        writeln!(out, "\n{:<14}{:>16}{:>8}{:>8}{:>8}", "confidence", "tables", "high", "medium", "low")?;
    }
    for (method, counts) in &status.confidence {
        let total: u64 = counts.values().sum();
        write!(out, "{method:<14}{:>16}", HumanCount(total).to_string())?;
        for confidence in Confidence::ALL.iter().rev() {
            write!(out, "{:>7.1}%", 100.0 * counts.get(confidence).copied().unwrap_or(0) as f64 / total as f64)?;
        }
        writeln!(out)?;
    }
    for (severity, codes) in &status.problems {
        writeln!(out, "\nProblems of severity {severity}:")?;
        codes.iter().try_for_each(|(code, count)| writeln!(out, "  {:<36}{count:>10}", printable(code)))?;
    }
    Ok(())
}

pub fn write(status: &Status, out: &mut fmt::Formatter) -> fmt::Result {
    writeln!(out, "{} (format version {})", printable(&status.location), status.format_version)?;
    write!(out, "Inputs finished: {}. Filings: {}", HumanCount(status.finished_inputs), HumanCount(status.filings))?;
    match status.first_filed.zip(status.last_filed) {
        Some((first, last)) => writeln!(out, ", filed from {first} to {last}.")?,
        None => writeln!(out, ".")?,
    }
    write!(out, "{}", status.completeness)?;
    write_contents(status, out)?;
    for (title, names) in status.lacks().iter().filter(|(_, names)| !names.is_empty()) {
        writeln!(out, "\n{title} ({}):", names.len())?;
        names.iter().take(SHOWN).try_for_each(|name| writeln!(out, "  {}", printable(name)))?;
        if names.len() > SHOWN {
            writeln!(out, "  and more; --json lists them all")?;
        }
    }
    let behind = [
        ("Filings whose rows an older extractor wrote, which `--reprocess` redoes", &status.outdated_tables),
        ("Filings not extracted for a table, which a run that asks for it fills", &status.unfilled_tables),
    ];
    for (title, tables) in behind.iter().filter(|(_, tables)| !tables.is_empty()) {
        writeln!(out, "\n{title}:")?;
        tables.iter().try_for_each(|(table, count)| writeln!(out, "  {table:<36}{count:>10}"))?;
    }
    if status.is_verified {
        writeln!(out, "\nEvery file was read.")?;
    }
    if status.is_verified && status.files_without_checksum > 0 {
        let count = HumanCount(status.files_without_checksum);
        writeln!(
            out,
            "Files of format 1, which have no checksum: {count}. They decode, but a changed value may not show."
        )?;
    }
    if status.views_name_another_folder {
        writeln!(out, "\nviews.sql names the folder that this one was copied from; `edgarmill finish` renews it.")?;
    }
    if status.needs_finish {
        writeln!(out, "\nSome work is not kept. Once no run is active, use `edgarmill finish`.")?;
    }
    writeln!(out, "\nThe dataset is {}.", if status.is_whole { "whole" } else { "not whole" })
}
