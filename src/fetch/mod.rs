//! Keeps a local mirror of EDGAR: daily feed archives under `Feed/`, single submissions under `submissions/`.

mod client;
mod days;
mod download;
mod lists;
mod mirror;
mod update;

pub use client::{BASE_URL_VARIABLE, Client, IDENTITY_VARIABLE, Settings};
pub use lists::Listed;
pub use mirror::{Mirror, cached};
pub use update::{Keeper, Selection};
