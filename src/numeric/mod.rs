//! What several algorithms share: rows, distances, neighbour searches, linear algebra, ordered sums and seeds.
//!
//! Everything here gives the same bits at any thread count and SIMD level: a row has a lane to itself, sums run
//! over fixed-size chunks in index order, and the lowest index wins a tie. The exception is the sketch, whose bounds
//! only filter.

mod deadline;
pub(crate) mod distances;
mod duplicates;
pub(crate) mod linalg;
mod means;
pub(crate) mod neighbors;
pub(crate) mod pages;
pub(crate) mod parallel;
mod points;
mod quantile;
mod random;
mod rounding;
mod scatter;
pub(crate) mod simd;
mod swarm;
#[cfg(test)]
pub(crate) mod testing;

pub use deadline::Deadline;
pub use distances::Distance;
pub(crate) use distances::{Norm, Potential, Space};
pub(crate) use duplicates::first_copies;
pub(crate) use linalg::{Block, LinearMap, check_components, covariance, leading_eigen, symmetric_eigen};
pub use linalg::{Kernel, KernelKind, Reduction};
pub(crate) use means::{Changes, ClusterSums, Move, column_means, column_variances, robust_origin};
pub use points::Points;
pub(crate) use points::{Extent, matrix};
pub(crate) use quantile::{lower_quantile, quantile};
pub use random::{Rng, Seed, normal, permutation, sample};
pub(crate) use rounding::{ROUNDING, real_range};
pub(crate) use scatter::{Scatter, sum_of_eight};
pub(crate) use simd::{Tiles, simd_level};
pub use swarm::{Swarm, UpdateRule};

/// The label of a row that is in no cluster.
pub const NOISE: i32 = -1;

/// The position of the least value. The first wins a tie.
pub fn argmin(values: impl IntoIterator<Item = f64>) -> Option<usize> {
    let least = values.into_iter().enumerate().reduce(|best, next| if next.1 < best.1 { next } else { best });
    least.map(|(position, _)| position)
}

/// The position of the greatest value. The first wins a tie.
pub fn argmax(values: impl IntoIterator<Item = f64>) -> Option<usize> {
    argmin(values.into_iter().map(|value| -value))
}

/// The positions of `values`, from that of the least. The first wins a tie.
pub fn ascending(values: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
    order
}
