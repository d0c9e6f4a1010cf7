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
use self::lance_williams::LanceWilliams;
use self::members::MemberLists;
use self::merging::{generic_linkage, merge_reciprocal_neighbors, nearest_neighbor_chain};
use super::{Algorithm, Context, Model, linear_memory};
use crate::algorithms::conformance::Check;
use crate::data::check_magnitude;
use crate::numeric::neighbors::{KdTree, Link};
use crate::numeric::{Deadline, Distance, Norm, Points, Space, first_copies};
use crate::{Error, Result};

/// Agglomerative hierarchical clustering, which merges the two nearest clusters until k are left.
///
/// The linkages and their heights are scipy's. The tree is cut by the number of merges, so there are k
/// clusters even where heights tie or fall. Equal rows are never parted, so fewer than k distinct rows
/// give fewer clusters. Where distances tie, the order of the rows decides. Held-out rows go to the
/// cluster of the nearest training row.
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
    fn fit(&self, original: Points, context: &mut Context) -> Result<Model> {
        check_magnitude(original, "the rows")?;
        let space = Space::fit(self.distance, original);
        let tree =
            self.linkage.dendrogram(Points::of(&space.embed(original)), space.norm(), context.deadline)?;
        let k = context.k.min(tree.distinct_rows);
        let mut model = Model::new(tree.cut(k));
        if let Some(height) = tree.height_of_next_merge(k) {
            model.diagnostics.insert("next_merge_height".to_owned(), height);
        }
        model.dendrogram = Some(tree);
        Ok(model.predicting_by_nearest(space, (0..original.len()).collect(), None))
    }

    fn prepare(&mut self) -> Result<()> {
        let needs_centers = matches!(self.linkage, Linkage::Ward | Linkage::Centroid | Linkage::Median);
        if needs_centers && !matches!(self.distance, Distance::Euclidean | Distance::Mahalanobis) {
            let choice =
                format!("`linkage: {:?}` does not work with `distance: {:?}`", self.linkage, self.distance);
            return Err(Error::new(format!("{}, since it rests on means and squares", choice.to_lowercase()))
                .help("use the distance euclidean or mahalanobis, or the linkage single, complete, average or weighted"));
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
    /// The whole tree. Duplicate rows are merged first, at height 0: they would tie at every step, and often
    /// they are most of the data.
    fn dendrogram(self, points: Points, norm: Norm, deadline: Deadline) -> Result<Dendrogram> {
        let (mut links, mut counts) = (Vec::with_capacity(points.len()), vec![0.0; points.len()]);
        for (row, first) in first_copies(points).into_iter().enumerate() {
            counts[first] += 1.0;
            links.extend((first != row).then_some(Link { distance: 0.0, low: first, high: row }));
        }
        let (distinct, sizes): (Vec<usize>, Vec<f64>) =
            counts.into_iter().enumerate().filter(|&(_, count)| count > 0.0).unzip();
        let merges = self.merges(Points::of(&points.subset(&distinct)), sizes, norm, deadline)?;
        links.extend(merges.into_iter().map(|link| Link {
            low: distinct[link.low],
            high: distinct[link.high],
            ..link
        }));
        Ok(Dendrogram { links, distinct_rows: distinct.len() })
    }

    /// The merges, in order, of distinct `points`. `sizes` says how many rows each stands for.
    fn merges(self, points: Points, sizes: Vec<f64>, norm: Norm, deadline: Deadline) -> Result<Vec<Link>> {
        let mut live: Vec<usize> = (0..points.len()).collect();
        let centers = || Centers::new(points, sizes, !matches!(self, Self::Weighted | Self::Median));
        let (formula, uses_matrix) = (self.formula(), points.len() <= most_rows_in_matrix(points.columns()));
        // Ward, centroid and median linkage work on squared distances, and take the root at the end.
        let is_squared = matches!(formula, LanceWilliams::Ward | LanceWilliams::Centroid);
        let members = |centers| {
            MemberLists::new(points, if is_squared { Norm::Squared } else { norm }, centers, formula)
        };
        let mut links = match formula {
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
        if is_squared {
            links.iter_mut().for_each(|link| link.distance = link.distance.sqrt());
        }
        // Reducible linkages were merged out of order. The sort is stable, so at equal heights a merge stays
        // behind those that made its parts. Centroid and median are in order already, and their heights may fall.
        if formula != LanceWilliams::Centroid {
            links.sort_by_key(|link| link.distance.to_bits());
        }
        Ok(links)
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

/// Up to this many distinct rows, every linkage uses a distance matrix. In many columns that is quicker than
/// any search, and the matrix takes at most 16 times the rows' own memory, and 2 GB.
fn most_rows_in_matrix(columns: usize) -> usize {
    if columns >= 100 { columns.saturating_mul(32).min(22_000) } else { 0 }
}
