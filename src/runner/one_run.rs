//! One run: fit, place the held-out rows, and score.

use std::time::Instant;

use super::job::Job;
use super::prepare::Prepared;
use super::{Details, Files, Run, Scores, Status, groups, illustrations, model_file, recall};
use crate::algorithms::{self, Model, Predictor};
use crate::experiment::Plan;
use crate::metrics::{Better, Clustering, Metric};
use crate::numeric::{Deadline, Points, argmax};
use crate::structure::{K, KChoice};
use crate::{Error, Result};

/// One fit scored against one labeling. Where a dataset has several labelings, the run keeps its best
/// candidate.
struct Candidate {
    run: Run,
    k: usize,
    /// The labels of each part.
    labels: Vec<Vec<i32>>,
    /// How it places new rows, if that is to be saved.
    predictor: Option<Predictor>,
}

/// Does a run. An error or a panic in it gives a run that is marked as failed, so the experiment goes on.
pub(super) fn perform(plan: &Plan, prepared: Result<&Prepared>, case: usize, repeat: usize) -> (Run, Files) {
    let deadline = Deadline::after(plan.time_limit);
    let run = || Job { plan, prepared: prepared?, case, repeat, deadline }.run();
    Error::catching(run).unwrap_or_else(|error| {
        let status = if deadline.has_passed() { Status::Timeout } else { Status::Failed };
        (Run::unfinished(&plan.outline, case, repeat, status, &error.brief()), Files::new())
    })
}

impl<'a> Job<'a> {
    fn run(self) -> Result<(Run, Files)> {
        let each_k = &self.plan.outline.cases[self.case].k;
        let mut candidates = Vec::new();
        // An algorithm with no k is fitted once, with 0.
        for &k in if each_k.is_empty() { &[K::Given(0)] } else { &each_k[..] } {
            // If k comes from the labelings, each is scored only against the fit with its own number of
            // classes.
            let truths = self.prepared.dataset.truths.iter().enumerate();
            let suits = |classes: usize| each_k.len() <= 1 || k == K::Given(classes);
            let labelings: Vec<usize> =
                truths.filter(|(_, truth)| suits(truth.classes.len())).map(|(at, _)| at).collect();
            candidates.extend(self.fit_and_score(k, &labelings)?);
        }
        let best = argmax(candidates.iter().map(|candidate| self.agreement(&candidate.run))).unwrap_or(0);
        let Candidate { mut run, k, labels, predictor } = candidates.swap_remove(best);
        self.deadline.check()?;
        if self.repeat == 1 {
            self.add_evidence(&mut run, k);
        }
        if self.repeat > 1 || !self.plan.described.contains(&self.case) {
            return Ok((run, Files::new()));
        }
        let (found, files) = groups::describe(self, k, &labels, &run.details.diagnostics, predictor)?;
        run.details.groups = Some(Box::new(found));
        Ok((run, files))
    }

    /// How well a run matches its labeling, by the first external metric on the last part. Higher is better.
    fn agreement(&self, run: &Run) -> f64 {
        let scores = self.plan.metrics.iter().zip(&run.parts[run.parts.len() - 1].metrics);
        let signed = |(metric, value): (&Metric, &Option<f64>)| {
            value.map(|value| if metric.better == Better::Higher { value } else { -value })
        };
        scores
            .into_iter()
            .find(|(metric, _)| metric.needs_truth)
            .and_then(signed)
            .unwrap_or(f64::NEG_INFINITY)
    }

    /// Fits once, and scores the result against each of `labelings`, or against none.
    fn fit_and_score(self, wanted: K, labelings: &[usize]) -> Result<Vec<Candidate>> {
        let (k, choice) = match wanted {
            K::Given(k) => (k, None),
            K::By(rule) => {
                self.prepared.k_choice(rule, self.deadline).map(|choice| (choice.k, Some(choice)))?
            }
        };
        let (mut model, mut run) = self.fit(k, choice, labelings.first().copied())?;
        run.details.chosen_k = choice.map(|_| k);
        run.details.k_choice = choice
            .filter(|_| self.repeat == 1)
            .map(|choice| Box::new(KChoice { centers: None, ..choice.clone() }));
        let predictor = model_file::predictor(self, &model);

        let start = Instant::now();
        let held_out = (self.prepared.parts.len() > 1)
            .then(|| model.predict(self.prepared.working(0), self.prepared.working(1)));
        let labels: Vec<Vec<i32>> =
            [Some(std::mem::take(&mut model.labels)), held_out].into_iter().flatten().collect();
        let predict_seconds = start.elapsed().as_secs_f64();
        let candidate = |labeling: Option<usize>| {
            let mut run = Run { score_seconds: Some(predict_seconds), ..run.clone() };
            for (part, labels) in labels.iter().enumerate() {
                self.score(&mut run, &model, k, part, labels, labeling);
            }
            let last = labels.len() - 1;
            run.details.recall_curves =
                recall::curves(self.plan, || self.clustering(last, &labels[last], labeling));
            Candidate { run, k, labels: labels.clone(), predictor: predictor.clone() }
        };
        Ok(if labelings.is_empty() {
            vec![candidate(None)]
        } else {
            labelings.iter().copied().map(Some).map(candidate).collect()
        })
    }

    fn fit(self, k: usize, choice: Option<&KChoice>, labeling: Option<usize>) -> Result<(Model, Run)> {
        let traced: Vec<&Metric> =
            self.plan.traced[self.case].iter().map(|&metric| &self.plan.metrics[metric]).collect();
        let mut traces = vec![Vec::new(); traced.len()];
        let mut observer = |labels: &[i32]| {
            let clustering = self.clustering(0, labels, labeling);
            traces
                .iter_mut()
                .zip(&traced)
                .for_each(|(trace, metric)| trace.push((metric.score)(&clustering).ok()));
        };
        let mut context = self.context(k, self.plan.seed(self.case, self.repeat));
        context.proposed = choice.and_then(|choice| choice.centers.as_ref());
        if !traced.is_empty() {
            context.set_observer(&mut observer);
        }

        let start = Instant::now();
        let mut model = algorithms::fit(self.algorithm(), self.prepared.input(), &mut context)?;
        let fit_seconds = start.elapsed().saturating_sub(context.time_observing()).as_secs_f64();
        // The trace must end on the labels that are returned, which may be those of an earlier restart.
        context.observe(|| &model.labels);

        let (evaluations, best_so_far) = (context.evaluations, context.best_so_far().to_vec());
        // A lone leaf and its height are one row's. That matters where the report describes groups of people.
        let fewest_in_leaf = if self.plan.described.contains(&self.case) { self.rows_per_dot() } else { 1 };
        let details = Details {
            traces: traced.iter().map(|metric| metric.name.to_owned()).zip(traces).collect(),
            best_so_far,
            diagnostics: model.diagnostics.drain(..).filter(|(_, value)| value.is_finite()).collect(),
            exhibits: match self.repeat {
                1 => illustrations::of(
                    &model,
                    self.prepared.working(0),
                    [self.rows_per_dot(), fewest_in_leaf],
                    &self.deadline,
                )?,
                _ => Vec::new(),
            },
            ..Details::default()
        };
        let run = Run {
            case: self.case,
            repeat: self.repeat,
            iterations: model.iterations,
            evaluations: (evaluations > 0).then_some(evaluations),
            fit_seconds: Some(
                model.seconds.unwrap_or(fit_seconds) + self.prepared.reduce_seconds.unwrap_or(0.0),
            ),
            details,
            ..Run::default()
        };
        Ok((model, run))
    }

    fn clustering<'b>(&self, part: usize, labels: &'b [i32], labeling: Option<usize>) -> Clustering<'b>
    where
        'a: 'b,
    {
        let input = self.prepared.dataset.kind.of(self.prepared.scaled(part));
        let clustering = Clustering::new(input, labels).with_deadline(&self.deadline);
        match labeling {
            Some(labeling) => clustering.with_truth(&self.prepared.parts[part].truths[labeling]),
            None => clustering,
        }
    }

    /// Adds to `run` a part's scores, and the seconds that the metrics took.
    fn score(
        &self,
        run: &mut Run,
        model: &Model,
        k: usize,
        part: usize,
        labels: &[i32],
        labeling: Option<usize>,
    ) {
        let start = Instant::now();
        let mut clustering = self.clustering(part, labels, labeling);
        if let Some(centers) = model.centers.as_ref().filter(|_| self.prepared.reduce_seconds.is_none()) {
            clustering = clustering.with_centers(Points::of(centers));
        }
        let values: Vec<_> = self.plan.metrics.iter().map(|metric| (metric.score)(&clustering)).collect();
        run.score_seconds = run.score_seconds.map(|seconds| seconds + start.elapsed().as_secs_f64());
        for metric in &self.plan.needs[self.case].conventions {
            let scores = run.details.conventions.entry(metric.name.to_owned()).or_default();
            scores.push((metric.score)(&clustering).ok());
        }

        let (sizes, mut notes) = (clustering.sizes(), model.notes.clone());
        if part == 0 && sizes.len() < k {
            notes.push(format!("found {} of the {k} clusters asked for", sizes.len()));
        }
        if let Some(labeling) = labeling.filter(|_| self.prepared.dataset.truths.len() > 1) {
            notes.push(format!("scored against labeling {}", labeling + 1));
        }
        let undefined = self.plan.metrics.iter().zip(&values);
        notes.extend(
            undefined.filter_map(|(metric, value)| {
                value.err().map(|reason| format!("no {}: {reason}", metric.name))
            }),
        );
        run.parts.push(Scores {
            part: self.prepared.parts[part].part,
            clusters: Some(sizes.len()),
            smallest: sizes.iter().copied().min(),
            noise: Some((labels.len() - sizes.iter().sum::<usize>()) as f64 / labels.len() as f64),
            labels_hash: partition_hash(
                labels,
                &self.prepared.parts[part].rows,
                self.prepared.dataset.values.nrows(),
            ),
            metrics: values.into_iter().map(|value| value.ok().filter(|value| value.is_finite())).collect(),
            note: notes.join("; "),
        });
    }
}

/// A hash of the partition that `labels` gives some `rows` of `all`. The labels are put in the dataset's
/// order and renumbered by first appearance, so neither a shuffle nor the clusters' numbers change it.
pub(super) fn partition_hash(labels: &[i32], rows: &[usize], all: usize) -> String {
    const ABSENT: i32 = i32::MIN;
    let mut ordered = vec![ABSENT; all];
    rows.iter().zip(labels).for_each(|(&row, &label)| ordered[row] = label);
    let mut numbers = vec![ABSENT; labels.iter().max().map_or(0, |&most| (most + 1) as usize)];
    let mut next = 0;
    for label in ordered.iter_mut().filter(|label| **label >= 0) {
        let number = &mut numbers[*label as usize];
        if *number == ABSENT {
            (*number, next) = (next, next + 1);
        }
        *label = number.to_le();
    }
    blake3::hash(bytemuck::cast_slice(&ordered)).to_hex()[..16].to_owned()
}

#[cfg(test)]
mod tests {
    use super::partition_hash;

    #[test]
    fn the_hash_is_of_the_partition_alone() {
        let hash = partition_hash(&[0, 0, 1, -1], &[0, 1, 2, 3], 4);
        assert_eq!(partition_hash(&[-1, 0, 5, 5], &[3, 2, 1, 0], 4), hash);
        assert_ne!(partition_hash(&[0, 0, 1, 2], &[0, 1, 2, 3], 4), hash);
        assert_ne!(partition_hash(&[0, 1, 1, -1], &[0, 1, 2, 3], 4), hash);
    }
}
