//! Some of a dataset's tables, by their places in its layout.

use edgarmill_extract::rows::{Datum, Kind, Value};

/// Records store it as a 32-bit integer, with a bit for each place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub struct TableSet(u32);

impl TableSet {
    /// A layout with more tables is refused.
    pub const CAPACITY: usize = u32::BITS as usize;

    pub fn contains(self, place: usize) -> bool {
        place < Self::CAPACITY && self.0 & (1 << place) != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn places(self) -> impl Iterator<Item = usize> {
        (0..Self::CAPACITY).filter(move |place| self.contains(*place))
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl FromIterator<usize> for TableSet {
    fn from_iter<I: IntoIterator<Item = usize>>(places: I) -> Self {
        Self(places.into_iter().fold(0, |bits, place| bits | (1 << place)))
    }
}

impl Value for TableSet {
    const KIND: Kind = u32::KIND;

    fn datum(&self) -> Datum<'_> {
        self.0.datum()
    }

    fn from_datum(datum: Datum) -> Option<Self> {
        u32::from_datum(datum).map(Self)
    }
}
