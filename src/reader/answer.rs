//! What every answer shares: the filing that it is about, and its two written forms.

use std::fmt::{self, Display, Write};

use serde::Serialize;

use crate::rows::{Date, Key};

/// Rises when a JSON field is removed, renamed or changes its meaning.
pub const JSON_VERSION: u32 = 1;

/// Something that a reading command prints.
pub trait Answer: Serialize {
    fn markdown(&self) -> String;

    /// One object, whose first field is `version`.
    fn json(&self) -> String {
        #[derive(Serialize)]
        struct Versioned<T> {
            version: u32,
            #[serde(flatten)]
            answer: T,
        }
        let versioned = Versioned { version: JSON_VERSION, answer: self };
        let json = serde_json::to_string_pretty(&versioned).expect("answers have only string keys");
        // JSON lets the controls from U+007F up stand bare, and terminals obey some of them.
        let mut escaped = String::with_capacity(json.len() + 1);
        for c in json.chars().chain(['\n']) {
            match c {
                '\u{7f}'..='\u{9f}' => _ = write!(escaped, "\\u{:04x}", c as u32),
                _ => escaped.push(c),
            }
        }
        escaped
    }
}

/// Which filing an answer is about.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct About {
    pub accession: String,
    pub cik: Option<i64>,
    pub company: Option<String>,
    pub tickers: Vec<String>,
    pub form: Option<String>,
    pub filed: Option<Date>,
    pub period: Option<Date>,
}

impl About {
    pub(super) fn new(key: Key, company: Option<String>, tickers: Vec<String>, period: Option<Date>) -> Self {
        let Key { accession, cik, form, filed } = key;
        Self { accession, cik, company, tickers, form, filed, period }
    }

    /// The form without `/A`.
    pub(super) fn base_form(&self) -> &str {
        self.form.as_deref().unwrap_or_default().trim_end_matches("/A")
    }
}

impl Display for About {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some(company) = &self.company {
            write!(out, "{company} ")?;
        }
        out.write_str(self.form.as_deref().unwrap_or("filing"))?;
        if let Some(period) = self.period {
            write!(out, " for {period}")?;
        }
        if let Some(filed) = self.filed {
            write!(out, ", filed {filed}")?;
        }
        write!(out, " ({})", self.accession)
    }
}
