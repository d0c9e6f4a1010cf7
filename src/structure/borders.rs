//! Which groups are neighbours, and what lies between each two.

use ndarray::{Array1, Array2, aview1};

use super::valley::Valley;
use crate::numeric::{ClusterSums, Norm, Points, Tiles, ascending, column_means, lower_quantile, quantile};

/// A group's neighbours are sought among so many of the nearest.
const MOST_NEIGHBORS: usize = 6;

/// A group with under one in so many of another's rows is small beside it.
const SMALL: usize = 4;

/// The groups of some rows.
pub struct Borders<'a> {
    points: Points<'a>,
    tiles: Tiles,
    centers: Array2<f64>,
    /// The rows of each group, rising.
    members: Vec<Vec<usize>>,
}

impl<'a> Borders<'a> {
    /// The `points` are in a random order. A negative label is noise.
    pub fn new(points: Points<'a>, labels: &[i32], k: usize) -> Self {
        let mut members = vec![Vec::new(); k];
        for (row, &label) in labels.iter().enumerate().filter(|&(_, &label)| label >= 0) {
            members[label as usize].push(row);
        }
        Self {
            points,
            tiles: Tiles::new(points),
            centers: ClusterSums::new(points, labels, k).means(),
            members,
        }
    }

    pub fn size(&self, group: usize) -> usize {
        self.members[group].len()
    }

    pub fn is_small_beside(&self, group: usize, other: usize) -> bool {
        SMALL * self.size(group) < self.size(other)
    }

    /// The groups with enough rows to judge, the largest first. A long table has a few rows bunched by chance.
    pub fn judged(&self) -> Vec<usize> {
        let fewest = if self.points.len() < 50 { 3 } else { 5 };
        let mut groups = Vec::from_iter((0..self.members.len()).filter(|&group| self.size(group) >= fewest));
        groups.sort_by_key(|&group| std::cmp::Reverse(self.size(group)));
        groups
    }

    /// The pairs of judged groups that have no third between them, as (smaller, larger), the nearest first.
    ///
    /// This is the Gabriel graph of the centres, except that a small group hides no large ones from each other.
    /// Each group is also paired with the nearest larger one, so that all are connected.
    pub fn neighbors(&self) -> Vec<(usize, usize)> {
        let groups = self.judged();
        let centers = Points::of(&self.centers).select(&groups);
        let (centers, mut pairs) = (Points::of(&centers), Vec::new());
        let (tiles, apart) =
            (Tiles::new(centers), |a, b| Norm::Squared.between(centers.row(a), centers.row(b)));
        for own in 0..groups.len() {
            let distances = tiles.distances_to(centers.row(own), Norm::Squared);
            let others = Vec::from_iter(ascending(&distances).into_iter().filter(|&other| other != own));
            let is_hidden = |rank: usize| {
                let far = others[rank];
                others[..rank].iter().any(|&third| {
                    !self.is_small_beside(groups[third], groups[own.max(far)])
                        && distances[third] + apart(third, far) < distances[far]
                })
            };
            let in_sight = (0..others.len().min(MOST_NEIGHBORS)).filter(|&rank| !is_hidden(rank));
            let nearest_larger = others.iter().copied().find(|&other| other < own);
            let paired = in_sight.map(|rank| others[rank]).chain(nearest_larger);
            pairs.extend(paired.map(|other| (distances[other].to_bits(), own.max(other), own.min(other))));
        }
        pairs.sort_unstable();
        pairs.dedup();
        pairs.into_iter().map(|(_, smaller, larger)| (groups[smaller], groups[larger])).collect()
    }

    /// The valley along the line between two groups, and whether they overlap along it, as two moons do.
    ///
    /// Where that line leaves doubt, one that favours the columns in which the groups are tight is tried too. With few
    /// rows for each column, any partition of noise looks parted along a line that was fitted to it. So a valley is
    /// discounted by that freedom, and the rows' first principal component is tried, which no label sways.
    pub fn along_line(&self, a: usize, b: usize) -> (Valley, bool) {
        const ROWS_PER_COLUMN: usize = 20;
        const NO_DOUBT: f64 = 6.0;
        let own = [&self.members[a][..], &self.members[b]].concat();
        let (between, columns) = (&self.centers.row(b) - &self.centers.row(a), self.points.columns());
        let along = |axis: &Array1<f64>| self.along(axis, [a, b], &own);
        let ((valley, do_overlap), are_few) = (along(&between), own.len() < ROWS_PER_COLUMN * columns);
        let mut valley = valley.discounted(if are_few { columns - 1 } else { 0 });
        if valley.z < NO_DOUBT && columns > 1 && between.iter().any(|&step| step != 0.0) {
            valley =
                valley.surer(along(&self.toward_tight_columns([a, b], &between)).0.discounted(columns - 1));
            if are_few {
                valley = valley.surer(along(&self.turned(&own, between)).0);
            }
        }
        (valley, do_overlap)
    }

    /// The same along an `axis` from the first centre. `own` are the rows of both groups.
    fn along(&self, axis: &Array1<f64>, [a, b]: [usize; 2], own: &[usize]) -> (Valley, bool) {
        let origin = self.centers.row(a);
        let length = dot(axis, axis);
        if length == 0.0 {
            return (Valley::NONE, true);
        }
        // The distances to the two ends of the axis give each row's place along it and its distance from it.
        let [near, far] = [origin.to_vec(), (&origin + axis).to_vec()]
            .map(|end| self.tiles.distances_to(&end, Norm::Squared));
        let along = |row: usize| (near[row] - far[row] + length) / (2.0 * length);
        let off_axis = |row: usize| near[row] - along(row) * along(row) * length;

        let mut places =
            [a, b].map(|group| Vec::from_iter(self.members[group].iter().map(|&row| along(row))));
        let [start, end] = places.each_mut().map(|places| quantile(places, 0.5));
        let overlap = lower_quantile(&mut places[0], 0.97) > lower_quantile(&mut places[1], 0.03);
        if end <= start {
            return (Valley::NONE, true);
        }
        // Two cells of k-means have a waist where they meet. So the other rows within a tube around the line count too.
        let radius = quantile(&mut Vec::from_iter(own.iter().map(|&row| off_axis(row))), 0.9);
        let mut is_counted = Vec::from_iter((0..near.len()).map(|row| off_axis(row) <= radius));
        own.iter().for_each(|&row| is_counted[row] = true);
        let rows = (0..near.len()).filter(|&row| is_counted[row]);
        let relative = |place: f64| (place - start) / (end - start);
        // A valley that runs through one of the groups does not part it from the other.
        let within =
            relative(lower_quantile(&mut places[0], 0.75))..=relative(quantile(&mut places[1], 0.25));
        (Valley::between_0_and_1(rows.map(|row| relative(along(row))).collect(), within), overlap)
    }

    /// An `axis` with each column weighed by how little two `groups` vary in it, as in diagonal discriminant analysis.
    /// The centres of small groups differ by chance in a column of noise, and the line between them then tilts.
    fn toward_tight_columns(&self, groups: [usize; 2], axis: &Array1<f64>) -> Array1<f64> {
        let mut scatter = Array1::<f64>::zeros(axis.len());
        for (group, &row) in
            groups.iter().flat_map(|&group| self.members[group].iter().map(move |row| (group, row)))
        {
            let offsets =
                self.points.row(row).iter().zip(self.centers.row(group)).map(|(value, mean)| value - mean);
            scatter.iter_mut().zip(offsets).for_each(|(sum, offset)| *sum += offset * offset);
        }
        // A column in which neither varies at all must not take the whole weight.
        let least = 0.01 * scatter.iter().sum::<f64>() / axis.len() as f64;
        if least > 0.0 { axis * &scatter.mapv(|own| least / (own + least)) } else { axis.clone() }
    }

    /// An `axis` turned toward the first principal component of some `rows`, by a few steps of power iteration.
    fn turned(&self, rows: &[usize], mut axis: Array1<f64>) -> Array1<f64> {
        const TURNS: usize = 4;
        let mut rows = self.points.select(rows);
        rows -= &Array1::from(column_means(Points::of(&rows)));
        let length = dot(&axis, &axis).sqrt();
        for _ in 0..TURNS {
            let mut turned = Array1::zeros(axis.len());
            // The division keeps the products near 1, whatever the units.
            let weight = |row: &[f64]| dot(row, &axis) / length / length / length;
            Points::of(&rows).rows().for_each(|row| turned.scaled_add(weight(row), &aview1(row)));
            axis = &turned * (length / dot(&turned, &turned).sqrt());
        }
        axis
    }

    /// For groups that no line parts: how many of its own group a row has nearer than any of the other group. It is
    /// the fifth least such count on either side, so a few strays do not matter. A cut through a cloud gives few.
    pub fn own_neighbors(&self, a: usize, b: usize) -> usize {
        const MOST_ROWS: usize = 2000;
        const STRAYS: usize = 4;
        // Both are thinned alike, which keeps their densities in proportion.
        let kept = |group: usize| {
            let count = (self.size(group) * MOST_ROWS).div_ceil((self.size(a) + self.size(b)).max(MOST_ROWS));
            &self.members[group][..count]
        };
        let side = |own: &[usize], other: &[usize]| {
            let tiles = Tiles::select(self.points, &[own, other].concat());
            let count = |&row: &usize| {
                let distances = tiles.distances_to(self.points.row(row), Norm::Squared);
                let nearest_other = distances[own.len()..].iter().copied().fold(f64::INFINITY, f64::min);
                distances[..own.len()].iter().filter(|&&it| it < nearest_other).count().saturating_sub(1)
            };
            let mut counts = Vec::from_iter(own.iter().map(count));
            counts.sort_unstable();
            counts.get(STRAYS).copied().unwrap_or(0)
        };
        side(kept(a), kept(b)).min(side(kept(b), kept(a)))
    }
}

/// A sum in a fixed order, which `ndarray`'s own is not.
fn dot<'a>(a: impl IntoIterator<Item = &'a f64>, b: &Array1<f64>) -> f64 {
    a.into_iter().zip(b).map(|(a, b)| a * b).sum()
}
