//! The ants of a colony, 32 to a tile: drawing their partitions, and computing the SSE of each.
//!
//! Here a lane is an ant, and not a row as elsewhere. The SSE comes from Huygens' decomposition: the total scatter
//! is that within the clusters plus that between them, and on centred rows the latter needs only each cluster's
//! size and sum. Invariant: each ant has a generator of its own, so threads cannot change its draws.

use fearless_simd::Simd;
use rand::RngExt;

use crate::numeric::simd::{Column, LANES, Lanes, vectorized};
use crate::numeric::{Norm, Points, Rng, column_means, parallel};

/// The columns that are summed in one pass over the rows.
const GROUP: usize = 4;

/// A number of ants, each of which holds a label for every row.
pub struct Ants {
    tiles: Vec<AntTile>,
    k: usize,
    /// A column of ones, which counts a cluster's rows, and then the centred columns, in groups.
    groups: Vec<Vec<[f64; GROUP]>>,
    total_scatter: f64,
}

/// The ants that share a tile.
struct AntTile {
    labels: Vec<Column>,
    /// A xoroshiro128+ generator (Blackman and Vigna) for each ant. Drawing from the run's ChaCha generator
    /// would take longer than the rest of an iteration.
    state: [[u64; LANES]; 2],
}

impl Ants {
    /// So many `ants`, which will put the rows of `points` in `k` clusters.
    pub fn new(points: Points, k: usize, ants: usize, rng: &mut Rng) -> Self {
        let means = column_means(points);
        let tiles = (0..ants.div_ceil(LANES)).map(|_| AntTile {
            labels: vec![Column::ZERO; points.len()],
            state: std::array::from_fn(|_| std::array::from_fn(|_| rng.random())),
        });
        Self {
            tiles: tiles.collect(),
            k,
            groups: (0..=points.columns()).step_by(GROUP).map(|first| group(points, &means, first)).collect(),
            total_scatter: points.rows().map(|row| Norm::Squared.between(row, &means)).sum(),
        }
    }

    /// About how many bytes so many `ants` take.
    pub fn memory(rows: usize, columns: usize, ants: usize) -> usize {
        rows.saturating_mul(ants.saturating_add(LANES + columns + GROUP)).saturating_mul(size_of::<f64>())
    }

    /// The SSE of a single cluster, which no assignment exceeds.
    pub fn total_scatter(&self) -> f64 {
        self.total_scatter
    }

    /// Has each ant draw each row's label in proportion to that row's k `weights`.
    pub fn draw(&mut self, weights: Points) {
        let steps = LANES * weights.len() * (self.k + 8);
        parallel::map_chunks(&mut self.tiles, 1, steps, |_, tiles| {
            vectorized!(simd => tiles[0].draw(simd, weights));
        });
    }

    /// One ant's labels.
    pub fn labels(&self, ant: usize) -> Vec<i32> {
        self.tiles[ant / LANES].labels.iter().map(|labels| labels.0[ant % LANES] as i32).collect()
    }

    /// Gives one ant other labels.
    pub fn set_labels(&mut self, ant: usize, labels: &[i32]) {
        for (column, &label) in self.tiles[ant / LANES].labels.iter_mut().zip(labels) {
            column.0[ant % LANES] = f64::from(label);
        }
    }

    /// The SSE of each of the first `ants`, about its own clusters' means. It is a difference from the total
    /// scatter, so it is accurate only to a rounding error of that total, and is never reported as less.
    pub fn costs(&self, ants: usize) -> Vec<f64> {
        let steps = LANES * self.groups[0].len() * self.k * self.groups.len() * GROUP;
        let between = parallel::map_ranges(ants.div_ceil(LANES), 1, steps, |tile| {
            let labels = &self.tiles[tile.start].labels;
            vectorized!(simd => self.scatter_between(simd, labels).to_column().0)
        });
        let least = f64::EPSILON * self.total_scatter;
        between.as_flattened()[..ants]
            .iter()
            .map(|between| (self.total_scatter - between).max(least))
            .collect()
    }

    /// For each ant of a tile, the sum over its clusters of ‖sum of the centred rows‖² / size.
    #[inline(always)]
    fn scatter_between<S: Simd>(&self, simd: S, labels: &[Column]) -> Lanes<S> {
        let (zero, one) = (Lanes::splat(simd, 0.0), Lanes::splat(simd, 1.0));
        let mut between = zero;
        for cluster in 0..self.k {
            let (mut size, mut squares) = (one, zero);
            for (index, group) in self.groups.iter().enumerate() {
                let mut sums = [zero; GROUP];
                for (labels, values) in labels.iter().zip(group) {
                    let member =
                        Lanes::load(simd, labels).eq(Lanes::splat(simd, cluster as f64)).select(one, zero);
                    for at in 0..GROUP {
                        sums[at] = member.mul_add(Lanes::splat(simd, values[at]), sums[at]);
                    }
                }
                // The column of ones has counted the rows. An empty cluster divides its 0 by 1.
                if index == 0 {
                    (size, sums[0]) = (sums[0].max(one), zero);
                }
                for sum in sums {
                    squares = sum.mul_add(sum, squares);
                }
            }
            between = between + squares / size;
        }
        between
    }
}

/// One of [`Ants::groups`], from column `first`. Zeros fill the last.
fn group(points: Points, means: &[f64], first: usize) -> Vec<[f64; GROUP]> {
    let groups = points.rows().map(|row| {
        std::array::from_fn(|at| match (first + at).checked_sub(1) {
            Some(column) => row.get(column).map_or(0.0, |value| value - means[column]),
            None => 1.0,
        })
    });
    groups.collect()
}

impl AntTile {
    #[inline(always)]
    fn draw<S: Simd>(&mut self, simd: S, weights: Points) {
        let (one, mut state) = (Lanes::splat(simd, 1.0), self.state);
        for (labels, weights) in self.labels.iter_mut().zip(weights.rows()) {
            let total: f64 = weights.iter().sum();
            let drawn =
                (Lanes::load(simd, &between_one_and_two(&mut state)) - one) * Lanes::splat(simd, total);
            // Roulette-wheel selection: the label is the number of cumulative weights that the draw has passed.
            let (mut label, mut passed) = (Lanes::splat(simd, 0.0), 0.0);
            for weight in &weights[..weights.len() - 1] {
                passed += weight;
                label = drawn.lt(Lanes::splat(simd, passed)).select(label, label + one);
            }
            *labels = label.to_column();
        }
        self.state = state;
    }
}

/// A step of each lane's generator, as a uniform draw from [1, 2).
#[inline(always)]
fn between_one_and_two([first, second]: &mut [[u64; LANES]; 2]) -> Column {
    let mut drawn = Column::ZERO;
    for lane in 0..LANES {
        // 52 random bits under the exponent of 1 are uniform in [1, 2).
        drawn.0[lane] = f64::from_bits(first[lane].wrapping_add(second[lane]) >> 12 | 1.0_f64.to_bits());
        let mixed = first[lane] ^ second[lane];
        first[lane] = first[lane].rotate_left(24) ^ mixed ^ (mixed << 16);
        second[lane] = mixed.rotate_left(37);
    }
    drawn
}

#[cfg(test)]
mod tests {
    use ndarray::{Array2, array};
    use proptest::prelude::*;

    use super::*;
    use crate::numeric::testing::{self, any_rows};
    use crate::numeric::{ClusterSums, Scatter, Seed};

    #[test]
    fn labels_are_drawn_independently_and_in_proportion() {
        let weights = array![[1.0, 0.0, 3.0], [5.0, 3.0, 2.0]];
        let mut ants = Ants::new(Points::of(&weights), 3, 20_000, &mut Seed::new(1).rng());
        ants.draw(Points::of(&weights));
        let mut shares = Array2::<f64>::zeros((3, 3));
        for labels in (0..20_000).map(|ant| ants.labels(ant)) {
            shares[(labels[0] as usize, labels[1] as usize)] += 1.0 / 20_000.0;
        }
        for ((first, second), share) in shares.indexed_iter() {
            assert!((share - weights[(0, first)] * weights[(1, second)] / 40.0).abs() < 0.01);
        }
    }

    proptest! {
        #![proptest_config(testing::config())]

        #[test]
        fn costs_are_those_of_a_plain_sum(rows in any_rows(1..60), k in 1..6usize) {
            let points = Points::of(&rows);
            let mut ants = Ants::new(points, k, 40, &mut Seed::new(1).rng());
            ants.draw(Points::of(&Array2::ones((points.len(), k))));
            for (ant, cost) in ants.costs(40).into_iter().enumerate() {
                let labels = ants.labels(ant);
                let means = ClusterSums::new(points, &labels, k).means();
                let sse: f64 = Scatter::about(Points::of(&means), points, &labels).squares.iter().sum();
                prop_assert!((cost - sse).abs() < 1e-10);
            }
        }
    }
}
