//! How `k: auto` chose, in words and curves.

use super::listed;
use crate::exhibit::{Axis, Cell, Chart, Exhibit, Figure, Guide, Heading, Line, Panel, Table};
use crate::runner::{KChoice, KScore};

type Index = fn(&KScore) -> Option<f64>;

const SECOND_OPINIONS: [(&str, Index); 2] =
    [("CH", |score| score.ch), ("silhouette", |score| score.silhouette)];

pub fn sentence(choice: &KChoice) -> String {
    let (k, last) = (choice.elbow(), choice.scores.len());
    let peaks = SECOND_OPINIONS.iter().filter_map(|(name, index)| Some((name, choice.peak(index)?)));
    let dissent = listed(
        peaks
            .clone()
            .filter(|&(_, peak)| peak != k)
            .map(|(name, peak)| format!("{name} peaks at k = {peak}")),
    );
    let rest = match peaks.count() {
        0 => String::new(),
        _ if dissent.is_empty() => ", and CH and the silhouette agree".to_owned(),
        _ => format!(". The other indices do not all agree: {dissent}"),
    };
    format!("The elbow of the k-means SSE over k = 1 to {last} is at k = {k}{rest}.")
}

/// The curves and their values. `heading` makes a heading from a name, a title and a caption.
pub fn exhibits(choice: &KChoice, heading: impl Fn(&str, &str, &str) -> Heading) -> [Exhibit; 2] {
    let panel = |(name, index): (&str, Index)| {
        let points = choice
            .scores
            .iter()
            .zip(1..)
            .filter_map(|(score, k)| Some((f64::from(k), index(score)?.into())))
            .collect();
        let chosen = Guide::vertical("the elbow", choice.elbow() as f64);
        let chart = Chart::Lines(vec![Line { name: String::new(), points }]);
        Panel {
            guides: vec![chosen],
            ..Panel::new(Axis::Whole("k".to_owned()), Axis::Plain(name.to_owned()), chart)
        }
    };
    let sse: (&str, Index) = ("SSE", |score| Some(score.sse));
    let caption = format!(
        "The best of ten k-means starts at each k, on {} rows. Higher is better for CH and the silhouette.",
        choice.rows
    );
    let figure = Figure {
        heading: heading("choosing-k", "Choosing k", &caption),
        panels: [sse].into_iter().chain(SECOND_OPINIONS).map(panel).collect(),
    };
    let row = |(index, score): (usize, &KScore)| {
        vec![Cell::from(index + 1), score.sse.into(), score.ch.into(), score.silhouette.into()]
    };
    let heading = heading("scores-by-k", "Scores at each k", "The values behind the curves.");
    [
        figure.into(),
        Table::new(heading, ["k", "SSE", "CH", "silhouette"], choice.scores.iter().enumerate().map(row))
            .into(),
    ]
}
