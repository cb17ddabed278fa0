//! A list of filings.

use serde::Serialize;

use super::answer::{About, Answer};
use super::markdown::{self, escape};

/// Filings, newest first.
#[derive(Clone, Debug, Serialize)]
pub struct Listing {
    pub filings: Vec<About>,
}

impl Answer for Listing {
    fn markdown(&self) -> String {
        fn cell(value: Option<impl ToString>) -> String {
            value.map(|value| escape(&value.to_string())).unwrap_or_default()
        }
        let mut rows = vec![["Accession", "Form", "Filed", "Period", "Company", "CIK"].map(String::from).to_vec()];
        for About { accession, form, filed, period, company, cik, .. } in &self.filings {
            let (form, company) = (cell(form.as_ref()), cell(company.as_ref()));
            rows.push(vec![cell(Some(accession)), form, cell(*filed), cell(*period), company, cell(*cik)]);
        }
        let mut out = String::new();
        markdown::table(&mut out, &rows, 5);
        out
    }
}
