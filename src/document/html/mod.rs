//! Reads HTML into blocks.

mod entities;
mod tokenizer;

pub use entities::decode;
pub use tokenizer::{Token, Tokenizer, attributes};

use super::Content;

pub fn read(_bytes: &[u8]) -> Content {
    Content::default()
}
