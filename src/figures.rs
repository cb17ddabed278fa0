//! Writes a number for people to read.

use crate::english::figure::{Decimals, push_figure};

/// As statements print it: `1,234.50`, or `(5)` when negative.
pub fn figure(value: f64, decimals: usize) -> String {
    let mut text = String::new();
    push_figure(&mut text, value, Decimals::Exactly(decimals));
    text
}
