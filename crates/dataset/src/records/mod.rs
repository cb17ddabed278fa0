//! What a dataset keeps about itself under `_edgarmill`.

mod catalog;
mod edit;
mod index;
mod layout;
mod ledger;
mod shards;
mod table_set;

pub use catalog::{CATALOG, Catalog};
pub use edit::{Amendment, Edit};
pub use index::{
    ByAccession, Damage, Entry, INDEX_FOLDER, Index, SYNTHETIC_ACCESSIONS, by_year_bucket, file_name, year_bucket,
    year_of,
};
pub use layout::{FORMAT, FORMAT_VERSION, Format, Layout, PLACEHOLDER};
pub use ledger::{ENTRIES, LEDGER, Ledger, PUBLISHING, RECEIPT, Reading, Receipt, RunSettings, State, WORK};
pub use shards::Awaited;
pub use table_set::TableSet;
