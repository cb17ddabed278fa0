//! A list of filings.

use anyhow::Result;
use serde::Serialize;

use super::answer::{About, Answer};
use super::markdown::{Columns, escape};

/// A streamed list is written this many filings at a time.
const PAGE: usize = 10_000;
const HEADER: [&str; 6] = ["Accession", "Form", "Filed", "Period", "Company", "CIK"];

/// Filings, newest first.
#[derive(Clone, Debug, Serialize)]
pub struct Listing {
    pub filings: Vec<About>,
}

type Print<'a> = &'a mut dyn FnMut(&str) -> Result<()>;

impl Answer for Listing {
    fn markdown(&self) -> String {
        let mut out = String::new();
        let mut print = |text: &str| {
            out.push_str(text);
            Ok(())
        };
        Self::stream_markdown(self.filings.iter().cloned().map(Ok), &mut print).expect("nothing here can fail");
        out
    }
}

impl Listing {
    /// Prints [`Answer::markdown`] in pieces, without holding the whole list.
    pub fn stream_markdown(filings: impl Iterator<Item = Result<About>>, print: Print) -> Result<()> {
        let mut columns = Columns { widths: Vec::new(), first_number: HEADER.len() - 1 };
        let mut header = Some(HEADER.map(String::from).to_vec());
        each_page(filings, |page| {
            let (rows, mut out) = (header.take().into_iter().chain(page.filings.iter().map(cells)), String::new());
            columns.write(&mut out, &rows.collect::<Vec<_>>());
            print(&out)
        })?;
        print("\n")
    }

    /// Prints [`Answer::json`] in pieces: each page is written as a list of its own, and the arrays are joined.
    pub fn stream_json(filings: impl Iterator<Item = Result<About>>, print: Print) -> Result<()> {
        let mut closing = None;
        each_page(filings, |page| {
            let json = page.json();
            let (start, end) = json.find('[').zip(json.rfind(']')).expect("it has an array of filings");
            let (opening, items) = json[..end].trim_end().split_at(start + 1);
            print(if closing.is_none() { opening } else { "," })?;
            closing = Some(json[opening.len() + items.len()..].to_owned());
            print(items)
        })?;
        print(&closing.unwrap_or_default())
    }
}

/// Only the first page can be empty.
fn each_page(filings: impl Iterator<Item = Result<About>>, mut visit: impl FnMut(Listing) -> Result<()>) -> Result<()> {
    let mut filings = filings.peekable();
    loop {
        visit(Listing { filings: filings.by_ref().take(PAGE).collect::<Result<_>>()? })?;
        if filings.peek().is_none() {
            return Ok(());
        }
    }
}

fn cells(About { accession, form, filed, period, company, cik, .. }: &About) -> Vec<String> {
    fn cell(value: Option<impl ToString>) -> String {
        value.map(|value| escape(&value.to_string())).unwrap_or_default()
    }
    vec![cell(Some(accession)), cell(form.as_ref()), cell(*filed), cell(*period), cell(company.as_ref()), cell(*cik)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_in_pages_reads_as_one() {
        for count in [0, 1, PAGE, PAGE + 1] {
            let about = |at| About { accession: format!("{at:05}"), company: Some("[A]".into()), ..About::default() };
            let (listing, mut json) = (Listing { filings: (0..count).map(about).collect() }, String::new());
            let mut print = |text: &str| {
                json.push_str(text);
                Ok(())
            };
            Listing::stream_json((0..count).map(about).map(Ok), &mut print).unwrap();
            assert!(json == listing.json());
            assert_eq!(listing.markdown().lines().count(), count + 3);
        }
    }
}
