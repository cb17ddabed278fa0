//! What changed from one filing to another.

mod line_pairs;
mod lines;
mod pairs;
mod render;
mod sections;
mod words;

use anyhow::Result;
use serde::Serialize;

pub use self::lines::{LineChange, Restatement, StatementChange};
pub use self::pairs::Change;
pub use self::sections::SectionChange;
pub use self::words::Piece;
use super::answer::About;
use super::view::FilingView;

/// The differences between two filings' statements and text.
#[derive(Clone, Debug, Serialize)]
pub struct Diff {
    pub old: About,
    pub new: About,
    pub statements: Vec<StatementChange>,
    pub sections: Vec<SectionChange>,
}

impl Diff {
    /// Compares the main statements, and the text of the reports and the exhibits that hold their substance. With
    /// an Item, named as for [`FilingView::item`], compares only its text.
    pub fn new(old: &FilingView, new: &FilingView, item: Option<&str>) -> Result<Self> {
        let sections = sections::compare(&sections::of(old, item)?, &sections::of(new, item)?);
        let statements = if item.is_some() { Vec::new() } else { lines::compare(old, new) };
        Ok(Self { old: old.about.clone(), new: new.about.clone(), statements, sections })
    }
}
