//! A sample of any input as points in space, where density has a meaning.

use std::collections::BTreeMap;

use ndarray::Array2;
use rand::RngExt;

use crate::Result;
use crate::data::{Input, Scale, means_and_deviations};
use crate::numeric::{Deadline, Points, Reduction, Rng, Seed, ascending, column_means, parallel, sample};

/// The most rows of a matrix of distances that are placed, and the most axes that they get.
const MOST_PLACED: usize = 1500;
const MOST_AXES: usize = 10;

/// Some rows of an input, in a random order.
pub struct Coordinates {
    /// Their positions in the input.
    pub rows: Vec<usize>,
    /// Where they lie.
    pub exact: Array2<f64>,
    /// The same with each tied value spread over the step to the next. Answers from 1 to 5 would otherwise have a
    /// valley between any two grades.
    pub spread: Array2<f64>,
    /// The columns that hold categories.
    pub categorical: Vec<usize>,
}

impl Coordinates {
    /// Those of at most `most` rows of `input`.
    pub fn new(input: Input, most: usize, seed: Seed, deadline: &Deadline) -> Result<Self> {
        let all = input.values();
        let most = if matches!(input, Input::Distances(_)) { most.min(MOST_PLACED) } else { most };
        let rows = sample(all.len(), most, &mut seed.derive("sample").rng());
        let (mut exact, is_categorical) = match input {
            Input::Rows(_) => (all.select(&rows), &[][..]),
            Input::Mixed { is_categorical, .. } => (all.select(&rows), is_categorical),
            Input::Distances(_) => (principal_coordinates(all, &rows, deadline)?, &[][..]),
        };
        // Measurements weigh as much as categories, whatever their units.
        if !is_categorical.is_empty() {
            Scale::Standard.fit(Points::of(&exact)).inspect(|scaler| scaler.apply(&mut exact));
        }
        let steps = 256 * exact.nrows();
        let columns =
            parallel::map_ranges(exact.ncols(), 1, steps, |at| Ties::new(exact.column(at.start).to_vec()));
        let (mut spread, mut twins) = (exact.clone(), BTreeMap::new());
        let mut offsets = vec![Vec::new(); columns.len()];
        for (at, ties) in columns.iter().enumerate() {
            // A column's draws depend on its ranks and not on its place, and still differ from those of its twin.
            let ranks: [u8; 32] = blake3::hash(bytemuck::cast_slice(&ties.ranks)).into();
            let twin = *twins.entry(ranks).and_modify(|count| *count += 1).or_insert(0);
            let mut rng = seed.derive(ranks).nth(twin).rng();
            if is_categorical.get(at) == Some(&true) {
                let bands = ties.bands();
                for (row, &rank) in ties.ranks.iter().enumerate() {
                    let (start, width) = bands[u32::from_le(rank) as usize];
                    exact[[row, at]] = start + width / 2.0;
                    spread[[row, at]] = start + width * rng.random::<f64>();
                }
            } else {
                offsets[at] = ties.offsets(&mut rng);
            }
        }
        let measured = Vec::from_iter((0..columns.len()).filter(|&at| !offsets[at].is_empty()));
        for (at, lead) in leads(Points::of(&exact), &columns, measured) {
            for (row, value) in spread.column_mut(at).iter_mut().enumerate() {
                let own = offsets[at][row];
                *value += lead.map_or(own, |it| it.slope * offsets[it.column][row] + it.unexplained * own);
            }
        }
        let categorical = (0..is_categorical.len()).filter(|&at| is_categorical[at]).collect();
        Ok(Self { rows, exact, spread, categorical })
    }

    /// The same rows on the components of a `reduction` of their columns.
    #[must_use]
    pub fn reduced(self, reduction: &Reduction) -> Self {
        let [exact, spread] = [&self.exact, &self.spread].map(|rows| reduction.project(Points::of(rows)));
        Self { exact, spread, ..self }
    }
}

/// A column of grades or counts that another follows closely.
#[derive(Clone, Copy)]
struct Lead {
    column: usize,
    /// How far the other moves with it.
    slope: f64,
    /// The share of the other's standard deviation that it leaves.
    unexplained: f64,
}

/// Each of the `measured` columns, with any that it follows. Age and year of birth, or a count and its cost, lie on a
/// line in steps. Unless their rows are spread along that line, every step is a valley.
fn leads(points: Points, ties: &[Ties], mut measured: Vec<usize>) -> Vec<(usize, Option<Lead>)> {
    const MOST_ROWS: usize = 500;
    const CLOSE: f64 = 0.85;
    // Two or three values on which columns agree are groups. So are up to six tiers that a finer column bunches in.
    let has_steps = |column: usize| (4..=points.len() / 2).contains(&ties[column].values.len());
    let may_follow = |at: usize, leader: usize| ties[leader].values.len() > 6 || ties[at].values.len() <= 7;
    let few = points.slice(0..points.len().min(MOST_ROWS));
    let (means, deviations) = means_and_deviations(few);
    let standardised =
        |at: usize| Vec::from_iter(few.rows().map(|row| (row[at] - means[at]) / deviations[at]));
    let mut leaders: Vec<(usize, Vec<f64>)> = Vec::new();
    measured.sort_by_key(|&column| (ties[column].values.len(), &ties[column].ranks));
    let with_lead = |at: usize| {
        let own = standardised(at);
        let lead =
            leaders.iter().filter(|leader| may_follow(at, leader.0)).find_map(|&(column, ref theirs)| {
                let correlation = own.iter().zip(theirs).map(|(a, b)| a * b).sum::<f64>() / own.len() as f64;
                let (slope, unexplained) = (
                    correlation * deviations[at] / deviations[column],
                    (1.0 - correlation * correlation).max(0.0).sqrt(),
                );
                (correlation.abs() >= CLOSE).then_some(Lead { column, slope, unexplained })
            });
        leaders.extend((lead.is_none() && has_steps(at)).then_some((at, own)));
        (at, lead)
    };
    measured.into_iter().map(with_lead).collect()
}

/// A column's distinct values.
struct Ties {
    /// Each value with its number of rows, rising.
    values: Vec<(f64, usize)>,
    /// Each row's position in `values`, little-endian.
    ranks: Vec<u32>,
}

impl Ties {
    fn new(column: Vec<f64>) -> Self {
        let (mut values, mut ranks) = (Vec::<(f64, usize)>::new(), vec![0; column.len()]);
        for row in ascending(&column) {
            match values.last_mut() {
                // Arithmetic leaves 0.1 + 0.2 a hair from 0.3.
                Some((value, count)) if column[row] - *value <= 1e-13 * value.abs() => *count += 1,
                _ => values.push((column[row], 1)),
            }
            ranks[row] = (values.len() as u32 - 1).to_le();
        }
        Self { values, ranks }
    }

    /// For categories, the start and width of each one's part of a uniform density of variance 1.
    fn bands(&self) -> Vec<(f64, f64)> {
        let unit = if self.values.len() > 1 { 12.0_f64.sqrt() / self.ranks.len() as f64 } else { 0.0 };
        let band = |start: &mut f64, &(_, count): &(f64, usize)| {
            let width = unit * count as f64;
            Some((std::mem::replace(start, *start + width), width))
        };
        self.values.iter().scan(0.0, band).collect()
    }

    /// For measurements, how far to move each row.
    fn offsets(&self, rng: &mut Rng) -> Vec<f64> {
        let Self { values, ranks } = self;
        let commonest = values.iter().map(|&(_, count)| count).max().unwrap_or(0);
        let offset = |&rank: &u32| {
            let rank = u32::from_le(rank) as usize;
            let (value, count) = values[rank];
            let beside = [rank.checked_sub(1), Some(rank + 1)].map(|at| at.and_then(|at| values.get(at)));
            let [Some(&below), Some(&above)] = [beside[0].or(beside[1]), beside[1].or(beside[0])] else {
                return 0.0;
            };
            // The commonest value is a peak anyway. It spreads only as many rows as fill the step to its neighbours,
            // or a rare flag would become the noisiest column.
            let moved = if count == commonest { 2 * below.1.max(above.1) } else { count };
            if count == 1 || moved < count && rng.random_range(0..count) >= moved {
                return 0.0;
            }
            // A value that many rows have is a grade, and reaches halfway to each neighbour. Any other is only
            // rounded, and must not reach into a real gap.
            let (down, up) = ((value - below.0).abs(), (above.0 - value).abs());
            let is_grade = count >= (ranks.len() / 20).max(5);
            let (down, up) = if is_grade { (down, up) } else { (down.min(up), down.min(up)) };
            (rng.random::<f64>() * (down + up) - down) / 2.0
        };
        ranks.iter().map(offset).collect()
    }
}

/// Classical scaling (Gower, 1966): points whose distances are as near as may be to those between some `rows`.
fn principal_coordinates(distances: Points, rows: &[usize], deadline: &Deadline) -> Result<Array2<f64>> {
    let half_square = |(a, b): (usize, usize)| {
        let distance = distances.row(rows[a])[rows[b]];
        -0.5 * distance * distance
    };
    let mut products = Array2::from_shape_fn((rows.len(), rows.len()), half_square);
    let means = column_means(Points::of(&products));
    let mean = means.iter().sum::<f64>() / rows.len() as f64;
    products.indexed_iter_mut().for_each(|((a, b), product)| *product += mean - means[a] - means[b]);

    // The principal components of these inner products are their eigenvectors, each times its eigenvalue's size.
    let components = Reduction::pca(Points::of(&products), MOST_AXES.min(rows.len()), deadline)?.rows;
    let mut axes = components.clone();
    for (mut axis, component) in axes.columns_mut().into_iter().zip(components.columns()) {
        let dot = |row: &[f64]| row.iter().zip(component).map(|(a, b)| a * b).sum::<f64>();
        let square = component.iter().map(|value| value * value).sum::<f64>();
        let eigenvalue = dot(&Vec::from_iter(Points::of(&products).rows().map(dot))) / square;
        // Distances that fit in no Euclidean space give negative eigenvalues, which have no axis.
        axis *= if eigenvalue > 0.0 { eigenvalue.sqrt().recip() } else { 0.0 };
    }
    Ok(axes)
}
