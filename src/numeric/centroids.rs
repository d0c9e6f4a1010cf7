//! Clusters that are known by a centre and a size alone, as Ward, centroid and median linkage need.

use fearless_simd::Simd;

use super::lanes::{Column, LANES, Lanes, set_bits};
use super::links::{Clusters, Link, Neighbor, Scan, Search};
use super::simd::vectorized;
use super::tiles::Tile;
use super::tree::Tree;
use super::walk::{DONE, Walk};
use super::{Deadline, Norm, Points, parallel};
use crate::Result;

/// Covers the rounding of a product that stands in for a quotient.
const SLACK: f64 = 1.0 + 4.0 * f64::EPSILON;

/// The centres of clusters that merge. A merged cluster keeps the lower of the two indices.
pub(crate) struct Centers {
    values: Vec<f64>,
    columns: usize,
    sizes: Vec<f64>,
    by_size: bool,
}

impl Centers {
    /// A cluster for each row, of the given size. If not `by_size`, the two parts of a merge count equally.
    ///
    /// The origin moves to the columns' medians, since means taken far from it would lose digits.
    pub fn new(points: Points, sizes: Vec<f64>, by_size: bool) -> Self {
        let median = |column: usize| {
            let every = points.len().div_ceil(255);
            let mut sample: Vec<f64> = points.rows().step_by(every).map(|row| row[column]).collect();
            let middle = sample.len() / 2;
            *sample.select_nth_unstable_by(middle, f64::total_cmp).1
        };
        let origin: Vec<f64> = (0..points.columns()).map(median).collect();
        let mut values = Vec::with_capacity(points.values().len());
        points
            .rows()
            .for_each(|row| values.extend(row.iter().zip(&origin).map(|(value, origin)| value - origin)));
        Self { values, columns: points.columns(), sizes, by_size }
    }

    #[inline(always)]
    fn points(&self) -> Points<'_> {
        Points::new(&self.values, self.columns)
    }

    /// A tree of the `live` clusters' centres. Its rows count along `live`.
    pub(super) fn tree(&self, live: &[usize], norm: Norm) -> Tree {
        Tree::new(Points::of(&self.points().select(live)), norm)
    }

    /// Merges `high` into `low`, and returns the share that `high` has in the result.
    pub(super) fn merge(&mut self, low: usize, high: usize) -> f64 {
        self.sizes[low] += self.sizes[high];
        let share = if self.by_size { self.sizes[high] / self.sizes[low] } else { 0.5 };
        let (before, after) = self.values.split_at_mut(high * self.columns);
        for (kept, gone) in before[low * self.columns..][..self.columns].iter_mut().zip(after) {
            *kept += share * (*gone - *kept);
        }
        share
    }
}

/// Clusters whose distance is that of their centres, squared, over the sum of a divisor for each.
pub(crate) struct Centroids {
    centers: Centers,
    ward: bool,
    /// The live clusters' centres and then their divisors, in tiles with no gaps.
    packed: Vec<Column>,
    /// The cluster at each place of `packed`, and the place of each cluster.
    clusters: Vec<usize>,
    places: Vec<usize>,
}

impl Centroids {
    /// With `ward`, the distance is twice the growth of the sum of squares. Otherwise it is the plain square.
    pub fn new(centers: Centers, ward: bool) -> Self {
        let count = centers.sizes.len();
        let packed = vec![Column([0.0; LANES]); count.div_ceil(LANES) * (centers.columns + 1)];
        let mut all =
            Self { centers, ward, packed, clusters: (0..count).collect(), places: (0..count).collect() };
        (0..count).for_each(|cluster| all.pack(cluster));
        all
    }

    #[inline(always)]
    fn divisor(&self, cluster: usize) -> f64 {
        if self.ward { 0.5 / self.centers.sizes[cluster] } else { 0.5 }
    }

    fn pack(&mut self, cluster: usize) {
        let (place, width, divisor) = (self.places[cluster], self.centers.columns + 1, self.divisor(cluster));
        let values = self.centers.points().row(cluster).iter().chain([&divisor]);
        for (column, &value) in self.packed[place / LANES * width..].iter_mut().zip(values) {
            column.0[place % LANES] = value;
        }
    }
}

impl Clusters for Centroids {
    fn merge(&mut self, Link { low, high, .. }: Link) {
        self.centers.merge(low, high);
        self.pack(low);
        let place = self.places[high];
        self.clusters.swap_remove(place);
        if let Some(&moved) = self.clusters.get(place) {
            self.places[moved] = place;
            self.pack(moved);
        }
    }
}

impl Scan for Centroids {
    fn nearest(&self, cluster: usize) -> Neighbor {
        let (columns, count, place) = (self.centers.columns, self.clusters.len(), self.places[cluster]);
        let (center, divisor) = (self.centers.points().row(cluster), self.divisor(cluster));
        let chunk = (1 << 13) / columns + 1;
        let parts = parallel::map_ranges(count.div_ceil(LANES), chunk, 2 * LANES * columns, |tiles| {
            let mut nearest = Neighbor::NONE;
            vectorized!(simd => for index in tiles {
                let (tile, rest) = self.packed[index * (columns + 1)..].split_at(columns);
                let [squares] = Tile(tile).distances(simd, Norm::Squared, [center]);
                let real = u32::MAX >> LANES.saturating_sub(count - index * LANES);
                let others = real & !(u32::from(index == place / LANES) << (place % LANES));
                let divisors = Lanes::load(simd, &rest[0]) + Lanes::splat(simd, divisor);
                if let Some((lane, distance)) = least_quotient(simd, squares, divisors, others, nearest.distance) {
                    nearest.offer(distance, self.clusters[index * LANES + lane]);
                }
            });
            nearest
        });
        parts.into_iter().fold(Neighbor::NONE, |best, part| if part < best { part } else { best })
    }
}

impl Search for Centroids {
    fn nearest_of_each(&self, live: &[usize], asked: &[bool], deadline: Deadline) -> Result<Vec<Neighbor>> {
        let tree = self.centers.tree(live, Norm::Squared);
        let divisors = Column::pack(tree.rows.iter().map(|&row| self.divisor(live[row])), 0.0);
        let largest = divisors.iter().flat_map(|column| column.0).fold(0.0, f64::max);
        tree.map_rows(deadline, |home| {
            let mut nearest = [Neighbor::NONE; LANES];
            let Some(mut reach) = tree.reach_of(home, asked) else { return nearest };
            vectorized!(simd => {
                let mut walk = Walk::new(simd, &tree, &tree, home);
                while let Some((tile, lanes)) = walk.next(&reach, |_| u32::MAX) {
                    walk.measure(tile, lanes, #[inline(always)] |lane, squares| {
                        let (own, nearest) = (divisors[home].0[lane], &mut nearest[lane]);
                        let others = tree.lanes_of(tile) & !(u32::from(tile == home) << lane);
                        let sums = Lanes::load(simd, &divisors[tile]) + Lanes::splat(simd, own);
                        if let Some((other, distance)) = least_quotient(simd, squares, sums, others, nearest.distance) {
                            nearest.offer(distance, live[tree.row(tile, other)]);
                            reach.0[lane] = nearest.distance * SLACK * (own + largest);
                        }
                    });
                }
            });
            nearest
        })
    }
}

impl Tree {
    /// An unlimited reach for those lanes of a tile whose rows are `asked` about, if any is.
    pub(super) fn reach_of(&self, tile: usize, asked: &[bool]) -> Option<Column> {
        let mut reach = Column([DONE; LANES]);
        let lanes = set_bits(self.lanes_of(tile)).filter(|&lane| asked[self.row(tile, lane)]);
        lanes.for_each(|lane| reach.0[lane] = f64::INFINITY);
        reach.0.contains(&f64::INFINITY).then_some(reach)
    }
}

/// The lane among `lanes` with the least quotient, unless all are clearly above `limit`. Division is
/// slow, so a product rules most tiles out first.
#[inline(always)]
fn least_quotient<S: Simd>(
    simd: S,
    squares: Lanes<S>,
    divisors: Lanes<S>,
    lanes: u32,
    limit: f64,
) -> Option<(usize, f64)> {
    let near = squares.le(divisors * Lanes::splat(simd, limit * SLACK)).to_bits() & lanes;
    if near == 0 { None } else { Some((squares / divisors).least_among(simd, near)) }
}
