//! Finds the zeros that a download leaves where a piece of the file never arrived.

use super::document::Document;
use super::format::starts_as_binary;
use crate::rows::{Problem, Stage};

/// Half a disk sector. Looking at one byte in so many finds any hole of a sector or more, and typed text has only
/// the odd NUL.
const STRIDE: usize = 256;

/// Where the first hole is, outside any document that is a binary file. Zeros at the end only pad the file.
fn first_hole(markup: &[u8], documents: &[Document]) -> Option<usize> {
    let is_binary = |at: usize| {
        let before = &documents[..documents.partition_point(|document| document.span.start as usize <= at)];
        before.last().is_some_and(|last| at < last.span.end as usize && starts_as_binary(last.stored))
    };
    let end = markup.iter().rposition(|&byte| byte != 0)?;
    let mut pieces = markup[..end].chunks_exact(STRIDE).zip((0..).step_by(STRIDE));
    pieces.find(|&(piece, at)| piece.iter().all(|&byte| byte == 0) && !is_binary(at)).map(|(_, at)| at)
}

/// `documents` are those of this file, in their order there.
pub fn problem(name: &str, markup: &[u8], documents: &[Document]) -> Option<Problem> {
    let at = first_hole(markup, documents)?;
    let message = format!("{name} holds only zeros around byte {at}, as an unfinished download does: get it again");
    Some(Problem::error(Stage::Submission, "hole_of_zeros", message))
}
