//! Sorting by comparisons that are fixed in advance, and so are the same in every trial.

use std::iter::successors;

/// The pairs of places, the earlier first, that are put in order one after another to sort `len` values. This is
/// Batcher's merge exchange (Knuth's algorithm 5.2.2M), which has about n log² n / 4 of them.
pub fn sorting_network(len: usize) -> Vec<[usize; 2]> {
    let (top, mut pairs) = (len.next_power_of_two() / 2, Vec::new());
    for p in successors(Some(top), |p| Some(p / 2)).take_while(|&p| p > 0) {
        let (mut q, mut r, mut distance) = (top, 0, p);
        loop {
            pairs.extend((0..len.saturating_sub(distance)).filter(|i| i & p == r).map(|i| [i, i + distance]));
            if q == p {
                break;
            }
            (distance, q, r) = (q - p, q / 2, p);
        }
    }
    pairs
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A network that sorts every list of zeros and ones sorts any list.
    #[test]
    fn every_list_of_zeros_and_ones_is_sorted() {
        for len in 0..=13 {
            let pairs = sorting_network(len);
            for bits in 0..1 << len {
                let mut list = Vec::from_iter((0..len).map(|place| bits >> place & 1));
                pairs.iter().for_each(|&[a, b]| (list[a], list[b]) = (list[a].min(list[b]), list[a].max(list[b])));
                assert!(list.is_sorted(), "{bits:b} of {len}");
            }
        }
    }
}
