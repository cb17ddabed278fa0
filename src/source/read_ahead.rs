//! Asks the disk for many small files at once. Otherwise each is a wait of its own, which is most of what a loose
//! file costs when the page cache doesn't hold it.

use super::read::Source;

/// Asking costs a little, so it is left out if the first file is in the cache.
pub fn read_ahead(sources: &[Source]) {
    let mut small = sources.iter().flat_map(|source| &source.objects).filter(|object| object.is_small());
    if small.next().is_some_and(|first| first.needs_disk()) {
        small.for_each(|object| object.read_ahead());
    }
}
