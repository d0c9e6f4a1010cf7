//! How the items go with each other, and with spending.

use super::answers::Answers;
use crate::exhibit::{Axis, Cell, Chart, Figure, Heading, Panel, Section, Table};
use crate::stats::{Correlation, pearson};
use crate::studies::named_row;

pub fn section(answers: &Answers) -> Section {
    let items: Vec<Vec<f64>> = answers.items.columns().into_iter().map(|item| item.to_vec()).collect();
    let mut values = vec![vec![None; items.len()]; items.len()];
    for (a, b) in (0..items.len()).flat_map(|a| (0..=a).map(move |b| (a, b))) {
        let r = pearson(&items[a], &items[b]).map(|found| if a == b { 1.0 } else { found.r });
        (values[a][b], values[b][a]) = (r, r);
    }
    let (names, title) = (&answers.names, "Correlations between the items");
    let caption = format!("Pearson's r over the {} answers that were kept.", answers.items.nrows());
    let rows = names.iter().zip(&values).map(|(name, values)| named_row(name, values.iter().copied()));
    let columns = std::iter::once("Item").chain(names.iter().map(String::as_str));
    let table = Table::new(Heading::new("correlations", title, &caption), columns, rows);
    let map =
        Chart::HeatMap { rows: names.clone(), columns: names.clone(), values, measure: "Pearson's r".into() };
    let panels = vec![Panel::new(Axis::Plain("Item".into()), Axis::Plain("Item".into()), map)];
    let figure = Figure { heading: Heading::new("correlation-map", title, caption), panels };

    let mut exhibits = vec![figure.into(), table.into()];
    exhibits.extend(answers.spending.as_ref().map(|spending| with_spending(names, &items, spending).into()));
    Section::new("Correlations", Vec::new(), exhibits)
}

fn with_spending(names: &[String], items: &[Vec<f64>], spending: &[f64]) -> Table {
    let correlation = |item: &Vec<f64>| {
        let pairs = item.iter().zip(spending).filter(|(_, spent)| !spent.is_nan());
        let (item, spending): (Vec<f64>, Vec<f64>) = pairs.unzip();
        pearson(&item, &spending)
    };
    let mut found: Vec<(&String, Correlation)> =
        names.iter().zip(items).filter_map(|(name, item)| Some((name, correlation(item)?))).collect();
    found.sort_by(|a, b| b.1.r.total_cmp(&a.1.r));
    let row = |((name, found), rank): ((&String, Correlation), usize)| -> Vec<Cell> {
        let (low, high) = found.interval.unzip();
        vec![name.as_str().into(), rank.into(), found.r.into(), low.into(), high.into(), found.n.into()]
    };
    let caption = "Pearson's r of each item with total spending, the highest first, and its 95% interval.";
    let heading = Heading::new("spending-correlations", "What goes with total spending", caption);
    Table::new(heading, ["Item", "Rank", "r", "Low", "High", "n"], found.into_iter().zip(1..).map(row))
}
