//! Values that several tables hold.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

pub use arcstr::{ArcStr, Substr};
pub use compact_str::CompactString;
use serde::{Serialize, Serializer};

pub type Date = chrono::NaiveDate;
pub type Timestamp = chrono::DateTime<chrono::Utc>;

/// The columns that every table starts with.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Key {
    pub accession: String,
    pub cik: Option<i64>,
    pub form: Option<String>,
    pub filed: Option<Date>,
}

/// Axes and their members, sorted by axis. Empty when consolidated. Cheap to clone.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Dimensions(Option<Arc<Pairs>>);

#[derive(Debug, PartialEq, Eq)]
struct Pairs {
    pairs: Vec<(ArcStr, ArcStr)>,
    key: String,
}

impl Hash for Pairs {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.key.hash(hasher);
    }
}

impl Dimensions {
    pub fn new(mut pairs: Vec<(ArcStr, ArcStr)>) -> Self {
        pairs.sort();
        // Spark and DuckDB refuse a map that repeats a key.
        pairs.dedup_by(|a, b| a.0 == b.0);
        let mut key = String::with_capacity(pairs.iter().map(|(axis, member)| axis.len() + member.len() + 2).sum());
        for (axis, member) in &pairs {
            key.extend([if key.is_empty() { "" } else { ";" }, axis, "=", member]);
        }
        Self((!pairs.is_empty()).then(|| Arc::new(Pairs { pairs, key })))
    }

    pub fn pairs(&self) -> &[(ArcStr, ArcStr)] {
        self.0.as_ref().map_or(&[], |inner| &inner.pairs)
    }

    /// `axis=member;axis=member`, for joins.
    pub fn key(&self) -> &str {
        self.0.as_ref().map_or("", |inner| &inner.key)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }
}

impl Serialize for Dimensions {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.pairs().iter().map(|(axis, member)| (axis, member)))
    }
}

names! {
    /// How far a table's numbers can be trusted.
    pub enum Confidence {
        Low = "low",
        Medium = "medium",
        High = "high",
    }
}

/// Text that is safe to show in a terminal: control characters other than line ends and tabs are replaced.
pub fn printable(text: &str) -> Cow<'_, str> {
    let unsafe_char = |c: char| c.is_control() && c != '\n' && c != '\t';
    if text.contains(unsafe_char) { text.replace(unsafe_char, "\u{fffd}").into() } else { text.into() }
}
