//! HTML's tags and character references, for any module that reads markup. It builds nothing from them.

mod entities;
mod tokenizer;

pub use entities::{collapse_space, decode, reference, text_of, unescape, unescape_closed};
pub use tokenizer::{Token, Tokenizer, attributes};
