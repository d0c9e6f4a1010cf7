//! Principal component analysis, and kernel PCA (Schölkopf, Smola and Müller, 1998).
//!
//! Both take only the leading eigenpairs, by Lanczos iteration, which needs the matrix only as a product.

#[cfg(test)]
mod tests;

use ndarray::{Array2, aview1};
use serde::{Deserialize, Serialize};

use super::kernel::KernelMatrix;
use super::lanczos::{Block, WIDTH, leading_eigen, multiply};
use crate::numeric::{Deadline, Kernel, LinearMap, Points, column_means, covariance, first_copies, parallel};
use crate::{Error, Result};

/// An eigenvalue below this share of the size of the whole matrix is rounding error, and counts as 0.
const ROUNDING: f64 = 1e-14;
/// Beyond this size, sums of squares of the components could overflow.
const LARGEST: f64 = 1e280;

/// The leading principal components of some training rows.
///
/// Each component's sign is fixed. One that holds no variance is a column of zeros.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Reduction {
    /// The training rows, projected: a column for each component.
    #[serde(skip)]
    pub rows: Array2<f64>,
    eigenvalues: Vec<f64>,
    trace: f64,
    projection: Projection,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Projection {
    Linear(LinearMap),
    Kernel { kernel: Kernel, training: Array2<f64>, means: Vec<f64>, weights: Array2<f64> },
}

impl Reduction {
    /// Plain PCA.
    ///
    /// # Errors
    /// If there are fewer columns than `components`, the values overflow, or time runs out.
    pub fn pca(points: Points, components: usize, deadline: &Deadline) -> Result<Self> {
        check_components(components, points.columns(), "columns")?;
        let means = column_means(points);
        let (eigenvalues, axes, trace) = if points.len() >= points.columns() {
            let covariance = covariance(points, &means);
            let (trace, product) =
                (covariance.diag().iter().sum(), |block: &Block| multiply(Points::of(&covariance), block));
            let (eigenvalues, axes) = components_of(points.columns(), components, trace, product, deadline)?;
            (eigenvalues, axes, trace)
        } else {
            // The covariance would be larger than the rows, so its two factors are applied in turn.
            let offsets = (&points.view() - &aview1(&means)) / ((points.len().max(2) - 1) as f64).sqrt();
            let (trace, transposed) = (offsets.iter().map(|value| value * value).sum(), offsets.t());
            let transposed = transposed.as_standard_layout();
            let product =
                |block: &Block| multiply(Points::of(&transposed), &multiply(Points::of(&offsets), block));
            let (eigenvalues, axes) = components_of(points.columns(), components, trace, product, deadline)?;
            (eigenvalues, axes, trace)
        };
        let map = LinearMap::new(means, axes);
        Ok(Self { rows: map.apply(points), eigenvalues, trace, projection: Projection::Linear(map) })
    }

    /// Kernel PCA, centred in the space of features. It keeps half of an n × n matrix while it works.
    ///
    /// # Errors
    /// If there are fewer rows than `components`, the kernel overflows, or time runs out.
    pub fn kernel_pca(
        points: Points,
        kernel: Kernel,
        components: usize,
        deadline: &Deadline,
    ) -> Result<Self> {
        let rows = points.len();
        check_components(components, rows, "rows")?;
        if !Kernel::typical_sigma(points).is_finite() {
            return Err(Error::too_large_to_square());
        }
        let matrix = KernelMatrix::new(kernel, points, deadline)?;
        // The matrix K is never centred in memory. With H the centring matrix, H·K·H is applied factor by factor,
        // and its trace is that of K less the sum of K's row means.
        let means: Vec<f64> =
            matrix.multiply(vec![[1.0; WIDTH]; rows]).iter().map(|sums| sums[0] / rows as f64).collect();
        let (diagonal, constant) = (matrix.trace(), means.iter().sum::<f64>());
        let multiply = |vectors: &Block| centered(matrix.multiply(centered(vectors.clone())));
        let (eigenvalues, vectors) =
            components_of(rows, components, diagonal.abs() + constant.abs(), multiply, deadline)?;

        let lengths: Vec<f64> = eigenvalues.iter().map(|value| value.sqrt()).collect();
        // Rounding sets copies of a row slightly apart, and an algorithm might then split them.
        let projected = Points::of(&vectors).select(&first_copies(points)) * aview1(&lengths);
        // Weights that add up to 0 centre a new row's own kernel values.
        let offsets = column_means(Points::of(&vectors));
        let weights = Array2::from_shape_fn(vectors.dim(), |(row, axis)| {
            if lengths[axis] > 0.0 { (vectors[(row, axis)] - offsets[axis]) / lengths[axis] } else { 0.0 }
        });
        let projection = Projection::Kernel { kernel, training: points.view().to_owned(), means, weights };
        Ok(Self { rows: projected, eigenvalues, trace: diagonal - constant, projection })
    }

    /// About how many bytes [`Self::pca`] needs at its peak.
    pub(crate) fn pca_memory(rows: usize, columns: usize, components: usize) -> usize {
        let values = rows.saturating_mul(2).saturating_add(basis_vectors(columns, components));
        let copies = values.saturating_mul(columns * size_of::<f64>());
        let covariance = parallel::memory_of_sums(rows, columns.saturating_mul(columns + 1));
        copies.saturating_add(if rows >= columns { covariance } else { 0 })
    }

    /// About how many bytes [`Self::kernel_pca`] needs at its peak.
    pub(crate) fn kernel_pca_memory(rows: usize, columns: usize, components: usize) -> usize {
        let basis = basis_vectors(rows, components);
        rows.saturating_mul((rows / 2 + 2 * columns).saturating_add(basis)).saturating_mul(size_of::<f64>())
    }

    /// Other rows, projected as the training rows were.
    pub fn project(&self, points: Points) -> Array2<f64> {
        match &self.projection {
            Projection::Linear(map) => map.apply(points),
            Projection::Kernel { kernel, training, means, weights } => {
                kernel.combine(points, Points::of(training), means, Points::of(weights))
            }
        }
    }

    /// Each component's eigenvalue, largest first: of the sample covariance, or of the centred kernel matrix.
    pub fn eigenvalues(&self) -> &[f64] {
        &self.eigenvalues
    }

    /// Each component's share of the variance: its eigenvalue over the trace.
    pub fn contributions(&self) -> Vec<f64> {
        self.eigenvalues
            .iter()
            .map(|&value| if value > 0.0 { value / self.trace.max(value) } else { 0.0 })
            .collect()
    }
}

pub(crate) fn check_components(components: usize, most: usize, of: &str) -> Result<()> {
    if (1..=most).contains(&components) {
        return Ok(());
    }
    Err(Error::new(format!("`components` is {components}, but must be from 1 to the number of {of}, {most}")))
}

/// About how many vectors of `size` the search for some `components` holds.
fn basis_vectors(size: usize, components: usize) -> usize {
    components.saturating_mul(8).saturating_add(400).min(size.saturating_mul(4))
}

/// The leading eigenpairs of a matrix whose eigenvalues are at most about `magnitude`.
/// Those that are only rounding error, and so may be negative, become zeros.
fn components_of(
    size: usize,
    components: usize,
    magnitude: f64,
    multiply: impl Fn(&Block) -> Block,
    deadline: &Deadline,
) -> Result<(Vec<f64>, Array2<f64>)> {
    if !(0.0..LARGEST).contains(&magnitude) {
        return Err(Error::new("the values are too large to find their principal components")
            .help("scale the data, or lower the kernel's `degree`"));
    }
    if magnitude < f64::MIN_POSITIVE {
        return Ok((vec![0.0; components], Array2::zeros((size, components))));
    }
    // Dividing by the magnitude keeps squares from overflowing, and makes `ROUNDING` a relative limit.
    let scaled = |vectors: &Block| {
        let (mut product, factor) = (multiply(vectors), 1.0 / magnitude);
        product.as_flattened_mut().iter_mut().for_each(|value| *value *= factor);
        product
    };
    let (mut values, mut vectors) = leading_eigen(size, components, &scaled, deadline)?;
    for (value, mut vector) in values.iter_mut().zip(vectors.columns_mut()) {
        if *value > ROUNDING {
            *value *= magnitude;
        } else {
            *value = 0.0;
            vector.fill(0.0);
        }
    }
    Ok((values, vectors))
}

/// Each vector less its mean.
fn centered(mut vectors: Block) -> Block {
    let means = column_means(Points::new(vectors.as_flattened(), WIDTH));
    for row in &mut vectors {
        row.iter_mut().zip(&means).for_each(|(value, mean)| *value -= mean);
    }
    vectors
}
