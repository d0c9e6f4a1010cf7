//! The commonest category of each cluster, kept up to date as rows move.

use ndarray::Array2;

use crate::numeric::Points;

/// The categories of some rows. Those of all columns are numbered in one series, so that one array counts them.
pub(super) struct Categories {
    /// Each categorical column, with its codes, rising.
    columns: Vec<(usize, Vec<f64>)>,
    /// Row by row, the number of its category in each of those columns.
    numbers: Vec<u32>,
    count: usize,
}

impl Categories {
    pub fn new(points: Points, is_categorical: &[bool]) -> Self {
        let categorical = (0..is_categorical.len()).filter(|&column| is_categorical[column]);
        let columns = Vec::from_iter(categorical.map(|column| (column, points.distinct_in(column))));
        let mut numbers = Vec::with_capacity(points.len() * columns.len());
        for row in points.rows() {
            let mut first = 0;
            for (column, codes) in &columns {
                numbers.push((first + codes.partition_point(|&code| code < row[*column])) as u32);
                first += codes.len();
            }
        }
        Self { count: columns.iter().map(|(_, codes)| codes.len()).sum(), columns, numbers }
    }
}

/// How many rows of each cluster have each category.
pub(super) struct Modes<'a> {
    categories: &'a Categories,
    counts: Vec<u32>,
}

impl<'a> Modes<'a> {
    /// For `k` clusters with no rows yet.
    pub fn new(categories: &'a Categories, k: usize) -> Self {
        Self { categories, counts: vec![0; k * categories.count] }
    }

    /// Moves the rows whose labels have changed. `before` is empty the first time.
    pub fn update(&mut self, before: &[i32], now: &[i32]) {
        let Categories { columns, numbers, count } = self.categories;
        for (row, &to) in now.iter().enumerate().filter(|&(row, to)| before.get(row) != Some(to)) {
            let own = &numbers[row * columns.len()..][..columns.len()];
            own.iter().for_each(|&number| self.counts[to as usize * count + number as usize] += 1);
            if let Some(&from) = before.get(row) {
                own.iter().for_each(|&number| self.counts[from as usize * count + number as usize] -= 1);
            }
        }
    }

    /// Writes each cluster's modes into its row of `prototypes`. The lowest code wins a tie.
    pub fn write(&self, prototypes: &mut Array2<f64>) {
        let mut rest = &self.counts[..];
        for mut prototype in prototypes.rows_mut() {
            for (column, codes) in &self.categories.columns {
                let counts;
                (counts, rest) = rest.split_at(codes.len());
                let commonest = codes.iter().zip(counts).rev().max_by_key(|&(_, count)| count);
                commonest.into_iter().for_each(|(&code, _)| prototype[*column] = code);
            }
        }
    }
}
