//! Measures the extractors on the user's own filings, against the answer keys that filings carry.

mod checks;
mod gates;
mod measures;
mod rate;
mod repeats;
mod report;
mod rows;
mod run;
mod totals;

pub use checks::{Findings, check};
pub use gates::{Decline, Floor, Gates};
pub use measures::{Area, Measure};
pub use rate::{Count, Estimate, percent};
pub use rows::{Accuracy, Calibration, Mismatch, Ratings, Reported};
pub use run::{Auditor, Outcome, REPORT, Verdict, layout, run};
pub use totals::Totals;
