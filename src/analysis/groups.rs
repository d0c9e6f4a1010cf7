//! A clustering's groups in words, tables and a picture.

use super::listed;
use crate::exhibit::{Axis, Cell, Chart, Exhibit, Figure, Heading, Panel, PointSet, Table, format_share};
use crate::runner::{GroupsFound, Structure};
use crate::stats::{Summary, mean};

/// A column sets a group apart if the group's mean is this many deviations from that of all rows.
const DISTINCT: f64 = 0.4;
const MOST_TRAITS: usize = 4;
/// The most columns of centres in the report. `centers.csv` has all.
const MOST_COLUMNS: usize = 40;

/// The groups' two tables and their picture. `heading` makes a heading from a name, a title and a caption.
pub fn exhibits(
    found: &GroupsFound,
    columns: &[String],
    heading: impl Fn(&str, &str, &str) -> Heading,
) -> [Exhibit; 3] {
    let sizes = heading("groups", "Groups", "The largest first. An offset is from the mean of all rows.");
    let means = heading("centers", "Centres", "Each group's mean, in the data's own units.");
    let picture = heading(
        "view",
        "The groups in two dimensions",
        "Up to 3,000 rows, on the first two principal components.",
    );
    [
        overview(found, columns, sizes).into(),
        centers(found, columns, means).into(),
        view(found, picture).into(),
    ]
}

/// Each group's size and distinguishing columns.
fn overview(found: &GroupsFound, columns: &[String], heading: Heading) -> Table {
    let rows = found.sizes.iter().sum::<usize>() + found.noise;
    let row = |name: Cell, size: usize, words: String| {
        vec![name, size.into(), Cell::Share(size as f64 / rows as f64), words.into()]
    };
    let groups = found
        .sizes
        .iter()
        .enumerate()
        .map(|(group, &size)| row(group.to_string().into(), size, traits(found, columns, group)));
    let noise = (found.noise > 0).then(|| row("noise".into(), found.noise, String::new()));
    Table::new(heading, ["group", "rows", "share", "what sets it apart"], groups.chain(noise))
}

fn traits(found: &GroupsFound, columns: &[String], group: usize) -> String {
    if found.sizes[group] < found.fewest_shown {
        return "too few rows to describe".to_owned();
    }
    let offsets = found.centers[group]
        .iter()
        .zip(&found.means)
        .zip(&found.deviations)
        .map(|((center, mean), sd)| (center - mean) / sd);
    let mut offsets: Vec<(&String, f64)> =
        columns.iter().zip(offsets).filter(|(_, z)| z.is_finite() && z.abs() >= DISTINCT).collect();
    offsets.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
    let words = |&(column, z): &(&String, f64)| {
        format!("{} {column} ({z:+.1} sd)", if z > 0.0 { "high" } else { "low" })
    };
    if offsets.is_empty() {
        "near the mean in every column".to_owned()
    } else {
        listed(offsets.iter().take(MOST_TRAITS).map(words))
    }
}

/// The groups' means in the data's own units.
fn centers(found: &GroupsFound, columns: &[String], heading: Heading) -> Table {
    let row = |name: String, size: usize, values: &[f64]| -> Vec<Cell> {
        let values = values
            .iter()
            .take(MOST_COLUMNS)
            .map(|&value| (size >= found.fewest_shown).then_some(value).into());
        [name.into(), size.into()].into_iter().chain(values).collect()
    };
    let groups = found
        .sizes
        .iter()
        .zip(&found.centers)
        .enumerate()
        .map(|(group, (&size, center))| row(group.to_string(), size, center));
    let all = row("all".to_owned(), found.sizes.iter().sum::<usize>() + found.noise, &found.means);
    let names = ["group", "rows"].into_iter().chain(columns.iter().take(MOST_COLUMNS).map(String::as_str));
    let mut table = Table::new(heading, names, groups.chain([all]));
    let file = format!("{}centers.csv", found.folder);
    if found.sizes.iter().any(|&size| size < found.fewest_shown) {
        table.notes.push(format!(
            "The centre of so few rows would give away their records, so it is only in {file}."
        ));
    }
    if columns.len() > MOST_COLUMNS {
        table.notes.push(format!(
            "These are the first {MOST_COLUMNS} columns. All {} are in {file}.",
            columns.len()
        ));
    }
    table
}

fn view(found: &GroupsFound, heading: Heading) -> Figure {
    let set = |group: i32| {
        let points: Vec<(f64, f64)> = found
            .structure
            .view
            .iter()
            .filter(|point| point.2 == group)
            .map(|point| (point.0, point.1))
            .collect();
        let name = if group < 0 { "noise".to_owned() } else { format!("group {group}") };
        (!points.is_empty()).then_some(PointSet { name, points })
    };
    let [x, y] = [0, 1].map(|axis| {
        Axis::Plain(format!(
            "component {} ({} of the variance)",
            axis + 1,
            format_share(found.structure.view_shares[axis])
        ))
    });
    let sets = (0..found.sizes.len() as i32).chain([-1]).filter_map(set).collect();
    Figure { heading, panels: vec![Panel::new(x, y, Chart::Scatter(sets))] }
}

/// Whether the groups are real, and whether they are stable, in a sentence or two each.
pub fn checks(structure: &Structure) -> Vec<String> {
    let separation = match (structure.silhouette, mean(&structure.shuffled)) {
        (None, _) => "There is little structure to judge: the silhouette needs two groups or more, and more rows than groups.".to_owned(),
        (Some(own), None) => format!("The silhouette is {own:.2}. With each column shuffled, the same method finds no groups to compare with."),
        (Some(own), Some(shuffled)) => {
            let (finding, meaning) = separation(own, own - shuffled);
            format!("{finding}: the silhouette is {own:.2}, against {shuffled:.2} with each column shuffled on its own. {meaning}")
        }
    };
    let stability = Summary::of(&structure.stability).map(|Summary { mean, min, n, .. }| {
        let word = if mean >= 0.8 { "stable" } else if mean >= 0.6 { "only fairly stable" } else { "unstable" };
        let rows = structure.resampled_rows;
        format!("The groups are {word}: {n} refits on resamples of {rows} rows agree with them at a mean adjusted Rand index of {mean:.2} (worst {min:.2}).")
    });
    [separation].into_iter().chain(stability.filter(|_| structure.silhouette.is_some())).collect()
}

/// The thresholds on the silhouette are Kaufman and Rousseeuw's. Shuffling keeps whatever lies within
/// one column, so a high silhouette with no `excess` over the shuffled one may still show real groups.
fn separation(silhouette: f64, excess: f64) -> (&'static str, &'static str) {
    match silhouette {
        0.7.. => ("There is clear structure", "The groups stand well apart."),
        0.5.. if excess >= 0.05 => ("There is fairly clear structure", "The groups mostly stand apart."),
        0.5.. => (
            "The evidence is mixed",
            "Whatever parts the groups lies within single columns, so look at the picture.",
        ),
        0.25.. if excess >= 0.05 => {
            ("There is weak structure", "The groups overlap, so their borders are a convenience.")
        }
        _ if excess >= 0.1 => {
            ("There is weak structure", "The groups overlap heavily, so their borders are a convenience.")
        }
        _ => (
            "There is little structure",
            "Any data can be cut into groups, so read these as slices of one cloud, not as kinds.",
        ),
    }
}
