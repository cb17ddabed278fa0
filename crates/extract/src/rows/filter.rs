//! Which filings a run reads.

use serde::{Deserialize, Serialize};

use super::values::{Date, Key};

/// What is left empty admits all.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Filter {
    /// Exact form types, in any letter case: `10-K` does not admit `10-K/A`.
    pub forms: Vec<String>,
    pub since: Option<Date>,
    pub until: Option<Date>,
    pub ciks: Vec<i64>,
}

impl Filter {
    /// A filing that lacks a field fails a condition on it.
    pub fn admits(&self, key: &Key) -> bool {
        (self.forms.is_empty() || key.form.as_ref().is_some_and(|form| self.lists_form(form)))
            && (self.ciks.is_empty() || key.cik.is_some_and(|cik| self.ciks.contains(&cik)))
            && self.since.is_none_or(|since| key.filed.is_some_and(|filed| filed >= since))
            && self.until.is_none_or(|until| key.filed.is_some_and(|filed| filed <= until))
    }

    /// Whether it admits every filing that `other` does.
    pub fn includes(&self, other: &Self) -> bool {
        (self.forms.is_empty() || !other.forms.is_empty() && other.forms.iter().all(|form| self.lists_form(form)))
            && (self.ciks.is_empty() || !other.ciks.is_empty() && other.ciks.iter().all(|cik| self.ciks.contains(cik)))
            && self.since.is_none_or(|since| other.since.is_some_and(|other| other >= since))
            && self.until.is_none_or(|until| other.until.is_some_and(|other| other <= until))
    }

    fn lists_form(&self, form: &str) -> bool {
        self.forms.iter().any(|listed| listed.trim().eq_ignore_ascii_case(form.trim()))
    }
}
