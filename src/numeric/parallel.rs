//! Work cut into chunks whose results come back in index order.
//!
//! The caller fixes the chunk size from the data's shape alone. The thread count then decides only
//! who does a chunk, so a sum over the results has the same bits however many threads there are.

use std::mem::MaybeUninit;
use std::ops::Range;

use bytemuck::Pod;
use rayon::prelude::*;

use super::pages;

/// Below this many steps (about 50 µs), waking a second thread costs more than it saves.
const LEAST_SHARED_WORK: usize = 1 << 20;

/// The numbers in a cache line.
const LINE: usize = 8;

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
    let chunk = summed_run(len, steps);
    let parts = map_ranges(len, chunk, steps, |rows| {
        // A cache line that two threads shared would slow every addition, so the sums keep their distance.
        let mut part = pages::with_capacity(width + 2 * LINE);
        part.resize(width + 2 * LINE, 0.0);
        work(rows, &mut part[LINE..][..width]);
        part.drain(..LINE);
        part.truncate(width);
        part
    });
    let add = |mut total: Vec<f64>, part: Vec<f64>| {
        total.iter_mut().zip(part).for_each(|(total, part)| *total += part);
        total
    };
    parts.into_iter().reduce(add).unwrap_or_else(|| vec![0.0; width])
}

/// About how many bytes [`sum_ranges`] takes: a vector for each run, and a few more for using the result.
pub fn memory_of_sums(len: usize, width: usize) -> usize {
    let vectors = len.div_ceil(summed_run(len, usize::MAX)) + 4;
    width.saturating_mul(vectors * size_of::<f64>())
}

fn summed_run(len: usize, steps: usize) -> usize {
    let run = len.div_ceil(64).max(2048);
    // Where a run takes milliseconds, threads must not be left waiting for an odd one.
    let evened = len.div_ceil(len.div_ceil(run).max(1).next_multiple_of(2));
    if steps >= 1 << 16 && len > run { evened } else { run }.next_multiple_of(super::simd::LANES)
}

/// `len` items, which `fill` writes over zeros, as in [`map_chunks`]. Each thread is the first
/// to touch its own part.
#[expect(unsafe_code)]
pub fn filled<T: Pod + Send>(
    len: usize,
    chunk: usize,
    steps: usize,
    fill: impl Fn(usize, &mut [T]) + Sync,
) -> Vec<T> {
    let mut items = pages::with_capacity(len);
    map_chunks(&mut items.spare_capacity_mut()[..len], chunk, steps, |first, room| {
        room.fill(MaybeUninit::zeroed());
        // SAFETY: every item is now zero, which is a value of any `Pod` type.
        fill(first, unsafe { room.assume_init_mut() });
    });
    // SAFETY: the chunks cover the first `len` items, and a panic in any would not have come this far.
    unsafe { items.set_len(len) };
    items
}

/// `len` zeros.
pub fn zeros<T: Pod + Send>(len: usize) -> Vec<T> {
    filled(len, (1 << 18) / size_of::<T>() + 1, size_of::<T>() / 2, |_, _| ())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_start_as_zeros_and_keep_what_is_written() {
        let len = 3 << 20;
        let items: Vec<u32> = filled(len, 1000, 1, |first, items| items[0] += first as u32);
        assert!((0..len).all(|index| items[index] as usize == if index % 1000 == 0 { index } else { 0 }));
    }
}
