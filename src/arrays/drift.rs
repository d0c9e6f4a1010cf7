//! Whether new rows are like those that a model was fitted to. A [`Baseline`] is part of the format of saved models.
//!
//! Every check compares two shares of rows, such as those above a column's old median. That assumes no
//! distribution, holds for ties, categories and a single row, and reads in the data's own units.

use ndarray::{Array2, ArrayView1};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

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
const MOST_COLUMNS_NAMED: usize = 5;

/// Some rows, and the groups that they are in.
#[derive(Clone, Copy)]
pub struct Grouped<'a> {
    pub rows: Points<'a>,
    pub labels: &'a [i32],
}

/// What the fitted rows were like.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Baseline {
    columns: Vec<Column>,
    /// The rows in no group, and then those in each.
    sizes: Vec<usize>,
    /// Each group's mean, in the scaled columns.
    centers: Array2<f64>,
    /// How many rows lay beyond some distances from the nearest of those.
    distances: Vec<(Event, Share)>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Column {
    median: Option<f64>,
    shares: Vec<(Event, Share)>,
}

/// Something that is true of some values.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Event {
    Below(f64),
    Above(f64),
    Missing,
}

/// A difference between the old rows and the new that is neither chance nor small.
struct Change<T> {
    what: T,
    old: Share,
    new: Share,
}

impl Baseline {
    /// `own` is in the data's own units, with its gaps. `scaled` is the part of it that was fitted.
    pub fn new(own: Grouped, scaled: Grouped) -> Self {
        let groups = |rows: Grouped| rows.labels.iter().max().map_or(0, |&last| (last + 1) as usize);
        let sums = ClusterSums::new(scaled.rows, scaled.labels, groups(scaled).max(1));
        let filled = Vec::from_iter((0..groups(scaled)).filter(|&group| sums.sizes()[group] > 0));
        let centers = Points::of(&sums.means()).select(&filled);
        // A row has drawn its own group's mean toward itself. This gives its distance from the mean of the others.
        let left_out = |(nearest, distance): (usize, f64), &label: &i32| match sums.sizes()[filled[nearest]] {
            _ if label != filled[nearest] as i32 => distance,
            1 => f64::INFINITY,
            size => distance * size as f64 / (size - 1) as f64,
        };
        let distances =
            Sorted::new(nearest(scaled.rows, &centers).zip(scaled.labels).map(|(a, b)| left_out(a, b)));
        let cuts =
            DISTANCE_TAILS.iter().filter_map(|&tail| distances.highest(tail)).filter(|cut| cut.is_finite());
        let distances = distances.shares(cuts.map(|cut| Event::Above(DISTANCE_MARGIN * cut)));
        Self {
            columns: by_column(own.rows, |_, values| Column::new(&values)),
            sizes: sizes(own.labels, groups(own)),
            centers,
            distances,
        }
    }

    /// For noise and then for each group: its number, its share of the old rows, and its share of `labels`.
    pub fn shares(&self, labels: &[i32]) -> Vec<(i32, Share, Share)> {
        let (all, new) = (self.sizes.iter().sum(), sizes(labels, self.sizes.len() - 1));
        let shares = |(group, (&old, new))| {
            (group, Share { count: old, of: all }, Share { count: new, of: labels.len() })
        };
        (NOISE..).zip(self.sizes.iter().zip(new)).map(shares).collect()
    }

    /// A sentence for each way in which new rows differ. Their columns have these `names`.
    pub fn drift(&self, names: &[String], own: Grouped, scaled: Points) -> Vec<String> {
        let mut sentences = self.of_columns(names, own.rows);
        sentences.extend(self.of_distances(scaled));
        sentences.extend(self.of_groups(own.labels));
        sentences
    }

    fn of_columns(&self, names: &[String], rows: Points) -> Vec<String> {
        let checks = self.columns.iter().map(|column| column.shares.len()).sum();
        let moved = by_column(rows, |at, values| {
            let (column, name) = (&self.columns[at], excerpt(&names[at]));
            let change = values.largest_change(&column.shares, checks)?;
            let mut sentence = format!("`{name}` is {} in {}.", change.what.in_words(), change.in_words());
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

    fn of_distances(&self, scaled: Points) -> Option<String> {
        let distances = Sorted::new(nearest(scaled, &self.centers).map(|(_, distance)| distance));
        let change = distances.largest_change(&self.distances, self.distances.len())?;
        (change.new.fraction() > change.old.fraction())
            .then(|| format!("Lying far from every group: {}.", change.in_words()))
    }

    fn of_groups(&self, labels: &[i32]) -> Option<String> {
        let changes = self.shares(labels).into_iter().map(|(what, old, new)| Change { what, old, new });
        let change = Change::largest(changes, self.sizes.len())?;
        let group =
            if change.what == NOISE { "no group".to_owned() } else { format!("group {}", change.what) };
        Some(format!("In {group}: {}.", change.in_words()))
    }
}

impl Column {
    fn new(values: &Sorted) -> Self {
        let below = COLUMN_TAILS.iter().filter_map(|&tail| values.lowest(tail)).map(Event::Below);
        let above = COLUMN_TAILS.iter().filter_map(|&tail| values.highest(tail)).map(Event::Above);
        Self { median: values.median(), shares: values.shares(below.chain(above).chain([Event::Missing])) }
    }
}

impl Event {
    fn in_words(self) -> String {
        match self {
            Self::Below(cut) => format!("below {}", format_number(cut)),
            Self::Above(cut) => format!("above {}", format_number(cut)),
            Self::Missing => "missing".to_owned(),
        }
    }
}

impl<T> Change<T> {
    /// The largest of the `changes` that count, where so many `checks` share one chance of a false alarm.
    fn largest(changes: impl Iterator<Item = Self>, checks: usize) -> Option<Self> {
        let counts =
            |it: &Self| it.effect() >= LEAST_EFFECT && it.old.p_value(it.new) < LEVEL / checks as f64;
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

/// Values in rising order, and how many more were missing.
struct Sorted {
    values: Vec<f64>,
    missing: usize,
}

impl Sorted {
    fn new(values: impl Iterator<Item = f64>) -> Self {
        let mut values: Vec<f64> = values.collect();
        let all = values.len();
        values.retain(|value| !value.is_nan());
        values.sort_unstable_by(f64::total_cmp);
        Self { missing: all - values.len(), values }
    }

    /// The value that has this share of the others below it.
    fn lowest(&self, tail: f64) -> Option<f64> {
        self.values.get((tail * self.values.len() as f64) as usize).copied()
    }

    fn highest(&self, tail: f64) -> Option<f64> {
        self.values.iter().nth_back((tail * self.values.len() as f64) as usize).copied()
    }

    fn median(&self) -> Option<f64> {
        Some(self.lowest(0.5)?.midpoint(self.highest(0.5)?))
    }

    fn share(&self, event: Event) -> Share {
        let (values, of) = (&self.values, self.values.len());
        match event {
            Event::Below(cut) => Share { count: values.partition_point(|&value| value < cut), of },
            Event::Above(cut) => Share { count: of - values.partition_point(|&value| value <= cut), of },
            Event::Missing => Share { count: self.missing, of: of + self.missing },
        }
    }

    /// The share of each of `events`. Ties make neighbouring ones equal, and those count once.
    fn shares(&self, events: impl Iterator<Item = Event>) -> Vec<(Event, Share)> {
        let mut shares: Vec<_> = events.map(|event| (event, self.share(event))).collect();
        shares.dedup();
        shares
    }

    fn largest_change(&self, old: &[(Event, Share)], checks: usize) -> Option<Change<Event>> {
        Change::largest(old.iter().map(|&(what, old)| Change { what, old, new: self.share(what) }), checks)
    }
}

fn by_column<T: Send>(rows: Points, work: impl Fn(usize, Sorted) -> T + Sync) -> Vec<T> {
    let (view, sorted) = (rows.view(), |column: ArrayView1<f64>| Sorted::new(column.iter().copied()));
    (0..rows.columns()).into_par_iter().map(|at| work(at, sorted(view.column(at)))).collect()
}

/// For each row, the nearest of `centers` and its distance. Nothing, if there are no centres.
fn nearest(rows: Points, centers: &Array2<f64>) -> impl Iterator<Item = (usize, f64)> + use<> {
    let found = (!centers.is_empty() && !rows.is_empty()).then(|| {
        let nearest = rows.nearest(Points::of(centers), Norm::Squared);
        let squares = rows.squared_distances(Points::of(centers), &nearest);
        nearest.into_iter().zip(squares)
    });
    found.into_iter().flatten().map(|(center, square)| (center as usize, square.sqrt()))
}

/// The rows in no group, and then those in each of so many `groups`.
fn sizes(labels: &[i32], groups: usize) -> Vec<usize> {
    let mut sizes = vec![0; groups + 1];
    labels.iter().for_each(|&label| sizes[(label - NOISE) as usize] += 1);
    sizes
}
