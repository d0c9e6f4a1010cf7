//! The leading eigenpairs of a large symmetric matrix, by block Lanczos with full reorthogonalisation and thick
//! restarts (Wu and Simon, 2000).
//!
//! The matrix is only ever multiplied by eight vectors at once. Each product, made orthogonal to all before it,
//! extends a Krylov basis. The matrix projected on that basis is small enough to solve directly, which gives the
//! Ritz pairs. When the basis has grown large, it is cut back to the leading Ritz vectors.
//!
//! Invariant: the basis is orthonormal, and `products[j]` is the matrix times block j, in terms of the basis.
//! A restart keeps only its diagonal. The coupling to later blocks returns with their products, which is why the
//! Ritz pairs come from the upper triangle alone.

use fearless_simd::f64x8;
use fearless_simd::prelude::*;
use ndarray::{Array2, s};
use rand::RngExt;

use super::fix_signs;
use crate::Result;
use crate::numeric::simd::{fused, vectorized};
use crate::numeric::{Deadline, Points, Rng, Seed, parallel, symmetric_eigen};

/// The vectors in a block.
pub(super) const WIDTH: usize = 8;
/// An eigenvector is found when its residual is below this share of its eigenvalue.
const TOLERANCE: f64 = 1e-9;
/// Less than this share of a length is rounding error.
const ROUNDING: f64 = 1e-13;

/// Eight vectors side by side, a lane for each.
pub(crate) type Block = Vec<[f64; WIDTH]>;
/// The weight of each vector of one block (the row) in each vector of another (the lane).
type Weights = [[f64; WIDTH]; WIDTH];
/// Eigenvalues, largest first, and their unit eigenvectors as columns.
type Eigen = (Vec<f64>, Array2<f64>);
type Multiply<'a> = &'a dyn Fn(&Block) -> Block;

/// The `wanted` largest eigenvalues of the positive semi-definite matrix of `size` rows that `multiply`
/// applies, and their eigenvectors, with signs as [`symmetric_eigen`] fixes them.
pub(crate) fn leading_eigen(
    size: usize,
    wanted: usize,
    multiply: Multiply,
    deadline: &Deadline,
) -> Result<Eigen> {
    let mut found = search(size, wanted, 1, multiply, deadline)?;
    // Copies that were missed matter only if a smaller eigenvalue follows them.
    if found.as_ref().is_some_and(|(values, _)| may_hide_copies(&values[..wanted - 1])) {
        found = search(size, wanted, wanted.div_ceil(WIDTH), multiply, deadline)?;
    }
    Ok(found.unwrap_or_else(|| solve_directly(size, wanted, multiply)))
}

/// Whether a block's worth of `values` are equal. A Krylov basis holds no more copies of a repeated eigenvalue
/// than it had starting vectors, so there may then be more.
fn may_hide_copies(values: &[f64]) -> bool {
    values.windows(WIDTH).any(|run| run[0] > ROUNDING * values[0] && run[WIDTH - 1] > run[0] * (1.0 - 1e-6))
}

/// Iterates from `start_blocks` random blocks. `None` if solving directly would be as quick.
fn search(
    size: usize,
    wanted: usize,
    start_blocks: usize,
    multiply: Multiply,
    deadline: &Deadline,
) -> Result<Option<Eigen>> {
    let most_blocks = (size / WIDTH).saturating_sub(start_blocks + 1);
    // The first check comes once convergence is plausible.
    let mut next_check = 4 + 2 * wanted.div_ceil(WIDTH);
    if next_check > most_blocks {
        return Ok(None);
    }
    let mut basis = Basis { blocks: Vec::new(), rng: Seed::new(0).rng() };
    for _ in 0..start_blocks {
        let start = (0..size).map(|_| std::array::from_fn(|_| basis.rng.random::<f64>() - 0.5)).collect();
        basis.extend(start);
    }
    // For each block multiplied so far, its product in terms of the basis.
    let mut products: Vec<Vec<Weights>> = Vec::new();
    // A restart keeps two blocks more than are wanted, and comes when the basis is three times that.
    let kept_blocks = wanted.div_ceil(WIDTH) + 2;
    let largest = 3 * kept_blocks + start_blocks;
    // Past this many products, solving directly would have been quicker.
    for _ in 0..if largest < most_blocks { 4 * most_blocks } else { most_blocks } {
        deadline.check()?;
        products.push(basis.extend(multiply(&basis.blocks[products.len()])));
        if products.len() == next_check {
            let (eigen, digits_short) = ritz_pairs(&products, wanted);
            if digits_short <= 0.0 {
                let (values, coordinates) = leading(eigen, wanted);
                return Ok(Some((values, basis.vectors(&coordinates))));
            }
            // Without room for a restart, the basis grows until solving directly takes over.
            if products.len() == largest && largest < most_blocks {
                products = basis.restart(leading(eigen, kept_blocks * WIDTH));
            }
            // The check costs a dense solve, and a block gains two digits at best, so skip those that must fail.
            let wait = ((digits_short / 2.0).ceil() as usize).max(start_blocks);
            next_check = (products.len() + wait).min(largest.min(most_blocks));
        }
    }
    Ok(None)
}

/// The Rayleigh–Ritz step: the eigenpairs of the projected matrix, and by how many digits the worst residual of
/// those `wanted` misses the tolerance.
fn ritz_pairs(products: &[Vec<Weights>], wanted: usize) -> (Eigen, f64) {
    let (inside, all) = (products.len() * WIDTH, products[products.len() - 1].len() * WIDTH);
    let projected = Array2::from_shape_fn((inside, inside), |(a, b)| entry(products, a.min(b), a.max(b)));
    let (values, vectors) = symmetric_eigen(&projected);
    let mut worst: f64 = 0.0;
    for (value, vector) in values[..wanted].iter().zip(vectors.columns()) {
        // The residual is the part of the vector's product that lies in the blocks not yet multiplied.
        let parts = (inside..all).map(|row| {
            vector.iter().enumerate().map(|(column, part)| entry(products, row, column) * part).sum::<f64>()
        });
        let residual = parts.map(|part| part * part).sum::<f64>().sqrt();
        worst = worst.max(residual / (TOLERANCE * value.abs() + ROUNDING * values[0].abs()));
    }
    ((values, vectors), libm::log10(worst))
}

/// The weight of basis vector `row` in the product of basis vector `column`.
fn entry(products: &[Vec<Weights>], row: usize, column: usize) -> f64 {
    products[column / WIDTH].get(row / WIDTH).map_or(0.0, |weights| weights[row % WIDTH][column % WIDTH])
}

/// Recovers the whole matrix by multiplying the identity, and solves it densely.
fn solve_directly(size: usize, wanted: usize, multiply: Multiply) -> Eigen {
    let mut columns = Vec::new();
    for first in (0..size).step_by(WIDTH) {
        let unit = (0..size).map(|row| std::array::from_fn(|lane| f64::from(row == first + lane)));
        columns.push(multiply(&unit.collect()));
    }
    leading(symmetric_eigen(&side_by_side(&columns, size)), wanted)
}

/// The first `count` vectors of some `blocks`, as the columns of a matrix.
fn side_by_side(blocks: &[Block], count: usize) -> Array2<f64> {
    let shape = (blocks[0].len(), count);
    Array2::from_shape_fn(shape, |(row, column)| blocks[column / WIDTH][row][column % WIDTH])
}

fn leading((values, vectors): Eigen, wanted: usize) -> Eigen {
    (values[..wanted].to_vec(), vectors.slice(s![.., ..wanted]).as_standard_layout().into_owned())
}

/// Orthonormal vectors.
struct Basis {
    blocks: Vec<Block>,
    rng: Rng,
}

impl Basis {
    /// Adds what is new in `block`, and returns `block` in terms of the extended basis.
    fn extend(&mut self, mut block: Block) -> Vec<Weights> {
        let lengths = inner_products(&block, &block);
        let mut weights = self.remove_from(&mut block);
        weights.push(self.orthonormalize(&mut block, std::array::from_fn(|lane| lengths[lane][lane].sqrt())));
        // Where most of a vector cancelled, the rest is far from orthogonal. A second Gram–Schmidt pass mends
        // that ("twice is enough"), and changes the weights only by rounding.
        self.remove_from(&mut block);
        self.orthonormalize(&mut block, [1.0; WIDTH]);
        self.blocks.push(block);
        weights
    }

    /// Subtracts the parts of `block` that lie in the basis, and returns them.
    fn remove_from(&self, block: &mut Block) -> Vec<Weights> {
        let mut parts = vec![[[0.0; WIDTH]; WIDTH]; self.blocks.len()];
        // Nearly all of a product lies in the newest blocks, so those go first.
        for (weights, known) in parts.iter_mut().zip(&self.blocks).rev() {
            *weights = inner_products(known, block);
            add_combination(block, known, &weights.map(|row| row.map(|weight| -weight)));
        }
        parts
    }

    /// Gram–Schmidt within `block`. A vector with nothing left of its former length is replaced at random.
    fn orthonormalize(&mut self, block: &mut Block, lengths: [f64; WIDTH]) -> Weights {
        std::array::from_fn(|lane| {
            let mut products = products_with_lane(block, lane);
            let is_dependent = products[lane].sqrt() <= ROUNDING * lengths[lane];
            if is_dependent {
                block.iter_mut().for_each(|row| row[lane] = self.rng.random::<f64>() - 0.5);
                products = products_with_lane(block, lane);
            }
            let length = products[lane].sqrt();
            let mut weights: [f64; WIDTH] =
                std::array::from_fn(|other| if other > lane { products[other] / length } else { 0.0 });
            // One pass normalises this lane, and subtracts its part from each later one.
            let mut factors = weights.map(|weight| -weight / length);
            factors[lane] = 1.0 / length;
            let kept: [f64; WIDTH] = std::array::from_fn(|other| f64::from(other != lane));
            vectorized!(simd => for row in block.iter_mut() {
                let others = f64x8::load_array(simd, *row) * f64x8::load_array(simd, kept);
                *row = fused(f64x8::splat(simd, row[lane]), f64x8::load_array(simd, factors), others).to_array();
            });
            weights[lane] = if is_dependent { 0.0 } else { length };
            weights
        })
    }

    /// The thick restart: replaces the blocks that have been multiplied by the given Ritz vectors. Returns their
    /// `products`, which are diagonal.
    fn restart(&mut self, (values, coordinates): Eigen) -> Vec<Vec<Weights>> {
        let eigenvectors = self.combine(&coordinates);
        self.blocks.splice(..coordinates.nrows() / WIDTH, eigenvectors);
        let mut products = Vec::new();
        for (index, values) in values.chunks_exact(WIDTH).enumerate() {
            let mut weights = vec![[[0.0; WIDTH]; WIDTH]; index + 1];
            (0..WIDTH).for_each(|lane| weights[index][lane][lane] = values[lane]);
            products.push(weights);
        }
        products
    }

    /// The vectors whose `coordinates` in the basis are the given columns.
    fn combine(&self, coordinates: &Array2<f64>) -> Vec<Block> {
        let mut sums = vec![vec![[0.0; WIDTH]; self.blocks[0].len()]; coordinates.ncols().div_ceil(WIDTH)];
        for (sum, first) in sums.iter_mut().zip((0..).step_by(WIDTH)) {
            for (block, start) in self.blocks.iter().zip((0..coordinates.nrows()).step_by(WIDTH)) {
                let weights = std::array::from_fn(|row| {
                    std::array::from_fn(|lane| *coordinates.get((start + row, first + lane)).unwrap_or(&0.0))
                });
                add_combination(sum, block, &weights);
            }
        }
        sums
    }

    /// The same as columns, with their signs fixed.
    fn vectors(&self, coordinates: &Array2<f64>) -> Array2<f64> {
        let mut vectors = side_by_side(&self.combine(coordinates), coordinates.ncols());
        fix_signs(&mut vectors);
        vectors
    }
}

/// `matrix · block`, where `block` has a row for each column.
pub(super) fn multiply(matrix: Points, block: &Block) -> Block {
    let parts = parallel::map_ranges(matrix.len(), 8 * WIDTH, 2 * WIDTH * matrix.columns(), |rows| {
        let mut product = Vec::with_capacity(rows.len() + WIDTH);
        // Eight rows at a time keep the multipliers busy. The last row stands in for any that are lacking.
        vectorized!(simd => for first in rows.clone().step_by(WIDTH) {
            let eight: [&[f64]; WIDTH] = std::array::from_fn(|row| &matrix.row((first + row).min(rows.end - 1))[..block.len()]);
            let mut sums = [f64x8::splat(simd, 0.0); WIDTH];
            for (column, vectors) in block.iter().enumerate() {
                for (sum, row) in sums.iter_mut().zip(eight) {
                    *sum = fused(f64x8::splat(simd, row[column]), f64x8::load_array_ref(simd, vectors), *sum);
                }
            }
            for sum in sums {
                product.push(sum.to_array());
            }
        });
        product.truncate(rows.len());
        product
    });
    parts.concat()
}

/// `leftᵀ · right`.
fn inner_products(left: &Block, right: &Block) -> Weights {
    let mut products = [[0.0; WIDTH]; WIDTH];
    vectorized!(simd => {
        let mut sums = [f64x8::splat(simd, 0.0); WIDTH];
        for (left, &right) in left.iter().zip(right) {
            for lane in 0..WIDTH {
                sums[lane] = fused(f64x8::splat(simd, left[lane]), f64x8::load_array(simd, right), sums[lane]);
            }
        }
        for lane in 0..WIDTH {
            products[lane] = sums[lane].to_array();
        }
    });
    products
}

/// The inner product of each vector of `block` with the one in `lane`.
fn products_with_lane(block: &Block, lane: usize) -> [f64; WIDTH] {
    vectorized!(simd => {
        let mut sums = f64x8::splat(simd, 0.0);
        for row in block {
            sums += f64x8::splat(simd, row[lane]) * f64x8::load_array(simd, *row);
        }
        sums.to_array()
    })
}

/// `sum += block · weights`.
fn add_combination(sum: &mut Block, block: &Block, weights: &Weights) {
    vectorized!(simd => for (sum, row) in sum.iter_mut().zip(block) {
        let mut total = f64x8::load_array(simd, *sum);
        for lane in 0..WIDTH {
            total = fused(f64x8::splat(simd, row[lane]), f64x8::load_array(simd, weights[lane]), total);
        }
        *sum = total.to_array();
    });
}
