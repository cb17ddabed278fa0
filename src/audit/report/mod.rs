//! `report.html`: one page that needs no other file and no network.

mod charts;
mod filers;

use std::collections::BTreeMap;

use anyhow::Result;
use askama::Template;
pub use filers::Examples;
use plotters::style::RGBColor;

use super::checks::shorten;
use super::measures::{Area, Measure};
use super::rate::{Estimate, percent};
use super::totals::{Group, Totals};
use crate::figures::figure;
use charts::Groups;

/// A chart names this many forms or agents: those with the most tables.
const MOST_ROWS: usize = 10;
const LONGEST_NAME: usize = 13;

#[derive(Template)]
#[template(path = "page.html", config = "src/audit/report/askama.toml")]
struct Page<'a> {
    totals: &'a Totals,
    years: Option<String>,
    areas: Vec<(Area, Option<Estimate>)>,
    measures: Vec<(Measure, Option<Estimate>)>,
    breakdowns: Vec<Breakdown>,
    calibration: Option<(String, f64)>,
    filers: String,
}

/// A pair of charts.
struct Breakdown {
    by: &'static str,
    note: &'static str,
    accuracy: String,
    ratings: String,
}

pub fn page(totals: &Totals, examples: &Examples) -> Result<String> {
    let years = totals.years.iter().map(|(year, group)| (*year, group));
    let breakdowns = [
        ("filing year", "", Groups::Years(years.collect())),
        ("form", "Those with the most tables.", largest(&totals.forms)),
        ("format", "Of the primary document.", largest(&totals.formats)),
        (
            "filing agent",
            "The CIK that starts the accession number. Those with the most tables.",
            largest(&totals.agents),
        ),
    ];
    let drawn = breakdowns.into_iter().filter(|(.., groups)| !groups.is_empty());
    let draw = |(by, note, groups): (_, _, Groups)| {
        Ok(Breakdown { by, note, accuracy: groups.accuracy()?, ratings: groups.ratings()? })
    };
    let (first, last) = (totals.years.keys().next(), totals.years.keys().next_back());
    let page = Page {
        totals,
        years: first
            .zip(last)
            .map(|(first, last)| if first == last { format!("in {first}") } else { format!("from {first} to {last}") }),
        areas: Area::ALL.iter().map(|area| (*area, totals.area(*area))).collect(),
        measures: Measure::ALL.iter().map(|measure| (*measure, totals.measure(*measure))).collect(),
        breakdowns: drawn.map(draw).collect::<Result<_>>()?,
        calibration: Some(charts::calibration(&totals.calibration)?).zip(totals.calibration_error()),
        filers: filers::json(totals, examples)?,
    };
    Ok(page.render()?)
}

fn largest(groups: &BTreeMap<String, Group>) -> Groups<'_> {
    let measured = groups.iter().filter(|(_, group)| charts::AREAS.iter().any(|(area, _)| group.area(*area).total > 0));
    let mut rows: Vec<_> = measured.map(|(name, group)| (shorten(name, LONGEST_NAME), group)).collect();
    rows.sort_by_key(|(_, group)| std::cmp::Reverse((group.ratings.iter().sum::<u64>(), group.filings)));
    rows.truncate(MOST_ROWS);
    Groups::Rows(rows)
}

fn number(number: impl TryInto<u64>) -> String {
    figure(number.try_into().unwrap_or_default() as f64, 0)
}

fn css(RGBColor(red, green, blue): RGBColor) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
