//! KPAG: kernel PCA, a particle swarm that chooses its kernel, and an ant colony on its components.

mod search;
#[cfg(test)]
mod tests;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Algorithm, AntColony, Components, Context, Model, Predictor};
use crate::Result;
use crate::algorithms::conformance::Check;
use crate::exhibit::format_share;
use crate::numeric::{ClusterSums, Kernel, KernelKind, Points, Reduction};

/// The components whose contributions are looked at.
const EXAMINED: usize = 10;
/// The share of the variance that the first so many components should hold.
const LIMITS: [(usize, f64); 2] = [(3, 0.85), (EXAMINED, 0.95)];

/// Kernel PCA with a kernel chosen by PSO, then an ant colony: Zhao and Cao's KPAG.
///
/// PSO chooses the kernel's parameter to minimise the scatter within groups over that between them, on
/// the components that are kept. The first three components must hold 85% of the variance, and the first
/// ten 95%. `ant-colony`, with the parameters that it has alone, then clusters the components.
///
/// That much is their paper's. It does not say where the groups come from, so we take the best of five
/// k-means starts. The ranges are ours too: σ from 0.1 to 100 times the typical distance between rows, and
/// q from 1 to 20. If no value meets the limits, the nearest is taken, and a note says so. The paper
/// settles on a polynomial, but a high power spends the components on a few outlying rows, so our default
/// is the Gaussian. Held-out rows are projected, and go to the nearest centre there.
///
/// Cost: O(n²·d) for each value tried, and 4·n² bytes of memory, besides the colony's.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Kpag {
    /// The family of kernels.
    pub kernel: KernelKind,
    /// Fixes the Gaussian kernel's σ, with no search. The paper's control is 287.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub sigma: Option<f64>,
    /// Fixes the polynomial kernel's q, with no search. The paper's control is 10, and its choice 8.
    #[schemars(range(min = 1, max = 100))]
    pub degree: Option<u32>,
    /// How many components are clustered.
    #[schemars(range(min = 1, max = 10))]
    pub components: usize,
    /// The number of particles.
    #[schemars(range(min = 2, max = 100_000))]
    pub population: usize,
    /// How many values of the parameter the swarm tries.
    #[schemars(range(min = 1))]
    pub evaluations: usize,
    /// The colony that clusters the components.
    #[serde(flatten)]
    pub colony: AntColony,
}

impl Default for Kpag {
    fn default() -> Self {
        Self {
            kernel: KernelKind::Gaussian,
            sigma: None,
            degree: None,
            components: 3,
            population: 10,
            evaluations: 100,
            colony: AntColony::default(),
        }
    }
}

/// The kernel PCA of the rows, for one choice of kernel.
struct Embedding {
    reduction: Reduction,
    /// The components that are clustered.
    kept: Vec<usize>,
}

impl Embedding {
    fn new(points: Points, kernel: Kernel, components: usize, context: &Context) -> Result<Self> {
        let reduction = Reduction::kernel_pca(points, kernel, EXAMINED.min(points.len()), &context.deadline)?;
        Ok(Self { kept: (0..components.min(reduction.rows.ncols())).collect(), reduction })
    }

    fn rows(&self) -> ndarray::Array2<f64> {
        Points::of(&self.reduction.rows).select_columns(&self.kept)
    }

    /// The share of the variance in the first so many `components`.
    fn share(&self, components: usize) -> f64 {
        self.reduction.contributions().iter().take(components).sum()
    }

    /// How far the shares fall short of their limits, in all.
    fn shortfall(&self) -> f64 {
        LIMITS.iter().map(|&(components, limit)| (limit - self.share(components)).max(0.0)).sum()
    }
}

impl Kpag {
    fn fixed_kernel(&self) -> Option<Kernel> {
        match self.kernel {
            KernelKind::Gaussian => self.sigma.map(Kernel::Gaussian),
            KernelKind::Polynomial => self.degree.map(Kernel::Polynomial),
        }
    }

    fn describe(&self, model: &mut Model, kernel: Kernel, embedding: &Embedding) {
        let (name, value) = match kernel {
            Kernel::Gaussian(sigma) => ("sigma", sigma),
            Kernel::Polynomial(degree) => ("degree", f64::from(degree)),
        };
        model.diagnostics.insert(name.to_owned(), value);
        for components in [2, 3, EXAMINED] {
            model.diagnostics.insert(format!("share_{components}"), embedding.share(components));
        }
        if embedding.shortfall() > 0.0 {
            let [(three, first_limit), (ten, second_limit)] = LIMITS
                .map(|(components, limit)| (format_share(embedding.share(components)), format_share(limit)));
            let verdict = if self.fixed_kernel().is_some() {
                format!("this {name} misses")
            } else {
                format!("no {name} that was tried meets")
            };
            model.notes.push(format!(
                "{verdict} the limits of {first_limit} in three components and {second_limit} in ten: they hold {three} and {ten}"
            ));
        }
    }
}

impl Algorithm for Kpag {
    fn fit(&self, points: Points, context: &mut Context) -> Result<Model> {
        let kernel = match self.fixed_kernel() {
            Some(kernel) => kernel,
            None => context.within(context.k, |context| search::best_kernel(self, points, context))?,
        };
        let embedding = Embedding::new(points, kernel, self.components, context)?;
        let mut model = self.colony.fit(Points::of(&embedding.rows()), context)?;
        self.describe(&mut model, kernel, &embedding);
        // The colony's centres lie among the components, where new rows are assigned. The centres that the
        // model reports must be in the original columns.
        let centers = model.centers.take().expect("the colony gives centres");
        model.centers = Some(ClusterSums::new(points, &model.labels, centers.nrows()).means());
        let mut reduction = embedding.reduction;
        let (rows, shares) = (std::mem::take(&mut reduction.rows), reduction.contributions());
        model.components = Some(Components { kernel, rows, shares, targets: &LIMITS });
        Ok(model.with_predictor(Predictor::Projected { reduction, centers }))
    }

    fn prepare(&mut self) -> Result<()> {
        self.kernel.check(self.sigma.is_some(), self.degree.is_some())
    }

    fn memory(&self, rows: usize, columns: usize, k: usize) -> usize {
        Reduction::kernel_pca_memory(rows, columns, EXAMINED).max(self.colony.memory(
            rows,
            self.components,
            k,
        ))
    }

    fn exemption(&self, check: Check) -> Option<&'static str> {
        (check == Check::FarFromOrigin && self.kernel == KernelKind::Polynomial)
            .then_some("a polynomial kernel depends on the origin")
    }
}
