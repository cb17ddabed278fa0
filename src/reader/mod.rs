//! Reads one filing: its outline, a cited passage, a statement, or what changed since the one before.
//!
//! A [`Reader`] finds filings in a dataset or on EDGAR, and [`FilingView::from_path`] reads a file. Either way the
//! result is a [`FilingView`] of the rows that the pipeline writes, so the answers are the same.
//!
//! ```
//! use edgarmill::reader::{Answer, Diff, FilingView, Needs};
//! use edgarmill::rows::TableKind;
//!
//! let new = FilingView::from_path("fixtures/sample/0009900001-25-000007.txt", Needs::All)?;
//!
//! let passage = new.read("1.1.2")?;
//! assert!(passage.markdown().contains("We report two segments."));
//! assert!(passage.citation.url.unwrap().starts_with("https://www.sec.gov/Archives/edgar/data/9900001/"));
//!
//! let income = new.statement(TableKind::Income)?.table;
//! let net_income = income.lines.iter().find(|line| line.label == "Net income").unwrap();
//! assert_eq!(net_income.cells[0].unwrap().value, Some(76_355_000.0));
//!
//! let old = FilingView::from_path("fixtures/sample/0009900001-24-000006.txt", Needs::All)?;
//! assert!(Diff::new(&old, &new, None)?.markdown().contains("New tariffs could raise our costs."));
//! # anyhow::Ok(())
//! ```

mod answer;
mod blocks;
mod citation;
mod company_name;
mod contents;
mod continued;
mod diff;
mod financials;
mod find;
mod history;
mod html;
mod listing;
mod markdown;
pub mod mcp;
mod nearest;
mod outline;
mod passage;
mod scale;
mod search;
mod segments;
mod short_diff;
mod sources;
mod statement;
mod topic;
mod view;

pub use answer::{About, Answer, JSON_VERSION};
pub use citation::Citation;
pub use contents::{Contents, ContentsDocument, Node};
pub use diff::{Change, Diff, LineChange, Piece, Restatement, SectionChange, StatementChange};
pub use financials::Financials;
pub use find::{Choice, Reader};
pub use listing::Listing;
pub use outline::{Detail, Outline, OutlineDocument, OutlineNode};
pub use passage::Passage;
pub use search::{Hit, Hits, Search};
pub use statement::{CitedStatement, Line, Statement, Trust};
pub use view::{FilingView, Needs};
