//! The Rust libraries of the peer benchmark (`scripts/peers`): ours, kodama and linfa.
//!
//! Given `--job JSON`, it does that job on the .npy files in the working folder. It writes the seconds
//! taken and then the result to standard output, as raw `f64`. Given `--read FILE`, it prints the seconds
//! that reading takes.

mod support;

use std::io::{Read, Write};
use std::time::Instant;

use linfa::prelude::{DatasetBase, Fit};
use linfa_clustering::{GaussianMixtureModel, GmmInitMethod};
use recluster::algorithms::{Algorithm, BisectingKmeans, Dbscan, Gmm, Hierarchical, Kmeans, Pam};
use recluster::ndarray::{Array2, s};
use recluster::numeric::Points;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

type Outcome = Result<(f64, Vec<f64>), Box<dyn std::error::Error>>;

/// An algorithm's entry, as in an experiment file.
#[derive(Deserialize)]
struct Job {
    r#use: String,
    with: Map<String, Value>,
    seed: u64,
    /// Gives this score, in place of the labels.
    metric: Option<String>,
    /// Fits to only one row in so many, and times the placing of all.
    fit_every: Option<isize>,
}

impl Job {
    fn take<T: DeserializeOwned>(&mut self, key: &str) -> serde_json::Result<T> {
        serde_json::from_value(self.with.remove(key).unwrap_or_default())
    }

    fn run(self, points: &Array2<f64>) -> Outcome {
        match self.r#use.as_str() {
            "kmeans" => self.ours::<Kmeans>(points),
            "bisecting-kmeans" => self.ours::<BisectingKmeans>(points),
            "pam" => self.ours::<Pam>(points),
            "dbscan" => self.ours::<Dbscan>(points),
            "hierarchical" => self.ours::<Hierarchical>(points),
            "gmm" => self.ours::<Gmm>(points),
            "score" => self.score(points),
            "kodama" => self.kodama(points),
            "linfa" => self.linfa(points),
            other => Err(format!("there is no job `{other}`").into()),
        }
    }

    fn ours<A: Algorithm + Clone + Serialize + DeserializeOwned + JsonSchema>(
        mut self,
        points: &Array2<f64>,
    ) -> Outcome {
        let k = self.take::<Option<usize>>("k")?.unwrap_or(0);
        let algorithm: A = serde_json::from_value(self.with.into())?;
        let training = points.slice(s![..;self.fit_every.unwrap_or(1), ..]);
        let (mut seconds, fit) = timed(|| recluster::cluster(algorithm.clone(), training, k, self.seed));
        let fit = fit?;
        if let Some(metric) = &self.metric {
            return Ok((seconds, vec![fit.score(metric, None)?]));
        }
        let mut labels = Ok(fit.labels().to_vec());
        if self.fit_every.is_some() {
            (seconds, labels) = timed(|| fit.predict(points));
        }
        Ok((seconds, labels?.into_iter().map(f64::from).collect()))
    }

    fn score(self, points: &Array2<f64>) -> Outcome {
        let metric = self.metric.unwrap_or_default();
        let labels: Vec<i32> = load("labels")?;
        let truth: Vec<i32> = load::<i64>("truth")?.into_iter().map(|class| class as i32).collect();
        let (seconds, score) = timed(|| recluster::score(&metric, points, &labels, Some(&truth)));
        Ok((seconds, vec![score?]))
    }

    /// Gives the two nodes of each merge.
    fn kodama(mut self, points: &Array2<f64>) -> Outcome {
        let method = self.take::<String>("linkage")?.parse()?;
        let (seconds, tree) =
            timed(|| kodama::linkage(&mut support::condensed(Points::of(points)), points.nrows(), method));
        Ok((
            seconds,
            tree.steps().iter().flat_map(|step| [step.cluster1 as f64, step.cluster2 as f64]).collect(),
        ))
    }

    /// It cannot converge at this tolerance, so it uses every iteration and gives nothing.
    fn linfa(mut self, points: &Array2<f64>) -> Outcome {
        let params = GaussianMixtureModel::params(self.take("k")?)
            .init_method(GmmInitMethod::Random)
            .max_n_iterations(self.take("max_iter")?)
            .tolerance(f64::MIN_POSITIVE);
        Ok((timed(|| params.fit(&DatasetBase::from(points.view()))).0, Vec::new()))
    }
}

/// The best time, as for the other peers: a short first call is mostly the start of the threads.
fn timed<R>(work: impl Fn() -> R) -> (f64, R) {
    let (first, mut best) = (Instant::now(), f64::INFINITY);
    loop {
        let start = Instant::now();
        let result = std::hint::black_box(work());
        best = best.min(start.elapsed().as_secs_f64());
        if first.elapsed().as_secs_f64() > 0.05 {
            return (best, result);
        }
    }
}

/// The values of a file that numpy saved. Its header ends with the first line.
fn load<T: bytemuck::Pod>(name: &str) -> std::io::Result<Vec<T>> {
    let bytes = std::fs::read(format!("{name}.npy"))?;
    let header = bytes.iter().position(|&byte| byte == b'\n').unwrap_or(0);
    Ok(bytes[header + 1..].chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    if let Some(path) = std::env::args().skip_while(|argument| argument != "--read").nth(1) {
        let (seconds, dataset) = timed(|| recluster::data::Dataset::read(&path));
        return Ok(dataset.map(|_| println!("{seconds}"))?);
    }
    // `cargo bench` runs this too, with no job.
    let Some(job) = std::env::args().skip_while(|argument| argument != "--job").nth(1) else { return Ok(()) };
    std::thread::spawn(|| {
        // The benchmark stops a slow contestant by closing its input.
        let _ = std::io::stdin().read(&mut [0]);
        std::process::exit(1);
    });
    let job: Value = serde_json::from_str(&job)?;
    let (values, columns) = (load("points")?, job["columns"].as_u64().ok_or("no columns")? as usize);
    let points = Array2::from_shape_vec((values.len() / columns, columns), values)?;
    let (seconds, result) = serde_json::from_value::<Job>(job)?.run(&points)?;
    Ok(std::io::stdout().write_all(bytemuck::cast_slice(&[vec![seconds], result].concat()))?)
}
