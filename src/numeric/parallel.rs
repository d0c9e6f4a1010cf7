//! Work cut into chunks whose results come back in index order.
//!
//! The caller fixes the chunk size from the data's shape alone. The thread count then decides only
//! who does a chunk, so a sum over the results has the same bits however many threads there are.

use std::ops::Range;

use rayon::prelude::*;

/// Below this many steps (about 50 µs), waking a second thread costs more than it saves.
const LEAST_SHARED_WORK: usize = 1 << 20;

/// Whether `steps` of work should be shared among threads. A step is one column of one distance in
/// a SIMD kernel, about 0.05 ns. A scalar operation counts as about 16.
pub fn worth_sharing(steps: usize) -> bool {
    steps >= LEAST_SHARED_WORK && rayon::current_num_threads() > 1
}

/// Applies `work` to each run of `chunk` indices below `len`. An index costs about `steps`.
pub fn map_ranges<R: Send>(
    len: usize,
    chunk: usize,
    steps: usize,
    work: impl Fn(Range<usize>) -> R + Sync,
) -> Vec<R> {
    let work: &(dyn Fn(usize) -> R + Sync) = &|index| work(index * chunk..len.min((index + 1) * chunk));
    let chunks = 0..len.div_ceil(chunk);
    if chunks.len() > 1 && worth_sharing(len.saturating_mul(steps)) {
        chunks.into_par_iter().map(work).collect()
    } else {
        chunks.map(work).collect()
    }
}

/// Applies `work` to each run of `chunk` items and the index of its first. An item costs about `steps`.
pub fn map_chunks<T: Send, R: Send>(
    items: &mut [T],
    chunk: usize,
    steps: usize,
    work: impl Fn(usize, &mut [T]) -> R + Sync,
) -> Vec<R> {
    let work: &(dyn Fn(usize, &mut [T]) -> R + Sync) = &work;
    let work = |(index, items): (usize, &mut [T])| work(index * chunk, items);
    if items.len() > chunk && worth_sharing(items.len().saturating_mul(steps)) {
        items.par_chunks_mut(chunk).enumerate().map(work).collect()
    } else {
        items.chunks_mut(chunk).enumerate().map(work).collect()
    }
}

/// The sum of the vectors of `width` numbers that `work` fills in, one for each run of rows below `len`.
/// A row costs about `steps`. The runs grow with `len`, so that the partial sums take little memory.
pub fn sum_ranges(
    len: usize,
    width: usize,
    steps: usize,
    work: impl Fn(Range<usize>, &mut [f64]) + Sync,
) -> Vec<f64> {
    let chunk = summed_run(len);
    let parts = map_ranges(len, chunk, steps, |rows| {
        let mut part = vec![0.0; width];
        work(rows, &mut part);
        part
    });
    let add = |mut total: Vec<f64>, part: Vec<f64>| {
        total.iter_mut().zip(part).for_each(|(total, part)| *total += part);
        total
    };
    parts.into_iter().reduce(add).unwrap_or_else(|| vec![0.0; width])
}

/// How many vectors [`sum_ranges`] holds at once.
pub fn partial_sums(len: usize) -> usize {
    len.div_ceil(summed_run(len))
}

fn summed_run(len: usize) -> usize {
    len.div_ceil(64).max(2048).next_multiple_of(super::lanes::LANES)
}
