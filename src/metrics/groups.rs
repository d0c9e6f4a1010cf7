//! Any labels, renumbered from 0 with no gaps.

use std::borrow::Cow;

/// The groups that a list of labels makes, in the order of their labels. A negative label is noise.
pub(super) struct Groups<'a> {
    /// The group of each row, or a negative number for noise.
    pub of_row: Cow<'a, [i32]>,
    /// The label of each group.
    pub labels: Vec<i32>,
    /// How many rows each group has: never 0.
    pub sizes: Vec<usize>,
}

impl<'a> Groups<'a> {
    pub fn new(labels: &'a [i32]) -> Self {
        let span = usize::try_from(labels.iter().copied().fold(-1, i32::max)).map_or(0, |last| last + 1);
        if span > 4 * labels.len() {
            return Self::by_sorting(labels);
        }
        let mut sizes = count(labels, span);
        let used: Vec<i32> = (0..span).filter(|&label| sizes[label] > 0).map(|label| label as i32).collect();
        // The usual case, labels 0 to k − 1, needs no copy.
        if used.len() == span {
            return Self { of_row: Cow::Borrowed(labels), labels: used, sizes };
        }
        sizes.retain(|&size| size > 0);
        let mut group_of = vec![-1; span];
        for (group, &label) in (0..).zip(&used) {
            group_of[label as usize] = group;
        }
        let of_row = labels.iter().map(|&label| group_of.get(label as usize).copied().unwrap_or(-1));
        Self { of_row: of_row.collect(), labels: used, sizes }
    }

    /// For labels too far apart to index a table.
    fn by_sorting(labels: &[i32]) -> Self {
        let mut used: Vec<i32> = labels.iter().copied().filter(|&label| label >= 0).collect();
        used.sort_unstable();
        used.dedup();
        let of_row: Vec<i32> =
            labels.iter().map(|label| used.binary_search(label).map_or(-1, |group| group as i32)).collect();
        Self { sizes: count(&of_row, used.len()), of_row: of_row.into(), labels: used }
    }

    /// How many groups there are.
    pub fn len(&self) -> usize {
        self.sizes.len()
    }

    /// How many rows are not noise.
    pub fn members(&self) -> usize {
        self.sizes.iter().sum()
    }

    /// The rows of each group.
    pub fn rows(&self) -> Vec<Vec<usize>> {
        let mut rows: Vec<Vec<usize>> = self.sizes.iter().map(|&size| Vec::with_capacity(size)).collect();
        for (row, &group) in self.of_row.iter().enumerate().filter(|&(_, &group)| group >= 0) {
            rows[group as usize].push(row);
        }
        rows
    }
}

fn count(labels: &[i32], span: usize) -> Vec<usize> {
    let mut sizes = vec![0; span];
    for &label in labels {
        // A negative label wraps to an index far past the end.
        if let Some(size) = sizes.get_mut(label as usize) {
            *size += 1;
        }
    }
    sizes
}
