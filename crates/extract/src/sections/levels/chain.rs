//! The best sequence among candidates that must keep an order.

use std::collections::BTreeMap;

/// A candidate for one turn of a sequence.
#[derive(Clone, Copy)]
pub struct Link {
    pub turn: usize,
    pub place: usize,
    /// Above zero.
    pub score: f32,
}

/// The links of the highest total score whose turns and places both rise, as indexes. `links` are in order of turn.
/// Of two that are as good, the earlier place wins.
pub fn best(links: &[Link]) -> Vec<usize> {
    // The best total that ends at each place, and its link. A later place is kept only while its total is higher.
    let mut ends: BTreeMap<usize, (f32, usize)> = BTreeMap::new();
    let mut before: Vec<Option<(f32, usize)>> = Vec::with_capacity(links.len());
    for turn in links.chunk_by(|a, b| a.turn == b.turn) {
        let first = before.len();
        before.extend(turn.iter().map(|link| ends.range(..link.place).next_back().map(|(_, end)| *end)));
        for (link, index) in turn.iter().zip(first..) {
            let total = before[index].map_or(0.0, |(total, _)| total) + link.score;
            if ends.range(..=link.place).next_back().is_some_and(|(_, (known, _))| *known >= total) {
                continue;
            }
            while let Some((&place, _)) = ends.range(link.place..).next().filter(|(_, (known, _))| *known <= total) {
                ends.remove(&place);
            }
            ends.insert(link.place, (total, index));
        }
    }
    let last = ends.values().next_back().map(|(_, index)| *index);
    let mut chain: Vec<usize> = std::iter::successors(last, |index| before[*index].map(|(_, index)| index)).collect();
    chain.reverse();
    chain
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_good_link_out_of_order_loses_to_two_in_order() {
        let links = [(0, 1, 1.0), (0, 9, 1.5), (1, 2, 1.0), (1, 4, 1.0), (2, 3, 1.0), (3, 0, 2.0)];
        assert_eq!(best(&links.map(|(turn, place, score)| Link { turn, place, score })), [0, 2, 4]);
    }
}
