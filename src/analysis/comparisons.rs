//! Paired tests between algorithms.

use indexmap::IndexMap;

use super::sample::{LEVEL, as_gain, variation};
use crate::Result;
use crate::exhibit::{csv_bytes, csv_number};
use crate::experiment::spec::ComparisonSpec;
use crate::experiment::{GridPoint, Measure, Part, Selection};
use crate::runner::Results;
use crate::stats::{Evidence, Paired, Test, Variation};

/// How the runs of two cases are paired and tested.
#[derive(Clone, Copy)]
pub struct Pairing<'a> {
    pub measure: &'a Measure,
    pub part: Option<Part>,
    pub test: Test,
    /// The level of the difference's interval.
    pub level: f64,
}

impl Pairing<'_> {
    /// The values of cases `a` and `b` in each repeat that both have, unless one lacks its value.
    ///
    /// Under `repeats: auto` a result that cannot vary is run less often, and stands for its later repeats.
    pub fn pairs(self, results: &Results, a: usize, b: usize) -> Vec<Option<(f64, f64)>> {
        let outline = results.outline();
        let part = outline.dataset(a).judged_part(self.measure, self.part);
        let [first, second] = [a, b].map(|case| {
            let mut values = vec![None; outline.cases[case].repeats];
            for run in results.runs_of(case) {
                if let Some(slot) = run.repeat.checked_sub(1).and_then(|at| values.get_mut(at)) {
                    *slot = run.value(outline, &self.measure.name, part);
                }
            }
            if variation(results, case, self.measure, part) != Variation::Random {
                values.resize(
                    outline.cases[a].repeats.max(outline.cases[b].repeats),
                    values.first().copied().flatten(),
                );
            }
            values
        });
        first.into_iter().zip(second).map(|(a, b)| a.zip(b)).collect()
    }

    /// Tests `pairs` of runs on the dataset of `case`.
    pub fn run(self, results: &Results, case: usize, pairs: &[(f64, f64)]) -> Option<Paired> {
        let dataset = results.outline().dataset(case);
        self.test.run(pairs, dataset.test_rows as f64 / dataset.train_rows() as f64, self.level)
    }
}

/// One paired test. Its p-value is adjusted within its family of tests.
#[derive(Clone)]
pub struct Comparison {
    pub a: usize,
    pub b: usize,
    pub measure: Measure,
    pub part: Part,
    /// The most repeats that it uses, from the first.
    pub repeats: Option<usize>,
    pub reading: GridPoint,
    pub test: Test,
    pub outcome: Option<Paired>,
    pub p_adjusted: Option<f64>,
    alpha: f64,
    /// Whether neither side can vary.
    is_exact: bool,
    /// Whether it is the entry's own test, not one that is shown beside it.
    is_asked_for: bool,
}

impl Comparison {
    /// The test of each whole set of its `repeats`, or of all the repeats if there are fewer.
    fn test_each_set(&self, results: &Results) -> impl Iterator<Item = Option<Paired>> {
        let pairing =
            Pairing { measure: &self.measure, part: Some(self.part), test: self.test, level: LEVEL };
        let pairs = pairing.pairs(results, self.a, self.b);
        let size = self.repeats.unwrap_or(usize::MAX).min(pairs.len()).max(1);
        (0..pairs.len() / size).map(move |set| {
            let complete: Vec<(f64, f64)> = pairs[set * size..][..size].iter().copied().flatten().collect();
            pairing.run(results, self.a, &complete)
        })
    }

    /// The test statistic of each set of repeats. A published statistic is judged as one more such draw.
    pub fn statistics(&self, results: &Results) -> Vec<Option<f64>> {
        self.test_each_set(results).map(|outcome| outcome?.statistic()).collect()
    }

    fn is_significant(&self) -> bool {
        self.p_adjusted.is_some_and(|p| p < self.alpha)
    }

    /// Whether this test finds that `case`, as the rival, differs in `measure`.
    pub fn sets_apart(&self, case: usize, measure: &Measure) -> bool {
        let is_constant = self.outcome.is_some_and(|outcome| {
            outcome.evidence == Evidence::Constant && (self.is_exact || outcome.has_enough_pairs(self.alpha))
        });
        self.b == case
            && self.measure == *measure
            && self.is_asked_for
            && (self.is_significant() || is_constant)
    }

    /// Why no test applies, if none does.
    fn note(&self) -> Option<&'static str> {
        match self.outcome.map(|outcome| outcome.evidence) {
            None => Some("no complete pair"),
            Some(Evidence::Tested { .. }) => None,
            Some(Evidence::Identical) => Some("identical in every repeat"),
            Some(Evidence::Constant) => Some("a constant difference"),
            Some(Evidence::OnePair) => Some("only one pair"),
        }
    }

    pub fn finding(&self) -> &'static str {
        let gain = self.outcome.map_or(0.0, |outcome| as_gain(&self.measure, outcome.direction));
        self.note().unwrap_or(match self.is_significant() {
            true if gain > 0.0 => "better",
            true => "worse",
            false => "not significant",
        })
    }
}

pub fn run_all(results: &Results) -> Result<Vec<Comparison>> {
    let mut all = Vec::new();
    for spec in &results.experiment.comparisons {
        // With a split, the paired t speaks only of this dataset, so the corrected one goes beside it.
        let beside =
            (spec.test == Test::PairedT && results.experiment.split.is_some()).then_some(Test::CorrectedT);
        for name in spec.metric.iter() {
            let measure = results.outline().measure(name)?;
            for test in [spec.test].into_iter().chain(beside) {
                all.extend(run_families(results, spec, &measure, test));
            }
        }
    }
    Ok(all)
}

/// The tests of one entry. Those under one reading of its own algorithm form a family of tests.
fn run_families(results: &Results, spec: &ComparisonSpec, measure: &Measure, test: Test) -> Vec<Comparison> {
    let outline = results.outline();
    let selection =
        Selection { datasets: &spec.dataset, algorithms: std::slice::from_ref(&spec.of), at: &spec.at };
    let mut families: IndexMap<String, Vec<Comparison>> = IndexMap::new();
    for matchup in outline.matchups(selection, &spec.against) {
        let (a, part) = (matchup.case, outline.dataset(matchup.case).judged_part(measure, spec.part));
        let compare = |(b, choices): &(usize, GridPoint)| {
            let untested = Comparison {
                a,
                b: *b,
                measure: measure.clone(),
                part,
                repeats: spec.repeats,
                reading: matchup.point.and(choices),
                test,
                outcome: None,
                p_adjusted: None,
                alpha: spec.alpha,
                is_exact: [a, *b]
                    .iter()
                    .all(|&case| variation(results, case, measure, part) == Variation::Exact),
                is_asked_for: test == spec.test,
            };
            let outcome = untested.test_each_set(results).next().flatten();
            Comparison { outcome, ..untested }
        };
        families.entry(matchup.point.to_string()).or_default().extend(matchup.rivals.iter().map(compare));
    }
    for family in families.values_mut() {
        // A pair that cannot be tested still counts toward the family's size.
        let p: Vec<f64> =
            family.iter().map(|test| test.outcome.and_then(|it| it.p()).unwrap_or(1.0)).collect();
        for (test, adjusted) in family.iter_mut().zip(spec.correction.adjust(&p)) {
            test.p_adjusted = test.outcome.and_then(|it| it.p()).map(|_| adjusted);
        }
    }
    families.into_values().flatten().collect()
}

pub fn csv(results: &Results, tests: &[Comparison]) -> Vec<u8> {
    let outline = results.outline();
    let row = |test: &Comparison| {
        let (a, b) = (&outline.algorithm(test.a).name, &outline.algorithm(test.b).name);
        let n = test.outcome.map_or(0, |outcome| outcome.n).to_string();
        let names =
            [&outline.dataset(test.a).name, &test.measure.name, test.part.name(), a, b, test.test.name(), &n];
        let (low, high) = test.outcome.and_then(|it| it.interval).unzip();
        let [difference, effect, statistic, p] =
            test.outcome.map_or([None; 4], |it| [Some(it.difference), it.effect, it.statistic(), it.p()]);
        let figures = [difference, low, high, effect, statistic, p, test.p_adjusted].map(csv_number);
        let rest = [
            test.is_significant().to_string(),
            test.reading.to_string(),
            test.note().unwrap_or_default().to_owned(),
        ];
        names.map(str::to_owned).into_iter().chain(figures).chain(rest)
    };
    let header = "dataset metric part a b test n difference low high effect statistic p p_adjusted significant reading note";
    csv_bytes(header.split(' '), tests.iter().map(row))
}
