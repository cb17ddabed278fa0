//! Reads English. No other module matches words or parses dates, figures, currencies, titles or sentences itself.

pub mod currency;
pub mod figure;
mod lexicon;
pub mod statement_title;

pub use lexicon::{Lexicon, Match, Phrases, words};
pub(crate) use lexicon::{phrases, word_classes};
