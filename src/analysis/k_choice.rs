//! How a rule chose k, in words and curves.

use super::listed;
use crate::exhibit::{Axis, Cell, Chart, Exhibit, Figure, Guide, Heading, Line, Panel, Table};
use crate::structure::{Ground, KChoice, KScore, Rule};

type Index = fn(&KScore) -> Option<f64>;

/// The curves that a rule's choice is shown with.
fn indices(rule: Rule) -> [(&'static str, Index); 3] {
    let last: (&str, Index) = match rule {
        Rule::Auto | Rule::Elbow | Rule::Silhouette => ("silhouette", |score| score.silhouette),
        Rule::Ch | Rule::Bic => ("BIC", |score| score.bic),
        Rule::Gap => ("gap", |score| score.gap.map(|(gap, _)| gap)),
    };
    [("SSE", |score| Some(score.sse)), ("CH", |score| score.ch), last]
}

pub fn sentence(choice: &KChoice) -> String {
    let KChoice { rule, k, ground, scores, .. } = choice;
    let (best, range) = (rule.best(scores), format!("k = 1 to {}", scores.len()));
    let found = match rule {
        Rule::Elbow => return elbow(choice, &range),
        Rule::Auto | Rule::Silhouette => "the silhouette of k-means peaks",
        Rule::Ch => "the CH of k-means peaks",
        Rule::Gap => "the gap statistic of k-means levels off",
        Rule::Bic => "the BIC of k-means is least",
    };
    let reason = match ground {
        None => format!("Over {range}, {found} at k = {best}."),
        Some(Ground::Valleys) => {
            format!("Over {range}, {found} at k = {best}, but k = {k} is the most groups that valleys part.")
        }
        Some(Ground::Fewer) => format!(
            "Over {range}, {found} at k = {best}, but most of those groups run into each other. Up to 10, it peaks at k = {k}."
        ),
        Some(Ground::Segments) => format!(
            "Over {range}, no valley parts the groups at the silhouette's peak. The rows do look like a mixture, so they are cut into the best number of segments up to 10, which is {k}."
        ),
        Some(Ground::OneCloud) => format!(
            "Over {range}, k-means finds no sign of more than one group. To cut the rows into segments anyway, give a k, or `elbow`."
        ),
    };
    let edge = if *k == scores.len() && *k > 1 {
        " That is the last k tried, so a larger `k_max` may do better."
    } else {
        ""
    };
    reason + edge
}

/// The elbow is a rough guide, so it comes with two second opinions.
fn elbow(choice: &KChoice, range: &str) -> String {
    let others = [("CH", Rule::Ch), ("silhouette", Rule::Silhouette)]
        .map(|(name, rule)| (name, rule.best(&choice.scores)));
    let dissent = others.iter().filter(|&&(_, peak)| peak != choice.k);
    let dissent = listed(dissent.map(|(name, peak)| format!("{name} peaks at k = {peak}")));
    let rest = match dissent.is_empty() {
        _ if choice.scores.iter().all(|score| score.silhouette.is_none()) => String::new(),
        true => ", and CH and the silhouette agree".to_owned(),
        false => format!(". The other indices do not all agree: {dissent}"),
    };
    format!("The elbow of the k-means SSE over {range} is at k = {}{rest}.", choice.k)
}

/// The curves and their values. `heading` makes a heading from a name, a title and a caption.
pub fn exhibits(choice: &KChoice, heading: impl Fn(&str, &str, &str) -> Heading) -> [Exhibit; 2] {
    let indices = indices(choice.rule);
    let panel = |&(name, index): &(&str, Index)| {
        let points =
            choice.scores.iter().zip(1..).filter_map(|(score, k)| Some((f64::from(k), index(score)?.into())));
        let label = if choice.rule == Rule::Elbow { "the elbow" } else { "the k chosen" };
        let chart = Chart::Lines(vec![Line { name: String::new(), points: points.collect() }]);
        Panel {
            guides: vec![Guide::vertical(label, choice.k as f64)],
            ..Panel::new(Axis::Whole("k".to_owned()), Axis::Plain(name.to_owned()), chart)
        }
    };
    let better = match indices[2].0 {
        "BIC" => "CH, and lower for the BIC".to_owned(),
        name => format!("CH and the {name}"),
    };
    let ties = if choice.rule == Rule::Auto { ", scored with tied values spread out" } else { "" };
    let caption = format!("k-means at each k, on {} rows{ties}. Higher is better for {better}.", choice.rows);
    let figure = Figure {
        heading: heading("choosing-k", "Choosing k", &caption),
        panels: indices.iter().map(panel).collect(),
    };

    // A long table is cut to the first few and those around the choice. The figure has all.
    let is_listed =
        |&(_, k): &(&KScore, usize)| k <= 10 || k.abs_diff(choice.k) <= 5 || choice.rule == Rule::Elbow;
    let row = |(score, k): (&KScore, usize)| {
        [Cell::from(k)].into_iter().chain(indices.iter().map(|(_, index)| index(score).into())).collect()
    };
    let heading = heading(
        "scores-by-k",
        "Scores at each k",
        "The values behind the curves, up to 10 and near the k chosen.",
    );
    let names = ["k"].into_iter().chain(indices.map(|(name, _)| name));
    [
        figure.into(),
        Table::new(heading, names, choice.scores.iter().zip(1..).filter(is_listed).map(row)).into(),
    ]
}
