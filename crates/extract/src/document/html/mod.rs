//! Reads HTML into blocks, in one pass and without building a tree.
//!
//! End tags are implied as in browsers, with two differences that keep text in source order and suit XHTML:
//! stray text inside a table stays where it is, and `<div/>` is closed. Style sheets are not applied.

mod css;
mod element;
mod entities;
mod inline;
mod known;
mod look;
mod pre;
mod reader;
mod table;
mod tokenizer;
mod writer;

pub use entities::{decode, unescape};
pub use reader::{read, read_without_grids};
pub use tokenizer::{Token, Tokenizer, attributes};
