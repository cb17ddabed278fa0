//! Pairs the entries of two lists, old and new.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    Same,
    Added,
    Removed,
    Changed,
}

/// Which old entry each new one continues.
pub struct Pairs {
    pub old_of: Vec<Option<usize>>,
    pub is_taken: Vec<bool>,
}

impl Pairs {
    pub fn new(old: usize, new: usize) -> Self {
        Self { old_of: vec![None; new], is_taken: vec![false; old] }
    }

    pub fn join(&mut self, old: usize, new: usize) {
        if !self.is_taken[old] && self.old_of[new].is_none() {
            (self.is_taken[old], self.old_of[new]) = (true, Some(old));
        }
    }

    pub fn free_old(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.is_taken.len()).filter(|at| !self.is_taken[*at])
    }

    pub fn free_new(&self) -> Vec<usize> {
        (0..self.old_of.len()).filter(|at| self.old_of[*at].is_none()).collect()
    }

    /// Pairs the free entries that have the same key, in order.
    pub fn join_equal<'a, T, K: Eq + std::hash::Hash>(
        &mut self,
        old: &'a [T],
        new: &'a [T],
        key: impl Fn(&'a T) -> Option<K>,
    ) {
        let mut waiting = rustc_hash::FxHashMap::<K, Vec<usize>>::default();
        for (key, at) in self.free_old().rev().filter_map(|at| Some((key(&old[at])?, at))) {
            waiting.entry(key).or_default().push(at);
        }
        for at in self.free_new() {
            if let Some(partner) = key(&new[at]).and_then(|key| waiting.get_mut(&key)?.pop()) {
                self.join(partner, at);
            }
        }
    }

    /// Pairs the free entries that `likeness` accepts, the most alike first.
    pub fn join_alike(&mut self, likeness: impl Fn(usize, usize) -> Option<f32>) {
        /// Each entry is tried against this many, around its own place, which keeps the work linear.
        const WINDOW: usize = 400;
        let (old, new): (Vec<_>, _) = (self.free_old().collect(), self.free_new());
        let mut scored = Vec::new();
        for (rank, &at) in new.iter().enumerate() {
            let start = (rank * old.len() / new.len()).saturating_sub(WINDOW / 2);
            scored.extend(old[start..].iter().take(WINDOW).filter_map(|&old| Some((likeness(old, at)?, old, at))));
        }
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        scored.into_iter().for_each(|(_, old, new)| self.join(old, new));
    }

    /// Every entry once, in the new order. A removed one follows what it used to follow.
    pub fn in_order(&self) -> Vec<(Option<usize>, Option<usize>)> {
        let removed_from = |start| (start..self.is_taken.len()).take_while(|at| !self.is_taken[*at]);
        let mut order: Vec<_> = removed_from(0).map(|old| (Some(old), None)).collect();
        for (new, old) in self.old_of.iter().enumerate() {
            order.push((*old, Some(new)));
            order.extend(old.iter().flat_map(|old| removed_from(old + 1)).map(|old| (Some(old), None)));
        }
        order
    }
}
