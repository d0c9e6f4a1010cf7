//! How many rows each cluster shares with each class.

use super::groups::Groups;
use super::matching::{Edge, heaviest_matching};

/// A cluster and a class that share rows.
#[derive(Debug, Clone, Copy)]
pub(super) struct Overlap {
    pub cluster: usize,
    pub class: usize,
    pub rows: usize,
}

/// The table of clusters against classes, without its empty cells, so that it is never larger than the
/// labels. Rows that are noise in the truth are left out. Rows that the clustering calls noise form a last cluster.
pub(super) struct Contingency {
    /// Ordered by cluster, then by class.
    pub overlaps: Vec<Overlap>,
    /// Some may be 0.
    pub cluster_sizes: Vec<usize>,
    pub class_sizes: Vec<usize>,
    pub class_labels: Vec<i32>,
    pub rows: usize,
}

impl Contingency {
    pub fn new(clusters: &Groups, classes: Groups) -> Self {
        let (noise, width, rows) = (clusters.len(), classes.len(), classes.members());
        let cells = (clusters.of_row.iter().zip(classes.of_row.iter()))
            .filter(|&(_, &class)| class >= 0)
            .map(|(&cluster, &class)| (usize::try_from(cluster).unwrap_or(noise), class as usize));
        // A dense table is quicker, but only used while it is no larger than a few times the labels.
        let overlaps = if (noise + 1).saturating_mul(width) <= 4 * rows {
            tally_in_table(cells, noise + 1, width)
        } else {
            tally_by_sorting(cells.collect())
        };
        let mut cluster_sizes = vec![0; noise + 1];
        for overlap in &overlaps {
            cluster_sizes[overlap.cluster] += overlap.rows;
        }
        Self { overlaps, cluster_sizes, class_sizes: classes.sizes, class_labels: classes.labels, rows }
    }

    /// The overlaps of real clusters, in which a row can count as right.
    pub fn without_noise(&self) -> &[Overlap] {
        let noise = self.cluster_sizes.len() - 1;
        &self.overlaps[..self.overlaps.partition_point(|overlap| overlap.cluster < noise)]
    }

    /// Whether the clusters are the classes, under other names.
    pub fn is_perfect(&self) -> bool {
        self.is_homogeneous() && self.is_complete()
    }

    /// Whether each cluster lies within one class.
    pub fn is_homogeneous(&self) -> bool {
        self.overlaps.len() == self.cluster_sizes.iter().filter(|&&size| size > 0).count()
    }

    /// Whether each class lies within one cluster.
    pub fn is_complete(&self) -> bool {
        self.overlaps.len() == self.class_sizes.len()
    }

    pub fn most_rows_matched(&self) -> impl Iterator<Item = Overlap> {
        self.best_matching(|overlap| overlap.rows as i128)
    }

    /// The overlaps of the greatest total `weight` that use no cluster and no class twice, by cluster.
    pub fn best_matching(&self, weight: impl Fn(&Overlap) -> i128) -> impl Iterator<Item = Overlap> {
        let overlaps = self.without_noise();
        let edge = |it: &Overlap| Edge { left: it.cluster, right: it.class, weight: weight(it) };
        let edges: Vec<Edge> = overlaps.iter().map(edge).collect();
        heaviest_matching(&edges, self.class_sizes.len()).into_iter().map(|edge| overlaps[edge])
    }
}

fn tally_in_table(cells: impl Iterator<Item = (usize, usize)>, height: usize, width: usize) -> Vec<Overlap> {
    let mut table = vec![0; height * width];
    cells.for_each(|(cluster, class)| table[cluster * width + class] += 1);
    let filled = table.into_iter().enumerate().filter(|&(_, rows)| rows > 0);
    filled.map(|(cell, rows)| Overlap { cluster: cell / width, class: cell % width, rows }).collect()
}

fn tally_by_sorting(mut cells: Vec<(usize, usize)>) -> Vec<Overlap> {
    cells.sort_unstable();
    let runs = cells.chunk_by(|a, b| a == b);
    runs.map(|run| Overlap { cluster: run[0].0, class: run[0].1, rows: run.len() }).collect()
}
