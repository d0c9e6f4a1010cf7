//! The algorithms ranked across the datasets.

mod exhibits;

use indexmap::IndexMap;

use super::listed;
use super::sample::{Sample, algorithm_label, as_gain, badged, by_dataset, dataset_label, measures};
use crate::Result;
use crate::exhibit::{Heading, Section, format_number, format_p};
use crate::experiment::spec::RankingSpec;
use crate::experiment::{Measure, Part};
use crate::input::counted;
use crate::runner::Results;
use crate::stats::{self, Ranking};

/// A section for each metric of the experiment's `ranking`. Its first exhibit is the table of ranks.
pub fn sections(results: &Results) -> Result<Vec<Section>> {
    let Some(spec) = &results.experiment.ranking else { return Ok(Vec::new()) };
    let section = |measure: Measure| Standings::new(results, spec, measure).section();
    Ok(measures(results.outline(), &spec.metric)?.into_iter().map(section).collect())
}

/// One metric's ranking, and what it rests on.
struct Standings<'a> {
    results: &'a Results,
    spec: &'a RankingSpec,
    measure: Measure,
    algorithms: Vec<String>,
    datasets: Vec<Block>,
    /// By dataset and then by algorithm.
    scores: Vec<Vec<Option<f64>>>,
    ranking: Ranking,
}

/// One dataset: a block of Friedman's test. Grid points that only prepare the same rows differently share a
/// block, because blocks must be independent.
struct Block {
    name: String,
    /// For each such grid point, each algorithm's case.
    variants: Vec<Vec<usize>>,
}

impl Block {
    /// Each algorithm's mean over the repeats and variants, unless one of its runs has no value.
    fn means(&self, results: &Results, measure: &Measure, part: Option<Part>) -> Vec<Option<f64>> {
        let mean = |algorithm: usize| {
            let samples =
                self.variants.iter().map(|cases| Sample::new(results, cases[algorithm], measure, part));
            let means = samples.map(|sample| sample.mean().filter(|_| sample.missing == 0));
            stats::mean(&means.collect::<Option<Vec<f64>>>()?)
        };
        (0..self.variants[0].len()).map(mean).collect()
    }
}

impl<'a> Standings<'a> {
    fn new(results: &'a Results, spec: &'a RankingSpec, measure: Measure) -> Self {
        let outline = results.outline();
        let cases = outline.select(spec.selection());
        let mut blocks: IndexMap<(&str, &str), Block> = IndexMap::new();
        for cases in by_dataset(outline, &cases) {
            let dataset = outline.dataset(cases[0]);
            let new = || Block { name: dataset_label(outline, cases[0]), variants: Vec::new() };
            let block = blocks.entry((&dataset.name, &dataset.checksum));
            let block = block.and_modify(|block| block.name.clone_from(&dataset.name)).or_insert_with(new);
            block.variants.push(cases.to_vec());
        }
        let datasets: Vec<Block> = blocks.into_values().collect();
        let first = by_dataset(outline, &cases).next().unwrap_or_default();
        let algorithms = first.iter().map(|&case| algorithm_label(outline, case)).collect();
        let scores: Vec<_> = datasets.iter().map(|block| block.means(results, &measure, spec.part)).collect();
        let gains = |row: &Vec<Option<f64>>| row.iter().map(|it| Some(as_gain(&measure, (*it)?))).collect();
        let ranking = Ranking::of(&scores.iter().map(gains).collect::<Vec<_>>());
        Self { results, spec, measure, algorithms, datasets, scores, ranking }
    }

    fn section(&self) -> Section {
        let text = [format!("{} {}", self.leader(), self.friedman()), self.pairs()];
        let title = format!("Ranking by {}", self.measure.name);
        Section::new(&title, text.into_iter().chain(self.caveats()).collect(), self.exhibits())
    }

    /// The heading of an exhibit, whose name tells the metric only if there are several.
    fn heading(&self, name: &str, title: &str, caption: &str) -> Heading {
        let metric = &self.measure.name;
        let name = if self.spec.metric.len() > 1 { format!("{name}-{metric}") } else { name.to_owned() };
        let cases = self.results.outline().select(self.spec.selection());
        badged(Heading::new(name, format!("{title}: {metric}"), caption), self.results, &cases)
    }

    fn leader(&self) -> String {
        let best = self.ranking.mean_ranks.iter().copied().fold(f64::INFINITY, f64::min);
        let ranked = self.algorithms.iter().zip(&self.ranking.mean_ranks);
        let leaders = listed(ranked.filter(|&(_, &rank)| rank == best).map(|(name, _)| name));
        let (metric, datasets) = (&self.measure.name, counted(self.datasets.len(), "dataset"));
        format!("By {metric} over {datasets}, the best mean rank is {}, of {leaders}.", format_number(best))
    }

    fn friedman(&self) -> String {
        match self.ranking.friedman {
            _ if self.algorithms.len() < 3 => "Friedman's test needs three algorithms.".to_owned(),
            None => "All of them tie on every dataset.".to_owned(),
            Some((statistic, p)) => format!(
                "Friedman's test {} that the algorithms differ (χ² = {}, df = {}, p = {}).",
                if p < self.spec.alpha { "finds" } else { "does not show" },
                format_number(statistic),
                self.algorithms.len() - 1,
                format_p(p),
            ),
        }
    }

    fn pairs(&self) -> String {
        let (alpha, pair_tests) = (self.spec.alpha, &self.ranking.pair_tests);
        let needed = self.ranking.datasets_needed(alpha);
        if self.datasets.len() < needed {
            return format!(
                "There are too few datasets for any pair to differ at α = {alpha}, even if one won on them \
                 all: {} algorithms need at least {needed}. The order describes these datasets alone.",
                self.algorithms.len()
            );
        }
        let parted = pair_tests.iter().filter(|pair_test| pair_test.p_adjusted < alpha).count();
        let pairs = counted(pair_tests.len(), "pair");
        format!("Wilcoxon's test with Holm's correction tells apart {parted} of {pairs} at α = {alpha}.")
    }

    fn caveats(&self) -> impl Iterator<Item = String> {
        let failing: Vec<&String> = (0..self.algorithms.len())
            .filter(|&at| self.failures(at) > 0)
            .map(|at| &self.algorithms[at])
            .collect();
        let failures = (!failing.is_empty()).then(|| {
            format!(
                "An algorithm ranks last on a dataset where a run of it has no value. That befell {}.",
                listed(failing)
            )
        });
        let averaged = self.datasets.iter().any(|block| block.variants.len() > 1).then(|| {
            "Grid points of a dataset that share its rows count as one dataset, with their mean score."
                .to_owned()
        });
        failures.into_iter().chain(averaged)
    }

    fn failures(&self, algorithm: usize) -> usize {
        self.scores.iter().filter(|row| row[algorithm].is_none()).count()
    }
}
