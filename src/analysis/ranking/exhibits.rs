//! A ranking's tables and figures.

use super::Standings;
use crate::analysis::sample::as_gain;
use crate::exhibit::{Axis, Cell, Chart, Exhibit, Figure, Panel, PointSet, Table};
use crate::experiment::Measure;
use crate::stats::PairTest;

impl Standings<'_> {
    pub(super) fn exhibits(&self) -> Vec<Exhibit> {
        let (groups, seconds) = (self.ranking.groups(self.spec.alpha), self.seconds());
        let mut all = vec![self.ranks(&groups, seconds.as_deref()).into(), self.diagram(&groups).into()];
        all.extend(seconds.map(|seconds| self.against_time(&seconds).into()));
        all.extend([self.records(), self.tests(), self.by_dataset()].map(Exhibit::from));
        all
    }

    /// Each algorithm's geometric mean time, over the datasets on which all finished that ever did.
    /// One that never did has NaN, which is shown as no value.
    fn seconds(&self) -> Option<Vec<f64>> {
        let measure = Measure::of_every_run("fit_seconds")?;
        let mut times: Vec<_> =
            self.datasets.iter().map(|it| it.means(self.results, &measure, None)).collect();
        let all = 0..self.algorithms.len();
        let finishers: Vec<usize> =
            all.clone().filter(|&at| times.iter().any(|row| row[at].is_some())).collect();
        times.retain(|row| finishers.iter().all(|&at| row[at].is_some()));
        let mean = |at: usize| {
            let logs = times.iter().map(|row| libm::log(row[at].unwrap_or(f64::NAN)));
            libm::exp(logs.sum::<f64>() / times.len() as f64)
        };
        (!times.is_empty() && !finishers.is_empty()).then(|| all.map(mean).collect())
    }

    fn ranks(&self, groups: &[Vec<usize>], seconds: Option<&[f64]>) -> Table {
        let row = |at: usize| {
            let scores: Option<Vec<f64>> = self.scores.iter().map(|row| row[at]).collect();
            let mean = scores.map(|scores| scores.iter().sum::<f64>() / scores.len() as f64);
            let own = (1..).zip(groups).filter(|(_, group)| group.contains(&at));
            vec![
                self.algorithms[at].as_str().into(),
                self.ranking.mean_ranks[at].into(),
                self.score_cell(mean, false),
                self.failures(at).into(),
                seconds.map(|seconds| seconds[at]).into(),
                own.map(|(number, _)| letters(number)).collect::<Vec<_>>().join(" ").into(),
            ]
        };
        let caption = "Rank 1 is the best. No test tells apart two algorithms that share a group's letter.";
        let mean = format!("mean {}", self.measure.name);
        let columns = ["algorithm", "mean rank", &mean, "failed on", "fit seconds", "groups"];
        Table::new(
            self.heading("ranking", "Mean ranks", caption),
            columns,
            self.ranking.order().into_iter().map(row),
        )
    }

    fn diagram(&self, groups: &[Vec<usize>]) -> Figure {
        let ranks = self.algorithms.iter().cloned().zip(self.ranking.mean_ranks.iter().copied()).collect();
        let chart = Chart::CriticalDifference { ranks, groups: groups.to_vec() };
        let caption = format!(
            "A bar joins, at its dots, algorithms that Wilcoxon's test with Holm's correction does not tell \
             apart at α = {}. That is no evidence that they are equal.",
            self.spec.alpha
        );
        Figure {
            heading: self.heading("critical-difference", "Critical differences", &caption),
            panels: vec![Panel::new(Axis::Whole("mean rank".into()), Axis::Plain(String::new()), chart)],
        }
    }

    fn against_time(&self, seconds: &[f64]) -> Figure {
        let point = |at: usize| PointSet {
            name: self.algorithms[at].clone(),
            points: vec![(seconds[at], self.ranking.mean_ranks[at])],
        };
        let points =
            self.ranking.order().into_iter().filter(|&at| !seconds[at].is_nan()).map(point).collect();
        let shared = if self.results.manifest.machine.jobs > 1 {
            " Runs shared the machine, so the times are rough."
        } else {
            ""
        };
        let caption = format!(
            "Lower left is better. A time is the geometric mean over the datasets that all finished.{shared}"
        );
        let (x, y) = (Axis::Log("seconds to fit".into()), Axis::Plain("mean rank".into()));
        Figure {
            heading: self.heading("rank-against-time", "Quality against time", &caption),
            panels: vec![Panel::new(x, y, Chart::Scatter(points))],
        }
    }

    /// The test of `a` against `b`, with its record as `a` sees it. None is tested against itself.
    fn pair_test(&self, a: usize, b: usize) -> Option<PairTest> {
        let mut pair_test =
            *self.ranking.pair_tests.iter().find(|pair_test| pair_test.pair == (a.min(b), a.max(b)))?;
        if a > b {
            pair_test.record.reverse();
        }
        Some(pair_test)
    }

    fn records(&self) -> Table {
        let order = self.ranking.order();
        let cell = |PairTest { record: [wins, ties, losses], p_adjusted, .. }| {
            // With plain slashes, a spreadsheet would read a date.
            format!("{wins} – {ties} – {losses}{}", if p_adjusted < self.spec.alpha { " *" } else { "" })
        };
        let row = |&a: &usize| {
            let cells = order.iter().map(|&b| Cell::from(self.pair_test(a, b).map(cell)));
            [self.algorithms[a].as_str().into()].into_iter().chain(cells).collect()
        };
        let caption = "The datasets on which the row wins, ties and loses against the column. \
                       A star marks a significant difference.";
        let columns = ["algorithm"].into_iter().chain(order.iter().map(|&at| self.algorithms[at].as_str()));
        Table::new(self.heading("wins", "Wins, ties and losses", caption), columns, order.iter().map(row))
    }

    fn tests(&self) -> Table {
        let order = self.ranking.order();
        let pairs = (0..order.len()).flat_map(|at| order[at..].iter().map(move |&b| (at, b)));
        let row = |(at, b): (usize, usize)| {
            let pair_test = self.pair_test(order[at], b)?;
            let names = [order[at], b].map(|at| Cell::from(self.algorithms[at].as_str()));
            let figures = [pair_test.statistic, pair_test.p, pair_test.p_adjusted].map(Cell::from);
            let significant = if pair_test.p_adjusted < self.spec.alpha { "yes" } else { "no" };
            Some([&names[..], &pair_test.record.map(Cell::from), &figures, &[significant.into()]].concat())
        };
        let caption = "Wilcoxon's signed-rank test over the datasets, two-sided, with Holm's correction.";
        let columns = ["a", "b", "wins", "ties", "losses", "statistic", "p", "p adjusted", "significant"];
        Table::new(self.heading("ranking-tests", "Each pair's test", caption), columns, pairs.filter_map(row))
    }

    fn by_dataset(&self) -> Table {
        let order = self.ranking.order();
        let gain = |score: Option<f64>| score.map(|score| as_gain(&self.measure, score));
        let row = |(block, scores): (&super::Block, &Vec<Option<f64>>)| {
            let is_best = |own: Option<f64>| scores.iter().all(|&other| gain(other) <= gain(own));
            let cells = order.iter().map(|&at| self.score_cell(scores[at], is_best(scores[at])));
            [block.name.as_str().into()].into_iter().chain(cells).collect()
        };
        let caption = "The mean over the repeats, with each dataset's best in bold. A failure has no score.";
        let columns = ["dataset"].into_iter().chain(order.iter().map(|&at| self.algorithms[at].as_str()));
        let rows = self.datasets.iter().zip(&self.scores).map(row);
        Table::new(self.heading("ranking-scores", "The scores that are ranked", caption), columns, rows)
    }

    fn score_cell(&self, score: Option<f64>, best: bool) -> Cell {
        let percent = self.measure.is_share;
        score.map_or(Cell::Empty, |mean| Cell::Mean { mean, sd: None, percent, best, marks: String::new() })
    }
}

/// a, b, …, z, aa, ab and so on, from 1.
fn letters(number: usize) -> String {
    number
        .checked_sub(1)
        .map_or_else(String::new, |at| format!("{}{}", letters(at / 26), char::from(b'a' + (at % 26) as u8)))
}
