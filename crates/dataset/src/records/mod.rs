//! What a dataset keeps about itself under `_edgarmill`.

pub mod catalog;
pub mod edit;
pub mod index;
pub mod layout;
pub mod ledger;
pub mod table_set;
