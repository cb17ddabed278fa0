//! Reads HTML into blocks, in one pass and without building a tree.
//!
//! End tags are implied as in browsers, with two differences that keep text in source order and suit XHTML:
//! stray text inside a table stays where it is, and `<div/>` is closed. Style sheets are not applied.

mod computed_style;
mod css;
mod element;
mod nesting;
mod paragraph_writer;
mod pre;
mod reader;
mod state;
mod symbol_font;
mod table;
mod tag_cache;
mod xbrl_tags;

pub use reader::{read, read_without_grids};
