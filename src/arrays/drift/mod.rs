//! Whether new rows are like those that a model was fitted to. A [`Baseline`] is part of the format of saved models.
//!
//! Every check compares two shares of rows, such as those above a column's old median. That assumes no
//! distribution, holds for ties, categories and a single row, and reads in the data's own units.

mod sorted;
#[cfg(test)]
mod tests;

use ndarray::{Array2, CowArray, Ix2};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::sorted::{Event, Sorted};
use crate::data::Dataset;
use crate::exhibit::{format_number, format_share};
use crate::input::{counted, excerpt};
use crate::numeric::{ClusterSums, NOISE, Norm, Points};
use crate::stats::Share;

/// The chance of a false alarm from the columns, from the distances, and from the groups' shares: 1% in all.
const LEVEL: f64 = 0.01 / 3.0;
/// Enough rows make any difference significant, so it must also reach what Cohen calls a small effect.
const LEAST_EFFECT: f64 = 0.2;
/// A column is cut where these shares of its values lie beyond, at either end.
const COLUMN_TAILS: [f64; 4] = [0.0, 0.1, 0.3, 0.5];
/// The same for the rows' distances from the groups, of which only the far end matters.
const DISTANCE_TAILS: [f64; 2] = [0.0, 0.1];
/// The groups and the scaling were fitted to the old rows, so even rows from the same source lie a little
/// farther out.
const DISTANCE_MARGIN: f64 = 1.15;
/// With fewer old rows for each value of a centre, the groups suit those rows far better than any others. Only
/// the columns are then compared.
const ROWS_A_PARAMETER: usize = 10;
const MOST_COLUMNS_NAMED: usize = 5;

/// What the fitted rows were like.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Baseline {
    columns: Vec<Column>,
    /// The rows in no group, and then those in each.
    sizes: Vec<usize>,
    /// There is none without a group, or without a column of measurements.
    reach: Option<Reach>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Column {
    median: Option<f64>,
    shares: Vec<(Event, Share)>,
}

/// How far the rows lay from the groups.
#[derive(Debug, Clone, Serialize, Deserialize)]
struct Reach {
    /// Each group's mean, in the scaled measurements.
    centers: Array2<f64>,
    /// How many rows lay beyond some distances from the nearest of those.
    shares: Vec<(Event, Share)>,
}

/// A difference between the old rows and the new.
struct Change<T> {
    what: T,
    old: Share,
    new: Share,
}

impl Baseline {
    /// Of a `dataset` whose rows are in these `groups`. Those that were fitted are also given `scaled`, with
    /// their own groups.
    pub fn new(dataset: &Dataset, groups: &[i32], scaled: Points, fitted_groups: &[i32]) -> Self {
        let reach =
            measurements(dataset, scaled).and_then(|rows| Reach::new(Points::of(&rows), fitted_groups));
        Self {
            columns: by_column(dataset, |at, values| Column::new(&values, categories(dataset, at).len())),
            sizes: sizes(dataset, groups, count_groups(groups)),
            reach,
        }
    }

    /// For noise and then for each group: its number, its share of the old rows, and its share of a new `dataset`.
    pub fn shares(&self, dataset: &Dataset, groups: &[i32]) -> Vec<(i32, Share, Share)> {
        let shares = |sizes: &[usize]| {
            let of = sizes.iter().sum();
            Vec::from_iter(sizes.iter().map(|&count| Share { count, of }))
        };
        let (old, new) = (shares(&self.sizes), shares(&sizes(dataset, groups, self.sizes.len() - 1)));
        (NOISE..).zip(old).zip(new).map(|((group, old), new)| (group, old, new)).collect()
    }

    /// A sentence for each way in which a new `dataset` differs. Its rows are also given `scaled`.
    pub fn drift(&self, dataset: &Dataset, groups: &[i32], scaled: Points) -> Vec<String> {
        let mut sentences = self.of_columns(dataset);
        let parameters = self.columns.len() * (self.sizes.len() - 1);
        if self.sizes.iter().sum::<usize>() < ROWS_A_PARAMETER * parameters {
            return sentences;
        }
        let reach = self.reach.as_ref().zip(measurements(dataset, scaled));
        sentences.extend(reach.and_then(|(reach, rows)| reach.drift(Points::of(&rows))));
        let changes =
            self.shares(dataset, groups).into_iter().map(|(what, old, new)| Change { what, old, new });
        sentences.extend(Change::largest(changes, self.sizes.len()).map(|change| match change.what {
            NOISE => format!("No group takes {}.", change.in_words()),
            group => format!("Group {group} has {}.", change.in_words()),
        }));
        sentences
    }

    fn of_columns(&self, dataset: &Dataset) -> Vec<String> {
        let checks = self.columns.iter().map(|column| column.shares.len()).sum();
        let moved = by_column(dataset, |at, values| {
            let (column, name) = (&self.columns[at], excerpt(&dataset.columns[at]));
            let change = Change::of_events(&column.shares, &values, checks)?;
            let event = match change.what {
                Event::Below(cut) => format!("below {}", format_number(cut)),
                Event::Above(cut) => format!("above {}", format_number(cut)),
                Event::Category(code) => format!("`{}`", excerpt(&categories(dataset, at)[code as usize])),
                Event::Missing => "missing".to_owned(),
            };
            let mut sentence = format!("`{name}` is {event} in {}.", change.in_words());
            if let Some((new, old)) = values.median().zip(column.median).filter(|(new, old)| new != old) {
                sentence +=
                    &format!(" Its median is {}, against {}.", format_number(new), format_number(old));
            }
            Some((change.effect(), sentence))
        });
        let mut moved: Vec<(f64, String)> = moved.into_iter().flatten().collect();
        moved.sort_by(|a, b| b.0.total_cmp(&a.0));
        let others = moved.len().checked_sub(MOST_COLUMNS_NAMED).filter(|&others| others > 0);
        let others = others.map(|others| format!("{} moved too.", counted(others, "other column")));
        moved.into_iter().take(MOST_COLUMNS_NAMED).map(|(_, sentence)| sentence).chain(others).collect()
    }
}

impl Column {
    /// A column of measurements has no `categories`.
    fn new(values: &Sorted, categories: usize) -> Self {
        if categories > 0 {
            let events = (0..categories as u32).map(Event::Category).chain([Event::Missing]);
            return Self { median: None, shares: values.shares(events) };
        }
        let below = COLUMN_TAILS.iter().filter_map(|&tail| values.lowest(tail)).map(Event::Below);
        let above = COLUMN_TAILS.iter().filter_map(|&tail| values.highest(tail)).map(Event::Above);
        Self { median: values.median(), shares: values.shares(below.chain(above).chain([Event::Missing])) }
    }
}

impl Reach {
    fn new(rows: Points, groups: &[i32]) -> Option<Self> {
        let count = Some(count_groups(groups)).filter(|&count| count > 0)?;
        let sums = ClusterSums::new(rows, groups, count);
        let filled = Vec::from_iter((0..count).filter(|&group| sums.sizes()[group] > 0));
        let centers = Points::of(&sums.means()).select(&filled);
        // A row has drawn its own group's mean toward itself. This gives its distance from the mean of the others.
        let left_out = |((center, distance), &group): ((usize, f64), &i32)| match sums.sizes()[filled[center]]
        {
            _ if group != filled[center] as i32 => distance,
            1 => f64::INFINITY,
            size => distance * size as f64 / (size - 1) as f64,
        };
        let distances = Sorted::new(nearest(rows, &centers).zip(groups).map(left_out));
        let cuts = DISTANCE_TAILS.iter().filter_map(|&tail| distances.highest(tail));
        let cuts = cuts.map(|cut| DISTANCE_MARGIN * cut).filter(|cut| cut.is_finite());
        Some(Self { shares: distances.shares(cuts.map(Event::Above)), centers })
    }

    fn drift(&self, rows: Points) -> Option<String> {
        let distances = Sorted::new(nearest(rows, &self.centers).map(|(_, distance)| distance));
        let change = Change::of_events(&self.shares, &distances, self.shares.len())?;
        (change.new.fraction() > change.old.fraction())
            .then(|| format!("Far from every group lie {}.", change.in_words()))
    }
}

impl<T> Change<T> {
    /// The largest of the `changes` that are neither small nor chance, where so many `checks` share one chance
    /// of a false alarm.
    fn largest(changes: impl Iterator<Item = Self>, checks: usize) -> Option<Self> {
        let counts = |it: &Self| {
            it.old.of > 0
                && it.new.of > 0
                && it.effect() >= LEAST_EFFECT
                && it.old.p_value(it.new) < LEVEL / checks as f64
        };
        changes.filter(counts).max_by(|a, b| a.effect().total_cmp(&b.effect()))
    }

    fn effect(&self) -> f64 {
        self.old.effect(self.new)
    }

    fn in_words(&self) -> String {
        let [new, old] = [self.new, self.old].map(|share| format_share(share.fraction()));
        format!("{new} of the new rows, against {old} of the old")
    }
}

impl Change<Event> {
    fn of_events(old: &[(Event, Share)], new: &Sorted, checks: usize) -> Option<Self> {
        Self::largest(old.iter().map(|&(what, old)| Self { what, old, new: new.share(what) }), checks)
    }
}

fn by_column<T: Send>(dataset: &Dataset, work: impl Fn(usize, Sorted) -> T + Sync) -> Vec<T> {
    let sorted = |at: usize| Sorted::new(dataset.values.column(at).iter().copied());
    (0..dataset.columns.len()).into_par_iter().map(|at| work(at, sorted(at))).collect()
}

fn categories(dataset: &Dataset, column: usize) -> &[String] {
    dataset.categories.get(column).map_or(&[], Vec::as_slice)
}

/// The `scaled` columns of a `dataset` that are not categories, unless there are no such values.
fn measurements<'a>(dataset: &Dataset, scaled: Points<'a>) -> Option<CowArray<'a, f64, Ix2>> {
    let columns = Vec::from_iter((0..scaled.columns()).filter(|&at| categories(dataset, at).is_empty()));
    match columns.len() {
        count if count == 0 || scaled.is_empty() => None,
        count if count == scaled.columns() => Some(scaled.view().into()),
        _ => Some(scaled.select_columns(&columns).into()),
    }
}

/// For each row, the nearest of `centers` and its distance.
fn nearest(rows: Points, centers: &Array2<f64>) -> impl Iterator<Item = (usize, f64)> + use<> {
    let nearest = rows.nearest(Points::of(centers), Norm::Squared);
    let squares = rows.squared_distances(Points::of(centers), &nearest);
    nearest.into_iter().zip(squares).map(|(center, square)| (center as usize, square.sqrt()))
}

fn count_groups(groups: &[i32]) -> usize {
    groups.iter().max().map_or(0, |&last| (last + 1) as usize)
}

/// The records of a `dataset` that are in no group, and then those in each of `count` groups.
fn sizes(dataset: &Dataset, groups: &[i32], count: usize) -> Vec<usize> {
    let mut sizes = vec![0; count + 1];
    sizes[0] = dataset.outliers.len();
    groups.iter().for_each(|&group| sizes[(group - NOISE) as usize] += 1);
    sizes
}
