//! Whether a column's cells can identify the rows.

use std::hash::BuildHasher;

use foldhash::HashSet;

use crate::input::Cells;
use crate::numeric::pages;

/// Whether most rows have a cell, and no two the same.
///
/// Each cell sets a bit that its hash picks, which is far quicker than a set of them all. Only the few cells that
/// share a bit can be equal, and those are then compared.
pub(super) fn are_distinct(cells: &Cells) -> bool {
    let filled = || cells.iter().filter(|cell| !cell.is_empty());
    let (hasher, bits) =
        (foldhash::fast::RandomState::default(), 16 * cells.len().max(2).next_power_of_two());
    let mut places = pages::with_capacity(cells.len());
    places.extend(filled().map(|cell| hasher.hash_one(cell) as usize & (bits - 1)));
    let (mut once, mut twice) = (vec![0_u32; bits / 32], vec![0_u32; bits / 32]);
    for place in &places {
        twice[place / 32] |= once[place / 32] & 1 << (place % 32);
        once[place / 32] |= 1 << (place % 32);
    }
    let mut seen = HashSet::with_capacity_and_hasher(cells.len() / 16, hasher.clone());
    let mut sharing = filled().zip(&places).filter(|&(_, place)| twice[place / 32] & 1 << (place % 32) != 0);
    2 * places.len() > cells.len() && sharing.all(|(cell, _)| seen.insert(cell))
}
