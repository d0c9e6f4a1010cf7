//! A clusterer from scratch, with a metric and a dataset of its own.
//!
//! ```text
//! cargo run --release --example farthest_first -- check farthest-first
//! cargo run --release --example farthest_first -- cluster data.csv --algorithm farthest-first
//! ```

use recluster::prelude::*;

/// Farthest-first traversal: each new centre is the row farthest from the centres so far.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(crate = "recluster::serde", deny_unknown_fields)]
struct FarthestFirst {}

impl Algorithm for FarthestFirst {
    fn fit(&self, points: Points, context: &mut Context) -> Result<Model> {
        let (mut labels, mut gaps) = (vec![0; points.len()], vec![f64::INFINITY; points.len()]);
        let (mut centers, mut next) = (Vec::new(), context.rng.random_range(0..points.len()));
        for cluster in 0..context.k as i32 {
            context.deadline.check()?;
            centers.push(next);
            for (index, row) in points.rows().enumerate() {
                let gap = row.iter().zip(points.row(next)).map(|(a, b)| (a - b) * (a - b)).sum();
                if gap < gaps[index] {
                    (labels[index], gaps[index]) = (cluster, gap);
                }
            }
            next = argmax(gaps.iter().copied()).unwrap_or(0);
        }
        Ok(Model::with_centers(labels, points.select(&centers)))
    }
}

const BALANCE: Metric = Metric {
    name: "balance",
    about: "The size of the smallest cluster over that of the largest",
    better: Better::Higher,
    needs_truth: false,
    is_share: true,
    score: |clustering| {
        let sizes = || clustering.sizes().iter();
        let (least, most) = sizes().min().zip(sizes().max()).ok_or(Undefined("every row is noise"))?;
        Ok(*least as f64 / *most as f64)
    },
};

/// Four groups of 50 rows, at the corners of a square.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(crate = "recluster::serde", deny_unknown_fields)]
struct Corners {}

impl Generator for Corners {
    fn generate(&self, rng: &mut Rng) -> Result<Dataset> {
        let value = |(row, column): (usize, usize)| 8.0 * ((row >> column) % 2) as f64 + normal(rng);
        Ok(Dataset::numbered(Array2::from_shape_fn((200, 2), value), (0..200).map(|row| row % 4).collect()))
    }
}

fn main() -> ExitCode {
    let registry = Registry::default().algorithm::<FarthestFirst>("farthest-first");
    recluster::cli::main(registry.metric(BALANCE).dataset::<Corners>("corners"))
}
