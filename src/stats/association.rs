//! Whether the rows and the columns of a table of counts go together.

use super::distribution::chi_squared_tail;

/// Pearson's chi-squared test of independence, with no correction for continuity.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Association {
    pub chi_squared: f64,
    pub df: usize,
    pub p: f64,
    /// Cramér's V: from 0 for independence, to 1 where one side settles the other.
    pub v: f64,
    /// Whether over a fifth of the expected counts are below 5, so that `p` is only rough.
    pub is_rough: bool,
}

impl Association {
    /// That of `counts`, without any row or column of zeros. There is none unless two of each are left.
    pub fn of(counts: &[Vec<usize>]) -> Option<Self> {
        let rows = Vec::from_iter(counts.iter().filter(|row| row.iter().any(|&count| count > 0)));
        let totals =
            (0..rows.first()?.len()).map(|column| (column, rows.iter().map(|row| row[column]).sum()));
        let columns: Vec<(usize, usize)> = totals.filter(|&(_, total)| total > 0).collect();
        let narrower = Some(rows.len().min(columns.len()) - 1).filter(|&narrower| narrower > 0)?;
        let all = columns.iter().map(|(_, total)| total).sum::<usize>() as f64;
        let (mut chi_squared, mut sparse) = (0.0, 0);
        for row in &rows {
            let share = row.iter().sum::<usize>() as f64 / all;
            for &(column, total) in &columns {
                let expected = share * total as f64;
                let excess = row[column] as f64 - expected;
                chi_squared += excess * excess / expected;
                sparse += usize::from(expected < 5.0);
            }
        }
        let df = (rows.len() - 1) * (columns.len() - 1);
        Some(Self {
            chi_squared,
            df,
            p: chi_squared_tail(chi_squared, df as f64),
            v: (chi_squared / (all * narrower as f64)).sqrt(),
            is_rough: 5 * sparse > rows.len() * columns.len(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_test_is_scipys_and_passes_over_empty_rows_and_columns() {
        let counts = [[10, 2, 0, 3], [4, 9, 0, 1], [0, 0, 0, 0], [0, 5, 0, 7], [6, 6, 0, 6]].map(Vec::from);
        let Association { chi_squared, df, p, v, .. } = Association::of(&counts).unwrap();
        // From scipy's `chi2_contingency` and `association`.
        let expected = [20.563235294117646, 0.0021971609356078643, 0.4174502436007828];
        assert!([chi_squared, p, v].iter().zip(expected).all(|(ours, theirs)| (ours - theirs).abs() < 1e-10));
        assert_eq!(df, 6);
        assert_eq!([Association::of(&counts[..1]), Association::of(&[])], [None, None]);
    }
}
