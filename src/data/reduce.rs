//! A dataset's `reduce:` step.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::numeric::{Deadline, Kernel, KernelKind, Points, Reduction, check_components};
use crate::{Error, Result};

const DEFAULT_DEGREE: u32 = 3;

/// Replaces the columns by their leading principal components before any algorithm sees them.
///
/// It is fitted on the scaled training rows, and held-out rows are projected. Each component's sign
/// is fixed, and one that holds no variance is a column of zeros.
///
/// Cost: O(n·d²) for `pca`. O(n²·(d + components)) for `kernel-pca`, with 4·n² bytes of memory.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Reduce {
    /// The method.
    #[serde(rename = "use")]
    pub method: Reducer,
    /// How many components to keep.
    #[serde(default = "default_components")]
    #[schemars(range(min = 1))]
    pub components: usize,
    /// The kernel of `kernel-pca`. By default it is Gaussian.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kernel: Option<KernelKind>,
    /// The Gaussian kernel's width. By default, the root mean square distance between two training rows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub sigma: Option<f64>,
    /// The polynomial kernel's power. By default, 3.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1, max = 100))]
    pub degree: Option<u32>,
}

/// A way to find components.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Reducer {
    /// The directions of greatest variance.
    Pca,
    /// The same, in the space of features that a kernel implies.
    KernelPca,
}

fn default_components() -> usize {
    3
}

impl Reduce {
    /// Checks that every key has an effect, and that so many `rows` and `columns` can have the components.
    pub(crate) fn check(&self, rows: usize, columns: usize) -> Result<()> {
        match self.method {
            Reducer::KernelPca => {
                self.kernel.unwrap_or_default().check(self.sigma.is_some(), self.degree.is_some())?;
                check_components(self.components, rows, "rows")
            }
            Reducer::Pca if self.kernel.is_none() && self.sigma.is_none() && self.degree.is_none() => {
                check_components(self.components, columns, "columns")
            }
            Reducer::Pca => {
                Err(Error::new("`pca` takes no `kernel`, `sigma` or `degree`")
                    .help("write `use: kernel-pca`"))
            }
        }
    }

    /// Finds the components of the `train` rows.
    ///
    /// # Errors
    /// If a key has no effect, the data cannot have so many components, its values overflow, or time runs out.
    pub fn fit(&self, train: Points, deadline: &Deadline) -> Result<Reduction> {
        self.check(train.len(), train.columns())?;
        if train.is_empty() {
            return Err(Error::new("there are no rows to reduce"));
        }
        let kernel = match (self.method, self.kernel.unwrap_or_default()) {
            (Reducer::Pca, _) => return Reduction::pca(train, self.components, deadline),
            (_, KernelKind::Gaussian) => {
                Kernel::Gaussian(self.sigma.unwrap_or_else(|| Kernel::typical_sigma(train)))
            }
            (_, KernelKind::Polynomial) => Kernel::Polynomial(self.degree.unwrap_or(DEFAULT_DEGREE)),
        };
        Reduction::kernel_pca(train, kernel, self.components, deadline)
    }

    /// About how many bytes a fit needs at its peak.
    pub(crate) fn memory(&self, rows: usize, columns: usize) -> usize {
        match self.method {
            Reducer::Pca => Reduction::pca_memory(rows, columns, self.components),
            Reducer::KernelPca => Reduction::kernel_pca_memory(rows, columns, self.components),
        }
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;
    use serde_json::{Value, from_value, json};

    use super::*;

    fn fit(reduce: Value) -> Result<Reduction> {
        let rows = array![[0.0, 1.0], [2.0, 1.0]];
        from_value::<Reduce>(reduce).unwrap().fit(Points::of(&rows), &Deadline::default())
    }

    #[test]
    fn the_default_width_is_the_typical_distance() {
        // σ² = 2, so the two rows' kernel is e⁻², and the centred matrix has the eigenvalue 1 − e⁻².
        let reduction = fit(json!({"use": "kernel-pca", "components": 1})).unwrap();
        assert!((reduction.eigenvalues()[0] + libm::expm1(-2.0)).abs() < 1e-14);
    }

    #[test]
    fn keys_without_effect_and_too_many_components_are_refused() {
        for (reduce, words) in [
            (json!({"use": "pca", "sigma": 2}), "use: kernel-pca"),
            (json!({"use": "kernel-pca", "degree": 2}), "kernel: polynomial"),
            (json!({"use": "kernel-pca", "kernel": "polynomial", "sigma": 2}), "kernel: gaussian"),
            (json!({"use": "pca"}), "number of columns, 2"),
            (json!({"use": "kernel-pca"}), "number of rows, 2"),
        ] {
            assert!(fit(reduce).unwrap_err().brief().contains(words), "{words}");
        }
    }
}
