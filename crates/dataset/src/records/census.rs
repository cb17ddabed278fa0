//! What one segment of the index holds, counted when it is written, so that `status` need not read each entry.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::entry::{Damage, Entry, year_of};
use super::table_set::TableSet;
use edgarmill_extract::row;
use edgarmill_extract::rows::{CompactString, CorrectionKind, Date};

row! {
    table = "index", key = [];
    pub struct Counted {
        pub accession: CompactString,
        pub filed: Option<Date>,
        pub notice: Option<CorrectionKind>,
        pub part: CompactString,
        pub tables: TableSet,
        pub filled: TableSet,
        pub damage: Damage,
        pub extractor: u32,
    }
}

/// What entries have in common whose rows lie in the same files.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Group {
    pub year: i32,
    pub part: CompactString,
    pub tables: TableSet,
    pub filled: TableSet,
    pub extractor: u32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Census {
    pub groups: Vec<(Group, usize)>,
    pub first_filed: Option<Date>,
    pub last_filed: Option<Date>,
    /// The copies of filings that lost something, with the tables that each stands in.
    pub damaged: Vec<(CompactString, TableSet)>,
}

impl Census {
    pub fn of(entries: impl IntoIterator<Item = Counted>) -> Self {
        let (mut census, mut groups) = (Self::default(), FxHashMap::<Group, usize>::default());
        for Counted { accession, filed, notice, part, tables, filled, damage, extractor } in entries {
            *groups.entry(Group { year: year_of(filed), part, tables, filled, extractor }).or_default() += 1;
            if notice.is_none() {
                census.first_filed = census.first_filed.into_iter().chain(filed).min();
                census.last_filed = census.last_filed.max(filed);
                census.damaged.extend((damage != Damage::None).then_some((accession, tables)));
            }
        }
        Self { groups: groups.into_iter().collect(), ..census }
    }
}

impl From<Entry> for Counted {
    fn from(Entry { accession, filed, notice, part, tables, filled, damage, extractor, .. }: Entry) -> Self {
        Self { accession, filed, notice, part, tables, filled, damage, extractor }
    }
}
