//! A filing's facts, as later stages see them.

use crate::rows::{CompactString, Date, Fact};

#[derive(Default)]
pub struct Facts {
    /// A fact's `fact_id` is its index.
    pub facts: Vec<Fact>,
    /// Every place where an inline number is printed, duplicates too, ordered by document and offset.
    pub printed: Vec<Printed>,
    /// One for each column of each EX-27, in the order filed.
    pub schedules: Vec<Schedule>,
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

/// One column of an EX-27.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Schedule {
    pub document: u32,
    /// `5` commercial, `6` funds, `7` insurers, `9` banks, `UT` utilities, `BD` brokers.
    pub article: CompactString,
    pub restated: bool,
    /// Already applied to the values. `None` where the filer left it out, which doesn't prove that they are unscaled.
    pub multiplier: Option<f64>,
    pub period_start: Option<Date>,
    pub period_end: Option<Date>,
    /// The ids of its numeric facts.
    pub facts: Vec<u32>,
}
