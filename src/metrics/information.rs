//! Indices of the information that clusters and classes share.

use super::contingency::Contingency;
use super::{Clustering, Undefined};

/// The entropies of the clusters and of the classes, and their mutual information, in nats.
#[derive(Clone, Copy)]
pub(super) struct Entropies {
    clusters: f64,
    classes: f64,
    mutual: f64,
}

impl Entropies {
    pub fn new(table: &Contingency) -> Self {
        let n = table.rows as f64;
        let cells = table.overlaps.iter().map(|overlap| {
            let margins =
                table.cluster_sizes[overlap.cluster] as f64 * table.class_sizes[overlap.class] as f64;
            information(overlap.rows as f64, margins, n)
        });
        Self {
            clusters: entropy(&table.cluster_sizes, n),
            classes: entropy(&table.class_sizes, n),
            mutual: cells.sum::<f64>().max(0.0),
        }
    }
}

/// The entropy of groups of these `sizes`, as their mutual information with themselves.
fn entropy(sizes: &[usize], n: f64) -> f64 {
    sizes.iter().map(|&size| size as f64).map(|size| information(size, size * size, n)).sum()
}

/// How the two entropies are made into the one that normalises the mutual information.
#[derive(Clone, Copy)]
pub(super) enum Average {
    Arithmetic,
    Geometric,
    Max,
}

pub(super) fn nmi(clustering: &Clustering, average: Average) -> Result<f64, Undefined> {
    information_beyond(clustering, average, |_| Ok(0.0))
}

pub(super) fn ami(clustering: &Clustering, average: Average) -> Result<f64, Undefined> {
    information_beyond(clustering, average, |clustering| clustering.expected_information())
}

pub(super) fn homogeneity(clustering: &Clustering) -> Result<f64, Undefined> {
    let Entropies { classes, mutual, .. } = clustering.entropies()?;
    Ok(if clustering.contingency()?.is_homogeneous() { 1.0 } else { mutual / classes })
}

pub(super) fn completeness(clustering: &Clustering) -> Result<f64, Undefined> {
    let Entropies { clusters, mutual, .. } = clustering.entropies()?;
    Ok(if clustering.contingency()?.is_complete() { 1.0 } else { mutual / clusters })
}

/// The harmonic mean of homogeneity and completeness works out as this NMI.
pub(super) fn v_measure(clustering: &Clustering) -> Result<f64, Undefined> {
    nmi(clustering, Average::Arithmetic)
}

/// The mutual information, on a scale from `baseline` at 0 to the `average` entropy at 1.
fn information_beyond(
    clustering: &Clustering,
    average: Average,
    baseline: fn(&Clustering) -> Result<f64, Undefined>,
) -> Result<f64, Undefined> {
    if clustering.contingency()?.is_perfect() {
        return Ok(1.0);
    }
    let Entropies { clusters, classes, mutual } = clustering.entropies()?;
    let entropy = match average {
        Average::Arithmetic => (clusters + classes) / 2.0,
        Average::Geometric => (clusters * classes).sqrt(),
        Average::Max => clusters.max(classes),
    };
    let baseline = baseline(clustering)?;
    // One cluster or one class shares no information, and leaves a geometric mean of 0 to divide by.
    Ok(if entropy == 0.0 { 0.0 } else { (mutual - baseline) / (entropy - baseline) })
}

/// What a cell with `shared` of the `n` rows adds, when the sizes of its cluster and class multiply to `margins`.
fn information(shared: f64, margins: f64, n: f64) -> f64 {
    if shared == 0.0 { 0.0 } else { shared / n * libm::log(n * shared / margins) }
}

/// The expected mutual information of random labellings with these sizes (Vinh, Epps and Bailey, 2010).
pub(super) fn expected_information(table: &Contingency) -> f64 {
    // However many groups there are, they have at most √(2n) different sizes.
    let class_sizes = distinct(&table.class_sizes);
    let mut total = 0.0;
    for (cluster_size, clusters) in distinct(&table.cluster_sizes) {
        for &(class_size, classes) in &class_sizes {
            total += clusters * classes * expected_in_cell(cluster_size, class_size, table.rows as f64);
        }
    }
    total
}

/// Each size that occurs, and how often.
fn distinct(sizes: &[usize]) -> Vec<(f64, f64)> {
    let mut sizes = sizes.to_vec();
    sizes.sort_unstable();
    sizes.chunk_by(|a, b| a == b).map(|same| (same[0] as f64, same.len() as f64)).collect()
}

/// The mean information of the overlap of `a` and `b` rows drawn from `n`, which is hypergeometric.
///
/// Each probability follows from its neighbour's by a ratio, outward from the mode until they are negligible.
/// That takes about √n steps, and none of the huge factorials that would cost digits.
fn expected_in_cell(a: f64, b: f64, n: f64) -> f64 {
    const NEGLIGIBLE: f64 = 1e-20;
    let likeliest = ((a + 1.0) * (b + 1.0) / (n + 2.0)).floor();
    // Probabilities are relative to that of the mode, and are normalised at the end.
    let (mut chances, mut total) = (1.0, information(likeliest, a * b, n));
    for step in [1.0, -1.0] {
        let (mut shared, mut chance) = (likeliest, 1.0);
        loop {
            let low = shared.min(shared + step);
            // P(low + 1) / P(low) is up / down.
            let (up, down) = ((a - low) * (b - low), (low + 1.0) * (n - a - b + low + 1.0));
            chance *= if step > 0.0 { up / down } else { down / up };
            // Past the possible overlaps, a factor above is exactly 0.
            if chance < NEGLIGIBLE {
                break;
            }
            shared += step;
            chances += chance;
            total += chance * information(shared, a * b, n);
        }
    }
    total / chances
}
