//! Ward, centroid and median linkage without a matrix: the stored data approach (Anderberg, 1973).
//!
//! These linkages depend only on the clusters' centres and sizes, so memory stays linear. Each distance is
//! ‖a − b‖² / (divisor(a) + divisor(b)). A divisor of 1 / (2·size) gives Ward's (1963), and 1/2 the plain square.
//!
//! Invariant: the first `clusters.len()` lanes of `packed` hold exactly the live clusters.

use fearless_simd::Simd;

use super::merging::{Clusters, NearestOfMany, NearestOfOne};
use crate::Result;
use crate::numeric::neighbors::{KdTree, Link, Neighbor, Walk};
use crate::numeric::simd::{Column, LANES, Lanes, Tile, first_lanes, vectorized};
use crate::numeric::{Deadline, Norm, Points, parallel, robust_origin};

/// `square / divisor <= limit` is tested as `square <= divisor * limit`. This covers the difference in rounding.
const SLACK: f64 = 1.0 + 4.0 * f64::EPSILON;

/// The centres of clusters that merge. A merged cluster keeps the lower of the two indices.
pub(super) struct Centers {
    values: Vec<f64>,
    columns: usize,
    pub(super) sizes: Vec<f64>,
    pub(super) by_size: bool,
}

impl Centers {
    /// A cluster for each row, of the given size. If not `by_size`, the two parts of a merge count equally.
    ///
    /// The origin moves to the columns' medians, since means taken far from it would lose digits.
    pub fn new(points: Points, sizes: Vec<f64>, by_size: bool) -> Self {
        let (columns, origin) = (points.columns(), robust_origin(points, 255));
        let chunk = (8192 / columns + 1) * columns;
        let values = parallel::filled(points.values().len(), chunk, 16, |first, values| {
            let rows = points.values()[first..].chunks_exact(columns);
            for (offsets, row) in values.chunks_exact_mut(columns).zip(rows) {
                for (offset, (value, origin)) in offsets.iter_mut().zip(row.iter().zip(&origin)) {
                    *offset = value - origin;
                }
            }
        });
        Self { values, columns, sizes, by_size }
    }

    #[inline(always)]
    fn points(&self) -> Points<'_> {
        Points::new(&self.values, self.columns)
    }

    /// Builds a k-d tree of the `live` clusters' centres, to be searched by the clusters `asked` about.
    pub(super) fn lookup<'a>(&self, live: &'a [usize], asked: &'a [usize], norm: Norm) -> Lookup<'a> {
        let tree = KdTree::of_rows(self.points(), live, norm);
        let subset = (asked.len() < live.len()).then(|| KdTree::of_rows(self.points(), asked, norm));
        let clusters = Column::pack(tree.rows.iter().map(|&row| live[row] as f64), 0.0);
        Lookup { tree, subset, asked, clusters }
    }

    /// Merges `high` into `low`, and returns the share that `high` has in the result.
    pub(super) fn merge(&mut self, low: usize, high: usize) -> f64 {
        self.sizes[low] += self.sizes[high];
        let share = if self.by_size { self.sizes[high] / self.sizes[low] } else { 0.5 };
        let (before, after) = self.values.split_at_mut(high * self.columns);
        for (kept, gone) in before[low * self.columns..][..self.columns].iter_mut().zip(after) {
            // A step toward the other centre, unlike a weighted sum, is exact where the two agree.
            *kept += share * (*gone - *kept);
        }
        share
    }
}

/// A tree of clusters' centres, and the clusters that search it.
pub(super) struct Lookup<'a> {
    pub tree: KdTree,
    /// A tree of the queries, unless they are all the clusters and `tree` can serve.
    subset: Option<KdTree>,
    asked: &'a [usize],
    /// The cluster in each lane of the tree.
    clusters: Vec<Column>,
}

impl Lookup<'_> {
    #[inline(always)]
    pub fn queries(&self) -> &KdTree {
        self.subset.as_ref().unwrap_or(&self.tree)
    }

    /// The cluster in each lane of a tile of the queries.
    pub fn query_clusters(&self, tile: usize) -> [usize; LANES] {
        let last = self.queries().tiles.rows_in(tile) - 1;
        std::array::from_fn(|lane| self.asked[self.queries().row(tile, lane.min(last))])
    }

    /// The cluster in a lane of the tree.
    #[inline(always)]
    pub fn cluster(&self, tile: usize, lane: usize) -> usize {
        self.clusters[tile].0[lane] as usize
    }

    /// The lanes of a tile of the tree that hold a cluster other than `own`.
    #[inline(always)]
    pub fn others<S: Simd>(&self, simd: S, tile: usize, own: usize) -> u32 {
        self.tree.lanes_of(tile) & self.clusters[tile].differing(simd, own as f64)
    }
}

/// The live clusters under Ward, centroid or median linkage.
pub(super) struct Centroids {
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
        let packed = vec![Column::ZERO; count.div_ceil(LANES) * (centers.columns + 1)];
        let mut all =
            Self { centers, ward, packed, clusters: (0..count).collect(), places: (0..count).collect() };
        (0..count).for_each(|cluster| all.pack(cluster));
        all
    }

    #[inline(always)]
    fn divisor(&self, cluster: usize) -> f64 {
        if self.ward { 0.5 / self.centers.sizes[cluster] } else { 0.5 }
    }

    /// Copies a cluster's centre and divisor into its lane of `packed`.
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
        // The last cluster moves into the gap, so that scans get shorter as clusters merge.
        let place = self.places[high];
        self.clusters.swap_remove(place);
        if let Some(&moved) = self.clusters.get(place) {
            self.places[moved] = place;
            self.pack(moved);
        }
    }
}

impl NearestOfOne for Centroids {
    fn nearest(&self, cluster: usize) -> Neighbor {
        let (columns, count, place) = (self.centers.columns, self.clusters.len(), self.places[cluster]);
        let (center, divisor) = (self.centers.points().row(cluster), self.divisor(cluster));
        let chunk = (1 << 13) / columns + 1;
        let parts = parallel::map_ranges(count.div_ceil(LANES), chunk, 2 * LANES * columns, |tiles| {
            let mut nearest = Neighbor::NONE;
            vectorized!(simd => for index in tiles {
                let (tile, rest) = self.packed[index * (columns + 1)..].split_at(columns);
                let [squares] = Tile(tile).distances(simd, Norm::Squared, [center]);
                let real = first_lanes(count - index * LANES);
                // A cluster is not its own neighbour.
                let others = real & !(u32::from(index == place / LANES) << (place % LANES));
                let divisors = Lanes::load(simd, &rest[0]) + Lanes::splat(simd, divisor);
                let least = least_quotient(simd, squares, divisors, nearest.distance, || others);
                if let Some((lane, distance)) = least {
                    nearest.offer(distance, self.clusters[index * LANES + lane]);
                }
            });
            nearest
        });
        // Neighbours compare by distance and then by index, so the parts can be merged in any order.
        parts.into_iter().fold(Neighbor::NONE, |best, part| if part < best { part } else { best })
    }
}

impl NearestOfMany for Centroids {
    fn nearest_of_each(&self, live: &[usize], asked: &[usize], deadline: Deadline) -> Result<Vec<Neighbor>> {
        let lookup = self.centers.lookup(live, asked, Norm::Squared);
        let divisors = Column::pack(lookup.tree.rows.iter().map(|&row| self.divisor(live[row])), 0.0);
        let largest = divisors.iter().flat_map(|column| column.0).fold(0.0, f64::max);
        lookup.queries().map_rows(deadline, |home| {
            let (mut nearest, mut reach) = ([Neighbor::NONE; LANES], Column([f64::INFINITY; LANES]));
            let query_clusters = lookup.query_clusters(home).map(|cluster| (cluster, self.divisor(cluster)));
            vectorized!(simd => {
                let mut walk = Walk::new(simd, &lookup.tree, lookup.queries(), home);
                while let Some((tile, lanes)) = walk.next(&reach, |_| u32::MAX) {
                    walk.measure(tile, lanes, #[inline(always)] |lane, squares| {
                        let ((own, divisor), nearest) = (query_clusters[lane], &mut nearest[lane]);
                        let sums = Lanes::load(simd, &divisors[tile]) + Lanes::splat(simd, divisor);
                        let least = least_quotient(simd, squares, sums, nearest.distance, #[inline(always)] || {
                            lookup.others(simd, tile, own)
                        });
                        if let Some((other, distance)) = least {
                            nearest.offer(distance, lookup.cluster(tile, other));
                            // The tree knows only squared distances. Beyond this one, not even the
                            // largest divisor could make a cluster nearer.
                            reach.0[lane] = nearest.distance * SLACK * (divisor + largest);
                        }
                    });
                }
            });
            nearest
        })
    }
}

/// The lane among `lanes` with the least `squares / divisors`, and that value, unless all are clearly above
/// `limit`. Division is slow, so a multiplication rules most tiles out first, before `lanes` is even computed.
#[inline(always)]
fn least_quotient<S: Simd>(
    simd: S,
    squares: Lanes<S>,
    divisors: Lanes<S>,
    limit: f64,
    lanes: impl FnOnce() -> u32,
) -> Option<(usize, f64)> {
    let mut near = squares.le(divisors * Lanes::splat(simd, limit * SLACK)).to_bits();
    if near != 0 {
        near &= lanes();
    }
    if near == 0 { None } else { Some((squares / divisors).least_among(simd, near)) }
}
