//! Whether groups are real: the verdict, from the valleys on their borders.

use serde::{Deserialize, Serialize};

use super::borders::Borders;
use super::valley::Valley;
use crate::numeric::neighbors::DisjointSets;
use crate::numeric::{Points, argmin, parallel, quantile};

/// A valley's z at which it counts, once it is sure that the rows are not one cloud.
const LIKELY: f64 = 3.0;
/// The z at which it shows that they are not.
const SURE: f64 = 3.75;

/// For groups that overlap along every line, the counts of [`Borders::own_neighbors`] that stand for a sure valley,
/// and for a deep one.
const OWN_NEIGHBORS: [usize; 2] = [8, 10];

/// Clear groups that touch no other hold at least this share of the rows.
const CLEAR_SHARE: f64 = 0.75;
/// Their typical valley falls at least to this share of the lower peak.
const CLEAR_FLOOR: f64 = 0.5;

/// A floor below which a valley is nearly empty.
const NEARLY_EMPTY: f64 = 0.15;

/// How clearly the rows fall into groups.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Clarity {
    /// No valley parts them.
    None,
    /// Some valley does, but many groups touch, or the valleys are shallow.
    Weak,
    /// Deep valleys part nearly all of them.
    Clear,
}

/// What lies between some groups.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Separation {
    /// The verdict.
    pub clarity: Clarity,
    /// The number of pairs of neighbouring groups.
    pub borders: usize,
    /// How many of them have a valley.
    pub valleys: usize,
    /// The median density in those, as a share of that in the thinner group.
    pub floor: Option<f64>,
    /// The sets of two groups or more that no valley parts.
    pub touching: Vec<Vec<usize>>,
    /// The groups with too few rows to judge.
    pub unjudged: Vec<usize>,
    /// The number of sets of groups that valleys are likely to part, which may fall short of a verdict.
    pub parts: usize,
}

/// Two neighbouring groups, and what lies between them.
struct Border {
    smaller: usize,
    larger: usize,
    valley: Valley,
}

impl Separation {
    /// Whether the groups are clear, with next to nothing between them.
    pub fn is_beyond_doubt(&self) -> bool {
        self.clarity == Clarity::Clear && self.floor < Some(NEARLY_EMPTY)
    }

    /// Judges the groups that `labels` gives some `points` in a random order. They count from 0 to below `k`.
    pub fn of(points: Points, labels: &[i32], k: usize) -> Self {
        let groups = Borders::new(points, labels, k);
        let (pairs, judged) = (groups.neighbors(), groups.judged());
        let borders = parallel::map_ranges(pairs.len(), 1, 64 * points.values().len(), |at| {
            let (smaller, larger) = pairs[at.start];
            Border { smaller, larger, valley: valley_between(&groups, smaller, larger) }
        });
        let parts_at = |z: f64| parts(&groups, &judged, &borders, z, k);
        let parts = parts_at(LIKELY);
        // Two likely valleys are rarer by chance than one sure one.
        let is_surely_parted = parts.len() > 2 || parts_at(SURE).len() > 1;
        let rows_apart: usize = parts.iter().filter(|it| it.len() == 1).map(|it| groups.size(it[0])).sum();
        let with_valley = borders.iter().filter(|border| border.valley.z >= LIKELY);
        let mut floors = Vec::from_iter(with_valley.map(|border| border.valley.floor));
        let floor = (!floors.is_empty()).then(|| quantile(&mut floors, 0.5));
        let is_clear = rows_apart as f64 >= CLEAR_SHARE * points.len() as f64 && floor <= Some(CLEAR_FLOOR);
        Self {
            clarity: match (is_surely_parted, is_clear) {
                (false, _) => Clarity::None,
                (true, false) => Clarity::Weak,
                (true, true) => Clarity::Clear,
            },
            borders: borders.len(),
            valleys: floors.len(),
            floor,
            parts: parts.len(),
            touching: parts.into_iter().filter(|part| part.len() > 1).collect(),
            unjudged: (0..k).filter(|group| !judged.contains(group)).collect(),
        }
    }
}

/// Whether every one of `k` groups surely has a valley on each border. It stops at the first that has none.
pub(super) fn are_all_apart(points: Points, labels: &[i32], k: usize) -> bool {
    let groups = Borders::new(points, labels, k);
    groups.judged().len() == k
        && groups.neighbors().into_iter().all(|(a, b)| groups.along_line(a, b).0.z >= SURE)
}

fn valley_between(groups: &Borders, a: usize, b: usize) -> Valley {
    let (valley, do_overlap) = groups.along_line(a, b);
    if !do_overlap || valley.z >= SURE && valley.floor <= CLEAR_FLOOR {
        return valley;
    }
    match groups.own_neighbors(a, b) {
        count if count >= OWN_NEIGHBORS[1] => Valley { z: SURE, floor: 1.0 / count as f64 },
        count if count >= OWN_NEIGHBORS[0] => Valley { z: SURE, floor: CLEAR_FLOOR.next_up() },
        _ => valley,
    }
}

/// The `judged` groups, in sets that are connected by borders with no valley at `z`.
fn parts(groups: &Borders, judged: &[usize], borders: &[Border], z: f64, k: usize) -> Vec<Vec<usize>> {
    let sets = DisjointSets::new(k);
    let mut of_small: Vec<Vec<&Border>> = vec![Vec::new(); k];
    for border in borders.iter().filter(|border| border.valley.z < z) {
        match groups.is_small_beside(border.smaller, border.larger) {
            true => of_small[border.smaller].push(border),
            false => _ = sets.join(border.smaller, border.larger),
        }
    }
    // A small group has too few rows to show its valleys, so it joins one large group and is no bridge between two.
    for own in &of_small {
        if let Some(weakest) = argmin(own.iter().map(|border| border.valley.z)) {
            sets.join(own[weakest].smaller, own[weakest].larger);
        }
    }
    let mut parts = vec![Vec::new(); k];
    judged.iter().for_each(|&group| parts[sets.root(group)].push(group));
    parts.retain(|part| !part.is_empty());
    parts.iter_mut().for_each(|part| part.sort_unstable());
    parts
}
