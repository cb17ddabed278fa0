//! What a dataset keeps about itself under `_edgarmill`.

mod catalog;
mod census;
mod edit;
mod entry;
mod index;
mod layout;
mod ledger;
mod shards;
mod table_set;

pub use catalog::{CATALOG, Catalog};
pub use census::{Census, Group};
pub use edit::{Amendment, Edit};
pub use entry::{Damage, Entry, file_name, year_of};
pub use index::{ByAccession, INDEX_FOLDER, Index, SYNTHETIC_ACCESSIONS, by_year_bucket, year_bucket};
pub use layout::{FORMAT, FORMAT_VERSION, Format, Layout, PLACEHOLDER};
pub use ledger::{ENTRIES, LEDGER, Ledger, PUBLISHING, RECEIPT, Reading, Receipt, RunSettings, State, WORK};
pub use shards::Awaited;
pub use table_set::TableSet;
