//! Facts from inline XBRL, classic instances and EX-27 schedules.

use crate::document::Parsed;
use crate::rows::{Date, Fact, Problem};

#[derive(Default)]
pub struct Facts {
    /// A fact's `fact_id` is its index.
    pub facts: Vec<Fact>,
    /// Every place where an inline number is printed, duplicates too, ordered by document and offset.
    pub printed: Vec<Printed>,
}

#[derive(Clone, Copy, Debug)]
pub struct Printed {
    pub document: u32,
    /// Where its element starts.
    pub offset: u32,
    pub fact_id: u32,
    /// The value as filed here, which may be rounder than the fact that it collapsed into.
    pub value: Option<f64>,
    /// The power of ten that the printed digits stand for.
    pub scale: i32,
}

/// What the cover facts say about the filing.
#[derive(Default)]
pub struct Cover {
    pub cik: Option<i64>,
    pub company: Option<String>,
    pub form: Option<String>,
    pub period: Option<Date>,
    /// `MMDD`.
    pub fiscal_year_end: Option<String>,
    pub tickers: Vec<String>,
}

pub fn read(_documents: &[Parsed], _problems: &mut Vec<Problem>) -> Facts {
    Facts::default()
}

impl Facts {
    pub fn cover(&self) -> Cover {
        Cover::default()
    }
}
