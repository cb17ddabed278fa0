//! What the tests share.

use std::path::{Path, PathBuf};
use std::process::Command;

pub use crate::filings::*;

pub fn edgarmill() -> Command {
    Command::new(env!("CARGO_BIN_EXE_edgarmill"))
}

/// The bundled sample of invented filings.
pub fn sample() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/sample")
}
