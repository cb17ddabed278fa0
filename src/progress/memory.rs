//! How a caller that can outlive a lack of memory learns which filing caused it, and keeps that filing out.

use crate::submission::Stored;

pub trait MemoryGuard: Send + Sync {
    /// Whether the filing is known not to fit. A run then reports it, and leaves its input to be read again.
    fn refuses(&self, filing: &Stored) -> bool;

    /// Calls `work`, which extracts and encodes a few filings. `largest` is the largest of them.
    fn watch(&self, largest: &Stored, work: &mut dyn FnMut());
}
