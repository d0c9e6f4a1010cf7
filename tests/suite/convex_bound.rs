//! No three convex clusters are more than 94.4% accurate on Balance-scale.
//!
//! If every row of a conflict were in its own class's cluster, two convex clusters would share a point.
//! So each conflict holds an error, and conflicts with no row in common hold one each.

use std::cmp::Ordering;
use std::collections::BTreeMap;

type Row = [i32; 4];

fn rows() -> Vec<Row> {
    (0..625).map(|index| [125, 25, 5, 1].map(|place| index / place % 5 + 1)).collect()
}

fn class([left_weight, left_distance, right_weight, right_distance]: Row) -> Ordering {
    (left_weight * left_distance).cmp(&(right_weight * right_distance))
}

/// The sets of rows whose segments, each within one class, meet those of another class.
fn conflicts(rows: &[Row]) -> Vec<Vec<usize>> {
    // Points are in twelfths, so that a segment's halves, thirds and quarters are whole.
    let mut segments_through: BTreeMap<Row, Vec<[usize; 2]>> = BTreeMap::new();
    for a in 0..rows.len() {
        for b in (a..rows.len()).filter(|&b| class(rows[a]) == class(rows[b])) {
            for twelfths in if a == b { &[6][..] } else { &[3, 4, 6, 8, 9] } {
                let point: Row =
                    std::array::from_fn(|at| (12 - twelfths) * rows[a][at] + twelfths * rows[b][at]);
                if *twelfths == 6 || point.iter().all(|value| value % 12 == 0) {
                    segments_through.entry(point).or_default().push([a, b]);
                }
            }
        }
    }
    let mut found = Vec::new();
    for segments in segments_through.values() {
        for (index, first) in segments.iter().enumerate() {
            for second in segments[..index].iter().filter(|it| class(rows[it[0]]) != class(rows[first[0]])) {
                let mut conflict = [*first, *second].concat();
                conflict.dedup();
                found.push(conflict);
            }
        }
    }
    found
}

#[test]
fn at_least_35_conflicts_share_no_row() {
    let rows = rows();
    let (mut open, mut taken) = (conflicts(&rows), Vec::new());
    while !open.is_empty() {
        let mut load = vec![0; rows.len()];
        open.iter().flatten().for_each(|&row| load[row] += 1);
        let burden = |conflict: &&Vec<usize>| conflict.iter().map(|&row| load[row]).sum::<usize>();
        let lightest = open.iter().min_by_key(burden).unwrap().clone();
        open.retain(|conflict| conflict.iter().all(|row| !lightest.contains(row)));
        taken.push(lightest);
    }
    assert!(taken.len() >= 35, "only {} conflicts", taken.len());

    // Purity may give two clusters one class, but then it loses all of another, of 49 rows or more.
    let size = |wanted| rows.iter().filter(|&&row| class(row) == wanted).count();
    assert_eq!([Ordering::Less, Ordering::Equal, Ordering::Greater].map(size), [288, 49, 288]);
}
