//! Collapses duplicates: facts that share concept, context and unit.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::rows::{ArcStr, Fact};

/// Keeps the distinct facts and numbers them. Returns, for each fact as it was, the id of the one that stands for it.
pub fn collapse(facts: &mut Vec<Fact>, contexts: &[u32]) -> Vec<u32> {
    let mut kept: Vec<usize> = (0..facts.len()).collect();
    for pairs in repeats(facts, contexts).chunk_by(|a, b| a.0 == b.0) {
        let mut group: Vec<usize> = [pairs[0].0].into_iter().chain(pairs.iter().map(|pair| pair.1)).collect();
        keep_best(&mut group, facts, &mut kept);
    }
    let mut ids = vec![0; facts.len()];
    for (at, id) in (0..facts.len()).filter(|&at| kept[at] == at).zip(0..) {
        (ids[at], facts[at].fact_id) = (id, id);
    }
    for at in (0..facts.len()).filter(|&at| kept[at] != at) {
        let footnotes = std::mem::take(&mut facts[at].footnotes);
        facts[kept[at]].footnotes.extend(footnotes);
    }
    let mut stays = kept.iter().enumerate().map(|(at, &kept)| at == kept);
    facts.retain(|_| stays.next() == Some(true));
    for fact in facts.iter_mut().filter(|fact| fact.footnotes.len() > 1) {
        let mut seen = FxHashSet::default();
        fact.footnotes.retain(|footnote| seen.insert(footnote.clone()));
    }
    kept.iter().map(|&at| ids[at]).collect()
}

/// The first of a group and a later member, for every later member, in order.
fn repeats(facts: &[Fact], contexts: &[u32]) -> Vec<(usize, usize)> {
    let address = |name: &ArcStr| name.as_ptr().addr();
    let mut firsts = FxHashMap::with_capacity_and_hasher(facts.len(), Default::default());
    let mut pairs = Vec::new();
    for (at, (fact, context)) in facts.iter().zip(contexts).enumerate() {
        let first = *firsts.entry((address(&fact.concept), *context, fact.unit.as_ref().map(address))).or_insert(at);
        if first != at {
            pairs.push((first, at));
        }
    }
    pairs.sort_unstable();
    pairs
}

/// Points each member at the best one; or, where they disagree, at the best one that has its own value.
fn keep_best(group: &mut [usize], facts: &mut [Fact], kept: &mut [usize]) {
    group.sort_by_key(|&at| (facts[at].text.is_none(), Reverse(facts[at].decimals.unwrap_or(i32::MAX))));
    group.iter().for_each(|&at| kept[at] = group[0]);
    let filled = group.partition_point(|&at| facts[at].text.is_some());
    let filled = &mut group[..filled];
    if !consistent(filled, facts) {
        filled.iter().for_each(|&at| facts[at].is_inconsistent = true);
        filled.sort_by_key(|&at| &facts[at].text);
        for same in filled.chunk_by(|&a, &b| facts[a].text == facts[b].text) {
            same.iter().for_each(|&at| kept[at] = same[0]);
        }
    }
}

/// Each number stands for an interval. All must overlap, and equal accuracies need equal values.
/// `group` is ordered by accuracy.
fn consistent(group: &[usize], facts: &[Fact]) -> bool {
    let pairs = || group.windows(2).map(|pair| (&facts[pair[0]], &facts[pair[1]]));
    if pairs().all(|(a, b)| a.text == b.text) {
        return true;
    }
    let (mut low, mut high) = (f64::MIN, f64::MAX);
    for fact in group.iter().map(|&at| &facts[at]) {
        let Some(value) = fact.value else { return false };
        let half = fact.decimals.map_or(0.0, |decimals| 0.5 / 10f64.powi(decimals));
        // Intervals are closed, and binary rounding must not part two that only touch.
        let reach = half + (value.abs() + half) * 4.0 * f64::EPSILON;
        (low, high) = (low.max(value - reach), high.min(value + reach));
    }
    low <= high && pairs().all(|(a, b)| a.decimals != b.decimals || a.text == b.text)
}
