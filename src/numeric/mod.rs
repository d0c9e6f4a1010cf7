//! Point layout, distance kernels, SIMD dispatch, ordered reductions and seeds.
//!
//! Everything here gives the same bits at any thread count and SIMD level: a point has a lane to
//! itself, sums run over fixed-size chunks in index order, and the lowest index wins a tie.

mod ants;
mod assignment;
mod centroids;
mod cluster_distances;
mod components;
mod coverage;
mod deadline;
mod distance;
mod exp;
mod extremes;
mod gaussians;
mod kernel;
mod lanczos;
mod lanes;
mod layout;
mod linear;
mod links;
mod means;
mod members;
mod moments;
mod nearest;
mod neighbors;
mod norm;
pub(crate) mod pages;
pub(crate) mod parallel;
mod pca;
mod points;
mod products;
mod quantile;
mod random;
mod scatter;
mod sets;
mod simd;
mod sketch;
mod sse;
mod swaps;
mod swarm;
#[cfg(test)]
pub(crate) mod testing;
mod tiles;
mod tree;
mod triangle;
mod walk;

pub(crate) use ants::Ants;
pub(crate) use assignment::{Assignment, Layouts};
pub(crate) use centroids::{Centers, Centroids};
pub(crate) use cluster_distances::{ClusterDistances, cluster_distances};
pub(crate) use coverage::Coverage;
pub use deadline::Deadline;
pub use distance::Distance;
pub(crate) use distance::Space;
pub(crate) use extremes::Extremes;
pub(crate) use gaussians::{Gaussian, Mixture, Spread};
pub use kernel::{Kernel, KernelKind};
pub(crate) use lanczos::{Block, leading_eigen};
pub(crate) use linear::{LinearMap, covariance, symmetric_eigen};
pub(crate) use links::{Link, Neighbor, Scan, Search};
pub(crate) use means::{ClusterSums, Move, column_means, column_variances};
pub(crate) use members::Members;
pub(crate) use moments::{Moments, Shape};
pub(crate) use norm::Norm;
pub use pca::Reduction;
pub(crate) use pca::check_components;
pub use points::Points;
pub(crate) use points::{Extent, matrix};
pub(crate) use quantile::{lower_quantile, quantile};
pub use random::{Rng, Seed, normal, permutation, sample};
pub(crate) use scatter::Scatter;
pub(crate) use sets::{DisjointSets, first_copies};
pub(crate) use simd::simd_level;
pub(crate) use sse::Sse;
pub(crate) use swaps::{Medoids, Trade};
pub use swarm::{Swarm, UpdateRule};
pub(crate) use tiles::Tiles;
pub(crate) use tree::Tree;
pub(crate) use triangle::Rule;

/// The label of a row that is in no cluster.
pub const NOISE: i32 = -1;

/// The position of the least value. The first wins a tie.
pub fn argmin(values: impl IntoIterator<Item = f64>) -> Option<usize> {
    let earlier_unless_beaten =
        |best: (usize, f64), next: (usize, f64)| if next.1 < best.1 { next } else { best };
    values.into_iter().enumerate().reduce(earlier_unless_beaten).map(|(position, _)| position)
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
