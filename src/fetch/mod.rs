//! Keeps a local mirror of EDGAR: daily feed archives under `Feed/`, single submissions under `submissions/`.

mod client;
mod days;
mod download;
mod index;
mod lists;
mod mirror;
mod update;

pub use client::{BASE_URL_VARIABLE, Client, Halt, IDENTITY_VARIABLE, Settings};
pub use days::{may_yet_be_built, today};
pub use lists::Listed;
pub use mirror::{Mirror, cached, submission_path};
pub use update::{FIRST_DAY, Keeper, Selection};
