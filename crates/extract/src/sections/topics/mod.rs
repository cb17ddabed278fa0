//! What a part of a document can be about, and the titles that say so. [`list`] is the data.

pub mod list;
mod titles;
mod topic;

pub use self::list::ALL;
pub use self::titles::Meaning;
pub use self::topic::{Genre, Place, Rank, Topic};
