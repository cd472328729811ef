//! Finding the columns of a table that settle its rows' labels.

use rustc_hash::FxHashMap;

/// Rows of whole numbers, end to end, and a label for each. Equal rows have equal labels.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    pub width: usize,
    pub values: &'a [i64],
    pub labels: &'a [u32],
}

/// Drops each of the `spare` columns in turn, unless two rows with different labels would then be equal. Gives those
/// that are left, ascending.
///
/// A row's hash is the sum of its entries' hashes, so trying one column costs one pass over the rows. A collision can
/// only keep a column that was not needed.
pub fn needed_columns(Rows { width, values, labels }: Rows, spare: &[usize]) -> Vec<usize> {
    let entry = |row: usize, column: usize| {
        let product = u128::from(values[row * width + column] as u64 ^ (0x243f_6a88_85a3_08d3 + 2 * column as u64))
            * u128::from(0x9e37_79b9_7f4a_7c15_u64.wrapping_mul(2 * column as u64 + 1));
        (product >> 64) as u64 ^ product as u64
    };
    let whole = |row| (0..width).fold(0_u64, |sum, column| sum.wrapping_add(entry(row, column)));
    let (mut hashes, mut seen) = (Vec::from_iter((0..labels.len()).map(whole)), FxHashMap::default());
    let mut kept = Vec::from_iter(0..width);
    for &column in spare {
        let without = |row: usize, hash: u64| hash.wrapping_sub(entry(row, column));
        let is_constant = (1..labels.len()).all(|row| values[row * width + column] == values[column]);
        seen.clear();
        let mut rows = hashes.iter().zip(labels).enumerate();
        if is_constant || rows.all(|(row, (&hash, label))| *seen.entry(without(row, hash)).or_insert(label) == label) {
            hashes.iter_mut().enumerate().for_each(|(row, hash)| *hash = without(row, *hash));
            kept.retain(|&other| other != column);
        }
    }
    kept
}
