//! Section trees and Items.

use crate::document::Parsed;
use crate::rows::{Item, Problem, Section};
use crate::submission::Header;

#[derive(Default)]
pub struct Sections {
    pub sections: Vec<Section>,
    pub items: Vec<Item>,
}

/// The tree of every HTML and plain-text document. Without `with_text`, the nodes are the same but hold no text.
pub fn read(_header: &Header, _documents: &[Parsed], _with_text: bool, _problems: &mut Vec<Problem>) -> Sections {
    Sections::default()
}
