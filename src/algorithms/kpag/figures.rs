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
    let panel = |component: usize| {
        let set = |cluster: i32| {
            let members = rows.rows().zip(labels).filter(|&(_, &label)| label == cluster);
            PointSet {
                name: format!("Cluster {cluster}"),
                points: members.map(|(row, _)| (row[0], row[component])).collect(),
            }
        };
        let last = labels.iter().copied().max().unwrap_or(0);
        Panel::new(axis(0), axis(component), Chart::Scatter((0..=last).map(set).collect()))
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
