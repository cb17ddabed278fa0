//! The block model. HTML and plain text are each read once into a [`Content`]: a flat list of paragraphs,
//! table grids and page breaks, with style, inline tags and source spans.
//!
//! A field named `span` or `offset` points into the document's repaired bytes. A field named `text` points into
//! [`Content::text`].

mod content;
pub mod grid;
mod grid_builder;
pub mod html;
pub mod pages;
mod parsed;
mod style;
mod tag_density;
pub mod text;

pub use content::{Anchor, Block, Content, InlineKind, InlineTag, Link, Paragraph};
pub use grid::Grid;
pub use parsed::Parsed;
pub use style::{Align, COLUMN_WIDTH, Run, Style};
pub use tag_density::tag_density;
