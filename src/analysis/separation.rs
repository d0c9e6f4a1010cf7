//! Whether groups are real, in words.

use super::some_of;
use crate::exhibit::format_share;
use crate::input::counted;
use crate::runner::{GroupsFound, OutliersFound, Structure};
use crate::stats::{Summary, mean};
use crate::structure::{Clarity, Separation};

/// The most groups or columns that a sentence names.
const MOST_NAMED: usize = 6;
/// With fewer rows than these in a group, only a very wide valley would show.
const FEW_ROWS: usize = 10;

/// The outliers, the verdict, the stability and any better algorithm, in a sentence or two each.
pub fn checks(found: &GroupsFound, columns: &[String]) -> Vec<String> {
    let structure = &found.structure;
    let verdict = match &structure.separation {
        Some(separation) => verdict(separation, found),
        None => shuffled(structure),
    };
    let better = structure.better.as_ref().map(|(name, count)| {
        let (shape, k) = if name == "dbscan" { ("not round", String::new()) } else { ("oblong", format!(" --k {count}")) };
        format!(
            "Another algorithm would suit, as when groups are {shape}: {name} finds {count} clear ones. Try `--algorithm {name}{k}`."
        )
    });
    let outliers = found.outliers.as_ref().map(|it| outliers(it, columns));
    [outliers, Some(verdict), stability(structure), better].into_iter().flatten().collect()
}

fn outliers(found: &OutliersFound, columns: &[String]) -> String {
    let names = Vec::from_iter(found.columns.iter().filter_map(|&column| columns.get(column).cloned()));
    let (subject, they, are) = match found.rows {
        1 => ("1 row is an outlier".to_owned(), "It", "is"),
        rows => (format!("{rows} rows are outliers"), "They", "are"),
    };
    let fate = match found.are_set_aside {
        true => format!("{they} {are} set aside: in no group or score, and -1 in labels.csv."),
        false => format!(
            "{they} {are} kept, and can sway the scaling and take a group. Setting `outliers` (`--outliers`) to `set-aside` prevents that."
        ),
    };
    format!("{subject}, far beyond all others in {}. {fate}", some_of(&names, MOST_NAMED))
}

fn verdict(separation: &Separation, found: &GroupsFound) -> String {
    let Separation { clarity, borders, valleys, floor, touching, unjudged, .. } = separation;
    let named = |groups: &[usize]| some_of(&Vec::from_iter(groups.iter().map(usize::to_string)), MOST_NAMED);
    let floor = match floor.unwrap_or(0.0) {
        0.0 => "is empty".to_owned(),
        floor => format!("falls to {} of the thinner group's density", format_share(floor)),
    };
    let parted = match (borders, valleys == borders) {
        (1, _) => format!("a valley parts the two groups, and {floor}"),
        (_, true) => {
            format!("valleys part all {borders} pairs of neighbouring groups, and the typical one {floor}")
        }
        _ => format!(
            "valleys part {valleys} of the {borders} pairs of neighbouring groups, and the typical one {floor}"
        ),
    };
    let mut sentences = vec![match clarity {
        Clarity::Clear => format!("There is clear structure: {parted}."),
        Clarity::Weak => format!("There is weak structure: {parted}."),
        Clarity::None if found.sizes.len() == 1 => "There is no structure to show: the rows are not parted.".to_owned(),
        Clarity::None if *borders == 0 => "There is no structure to show: it takes two groups of several rows.".to_owned(),
        Clarity::None => {
            "There is no structure to show: no sure valley of density parts these groups. Read them as slices of one \
             cloud, or as the values of single columns, and not as kinds."
                .to_owned()
        }
    }];
    if *clarity == Clarity::None && found.sizes.get(1).is_some_and(|&size| size < FEW_ROWS) && *borders > 0 {
        sentences.push("With so few rows, only a very wide valley would show.".to_owned());
    }
    if *clarity != Clarity::None {
        let sets = touching.iter().take(3).map(|set| format!("Groups {} run into each other.", named(set)));
        sentences.extend(sets.chain((touching.len() > 3).then(|| "So do others.".to_owned())));
    }
    match unjudged[..] {
        [] => {}
        [only] => sentences.push(format!("Group {only} has too few rows to judge.")),
        _ => sentences.push(format!("Groups {} have too few rows to judge.", named(unjudged))),
    }
    sentences.extend(found.structure.silhouette.map(|value| format!("The silhouette is {value:.2}.")));
    sentences.join(" ")
}

/// All that results before format 3 hold.
fn shuffled(structure: &Structure) -> String {
    let own = structure.silhouette.map(|own| match mean(&structure.shuffled) {
        Some(shuffled) => format!(
            "The silhouette is {own:.2}, against {shuffled:.2} with each column shuffled on its own. "
        ),
        None => format!("The silhouette is {own:.2}. "),
    });
    own.unwrap_or_default() + "To learn whether valleys part the groups, run the experiment again."
}

fn stability(structure: &Structure) -> Option<String> {
    let Summary { mean, min, n, .. } = structure.silhouette.and(Summary::of(&structure.stability))?;
    // The word goes by the figure as it is printed.
    let word = match mean {
        0.795.. => "stable",
        0.595.. => "only fairly stable",
        _ => "unstable",
    };
    Some(format!(
        "The groups are {word}: {} on resamples of {} rows agree with them at a mean adjusted Rand index of {mean:.2} (worst {min:.2}).",
        counted(n, "refit"),
        structure.resampled_rows
    ))
}
