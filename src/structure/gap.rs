//! The gap statistic (Tibshirani, Walther and Hastie, 2001): how far the log of the SSE lies below that of uniform
//! rows in the same box, along the data's principal components.

use std::ops::RangeInclusive;

use ndarray::Array2;
use rand::RngExt;

use super::choice::KScore;
use super::sweep::sweep;
use crate::Result;
use crate::algorithms::Kmeans;
use crate::data::column_ranges;
use crate::numeric::{Deadline, Points, Reduction, Seed, parallel};
use crate::stats::Summary;

const REFERENCES: usize = 20;
/// Uniform rows have many optima that are nearly as good as the best.
const RESTARTS: usize = 3;

/// For each of `ks`, the mean log of the SSE of the uniform rows, and the standard error of a gap.
pub fn expected(
    points: Points,
    ks: RangeInclusive<usize>,
    seed: Seed,
    deadline: Deadline,
) -> Result<Vec<(f64, f64)>> {
    let turned = Reduction::pca(points, points.columns().min(points.len()), &deadline)?.rows;
    let ranges = column_ranges(Points::of(&turned));
    let logs = parallel::map_ranges(REFERENCES, 1, usize::MAX, |index| -> Result<Vec<f64>> {
        let seed = seed.derive("reference").nth(index.start);
        let mut rng = seed.rng();
        let draw = |(_, column): (usize, usize)| (ranges[column].1 - ranges[column].0) * rng.random::<f64>();
        let rows = Array2::from_shape_fn(turned.dim(), draw);
        let fits = sweep(
            Points::of(&rows),
            ks.clone(),
            &Kmeans { restarts: RESTARTS, ..Kmeans::default() },
            seed,
            deadline,
        )?;
        fits.iter().map(|labels| Ok(KScore::of(Points::of(&rows), labels, 0)?.log_sse())).collect()
    });
    let logs: Vec<Vec<f64>> = logs.into_iter().collect::<Result<_>>()?;
    let at_k = |index: usize| {
        let summary = Summary::of(&Vec::from_iter(logs.iter().map(|logs| logs[index])))?;
        Some((summary.mean, summary.sd.unwrap_or(0.0) * (1.0 + 1.0 / REFERENCES as f64).sqrt()))
    };
    Ok((0..ks.count()).filter_map(at_k).collect())
}

/// The least k whose gap is within a standard error of the next, or else the last.
pub fn first_level(scores: &[KScore]) -> usize {
    let is_level =
        |pair: &[KScore]| pair[0].gap.zip(pair[1].gap).is_none_or(|(own, next)| own.0 >= next.0 - next.1);
    scores.windows(2).position(is_level).map_or(scores.len(), |index| index + 1)
}
