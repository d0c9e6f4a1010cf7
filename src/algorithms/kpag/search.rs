//! The particle swarm's search for a kernel parameter.

use rand::{RngExt, SeedableRng};

use super::{Embedding, Kpag};
use crate::Result;
use crate::algorithms::{Algorithm, Context, Kmeans, ParticleSwarm};
use crate::numeric::{Kernel, KernelKind, Norm, Points, Rng, Scatter, Swarm, column_means};

/// The narrowest and widest σ, as multiples of the typical distance between rows.
const SIGMAS: (f64, f64) = (0.1, 100.0);
const HIGHEST_DEGREE: f64 = 20.0;
const KMEANS_STARTS: usize = 5;

pub(super) fn best_kernel(kpag: &Kpag, points: Points, context: &mut Context) -> Result<Kernel> {
    let typical = Kernel::typical_sigma(points);
    let kernel_at = |position: &[f64]| match kpag.kernel {
        KernelKind::Gaussian => {
            Kernel::Gaussian(typical * SIGMAS.0 * libm::pow(SIGMAS.1 / SIGMAS.0, position[0]))
        }
        KernelKind::Polynomial => Kernel::Polynomial((position[0] * HIGHEST_DEGREE).ceil().max(1.0) as u32),
    };
    let mut rng = Rng::from_rng(&mut context.rng);
    // One particle starts in each equal stretch of the range, so that no part of it goes unseen.
    let first =
        (0..kpag.population).map(|place| vec![(place as f64 + rng.random::<f64>()) / kpag.population as f64]);
    let swarm = Swarm::new(first.collect(), vec![(0.0, 1.0)]);

    // Particles meet at whole degrees and at the bounds, and each cost is a whole kernel PCA.
    let mut known: Vec<(Kernel, f64)> = Vec::new();
    let starts = context.rng.clone();
    let mut cost_of = |kernel: Kernel| {
        if let Some(&(_, cost)) = known.iter().find(|(other, _)| *other == kernel) {
            return Ok(cost);
        }
        // With the same k-means draws for all, costs differ by the kernel alone.
        context.rng = starts.clone();
        let cost = cost(kernel, kpag.components, points, context)?;
        known.push((kernel, cost));
        Ok(cost)
    };
    let best = swarm.minimize(&ParticleSwarm::default(), kpag.evaluations, &mut rng, |positions| {
        positions.iter().map(|position| cost_of(kernel_at(position))).collect()
    })?;
    Ok(kernel_at(&best))
}

/// Within the limits, the share of the scatter that lies within groups, which ranks kernels as
/// within over between does. Outside them, more than any share.
fn cost(kernel: Kernel, components: usize, points: Points, context: &mut Context) -> Result<f64> {
    context.evaluations += 1;
    let Ok(embedding) = Embedding::new(points, kernel, components, context) else {
        // Unless time is up, this degree overflows, and a lower one may not.
        return context.deadline.check().map(|()| f64::INFINITY);
    };
    if embedding.shortfall() > 0.0 {
        return Ok(1.0 + embedding.shortfall());
    }
    let rows = embedding.rows();
    let rows = Points::of(&rows);
    let groups = Kmeans { restarts: KMEANS_STARTS, ..Kmeans::default() }.fit(rows, context)?;
    let centers = groups.centers.expect("k-means gives centres");
    let within: f64 = Scatter::about(Points::of(&centers), rows, &groups.labels).squares.iter().sum();
    let means = column_means(rows);
    Ok(within / rows.rows().map(|row| Norm::Squared.between(row, &means)).sum::<f64>())
}
