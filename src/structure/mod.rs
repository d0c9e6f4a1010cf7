//! How many groups there are in some rows, and whether given groups are real.
//!
//! Real groups have a valley of density between them. One cloud has none, however skewed or correlated it is.
//! `valley` looks for one along a line, `borders` does so between neighbouring groups, and `separation` gives the
//! verdict. `choice` picks k from a `sweep` of k-means. All of them see rows through `coordinates`.

mod borders;
mod choice;
mod cloud;
mod coordinates;
mod gap;
mod separation;
mod sweep;
#[cfg(test)]
mod tests;
mod valley;

pub use choice::{Ground, K, KChoice, KScore, MOST_K_AT_FIRST, Rule};
pub use coordinates::Coordinates;
pub use separation::{Clarity, Separation};
