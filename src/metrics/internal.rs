//! Indices that need no true labels. They leave noise out, unless their name says otherwise.

use super::clustering::Distances;
use super::dunn::Extremes;
use super::silhouette::{ClusterDistances, cluster_distances, looked_up};
use super::{Clustering, Undefined, finite};
use crate::numeric::{LinearMap, Norm, Points, Scatter, Tiles, column_variances};

const ONE_CLUSTER: Undefined = Undefined("there are fewer than two clusters");
const NO_SPREAD: Undefined = Undefined("every row lies on the mean of its cluster");

pub(super) fn sse(clustering: &Clustering) -> Result<f64, Undefined> {
    finite(clustering.scatter()?.squares.iter().sum())
}

pub(super) fn distance_sum(clustering: &Clustering) -> Result<f64, Undefined> {
    let (points, groups) = (clustering.measurements()?, &clustering.groups);
    let (Some(centers), Some(&last)) = (clustering.centers, groups.labels.last()) else {
        return finite(clustering.scatter()?.distances.iter().sum());
    };
    if centers.columns() != points.columns() || last as usize >= centers.len() {
        return Err(Undefined("the centres returned do not fit the labels and columns"));
    }
    let used = centers.select(&groups.labels.iter().map(|&label| label as usize).collect::<Vec<_>>());
    finite(Scatter::about(Points::of(&used), points, &groups.of_row).distances.iter().sum())
}

/// The covariance is that of all rows, noise too, so that every clustering of them is measured alike.
pub(super) fn mahalanobis(clustering: &Clustering) -> Result<f64, Undefined> {
    let means = clustering.means()?;
    // Whitening would take a column whose variance overflows for one with none, and score it 0.
    finite(column_variances(clustering.points, means.row(0)).iter().sum())?;
    let whitening = LinearMap::whitening(clustering.points);
    let (means, points) = (whitening.apply(means), whitening.apply(clustering.points));
    let scatter = Scatter::about(Points::of(&means), Points::of(&points), &clustering.groups.of_row);
    finite(scatter.distances.iter().sum())
}

pub(super) fn dbi(clustering: &Clustering) -> Result<f64, Undefined> {
    require_real_partition(clustering.sizes())?;
    let totals = clustering.scatter()?.distances.iter().zip(clustering.sizes());
    let spreads: Vec<f64> = totals.map(|(total, &size)| total / size as f64).collect();
    davies_bouldin(clustering.means()?, &spreads)
}

/// The Davies–Bouldin index of clusters with these `means`, whose rows lie at a mean distance of `spreads` from them.
///
/// # Errors
/// If there are fewer than two clusters, or two have the same mean. Skipping such a pair, as scikit-learn
/// does, would give the worst of clusterings a good score.
pub fn davies_bouldin(means: Points, spreads: &[f64]) -> Result<f64, Undefined> {
    /// Means that are closer than this share of their clusters' spread differ only by rounding.
    const ROUNDING: f64 = 1e-13;
    if means.len() < 2 {
        return Err(ONE_CLUSTER);
    }
    let tiles = Tiles::new(means);
    let mut total = 0.0;
    for (own, (mean, own_spread)) in means.rows().zip(spreads).enumerate() {
        let mut worst: f64 = 0.0;
        let others = tiles.distances_to(mean, Norm::Euclidean).into_iter().zip(spreads).enumerate();
        for (_, (gap, spread)) in others.filter(|&(other, _)| other != own) {
            let width = finite(own_spread + spread)?;
            if finite(gap)? <= ROUNDING * width {
                return Err(Undefined("two clusters have the same mean"));
            }
            worst = worst.max(width / gap);
        }
        total += worst;
    }
    Ok(total / means.len() as f64)
}

pub(super) fn ch(clustering: &Clustering) -> Result<f64, Undefined> {
    require_real_partition(clustering.sizes())?;
    let within = sse(clustering)?;
    if within == 0.0 {
        return Err(NO_SPREAD);
    }
    let (rows, k) = (clustering.groups.members() as f64, clustering.sizes().len() as f64);
    finite(scatter_between(clustering)? / within * (rows - k) / (k - 1.0))
}

pub(super) fn relative_sse(clustering: &Clustering) -> Result<f64, Undefined> {
    let within = sse(clustering)?;
    match finite(within + scatter_between(clustering)?)? {
        0.0 => Err(Undefined("all rows are the same")),
        total => Ok(within / total),
    }
}

/// The sum, over the rows, of the squared distance from their cluster's mean to the mean of all.
fn scatter_between(clustering: &Clustering) -> Result<f64, Undefined> {
    let (means, sizes, rows) = (clustering.means()?, clustering.sizes(), clustering.groups.members() as f64);
    let between = (0..means.columns()).map(|column| {
        // Offsets from one of the means keep their digits far from the origin.
        let offsets = means.rows().map(|mean| mean[column] - means.row(0)[column]);
        let weighted = offsets.zip(sizes.iter().map(|&size| size as f64));
        let overall = weighted.clone().map(|(offset, size)| size * offset).sum::<f64>() / rows;
        weighted.map(|(offset, size)| size * (offset - overall) * (offset - overall)).sum::<f64>()
    });
    Ok(between.sum())
}

pub(super) fn silhouette(clustering: &Clustering) -> Result<f64, Undefined> {
    *clustering.silhouette.get_or_init(|| mean_silhouette(clustering, clustering.groups.rows()))
}

pub(super) fn silhouette_with_noise(clustering: &Clustering) -> Result<f64, Undefined> {
    let labels = &clustering.groups.of_row;
    let noise: Vec<usize> = (0..labels.len()).filter(|&row| labels[row] < 0).collect();
    if noise.is_empty() {
        return silhouette(clustering);
    }
    let mut clusters = clustering.groups.rows();
    clusters.push(noise);
    mean_silhouette(clustering, clusters)
}

fn mean_silhouette(clustering: &Clustering, clusters: Vec<Vec<usize>>) -> Result<f64, Undefined> {
    require_real_partition(&clusters.iter().map(Vec::len).collect::<Vec<_>>())?;
    let rows = match clustering.distances()? {
        Distances::Measured(points, norm) => cluster_distances(points, norm, clusters, &clustering.deadline),
        Distances::Given(matrix) => Some(looked_up(matrix, &clusters)),
    };
    let rows = rows.ok_or(Undefined::OUT_OF_TIME)?;
    finite(rows.iter().map(silhouette_width).sum::<f64>() / rows.len() as f64)
}

/// s(i) = (b − a) / max(a, b).
fn silhouette_width(row: &ClusterDistances) -> f64 {
    match row.own {
        Some(own) if own > 0.0 || row.next > 0.0 => (row.next - own) / own.max(row.next),
        // A row on its own scores 0, and so does one among copies of itself.
        _ => 0.0,
    }
}

pub(super) fn dunn(clustering: &Clustering) -> Result<f64, Undefined> {
    require_real_partition(clustering.sizes())?;
    let extremes = match clustering.distances()? {
        Distances::Measured(points, norm) => {
            Extremes::of(points, norm, &clustering.groups.rows(), &clustering.deadline)
        }
        Distances::Given(matrix) => Some(Extremes::looked_up(matrix, &clustering.groups.of_row)),
    };
    let Extremes { separation, diameter } = extremes.ok_or(Undefined::OUT_OF_TIME)?;
    if diameter == 0.0 {
        return Err(NO_SPREAD);
    }
    finite(separation / finite(diameter)?)
}

/// Indices that weigh separation against spread need some of each, from clusters of these `sizes`.
fn require_real_partition(sizes: &[usize]) -> Result<(), Undefined> {
    match sizes.len() {
        0 | 1 => Err(ONE_CLUSTER),
        _ if sizes.iter().all(|&size| size == 1) => Err(Undefined("every cluster has only one row")),
        _ => Ok(()),
    }
}
