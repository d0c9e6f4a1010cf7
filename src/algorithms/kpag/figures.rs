//! The survey paper's figures of one fit.

use super::LIMITS;
use crate::Result;
use crate::exhibit::{Axis, Chart, Exhibit, Figure, Guide, Heading, Line, Panel, PointSet, format_number};
use crate::numeric::{Deadline, Kernel, Points, Reduction, column_means};

pub(super) fn all(
    points: Points,
    kernel: Kernel,
    reduction: &Reduction,
    labels: &[i32],
    deadline: &Deadline,
) -> Result<Vec<Exhibit>> {
    // A kernel of degree 1 is plain PCA, and needs no more memory than the fit did, however many the columns.
    let centered = &points.view() - &ndarray::aview1(&column_means(points));
    let components = reduction.rows.ncols().min(points.columns());
    let plain = Reduction::kernel_pca(Points::of(&centered), Kernel::Polynomial(1), components, deadline)?;
    let mut figures = vec![contributions(kernel, reduction, &plain).into()];
    if reduction.rows.ncols() > 1 {
        figures.push(groups(Points::of(&reduction.rows), labels).into());
    }
    Ok(figures)
}

fn contributions(kernel: Kernel, reduction: &Reduction, plain: &Reduction) -> Figure {
    let name = match kernel {
        Kernel::Gaussian(sigma) => format!("Kernel PCA, σ = {}", format_number(sigma)),
        Kernel::Polynomial(degree) => format!("Kernel PCA, q = {degree}"),
    };
    let lines = Chart::Lines(vec![cumulative(name, reduction), cumulative("PCA".to_owned(), plain)]);
    let limit = |(components, value)| Guide {
        label: format!("Limit for {components} components"),
        value,
        on_x: false,
        series: None,
        group: None,
    };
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
        panels: vec![Panel { guides: LIMITS.map(limit).into(), ..panel }],
    }
}

fn cumulative(name: String, reduction: &Reduction) -> Line {
    let totals = reduction.contributions().into_iter().scan(0.0, |total, share| {
        *total += share;
        Some((*total).into())
    });
    Line { name, points: (1..).map(f64::from).zip(totals).collect() }
}

fn groups(rows: Points, labels: &[i32]) -> Figure {
    let axis = |component: usize| Axis::Plain(format!("Component {}", component + 1));
    let mut groups = vec![Vec::new(); labels.iter().max().map_or(0, |&last| last as usize + 1)];
    rows.rows().zip(labels).for_each(|(row, &label)| groups[label as usize].push(row));
    // The report numbers its groups from the largest.
    groups.sort_by_key(|members| std::cmp::Reverse(members.len()));
    let panel = |component: usize| {
        let set = |(number, members): (usize, &Vec<&[f64]>)| PointSet {
            name: format!("Group {number}"),
            points: members.iter().map(|row| (row[0], row[component])).collect(),
        };
        Panel::new(axis(0), axis(component), Chart::Scatter(groups.iter().enumerate().map(set).collect()))
    };
    Figure {
        heading: Heading::new(
            "components",
            "The groups on the first components",
            "Each point is a row, projected by kernel PCA.",
        ),
        panels: (1..rows.columns().min(3)).map(panel).collect(),
    }
}
