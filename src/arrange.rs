//! Stable sorts for where speed hardly matters. The standard ones are compiled afresh for each closure, at ten kilobytes
//! a time, which adds up in the build and in the page. These sort a list of places, and so share one copy.

use std::{cmp::Ordering, mem::replace};

pub trait Arrange<T> {
    fn arrange_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    fn arrange_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        self.arrange_by(|one, other| key(one).cmp(&key(other)));
    }
}

impl<T> Arrange<T> for [T] {
    fn arrange_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        for [one, other] in swaps(self.len(), &mut |one, other| compare(&self[one], &self[other])) {
            self.swap(one, other);
        }
    }
}

/// What puts so many items in order, given how to `compare` those at two places.
#[inline(never)]
fn swaps(len: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<[usize; 2]> {
    let (mut sources, mut swaps) = (Vec::from_iter(0..len), Vec::new());
    sources.sort_by(|&one, &other| compare(one, other));
    for first in 0..len {
        let mut place = first;
        while let source = replace(&mut sources[place], place)
            && source != first
        {
            swaps.push([place, source]);
            place = source;
        }
    }
    swaps
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_short_list_comes_out_as_from_the_standard_stable_sort() {
        for digits in 0..4_u32.pow(6) {
            let mut list = Vec::from_iter((0..6).map(|place| (digits >> (2 * place) & 3, place)));
            let mut expected = list.clone();
            expected.sort_by_key(|item| item.0);
            list.arrange_by_key(|item| item.0);
            assert_eq!(list, expected);
        }
    }
}
