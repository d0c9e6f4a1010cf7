//! Figures of what one model holds beyond its labels.

use super::groups::number_by_size;
use super::picture::{Dot, averaged};
use crate::Result;
use crate::algorithms::{Components, Dendrogram, Model};
use crate::exhibit::{
    Axis, Chart, Exhibit, Figure, Guide, Heading, Line, Merge, Panel, PointSet, format_number, group_name,
};
use crate::numeric::neighbors::DisjointSets;
use crate::numeric::{Deadline, Kernel, Points, Reduction, column_means};

/// The most leaves that a dendrogram shows.
const LEAVES: usize = 30;

/// The figures of a `model` of these `points`. A dot stands for at least `rows_per_dot` of them, and a
/// dendrogram's leaf for `fewest_in_leaf`.
pub(super) fn of(
    model: &Model,
    points: Points,
    [rows_per_dot, fewest_in_leaf]: [usize; 2],
    deadline: &Deadline,
) -> Result<Vec<Exhibit>> {
    if model.dendrogram.is_none() && model.components.is_none() {
        return Ok(Vec::new());
    }
    let mut labels = model.labels.clone();
    number_by_size(&mut labels);
    let mut figures =
        Vec::from_iter(model.dendrogram.as_ref().and_then(|tree| dendrogram(tree, &labels, fewest_in_leaf)));
    if let Some(components) = &model.components {
        // A kernel of degree 1 is plain PCA, and needs no more memory than the fit did, however many the columns.
        let centered = &points.view() - &ndarray::aview1(&column_means(points));
        let count = components.rows.ncols().min(points.columns());
        let plain = Reduction::kernel_pca(Points::of(&centered), Kernel::Polynomial(1), count, deadline)?;
        figures.push(contributions(components, &plain.contributions()));
        figures.extend(
            (components.rows.ncols() > 1)
                .then(|| groups(Points::of(&components.rows), &labels, rows_per_dot)),
        );
    }
    Ok(figures.into_iter().map(Exhibit::from).collect())
}

/// The last merges, if there are any, with the cut that gave the `labels`.
fn dendrogram(tree: &Dendrogram, labels: &[i32], fewest_in_leaf: usize) -> Option<Figure> {
    let k = labels.iter().max().map_or(0, |&last| (last + 1) as usize).max(1);
    let has_full_leaves =
        |&count: &usize| number_by_size(&mut tree.cut(count)).last() >= Some(&fewest_in_leaf);
    let count = (2..=tree.distinct_rows.min(LEAVES)).rev().find(has_full_leaves)?;
    let leaf_of = tree.cut(count);
    // As (cluster, number of rows) for each leaf.
    let mut leaves = vec![(0, 0); count];
    for (&leaf, &cluster) in leaf_of.iter().zip(labels) {
        leaves[leaf as usize] = (cluster, leaves[leaf as usize].1 + 1);
    }
    let name = |(cluster, rows)| if k <= count { format!("{cluster} ({rows})") } else { format!("({rows})") };
    let leaves = leaves.into_iter().map(name).collect();

    // Nodes are numbered as in SciPy's linkage matrix: the leaves first, and then each merge. `nodes` holds
    // the present node of each set, under its lowest leaf.
    let (sets, mut nodes) = (DisjointSets::new(count), Vec::from_iter(0..count));
    let mut merges = Vec::new();
    for link in &tree.links[tree.rows() - count..] {
        let [a, b] = [link.low, link.high].map(|row| sets.root(leaf_of[row] as usize));
        merges.push(Merge { left: nodes[a.min(b)], right: nodes[a.max(b)], height: link.distance });
        sets.join(a, b);
        nodes[a.min(b)] = count + merges.len() - 1;
    }

    let across = Axis::Plain(if k <= count { "cluster (rows)" } else { "(rows)" }.to_owned());
    let mut panel =
        Panel::new(across, Axis::Plain("height".to_owned()), Chart::Dendrogram { leaves, merges });
    panel
        .guides
        .extend(tree.cut_height(k).map(|value| Guide::horizontal(format!("cut into {k} clusters"), value)));
    let caption = format!("The last {} of {} merges.", count - 1, tree.links.len());
    Some(Figure { heading: Heading::new("dendrogram", "Dendrogram", caption), panels: vec![panel] })
}

/// The cumulative explained variance of the kernel's components, beside that of `plain` PCA.
fn contributions(components: &Components, plain: &[f64]) -> Figure {
    let name = match components.kernel {
        Kernel::Gaussian(sigma) => format!("Kernel PCA, σ = {}", format_number(sigma)),
        Kernel::Polynomial(degree) => format!("Kernel PCA, q = {degree}"),
    };
    let lines = Chart::Lines(vec![cumulative(name, &components.shares), cumulative("PCA".to_owned(), plain)]);
    let limit = |(components, value)| Guide::horizontal(format!("Limit for {components} components"), value);
    let panel = Panel::new(
        Axis::Whole("Components".to_owned()),
        Axis::Percent("Cumulative contribution".to_owned()),
        lines,
    );
    Figure {
        heading: Heading::new(
            "contributions",
            "Variance held by the first components",
            "Each curve is a share of the variance in its own space: that of the kernel's features, or of the columns.",
        ),
        panels: vec![Panel { guides: components.targets.iter().copied().map(limit).collect(), ..panel }],
    }
}

fn cumulative(name: String, shares: &[f64]) -> Line {
    let totals = shares.iter().scan(0.0, |total, share| {
        *total += share;
        Some((*total).into())
    });
    Line { name, points: (1..).map(f64::from).zip(totals).collect() }
}

fn groups(rows: Points, labels: &[i32], rows_per_dot: usize) -> Figure {
    let axis = |component: usize| Axis::Plain(format!("Component {}", component + 1));
    let panel = |component: usize| {
        let dots = rows.rows().zip(labels).map(|(row, &label)| (row[0], row[component], label));
        let set = |dots: &[Dot]| PointSet {
            name: group_name(dots[0].2),
            points: dots.iter().map(|dot| (dot.0, dot.1)).collect(),
        };
        let sets = averaged(dots.collect(), rows_per_dot).chunk_by(|a, b| a.2 == b.2).map(set).collect();
        Panel::new(axis(0), axis(component), Chart::Scatter(sets))
    };
    let caption = match rows_per_dot {
        1 => "Each dot is a row, projected by kernel PCA.".to_owned(),
        _ => format!(
            "Each dot is the mean of {rows_per_dot} or more nearby rows of one group, projected by kernel PCA."
        ),
    };
    Figure {
        heading: Heading::new("components", "The groups on the first components", caption),
        panels: (1..rows.columns().min(3)).map(panel).collect(),
    }
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;

    use super::*;
    use crate::algorithms::{Hierarchical, Linkage};
    use crate::numeric::matrix;
    use crate::numeric::testing::normal_rows;

    #[test]
    fn a_dendrogram_shows_the_top_merges_and_the_cut() {
        let panel = |rows: &Array2<f64>| {
            let fit = crate::cluster(
                Hierarchical { linkage: Linkage::Single, ..Hierarchical::default() },
                rows,
                2,
                1,
            )
            .unwrap();
            dendrogram(fit.model().dendrogram.as_ref().unwrap(), fit.labels(), 1).unwrap().panels.remove(0)
        };
        let small = panel(&matrix(vec![0.0, 10.0, 1.0, 10.0], 1));
        let merges = vec![Merge { left: 0, right: 2, height: 1.0 }, Merge { left: 3, right: 1, height: 9.0 }];
        assert_eq!(
            small.chart,
            Chart::Dendrogram { leaves: ["0 (1)", "1 (2)", "0 (1)"].map(String::from).into(), merges }
        );
        assert_eq!(small.guides[0].value, 5.0);
        assert!(
            matches!(panel(&normal_rows(500, 2)).chart, Chart::Dendrogram { leaves, .. } if leaves.len() == 30)
        );
    }
}
