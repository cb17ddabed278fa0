//! Reads English. No other module matches words or parses dates, figures, currencies, titles or sentences itself.

pub mod currency;
pub mod date;
pub mod figure;
pub mod label;
mod lexicon;
pub mod lines;
pub mod phrase;
pub mod sentences;
pub mod statement_title;
pub mod stems;

pub use lexicon::{Lexicon, Match, Phrases, words};
pub(crate) use lexicon::{phrases, word_classes};
