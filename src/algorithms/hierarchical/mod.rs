//! Agglomerative clustering: merge the two nearest clusters until one is left, then cut the tree.
//!
//! `Linkage::merges` pairs an order of merging from `merging` with a representation of the clusters: their
//! `centroids`, the lists of their `members`, or a distance matrix updated by `lance_williams`. Single linkage
//! is a minimum spanning tree, from `boruvka`.

mod boruvka;
mod centroids;
mod dendrogram;
mod lance_williams;
mod members;
mod merging;
#[cfg(test)]
mod tests;

use rayon::slice::ParallelSliceMut;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::boruvka::minimum_spanning_tree;
use self::centroids::{Centers, Centroids};
pub(crate) use self::dendrogram::Dendrogram;
use self::lance_williams::{Condensed, DistanceMatrix, LanceWilliams};
use self::members::MemberLists;
use self::merging::{generic_linkage, merge_reciprocal_neighbors, nearest_neighbor_chain};
use super::by_distance::Distances;
use super::{Algorithm, Context, Model, linear_memory};
use crate::algorithms::conformance::Check;
use crate::data::{Input, InputKind, check_magnitude};
use crate::numeric::neighbors::{KdTree, Link};
use crate::numeric::{Deadline, Distance, Norm, Points, first_copies};
use crate::{Error, Result};

/// Agglomerative hierarchical clustering, which merges the two nearest clusters until k are left.
///
/// The linkages and their heights are scipy's. The tree is cut by the number of merges, so there are k
/// clusters even where heights tie or fall. Equal rows are never parted, so fewer than k distinct rows
/// give fewer clusters. Where distances tie, the order of the rows decides. Held-out rows go to the
/// cluster of the nearest training row. It also takes a matrix of distances, which Ward, centroid and
/// median linkage assume to be Euclidean, as scipy's do.
///
/// Cost: O(n²·d), and about O(n·log n) for single and Ward in a few columns. Centroid and median can
/// reach O(n³·d) on contrived data. Memory is O(n·d), except that complete, average and weighted keep a
/// matrix of up to 4·n² bytes. So do the others from 100 columns, while n is at most 32·d and 22,000.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Hierarchical {
    /// The distance between clusters.
    pub linkage: Linkage,
    /// The distance between rows. Ward, centroid and median take only euclidean and mahalanobis.
    pub distance: Distance,
}

/// How far apart two clusters are.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Linkage {
    /// The root of twice what merging them adds to the sum of squares.
    #[default]
    Ward,
    /// As their nearest two rows.
    Single,
    /// As their farthest two rows.
    Complete,
    /// The mean over all pairs of their rows (UPGMA).
    Average,
    /// As average, but the two parts of a merged cluster count equally (WPGMA).
    Weighted,
    /// As their means (UPGMC).
    Centroid,
    /// As centroid, but a merged cluster's centre is midway between those of its parts (WPGMC).
    Median,
}

impl Algorithm for Hierarchical {
    fn fit(&self, points: Points, context: &mut Context) -> Result<Model> {
        self.fit_input(points.into(), context)
    }

    fn takes(&self, kind: &InputKind) -> bool {
        Distances::suit(self.distance, kind)
    }

    fn fit_input(&self, input: Input, context: &mut Context) -> Result<Model> {
        let (values, deadline) = (input.values(), context.deadline);
        check_magnitude(values, "the rows")?;
        let distances = Distances::of(self.distance, input)?;
        let tree = match &distances {
            Distances::Measured(points, space) => {
                self.linkage.dendrogram(Points::of(&space.embed(*points)), space.norm(), deadline)?
            }
            Distances::Given(matrix) => with_copies(*matrix, |distinct, sizes| {
                self.linkage.merges_of_matrix(*matrix, distinct, &sizes, deadline)
            })?,
        };
        let k = context.k.min(tree.distinct_rows);
        let mut model = Model::new(tree.cut(k));
        if let Some(height) = tree.height_of_next_merge(k) {
            model.diagnostics.insert("next_merge_height".to_owned(), height);
        }
        model.dendrogram = Some(tree);
        let rows = (0..values.len()).collect();
        Ok(match distances {
            Distances::Measured(_, space) => model.predicting_by_nearest(space, rows, None),
            Distances::Given(_) => {
                let caution = "this linkage takes the distances to be Euclidean";
                model.notes.extend(self.linkage.is_squared().then(|| caution.to_owned()));
                model.predicting_by_distances(rows, f64::INFINITY)
            }
        })
    }

    fn prepare(&mut self) -> Result<()> {
        if self.linkage.is_squared() && !matches!(self.distance, Distance::Euclidean | Distance::Mahalanobis)
        {
            let choice =
                format!("`linkage: {:?}` does not work with `distance: {:?}`", self.linkage, self.distance);
            return Err(Error::new(format!("{}, since it rests on means and squares", choice.to_lowercase()))
                .help("set `linkage: average` or pass `--set linkage=average`; single, complete and weighted work too"));
        }
        Ok(())
    }

    fn memory(&self, rows: usize, columns: usize, _k: usize) -> usize {
        let kept = match self.linkage.formula() {
            LanceWilliams::Complete | LanceWilliams::Average => rows,
            _ => rows.min(most_rows_in_matrix(columns)),
        };
        let matrix = kept.saturating_mul(kept).saturating_mul(size_of::<f64>() / 2);
        linear_memory(rows, columns).saturating_mul(2).saturating_add(matrix)
    }

    fn is_random(&self) -> bool {
        false
    }

    fn exemption(&self, check: Check) -> Option<&'static str> {
        check.exemption_of(self.distance)
    }
}

impl Linkage {
    /// The whole tree of some `points`.
    fn dendrogram(self, points: Points, norm: Norm, deadline: Deadline) -> Result<Dendrogram> {
        with_copies(points, |distinct, sizes| {
            self.merges(Points::of(&points.subset(distinct)), sizes, norm, deadline)
        })
    }

    /// The merges, in order, of distinct `points`. `sizes` says how many rows each stands for.
    fn merges(self, points: Points, sizes: Vec<f64>, norm: Norm, deadline: Deadline) -> Result<Vec<Link>> {
        let mut live: Vec<usize> = (0..points.len()).collect();
        let centers = || Centers::new(points, sizes, self.weighs_by_size());
        let (formula, uses_matrix) = (self.formula(), points.len() <= most_rows_in_matrix(points.columns()));
        let members = |centers| {
            MemberLists::new(points, if self.is_squared() { Norm::Squared } else { norm }, centers, formula)
        };
        let links = match formula {
            LanceWilliams::Centroid if uses_matrix => {
                generic_linkage(&mut members(centers()).into_matrix(deadline)?, &live, deadline)?
            }
            _ if uses_matrix => {
                nearest_neighbor_chain(&mut members(centers()).into_matrix(deadline)?, &live, deadline)?
            }
            LanceWilliams::Centroid => {
                generic_linkage(&mut Centroids::new(centers(), false), &live, deadline)?
            }
            // Single linkage merges along the minimum spanning tree (Gower and Ross, 1969).
            LanceWilliams::Single => {
                let mut links = minimum_spanning_tree(&KdTree::new(points, norm), deadline)?;
                links.par_sort_unstable_by_key(|link| (link.distance.to_bits(), link.low, link.high));
                links
            }
            LanceWilliams::Ward => {
                let mut clusters = Centroids::new(centers(), true);
                let early = merge_reciprocal_neighbors(&mut clusters, &mut live, deadline)?;
                [early, nearest_neighbor_chain(&mut clusters, &live, deadline)?].concat()
            }
            // The early merges need no matrix, and leave fewer clusters to put in one.
            LanceWilliams::Complete | LanceWilliams::Average => {
                let mut clusters = members(centers());
                let early = merge_reciprocal_neighbors(&mut clusters, &mut live, deadline)?;
                [early, nearest_neighbor_chain(&mut clusters.into_matrix(deadline)?, &live, deadline)?]
                    .concat()
            }
        };
        Ok(self.by_height(links))
    }

    /// The same for the `distinct` rows of a `matrix` of distances.
    fn merges_of_matrix(
        self,
        matrix: Points,
        distinct: &[usize],
        sizes: &[f64],
        deadline: Deadline,
    ) -> Result<Vec<Link>> {
        let cells = Condensed::from_fn(distinct.len(), |a, b| {
            let distance = matrix.row(distinct[a])[distinct[b]];
            if self.is_squared() { distance * distance } else { distance }
        })?;
        let live = Vec::from_iter(0..distinct.len());
        let mut clusters =
            DistanceMatrix::new(cells, self.formula(), self.weighs_by_size(), live.clone(), sizes);
        Ok(self.by_height(match self.formula() {
            LanceWilliams::Centroid => generic_linkage(&mut clusters, &live, deadline)?,
            _ => nearest_neighbor_chain(&mut clusters, &live, deadline)?,
        }))
    }

    /// The `links` as they were found, with their true heights and in the order of the tree.
    fn by_height(self, mut links: Vec<Link>) -> Vec<Link> {
        if self.is_squared() {
            links.iter_mut().for_each(|link| link.distance = link.distance.sqrt());
        }
        // Reducible linkages were merged out of order. The sort is stable, so at equal heights a merge stays
        // behind those that made its parts. Centroid and median are in order already, and their heights may fall.
        if self.formula() != LanceWilliams::Centroid {
            links.sort_by_key(|link| link.distance.to_bits());
        }
        links
    }

    /// Whether it rests on means, and so works on squared distances and takes the root at the end.
    fn is_squared(self) -> bool {
        matches!(self, Self::Ward | Self::Centroid | Self::Median)
    }

    fn weighs_by_size(self) -> bool {
        !matches!(self, Self::Weighted | Self::Median)
    }

    fn formula(self) -> LanceWilliams {
        match self {
            Self::Ward => LanceWilliams::Ward,
            Self::Single => LanceWilliams::Single,
            Self::Complete => LanceWilliams::Complete,
            Self::Average | Self::Weighted => LanceWilliams::Average,
            Self::Centroid | Self::Median => LanceWilliams::Centroid,
        }
    }
}

/// The whole tree, from a function that gives the `merges` of the distinct ones among some `rows`, and is told how
/// many each stands for. Copies are merged first, at height 0: they would tie at every step, and often they are most
/// of the data.
fn with_copies(
    rows: Points,
    merges: impl FnOnce(&[usize], Vec<f64>) -> Result<Vec<Link>>,
) -> Result<Dendrogram> {
    let (mut links, mut counts) = (Vec::with_capacity(rows.len()), vec![0.0; rows.len()]);
    for (row, first) in first_copies(rows).into_iter().enumerate() {
        counts[first] += 1.0;
        links.extend((first != row).then_some(Link { distance: 0.0, low: first, high: row }));
    }
    let (distinct, sizes): (Vec<usize>, Vec<f64>) =
        counts.into_iter().enumerate().filter(|&(_, count)| count > 0.0).unzip();
    let renumbered = |link: Link| Link { low: distinct[link.low], high: distinct[link.high], ..link };
    links.extend(merges(&distinct, sizes)?.into_iter().map(renumbered));
    Ok(Dendrogram { links, distinct_rows: distinct.len() })
}

/// Up to this many distinct rows, every linkage uses a distance matrix. In many columns that is quicker than
/// any search, and the matrix takes at most 16 times the rows' own memory, and 2 GB.
fn most_rows_in_matrix(columns: usize) -> usize {
    if columns >= 100 { columns.saturating_mul(32).min(22_000) } else { 0 }
}
